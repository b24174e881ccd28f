//! `%s`, `%1$d`, `%.2f`, Python's `%(name)s` and Qt's `%1`.

use super::{Style, name};

/// The length, the key and the style of what starts with the `%` at `start`.
pub(super) fn at(text: &str, start: usize, unnumbered: &mut usize) -> (usize, String, Style) {
    let rest = &text[start + 1..];
    let follows_number = text[..start].ends_with(|c: char| c.is_ascii_digit());
    let stray = (1, "%".into(), Style::StrayPercent);

    let Some((length, argument, conversion)) = conversion(rest) else {
        return match digits(rest) {
            ("", _) => stray,
            (number, _) => (1 + number.len(), format!("%{number}"), Style::Numbered),
        };
    };
    if follows_number && length == 1 && *unnumbered == 0 {
        return stray;
    }

    let argument = argument.map(String::from).unwrap_or_else(|| {
        *unnumbered += 1;
        unnumbered.to_string()
    });
    (1 + length, format!("%{argument}${conversion}"), Style::Printf)
}

/// What follows a `%`: its length, the name or the number of its value, and the type of that.
fn conversion(text: &str) -> Option<(usize, Option<&str>, char)> {
    let (argument, rest) = match (text.strip_prefix('(').map(name), digits(text)) {
        (Some((name, rest)), _) => (Some(name), rest.strip_prefix(')')?),
        (None, (number, rest)) if !number.is_empty() && rest.starts_with('$') => {
            (Some(number), &rest[1..])
        }
        _ => (None, text),
    };

    let rest = digits(rest.trim_start_matches(['-', '+', '#', '0'])).1;
    let rest = rest.strip_prefix('.').map_or(rest, |precision| digits(precision).1);
    let rest = rest.trim_start_matches(['l', 'h', 'z']);
    let conversion = match rest.chars().next()? {
        'd' | 'i' | 'u' => 'd',
        'f' | 'g' => 'f',
        'x' | 'X' => 'x',
        letter @ ('s' | 'c' | '@') => letter,
        _ => return None,
    };
    Some((text.len() - rest.len() + 1, argument, conversion))
}

fn digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
