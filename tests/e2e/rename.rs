//! `rename`.

use modpacker_analysis::{Kind, Purpose, Silent, plan_rename};

use crate::queries::world_with;
use crate::sandbox::{Run, Sandbox, options, project, tree};
use crate::workspace::{EXAMPLES, in_memory};

#[track_caller]
fn refused(sandbox: &Sandbox, args: &str, why: &str) {
    let before = sandbox.tree("");
    sandbox.run(&format!("rename {args}")).exits(1).says(why);
    assert!(sandbox.tree("") == before);
}

#[test]
fn every_use_changes_and_no_other_byte() {
    let script = |id: &str| {
        format!(
            "IF I{id} @has ; I2\nGIVE I00{id}.2\n@has\nN: My 2 cups of %I{id}, not %I1 or T2.\nOFFER 1, {id}\nGIVE T2"
        )
    };
    let (sandbox, expected) = (world_with(&script("2")), world_with(&script("1013")));
    sandbox
        .run("rename item 2 1013 Teacup --dry-run")
        .exits(0)
        .says("+GIVE I001013.2")
        .says("Would rename");
    assert!(sandbox.tree("") == world_with(&script("2")).tree(""));

    sandbox.run("rename item 2 1013 Teacup").exits(0).says("saved games may hold the item `2`");
    assert_eq!(sandbox.text("Teacup/story/basics.txt"), expected.text("Teacup/story/basics.txt"));
    sandbox.run("where item 1013 Teacup").says("Strong Brew");
}

#[test]
fn encodings_and_line_ends_stay() {
    let utf16 = |text: &str| {
        [0xff, 0xfe]
            .into_iter()
            .chain(text.encode_utf16().flat_map(u16::to_le_bytes))
            .collect::<Vec<_>>()
    };
    let monsters =
        |gfx: &str| [b"id: newt\r\nname: N\xe9wt\r\ngfx: ", gfx.as_bytes(), b"\r\nhp: 4"].concat();
    let sprites =
        |id: &str| utf16(&format!("// é newt\rsprite {id} {{\r  path: art/newt.png\r}}\r"));
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/monsters.txt", monsters("newt")).write("Fen/sprites.txt", sprites("newt"));
    sandbox.run("rename sprite newt crested Fen").exits(0);
    assert_eq!(
        (sandbox.read("Fen/monsters.txt"), sandbox.read("Fen/sprites.txt")),
        (monsters("crested"), sprites("crested"))
    );
}

#[test]
fn a_file_moves_with_its_uses() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/art/old.psd", "a").write("Fen/art/b.png", sandbox.read("Fen/art/newt.png"));
    refused(&sandbox, "file art/newt.png art/B.png Fen", "is taken");
    refused(&sandbox, "file art/newt.png art/old.psd Fen --force", "already has that path");
    refused(&sandbox, "file art/newt.png ../newt.png Fen --force", "will not rename");
    refused(&sandbox, "file art/newt.png art/con.png Fen --force", "will not rename");
    sandbox.run("rename file art\\newt.png pics/eft.png Fen").exits(0);
    assert!(sandbox.exists("Fen/pics/eft.png") && !sandbox.exists("Fen/art/newt.png"));
    assert!(sandbox.text("Fen/sprites.txt").contains("path: pics/eft.png\n"));
}

#[test]
fn a_name_that_is_taken_or_illegal_is_refused_even_by_force() {
    let sandbox = world_with("GIVE T300");
    refused(&sandbox, "item 2 1 Teacup --force", "`1` is taken (tables/items.txt:");
    refused(&sandbox, "token 2 300 Teacup --force", "is taken");
    refused(&sandbox, "item 2 5120 Teacup --force", "from 1 to 5119");
    refused(&sandbox, "scene 90 2 Teacup --force", "the game itself");
    refused(&sandbox, "element 1 9 Teacup --force", "you cannot choose");
    let sandbox = Sandbox::with_example("LanternFen");
    for name in ["a{b", "a//b", "1+1"] {
        refused(
            &sandbox,
            &format!("event fen_victory {name} LanternFen --force"),
            "will not rename",
        );
    }
}

