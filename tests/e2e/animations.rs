//! What an atlas makes of Aseprite files, animated pictures, sheets and the rarer formats.

use image::ImageFormat;
use modpacker_format::{Border, Direction, Layers, Point};

use crate::art::{Aseprite, BLUE, CLEAR, GREEN, RED, gif, pixels, png, strip};
use crate::sandbox::{Sandbox, project};

const GAME: &str = "[atlases.art]\nfiles = 'art/*'
[tables.frogs]\nfiles = 'frogs.csv'\nid = 'id'
[tables.frogs.fields]
id = { type = 'text' }
walk = { type = 'ref', to = 'animations' }
icon = { type = 'file', size = [2, 2] }
";

fn pond() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", GAME).write("Pond/frogs.csv", "id,walk,icon\n");
    sandbox
}

/// Red, `second`, and red again.
fn frog(second: [u8; 4]) -> Aseprite {
    let first = Aseprite::new(1, 1).layer(0, 255).tag("sit", [0, 0], 0, 0).tag("hop", [1, 2], 2, 3);
    let first = first.cel(0, (0, 0), &[RED]);
    first.frame(40).cel(0, (0, 0), &[second]).frame(250).linked_cel(0, 0)
}

fn with_frog() -> Sandbox {
    let sandbox = pond();
    sandbox.write("Pond/art/frog.aseprite", frog(GREEN).bytes());
    sandbox.write("Pond/frogs.csv", "id,walk,icon\nbull,art/frog.aseprite#hop,\n");
    sandbox
}

fn packed(sandbox: &Sandbox) -> Layers {
    sandbox.run("pack Pond --out out").exits(0);
    Layers::open(sandbox.path("out/Pond.pack")).unwrap()
}

fn findings(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("check Pond --format json").findings()
}

#[test]
fn tags_become_animations_equal_frames_share_a_place_and_the_source_stays_behind() {
    let sandbox = with_frog();
    let layers = packed(&sandbox);

    let hop = layers.animation("art/frog.aseprite#hop").unwrap();
    assert_eq!(hop.frames, ["art/frog.aseprite#1", "art/frog.aseprite#2"]);
    assert_eq!((hop.durations, hop.direction, hop.repeat), (vec![40, 250], Direction::Pingpong, 3));
    assert_eq!(layers.animation("art/frog.aseprite").unwrap().durations, [100, 40, 250]);

    let frame = |number| layers.frame(&format!("art/frog.aseprite#{number}")).unwrap();
    assert!(frame(0) == frame(2) && frame(0) != frame(1));
    assert_eq!(pixels(&layers, "art/frog.aseprite#1"), [GREEN]);
    assert_eq!(
        Vec::from_iter(layers.paths().map(|path| path.as_str())),
        ["atlases/Pond/art-1.png", "frogs.csv"]
    );

    sandbox.run("pack Pond --out again").exits(0);
    sandbox.run("pack Pond --out fresh --no-cache -j 1").exits(0);
    assert_eq!(sandbox.release("again/Pond"), sandbox.release("fresh/Pond"));
}

#[test]
fn layers_are_blended_by_their_modes() {
    let sandbox = pond();
    let modes = [
        (0, 255, [100, 200, 150]),
        (0, 51, [180, 120, 70]),
        (1, 255, [78, 78, 29]),
        (2, 255, [222, 222, 171]),
        (4, 255, [100, 100, 50]),
        (5, 255, [200, 200, 150]),
        (10, 255, [100, 100, 100]),
        (16, 255, [255, 255, 200]),
        (17, 255, [100, 0, 0]),
    ];
    for (mode, opacity, _) in modes {
        let file = Aseprite::new(1, 1).layer(0, 255).layer(mode, opacity);
        let file =
            file.cel(0, (0, 0), &[[200, 100, 50, 255]]).cel(1, (0, 0), &[[100, 200, 150, 255]]);
        sandbox.write(&format!("Pond/art/{mode}-{opacity}.ase"), file.bytes());
    }

    let layers = packed(&sandbox);
    for (mode, opacity, [red, green, blue]) in modes {
        let id = format!("art/{mode}-{opacity}.ase");
        assert_eq!(pixels(&layers, &id), [[red, green, blue, 255]], "{id}");
    }
}

