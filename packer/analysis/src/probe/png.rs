//! Checks all of a PNG, and tells how much of it is transparent.
//!
//! To undo the rows' filters takes as long as to inflate them. Any rows of the right size give
//! pixels, and whether their alpha is the same throughout shows without that, so it is left out.

use modpacker_core::Alpha;
use png::{BitDepth, ColorType, Decoded, DecodingError, Info, StreamingDecoder, UnfilterRegion};

use super::alpha::AlphaScan;
use super::input::Input;

/// Deflate looks back no further than 32 kB, so most of this is free again after each piece.
const WINDOW: usize = 128 << 10;

pub(super) fn check(input: &mut impl Input) -> Result<Alpha, DecodingError> {
    if let Ok(Some(alpha)) = check_filtered(input) {
        return Ok(alpha);
    }

    // For all that is rare or odd, the decoder has the last word.
    input.rewind()?;
    let mut decoder = png::Decoder::new(input);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info()?;
    let mut alpha = AlphaScan::new(reader.info());
    while let Some(row) = reader.next_row()? {
        alpha.add_row(row.data());
    }
    reader.finish()?;
    Ok(alpha.finish())
}

/// `None` unless it is a plain PNG that inflates to just its rows, each with a known filter.
fn check_filtered(input: &mut impl Input) -> Result<Option<Alpha>, DecodingError> {
    let mut decoder = StreamingDecoder::new();
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    while !matches!(advance(&mut decoder, input, None)?, Decoded::ChunkBegin(_, png::chunk::IDAT)) {
    }

    let Some(mut rows) = decoder.info().and_then(FilteredRows::of) else { return Ok(None) };
    let size = WINDOW.min(rows.length * rows.left) + 2 * rows.length;
    let (mut window, mut region) = (vec![0; size], UnfilterRegion::default());
    // Where in the window the next row starts.
    let mut next = 0;
    loop {
        let decoded = advance(&mut decoder, input, Some(region.as_buf(&mut window)))?;
        while let Some(row) = window[..region.filled].get(next..next + rows.length) {
            if !rows.add(row) {
                return Ok(None);
            }
            next += rows.length;
        }
        if matches!(decoded, Decoded::ChunkComplete(png::chunk::IEND)) {
            let has_just_its_rows = rows.left == 0 && next == region.filled;
            return Ok(if has_just_its_rows { Some(rows.alpha) } else { None });
        }

        if region.filled > WINDOW * 3 / 4 {
            let done = region.available.min(next);
            window.copy_within(done..region.filled, 0);
            region.available -= done;
            region.filled -= done;
            next -= done;
        }
    }
}

fn advance(
    decoder: &mut StreamingDecoder,
    input: &mut impl Input,
    mut inflated: Option<png::UnfilterBuf>,
) -> Result<Decoded, DecodingError> {
    let bytes = input.fill_buf()?;
    if bytes.is_empty() {
        return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
    }

    let (read, decoded) = decoder.update(bytes, inflated.as_mut())?;
    input.consume(read);
    Ok(decoded)
}

struct FilteredRows {
    /// With the byte that names the filter.
    length: usize,
    left: usize,
    is_first: bool,
    /// Its pixels are four bytes, of which the last is the alpha.
    has_alpha: bool,
    /// Of the rows so far.
    alpha: Alpha,
}

impl FilteredRows {
    /// `None` for a kind of PNG that must be decoded.
    fn of(info: &Info) -> Option<Self> {
        let has_alpha = match info.color_type {
            _ if info.interlaced || info.is_animated() || info.trns.is_some() => return None,
            ColorType::Rgba if info.bit_depth == BitDepth::Eight => true,
            ColorType::Rgb | ColorType::Grayscale => false,
            _ => return None,
        };
        let (length, left) = (info.raw_row_length(), info.height as usize);
        Some(Self { length, left, is_first: true, has_alpha, alpha: Alpha::Opaque })
    }

