//! Every example, with its text as other editors and systems would have saved it.

use crate::sandbox::Sandbox;

pub(crate) fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

pub(crate) fn windows_1252(text: &str) -> Vec<u8> {
    let byte =
        |c| ['“', '”'].iter().position(|quote| *quote == c).map_or(c as u8, |at| 0x93 + at as u8);
    text.chars().map(byte).collect()
}

pub(crate) type Save = fn(&str) -> Vec<u8>;

pub(crate) const WAYS: [(&str, Save); 9] = [
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("UTF-16", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16, big-endian", |text| utf16(text, u16::to_be_bytes)),
    ("Windows-1252", |text| {
        if text.chars().all(|c| c <= 'ÿ') { windows_1252(text) } else { text.into() }
    }),
    ("no last newline", |text| text.trim_end().into()),
    ("trailing blanks", |text| text.replace('\n', " \t\n").into()),
    ("blank rows at the end", |text| format!("{text}\n\n \n").into()),
];

/// The app reads these files otherwise, so there they must be refused with the cause named.
const REFUSED: [(&str, &str, &str); 3] = [
    ("Teakettle", "UTF-16", "UTF-16"),
    ("Teakettle", "UTF-16, big-endian", "UTF-16"),
    ("Teakettle", "CR", "carriage return"),
];

#[test]
fn however_text_is_saved_it_gives_the_same_records() {
    for example in ["LanternFen", "Teacup", "Teakettle", "MidnightPantry", "MarmaladeVaults"] {
        let sandbox = Sandbox::with_example(example);
        let clean = sandbox.tables(example);
        let mut texts = sandbox.tree(example);
        texts.retain(|path, _| {
            [".txt", ".ini", ".rkt", ".json", ".xml", ".toml"].iter().any(|it| path.ends_with(it))
        });
        for (way, save) in WAYS {
            for (path, text) in &texts {
                sandbox
                    .write(&format!("{example}/{path}"), save(std::str::from_utf8(text).unwrap()));
            }
            match REFUSED.iter().find(|refused| (refused.0, refused.1) == (example, way)) {
                Some((.., cause)) => {
                    drop(sandbox.run(&format!("check {example}")).exits(1).says(cause))
                }
                None => assert!(sandbox.tables(example) == clean, "{example} with {way}"),
            }
        }
    }
}

#[test]
fn blanks_of_every_kind_and_upper_case_names_change_nothing() {
    let sandbox = Sandbox::with_mod("Fen");
    let clean = sandbox.tables("Fen");
    sandbox.remove("Fen/monsters.txt").write(
        "Fen/MONSTERS.TXT",
        "id:\tnewt\t\t\n,,,\n\t\t\nname:\u{a0}Newt\ngfx:\u{a0}newt\u{a0}\n;;\nhp:\t40",
    );
    sandbox
        .write("Fen/Modpacker.TOML", "name\u{a0}=\u{a0}\"Bog\"")
        .run("check Fen --deny-warnings")
        .exits(0)
        .says("Checked Bog");
    assert_eq!(sandbox.tables("Fen"), clean);
}

#[test]
fn lines_and_columns_count_characters_in_any_encoding() {
    let text = "id: é\r\n\rname: 蛙🐸\r\ngfx: newt\r\nhp: 1\r\n\tencounter: é";
    let long = format!("id: a\nname: A\ngfx: newt\nhp: 1\nencounter:{} x", " 1".repeat(5000));
    for (bytes, place) in [
        (text.into(), "5:13"),
        (utf16(text, u16::to_le_bytes), "5:13"),
        (windows_1252(&text.replace("蛙🐸", "é")), "5:13"),
        (long.into(), "5:10012"),
    ] {
        let sandbox = Sandbox::with_mod("Fen");
        sandbox
            .write("Fen/monsters.txt", bytes)
            .run("check Fen")
            .exits(1)
            .says(&format!("--> Fen/monsters.txt:{place}\n"));
    }
}

#[test]
fn text_past_the_limit_is_refused_by_name() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/items.txt", "a".repeat(34_000_000));
    assert_eq!(
        sandbox.run("check Fen --format json").exits(1).says("32 MB").findings(),
        ["items.txt:1 error[over-limit]"]
    );
}

#[test]
fn text_that_is_past_the_limit_only_as_a_whole_is_refused_once() {
    let sandbox = Sandbox::with_mod("Fen");
    for (name, size) in [("a", 24_000_000), ("b", 23_000_000), ("c", 22_000_000)] {
        sandbox.write(&format!("Fen/{name}.txt"), "a".repeat(size));
    }
    let run = sandbox.run("check Fen --format json").exits(1).says("as a whole");
    assert_eq!(run.findings(), ["a.txt:1 error[over-limit]"]);
    sandbox.write("Fen/modpacker.toml", "[files]\n'[bc].txt' = 'text'").run("check Fen").exits(0);
}