#[test]
fn hidden_layers_and_what_lies_off_the_canvas_are_not_drawn() {
    let (hidden, hidden_group, in_group, reference) = ([0, 0, 0], [0, 1, 0], [1, 0, 1], [65, 0, 0]);
    let mut file = Aseprite::new(3, 1).layer(0, 255).cel(0, (-1, 0), &[GREEN, RED, BLUE]);
    for head in [hidden, hidden_group, in_group, reference] {
        file = file.any_layer(head, 0, 255);
    }
    for layer in [1, 3, 4] {
        file = file.cel(layer, (0, 0), &[GREEN; 3]);
    }

    let sandbox = pond();
    sandbox.write("Pond/art/a.aseprite", file.bytes());
    assert_eq!(pixels(&packed(&sandbox), "art/a.aseprite"), [RED, BLUE, CLEAR]);
}

#[test]
fn a_slice_gives_a_pivot_and_a_border_and_nine_patches_are_not_trimmed() {
    let file = Aseprite::new(9, 8).layer(0, 255).cel(0, (4, 4), &[RED]);
    let sandbox = pond();
    sandbox
        .write("Pond/art/box.ase", file.slice("all", [1, 0, 8, 8], [2, 3, 2, 1], [3, 7]).bytes());

    let frame = packed(&sandbox).frame("art/box.ase").unwrap();
    assert_eq!(frame.pivot, Some(Point { x: 4, y: 7 }));
    assert_eq!(frame.border, Some(Border { left: 3, top: 3, right: 4, bottom: 4 }));
    assert_eq!((frame.width, frame.height, &*frame.slices[0].name), (9, 8, "all"));
}

#[test]
fn a_wrong_tag_gets_a_suggestion() {
    let sandbox = with_frog();
    assert_eq!(findings(&sandbox), [""; 0]);

    sandbox.edit("Pond/frogs.csv", "#hop", "#hopp");
    assert_eq!(findings(&sandbox), ["frogs.csv:2 error[unknown-id]"]);
    sandbox.run("check Pond").says("did you mean `art/frog.aseprite#hop`");
}

