//! Makes a finding of a trouble, if a hero who can exist meets it.

use modpacker_core::Finding;
use modpacker_core::schema::{Role, Severity};

use super::conditions::Conditions;
use super::plan::Plan;
use super::replay::{Case, Replayer};
use super::witnesses::{Fact, Witnesses};
use crate::flow::rules::{ENDLESS_RUN, RUN_FAULT, RUN_REMARK};
use crate::flow::{OutsideUse, Possibility};
use crate::play::setup::Thing;
use crate::play::{Beat, BeatKind};

/// An event label may lead into another script, and one of that script's into a third.
const MAX_LABELS: usize = 3;
/// How many ways to an event label are tried.
const MAX_WAYS_IN: usize = 64;

pub(super) struct Judge<'j> {
    pub replayer: Replayer<'j>,
    pub witnesses: &'j Witnesses,
}

impl Judge<'_> {
    /// `troubles` stand on one line, and those that take least for granted come first.
    pub(super) fn finding(&self, troubles: &[(Beat, Plan)]) -> Option<Finding> {
        let mut doubtful = None;
        for (beat, plan) in troubles {
            let Some(conditions) = self.examine(beat, plan) else { continue };
            if !conditions.rests_on_guess {
                return Some(self.report(conditions));
            }
            doubtful.get_or_insert(conditions);
        }
        Some(self.report(doubtful?))
    }

    fn examine(&self, beat: &Beat, plan: &Plan) -> Option<Conditions> {
        let trials = Judge { replayer: self.replayer.for_trials(plan, beat), ..*self };
        let mut conditions = trials.conditions(beat, plan)?;

        // What has looked endless in a short trial may only be long.
        match self.replayer.meets(&conditions.case.plan, beat) {
            Some(whole) => conditions.case = whole,
            None => conditions = self.conditions(beat, plan)?,
        }
        Some(conditions)
    }

    fn conditions(&self, beat: &Beat, plan: &Plan) -> Option<Conditions> {
        Some(Conditions::of(self.confirm(beat, plan)?, self.replayer, self.witnesses))
    }

    /// `None` if nothing is known to lead up to such a start, or if it goes otherwise after the
    /// runs that do.
    fn confirm(&self, beat: &Beat, plan: &Plan) -> Option<Case> {
        let (replayer, story) = (self.replayer, self.replayer.story);
        let mut case = replayer.meets(plan, beat)?;
        for _ in 0..MAX_LABELS {
            if let Some(label) = case.plan.label(story) {
                case = self.after_script(&case, label)?;
            }
        }
        if case.plan.label(story).is_some() {
            return None;
        }

        self.after_witnesses(replayer.shortened(case))
    }

    /// Tries `case` with all else that has come with each thing that it needs.
    fn after_witnesses(&self, mut case: Case) -> Option<Case> {
        let needs = self.needs(&case);
        let may_come_last = |fact: &Fact| {
            let witnesses = self.witnesses.of(fact);
            witnesses.is_empty()
                || witnesses.iter().any(|witness| !witness.undoes(&case.plan.state))
        };
        if !needs.is_empty() && !needs.iter().any(may_come_last) {
            return None;
        }

        let steps = &self.replayer.story.steps;
        let script = &steps.scripts[steps.owner(case.plan.start)];
        for fact in needs.into_iter().chain([Fact::Placed(script.id.clone())]) {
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
        let possibility =
            story.possible.of_value(&story.settings.variables, name, &value.to_string());
        possibility == Possibility::Likely
    }

    /// The same, from a run that has ended in a script with its `label`. Many may include that line.
    fn after_script(&self, case: &Case, label: &str) -> Option<Case> {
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

    /// What earlier scripts must have brought about.
    fn needs(&self, case: &Case) -> Vec<Fact> {
        let (state, mut facts) = (&case.plan.state, Vec::new());
        for (name, value) in &state.values {
            if !case.assumed.contains_key(name) {
                facts.push(Fact::Value(name.clone(), value.clone()));
            }
        }

        let things = state.things.keys().filter(|thing| self.comes_only_from_scripts(thing));
        facts.extend(things.cloned().map(Fact::Thing));
        facts
    }

    /// Gold, spells and trophies can be won anywhere, and the tables hand out some of the rest.
    fn comes_only_from_scripts(&self, (kind, id): &Thing) -> bool {
        let story = self.replayer.story;
        let hands_out = |used: &OutsideUse| {
            matches!(used.role, Role::Gives | Role::Sells | Role::Drops)
                && used.kind == *kind
                && used.name == id
        };
        (story.is_flag(kind) || *kind == story.settings.items)
            && !story.program.outside.iter().any(hands_out)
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
        let command = plan.command(self.replayer.story, self.replayer.seed);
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
