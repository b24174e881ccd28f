//! What the name of a file tells, and how names are compared.

use unicode_normalization::UnicodeNormalization;

pub fn is_po_file(path: &str) -> bool {
    has_extension(path, "po")
}

/// Whether a file's name says that it is written for people: a README, a licence, a change log.
pub fn is_for_people(name: &str) -> bool {
    const STEMS: &str =
        "readme|read me|read_me|license|licence|copying|changelog|credits|authors|todo";
    let name = name.to_ascii_lowercase();
    STEMS.split('|').any(|stem| name.starts_with(stem)) || name.ends_with(".md")
}

/// A path as Windows and macOS compare it: without case, and with accents composed.
pub fn fold(path: &str) -> String {
    if path.is_ascii() {
        path.to_ascii_lowercase()
    } else {
        path.nfc().flat_map(char::to_lowercase).collect()
    }
}

/// A name without its letter case, spacing and signs, under which a heading finds its field.
pub fn loose(name: &str) -> String {
    let mut plain = fold(name);
    plain.retain(char::is_alphanumeric);
    if plain.is_empty() { name.trim().into() } else { plain }
}

/// A file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `extensions` has blanks between them.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
}
