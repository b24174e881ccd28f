use std::io::{self, SeekFrom};

use modpacker_core::{Content, Format};

use super::input::{Input, audio, cut_short, field, take};

/// Checks that every track that the header promises is there.
pub(super) fn probe(input: &mut impl Input, size: u64) -> io::Result<Content> {
    // In a RIFF wrapper, the file proper starts after 20 bytes.
    let mut position = if input.fill_buf()?.starts_with(b"RIFF") { 20 } else { 0 };
    input.seek(SeekFrom::Start(position))?;
    let tracks = u16::from_be_bytes(field(&take::<14>(input)?, 10));
    for _ in 0..=tracks {
        input.seek(SeekFrom::Start(position))?;
        position += 8 + u64::from(u32::from_be_bytes(field(&take::<8>(input)?, 4)));
    }
    if position > size { cut_short() } else { Ok(audio(Format::Midi, "midi", None)) }
}
