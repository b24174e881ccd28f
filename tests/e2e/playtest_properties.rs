//! `playtest` on small random mods, against `play` and against the logic checks.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::Value;

use crate::play::{events, scenes};
use crate::sandbox::{Sandbox, seeded};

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

fn unreached(tested: &Value) -> BTreeSet<Option<u64>> {
    let file = tested["coverage"]["files"].as_object().unwrap().values().next().unwrap();
    file["unreached"].as_array().unwrap().iter().map(Value::as_u64).collect()
}

/// Lines that leave nothing to chance, so that `--all-paths` sees all that can happen. NEXT is a
/// later event, and HERE a number that no other line has.
const CHOICES: [&str; 10] = [
    "ch_0 A\nch_1 B\nchoice\n  addvar x 1\n  addvar y N",
    "ch_0 A\nch_1 B\nch_2 C\nchoice\n  setvar x N\n  subvar y 1\n  end",
    "ch_if y < N\nch_0 A\nch_if x != N\nch_1 B\nchoice\n  addvar y 1\n  call NEXT",
    "@lHERE\nch_0 Again\nch_1 On\nchoice\n  {\n    setvar y (y + 1) % 3\n    jump lHERE\n  }\n  box On.",
    "q_nm Q\nq_ev NEXT\nq_rew t1_weapon\nadd_quest",
    "add_ee fog lHERE\naddvar x 1\n@lHERE",
    "if x = N\n  goto NEXT",
    "+xp 6 / (x + y - N - 1)",
    "if y > N\n  message l[x]",
    "addvar y x",
];

fn random_story(scripts: &[Vec<(usize, u8)>]) -> Sandbox {
    let mut text = String::from("setvar x 0\nsetvar y 0\nsetvar l {1, 2}\ngoto e0");
    for (number, lines) in scripts.iter().enumerate() {
        text += &format!("\nid: e{number}\nspecial");
        for (position, (form, n)) in lines.iter().enumerate() {
            let line = CHOICES[*form].replace("NEXT", &format!("e{}", number + 1));
            text += &format!(
                "\n{}",
                line.replace("HERE", &position.to_string()).replace('N', &n.to_string())
            );
        }
    }
    events(&format!(
        "{text}\nid: e{}\nspecial\nmessage l[y]\nid: fog\nenchantment Fog\nbox Damp.",
        scripts.len()
    ))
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
        prop_assume!(tested["coverage"].is_object());
        for finding in all(&tested) {
            let command = finding["help"][0].as_str().unwrap().split('`').nth(1).unwrap();
            let args = command["modpacker ".len()..].replace(['\'', '"'], "");
            let played = sandbox.run(&format!("{args} --format json")).json();
            let repeats = |step: &Value| {
                let text = step["text"].as_str().unwrap();
                step["line"] == finding["line"] && finding["message"].as_str().unwrap().starts_with(text)
            };
            prop_assert!(played["steps"].as_array().unwrap().iter().any(repeats), "{finding}\n{played}");
        }
        let unreached = unreached(&tested);
        let checked = sandbox.run("check Mod --format json").json();
        for finding in all(&checked).iter().filter(|it| it["rule"] == "unreachable-statement") {
            prop_assert!(unreached.contains(&finding["line"].as_u64()), "{finding}");
        }
    }

    #[test]
    fn it_finds_the_faults_that_all_paths_finds_and_no_others(
        scripts in prop::collection::vec(prop::collection::vec((0..10_usize, 0..3_u8), 1..5), 2),
        seed: u8,
    ) {
        let sandbox = random_story(&scripts);
        let tested = sandbox.run(&format!("playtest Mod --format json --seed {seed}")).json();
        prop_assume!(tested["coverage"].is_object());
        let listed = sandbox.run("play a Mod --all-paths --format json").json();
        let paths = listed["paths"].as_array().unwrap();

        let faults = paths.iter().filter(|path| path["end"] == "fault");
        let faults = BTreeSet::from_iter(faults.map(|path| path["line"].as_u64()));
        let found = BTreeSet::from_iter(all(&tested).iter().map(|it| it["line"].as_u64()));
        prop_assert!(found.is_superset(&faults), "{found:?} {faults:?}\n{}", sandbox.text("Mod/events.txt"));
        if listed["loops"] == 0 && listed["limit"].is_null() {
            prop_assert_eq!(found, faults);
        }

        prop_assert_eq!(&tested["coverage"]["exhaustive"], true);
        let unreached = unreached(&tested);
        prop_assert!(paths.iter().all(|path| !unreached.contains(&path["line"].as_u64())));
    }
}
