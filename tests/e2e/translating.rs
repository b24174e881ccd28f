//! `translate`: what it lists, and that an update loses nothing. Some tests need gettext's own
//! programs, and are left to `--ignored`.

use std::process::Command;

use proptest::prelude::*;

use crate::sandbox::{Run, Sandbox, seeded};

const GAME_FILE: &str = "[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'\n\n[tables.frogs.fields]\n\
    id = { type = 'text' }\n\
    name = { type = 'text', translate = true, max_chars = 300, doc = 'On its card.' }\n";
const PO: &str = "Pond/lang/de.po";

pub(crate) fn pond(rows: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME_FILE).write("Pond/frogs.csv", format!("id,name\n{rows}"));
    sandbox
}

/// Fills in the first empty entry of `source`. Both texts are as a PO file spells them.
pub(crate) fn fill(sandbox: &Sandbox, path: &str, source: &str, translation: &str) {
    let entry = |translation| format!("msgid \"{source}\"\nmsgstr \"{translation}\"");
    sandbox.edit(path, &entry(""), &entry(translation));
}

fn translated_pond() -> Sandbox {
    let sandbox = pond("bull,Bull\ntree,Has {hp} legs\nnewt,Newt\nolm,Olm\n");
    sandbox.run("translate de Pond").exits(0).says("Wrote Pond/lang/de.po: 4 new texts");
    for (source, german) in
        [("Bull", "Ochse"), ("Has {hp} legs", "Hat {hp} Füße"), ("Newt", "Molch")]
    {
        fill(&sandbox, PO, source, german);
    }
    sandbox
}

/// The entries, without the header.
fn entries(sandbox: &Sandbox) -> Vec<String> {
    sandbox.text(PO).split("\n\n").skip(1).map(|entry| entry.trim().to_owned()).collect()
}

fn german(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.run("inspect Pond --lang de --format json").exits(0).json()["tables"]["frogs"].take()
}

#[test]
fn an_entry_has_its_place_its_doc_its_placeholders_and_its_limit() {
    assert_eq!(
        entries(&translated_pond())[1],
        "#. On its card.\n#. Placeholders: {hp}\n#. At most 300 characters.\n#: frogs.csv:3\n\
         msgctxt \"frogs/tree/name\"\nmsgid \"Has {hp} legs\"\nmsgstr \"Hat {hp} Füße\""
    );
}

#[test]
fn with_nothing_changed_the_file_stays_however_it_was_saved() {
    let sandbox = translated_pond();
    let text = sandbox.text(PO).replace("msgid \"Bull\"", "# Mine.\nmsgid   \"\"\n\"Bu\" \"ll\"");
    let text = text
        .replace("msgctxt \"frogs/bull/name\"\n# Mine.", "# Mine.\nmsgctxt \"frogs/bull/name\"");
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write(PO, &saved).run("translate de Pond").exits(0).says("Unchanged");
    assert_eq!(sandbox.text(PO), saved);

    sandbox.edit("Pond/frogs.csv", "olm,", "eel,Eel\nolm,").run("translate de Pond").exits(0);
    let updated = sandbox.text(PO);
    assert!(
        updated.starts_with("msgid \"\"\r\n") && updated.contains("\"Bu\" \"ll\"\r\n"),
        "{updated}"
    );
}

#[test]
fn a_changed_text_is_fuzzy_a_renamed_one_is_kept_and_a_removed_one_is_obsolete() {
    let sandbox = translated_pond();
    sandbox.edit(PO, "#: frogs.csv:4", "# Ask Ida.\n#: frogs.csv:4");
    sandbox.write("Pond/frogs.csv", "id,name\nleaper,Has {hp} legs\nbull,Big bull\n");
    sandbox.run("translate de Pond").exits(0).says("1 changed text, 2 removed texts");

    let [renamed, changed, removed] = &entries(&sandbox)[..] else {
        panic!("{}", sandbox.text(PO))
    };
    assert!(renamed.ends_with("#: frogs.csv:2\nmsgctxt \"frogs/leaper/name\"\nmsgid \"Has {hp} legs\"\nmsgstr \"Hat {hp} Füße\""));
    assert!(changed.ends_with("#, fuzzy\n#| msgctxt \"frogs/bull/name\"\n#| msgid \"Bull\"\nmsgctxt \"frogs/bull/name\"\nmsgid \"Big bull\"\nmsgstr \"Ochse\""));
    assert_eq!(
        removed,
        "# Ask Ida.\n#~ msgctxt \"frogs/newt/name\"\n#~ msgid \"Newt\"\n#~ msgstr \"Molch\""
    );
    assert_eq!(german(&sandbox)["bull"]["name"], "Big bull");

    // The translation was made for the first text, and a text that comes back gets its own.
    sandbox.write("Pond/frogs.csv", "id,name\nbull,Huge bull\nnewt,Newt\n");
    sandbox.run("translate de Pond").exits(0).says("de: 50% (1 of 2 texts), 1 stale");
    assert!(entries(&sandbox)[0].contains("#| msgid \"Bull\""));
    assert_eq!(german(&sandbox)["newt"]["name"], "Molch");
}

