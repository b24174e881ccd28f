//! Follows the links of maps.

use std::collections::BTreeMap;

use foldhash::HashSet;
use modpacker_core::rules::MISSING_FILE;
use modpacker_core::schema::{Media, Severity};
use modpacker_core::{Context, FileId, FileUse, Findings, Folder, Piece, Reading, Span};

use super::model::{Link, LinkKind};
use super::recognise::not_a_map;
use super::{Maps, may_be_map};
use crate::bind::file_of_base;

/// What `read_as` says of a map that no table reads.
pub const MAPS: &str = "maps";

impl Maps<'_> {
    /// Notes in `reading` what the maps use, and reports the links that lead nowhere.
    pub(crate) fn check_links(&self, reading: &mut Reading) {
        let folder = self.context.folder;
        // A table that reads a property as a file has said what is wrong with it.
        let reported: HashSet<Span> = reading.findings.iter().map(|finding| finding.at).collect();

        let mut missing = BTreeMap::<_, Vec<_>>::new();
        for (&file, parsed) in &self.files {
            reading.must_ship.push(file);
            reading.read_as.entry(file).or_insert_with(|| MAPS.into());
            let map = match parsed {
                Ok(map) => map,
                Err(fault) => {
                    reading.findings.push((**fault).clone());
                    continue;
                }
            };

            for link in &map.links {
                let base = self.base(file);
                let is_silent = link.kind == LinkKind::Copy || reported.contains(&link.at);
                let path = Folder::join(base, &link.path);
                if let Some(found) = path.as_deref().and_then(|path| folder.find(path)) {
                    self.use_file(link, (base, found), is_silent, reading);
                    continue;
                }

                let is_elsewhere = |path: &String| is_elsewhere(link, path, self.context);
                if !is_silent && !path.as_ref().is_some_and(is_elsewhere) {
                    let path = path.unwrap_or_else(|| link.path.clone());
                    missing.entry(path).or_default().push((link, base));
                }
            }
        }

        for (path, mut links) in missing {
            links.sort_by_key(|(link, _)| (link.kind, link.at));
            let others = links[1..].iter().map(|(link, _)| link.at);
            for finding in self.follow(links[0].0, links[0].1) {
                reading.findings.push(finding.once_for(&path, others.clone()));
            }
        }
    }

    fn use_file(
        &self,
        link: &Link,
        (base, file): (&str, FileId),
        is_silent: bool,
        reading: &mut Reading,
    ) {
        let entry = self.context.folder.entry(file);
        let media = if link.kind == LinkKind::Picture { Some(Media::Picture) } else { None };
        reading.files.push(FileUse::at(file, link.at, media));
        if link.kind != LinkKind::ForEditor {
            reading.must_ship.push(file);
        }
        if is_silent {
            return;
        }

        reading.findings.extend(self.follow(link, base));
        let was_looked_at = may_be_map(&entry.path) && super::is_candidate(entry, self.context);
        if link.kind == LinkKind::MapFile && was_looked_at && !self.contains(file) {
            let finding = not_a_map(&entry.path, file.whole());
            reading.findings.push(finding.related(link.at, "linked here"));
        }
    }

    /// All that is wrong with its path.
    fn follow(&self, link: &Link, base: &str) -> Vec<modpacker_core::Finding> {
        let (folder, mut findings) = (self.context.folder, Findings::default());
        folder.follow(base, Piece { text: &link.path, span: link.at }, &mut findings);

        let mut findings = findings.into_sorted();
        for finding in &mut findings {
            // A fix replaces the text that is written, which may have escapes.
            if folder.text_at(link.at).is_none_or(|written| written.text != link.path) {
                finding.fix = None;
            }
            finding.severity = match link.kind {
                LinkKind::Property => finding.severity.max(Severity::Warning),
                LinkKind::ForEditor => Severity::Note,
                _ => finding.severity,
            };
            let of_game = finding.lacks.as_deref().and_then(|it| file_of_base(self.context, it));
            if let Some(path) = of_game {
                finding.message = format!("the game has `{path}` only in an atlas");
                finding.help = vec!["a map needs the file itself: put a copy into the mod".into()];
            } else if *finding.rule == MISSING_FILE && finding.help.is_empty() {
                finding.help.push("add the file, or choose another in the map's editor".into());
            }
        }
        findings
    }

    /// The files that `file` links to, if it is a map.
    pub(crate) fn linked_from(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let links = self.get(file).into_iter().flat_map(|map| &map.links);
        links.filter_map(move |link| self.context.folder.find_from(self.base(file), &link.path))
    }

    /// Whether the game may load it though nothing links to it.
    pub(crate) fn is_whole_map(&self, file: FileId) -> bool {
        self.files.get(&file).is_some_and(|parsed| !parsed.as_ref().is_ok_and(|map| map.is_part))
    }

    /// Whether the links of some map are not known.
    pub(crate) fn has_unread(&self) -> bool {
        self.files.values().any(Result::is_err)
    }
}

/// Whether what the mod builds on has the file, or it need not be one of the mod's.
fn is_elsewhere(link: &Link, path: &str, context: &Context) -> bool {
    let is_shipped = |real: &str| context.below.is_none_or(|it| it.files.ships(real));
    let is_folder = || {
        let inside = format!("{path}/");
        path.is_empty() || context.folder.files().any(|(_, entry)| entry.path.starts_with(&inside))
    };

    file_of_base(context, path).is_some_and(is_shipped)
        || context.base.is_some_and(|base| base.find(path).is_some())
        || link.kind == LinkKind::ForEditor && context.folder.left_out(path).is_some()
        || link.kind == LinkKind::Property && !path.contains('.') && is_folder()
}
