//! Each feature, in each game.

use serde_json::{Value, json};

use super::editor::{Editor, items};
use crate::sandbox::Sandbox;

/// A use of a record in an example. Paths lead from the example.
struct Sample {
    example: &'static str,
    user: (&'static str, &'static str),
    id: &'static str,
    defined_in: &'static str,
    /// In its hover, and what finds it.
    name: &'static str,
    has_picture: bool,
    new_id: &'static str,
}

const SAMPLES: [Sample; 6] = [
    Sample {
        example: "LanternFen",
        user: ("events/toad.txt", "fight bog‸_toad"),
        id: "bog_toad",
        defined_in: "monsters.txt",
        name: "Bog Toad",
        has_picture: true,
        new_id: "mire_toad",
    },
    Sample {
        example: "Teacup",
        user: ("story/teahouse.txt", "OFFER 1, 2, ‸10"),
        id: "10",
        defined_in: "tables/items.txt",
        name: "Silver Spoon",
        has_picture: true,
        new_id: "77",
    },
    Sample {
        example: "Teakettle",
        user: ("scenario.rkt", "begin-foe \"Old ‸Whistler"),
        id: "Old Whistler",
        defined_in: "bestiary/kettle.rkt",
        name: "Old Whistler",
        has_picture: false,
        new_id: "Old Hisser",
    },
    Sample {
        example: "MidnightPantry",
        user: ("events/door.json", "[\"{096d‸3737"),
        id: "{096d3737-42f9-4039-8320-a4737c2b3abe}",
        defined_in: "events/door.json",
        name: "switch",
        has_picture: false,
        new_id: "{11111111-42f9-4039-8320-a4737c2b3abe}",
    },
    Sample {
        example: "MarmaladeVaults",
        user: ("Quests/01-ASpoonfulShort.xml", "<object id=\"Sticky‸Floor"),
        id: "StickyFloor",
        defined_in: "Objects.xml",
        name: "Sticky Floor",
        has_picture: true,
        new_id: "JamFloor",
    },
    Sample {
        example: "PuddlePost/assets",
        user: ("data/stops.csv", ",,umb‸rella"),
        id: "umbrella",
        defined_in: "data/gear.json",
        name: "Toadstool umbrella",
        has_picture: true,
        new_id: "brolly",
    },
];

fn texts(list: &Value, key: &str) -> Vec<String> {
    items(list).iter().map(|it| it[key].as_str().unwrap().into()).collect()
}

fn each_game(test: impl Fn(&mut Editor, &Sample, [&str; 2])) {
    for sample in &SAMPLES {
        let sandbox = Sandbox::with_example(sample.example);
        let [user, definer] =
            [sample.user.0, sample.defined_in].map(|it| format!("{}/{it}", sample.example));
        test(&mut Editor::new(&sandbox, &[sample.example]), sample, [&user, &definer]);
    }
}

#[test]
fn a_use_leads_to_its_definition_and_to_the_other_uses() {
    each_game(|editor, sample, [user, definer]| {
        let found = editor.ask("definition", user, sample.user.1);
        assert_eq!((items(&found).len(), editor.path(&found[0]["uri"])), (1, definer.into()));
        assert_eq!(editor.marked(definer, &found[0]["range"]).trim_matches('"'), sample.id);

        let all = editor.ask("references", user, sample.user.1);
        assert!(items(&all).len() > 1 && all[0] == found[0], "{all}");
        let mut without = editor.at(user, sample.user.1);
        without["context"]["includeDeclaration"] = false.into();
        assert_eq!(items(&editor.request("textDocument/references", without)), &items(&all)[1..]);

        let here = items(&all).iter().filter(|it| editor.path(&it["uri"]) == user).count();
        assert_eq!(items(&editor.ask("documentHighlight", user, sample.user.1)).len(), here);
    });
}

