//! The escapes in JSON's strings.

use std::borrow::Cow;

/// Where either byte first stands without a backslash before it, or else the text's end.
pub(super) fn find_unescaped(text: &str, one: u8, other: u8) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(found) = bytes.get(at..).and_then(|it| memchr::memchr3(one, other, b'\\', it)) {
        if bytes[at + found] != b'\\' {
            return at + found;
        }
        at += found + 2;
    }
    text.len()
}

/// The error is the place of a backslash.
pub(super) fn unescaped(written: &str) -> Result<Cow<'_, str>, usize> {
    if !written.contains('\\') {
        return Ok(written.into());
    }

    let (mut text, mut rest) = (String::with_capacity(written.len()), written);
    while let Some(at) = rest.find('\\') {
        text += &rest[..at];
        rest = &rest[at..];
        let (c, length) = escape(rest).ok_or(written.len() - rest.len())?;
        text.push(c);
        rest = &rest[length..];
    }
    Ok((text + rest).into())
}

/// What the escape at the start of `text` stands for, and its length.
fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|it| !it.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let c = match *text.as_bytes().get(1)? {
        sign @ (b'"' | b'\'' | b'\\' | b'/') => sign.into(),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let c = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            return Some((c, 6 * c.len_utf16()));
        }
    };
    Some((c, 2))
}
