//! The headers of the picture formats that engines use besides the usual four. Each function
//! gives the width and the height, and fails for a file that is cut short.

use std::io::{self, SeekFrom};

use super::input::{Input, broken, cut_short, field, le16, le32, take};

type Size = io::Result<(u32, u32)>;

fn if_whole(is_whole: bool, width: u32, height: u32) -> Size {
    if is_whole { Ok((width, height)) } else { cut_short() }
}

pub(super) fn webp(input: &mut impl Input, size: u64) -> Size {
    let header: [u8; 25] = take(input)?;
    let (width, height) = if header[12..16] == *b"VP8L" {
        let sides = le32(&header, 21);
        ((sides & 0x3fff) + 1, (sides >> 14 & 0x3fff) + 1)
    } else {
        let header = [&header[..], &take::<5>(input)?].concat();
        match &header[12..16] {
            b"VP8 " => (le32(&header, 26) & 0x3fff, u32::from(le16(&header, 28) & 0x3fff)),
            b"VP8X" => ((le32(&header, 23) >> 8) + 1, (le32(&header, 26) >> 8) + 1),
            _ => return broken("it holds no picture"),
        }
    };
    if_whole(u64::from(le32(&header, 4)) + 8 <= size, width, height)
}

/// TGA has no signature, so this only says that a header is not impossible.
pub(super) fn may_be_tga(head: &[u8]) -> bool {
    let is_grey = matches!(head, [_, _, 3 | 11, ..]);
    let is_depth = |bits: &u8| [8, 15, 16, 24, 32].contains(bits) || is_grey && *bits == 1;
    matches!(head, [_, 0 | 1, 1..=3 | 9..=11, ..]) && head.get(16).is_none_or(is_depth)
}

pub(super) fn tga(input: &mut impl Input, size: u64) -> Size {
    let header: [u8; 18] = take(input)?;
    let (width, height) = (le16(&header, 12), le16(&header, 14));
    let pixels = u64::from(width) * u64::from(height);
    // In black and white, eight pixels are stored as one.
    let stored = if header[16] == 1 { pixels.div_ceil(8) } else { pixels };
    let bytes_each = u64::from(header[16].div_ceil(8));

    // A run has at most 128 pixels.
    let least = match header[2] {
        1..=3 => stored * bytes_each,
        _ => stored.div_ceil(128) * (bytes_each + 1),
    };
    if_whole(18 + u64::from(header[0]) + least <= size, width.into(), height.into())
}

pub(super) fn qoi(input: &mut impl Input) -> Size {
    let header: [u8; 22] = take(input)?;
    let side = |at| u32::from_be_bytes(field(&header, at));

    input.seek(SeekFrom::End(-8))?;
    if_whole(take(input)? == [0, 0, 0, 0, 0, 0, 0, 1], side(4), side(8))
}

/// Only its largest picture is known to be there.
pub(super) fn dds(input: &mut impl Input, size: u64) -> Size {
    const HAS_FOUR_CC: u32 = 4;
    let header: [u8; 128] = take(input)?;
    let (width, height) = (le32(&header, 16), le32(&header, 12));

    let bits_each = match &header[84..88] {
        _ if le32(&header, 80) & HAS_FOUR_CC == 0 => le32(&header, 88),
        b"DXT1" | b"ATI1" | b"BC4U" | b"BC4S" => 4,
        b"DXT2" | b"DXT3" | b"DXT4" | b"DXT5" | b"ATI2" | b"BC5U" | b"BC5S" => 8,
        b"DX10" => match le32(&take::<20>(input)?, 0) {
            // BC1 and BC4, then the other block formats, then four channels of a byte each.
            70..=72 | 79..=81 => 4,
            73..=78 | 82..=84 | 94..=99 => 8,
            27..=32 | 87 | 88 | 90..=93 => 32,
            _ => 0,
        },
        _ => 0,
    };
    let bits = u128::from(width) * u128::from(height) * u128::from(bits_each);
    if_whole(128 + bits / 8 <= size.into(), width, height)
}

pub(super) fn ktx2(input: &mut impl Input, size: u64) -> Size {
    const MAX_LEVELS: u32 = 32;
    let header: [u8; 80] = take(input)?;

    let mut is_whole = true;
    for _ in 0..le32(&header, 40).clamp(1, MAX_LEVELS) {
        let level: [u8; 24] = take(input)?;
        let number = |at| u64::from_le_bytes(field(&level, at));
        is_whole &= number(0).saturating_add(number(8)) <= size;
    }
    // A texture of one dimension has the height 0.
    if_whole(is_whole, le32(&header, 20), le32(&header, 24).max(1))
}

pub(super) fn aseprite(input: &mut impl Input, size: u64) -> Size {
    let header: [u8; 128] = take(input)?;
    if_whole(u64::from(le32(&header, 0)) <= size, le16(&header, 8).into(), le16(&header, 10).into())
}
