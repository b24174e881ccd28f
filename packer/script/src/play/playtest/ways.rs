//! The plans that go as a run did up to one of its forks, and then another way.

use foldhash::HashSet;
use modpacker_core::Name;
use modpacker_core::schema::Effect;

use super::Search;
use super::plan::Plan;
use super::queue::Planned;
use super::run::Trace;
use super::witnesses::Fact;
use crate::flow::{Expr, ExprKind, Op, Operator, Possibility, Target};
use crate::play::Value;
use crate::play::dice::Roll;
use crate::play::recorder::{Fork, ForkInput};
use crate::play::setup::Thing;

/// A draw with more results than this is only sampled. So is a value of the game's.
pub(super) const MAX_RESULTS: usize = 100;
/// The same, in the search for lines.
const FEW_RESULTS: usize = 32;
/// In the search for lines, a fork with more ways than this is taken only once.
pub(super) const MANY: usize = 12;

/// How many values of the game's are tried in that search, where a script copies one.
const SAMPLES: usize = 10;
/// What is tried where no test shows the amounts that matter.
const GOLD: [i64; 3] = [1, 1000, 20_000];
const COUNTS: [i64; 2] = [1, 20];

/// What the other ways of a fork are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchMode {
    NewLines { is_first_visit: bool },
    EveryState,
}

impl Search<'_> {
    pub(super) fn other_ways(
        &self,
        trace: &Trace,
        position: usize,
        mode: SearchMode,
    ) -> Vec<Planned> {
        let fork = &trace.forks[position];
        let plan = || trace.plan.cut(fork.answered, fork.drawn);
        let with_value = |name: &Name, value: Value| {
            let mut plan = plan();
            plan.state.values.insert(name.clone(), value);
            plan
        };
        let is_worth =
            |ways: usize| ways <= MANY || mode != SearchMode::NewLines { is_first_visit: false };

        let mut plans = Vec::new();
        match &fork.on {
            ForkInput::Variable(name) => {
                let mut values = self.variable_values(name, fork.step, mode);
                values.retain(|value| trace.plan.state.values.get(name) != Some(value));
                if is_worth(values.len()) {
                    plans.extend(values.into_iter().map(|value| with_value(name, value)));
                }
            }
            ForkInput::GameValue(name) => {
                let values = self.game_values(name, trace, fork.step, mode);
                if is_worth(values.len()) {
                    plans.extend(values.into_iter().map(|value| with_value(name, value)));
                }
            }
            ForkInput::GameTest(name, other) | ForkInput::SettledTest(name, other) => {
                plans.push(with_value(name, Value::Int(*other)))
            }
            ForkInput::LostFlag(flag) => {
                if let Some(witness) = self.witnesses.of(&Fact::Thing(flag.clone())).first() {
                    let mut plan = plan();
                    plan.state.add(&witness.plan.state);
                    plan.state.things.insert(flag.clone(), 1);
                    plans.push(plan);
                }
            }
            ForkInput::Thing(thing, amount) => {
                plans.extend(self.with_thing(plan(), thing, *amount))
            }
            ForkInput::Amount(thing, variable) => {
                let hints = self.hints.of_variable(variable, fork.step, self.story);
                let mut amounts =
                    Vec::from_iter(hints.iter().filter_map(|hint| hint.parse().ok()).take(MANY));
                if !shows_numbers(&hints) && !self.has_no_bearing(fork.step) {
                    amounts.extend(if thing.1.is_empty() { &GOLD[..] } else { &COUNTS[..] });
                }
                for amount in amounts {
                    plans.extend(self.with_thing(plan(), thing, amount));
                }
            }
            ForkInput::Answer { options, .. } if is_worth(options.len()) => {
                let taken = trace.plan.answers.get(fork.answered);
                for answer in options.iter().filter(|answer| Some(*answer) != taken) {
                    let mut plan = plan();
                    plan.answers.push(answer.clone());
                    plans.push(plan);
                }
            }
            ForkInput::Answer { .. } => {}
            ForkInput::Chance { limit, threshold } => {
                let drawn = trace.plan.rolls[fork.drawn].result;
                for result in other_rolls(drawn, *limit, *threshold, mode) {
                    let mut plan = plan();
                    plan.rolls.push(Roll { step: Some(fork.step), result });
                    plans.push(plan);
                }
            }
        }

        let states_from = first_affected(&trace.forks[..position], fork).unwrap_or(position + 1);
        plans.into_iter().map(|plan| Planned { plan, states_from }).collect()
    }

    /// `None` if no hero can have that.
    fn with_thing(&self, mut plan: Plan, thing: &Thing, amount: i64) -> Option<Plan> {
        if amount <= 0 {
            plan.state.things.remove(thing)?;
            return Some(plan);
        }

        let (story, (kind, id)) = (self.story, thing);
        if story.lacks(kind, id) || !story.possible.is_given(kind, id) {
            return None;
        }
        plan.state.things.insert(thing.clone(), story.within_limits(kind, amount));
        Some(plan)
    }

    /// What earlier scripts may have left in a variable that `step` reads.
    fn variable_values(&self, name: &str, step: usize, mode: SearchMode) -> Vec<Value> {
        let (story, kind) = (self.story, &self.story.settings.variables);
        let mut texts = self.hints.of_variable(name, step, story);
        texts.retain(|text| story.possible.of_value(kind, name, text) != Possibility::Impossible);

        let mut seen = &[][..];
        if mode == SearchMode::EveryState || self.computes_target(step) {
            texts.extend(story.possible.literals(kind, name));
            seen = self.witnesses.values_of(name);
        }

        let mut values = Vec::from_iter(texts.iter().map(|text| Value::typed(text)));
        values.extend_from_slice(seen);
        distinct(values)
    }

    fn game_values(&self, name: &Name, trace: &Trace, step: usize, mode: SearchMode) -> Vec<Value> {
        let Some((present, domain)) = trace.assumed.get(name) else { return Vec::new() };
        let hints = self.hints.of_variable(name, step, self.story);
        let mut values = Vec::from_iter(hints.iter().map(|hint| Value::typed(hint)));
        values.retain(|value| domain.allows(value));

        // Where a test does not show the numbers that matter, any of them may.
        let op = self.story.steps.op(step);
        let is_test = matches!(op, Op::Compare(_) | Op::Branch { .. } | Op::Choice { .. });
        let is_plain_test = is_test && shows_numbers(&hints);
        if self.computes_target(step) || mode == SearchMode::EveryState && !is_plain_test {
            values.extend(domain.listed(MAX_RESULTS).into_iter().flatten().map(Value::Int));
        } else if mode == (SearchMode::NewLines { is_first_visit: true })
            && matches!(op, Op::Set { .. })
        {
            let all = domain.listed(MAX_RESULTS).unwrap_or_default();
            values.extend(all.iter().step_by(all.len() / SAMPLES + 1).copied().map(Value::Int));
        }
        if mode == SearchMode::EveryState || is_test && !is_plain_test {
            values.extend(domain.ends().into_iter().flatten().map(Value::Int));
        }

        values.retain(|value| value != present);
        distinct(values)
    }

    /// Whether `step` jumps to a label or a script whose name it works out.
    fn computes_target(&self, step: usize) -> bool {
        self.story.steps.op(step).targets().any(|target| match target {
            Target::Step(_) => false,
            Target::Script(name) | Target::Label { label: name, .. } => name.as_text().is_none(),
        })
    }

    /// Whether `step` only says something, or gives what no script looks at, and nothing can go wrong
    /// with the values that it works out.
    pub(super) fn has_no_bearing(&self, step: usize) -> bool {
        use Operator::{Add, Join, Lookup, Multiply, Pick, Random};
        match self.story.steps.op(step) {
            Op::Do { form, args, .. }
                if matches!(form.effect, Some(Effect::Text | Effect::Speech)) =>
            {
                let calculates =
                    |expr: &Expr| !matches!(expr.operator(), None | Some(Join | Pick | Lookup));
                !args.iter().any(|arg| arg.contains(&calculates))
            }
            Op::Give { kind, operands, .. } if !self.story.tested_kinds.contains(kind) => {
                let may_fail = |expr: &Expr| {
                    !matches!(
                        expr.kind,
                        ExprKind::Int(_) | ExprKind::Apply(Add | Multiply | Pick | Random, _)
                    )
                };
                operands[0].as_text().is_some() && !operands[1].contains(&may_fail)
            }
            _ => false,
        }
    }
}

