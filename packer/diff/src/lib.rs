//! What changed between two releases, in the game's own terms. Internal to modpacker: this API
//! changes without notice. Nothing here touches the disk.

mod breaking;
mod fields;
mod files;
mod for_mods;
mod groups;
mod languages;
mod large_tables;
mod layered;
pub mod line_diff;
mod loading;
mod markdown;
mod model;
mod moves;
mod note;
mod of_analysis;
mod of_pack;
mod of_zip;
mod records;
mod scripts;
mod titles;
mod version;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::schema::Table;
use modpacker_core::{CodePage, Game};
use modpacker_format::internal::{DELETE, Links, NEW, Needs, part};
use modpacker_format::{Layer, Manifest, Value};
use of_analysis::Sources;

pub use groups::{Detail, Group};
pub use markdown::markdown;
pub use model::{
    Breaking, Bump, Change, ChangedFile, ChangedTable, Diff, FieldChange, Files, LanguageChange,
    RecordChange, Renamed, Side, SizedFile, title,
};
pub use note::{NoteFormat, change_note};
pub use of_analysis::release_of;
pub use of_pack::workspace_of_pack;
pub use of_zip::{Counterpart, ZippedMod, mods_of_zip};
pub use scripts::Scripts;

/// One side of a diff. A manifest alone gives no `records` and no `links`.
#[derive(Clone)]
pub struct Release {
    pub manifest: Manifest,
    /// `None` where it is not known, as for the manifest of a game file's pack.
    pub game: Option<Arc<dyn Game>>,
    /// Those of the small tables.
    pub records: Option<BTreeMap<String, Records>>,
    /// Reads one, which is done only if it has changed.
    pub large_table: Arc<LargeTable>,
    pub links: Links,
    pub scripts: Arc<dyn Scripts>,
    /// For a pack: what today's schemas make of the sources that it holds.
    pub read_again: Arc<dyn Fn() -> Option<Release> + Send + Sync>,
    /// `None` for a manifest.
    pub needs: Option<Needs>,
    /// Its own pack, last, and before it those of the mods that it needs. Empty for a manifest.
    pub layers: Arc<dyn Fn() -> Vec<Layer> + Send + Sync>,
    pub(crate) gap: Option<Gap>,
    /// The one setting of its config that a pack keeps.
    pub(crate) encoding: Option<CodePage>,
    /// It was read from a zip, and without `[known]` and `[files]`, which shape some records.
    pub(crate) lacks_config: bool,
}

/// What is not known of a release that was read from a zip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    /// It has errors, which nobody can fix any more.
    SomeValues,
    /// It lacks what its records were made from.
    Records,
}

pub type Records = BTreeMap<String, Value>;
pub type LargeTable = dyn Fn(&str) -> Option<Records> + Send + Sync;

impl Release {
    fn of_manifest(manifest: Manifest, game: Option<Arc<dyn Game>>) -> Self {
        Self {
            game,
            manifest,
            records: None,
            large_table: Arc::new(|_| None),
            links: Links::new(),
            scripts: Arc::new(scripts::NoScripts),
            read_again: Arc::new(|| None),
            needs: None,
            layers: Arc::new(Vec::new),
            gap: None,
            encoding: None,
            lacks_config: false,
        }
    }

    /// This mod with nothing in it: the other side, where a mod is on one side only.
    pub fn emptied(&self) -> Self {
        let mut manifest = self.manifest.clone();
        manifest.parts.retain(|name, _| !name.starts_with(part::LANGUAGE));
        (manifest.version, manifest.files, manifest.records, manifest.large_tables) =
            Default::default();
        manifest.hash = manifest.expected_hash();
        Self { records: Some(BTreeMap::new()), ..Self::of_manifest(manifest, self.game.clone()) }
    }

