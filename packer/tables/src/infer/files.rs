//! The folder's files, as `infer` looks them up.

use std::collections::BTreeSet;

use foldhash::HashMap;
use modpacker_core::schema::Media;
use modpacker_core::{Entry, Folder, Format};

pub(super) struct Files<'a> {
    folder: &'a Folder<'a>,
    /// In lower case, and sorted.
    paths: Vec<String>,
    by_name: HashMap<&'a str, Vec<&'a Entry>>,
}

pub(super) enum Paths<'a> {
    /// All lead to files, from this folder.
    Found { folder: Option<String>, media: Option<Media> },
    /// Most do, but not this one.
    AllBut(&'a str),
}

impl<'a> Files<'a> {
    pub(super) fn of(folder: &'a Folder) -> Self {
        let mut paths = Vec::from_iter(folder.files().map(|(_, entry)| entry.path.to_lowercase()));
        paths.sort_unstable();

        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (_, entry) in folder.files() {
            by_name.entry(entry.name()).or_default().push(entry);
        }
        Self { folder, paths, by_name }
    }

    /// A pattern takes in the files that come later. There is one if it takes in no others today.
    pub(super) fn pattern(&self, files: &[&Entry], fills_folder: bool) -> Option<String> {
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

        let (folded, end) = (start.to_lowercase(), format!(".{}", first.extension()));
        let after = &self.paths[self.paths.partition_point(|path| *path < folded)..];
        let rests = after.iter().map_while(|path| path.strip_prefix(&folded));
        let matched = rests.filter(|rest| !rest.contains('/') && rest.ends_with(&end));
        let is_exact = matched.take(files.len() + 1).count() == files.len()
            && files.iter().all(|file| file.extension() == first.extension());
        (is_exact && !start.contains(['[', ']', '{', '}'])).then(|| format!("{start}*{end}"))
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
            (*entry.path == path && entry.damage.is_none()).then_some(entry)
        };
        let files: Vec<_> = texts.iter().filter_map(|text| find(text)).collect();
        if let Some(lost) = texts.iter().find(|text| find(text).is_none()) {
            return (files.len() * 2 >= texts.len()).then_some(Paths::AllBut(lost));
        }

        let media = |file: &Entry| Format::promised_by(&file.path).map(Format::media);
        let media =
            media(files[0]).filter(|first| files.iter().all(|file| media(file) == Some(*first)));
        Some(Paths::Found { folder: from.map(String::from), media })
    }
}
