//! Loads a mod as a game would, to learn what its changes do to records that it does not write.

use std::collections::BTreeSet;

use foldhash::HashMap;
use modpacker_core::rules::{
    CIRCLE, DUPLICATE_VALUE, FAILED_CHANGE, MISSING_FILE, OVER_LIMIT, UNKNOWN_ID,
};
use modpacker_core::schema::Severity;
use modpacker_core::{Below, Context, Finding, Findings, Span, WrittenAt, shortened};
use modpacker_format::internal::{
    Changes, Fault, FaultKind, Intent, Key, LayersExt, Merged, ModChanges, RecordChange, Repeats,
    RowRanges, Violation,
};
use modpacker_format::{Error, Layers};

use super::merge::{LONGEST_MESSAGE, finding_of};

/// One of the mod's own records.
pub(super) struct OwnRecord {
    pub key: Key,
    pub change: RecordChange,
    pub at: Span,
    pub places: WrittenAt,
}

/// What a mod builds on, with the mod on top.
pub(crate) struct TrialLoad {
    pub merged: Merged,
    own: Vec<OwnRecord>,
    positions: HashMap<Key, usize>,
    faults: Vec<Fault>,
    /// Those that it has only where a player lacks an optional dependency.
    faults_without_optional: Vec<Fault>,
}

impl TrialLoad {
    /// Also notes which of `own` are left out without an optional dependency.
    pub(super) fn run(
        mut own: Vec<OwnRecord>,
        rows: &RowRanges,
        below: &Below,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut positions = HashMap::default();
        own.retain(|it| {
            let next = positions.len();
            *positions.entry(it.key.clone()).or_insert(next) == next
        });

        let (merged, faults) = load(&below.layers, own.iter(), rows, context)?;
        let mut trial =
            Self { merged, own, positions, faults, faults_without_optional: Vec::new() };
        if below.optional.is_empty() {
            return Ok(trial);
        }

        trial.mark_optional(below)?;
        let always = trial.own.iter().filter(|it| it.change.only_with.is_empty());
        let (_, mut faults) = load(&below.required, always, rows, context)?;
        let known: BTreeSet<_> = trial.faults.iter().map(|it| (&it.key, &it.field)).collect();
        faults.retain(|it| !known.contains(&(&it.key, &it.field)));
        trial.faults_without_optional = faults;
        Ok(trial)
    }

    fn mark_optional(&mut self, below: &Below) -> Result<(), Error> {
        let earlier = below.layers.merged();
        for position in 0..self.own.len() {
            let mut packs = BTreeSet::new();
            for key in self.merged.ancestry(&self.own[position].key)? {
                let is_own = self.own(&key).is_some_and(|it| it.change.intent == Intent::New);
                if !is_own {
                    packs.insert(earlier.pack_name(earlier.creator(&key)?));
                }
            }
            let optional = below.optional.iter().filter(|name| packs.contains(name.as_str()));
            self.own[position].change.only_with = optional.cloned().collect();
        }
        Ok(())
    }

    pub(super) fn all(&self) -> &[OwnRecord] {
        &self.own
    }

    fn own(&self, key: &Key) -> Option<&OwnRecord> {
        self.positions.get(key).map(|position| &self.own[*position])
    }

    pub(crate) fn is_own(&self, table: &str, id: &str) -> bool {
        self.positions.contains_key(&Key::new(table, id))
    }

    /// Where the mod writes one of `fields` of a record, or of one of its ancestors. Or else where
    /// the nearest of those stands.
    pub(crate) fn cause(&self, key: &Key, fields: &[&str], context: &Context) -> Option<Span> {
        let ancestry = self.merged.ancestry(key).ok()?;
        let mut own = ancestry.iter().filter_map(|key| self.own(key));
        let written =
            own.clone().find_map(|it| it.place_of(|name| fields.contains(&name), context));
        written.or_else(|| own.next().map(|it| it.at))
    }

    /// For each record of `tables` that the mod deletes, or in which it writes a field that
    /// `is_read`: its id and that place.
    pub(crate) fn writes_in(
        &self,
        tables: &[&str],
        is_read: impl Fn(&str) -> bool,
        context: &Context,
    ) -> Vec<(&str, Span)> {
        let place = |own: &OwnRecord| match own.change.intent {
            Intent::Change => own.place_of(&is_read, context),
            _ => Some(own.at),
        };
        let own = self.own.iter().filter(|own| tables.contains(&&*own.key.table));
        own.filter_map(|own| Some((&*own.key.id, place(own)?))).collect()
    }

    /// Reports what would keep a game from loading the mod, unless one of `errors` is its cause.
    pub(super) fn report(&self, errors: &[Span], context: &Context, findings: &mut Findings) {
        let faults = self.faults.iter().filter(|fault| self.is_unreported(fault, errors, context));
        let found = faults.filter_map(|fault| self.finding(fault, context));

        let lacking =
            self.faults_without_optional.iter().filter(|it| it.kind != FaultKind::Skipped);
        let lacking = lacking.filter_map(|fault| self.finding(fault, context)).map(|finding| {
            let message = format!("without the optional dependencies, {}", finding.message);
            let help = "make that dependency a required one, or move this into a mod that needs it";
            Finding { message, help: vec![help.into()], ..finding }
        });

        // A value that several records inherit is one mistake.
        let mut places = BTreeSet::new();
        findings.extend(found.chain(lacking).filter(|it| places.insert((it.at, it.rule.name))));
    }

