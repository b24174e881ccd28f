//! Checks all of a PNG, and decodes only as many of its rows as it takes to tell its transparency.

use modpacker_core::Alpha;
use png::{Decoded, DecodingError, Reader, StreamingDecoder, UnfilterRegion, chunk};

use super::alpha::Survey;
use super::input::Input;

/// Deflate looks back no further than 32 kB, so most of this is free again after each piece.
const WINDOW: usize = 128 << 10;
const LAST_FILTER: u8 = 4;
/// The decoder has inflated a smaller picture before it gives the first row.
const FEW_BYTES: usize = 16 << 10;

pub(super) fn check(input: &mut impl Input) -> Result<Alpha, DecodingError> {
    let mut reader = open(input)?;
    let info = reader.info();
    let (row_length, rows) = (info.raw_row_length(), info.height as usize);
    let is_plain = !info.interlaced && !info.is_animated();

    let mut survey = Survey::new(info);
    let mut rows_left = rows;
    while !survey.is_settled()
        && let Some(row) = reader.next_row()?
    {
        survey.add_row(row.data());
        rows_left = rows_left.saturating_sub(1);
    }

    // To inflate it all again pays only while most of it is still ahead.
    if !is_plain || rows_left < rows / 2 || rows_left * row_length < FEW_BYTES {
        decode_the_rest(reader)?;
        return Ok(survey.finish());
    }

    input.rewind()?;
    if !has_sound_rows(input, row_length, rows).unwrap_or(false) {
        // What is odd may still be shown, and the decoder has the last word.
        input.rewind()?;
        decode_the_rest(open(input)?)?;
    }
    Ok(survey.finish())
}

fn open<I: Input>(input: &mut I) -> Result<Reader<&mut I>, DecodingError> {
    let mut decoder = png::Decoder::new(input);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.read_info()
}

fn decode_the_rest(mut reader: Reader<impl Input>) -> Result<(), DecodingError> {
    while reader.next_row()?.is_some() {}
    reader.finish()
}

/// Whether it is whole, and inflates to just these rows, each with a known filter. Any such rows
/// give pixels, so the filters need not be undone.
fn has_sound_rows(
    input: &mut impl Input,
    row_length: usize,
    rows: usize,
) -> Result<bool, DecodingError> {
    let mut decoder = StreamingDecoder::new();
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let (mut window, mut region) = (vec![0; WINDOW], UnfilterRegion::default());
    // Where in the window the next row starts.
    let (mut next_row, mut rows_seen) = (0, 0);
    loop {
        let bytes = input.fill_buf()?;
        if bytes.is_empty() {
            return Ok(false);
        }
        let (read, decoded) = decoder.update(bytes, Some(&mut region.as_buf(&mut window)))?;
        input.consume(read);

        while next_row < region.filled {
            if window[next_row] > LAST_FILTER || rows_seen == rows {
                return Ok(false);
            }
            next_row += row_length;
            rows_seen += 1;
        }
        if matches!(decoded, Decoded::ChunkComplete(chunk::IEND)) {
            return Ok(rows_seen == rows && next_row == region.filled);
        }

        if region.filled > WINDOW * 3 / 4 {
            let done = std::mem::take(&mut region.available);
            window.copy_within(done..region.filled, 0);
            region.filled -= done;
            next_row -= done;
        }
    }
}
