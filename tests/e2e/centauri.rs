//! Planet Centauri: what the case notation cannot express.

use modpacker_core::schema::{Field, FieldSet, TypeName};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

use crate::outputs::unzip;
use crate::sandbox::{Sandbox, project, seeded, tree};
use crate::saved::utf16;

const EXAMPLE: &str = "MidnightPantry";

fn guid(number: usize) -> String {
    format!("{{{number:08x}-0000-4000-8000-000000000000}}")
}

fn findings_of(path: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("Mod/{path}"), text);
    sandbox.run("check Mod --format json").findings()
}

#[test]
fn the_zip_has_what_the_game_loads_at_its_top_and_the_rest_in_the_mods_folder() {
    let sandbox = Sandbox::with_example(EXAMPLE);
    sandbox.run(&format!("pack {EXAMPLE} --out out")).exits(0);
    sandbox.run("verify out/MidnightPantry-1.0.0.zip").exits(0);

    // Under any name, it is read as the one mod that it was made from.
    let zip = sandbox.read("out/MidnightPantry-1.0.0.zip");
    sandbox.write("download.zip", &zip).run("check download.zip").exits(0).says("no findings");
    let diff = sandbox.run("diff download.zip MidnightPantry --format json").exits(0).json();
    assert_eq!(diff["bump"], "none");

    let (zipped, sources) =
        (unzip(zip), sandbox.remove("MidnightPantry/modpacker.toml").tree(EXAMPLE));
    assert_eq!(zipped.len(), sources.len());
    for (path, bytes) in sources {
        let placed = if path.starts_with("assets/") { path } else { format!("{EXAMPLE}/{path}") };
        assert!(zipped[&placed] == bytes, "{placed}");
    }
}

#[test]
fn a_mod_with_nothing_for_the_games_folder_keeps_its_own() {
    let sandbox = Sandbox::with_example(EXAMPLE);
    sandbox.remove("MidnightPantry/assets").run("pack MidnightPantry --out out").exits(0);
    let zipped = unzip(sandbox.read("out/MidnightPantry-1.0.0.zip"));
    assert!(zipped.contains_key("MidnightPantry/events/door.json"));
}

#[test]
fn an_update_and_a_patch_go_over_the_game_and_leave_its_files() {
    const JAM: &str = "assets/moddable/Drops/moon_jam.txt";
    let sandbox = Sandbox::with_example(EXAMPLE);
    sandbox.run("pack MidnightPantry --out out --release").exits(0);
    for (path, bytes) in unzip(sandbox.read("out/MidnightPantry-1.0.0.zip")) {
        sandbox.write(&format!("Game/{path}"), bytes);
    }
    sandbox.write("Game/assets/moddable/Drops/own.txt", "{}").write("Game/README.md", "The game's");
    sandbox.run("unpack out/MidnightPantry-1.0.0.pack --out Loose").exits(0);
    sandbox.write("old.zip", sandbox.read("out/MidnightPantry-1.0.0.zip"));

    let source = format!("{EXAMPLE}/{JAM}");
    sandbox.write(&source, sandbox.text(&source) + "\n");
    sandbox.write("MidnightPantry/CREDITS.md", "Moths").remove("MidnightPantry/README.md");
    sandbox.edit("MidnightPantry/modpacker.toml", "1.0.0", "1.1.0");
    sandbox.run("pack MidnightPantry --out out --since old.zip --patch").exits(0);
    let update = unzip(sandbox.read("out/MidnightPantry-1.1.0.update.zip"));
    let removals = "DELETE THESE FILES.txt";
    assert_eq!(Vec::from_iter(update.keys()), [removals, "MidnightPantry/CREDITS.md", JAM]);
    assert!(update[removals].ends_with(b"\nMidnightPantry/README.md\r\n"));

    let verify = |folder: &str| {
        sandbox.run(&format!("verify {folder} --manifest out/MidnightPantry-1.1.0.manifest.json"))
    };
    for (folder, own) in [("Game", "Game/MidnightPantry"), ("Loose", "Loose")] {
        verify(folder).exits(1).says("missing: CREDITS.md").says("extra: README.md");
        sandbox
            .run(&format!("apply out/MidnightPantry-1.1.0.patch {folder}"))
            .exits(0)
            .says("Updated");
        verify(folder).exits(0);
        assert_eq!(sandbox.text(&format!("{folder}/{JAM}")), sandbox.text(&source));
        assert_eq!(sandbox.text(&format!("{own}/CREDITS.md")), "Moths");
    }
    assert_eq!(sandbox.text("Game/README.md"), "The game's");
    assert!(sandbox.exists("Game/assets/moddable/Drops/own.txt"));
}

