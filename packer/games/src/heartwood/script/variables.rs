//! Finds what sets each variable that a script reads.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::tree::{self, ExprKind, Kind, Statement, Unit};
use super::{Checked, form};
use crate::heartwood::rules::{GLOBAL_ORDER, LOCAL_ELSEWHERE, UNKNOWN_VARIABLE};
use crate::shared::{Context, Reference, Span, Suggester};

/// A variable that a statement sets.
pub(super) struct Assignment<'s> {
    pub name: &'s str,
    pub at: Span,
    pub local: bool,
    /// It reads the variable too, as `addlocal` does, so it cannot be the first to set it.
    updates: bool,
}

pub(super) fn assignments<'s>(body: &'s [Statement]) -> Vec<Assignment<'s>> {
    let mut all = Vec::new();
    tree::visit(body, &mut |statement| match &statement.kind {
        Kind::Set { local, name, value } => {
            let mut updates = false;
            value.visit(&mut |expr| {
                updates |= matches!(expr.kind, ExprKind::Variable(read) if read == name.text)
            });
            all.push(Assignment { name: name.text, at: name.span, local: *local, updates });
        }
        Kind::Go { result: Some(name), .. } => {
            all.push(Assignment { name: name.text, at: name.span, local: true, updates: false })
        }
        Kind::Instruction { name: "wait_for_input", args, .. } => {
            if let Some(tree::Expr { kind: ExprKind::Text(name), span, .. }) = args.first() {
                all.push(Assignment { name, at: *span, local: true, updates: false });
            }
        }
        _ => {}
    });
    all
}

/// The number of `arg_3`.
pub(super) fn argument_number(name: &str) -> Option<usize> {
    name.strip_prefix("arg_")?.parse().ok()
}

/// The variables of the whole mod.
pub(super) struct Variables<'s> {
    /// Set with `setvar`, or perhaps by a line that is not understood.
    shared: HashSet<&'s str>,
    /// Changed with `addvar`, which may be all that ever sets them.
    updated: HashSet<&'s str>,
    globals: HashMap<&'s str, Span>,
    /// Each local, with the first event that sets it.
    locals: HashMap<&'s str, (&'s str, Span)>,
    suggester: OnceLock<Suggester<'s>>,
}

impl<'s> Variables<'s> {
    pub(super) fn of(units: &'s [Unit], context: &Context<'s>) -> Self {
        let events =
            context.neighbours.get("events").into_iter().flat_map(|events| events.values());
        let theirs = events
            .filter_map(|event| event.get("sets")?.as_list())
            .flatten()
            .filter_map(|name| name.as_str());
        let (mut shared, mut globals, mut locals) =
            (theirs.collect::<HashSet<_>>(), HashMap::new(), HashMap::new());
        let mut updated = HashSet::new();
        for Unit { record, body } in units {
            if record.table == "globals" {
                globals.entry(record.id.as_str()).or_insert(record.span);
            }
            for Assignment { name, at, local, updates } in assignments(body) {
                if !local && updates {
                    updated.insert(name);
                } else if !local {
                    shared.insert(name);
                } else if !updates {
                    locals.entry(name).or_insert((record.id.as_str(), at));
                }
            }
            tree::visit(body, &mut |statement| {
                if let Kind::Unknown {
                    line,
                    meant: None | Some("setvar" | "addvar" | "subvar"),
                    ..
                } = statement.kind
                {
                    shared.extend(
                        line.words(|c| !super::lexer::is_name(c))
                            .skip(1)
                            .take(1)
                            .map(|word| word.text),
                    );
                }
            });
        }
        Self { shared, updated, globals, locals, suggester: OnceLock::new() }
    }

    pub(super) fn check(&self, unit: &Unit, context: &Context, out: &mut Checked) {
        let (schema, own) = (context.schema, assignments(&unit.body));
        let updated: HashSet<_> = own.iter().map(|set| set.name).collect();
        let set = own.iter().filter(|set| !set.updates).map(|set| set.name);
        let mut settled: HashSet<_> = set.chain(tree::unclear_names(&unit.body)).collect();
        tree::visit_expressions(&unit.body, &mut |expr| {
            let ExprKind::Variable(name) = expr.kind else { return };
            let built_in =
                || form(schema, "variables", name).is_some() || argument_number(name).is_some();
            // Each name is looked into once an event.
            if !settled.insert(name) || self.shared.contains(name) || built_in() {
                return;
            }
            if let Some(&defined) = self.globals.get(name) {
                if unit.record.table == "globals"
                    && defined.file == expr.span.file
                    && defined >= unit.record.span
                {
                    let finding =
                        GLOBAL_ORDER.at(expr.span, format!("the global `{name}` has no value yet"));
                    out.findings.push(
                        finding
                            .related(defined, "it is defined here")
                            .help("globals are worked out from the top down"),
                    );
                }
                out.references.push(Reference::new(schema.kind("globals"), name, expr.span));
            } else if context.exists_elsewhere("globals", name)
                || context.exists_elsewhere("variables", name)
            {
                // It belongs to a dependency, or to the game.
            } else if let Some((event, at)) =
                self.locals.get(name).filter(|_| !self.updated.contains(name))
            {
                let finding = LOCAL_ELSEWHERE.at(
                    expr.span,
                    format!("`{name}` is a local of the event `{event}`, and has no value here"),
                );
                out.findings.push(
                    finding
                        .related(*at, "it is set here")
                        .help("set it with `setvar`, or pass it as an argument"),
                );
            } else {
                let all = || {
                    Suggester::new(
                        self.shared
                            .iter()
                            .chain(self.globals.keys())
                            .chain(self.locals.keys())
                            .copied(),
                    )
                };
                let meant = self
                    .suggester
                    .get_or_init(all)
                    .nearest(name)
                    .filter(|meant| {
                        meant.len() > 3 || !updated.contains(name) && !self.updated.contains(name)
                    })
                    .map(String::from);
                if meant.is_none() && (updated.contains(name) || self.updated.contains(name)) {
                    return;
                }
                let help =
                    meant.is_none().then_some("if it is meant as text or an id, put it in quotes");
                let reference = Reference::new(schema.kind("variables"), name, expr.span);
                out.references.push(Reference {
                    rule: &UNKNOWN_VARIABLE,
                    meant,
                    help,
                    ..reference
                });
            }
        });
    }
}
