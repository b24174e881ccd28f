//! Changes parts of a text file, and leaves every other byte as it is.

use std::ops::Range;

use super::{CodePage, Encoding, Source};

#[derive(PartialEq, Eq)]
pub struct Edit<'a> {
    /// Bytes of the [`Source`]'s text.
    pub range: Range<usize>,
    pub text: &'a str,
}

/// `bytes` with the edits made, and how many were. One that overlaps an earlier one is left out,
/// and so is one that the file's encoding cannot hold.
pub fn edited(bytes: &[u8], page: Option<CodePage>, mut edits: Vec<Edit>) -> (Vec<u8>, usize) {
    let source = Source::decode_with(bytes, page);
    let line_end = line_end(bytes, &source);
    let mut offset = source.byte_offsets(bytes);
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end, edit.text));
    edits.dedup();
    let (mut result, mut copied, mut done, mut count) = (Vec::new(), 0, 0, 0);
    for Edit { range, text } in edits {
        if range.start < done {
            continue;
        }
        let Some(text) = encode(&text.replace('\n', line_end), source.encoding) else { continue };
        result.extend(&bytes[copied..offset(range.start)]);
        result.extend(text);
        (copied, done, count) = (offset(range.end), range.end, count + 1);
    }
    result.extend(&bytes[copied..]);
    (result, count)
}

fn line_end(bytes: &[u8], source: &Source) -> &'static str {
    let mut chars =
        source.raw_chars(bytes).map(|(_, c)| c).skip_while(|c| !matches!(c, '\r' | '\n'));
    match (chars.next(), chars.next()) {
        (Some('\r'), Some('\n')) => "\r\n",
        (Some('\r'), _) => "\r",
        _ => "\n",
    }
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
