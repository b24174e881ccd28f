//! A modder's first steps, and a mod's first steps in CI.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};
use crate::saved::{utf16, windows_1252};

#[test]
fn a_new_mod_of_any_game_packs_without_a_finding_and_is_recognised() {
    for game in modpacker_games::registry().all().iter().filter(|game| game.name() != "files") {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("new Fen --game {}", game.name())).exits(0);
        assert!(sandbox.text("Fen/.gitattributes").contains("* -text"));
        for _with_and_without_its_config in 0..2 {
            let outcome = sandbox.run("pack Fen --format json").exits(0).json();
            assert_eq!((&outcome["game"], &outcome["findings"]), (&json!(game.name()), &json!([])));
            assert_ne!(outcome["tables"], json!({}));
            sandbox.write("Fen/modpacker.toml", "");
        }
    }
}

#[test]
fn new_adds_only_a_config_to_a_mod_that_exists() {
    let sandbox = Sandbox::with_mod("Fen");
    let before = sandbox.write("Fen/.gitattributes", "mine").tree("Fen");
    sandbox.run("new Fen").exits(0);
    sandbox.edit("Fen/modpacker.toml", "# name", "name").run("new Fen --game heartwood").exits(0);
    sandbox.run("check Fen --deny-warnings").exits(0).says("MyMod");
    assert_eq!(sandbox.remove("Fen/modpacker.toml").tree("Fen"), before);
    sandbox.run("new Empty").exits(2).says("--game");
}

#[test]
fn every_setting_in_the_new_config_is_real_and_in_the_json_schema() {
    let sandbox = Sandbox::new();
    sandbox
        .add_mod("Commons")
        .write("common-art/a.md", "a")
        .run("new Fen --game heartwood")
        .exits(0);
    let config = sandbox.text("Fen/modpacker.toml");
    let all: String =
        config.lines().skip(1).flat_map(|line| [line.trim_start_matches("# "), "\n"]).collect();
    sandbox
        .write("Fen/story-notes.txt", "a")
        .write("Fen/notes/plan.md", "a")
        .write("Fen/modpacker.toml", &all)
        .run("check Fen --deny-warnings")
        .exits(0);
    let schema = sandbox.run("schema config").exits(0).json();
    let listed = sandbox.write("Fen/modpacker.toml", "zzzzzz = 1").run("check Fen").exits(1).stdout;
    let help = listed.lines().find(|line| line.contains("help: use")).unwrap();
    let mut keys: Vec<_> = help.split('`').skip(1).step_by(2).collect();
    keys.sort_unstable();
    assert_eq!(Vec::from_iter(schema["properties"].as_object().unwrap().keys()), keys);
}

#[test]
fn explain_and_completions_know_the_rules_and_the_flags() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("explain").exits(0).stdout;
    assert!(
        modpacker_analysis::rules::every(&modpacker_games::registry())
            .all(|(rule, _)| list.contains(rule.name) && !rule.explanation().1.is_empty())
    );
    sandbox.run("explain region-tiles").exits(0).says("64 tiles");
    sandbox.run("explain region-tile").exits(2).says("did you mean `region-tiles`?");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).exits(0).says("deny-warnings");
    }
}

#[test]
fn fix_keeps_encoding_and_line_ends_and_never_guesses() {
    let script = |quotes: [&str; 2]| {
        format!(
            "id: café\r\nstarter\r\nmessage {}été{}\r\nbox “Stays”\rsfx EventDor",
            quotes[0], quotes[1]
        )
    };
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_be_bytes),
        windows_1252,
    ];
    for encode in encodings {
        let sandbox = Sandbox::with_mod("Fen");
        sandbox.write("Fen/events.txt", encode(&script(["“", "”"]))).edit(
            "Fen/sprites.txt",
            "art/newt",
            "ART\\Newt",
        );
        let before = sandbox.tree("Fen");
        sandbox
            .run("check Fen --fix --dry-run")
            .exits(0)
            .says("-message “été”\n+message \"été\"")
            .says("+  path: art\\newt.png");
        assert_eq!(sandbox.tree("Fen"), before);
        sandbox.run("check Fen --fix").exits(0).says("Fixed");
        assert_eq!(sandbox.read("Fen/events.txt"), encode(&script(["\"", "\""])));
        assert!(!sandbox.run("check Fen").says("EventDor").stdout.contains("Fixable"));
    }
}

