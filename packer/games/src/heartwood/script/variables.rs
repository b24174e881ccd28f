//! Finds what sets each variable that a script reads.

use std::cell::{LazyCell, OnceCell};

use foldhash::{HashMap, HashSet};
use modpacker_core::index::VARIABLES;
use modpacker_core::schema::{Role, Schema};
use modpacker_core::{Findings, Occurrence, Reading, Reference, Span, StoredRecord, Suggester};

use super::facts::{Assignment, BareName, Facts, Named, Script};
use super::lexer::is_name;
use super::tree::{self, ExprKind, Statement, StatementKind};
use super::vocabulary::form;
use crate::aliases::Context;
use crate::heartwood::rules::{GLOBAL_ORDER, LOCAL_ELSEWHERE, UNKNOWN_VARIABLE};

pub(super) fn assignments(body: &[Statement]) -> Vec<Assignment> {
    let mut all = Vec::new();
    let local =
        |name: &str, at| Assignment { variable: Named::new(name, at), local: true, updates: false };
    tree::visit(body, &mut |statement| match &statement.kind {
        StatementKind::Set { local, name, value } => {
            let mut updates = false;
            value.visit(&mut |expr| {
                updates |= matches!(expr.kind, ExprKind::Variable(read) if read == name.text)
            });
            all.push(Assignment {
                variable: Named::new(name.text, name.span),
                local: *local,
                updates,
            });
        }
        StatementKind::Go { result: Some(name), .. } => all.push(local(name.text, name.span)),
        StatementKind::Instruction { name: "wait_for_input", args, .. } => {
            if let Some(tree::Expr { kind: ExprKind::Text(name), span, .. }) = args.first() {
                all.push(local(name, *span));
            }
        }
        _ => {}
    });
    all
}

/// The number of `arg_3`.
fn argument_number(name: &str) -> Option<usize> {
    name.strip_prefix("arg_")?.parse().ok()
}

/// Notes what `body` sets and reads, and gives that for the index.
pub(super) fn note(
    body: &[Statement],
    own: &[Assignment],
    unclear: &[&str],
    schema: &'static Schema,
    facts: &mut Facts,
) -> Vec<Occurrence> {
    let sets = |set: &Assignment| {
        Occurrence::new(VARIABLES, set.variable.name.clone(), set.variable.at, Role::Sets)
    };
    let mut occurrences: Vec<_> = own.iter().map(sets).collect();
    let set = own.iter().filter(|set| !set.updates).map(|set| set.variable.name.as_str());
    let mut settled: HashSet<_> = set.chain(unclear.iter().copied()).collect();
    let mut counts_arguments = false;
    tree::visit_expressions(body, &mut |expr| {
        let ExprKind::Variable(name) = expr.kind else { return };
        counts_arguments |= matches!(name, "argc" | "argv");
        let argument = argument_number(name).map(|number| (number, expr.span));
        facts.needs_argument = facts.needs_argument.max(argument);
        occurrences.push(Occurrence::new(VARIABLES, name, expr.span, Role::Reads));
        if settled.insert(name) && argument.is_none() && form(schema, "variables", name).is_none() {
            facts.reads.push(Named::new(name, expr.span));
        }
    });
    if counts_arguments {
        facts.needs_argument = None;
    }

    tree::visit(body, &mut |statement| {
        if let StatementKind::Unknown {
            line,
            meant: None | Some("setvar" | "addvar" | "subvar"),
            ..
        } = statement.kind
        {
            facts.may_set.extend(line.words(|c| !is_name(c)).nth(1).map(|word| word.text.into()));
        }
    });
    facts.assignments = own.into();
    occurrences
}

/// The variables of the whole mod.
#[derive(Default)]
struct Variables<'a> {
    /// Set with `setvar`, or perhaps by a line that is not understood.
    shared: HashSet<&'a str>,
    /// Changed with `addvar`, which may be all that ever sets them.
    updated: HashSet<&'a str>,
    globals: HashMap<&'a str, Span>,
    /// Each local, with the first event that sets it.
    locals: HashMap<&'a str, (&'a str, Span)>,
    suggester: OnceCell<Suggester<'a>>,
}

