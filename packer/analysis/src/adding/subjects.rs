//! Which records are wanted, and for which files.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use modpacker_core::adding::{Addable, Asset, NEXT, Subject, takes_file};
use modpacker_core::index::FILES;
use modpacker_core::schema::{ANIMATIONS, FRAMES};
use modpacker_core::{
    Content, FileId, Format, Link, Occurrence, StoredRecord, fold, is_for_people, plural, stem,
    with_article,
};

use super::ids::{Ids, as_id};
use crate::junk::ICON;
use crate::probe::loop_ms;
use crate::{Analysis, Shipped, Vfs};

#[derive(Default)]
pub(super) struct Subjects<'a> {
    pub all: Vec<Subject<'a>>,
    /// What was passed over, and why.
    pub remarks: Vec<String>,
    pub named_in: Option<FileId>,
}

/// In all of these, the error says why no record can be added.
impl<'a> Subjects<'a> {
    /// For what the modder has typed.
    pub(super) fn typed(
        what: &str,
        kind: Addable<'a>,
        analysis: &'a Analysis,
        vfs: &dyn Vfs,
    ) -> Result<Self, String> {
        let path = what.replace('\\', "/");
        let summary = &analysis.summary;
        let places = [Path::new(&path), &summary.root.join(&path)].map(|it| vfs.real_path(it).ok());
        let is_of_art = Format::promised_by(&path).is_some();
        if kind.file.is_none() {
            // An id may have a `/` too.
            let exists = places.iter().flatten().any(|place| vfs.metadata(place).is_ok());
            if is_of_art || path.contains('/') && exists {
                return Err("it is made for an id, and not for a file".into());
            }
        }
        if kind.file.is_none() || what == NEXT || what.is_empty() {
            return Self::of_id(what, kind, analysis);
        }

        for place in places.iter().flatten() {
            let files =
                Vec::from_iter(summary.files.iter().filter(|it| it.source.starts_with(place)));
            match files[..] {
                [] => {}
                [file] if file.source == *place => return Self::of_file(file, kind, analysis),
                _ => return Self::of_folder(files, kind, analysis),
            }
        }

        let is_plainly_a_path =
            is_of_art || path.contains('/') && kind.table.id_positions().len() < 2;
        match places.iter().flatten().next() {
            Some(place) if place.starts_with(&summary.root) => {
                Err("the mod ships nothing from there".into())
            }
            Some(_) => Err("it is outside the mod: copy it into the mod's folder first".into()),
            None if is_plainly_a_path => Err("there is no such file or folder".into()),
            None => Self::of_id(what, kind, analysis),
        }
    }

    pub(super) fn of_id(
        typed: &str,
        kind: Addable<'a>,
        analysis: &'a Analysis,
    ) -> Result<Self, String> {
        let mut ids = Ids::of(kind, analysis);
        let id = match typed {
            _ if kind.chooses_ids => ids.spelt(typed),
            NEXT => ids.take_next()?,
            _ => ids.take(typed)?,
        };

        let is_use = |it: &&Occurrence| it.kind == kind.table.name && it.name == id;
        let named_in = analysis.occurrences().filter(is_use).map(|it| it.span.file).min();
        let mut subjects = Self { named_in, ..Self::default() };

        // A file that has the id for its name is surely meant.
        let mut asset = None;
        let is_namesake = |file: &&Shipped| fold(&as_id(stem(&file.path))) == fold(&id);
        let files = analysis.summary.files.iter().filter(|file| fits(file, kind));
        let namesakes = Vec::from_iter(files.filter(is_namesake));
        if !namesakes.is_empty() && !ids.are_numbers() {
            let users = Users::of(kind, analysis);
            let file = namesakes.into_iter().min_by_key(|file| users.is_used(file));
            asset = file.map(|file| subjects.asset(file, &users)).transpose()?;
        }

        subjects.all.push(Subject { id, asset });
        Ok(subjects)
    }

    pub(super) fn of_file(
        file: &'a Shipped,
        kind: Addable<'a>,
        analysis: &'a Analysis,
    ) -> Result<Self, String> {
        if !fits(file, kind) {
            return Err(format!("it is not {}", wanted_file(kind)));
        }

        let users = Users::of(kind, analysis);
        let mut records = users.records.get(&file.id).into_iter().flatten();
        if let Some(user) = records.find(|record| record.table == kind.table.name) {
            let at = analysis.place(user.span).brief();
            let remark =
                format!("{}: the {} `{}` has it ({at})", file.path, kind.table.noun, user.id);
            return Ok(Self { remarks: vec![remark], ..Self::default() });
        }
        Self::of_files(&[file], &users, kind, analysis)
    }

