//! `check --fix` and `check --write-known`.

use crate::sandbox::Sandbox;

/// Fixes `before` in the file at `path`, beside the files of `sandbox`.
#[track_caller]
fn assert_fixed(sandbox: &Sandbox, path: &str, before: &str, after: &str) {
    let path = format!("Mod/{path}");
    sandbox.write(&path, before).run("check Mod --fix");
    assert_eq!(sandbox.text(&path), after);
}

fn heartwood() -> Sandbox {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox.write("Mod/modpacker.toml", "game = 'heartwood'\n");
    sandbox
}

#[test]
fn a_line_of_script_gets_its_one_fix() {
    let lines = [
        ("if n == 2 box Two.", "if n = 2 box Two."),
        ("elif n = 1 box One.", "else if n = 1 box One."),
        ("if n <> 1 and n => 0 OR n =< 2 box Any.", "if n != 1 && n >= 0 || n <= 2 box Any."),
        ("if not n and not (n = 1) then box None.", "if !n && !(n = 1) box None."),
        ("if n = 1:\n  + hp 5", "if n = 1\n  +hp 5"),
        ("## A remark\nwait 5 # another", "// A remark\nwait 5 // another"),
        ("sublocal n, 1", "sublocal n 1"),
        ("start_fight newt\nplay_snd EventPop", "start_fight \"newt\"\nplay_snd \"EventPop\""),
        ("add_stat tou, 1", "add_stat \"tou\", 1"),
        ("q_area Castle", "q_area castle"),
        ("Fight Newt", "fight newt"),
        ("start_fight \"NEWT\"", "start_fight \"newt\""),
        ("add_stat \"sne\" 2", "add_stat \"sne\", 2"),
        ("message \"A \" n \" B\"", "message \"A \", n, \" B\""),
        ("message {1 2}", "message {1, 2}"),
        ("message n + \" cogs\"", "message n, \" cogs\""),
        ("message 'Hi', 'Ho';", "message \"Hi\", \"Ho\""),
        ("addlocal n = 1", "addlocal n 1"),
        ("-item twig", "-item: twig"),
        ("port res://None", "port res:/None"),
        ("  loc road, town", "  loc road\n  loc town"),
        ("jump @on\n@on", "jump on\n@on"),
        ("jump Out\n@out", "jump out\n@out"),
        ("ch_3 A\nchoice\n{}", "ch_2 A\nchoice\n{}"),
    ];
    let event = |lines: Vec<&str>| {
        format!("id: tale\ngroup good\nsetlocal n rand(3)\n{}\n", lines.join("\n"))
            .replace('\n', "\r\n")
    };
    let (before, after) = lines.into_iter().unzip();

    let sandbox = heartwood();
    assert_fixed(&sandbox, "events.txt", &event(before), &event(after));
    sandbox.run("check Mod --deny-warnings").exits(0);
}

#[test]
fn a_guess_is_never_made() {
    let sandbox = heartwood();
    sandbox.write("Mod/constants.txt", "Newt Newt\nwhere Castle\n");
    let text = "id: tale\nstarter\nfight nwet\nmessage Hello there\nmessage 'It's me'\n\
                q_area #where\ngoto inn\nid: Inn\nstarter\nid: INN\nstarter\n";
    assert_fixed(&sandbox, "events.txt", text, text);

    let text = "id: tale\nstarter\nsetlocal n rand(3)\nif not n = 1 box A.\nif n then\nbox B.\nend\n\
                id: more\nstarter\nmessage cats and dogs\nwait # where\nstart_fight foe\n\
                setlocal newt \"bugonslug\"\nstart_fight newt\n";
    assert_fixed(&sandbox, "events.txt", text, text);
}

#[test]
fn tables_and_blocks_are_fixed() {
    let sandbox = heartwood();
    assert_fixed(
        &sandbox,
        "monsters.txt",
        "id: eft\nhp: 1\nid newt\nName: Newt\ngfx: Newt\nhp = 40\ndef\t2\nskill: mug, knifecrimes\nname is a joke\n",
        "id: eft\nhp: 1\nid: newt\nname: Newt\ngfx: newt\nhp: 40\ndef:\t2\nskill: mug\nskill: knifecrimes\nname is a joke\n",
    );
    assert_fixed(
        &sandbox,
        "sprites.txt",
        "tex a {\npath: art/newt.png\n}\nsprite: newt\n  path: art//newt.png // ours\n}\n",
        "tex a {\npath: art/newt.png\n}\nsprite newt {\n  path: art/newt.png // ours\n}\n",
    );
}

