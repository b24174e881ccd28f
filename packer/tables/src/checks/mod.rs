//! The checks that read finished records: `acyclic`, and the rules that a game file states.

mod acyclic;
mod compile;
mod evaluate;
mod expression;
mod ids;
mod loaded;
mod reached;
mod records;
mod syntax;
mod types;

use foldhash::HashSet;
use modpacker_core::rules::{BAD_GAME_FILE, OVER_LIMIT};
use modpacker_core::schema::{NamedId, Schema, Table};
use modpacker_core::tree::{Node, Text};
use modpacker_core::{Context, Finding, Findings, Key, Piece, Rule, shown};
use modpacker_format::Value;

pub(crate) use self::acyclic::acyclic_fields;
use self::compile::Compiler;
pub(crate) use self::compile::compile_pattern;
use self::evaluate::{Evaluator, Stop};
use self::expression::Expression;
pub(crate) use self::loaded::broken_by_last_mod;
pub(crate) use self::records::Finished;
use self::records::Records;

use crate::inherit::TrialLoad;

/// What one rule may take: this many, and as many more for each record that it is for.
const MAX_STEPS: usize = 100_000_000;
const STEPS_PER_RECORD: usize = 1000;

pub(crate) struct UserRule {
    pub rule: &'static Rule,
    pub table: &'static str,
    pub when: Option<Condition>,
    pub assert: Condition,
    pub message: String,
}

pub(crate) struct Condition {
    pub written: String,
    expression: Expression,
    /// The positions of the record's own fields that it reads, and the tables that it reads.
    fields: Vec<usize>,
    tables: Vec<&'static str>,
    /// With their places in the game file.
    named_ids: Vec<NamedId>,
}

impl Condition {
    /// `node` is its text in the game file.
    pub(crate) fn compile(
        node: &Node,
        table: &Table,
        schema: &Schema,
    ) -> Result<Self, Box<Finding>> {
        let written = node.text().unwrap_or_default();
        let text = Text(Piece { text: written, span: node.span });
        let mut compiler = Compiler::new(table, schema);
        match syntax::parse(written).and_then(|tree| compiler.condition(&tree)) {
            Ok(expression) => {
                let written = Vec::from_iter(written.split_whitespace()).join(" ");
                let Compiler { fields, tables, mut named_ids, .. } = compiler;
                for named in &mut named_ids {
                    named.at = text.span(named.at.clone()).range().unwrap_or_default();
                }
                Ok(Self { written, expression, fields, tables, named_ids })
            }
            Err(error) => {
                let finding = BAD_GAME_FILE.at(text.span(error.at), error.message);
                Err(Finding { help: Vec::from_iter(error.help), ..finding }.into())
            }
        }
    }
}

/// For a mod, `trial` has what it makes of the records that it builds on.
pub(crate) fn run(
    rules: &[UserRule],
    finished: &[Finished],
    trial: Option<&TrialLoad>,
    before: &Context,
    findings: &mut Findings,
) {
    let external_records = trial.map(|trial| reached::neighbours_after(trial, before));
    let context = &Context {
        external_records: external_records.as_ref().unwrap_or(before.external_records),
        ..*before
    };
    let records = Records::new(context.schema, context.external_records, finished);
    let earlier = Records::new(before.schema, before.external_records, &[]);

    acyclic::check(&records, context, findings);
    for rule in rules {
        rule.run(&records, &context.schema.tables[rule.table], findings);
        if let Some(trial) = trial {
            findings.extend(reached::broken(rule, trial, [&earlier, &records], context));
        }
    }
}