    /// This mod as if it had no tables.
    fn only_files(&self) -> Self {
        let game = modpacker_tables::files_only();
        let mut manifest = self.manifest.clone();
        (manifest.records, manifest.large_tables, manifest.parts) = Default::default();
        (manifest.game, manifest.schema, manifest.game_file) = (game.name().into(), 0, None);
        Self::of_manifest(manifest, Some(game))
    }

    /// With the records that today's schemas give, if it has others and can be read again.
    fn up_to_date(&self, game: &dyn Game) -> Option<Self> {
        if self.manifest.schema == game.schema().settings.version {
            return None;
        }
        self.with_records_read_again()
    }

    /// If `other` lacks its config: with the records that this pack gives without its own.
    fn read_like(&self, other: &Self) -> Option<Self> {
        if !other.lacks_config || self.manifest.records == other.manifest.records {
            return None;
        }
        self.with_records_read_again()
    }

    fn with_records_read_again(&self) -> Option<Self> {
        let again = (self.read_again)()?;
        let mut manifest = self.manifest.clone();
        (manifest.schema, manifest.records) =
            (again.manifest.schema, again.manifest.records.clone());
        Some(Self { manifest, ..again })
    }

    /// Whether its records are changes to those of a game.
    fn holds_changes(&self) -> bool {
        self.needs.as_ref().is_some_and(|needs| needs.changes)
    }

    /// Whether a record of it only changes one of its game's.
    fn only_changes(&self, table: &str, id: &str) -> bool {
        self.holds_changes() && self.record(table, id).is_some_and(|it| it.get(NEW).is_none())
    }

    fn deletes(&self, table: &str, id: &str) -> bool {
        self.holds_changes() && self.record(table, id).is_some_and(|it| it.get(DELETE).is_some())
    }

    /// Whether it is a mod with nothing in it.
    fn is_empty(&self) -> bool {
        let Manifest { files, records, large_tables, .. } = &self.manifest;
        files.is_empty() && records.is_empty() && large_tables.is_empty()
    }

    pub fn record(&self, table: &str, id: &str) -> Option<&Value> {
        self.records.as_ref()?.get(table)?.get(id)
    }

    fn table(&self, table: &str) -> Option<&Table> {
        self.game.as_ref()?.schema().tables.get(table)
    }

    /// The name that players know a record by.
    fn display_name(&self, table: &str, id: &str) -> Option<String> {
        let field = self.table(table)?.display.as_ref()?;
        self.record(table, id)?.get(field)?.as_str().filter(|name| !name.is_empty()).map(Into::into)
    }
}

/// The error says why the two cannot be compared.
pub fn diff(old: &Release, new: &Release) -> Result<Diff, String> {
    if let Some(why) = why_only_files(old, new) {
        let mut diff = compare(&old.only_files(), &new.only_files())?;
        let note = format!(
            "{why}, so only files are compared: to compare records, give the release's pack"
        );
        diff.notes.insert(0, note);
        return Ok(Diff { game: new.manifest.game.clone(), records_compared: false, ..diff });
    }

    let alike = [old.read_like(new), new.read_like(old)];
    let (old, new) = (alike[0].as_ref().unwrap_or(old), alike[1].as_ref().unwrap_or(new));
    let mut diff = match layered::sides(old, new)? {
        Some([without, with]) => Diff { is_on_its_game: true, ..compare(&without, &with)? },
        None => compare(old, new)?,
    };
    for (side, which) in [(old, "older"), (new, "newer")] {
        if side.gap == Some(Gap::SomeValues) {
            let note =
                format!("the {which} release has errors, so some of its values may be missing");
            diff.notes.push(note);
        }
    }
    Ok(diff)
}

fn why_only_files(old: &Release, new: &Release) -> Option<&'static str> {
    if [old.gap, new.gap].contains(&Some(Gap::Records)) {
        return Some("the zip lacks what the records are made from");
    }

    let has_manifest = old.records.is_none() || new.records.is_none();
    let is_same_game = old.manifest.game == new.manifest.game;
    let may_differ = is_same_game && old.manifest.records != new.manifest.records;
    if has_manifest && (old.lacks_config || new.lacks_config) && may_differ {
        return Some("neither a zip nor a manifest has the settings that records are read with");
    }
    None
}

