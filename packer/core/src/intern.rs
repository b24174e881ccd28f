//! The names of tables, and a game file's rules, which millions of records, references and findings
//! hold, and so borrow for good. Each is stored once, however often a game file is loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use crate::Rule;
use crate::schema::Severity;

pub fn rule(rule_name: &str, severity: Severity, doc: &str) -> &'static Rule {
    static KNOWN: Mutex<BTreeMap<(&str, Severity, &str), &Rule>> = Mutex::new(BTreeMap::new());
    let (name, doc) = (name(rule_name), name(doc));

    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let new = || &*Box::leak(Box::new(Rule { name, severity, doc, advice: "", is_users: true }));
    known.entry((name, severity, doc)).or_insert_with(new)
}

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
