//! Reads an event again with its constants put in, to check their values where they are used.

use foldhash::HashSet;
use modpacker_core::schema::Severity;
use modpacker_core::{Findings, Piece, Reading, Reference, Span, Suggester, shown};
use modpacker_script::flow::rules::NEVER_READ;

use super::constants::Constants;
use super::facts::{Facts, Script};
use super::lexer::{Lexer, is_name};
use super::parser::{Fault, Parser};
use super::tree::{self, Expansion, Expr, ExprKind, Unit};
use super::{arguments, loops, lower, units, variables};
use crate::aliases::Context;
use crate::heartwood::rules::WRONG_ARGUMENTS;

/// How much text one use may come to, with the constants that its constant uses.
const MAX_EXPANSION: usize = 2000;
const MAX_DEPTH: usize = 8;

impl<'a> Parser<'a, '_> {
    /// The constant `name` that is used `at` a place, as `parse` reads it. `None` if it is unknown,
    /// or stands for several arguments.
    pub(super) fn expand(
        &mut self,
        name: &str,
        at: Span,
        parse: fn(&mut Self) -> Result<Expr<'a>, Fault>,
    ) -> Option<ExprKind<'a>> {
        let text = self.constants?.get(name)?.text();
        if self.expansion_depth == 0 {
            self.expanded_bytes = 0;
        }
        self.expanded_bytes += text.len();
        if self.expanded_bytes > MAX_EXPANSION || self.expansion_depth == MAX_DEPTH {
            return None;
        }

        let outer = std::mem::replace(&mut self.lexer, Lexer::new(Piece::new(at.file, text), &[]));
        let findings = std::mem::take(&mut self.findings);
        let in_condition = std::mem::take(&mut self.in_condition);
        self.expansion_depth += 1;

        let parsed = parse(self).ok();
        let mut value = if self.lexer.at_end() { parsed } else { None };
        let is_list = self.lexer.at(",") || text.starts_with("...");

        self.expansion_depth -= 1;
        (self.lexer, self.findings, self.in_condition) = (outer, findings, in_condition);

        if self.expansion_depth == 0 {
            let is_no_value = value.is_none() && !is_list;
            self.expansions.push(Expansion { at, name: name.into(), is_no_value });
            if let Some(value) = &mut value {
                value.move_to(at);
            }
        }
        value.map(|value| value.kind)
    }
}

pub(super) fn uses_constants(body: &[tree::Statement]) -> bool {
    let mut found = false;
    tree::visit_expressions(body, &mut |expr| {
        found |= matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Regional(_))
    });
    found
}

/// Replaces the steps of each script that uses a constant.
pub(super) fn expand_all(
    scripts: &mut [Script],
    constants: &Constants,
    context: &Context,
    reading: &mut Reading,
) {
    for script in scripts {
        let Some(at) = script.facts.as_ref().and_then(|facts| facts.text_with_constants) else {
            continue;
        };
        let Some((file, range)) = context.folder.text(at.file).zip(at.range()) else { continue };
        let text = file.part(&file.text[range]);
        units::parse(text, Some(constants), context, &mut Reading::default(), |unit, _| {
            check_again(unit, script, constants, context, reading)
        });
    }
}

fn check_again(
    mut unit: Unit,
    script: &mut Script,
    constants: &Constants,
    context: &Context,
    reading: &mut Reading,
) {
    if unit.expansions.is_empty() {
        return;
    }
    script.lowered = lower::lower(&unit, context);
    let (mut facts, mut findings) = (Facts::default(), Findings::default());
    arguments::check(&mut unit, context, &mut facts, &mut findings);
    let assignments = variables::assignments(&unit.body);
    loops::check(&unit.body, &assignments, &mut findings);
    let unclear = tree::unclear_names(&unit.body);
    variables::note(&unit.body, &assignments, &unclear, context.schema, &mut facts);
    if let Some(kept) = &mut script.facts {
        kept.reads = facts.reads;
    }

    for used in unit.expansions.iter().filter(|used| used.is_no_value) {
        let message = format!(
            "`#{}` cannot be used here, because it is not a single value",
            shown(&used.name)
        );
        findings.push(
            WRONG_ARGUMENTS.at(used.at, message).help("a text of several words needs quotes"),
        );
    }
    unit.expansions.sort_by_key(|used| used.at);
    let first_in = |at: Span| {
        let next = unit.expansions.partition_point(|used| {
            used.at.range().map(|it| it.start) < at.range().map(|it| it.start)
        });
        unit.expansions.get(next).filter(|used| at.to(used.at) == at)
    };
    for mut finding in findings.into_sorted() {
        let Some(constant) = first_in(finding.at).and_then(|used| constants.get(&used.name)) else {
            continue;
        };
        let value = format!("`#{}` is `{}`", shown(constant.id()), shown(constant.text()));
        match constant.place() {
            Some(defined) => finding.related.push((defined, value)),
            None => finding.help.push(value),
        }

        // What is to be changed stands in the constant, which other lines may use.
        finding.fix = None;
        // That the game puts a constant in as text is inferred.
        finding.severity = finding.severity.max(Severity::Warning);
        reading.findings.push(finding);
    }
    let named = unit.record.references.iter().filter(|it| first_in(it.span).is_some());
    reading.references.extend(named.map(|it| Reference { spelling: None, ..it.clone() }));
}

/// `#name` counts as a use wherever it stands, since the game may fill it into any text.
pub(super) fn constants_are_used(context: &Context, reading: &mut Reading) {
    let mut constants =
        reading.stored.iter().filter(|record| record.table == "constants").peekable();
    if constants.peek().is_none() {
        return;
    }
    let mut used = HashSet::default();
    for text in reading.read_as.keys().filter_map(|&file| context.folder.text(file)) {
        let names = text.text.split('#').skip(1).map(|rest| rest.split(|c| !is_name(c)).next());
        used.extend(names.flatten());
    }

    let unused = constants.clone().filter(|it| !used.contains(it.id.as_str()));
    let unused: Vec<_> =
        unused.filter(|it| !context.exists_elsewhere("constants", &it.id)).collect();
    for constant in constants {
        used.remove(constant.id.as_str());
    }
    // One that a mistyped name was meant for is not also unused.
    let unknown = Suggester::new(used);
    for constant in unused.into_iter().filter(|it| unknown.nearest(&it.id).is_none()) {
        let message = format!("nothing uses the constant `{}`", shown(&constant.id));
        let help = format!("use it as `#{}`, or remove it", shown(&constant.id));
        reading
            .findings
            .push(NEVER_READ.at(constant.span, message).unless_named(&constant.id).help(help));
    }
}
