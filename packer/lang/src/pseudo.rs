//! The pseudo-language: each text, accented and a third longer, so that what is left out shows.

use crate::placeholders::Markup;

/// All of these are in Windows-1252.
const PLAIN: &str = "aceinosuyzACEINOSUYZ";
const ACCENTED: &str = "àçéîñöšüýžÀÇÉÎÑÖŠÜÝŽ";

/// The versions of `source` from the most telling to the shortest, for where there is little room.
/// They have only the letters that the game `can_show`.
pub(crate) fn versions(
    source: &str,
    markup: Markup,
    can_show: impl Fn(char) -> bool,
) -> [String; 3] {
    let or_plain = |letter: char, plain: char| if can_show(letter) { letter } else { plain };
    let accent = |plain: char| {
        let letter = PLAIN.find(plain).and_then(|position| ACCENTED.chars().nth(position));
        letter.map_or(plain, |letter| or_plain(letter, plain))
    };

    let (text, mut accented, mut letters) = (source.trim(), String::new(), 0usize);
    for (part, is_placeholder) in markup.split(text) {
        if is_placeholder {
            accented += part;
        } else {
            accented.extend(part.chars().map(accent));
            letters += part.chars().count();
        }
    }

    let (opening, closing) = (or_plain('«', '('), or_plain('»', ')'));
    let padding = or_plain('·', '~').to_string().repeat(letters.div_ceil(3));
    let before = &source[..source.len() - source.trim_start().len()];
    let after = &source[before.len() + text.len()..];
    [
        format!("{before}{opening}{accented}{padding}{closing}{after}"),
        format!("{before}{opening}{accented}{closing}{after}"),
        format!("{before}{accented}{after}"),
    ]
}