#[test]
fn equal_texts_that_move_together_are_fuzzy_if_their_translations_differ() {
    let sandbox = pond("a,Leaves\nb,Leaves\nc,Newt\nd,Newt\n");
    sandbox.run("translate de Pond").exits(0);
    for (source, german) in
        [("Leaves", "Blätter"), ("Leaves", "Geht"), ("Newt", "Molch"), ("Newt", "Molch")]
    {
        fill(&sandbox, PO, source, german);
    }

    sandbox.write("Pond/frogs.csv", "id,name\nx,Leaves\nw,Leaves\ny,Newt\nz,Newt\n");
    sandbox.run("check Pond").exits(0).says("equal texts with other translations have moved too");
    sandbox.run("translate de Pond").exits(0).says("de: 50% (2 of 4 texts), 2 stale");
}

#[test]
fn a_text_that_moves_back_keeps_its_newer_translation_and_the_older_as_a_comment() {
    let sandbox = translated_pond();
    sandbox.write("Pond/frogs.csv", "id,name\nbull,Bull\n").run("translate de Pond").exits(0);
    sandbox.write("Pond/frogs.csv", "id,name\neft,Newt\n").run("translate de Pond").exits(0);
    sandbox.edit(PO, "#, fuzzy\n", "").edit(PO, "\nmsgstr \"Molch", "\nmsgstr \"Teichmolch");

    sandbox.edit("Pond/frogs.csv", "eft,", "newt,").run("translate de Pond").exits(0);
    assert_eq!(german(&sandbox)["newt"]["name"], "Teichmolch");
    assert!(entries(&sandbox)[0].starts_with("# Earlier: Molch\n"));
}

#[test]
fn a_renamed_table_keeps_its_translations_and_a_respelt_text_is_found() {
    let sandbox = translated_pond();
    let renamed = GAME_FILE.replace("tables.frogs", "tables.toads");
    sandbox.write("Pond/game.toml", renamed.replace("id = 'id'", "id = 'id'\nwas = ['frogs']"));
    sandbox.run("translate de Pond").exits(0).says("de: 75% (3 of 4 texts)");

    sandbox.edit("Pond/frogs.csv", "bull,Bull", "ox,B U L L!");
    sandbox.run("translate de Pond").exits(0).says("1 changed text");
}

#[test]
fn an_inherited_text_is_listed_once_unless_two_parents_could_be_meant() {
    let sandbox = pond("");
    sandbox.edit("Pond/game.toml", "id = 'id'", "id = 'id'\ninherit = 'like'");
    sandbox.write(
        "Pond/frogs.csv",
        "id,name,like\ncalf,,bull\nbull,Bull,\na,Leaves,\nb,Leaves,\nc,,a\n",
    );
    sandbox.run("translate de Pond").exits(0).says("4 new texts");
    assert!(sandbox.text(PO).contains("frogs/c/name") && !sandbox.text(PO).contains("calf"));

    fill(&sandbox, PO, "Bull", "Ochse");
    assert_eq!(german(&sandbox)["calf"]["name"], "Ochse");
}

#[test]
fn a_file_that_cannot_be_read_or_is_excluded_is_never_written_over() {
    let sandbox = translated_pond();
    let broken = sandbox.text(PO).replace("Ochse\"", "Ochse");
    sandbox.write(PO, &broken).edit("Pond/frogs.csv", "Olm", "Eel");
    sandbox.run("translate de Pond").exits(1).says("no closing quote").says("left as it is");

    sandbox.write("Pond/modpacker.toml", "exclude = ['lang']");
    sandbox.run("translate de Pond").exits(1).says("is left out of the mod");
    assert_eq!(sandbox.text(PO), broken);
}