#[test]
fn what_cannot_be_changed_needs_force_or_is_listed() {
    let sandbox = world_with("SET n, 1\nGIVE I#<n>");
    refused(&sandbox, "scene 10 77 Teacup", "it is in a binary file (maps/teacup.obl)");
    refused(&sandbox, "token 2 77 Teacup", "a range includes");
    let links = sandbox.read("Teacup/maps/teacup.obl");
    sandbox
        .run("rename scene 10 77 Teacup --force")
        .exits(0)
        .says("Unchanged Teacup/maps/teacup.obl");
    assert_eq!(sandbox.read("Teacup/maps/teacup.obl"), links);
    sandbox.run("rename item 2 9 Teacup").exits(0).says("Computed Teacup/story/basics.txt:");
}

/// For names with spaces.
fn rename_to(sandbox: &Sandbox, kind: &str, [old, new]: [&str; 2], folder: &str) -> Run {
    Run::of(sandbox.command("rename").args([kind, old, new, folder]))
}

fn with_sword() -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/items.txt", "id: sword\nname: Sword\ntype: weapon\n");
    sandbox.write("Fen/gear.txt", "sprite weapon_sword {\n  path: art/newt.png\n}\n");
    sandbox
}

#[test]
fn a_record_takes_along_what_the_game_finds_by_its_id() {
    let sandbox = with_sword();
    sandbox.edit("Fen/monsters.txt", "gfx: newt", "gfx: weapon_sword");
    refused(&sandbox, "sprite weapon_sword weapon_blade Fen", "renaming the item `sword` takes it");

    sandbox.run("rename item sword blade Fen").exits(0).says("sprite weapon_sword to weapon_blade");
    assert!(sandbox.text("Fen/gear.txt").starts_with("sprite weapon_blade {"));
    assert!(sandbox.text("Fen/monsters.txt").contains("gfx: weapon_blade\n"));

    let sandbox = Sandbox::with_example("LanternFen");
    sandbox.run("rename job lamplighter sweep LanternFen").exits(0).says("to job_sweep");
    sandbox.run("check LanternFen").exits(0).says("no findings");

    let sandbox = Sandbox::with_example("Teakettle");
    let names = ["Stoker Otter", "Stoker Beaver"];
    rename_to(&sandbox, "monster", names, "Teakettle").exits(0).says("deck Otter to Beaver");
    sandbox.run("check Teakettle").exits(0).says("no findings");
}

#[test]
fn a_sprite_stays_if_the_item_names_it_or_if_it_cannot_follow() {
    let sandbox = with_sword();
    sandbox.edit("Fen/items.txt", "type:", "gfx: weapon_sword\ntype:");
    sandbox.run("rename item sword blade Fen").exits(0).says("in 1 place");
    assert!(sandbox.text("Fen/gear.txt").starts_with("sprite weapon_sword {"));

    let sandbox = with_sword();
    sandbox.write("Fen/more.txt", "sprite weapon_blade {\n  path: art/newt.png\n}\n");
    refused(&sandbox, "item sword blade Fen", "`weapon_blade` is taken (more.txt:1)");
    let forced = sandbox.run("rename item sword blade Fen --force").exits(0);
    forced.says("in 1 place").says("Unchanged Fen/gear.txt:1");

    // The game finds a texture as it finds a sprite.
    let sandbox = with_sword();
    sandbox.write("Fen/more.txt", "tex weapon_blade {\n  path: art/newt.png\n}\n");
    refused(&sandbox, "item sword blade Fen", "`weapon_blade` is taken (more.txt:1)");

    let sandbox = with_sword();
    sandbox.write("Fen/more_items.txt", "id: twin\nname: Twin\ngfx: sword\ntype: weapon\n");
    refused(&sandbox, "item sword blade Fen", "more_items.txt:3 needs the old name");
}

