//! A stored script as lines that people can read, for the diff and the report.

use modpacker_format::Value;

pub(in crate::heartwood) fn lines(field: &str, script: &Value) -> Option<Vec<String>> {
    (field == "script").then(|| body(Some(script)))
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_list).unwrap_or_default()
}

fn text<'v>(map: &'v Value, key: &str) -> &'v str {
    map.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn body(statements: Option<&Value>) -> Vec<String> {
    items(statements).iter().flat_map(statement).collect()
}

fn block(head: &str, statements: Option<&Value>) -> Vec<String> {
    braced(head, body(statements))
}

fn braced(head: &str, inner: Vec<String>) -> Vec<String> {
    let mut lines = vec![format!("{head} {{").trim().to_owned()];
    lines.extend(indented(inner));
    lines.push("}".into());
    lines
}

fn statement(statement: &Value) -> Vec<String> {
    let (word, name, args) =
        (text(statement, "do"), text(statement, "name"), items(statement.get("args")));
    let of = |map: &Value, key| map.get(key).map(expression).unwrap_or_default();
    let outcomes = items(statement.get("outcomes"));
    let branches = || {
        let one = |outcome: &Value| {
            let lines = body(Some(outcome));
            if lines.len() == 1 { lines } else { braced("", lines) }
        };
        indented(outcomes.iter().flat_map(one).collect())
    };
    let line = match (word, args) {
        ("if", _) => {
            let heads = std::iter::once("if").chain(std::iter::repeat("else if"));
            let branches = heads.zip(items(statement.get("branches")));
            let mut lines: Vec<_> = branches
                .flat_map(|(head, it)| block(&format!("{head} {}", of(it, "if")), it.get("body")))
                .collect();
            if !items(statement.get("else")).is_empty() {
                lines.extend(block("else", statement.get("else")));
            }
            return lines;
        }
        ("while", _) => {
            return block(&format!("while {}", of(statement, "if")), statement.get("body"));
        }
        ("block" | "unknown", _) if word == "block" || !items(statement.get("body")).is_empty() => {
            return block(text(statement, "line"), statement.get("body"));
        }
        ("rng", []) => {
            return std::iter::once(format!("rng {}", outcomes.len())).chain(branches()).collect();
        }
        ("choice", _) => {
            let options = items(statement.get("options")).iter().flat_map(|option| {
                let condition = option
                    .get("if")
                    .filter(|it| **it != Value::Null)
                    .map(|it| format!("ch_if {}", expression(it)));
                condition.into_iter().chain([format!("ch_str {}", of(option, "text"))])
            });
            return options.chain(["choice".into()]).chain(branches()).collect();
        }
        ("unknown", _) => text(statement, "line").into(),
        ("label", _) => format!("@{name}"),
        ("box" | "add" | "nag" | "q_nm" | "q_req", [Value::Text(line)]) => format!("{word} {line}"),
        ("jump" | "goto" | "call", _) => {
            let to = of(statement, "to").replace('"', "");
            let args = if args.is_empty() { String::new() } else { format!(" ({})", list(args)) };
            format!("{word} {to}{args} {name}")
        }
        ("setvar" | "setlocal", _) => format!("{word} {name} {}", list(args)),
        _ => format!("{word} {}", list(args)),
    };
    vec![line.trim_end().into()]
}

fn list(items: &[Value]) -> String {
    items.iter().map(expression).collect::<Vec<_>>().join(", ")
}

fn expression(expr: &Value) -> String {
    let args = items(expr.get("args"));
    let operand = |arg: &Value| {
        if arg.get("ops").is_some() { format!("({})", expression(arg)) } else { expression(arg) }
    };
    let Some((key, value)) =
        expr.as_map().and_then(|map| map.iter().find(|(key, _)| *key != "args"))
    else {
        return expr
            .as_list()
            .map_or_else(|| expr.to_string(), |items| format!("{{{}}}", list(items)));
    };
    match (key, value.as_str().unwrap_or_default(), args) {
        ("var", name, _) => name.into(),
        ("const", name, _) => format!("#{name}"),
        ("regional", name, _) => format!("[#{name}]"),
        ("call", name, _) => format!("{name}({})", list(args)),
        (_, "index", [of, index]) => format!("{}[{}]", operand(of), expression(index)),
        (_, "select", [index, branches @ ..]) => {
            format!("[{}: {}]", expression(index), list(branches))
        }
        ("op", operator, [of]) => format!("{operator}{}", operand(of)),
        _ => {
            let operators = items(Some(value))
                .iter()
                .map(|operator| format!(" {} ", operator.as_str().unwrap_or_default()));
            let before = std::iter::once(String::new()).chain(operators);
            before.zip(args).map(|(operator, arg)| operator + &operand(arg)).collect()
        }
    }
}

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}
