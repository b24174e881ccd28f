//! Patterns in a mod's own config that match nothing.

use modpacker_core::{nearest, shown};
use modpacker_format::internal::parent_folders;

use crate::Finding;
use crate::config::{Globs, Setting};
use crate::junk::never_shipped;
use crate::rules::UNMATCHED_PATTERN;

/// `paths` are all that the `patterns` of the config's `key` could match, shipped or not.
pub(super) fn unmatched(key: &str, patterns: &[Setting<String>], paths: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Setting { value, at } in patterns.iter().filter(|pattern| !pattern.is_inherited()) {
        let pattern = value.replace('\\', "/").to_lowercase();
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        // Outputs and junk come and go, and never ship anyway.
        let is_needless = pattern
            .split('/')
            .any(|name| ["dist", "target"].contains(&name) || never_shipped(name, false).is_some());
        let globs = Globs::new([value]);
        // The scan does not go into a folder that it leaves out.
        let is_below = |path: &str| {
            pattern.strip_prefix(&path.to_lowercase()).is_some_and(|rest| rest.starts_with('/'))
        };
        if is_needless || paths.iter().any(|path| globs.matches(path) || is_below(path)) {
            continue;
        }

        let (stem, tail) = pattern.split_at(pattern.find("/*").unwrap_or(pattern.len()));
        let folders = paths.iter().flat_map(|path| parent_folders(path));
        let meant =
            nearest(stem, folders.chain(paths.iter().copied())).map(|near| [near, tail].concat());
        let message = format!("the pattern `{}` under `{key}` matches nothing", shown(value));
        let finding = UNMATCHED_PATTERN.at(at.clone(), message);
        findings.push(match meant.as_deref() {
            None => finding.help("correct it, or remove it"),
            meant => finding.suggest(meant),
        });
    }
    findings
}
