//! What the app finds within the text of an ability: area patterns and elements.

use modpacker_core::{Finding, Findings, Piece, nearest, spelling};

use super::decoded::quoted;
use super::rules::{APP_QUIRK, MISSPELT_ELEMENT};

/// `darkness` stands before `dark`, since the first that fits counts.
const ELEMENTS: [&str; 8] = ["fire", "ice", "air", "earth", "light", "darkness", "dark", "any"];
/// What players call the elements after their icons.
const NICKNAMES: [(&str, &str); 9] = [
    ("flame", "fire"),
    ("frost", "ice"),
    ("cold", "ice"),
    ("water", "ice"),
    ("wind", "air"),
    ("leaf", "earth"),
    ("sun", "light"),
    ("moon", "dark"),
    ("wild", "any"),
];
/// Words that show `infuse` or `consume` to be part of a sentence.
const PROSE: [&str; 16] = [
    "a", "all", "an", "and", "are", "each", "if", "it", "no", "one", "or", "that", "the", "this",
    "two", "with",
];

/// The distinct paths in `aoe(…)`. The app can load only one, and matches from the end.
pub(super) fn pattern_paths<'a>(text: Piece<'a>, findings: &mut Findings) -> Vec<Piece<'a>> {
    const OPENER: &str = "aoe(";
    let closed = |end: usize| text.text[..end].rfind(')').map_or(0, |at| at + 1);
    let (mut paths, mut end) = (Vec::new(), closed(text.text.len()));
    for (at, _) in text.text.rmatch_indices(OPENER) {
        let Some(after) = text.text.get(at + OPENER.len()..end) else { continue };
        let (path, closer) = text.part(after).until(|c| c == ')');
        if !path.is_empty() && !closer.is_empty() {
            paths.push(path);
            end = closed(at);
        }
    }
    paths.reverse();
    paths.dedup_by_key(|path| path.text);
    if let [first, second, ..] = paths[..] {
        let message =
            "the app crashes on two different patterns in one text, though its guide allows it";
        let help =
            "this is a quirk of the app: split the text, as in `{\"aoe(a.rkt)\" \"aoe(b.rkt)\"}`";
        findings.push(
            APP_QUIRK.at(second.span, message).related(first.span, "the other one").help(help),
        );
    }
    paths
}

/// Reports the words that are meant to become an icon or a total, and do not.
pub(super) fn check_words(text: Piece, findings: &mut Findings) {
    let mut rest = text;
    while !rest.is_empty() {
        let word;
        (word, rest) = word_at(rest.until(char::is_alphabetic).1);
        let is = |verb: &str| word.text.eq_ignore_ascii_case(verb);
        if is("infuse") || is("consume") {
            check_list(rest, is("infuse"), findings);
        } else if is("attack") || is("move") {
            findings.extend(long_minus(rest));
        }
    }
}

/// The app works out `Attack -1` for each figure, and only with a plain minus.
fn long_minus(text: Piece) -> Option<Finding> {
    let (sign, rest) = text.trim().until(|c| spelling::plain(c) != Some("-"));
    if !rest.text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    spelling::typography(sign)
}

/// The letters that `text` starts with, after any blanks, and the rest.
fn word_at(text: Piece) -> (Piece, Piece) {
    text.trim_start().until(|c| !c.is_alphabetic())
}

fn check_list(text: Piece, infuses: bool, findings: &mut Findings) {
    let (mut word, mut rest) = word_at(text);
    let mut is_first = true;
    loop {
        let lower = word.text.to_lowercase();
        if !ELEMENTS.contains(&lower.as_str()) {
            let must_be_one = infuses && is_first;
            return findings.extend(no_element(word, &lower, must_be_one));
        }
        if !infuses && !is_first {
            let message = format!(
                "the app shows only the first element after `Consume`, so `{lower}` stays text"
            );
            let help =
                format!("its guide allows a list, but write `Consume` again before `{lower}`");
            return findings.push(MISSPELT_ELEMENT.at(word.span, message).help(help));
        }

        let (next, _) = word_at(rest);
        if lower == "any" && next.text != "element" && next.text.eq_ignore_ascii_case("element") {
            let message = format!("the app still shows `{}` after the icon", next.text);
            let finding =
                MISSPELT_ELEMENT.at(next.span, message).help("write `element` in lower case");
            return findings.push(finding.fix(next.span, "element"));
        }
        let Some(more) = rest.trim_start().strip_prefix(",") else { return };
        (word, rest) = word_at(more);
        is_first = false;
    }
}

fn no_element(word: Piece, lower: &str, must_be_one: bool) -> Option<Finding> {
    if lower.is_empty() || PROSE.contains(&lower) {
        return None;
    }
    let nickname = NICKNAMES.iter().find(|(name, _)| *name == lower).map(|(_, element)| *element);
    let meant = nickname.or_else(|| nearest(lower, ELEMENTS));
    let mut message = format!("{} is not an element, so the app shows ", quoted(word.text));
    match ELEMENTS.iter().find_map(|element| Some((element, lower.strip_prefix(element)?))) {
        Some((element, rest)) => {
            message += &format!("the icon for {element} and then {}", quoted(rest))
        }
        None if meant.is_some() || must_be_one => message += "no icon",
        None => return None,
    }
    let finding = MISSPELT_ELEMENT.at(word.span, message);
    Some(finding.suggest_among(nickname.unwrap_or(lower), ELEMENTS))
}
