//! What a game is asked when a modder wants new records, and the text that it answers with.

mod addition;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::{Range, RangeInclusive};

use modpacker_format::Value;

pub use self::addition::{Addition, Insertion, indent_at, line_at};
use crate::schema::{FileType, Schema, Table};
use crate::{
    Content, ExternalRecords, FileId, Format, Key, Piece, Records, StoredRecord, capitalised, fold,
    stem,
};

/// What a modder types for an id that is to be chosen for them.
pub const NEXT: &str = "next";

/// A kind of record that a game can write.
#[derive(Clone, Copy)]
pub struct Addable<'s> {
    /// What a modder calls it. Of the words for one table, the first is the usual one.
    pub word: &'s str,
    pub table: &'s Table,
    /// The field that takes the file, if a record can be made for one.
    pub file: Option<Key<'s>>,
    /// The table that has that field, where a record reaches its file through another record.
    pub through: Option<&'s Table>,
    /// The game is given what the modder has typed, even [`NEXT`], and chooses the ids itself.
    pub chooses_ids: bool,
    /// The numbers that [`NEXT`] keeps to, where the table allows more than are wise.
    pub usual_ids: Option<&'static RangeInclusive<i64>>,
}

impl<'s> Addable<'s> {
    pub fn new(table: &'s Table) -> Self {
        Self {
            word: &table.noun,
            table,
            file: None,
            through: None,
            chooses_ids: false,
            usual_ids: None,
        }
    }
}

/// One record that is wanted.
pub struct Subject<'a> {
    /// It is valid and free, unless the game [chooses the ids](Addable::chooses_ids).
    pub id: String,
    pub asset: Option<Asset<'a>>,
}

/// The file that a record is wanted for.
pub struct Asset<'a> {
    pub path: &'a str,
    /// The id of a record of [`Addable::through`] that has it already.
    pub holder: Option<&'a str>,
    /// The part of a song that repeats, in milliseconds.
    pub loop_ms: Option<Range<u64>>,
}

pub struct ModFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub content: &'a Content,
    /// `None` unless the game reads it as text, or it is empty.
    pub text: Option<Piece<'a>>,
    /// As in a [`Document`](crate::syntax::Document).
    pub starts_in: Option<&'static str>,
    pub tables: &'a [&'static str],
}

pub struct Request<'a> {
    pub schema: &'a Schema,
    pub kind: Addable<'a>,
    /// There is at least one.
    pub subjects: &'a [Subject<'a>],
    /// Sorted by path, and so by id.
    pub files: &'a [ModFile<'a>],
    pub records: &'a Records,
    pub external_records: &'a ExternalRecords,
    /// The fields of one record of the table, which may be one that the mod builds on.
    pub example: Option<Value>,
    /// A file that names the new record already.
    pub named_in: Option<FileId>,
}