    fn of_folder(
        mut files: Vec<&'a Shipped>,
        kind: Addable<'a>,
        analysis: &'a Analysis,
    ) -> Result<Self, String> {
        files.retain(|file| fits(file, kind) && !file.path.eq_ignore_ascii_case(ICON));
        if files.is_empty() {
            return Err(format!("nothing in it is {}", wanted_file(kind)));
        }

        let users = Users::of(kind, analysis);
        let (used, new): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| users.is_used(it));
        let mut subjects = Self::of_files(&new, &users, kind, analysis)?;
        if !used.is_empty() {
            subjects.remarks.push(format!("{} in use already", plural(used.len(), "file")));
        }
        Ok(subjects)
    }

    fn of_files(
        files: &[&'a Shipped],
        users: &Users<'a>,
        kind: Addable<'a>,
        analysis: &'a Analysis,
    ) -> Result<Self, String> {
        let mut ids = Ids::of(kind, analysis);
        let of_holders = kind.through.map(|table| Ids::of(Addable::new(table), analysis));
        let name_of = |file: &Shipped| fold(&as_id(stem(&file.path)));
        let mut namesakes = HashMap::<String, usize>::default();
        for file in files {
            *namesakes.entry(name_of(file)).or_default() += 1;
        }

        let mut subjects = Self::default();
        for file in files {
            if let Content::Broken { reason, .. } = &file.facts.content {
                subjects.remarks.push(format!("{}, which is broken: {reason}", file.path));
                continue;
            }

            // A record that is made to hold the file gets the same id.
            let asset = subjects.asset(file, users)?;
            let suits = |id: &str| {
                asset.holder.is_some() || of_holders.as_ref().is_none_or(|ids| ids.is_free(id))
            };
            let id = ids.take_for(&file.path, namesakes[&name_of(file)] > 1, suits);
            let id = id.map_err(|why| format!("{}: {why}", file.path))?;
            subjects.all.push(Subject { id, asset: Some(asset) });
        }
        Ok(subjects)
    }

    fn asset(&mut self, file: &'a Shipped, users: &Users<'a>) -> Result<Asset<'a>, String> {
        let holder = users.holders.get(&file.id).copied();
        let mut asset = Asset { path: &file.path, holder, loop_ms: None };
        if matches!(file.facts.content, Content::Audio { .. }) {
            let bytes = file.read().map_err(|error| error.to_string())?;
            match loop_ms(&bytes, &file.facts.content) {
                Ok(found) => asset.loop_ms = found,
                Err(why) => self.remarks.push(format!("the loop of {}: {why}", file.path)),
            }
        }
        Ok(asset)
    }
}

/// Whether a record of `kind` can be made for `file`.
pub(super) fn fits(file: &Shipped, kind: Addable) -> bool {
    let Shipped { path, facts, read_as, .. } = file;
    let is_prose = facts.content == Content::Text && is_for_people(stem(path));
    let is_taken = kind.file.is_some_and(|key| takes_file(key.field.file(), path, &facts.content));
    is_taken && read_as.is_none() && !is_prose
}

/// "a picture in `monsters`".
fn wanted_file(kind: Addable) -> String {
    let Some(wanted) = kind.file.map(|key| key.field.file()) else { return "an id".into() };
    let noun = match (&wanted.extension, wanted.media) {
        (Some(extension), _) => format!("a `.{}` file", extension.trim_start_matches('.')),
        (None, Some(media)) => with_article(&format!("{} file", media.as_str())),
        (None, None) => "a file of art".into(),
    };
    match &wanted.folder {
        Some(folder) => format!("{noun} in `{folder}`"),
        None => noun,
    }
}

/// What has each file.
#[derive(Default)]
struct Users<'a> {
    /// A holder is not among them, but those that name the holder are.
    records: HashMap<FileId, Vec<&'a StoredRecord>>,
    /// The id of a record of [`Addable::through`].
    holders: HashMap<FileId, &'a str>,
    /// The paths that are named outside any record.
    loose: HashSet<&'a str>,
}

impl<'a> Users<'a> {
    fn of(kind: Addable, analysis: &'a Analysis) -> Self {
        let (mut users, records) = (Self::default(), analysis.records());
        let holders = kind.through.map_or(0..0, |table| analysis.table(table.name));
        let files_of = |record: usize| {
            analysis.links(record).filter_map(|link| match link {
                Link::File(file) => Some(file),
                Link::Record(_) => None,
            })
        };
        let links = records.tables().flat_map(|it| analysis.model.resolved.links(it[0].table));
        for &(user, link) in links {
            let record = &records[user as usize];
            match link {
                Link::File(file) if holders.contains(&(user as usize)) => {
                    users.holders.entry(file).or_insert(&record.id);
                }
                Link::File(file) => users.records.entry(file).or_default().push(record),
                Link::Record(holder) if holders.contains(&(holder as usize)) => {
                    for file in files_of(holder as usize) {
                        users.records.entry(file).or_default().push(record);
                    }
                }
                Link::Record(_) => {}
            }
        }

        let loose = analysis.occurrences().filter(|it| it.kind == FILES && it.owner.is_none());
        users.loose = loose.map(|it| it.name.as_str()).collect();
        users
    }

    fn is_used(&self, file: &Shipped) -> bool {
        // An atlas has a record for each of its pictures, which is no use of it.
        let mut records = self.records.get(&file.id).into_iter().flatten();
        records.any(|record| {
            record.span != file.id.whole() || ![FRAMES, ANIMATIONS].contains(&record.table)
        }) || self.loose.contains(file.path.as_str())
    }
}
