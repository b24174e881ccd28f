//! Finds the part of a song that its author has marked to repeat.

use std::ops::Range;

use modpacker_core::{Content, Format};

use super::input::le32;
use super::{id3, ogg};

/// A loop may end this much after the song, since an encoder adds and drops a few frames.
const SLACK_MS: u64 = 100;

/// What a file says of its loop.
#[derive(Default)]
struct LoopMarks {
    /// Samples a second.
    rate: u32,
    /// Names and values, as they are written.
    tags: Vec<(String, String)>,
    /// In samples, from a WAV's `smpl` chunk.
    sampler: Option<Range<u64>>,
}

/// In milliseconds. The error says why the marks cannot be right.
pub(crate) fn loop_ms(bytes: &[u8], content: &Content) -> Result<Option<Range<u64>>, String> {
    let Content::Audio { format, length_ms: Some(whole), .. } = content else { return Ok(None) };
    let marks = match format {
        Format::Ogg => in_ogg(bytes),
        Format::Mp3 => in_mp3(bytes),
        Format::Wav => in_wav(bytes),
        _ => LoopMarks::default(),
    };
    if marks.rate == 0 {
        return Ok(None);
    }

    let start = marks.seconds(&["LOOPSTART", "LOOPBEGIN"])?;
    let length = marks.seconds(&["LOOPLENGTH", "LOOPLEN"])?;
    // A length or an end of 0 is how some programs say "to the end".
    let end = match (length, marks.seconds(&["LOOPEND"])?) {
        (Some(length), _) if length > 0.0 => Some(start.unwrap_or(0.0) + length),
        (_, Some(end)) if end > 0.0 => Some(end),
        _ => None,
    };

    let ms = |seconds: f64| (seconds * 1000.0).round() as u64;
    let of_samples = |samples: u64| ms(samples as f64 / f64::from(marks.rate));
    let (start, end) = match (marks.sampler.clone(), start, end) {
        (Some(samples), ..) => (of_samples(samples.start), of_samples(samples.end)),
        (None, None, None) => return Ok(None),
        (None, start, end) => (start.map_or(0, ms), end.map_or(*whole, ms)),
    };
    if start >= end.min(*whole) || end > whole.saturating_add(SLACK_MS) {
        return Err(format!("it would run from {start} to {end} ms, in a song of {whole} ms"));
    }
    Ok(Some(start..end.min(*whole)))
}

impl LoopMarks {
    /// The time in the first tag with one of these `names`, whatever its case and its signs.
    fn seconds(&self, names: &[&str]) -> Result<Option<f64>, String> {
        let is_named = |name: &str| {
            let letters = name.replace(|c: char| !c.is_alphanumeric(), "");
            names.iter().any(|known| known.eq_ignore_ascii_case(&letters))
        };
        // A tag editor leaves an empty tag behind when its value is deleted.
        let mut filled = self.tags.iter().filter(|(_, value)| !value.trim().is_empty());
        let Some((name, value)) = filled.find(|(name, _)| is_named(name)) else {
            return Ok(None);
        };

        // A whole number counts samples. A time has a colon or a dot, as `1:07.5` does.
        let value = value.trim();
        if let Ok(samples) = value.parse::<u64>() {
            return Ok(Some(samples as f64 / f64::from(self.rate)));
        }
        let part = |part: &str| part.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
        let time = value.split(':').try_fold(0.0, |total, text| Some(total * 60.0 + part(text)?));
        time.map(Some).ok_or_else(|| format!("its tag {name} is neither samples nor a time"))
    }
}

fn in_ogg(bytes: &[u8]) -> LoopMarks {
    let Some((rate, packet)) = ogg::rate_and_comments(bytes) else { return LoopMarks::default() };
    let starts: [&[u8]; 2] = [b"\x03vorbis", b"OpusTags"];
    let mut rest = starts.iter().find_map(|start| packet.strip_prefix(*start)).unwrap_or_default();

    // The encoder's name and the count of the comments come first.
    sized(&mut rest);
    rest = rest.get(4..).unwrap_or_default();
    let comments = std::iter::from_fn(|| sized(&mut rest)).map(String::from_utf8_lossy);
    let tag = |comment: &str| comment.split_once('=').map(|(a, b)| (a.to_owned(), b.to_owned()));
    LoopMarks { rate, tags: comments.filter_map(|comment| tag(&comment)).collect(), sampler: None }
}

/// Takes a length, and as many bytes.
fn sized<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = le32(rest.split_off(..4)?, 0);
    rest.split_off(..length as usize)
}

fn in_mp3(bytes: &[u8]) -> LoopMarks {
    let (tags, audio) = id3::user_texts(bytes);
    let rate_of_frame = |header: &[u8]| {
        let is_layer_3 = header[0] == 0xff && header[1] & 0xe6 == 0xe2;
        let full = [44_100, 48_000, 32_000].get(usize::from(header[2] >> 2 & 3))?;
        // MPEG 2 has half the rates of MPEG 1, and MPEG 2.5 a quarter.
        let divisor = [Some(4), None, Some(2), Some(1)][usize::from(header[1] >> 3 & 3)]?;
        if is_layer_3 { Some(full / divisor) } else { None }
    };
    LoopMarks { rate: audio.windows(3).find_map(rate_of_frame).unwrap_or(0), tags, sampler: None }
}

fn in_wav(bytes: &[u8]) -> LoopMarks {
    let (mut marks, mut rest) = (LoopMarks::default(), bytes.get(12..).unwrap_or_default());
    while let Some(name) = rest.split_off(..4)
        && let Some(chunk) = sized(&mut rest)
    {
        match name {
            b"fmt " => marks.rate = le32(chunk, 4),
            // The count of loops, and the first and the last sample of the first one.
            b"smpl" if le32(chunk, 28) > 0 && chunk.len() >= 52 => {
                marks.sampler = Some(u64::from(le32(chunk, 44))..u64::from(le32(chunk, 48)) + 1);
            }
            b"id3 " | b"ID3 " => marks.tags = id3::user_texts(chunk).0,
            _ => {}
        }
        rest = rest.get(chunk.len() % 2..).unwrap_or_default();
    }
    marks
}
