//! Changes parts of a text file, and leaves every other byte as it is.

use super::{Encoding, Source};

/// Places are a line and a column, as [`Source::position`] gives them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit<'a> {
    pub from: (usize, usize),
    pub to: (usize, usize),
    pub text: &'a str,
}

/// `bytes` with the edits made, and how many were. One that overlaps an earlier one is left out,
/// and so is one that the file's encoding cannot hold.
pub fn edited(bytes: &[u8], mut edits: Vec<Edit>) -> (Vec<u8>, usize) {
    let source = Source::decode(bytes);
    let mut chars = raw_chars(bytes, &source).peekable();
    let line_end = line_end(bytes, &source);
    let mut position = (1, 1);
    // The offset of a place. It is asked for places in order.
    let mut offset = |place: (usize, usize)| {
        while let Some((_, c)) = chars.next_if(|_| position < place) {
            if c == '\r' {
                chars.next_if(|(_, next)| *next == '\n');
            }
            position = if matches!(c, '\r' | '\n') {
                (position.0 + 1, 1)
            } else {
                (position.0, position.1 + 1)
            };
        }
        chars.peek().map_or(bytes.len(), |(at, _)| *at)
    };
    edits.sort();
    edits.dedup();
    let (mut result, mut copied, mut done, mut count) = (Vec::new(), 0, (0, 0), 0);
    for edit in edits {
        let Some(text) = encode(&edit.text.replace('\n', line_end), source.encoding)
            .filter(|_| edit.from >= done)
        else {
            continue;
        };
        result.extend(&bytes[copied..offset(edit.from)]);
        result.extend(text);
        (copied, done, count) = (offset(edit.to), edit.to, count + 1);
    }
    result.extend(&bytes[copied..]);
    (result, count)
}

fn line_end(bytes: &[u8], source: &Source) -> &'static str {
    let mut chars =
        raw_chars(bytes, source).map(|(_, c)| c).skip_while(|c| !matches!(c, '\r' | '\n'));
    match (chars.next(), chars.next()) {
        (Some('\r'), Some('\n')) => "\r\n",
        (Some('\r'), _) => "\r",
        _ => "\n",
    }
}

/// Each character after the byte-order mark, with its offset. Only line ends need be the true ones.
fn raw_chars<'a>(
    bytes: &'a [u8],
    source: &Source,
) -> impl Iterator<Item = (usize, char)> + use<'a> {
    const OTHER: char = char::REPLACEMENT_CHARACTER;
    let (unit, bom) = match source.encoding {
        Encoding::Utf16Le => (Some(u16::from_le_bytes as fn([u8; 2]) -> u16), 2),
        Encoding::Utf16Be => (Some(u16::from_be_bytes as _), 2),
        Encoding::Utf8 | Encoding::Windows1252 | Encoding::Declared(_) => (None, 3),
    };
    let start = if source.bom { bom } else { 0 };
    let body = &bytes[start..];
    let sized: Box<dyn Iterator<Item = (usize, char)>> = match unit {
        Some(unit) => Box::new(
            char::decode_utf16(body.as_chunks().0.iter().copied().map(unit))
                .map(|c| c.map_or((2, OTHER), |c| (c.len_utf16() * 2, c))),
        ),
        None if matches!(source.encoding, Encoding::Declared(_)) => {
            Box::new(body.iter().map(|&byte| (1, byte.into())))
        }
        None => Box::new(body.utf8_chunks().flat_map(|chunk| {
            chunk
                .valid()
                .chars()
                .map(|c| (c.len_utf8(), c))
                .chain(chunk.invalid().iter().map(|_| (1, OTHER)))
        })),
    };
    sized.scan(start, |next, (length, c)| Some((std::mem::replace(next, *next + length), c)))
}

fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        Encoding::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        Encoding::Windows1252 => encode(text, Encoding::Declared(encoding_rs::WINDOWS_1252)),
        Encoding::Declared(page) => {
            let (bytes, _, lossy) = page.encode(text);
            (!lossy).then(|| bytes.into())
        }
    }
}
