//! The texts that a user has named in an ID3 tag of version 2.

use modpacker_core::Source;

use super::input::field;

const UNSYNCHRONISED: u8 = 0x80;
const HAS_EXTENDED_HEADER: u8 = 0x40;
/// Of a frame in version 2.4.
const STATES_ITS_LENGTH: u8 = 0x01;

/// The name and the value of each in the tag that `bytes` start with, and what follows the tag.
pub(super) fn user_texts(bytes: &[u8]) -> (Vec<(String, String)>, &[u8]) {
    let [b'I', b'D', b'3', version, _, flags, ..] = *bytes else { return (Vec::new(), bytes) };
    let Some((tag, after)) = bytes.split_at_checked(10 + number(&field::<4>(bytes, 6), 7)) else {
        return (Vec::new(), bytes);
    };

    let mut body = tag[10..].to_vec();
    if flags & UNSYNCHRONISED != 0 && version < 4 {
        let mut previous = 0;
        body.retain(|byte| (std::mem::replace(&mut previous, *byte), *byte) != (0xff, 0));
    }
    // The bytes of a frame's name, and so of its size; those of its header; the bits in a size's byte.
    let (width, header, bits) = match version {
        2 => (3, 6, 8),
        3 => (4, 10, 8),
        _ => (4, 10, 7),
    };
    let mut rest = &body[..];
    if flags & HAS_EXTENDED_HEADER != 0 {
        let uncounted = if version == 3 { 4 } else { 0 };
        let length = number(&field::<4>(rest, 0), bits).saturating_add(uncounted);
        rest = rest.get(length..).unwrap_or_default();
    }

    let mut texts = Vec::new();
    while let Some(head) = rest.split_off(..header)
        && let Some(mut frame) = rest.split_off(..number(&head[width..2 * width], bits))
    {
        if version == 4 && head[9] & STATES_ITS_LENGTH != 0 {
            frame = frame.get(4..).unwrap_or_default();
        }
        match (&head[..width], frame) {
            (b"TXX" | b"TXXX", [encoding, text @ ..])
            | (b"COM" | b"COMM", [encoding, _, _, _, text @ ..]) => {
                texts.extend(name_and_value(*encoding, text));
            }
            _ => {}
        }
    }
    (texts, after)
}

/// `bytes` have this many `bits` each, the highest first.
fn number(bytes: &[u8], bits: u32) -> usize {
    bytes.iter().fold(0, |number, byte| number << bits | usize::from(*byte) & ((1 << bits) - 1))
}

fn name_and_value(encoding: u8, text: &[u8]) -> Option<(String, String)> {
    // 1 is UTF-16 with a byte-order mark before each of the two, and 2 is big-endian without.
    let mark: &[u8] = match encoding {
        1 => b"",
        2 => b"\xfe\xff",
        _ => b"\xef\xbb\xbf",
    };
    let text = Source::decode(&[mark, text].concat()).text.replace('\u{feff}', "");
    let (name, value) = text.split_once('\0')?;
    Some((name.into(), value.trim_end_matches('\0').into()))
}
