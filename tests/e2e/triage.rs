//! Finding one's way through many findings.

use serde_json::json;

use crate::sandbox::Sandbox;

/// A mod with a note, a warning and an error, in that order of place.
fn faulty() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/a.dat", [1, 0, 0, 0]).edit(
        "Fen/monsters.txt",
        "hp: 40",
        "hpp: 4\nhp: {[x]}",
    );
    sandbox
}

#[test]
fn notes_come_last_and_can_be_hidden() {
    let sandbox = faulty();
    let levels = |flags: &str| {
        let run = sandbox.run(&format!("check Fen --format short {flags}")).exits(1);
        Vec::from_iter(
            run.stdout.lines().map(|line| line.split([' ', '[']).nth(1).unwrap().to_owned()),
        )
    };
    assert_eq!(levels(""), ["warning", "error", "note"]);
    assert_eq!(levels("--min-severity warning"), ["warning", "error"]);
    let run = sandbox.run("check Fen --min-severity error --format json");
    assert_eq!(run.findings(), ["monsters.txt:5 error[wrong-type]"]);
}

#[test]
fn a_summary_counts_by_rule_and_by_file() {
    let sandbox = faulty();
    let run = sandbox.run("check Fen --summary").exits(1).says("1         -      -  wrong-type");
    assert!(!run.says("1         1      -  monsters.txt").stdout.contains("-->"));
    let summary = sandbox.run("check Fen --summary --format json").json()["summary"].take();
    assert_eq!(summary["files"]["monsters.txt"], json!({"error": 1, "warning": 1}));
}

#[test]
fn a_baseline_quiets_old_notes_and_no_new_one() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/a.dat", [1, 0, 0, 0])
        .run("check Fen --write-baseline")
        .says("1 note in the baseline");
    let run = sandbox.write("Fen/b.dat", [1, 0, 0, 0]).run("check Fen --format json");
    assert_eq!(run.findings(), ["b.dat:1 note[unused-file]"]);
}

#[test]
fn ci_formats_end_with_totals_and_escape_their_markup() {
    let sandbox = faulty();
    let github = sandbox.run("check Fen --format github").stdout;
    assert!(github.ends_with("\nTotal for Fen: 1 error, 1 warning, 1 note\n"), "{github}");
    let sarif = sandbox.run("check Fen --format sarif").json();
    let text = sarif["runs"][0]["results"][1]["message"]["text"].as_str().unwrap();
    assert!(text.contains(r"`{{\[x\]}}`"), "{text}");
}

#[test]
fn a_mod_that_ends_in_status_2_has_its_line_of_json() {
    let sandbox = Sandbox::with_mod("Fen");
    for (args, error) in [
        ("check Gone", "cannot open"),
        ("check Gone --fix", "cannot open"),
        ("pack Fen --release", "needs a version"),
    ] {
        let line = sandbox.run(&format!("{args} --format json")).exits(2).json();
        assert!(
            line["passed"] == false && line["error"].as_str().unwrap().contains(error),
            "{line}"
        );
    }
}

#[test]
fn a_rule_that_is_newer_than_the_baseline_gives_notes() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/modpacker.baseline.json", r#"{"format": 1, "warnings": []}"#);
    let findings = |pattern| {
        sandbox.write("Fen/modpacker.toml", format!("exclude = ['{pattern}']"));
        sandbox.run("check Fen --format json").findings()
    };
    assert_eq!(findings("a"), ["modpacker.toml:1 note[unmatched-pattern]"]);
    for (baseline, severity) in [
        (r#"{"format": 1, "rules": 1}"#, "warning"),
        (r#"{"format": 2, "rules": ["unmatched-pattern"]}"#, "warning"),
        (r#"{"format": 2, "rules": ["unknown-id"]}"#, "note"),
    ] {
        sandbox.write("Fen/modpacker.baseline.json", baseline);
        assert_eq!(findings("a"), [format!("modpacker.toml:1 {severity}[unmatched-pattern]")]);
    }

    sandbox.run("check Fen --write-baseline").exits(0);
    assert_eq!(findings("b"), ["modpacker.toml:1 warning[unmatched-pattern]"]);
}

#[test]
fn a_baseline_without_a_list_of_rules_still_passes_the_warnings_that_are_placed_otherwise() {
    let sandbox = crate::queries::world_with(
        "#include story\\clock.txt\n#include story\\clock.txt\nCOMPARE #<a\r; b",
    );
    sandbox
        .run("check Teacup --deny-warnings")
        .exits(1)
        .says("[repeated-scene-label]")
        .says("[bad-quest-code]");
    let baseline = r##"{"format": 1, "warnings": [
        {"path": "story/clock.txt", "rule": "repeated-scene-label", "line": "@onTime", "at": "onTime"},
        {"path": "story/basics.txt", "rule": "bad-quest-code", "line": "COMPARE #<a", "at": "#<a"}]}"##;
    sandbox.write("Teacup/modpacker.baseline.json", baseline);
    sandbox.run("check Teacup --deny-warnings").exits(0).says("1 warning in the baseline");
}

#[test]
fn a_baseline_hides_no_new_finding_behind_an_old_cause() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.edit("Teacup/story/clock.txt", "N: ", "GIVE I99\nIF I99 @onTime\nN: ");
    assert_eq!(sandbox.run("check Teacup --format json").findings().len(), 1);
    sandbox.run("check Teacup --write-baseline").exits(0);
    sandbox.run("check Teacup --deny-warnings").exits(0);
    sandbox.edit("Teacup/story/clock.txt", "N: ", "OFFER 99\nN: ");
    sandbox.run("check Teacup --deny-warnings").exits(1).says("OFFER 99");
}

#[test]
fn a_baseline_keeps_the_hint_that_an_id_is_in_a_file_that_nothing_includes() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.write("Teacup/trophies.txt", "77, Wick, trophies, 0, 1, 50, 0, 0\n");
    sandbox.run("check Teacup --write-baseline").exits(0);
    sandbox.edit("Teacup/story/clock.txt", "N: ", "GIVE Z77\nN: ");
    sandbox.run("check Teacup").says("it is defined here, but the game never reads this file");
}
