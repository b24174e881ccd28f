//! Atlases: every pixel comes back, whatever the pictures and the settings.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, Rgba};
use modpacker_format::Layers;
use proptest::prelude::*;

use crate::sandbox::{Sandbox, seeded};

/// Noise within a transparent border. Each eighth pixel is transparent, and has a colour.
fn picture(seed: u16, (width, height, border): (u32, u32, u32), is_deep: bool) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let noise = (x * 7919 + y * 104_729 + u32::from(seed) * 611) as u16;
        let is_inside =
            (border..border + width).contains(&x) && (border..border + height).contains(&y);
        Rgba(if is_inside {
            [noise, !noise, 9, if noise % 8 == 7 { 0 } else { 0xffff }]
        } else {
            [0; 4]
        })
    };
    let deep = DynamicImage::from(ImageBuffer::from_fn(width + 2 * border, height + border, pixel));
    let mut png = Cursor::new(Vec::new());
    if is_deep { deep } else { deep.into_rgba8().into() }
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}

fn with_atlas(settings: &str, count: u16) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pond/game.toml", format!("[atlases.ui]\nfiles = 'art/*.png'\n{settings}"));
    for seed in 0..count {
        sandbox.write(&format!("Pond/art/{seed}.png"), picture(seed, (9, 7, 2), false));
    }
    sandbox
}

fn packed(sandbox: &Sandbox) -> Layers {
    sandbox.run("pack Pond --out out").exits(0);
    Layers::open(sandbox.path("out/Pond.pack")).unwrap()
}

proptest! {
    #![proptest_config(seeded(16))]
    #[test]
    fn every_pixel_comes_back_and_edges_are_extruded(
        pictures in prop::collection::vec(((1..30u32, 1..30u32, 0..4u32), prop::bool::weighted(0.1)), 1..30),
        (extrude, padding, power_of_two) in (0..3u32, 0..3u32, any::<bool>()),
    ) {
        let settings = format!("max_size = 64\nextrude = {extrude}\npadding = {padding}\npower_of_two = {power_of_two}");
        let sandbox = with_atlas(&settings, 0);
        for (seed, (size, is_deep)) in (0..).zip(&pictures) {
            sandbox.write(&format!("Pond/art/{seed}.png"), picture(seed, *size, *is_deep));
        }
        let layers = packed(&sandbox);
        let decode = |png: Vec<u8>| image::load_from_memory(&png).unwrap().into_rgba16();
        for seed in 0..pictures.len() {
            let path = format!("art/{seed}.png");
            let (frame, source) = (layers.frame(&path).unwrap(), decode(sandbox.read(&format!("Pond/{path}"))));
            let page = decode(layers.file(&frame.page).unwrap());
            prop_assert!(layers.file(&path).is_err() && page.width().max(page.height()) <= 64);
            prop_assert!(!power_of_two || page.width().is_power_of_two() && page.height().is_power_of_two());
            prop_assert_eq!((frame.full_width, frame.full_height), source.dimensions());
            for (x, y, pixel) in source.enumerate_pixels() {
                let (x, y) = (x.wrapping_sub(frame.left), y.wrapping_sub(frame.top));
                if x < frame.width && y < frame.height {
                    prop_assert_eq!(page.get_pixel(frame.x + x, frame.y + y), pixel);
                } else {
                    prop_assert_eq!(pixel[3], 0);
                }
            }
            prop_assert_eq!(page.get_pixel(frame.x - extrude, frame.y - extrude), page.get_pixel(frame.x, frame.y));
        }
    }
}

#[test]
fn equal_pictures_are_stored_once_on_a_page_that_is_cropped() {
    let sandbox = with_atlas("ship_sources = true", 1);

    sandbox.write("Pond/art/copy.png", sandbox.read("Pond/art/0.png"));
    let layers = packed(&sandbox);
    let frame = layers.frame("art/copy.png").unwrap();
    assert_eq!((&frame, frame.left, frame.width), (&layers.frame("art/0.png").unwrap(), 2, 9));
    let page = image::load_from_memory(&layers.file(&frame.page).unwrap()).unwrap();
    assert_eq!((page.width(), page.height(), layers.paths().count()), (11, 9, 3));
}

#[test]
fn a_cached_atlas_equals_a_fresh_one_and_the_diff_names_the_picture() {
    let sandbox = with_atlas("max_size = 40", 20);
    packed(&sandbox);
    sandbox.write("old.pack", sandbox.read("out/Pond.pack"));
    sandbox.write("Pond/art/7.png", picture(99, (12, 20, 0), false));
    packed(&sandbox);
    sandbox.run("pack Pond --out fresh --no-cache -j 1").exits(0);
    assert_eq!(sandbox.release("out/Pond"), sandbox.release("fresh/Pond"));
    let diff = sandbox.run("diff old.pack out/Pond.pack --format json").exits(0).json();
    assert_eq!(
        Vec::from_iter(diff["records"].as_array().unwrap().iter().map(|it| &it["id"])),
        ["art/7.png"]
    );
    sandbox.run("pack Pond --out small --optimize").exits(0);
    sandbox.run("report Pond --out site").exits(0);
    assert!(sandbox.text("site/atlases.html").contains("% full"));
}

#[test]
fn a_picture_that_is_too_large_or_loses_its_gamma_is_named() {
    let sandbox = with_atlas("max_size = 16", 1);
    sandbox
        .write("Pond/art/big.png", picture(1, (15, 3, 0), false))
        .write("Pond/art/airy.png", picture(1, (3, 3, 30), false));
    let mut png = sandbox.read("Pond/art/0.png");
    png.splice(33..33, *b"\0\0\0\x04gAMA\0\x01\x86\xa0\x31\xe8\x96\x5f");
    let findings = sandbox
        .write("Pond/art/linear.png", png)
        .run("check Pond --format json")
        .exits(1)
        .findings();
    assert_eq!(
        findings,
        ["art/big.png:1 error[too-large-for-atlas]", "art/linear.png:1 note[atlas-loses]"]
    );
}