fn compare(old: &Release, new: &Release) -> Result<Diff, String> {
    let (before, after) = (&old.manifest, &new.manifest);
    // A game file may change in any way, its title too, and the records still compare.
    let have_game_files = before.game_file.is_some() && after.game_file.is_some();
    let is_renamed = have_game_files && before.name == after.name;
    if before.game != after.game && !is_renamed {
        return Err(format!(
            "they are for different games, `{}` and `{}`",
            before.game, after.game
        ));
    }
    let mut game = new.game.clone().or(old.game.clone());
    if have_game_files {
        game.get_or_insert_with(modpacker_tables::files_only);
    }
    let game = &*game.ok_or_else(|| {
        format!("this version does not know the game `{}`: update modpacker", after.game)
    })?;
    let differ = before.schema != after.schema && !have_game_files;
    let again = [old, new].map(|side| differ.then(|| side.up_to_date(game)).flatten());
    let (old, new) = (again[0].as_ref().unwrap_or(old), again[1].as_ref().unwrap_or(new));
    let (old, new, tables) = large_tables::unfold(old, new);
    let (old, new) = (&*old, &*new);
    let files = files::compare(old, new, game);
    let mut notes = Vec::from_iter(tables.iter().map(ChangedTable::note));
    let has_new_game_file = before.game_file != after.game_file;
    if has_new_game_file {
        notes.push("the game file changed".into());
    }
    let loading = loading::notes(old, new);
    let comparable = old.manifest.schema == new.manifest.schema || have_game_files;
    if !comparable {
        notes.push(format!(
            "the two were read with different schemas ({} and {}), so only files are compared: to compare \
             records, give the packs",
            before.schema, after.schema
        ));
    }
    let mut records =
        if comparable { records::compare(old, new, &files, game) } else { Vec::new() };
    // 9 stands before 10.
    let numbers = |id: &str| {
        Vec::from_iter(id.split('/').map(|part| part.parse::<i64>().unwrap_or(i64::MAX)))
    };
    records.sort_by_cached_key(|it| {
        (
            it.table.clone(),
            Some(numbers(&it.id)).filter(|all| all[0] != i64::MAX).unwrap_or(vec![i64::MAX]),
        )
    });
    let shared = scripts::take_shared(&mut records, [old, new], &files);
    let mut breaking = breaking::find(&records, old, new);
    breaking.extend(for_mods::find(&records, &files, &breaking, [old, new], &mut notes));
    let languages = languages::compare(before, after);
    let bump = match () {
        () if !breaking.is_empty() => Bump::Major,
        () if records.iter().any(|record| record.change == Change::Added) => Bump::Minor,
        () if languages.iter().any(|language| language.change == Change::Added) => Bump::Minor,
        () if !records.is_empty() || !files.is_empty() || !languages.is_empty() => Bump::Patch,
        () if has_new_game_file || !tables.is_empty() || !loading.is_empty() => Bump::Patch,
        () => Bump::None,
    };
    let settings = &game.schema().settings;
    notes.extend(languages.iter().map(LanguageChange::note));
    notes.extend(loading);
    notes.extend(version::notes(before, after, bump, settings));
    Ok(Diff {
        name: after.name.clone(),
        game: after.game.clone(),
        has_only_new_version: version::is_all_that_changed(&records, &files, game.schema()),
        is_on_its_game: false,
        old: Side::of(before),
        new: Side::of(after),
        download: files.download(),
        download_zipped: None,
        files,
        records_compared: comparable && tables.is_empty(),
        tables,
        records,
        languages,
        shared,
        breaking,
        bump,
        suggested_version: before
            .version
            .as_deref()
            .and_then(|old| version::bumped(old, bump, settings.decimal_version)),
        notes,
    })
}
