//! The uses that a script works out when it runs.

use std::collections::{BTreeMap, HashMap};

use modpacker_core::schema::{Role, Schema};
use modpacker_core::{Occurrence, Spelling};
use modpacker_script::flow::Held;

use super::{Target, Use, Uses};
use crate::site::Site;

impl<'a> Uses<'a> {
    /// Where a script takes an id from a variable, each id that the variable is given may be meant.
    pub(super) fn add_computed(&mut self, site: &Site<'a>, schema: &'a Schema) {
        let (analysis, Some(scripts)) = (site.analysis, &schema.settings.scripts) else { return };
        let all = analysis.occurrences();
        let by_place = |it: &'a Occurrence| Some(((it.span.file, it.span.range()?.start), it));
        let reads = all.clone().filter(|it| it.kind == scripts.variables && it.role == Role::Reads);
        let reads: BTreeMap<_, _> = reads.filter_map(by_place).collect();
        let computed = all.filter(|it| it.spelling == Spelling::Computed);
        let computed: BTreeMap<_, _> = computed.map(|it| ((it.span, it.kind), it)).collect();

        let holders = site.program().map(|program| program.holders()).unwrap_or_default();
        let mut values = HashMap::new();
        for it in computed.into_values() {
            *self.computed.entry(it.kind).or_default() += 1;
            if !it.name.is_empty() || !schema.tables.contains_key(it.kind) {
                continue;
            }

            let Some(range) = it.span.range() else { continue };
            let within = reads.range((it.span.file, range.start)..(it.span.file, range.end)).next();
            let Some((_, read)) = within else { continue };
            let variable = (read.name.as_str(), read.spelling != Spelling::Computed);
            let held =
                values.entry(variable).or_insert_with(|| holders.values(variable.0, variable.1));

            // A variable for passing use holds many things. What the script itself puts in counts first.
            let script = it.owner.map(|owner| site.record(owner as usize).id.as_str());
            let is_own = |held: &&&Held| Some(held.script) == script && held.variable == variable.0;
            let has_own = held.iter().any(|held| is_own(&held));
            for held in held.iter().filter(|held| !has_own || is_own(held)) {
                let Some(record) = analysis.find(it.kind, &held.value) else { continue };
                let owner = analysis.find(&scripts.table, held.script).map(|at| at as u32);
                let (target, held_by) = (Target::Record(record), Some(held.variable));
                self.all.push(Use { target, role: it.role, span: held.at, owner, held_by });
            }
        }
    }
}
