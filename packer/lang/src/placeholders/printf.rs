//! `%s`, `%1$d`, `%.2f`, Python's `%(name)s` and Qt's `%1`.

use super::{Style, name};

/// The length, the key and the style of what starts with the `%` at `start`.
pub(super) fn at(text: &str, start: usize, unnumbered: &mut usize) -> (usize, String, Style) {
    let rest = &text[start + 1..];
    let stray = (1, "%".into(), Style::StrayPercent);

    let Some((length, argument, conversion)) = conversion(rest) else {
        return match digits(rest) {
            ("", _) => stray,
            (number, _) => (1 + number.len(), format!("%{number}"), Style::Numbered),
        };
    };
    if length == 1 && *unnumbered == 0 && is_percentage(&text[..start], rest) {
        return stray;
    }

    let argument = argument.map(String::from).unwrap_or_else(|| {
        *unnumbered += 1;
        unnumbered.to_string()
    });
    (1 + length, format!("%{argument}${conversion}"), Style::Printf)
}

/// As in "50%ig" and "50 %ig". `before` and `after` stand around the sign.
fn is_percentage(before: &str, after: &str) -> bool {
    let number = if after.starts_with('i') { before.trim_end() } else { before };
    let goes_on = after[1..].starts_with(|c: char| c.is_alphabetic() || matches!(c, '\'' | '’'));
    goes_on && number.ends_with(|c: char| c.is_ascii_digit())
}

/// What follows a `%`: its length, the name or the number of its value, and the type of that.
fn conversion(text: &str) -> Option<(usize, Option<&str>, String)> {
    let (argument, rest) = match (text.strip_prefix('(').map(name), digits(text)) {
        (Some((name, rest)), _) => (Some(name), rest.strip_prefix(')')?),
        (None, (number, rest)) if !number.is_empty() && rest.starts_with('$') => {
            (Some(number), &rest[1..])
        }
        _ => (None, text),
    };

    // A `*` takes a value of its own.
    let (width, rest) = amount(rest.trim_start_matches(['-', '+', '#', '0']));
    let (precision, rest) = rest.strip_prefix('.').map_or(("", rest), amount);
    let (size, rest) = rest.split_at(rest.len() - rest.trim_start_matches(['l', 'h', 'z']).len());
    let kind = match rest.chars().next()? {
        'd' | 'i' => 'd',
        'u' | 'o' | 'x' | 'X' => 'u',
        'f' | 'F' | 'e' | 'E' | 'g' | 'G' => 'f',
        letter @ ('s' | 'c' | 'p' | 'r' | '@') => letter,
        _ => return None,
    };
    Some((text.len() - rest.len() + 1, argument, format!("{width}{precision}{size}{kind}")))
}

/// The `*` that `text` starts with, if any, and what follows that or a number.
fn amount(text: &str) -> (&str, &str) {
    text.strip_prefix('*').map_or(("", digits(text).1), |rest| ("*", rest))
}

fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