#[test]
fn one_event_prints_as_it_was_written_from_a_folder_a_zip_or_a_pack() {
    let second = "{\n  \"type\": \"chrono\", \"timer\": 5,\n  \"guid\": \"{AB000002-0000-4000-8000-000000000000}\"\n}\n";
    let first = json!({"guid": guid(0xab00_0001), "type": "coming"});
    let indented = second.replace('\n', "\r\n    ");
    let sandbox = Sandbox::new();
    sandbox.write("Mod/e.json", utf16(&format!("[{first},\r\n    {indented}]"), u16::to_le_bytes));
    sandbox.run("pack Mod --out out").exits(0);
    let of_pack = format!("out/Mod.pack --paste {}", guid(0xab00_0002));
    for words in ["Mod --paste ab000002", "out/Mod.zip --paste ab000002", &of_pack] {
        assert_eq!(sandbox.run(&format!("inspect {words}")).exits(0).stdout, second);
    }
    assert_eq!(sandbox.run("inspect Mod --paste AB000001").exits(0).json(), first);

    sandbox.run("inspect Mod --paste ab").exits(1).says("more than one event").says("} chrono");
    sandbox.run("inspect Mod --paste cd").exits(1).says("no event");
    Sandbox::with_mod("Fen").run("inspect Fen --paste ab").exits(2).says("leave out `--paste`");
}

