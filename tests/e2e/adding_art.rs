//! `add` for pictures and songs.

use serde_json::json;

use crate::media::{make, page};
use crate::sandbox::{Run, Sandbox};

fn with_pictures(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_mod("Fen");
    for name in names {
        sandbox.write(&format!("Fen/{name}.png"), make("cutout 8x8"));
    }
    sandbox
}

#[test]
fn a_folder_gives_a_sprite_for_each_picture_that_is_new() {
    let sandbox =
        with_pictures(&["art/Bog Toad", "art/big/newt", "art/hat", "art/a---b", "steamicon"]);
    sandbox.write("Fen/art/cut.png", make("cut png 8x8")).write("Fen/art/notes.md", "Green.");
    sandbox.run("add sprite Fen Fen").exits(0).says("art/cut.png, which is broken");

    let block = |(id, path): (&str, &str)| format!("sprite {id} {{\n  path: {path}\n}}\n");
    let blocks = [
        ("newt", "art/newt.png"),
        ("bog_toad", "art/Bog Toad.png"),
        ("a_b", "\"art/a---b.png\""),
        ("big_newt", "art/big/newt.png"),
        ("art_hat", "art/hat.png"),
    ];
    assert_eq!(sandbox.text("Fen/sprites.txt"), blocks.map(block).join("\n"));

    sandbox.remove("Fen/art/cut.png");
    let before = sandbox.tree("");
    sandbox.run("add sprite art Fen").exits(0).says("nothing in `art` is new");
    sandbox.run("add sprite art/hat.png Fen").exits(0).says("the sprite `art_hat` has it");
    assert!(sandbox.tree("") == before);

    sandbox.write("Fen/art/eel.png", make("png 8x8"));
    Run::of(sandbox.command("add sprites .").current_dir(sandbox.path("Fen"))).exits(0);
    assert_eq!(sandbox.tables("Fen")["sprites"].as_object().unwrap().len(), 6);
}

#[test]
fn a_block_is_laid_out_as_the_last_of_its_kind_and_stands_below_it() {
    for (old, new) in [
        ("tex a { path: art/a.png }", "\ntex b { path: art/b.png }"),
        ("tex a\n{ // sky\n\tpath:\t\"art\\a.png\"\n}", "\n\ntex b\n{\n\tpath:\t\"art\\b.png\"\n}"),
    ] {
        let sandbox = with_pictures(&["art/a", "art/b"]);
        let rest = sandbox.text("Fen/sprites.txt");
        sandbox.write("Fen/sprites.txt", format!("{old}\n\n{rest}"));
        sandbox.run("add tex art\\b.png Fen").exits(0);
        assert_eq!(sandbox.text("Fen/sprites.txt"), format!("{old}{new}\n\n{rest}"));
    }
}

#[test]
fn a_picture_outside_the_mod_is_refused() {
    let sandbox = Sandbox::with_mod("Fen");
    sandbox.write("drafts/eel.png", make("png 8x8"));
    sandbox.run("add sprite drafts Fen").exits(1).says("outside the mod");
}

#[test]
fn paperdoll_parts_are_told_by_their_names_and_hairs_of_one_name_share_a_tag() {
    let names = [
        "reedHairBack",
        "reed_hair_front",
        "tuft_front",
        "frogmouth",
        "eyes/sly",
        "head2",
        "background",
    ];
    let paths = names.map(|name| format!("dolls/{name}"));
    let sandbox = with_pictures(&paths.each_ref().map(String::as_str));
    sandbox.run("add tex dolls/head2.png Fen").exits(0);
    sandbox
        .run("add paperdoll dolls Fen")
        .exits(0)
        .says("background.png, whose name tells no type");
    sandbox.run("add head dolls/background.png Fen").exits(0);
    sandbox.run("add doll dolls Fen").exits(0).says("is new");

    let tables = sandbox.tables("Fen");
    let part = |kind, gfx| json!({"type": kind, "gfx": gfx});
    let expected = json!({
        "reedHairBack": {"type": "hair_back", "gfx": "reedHairBack", "tag": "reed"},
        "reed_hair_front": {"type": "hair_front", "gfx": "reed_hair_front", "tag": "reed"},
        "tuft_front": part("hair_front", "tuft_front"),
        "frogmouth": part("mouth", "frogmouth"),
        "sly": part("eyes", "sly"),
        "head2": part("head", "head2"),
        "background": part("head", "background"),
    });
    assert_eq!(tables["doll_parts"], expected);
    assert_eq!(tables["textures"].as_object().unwrap().len(), names.len());
    sandbox.run("check Fen --deny-warnings").exits(0);
}

#[test]
fn a_folder_tells_whose_part_it_is_or_of_which_type() {
    let parts = [
        ("elf/hair_back", "elf_hair_back", "hair_back", json!("elf")),
        ("elf/hair_front", "elf_hair_front", "hair_front", json!("elf")),
        ("orc/hair_back", "orc_hair_back", "hair_back", json!("orc")),
        ("orc/hair_front", "orc_hair_front", "hair_front", json!("orc")),
        ("faces/mosshairback", "mosshairback", "hair_back", json!("moss")),
        ("faces/mosshairfront", "mosshairfront", "hair_front", json!("moss")),
        ("faces/frogeyes", "frogeyes", "eyes", json!(null)),
        ("hair/back/redhead", "redhead", "hair_back", json!(null)),
        ("eyes/looking_back", "looking_back", "eyes", json!(null)),
        ("Front Hair/round_face", "round_face", "hair_front", json!(null)),
    ];
    let sandbox = with_pictures(&parts.each_ref().map(|(path, ..)| *path));
    sandbox.write("Fen/faces/forehead_hair.png", make("cutout 8x8"));
    sandbox.run("add doll Fen Fen").exits(0).says("forehead_hair.png, whose name tells no type");

    let written = sandbox.tables("Fen")["doll_parts"].take();
    for (_, id, kind, tag) in parts {
        assert_eq!([&written[id]["type"], &written[id]["tag"]], [&json!(kind), &tag], "{id}");
    }
}

