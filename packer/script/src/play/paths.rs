//! Tries every answer at every prompt, and both outcomes of each instruction that may fail, and lists the endings.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;
use modpacker_core::{Name, Span};

use super::{End, Machine, Prompt, Value};

const MAX_PROMPTS: usize = 2000;
/// A loop that changes the state each time round is followed this often.
const MAX_ROUNDS: usize = 2;

pub struct Path {
    /// What `--choose` takes to play it, and the same answers in words.
    pub answers: Vec<String>,
    pub texts: Vec<String>,
    /// What `--set` takes to have instructions fail as they do on it.
    pub failures: Vec<String>,
    pub end: End,
    pub at: Span,
    /// What the hero has gained, and below 0 lost.
    pub changes: BTreeMap<String, i64>,
}

#[derive(Default)]
pub struct Paths {
    /// The shortest first.
    pub paths: Vec<Path>,
    /// How many ways were not followed, because they lead back to an earlier prompt.
    pub loops: usize,
    /// The number of prompts at which the search gave up, if it did.
    pub limit: Option<usize>,
}

#[derive(Clone)]
struct Taken {
    answer: String,
    text: String,
    /// Where it was given, and the machine's fingerprint there.
    step: usize,
    state: u64,
}

pub fn all_paths(start: Machine) -> Paths {
    let (before, mut found) = (start.possessions(), Paths::default());
    let mut pending: VecDeque<(Machine, Vec<Taken>)> = VecDeque::from([(start, Vec::new())]);
    let (mut tried, mut endings) = (0, HashSet::default());
    while let Some((mut machine, taken)) = pending.pop_front() {
        let earlier = machine.clone();
        let (end, state) = (machine.run().1, machine.fingerprint());
        for other in with_failures(earlier, &machine.outcomes) {
            tried += 1;
            if tried > MAX_PROMPTS {
                found.limit = Some(MAX_PROMPTS);
                break;
            }
            pending.push_back((other, taken.clone()));
        }

        // What is offered after the end leads on, so that only a new ending is worth a line.
        let is_repeat = machine.prompt().is_some() && !endings.insert(state);
        if end != End::Waiting && !is_repeat {
            found.paths.push(Path::of(&machine, end, &taken, &before));
        }

        let Some(prompt) = machine.prompt() else { continue };
        let rounds = taken.iter().filter(|it| it.step == machine.current);
        if rounds.clone().count() >= MAX_ROUNDS
            || rounds.clone().any(|it| it.state == state)
            || is_repeat && prompt.is_optional
        {
            found.loops += 1;
            continue;
        }

        for (answer, text) in answers_to(prompt) {
            tried += 1;
            if tried > MAX_PROMPTS {
                found.limit = Some(MAX_PROMPTS);
                break;
            }
            let mut next = machine.clone();
            if next.answer(&answer).is_ok() {
                let mut taken = taken.clone();
                taken.push(Taken { answer, text, step: machine.current, state });
                pending.push_back((next, taken));
            }
        }
    }
    found
}

impl Path {
    /// `before` is what the hero had at the start.
    fn of(machine: &Machine, end: End, taken: &[Taken], before: &BTreeMap<String, i64>) -> Self {
        let mut changes = machine.possessions();
        for (thing, had) in before {
            *changes.entry(thing.clone()).or_default() -= had;
        }
        changes.retain(|_, change| *change != 0);

        let (answers, texts) = taken.iter().map(|it| (it.answer.clone(), it.text.clone())).unzip();
        let has_failed = |name: &&Name| machine.given.get(*name) == Some(&Value::Int(0));
        let failures = machine.outcomes.iter().filter(has_failed);
        let failures = failures.map(|name| format!("{name}=0")).collect();
        let at = machine.story.steps.all[machine.last_written].at;
        Self { answers, texts, failures, end, at, changes }
    }
}

/// Each with its text.
fn answers_to(prompt: &Prompt) -> Vec<(String, String)> {
    if prompt.options.is_empty() {
        return ["yes", "no"].map(|word| (word.into(), word.into())).into();
    }
    let open = (1_usize..).zip(&prompt.options).filter(|(_, option)| option.closed_by.is_none());
    open.map(|(number, option)| (number.to_string(), option.text.clone())).collect()
}

/// For each instruction that has worked since `earlier`, a copy of that in which it is the first to
/// fail. `outcomes` are those of all that have run by now.
fn with_failures<'s>(
    mut earlier: Machine<'s>,
    outcomes: &[Name],
) -> impl Iterator<Item = Machine<'s>> {
    outcomes[earlier.outcomes.len()..].iter().map(move |name| {
        earlier.outcomes.push(name.clone());
        let mut failing = earlier.clone();
        failing.given.insert(name.clone(), Value::Int(0));
        failing
    })
}
