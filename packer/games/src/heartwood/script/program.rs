//! Puts the lowered events together, with the ways in which the game and the tables start them.

use std::cell::LazyCell;

use foldhash::HashSet;
use modpacker_core::index::VARIABLES;
use modpacker_core::schema::Role;
use modpacker_core::{Reading, Reference};
use modpacker_format::Value;
use modpacker_script::flow::{self, Op, OutsideUse, Program, Start, Step};
use rayon::prelude::*;

use super::comments;
use super::facts::Script;
use super::lower::Lowered;
use crate::aliases::Context;

pub(super) fn assemble(scripts: Vec<Script>, context: &Context, reading: &Reading) -> Program {
    let commented_out = comments::commented_out(context, reading);
    let mut program = Program { commented_out, ..Program::default() };
    from_tables(&mut program, &scripts, context, reading);
    let references = reading.references.iter().filter(|it| it.to[0] == "events");
    let is_by_script =
        |it: &&Reference| it.owner.is_none_or(|at| reading.stored[at as usize].table == "events");
    let mut named: HashSet<_> = references.filter(is_by_script).map(|it| it.id.clone()).collect();
    named.extend(program.outside.iter().map(|used| used.name.clone()));
    named.extend(program.commented_out.iter().map(|line| line.name.clone()));
    named.extend(program.after_fights.iter().map(|(_, event)| event.clone()));
    for (_, facts) in Script::with_facts(&scripts) {
        program.unclear.extend_from_slice(&facts.unclear);
    }

    let has_fights = !program.after_fights.is_empty();
    let matters = |Script { record, attributes, lowered, .. }: &Script| {
        // One that is not special and cannot be drawn has its own finding.
        let is_accounted_for = attributes.is_entry() || !attributes.special;
        let leads_nowhere = lowered.steps.is_empty() || !has_fights;
        let is_idle = lowered.is_inert && is_accounted_for && leads_nowhere;
        reading.overridden.binary_search(record).is_err()
            && (!is_idle || named.contains(&reading.stored[*record as usize].id))
    };
    // To free the others takes a while, so that is shared out.
    let scripts: Vec<_> = scripts.into_par_iter().filter(matters).collect();
    for Script { record, attributes, lowered, .. } in scripts {
        let record = &reading.stored[record as usize];
        let start = if record.table == "globals" {
            Start::OnLoad
        } else if attributes.is_entry() || context.exists_elsewhere("events", &record.id) {
            Start::ByItself
        } else {
            Start::WhenLedTo
        };
        // An `id:` line that stands twice leaves the first event empty.
        if let Some(above) = program.scripts.last_mut().filter(|above| above.id == record.id) {
            above.is_uncertain = true;
        }

        let Lowered { mut steps, is_uncertain, is_inert } = lowered;
        if is_inert {
            let end = Step::unwritten(Op::Return([].into()), record.span);
            steps = steps.iter().cloned().chain([end]).collect();
        }
        program.scripts.push(flow::Script {
            id: record.id.clone(),
            at: record.span,
            steps,
            start,
            is_uncertain,
        });
    }

    let theirs =
        context.external_records("events").filter_map(|(_, event)| event.get("sets")?.as_list());
    let globals = context.external_records("globals").map(|(name, _)| name.as_str());
    let names = theirs.flatten().filter_map(Value::as_str).chain(globals);
    program.outside.extend(names.map(|name| outside(VARIABLES, name, Role::Sets)));
    program
}

fn outside(kind: &'static str, name: &str, role: Role) -> OutsideUse {
    OutsideUse { kind, name: name.into(), role, at: None }
}

fn from_tables(program: &mut Program, scripts: &[Script], context: &Context, reading: &Reading) {
    let entries = LazyCell::new(|| {
        let entries = scripts.iter().filter(|script| script.attributes.is_entry());
        HashSet::from_iter(entries.map(|script| reading.stored[script.record as usize].id.as_str()))
    });
    for reference in &reading.references {
        let Some(owner) = reference.owner.map(|at| &reading.stored[at as usize]) else { continue };
        match (owner.table, reference.role) {
            ("events" | "globals", _) => {}
            (_, Role::Goto) if entries.contains(reference.id.as_str()) => {}
            ("monsters", Role::Goto)
                if owner.get("encounter").is_some_and(|regions| regions.as_list() == Some(&[]))
                    && !context.exists_elsewhere("monsters", &owner.id) =>
            {
                program.after_fights.push((owner.id.clone(), reference.id.clone()))
            }
            (_, Role::Goto) => program.outside.push(outside("events", &reference.id, Role::Goto)),
            (_, Role::Gives) => program.outside.push(outside("items", &reference.id, Role::Gives)),
            _ => {}
        }
    }

    // The game makes reward tables of its own from these.
    let is_wanted = |jobs: &[Value]| jobs.iter().any(|job| job.as_str() != Some("none"));
    let items =
        reading.records.iter().filter(|it| it.table == "items" && is_wanted(it.list("wanted_by")));
    program.outside.extend(items.map(|item| outside("items", &item.id, Role::Gives)));
    program.unclear.extend_from_slice(&reading.unclear);
}