/// A test that compares a value with no literal has only the hint 1.
fn shows_numbers(hints: &[Name]) -> bool {
    hints.len() > 1
}

fn distinct(mut values: Vec<Value>) -> Vec<Value> {
    let mut seen = HashSet::default();
    values.retain(|value| seen.insert(value.clone()));
    values
}

fn other_rolls(
    drawn: usize,
    limit: usize,
    threshold: Option<usize>,
    mode: SearchMode,
) -> Vec<usize> {
    let most = match mode {
        SearchMode::EveryState => MAX_RESULTS,
        SearchMode::NewLines { is_first_visit: true } => FEW_RESULTS,
        SearchMode::NewLines { is_first_visit: false } => 3,
    };
    let mut rolls = match threshold {
        Some(threshold) if threshold == 0 || threshold == limit => Vec::new(),
        Some(threshold) if drawn < threshold => vec![limit - 1],
        Some(_) => vec![0],
        None if limit <= most => (0..limit).collect(),
        None => vec![0, limit / 2, limit - 1],
    };
    rolls.retain(|roll| *roll != drawn);
    rolls
}

/// The first of the `earlier` forks that may go otherwise if `fork` is to.
fn first_affected(earlier: &[Fork], fork: &Fork) -> Option<usize> {
    use ForkInput::{Amount, GameTest, GameValue, Thing, Variable};
    earlier.iter().position(|other| match (&other.on, &fork.on) {
        (Variable(a), Variable(b))
        | (GameValue(a), GameValue(b) | GameTest(b, _))
        | (GameTest(a, _), GameValue(b)) => a == b,
        (Thing(a, _) | Amount(a, _), Thing(b, _) | Amount(b, _)) => a == b,
        _ => false,
    })
}