impl<'a> Request<'a> {
    pub fn records_of(&self, table: &str) -> &'a [StoredRecord] {
        self.records.table(table)
    }

    /// The mod's own first, then those of what it builds on.
    pub fn ids_of(&self, table: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.records_of(table).iter().map(|record| record.id.as_str());
        let theirs = self.external_records.get(table).into_iter().flat_map(BTreeMap::keys);
        let listed = self.schema.ids.get(table).into_iter().flat_map(|list| &list.ids);
        own.chain(theirs.chain(listed).map(String::as_str))
    }

    pub fn file(&self, id: FileId) -> &'a ModFile<'a> {
        &self.files[self.files.partition_point(|file| file.id < id)]
    }

    /// The file at `path`, in any letter case.
    pub fn find(&self, path: &str) -> Option<&'a ModFile<'a>> {
        let path = fold(path);
        self.files.iter().find(|file| fold(file.path) == path)
    }

    /// Of the text files with records of `table`: the one that names the new record, or else the
    /// one that has the most.
    pub fn home(&self, table: &str) -> Option<Piece<'a>> {
        let mut counts = BTreeMap::<FileId, usize>::new();
        for record in self.records_of(table) {
            *counts.entry(record.span.file).or_default() += 1;
        }

        counts.retain(|file, _| self.file(*file).text.is_some());
        let rank = |(file, count): &(FileId, usize)| (Some(*file) == self.named_in, *count);
        let (file, _) = counts.into_iter().rev().max_by_key(rank)?;
        self.file(file).text
    }

    /// Where the id of the last record of `table` in `text` stands.
    pub fn last_in(&self, text: Piece, table: &str) -> Option<usize> {
        let spans = self.records_of(table).iter().map(|record| record.span);
        spans.filter(|it| it.file == text.span.file).filter_map(|it| Some(it.range()?.start)).max()
    }

    /// `STEM.EXTENSION`, with a number if the mod has such a file and that is not empty.
    pub fn free_path(&self, stem: &str, extension: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}.{extension}"));
        let mut paths = std::iter::once(format!("{stem}.{extension}")).chain(numbered);
        let free = |path: String| match self.find(&path) {
            None => Some(path),
            Some(file) if *file.content == Content::Empty => Some(file.path.into()),
            Some(_) => None,
        };
        paths.find_map(free).expect("a mod has only so many files")
    }

    /// The same in the folder of the file at `path`.
    pub fn free_path_beside(&self, path: &str, stem: &str) -> String {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let extension = name.rsplit('.').next().unwrap_or_default();
        self.free_path(&format!("{folder}{stem}"), extension)
    }

    /// The paths that a field of files can take, as it spells them. `example` comes first.
    pub fn paths_for<'v>(&'v self, wanted: &FileType, example: Option<&'v Value>) -> Vec<&'v str> {
        let fits = |file: &&ModFile| {
            file.text.is_none()
                && takes_file(wanted, file.path, file.content)
                && wanted.size.is_none_or(|size| file.content.size() == Some(size))
        };
        let own = self.files.iter().filter(fits).map(|file| file.path);
        let paths = example.and_then(Value::as_str).into_iter().chain(own);
        paths.filter_map(|path| spelt_path(wanted, path)).collect()
    }

    /// A name for players, until the modder has thought of one: `bog_toad` is "Bog toad".
    pub fn name_for(&self, subject: &Subject) -> String {
        match &subject.asset {
            _ if subject.id.contains(char::is_alphabetic) => spaced(&subject.id),
            Some(asset) => spaced(stem(asset.path)),
            None => format!("New {}", self.kind.table.noun),
        }
    }
}

fn spaced(id: &str) -> String {
    capitalised(id.replace(['_', '-'], " ").trim())
}

/// Whether a field of files can take the file at `path`, which holds `content`.
pub fn takes_file(wanted: &FileType, path: &str, content: &Content) -> bool {
    let media = content.format().map(Format::media);
    (wanted.media.is_none() || wanted.media == media) && spelt_path(wanted, path).is_some()
}

/// How a field of files names the file at `path`. `None` if it cannot name that file.
pub fn spelt_path<'p>(wanted: &FileType, path: &'p str) -> Option<&'p str> {
    let mut spelt = path;
    if let Some(folder) = &wanted.folder {
        let folder = folder.trim_end_matches('/');
        let (start, rest) = spelt.split_at_checked(folder.len())?;
        if !start.eq_ignore_ascii_case(folder) {
            return None;
        }
        spelt = rest.strip_prefix('/')?;
    }
    if let Some(extension) = &wanted.extension {
        let (rest, end) = spelt.rsplit_once('.')?;
        if !end.eq_ignore_ascii_case(extension.trim_start_matches('.')) {
            return None;
        }
        spelt = rest;
    }
    Some(spelt)
}

/// A random one (version 4), in lower case and with its braces.
pub fn fresh_guid() -> String {
    let chance = RandomState::new();
    let with_version = (chance.hash_one(0) & !0xf000) | 0x4000;
    let with_variant = (chance.hash_one(1) >> 2) | (1 << 63);
    let hex = format!("{with_version:016x}{with_variant:016x}");
    let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &hex[group]);
    format!("{{{}}}", groups.join("-"))
}
