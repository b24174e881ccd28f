//! Finds out which heroes meet a problem, by playing it again with other values, and says so in words.

use modpacker_core::{Name, shown};

use super::replay::{Replayer, Reproduction};
use super::witnesses::{Fact, Witnesses};
use crate::play::domain::DomainValues;
use crate::play::recorder::ForkInput;
use crate::play::setup::Thing;
use crate::play::{BeatKind, Domain, Story, Value};

/// Of the numbers in a list that meet it, and of the scripts that come before.
const MAX_NAMED: usize = 3;

pub(super) struct Conditions {
    /// Its plan gives each value that matters.
    pub case: Reproduction,
    /// Such as "from level 50".
    pub words: Vec<String>,
    /// It has looked at a value of which nothing is known, and it matters what that is.
    pub has_read_guess: bool,
    pub rests_on_guess: bool,
}

struct Trials<'t> {
    case: &'t Reproduction,
    replayer: Replayer<'t>,
}

impl Conditions {
    /// `before` are the ids of the scripts that must have run.
    pub(super) fn of(
        mut case: Reproduction,
        before: &[Name],
        replayer: Replayer,
        witnesses: &Witnesses,
    ) -> Self {
        let story = replayer.story;
        let trials = Trials { case: &case, replayer };
        let (mut words, mut pinned, mut rests_on_guess) = (Vec::new(), Vec::new(), false);
        for (name, (value, domain)) in &case.assumed {
            if let Some(condition) = trials.of_game_value(name, value, domain) {
                words.push(condition);
                pinned.push((name.clone(), value.clone()));
                rests_on_guess |= domain.is_guessed();
            }
        }

        for (thing, amount) in &case.plan.state.things {
            words.push(with_thing(thing, *amount, story));
        }
        for (name, value) in &case.plan.state.values {
            if !case.assumed.contains_key(name) {
                words.push(when(name, &quoted(value), story));
            }
        }
        if words.is_empty() && !before.is_empty() {
            let last = &before[before.len().saturating_sub(MAX_NAMED)..];
            let ids = Vec::from_iter(last.iter().map(|id| format!("`{}`", shown(id))));
            words.push(format!("after {}", ids.join(", then ")));
        }
        if words.is_empty() && case.beat.kind == BeatKind::Fault {
            words.extend(trials.of_unset_variable(witnesses));
        }

        let has_read_guess = case.assumed.values().any(|(_, domain)| domain.is_guessed());
        case.plan.state.values.extend(pinned);
        Self { case, words, has_read_guess, rests_on_guess }
    }
}

