//! What a zip's name says of its mod.

pub(super) struct Title {
    pub name: String,
    pub version: Option<String>,
}

const SEPARATORS: [char; 3] = ['-', '_', ' '];

impl Title {
    /// `stem` is such as `Bog-1.2.0`, `Bog v2` or `Bog (1)`.
    pub(super) fn of_zip(stem: &str) -> Self {
        let stem = without_copy_number(stem);
        let splits = stem.match_indices(SEPARATORS).filter(|(at, _)| *at > 0);
        let mut splits = splits.filter_map(|(at, _)| Some((&stem[..at], version(&stem[at..])?)));

        // A name may have a number too, as `Act-2-1.0` has.
        let is_dotted =
            |version: &str| version.trim_start_matches(char::is_numeric).starts_with('.');
        let dotted = splits.clone().find(|(_, version)| is_dotted(version));
        match dotted.or_else(|| splits.next_back()) {
            Some((name, version)) => Self { name: name.into(), version: Some(version.into()) },
            None => Self { name: stem.into(), version: None },
        }
    }

    /// For the folder `name` in the zip `stem`.
    pub(super) fn of_folder(name: &str, stem: &str) -> Self {
        let stem = without_copy_number(stem);
        match stem.strip_prefix(name) {
            // "Extract all" names a folder after the zip, version and all.
            Some("") if name.contains('.') => Self::of_zip(stem),
            Some(rest) => Self { name: name.into(), version: version(rest).map(String::from) },
            None => Self { name: name.into(), version: None },
        }
    }
}

/// A browser calls the second download `Bog-1.0 (1)`.
fn without_copy_number(stem: &str) -> &str {
    match stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, number)) if !name.trim().is_empty() && number.parse::<u32>().is_ok() => {
            name.trim_end()
        }
        _ => stem,
    }
}

/// The version in what follows a name.
fn version(rest: &str) -> Option<&str> {
    let word = rest.strip_prefix(SEPARATORS)?.split(' ').next()?;
    let word = word.strip_prefix(['v', 'V']).unwrap_or(word);
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || ".-+_".contains(c));
    let is_version = is_plain && word.starts_with(|c: char| c.is_ascii_digit());
    if is_version { Some(word.trim_end_matches('.')) } else { None }
}
