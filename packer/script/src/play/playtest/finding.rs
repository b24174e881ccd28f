//! Makes a finding of a trouble, if a hero who can exist meets it.

use modpacker_core::Finding;
use modpacker_core::schema::Severity;

use super::conditions::Conditions;
use super::plan::Plan;
use super::replay::{Case, Replayer};
use super::witnesses::{Fact, Witnesses};
use crate::flow::Possibility;
use crate::flow::rules::{ENDLESS_RUN, RUN_FAULT, RUN_REMARK};
use crate::play::{Beat, BeatKind};

/// An event label may lead into another script, and one of that script's into a third.
const MAX_LABELS: usize = 3;

pub(super) struct Judge<'j> {
    pub replayer: Replayer<'j>,
    pub witnesses: &'j Witnesses,
}

impl Judge<'_> {
    /// `troubles` stand on one line, and those that take least for granted come first.
    pub(super) fn finding(&self, troubles: &[(Beat, Plan)]) -> Option<Finding> {
        let mut doubtful = None;
        for (beat, plan) in troubles {
            let Some((case, possibility)) = self.confirm(beat, plan) else { continue };
            let conditions = Conditions::of(case, self.replayer, self.witnesses);
            if possibility == Possibility::Likely && !conditions.rests_on_guess {
                return Some(self.report(conditions, Possibility::Likely));
            }
            doubtful.get_or_insert(conditions);
        }
        Some(self.report(doubtful?, Possibility::Doubtful))
    }

    /// `None` if the runs that lead up to such a start show that it goes otherwise.
    fn confirm(&self, beat: &Beat, plan: &Plan) -> Option<(Case, Possibility)> {
        let (replayer, story) = (self.replayer, self.replayer.story);
        let mut case = replayer.shortened(replayer.meets(plan, beat)?);
        for _ in 0..MAX_LABELS {
            if let Some(label) = case.plan.label(story) {
                case = replayer.shortened(self.from_the_top(&case, label)?);
            }
        }
        if case.plan.label(story).is_some() {
            return None;
        }

        let mut possibility = Possibility::Likely;
        for fact in self.needs(&case) {
            let witnesses = self.witnesses.of(&fact);
            if witnesses.is_empty() {
                if let Fact::Value(name, value) = &fact {
                    let kind = &story.settings.variables;
                    possibility =
                        possibility.min(story.possible.of_value(kind, name, &value.to_string()));
                }
                continue;
            }

            let confirmed = witnesses.iter().find_map(|witness| {
                let mut plan = Plan { state: witness.state.clone(), ..case.plan.clone() };
                plan.state.values.extend(case.plan.state.values.clone());
                plan.state.things.extend(case.plan.state.things.clone());
                replayer.meets(&plan, &case.beat)
            })?;
            if confirmed.beat.text != case.beat.text {
                case = replayer.shortened(confirmed);
            }
        }
        Some((case, possibility))
    }

    /// The same, from a run that has ended in the script of its `label`.
    fn from_the_top(&self, case: &Case, label: &str) -> Option<Case> {
        let script = self.replayer.story.steps.owner(case.plan.start);
        self.witnesses.of(&Fact::EndedIn(script)).iter().find_map(|witness| {
            let mut plan = witness.plan.clone();
            plan.state.values.extend(case.plan.state.values.clone());
            plan.state.things.extend(case.plan.state.things.clone());
            plan.answers.push(label.into());
            plan.answers.extend_from_slice(&case.plan.answers);
            plan.rolls.extend_from_slice(&case.plan.rolls);
            self.replayer.meets(&plan, &case.beat)
        })
    }

    /// What earlier scripts must have brought about.
    fn needs(&self, case: &Case) -> Vec<Fact> {
        let (steps, state) = (&self.replayer.story.steps, &case.plan.state);
        let mut facts = vec![Fact::Placed(steps.scripts[steps.owner(case.plan.start)].id.clone())];
        for (name, value) in &state.values {
            if !case.assumed.contains_key(name) {
                facts.push(Fact::Value(name.clone(), value.clone()));
            }
        }
        // Gold and the like come from anywhere.
        let things = state.things.keys().filter(|(_, id)| !id.is_empty());
        facts.extend(things.cloned().map(Fact::Thing));
        facts
    }

    fn report(&self, conditions: Conditions, possibility: Possibility) -> Finding {
        let Conditions { case, words, has_read_guess, .. } = conditions;
        let rule = match case.beat.kind {
            BeatKind::Fault => &RUN_FAULT,
            BeatKind::Limit => &ENDLESS_RUN,
            _ => &RUN_REMARK,
        };

        let mut message = case.beat.text;
        if !words.is_empty() {
            message += &format!(" ({})", words.join(", "));
        }
        let command = case.plan.command(self.replayer.story, self.replayer.seed);
        let finding = rule.at(case.beat.at, message).help(format!("to repeat it: `{command}`"));

        if possibility != Possibility::Likely {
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
