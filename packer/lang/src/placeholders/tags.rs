//! `<b>`, `<color=red>` and `</b>`, and the same in square brackets.

use foldhash::HashSet;

use super::{Placeholder, Style, name, until};

/// The length of the tag that `text` starts with, and its keys.
pub(super) fn at(text: &str) -> Option<(usize, Vec<(String, Style)>)> {
    let (opening, closing) =
        [("<", ">"), ("[", "]")].into_iter().find(|it| text.starts_with(it.0))?;
    let inside = until(&text[1..], closing)?;
    let (slash, tag) = inside.split_at(usize::from(inside.starts_with('/')));
    let (name, after) = name(tag);

    let has_attributes = after.starts_with('=') || after.starts_with(' ') && after.contains('=');
    let is_tag = matches!(after.trim(), "" | "/") || has_attributes && !after.contains(opening);
    if !name.starts_with(char::is_alphabetic) || !is_tag {
        return None;
    }

    let style = if slash.is_empty() { Style::LoneTag } else { Style::ClosingTag };
    let mut keys = vec![(format!("{opening}{slash}{name}{closing}"), style)];

    // A link may lead to another page for each language.
    if after.starts_with('=') && !after.contains("://") {
        keys.push((format!("{opening}{name}{}{closing}", after.trim_end()), Style::TagValue));
    }
    Some((inside.len() + 2, keys))
}

/// The key of the tag that the one with `key` closes.
pub(super) fn opening_of(key: &str) -> String {
    key.replacen('/', "", 1)
}

/// Marks the tags that are closed. A lone word in square brackets is prose.
pub(super) fn pair(found: &mut Vec<Placeholder>) {
    let closing = found.iter().filter(|it| it.style == Style::ClosingTag);
    let closed = HashSet::from_iter(closing.map(|it| opening_of(&it.key)));
    for tag in found.iter_mut().filter(|it| it.style == Style::LoneTag && closed.contains(&it.key))
    {
        tag.style = Style::OpeningTag;
    }
    found.retain(|it| it.style != Style::LoneTag || it.key.starts_with('<'));
}
