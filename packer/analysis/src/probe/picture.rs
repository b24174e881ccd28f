use std::io::{self, SeekFrom};

use modpacker_core::{Alpha, Content, Format};

use super::input::{Input, broken, cut_short, field, le16, le32, take};
use super::texture;

/// The largest texture that common graphics cards take is 16,384 pixels square.
const MAX_PIXELS: u64 = 16_384 * 16_384;
const MAX_SIDE: u32 = 65_535;
const UNDECODABLE: &str = "its pixels cannot be decoded";
/// A PNG is checked row by row. The others need all their pixels in memory, so larger ones get
/// the check of their structure alone.
const MAX_PIXELS_IN_MEMORY: u64 = 16 << 20;

pub(super) fn probe(
    format: Format,
    input: &mut impl Input,
    size: u64,
    decode: bool,
) -> io::Result<Content> {
    let (width, height) = match format {
        Format::Png => {
            let header: [u8; 24] = take(input)?;
            if !header.starts_with(b"\x89PNG\r\n\x1a\n") {
                return broken("its line ends were converted as if it were text, perhaps by git");
            }
            (u32::from_be_bytes(field(&header, 16)), u32::from_be_bytes(field(&header, 20)))
        }
        Format::Jpeg => jpeg(input)?,
        Format::Bmp => bmp(input, size)?,
        Format::WebP => texture::webp(input, size)?,
        Format::Tga => texture::tga(input, size)?,
        Format::Qoi => texture::qoi(input)?,
        Format::Dds => texture::dds(input, size)?,
        Format::Ktx2 => texture::ktx2(input, size)?,
        Format::Aseprite => texture::aseprite(input, size)?,
        _ => take::<10>(input).map(|header| (le16(&header, 6).into(), le16(&header, 8).into()))?,
    };
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return broken("it has no pixels");
    }
    if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE {
        let limit = format!(
            "{width}×{height} pixels, past the limit of 16,384×16,384 in area and 65,535 on a side"
        );
        return Ok(Content::Oversized { limit });
    }
    input.rewind()?;
    let mut alpha = if format == Format::Jpeg { Alpha::Opaque } else { Alpha::Mixed };
    match format {
        Format::Png => {
            alpha = super::png::check(input).map_err(|error| match error {
                png::DecodingError::IoError(error) => error,
                // The decoder's own words are for programmers.
                other if other.to_string().contains("CRC") => {
                    io::Error::other("a part of it does not match its checksum")
                }
                _ => io::Error::other(UNDECODABLE),
            })?
        }
        _ if (decode || format == Format::Gif) && pixels <= MAX_PIXELS_IN_MEMORY => {
            decode_whole(format, input)?
        }
        _ => {}
    }
    Ok(Content::Picture { format, width, height, alpha })
}

fn decode_whole(format: Format, input: &mut impl Input) -> io::Result<()> {
    match crate::images::read(input, format) {
        Ok(_) => Ok(()),
        Err(image::ImageError::IoError(error)) => Err(error),
        // A variant that the decoder lacks is not thereby broken.
        Err(image::ImageError::Unsupported(_)) => Ok(()),
        Err(_) => broken(UNDECODABLE),
    }
}

/// Walks the markers to the one that ends the picture. Decoders paint a cut JPEG grey in silence.
fn jpeg(input: &mut impl Input) -> io::Result<(u32, u32)> {
    let mut size = None;
    loop {
        input.skip_until(0xff)?;
        let mut marker = 0xff;
        while marker == 0xff {
            [marker] = take(input)?;
        }
        match marker {
            0xd9 => return size.map_or_else(|| broken("it holds no picture"), Ok),
            // A stuffed byte, and the markers that have no body.
            0x00 | 0x01 | 0xd0..=0xd8 => {}
            _ => {
                let mut rest = i64::from(u16::from_be_bytes(take(input)?).saturating_sub(2));
                if matches!(marker, 0xc0..=0xcf)
                    && !matches!(marker, 0xc4 | 0xc8 | 0xcc)
                    && rest >= 5
                {
                    let frame: [u8; 5] = take(input)?;
                    let side = |at| u16::from_be_bytes(field(&frame, at)).into();
                    size.get_or_insert((side(3), side(1)));
                    rest -= 5;
                }
                input.seek_relative(rest)?;
            }
        }
    }
}

fn bmp(input: &mut impl Input, size: u64) -> io::Result<(u32, u32)> {
    let start: [u8; 26] = take(input)?;
    let pixels_at = u64::from(le32(&start, 10));
    let (width, height, bits, compression, declared) = if le32(&start, 14) == 12 {
        (le16(&start, 18).into(), le16(&start, 20).into(), le16(&start, 24), 0, 0)
    } else {
        let more: [u8; 12] = take(input)?;
        let side = |at| i32::from_le_bytes(field(&start, at)).unsigned_abs();
        (side(18), side(22), le16(&more, 2), le32(&more, 4), u64::from(le32(&more, 8)))
    };
    let whole = if matches!(compression, 0 | 3) {
        let row = (u64::from(width) * u64::from(bits)).div_ceil(32) * 4;
        // Some programs leave out the last row's padding.
        row.saturating_mul(height.into()).saturating_add(pixels_at) <= size + 3
    } else {
        // Run-length data closes with an end mark, and its declared length may be 0 or wrong.
        input.seek(SeekFrom::End(-2))?;
        declared > 0 && pixels_at + declared <= size || pixels_at < size && take(input)? == [0, 1]
    };
    if whole { Ok((width, height)) } else { cut_short() }
}
