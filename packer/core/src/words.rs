//! Wording that messages share.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, Path};

/// "1 file", "2 files", "3 statuses". The noun is ours: a user's may have any plural.
pub fn plural(count: usize, noun: &str) -> String {
    counted(count, noun, &plural_of(noun))
}

/// `count`, and then the noun for `one` or for `several`.
pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

pub(crate) fn plural_of(noun: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ends(&["ss", "us", "x", "ch", "sh"]) => format!("{noun}es"),
        _ if ends(&["s"]) => noun.into(),
        _ => format!("{noun}s"),
    }
}

/// The ends of plurals that no rule turns into their singular.
const IRREGULAR: [(&str, &str); 24] = [
    ("elves", "elf"),
    ("wolves", "wolf"),
    ("halves", "half"),
    ("calves", "calf"),
    ("arves", "arf"),
    ("leaves", "leaf"),
    ("thieves", "thief"),
    ("loaves", "loaf"),
    ("hooves", "hoof"),
    ("knives", "knife"),
    ("wives", "wife"),
    ("heroes", "hero"),
    ("atoes", "ato"),
    ("echoes", "echo"),
    ("volcanoes", "volcano"),
    ("quizzes", "quiz"),
    ("indices", "index"),
    ("vertices", "vertex"),
    ("matrices", "matrix"),
    ("statuses", "status"),
    ("bonuses", "bonus"),
    ("viruses", "virus"),
    ("atlases", "atlas"),
    ("aliases", "alias"),
];

/// What one of `words` is probably called, in English.
pub fn singular(words: &str) -> String {
    let last = words.rsplit(' ').next().unwrap_or(words);
    let ends = |endings: &[&str]| endings.iter().any(|ending| words.ends_with(ending));
    let cut = |letters: usize| &words[..words.len() - letters];
    if let Some((plural, one)) = IRREGULAR.iter().find(|(plural, _)| words.ends_with(plural)) {
        return format!("{}{one}", cut(plural.len()));
    }

    match last {
        "alias" | "atlas" | "canvas" | "chaos" | "gas" | "lens" | "news" => words.into(),
        "axes" | "pickaxes" | "caches" | "niches" | "pies" | "ties" => cut(1).into(),
        "buses" | "gases" | "lenses" => cut(2).into(),
        _ if words.len() < 3 || ends(&["ss", "us", "is", "species", "series"]) => words.into(),
        _ if ends(&["zombies", "cookies", "movies"]) => cut(1).into(),
        _ if ends(&["ies"]) => format!("{}y", cut(3)),
        _ if ends(&["sses", "xes", "ches", "shes"]) => cut(2).into(),
        _ => words.strip_suffix('s').unwrap_or(words).into(),
    }
}

/// "a sprite", "an event", "a unit".
pub fn with_article(noun: &str) -> String {
    let lower = noun.to_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
    let is_vowel = starts(&["a", "e", "i", "o", "u", "hour", "hono", "heir"])
        && !starts(&["unio", "uniq", "unit", "univ", "unic", "unif", "usa", "use", "uti", "eu"]);
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}

/// As one word of a command. Double quotes come first, because Windows' `cmd` knows no others.
/// PowerShell reads single quotes as a POSIX shell does, unless they hold a `'`.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,=/:".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else if !text.contains(['"', '$', '`', '\\', '!', '%', '“', '”', '„']) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

/// A path of this system, with `/`.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `path` as one word of a command, which is not taken for an option.
pub fn path_word(path: &Path) -> String {
    let path = slashed(path);
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path })
}

/// "`a`, `b` or `c`".
pub fn one_of(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} or {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A modder's text, cut to a length that a message can quote.
pub fn shown(text: &str) -> Cow<'_, str> {
    shortened(text, 100)
}

/// At most so many characters, and then `…` if there were more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "12 bytes", "3.4 MB".
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000 => plural(bytes as usize, "byte"),
        1_000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.2} GB", bytes as f64 / 1e9),
    }
}
