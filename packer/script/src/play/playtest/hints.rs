//! The values that are worth trying for each variable: those that scripts compare it with, and
//! those that complete a label.

use std::collections::BTreeSet;

use foldhash::HashMap;
use modpacker_core::Name;

use crate::flow::{Expr, ExprKind, Op, Operator, Target};
use crate::play::Story;

/// How many steps after a question its answer may be looked at.
const AHEAD: usize = 400;
const MAX_VALUES: usize = 5000;
/// Stands for the variable whose name another one holds, and for a function's result.
const LOOKED_UP: &str = "*";
const MAX_COPIED: usize = 24;
/// With more words than this to listen for, a question is a list of commands.
const MAX_COMBINED: usize = 3;

#[derive(Default)]
pub(super) struct Hints {
    of_variables: HashMap<Name, Vec<Name>>,
    /// By the step that asks.
    of_answers: HashMap<usize, Vec<Name>>,
}

type Found<'s> = HashMap<&'s str, BTreeSet<Name>>;

impl Hints {
    pub(super) fn of(story: &Story) -> Self {
        let (steps, mut found, mut copies) = (&story.steps, Found::default(), BTreeSet::new());
        let (mut of_answers, mut seen) = (HashMap::default(), foldhash::HashSet::default());
        for step in 0..steps.len() {
            if !seen.insert(steps.all[step].at) {
                continue;
            }
            note(step, story, &mut found);
            if let Op::Set { name, value, .. } = steps.op(step)
                && let (Some(to), ExprKind::Variable(from)) = (name.as_text(), &value.kind)
            {
                copies.insert((from.as_str(), to));
            }
        }

        for step in (0..steps.len()).filter(|&step| asks(steps.op(step))) {
            of_answers.insert(step, answers(step, story, &found));
        }
        for (from, to) in copies {
            let values = found.get(to).cloned().unwrap_or_default();
            found.entry(from).or_default().extend(values.into_iter().take(MAX_COPIED));
        }
        let listed = |(name, values): (&str, BTreeSet<Name>)| {
            (name.into(), values.into_iter().take(MAX_COPIED).collect())
        };
        Self { of_variables: found.into_iter().map(listed).collect(), of_answers }
    }

    /// For a variable that `step` reads: what that step compares it with, or else what the one that
    /// it is copied to is compared with anywhere.
    pub(super) fn of_variable(&self, name: &str, step: usize, story: &Story) -> Vec<Name> {
        let mut here = Found::default();
        note(step, story, &mut here);
        match (here.remove(name).or(here.remove(LOOKED_UP)), story.steps.op(step)) {
            (Some(values), _) => values.into_iter().take(MAX_VALUES).collect(),
            (None, Op::Set { name: to, .. }) => {
                to.as_text().and_then(|to| self.of_variables.get(to)).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn of_answer(&self, step: usize) -> &[Name] {
        self.of_answers.get(&step).map_or(&[], Vec::as_slice)
    }
}

fn asks(op: &Op) -> bool {
    matches!(op, Op::Do { form, .. } if form.effect == Some(modpacker_core::schema::Effect::Ask))
}

fn answers(question: usize, story: &Story, everywhere: &Found) -> Vec<Name> {
    let (steps, mut near) = (&story.steps, Found::default());
    let mut answers = BTreeSet::from(["yes", "no", "1"].map(Name::from));
    let mut words = BTreeSet::new();
    let below = (question + 1..steps.of_script(steps.owner(question)).end).take(AHEAD);
    for step in below.take_while(|&step| !asks(steps.op(step))) {
        note(step, story, &mut near);
        let op = steps.op(step);
        op.expressions(&mut |expr| expr.visit(&mut |part| words.extend(word_in_answer(part))));
        if let Op::Set { name, value, .. } = op
            && matches!(&value.kind, ExprKind::Variable(from) if from == "lastask")
            && let Some(compared) = name.as_text().and_then(|to| everywhere.get(to))
        {
            answers.extend(compared.iter().cloned());
        }
    }
    answers.extend(near.remove("lastask").unwrap_or_default());
    answers.extend(combinations(&words));
    answers
        .into_iter()
        .filter(|answer| !answer.contains(',') && !answer.is_empty())
        .take(MAX_VALUES)
        .collect()
}

/// Answers for tests that need several of the `words` at once: each two of them, and all.
fn combinations(words: &BTreeSet<String>) -> Vec<Name> {
    if words.is_empty() || words.len() > MAX_COMBINED {
        return Vec::new();
    }

    let words = Vec::from_iter(["yes"].into_iter().chain(words.iter().map(String::as_str)));
    let mut answers = vec![words.join(" ").into()];
    for (position, first) in words.iter().enumerate() {
        for second in &words[position + 1..] {
            answers.push(format!("{first} {second}").into());
        }
    }
    answers
}

/// The word that `test` looks for in the last answer.
fn word_in_answer(test: &Expr) -> Option<String> {
    let (ExprKind::Call(name, _), [word]) = (&test.kind, test.operands()) else { return None };
    match &word.kind {
        _ if **name != "Q" => None,
        ExprKind::Int(int) => Some(int.to_string()),
        _ => word.as_text().map(|word| word.replace('^', " ")),
    }
}

/// The variable that `expr` reads, if it does no more than that.
fn variable(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Variable(name) => Some(name),
        ExprKind::Apply(Operator::Number, operands) => variable(&operands[0]),
        ExprKind::Apply(Operator::Lookup, _) | ExprKind::Call(..) => Some(LOOKED_UP),
        _ => None,
    }
}

fn note<'s>(step: usize, story: &Story<'s>, found: &mut Found<'s>) {
    let (steps, op) = (&story.steps, story.steps.op(step));
    if matches!(op, Op::Compare(_) | Op::Branch { .. } | Op::Choice { .. }) {
        op.expressions(&mut |expr| expr.visit(&mut |part| note_comparison(part, found)));
    }
    for target in op.targets() {
        let Target::Label { script, label } = target else { continue };
        let (start, name) = match label.operands() {
            [start, last] if label.operator() == Some(Operator::Join) => {
                (start.as_text(), variable(last))
            }
            _ => (Some(""), variable(label)),
        };
        let Some((start, name)) = start.zip(name) else { continue };
        let named = script.as_ref().and_then(|id| steps.script(id.as_text()?));
        let labels = steps.of_script(named.unwrap_or(steps.owner(step))).filter_map(|step| {
            match steps.op(step) {
                Op::Label(label, _) => label.strip_prefix(start).map(Name::from),
                _ => None,
            }
        });
        found.entry(name).or_default().extend(labels);
    }
}

fn note_comparison<'s>(expr: &'s Expr, found: &mut Found<'s>) {
    if let Some(word) = word_in_answer(expr) {
        found.entry("lastask").or_default().insert(word.into());
    }

    if let ExprKind::Variable(name) = &expr.kind {
        found.entry(name).or_default().insert("1".into());
    }

    let [a, b] = expr.operands() else { return };
    for (one, other) in [(a, b), (b, a)] {
        let Some(name) = variable(one) else { continue };
        let values = found.entry(name).or_default();
        match &other.kind {
            ExprKind::Int(int) => {
                // Few of the game's numbers can be below 0.
                let near = [-1, 0, 1].map(|by| int.saturating_add(by)).into_iter();
                let near = near.filter(|it| *it >= 0 || *int < 0);
                values.extend(near.map(|it| it.to_string().into()));
            }
            ExprKind::Text(text) => values.extend([text.clone(), "1".into()]),
            _ => {}
        }
    }
}
