//! Text that cookies and percent codes complete while the game runs.

/// A percent code that tells of a row of a table, as `%I12` does of item 12.
pub(super) struct NameCode {
    pub letter: u8,
    pub table: &'static str,
    pub gives: Gives,
}

#[derive(PartialEq)]
pub(super) enum Gives {
    /// The name of the row whose id follows it.
    RowName,
    /// Something of that row, which only the game can fill in.
    RowText,
    /// The name of a class, whose number is not the id of a row.
    ClassName,
}

pub(super) static NAME_CODES: [NameCode; 7] = [
    NameCode { letter: b'C', table: "levels", gives: Gives::ClassName },
    NameCode { letter: b'I', table: "items", gives: Gives::RowName },
    NameCode { letter: b'K', table: "monsters", gives: Gives::RowText },
    NameCode { letter: b'M', table: "monsters", gives: Gives::RowName },
    NameCode { letter: b'S', table: "spells", gives: Gives::RowName },
    NameCode { letter: b'T', table: "tokens", gives: Gives::RowText },
    NameCode { letter: b'Z', table: "trophies", gives: Gives::RowName },
];

impl NameCode {
    /// The one that `text` starts with.
    pub(super) fn starting(text: &str) -> Option<&'static Self> {
        NAME_CODES.iter().find(|code| text.as_bytes().starts_with(&[b'%', code.letter]))
    }
}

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
