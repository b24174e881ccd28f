//! A mod's scripts and records, ready to be played.

use std::sync::{Arc, RwLock};

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{self, Schema};
use modpacker_core::{FileId, Name, StoredRecord, fold};

use super::{Runtime, Scripts};
use crate::flow::{Op, Program, Steps};

pub struct Story<'s> {
    pub(super) program: &'s Program,
    pub(super) steps: Steps<'s>,
    pub(super) schema: &'static Schema,
    pub(super) settings: &'static schema::Scripts,
    pub(super) runtime: &'static dyn Runtime,
    /// The variables that some script sets.
    pub(super) assigned: HashSet<&'s str>,
    records: &'s [StoredRecord],
    /// The lines that have been read with their variables filled in. Most come again and again.
    read_lines: RwLock<HashMap<String, Arc<Op>>>,
}

impl<'s> Story<'s> {
    /// `None` unless `scripts` were kept for playing. `records` must be sorted by table and id.
    pub fn new(
        scripts: Option<&'s modpacker_core::Scripts>,
        records: &'s [StoredRecord],
    ) -> Option<Self> {
        let Scripts { program, runtime } = scripts?.downcast_ref()?;
        let steps = Steps::of(program);
        let assigned = steps.all.iter().filter_map(|step| match &*step.op {
            Op::Set { name, .. } => name.as_text(),
            _ => None,
        });
        Some(Self {
            settings: runtime.settings(),
            schema: runtime.schema(),
            runtime: *runtime,
            assigned: assigned.collect(),
            program,
            read_lines: RwLock::default(),
            steps,
            records,
        })
    }

    /// The files in which its scripts stand.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.steps.all.iter().map(|step| step.at.file)
    }

    /// The ids that a run can start from.
    pub fn starts(&self) -> impl Iterator<Item = &str> {
        let ids = self.steps.scripts.iter().map(|script| script.id.as_str());
        ids.filter(|id| self.steps.script(id).is_some())
    }

    /// The step that `ID` or `ID@LABEL` names.
    pub(super) fn find(&self, start: &str) -> Option<usize> {
        if let Some(script) = self.steps.script(start) {
            return Some(self.steps.first(script));
        }
        let (id, label) = start.split_once('@')?;
        self.steps.label(self.steps.script(id)?, &self.normalize(label))
    }

    /// `None` in a game that reads no line while it runs.
    pub(super) fn read_line(&self, line: &str) -> Option<Arc<Op>> {
        const MAX_KEPT: usize = 50_000;
        const LONGEST_KEPT: usize = 500;
        if let Some(op) = self.read_lines.read().ok().and_then(|kept| kept.get(line).cloned()) {
            return Some(op);
        }
        let op = self.runtime.read_line(line)?.op;
        if let Ok(mut kept) = self.read_lines.write()
            && kept.len() < MAX_KEPT
            && line.len() <= LONGEST_KEPT
        {
            kept.insert(line.into(), op.clone());
        }
        Some(op)
    }

    pub(super) fn is_built_in(&self, variable: &str) -> bool {
        let built_in = self.schema.vocabularies.get(&self.settings.variables);
        built_in.into_iter().flat_map(|it| it.forms.keys()).any(|known| {
            match known.strip_suffix('*') {
                Some(start) => variable.starts_with(start),
                None => variable.eq_ignore_ascii_case(known),
            }
        })
    }

    pub(super) fn normalize(&self, name: &str) -> Name {
        if self.settings.ignores_case { fold(name).into() } else { name.into() }
    }

    fn record(&self, table: &str, id: &str) -> Option<&StoredRecord> {
        let found =
            self.records.binary_search_by(|it| (it.table, it.id.as_str()).cmp(&(table, id)));
        self.records.get(found.ok()?)
    }

    /// Whether `id` should name a record, and neither the mod nor the base game is known to have it.
    pub(super) fn lacks(&self, kind: &str, id: &str) -> bool {
        let is_listed =
            self.schema.ids.get(kind).is_some_and(|list| list.ids.iter().any(|it| it == id));
        let needs_row =
            self.schema.tables.contains_key(kind) && self.settings.flags.as_deref() != Some(kind);
        needs_row && !is_listed && !id.starts_with(['#', '*']) && self.record(kind, id).is_none()
    }

    pub fn field(&self, table: &str, id: &str, field: &str) -> Option<modpacker_format::Value> {
        self.record(table, id)?.get(field)
    }

    /// The name that players know a record by.
    pub fn display_name(&self, table: &str, id: &str) -> Option<String> {
        let name = self.field(table, id, self.schema.tables.get(table)?.display.as_ref()?)?;
        name.as_str().filter(|name| !name.is_empty()).map(Into::into)
    }

    /// "item 12 (Platinum)", or "gold".
    pub fn describe(&self, kind: &str, id: &str) -> String {
        let name = self.display_name(kind, id).map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{} {id}{name}", self.schema.noun(kind)).trim_end().into()
    }
}
