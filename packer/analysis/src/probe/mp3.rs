use std::io::{self, SeekFrom};

use modpacker_core::{Content, Format};
use symphonia_bundle_mp3::MpaReader;
use symphonia_core::errors::Error;
use symphonia_core::formats::FormatReader;
use symphonia_core::io::{MediaSourceStream, ReadOnlySource};

use super::input::{Input, audio, broken, cut_short, take};

/// Counts the frames, since only some files state their length.
pub(super) fn probe(input: &mut impl Input, start: u64) -> io::Result<Content> {
    input.seek(SeekFrom::Start(start))?;
    let header: [u8; 10] = take(input)?;
    let tag = header[6..].iter().fold(0, |length, byte| length << 7 | u64::from(byte & 0x7f));
    input.seek(SeekFrom::Start(start + if header.starts_with(b"ID3") { tag + 10 } else { 0 }))?;
    if input.fill_buf()?.iter().all(|byte| *byte == 0) && input.fill_buf()?.len() < 4096 {
        return broken("it holds no audio");
    }

    let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(input)), Default::default());
    let Ok(mut reader) = MpaReader::try_new(stream, Default::default()) else {
        // The reader knows no free bit rate, and a tag may stand before other formats too.
        return Ok(Content::Unchecked(Format::Mp3));
    };
    let track = reader.tracks().first();
    let rate =
        track.and_then(|track| track.codec_params.as_ref()?.audio()?.sample_rate).unwrap_or(0);
    let stated = track.and_then(|track| track.num_frames);
    let mut samples = 0;
    loop {
        match reader.next_packet() {
            Ok(Some(packet)) => samples += packet.dur.get(),
            Err(Error::IoError(error)) if error.raw_os_error().is_some() => return Err(error),
            _ => break,
        }
    }
    // The stated length may be off by a frame or two.
    if samples == 0 || stated.is_some_and(|stated| stated > samples + u64::from(rate) / 10) {
        return cut_short();
    }
    Ok(audio(Format::Mp3, "mp3", Some((samples, rate))))
}
