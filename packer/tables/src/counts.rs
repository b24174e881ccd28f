//! Counting equal things.

use std::hash::Hash;

use foldhash::HashMap;

/// How often each of `items` comes.
pub(crate) fn counts<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}
