use std::io::{self, SeekFrom};

use modpacker_games::{Content, Format};

use super::{Input, audio, broken, cut_short, le16, le32, take};

pub(super) fn probe(input: &mut impl Input, size: u64) -> io::Result<Content> {
    let mut position = 12;
    let mut format = None;
    loop {
        input.seek(SeekFrom::Start(position))?;
        let chunk: [u8; 8] = take(input)?;
        let length = le32(&chunk, 4);
        position += 8;
        if chunk.starts_with(b"fmt ") {
            format = Some(take::<16>(input)?);
        } else if chunk.starts_with(b"data") {
            let Some(format) = format else {
                return broken("it does not say how its sound is coded");
            };
            let present = size.saturating_sub(position);
            // A recorder that writes to a pipe cannot know the length, and claims the most it can.
            let length =
                if length >= 0x7fff_0000 { present.min(length.into()) } else { length.into() };
            let codec = match le16(&format, 0) {
                1 | 3 | 0xfffe => "pcm",
                2 | 0x11 => "adpcm",
                6 | 7 => "g711",
                0x55 => "mp3",
                _ => "other",
            };
            let bytes_a_second = le32(&format, 8);
            return if length > present {
                cut_short()
            } else {
                Ok(audio(Format::Wav, codec, Some((length, bytes_a_second))))
            };
        }
        position += u64::from(length).next_multiple_of(2);
    }
}
