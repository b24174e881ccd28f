//! Runs the mods in `tests/cases`, which carry their own expectations. The README there has the notation.

use std::path::Path;
use std::sync::Arc;

use modpacker_analysis::{Finding, Purpose, Silent, rules, suggestion};
use modpacker_core::Source;
use modpacker_pipeline::open_workspace;
use rayon::prelude::*;
use serde_json::Value;

use crate::media;
use crate::sandbox::{Sandbox, options, project, tree};

struct Expected {
    path: String,
    line: usize,
    /// `severity[rule]`.
    label: String,
    /// Where it starts, and where it ends.
    columns: Vec<u64>,
    words: String,
}

#[derive(Default)]
struct Case {
    files: Vec<(String, Vec<u8>)>,
    expected: Vec<Expected>,
    tables: Option<Value>,
    args: String,
}

impl Case {
    fn parse(text: &str) -> Self {
        let mut case = Self::default();
        for section in format!("\n{text}").split("\n=== ").skip(1) {
            let (header, body) = section.split_once('\n').unwrap_or((section, ""));
            if let Some(args) = header.strip_prefix("@args") {
                case.args = args.into();
            } else if header == "@tables" {
                case.tables = Some(
                    serde_json::from_str(body).unwrap_or_else(|error| panic!("{error} in {body}")),
                );
            } else {
                case.add_file(header, body);
            }
        }
        case
    }

    fn add_file(&mut self, header: &str, body: &str) {
        let name = header.split("//~").next().unwrap().trim();
        let (path, recipe) = name
            .split_once(" <")
            .map_or((name, None), |(path, recipe)| (path, recipe.strip_suffix('>')));
        let mut text = String::new();
        for (number, line) in
            std::iter::once(header).chain(body.trim_end_matches('\n').lines()).enumerate()
        {
            let mut parts = line.split("//~");
            let code = parts.next().unwrap();
            for mark in parts {
                let (label, words) = mark.trim().split_once(' ').unwrap_or((mark.trim(), ""));
                let (label, columns) = label.split_once('@').unwrap_or((label, ""));
                self.expected.push(Expected {
                    columns: columns
                        .split_terminator('-')
                        .map(|column| column.parse().unwrap())
                        .collect(),
                    path: path.into(),
                    line: number.max(1),
                    label: label.into(),
                    words: words.into(),
                });
            }
            if number > 0 {
                text += if code == line { code } else { code.trim_end() };
                text.push('\n');
            }
        }
        if path != "." && recipe != Some("absent") {
            self.files.push((path.into(), recipe.map_or(text.into_bytes(), media::make)));
        }
    }

    /// Writes its mod to `folder/Mod`.
    fn export(&self, folder: &Path) {
        for (path, bytes) in self.files.iter().chain([&(".keep".into(), Vec::new())]) {
            let file = folder.join("Mod").join(path);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, bytes).unwrap();
        }
    }

    /// All that does not go as the case says.
    fn run(mut self, game: &str) -> Vec<String> {
        let sandbox = Sandbox::new();
        sandbox.write("Mod/.keep", "");
        for (path, bytes) in &self.files {
            sandbox.write(&format!("Mod/{path}"), bytes);
        }
        let run = sandbox.run(&format!("check Mod --format json {}", self.args));
        let Ok(outcome) = serde_json::from_str::<Value>(&run.stdout) else {
            return vec![run.stderr];
        };
        let mut faults = Vec::new();
        if game != "any" && outcome["game"] != game {
            faults.push(format!("it was taken for {}", outcome["game"]));
        }
        if run.status != i32::from(self.expected.iter().any(|it| it.label.starts_with("error"))) {
            faults.push(format!("the exit status is {}", run.status));
        }
        for (label, finding) in run.findings().iter().zip(outcome["findings"].as_array().unwrap()) {
            let words =
                format!("{} {} {}", finding["message"], finding["help"], finding["related"])
                    .replace("\\\"", "\"");
            let fits = |it: &Expected| {
                *label == format!("{}:{} {}", it.path, it.line, it.label)
                    && words.contains(&it.words)
                    && it
                        .columns
                        .iter()
                        .zip(["column", "end_column"])
                        .all(|(column, key)| finding[key] == *column)
            };
            match self.expected.iter().position(fits) {
                Some(at) => drop(self.expected.remove(at)),
                None => faults.push(format!(
                    "unexpected {label}@{}-{} {words}",
                    finding["column"], finding["end_column"]
                )),
            }
        }
        faults.extend(
            self.expected
                .iter()
                .map(|it| format!("missing {}:{} {} {}", it.path, it.line, it.label, it.words)),
        );
        if let Some(tables) = self.tables.filter(|_| faults.is_empty()) {
            let found = if outcome["passed"] == true {
                sandbox.tables(&format!("Mod {}", self.args))
            } else {
                sandbox.run("inspect Mod --format json").exits(0).json()["tables"].take()
            };
            compare("tables", &tables, &found, &mut faults);
        }
        faults.extend(unexplained_severities(&sandbox, &outcome));
        if self.args.is_empty() {
            faults.extend(try_each_suggestion(&sandbox));
        }
        if outcome["findings"].as_array().unwrap().iter().any(has_fix) {
            faults.extend(fix_and_check_again(&sandbox, &self.args, &outcome));
        }
        faults
    }
}

