//! Text that cookies and percent codes complete while the game runs.

/// What stands before the first cookie or percent code of `text`, if it has one.
pub(super) fn known_start(text: &str) -> Option<&str> {
    let at = text.as_bytes().windows(2).position(|pair| match pair {
        [b'%', code] => code.is_ascii_alphanumeric(),
        pair => pair == b"#<",
    })?;
    Some(text[..at].trim_end_matches('*'))
}

pub(super) fn is_dynamic(text: &str) -> bool {
    known_start(text).is_some()
}