#[test]
fn hover_search_and_the_outline_name_a_record() {
    each_game(|editor, sample, [user, definer]| {
        let hover = editor.ask("hover", user, sample.user.1)["contents"]["value"].to_string();
        assert!(hover.contains(sample.name) && hover.contains(sample.defined_in), "{hover}");
        assert_eq!(hover.contains("](file:///"), sample.has_picture, "{hover}");

        for wanted in [sample.id, &sample.name.to_uppercase()] {
            let found = editor.request("workspace/symbol", json!({"query": wanted}));
            let mut paths = items(&found).iter().map(|it| editor.path(&it["location"]["uri"]));
            assert!(paths.any(|path| path == definer), "{wanted}: {found}");
        }
        let outline = editor.ask("documentSymbol", definer, "");
        let record = items(&outline).iter().find(|it| {
            editor.marked(definer, &it["selectionRange"]).trim_matches('"') == sample.id
        });
        assert!(record.unwrap()["name"].as_str().unwrap().contains(sample.name), "{outline}");
    });
}

#[test]
fn a_rename_changes_every_use_and_brings_no_finding() {
    each_game(|editor, sample, [user, _]| {
        let before = editor.findings();
        assert_eq!(editor.ask("prepareRename", user, sample.user.1)["placeholder"], sample.id);
        let uses = items(&editor.ask("references", user, sample.user.1)).len();
        let mut params = editor.at(user, sample.user.1);
        params["newName"] = sample.new_id.into();
        let edit = editor.request("textDocument/rename", params.clone());
        editor.apply(&edit);
        assert_eq!(editor.findings(), before);
        assert_eq!(
            editor.request("textDocument/prepareRename", params.clone())["placeholder"],
            sample.new_id
        );
        assert_eq!(items(&editor.request("textDocument/references", params.clone())).len(), uses);
        assert!(
            editor
                .try_request("textDocument/rename", params)
                .unwrap_err()
                .message
                .contains("already")
        );
    });
}

#[test]
fn a_mistyped_id_is_marked_and_its_suggestion_fixes_it() {
    each_game(|editor, sample, [user, _]| {
        if sample.example == "Teacup" {
            // A number has no likely typo.
            editor.edit(user, "MISSION 1", "MISION 1");
        } else {
            let cursor = sample.user.1.find('‸').unwrap();
            let start = editor.text(user).find(&sample.user.1.replace('‸', "")).unwrap() + cursor;
            editor.splice(user, start..start + 1, "e");
        }
        assert!(editor.findings().iter().any(|it| it.starts_with(user)), "{user}");
        let actions = editor.ask("codeAction", user, "");
        assert_eq!(
            (&actions[0]["kind"], &actions[0]["isPreferred"]),
            (&json!("quickfix"), &json!(true)),
            "{user}"
        );
        editor.apply(&actions[0]["edit"]);
        assert_eq!(editor.text(user), editor.sandbox.text(user).replace("\r\n", "\n"));
        assert!(!editor.findings().iter().any(|it| it.starts_with(user)));
    });
}