    /// The mod's own records go through the same checks as a game's.
    fn is_unreported(&self, fault: &Fault, errors: &[Span], context: &Context) -> bool {
        let is_own = self.own(&fault.key).is_some();
        match &fault.kind {
            FaultKind::Skipped | FaultKind::Circle | FaultKind::NoFile | FaultKind::NoParent => {
                false
            }
            FaultKind::Value(_) if is_own => errors.is_empty(),
            FaultKind::Value(_) | FaultKind::Ancestry => {
                let at = self.place(fault, context);
                let is_own_circle = fault.kind == FaultKind::Ancestry && !errors.is_empty();
                !is_own_circle && at.is_some_and(|at| errors.iter().all(|it| !it.overlaps(at)))
            }
            FaultKind::Dangling(target) => {
                let listed = context.known.get(&*target.table);
                listed.is_some_and(|ids| ids.iter().any(|id| **id == *target.id))
            }
            FaultKind::Duplicate(other) => !is_own || self.own(other).is_none(),
            FaultKind::Gone
            | FaultKind::Closed
            | FaultKind::InUse(_)
            | FaultKind::Constant
            | FaultKind::Size => true,
        }
    }

    fn place(&self, fault: &Fault, context: &Context) -> Option<Span> {
        self.cause(&fault.key, fault.field.as_deref().as_slice(), context)
    }

    fn finding(&self, fault: &Fault, context: &Context) -> Option<Finding> {
        let (at, Key { table, id }) = (self.place(fault, context)?, &fault.key);
        let noun = context.schema.noun(table);
        let mut why = shortened(&fault.why, LONGEST_MESSAGE).replace(['“', '”'], "`");
        if self.own(&fault.key).is_none() {
            why = format!("this reaches the {noun} `{id}`, where {why}");
        }

        let finding = match &fault.kind {
            FaultKind::Value(kind) => return Some(finding_of(&Violation { kind: *kind, why }, at)),
            FaultKind::Dangling(_) => UNKNOWN_ID.at(at, why).help(
                "a game checks the ids of its mods: it must list this one under its own `[known]`",
            ),
            FaultKind::InUse(user) => {
                let finding = UNKNOWN_ID.at(at, why).help("change or delete that record too");
                match self.own(user) {
                    Some(own) => finding.related(own.at, "it is named here"),
                    None => finding,
                }
            }
            FaultKind::NoParent => UNKNOWN_ID.at(at, why),
            FaultKind::NoFile => MISSING_FILE.at(at, why),
            FaultKind::Duplicate(_) => DUPLICATE_VALUE.at(at, why),
            FaultKind::Ancestry | FaultKind::Circle => CIRCLE.at(at, why),
            FaultKind::Size => OVER_LIMIT.at(at, why),
            FaultKind::Closed => FAILED_CHANGE
                .at(at, format!("the game file does not let mods change `{table}`"))
                .help("remove these records"),
            FaultKind::Constant => FAILED_CHANGE
                .at(at, why)
                .help("change the record instead: the game file gives its table `constants`"),
            FaultKind::Gone | FaultKind::Skipped => FAILED_CHANGE.at(at, why),
        };
        Some(finding.severity(Severity::Error))
    }
}

impl OwnRecord {
    fn place_of(&self, is_wanted: impl Fn(&str) -> bool, context: &Context) -> Option<Span> {
        let table = &context.schema.tables[&*self.key.table];
        let mut places =
            self.places.fields.iter().filter(|(at, _)| !table.id_positions().contains(at));
        places.find(|(position, _)| is_wanted(&table.fields.keys()[*position])).map(|(_, at)| *at)
    }
}

fn load<'a>(
    layers: &Layers,
    own: impl Iterator<Item = &'a OwnRecord>,
    rows: &RowRanges,
    context: &Context,
) -> Result<(Merged, Vec<Fault>), Error> {
    let mut changes = Changes::new();
    for OwnRecord { key, change, .. } in own {
        if changes.last().is_none_or(|(table, _)| **table != *key.table) {
            changes.push((key.table.to_string(), Vec::new()));
        }
        let (_, records) = changes.last_mut().expect("it has been added");
        records.push((key.id.clone(), change.clone()));
    }

    let has_file =
        |path: &str| context.folder.find(path).is_some() || layers.origin_of_file(path).is_ok();
    let mut merged = layers.merged().clone();
    // No pack can have this name.
    let applied = merged.apply(ModChanges {
        name: "/",
        changes,
        originals: Vec::new(),
        rows: rows.clone(),
        repeats: Repeats::new(),
        has_file: &has_file,
    })?;
    Ok((merged, applied.faults))
}