/// `explain` and the reference state the severities that a rule has in each game.
fn unexplained_severities(sandbox: &Sandbox, outcome: &Value) -> Vec<String> {
    let config = std::fs::read(sandbox.path("Mod/modpacker.toml")).unwrap_or_default();
    if String::from_utf8_lossy(&config).contains("[rules]") {
        return Vec::new();
    }

    let games = modpacker_games::registry();
    let game =
        outcome["game"].as_str().and_then(|name| games.get(name)).or(games.get("files")).unwrap();
    let mut faults = Vec::new();
    for finding in outcome["findings"].as_array().unwrap() {
        if let Some((rule, _)) = rules::every(&games).find(|(rule, _)| finding["rule"] == rule.name)
            && rule.severities_in(game.schema()).iter().all(|it| finding["severity"] != it.as_str())
        {
            faults.push(format!(
                "`{}` is not stated to be a {} in {}",
                rule.name,
                finding["severity"],
                game.name()
            ));
        }
    }
    faults
}

fn has_fix(finding: &Value) -> bool {
    !finding["fixes"].as_array().unwrap().is_empty()
}

/// An editor offers each "did you mean" as an edit, which must settle its finding. It also colours
/// every file, however odd.
fn try_each_suggestion(sandbox: &Sandbox) -> Vec<String> {
    let mut workspace = open_workspace(&sandbox.path("Mod"), &options(Purpose::Query)).unwrap();
    let (analysis, mut faults) = (workspace.analyze(&Silent).unwrap(), Vec::new());
    for file in &analysis.summary.files {
        analysis.colours(file.id, 0..usize::MAX, true);
    }
    for finding in &analysis.summary.verdict.findings {
        let Some((at, text)) = suggestion(finding) else { continue };
        let path = analysis.summary.root.join(&at.path);
        let mut edited = Source::decode(&std::fs::read(&path).unwrap()).text;
        edited.replace_range(at.range, text);
        workspace.set_unsaved(&path, edited.as_bytes());
        let after = workspace.analyze(&Silent).unwrap().summary.clone();
        let stays = |it: &&Arc<Finding>| {
            (&it.message, &it.at.path, it.at.line) == (&finding.message, &at.path, at.line)
                && it.at.column == finding.at.column
        };
        let line = edited.lines().nth(at.line - 1).unwrap_or_default();
        faults.extend(
            after
                .verdict
                .findings
                .iter()
                .find(stays)
                .map(|it| format!("after `{line}`: {}", it.message)),
        );
        workspace.discard_unsaved(&path);
    }
    faults
}

