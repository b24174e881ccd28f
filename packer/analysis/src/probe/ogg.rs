//! Walks an Ogg file's pages. A player skips a damaged page, a cut end and an extra stream in
//! silence, and those are what we are looking for.

use std::io;

use modpacker_core::{Content, Format};

use super::input::{Input, audio, broken, field, le16, le32, take};

const FIRST_PAGE: u8 = 2;
const LAST_PAGE: u8 = 4;
const MAX_STREAMS: usize = 64;
const UNKNOWN: &str = "of an unknown kind";

struct Stream {
    serial: u32,
    codec: &'static str,
    /// Samples a second; 0 if it is no audio.
    rate: u32,
    skipped_samples: u64,
    samples: u64,
    ended: bool,
}

pub(super) fn probe(input: &mut impl Input) -> io::Result<Content> {
    let mut streams: Vec<Stream> = Vec::new();
    let mut body = Vec::new();
    // Tags that a program appended after the last page are no fault.
    while streams.is_empty()
        || streams.iter().any(|stream| !stream.ended)
        || input.fill_buf()?.starts_with(b"OggS")
    {
        let mut header: [u8; 27] = take(input)?;
        let segments = usize::from(header[26]);
        body.resize(segments, 0);
        input.read_exact(&mut body)?;
        body.resize(segments + body.iter().map(|&length| usize::from(length)).sum::<usize>(), 0);
        input.read_exact(&mut body[segments..])?;

        let checksum = le32(&header, 22);
        header[22..26].fill(0);
        if page_checksum(&header, &body) != checksum {
            return broken("a page does not match its checksum");
        }
        let serial = le32(&header, 14);
        if header[5] & FIRST_PAGE != 0 && streams.len() < MAX_STREAMS {
            streams.push(Stream::starting_with(serial, &body[segments..]));
        }
        if let Some(stream) = streams.iter_mut().rfind(|stream| stream.serial == serial) {
            stream.samples =
                i64::from_le_bytes(field(&header, 6)).try_into().unwrap_or(stream.samples);
            stream.ended |= header[5] & LAST_PAGE != 0;
        }
        // Some encoders never mark the last page, and players take the end of the file for it.
        if input.fill_buf()?.is_empty()
            && streams.iter().any(|stream| stream.rate > 0 && stream.samples > 0)
        {
            break;
        }
    }
    let Some(main) = streams.iter().position(|stream| stream.rate > 0) else {
        let is_unknown = streams.iter().any(|stream| stream.codec == UNKNOWN);
        return if is_unknown {
            Ok(Content::Unchecked(Format::Ogg))
        } else {
            broken("it holds no audio")
        };
    };
    let main = streams.remove(main);
    let mut content = audio(
        Format::Ogg,
        main.codec,
        Some((main.samples.saturating_sub(main.skipped_samples), main.rate)),
    );
    if let Content::Audio { extra_streams, .. } = &mut content {
        extra_streams.extend(streams.iter().map(|stream| stream.codec.into()));
    }
    Ok(content)
}

/// Ogg's CRC is that of a zip with all bits in reverse order, and without its two inversions. The
/// processor has instructions for that one.
fn page_checksum(header: &[u8], body: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(!0);
    for bytes in [header, body] {
        hasher.update(&Vec::from_iter(bytes.iter().map(|byte| byte.reverse_bits())));
    }
    (!hasher.finalize()).reverse_bits()
}

/// The samples a second of the first audio stream, and its second packet, which holds its tags.
pub(super) fn rate_and_comments(mut bytes: &[u8]) -> Option<(u32, Vec<u8>)> {
    let (mut audio, mut packet) = (None::<Stream>, Vec::new());
    loop {
        let header = bytes.split_off(..27)?;
        let (serial, lengths) = (le32(header, 14), bytes.split_off(..usize::from(header[26]))?);
        let mut body = bytes.split_off(..lengths.iter().map(|it| usize::from(*it)).sum())?;
        match &audio {
            // A stream's first packet has a page to itself.
            None => {
                let stream = Stream::starting_with(serial, body);
                if stream.rate > 0 {
                    audio = Some(stream);
                }
            }
            Some(stream) if stream.serial == serial => {
                for &length in lengths {
                    packet.extend(body.split_off(..usize::from(length))?);
                    if length < u8::MAX {
                        return Some((stream.rate, packet));
                    }
                }
            }
            Some(_) => {}
        }
    }
}

impl Stream {
    fn starting_with(serial: u32, packet: &[u8]) -> Self {
        let (codec, rate, skipped) = match packet {
            _ if packet.starts_with(b"\x01vorbis") => ("vorbis", le32(packet, 12), 0),
            _ if packet.starts_with(b"OpusHead") => ("opus", 48_000, le16(packet, 10)),
            _ if packet.starts_with(b"\x7fFLAC") => {
                ("flac", u32::from_be_bytes(field(packet, 27)) >> 12, 0)
            }
            _ if packet.starts_with(b"Speex") => ("speex", le32(packet, 36), 0),
            _ if packet.starts_with(b"\x80theora") => ("Theora video", 0, 0),
            _ if packet.starts_with(b"fishead") => ("Skeleton index", 0, 0),
            _ => (UNKNOWN, 0, 0),
        };
        Self { serial, codec, rate, skipped_samples: skipped.into(), samples: 0, ended: false }
    }
}