/// An example, a file, a text in it, what is typed over that, what is offered, and what is not.
type Completion = [&'static str; 6];

#[test]
fn completion_offers_what_fits_the_cursor() {
    const TOAD: &str = "events/toad.txt";
    const TEAHOUSE: &str = "story/teahouse.txt";
    const QUEST: &str = "Quests/01-ASpoonfulShort.xml";
    #[rustfmt::skip]
    const CASES: [Completion; 36] = [
        ["LanternFen", "monsters.txt", "hp:         40\n", "Q‸\n", "hp: ", "gold: "],
        ["LanternFen", "monsters.txt", "fen_victory", "   ‸ ", "fen_toad", "bog_toad"],
        ["LanternFen", "monsters.txt", ">recharge: 3", ">re‸", "recharge: ", "chance: "],
        ["LanternFen", "resources.txt", "art/toad.png", "art/‸ ", "art/wick.png", "monsters.txt"],
        ["LanternFen", "scenarios.txt", "{music spawn_bags}", "{music sp‸}", "spawn_bags", "name"],
        ["LanternFen", TOAD, "fight bog_toad", "if laughed fi‸", "fight", "bog_toad"],
        ["LanternFen", TOAD, "special", "sta‸", "starter", "group"],
        ["LanternFen", TOAD, "fight bog_toad", "fight  ‸", "bog_toad", "fen_toad"],
        ["LanternFen", TOAD, "jump wrestle", "jump  ‸", "jokes", "fen_toad"],
        ["LanternFen", TOAD, "fight bog_toad", "setvar who monster_name(‸)", "\"bog_toad\"", "rand"],
        ["LanternFen", TOAD, "if laughed {", "if fen_k‸ {", "fen_kindness", "fight"],
        ["LanternFen", TOAD, "(#fen_riddles)", "(#‸)", "fen_riddles", "fen_toad"],
        ["Teacup", TEAHOUSE, "MISSION 1", "MIS‸", "MISSION", "10"],
        ["Teacup", TEAHOUSE, "MISSION 1", "GIVE I‸", "10", "3"],
        ["Teacup", TEAHOUSE, "MISSION 1", "GIVE ‸", "I", "10"],
        ["Teacup", TEAHOUSE, "MISSION 1", "FIGHT Lum‸", "2", "10"],
        ["Teacup", TEAHOUSE, "MISSION 1", "CALL 1‸", "11", "shop"],
        ["Teacup", TEAHOUSE, "MISSION 1", "GIVE ISil‸", "10", "I"],
        ["Teacup", TEAHOUSE, "MISSION 1", "IF V1+‸ @shop", "T", "GIVE"],
        ["Teacup", TEAHOUSE, "MISSION 1", "GOTO @‸\n;", "shop", "quiet"],
        ["Teacup", TEAHOUSE, "MISSION 1", "GOTO 11@‸", "quiet", "shop"],
        ["Teacup", TEAHOUSE, "SOUND kettle", "SOUND k‸ ", "kettle", "lawn"],
        ["Teacup", TEAHOUSE, "SCENE 11,", "SCENE 1‸,", "12", "11"],
        ["Teacup", "tables/items.txt", "10, \"Silver", "‸\n10, \"Silver", "3", "2"],
        ["Teacup", "quest.txt", "story\\basics.txt", "s‸\n;", "story/basics.txt", "sfx/kettle.wav"],
        ["Teacup", "missions.ini", "RewardGold=50", "Rew‸\n;", "rewardGold=", "rewardToken="],
        ["Teakettle", "scenario.rkt", "begin-foe \"Old Whistler\"", "begin-foe \"‸\"", "Stoker Otter", "Kettle"],
        ["Teakettle", "scenario.rkt", "[4 elite]>", "[4 ‸]>", "absent", "HP"],
        ["Teakettle", "bestiary/otters.rkt", "[Move 3]", "[‸]", "Move", "elite"],
        ["MidnightPantry", "events/door.json", "\"switch\"", "\"‸\"", "chrono", "room"],
        ["MidnightPantry", "events/door.json", "\"dx2\": 2", "  ‸", "\"dx2\": ", "\"dx1\": "],
        ["MarmaladeVaults", QUEST, "id=\"Goblin\" left=\"3\"", "id=\"Goblin\"  ‸", "left=", "id="],
        ["MarmaladeVaults", QUEST, "id=\"Cupboard\"", "id=\"‸\"", "JarGolem", "vaults"],
        ["PuddlePost/assets", "data/stops.csv", "lily_row|old_boot", "lily_row|‸,", "old_boot", "fog"],
        ["PuddlePost/assets", "data/gear.json", "\"art/lantern.png\"", "\"\", \"‸\"", "used_up\": ", "name\": "],
        ["PuddlePost/assets", "data/hazards.toml", "kind = \"weather\"", "kind =  ‸", "\"animal\"", "\"fog\""],
    ];
    for cases in CASES.chunk_by(|a, b| a[0] == b[0]) {
        let sandbox = Sandbox::with_example(cases[0][0]);
        let mut editor = Editor::new(&sandbox, &[cases[0][0]]);
        for [example, file, old, new, offered, other] in cases {
            let path = format!("{example}/{file}");
            // The analysis from before the edit must do.
            editor.findings();
            let (text, cursor) = (editor.text(&path), new.find('‸').unwrap());
            editor.edit(&path, old, new);
            let mut params = editor.at(&path, "");
            params["position"] =
                super::editor::position(&editor.text(&path), text.find(old).unwrap() + cursor);
            let list = editor.request("textDocument/completion", params);
            let all =
                Vec::from_iter(items(&list["items"]).iter().map(|it| &it["textEdit"]["newText"]));
            assert!(
                all.contains(&&json!(offered)) && !all.contains(&&json!(other)),
                "{new}: {all:?}"
            );
            editor.close(&path);
        }
    }
}

#[test]
fn after_a_record_the_next_id_is_offered_first() {
    let sandbox = Sandbox::with_example("LanternFen");
    let mut editor = Editor::new(&sandbox, &["LanternFen"]);
    for (file, old, new) in [
        ("monsters.txt", "fen_victory\n", "fen_victory\n‸"),
        ("events/toad.txt", "id: fen_victory", "‸\n\nid: fen_victory"),
    ] {
        let all = editor.completions(&format!("LanternFen/{file}"), old, new);
        assert!(all[0].1.contains(&new.replace('‸', "id: ")), "{:?}", all[0]);
    }
}

#[test]
fn an_offered_id_has_its_name_and_replaces_only_what_is_typed_of_it() {
    let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/story/teahouse.txt");
    let mut editor = Editor::new(&sandbox, &["Teacup"]);
    editor.edit(path, "MISSION 1", "GIVE I1.2");
    let list = editor.ask("completion", path, "GIVE I1‸.2");
    let spoon = items(&list["items"]).iter().find(|it| it["label"] == "10").unwrap();
    assert_eq!(
        (&spoon["detail"], &spoon["filterText"]),
        (&json!("Silver Spoon"), &json!("10 Silver Spoon"))
    );
    assert_eq!(editor.marked(path, &spoon["textEdit"]["range"]), "1");
    assert_eq!(editor.ask("completion", path, "Mind the ‸crabs")["items"], json!([]));
}

#[test]
fn hover_gives_the_doc_the_limits_and_the_default() {
    for (example, file, snippet, words) in [
        ("LanternFen", "resources.txt", "pixels_‸per_unit", "At least 1. Default: `128`."),
        ("LanternFen", "events/toad.txt", "add‸var", "short for"),
        ("Teacup", "story/teahouse.txt", "ME‸NU", "Lets the host choose."),
        ("Teacup", "story/teahouse.txt", "HOST_GIVE T‸1", "From 0 to 4095."),
        ("Teakettle", "bestiary/otters.rkt", "[H‸P", "At least 1."),
        ("MidnightPantry", "events/door.json", "\"upd‸ate\"", "One of `global`"),
        ("MarmaladeVaults", "Objects.xml", "zor‸der", "Default: `0`."),
        ("PuddlePost/assets", "data/stops.csv", "t‸ip", "Coins for a letter"),
    ] {
        let sandbox = Sandbox::with_example(example);
        let hover =
            Editor::new(&sandbox, &[example]).ask("hover", &format!("{example}/{file}"), snippet);
        assert!(hover["contents"]["value"].to_string().contains(words), "{snippet}: {hover}");
    }
}

#[test]
fn a_hover_holds_the_picture_itself_and_no_markup_of_the_mod() {
    let sandbox = Sandbox::with_mod("Mod");
    sandbox.edit("Mod/monsters.txt", "Newt", "<b>[Newt](command:x)");
    let mut editor = Editor::that_can(
        &sandbox,
        &["Mod"],
        json!({"general": {"markdown": {"parser": "marked"}}}),
    );
    let hover = editor.ask("hover", "Mod/monsters.txt", "id: n‸ewt");
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with(r"**\<b\>\[Newt\](command\:x)**"), "{text}");
    assert!(text.contains("](data:image/png;base64,iVBOR") && text.contains("hp: `40`"), "{text}");
}