#[test]
fn a_name_that_is_used_and_not_defined_is_free() {
    let sandbox = with_sword();
    sandbox.edit("Fen/items.txt", "id: sword", "id: blade");
    sandbox.run("rename sprite weapon_sword weapon_blade Fen").exits(0);
    sandbox.run("check Fen").exits(0).says("no findings");

    sandbox.edit("Fen/monsters.txt", "gfx: newt", "gfx: eft");
    sandbox.write("Fen/modpacker.toml", "[known]\nsprites = ['eft']");
    refused(&sandbox, "sprite newt eft Fen", "`eft` is taken");
    sandbox.remove("Fen/modpacker.toml");
    sandbox.run("rename sprite newt eft Fen").exits(0).says("Now found Fen/monsters.txt:3");
}

#[test]
fn a_scenarios_title_may_be_any_text_that_the_game_reads() {
    let sandbox = Sandbox::new();
    let scenario = |name| format!("{{\nname: \"{name}\"\nstart_event: a\ntimeup_event: a\n}}\n");
    sandbox.write("Fen/events.txt", "id: a\nspecial\nbox Hi\n");
    sandbox.write("Fen/scenarios.txt", scenario("The Clock"));

    rename_to(&sandbox, "scenario", ["The Clock", "Tick \" tock"], "Fen").exits(1);
    rename_to(&sandbox, "event", ["a", "a b"], "Fen").exits(1).says("cannot contain ` `");
    rename_to(&sandbox, "scenario", ["The Clock", "Gran's Clock: Part 2!"], "Fen").exits(0);
    assert_eq!(sandbox.text("Fen/scenarios.txt"), scenario("Gran's Clock: Part 2!"));
}

#[test]
fn a_table_file_is_not_renamed_if_that_gives_its_rows_other_numbers() {
    let game = "[tables.loot]\nfiles = 'loot*.csv'\n[tables.loot.fields]\nname = { type = 'text' }\n\
        [tables.frogs]\nfiles = 'frogs.csv'\n[tables.frogs.fields]\ndrop = { type = 'ref', to = 'loot' }";
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", game).write("Pond/frogs.csv", "drop\n1");
    sandbox.write("Pond/loot_b.csv", "name\nfly").write("Pond/loot_m.csv", "name\nmoth");
    let tables = sandbox.tables("Pond");

    refused(&sandbox, "file loot_b.csv loot_z.csv Pond", "another order");
    refused(&sandbox, "file loot_b.csv loot_z.csv Pond --force", "another order");
    sandbox.run("rename file loot_b.csv loot_c.csv Pond").exits(0);
    assert_eq!(sandbox.tables("Pond"), tables);
}

#[test]
fn a_key_of_toml_changes_wherever_it_is_spelt() {
    let game = "[tables.bugs]\nfiles = 'bugs.toml'\nid = 'id'\n[tables.bugs.fields]\nid = { type = 'text' }\n\
        hp = { type = 'int' }\ns = { type = 'data' }\nd = { type = 'data' }";
    let texts = [
        "[ID]\nhp = 1\n[moth]\ns.fly = 1\n[ID.s]\nfly = 2\n[[ 'ID' . d ]]\nx = 1\n[[ID.d]]\nx = 2\n",
        "ID.hp = 1\nmoth.s = { fly = 1 }\n\"ID\".s.fly = 2\n",
        "[bugs.ID.s]\nfly = 2\n[bugs.ID]\nhp = 1\n[bugs.moth]\nd = [{ fly = 1 }, { fly.x = 2 }]\n",
        "bugs = { ID.hp = 1, moth = { s.fly = 1 }, ID.s = { fly = 2 } }\n",
    ];
    for text in texts {
        for flag in ["", "--force"] {
            let sandbox = Sandbox::new();
            sandbox
                .write("Pond/game.toml", game)
                .write("Pond/bugs.toml", text.replace("ID", "fly"));
            sandbox.run(&format!("rename bugs fly gnat Pond {flag}")).exits(0);
            assert_eq!(sandbox.text("Pond/bugs.toml"), text.replace("ID", "gnat"));
        }
    }
}