#[test]
fn fix_corrects_the_spacing_that_frosthaven_refuses() {
    let sandbox = Sandbox::with_example("Teakettle");
    let tables = sandbox.tables("Teakettle");
    sandbox.edit("Teakettle/bestiary/kettle.rkt", "\"Stun\"}", "\"Stun\" }").edit(
        "Teakettle/bestiary/kettle.rkt",
        "up(L",
        "up( L",
    );
    sandbox.edit("Teakettle/scenario.rkt", "]>", "] >").run("check Teakettle").exits(1);
    sandbox.run("check Teakettle --fix --deny-warnings").exits(0);
    assert_eq!(sandbox.tables("Teakettle"), tables);
}

#[test]
fn a_baseline_excuses_old_warnings_wherever_they_move_and_no_error() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .edit("Fen/monsters.txt", "hp: 40\n", "hp: 40\ncolour: green\n")
        .run("check Fen --deny-warnings")
        .exits(1);
    sandbox.run("check Fen --write-baseline --deny-warnings").exits(0);
    sandbox
        .edit("Fen/monsters.txt", "id:", "\n// moved\nid:")
        .run("pack Fen --deny-warnings")
        .exits(0)
        .says("1 warning in the baseline");
    assert!(!sandbox.exists("dist/steam_uploads/Fen/modpacker.baseline.json"));
    sandbox.edit("Fen/monsters.txt", "colour: green\n", "colour: green\ncolour: green\n");
    assert_eq!(
        sandbox.run("check Fen --deny-warnings --format json").exits(1).findings(),
        ["monsters.txt:8 warning[unknown-field]"]
    );
    sandbox
        .write("Fen/modpacker.toml", "[rules]\nunknown-field = 'deny'")
        .run("check Fen")
        .exits(1);
    sandbox.run("check Fen --write-baseline").exits(1);
    assert!(!sandbox.text("Fen/modpacker.baseline.json").contains("colour"));
}

#[test]
fn ci_formats_give_paths_from_the_repositorys_root() {
    let sandbox = Sandbox::with_mod("my mods/Fen");
    sandbox
        .write(".git/HEAD", "")
        .write("my mods/Fen/modpacker.toml", "[[include]]\nfrom = '../../common'");
    sandbox
        .edit("my mods/Fen/monsters.txt", "40", "9%9")
        .write("common/jobs.txt", "id: a\nname: A\ngfx: newt\ncost: 1");
    let run = |format: &str| {
        Run::of(
            sandbox
                .command(&format!("check --format {format}"))
                .current_dir(sandbox.path("my mods/Fen")),
        )
        .exits(1)
    };
    run("github")
        .says("::warning file=common/jobs.txt,line=1,col=5,title=job-without-gear::")
        .says("%0Ahelp: ");
    run("github").says(
        "::error file=my mods/Fen/monsters.txt,line=4,col=5,title=wrong-type::`hp` \
         needs a whole number, not `9%259`\n",
    );
    let sarif = run("sarif").json();
    let result = &sarif["runs"][0]["results"][1];
    assert_eq!(
        (&sarif["version"], &result["ruleId"], &result["level"]),
        (&json!("2.1.0"), &json!("wrong-type"), &json!("error"))
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20mods/Fen/monsters.txt"
    );
}

#[test]
fn a_baseline_knows_a_warning_that_is_given_once_by_its_name() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/events.txt", "id: toll\nstarter\n+gold 5\n+gold 7\n");
    sandbox.run("check Fen --write-baseline").exits(0);
    let entry = r#"{"path":"","rule":"unknown-instruction","line":"","at":"instructions +gold"}"#;
    assert!(sandbox.text("Fen/modpacker.baseline.json").contains(entry));
    sandbox.edit("Fen/events.txt", "+gold 5\n", "").run("check Fen --deny-warnings").exits(0);
    sandbox.edit("Fen/events.txt", "+gold", "+cash").run("check Fen --deny-warnings").exits(1);
}

#[test]
fn fix_leaves_alone_what_it_could_only_half_correct() {
    let sandbox = Sandbox::with_mod("Fen");
    let script = "id: toll\nstarter\nmessage “He said \"no\" twice”\n—- a remark\n";
    sandbox.write("Fen/events.txt", script).run("check Fen --fix").exits(1);
    assert_eq!(sandbox.text("Fen/events.txt"), script);
}
