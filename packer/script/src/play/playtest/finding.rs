//! Makes a finding of a problem, if a hero who can exist meets it.

use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Name};

use super::conditions::Conditions;
use super::history::{History, HistorySearch};
use super::plan::Plan;
use super::replay::{Replayer, Reproduction};
use super::witnesses::{Fact, Witnesses};
use crate::flow::Possibility;
use crate::flow::rules::{ENDLESS_RUN, RUN_FAULT, RUN_REMARK};
use crate::play::{Beat, BeatKind};

/// An event label may lead into another script, and one of that script's into a third.
const MAX_LABELS: usize = 3;
/// How many ways to an event label are tried.
const MAX_WAYS_IN: usize = 64;
/// How many times longer a history is looked for, where the lack of one would settle the matter.
const THOROUGH: usize = 16;

pub(super) struct Reporter<'j> {
    pub replayer: Replayer<'j>,
    pub witnesses: &'j Witnesses,
    /// The search has left out no run that could change what a hero has.
    pub knows_all_runs: bool,
    pub mod_args: &'j str,
}

impl Reporter<'_> {
    /// `problems` stand on one line, and those that take least for granted come first.
    pub(super) fn finding(&self, problems: &[(Beat, Plan)]) -> Option<Finding> {
        let mut doubtful = None;
        for (beat, plan) in problems {
            let Some(conditions) = self.examine(beat, plan) else { continue };
            if !conditions.rests_on_guess {
                return Some(self.report(conditions));
            }
            doubtful.get_or_insert(conditions);
        }
        Some(self.report(doubtful?))
    }

    fn examine(&self, beat: &Beat, plan: &Plan) -> Option<Conditions> {
        let mut trials = Reporter { replayer: self.replayer.for_trials(plan, beat), ..*self };
        let (mut case, mut before) = trials.confirm(beat, plan)?;

        // What has looked endless in a short trial may only be long.
        match self.replayer.meets(&case.plan, beat) {
            Some(whole) => case = whole,
            None => {
                trials.replayer = self.replayer;
                (case, before) = trials.confirm(beat, plan)?;
            }
        }
        Some(Conditions::of(case, &before, trials.replayer, self.witnesses))
    }

    /// With the ids of the scripts that must have run before. `None` if no hero can be shown, or
    /// expected, to meet it.
    fn confirm(&self, beat: &Beat, plan: &Plan) -> Option<(Reproduction, Vec<Name>)> {
        let (replayer, witnesses) = (self.replayer, self.witnesses);
        let case = replayer.shortened(self.without_label(replayer.meets(plan, beat)?)?);

        let history = HistorySearch { replayer, witnesses };
        let effort = if self.knows_all_runs { THOROUGH } else { 1 };
        match history.search(&case, effort * replayer.tries()) {
            History::Found(met, before) => Some((replayer.shortened(*met), before)),
            History::None if self.knows_all_runs => None,
            History::None | History::Unknown => {
                let needs = history.needs(&case.plan);
                let before = Vec::from_iter(needs.iter().filter_map(|fact| self.placer(fact)));
                Some((self.after_witnesses(case, needs)?, before))
            }
        }
    }

    /// `None` if nothing is known to lead up to the event label that `case` starts at.
    fn without_label(&self, mut case: Reproduction) -> Option<Reproduction> {
        for _ in 0..=MAX_LABELS {
            let Some(label) = case.plan.label(self.replayer.story) else { return Some(case) };
            case = self.after_script(&case, label)?;
        }
        None
    }

    /// The id of a script that puts one on the map, or starts a quest for it.
    fn placer(&self, fact: &Fact) -> Option<Name> {
        let Fact::Waiting(_) = fact else { return None };
        Some(self.witnesses.of(fact).first()?.plan.script(self.replayer.story).id.clone())
    }

    /// Where no whole history can be tried: tries `case` with all else that has come with each
    /// thing that it `needs`.
    fn after_witnesses(&self, mut case: Reproduction, needs: Vec<Fact>) -> Option<Reproduction> {
        let may_come_last = |fact: &Fact| {
            let witnesses = self.witnesses.of(fact);
            witnesses.is_empty()
                || witnesses.iter().any(|witness| !witness.undoes(&case.plan.state))
        };
        if !needs.is_empty() && !needs.iter().any(may_come_last) {
            return None;
        }

        for fact in needs {
            let witnesses = self.witnesses.of(&fact);
            if witnesses.is_empty() {
                if !self.is_likely(&fact) {
                    return None;
                }
                continue;
            }

            let confirmed = witnesses.iter().find_map(|witness| {
                let mut plan = Plan { state: witness.state.clone(), ..case.plan.clone() };
                plan.state.add(&case.plan.state);
                self.replayer.meets(&plan, &case.beat)
            })?;
            if confirmed.beat.text != case.beat.text {
                case = self.replayer.shortened(confirmed);
            }
        }
        Some(case)
    }

    /// For what no run has brought about. The search starts only with things that something gives.
    fn is_likely(&self, fact: &Fact) -> bool {
        let (story, Fact::Value(name, value)) = (self.replayer.story, fact) else { return true };
        match story.possible.of_value(&story.settings.variables, name, &value.to_string()) {
            Possibility::Likely => true,
            Possibility::Countable => self.witnesses.has_too_many_values(name),
            Possibility::Unproven | Possibility::Impossible => false,
        }
    }

    /// The same, from a run that has ended in a script with its `label`. Many may include that line.
    fn after_script(&self, case: &Reproduction, label: &str) -> Option<Reproduction> {
        let steps = &self.replayer.story.steps;
        let (at, name) = (steps.all[case.plan.start].at, self.replayer.story.normalize(label));
        let has_label =
            |script: &usize| steps.label(*script, &name).is_some_and(|it| steps.all[it].at == at);
        let scripts = (0..steps.scripts.len()).filter(has_label);
        let witnesses = scripts.flat_map(|script| self.witnesses.of(&Fact::EndedIn(script)));
        witnesses.take(MAX_WAYS_IN).find_map(|witness| {
            let mut plan = witness.plan.clone();
            plan.state.add(&case.plan.state);
            plan.answers.push(label.into());
            plan.answers.extend_from_slice(&case.plan.answers);
            plan.rolls.extend_from_slice(&case.plan.rolls);
            self.replayer.meets(&plan, &case.beat)
        })
    }

    fn report(&self, conditions: Conditions) -> Finding {
        let Conditions { case, words, has_read_guess, rests_on_guess } = conditions;
        let rule = match case.beat.kind {
            BeatKind::Fault => &RUN_FAULT,
            BeatKind::Limit => &ENDLESS_RUN,
            _ => &RUN_REMARK,
        };

        let mut message = case.beat.text;
        if !words.is_empty() {
            message += &format!(" ({})", words.join(", "));
        }
        let plan = case.plan.cut(usize::MAX, case.forced_rolls);
        let command = plan.command(self.replayer.story, self.replayer.seed) + self.mod_args;
        let finding = rule.at(case.beat.at, message).help(format!("to repeat it: `{command}`"));

        if rests_on_guess {
            let severity =
                if rule.severity == Severity::Error { Severity::Warning } else { Severity::Note };
            let help =
                "this depends on a value that the playtest made up, and that may never occur";
            finding.severity(severity).help(help)
        } else if !words.is_empty() || has_read_guess {
            finding.severity(Severity::Warning)
        } else {
            finding
        }
    }
}
