//! The folder's files, as `infer` looks them up.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::Media;
use modpacker_core::{Entry, FileId, Folder, Format};

use super::sample::Sample;
use crate::counts::counts;

pub(super) struct Files<'a> {
    folder: &'a Folder<'a>,
    /// Those that a pattern must not take in by mistake. In lower case, and sorted.
    paths: Vec<String>,
    by_name: HashMap<&'a str, Vec<&'a Entry>>,
    /// How many samples each folder has.
    in_folder: HashMap<&'a str, usize>,
    /// The patterns of all files whose records say their kind, if there are few enough.
    pub of_kinds: Option<Vec<String>>,
}

pub(super) enum Paths<'a> {
    /// All lead to files, from this folder.
    Found { folder: Option<String>, media: Option<Media> },
    /// Most do, but not this one.
    AllBut(&'a str),
}

impl<'a> Files<'a> {
    pub(super) fn of(folder: &'a Folder, samples: &[Sample<'a>], empty: &HashSet<FileId>) -> Self {
        let filled = folder.files().filter(|(file, _)| !empty.contains(file));
        let mut paths = Vec::from_iter(filled.map(|(_, entry)| entry.path.to_lowercase()));
        paths.sort_unstable();

        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (_, entry) in folder.files() {
            by_name.entry(entry.name()).or_default().push(entry);
        }

        let in_folder = counts(samples.iter().map(|sample| sample.entry.parent()));

        const FEW_PATTERNS: usize = 8;
        let mut files = Self { folder, paths, by_name, in_folder, of_kinds: None };
        let of_kinds = files.patterns(samples.iter().filter(|it| it.kind.is_some()), true);
        if of_kinds.len() <= FEW_PATTERNS {
            files.of_kinds = Some(of_kinds);
        }
        files
    }

    pub(super) fn fills_folder(&self, group: &[Sample]) -> bool {
        let folder = group[0].entry.parent();
        self.in_folder[folder] == group.iter().filter(|it| it.entry.parent() == folder).count()
    }

    /// Few paths and patterns that take in the files of `samples`, and no others.
    pub(super) fn patterns<'s>(
        &self,
        samples: impl Iterator<Item = &'s Sample<'s>>,
        fills_folder: bool,
    ) -> Vec<String> {
        let mut by_extension = BTreeMap::<_, Vec<_>>::new();
        for Sample { entry, .. } in samples {
            by_extension.entry(entry.extension()).or_default().push(*entry);
        }

        let mut patterns = Vec::new();
        for mut files in by_extension.into_values() {
            files.sort_by_key(|entry| entry.id);
            files.dedup_by_key(|entry| entry.id);
            self.add_patterns("", &files, fills_folder, &mut patterns);
        }
        patterns
    }

    /// `files` are sorted, have one extension, and stand somewhere below `above`.
    fn add_patterns(
        &self,
        above: &str,
        files: &[&Entry],
        fills_folder: bool,
        patterns: &mut Vec<String>,
    ) {
        let below = |entry: &Entry| {
            entry.path[above.len()..].split_once('/').map(|(next, _)| format!("{above}{next}/"))
        };
        let (here, deeper): (Vec<&Entry>, Vec<_>) =
            files.iter().partition(|entry| below(entry).is_none());
        let folders = Vec::from_iter(deeper.chunk_by(|a, b| below(a) == below(b)));

        let end = format!(".{}", files[0].extension());
        if folders.len() + usize::from(!here.is_empty()) > 1
            && self.is_exact(above, &end, true, files.len())
        {
            return patterns.push(format!("{above}**/*{end}"));
        }
        if here.len() > 1
            && let Some(pattern) = self.pattern(&here, fills_folder)
        {
            patterns.push(pattern);
        } else {
            patterns.extend(here.iter().map(|entry| entry.path.to_string()));
        }
        for files in folders {
            self.add_patterns(&below(files[0]).unwrap_or_default(), files, fills_folder, patterns);
        }
    }

    /// Whether just `count` paths have this `start` and `end`, with folders between them if `is_deep`.
    fn is_exact(&self, start: &str, end: &str, is_deep: bool, count: usize) -> bool {
        let folded = start.to_lowercase();
        let after = &self.paths[self.paths.partition_point(|path| *path < folded)..];
        let rests = after.iter().map_while(|path| path.strip_prefix(&folded));
        let matched = rests.filter(|rest| (is_deep || !rest.contains('/')) && rest.ends_with(end));
        matched.take(count + 1).count() == count && !start.contains(['[', ']', '{', '}'])
    }

    /// A pattern takes in the files that come later. There is one if it takes in no others today.
    fn pattern(&self, files: &[&Entry], fills_folder: bool) -> Option<String> {
        let first = files[0];
        let mut start = &first.path[..first.path.len() - first.name().len()];
        if !fills_folder {
            start = &first.path[..start.len() + first.stem().len()];
            for file in files {
                while !file.path.starts_with(start) {
                    start = start.strip_suffix(|_| true)?;
                }
            }
        }

        let end = format!(".{}", first.extension());
        let is_exact = self.is_exact(start, &end, false, files.len());
        if is_exact { Some(format!("{start}*{end}")) } else { None }
    }

    /// Whether they are paths from the mod's folder, or from the one in which the first is found.
    pub(super) fn paths<'t>(&self, texts: &BTreeSet<&'t str>) -> Option<Paths<'t>> {
        let first =
            texts.first().filter(|it| it.contains('.') && it.len() < 260)?.replace('\\', "/");
        let mut from = None;
        if self.folder.find_from("", &first).is_none() {
            let (namesakes, ending) =
                (self.by_name.get(first.rsplit('/').next()?), format!("/{first}"));
            from = namesakes.into_iter().flatten().find_map(|it| it.path.strip_suffix(&ending));
        }

        // One that differs in letter case, or is damaged, would be a finding.
        let find = |text: &str| {
            let path = Folder::join(from.unwrap_or_default(), text)?;
            let entry = self.folder.entry(self.folder.find(&path)?);
            if *entry.path == path && entry.damage.is_none() { Some(entry) } else { None }
        };
        let files: Vec<_> = texts.iter().filter_map(|text| find(text)).collect();
        if let Some(lost) = texts.iter().find(|text| find(text).is_none()) {
            return if files.len() * 2 >= texts.len() { Some(Paths::AllBut(lost)) } else { None };
        }

        let media = |file: &Entry| Format::promised_by(&file.path).map(Format::media);
        let media =
            media(files[0]).filter(|first| files.iter().all(|file| media(file) == Some(*first)));
        Some(Paths::Found { folder: from.map(String::from), media })
    }
}