#[test]
fn the_texture_of_a_part_goes_with_the_other_resources_unless_the_parts_have_theirs() {
    let sandbox = with_pictures(&["a_head", "b_head", "c_head"]);
    sandbox.run("add doll a_head.png Fen").exits(0).says("texture a_head (Fen/sprites.txt");
    assert_eq!(sandbox.text("Fen/paperdolls.txt"), "head a_head {\n  gfx: a_head\n  }\n");

    sandbox.edit("Fen/paperdolls.txt", "head a_head", "tex b { path: b_head.png }\nhead a_head");
    sandbox.run("add doll c_head.png Fen").exits(0).says("texture c_head (Fen/paperdolls.txt");
}

#[test]
fn a_name_of_signs_alone_gets_the_noun_for_its_id() {
    let sandbox = with_pictures(&["art/!", "art/+"]);
    sandbox.run("add sprite art Fen").exits(0).says("sprite art_sprite ").says("sprite sprite_2 ");
}

/// Ten seconds, at 48,000 samples a second.
fn ogg(comments: &[&str]) -> Vec<u8> {
    let sized = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let mut packet =
        [&b"\x03vorbis"[..], &sized("us"), &(comments.len() as u32).to_le_bytes()].concat();
    packet.extend(comments.iter().flat_map(|comment| sized(comment)));

    let plain = make("vorbis 10000");
    let second_page = plain.windows(4).rposition(|it| it == b"OggS").unwrap();
    [&plain[..second_page], &page(1, 0, 0, &packet), &plain[second_page..]].concat()
}

/// The same. Each tag is an encoding's number, and a name and a value in that encoding.
fn mp3(tags: &[&[u8]]) -> Vec<u8> {
    let frame = |tag: &&[u8]| [&b"TXXX\0\0\0"[..], &[tag.len() as u8, 0, 0], tag].concat();
    let frames = Vec::from_iter(tags.iter().flat_map(frame));
    [&b"ID3\x03\0\0\0\0\0"[..], &[frames.len() as u8], &frames, &make("mp3 10000")].concat()
}

/// Ten seconds, at 8,000 samples a second.
fn wav(first: u32, last: u32) -> Vec<u8> {
    let chunk = [60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0].map(u32::to_le_bytes);
    [&make("wav 10000"), &b"smpl"[..], chunk.as_flattened()].concat()
}

#[test]
fn a_song_gets_its_loop_in_milliseconds() {
    let wide = |text: &str| crate::saved::utf16(text, u16::to_le_bytes);
    let wide_tag = [vec![1], wide("LOOPEND\0"), wide("240000")].concat();
    for (extension, bytes, left, right) in [
        ("ogg", ogg(&["TITLE=Reel", "LOOPSTART=48000", "LOOPLENGTH=96024"]), 1000, 3001),
        ("ogg", ogg(&["loop_start=24000", "Loop-End=240000"]), 500, 5000),
        ("ogg", ogg(&["LOOP_START=0:01.5"]), 1500, 10_000),
        ("ogg", ogg(&["LOOPSTART=48000", "LOOPEND=480900"]), 1000, 10_000),
        ("ogg", ogg(&["LOOPSTART=48000", "LOOPLENGTH=", "LOOPEND=96000"]), 1000, 2000),
        ("ogg", ogg(&["TITLE=Reel"]), 0, 0),
        ("mp3", mp3(&[b"\0LOOPSTART\x0096000", &wide_tag]), 2000, 5000),
        ("mp3", mp3(&[]), 0, 0),
        ("wav", wav(8000, 39_999), 1000, 5000),
    ] {
        let sandbox = Sandbox::with_mod("Fen");
        sandbox.write(&format!("Fen/reel.{extension}"), bytes);
        sandbox.run(&format!("add song reel.{extension} Fen")).exits(0);

        let song = sandbox.tables("Fen")["music"]["reel"].take();
        assert_eq!([&song["loop_left"], &song["loop_right"]], [left, right], "{song}");
    }
}

#[test]
fn a_loop_that_cannot_be_right_is_left_out_and_said_to_be() {
    for (tag, why) in [("LOOPEND=960000", "to 20000 ms"), ("LOOPSTART=soon", "nor a time")] {
        let sandbox = Sandbox::with_mod("Fen");
        sandbox.write("Fen/reel.ogg", ogg(&[tag])).run("add music reel Fen").exits(0).says(why);
        assert!(sandbox.text("Fen/sprites.txt").ends_with("music reel {\n  path: reel.ogg\n}\n"));
    }
}

#[test]
fn a_row_for_a_picture_names_it_as_its_table_does() {
    let sandbox = Sandbox::with_example("Teacup");
    for name in ["sugar mouse", "wasp"] {
        sandbox.write(&format!("Teacup/monsters/{name}.bmp"), make("bmp 64x16"));
    }
    sandbox.run("add monster monsters Teacup").exits(0);

    let monsters = sandbox.tables("Teacup")["monsters"].take();
    assert_eq!(monsters["3"]["skin"], "monsters/sugar mouse.bmp");
    assert_eq!([&monsters["4"]["name"], &monsters["5"]], [&json!("Wasp"), &json!(null)]);
}