pub(super) fn check(scripts: &[Script], context: &Context, reading: &mut Reading) {
    let variables = Variables::of(scripts, &reading.stored, context);
    let ids = LazyCell::new(|| {
        let stored = reading.stored.iter().map(|it| (it.table, it.id.as_str()));
        stored
            .chain(reading.records.iter().map(|it| (it.table, it.id.as_str())))
            .collect::<HashSet<_>>()
    });

    for (script, facts) in Script::with_facts(scripts) {
        let record = &reading.stored[script.record as usize];
        let updated = facts.assignments.iter().map(|set| set.variable.name.as_str()).collect();
        for read in facts.reads.iter().filter(|read| !variables.shared.contains(read.name.as_str()))
        {
            if let Ok(position) = facts.bare_names.binary_search_by_key(&read.at, |it| it.at)
                && variables.lacks_quotes(read, &facts.bare_names[position], &ids, context)
            {
                let quoted = format!("\"{}\"", read.name);
                let finding = UNKNOWN_VARIABLE
                    .at(read.at, format!("no variable is named `{}`", read.name))
                    .help(format!("it is an id, so put it in quotes: `{quoted}`"));
                reading.findings.push(finding.fix(read.at, quoted));
            } else if let Some(reference) =
                variables.look_up(read, record, &updated, context, &mut reading.findings)
            {
                // Each read is in the index already.
                reading.references.push(Reference {
                    owner: Some(script.record),
                    spelling: None,
                    ..reference
                });
            }
        }
    }
}

impl<'a> Variables<'a> {
    fn of(scripts: &'a [Script], records: &'a [StoredRecord], context: &Context<'a>) -> Self {
        let events =
            context.external_records.get("events").into_iter().flat_map(|events| events.values());
        let theirs = events.filter_map(|event| event.get("sets")?.as_list()).flatten();
        let shared = theirs.filter_map(|name| name.as_str()).collect();
        let mut all = Self { shared, ..Self::default() };
        for global in records.iter().filter(|record| record.table == "globals") {
            all.globals.entry(&global.id).or_insert(global.span);
        }

        for (script, facts) in Script::with_facts(scripts) {
            for Assignment { variable: Named { name, at }, local, updates } in &facts.assignments {
                if !local && *updates {
                    all.updated.insert(name);
                } else if !local {
                    all.shared.insert(name);
                } else if !updates {
                    all.locals.entry(name).or_insert((&records[script.record as usize].id, *at));
                }
            }
            all.shared.extend(facts.may_set.iter().map(|name| name.as_str()));
        }
        all
    }

    /// Whether `read` names no variable, but one of the very things that are needed where it stands.
    /// `ids` are the table and the id of each record.
    fn lacks_quotes(
        &self,
        read: &Named,
        bare: &BareName,
        ids: &HashSet<(&str, &str)>,
        context: &Context,
    ) -> bool {
        let name = read.name.as_str();
        let is_variable = self.updated.contains(name)
            || self.locals.contains_key(name)
            || self.globals.contains_key(name)
            || ["globals", "variables"].iter().any(|kind| context.exists_elsewhere(kind, name));
        // Parentheses, or a constant that gives the name, must not be replaced.
        if is_variable || context.folder.text_at(read.at).is_none_or(|it| it.text != name) {
            return false;
        }

        let has_it =
            |kind: &str| ids.contains(&(kind, name)) || context.exists_elsewhere(kind, name);
        bare.choices.iter().any(|it| it == name) || bare.kinds.iter().any(|kind| has_it(kind))
    }

    /// What the resolver should look up for a `read` in `record`, which changes the variables `updated`.
    fn look_up(
        &self,
        read: &Named,
        record: &StoredRecord,
        updated: &HashSet<&str>,
        context: &Context,
        findings: &mut Findings,
    ) -> Option<Reference> {
        let (name, at) = (read.name.as_str(), read.at);
        if let Some(&defined) = self.globals.get(name) {
            if record.table == "globals" && defined.file == at.file && defined >= record.span {
                let finding = GLOBAL_ORDER.at(at, format!("the global `{name}` has no value yet"));
                findings.push(
                    finding
                        .related(defined, "it is defined here")
                        .help("globals get their values from top to bottom"),
                );
            }
            return Some(Reference::new(context.schema.kind("globals"), name, at));
        }
        if context.exists_elsewhere("globals", name) || context.exists_elsewhere("variables", name)
        {
            return None;
        }
        if let Some((event, set)) = self.locals.get(name)
            && !self.updated.contains(name)
        {
            let message =
                format!("`{name}` is a local of the event `{event}`, and has no value here");
            let finding = LOCAL_ELSEWHERE.at(at, message);
            findings.push(
                finding
                    .related(*set, "it is set here")
                    .help("set it with `setvar`, or pass it as an argument"),
            );
            return None;
        }

        let all = || {
            Suggester::new(
                self.shared.iter().chain(self.globals.keys()).chain(self.locals.keys()).copied(),
            )
        };
        let is_counter = updated.contains(name) || self.updated.contains(name);
        let meant = self
            .suggester
            .get_or_init(all)
            .nearest(name)
            .filter(|meant| meant.len() > 3 || !is_counter);
        if meant.is_none() && is_counter {
            return None;
        }

        let mut reference = Reference::new(context.schema.kind("variables"), name, at);
        reference.rule = &UNKNOWN_VARIABLE;
        match meant {
            Some(meant) => reference.meant = Some(meant.into()),
            None => reference.help = Some("if it is meant as text or an id, put it in quotes"),
        }
        Some(reference)
    }
}