#[test]
fn the_diff_names_the_animation_that_changed_and_the_report_its_users() {
    let sandbox = with_frog();
    packed(&sandbox);
    sandbox.write("Pond/art/frog.aseprite", frog(BLUE).bytes());

    let diff = sandbox.run("diff out/Pond.pack Pond --format json").exits(0).json();
    let changed = diff["records"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
    let changed = Vec::from_iter(changed);
    assert!(changed.contains(&"art/frog.aseprite#hop"), "{changed:?}");
    assert!(!changed.contains(&"art/frog.aseprite#sit"), "{changed:?}");

    sandbox.run("report Pond --out site").exits(0);
    for page in ["site/animations.html", "site/atlases.html"] {
        assert!(sandbox.text(page).contains("table-frogs.html#bull"), "{page}");
    }
}

#[test]
fn renaming_a_file_changes_the_animations_that_records_name() {
    let sandbox = with_frog();
    sandbox.run("rename file art/frog.aseprite art/toad.aseprite Pond").exits(0);
    assert!(sandbox.text("Pond/frogs.csv").contains("bull,art/toad.aseprite#hop,"));
    assert_eq!(findings(&sandbox), [""; 0]);
}

#[test]
fn a_gif_gives_its_frames_and_a_still_one_no_animation() {
    let sandbox = pond();
    sandbox.write("Pond/art/torch.gif", gif(&[(RED, 50), (GREEN, 0), (BLUE, 300)]));
    sandbox.write("Pond/art/still.gif", gif(&[(RED, 50)]));

    let layers = packed(&sandbox);
    let torch = layers.animation("art/torch.gif").unwrap();
    assert_eq!((torch.durations, torch.repeat), (vec![50, 100, 300], 0));
    assert_eq!(pixels(&layers, "art/torch.gif#2"), [BLUE; 4]);
    assert!(layers.animation("art/still.gif").is_err() && layers.frame("art/still.gif").is_ok());
}

#[test]
fn a_file_that_gives_no_frames_is_one_finding_however_many_records_name_it() {
    let sheet = "[atlases.art.sheets.'art/newt.png']\ngrid = [2, 2]\ntags = { hop = [0, 0] }";
    let whole = frog(GREEN).bytes();
    let unsupported = Aseprite::new(1, 1).layer(99, 255).cel(0, (0, 0), &[RED]).bytes();
    for (name, bytes, finding) in [
        ("newt.png", png(3, &[RED]), "art/newt.png:1 error[out-of-range]"),
        ("a.aseprite", whole[..whole.len() - 9].into(), "art/a.aseprite:1 error[broken-asset]"),
        ("a.aseprite", unsupported, "frogs.csv:2 error[unknown-id]"),
    ] {
        let sandbox = with_frog();
        sandbox.write("Pond/game.toml", format!("{GAME}{sheet}"));
        sandbox
            .write("Pond/art/newt.png", png(2, &[RED]))
            .write(&format!("Pond/art/{name}"), bytes);
        let rows = format!("id,walk\na,art/{name}#hop\nb,art/{name}\nc,art/frog.aseprite#typo\n");
        sandbox.write("Pond/frogs.csv", rows);
        assert_eq!(findings(&sandbox), [finding, "frogs.csv:4 error[unknown-id]"]);

        // Without its cause, the ids must still keep the mod from being packed.
        sandbox.edit("Pond/frogs.csv", "#typo", "#hop");
        let rules = "game = './game.toml'\n[rules]\nout-of-range = 'allow'\nbroken-asset = 'allow'";
        sandbox.write("Pond/modpacker.toml", rules).run("check Pond").exits(1).says("no animation");
    }
}

#[test]
fn a_sheet_is_cut_by_its_grid_and_must_fit_it() {
    let sandbox = pond();
    let sheet = "[atlases.art.sheets.'art/newt.png']\ngrid = [2, 2]\nduration = 80\n\
        tags = { swim = [0, 1], back = [2, 1] }";
    sandbox.write("Pond/game.toml", format!("{GAME}{sheet}"));
    sandbox.write("Pond/art/newt.png", png(2, &[RED, GREEN, BLUE]));
    sandbox.write("Pond/frogs.csv", "id,walk,icon\nbull,art/newt.png#swim,art/newt.png\n");

    let layers = packed(&sandbox);
    let back = layers.animation("art/newt.png#back").unwrap();
    assert_eq!((back.durations, back.direction), (vec![80, 80], Direction::Reverse));
    assert_eq!(pixels(&layers, &back.frames[1]), [BLUE; 4]);

    sandbox.write("Pond/frogs.csv", "id,walk,icon\n");
    for (picture, why) in [(png(2, &[RED, GREEN]), "takes frame 2"), (png(3, &[RED]), "3×3")] {
        sandbox.write("Pond/art/newt.png", picture).run("check Pond").exits(1).says(why);
    }
}

#[test]
fn the_rarer_formats_are_measured_and_packed_like_png() {
    for format in [ImageFormat::Tga, ImageFormat::Qoi, ImageFormat::WebP] {
        let (sandbox, path) = (pond(), format!("art/a.{}", format.extensions_str()[0]));
        sandbox.write("Pond/frogs.csv", format!("id,walk,icon\nbull,,{path}\n"));
        sandbox.write(&format!("Pond/{path}"), strip(2, &[BLUE], format));
        assert_eq!(pixels(&packed(&sandbox), &path), [BLUE; 4]);

        let wide = strip(2, &[BLUE, RED], format);
        sandbox.write(&format!("Pond/{path}"), &wide).run("check Pond").exits(1).says("is 4×2");
        sandbox.write(&format!("Pond/{path}"), &wide[..20]);
        assert_eq!(findings(&sandbox), ["frogs.csv:2 error[broken-asset]"], "{path}");
    }
}

#[test]
fn a_tga_in_black_and_white_is_a_picture() {
    let sandbox = with_frog();
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 2, 0, 1, 0];
    sandbox.write("Pond/mask.tga", [&header[..], &[0b1010_1010; 4]].concat());
    sandbox.write("Pond/frogs.csv", "id,walk,icon\nbull,,mask.tga\n");
    sandbox.run("check Pond").exits(1).says("is 16×2");

    sandbox.write("Pond/mask.tga", [&header[..], &[0; 3]].concat());
    assert_eq!(findings(&sandbox), ["frogs.csv:2 error[broken-asset]"]);
}

