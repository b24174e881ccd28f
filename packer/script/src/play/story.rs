//! A mod's scripts and records, ready to be played.

use std::sync::{Arc, RwLock};

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::{self, Effect, Role, Schema};
use modpacker_core::{FileId, Name, Records, StoredRecord, fold};

use super::built_in::BuiltIn;
use super::setup::Thing;
use super::{Runtime, Scripts, Value};
use crate::flow::{Dialect, Expr, ExprKind, Op, Possible, Program, Steps};

/// Of each thing that it works out once and keeps.
const MAX_KEPT: usize = 50_000;

pub struct Story<'s> {
    pub(super) program: &'s Program,
    pub(super) possible: &'s Possible,
    pub(super) steps: Steps<'s>,
    pub(super) schema: &'static Schema,
    pub(super) settings: &'static schema::ScriptSettings,
    pub(super) runtime: &'static dyn Runtime,
    pub(super) dialect: &'static Dialect,
    /// The variables that some script sets.
    pub(super) assigned: HashSet<&'s str>,
    /// The kinds of thing that some script looks at.
    pub(super) tested_kinds: HashSet<&'static str>,
    pub(super) built_in: BuiltIn,
    has_actors: bool,
    /// The kinds and ids of what the tables give, or lead to.
    handed_out: HashSet<(&'s str, &'s str)>,
    records: &'s Records,
    /// Lists of numbers that have been worked out from the records.
    lists: RwLock<HashMap<Name, Arc<[i64]>>>,
    /// The lines that have been read with their variables filled in. Most come again and again.
    read_lines: RwLock<HashMap<String, Arc<Op>>>,
}

impl<'s> Story<'s> {
    /// `None` unless `scripts` were kept for playing.
    pub fn new(scripts: Option<&'s modpacker_core::Scripts>, records: &'s Records) -> Option<Self> {
        let Scripts { program, possible, runtime } = scripts?.downcast_ref()?;
        let steps = Steps::of(program);
        let assigned = steps.all.iter().filter_map(|step| match &*step.op {
            Op::Set { name, .. } => name.as_text(),
            _ => None,
        });
        let outside = program.outside.iter();
        let handed_out = outside.filter(|used| {
            matches!(used.role, Role::Gives | Role::Sells | Role::Drops | Role::Goto)
        });

        let mut story = Self {
            handed_out: handed_out.map(|used| (used.kind, used.name.as_str())).collect(),
            settings: runtime.settings(),
            schema: runtime.schema(),
            runtime: *runtime,
            dialect: runtime.dialect(),
            assigned: assigned.collect(),
            tested_kinds: tested_kinds(&steps, *runtime),
            has_actors: steps.all.iter().any(|step| places_actor(&step.op)),
            built_in: BuiltIn::default(),
            program,
            possible,
            lists: RwLock::default(),
            read_lines: RwLock::default(),
            steps,
            records,
        };
        story.built_in = BuiltIn::of(&story);
        Some(story)
    }

    /// Whether any of its lines puts an actor on the stage.
    pub fn has_actors(&self) -> bool {
        self.has_actors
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

    /// The numbers that `find` gives, sorted. They are found once for each `key`.
    pub fn numbers(&self, key: &str, find: impl FnOnce() -> Vec<i64>) -> Arc<[i64]> {
        if let Some(numbers) = self.lists.read().ok().and_then(|kept| kept.get(key).cloned()) {
            return numbers;
        }

        let mut numbers = find();
        numbers.sort_unstable();
        numbers.dedup();
        let numbers = Arc::<[i64]>::from(numbers);
        if let Ok(mut kept) = self.lists.write()
            && kept.len() < MAX_KEPT
        {
            kept.insert(key.into(), numbers.clone());
        }
        numbers
    }

    /// What `--set` makes of a text.
    pub(super) fn given_value(&self, text: &str) -> Value {
        let list = if self.dialect.has_types { Value::list(text) } else { None };
        list.unwrap_or_else(|| Value::typed(text))
    }

    /// Otherwise it is the game's own.
    pub(super) fn is_set_by_scripts(&self, variable: &str) -> bool {
        let is_variable = self.dialect.allows_unset_variables || self.assigned.contains(variable);
        is_variable && !self.is_built_in(variable) && !self.runtime.names_test(variable)
    }

    /// Gold, spells and trophies can be won anywhere, and the tables hand out some of the rest.
    pub(super) fn is_given_by_scripts(&self, (kind, id): &Thing) -> bool {
        self.possible.is_only_given_by_scripts(kind, id)
            && !self.handed_out.contains(&(*kind, id.as_str()))
    }

    /// Whether a scenario, a monster or a link starts the script.
    pub(super) fn is_led_to_by_tables(&self, id: &str) -> bool {
        self.handed_out.contains(&(self.settings.table.as_str(), id))
    }

    pub(super) fn is_flag(&self, kind: &str) -> bool {
        self.settings.flags.as_deref() == Some(kind)
    }

    /// What the hero starts with of health and the like is unknown, so only their change is kept,
    /// and that has no limits.
    pub(super) fn within_limits(&self, kind: &str, amount: i64) -> i64 {
        if self.is_flag(kind) {
            amount.clamp(0, 1)
        } else if self.schema.tables.contains_key(kind) {
            amount.max(0)
        } else {
            amount
        }
    }

    pub(super) fn normalize(&self, name: &str) -> Name {
        if self.settings.ignores_case { fold(name).into() } else { name.into() }
    }

    pub fn table(&self, table: &str) -> &'s [StoredRecord] {
        self.records.table(table)
    }

    pub fn record(&self, table: &str, id: &str) -> Option<&StoredRecord> {
        Some(&self.records[self.records.find(table, id)?])
    }

    /// Whether `id` should name a record, and nothing in or below the mod is known to have it.
    pub fn lacks(&self, kind: &str, id: &str) -> bool {
        let needs_row = self.schema.tables.contains_key(kind) && !self.is_flag(kind);
        needs_row
            && !id.starts_with(['#', '*'])
            && self.record(kind, id).is_none()
            && !self.possible.is_foreign(kind, id)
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

fn places_actor(op: &Op) -> bool {
    matches!(op, Op::Do { form, .. } if form.effect == Some(Effect::Actor))
}

fn tested_kinds(steps: &Steps, runtime: &dyn Runtime) -> HashSet<&'static str> {
    let mut kinds = HashSet::default();
    let mut note = |expr: &Expr| match &expr.kind {
        ExprKind::Has(kind, _) => {
            kinds.insert(*kind);
        }
        ExprKind::Call(name, _) => kinds.extend(runtime.kind_tested_by(name)),
        ExprKind::Variable(name) => kinds.extend(runtime.kind_tested_by(name)),
        _ => {}
    };
    for step in &steps.all {
        step.op.expressions(&mut |expr| expr.visit(&mut note));
    }
    kinds
}