#[test]
fn signature_help_marks_the_argument_at_the_cursor() {
    for (example, file, snippet, argument) in [
        ("LanternFen", "events/toad.txt", "fight ‸bog_toad", "monster"),
        ("Teacup", "story/teahouse.txt", "granny, ‸1, 30", "pose"),
        ("Teacup", "tables/items.txt", "0,  0, 1‸2, 1", "price"),
        ("PuddlePost/assets", "data/stops.csv", ",,umbrella,‸", "tip"),
    ] {
        let sandbox = Sandbox::with_example(example);
        let help = Editor::new(&sandbox, &[example]).ask(
            "signatureHelp",
            &format!("{example}/{file}"),
            snippet,
        );
        let (signature, active) =
            (&help["signatures"][0], help["activeParameter"].as_u64().unwrap() as usize);
        let [start, end] = [0, 1]
            .map(|at| signature["parameters"][active]["label"][at].as_u64().unwrap() as usize);
        let label: Vec<_> = signature["label"].as_str().unwrap().chars().collect();
        assert!(String::from_iter(&label[start..end]).contains(argument), "{snippet}: {help}");
    }
}

#[test]
fn hints_name_ids_and_columns() {
    for (example, file, snippet, label) in [
        ("Teacup", "story/teahouse.txt", "FIGHT 2‸, 1", "Lump Baron"),
        ("Teacup", "missions.ini", "I2.2‸", "Strong Brew"),
        ("Teacup", "tables/items.txt", "‸\"Jam first", "description:"),
        ("MidnightPantry", "events/door.json", "3abe}\"‸, \"default", "switch"),
        ("PuddlePost/assets", "data/stops.csv", ",,‸umbrella", "lends:"),
        ("PuddlePost/assets", "data/hazards.toml", "[\"umbrella\"‸", "Toadstool umbrella"),
    ] {
        let (sandbox, path) = (Sandbox::with_example(example), format!("{example}/{file}"));
        let mut editor = Editor::new(&sandbox, &[example]);
        let (hints, at) = (editor.ask("inlayHint", &path, ""), editor.at(&path, snippet));
        assert!(
            items(&hints).iter().any(|it| it["label"] == label && it["position"] == at["position"]),
            "{hints}"
        );
    }
    // `fight bog_toad` needs no "Bog Toad".
    let sandbox = Sandbox::with_example("LanternFen");
    let mut editor = Editor::new(&sandbox, &["LanternFen"]);
    assert!(
        !texts(&editor.ask("inlayHint", "LanternFen/events/toad.txt", ""), "label")
            .contains(&"Bog Toad".into())
    );
}

