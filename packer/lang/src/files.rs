//! Which language a PO file is in.

use modpacker_core::{is_po_file, known_language_code, language_code, stem};

pub(crate) fn path_of(language: &str) -> String {
    format!("lang/{language}.po")
}

/// The language of a file at `lang/LANG.po`.
pub fn language_of_file(path: &str) -> Option<String> {
    if is_po_file(path) { language_code(name_in_lang(path)?.rsplit_once('.')?.0) } else { None }
}

/// Whether it is at `lang/LANG.mo`, which Poedit writes beside each file that it saves.
pub fn is_compiled_language(path: &str) -> bool {
    let parts = name_in_lang(path).and_then(|name| name.rsplit_once('.'));
    parts.is_some_and(|(code, end)| end.eq_ignore_ascii_case("mo") && language_code(code).is_some())
}

fn name_in_lang(path: &str) -> Option<&str> {
    let (folder, name) = path.split_once('/')?;
    if folder.eq_ignore_ascii_case("lang") && !name.contains('/') { Some(name) } else { None }
}

/// The same for any PO file, as far as its path tells.
pub fn language_of_path(path: &str) -> Option<String> {
    let in_path = || Some(language_in_path(path)?.0);
    if is_po_file(path) { language_of_file(path).or_else(in_path) } else { None }
}

/// For a game's own file, such as `po/de.po` or `locale/de/LC_MESSAGES/base.po`. Also gives its path
/// without the language, which the same file of another language shares.
pub(crate) fn language_in_path(path: &str) -> Option<(String, String)> {
    let mut parts = Vec::from_iter(path.split('/'));
    *parts.last_mut()? = stem(path);

    let code = |(position, part): (usize, &&str)| Some((position, known_language_code(part)?));
    let (position, language) = parts.iter().enumerate().rev().find_map(code)?;
    parts[position] = "";
    Some((language, parts.join("/")))
}
