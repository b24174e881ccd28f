//! One side of a diff.

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::schema::Table;
use modpacker_core::{CodePage, Game};
use modpacker_format::internal::{DELETE, Links, NEW, Needs, part};
use modpacker_format::{Layer, Manifest, Value};

/// A manifest alone gives no `records` and no `links`.
#[derive(Clone)]
pub struct Release {
    pub manifest: Manifest,
    /// `None` where it is not known, as for the manifest of a game file's pack.
    pub game: Option<Arc<dyn Game>>,
    /// Those of the small tables.
    pub records: Option<BTreeMap<String, Records>>,
    /// Reads one, which is done only if it has changed.
    pub(crate) large_table: Arc<LargeTable>,
    pub links: Links,
    pub(crate) scripts: Arc<dyn Scripts>,
    /// For a pack: what today's schemas make of the sources that it holds.
    pub(crate) read_again: Arc<dyn Fn() -> Option<Release> + Send + Sync>,
    /// `None` for a manifest.
    pub needs: Option<Needs>,
    /// Its own pack, last, and before it those of the mods that it needs. Empty for a manifest.
    pub layers: Arc<dyn Fn() -> Vec<Layer> + Send + Sync>,
    pub(crate) missing: Option<Missing>,
    /// The one setting of its config that a pack keeps.
    pub(crate) encoding: Option<CodePage>,
    /// It was read from a zip, and without `[known]` and `[files]`, which shape some records.
    pub(crate) lacks_config: bool,
}

/// What is not known of a release that was read from a zip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    /// It has errors, which nobody can fix any more.
    SomeValues,
    /// It lacks what its records were made from.
    Records,
}

pub type Records = BTreeMap<String, Value>;
type LargeTable = dyn Fn(&str) -> Option<Records> + Send + Sync;

/// A release's scripts as their author wrote them.
pub(crate) trait Scripts: Send + Sync {
    /// Each line of a record's script, with the file that it stands in.
    fn lines(&self, _table: &str, _id: &str) -> Option<Vec<(String, &str)>> {
        None
    }

    /// The file of each line that includes the one at `path`.
    fn includers(&self, _path: &str) -> Vec<&str> {
        Vec::new()
    }
}

/// For a release of which no text is at hand.
struct NoScripts;

impl Scripts for NoScripts {}

impl Release {
    pub(crate) fn of_manifest(manifest: Manifest, game: Option<Arc<dyn Game>>) -> Self {
        Self {
            game,
            manifest,
            records: None,
            large_table: Arc::new(|_| None),
            links: Links::new(),
            scripts: Arc::new(NoScripts),
            read_again: Arc::new(|| None),
            needs: None,
            layers: Arc::new(Vec::new),
            missing: None,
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
    pub(crate) fn only_files(&self) -> Self {
        let game = modpacker_tables::files_only();
        let mut manifest = self.manifest.clone();
        (manifest.records, manifest.large_tables, manifest.parts) = Default::default();
        (manifest.game, manifest.schema, manifest.game_file) = (game.name().into(), 0, None);
        Self::of_manifest(manifest, Some(game))
    }

    /// With the records that today's schemas give, if it has others and can be read again.
    pub(crate) fn up_to_date(&self, game: &dyn Game) -> Option<Self> {
        if self.manifest.schema == game.schema().settings.version {
            return None;
        }
        self.with_records_read_again()
    }

    /// If `other` lacks its config: with the records that this pack gives without its own.
    pub(crate) fn read_like(&self, other: &Self) -> Option<Self> {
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
    pub(crate) fn holds_changes(&self) -> bool {
        self.needs.as_ref().is_some_and(|needs| needs.changes)
    }

    /// Whether a record of it only changes one of its game's.
    pub(crate) fn only_changes(&self, table: &str, id: &str) -> bool {
        self.holds_changes() && self.record(table, id).is_some_and(|it| it.get(NEW).is_none())
    }

    pub(crate) fn deletes(&self, table: &str, id: &str) -> bool {
        self.holds_changes() && self.record(table, id).is_some_and(|it| it.get(DELETE).is_some())
    }

    /// Whether it is a mod with nothing in it.
    pub(crate) fn is_empty(&self) -> bool {
        let Manifest { files, records, large_tables, .. } = &self.manifest;
        files.is_empty() && records.is_empty() && large_tables.is_empty()
    }

    pub fn record(&self, table: &str, id: &str) -> Option<&Value> {
        self.records.as_ref()?.get(table)?.get(id)
    }

    /// All that it has in a table, small or large. `None` for a manifest.
    pub fn records_of(&self, table: &str) -> Option<Records> {
        self.records.as_ref()?.get(table).cloned().or_else(|| (self.large_table)(table))
    }

    pub(crate) fn table(&self, table: &str) -> Option<&Table> {
        self.game.as_ref()?.schema().tables.get(table)
    }

    /// The name that players know a record by.
    pub(crate) fn display_name(&self, table: &str, id: &str) -> Option<String> {
        let field = self.table(table)?.display.as_ref()?;
        self.record(table, id)?.get(field)?.as_str().filter(|name| !name.is_empty()).map(Into::into)
    }
}
