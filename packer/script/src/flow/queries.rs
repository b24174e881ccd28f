//! What the report asks of a program: where it starts, which option leads where, and which values
//! its variables are given.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Name, Span};

use super::{Expr, ExprKind, Op, Operator, Program, Script, Start, Target, alternatives};

/// A variable's name, or the start of one that a script completes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pattern<'a> {
    start: &'a str,
    is_whole: bool,
}

/// A number or a text that a line puts into a variable.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Held<'a> {
    pub value: Name,
    pub at: Span,
    pub variable: &'a str,
    pub script: &'a str,
}

/// The lines that set each variable.
#[derive(Default)]
pub struct Holders<'a>(HashMap<Pattern<'a>, Sources<'a>>);

#[derive(Default)]
struct Sources<'a> {
    literals: Vec<Held<'a>>,
    copied_from: HashSet<Pattern<'a>>,
}

impl<'a> Sources<'a> {
    /// The line `at` a place in `script` sets `variable` to `value`.
    fn add(&mut self, value: &'a Expr, at: Span, variable: &'a str, script: &'a str) {
        for value in alternatives(value) {
            let value = match &value.kind {
                ExprKind::Int(number) => number.to_string().into(),
                ExprKind::Text(text) => text.clone(),
                _ => {
                    self.copied_from.extend(Pattern::of_variable(value));
                    continue;
                }
            };
            self.literals.push(Held { value, at, variable, script });
        }
    }
}

impl<'a> Pattern<'a> {
    fn of_name(name: &'a Expr) -> Option<Self> {
        let start = name.as_text().or_else(|| name.operands().first()?.as_text())?;
        Some(Self { start, is_whole: name.as_text().is_some() })
    }

    fn of_variable(value: &'a Expr) -> Option<Self> {
        match (&value.kind, value.operands()) {
            (ExprKind::Variable(name), _) => Some(Self { start: name, is_whole: true }),
            (ExprKind::Apply(Operator::Lookup, _), [name]) => Self::of_name(name),
            (ExprKind::Apply(Operator::Join | Operator::Number, _), [only]) => {
                Self::of_variable(only)
            }
            _ => None,
        }
    }

    fn overlaps(self, other: Self) -> bool {
        let covers =
            |a: Self, b: Self| !a.is_whole && !a.start.is_empty() && b.start.starts_with(a.start);
        self == other || covers(self, other) || covers(other, self)
    }
}

impl<'a> Holders<'a> {
    /// What a variable may hold, also by way of others that are copied into it. Without `is_whole`,
    /// `name` is only the start of its name.
    pub fn values(&self, name: &str, is_whole: bool) -> Vec<&Held<'a>> {
        let (mut pending, mut seen) = (vec![Pattern { start: name, is_whole }], HashSet::default());
        let mut values = Vec::new();
        while let Some(wanted) = pending.pop() {
            for (pattern, sources) in &self.0 {
                if pattern.overlaps(wanted) && seen.insert(*pattern) {
                    values.extend(&sources.literals);
                    pending.extend(&sources.copied_from);
                }
            }
        }
        values.sort();
        values
    }
}

impl Program {
    /// The ids of the scripts that the game starts by itself.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().filter(|it| it.start == Start::ByItself).map(|it| it.id.as_str())
    }

    /// The ids of the scripts in which only `dead` steps are written. Those are sorted.
    pub fn dead_scripts<'a>(&'a self, dead: &'a [Span]) -> impl Iterator<Item = &'a str> {
        let is_dead = |script: &&Script| {
            let written = script.steps.iter().filter(|step| step.is_written);
            // An included line may be alive in another script.
            let mut own = written.filter(|step| step.at.file == script.at.file).peekable();
            own.peek().is_some() && own.all(|step| dead.binary_search(&step.at).is_ok())
        };
        self.scripts.iter().filter(is_dead).map(|script| script.id.as_str())
    }

    pub fn holders(&self) -> Holders<'_> {
        let (mut holders, mut seen) = (Holders::default(), HashSet::default());
        for script in &self.scripts {
            for step in script.steps.iter() {
                if let Op::Set { name, value, .. } = &*step.op
                    && let Some(variable) = Pattern::of_name(name)
                    && seen.insert(step.at)
                {
                    let sources = holders.0.entry(variable).or_default();
                    sources.add(value, step.at, variable.start, &script.id);
                }
            }
        }
        holders
    }

    /// Each place that one option of a choice leads to before any further choice, and no other
    /// option does, with that option's text.
    pub fn option_texts(&self) -> HashMap<Span, &str> {
        /// Of the steps after one option, which bounds the work.
        const MOST: usize = 500;
        let mut texts = HashMap::<Span, Option<&str>>::default();
        for script in &self.scripts {
            let steps = &script.steps;
            let labels =
                steps.iter().enumerate().rev().filter_map(|(position, step)| match &*step.op {
                    Op::Label(name, _) => Some((name.as_str(), position)),
                    _ => None,
                });
            let labels: HashMap<_, _> = labels.collect();
            let step_of = |target: &Target| match target {
                Target::Step(step) => Some(*step as usize),
                Target::Label { script: None, label } => labels.get(label.as_text()?).copied(),
                _ => None,
            };
            let options = steps.iter().flat_map(|step| match &*step.op {
                Op::Choice { options, .. } => &options[..],
                _ => &[],
            });
            for option in options {
                let text = option.text.as_text();
                let mut note = |at| {
                    let known = texts.entry(at).or_insert(text);
                    *known = known.filter(|known| Some(*known) == text);
                };
                if let Target::Label { script: Some(other), .. } = &option.to {
                    note(other.at);
                }
                let (mut pending, mut seen) =
                    (Vec::from_iter(step_of(&option.to)), HashSet::default());
                while seen.len() < MOST
                    && let Some(position) = pending.pop()
                {
                    let Some(step) = steps.get(position) else { continue };
                    if !seen.insert(position) || matches!(*step.op, Op::Choice { .. }) {
                        continue;
                    }
                    step.op.expressions(&mut |expr| expr.visit(&mut |part| note(part.at)));
                    pending.extend(step.op.targets().filter_map(step_of));
                    if !matches!(
                        *step.op,
                        Op::Jump { .. }
                            | Op::Random(_)
                            | Op::Return(_)
                            | Op::End { .. }
                            | Op::RunOn
                    ) {
                        pending.push(position + 1);
                    }
                }
            }
        }
        texts.into_iter().filter_map(|(at, text)| Some((at, text?))).collect()
    }
}