#[test]
fn the_habits_of_other_formats_are_fixed_in_tables() {
    let sandbox = heartwood();
    let files = [
        (
            "monsters.txt",
            "# Foes\nid: newt\ngfx: newt;\nhp: 40,\ndmg: 4 to 8\n# Tricks\nspell: flirt\n  chance: 30\nexp: 1,5\n",
            "// Foes\nid: newt\ngfx: newt\nhp: 40\ndmg: 4 - 8\n// Tricks\nspell: flirt\n  >chance: 30\nexp: 1,5\n",
        ),
        (
            "items.txt",
            "id: oar\nname: Oar;\ntype: weapon,\ndmg: 12\n+ acc: 5\n",
            "id: oar\nname: Oar;\ntype: weapon\n+dmg: 12\n+acc: 5\n",
        ),
        (
            "scenarios.txt",
            "{\nname: \"Pond\"\nstart_event: a\npvp_events: False\n}\n",
            "{\nname: \"Pond\"\nstart_event: a\npvp_events: 0\n}\n",
        ),
    ];
    for (path, before, after) in files {
        assert_fixed(&sandbox, path, before, after);
    }

    let gives = |item: &str| format!("id: a\nstarter\nadd_item {item}\n");
    assert_fixed(&sandbox, "events.txt", &gives("oar"), &gives("\"oar\""));
}

#[test]
fn every_use_of_a_miscased_id_is_fixed_in_one_run() {
    let event = |id: &str| format!("id: tale\nstarter\n{}", format!("fight {id}\n").repeat(15));
    assert_fixed(&heartwood(), "events.txt", &event("Newt"), &event("newt"));
}

#[test]
fn a_world_is_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/world.ini", "[world]\n").write("Mod/a.txt", "N: Hi.\n");
    assert_fixed(
        &sandbox,
        "quest.txt",
        "+HANDS\n0, Long Spoon, 1, a.wav\n-ITEMS\n+SCENES\nSCENE0\n#inclde a.txt\ninclude a.txt\nEND\n-SCENES\n",
        "+HANDS\n0, \"Long Spoon\", 1, a.wav\n-HANDS\n+SCENES\nSCENE 0\n#include a.txt\ninclude a.txt\nEND\n-SCENES\n",
    );
}

#[test]
fn a_bestiary_is_fixed() {
    let sandbox = Sandbox::new();
    let header = "#lang frosthaven-manager/bestiary\n";
    sandbox.write("Mod/sub/a.rkt", header);
    let imports = |path: &str| format!("{header}import-monsters \"{path}\"\n");
    assert_fixed(&sandbox, "b.rkt", &imports("sub//a.rkt"), &imports("sub/a.rkt"));
}

#[test]
fn a_habit_in_json_is_fixed_wherever_it_shows() {
    let event = r#"{"guid": "{11111111-1111-1111-1111-111111111111}", "type": "open"}"#;
    let loose = "{guid: '{11111111-1111-1111-1111-111111111111}', type: 'open'}";
    let sandbox = Sandbox::new();
    sandbox.write("Mod/modpacker.toml", "game = 'centauri'");
    assert_fixed(&sandbox, "e.json", loose, event);
}

#[test]
fn an_element_with_an_end_tag_keeps_its_letter_case() {
    let quest = |board: &str| format!("<Quest name=\"Crypt\"><{board}/></Quest>\n");
    let sandbox = Sandbox::new();
    sandbox.write("Mod/modpacker.toml", "game = 'heroquest'");
    assert_fixed(&sandbox, "crypt.xml", &quest("Board"), &quest("board"));
}

