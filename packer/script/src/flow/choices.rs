//! Checks each choice: one branch must not run into another.

use foldhash::HashMap;
use modpacker_core::{Finding, Span, shown};

use super::closed_options::can_all_be_closed;
use super::endings::Endings;
use super::rules::FALLS_THROUGH;
use super::{Flow, Op, Target};

/// How many steps of an outcome may come before its jump.
const MAX_PLAIN_STEPS: usize = 24;

pub(super) fn check(flow: &Flow, endings: &Endings, findings: &mut Vec<Finding>) {
    for script in 0..flow.steps.scripts.len() {
        let mut branches: HashMap<usize, Vec<usize>> = HashMap::default();
        for step in flow.steps.of_script(script) {
            let op = flow.steps.op(step);
            if let Op::Choice { options, .. } = op {
                findings.extend(can_all_be_closed(step, options, flow));
            }
            if matches!(op, Op::Choice { .. } | Op::Random(_)) {
                for label in op.targets().filter_map(|to| label_of(to, script, flow)) {
                    branches.entry(label).or_default().push(step);
                }
            }
        }
        if !branches.is_empty() {
            falling_through(script, &branches, flow, endings, findings);
        }
    }
}

/// Whether the next step always follows.
fn is_plain(op: &Op) -> bool {
    matches!(op, Op::Do { .. } | Op::Skip | Op::Set { .. } | Op::Give { .. })
}

/// The label that an outcome jumps to, at once or after a few plain steps of its own.
fn label_of(to: &Target, script: usize, flow: &Flow) -> Option<usize> {
    let steps = &flow.steps;
    match to {
        Target::Label { script: None, label } => steps.label(script, label.as_text()?),
        Target::Step(position) => {
            let outcome = steps.first(script) + *position as usize..steps.of_script(script).end;
            match outcome
                .take(MAX_PLAIN_STEPS)
                .map(|step| steps.op(step))
                .find(|op| !is_plain(op))?
            {
                Op::Jump { to: to @ Target::Label { .. }, .. } => label_of(to, script, flow),
                _ => None,
            }
        }
        _ => None,
    }
}

/// `branches` has, for each label that an outcome jumps to, the choices of those outcomes.
fn falling_through(
    script: usize,
    branches: &HashMap<usize, Vec<usize>>,
    flow: &Flow,
    endings: &Endings,
    findings: &mut Vec<Finding>,
) {
    let (steps, range) = (&flow.steps, flow.steps.of_script(script));
    // For each step, the branch label from which the script runs down to it, and whether that
    // branch has done anything on the way.
    let mut came_from: Vec<Option<(usize, bool)>> = vec![None; range.len() + 1];
    // A branch that has a way out of its own, and else goes on with the next, is written so on purpose.
    let mut last_exit = None;
    for step in range.clone() {
        let (position, op) = (step - range.start, steps.op(step));
        let mut branch = came_from[position];
        if let Some(choices) = branches.get(&step) {
            let is_sibling = |other: usize| {
                branches[&other].iter().any(|choice| choices.binary_search(choice).is_ok())
            };
            let earlier = branch.filter(|&(other, has_acted)| {
                has_acted && last_exit < Some(other) && is_sibling(other)
            });
            let earlier = earlier.map(|(label, _)| steps.all[label].at);
            let earlier = earlier.or_else(|| unlabelled_outcome(step, choices, flow));
            findings.extend(earlier.and_then(|earlier| falls_into(step, earlier, flow)));
            branch = Some((step, false));
        }
        if steps.all[step].is_written
            && matches!(
                op,
                Op::Jump { .. } | Op::Return(_) | Op::End { .. } | Op::Unknown { is_garbled: true }
            )
        {
            last_exit = Some(step);
        }

        let has_acted = !matches!(op, Op::Label(..));
        let branch = branch.map(|(label, had_acted)| (label, had_acted || has_acted));
        let mut go_on = |to: usize| {
            if to > position {
                came_from[to] = came_from[to].or(branch);
            }
        };
        for to in op.targets() {
            match to {
                Target::Step(to) => go_on(*to as usize),
                Target::Label { script: None, label } => {
                    // To jump into another branch is plainly meant.
                    if let Some(to) = label.as_text().and_then(|name| steps.label(script, name))
                        && !branches.contains_key(&to)
                    {
                        go_on(to - range.start);
                    }
                }
                _ => {}
            }
        }
        if flow.surely_goes_on(step, endings) {
            go_on(position + 1);
        }
    }
}

/// An outcome that is written out in its choice, where `label` of another outcome follows at once.
fn unlabelled_outcome(label: usize, choices: &[usize], flow: &Flow) -> Option<Span> {
    let steps = &flow.steps;
    let choice = *choices.iter().rev().find(|&&choice| choice < label)?;
    if steps.is_uncertain(label) {
        return None;
    }
    let first = steps.first(steps.owner(label));
    let starts = steps.op(choice).targets().filter_map(|to| match to {
        Target::Step(position) => Some(first + *position as usize),
        _ => None,
    });
    // Each outcome but the last closes with a jump past the choice, which lowering has made.
    let past = |step: usize| match steps.op(step) {
        Op::Jump { to: Target::Step(to), .. } if !steps.all[step].is_written => {
            first + *to as usize == label
        }
        _ => false,
    };
    let starts: Vec<_> = starts.chain([label]).collect();
    let outcome = starts.windows(2).find(|outcome| {
        let (start, end) = (outcome[0], outcome[1]);
        let runs_on = || {
            if end == label {
                is_plain(steps.op(end - 1))
            } else {
                start + 1 < end && past(end - 1)
            }
        };
        start < end && runs_on() && flow.liveness.live[end - 1]
    })?;
    // Otherwise more lines stand between the choice and the label, and the jump skips those.
    if !starts[1..starts.len() - 1].iter().all(|&start| past(start - 1)) {
        return None;
    }
    Some(steps.all[outcome[0]].at)
}

fn falls_into(label: usize, earlier: Span, flow: &Flow) -> Option<Finding> {
    let steps = &flow.steps;
    if matches!(steps.op(label + 1), Op::End { .. } | Op::Return(_) | Op::RunOn) {
        return None;
    }
    let at = steps.all[label].at;
    let message = format!(
        "the branch above continues into `@{}`, which is another branch of the same choice",
        shown(flow.source(at))
    );
    let last =
        (steps.first(steps.owner(label))..label).rev().find(|&it| steps.all[it].is_written)?;
    let mut finding = FALLS_THROUGH.at(at, message).related(earlier, "that branch starts here");
    if steps.all[last].at != earlier {
        finding = finding.related(steps.all[last].at, "and continues after this");
    }
    Some(finding.help("end the branch above; if it is meant to continue here, add a jump to here"))
}
