//! Event scripts. `lexer` and `parser` make a `tree` of each event, which is checked by itself,
//! stored, lowered, and reduced to its `facts`. [`link`] then checks the facts of the whole mod.

mod arguments;
mod attributes;
mod comments;
mod constants;
mod drawing;
mod editing;
mod expand;
mod expression;
mod facts;
mod indentation;
mod instruction;
mod labels;
mod lexer;
mod loops;
mod lower;
mod operands;
mod outcomes;
mod parser;
mod program;
mod quests;
mod runtime;
mod stored;
mod story;
mod syntax_errors;
mod tags;
mod texts;
mod tree;
mod units;
mod variables;
mod vocabulary;

use modpacker_core::{Piece, Reading};
use modpacker_script::flow::Program;

use self::constants::Constants;
use self::facts::{Attributes, Facts, Script};
use self::tree::Unit;
use crate::aliases::Context;

pub(super) use self::constants::Constant;
pub(super) use self::editing::mark;
pub(super) use self::lexer::is_name;
pub(super) use self::runtime::HeartwoodRuntime;
pub(super) use self::vocabulary::is_line;

/// What the checks across files need to know of the scripts and the constants.
#[derive(Clone, Default)]
pub(super) struct ScriptFacts {
    list: Vec<Script>,
    pub constants: Vec<Constant>,
    globals: texts::Globals,
}

impl ScriptFacts {
    /// Adds those of another file, whose records are about to follow `stored` others.
    pub(super) fn merge(&mut self, more: Self, stored: usize) {
        let moved = |script: Script| Script { record: script.record + stored as u32, ..script };
        self.list.extend(more.list.into_iter().map(moved));
        self.constants.extend(more.constants);
        self.globals.append(more.globals);
    }
}

/// Reads the events and globals in `text`. Only one tree is alive at a time.
pub(super) fn read(
    text: Piece,
    context: &Context,
    reading: &mut Reading,
    scripts: &mut ScriptFacts,
) {
    units::parse(text, None, context, reading, |unit, reading| {
        reading.texts.all.extend(texts::of(&unit, context, &mut scripts.globals));
        scripts.list.push(reduce(unit, context, reading))
    });
}

fn reduce(mut unit: Unit, context: &Context, reading: &mut Reading) -> Script {
    let mut facts = Facts::default();
    arguments::check(&mut unit, context, &mut facts, &mut reading.findings);
    unit.record.references.extend(tags::used_in(&unit.body, context));
    let assignments = variables::assignments(&unit.body);
    loops::check(&unit.body, &assignments, &mut reading.findings);
    drawing::attributes_agree(&unit.record, &mut reading.findings);
    let lowered = lower::lower(&unit, context);
    if expand::uses_constants(&unit.body) {
        facts.text_with_constants = Some(unit.text);
    }

    let unclear = tree::unclear_names(&unit.body);
    let mut occurrences =
        variables::note(&unit.body, &assignments, &unclear, context.schema, &mut facts);
    occurrences.extend(labels::note(&unit.body, &mut facts));
    story::note(&unit.body, &mut facts);
    facts.quest = quests::steps(&unit.body);
    facts.unclear = unclear.into_iter().map(Into::into).collect();
    let sets = assignments.iter().filter(|set| !set.local).map(|set| set.variable.name.as_str());
    let mut record = stored::record(unit, sets.collect());
    record.occurrences.extend(occurrences);
    Script {
        attributes: Attributes::of(&record),
        record: reading.store(record),
        facts: if facts == Facts::default() { None } else { Some(facts.shrunk()) },
        lowered,
    }
}

/// Checks the scripts of the whole mod against one another.
pub(super) fn link(mut scripts: ScriptFacts, context: &Context, reading: &mut Reading) -> Program {
    let constants = Constants::of(&scripts.constants, context);
    arguments::follow_constants(&scripts.list, &constants, context, reading);
    expand::expand_all(&mut scripts.list, &constants, context, reading);
    expand::constants_are_used(context, reading);
    variables::check(&scripts.list, context, reading);
    labels::check(&scripts.list, &constants, reading);
    let (findings, overridden) = story::check(&scripts.list, &constants, context, reading);
    reading.findings.append(findings);
    reading.overridden = overridden;
    drawing::events_fit_their_uses(&scripts.list, context, reading);
    scripts.globals.add_to(reading, context);
    program::assemble(scripts.list, context, reading)
}
