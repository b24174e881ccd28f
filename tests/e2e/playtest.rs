//! `playtest`, and the logic checks against the interpreter.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::Value;

use crate::play::{events, scenes};
use crate::sandbox::{Sandbox, seeded};

#[test]
fn a_fault_is_an_error_unless_it_rests_on_a_value_that_was_made_up() {
    let sandbox = events(
        "setvar z 0\nch_0 Safe\nch_1 Not\nchoice\n  box Fine.\n  +xp 1 / z\nif pl_gold = 700\n  +xp 2 / z\nend\nbox Dead.",
    );
    let run = sandbox
        .run("playtest Mod --format json --lcov out.lcov")
        .exits(1)
        .says("modpacker play a --choose 2`");
    assert_eq!(
        run.findings(),
        ["events.txt:8 error[run-fault]", "events.txt:10 warning[run-fault]"]
    );
    assert_eq!(run.json()["coverage"]["files"]["events.txt"]["unreached"], serde_json::json!([12]));
    assert!(sandbox.text("out.lcov").contains("DA:12,0\n"));
    sandbox.run("playtest Mod --lcov Mod/events.txt").exits(2).says("is not the LCOV file");

    let (ours, theirs) = (sandbox.text("out.lcov"), "SF:src/main.rs\nDA:1,1\nend_of_record\n");
    for other in [theirs.into(), format!("TN:\n{theirs}"), format!("{ours}{theirs}")] {
        sandbox.write("out.lcov", &other).run("playtest Mod --lcov out.lcov").exits(2);
        assert_eq!(sandbox.text("out.lcov"), other);
    }
    for earlier in [ours.replace("events", "gone"), ours.replace("TN:modpacker\n", "")] {
        sandbox.write("out.lcov", earlier).run("playtest Mod --lcov out.lcov").exits(1);
        assert_eq!(sandbox.text("out.lcov"), ours);
    }
}

#[test]
fn what_the_game_passes_over_is_a_warning_that_a_baseline_excuses() {
    let sandbox = scenes(
        "SET n, 1\nADD n, 1\nGOTO @page#<n>\n@page1\n@more\nADD n, 2\nCOMPARE #<n>, 3\nIF<> @more\nEND",
    );
    let run = sandbox.run("playtest Mod --format json --deny-warnings").exits(1);
    assert_eq!(run.findings()[0], "quest.txt:5 warning[run-remark]");
    assert!(run.findings()[1].ends_with("warning[endless-run]"));
    sandbox.run("playtest Mod --write-baseline").exits(0);
    sandbox.run("playtest Mod --deny-warnings").exits(0);
}

#[test]
fn the_examples_have_no_findings_on_any_number_of_threads() {
    for example in ["LanternFen", "Teacup"] {
        let sandbox = Sandbox::with_example(example);
        let [one, many] =
            [1, 4].map(|jobs| sandbox.run(&format!("playtest {example} --format json -j {jobs}")));
        assert_eq!((one.findings().len(), one.json()), (0, many.json()));
    }
}

const HEARTWOOD: [&str; 14] = [
    "setvar x N",
    "addvar y N",
    "if x = N\n  end",
    "if y > N\n  goto eN",
    "end",
    "goto eN",
    "call eN",
    "box Hi.",
    "+xp 6 / (x - N)",
    "message {1, 2}[y]",
    "rng 2\n  setvar y N\n  end",
    "ch_0 A\nch_if x\nch_1 B\nchoice\n  setvar x N\n  goto eN",
    "if pl_gold = N\n  +xp 1 / y",
    "box Ho.",
];
const WELL_OF_SOULS: [&str; 14] = [
    "SET x, N",
    "ADD y, N",
    "IF TN @lN",
    "GIVE TN",
    "END",
    "GOTO SCENE 1N",
    "CALL 1N@lN",
    "RETURN",
    "@lN",
    "GOTO @l#<x>",
    "DIV x, #<y>",
    "MENU \"A=@lN\"",
    "GOTO @lN",
    "N: Hi.",
];

/// Three scripts of random lines, in one of the two games.
fn random_mod(is_heartwood: bool, scripts: &[Vec<(usize, u8)>]) -> Sandbox {
    let forms = if is_heartwood { HEARTWOOD } else { WELL_OF_SOULS };
    let script = |(number, lines): (usize, &Vec<(usize, u8)>)| {
        let head = if is_heartwood {
            format!("id: e{number}\nspecial")
        } else {
            format!("SCENE 1{number}")
        };
        let numbered = |line: &str, n: u8| {
            line.replace("N: ", "H: ")
                .replace("END", "end")
                .replace("SCENE", "scene")
                .replace("RETURN", "return")
                .replace("MENU", "menu")
                .replace('N', &n.to_string())
        };
        lines.iter().fold(head, |text, (form, n)| format!("{text}\n{}", numbered(forms[*form], *n)))
    };
    let text = Vec::from_iter(scripts.iter().enumerate().map(script)).join("\n");
    if is_heartwood {
        events(&format!("goto e0\n{text}"))
    } else {
        scenes(&format!("GOTO SCENE 10\n{text}"))
    }
}

fn all(outcome: &Value) -> &Vec<Value> {
    outcome["findings"].as_array().unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_replay_repeats_its_finding_and_no_unreachable_line_runs(
        is_heartwood: bool,
        scripts in prop::collection::vec(prop::collection::vec((0..14_usize, 0..3_u8), 1..7), 3),
    ) {
        let sandbox = random_mod(is_heartwood, &scripts);
        let tested = sandbox.run("playtest Mod --format json --runs 100").json();
        for finding in all(&tested) {
            let command = finding["help"][0].as_str().unwrap().split('`').nth(1).unwrap();
            let (start, flags) = command["modpacker play ".len()..].split_at(1);
            let played = sandbox.run(&format!("play {} Mod {} --format json", start.trim(), flags.replace('\'', ""))).json();
            let repeats = |step: &Value| step["text"] == finding["message"] && step["line"] == finding["line"];
            prop_assert!(played["steps"].as_array().unwrap().iter().any(repeats), "{finding}\n{played}");
        }
        let unreached = tested["coverage"]["files"].as_object().unwrap().values().next().unwrap();
        let unreached: BTreeSet<_> = unreached["unreached"].as_array().unwrap().iter().map(Value::as_u64).collect();
        let checked = sandbox.run("check Mod --format json").json();
        for finding in all(&checked).iter().filter(|it| it["rule"] == "unreachable-statement") {
            prop_assert!(unreached.contains(&finding["line"].as_u64()), "{finding}");
        }
    }
}
