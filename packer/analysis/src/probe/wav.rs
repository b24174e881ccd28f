use std::io::{self, Read, SeekFrom};

use modpacker_core::{Content, Format};

use super::input::{Input, audio, broken, cut_short, le16, le32, take};

const EXTENSIBLE: u16 = 0xfffe;

pub(super) fn probe(input: &mut impl Input, size: u64) -> io::Result<Content> {
    let mut position = 12;
    let (mut format, mut stated_samples) = (Vec::new(), None);
    loop {
        input.seek(SeekFrom::Start(position))?;
        let chunk: [u8; 8] = take(input)?;
        let length = u64::from(le32(&chunk, 4));
        position += 8;
        if chunk.starts_with(b"fmt ") {
            format.clear();
            input.by_ref().take(length.clamp(16, 40)).read_to_end(&mut format)?;
        } else if chunk.starts_with(b"fact") {
            stated_samples =
                Some(u64::from(le32(&take::<4>(input)?, 0))).filter(|count| *count > 0);
        } else if chunk.starts_with(b"data") {
            if format.is_empty() {
                return broken("it does not say how its sound is encoded");
            }
            let present = size.saturating_sub(position);
            // A recorder that writes to a pipe cannot know the length, and claims the most it can.
            let length = if length >= 0x7fff_0000 { present.min(length) } else { length };
            return if length > present {
                cut_short()
            } else {
                Ok(sound(&format, length, stated_samples))
            };
        }
        position += length.next_multiple_of(2);
    }
}

/// The header's bytes a second are not used: for coded sound, some encoders write anything there.
fn sound(format: &[u8], bytes: u64, stated_samples: Option<u64>) -> Content {
    let blocks = bytes.checked_div(le16(format, 12).into());
    let tag = match le16(format, 0) {
        EXTENSIBLE if format.len() > 25 => le16(format, 24),
        tag => tag,
    };
    // The extensible header has something else where the samples of a block would stand.
    let by_blocks = match le16(format, 0) {
        EXTENSIBLE => None,
        _ => blocks.map(|blocks| blocks * u64::from(le16(format, 18))),
    };
    let (codec, samples) = match tag {
        1 | 3 | EXTENSIBLE => ("pcm", blocks),
        6 | 7 => ("g711", blocks),
        2 | 0x11 => ("adpcm", stated_samples.or(by_blocks).filter(|count| *count > 0)),
        0x55 => ("mp3", stated_samples),
        _ => ("other", stated_samples),
    };
    audio(Format::Wav, codec, samples.map(|samples| (samples, le32(format, 4))))
}
