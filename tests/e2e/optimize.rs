//! `--optimize` changes how a PNG is packed, and nothing that it shows.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage};

use crate::sandbox::Sandbox;

#[test]
fn pixels_colour_type_and_other_chunks_survive() {
    // All grey, and with a colour hidden under its transparent pixels: both tempt an optimiser.
    let picture = RgbaImage::from_fn(64, 64, |x, _| {
        if x == 0 { Rgba([200, 10, 10, 0]) } else { Rgba([x as u8, x as u8, x as u8, 255]) }
    });
    let mut plain = Vec::new();
    picture
        .write_with_encoder(PngEncoder::new_with_quality(
            &mut plain,
            CompressionType::Fast,
            FilterType::NoFilter,
        ))
        .unwrap();
    let gamma = b"\0\0\0\x04gAMA\0\0\xb1\x8f\x0b\xfc\x61\x05";
    let source = [&plain[..33], gamma, &plain[33..], b"after the end"].concat();
    let sandbox = Sandbox::with_mod("Fen");
    sandbox
        .write("Fen/art/newt.png", &source)
        .run("pack Fen --optimize --deny-warnings")
        .exits(0)
        .says("saved");

    let shipped = sandbox.read("dist/steam_uploads/Fen/art/newt.png");
    assert!(
        shipped.len() < source.len()
            && shipped[..49] == source[..49]
            && shipped.ends_with(b"after the end")
    );
    assert_eq!(image::load_from_memory(&shipped).unwrap().as_rgba8(), Some(&picture));
    assert_eq!(sandbox.read("Fen/art/newt.png"), source);
    sandbox.run("verify dist/Fen.zip").exits(0);

    sandbox
        .write("Fen/art/newt.png", &shipped)
        .run("pack Fen --optimize")
        .exits(0)
        .says("0 bytes saved");
    sandbox.write("Fen/art/newt.png", &source).run("pack Fen").exits(0);
    assert_eq!(sandbox.read("dist/steam_uploads/Fen/art/newt.png"), source);
}