impl Trials<'_> {
    fn happens_with(&self, name: &Name, value: Value) -> bool {
        let mut state = self.case.plan.state.clone();
        state.values.insert(name.clone(), value);
        self.replayer.also_meets(self.case, state)
    }

    /// `None` if the value hardly matters.
    fn of_game_value(&self, name: &Name, value: &Value, domain: &Domain) -> Option<String> {
        let story = self.replayer.story;
        let is_given = self.case.plan.state.values.contains_key(name);
        if !is_given && (domain.is_switch() || !self.matters(name, domain)) {
            return None;
        }

        let Value::Int(number) = *value else { return Some(when(name, &quoted(value), story)) };
        match &domain.values {
            DomainValues::Among(numbers) => self.of_listed(name, number, numbers, is_given),
            _ if domain.is_switch() => Some(self.at(name, number)),
            DomainValues::Between(range) => {
                self.of_range(name, number, [*range.start(), *range.end()])
            }
            DomainValues::Unknown(_) => {
                self.of_range(name, number, [number.min(0), i32::MAX.into()])
            }
            DomainValues::Text => Some(self.at(name, number)),
        }
    }

    /// Whether one of the values that its tests suggest, or one at an end, makes the problem go away.
    fn matters(&self, name: &Name, domain: &Domain) -> bool {
        let mut others = Vec::new();
        for fork in &self.case.forks {
            match &fork.on {
                ForkInput::GameTest(tested, other) | ForkInput::SettledTest(tested, other)
                    if tested == name =>
                {
                    others.push(*other)
                }
                ForkInput::GameValue(read) if read == name => {
                    others.extend(domain.ends().into_iter().flatten())
                }
                _ => {}
            }
        }
        others.sort_unstable();
        others.dedup();

        let mut others = others.into_iter().take(self.replayer.tries());
        others.any(|other| !self.happens_with(name, Value::Int(other)))
    }

    fn of_listed(&self, name: &Name, own: i64, all: &[i64], is_given: bool) -> Option<String> {
        let others = all.iter().copied().filter(|it| *it != own).take(self.replayer.tries());
        let tried = others.clone().count() + 1;
        let mut meeting = vec![own];
        meeting.extend(others.filter(|other| self.happens_with(name, Value::Int(*other))));
        if !is_given && 2 * meeting.len() > tried {
            return None;
        }

        let named = meeting.iter().take(MAX_NAMED).map(|number| self.at(name, *number));
        let named = Vec::from_iter(named).join(" or ");
        Some(if meeting.len() > MAX_NAMED { format!("{named}, among others") } else { named })
    }

    /// The numbers around `own` that meet it too.
    fn of_range(&self, name: &Name, own: i64, [min, max]: [i64; 2]) -> Option<String> {
        let happens = |number: i64| self.happens_with(name, Value::Int(number));
        let farthest = |end: i64| {
            let mut last = own;
            for _ in 0..self.replayer.tries() {
                let next = last + (end - last).signum();
                if last == end || !happens(next) {
                    return last;
                }
                last = next;
            }
            if happens(end) { end } else { last }
        };
        let (least, most) = (farthest(min), farthest(max));

        let story = self.replayer.story;
        let label = story.value_of(name).and_then(|value| value.label.as_deref());
        Some(match (label, least == min, most == max) {
            (_, true, true) => return None,
            (Some(label), ..) if least == most => format!("when the {label} is {own}"),
            (Some(label), true, _) => format!("up to {label} {most}"),
            (Some(label), _, true) => format!("from {label} {least}"),
            (Some(label), ..) => format!("from {label} {least} to {most}"),
            _ if least == most => self.at(name, own),
            (None, true, _) => when(name, &format!("{most} or less"), story),
            (None, _, true) => when(name, &format!("{least} or more"), story),
            (None, ..) => when(name, &format!("{least} to {most}"), story),
        })
    }

    fn at(&self, name: &str, number: i64) -> String {
        let story = self.replayer.story;
        let own_words = story.runtime.condition(story, name, number);
        own_words.unwrap_or_else(|| when(name, &number.to_string(), story))
    }

    /// A variable that the run found unset, and that another script sets so that all is well.
    fn of_unset_variable(&self, witnesses: &Witnesses) -> Option<String> {
        let helps = |name: &Name, value: &Value| {
            let setters = witnesses.of(&Fact::Value(name.clone(), value.clone()));
            setters.iter().any(|witness| witness.plan.start != self.case.plan.start)
                && !self.happens_with(name, value.clone())
        };
        self.case.forks.iter().take(self.replayer.tries()).find_map(|fork| match &fork.on {
            ForkInput::Variable(name)
                if witnesses.values_of(name).iter().any(|it| helps(name, it)) =>
            {
                Some(format!("while `{}` is not yet set", shown(name)))
            }
            _ => None,
        })
    }
}

fn when(name: &str, value: &str, story: &Story) -> String {
    format!("when `{}` is {value}", shown(story.spelling(name).unwrap_or(name)))
}

fn quoted(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{}\"", shown(text)),
        _ => shown(&value.to_string()).into(),
    }
}

fn with_thing((kind, id): &Thing, amount: i64, story: &Story) -> String {
    let thing = story.describe(kind, id);
    match amount {
        _ if id.is_empty() => format!("with {amount} {thing}"),
        // A token's name is a line of the diary.
        _ if story.is_flag(kind) => format!("with {} {}", story.schema.noun(kind), shown(id)),
        1 => format!("with {}", shown(&thing)),
        _ => format!("with {amount} of {}", shown(&thing)),
    }
}
