//! A diff says each change once, and the change note speaks to players.

use crate::sandbox::Sandbox;

fn released(example: &str) -> Sandbox {
    let sandbox = Sandbox::with_example(example);
    sandbox.run(&format!("pack {example} --out old")).exits(0);
    sandbox
}

#[test]
fn a_change_in_an_included_file_is_said_once_and_ids_are_sorted_as_numbers() {
    let sandbox = Sandbox::new();
    let scenes = [10, 9, 100].map(|id| {
        format!("SCENE {id}, , , \"Secret {id}\"\n#include common.txt\nN: Here is {id}.\nEND\n")
    });
    sandbox.write("W/quest.txt", format!("+SCENES\n{}-SCENES\n", scenes.concat()));
    sandbox
        .write("W/common.txt", "N: Hello.\n#include tool.txt\n")
        .write("W/tool.txt", "N: A tool.\n");
    sandbox.write("W/modpacker.toml", "game = 'well-of-souls'").run("pack W --out old").exits(0);
    sandbox.edit("W/common.txt", "#include", ";#include").edit(
        "W/quest.txt",
        "Here is 9",
        "There is 9",
    );
    let human = sandbox
        .run("diff old W")
        .exits(0)
        .says("common.txt changed; 3 scenes include it")
        .says("+ N: There is 9")
        .stdout;
    assert_eq!((human.matches("A tool").count(), human.contains("scene 10")), (1, false));
    let json = sandbox.run("diff old W --format json").json();
    assert_eq!(
        Vec::from_iter(json["records"].as_array().unwrap().iter().map(|it| &it["id"])),
        ["9", "10", "100"]
    );
    assert!(
        !sandbox.run("diff old W --format steam").says("[*]3 scenes").stdout.contains("Secret")
    );
}

#[test]
fn the_note_has_the_authors_words_then_what_breaks_and_then_figures_without_story() {
    let sandbox = Sandbox::with_mod("Bog");
    let monsters = |dmg: &str, hp: u32| {
        String::from_iter(
            ["a", "b", "c"].map(|id| format!("id: {id}\nname: Newt {id}\ngfx: newt\nhp: {hp}\n\n")),
        ) + &format!("id: toad\nname: Toad\ngfx: newt\nhp: 9\ndmg: {dmg}\n")
    };
    sandbox.write(
        "Bog/monsters.txt",
        monsters("10 - 16", 4) + "\nid: eel\nname: Old Eel\ngfx: newt\nhp: 1\n",
    );
    sandbox.run("pack Bog --out old").exits(0);
    sandbox
        .write("Bog/monsters.txt", monsters("10 - 20", 5))
        .write("words.txt", "\u{feff}Thank you, [b]all[/b]!\r\n");
    let note = sandbox.run("diff old Bog --format steam --note words.txt").exits(0).stdout;
    let parts = [
        "Thank you, [b]all[/b]!",
        "Old Eel (monster) is gone",
        "Newt a, Newt b, Newt c (3 monsters): hp 4 → 5",
        "Toad (monster): damage 10–16 → 10–20\n",
    ];
    assert!(
        parts
            .map(|part| note.find(part).unwrap_or_else(|| panic!("no {part} in {note}")))
            .is_sorted()
    );
    sandbox.run("diff old Bog").says("~ 3 monsters: a, b, c");
}

#[test]
fn a_pack_of_another_schema_is_read_again_from_its_sources() {
    let sandbox = released("LanternFen");
    let mut pack = sandbox.read("old/LanternFen-1.0.0.pack");
    let (end, key) = (pack.len() - 40, b"\x66schema");
    let start = end - u64::from_le_bytes(*pack[end..].first_chunk().unwrap()) as usize;
    let at = start + pack[start..].windows(key.len()).position(|bytes| bytes == key).unwrap();
    pack[at + key.len()] = 0;
    let hash = blake3::hash(&pack[start..end]);
    pack[end + 8..].copy_from_slice(hash.as_bytes());
    sandbox.write("older.pack", pack).edit("LanternFen/monsters.txt", "40", "41");
    let diff =
        sandbox.run("diff older.pack LanternFen --deny-breaking --format json").exits(0).json();
    assert_eq!(
        (&diff["records_compared"], diff["records"].as_array().unwrap().len()),
        (&true.into(), 1)
    );
}
