//! The names of tables and of rules, which millions of records, references and findings
//! hold, and so borrow for good. Each is stored once, however often a game file is loaded.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub fn name(name: &str) -> &'static str {
    &names(&[name.into()])[0]
}

pub fn names(names: &[String]) -> &'static [String] {
    static KNOWN: Mutex<BTreeSet<&[String]>> = Mutex::new(BTreeSet::new());
    if names.is_empty() {
        return &[];
    }

    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(names) = known.get(names) {
        return names;
    }
    let names = names.to_vec().leak();
    known.insert(names);
    names
}
