//! Turns the bytes of a text file, however it was saved, into text with `\n` line ends.

use std::ops::Range;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    /// Not valid UTF-8: the bytes that break it are read as Windows-1252.
    Windows1252,
    /// Not valid UTF-8, and the config, an XML declaration or a PO header names another code page.
    Declared(CodePage),
}

/// What text that is not Unicode is written in.
pub type CodePage = &'static encoding_rs::Encoding;

/// The code page that `label` names, such as `windows-1251`.
pub fn code_page(label: &str) -> Option<CodePage> {
    encoding_rs::Encoding::for_label(label.as_bytes()).filter(|page| page.is_ascii_compatible())
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le | Self::Utf16Be => "UTF-16",
            Self::Windows1252 => "Windows-1252 (ANSI)",
            Self::Declared(page) => page.name(),
        }
    }
}

/// Columns are counted from the nearest of these marks, so that a huge line stays cheap.
const MARK_EVERY: usize = 1024;

/// A decoded text file. It is for checking only: what ships is the file's own bytes.
#[derive(Debug)]
pub struct Source {
    /// Without a byte-order mark, and with every CRLF and lone CR turned into `\n`.
    pub text: String,
    pub encoding: Encoding,
    pub bom: bool,
    /// Where a `\n` stands for a CR alone, in a file that has LF too. Git and most editors start
    /// no line there, so neither do our line numbers.
    pub lone_crs: Vec<u32>,
    /// For a workbook, the name of each sheet and where its text starts.
    pub sheets: Vec<(String, usize)>,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    chars_before_mark: Vec<u32>,
}

/// Character for character a [`Source`]'s text, and then any Ctrl-Z. A lone CR is itself, and what
/// is not UTF-8 is U+FFFD.
pub struct Verbatim {
    pub text: String,
    /// The offsets, here and in the source, after each character in which the two differ in length.
    shifts: Vec<(usize, usize)>,
}

impl Verbatim {
    pub fn offset_in(&self, source: &Source, at: usize) -> usize {
        let passed = &self.shifts[..self.shifts.partition_point(|shift| shift.0 <= at)];
        let (ours, its) = passed.last().copied().unwrap_or_default();
        (at - ours + its).min(source.text.len())
    }
}

impl Source {
    pub fn decode(bytes: &[u8]) -> Self {
        Self::decode_with(bytes, None)
    }