#[test]
fn an_event_with_an_error_is_not_ready_to_paste_and_its_neighbour_is() {
    let sandbox = Sandbox::with_example(EXAMPLE);
    sandbox.edit("MidnightPantry/events/door.json", r#""timer": 90"#, r#""timer": 90,"#);
    let refused = sandbox.run("inspect MidnightPantry --paste 181e").exits(1);
    assert!(refused.stdout.is_empty());
    let printed = sandbox.run("inspect MidnightPantry --paste 68f2").exits(0).json();
    assert_eq!(printed["type"], "leave");
}

/// A value that `field` takes, with only what it requires.
fn sound(field: &Field) -> Value {
    let item = match field.type_name() {
        TypeName::Group => required(field.fields()).into(),
        TypeName::Ref if field.to() == ["effects"] => "haste".into(),
        TypeName::Ref | TypeName::Text => "pc_thing".into(),
        _ => 1.into(),
    };
    if field.is_list() { json!([item]) } else { item }
}

fn required(fields: &FieldSet) -> Map<String, Value> {
    let required = fields.iter().filter(|(_, field)| field.required);
    required.map(|(name, field)| (name.clone(), sound(field))).collect()
}

/// Objects that each have one fault, for every field at every depth, with the rule that it breaks.
fn faulty(fields: &FieldSet) -> Vec<(Value, &'static str)> {
    let mut objects = Vec::new();
    for (name, field) in fields {
        let wrong = if field.type_name() == TypeName::Bool { json!(2) } else { json!(true) };
        let mut values = vec![(wrong, "wrong-type")];
        let outside =
            [field.limits().min.map(|min| min - 1.0), field.limits().max.map(|max| max + 1.0)];
        values.extend(outside.into_iter().flatten().map(|it| (it.into(), "out-of-range")));
        values.extend(faulty(field.fields()));
        for (value, rule) in values {
            let mut object = required(fields);
            object.insert(name.clone(), if field.is_list() { json!([value]) } else { value });
            objects.push((object.into(), rule));
        }
    }
    objects
}

/// `cases/centauri/types.txt` gives each parameter a right value; this gives each the wrong ones.
#[test]
fn every_parameter_warns_of_a_wrong_value() {
    let schema = &*modpacker_schemas::CENTAURI;
    let types = &schema.vocabularies["event_types"].forms;
    assert_eq!((types.len(), schema.ids["effects"].ids.len()), (23, 76));
    let (mut lines, mut expected) = (Vec::new(), Vec::new());
    for (name, form) in types {
        for (data, rule) in faulty(&form.fields) {
            lines.push(json!({"guid": guid(lines.len()), "type": name, "data": data}).to_string());
            expected.push(format!("e.json:{} warning[{rule}]", lines.len()));
        }
    }
    let mut found = findings_of("e.json", format!("[{}]", lines.join(",\n")));
    found.retain(|it| !it.contains("untriggered-event") && !it.contains("dispatch-count"));
    assert_eq!(found, expected);
}

#[test]
fn a_long_ring_is_one_finding() {
    const LENGTH: usize = 20_000;
    let event = |number, kind, next| {
        json!({
            "guid": guid(number),
            "type": kind,
            "events": [[guid(next), "default"]],
        })
    };
    let ring = (0..LENGTH).map(|number| event(number, "switch", (number + 1) % LENGTH));
    let events: Value = ring.chain([event(LENGTH, "coming", 0)]).collect();
    assert_eq!(findings_of("e.json", events.to_string()), ["e.json:1 warning[loop-without-delay]"]);
}

#[test]
fn deep_json_and_huge_rooms_meet_their_limits() {
    let deep = format!(r#"{{"guid": "{}", "type": "open", "x": {}"#, guid(1), "[".repeat(100_000));
    assert_eq!(findings_of("e.json", deep), ["e.json:1 error[over-limit]"]);
    // After this start, each `A` stands for some 770 zero bytes.
    let bomb = format!("CENTeNrswQEBAAAAgJD+r+4ICg{}", "A".repeat(30_000));
    assert_eq!(findings_of("r.txt", bomb), ["r.txt:1 error[over-limit]"]);
}

const SPLINTERS: &[&str] = &[
    "", "{", "}", "[", "]", ",", ":", "\"", "'", "\\", "\n", " ", "“", "”", "’", "–", "\u{a0}",
    "\u{200b}", "é", "/*", "//", "0,5", "-", ".", "0x", "1e999", "null", "\\u", "\\ud800", "=",
    "CENT",
];

proptest! {
    #![proptest_config(seeded(12))]

    /// One run reads many damaged files, which keeps this quick.
    #[test]
    fn no_damage_makes_it_panic(
        mutants in prop::collection::vec(
            prop::collection::vec((any::<Index>(), 0..6usize, select(SPLINTERS)), 1..5),
            40,
        ),
    ) {
        let sandbox = Sandbox::new();
        for (path, bytes) in tree(&project("examples").join(EXAMPLE)) {
            let Ok(text) = String::from_utf8(bytes) else { continue };
            for (number, edits) in mutants.iter().enumerate() {
                let mut chars: Vec<char> = text.chars().collect();
                for (at, length, splinter) in edits {
                    let at = at.index(chars.len() + 1);
                    chars.splice(at..chars.len().min(at + length), splinter.chars());
                }
                sandbox.write(&format!("Mod/{number}/{path}"), String::from_iter(chars));
            }
        }
        let run = sandbox.run("check Mod --game centauri").exits(1);
        prop_assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    }
}

#[test]
fn a_mod_that_goes_over_the_game_is_not_installed_where_the_game_would_not_load_it() {
    let sandbox = Sandbox::with_example("MidnightPantry");
    sandbox.run("pack MidnightPantry --install game").exits(2).says("extract its zip");
    assert!(!sandbox.exists("game"));
}
