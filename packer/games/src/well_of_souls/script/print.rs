//! A stored script as lines that people can read, for the diff and the report.

use modpacker_format::Value;

use crate::well_of_souls::GAME;

pub(in crate::well_of_souls) fn lines(field: &str, script: &Value) -> Option<Vec<String>> {
    Some(script.as_list().filter(|_| field == "script")?.iter().map(step).collect())
}

fn step(step: &Value) -> String {
    let Some(command) = step.get("command").map(argument) else { return argument(step) };
    if command == "SAY" {
        let part = |name| {
            step.get(name)
                .map(|it| it.as_str().map_or_else(|| argument(it), Into::into))
                .unwrap_or_default()
        };
        return format!("  {}: {}", part("speaker"), part("text"));
    }
    let form = GAME.schema().vocabularies["commands"].forms.get(command.trim_matches('"'));
    let mut arguments: Vec<_> = step
        .as_map()
        .into_iter()
        .flat_map(|fields| fields.iter())
        .filter(|(name, _)| *name != "command")
        .collect();
    arguments.sort_by_key(|(name, _)| form.and_then(|form| form.fields.get_index_of(*name)));
    let arguments = arguments
        .into_iter()
        .map(|(name, value)| if name == "condition" { condition(value) } else { argument(value) });
    format!("  {} {}", command.trim_matches('"'), arguments.collect::<Vec<_>>().join(", "))
        .trim_end()
        .into()
}

fn condition(alternatives: &Value) -> String {
    let test = |test: &Value| {
        format!(
            "{}{}",
            if test.get("not") == Some(&Value::Bool(true)) { '-' } else { '+' },
            argument(test)
        )
    };
    let all = |tests: &Value| {
        tests
            .as_list()
            .unwrap_or_default()
            .iter()
            .map(test)
            .collect::<String>()
            .trim_start_matches('+')
            .to_owned()
    };
    alternatives.as_list().map_or_else(
        || argument(alternatives),
        |alternatives| alternatives.iter().map(all).collect::<Vec<_>>().join("|"),
    )
}

fn argument(value: &Value) -> String {
    let part = |name| value.get(name).map(argument).unwrap_or_default();
    match value {
        Value::Text(text) if !text.is_empty() && !text.contains([' ', ',']) => text.clone(),
        Value::List(items) => items.iter().map(argument).collect::<Vec<_>>().join(", "),
        Value::Map(fields) if fields.get("dynamic").is_some() => part("dynamic"),
        Value::Map(fields) if fields.get("label").is_some() && fields.get("text").is_none() => {
            format!("{}@{}", part("scene"), part("label"))
        }
        Value::Map(fields) if fields.get("code").is_some() => {
            let rest = fields.iter().filter(|(name, _)| !matches!(*name, "code" | "not" | "count"));
            let count = fields.get("count").filter(|count| count.as_int() != Some(1));
            let numbers: Vec<_> = rest.map(|(_, value)| value).chain(count).map(argument).collect();
            format!("{}{}", part("code"), numbers.join("."))
        }
        Value::Map(fields) => fields
            .iter()
            .map(|(name, value)| format!("{name}={}", argument(value)))
            .collect::<Vec<_>>()
            .join(" "),
        other => other.to_string(),
    }
}
