//! `new --infer` keeps every value, names what it does not read, and passes its own check.

use serde_json::{Value, json};

use crate::books::xlsx;
use crate::sandbox::{Run, Sandbox};

/// What `new` said, and the records. The check has passed.
fn inferred(files: &[(&str, &[u8])]) -> (Run, Value) {
    let sandbox = Sandbox::new();
    for (path, bytes) in files {
        sandbox.write(&format!("Pond/{path}"), bytes);
    }
    let run = sandbox.run("new Pond --infer").exits(0);
    sandbox.run("check Pond").exits(0);
    (run, sandbox.tables("Pond"))
}

#[test]
fn a_column_is_a_number_only_if_that_changes_none_of_its_values() {
    let csv = "id,since,odd,price,pos,zip,world,bite\n\
        a,1.10,1.10,1.50,\"10,20\",007,1-1,2-5\nb,1.20,1.9,2.25,\"3,5\",12,1-2,3\n";
    let (_, tables) = inferred(&[("t.csv", csv.as_bytes())]);
    assert_eq!(
        tables["t"]["a"],
        json!({"id": "a", "since": "1.10", "odd": "1.10", "price": 1.5, "pos": "10,20", "zip": "007",
            "world": "1-1", "bite": {"min": 2, "max": 5}})
    );
}

#[test]
fn the_header_and_the_separator_are_found() {
    for (csv, record) in [
        ("id;en\na;Hello, you\nb;Bye\n", json!({"id": "a", "en": "Hello, you"})),
        ("id,en,\na,Hello,check\nb,Bye,this\n", json!({"id": "a", "en": "Hello"})),
        ("Frogs,v2,\nid,hp,size\na,1,2\n", json!({"id": "a", "hp": 1, "size": 2})),
        ("##var,id,hp\n##type,text,int\n,a,1\n", json!({"id": "a", "hp": 1})),
        ("##id,hp\n# a note\na,1\n", json!({"id": "a", "hp": 1})),
        ("id,HP,HP%\na,1,2\n", json!({"id": "a", "HP": 1, "HP%": 2})),
        ("id,1,2\na,10,20\n", json!({"id": "a", "1": 10, "2": 20})),
    ] {
        assert_eq!(inferred(&[("t.csv", csv.as_bytes())]).1["t"]["a"], record, "{csv}");
    }
}