#[test]
fn an_own_games_ids_and_choices_get_their_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/modpacker.toml", "game = '../game.toml'\n").write(
        "game.toml",
        "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'\n[tables.frogs.fields]\nid = { type = 'text' }\n\
         eats = { type = 'ref', to = 'frogs' }\nsize = { type = 'choice', values = ['big'] }\n",
    );
    assert_fixed(
        &sandbox,
        "frogs.csv",
        "id,eats,size\ntoad,Toad,BIG\n",
        "id,eats,size\ntoad,toad,big\n",
    );
}

const UNKNOWN: &str =
    "id: tale\nstarter\n+gold 5\nif luck > 2 +item xylophone\n+item harp\nfight nwet\nwaitt 5\n";

#[test]
fn unknown_names_are_accepted_but_not_typos() {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox.write("Mod/events.txt", UNKNOWN).run("check Mod").says("--write-known");

    sandbox.run("check Mod --write-known --dry-run").says("+variables = [\"luck\"]");
    assert!(!sandbox.exists("Mod/modpacker.toml"));

    sandbox
        .run("check Mod --write-known")
        .says("4 names")
        .says("`waitt`, which may be a typo of `wait`");
    let config = "[known]\ninstructions = [\"+gold\"]\nitems = [\"harp\", \"xylophone\"]\nvariables = [\"luck\"]\n";
    assert_eq!(sandbox.text("Mod/modpacker.toml"), config);

    let left = sandbox.run("check Mod --write-known --format json").findings();
    assert_eq!(
        left,
        ["events.txt:6 warning[unknown-id]", "events.txt:7 warning[unknown-instruction]"]
    );
    assert_eq!(sandbox.text("Mod/modpacker.toml"), config);
}

#[test]
fn accepting_names_keeps_the_rest_of_the_config() {
    let sandbox = Sandbox::new();
    sandbox.write("Mod/events.txt", "id: tale\nstarter\n+item harp\n");
    for (before, after) in [
        (
            "\u{feff}# é\r\nversion =\u{a0}'1'",
            "\u{feff}# é\r\nversion =\u{a0}'1'\r\n\r\n[known]\r\nitems = [\"harp\"]\r\n",
        ),
        (
            "[known]\nitems = [\n\t'gong', # loud\n]\n",
            "[known]\nitems = [\n\t'gong', # loud\n\t\"harp\",\n]\n",
        ),
        ("[known] # ours\n[rules]\n", "[known] # ours\nitems = [\"harp\"]\n[rules]\n"),
        ("known = { jobs = [] }\n", "known = { items = [\"harp\"], jobs = [] }\n"),
        ("known.jobs = [\n]\n", "known.items = [\"harp\"]\nknown.jobs = [\n]\n"),
    ] {
        sandbox.write("Mod/modpacker.toml", before);
        sandbox.run("check Mod --write-known --deny-warnings").exits(0);
        assert_eq!(sandbox.text("Mod/modpacker.toml"), after);
    }
}

#[test]
fn what_the_mod_itself_lacks_is_not_accepted() {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox
        .remove("Mod/sprites.txt")
        .run("check Mod --write-known")
        .says("no sprite is named `newt`");
    assert!(!sandbox.exists("Mod/modpacker.toml"));

    sandbox.write("World/world.ini", "[world]\n");
    sandbox
        .write("World/quest.txt", "+SCENES\nSCENE 0\nSOUND gong.wav\nN: #<mood>\nEND\n-SCENES\n");
    let left = sandbox.run("check World --write-known --format json").findings();
    assert_eq!(left, ["quest.txt:4 warning[never-set]"]);
}

#[test]
fn a_habit_of_another_language_is_not_accepted_as_a_name() {
    let sandbox = Sandbox::with_mod("Mod");
    let text = "id: tale\nstarter\nsetvar frogs rand(2)\nfrogs += 1\nfrogs++\nstart_fight newt\n\
                if not frogs then\n  box None.\n";
    sandbox.write("Mod/events.txt", text).run("check Mod --write-known").says("`addvar gold 1`");
    assert!(!sandbox.exists("Mod/modpacker.toml"));
}

#[test]
fn a_dry_run_needs_something_to_try() {
    Sandbox::with_mod("Mod").run("check Mod --dry-run").exits(2);
}
