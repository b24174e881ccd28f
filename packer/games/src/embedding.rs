//! What the games share in writing a translation in the place of its source.

use modpacker_core::Span;

use crate::aliases::Context;

/// Whether `translation` starts with one of `signs`, and its source is not `written` so.
pub(crate) fn starts_anew(translation: &str, written: &str, signs: &[char]) -> bool {
    signs.iter().any(|sign| translation.starts_with(*sign) && !written.starts_with(*sign))
}

/// Whether a keyword ends right where the text `at` a place starts, as in `box"Hi"`.
pub(crate) fn touches_word(at: Span, context: &Context) -> bool {
    let text = context.folder.text(at.file).zip(at.range());
    text.is_some_and(|(text, range)| text.text[..range.start].ends_with(char::is_alphanumeric))
}