#[test]
fn a_file_in_a_code_page_is_read_by_its_header_and_written_as_utf8() {
    let sandbox = translated_pond();
    let latin: Vec<_> =
        sandbox.text(PO).replace("UTF-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    sandbox.write(PO, latin).edit("Pond/frogs.csv", "Olm", "Eel");
    assert_eq!(german(&sandbox)["tree"]["name"], "Hat {hp} Füße");

    sandbox.run("translate de Pond").exits(0);
    assert!(sandbox.text(PO).contains("charset=UTF-8") && sandbox.text(PO).contains("Füße"));
}

#[test]
fn wrong_use_says_what_to_do() {
    let sandbox = pond("bull,Bull");
    sandbox.run("translate ../German Pond").exits(2).says("such as `de`");
    sandbox.run("pack Pond --lang de").exits(2).says("holds all its languages");
    sandbox.edit("Pond/game.toml", "translate = true,", "");
    sandbox.run("translate de Pond").exits(2).says("give `translate = true`");
    Sandbox::with_example("Teakettle")
        .run("translate de Teakettle")
        .exits(2)
        .says("nothing to translate");
    Sandbox::with_mod("Bog").run("pack Bog --lang fr").exits(2).says("`modpacker translate fr`");
}

#[test]
fn infer_proposes_the_texts_that_players_read() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Pond/frogs.csv",
        "id,name,cry,cry.de,description,file_name,title\n\
         bull,Bull,croak,quak,A big one.,Big File,bull_title\ntree,Tree,peep,piep,It climbs.,Small File,tree_title\n",
    );
    sandbox.run("new Pond --infer").exits(0);
    let game_file = sandbox.text("Pond/game.toml");
    let marked = game_file.lines().filter(|line| line.contains("translate = true"));
    assert_eq!(
        Vec::from_iter(marked.filter_map(|it| it.split(' ').next())),
        ["name", "cry", "description"]
    );
    sandbox.run("check Pond --deny-warnings").exits(0).says("de: 33% (2 of 6 texts)");
}

fn gettext(sandbox: &Sandbox, command: &str) -> Run {
    let mut words = command.split(' ');
    Run::of(Command::new(words.next().unwrap()).args(words).current_dir(sandbox.path("")))
}

/// The texts of some frogs, by their ids.
fn frogs() -> impl Strategy<Value = Vec<(u8, &'static str)>> {
    const TEXTS: [&str; 8] = [
        "Bull",
        "Bull frog",
        "Newt",
        "A \"b\" \\ c",
        "\nTwo\nlines\n",
        "#~ \t",
        "Жаба {hp}",
        "msgid",
    ];
    let frogs = prop::collection::btree_map(0..6u8, prop::sample::select(&TEXTS[..]), 1..6);
    frogs.prop_map(Vec::from_iter).prop_shuffle()
}

/// Updates the file for each version of the table in turn, and translates each entry that is empty.
/// Hands `check` the sandbox after each update, with a mark of every translation so far.
fn through(versions: &[Vec<(u8, &str)>], check: impl Fn(&Sandbox, &[String])) {
    let (sandbox, mut marks) = (pond(""), Vec::new());
    for frogs in versions {
        let row = |(id, text): &(u8, &str)| format!("f{id},\"{}\"\n", text.replace('"', "\"\""));
        sandbox.write(
            "Pond/frogs.csv",
            format!("id,name\n{}", String::from_iter(frogs.iter().map(row))),
        );
        sandbox.run("translate de Pond").exits(0);
        check(&sandbox, &marks);

        let mut filled = Vec::from_iter(sandbox.text(PO).split("\n\n").map(String::from));
        for entry in &mut filled[1..] {
            if let Some(start) = entry.trim_end().strip_suffix("msgstr \"\"") {
                marks.push(format!("mark {}.", marks.len()));
                let end = if start.contains("Two\\n") { "\\n" } else { "" };
                let hp = if start.contains("{hp}\"") { "{hp}" } else { "" };
                *entry = format!("{start}msgstr \"{end}{}{hp}{end}\"", marks[marks.len() - 1]);
            }
        }
        sandbox.write(PO, filled.join("\n\n"));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_update_loses_a_translation_or_has_more_to_do(versions in prop::collection::vec(frogs(), 5)) {
        through(&versions, |sandbox, marks| {
            let text = sandbox.text(PO);
            assert!(marks.iter().all(|mark| text.contains(mark)), "{marks:?} in {text}");
            sandbox.run("translate de Pond").exits(0).says("Unchanged");
            sandbox.run("check Pond --deny-warnings").exits(0);
        });
    }

    #[test]
    #[ignore = "it needs gettext"]
    fn gettext_accepts_each_update_and_its_own_edits_read_the_same(versions in prop::collection::vec(frogs(), 4)) {
        through(&versions, |sandbox, _| {
            let checked = gettext(sandbox, &format!("msgfmt --check -o out.mo {PO}")).exits(0);
            assert_eq!(checked.stderr, "");

            let (ours, expected) = (sandbox.read(PO), german(sandbox));
            for command in ["msgcat --width=20", "msgcat --sort-by-file --indent", &format!("msgmerge -q --previous {PO}")] {
                let edited = gettext(sandbox, &format!("{command} {PO}")).exits(0).stdout;
                sandbox.write(PO, edited).run("translate de Pond").exits(0);
                assert_eq!(german(sandbox), expected);
                sandbox.write(PO, &ours);
            }
        });
    }
}