    /// Reads text that is neither UTF-8 nor UTF-16 in `page`, or without one as Windows-1252.
    pub fn decode_with(bytes: &[u8], page: Option<CodePage>) -> Self {
        let page =
            page.filter(|page| ![encoding_rs::WINDOWS_1252, encoding_rs::UTF_8].contains(page));
        let (encoding, bom) = announced(bytes);
        let body = &bytes[bom..];
        let (mut text, encoding) = match encoding {
            Encoding::Utf16Le => (with(encoding_rs::UTF_16LE, body), encoding),
            Encoding::Utf16Be => (with(encoding_rs::UTF_16BE, body), encoding),
            _ => match std::str::from_utf8(body) {
                Ok(text) => (text.to_owned(), Encoding::Utf8),
                Err(_) => match declared_page(bytes).or(page) {
                    Some(page) => (with(page, body), Encoding::Declared(page)),
                    None => (mixed(body), Encoding::Windows1252),
                },
            },
        };
        let mut lone_crs = Vec::new();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            if text.contains('\n') {
                lone_crs = text.match_indices('\r').map(|(at, _)| at as u32).collect();
            }
            text = text.replace('\r', "\n");
        }
        // DOS editors and `copy` end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\x1a').len());
        Self { text, encoding, bom: bom > 0, lone_crs, sheets: Vec::new(), index: OnceLock::new() }
    }

    /// Whether it is Unicode, with no sign of an accident in saving it.
    pub(super) fn is_plain(&self) -> bool {
        let has =
            |mark: &str| memchr::memmem::find(self.text.as_bytes(), mark.as_bytes()).is_some();
        self.encoding != Encoding::Windows1252
            && self.lone_crs.is_empty()
            && !has("\u{feff}")
            && !has("\u{fffd}")
    }

    pub fn of_workbook(text: String, sheets: Vec<(String, usize)>) -> Self {
        Self { text, sheets, ..Self::decode(&[]) }
    }

    /// Turns offsets in the text, in rising order, into offsets in the `bytes` that it came from.
    pub(crate) fn byte_offsets<'a>(&'a self, bytes: &'a [u8]) -> impl FnMut(usize) -> usize + 'a {
        let mut raw = self.raw_chars(bytes).peekable();
        let mut chars = self.text.char_indices().peekable();
        move |offset| {
            while chars.next_if(|(at, _)| *at < offset).is_some() {
                if let Some((_, '\r')) = raw.next() {
                    raw.next_if(|(_, c)| *c == '\n');
                }
            }
            raw.peek().map_or(bytes.len(), |(at, _)| *at)
        }
    }

    /// The text as a program reads it that knows only UTF-8, and no line end but LF and CRLF.
    /// `None` where that is this very text, or where the two cannot be matched up.
    pub fn verbatim(&self, bytes: &[u8]) -> Option<Verbatim> {
        let is_page = match self.encoding {
            Encoding::Utf16Le | Encoding::Utf16Be => return None,
            Encoding::Declared(page) if !page.is_single_byte() => return None,
            Encoding::Declared(_) => true,
            Encoding::Utf8 | Encoding::Windows1252 => false,
        };
        if bytes.ends_with(self.text.as_bytes()) && !bytes.contains(&b'\r') {
            return None;
        }

        let mut verbatim =
            Verbatim { text: String::with_capacity(bytes.len()), shifts: Vec::new() };
        let mut raw = self.raw_chars(bytes).map(|(_, c)| c).peekable();
        let mut ours = self.text.char_indices();
        while let Some(c) = raw.next() {
            let c = match c {
                '\r' => raw.next_if_eq(&'\n').unwrap_or(c),
                _ if is_page && !c.is_ascii() => char::REPLACEMENT_CHARACTER,
                _ => c,
            };
            verbatim.text.push(c);
            if let Some((at, own)) = ours.next().filter(|(_, own)| own.len_utf8() != c.len_utf8()) {
                verbatim.shifts.push((verbatim.text.len(), at + own.len_utf8()));
            }
        }
        Some(verbatim)
    }

    /// The same text with each character replaced as `plain` says.
    pub fn map_chars(&self, plain: impl FnMut(char) -> char) -> Self {
        let mut text = String::with_capacity(self.text.len());
        let mut lone_crs = Vec::new();
        for ((at, _), c) in self.text.char_indices().zip(self.text.chars().map(plain)) {
            if self.lone_crs.binary_search(&(at as u32)).is_ok() {
                lone_crs.push(text.len() as u32);
            }
            text.push(c);
        }
        Self { text, lone_crs, sheets: Vec::new(), index: OnceLock::new(), ..*self }
    }

    /// Each character after the byte-order mark with its offset, and with line ends as they are.
    pub(super) fn raw_chars<'a>(
        &self,
        bytes: &'a [u8],
    ) -> Box<dyn Iterator<Item = (usize, char)> + 'a> {
        let start = announced(bytes).1;
        let page = match self.encoding {
            Encoding::Utf16Le => encoding_rs::UTF_16LE,
            Encoding::Utf16Be => encoding_rs::UTF_16BE,
            Encoding::Declared(page) => page,
            Encoding::Utf8 | Encoding::Windows1252 => {
                let sized = bytes[start..].utf8_chunks().flat_map(|chunk| {
                    let invalid = chunk.invalid().iter().map(|_| (1, char::REPLACEMENT_CHARACTER));
                    chunk.valid().chars().map(|c| (c.len_utf8(), c)).chain(invalid)
                });
                let placed = sized.scan(start, |next, (length, c)| {
                    Some((std::mem::replace(next, *next + length), c))
                });
                return Box::new(placed);
            }
        };
        let (mut decoder, mut first) = (page.new_decoder_without_bom_handling(), start);
        Box::new((start..bytes.len()).flat_map(move |at| {
            let mut decoded = String::with_capacity(16);
            let _ = decoder.decode_to_string(&bytes[at..=at], &mut decoded, at + 1 == bytes.len());
            let mut chars = Vec::new();
            for c in decoded.chars() {
                // A second character is the byte that cut a broken sequence short.
                chars.push((first.min(at), c));
                first = at + 1;
            }
            chars
        }))
    }

    /// The line and column of a byte, both from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.text.len());
        let line = self.line_of(offset);
        let start = self.line(line).start;
        if offset - start < MARK_EVERY {
            return (line, count_chars(&self.text.as_bytes()[start..offset]) as usize + 1);
        }
        (line, self.chars_before(offset) - self.chars_before(start) + 1)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.index().line_starts.partition_point(|&start| start as usize <= offset)
    }

    /// The bytes of line `number`, without its line end.
    pub fn line(&self, number: usize) -> Range<usize> {
        let starts = &self.index().line_starts;
        let end = starts.get(number).map_or(self.text.len(), |&next| next as usize - 1);
        starts[number - 1] as usize..end
    }

    fn chars_before(&self, offset: usize) -> usize {
        let mark = offset / MARK_EVERY;
        let since = count_chars(&self.text.as_bytes()[mark * MARK_EVERY..offset]);
        (self.index().chars_before_mark[mark] + since) as usize
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let ends = self.text.match_indices('\n').map(|(at, _)| at as u32);
            let later_lines =
                ends.filter(|at| self.lone_crs.binary_search(at).is_err()).map(|at| at + 1);
            let marks = self.text.as_bytes().chunks(MARK_EVERY).scan(0, |total, chunk| {
                *total += count_chars(chunk);
                Some(*total)
            });
            Index {
                line_starts: std::iter::once(0).chain(later_lines).collect(),
                chars_before_mark: std::iter::once(0).chain(marks).collect(),
            }
        })
    }
}

