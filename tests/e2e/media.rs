//! Pictures and sounds made to order.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

/// Makes what a case file asks for in `<…>`. `tests/cases/README.md` lists the recipes.
pub(crate) fn make(recipe: &str) -> Vec<u8> {
    if let Some(whole) = recipe.strip_prefix("cut ") {
        let bytes = make(whole);
        return bytes[..bytes.len() * 3 / 4].to_vec();
    }
    let (kind, detail) = recipe.split_once(' ').unwrap_or((recipe, ""));
    let number = || detail.parse::<u32>().unwrap();
    match kind {
        "wav" => wav(number()),
        "vorbis" | "opus" | "vorbis+theora" => ogg(kind, number()),
        "mp3" => mp3(number()),
        "midi" => {
            b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0c\0\x90\x3c\x40\x60\x80\x3c\0\0\xff\x2f\0"
                .into()
        }
        "zeros" => vec![0; number() as usize],
        "hex" => {
            detail.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
        }
        _ => {
            let (width, height) =
                detail.split_once('x').unwrap_or_else(|| panic!("unknown recipe `{recipe}`"));
            let (width, height) = (width.parse().unwrap(), height.parse().unwrap());
            match kind {
                "clear" => transparent(width, height, 0),
                "cutout" => transparent(width, height, 255),
                _ => picture(ImageFormat::from_extension(kind).unwrap(), width, height),
            }
        }
    }
}

fn picture(format: ImageFormat, width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = RgbImage::from_fn(width, height, |x, y| {
        Rgb([(x * 37) as u8, (y * 59) as u8, (x * y) as u8])
    });
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG that is transparent, but for a last pixel of this `alpha`.
fn transparent(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    let (mut picture, mut bytes) = (RgbaImage::new(width, height), Cursor::new(Vec::new()));
    picture.put_pixel(width - 1, height - 1, Rgba([9, 9, 9, alpha]));
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn wav(ms: u32) -> Vec<u8> {
    let samples = ms * 8;
    let mut bytes = [b"RIFF", &(36 + samples).to_le_bytes()[..], b"WAVEfmt "].concat();
    bytes.extend([16, 0x0001_0001, 8000, 8000, 0x0008_0001].map(u32::to_le_bytes).as_flattened());
    bytes.extend([b"data", &samples.to_le_bytes()[..]].concat());
    bytes.extend((0..samples).map(|sample| (sample * 9) as u8));
    bytes
}

/// Silent frames of 24 ms.
fn mp3(ms: u32) -> Vec<u8> {
    [&[0xff, 0xfb, 0x14, 0xc0][..], &[0; 92]].concat().repeat(ms as usize / 24)
}

/// The pages of an Ogg file, with a real first header and no real sound.
fn ogg(kind: &str, ms: u32) -> Vec<u8> {
    let first = match kind {
        "opus" => [&b"OpusHead\x01\x01\0\0"[..], &[0; 7]].concat(),
        _ => [&b"\x01vorbis\0\0\0\0\x01"[..], &48_000u32.to_le_bytes(), &[0; 14]].concat(),
    };
    let mut pages = vec![page(1, 2, 0, &first)];
    if kind.ends_with("theora") {
        pages.extend([page(2, 2, 0, b"\x80theora"), page(2, 4, 1, &[0; 9])]);
    }
    pages.push(page(1, 4, u64::from(ms) * 48, &[7; 200]));
    pages.concat()
}

pub(crate) fn page(serial: u32, flags: u8, samples: u64, packet: &[u8]) -> Vec<u8> {
    let lengths = [1, packet.len() as u8];
    let mut page = [
        &b"OggS\0"[..],
        &[flags],
        &samples.to_le_bytes(),
        &serial.to_le_bytes(),
        &[0; 8],
        &lengths,
        packet,
    ]
    .concat();
    let crc = page.iter().fold(0u32, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte) << 24, |crc, _| {
            crc << 1 ^ if crc >> 31 == 1 { 0x04c1_1db7 } else { 0 }
        })
    });
    page[22..26].copy_from_slice(&crc.to_le_bytes());
    page
}
