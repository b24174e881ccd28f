//! GUIDs: 8-4-4-4-12 hexadecimal digits in braces, compared without letter case.

use modpacker_core::{Finding, Span, plural, shown, spelling};

use super::rules::BAD_GUID;

const GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
const DIGITS: usize = 32;

fn is_bare(text: &str) -> bool {
    text.split('-').map(str::len).eq(GROUPS)
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

pub(super) fn is_well_formed(text: &str) -> bool {
    text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).is_some_and(is_bare)
}

/// Whether `text` was meant for a GUID, however it is mistyped.
pub(super) fn is_roughly_one(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_hexdigit).count() >= DIGITS / 2
}

/// The proper spelling of a GUID that has all its digits, whatever stands between them.
fn fixed(written: &str) -> Option<String> {
    let digits: String = written.chars().filter(|c| c.is_alphanumeric()).collect();
    if digits.len() != DIGITS || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let groups = GROUPS.iter().scan(0, |end, length| {
        *end += length;
        Some(&digits[*end - length..*end])
    });
    Some(format!("{{{}}}", groups.collect::<Vec<_>>().join("-")))
}

/// The id that `written` stands for.
pub(super) fn id(written: &str) -> String {
    fixed(written).as_deref().unwrap_or(written).to_ascii_lowercase()
}

/// The id of every GUID in a text that could not be read, each with the text before it.
pub(super) fn all_in(text: &str) -> impl Iterator<Item = (String, &str)> {
    let words = text.split(|c: char| c != '-' && !c.is_ascii_alphanumeric());
    words
        .filter(|word| is_bare(word))
        .map(move |word| (id(word), &text[..word.as_ptr() as usize - text.as_ptr() as usize]))
}

/// What is wrong with the GUID that is `written` in the JSON string `at`.
pub(super) fn fault(written: &str, at: Span) -> Option<Finding> {
    if is_well_formed(written) {
        return None;
    }
    let bare = written.trim().trim_matches(['{', '}']);
    let digits = bare.bytes().filter(u8::is_ascii_hexdigit).count();
    let cause = match bare.chars().find(|c| *c != '-' && !c.is_ascii_hexdigit()) {
        Some(c) if c.is_whitespace() => "it contains a space".into(),
        Some(c) if spelling::plain(c).is_some() => {
            format!("it contains the typographic character U+{:04X}", c as u32)
        }
        Some(c) => format!("`{c}` is not a hexadecimal digit"),
        None if digits != DIGITS => format!("it has {}, not {DIGITS}", plural(digits, "digit")),
        None if !is_bare(bare) => "its digits must be in groups of 8-4-4-4-12".into(),
        None if written.trim() != written => "it contains a space".into(),
        None => "it needs one pair of braces".into(),
    };
    let finding = BAD_GUID.at(at, format!("`{}` is not a GUID: {cause}", shown(written)));
    Some(match fixed(written) {
        Some(fixed) => finding.help(format!("write `{fixed}`")).fix(at, format!("\"{fixed}\"")),
        None => {
            finding.help("the form is `{xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx}`, in 0-9 and a-f")
        }
    })
}