fn count_chars(utf8: &[u8]) -> u32 {
    utf8.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

fn with(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> String {
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// The value of `encoding` in the `<?xml … ?>` that `text` starts with.
pub fn xml_encoding(text: &str) -> Option<&str> {
    let declaration = text.trim_start().strip_prefix("<?xml")?.split('>').next()?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

/// The `charset` in the header of the PO file that `text` is the start of.
pub fn po_charset(text: &str) -> Option<&str> {
    let rest = text.split_once("\"Content-Type:")?.1.lines().next()?.split_once("charset=")?.1;
    rest.split(['\\', '"', ' ', ';']).next()
}

fn declared_page(bytes: &[u8]) -> Option<CodePage> {
    const HEAD: usize = 8192;
    // A translator's name may stand above the charset.
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
    if let Some(label) = po_charset(&head) {
        return code_page(label).filter(|page| *page != encoding_rs::UTF_8);
    }

    let page = encoding_rs::Encoding::for_label(xml_encoding(&head)?.as_bytes())?;
    if page.is_single_byte() && page != encoding_rs::WINDOWS_1252 { Some(page) } else { None }
}

/// A file that was edited in two programs may hold both UTF-8 and Windows-1252.
fn mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&with(encoding_rs::WINDOWS_1252, chunk.invalid()));
    }
    text
}

/// The encoding that the start of a file shows, and the length of its byte-order mark.
fn announced(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => return (Encoding::Utf8, 3),
        [0xff, 0xfe, ..] => return (Encoding::Utf16Le, 2),
        [0xfe, 0xff, ..] => return (Encoding::Utf16Be, 2),
        _ => {}
    }
    // Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
    let pairs = bytes.chunks_exact(2).take(256);
    let mostly = |letter: usize| {
        let ascii = |pair: &&[u8]| {
            pair[1 - letter] == 0 && matches!(pair[letter], b' '..=b'~' | b'\t' | b'\n' | b'\r')
        };
        pairs.len() >= 2 && pairs.clone().filter(ascii).count() * 2 > pairs.len()
    };
    if mostly(0) {
        (Encoding::Utf16Le, 0)
    } else if mostly(1) {
        (Encoding::Utf16Be, 0)
    } else {
        (Encoding::Utf8, 0)
    }
}

/// Whether a file that starts with `head` is text. A stray control character does not stop it.
pub fn is_text(head: &[u8]) -> bool {
    let text = Source::decode(&head[..head.len().min(4096)]).text;
    let odd = text.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace() && *c != '\x1b');
    odd.count() <= 2 + text.len() / 100 && !text.starts_with('\0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let files: [(&[u8], Encoding); 6] = [
            (b"ab\n\xc3\xa9", Encoding::Utf8),
            (b"\xef\xbb\xbfab\r\n\xc3\xa9", Encoding::Utf8),
            (b"ab\r\xe9\x1a", Encoding::Windows1252),
            (b"\xff\xfea\0b\0\r\0\n\0\xe9\0", Encoding::Utf16Le),
            (b"\xfe\xff\0a\0b\0\n\0\xe9", Encoding::Utf16Be),
            (b"a\0b\0\n\0\xe9\0", Encoding::Utf16Le),
        ];
        for (bytes, encoding) in files {
            let source = Source::decode(bytes);
            assert_eq!((source.text.as_str(), source.encoding), ("ab\né", encoding));
            assert_eq!(source.position(5), (2, 2));
        }
    }

    #[test]
    fn a_lone_cr_starts_a_line_only_in_a_file_without_lf() {
        assert_eq!(Source::decode(b"a\rb\rc").position(4), (3, 1));
        let source = Source::decode(b"a\rb\nc");
        assert_eq!([source.position(2), source.position(4)], [(1, 3), (2, 1)]);
        assert_eq!(source.line(1), 0..3);
    }

    #[test]
    fn columns_count_characters_on_a_very_long_line() {
        let line = "aé€🐸".repeat(MARK_EVERY);
        let source = Source::decode(format!("\n{line}").as_bytes());
        for (column, (offset, _)) in (1..).zip(line.char_indices()) {
            assert_eq!(source.position(offset + 1), (2, column));
        }
        assert_eq!(source.position(usize::MAX), (2, 4 * MARK_EVERY + 1));
    }

    #[test]
    fn offsets_lead_back_to_the_bytes_of_the_file() {
        let bytes = b"\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\x38\xdcz\0";
        let source = Source::decode(bytes);
        assert_eq!(source.text, "é\n🐸z");
        assert_eq!([0, 2, 3, 7, 8].map(source.byte_offsets(bytes)), [2, 4, 8, 12, 14]);
    }
}
