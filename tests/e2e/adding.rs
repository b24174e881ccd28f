//! `add` in the built-in games.

use modpacker_core::Source;

use crate::sandbox::Sandbox;
use crate::saved::WAYS;

/// The text that `after` has and `before` lacks. It must all stand in one place.
#[track_caller]
fn inserted(before: &[u8], after: &[u8]) -> Vec<u8> {
    let same = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    assert!(after.ends_with(&before[same..]), "{}", String::from_utf8_lossy(after));
    after[same..after.len() - (before.len() - same)].to_vec()
}

#[test]
fn a_monster_is_laid_out_as_the_one_before_it_and_takes_the_sprite_of_its_name() {
    let sandbox = Sandbox::with_mod("Fen");
    let old = "id:\t\tnewt\nname:\t\tNewt // small\ngfx:\t\tnewt\nhp:\t\t40";
    sandbox
        .write("Fen/monsters.txt", old)
        .write("Fen/art/bog_toad.png", sandbox.read("Fen/art/newt.png"));
    sandbox.run("add sprite bog_toad Fen").exits(0);

    let run = sandbox.run("add monster bog_toad Fen").exits(0);
    run.says("Added monster bog_toad (Fen/monsters.txt:6)").says("Fill in name, hp, dmg");
    let new = "id:\t\tbog_toad\nname:\t\tBog toad\ngfx:\t\tbog_toad\nhp:\t\t10\ndmg:\t\t1 - 2\nexp:\t\t0\ngold:\t\t0";
    assert_eq!(sandbox.text("Fen/monsters.txt"), format!("{old}\n\n{new}"));
    sandbox.run("check Fen --deny-warnings").exits(0);
}

#[test]
fn a_kind_that_the_mod_lacks_gets_a_file_with_the_line_ends_of_the_others() {
    let sandbox = Sandbox::with_mod("Fen");
    for path in ["Fen/monsters.txt", "Fen/sprites.txt"] {
        sandbox.write(path, sandbox.text(path).replace('\n', "\r\n"));
    }
    sandbox.write("Fen/jobs.txt", "Ask the ferryman whether he is hiring this year.");

    sandbox.run("add item oar Fen").exits(0);
    assert_eq!(sandbox.text("Fen/items.txt"), "id: oar\r\nname: Oar\r\ntype: misc\r\n");
    sandbox
        .run("add job ferryman Fen")
        .exits(0)
        .says("jobs2.txt")
        .says("warning[job-without-gear]");
    sandbox.run("add event dawn Fen").exits(0).says("events.txt:1").says("warning[never-started]");
    sandbox.run("check Fen").exits(0);
}

#[test]
fn an_event_goes_in_the_file_that_is_waiting_for_it() {
    let sandbox = Sandbox::with_example("LanternFen");
    sandbox.edit("LanternFen/events/wandering.txt", "+hp 5", "goto fen_dusk");
    sandbox.run("add event fen_dusk LanternFen").exits(0).says("events/wandering.txt");
    sandbox.run("check LanternFen --deny-warnings").exits(0);
}

#[test]
fn what_cannot_be_added_is_refused_and_nothing_is_written() {
    for (example, args, status, why) in [
        ("LanternFen", "monster BOG_TOAD", 1, "is taken (monsters.txt:1)"),
        ("LanternFen", "monster kaisernova", 1, "taken by the game itself"),
        ("LanternFen", "item oar{", 1, "cannot contain `{`"),
        ("LanternFen", "event next", 1, "has a word as its id"),
        ("LanternFen", "sprite art/eel.png", 1, "no such file"),
        ("LanternFen", "sprite music", 1, "nothing in it is a picture"),
        ("LanternFen", "event art/toad.png", 1, "not for a file"),
        ("LanternFen", "monstre eel", 2, "did you mean `monster`?"),
        ("Teacup", "item 010", 1, "`10` is taken (tables/items.txt:4)"),
        ("Teacup", "item 5120", 1, "from 1 to 5119"),
        ("Teacup", "item spoon", 1, "or `next`"),
        ("Teacup", "class 1", 1, "the class 1 is taken"),
        ("Teacup", "class 300", 1, "a class is a number from 1 to 88"),
        ("Teacup", "theme 3", 1, "taken by the game itself"),
        ("MidnightPantry", "event 14A03569-d26b-4496-92e5-dfe8cb1855fe", 1, "is taken"),
        ("MidnightPantry", "event crono", 1, "did you mean `chrono`?"),
        ("Teakettle", "monster eel", 2, "writes nothing for this game"),
    ] {
        let sandbox = Sandbox::with_example(example);
        let before = sandbox.tree("");
        sandbox.run(&format!("add {args} {example}")).exits(status).says(why);
        assert!(sandbox.tree("") == before, "{args}");
    }
}

