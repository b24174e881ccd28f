//! The lists as LDtk's external enums, in its text format: `Name: first, second`.

use modpacker_core::{Piece, loose};

use super::lists::List;

/// LDtk passes over a line without a colon.
pub const NOTICE: &str = "Written by `modpacker codegen` for LDtk. Edit the tables instead.";

pub fn write(lists: &[List]) -> String {
    let mut text = String::new();
    for List { name, values } in lists {
        // The format has no escapes.
        let is_plain = |value: &&String| {
            !value.contains([',', ';', ':']) && !value.contains(char::is_whitespace)
        };
        let values = Vec::from_iter(values.iter().filter(is_plain).map(String::as_str));
        if !values.is_empty() {
            text += &format!("{name}: {}\n", values.join(", "));
        }
    }
    text
}

/// Those of the enum `name`, if `file` is one that we wrote.
pub(crate) fn values<'a>(file: Piece<'a>, name: &str) -> Vec<Piece<'a>> {
    if !file.text.starts_with(NOTICE) {
        return Vec::new();
    }

    let mut lines = file.lines().filter_map(|line| line.split_once(':'));
    let line = lines.find(|(its_name, _)| loose(its_name.text) == loose(name));
    line.map_or(Vec::new(), |(_, values)| values.words(|c| c == ',' || c.is_whitespace()).collect())
}
