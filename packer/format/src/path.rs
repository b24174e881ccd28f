use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A path inside a mod: relative, with `/`, and made of names that Windows allows.
///
/// Joined to any folder on any system, it stays inside that folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ModPath(String);

/// What NTFS, ext4 and APFS all allow for one name, in UTF-8 bytes.
const MAX_NAME: usize = 255;

impl ModPath {
    /// Checks `path`. The error says what is wrong with it, in words for a modder.
    pub fn new(path: impl Into<String>) -> Result<Self, Error> {
        let path = path.into();
        match path.split('/').find_map(fault_in_name) {
            Some(fault) => Err(Error::Path(fault)),
            None => Ok(Self(path)),
        }
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The folders that `path` stands in, from the outermost: `a` and `a/b` for `a/b/c`.
pub fn parent_folders(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn fault_in_name(name: &str) -> Option<String> {
    if matches!(name, "" | "." | "..") {
        return Some("a name cannot be empty, `.` or `..`".into());
    }
    if let Some(c) = name.chars().find(|c| c.is_control() || r#"<>:"\|?*"#.contains(*c)) {
        let shown = if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
        return Some(format!("Windows allows no `{shown}` in a name"));
    }
    if name.ends_with(['.', ' ']) {
        return Some("Windows drops a dot or a space at the end of a name".into());
    }
    if name.len() > MAX_NAME {
        return Some(format!("a name can be {MAX_NAME} bytes long at most"));
    }
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    if is_device(stem) {
        return Some(format!("Windows reserves the name `{stem}` for a device"));
    }
    None
}

fn is_device(stem: &str) -> bool {
    let among = |word: &str, words: &[&str]| words.iter().any(|w| word.eq_ignore_ascii_case(w));
    among(stem, &["con", "prn", "aux", "nul", "conin$", "conout$"])
        || stem.split_at_checked(3).is_some_and(|(port, number)| {
            among(port, &["com", "lpt"])
                && number.chars().count() == 1
                && "123456789¹²³".contains(number)
        })
}

impl TryFrom<String> for ModPath {
    type Error = Error;

    fn try_from(path: String) -> Result<Self, Error> {
        Self::new(path)
    }
}

impl Deref for ModPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ModPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ModPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