#[test]
fn a_new_id_is_escaped_as_each_format_needs() {
    let game = "[tables.bugs]\nfiles = 'bugs/*'\nid = 'id'\n[tables.bugs.fields]\n\
        id = { type = 'text' }\neats = { type = 'ref', to = 'bugs' }";
    let files = [
        ("a.json", r#"[{"id": "fly"}, {"id": "a", "eats": "fly"}]"#),
        ("b.xml", "<bugs><bug id='b' eats='fly'/><bug id='c'><eats>fly</eats></bug></bugs>"),
        ("c.yaml", "- { id: d, eats: 'fly' }\n- { id: e, eats: \"fly\" }\n"),
        ("d.toml", "[f]\neats = \"fly\"\n"),
        ("e.ron", "[(id: \"g\", eats: \"fly\")]"),
        ("f.csv", "id,eats\nh,\"fly\"\n"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", game);
    for (name, text) in files {
        sandbox.write(&format!("Pond/bugs/{name}"), text);
    }

    let odd = r#"a&b<"c"\'d"#;
    rename_to(&sandbox, "bugs", ["fly", odd], "Pond").exits(0);
    let tables = sandbox.tables("Pond");
    for id in ["a", "b", "c", "d", "e", "f", "g", "h"] {
        assert_eq!(tables["bugs"][id]["eats"], odd, "{id}");
    }

    rename_to(&sandbox, "bugs", [odd, "fly"], "Pond").exits(0);
    for (name, text) in files {
        assert_eq!(sandbox.text(&format!("Pond/bugs/{name}")), text);
    }
}

#[test]
fn in_each_example_an_accepted_rename_and_its_reverse_restore_every_byte() {
    for name in EXAMPLES {
        let files = tree(&project("examples").join(name));
        let mut workspace = in_memory(name, &files, options(Purpose::Edit));
        let before = workspace.analyze(&Silent).unwrap();
        let schema = before.summary.schema().unwrap();
        let mut accepted = 0;
        let of_scripts = schema.settings.scripts.iter().flat_map(|it| ["label", &it.variables]);
        for kind in schema.tables.keys().map(String::as_str).chain(of_scripts) {
            let kind = Kind::named(kind, schema).unwrap();
            for old in before.ids(kind).into_iter().rev().take(2) {
                let new = match kind.limits() {
                    Some(limits) => (limits.end() - 1).to_string(),
                    None if old.starts_with('{') => format!("{{0a0b0c0d{}", &old[9..]),
                    None => format!("{old}9"),
                };
                let Ok(there) = plan_rename(&mut workspace, &before, kind, old, &new, false) else {
                    continue;
                };
                there
                    .edited
                    .iter()
                    .for_each(|file| workspace.set_unsaved(&file.source, &file.after));
                let between = workspace.analyze(&Silent).unwrap();
                // A scenario's id is its name, which is translated.
                let mut findings = between.summary.verdict.findings.iter();
                assert!(findings.all(|it| kind.name == "scenarios" && it.at.path == "lang/de.po"));
                assert!(!between.ids(kind).contains(&old));
                let back = plan_rename(&mut workspace, &between, kind, &new, old, false).unwrap();
                assert!(
                    there
                        .edited
                        .iter()
                        .map(|file| &file.before)
                        .eq(back.edited.iter().map(|file| &file.after)),
                    "{name}: {old}"
                );
                there.edited.iter().for_each(|file| workspace.discard_unsaved(&file.source));
                accepted += 1;
            }
        }
        assert!(accepted > 0, "{name}");
    }
}

#[test]
fn a_hero_of_the_config_that_has_the_old_id_is_named() {
    let sandbox = Sandbox::with_example("LanternFen");
    let config =
        sandbox.text("LanternFen/modpacker.toml") + "\n[heroes.vet]\nitems = ['ferry_lantern']";
    sandbox.write("LanternFen/modpacker.toml", config);

    sandbox
        .run("rename item ferry_lantern lamp LanternFen")
        .exits(0)
        .says("`[heroes]` has the old");
    assert!(!sandbox.run("rename item lamp torch LanternFen").exits(0).stdout.contains("heroes"));
}
