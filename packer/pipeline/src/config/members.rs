//! A repository of many mods: `members = ["mods/*"]` at its root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{Config, Globs, Setting, parse};
use crate::Finding;
use crate::rules::BAD_CONFIG;
use crate::scan::is_mod_material;

/// The mods of the repository at `root`, sorted; `None` if `root` is no repository.
pub(crate) fn members(root: &Path) -> Option<Result<Vec<PathBuf>, Vec<Finding>>> {
    let mut findings = Vec::new();
    let config = parse::read(root, "", &mut findings);
    let mut members = Vec::new();
    for pattern in config.members? {
        let found = expand(root, &pattern.value);
        if found.is_empty() {
            findings
                .push(BAD_CONFIG.at(pattern.at, format!("no folder matches `{}`", pattern.value)));
        }
        members.extend(found);
    }
    if let Some(name) = config.name {
        let finding = BAD_CONFIG.at(name.at, "a repository of many mods has no `name`");
        findings.push(
            finding.help("each member is named after its folder, or in its own modpacker.toml"),
        );
    }
    members.sort();
    members.dedup();
    Some(if findings.is_empty() { Ok(members) } else { Err(findings) })
}

pub(crate) fn is_repository(folder: &Path) -> bool {
    parse::read(folder, "", &mut Vec::new()).members.is_some()
}

/// The config of the nearest repository above `root` that has it as a member. A member then
/// builds alike whether it is named alone or through its repository.
pub(super) fn repository_of(root: &Path, findings: &mut Vec<Finding>) -> Option<Config> {
    root.ancestors().enumerate().skip(1).find_map(|(depth, folder)| {
        let mut faults = Vec::new();
        let config = parse::read(folder, &"../".repeat(depth), &mut faults);
        let path = root.strip_prefix(folder).ok()?;
        let lists = |pattern: &Setting<String>| {
            let names: Vec<_> = names(&pattern.value).collect();
            let fits = |(name, part): (&&str, &OsStr)| {
                Globs::anchored(name).is_ok_and(|glob| glob.compile_matcher().is_match(part))
            };
            names.len() == depth && names.iter().zip(path).all(fits)
        };
        (config.members.iter().flatten().any(lists) && is_mod_material(root)).then(|| {
            findings.append(&mut faults);
            config
        })
    })
}

fn names(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."))
}

/// The folders that `pattern` matches, one name at a time.
fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut folders = names(pattern).fold(vec![root.to_owned()], |folders, name| {
        let Ok(glob) = Globs::anchored(name).map(|glob| glob.compile_matcher()) else {
            return Vec::new();
        };
        let entries =
            folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let matching =
            entries.filter(|entry| glob.is_match(entry.file_name())).map(|entry| entry.path());
        matching.filter(|path| path.is_dir() && is_mod_material(path)).collect()
    });
    folders.retain(|folder| folder != root);
    folders
}
