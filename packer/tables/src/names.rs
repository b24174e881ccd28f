//! Names as people spell them.

use foldhash::HashMap;
use modpacker_core::loose;
use modpacker_core::schema::FieldSet;

/// Whether a heading, a key or a sheet's name says that what is under it is not data.
pub(crate) fn says_to_skip(name: &str) -> bool {
    name.starts_with('#') || name.starts_with("//") || name == "$schema"
}

/// Finds the position of a name by any spelling that fits no other.
#[derive(Default)]
pub(crate) struct NameIndex {
    exact: HashMap<String, usize>,
    /// `None` where several are alike.
    loose: HashMap<String, Option<usize>>,
    /// Those that start as a note does, such as `# of guns`, by their loose spelling.
    marked: HashMap<String, usize>,
}

impl NameIndex {
    pub(crate) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (position, name) in names.into_iter().enumerate() {
            index.exact.insert(name.into(), position);
            index.loose.entry(loose(name)).and_modify(|it| *it = None).or_insert(Some(position));
            if says_to_skip(name) {
                index.marked.insert(loose(name), position);
            }
        }
        index
    }

    pub(crate) fn find(&self, written: &str) -> Option<usize> {
        match self.exact.get(written) {
            Some(position) => Some(*position),
            None if says_to_skip(written) => self.marked.get(&loose(written)).copied(),
            None => *self.loose.get(&loose(written))?,
        }
    }
}

/// The same for the fields of tables and groups.
#[derive(Default)]
pub(crate) struct FieldFinder {
    /// By the address of the fields. One is made only once a key is not spelt exactly.
    indexes: HashMap<usize, NameIndex>,
}

impl FieldFinder {
    pub(crate) fn find(&mut self, fields: &FieldSet, key: &str) -> Option<usize> {
        fields.get_index_of(key).or_else(|| {
            let index = self.indexes.entry(std::ptr::from_ref(fields).addr());
            index.or_insert_with(|| NameIndex::of(fields.keys().map(String::as_str))).find(key)
        })
    }
}

/// `HitPoints`, `Hit points` and `hit-points` all have the words `hit` and `points`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// "`a` → `b` → `a`".
pub(crate) fn describe_cycle<'a>(names: impl Iterator<Item = &'a str> + Clone) -> String {
    let round = names.clone().chain(names.take(1));
    Vec::from_iter(round.map(|name| format!("`{}`", modpacker_core::shown(name)))).join(" → ")
}
