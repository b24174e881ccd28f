//! `play`, against what the games' guides say of their scripts.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(crate) fn events(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/events.txt", format!("id: a\nstarter\n{text}\n"));
    sandbox
}

pub(crate) fn scenes(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/world.ini", "[world]\nname=Mod\n");
    sandbox.write("Mod/quest.txt", format!("+SCENES\nSCENE 0\n{text}\n-SCENES\n"));
    sandbox
}

pub(crate) fn play(sandbox: &Sandbox, args: &str) -> Value {
    let start = if sandbox.exists("Mod/quest.txt") { "0" } else { "a" };
    sandbox.run(&format!("play {start} Mod --format json {args}")).json()
}

pub(crate) fn texts(played: &Value, kind: &str) -> Vec<String> {
    let steps = played["steps"].as_array().unwrap().iter().filter(|step| step["kind"] == kind);
    steps.map(|step| step["text"].as_str().unwrap().into()).collect()
}

#[test]
fn expressions_have_the_values_that_the_guide_gives_them() {
    let cases = [
        ("(2 + 3) * 4 - 6 / 4", json!(19)),
        ("-n + !0 + !n", json!(-6)),
        ("n + \"3\"", json!(10)),
        ("\"eel\" + n", json!("eel7")),
        ("pair + \"x\"", json!([1, 2, "x"])),
        ("{n < 9, n <= 7, n > 7, n >= 8, \"ant\" < \"bee\"}", json!([1, 1, 0, 0, 1])),
        ("{pair = {1, 2}, pair != {1, 3}, n = word}", json!([1, 1, 0])),
        ("{n && 0, n || 0}", json!([0, 1])),
        ("{pair[1], word[0]}", json!([2, 97])),
        ("[n - 6: \"no\", \"yes\"]", json!("yes")),
        ("[n: \"first\", \"second\"]", json!("first")),
        ("{0, ...pair, ...word}", json!([0, 1, 2, 97, 98])),
        ("rand(1)", json!(0)),
    ];
    for (expression, value) in cases {
        let sandbox = events(&format!(
            "setlocal n 7\nsetlocal pair {{1, 2}}\nsetlocal word \"ab\"\nsetvar x {expression}"
        ));
        assert_eq!(play(&sandbox, "")["variables"]["x"], value, "{expression}");
    }
}

#[test]
fn locals_come_before_variables_and_those_before_globals_and_calls_hand_values_both_ways() {
    let sandbox = events(
        "message x\nsetvar x 2\nmessage x\nsetlocal x 3\ncall b (4, 5) r\nmessage x, r\ngoto c (\"!\")\n\
         id: b\nspecial\nmessage x, argc, argv\nend arg_0 * arg_1\nid: c\nspecial\nmessage arg_0\nglobal x 1",
    );
    assert_eq!(texts(&play(&sandbox, ""), "text"), ["1", "2", "22{4, 5}", "320", "!"]);
}

#[test]
fn loops_jumps_and_chance_follow_the_seed() {
    let sandbox = events(
        "setvar n 0\nwhile n < 3\n  addvar n 1\n@again\nsubvar n 1\nif n > 0\n  jump again\nelse\n  box Down.\nrng 2\n  box Heads.\n  box Tails.",
    );
    let thrown = |seed: u32| texts(&play(&sandbox, &format!("--seed {seed}")), "text").join(" ");
    assert_eq!([0, 0, 3].map(thrown), ["Down. Tails.", "Down. Tails.", "Down. Heads."]);
    assert_eq!(texts(&play(&sandbox, "--rolls 0"), "text"), ["Down.", "Heads."]);
}

#[test]
fn a_quest_is_followed_through_a_choice_and_a_fight() {
    let sandbox = Sandbox::with_example("LanternFen");
    let play = |answers: &str| {
        sandbox.run(&format!("play fen_opening LanternFen --format json --choose {answers}"))
    };
    assert_eq!(play("1,1").json()["end"], "waiting");
    let won = play("1,1,2,win").exits(0).json();
    assert_eq!(won["end"], "ended");
    assert!(texts(&won, "effect").contains(&"gains item ferry_lantern (Ferry lantern)".into()));
    assert_eq!(won["steps"][1]["speaker"], "Old Wick the Ferryman");
    play("7").exits(2).says("not one of the 2 options");
    sandbox.run("play fen_openin LanternFen").exits(1).says("did you mean `fen_opening`");
}

#[test]
fn what_stops_the_game_is_a_fault_and_what_never_ends_names_its_limit() {
    for (script, end, words) in [
        ("setvar z 0\nmessage 1 / z", "fault", "divides by zero"),
        ("setvar l {1}\nmessage l[1]", "fault", "outside 1 entry"),
        ("setvar t \"a\"\nmessage t * 2", "fault", "does not work on text"),
        ("setvar z 0\nch_if z\nch_0 No\nchoice\n  end", "fault", "closed"),
        ("while 1\n  wait 1", "limit", "this loop never ends"),
        ("while 1\n  +xp 1", "limit", "100000 steps"),
        ("call a", "limit", "1000 calls"),
        ("setvar t \"ab\"\nwhile 1\n  addvar t t", "limit", "16 kB"),
        ("setvar l {}\nwhile 1\n  setvar l {l}", "limit", "16 kB"),
    ] {
        let played = events(script).run("play a Mod --format json").exits(1).says(words).json();
        assert_eq!(played["end"], end, "{script}");
    }
    events("jump nowhere").run("play a Mod").exits(1).says("unknown-event-label");
}

#[test]
fn what_only_the_game_knows_is_given_or_marked() {
    let sandbox = events("message pl_gold, level()");
    assert_eq!(texts(&play(&sandbox, ""), "assumed").len(), 2);
    let given = play(&sandbox, "--set pl_gold=50 --set level=3");
    assert_eq!((texts(&given, "text"), texts(&given, "assumed").len()), (vec!["503".into()], 0));
}

