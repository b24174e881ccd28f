//! Puts the lowered events together, with the ways in which the game and the tables start them.

use foldhash::HashSet;
use modpacker_format::Value;
use modpacker_schemas::Role;

use super::facts::Script;
use crate::shared::flow::{self, OutsideUse, Program, Start};
use crate::shared::index::VARIABLES;
use crate::shared::{Context, Name, Reading};

pub(super) fn assemble(scripts: Vec<Script>, context: &Context, reading: &Reading) -> Program {
    let mut program = Program::default();
    program.scripts.reserve_exact(scripts.len());
    for Script { record, attributes, facts, lowered, .. } in scripts {
        program.unclear.extend(facts.into_iter().flat_map(|facts| facts.unclear));
        if reading.overridden.binary_search(&record).is_ok() {
            continue;
        }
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
        let (steps, is_uncertain) = (lowered.steps, lowered.is_uncertain);
        program.scripts.push(flow::Script {
            id: record.id.clone(),
            at: record.span,
            steps,
            start,
            is_uncertain,
        });
    }
    from_tables(&mut program, context, reading);
    let theirs = context.neighbours("events").filter_map(|(_, event)| event.get("sets")?.as_list());
    let globals = context.neighbours("globals").map(|(name, _)| name.as_str());
    let names = theirs.flatten().filter_map(Value::as_str).chain(globals);
    program.outside.extend(names.map(|name| outside(VARIABLES, name, Role::Sets)));
    program
}

fn outside(kind: &'static str, name: &str, role: Role) -> OutsideUse {
    OutsideUse { kind, name: name.into(), role, at: None }
}

fn from_tables(program: &mut Program, context: &Context, reading: &Reading) {
    let entries = program.scripts.iter().filter(|script| script.start == Start::ByItself);
    let entries: HashSet<_> = entries.map(|script| script.id.as_str()).collect();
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
    program.unclear.extend(reading.program.unclear.iter().map(Name::clone));
}
