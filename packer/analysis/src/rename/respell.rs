//! Finds a name in the text of one of its uses, and spells the new name as the old one was.

use std::ops::Range;

use modpacker_tables::relative;

/// The bytes of the text to replace, and what with.
pub(super) type Respelling = (Range<usize>, String);

/// Zeros in front stay, as in `T007`.
pub(super) fn number(text: &str, old: &str, new: &str) -> Option<Respelling> {
    let mut start = 0;
    for digits in text.split(|c: char| !c.is_ascii_digit()) {
        start += text[start..].find(digits)?;
        let end = start + digits.len();
        if digits.strip_suffix(old).is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0')) {
            return Some((end - old.len()..end, new.into()));
        }
        start = end;
    }
    None
}

/// Where the game ignores letter case, a use may be typed in another than `old`. What the two
/// names share at their start and end then stays as it was typed.
pub(super) fn name(text: &str, old: &str, new: &str) -> Option<Respelling> {
    let matches: Vec<_> = (0..text.len())
        .map(|start| start..start + old.len())
        .filter(|range| {
            text.get(range.clone()).is_some_and(|typed| typed.to_lowercase() == old.to_lowercase())
        })
        .collect();
    let is_word = |range: &&Range<usize>| {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        !text[..range.start].ends_with(is_letter) && !text[range.end..].starts_with(is_letter)
    };
    let range = matches.iter().find(is_word).or(matches.last())?.clone();
    let typed = &text[range.clone()];
    if typed == old || !old.is_ascii() || old.eq_ignore_ascii_case(new) {
        return Some((range, new.into()));
    }
    let head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let tail = old[head..]
        .bytes()
        .rev()
        .zip(new[head..].bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let middle = &new[head..new.len() - tail];
    let middle = if typed == typed.to_uppercase() { middle.to_uppercase() } else { middle.into() };
    Some((range.start + head..range.end - tail, middle))
}

/// A game may supply a path's folder or its extension, or count it from `user`, the file that
/// it stands in. `None` if `new` cannot be written in the same way.
pub(super) fn path(text: &str, user: &str, old: &str, new: &str) -> Option<Respelling> {
    let plain = text.to_ascii_lowercase().replace('\\', "/");
    let starts = std::iter::once(0).chain(old.match_indices('/').map(|(at, _)| at + 1));
    let extension = old.rfind(['.', '/']).filter(|at| old[*at..].starts_with('.'));
    let mut parts = starts.flat_map(|start| {
        [Some(old.len()), extension].into_iter().flatten().map(move |end| start..end)
    });
    let (part, at) = parts
        .find_map(|part| Some((part.clone(), plain.rfind(&old[part].to_ascii_lowercase())?)))?;
    let (implied_folder, implied_extension) = (&old[..part.start], &old[part.end..]);
    let new = new.strip_suffix(implied_extension)?;

    let start = plain[..at].trim_end_matches("../").len();
    let folder = user.rfind('/').map_or("", |end| &user[..=end]);
    let (start, written) = match new.strip_prefix(implied_folder) {
        Some(rest) if start == at => (at, rest.to_owned()),
        _ if start < at || implied_folder == folder => (start, relative(folder, new)),
        _ => return None,
    };
    let written = if text.contains('\\') { written.replace('/', "\\") } else { written };
    let end = at + part.len();
    if start == at && !written.contains(['/', '\\']) && !old[part.clone()].contains('/') {
        let (range, text) = name(&text[at..end], &old[part], &written)?;
        return Some((at + range.start..at + range.end, text));
    }
    Some((start..end, written))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(text: &str, respelling: Option<Respelling>) -> Option<String> {
        respelling.map(|(range, new)| [&text[..range.start], &new, &text[range.end..]].concat())
    }

    #[test]
    fn a_number_is_matched_whole() {
        for (text, expected) in [
            ("I17.2", Some("I5.2")),
            ("-T017", Some("-T05")),
            ("117.17", Some("117.5")),
            ("é170", None),
        ] {
            assert_eq!(applied(text, number(text, "17", "5")).as_deref(), expected);
        }
    }

    #[test]
    fn a_name_keeps_how_it_was_typed() {
        for (text, new, expected) in [
            ("\"gate\"", "Door", "\"Door\""),
            ("@GATE", "door", "@DOOR"),
            ("gates Gate", "gate2", "gates Gate2"),
        ] {
            assert_eq!(applied(text, name(text, "gate", new)).unwrap(), expected);
        }
    }

    #[test]
    fn a_path_stays_as_short_as_it_was() {
        for (text, user, new, expected) in [
            ("art/a.png", "x.txt", "pics/b.png", Some("pics/b.png")),
            ("art\\a.png", "x.txt", "art/b.png", Some("art\\b.png")),
            ("a", "x.txt", "art/b.png", Some("b")),
            ("a", "x.txt", "art/b.bmp", None),
            ("a.png", "x.txt", "pics/a.png", None),
            ("a.png", "art/x.txt", "pics/a.png", Some("../pics/a.png")),
            ("../art/a.png", "data/x.txt", "data/a.png", Some("a.png")),
        ] {
            assert_eq!(applied(text, path(text, user, "art/a.png", new)).as_deref(), expected);
        }
    }
}
