//! Event scripts: `lexer` and `parser` make a `tree` of each event, the checks go over the trees
//! of the whole mod, and `stored` turns each into the value that the pack holds.

mod arguments;
mod attributes;
mod expression;
mod flow;
mod instruction;
mod labels;
mod lexer;
mod outcomes;
mod parser;
mod print;
mod stored;
mod story;
mod tree;
mod units;
mod variables;

use std::collections::HashMap;

use modpacker_schemas::{Form, Schema};
use rayon::prelude::*;

pub(super) use self::print::lines;
pub(super) use self::tree::Unit;
use self::tree::{Expr, ExprKind};
pub(super) use self::units::parse;
use super::lines::key_and_value;
use crate::shared::{Context, Findings, Piece, Reading, Reference};

/// How deep statements may nest, and expressions within one.
const MAX_NESTING: usize = 100;

/// A form of the vocabulary `of`, with its name.
fn form(schema: &'static Schema, of: &str, name: &str) -> Option<(&'static str, &'static Form)> {
    schema.vocabularies[of].forms.get_key_value(name).map(|(name, form)| (name.as_str(), form))
}

/// Whether a line looks like a line of script.
pub(super) fn is_line(code: Piece, schema: &Schema) -> bool {
    let (word, colon, value) = key_and_value(code);
    let word = word.text.split(['(', '{']).next().unwrap_or_default();
    // A table's `name:` is plain text, and a script's is an expression.
    let known = schema.vocabularies["instructions"].forms.contains_key(word)
        && (word != "name" || !colon || value.text.starts_with('"'));
    known
        || schema.tables["events"].fields.contains_key(word)
        || code.text.starts_with(['@', '{', '}'])
}

/// The text of each constant that the mod and its dependencies define.
struct Constants(HashMap<String, String>);

impl Constants {
    fn of(reading: &Reading, context: &Context) -> Self {
        let theirs =
            context.neighbours("constants").map(|(id, constant)| (id, constant.get("value")));
        let own = reading.records.iter().filter(|record| record.table == "constants");
        let all = theirs.chain(own.map(|record| (&record.id, record.fields.get("value"))));
        let text = |value: &modpacker_format::Value| {
            value.as_str().map_or_else(|| value.to_string(), Into::into)
        };
        Self(all.filter_map(|(id, value)| Some((id.clone(), text(value?)))).collect())
    }

    /// Hands `each` every id that `expr` may come to. Tells whether those are certain to be all.
    fn ids<'a>(&'a self, expr: &'a Expr, each: &mut dyn FnMut(&'a str, &'a Expr)) -> bool {
        match &expr.kind {
            ExprKind::Text(id) => {
                each(id, expr);
                true
            }
            ExprKind::Select(_, branches) | ExprKind::Pick(_, branches) => {
                branches.iter().filter(|branch| !self.ids(branch, each)).count() == 0
            }
            ExprKind::Constant(name) | ExprKind::Regional(name) => {
                self.0.get(*name).is_some_and(|value| {
                    let ids = value.split(['|', '\\']).map(|id| id.trim().trim_matches('"'));
                    let plain =
                        ids.clone().all(|id| !id.is_empty() && id.chars().all(lexer::is_name));
                    ids.filter(|_| plain).for_each(|id| each(id, expr));
                    plain
                })
            }
            _ => false,
        }
    }
}

/// What the checks of one event or global come to.
#[derive(Default)]
struct Checked {
    findings: Findings,
    references: Vec<Reference>,
}

/// Checks the scripts of the whole mod, and adds their records to `reading`.
pub(super) fn check(mut units: Vec<Unit>, context: &Context, reading: &mut Reading) {
    let constants = Constants::of(reading, context);
    let variables = variables::Variables::of(&units, context);
    let labels = labels::Labels::of(&units, &constants);
    let checked = units.par_iter().map(|unit| {
        let mut checked = Checked::default();
        arguments::check(unit, &constants, context, &mut checked);
        variables.check(unit, context, &mut checked);
        labels.check(unit, &mut checked.findings);
        flow::check(unit, &mut checked.findings);
        (checked, stored::fields(unit))
    });
    for (at, (checked, fields)) in checked.collect::<Vec<_>>().into_iter().enumerate() {
        reading.findings.append(checked.findings);
        units[at].record.references.extend(checked.references);
        fields.into_iter().for_each(|(name, value)| units[at].record.fields.insert(name, value));
    }
    story::check(&units, &constants, context, reading);
    story::apply_overrides(units, reading);
}