#[test]
fn a_dry_run_shows_the_lines_and_writes_nothing() {
    let sandbox = Sandbox::with_mod("Fen");
    let before = sandbox.tree("");
    sandbox.run("add monster eel Fen --dry-run").exits(0).says("+id: eel").says("Would add");
    sandbox.run("add item oar Fen --dry-run").exits(0).says("Fen/items.txt").says("+type: misc");
    assert!(sandbox.tree("") == before);
}

const WORLD_KINDS: &str = "terrain map token chapter element hand equip theme item trophy spell monster group class scene mission";

#[test]
fn each_table_of_a_world_takes_a_row_that_passes() {
    let sandbox = Sandbox::with_example("Teacup");
    for kind in WORLD_KINDS.split(' ') {
        sandbox.run(&format!("add {kind} next Teacup")).exits(0).says("Added");
    }
    sandbox.run("check Teacup --deny-warnings").exits(0);

    let items = sandbox.text("Teacup/tables/items.txt");
    let row = items.lines().last().unwrap();
    assert!(row.starts_with("11, \"New item\",     0,  0, 0,  0,") && row.split(',').count() == 17);
    assert!(sandbox.text("Teacup/tables/all.txt").contains("201, 0, 0, 0, \"New class\"\n-LEVELS"));
}

#[test]
fn a_class_is_named_by_its_own_number_and_a_level_by_that_of_its_row() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.run("add class 7 Teacup").exits(0).says("row 700").says("Fill in hp, mp, name");
    sandbox.run("add level next Teacup").exits(0);

    let rows = "700, 0, 0, 0, \"New class\", 0, 0\n701, 0, 0, 0, \"New class\"\n702, ";
    assert!(sandbox.text("Teacup/tables/all.txt").contains(rows));
}

#[test]
fn a_world_without_the_section_gets_it() {
    let sandbox = Sandbox::new();
    sandbox.run("new Well --game well-of-souls").exits(0);
    for kind in WORLD_KINDS.split(' ') {
        sandbox.run(&format!("add {kind} next Well")).exits(0).says("Added");
    }
    assert!(
        sandbox
            .text("Well/quest.txt")
            .contains("\n\n+TERRAINS\n0, \"New terrain\", 0, 0\n-TERRAINS\n")
    );
    assert!(sandbox.text("Well/scenes.txt").contains("END\n\nSCENE 10, "));
}

#[test]
fn a_row_goes_inside_its_section_and_in_the_order_of_the_numbers() {
    let sandbox = Sandbox::new();
    let quest = "+TOKENS\n\t5,\t\"Five\"\n\t9,\t\"Nine\"\n-TOKENS\n+HANDS\n#include hands.txt\n-HANDS\n\
        +EQUIP\n; none yet\n-EQUIP\n+LEVELS\n100,0,1,1,\"Cook\"\nNO_GIFTS\n-LEVELS\n\
        +SCENES\nSCENE 0\nGIVE T10\n-SCENES";
    sandbox.write("W/quest.txt", quest).write("W/hands.txt", "; id, name");
    sandbox.write("W/world.ini", "[world]\nname=W\nversion=1.0");
    for args in
        ["token 7", "token 2", "token next", "hand next", "equip 1", "level 101", "scene 20"]
    {
        sandbox.run(&format!("add {args} W")).exits(0);
    }

    let tokens = "\t2,\t\"New token\"\n\t5,\t\"Five\"\n\t7,\t\"New token\"\n\t9,\t\"Nine\"\n\t11,\t\"New token\"";
    let quest = sandbox.text("W/quest.txt");
    for part in [
        &format!("+TOKENS\n{tokens}\n-TOKENS"),
        "; none yet\n1, \"New equipment slot\"\n-EQUIP",
        "NO_GIFTS\n101,0,0,0,\"New level row\"\n-LEVELS",
        "N: Nothing happens yet.\nEND\n-SCENES",
    ] {
        assert!(quest.contains(part), "no {part:?} in {quest}");
    }
    assert_eq!(sandbox.text("W/hands.txt"), "; id, name\n0, \"New hand\", 0,");
}