#[test]
fn a_texture_is_measured_and_an_atlas_says_that_it_cannot_take_it() {
    let numbers = |values: &[u32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
    let dds = [&b"DDS "[..], &numbers(&[124, 0x1007, 4, 8]), &[0; 56], &numbers(&[32, 4]), b"DXT1"];
    let ktx2 = [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &numbers(&[37, 1, 8, 4, 0, 0, 1, 1])];

    for (path, head) in [("art/a.dds", dds.concat()), ("art/a.ktx2", ktx2.concat())] {
        let sandbox = pond();
        sandbox.write(&format!("Pond/{path}"), [head, vec![0; 200]].concat());
        sandbox.write("Pond/frogs.csv", format!("id,walk,icon\nbull,,{path}\n"));
        sandbox.run("check Pond").exits(1).says("is 8×4").says("warning[not-in-atlas]");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_a_finding() {
    let (sandbox, whole) = (pond(), frog(GREEN).bytes());
    let lengths = Vec::from_iter((0..whole.len()).step_by(7));
    for length in &lengths {
        sandbox.write(&format!("Pond/art/{length:03}.aseprite"), &whole[..*length]);
    }

    let shown = sandbox.run("check Pond --format json").exits(1).findings();
    for length in lengths {
        let start = format!("art/{length:03}.aseprite:1 ");
        assert!(shown.iter().any(|it| it.starts_with(&start)), "{length}: {shown:?}");
    }
}

#[test]
fn what_is_not_supported_or_past_a_limit_is_named() {
    let painted = |mode| Aseprite::new(1, 1).layer(mode, 255).cel(0, (0, 0), &[RED]);
    let long = (0..16_384).fold(painted(0), |file, _| file.frame(1));
    let large = (0..64).fold(Aseprite::new(2040, 2040), |file, _| file.frame(1));
    let twice = painted(0).tag("sit", [0, 0], 0, 0).tag("sit", [0, 0], 1, 0);

    for (file, words) in [
        (painted(99), "a new blend mode in `paint`"),
        (long, "past the limit of 16384 frames"),
        (large, "pixels in all its frames"),
        (twice, "two tags named `sit`"),
    ] {
        pond().write("Pond/art/a.aseprite", file.bytes()).run("check Pond").says(words);
    }
}

#[test]
fn a_mod_adds_and_replaces_animations_and_its_use_of_the_games_pictures_is_measured() {
    let sandbox = with_frog();
    sandbox
        .write("Pond/art/wide.png", png(2, &[RED, BLUE]))
        .write("Pond/plain.png", png(3, &[RED]));
    let mut layers = packed(&sandbox);

    for game in ["out/Pond.pack", "Pond"] {
        sandbox.write("Bog/art/frog.aseprite", frog(BLUE).tag("dive", [1, 1], 0, 0).bytes());
        sandbox.write("Bog/frogs.csv", "id,walk,icon\nnewt,art/frog.aseprite#dive,\n");
        sandbox.run(&format!("pack Bog --game {game} --out out")).exits(0);

        let check = || sandbox.run(&format!("check Bog --game {game}")).exits(1);
        sandbox.write("Bog/frogs.csv", "id,walk,icon\nnewt,,art/wide.png\nolm,,plain.png\n");
        check().says("`art/wide.png` is 4×2").says("`plain.png` is 3×3");
        sandbox.write("Bog/art/frog.aseprite", Aseprite::new(1, 1).bytes());
        check().says("lacks its animation `art/frog.aseprite#hop`");
    }

    layers.add_mod(sandbox.path("out/Bog.pack")).unwrap();
    let dive = layers.animation("art/frog.aseprite#dive").unwrap();
    assert_eq!(pixels(&layers, &dive.frames[0]), [BLUE]);
}

#[test]
fn a_record_cannot_name_an_aseprite_file_that_gets_no_frame() {
    let sandbox = pond();
    let file = Aseprite::new(2, 2).layer(99, 255).cel(0, (0, 0), &[RED]);
    sandbox.write("Pond/art/a.aseprite", file.bytes()).run("check Pond").exits(0);
    sandbox.write("Pond/frogs.csv", "id,walk,icon\nbull,,art/a.aseprite\n");
    sandbox.run("check Pond").exits(1).says("no atlas has its frames");
}

#[test]
fn the_game_file_follows_a_sheet_that_is_renamed() {
    let sandbox = pond();
    let sheet = "[atlases.art.sheets.'art/newt.png']\ngrid = [2, 2]\n\
        [atlases.art.sheets.'art/newt.png'.tags]\nswim = [0, 1]";
    sandbox.write("Pond/game.toml", format!("{GAME}{sheet}"));
    sandbox.write("Pond/art/newt.png", png(2, &[RED, GREEN]));
    sandbox.write("Pond/frogs.csv", "id,walk,icon\nbull,art/newt.png#swim,\n");

    sandbox.run("rename file art/newt.png art/olm.png Pond").exits(0);
    assert!(!sandbox.text("Pond/game.toml").contains("newt"));
    assert_eq!(packed(&sandbox).animation("art/olm.png#swim").unwrap().frames.len(), 2);
}

#[test]
fn a_mod_with_an_animation_loads_on_a_game_that_was_packed_without_any() {
    let game = std::fs::read(project("tests/fixtures/still-atlas/Weir.pack")).unwrap();
    let sandbox = Sandbox::new();
    let file = frog(GREEN).slice("foot", [0, 0, 1, 1], [0; 4], [0, 1]);
    sandbox.write("Weir.pack", game).write("Bog/art/frog.aseprite", file.bytes());
    sandbox.run("pack Bog --game Weir.pack --out out").exits(0).says("gives only frames");

    let mut layers = Layers::open(sandbox.path("Weir.pack")).unwrap();
    layers.add_mod(sandbox.path("out/Bog.pack")).unwrap();
    assert_eq!(pixels(&layers, "art/frog.aseprite#1"), [GREEN]);
    assert!(layers.frame("art/fog.png").unwrap().slices.is_empty());
}

#[test]
fn only_used_keeps_the_pictures_that_nothing_names_out_of_an_atlas() {
    let sandbox = with_frog();
    let more = "rest = { type = 'ref', to = 'frames', default = 'art/rest.png' }
[shipping]\nonly_used = 'art/*'";
    sandbox.write("Pond/game.toml", format!("{GAME}{more}"));
    sandbox.edit("Pond/frogs.csv", "#hop,", "#hop,art/icon.png");
    sandbox.write("Pond/main.lua", "draw('art/title.png')");
    sandbox.write("Pond/art/toad.aseprite", frog(BLUE).bytes());
    for name in ["icon", "old", "rest", "title"] {
        sandbox.write(&format!("Pond/art/{name}.png"), png(2, &[BLUE]));
    }

    // The second time, the cache knows which they are.
    for _ in 0..2 {
        let layers = packed(&sandbox);
        for id in ["art/frog.aseprite#2", "art/icon.png", "art/rest.png", "art/title.png"] {
            assert!(layers.frame(id).is_ok(), "{id}");
        }
        for path in ["art/old.png", "art/toad.aseprite"] {
            assert!(layers.frame(path).is_err() && layers.file(path).is_err(), "{path}");
        }
    }

    for game in ["Pond", "out/Pond.pack"] {
        for (row, status) in [
            ("art/frog.aseprite#sit,art/title.png", 0),
            ("art/toad.aseprite#sit,", 1),
            (",art/old.png", 1),
        ] {
            sandbox.write("Bog/frogs.csv", format!("id,walk,icon\ntree,{row}\n"));
            sandbox.run(&format!("check Bog --game {game}")).exits(status);
        }
    }

    sandbox.edit("Pond/frogs.csv", "art/icon.png", "art/old.png");
    let layers = packed(&sandbox);
    assert!(layers.frame("art/old.png").is_ok() && layers.frame("art/icon.png").is_err());
}
