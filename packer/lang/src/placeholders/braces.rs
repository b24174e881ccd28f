//! `{hp}`, `{0:>3}`, `{{name}}`, `${name}`, and ICU's `{count, plural, one {…} other {…}}`.

use super::{name, until};

/// Of one ICU choice, which bounds the search for its end.
const LONGEST_CHOICE: usize = 10_000;
const CHOICES: [&str; 3] = ["plural", "select", "selectordinal"];

/// The length of the placeholder that `text` starts with, its key, and the keys within it.
pub(super) fn at(text: &str, unnumbered: &mut usize) -> Option<(usize, Vec<String>)> {
    let opening = ["${{", "${", "{{", "{"].into_iter().find(|it| text.starts_with(it))?;
    let closing = if opening.ends_with("{{") { "}}" } else { "}" };
    let rest = &text[opening.len()..];
    if opening == "{"
        && let Some(choice) = choice(rest)
    {
        return Some(choice);
    }

    let inside = until(rest, closing)?;
    let (sign, unsigned) =
        inside.trim().split_at(usize::from(inside.trim().starts_with(['$', '/', '#'])));
    let (name, after) = name(unsigned);
    let is_format =
        after.starts_with([':', '!', '[', '=', '|']) || after.starts_with(',') && !name.is_empty();
    if !(after.is_empty() || is_format) || after.contains('{') {
        return None;
    }

    let name = if name.is_empty() && sign.is_empty() {
        *unnumbered += 1;
        (*unnumbered - 1).to_string()
    } else if opening == "{" && sign.is_empty() && inside.trim() != inside {
        // Python and C# take the blanks for a part of the name.
        inside.into()
    } else {
        format!("{sign}{name}")
    };
    let key = format!("{opening}{name}{}{closing}", value_type(after));
    Some((opening.len() + inside.len() + closing.len(), vec![key]))
}

/// The `:f` of `:>5.2f`. A format with more letters, such as that of a date, is for the translator.
fn value_type(format: &str) -> String {
    match format.strip_prefix(':').and_then(|it| Some(&it[it.find(char::is_alphabetic)?..])) {
        Some(letter) if letter.len() == 1 => format!(":{letter}"),
        _ => String::new(),
    }
}

/// Whether `written` is an ICU choice without the branch that each needs.
pub(super) fn lacks_other(written: &str) -> bool {
    let is_branch = |after: &str| after.trim_start().starts_with('{');
    written.strip_prefix('{').and_then(choice_key).is_some()
        && !written.split("other").skip(1).any(is_branch)
}

/// `rest` follows its opening brace. Languages differ in their branches, so only the names count.
fn choice(rest: &str) -> Option<(usize, Vec<String>)> {
    let mut keys = vec![choice_key(rest)?];

    // Placeholders and branches are within each other in turn.
    let mut depth = 1;
    for (at, byte) in rest.bytes().enumerate().take(LONGEST_CHOICE) {
        match byte {
            b'{' if depth % 2 == 0 => {
                keys.push(format!("{{{}}}", name(rest[at + 1..].trim_start()).0))
            }
            b'}' if depth == 1 => return Some((at + 2, keys)),
            _ => {}
        }
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
    }
    None
}

fn choice_key(rest: &str) -> Option<String> {
    let (argument, after) = name(rest.trim_start());
    let (kind, _) = name(after.trim_start().strip_prefix(',')?.trim_start());
    if CHOICES.contains(&kind) { Some(format!("{{{argument}}}")) } else { None }
}