/// Each token as `type text`.
pub(super) fn tokens(editor: &mut Editor, path: &str) -> Vec<String> {
    const TYPES: &str =
        "comment string number keyword function property enumMember type macro variable";
    let mut params = editor.at(path, "");
    params["range"].take();
    let data = editor.request("textDocument/semanticTokens/full", params)["data"].take();
    let (mut line, mut start) = (0, 0);
    let tokens = items(&data).chunks(5).map(|token| {
        let [down, across, length, kind] = [0, 1, 2, 3].map(|at| token[at].as_u64().unwrap());
        (line, start) = (line + down, if down == 0 { start + across } else { across });
        let range = json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": start + length}});
        format!("{} {}", TYPES.split(' ').nth(kind as usize).unwrap(), editor.marked(path, &range))
    });
    tokens.collect()
}

#[test]
fn words_are_coloured_by_what_they_are() {
    for (example, file, wanted) in [
        (
            "LanternFen",
            "events/toad.txt",
            "keyword jump|macro jokes|function fight|type bog_toad|variable laughed|string Wrestle it.",
        ),
        (
            "LanternFen",
            "monsters.txt",
            "property hp|number 40|comment // it has a lantern inside|type flirt",
        ),
        (
            "Teacup",
            "story/teahouse.txt",
            "keyword SCENE|function ACTOR|macro thanks|variable g.dear|string Can I help?|number 85",
        ),
        (
            "Teakettle",
            "scenario.rkt",
            "keyword begin-foe|enumMember elite|type Old Whistler|string bestiary/otters.rkt",
        ),
        ("MidnightPantry", "events/door.json", "property dx1|function switch|enumMember room"),
        (
            "MarmaladeVaults",
            "Objects.xml",
            "keyword object|property kind|type vaults|enumMember Europe",
        ),
        (
            "PuddlePost/assets",
            "data/stops.csv",
            "property tip|type old_boot|number 10|string Lily Row",
        ),
    ] {
        let sandbox = Sandbox::with_example(example);
        let tokens = tokens(&mut Editor::new(&sandbox, &[example]), &format!("{example}/{file}"));
        for token in wanted.split('|') {
            assert!(tokens.contains(&token.into()), "no `{token}` in {tokens:?}");
        }
    }
}

