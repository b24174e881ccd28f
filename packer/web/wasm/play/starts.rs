//! The scripts that can be played, and the one to offer first.

use std::cmp::Reverse;

use modpacker_analysis::Analysis;
use modpacker_script::play::{BeatKind, End, Machine, Setup, Story};
use serde_json::{Value, json};

use super::story;
use crate::Result;

/// How much is played to choose the first.
const MAX_SCRIPTS: usize = 20;
const MAX_OPTIONS: usize = 4;
const MAX_BEATS: usize = 200;

/// `Starts`.
pub(crate) fn starts(analysis: &Analysis) -> Result<Value> {
    let story = story(analysis)?;
    let scripts = analysis.summary.schema().and_then(|schema| schema.settings.scripts.as_ref());
    let name = |id| analysis.display_name(analysis.find(&scripts?.table, id)?);
    let best = story.starts().take(MAX_SCRIPTS).min_by_key(|id| Reverse(trial(&story, id)));

    Ok(json!({
        "scripts": Value::from_iter(story.starts().map(|id| json!({"id": id, "name": name(id)}))),
        "best": best,
        "heroes": Vec::from_iter(analysis.summary.config.heroes.keys()),
    }))
}

/// What makes a script a good first one, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Trial {
    speaks: bool,
    /// Neither it nor its first choices run into a fault or a limit.
    runs_well: bool,
    offers_a_choice: bool,
}

fn trial(story: &Story, id: &str) -> Option<Trial> {
    let is_failure = |end| matches!(end, End::Fault | End::Limit);
    let mut machine = Machine::new(story, id, &Setup::default()).ok()?;
    let (beats, end) = machine.run_for(MAX_BEATS);

    let options = machine.prompt().map_or(&[][..], |prompt| &prompt.options);
    let likely = (1..).zip(options).filter(|(_, option)| !option.is_unlikely);
    let numbers = Vec::<usize>::from_iter(likely.map(|(number, _)| number).take(MAX_OPTIONS));
    let fails_after = |number: &usize| {
        let mut machine = machine.clone();
        machine.answer(&number.to_string()).is_ok() && is_failure(machine.run_for(MAX_BEATS).1)
    };

    Some(Trial {
        speaks: beats.iter().any(|beat| beat.kind == BeatKind::Text),
        runs_well: !is_failure(end) && !numbers.iter().any(fails_after),
        offers_a_choice: !numbers.is_empty(),
    })
}
