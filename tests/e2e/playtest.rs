//! `playtest`: what it finds, for which heroes, and how far it says that it got.

use serde_json::{Value, json};

use crate::heroes::teacup;
use crate::play::{events, scenes};
use crate::sandbox::Sandbox;

#[test]
fn a_fault_is_an_error_unless_it_rests_on_a_value_that_was_made_up() {
    let sandbox = events(
        "setvar z 0\nch_0 Safe\nch_1 Not\nchoice\n  box Fine.\n  +xp 1 / z\nif pl_gold = 700\n  +xp 2 / z\nend\nbox Dead.",
    );
    let run = sandbox
        .run("playtest Mod --format json --lcov out.lcov")
        .exits(1)
        .says("modpacker play a --choose 2 Mod`");
    assert_eq!(
        run.findings(),
        ["events.txt:8 error[run-fault]", "events.txt:10 warning[run-fault]"]
    );
    assert_eq!(run.json()["coverage"]["files"]["events.txt"]["unreached"], json!([12]));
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

    let baseline = sandbox.text("Mod/modpacker.baseline.json");
    sandbox.run("check Mod --write-baseline").exits(0);
    assert_eq!(sandbox.text("Mod/modpacker.baseline.json"), baseline);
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

/// Each finding's line, severity and message.
fn found(sandbox: &Sandbox) -> Vec<String> {
    let tested = sandbox.run("playtest Mod --format json").json();
    assert!(tested["coverage"].is_object(), "{tested}");
    let brief = |it: &Value| {
        let [severity, message] = ["severity", "message"].map(|key| it[key].as_str().unwrap());
        format!("{} {severity}: {message}", it["line"])
    };
    tested["findings"].as_array().unwrap().iter().map(brief).collect()
}

/// What stands in brackets after the one finding's message.
fn condition(sandbox: &Sandbox) -> String {
    let found = found(sandbox);
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert!(finding.contains(" warning: "), "{finding}");
    finding.split_once(" (").unwrap().1.strip_suffix(')').unwrap().into()
}

#[test]
fn a_fault_at_the_end_of_one_way_through_the_choices_is_found_with_any_seed() {
    let turn = |name: &str| format!("ch_0 Up\nch_1 Down\nchoice\n  addvar {name} 1\n  box Down.\n");
    let quest = "q_nm Climb\nq_ev b\nq_rew t1_weapon\nadd_quest";
    let sandbox = events(&format!(
        "setvar height 0\n{}{quest}\nid: b\nspecial\n{}setlocal views {{0, 1, 2, 3, 4, 5}}\nmessage views[height]",
        turn("height").repeat(3),
        turn("height").repeat(3),
    ));
    for seed in 0..4 {
        let run = sandbox.run(&format!("playtest Mod --seed {seed}")).exits(1);
        run.says("the index 6 is outside").says("--choose 1,1,1,1,1,1,1").says("Tried all choices");
    }
}

#[test]
fn a_fault_that_needs_rare_luck_is_found_and_repeated() {
    let sandbox = events("setlocal n rand(50) + rand(50) + rand(5)\n+xp 1 / (102 - n)");
    sandbox.run("playtest Mod").exits(1).says("modpacker play a --rolls 49,49,4 Mod`");
    sandbox.run("play a Mod --rolls 49,49,4").exits(1).says("divides by zero");
}

#[test]
fn it_says_whether_it_tried_everything() {
    let menu = |body: &str| {
        format!("setvar n 0\n@top\nch_0 Again\nch_1 Stop\nchoice\n  {body}\n  end\njump top")
    };
    for (script, args, reason, words) in [
        (menu("+xp 5"), "", Value::Null, "Tried all choices"),
        (menu("setvar n 1 - n"), "", Value::Null, "Tried all choices"),
        (menu("addvar n 1"), "", json!("loop"), "Stopped early"),
        (menu("setvar n rand(9)"), "--runs 5", json!("runs"), "`--runs`"),
        ("+xp 1 + rand(5000)".into(), "", Value::Null, "Tried all choices"),
        ("+xp 9 / (1 + rand(5000))".into(), "", json!("chance"), "too many results"),
    ] {
        let sandbox = events(&script);
        let coverage =
            &sandbox.run(&format!("playtest Mod --format json {args}")).json()["coverage"];
        assert_eq!(
            (&coverage["stopped_early"], &coverage["exhaustive"]),
            (&reason, &json!(reason.is_null())),
            "{script}"
        );
        sandbox.run(&format!("playtest Mod {args}")).exits(0).says(words);
    }
}

#[test]
fn a_fault_after_a_long_loop_is_found() {
    let sandbox = events(
        "setlocal n 3000\nwhile n > 0\n  setlocal n n - 1\nch_0 A\nch_1 B\nchoice\n  end\n  +xp 1 / n",
    );
    assert_eq!(found(&sandbox), ["10 error: this divides by zero"]);
}

#[test]
fn both_outcomes_of_placing_an_enchantment_are_played() {
    let sandbox = events(
        "setvar n 0\nadd_ee fog full\nsetvar n 1\n@full\n+xp 1 / n\nid: fog\nenchantment Fog\n+xp 1",
    );
    assert_eq!(condition(&sandbox), "if the tile cannot take `fog`");
}

#[test]
fn what_one_event_leaves_in_a_variable_is_tried_in_the_others() {
    let other = |lines: &str| format!("\nid: b\ngroup good\nloc forest\n{lines}");
    let sandbox = events(&format!(
        "setvar rank 2\naddvar rank 1{}",
        other("setlocal l {0, 1, 2}\nmessage l[rank]")
    ));
    assert_eq!(condition(&sandbox), "when `rank` is 3");

    let sandbox = events(&format!("setvar l {{7}}{}", other("message l[0]\nbox Reached.")));
    assert_eq!(condition(&sandbox), "while `l` is not yet set");
    sandbox.run("playtest Mod").says("(100%)");

    let placed = "setvar l {7}\nadd_ee fog\nid: fog\nenchantment Fog\nmessage l[0]";
    assert_eq!(found(&events(placed)), [""; 0]);
}

#[test]
fn what_other_scripts_do_in_between_is_tried() {
    let road = |id: &str, lines: &str| format!("\nid: {id}\ngroup good\nloc forest\n{lines}");
    let quest =
        "setvar n 1\nq_nm Q\nq_ev goal\nq_rew t1_weapon\nadd_quest\nid: goal\nspecial\n+xp 10 / n";
    assert_eq!(found(&events(quest)), [""; 0]);
    let sandbox = events(&format!("{quest}{}", road("thief", "setvar n 0")));
    assert_eq!(condition(&sandbox), "after `a`, then `thief`");

    let pair = format!("setvar p 1\nsetvar q 1{}", road("c", "if p\n  +xp 10 / q"));
    assert_eq!(found(&events(&pair)), [""; 0]);
    assert_eq!(condition(&events(&format!("{pair}{}", road("b", "setvar q 0")))), "when `p` is 1");

    let gifts = "IF T2-T1 @top\nGIVE T1\nGIVE T2\nEND\n@top\nIF ALIVE @top\nEND";
    assert_eq!(found(&scenes(gifts)), [""; 0]);
    assert_eq!(condition(&scenes(&format!("{gifts}\nSCENE 1\nTAKE T1\nEND"))), "with token 2");

    let visits = scenes("ADD visits, 1\nCOMPARE #<visits>, 40\n@top\nIF= @top\nEND");
    assert_eq!(condition(&visits), "when `visits` is 39");

    // A starter runs once.
    assert_eq!(found(&events("addvar n 1\nsetlocal l {0, 1}\nmessage l[n]")), [""; 0]);
}

#[test]
fn answers_of_several_words_and_loops_that_spend_gold_take_few_runs() {
    let sandbox = scenes(
        "@buy\nTAKE G10\nIF G10 @buy\nASK 9\nIF YES+Qred+Qblue @top\nEND\n@top\nIF ALIVE @top\nEND",
    );
    let tested =
        sandbox.run("playtest Mod --format json --runs 200").says(r#"--choose \"yes blue red\""#);
    assert_eq!(tested.json()["coverage"]["exhaustive"], true);
}

#[test]
fn a_hang_that_some_heroes_meet_is_a_warning_that_names_them() {
    for (test, words) in [
        ("V50", "from level 50"),
        ("-V10", "up to level 9"),
        ("V10-V20", "from level 10 to 19"),
        ("C7+G300", "in class 7, with 300 gold"),
        ("E10", "wearing item 10 (Silver Spoon)"),
        ("T1", "with token 1"),
        ("-V40 @end\nIF -V99 @top\nFIGHT\nGOTO @top\n@end\nIF DEAD", "from level 40"),
        ("KM1.3", "when `km1` is 3 or more"),
    ] {
        let sandbox = teacup(&format!("IF {test} @top\nEND\n@top\nSET n, 1\nIF ALIVE @top"));
        assert_eq!(condition(&sandbox), words, "{test}");
    }

    let sandbox =
        scenes("IF V50 @old\nEND\n@old\nGIVE T1\n@top\nIF T1 @on\nEND\n@on\nIF T1 @top\nEND");
    let run = sandbox.run("playtest Mod --deny-warnings --format json").exits(1);
    assert_eq!(
        run.says("--set num.hostLevel=50 Mod`").findings(),
        ["quest.txt:11 warning[endless-run]"]
    );
}

#[test]
fn a_token_that_only_a_season_gives_is_tried_in_that_season() {
    let season = "TAKE T8\nCOMPARE #<num.timeMonth>, 7\nIF<> @on\nGIVE T8\n@on";
    let sandbox = teacup(&format!("{season}\nIF -V30 @end\n@top\nIF T8 @top\n@end"));
    assert_eq!(condition(&sandbox), "from level 30, when the month is 7");
}

#[test]
fn a_label_that_some_days_lack_names_those_days() {
    let labels = String::from_iter((1..=28).map(|day| format!("@day{day}\n")));
    assert_eq!(condition(&scenes(&format!("GOTO @day#<num.timeDay>\n{labels}END"))), "from day 29");

    let weekday =
        "SET day, #<num.timeDay>\nMOD day, 7\nGOTO @d#<day>\n@d0\n@d1\n@d2\n@d3\n@d4\n@d6\nEND";
    assert!(condition(&scenes(weekday)).starts_with("when the day is "));
}

#[test]
fn what_no_hero_can_meet_is_not_reported() {
    const HANG: &str = "END\n@top\nIF ALIVE @top";
    for lines in [
        // There is no such class, level or mission, no link from there, and nothing gives that token.
        &format!("IF C2|V101|J77|#4|T55 @top\n{HANG}"),
        &format!("IF E10-I10|E10+E11|E1|V20-V10 @top\n{HANG}"),
        &format!("COMPARE #<mood>, 2\nIF= @top\nSET mood, 1\n{HANG}"),
        &format!("COMPARE #<num.peopleInScene>, 0\nIF= @top\n{HANG}"),
        "@pick\nSET monster.id, %R9\nSTRCMP #<monster.name>, \"\"\nIF= @pick\nFIGHT #<monster.id>",
        "GOTO @map#<num.mapNum>\n@map0",
        // The token comes only with the cookie, and the scene's first lines run before a click.
        "IF T8 @told\nGIVE T8\nSET tale, 2\nEND\n@told\nGOTO @tale#<tale>\n@tale2",
        "ACTOR 7, Pip, crab\nSET page, 1\nEND\n@eventActorClick7\nGOTO @page#<page>\n@page1",
        "ACTOR 7, Pip, crab\nEND\n@eventActorGive7\nHOST_GIVE I#<item.id>",
        // Nobody can click an actor who is not there, or in a scene that has been left.
        "END\n@eventActorClick7\nIF ALIVE @eventActorClick7",
        "ACTOR 7, Pip, crab\nGOTO EXIT\n@eventActorClick7\nIF ALIVE @eventActorClick7",
        // The token is taken whenever the cookie is counted up.
        "IF T8 @done\nGIVE T8\nSET tale, 2\nEND\n@done\nGOTO @tale#<tale>\n@tale2\nTAKE T8\nADD tale, 1",
        // Tokens come in an order, or in each other's place, or are gone again at once.
        &format!("IF T9-T8 @top\nIF T8 @on\nGIVE T8\nEND\n@on\nGIVE T9\n{HANG}"),
        &format!(
            "IF T8+T9 @top\nIF T8|T9 @end\nIF R50 @b\nGIVE T8\nEND\n@b\nGIVE T9\n@end\n{HANG}"
        ),
        &format!("IF T8 @top\nGIVE T8\nTAKE T8\n{HANG}"),
        &format!("COMPARE #<n>, 3\nIF> @top\nIF= @end\nADD n, 1\n@end\n{HANG}"),
        // One value sets a limit for another.
        &format!("IF G900000-V2|KM1.9-KM0 @top\n{HANG}"),
        &format!(
            "COMPARE #<num.timeMonth>, 2\nIF<> @end\nCOMPARE #<num.timeDay>, 30\nIF> @top\n@end\n{HANG}"
        ),
        // The line below the jump is its default.
        "GOTO @day#<num.timeDay>\nGOTO @other\n@day1\n@other",
    ] {
        assert_eq!(found(&teacup(lines)), [""; 0], "{lines}");
    }

    let forgets_cookie = "IF T8 @told\nGIVE T8\nIF R50 @end\nSET tale, 2\n@end\nEND\n@told\nGOTO @tale#<tale>\n@tale2";
    assert_eq!(condition(&teacup(forgets_cookie)), "with token 8");

    let also_in_shops = "IF I1 @told\nGIVE I1\nSET tale, 2\nEND\n@told\nGOTO @tale#<tale>\n@tale2";
    assert_eq!(condition(&teacup(also_in_shops)), "with item 1 (Warm Scone)");
}

#[test]
fn a_click_is_repeated_from_the_top_of_its_scene() {
    let sandbox =
        scenes("SET page, 1\nADD page, 1\nEND\n@eventActorClick7\nGOTO @page#<page>\n@page1\nEND");
    sandbox.run("playtest Mod").says("no label `page2`").says("modpacker play 0 --choose ");
}

#[test]
fn what_rests_on_a_value_of_which_nothing_is_known_is_a_note() {
    let sandbox =
        scenes("COMPARE #<num.hostBravery>, 700\nIF= @top\nEND\n@top\nIF ALIVE @top\nEND");
    let run = sandbox.run("playtest Mod --deny-warnings --format json").exits(0);
    assert_eq!(run.says("made up").findings(), ["quest.txt:7 note[endless-run]"]);
}