#[test]
fn scenes_have_cookies_arithmetic_calls_and_conditions() {
    let sandbox = scenes(
        "SET Pair, \"7,2\"\nCOMPARE #<pair>\nIF> @more\nEND\n@more\nSET n, 7\nDIV n, 2\nDIV n, 0\nCALL 1@twice, #<n>\n\
         GOTO @is#<arg0>\n@is6\nGIVE T5\nIF T5+T9-T6|T7 @has\nN: Lacks.\nEND\n@has\nTAKE T5\nIF T5 @more\nGOTO @lost\n\
         GOTO SCENE 2\nSCENE 1\n@twice\nSET r, #<arg0>\nMUL r, 2\nRETURN #<r>\nSCENE 2\nN: #<n> and #<unset>.\nEND",
    );
    assert_eq!(texts(&play(&sandbox, ""), "text"), ["Lacks."]);
    let played = play(&sandbox, "--give T9");
    assert_eq!(texts(&played, "text"), ["3 and ."]);
    assert_eq!((&played["end"], texts(&played, "remark").len()), (&json!("ended"), 2));
    assert_eq!(played["variables"]["Pair"], "7,2");
}

#[test]
fn scenes_ask_offer_menus_fight_and_go_on_at_event_labels() {
    let sandbox = scenes(
        "ACTOR 1, \"Cook\", mirror\nASK 9\nIF YES @yes\nIF Qmay^be @maybe\nEND\n@maybe\n1: Well?\nEND\n@yes\n\
         MENU \"Rest=@maybe\", \"Fight=@fight\"\n@fight\nFIGHT\nIF LOSE @maybe\nGIVE G5\nEND\n@eventActorClick1\n'Ouch.\nEND",
    );
    assert_eq!(play(&sandbox, "")["end"], "waiting");
    assert_eq!(texts(&play(&sandbox, "--choose sure,2,lose"), "text"), ["Well?"]);
    assert_eq!(play(&sandbox, "--choose yes,2,win")["options"][0]["text"], "@eventActorClick1");
    let won = play(&sandbox, "--choose yes,2,win,eventActorClick1");
    assert_eq!(
        (texts(&won, "effect"), texts(&won, "text")),
        (vec!["gains 5 gold".into()], vec!["Ouch.".into()])
    );
    assert_eq!(won["steps"].as_array().unwrap().last().unwrap()["speaker"], "Cook");
}

const DOOR: &str = "@top\nch_if key\nch_0 Unlock\nch_1 Search\nch_2 Leave\nchoice\n  +xp 5\n  {\n    setvar key 1\n    jump top\n  }\n  +hp -1";

#[test]
fn at_a_terminal_one_sees_why_an_option_is_closed_and_can_step_back() {
    let sandbox = events(DOOR);
    let mut command = sandbox.command("play a Mod --interactive");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"2\n/state\n/back\n1\n3\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    for words in [
        "closed: needs `key`",
        "key = 1",
        "the option `Unlock` is closed",
        "events.txt:",
        "loses 1 hp",
    ] {
        assert!(shown.contains(words), "no {words:?} in {shown}");
    }
}

#[test]
fn all_paths_lists_each_ending_and_folds_loops() {
    let found = play(&events(DOOR), "--all-paths");
    let paths = found["paths"]
        .as_array()
        .unwrap()
        .iter()
        .map(|path| json!([path["choose"], path["line"], path["changes"]]));
    let expected = json!([["3", 14, {"hp": -1}], ["2,1", 9, {"exp": 5}], ["2,3", 14, {"hp": -1}]]);
    assert_eq!((Value::from_iter(paths), &found["loops"]), (expected, &json!(1)));
}

#[test]
fn all_paths_follows_both_outcomes_of_placing_an_enchantment() {
    let sandbox =
        events("add_ee fog full\n+xp 1\nend\n@full\n+xp 2\nid: fog\nenchantment Fog\nbox Damp.");
    let found = play(&sandbox, "--all-paths");
    let paths =
        found["paths"].as_array().unwrap().iter().map(|it| json!([it["set"], it["changes"]]));
    assert_eq!(Value::from_iter(paths), json!([[[], {"exp": 1}], [["add_ee(fog)=0"], {"exp": 2}]]));

    assert_eq!(texts(&play(&sandbox, ""), "assumed"), ["add_ee(fog)=1"]);
    assert_eq!(texts(&play(&sandbox, "--set add_ee(fog)=0"), "effect")[1], "gains 2 exp");
}

#[test]
fn a_fraction_that_comes_to_zero_has_no_sign() {
    let sandbox = scenes(
        "SET x, -2.5\nF_MUL x, 0\nN: #<x>\nF_COMPARE -0.0, 0\nIF= @same\nN: Less.\nEND\n@same\nN: Same.\nEND",
    );
    assert_eq!(texts(&play(&sandbox, ""), "text"), ["0", "Same."]);
}

#[test]
fn a_percent_code_shows_the_name_of_its_row_unless_only_the_game_can_fill_it_in() {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/world.ini", "[world]\nname=Mod\n");
    let tables = "+ITEMS\n7, \"Net\"\n-ITEMS\n+MONSTERS\n7, \"Eel\"\n-MONSTERS";
    let scene = "+SCENES\nSCENE 0\nN: %I7 %M7 %K7 %S7 %R1\nEND\n-SCENES";
    sandbox.write("Mod/quest.txt", format!("{tables}\n{scene}\n"));
    assert_eq!(texts(&play(&sandbox, ""), "text"), ["Net Eel %K7 %S7 1"]);
}
