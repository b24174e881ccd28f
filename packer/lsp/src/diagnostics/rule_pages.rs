//! What `explain` says of each rule, as files that any editor can open without a network.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use modpacker_core::Rule;
use tempfile::TempDir;

/// They stand in a temporary folder, which goes when the server ends.
#[derive(Default)]
pub(super) struct RulePages {
    folder: Option<TempDir>,
    written: HashMap<&'static str, PathBuf>,
}

impl RulePages {
    pub(super) fn page(&mut self, rule: &'static Rule) -> Option<&Path> {
        if !self.written.contains_key(rule.name) {
            if self.folder.is_none() {
                self.folder = TempDir::with_prefix("modpacker-rules-").ok();
            }
            let path = self.folder.as_ref()?.path().join(format!("{}.md", rule.name));
            let (name, (what, why)) = (rule.name, rule.explanation());
            std::fs::write(&path, format!("# {name}\n\n{what}\n\n{why}\n")).ok()?;
            self.written.insert(rule.name, path);
        }
        self.written.get(rule.name).map(PathBuf::as_path)
    }
}
