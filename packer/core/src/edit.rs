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
pub fn edited(bytes: &[u8], page: Option<CodePage>, edits: Vec<Edit>) -> (Vec<u8>, usize) {
    edited_in(None, bytes, page, edits)
}

/// The same, with the new text in the code page `new_page` if there is one, whatever the file has.
pub fn edited_in(
    new_page: Option<CodePage>,
    bytes: &[u8],
    page: Option<CodePage>,
    mut edits: Vec<Edit>,
) -> (Vec<u8>, usize) {
    let source = Source::decode_with(bytes, page);
    let encoding = new_page.map_or(source.encoding, Encoding::Declared);
    let line_end = line_end(bytes, &source);
    let mut offset = source.byte_offsets(bytes);
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end, edit.text));
    edits.dedup();

    let (mut result, mut count) = (Vec::new(), 0);
    // Where the last edit ends, in the file's bytes and in its text.
    let (mut copied, mut done) = (0, 0);
    for Edit { range, text } in edits {
        if range.start < done {
            continue;
        }
        let Some(text) = encode(&text.replace('\n', line_end), encoding) else { continue };
        result.extend(&bytes[copied..offset(range.start)]);
        result.extend(text);
        (copied, done) = (offset(range.end), range.end);
        count += 1;
    }
    result.extend(&bytes[copied..]);
    (result, count)
}

/// The bytes that an editor would write for `text`, over the file that holds `old` now: in its
/// encoding, or in UTF-8 if that cannot hold the text.
pub fn as_saved(text: &str, old: &[u8], page: Option<CodePage>) -> Vec<u8> {
    let Source { encoding, bom, .. } = Source::decode_with(old, page);
    let text = text.trim_start_matches('\u{feff}');
    let with_mark = if bom { format!("\u{feff}{text}") } else { text.into() };
    encode(&with_mark, encoding).unwrap_or_else(|| text.into())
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
            if lossy { None } else { Some(bytes.into()) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(range: Range<usize>, text: &str) -> Edit<'_> {
        Edit { range, text }
    }

    #[test]
    fn an_edit_keeps_the_encoding_and_the_other_bytes() {
        let utf16 = |text: &str| encode(text, Encoding::Utf16Be).unwrap();
        let files: [(&[u8], &[u8]); 5] = [
            (b"\xef\xbb\xbf\xc3\xa9\r\nb\n", b"\xef\xbb\xbf\xc3\xa9\r\nx\r\n\xc3\xbc\n"),
            (b"\xe9\nb\r\n\x1a", b"\xe9\nx\n\xfc\r\n\x1a"),
            (b"\xe9\rb", b"\xe9\rx\r\xfc"),
            (b"\xc3\xa9\nb\xff", b"\xc3\xa9\nx\n\xfc\xff"),
            (&utf16("\u{feff}é\r\nb🐸"), &utf16("\u{feff}é\r\nx\r\nü🐸")),
        ];
        for (before, after) in files {
            assert_eq!(edited(before, None, vec![edit(3..4, "x\nü")]), (after.to_vec(), 1));
        }
    }

    #[test]
    fn edits_apply_in_order_without_repeats_or_overlaps() {
        let edits = vec![edit(6..6, "!"), edit(1..4, "?"), edit(0..2, "X"), edit(6..6, "!")];
        assert_eq!(edited(b"abcdef", None, edits), (b"Xcdef!".to_vec(), 2));
    }

    #[test]
    fn an_edit_that_the_encoding_cannot_hold_is_left_out() {
        assert_eq!(edited(b"a\xe9", None, vec![edit(0..1, "ж")]), (b"a\xe9".to_vec(), 0));
        let cyrillic = Some(encoding_rs::WINDOWS_1251);
        assert_eq!(edited(b"a\xe9", cyrillic, vec![edit(0..1, "ж")]), (b"\xe6\xe9".to_vec(), 1));
    }

    #[test]
    fn unsaved_text_takes_the_encoding_of_its_file() {
        assert_eq!(as_saved("é", b"\xff\xfea\0", None), b"\xff\xfe\xe9\0");
        assert_eq!(as_saved("é", b"\xfc", None), b"\xe9");
        assert_eq!(as_saved("ж", b"\xfc", None), "ж".as_bytes());
    }
}
