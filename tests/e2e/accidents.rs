//! Files that are not what their author thinks, where a case cannot spell the bytes.

use crate::media;
use crate::sandbox::Sandbox;

fn world(quest: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("W/world.ini", "[world]\nname=W\nversion=1.0\n").write("W/quest.txt", quest);
    sandbox
}

#[test]
fn a_file_in_place_of_the_mod_is_told_what_to_do_next() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/modpacker.toml", "").run("pack Fen").exits(0);
    sandbox.write("Fen.7z", "7z").run("check Fen.7z").exits(2).says("extract it");
    sandbox.run("check dist/Fen.pack").exits(2).says("modpacker unpack");
    sandbox.run("check Fen/art/newt.png").exits(2).says("such as `Fen`");
}

#[cfg(unix)]
#[test]
fn the_mark_of_a_download_is_left_out() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("Fen/monsters.txt:Zone.Identifier", "[ZoneTransfer]");
    assert!(sandbox.run("check Fen --format json").exits(0).findings().is_empty());
}

#[test]
fn the_config_names_the_code_page_and_fixes_keep_it() {
    let text = |toad: &[u8], path: &str| {
        [b"+SCENES\nSCENE 1\nN: ", toad, b"\n", path.as_bytes(), b"\n@a\n-SCENES\n"].concat()
    };
    let pages: [(_, &[u8], _); 2] =
        [("windows-1251", b"\xc6\xe0\xe1\xe0", "Жаба"), ("shift_jis", b"\x8a\x5e", "蛙")];
    for (page, toad, word) in pages {
        let sandbox = world(&text(toad, "GOTO@a"));
        sandbox.run("check W").says("note[assumed-encoding]");
        sandbox.write("W/modpacker.toml", format!("encoding = '{page}'"));
        assert!(sandbox.run("check W --fix --format json").findings().is_empty());
        assert!(sandbox.read("W/quest.txt") == text(toad, "GOTO @a"));
        assert_eq!(sandbox.tables("W")["scenes"]["1"]["script"][0]["text"], word);
    }
}

#[test]
fn lines_are_numbered_as_git_numbers_them() {
    let findings = |quest: &str| world(quest.as_bytes()).run("check W --format json").findings();
    assert_eq!(
        findings("+SCENES\r\nSCENE 1\r\nN: one\r two\r\nWAIT x\r\n-SCENES\r\n"),
        ["quest.txt:3 warning[stray-cr]", "quest.txt:4 warning[misread-number]"]
    );
    assert_eq!(
        findings("+SCENES\rSCENE 1\rWAIT x\r-SCENES\r"),
        ["quest.txt:3 warning[misread-number]"]
    );
}

#[test]
fn a_byte_order_mark_between_two_records_merges_nothing() {
    let sandbox = Sandbox::with_mod("Fen");
    let newt = sandbox.text("Fen/monsters.txt");
    sandbox.write("Fen/monsters.txt", format!("{newt}\u{feff}{}", newt.replacen("newt", "eft", 1)));
    sandbox.write("Fen/events.txt", "id: a\nstarter\n\u{feff}id: b\nstarter\n");
    let run = sandbox.run("check Fen --format json").says("byte-order mark");
    assert_eq!(
        run.findings(),
        ["events.txt:3 warning[typography]", "monsters.txt:5 warning[typography]"]
    );
    assert!(run.json()["tables"]["monsters"] == 2 && run.json()["tables"]["events"] == 2);
    assert!(sandbox.run("check Fen --fix --format json").findings().is_empty());
}

fn song(bytes: &[u8], name: &str) -> serde_json::Value {
    let sandbox = Sandbox::new();
    sandbox
        .write(&format!("M/{name}"), bytes)
        .write("M/music.txt", format!("music a {{\n  path: {name}\n}}\n"));
    assert!(sandbox.run("check M --format json").findings().is_empty());
    sandbox.tables("M")["music"]["a"].take()
}

#[test]
fn a_coded_wav_and_a_padded_mp3_have_their_true_length() {
    // 30 blocks of 800 samples at 8 kHz, under a header with wrong bytes a second.
    let format = [0x0001_0011, 8000, 16_000, 0x0004_0100, 0x0320_0002].map(u32::to_le_bytes);
    let head = [b"RIFF\0\0\0\0WAVEfmt \x14\0\0\0", format.as_flattened()].concat();
    let data = [b"data", &7680u32.to_le_bytes()[..], &[7; 7680]].concat();
    assert_eq!(song(&[&head[..], &data].concat(), "a.wav")["length_ms"], 3000);
    let fact = [b"fact\x04\0\0\0", &23_600u32.to_le_bytes()[..]].concat();
    assert_eq!(song(&[head, fact, data].concat(), "a.wav")["length_ms"], 2950);
    assert_eq!(song(&[vec![0; 700], media::make("mp3 2400")].concat(), "a.mp3")["length_ms"], 2400);
}

#[test]
fn a_bad_checksum_is_put_in_plain_words() {
    let (sandbox, mut png) = (Sandbox::with_mod("Fen"), media::make("png 8x8"));
    png[30] ^= 1;
    let run = sandbox.write("Fen/art/newt.png", png).run("check Fen --format short").exits(1);
    assert!(run.stdout.ends_with("a part of it does not match its checksum\n"), "{}", run.stdout);
}

#[test]
fn deep_nesting_is_counted_as_people_count_it_and_reported_in_linear_time() {
    let nest = |open: &str, depth| {
        format!("id: e\nstarter\n{}box Hi\nbox Ho\n{}", open.repeat(depth), "}\n".repeat(depth))
    };
    let sandbox = Sandbox::new();
    sandbox.write("M/events.txt", nest("if 1 {\n", 100)).run("pack M").exits(0);
    sandbox.run("inspect dist/M.pack --format json").exits(0);
    sandbox
        .write("M/events.txt", nest("if 1 {\n", 101))
        .run("check M")
        .exits(1)
        .says("limit of 100");
    // With work that doubles at each level, this would never end.
    sandbox.write("M/events.txt", nest("rng 1\n{\n", 90)).run("report M --out site").exits(0);
}