#[test]
fn json_comes_back_as_it_is() {
    let rooms = json!({"id": "a", "rows": [" R ", "RRR", " R ", " R ", "RRR", " R "], "gaps": [1, null], "use": [""]});
    let (list, menus) =
        (json!([null, rooms]).to_string(), r#"{"title": {"title": "x"}, "quit": {"title": "y"}}"#);
    let (_, tables) =
        inferred(&[("rooms.json", list.as_bytes()), ("ui/menus.json", menus.as_bytes())]);
    assert_eq!(tables["rooms"]["a"], rooms);
    assert_eq!(tables["menus"]["title"], json!({"id": "title", "title": "x"}));
}

#[test]
fn files_of_one_record_and_lists_make_one_table() {
    let (_, tables) = inferred(&[
        ("npc/ann.json", br#"{"slug": "ann", "hp": 3}"#),
        ("npc/guards.json", br#"[{"slug": "left", "hp": 1}, {"slug": "right", "hp": 2}]"#),
    ]);
    assert_eq!(tables["npc"]["ann"], json!({"slug": "ann", "hp": 3}));
    assert_eq!(tables["npc"]["left"]["hp"], 1);
}

#[test]
fn what_cannot_be_read_is_named_and_costs_nothing_else() {
    let book = xlsx(&[
        ("items", "id,cost,tax\naxe,1,<c t='e'><v>#REF!</v></c>"),
        ("quests", "id,item,item\nq,axe,bow"),
        ("numbers", "1,2\n3,4"),
        ("about", "Made by us"),
    ]);
    let twice = br#"[{"id": "a", "hp": 1, "hp": 2}]"#;
    let (run, tables) =
        inferred(&[("book.xlsx", &book), ("mobs.yaml", b"a: [1"), ("twice.json", twice)]);

    assert_eq!(
        tables,
        json!({"items": {"axe": {"id": "axe", "cost": 1}}, "quests": {"q": {"id": "q"}}})
    );
    for name in ["`tax`", "`item`", "`numbers`", "`about`", "`mobs.yaml`", "`twice.json`"] {
        assert!(run.stderr.contains(name), "{name}: {}", run.stderr);
    }
}

#[test]
fn tileds_own_files_are_no_tables() {
    let kinds = json!([{"id": 1, "name": "Frog", "type": "enum", "storageType": "string",
        "values": ["bull"], "valuesAsFlags": false}]);
    let project = json!({"folders": ["."], "propertyTypes": kinds}).to_string();
    let xml =
        "<objecttypes><objecttype name='a' color='#fff'/><objecttype name='b'/></objecttypes>";
    let (_, tables) = inferred(&[
        ("frogs.csv", b"id\nbull\n"),
        ("pond.tiled-project", project.as_bytes()),
        ("propertytypes.json", kinds.to_string().as_bytes()),
        ("objecttypes.xml", xml.as_bytes()),
        ("old/types.json", br##"[{"name": "a", "color": "#fff", "properties": []}]"##),
    ]);
    assert_eq!(tables, json!({"frogs": {"bull": {"id": "bull"}}}));
}

#[test]
fn sheets_that_only_their_columns_join_are_named() {
    let (wolves, sheep) = (b"id,hp,speed\ngrey,5,3\nred,4,4\n", b"id,hp,speed\newe,2,1\nram,3,2\n");
    let (run, _) = inferred(&[("wolves.csv", wolves), ("sheep.csv", sheep)]);
    run.says("`sheep` and `wolves` have much the same columns, and are now one table, `sheep`");

    for paths in [["beasts_wild.csv", "beasts_tame.csv"], ["beasts/wolves.csv", "beasts/sheep.csv"]]
    {
        let (run, tables) = inferred(&[(paths[0], wolves), (paths[1], sheep)]);
        assert!(!run.stdout.contains("Assumed"), "{}", run.stdout);
        assert_eq!(tables["beasts"].as_object().unwrap().len(), 4);
    }
}

#[test]
fn a_workbooks_numbers_among_words_keep_the_digits_that_do_not_show() {
    let book =
        xlsx(&[("t", "id,speed,tag\na,<c s='4'><v>1.256</v></c>,<c s='2'><v>7</v></c>\nb,-,x")]);
    let (_, tables) = inferred(&[("t.xlsx", &book)]);
    assert_eq!(tables["t"]["a"], json!({"id": "a", "speed": 1.256, "tag": "007"}));
    assert_eq!(tables["t"]["b"]["speed"], "-");
}

#[test]
fn a_number_of_things_is_a_field_and_each_note_that_holds_values_is_named() {
    let csv = "id,# of guns,#why\nsloop,4,small\n# Large ones,,\nbrig,12,\n## raft,0,later\n";
    let (run, tables) = inferred(&[("ships.csv", csv.as_bytes())]);
    assert_eq!(tables["ships"]["brig"], json!({"id": "brig", "# of guns": 12}));

    let run = run.says("the column `#why` of `ships.csv` is not read").says("the row `## raft`");
    assert!(!run.stderr.contains("Large") && !run.stderr.contains("more"), "{}", run.stderr);
}

#[test]
fn an_empty_element_that_only_some_records_have_is_a_flag() {
    let xml = "<units><unit id='bat'><flies/><note/><bite hp='1'><sharp/></bite></unit>\
        <unit id='rat'><note/><bite hp='2'/></unit></units>";
    let (_, tables) = inferred(&[("units.xml", xml.as_bytes())]);
    assert_eq!(
        tables["unit"],
        json!({"bat": {"id": "bat", "flies": true, "bite": {"hp": 1, "sharp": true}},
            "rat": {"id": "rat", "bite": {"hp": 2}}})
    );
}

#[test]
fn a_code_page_and_a_date_among_ranges_are_named_as_assumptions() {
    let (run, _) = inferred(&[("t.csv", b"id;\xc8\xec\xff\na;\xcc\xe5\xf7\n")]);
    run.says("`t.csv` is not UTF-8");

    let date = "<c s='1'><v>45327</v></c>";
    let book = xlsx(&[("t", &format!("id,bite,born\na,{date},{date}\nb,10-15,soon"))]);
    let run = inferred(&[("t.xlsx", &book)]).0.says("`t.bite` has the date `2024-02-05`");
    assert!(!run.stdout.contains("t.born") && !run.stdout.contains("UTF-8"), "{}", run.stdout);
}

#[test]
fn a_new_column_beside_a_similar_one_is_no_slip() {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/t.csv", "id,name,slot1\na,Al,x\n").run("new Pond --infer").exits(0);
    sandbox.write("Pond/t.csv", "id,name,fame,slot1,slot2\na,Al,3,x,y\n");
    sandbox.run("new Pond --infer").exits(0).says("`t.fame`").says("`t.slot2`");
    sandbox.run("check Pond --deny-warnings").exits(0);

    sandbox.edit("Pond/t.csv", "name", "nmae").run("new Pond --infer").says("a slip for `name`");
}