    /// False if it is one too many, or has no filter that exists.
    fn add(&mut self, row: &[u8]) -> bool {
        let (filter, pixels) = (row[0], row[1..].as_chunks::<4>().0);
        if self.left == 0 || predicted(filter, 0, 0).is_none() {
            return false;
        }

        if self.has_alpha && self.alpha != Alpha::Mixed {
            self.alpha = self.alpha_with(filter, pixels);
        }
        self.left -= 1;
        self.is_first = false;
        true
    }

    /// A filter leaves of each byte how it differs from those to its left and above. Where all
    /// alphas are equal, that is known beforehand.
    fn alpha_with(&self, filter: u8, pixels: &[[u8; 4]]) -> Alpha {
        let (alpha, value) = match (self.is_first, pixels[0][3], self.alpha) {
            (true, 0, _) | (false, _, Alpha::Clear) => (Alpha::Clear, 0),
            _ => (Alpha::Opaque, u8::MAX),
        };
        let above = if self.is_first { 0 } else { value };
        let expected = |left| value - predicted(filter, left, above).unwrap_or(0);

        let later = expected(value);
        let differences = pixels[1..].iter().fold(0, |all, pixel| all | (pixel[3] ^ later));
        if pixels[0][3] == expected(0) && differences == 0 { alpha } else { Alpha::Mixed }
    }
}

/// What `filter` takes from a byte whose neighbours are equal, or 0 beyond the picture's edge.
fn predicted(filter: u8, left: u8, above: u8) -> Option<u8> {
    match filter {
        0 => Some(0),
        1 => Some(left),
        2 => Some(above),
        3 => Some(left.midpoint(above)),
        4 => Some(left.max(above)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use png::Filter;

    use super::*;

    /// Large enough for the window to move.
    const SIDE: usize = 200;

    fn saved(alpha: u8, odd_pixel: Option<usize>, filter: Filter) -> Vec<u8> {
        let pixel = |at: usize| {
            let alpha = if Some(at) == odd_pixel { alpha ^ 1 } else { alpha };
            [at as u8, (at / 7) as u8, 9, alpha]
        };
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIDE as u32, SIDE as u32);
        encoder.set_color(ColorType::Rgba);
        encoder.set_filter(filter);

        let pixels = Vec::from_iter((0..SIDE * SIDE).flat_map(pixel));
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        bytes
    }

    #[test]
    fn transparency_shows_through_each_filter_down_to_one_pixel() {
        use Filter::{Adaptive, Avg, NoFilter, Paeth, Sub, Up};
        for filter in [NoFilter, Sub, Up, Avg, Paeth, Adaptive] {
            for (value, alpha) in [(0, Alpha::Clear), (255, Alpha::Opaque), (128, Alpha::Mixed)] {
                let seen =
                    |odd| check_filtered(&mut Cursor::new(saved(value, odd, filter))).unwrap();
                assert_eq!(seen(None), Some(alpha), "{filter:?}");
                for odd in [0, 1, SIDE, SIDE * SIDE - 1] {
                    assert_eq!(seen(Some(odd)), Some(Alpha::Mixed), "{filter:?} {odd}");
                }
            }
        }
    }

    #[test]
    fn a_row_with_an_unknown_filter_or_a_missing_row_is_refused() {
        let with_rows = |rows: &[u8]| {
            let mut deflated = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
            std::io::Write::write_all(&mut deflated, rows).unwrap();

            let mut bytes = Vec::new();
            let mut writer = png::Encoder::new(&mut bytes, 1, 2).write_header().unwrap();
            writer.write_chunk(png::chunk::IDAT, &deflated.finish().unwrap()).unwrap();
            writer.finish().unwrap();
            check(&mut Cursor::new(bytes)).ok()
        };
        assert_eq!(with_rows(&[0, 7, 4, 7]), Some(Alpha::Opaque));
        assert_eq!(with_rows(&[0, 7, 5, 7]), None);
        assert_eq!(with_rows(&[0, 7]), None);
    }
}