/// After `--fix`, nothing is left to fix, and no rule has more errors or warnings than it had.
fn fix_and_check_again(sandbox: &Sandbox, args: &str, before: &Value) -> Vec<String> {
    let after = sandbox.run(&format!("check Mod --fix --format json {args}")).json();
    let alike = |outcome: &Value, finding: &Value| {
        let all = outcome["findings"].as_array().unwrap().iter();
        all.filter(|other| other["rule"] == finding["rule"] && !has_fix(other)).count()
    };
    let is_new = |it: &Value| it["severity"] != "note" && alike(&after, it) > alike(before, it);
    let left = after["findings"].as_array().unwrap().iter().filter(|it| has_fix(it) || is_new(it));
    left.map(|it| {
        format!("after --fix: {}:{} {} {}", it["path"], it["line"], it["rule"], it["message"])
    })
    .collect()
}

/// Maps may hold more than is expected, and `null` expects a key to be absent.
fn compare(at: &str, expected: &Value, found: &Value, faults: &mut Vec<String>) {
    match (expected, found) {
        (Value::Object(expected), Value::Object(_)) => {
            expected.iter().for_each(|(key, value)| {
                compare(&format!("{at}.{key}"), value, &found[key], faults)
            });
        }
        (Value::Array(expected), Value::Array(found)) if expected.len() == found.len() => {
            (0..found.len())
                .for_each(|n| compare(&format!("{at}[{n}]"), &expected[n], &found[n], faults));
        }
        _ if expected == found => {}
        _ => faults.push(format!("{at} is {found}, not {expected}")),
    }
}

/// `CASE=heartwood/items cargo test cases` runs the cases whose file or title holds that text.
/// `EXPORT_CASES=FOLDER` also writes out those without flags, for the web page's tests.
#[test]
fn every_case_goes_as_it_says() {
    let only = std::env::var("CASE").unwrap_or_default();
    let mut cases = Vec::new();
    for (path, bytes) in tree(&project("tests/cases")) {
        let Some((game, _)) = path.split_once('/') else { continue };
        for case in format!("\n{}", String::from_utf8(bytes).unwrap()).split("\n#### ").skip(1) {
            let title = format!("{path}: {}", case.lines().next().unwrap());
            if title.contains(&only) {
                cases.push((title, game.to_owned(), Case::parse(case)));
            }
        }
    }
    if let Some(folder) = std::env::var_os("EXPORT_CASES") {
        for (number, (_, game, case)) in
            cases.iter().enumerate().filter(|it| it.1.2.args.is_empty())
        {
            case.export(&Path::new(&folder).join(format!("{game}-{number}")));
        }
    }
    let count = cases.len();
    let failures = cases.into_par_iter().filter_map(|(title, game, case)| {
        let faults = case.run(&game);
        (!faults.is_empty()).then(|| format!("{title}\n    {}", faults.join("\n    ")))
    });
    let failures: Vec<_> = failures.collect();
    assert!(
        count > 0 && failures.is_empty(),
        "{} of {count} cases fail:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

/// No case may have a finding that it does not expect, so each is also a case that must not fire.
#[test]
fn every_rule_has_a_test_that_makes_it_fire() {
    let tests = tree(&project("tests/cases"))
        .into_values()
        .chain(tree(&project("tests/e2e")).into_values());
    let tests = String::from_utf8(tests.flatten().collect()).unwrap();
    let games = modpacker_games::registry();
    let names = rules::every(&games).map(|(rule, _)| rule.name);
    let untested: Vec<_> = names.filter(|name| !tests.contains(&format!("[{name}]"))).collect();
    assert!(untested.is_empty(), "no test expects {untested:?}");
}

#[test]
fn every_rule_has_a_name_of_its_own() {
    let mut names: Vec<_> =
        rules::every(&modpacker_games::registry()).map(|(rule, _)| rule.name).collect();
    names.sort_unstable();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn a_game_states_severities_only_for_rules_that_exist() {
    let games = modpacker_games::registry();
    for name in games.all().iter().flat_map(|game| game.schema().settings.severities.keys()) {
        assert!(rules::every(&games).any(|(rule, _)| rule.name == name), "{name}");
    }
}