impl UserRule {
    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        [&self.assert].into_iter().chain(&self.when)
    }

    /// Those whose records it reads.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &'static str> {
        self.conditions().flat_map(|condition| &condition.tables).copied().chain([self.table])
    }

    pub(crate) fn named_ids(&self) -> impl Iterator<Item = NamedId> {
        self.conditions().flat_map(|condition| condition.named_ids.clone())
    }

    /// The positions of the record's own fields that it reads, those of `assert` first.
    fn fields(&self) -> Vec<usize> {
        let mut seen = HashSet::default();
        let fields = self.conditions().flat_map(|condition| &condition.fields);
        fields.copied().filter(|it| seen.insert(*it)).collect()
    }

    /// `steps` is what the rule may still take.
    fn holds(
        &self,
        records: &Records,
        record: &Value,
        id: &str,
        steps: &mut usize,
    ) -> Result<bool, Stop> {
        let id = &records.id_as_value(self.table, id);
        let (variables, budget) = (Vec::new(), *steps + STEPS_PER_RECORD);
        let mut evaluator = Evaluator { records, record, id, variables, steps: budget };
        let applies = self.when.as_ref().map_or(Ok(true), |when| evaluator.truth(&when.expression));
        let holds =
            applies.and_then(|applies| Ok(!applies || evaluator.truth(&self.assert.expression)?));
        *steps = evaluator.steps;
        holds
    }

    fn run(&self, records: &Records, table: &Table, findings: &mut Findings) {
        let (fields, mut steps, mut failures) = (self.fields(), MAX_STEPS, Vec::new());
        for (stored, places) in records.valid(self.table) {
            let field = |position: &usize| {
                let name = &table.fields.keys()[*position];
                Some((name.clone(), stored.get(name)?))
            };
            let record = Value::Map(fields.iter().filter_map(field).collect());
            let holds = self.holds(records, &record, &stored.id, &mut steps);

            // The first of the fields that the record writes, or else the first that it inherits.
            let read = fields.iter().filter_map(|field| places.of(*field));
            let place = read.min_by_key(|place| place.is_inherited);
            let (at, is_inherited) =
                place.map_or((stored.span, false), |it| (it.at, it.is_inherited));
            if steps == 0 {
                return findings.push(self.too_slow(at));
            }
            if let Some(message) = self.failure(holds) {
                let help = self.values(&record, &stored.id, table);
                failures.push((is_inherited, self.rule.at(at, message).help(help)));
            }
        }

        // A value that several records inherit is one mistake, which is named where it is written.
        failures.sort_by_key(|(is_inherited, _)| *is_inherited);
        let mut places = HashSet::default();
        findings.extend(
            failures.into_iter().map(|(_, finding)| finding).filter(|it| places.insert(it.at)),
        );
    }

    /// What is wrong with a record, given what [`Self::holds`] says of it.
    fn failure(&self, holds: Result<bool, Stop>) -> Option<String> {
        match holds {
            Ok(false) => Some(self.message.clone()),
            Err(Stop::Fault(why)) => Some(format!("this rule cannot be worked out: {why}")),
            _ => None,
        }
    }

    fn too_slow<At>(&self, at: At) -> Finding<At> {
        let message = format!("the rule `{}` takes more than {MAX_STEPS} steps", self.rule.name);
        let help = "narrow it with `when`, or follow a reference and do not search a table";
        OVER_LIMIT.at(at, message).help(help)
    }

    /// The part of `record` that it reads.
    fn read_part(&self, record: &Value, table: &Table) -> Value {
        let names = self.fields().into_iter().map(|position| Key::at(&table.fields, position).name);
        Value::Map(
            names.filter_map(|name| Some((name.to_string(), record.get(name)?.clone()))).collect(),
        )
    }

    fn values(&self, record: &Value, id: &str, table: &Table) -> String {
        let values = record.as_map().into_iter().flat_map(|fields| fields.iter());
        let values = Vec::from_iter(
            values.map(|(name, value)| format!("`{name}` is {}", shown(&value.to_string()))),
        );
        let (assert, id) = (shown(&self.assert.written), shown(id));
        let start = format!("`{assert}` must be true of the {} `{id}`", table.noun);
        if values.is_empty() { start } else { format!("{start}, whose {}", values.join(" and ")) }
    }
}