#[test]
fn next_takes_a_gap_only_once_the_last_number_is_in_use() {
    let sandbox = Sandbox::with_example("Teacup");
    sandbox.run("add terrain next Teacup").exits(0).says("terrain 1 ");
    for id in 2..=8 {
        sandbox.run(&format!("add terrain {id} Teacup")).exits(0);
    }
    sandbox.run("add terrain next Teacup").exits(1).says("every number from 0 to 9 is in use");
}

#[test]
fn an_event_gets_a_guid_of_its_own_and_the_parameters_of_its_type() {
    let sandbox = Sandbox::with_example("MidnightPantry");
    let guid = "{00000000-0000-0000-0000-00000000000a}";
    for what in ["next", "next", "coming_zone", "spawn", "view_leave", guid] {
        sandbox.run(&format!("add event {what} MidnightPantry")).exits(0).says("Added event {");
    }

    let events = sandbox.tables("MidnightPantry")["events"].take();
    let old = Sandbox::with_example("MidnightPantry").tables("MidnightPantry")["events"].take();
    assert_eq!(events.as_object().unwrap().len(), old.as_object().unwrap().len() + 6);
    assert_eq!(events[guid]["type"], "hub");
    for id in events.as_object().unwrap().keys().filter(|id| old[id].is_null() && *id != guid) {
        assert!(&id[15..16] == "4" && "89ab".contains(&id[20..21]), "{id} is not of version 4");
    }
    let zone = "\"data\": {\"dx1\": 0, \"dy1\": 0, \"dx2\": 0, \"dy2\": 0},\n    \"events\": []";
    assert!(sandbox.text("MidnightPantry/events/door.json").contains(zone));
}

#[test]
fn where_each_event_has_a_file_so_does_the_new_one() {
    let sandbox = Sandbox::new();
    let event = r#"{"type":"chrono","guid":"{AAAAAAAA-0000-0000-0000-000000000000}","update":"world","timer":3}"#;
    sandbox.write("Hut/events/chrono.json", event);
    sandbox.run("add event chrono Hut").exits(0);

    let new = sandbox.text("Hut/events/chrono2.json");
    assert!(new.starts_with(r#"{"type":"chrono","guid":"{"#), "{new}");
    assert!(new.ends_with("}\",\"update\":\"world\",\"timer\":0,\"events\":[]}\n"), "{new}");
}

#[test]
fn however_a_file_is_saved_it_gains_the_same_text_and_keeps_its_bytes() {
    for (example, args, path) in [
        ("LanternFen", "item café", "items.txt"),
        ("Teacup", "spell next", "tables/all.txt"),
        ("PuddlePost", "stop café", "assets/data/stops.csv"),
        ("PuddlePost", "tool café", "assets/data/gear.json"),
    ] {
        let folder = if example == "PuddlePost" { "PuddlePost/assets" } else { example };
        let (command, path) = (format!("add {args} {folder}"), format!("{example}/{path}"));
        let sandbox = Sandbox::with_example(example);
        // Without such a letter, nothing shows that a file is in Windows-1252.
        let clean = sandbox.text(&path).replacen("The", "Thé", 1).replacen("They", "Théy", 1);
        sandbox.write(&path, &clean).run(&command).exits(0);
        let expected = sandbox.text(&path);

        for (way, save) in WAYS {
            let before = save(&clean);
            sandbox.write(&path, &before).run(&command).exits(0);
            let after = sandbox.read(&path);
            assert!(!inserted(&before, &after).is_empty());

            let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
            assert_eq!(words(&Source::decode(&after).text), words(&expected), "{path}, {way}");
            if !way.contains("blank") {
                assert!(after == save(&expected), "{path}, {way}");
            }
        }
    }
}

#[test]
fn a_letter_that_the_encoding_lacks_is_refused() {
    let sandbox = Sandbox::with_mod("Fen");
    let before = b"id: newt\nname: N\xe9wt\ngfx: newt\nhp: 40\n";
    sandbox.write("Fen/monsters.txt", before);
    sandbox.run("add monster жаба Fen").exits(1).says("lacks some of its letters");
    assert_eq!(sandbox.read("Fen/monsters.txt"), before);
}