#[test]
fn a_label_belongs_to_its_own_script() {
    let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/story/teahouse.txt");
    let mut editor = Editor::new(&sandbox, &["Teacup"]);
    editor.edit(path, "MISSION 1\n", "MISSION 1\nIF V2 11@quiet\nIF V3 @quiet\n@quiet\n");
    let lines = |found: Value| {
        Vec::from_iter(items(&found).iter().map(|it| it["range"]["start"]["line"].clone()))
    };
    let line = |editor: &Editor, snippet| editor.at(path, snippet)["position"]["line"].clone();
    assert_eq!(
        lines(editor.ask("definition", path, "V3 @qu‸iet")),
        [line(&editor, "@quiet\n‸@quiet")]
    );
    assert_eq!(
        lines(editor.ask("definition", path, "11@qu‸iet")),
        [line(&editor, "0, 0\n‸@quiet")]
    );

    let mut params = editor.at(path, "11@qu‸iet");
    params["newName"] = "shop".into();
    let edit = editor.request("textDocument/rename", params);
    editor.apply(&edit);
    assert_eq!(editor.text(path).matches("@quiet").count(), 2);
    assert_eq!(texts(&editor.ask("documentSymbol", path, "")[1]["children"], "name"), ["@shop"]);
}

#[test]
fn a_path_leads_to_its_file_and_a_cookie_to_where_it_is_set() {
    let (sandbox, path) = (Sandbox::with_example("Teacup"), "Teacup/story/teahouse.txt");
    let mut editor = Editor::new(&sandbox, &["Teacup"]);
    editor.edit(path, "MISSION 1", "SET cups, 2\nN: #<Cups> cups");
    for (snippet, target) in [
        ("story\\cl‸ock", "Teacup/story/clock.txt"),
        ("SCENE 10, la‸wn", "Teacup/scenes/lawn.jpg"),
        ("#<Cu‸ps>", path),
    ] {
        let found = editor.ask("definition", path, snippet);
        assert_eq!(editor.path(&found[0]["uri"]), target);
    }
}

#[test]
fn renaming_a_path_moves_its_file() {
    let sandbox = Sandbox::with_mod("Mod");
    let mut editor = Editor::new(&sandbox, &["Mod"]);
    let mut params = editor.at("Mod/sprites.txt", "art/n‸ewt");
    params["newName"] = "art/eft.png".into();
    let changes = editor.request("textDocument/rename", params)["documentChanges"].take();
    assert_eq!(editor.path(&changes[0]["textDocument"]["uri"]), "Mod/sprites.txt");
    assert_eq!(editor.path(&changes[1]["newUri"]), "Mod/art/eft.png");
    assert!(sandbox.exists("Mod/art/newt.png"));
}

#[test]
fn each_script_has_a_lens_to_play_it() {
    for (example, file, ids) in
        [("Teacup", "story/teahouse.txt", &["10", "11"][..]), ("LanternFen", "monsters.txt", &[])]
    {
        let sandbox = Sandbox::with_example(example);
        let mut editor = Editor::with_our_extension(&sandbox, &[example]);
        let lenses = editor.ask("codeLens", &format!("{example}/{file}"), "");
        let arguments =
            Value::from_iter(items(&lenses).iter().map(|it| it["command"]["arguments"].clone()));
        assert_eq!(
            arguments,
            Value::from_iter(ids.iter().map(|id| json!([editor.uri(example), id])))
        );
    }
}
