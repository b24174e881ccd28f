//! How people, word processors and spreadsheets spell what a game wants plain.

use std::borrow::Cow;

use super::rules::{TYPOGRAPHY, WRONG_CASE, WRONG_ENCODING, WRONG_TYPE};
use super::scalar::is_digits;
use super::{Encoding, FileId, Finding, Piece, Source, Span, shown};

/// The ASCII that a typographic character stands for.
pub fn plain(c: char) -> Option<&'static str> {
    match c {
        '“' | '”' | '„' | '‟' | '″' => Some("\""),
        '‘' | '’' | '‚' => Some("'"),
        '–' | '—' | '−' | '‐' | '‑' => Some("-"),
        '…' => Some("..."),
        '\u{200b}' | '\u{feff}' | '\u{2060}' | '\u{ad}' => Some(""),
        _ => None,
    }
}

/// A typographic double quote.
pub fn is_curly(c: char) -> bool {
    plain(c) == Some("\"")
}

/// `text` with every typographic character made plain.
pub fn made_plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        match plain(c) {
            Some(plain) => result.push_str(plain),
            None => result.push(c),
        }
    }
    result.into()
}

/// The finding, with its fix, for a piece of `code` that holds typographic characters.
pub fn typography(code: Piece) -> Option<Finding> {
    if code.text.is_ascii() {
        return None;
    }
    let (c, wanted) = code.text.chars().find_map(|c| Some((c, plain(c)?)))?;
    let message = match wanted {
        "" => format!("there is an invisible character (U+{:04X}) here", c as u32),
        "-" => format!("`{c}` is a typographic dash, and the game expects `-`"),
        "..." => format!("`{c}` is one character, and the game expects three dots"),
        _ => format!("`{c}` is a curly quote, and the game expects `{wanted}`"),
    };
    let fixed = made_plain(code.text);
    let help = format!("word processors and web pages put these in: write `{}`", shown(&fixed));
    Some(TYPOGRAPHY.at(code.span, message).help(help).fix(code.span, fixed))
}

/// The finding for one of the game's own words, `real`, that is `written` in another letter case.
pub fn miscased(written: &str, real: &str, at: Span) -> Finding {
    let message = format!("`{written}` differs from `{real}` in letter case");
    Finding { meant: Some(real.into()), ..WRONG_CASE.at(at, message) }
        .help(format!("write `{real}`"))
}

/// The finding for `written` where the field `name` holds `wanted`, such as "a whole number".
/// Where a spreadsheet or a local custom is the likely cause, it says so.
pub fn wrong_type(name: &str, wanted: &str, written: &str, at: Span) -> Finding {
    if written.is_empty() {
        return WRONG_TYPE.at(at, format!("`{name}` needs {wanted}, and has no value"));
    }
    let finding = WRONG_TYPE.at(at, format!("`{name}` needs {wanted}, not `{}`", shown(written)));
    let mark =
        written.trim_start_matches('-').split_once([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']);
    match mark.filter(|(whole, rest)| is_digits(whole) && is_digits(rest)) {
        Some((_, rest)) if rest.len() == 3 => finding.help(
            "this looks like a thousands separator or a decimal comma: write the digits alone, \
             and a fraction with a dot",
        ),
        Some(_) if written.contains(',') => {
            finding.help("this looks like a decimal comma: the game reads a dot")
        }
        _ => finding,
    }
}

/// The finding for a file that is not saved as UTF-8, at the first character that shows it.
pub fn not_utf8(file: FileId, source: &Source) -> Option<Finding> {
    let (at, c) = match source.encoding {
        Encoding::Utf8 => return None,
        Encoding::Windows1252 | Encoding::Declared(_) => {
            source.text.char_indices().find(|(_, c)| !c.is_ascii())?
        }
        Encoding::Utf16Le | Encoding::Utf16Be => source.text.char_indices().next()?,
    };
    let message = format!("this file is saved as {}, not UTF-8", source.encoding.name());
    let finding = WRONG_ENCODING.at(file.span(at..at + c.len_utf8()), message);
    Some(finding.help("the game may misread it: choose Save As, and UTF-8 as the encoding"))
}

/// The text of a cell in which a spreadsheet has doubled the quotes: `"a ""b"" c"`.
pub fn undoubled(cell: &str) -> Option<String> {
    let inside = cell.strip_prefix('"')?.strip_suffix('"')?;
    if !inside.contains('"') || inside.replace("\"\"", "").contains('"') {
        return None;
    }
    Some(inside.replace("\"\"", "\""))
}
