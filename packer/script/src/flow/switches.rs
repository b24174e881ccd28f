//! Tells code that its author has switched off from code that is dead by mistake.

use foldhash::HashMap;
use modpacker_core::index::LABELS;
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Name, Span};

use super::linked::Guard;
use super::symbols::Symbol;
use super::values::Literal;
use super::{Expr, ExprKind, Flow, Op, Target};

/// Fewer lines than this after an exit were more likely put in the wrong order.
const SMALLEST_BLOCK: usize = 3;
/// The steps above an exit that are looked at, which keeps a huge script quick.
const LONGEST_BRANCH: usize = 500;
/// A variable with one of these in its name, which one line sets to 0 or 1, is turned by hand.
const SWITCH_WORDS: [&str; 5] = ["debug", "cheat", "testing", "enable", "disable"];

/// What a line would start, set or give, if it were not in a comment.
#[derive(Clone)]
pub struct CommentedOut {
    pub kind: &'static str,
    pub name: Name,
    /// For a label, its script, unless that is the one around the line.
    pub script: Option<Name>,
    pub at: Span,
    /// The comment is the line that would include its file, and that file has a note of its own.
    pub is_in_unread_file: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Switch {
    Comment(Span),
    /// An exit that stands before a block.
    Exit,
    /// The line that sets a variable.
    Variable(Span),
    /// A file that is not included, which has its own note.
    UnreadFile,
}

impl Switch {
    /// Makes `finding` the one note about all that is switched off.
    pub(super) fn note(self, mut finding: Finding) -> Finding {
        match self {
            Self::Comment(at) => finding.related.insert(0, (at, "this is commented out".into())),
            Self::Variable(at) => {
                finding.related.retain(|(other, _)| *other != at);
                finding.related.insert(0, (at, "this is the switch".into()));
            }
            Self::Exit | Self::UnreadFile => {}
        }

        let help = "it looks switched off on purpose, so what follows from that is not reported";
        Finding { help: vec![help.into()], meant: None, ..finding }.severity(Severity::Note)
    }
}

pub(super) struct Comments<'p>(HashMap<(&'p str, &'p str), Vec<&'p CommentedOut>>);

impl<'p> Comments<'p> {
    pub(super) fn of(lines: &'p [CommentedOut]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for line in lines {
            by_name.entry((line.kind, line.name.as_str())).or_default().push(line);
        }
        Self(by_name)
    }

    fn find(
        &self,
        kind: &'p str,
        name: &'p str,
        fits: impl Fn(&CommentedOut) -> bool,
    ) -> Option<Switch> {
        let line = self.0.get(&(kind, name))?.iter().find(|line| fits(line))?;
        Some(if line.is_in_unread_file { Switch::UnreadFile } else { Switch::Comment(line.at) })
    }
}

impl<'f> Flow<'f> {
    /// Why nothing sets `symbol`.
    pub(super) fn switch_of_symbol(&self, symbol: &Symbol<'f>) -> Option<Switch> {
        self.comments.find(symbol.kind, symbol.name, |_| true)
    }

    /// Why nothing starts `script`.
    pub(super) fn switch_of_script(&self, script: usize) -> Option<Switch> {
        self.comments.find(&self.settings.table, &self.steps.scripts[script].id, |_| true)
    }

    /// Why `test` always has one result, and the variable that decides it.
    pub(super) fn switch_of_test(&self, guard: &Guard, test: &Expr) -> Option<(usize, Switch)> {
        let [position] = guard.symbols_in(test, &self.steps, &self.symbols)[..] else {
            return None;
        };
        let symbol = &self.symbols.list[position];

        let values = &symbol.possible.values;
        if let ([set], [Literal::Int(0 | 1)]) = (&symbol.sets[..], &values.literals[..])
            && values.is_listed()
            && SWITCH_WORDS.iter().any(|word| symbol.name.to_ascii_lowercase().contains(word))
        {
            return Some((position, Switch::Variable(set.at)));
        }

        // A comment that sets some other value explains nothing.
        let mut wanted = Vec::new();
        let compared = guard.with_compared(test).last()?;
        compared.visit(&mut |part| match &part.kind {
            ExprKind::Int(int) => wanted.push(Literal::Int(*int).as_name()),
            ExprKind::Text(text) => wanted.push(text.clone()),
            _ => {}
        });
        let sets_it = |line: &CommentedOut| {
            let mut words = self.source(line.at).split([' ', '\t', ',', '"']);
            wanted.is_empty() || words.any(|word| wanted.iter().any(|it| it == word))
        };
        Some((position, self.comments.find(symbol.kind, symbol.name, sets_it)?))
    }

    /// Why nothing leads to the step `first`.
    pub(super) fn switch_of_block(&self, first: usize) -> Option<Switch> {
        let script = self.steps.owner(first);
        if let Op::Label(name, _) = self.steps.op(first) {
            return self.comments.find(LABELS, name, |line| match &line.script {
                Some(id) => *id == self.steps.scripts[script].id,
                None => line.is_in_unread_file || self.surrounds(script, line.at),
            });
        }

        let above = self.steps.first(script)..first;
        let exit = above.clone().next_back().filter(|&it| self.steps.all[it].is_written)?;
        let is_plain_exit = match self.steps.op(exit) {
            _ if self.steps.all[exit].template.is_some() => false,
            // Where `goto` has a twin that comes back, people mistake one for the other.
            Op::Jump { to: Target::Script(_), .. } => {
                self.semantics.dialect().skips_failed_jumps || exit == above.start
            }
            op => matches!(op, Op::Jump { .. } | Op::End { .. } | Op::Return(_)),
        };
        let block =
            (first..self.steps.of_script(script).end).take_while(|&it| !self.liveness.live[it]);
        let is_long = block.filter(|&it| !self.is_filler(it)).nth(SMALLEST_BLOCK - 1).is_some();
        if !is_plain_exit || !is_long || !self.liveness.live[exit] {
            return None;
        }

        // Right after an `if` or a choice, it was probably meant to be a part of that.
        let is_exit =
            |to: &Target| matches!(to, Target::Step(to) if above.start + *to as usize == exit);
        let follows_branch = above
            .clone()
            .rev()
            .take(LONGEST_BRANCH)
            .any(|step| self.steps.op(step).targets().any(is_exit));
        if follows_branch { None } else { Some(Switch::Exit) }
    }

    /// One more end after an exit is common style, and harms nothing.
    pub(super) fn is_filler(&self, step: usize) -> bool {
        !self.steps.all[step].is_written
            || match self.steps.op(step) {
                Op::End { .. } | Op::Unknown { .. } | Op::Label(..) => true,
                Op::Return(values) => values.is_empty(),
                _ => false,
            }
    }

    /// Whether `script` has lines above and below `at`.
    fn surrounds(&self, script: usize, at: Span) -> bool {
        let places = self.steps.of_script(script).map(|step| self.steps.all[step].at);
        let in_file = places.filter(|place| place.file == at.file);
        in_file.clone().any(|place| place < at) && in_file.rev().any(|place| place > at)
    }

    /// The whole lines, in order, that hold some of the steps `off` and no step that runs.
    pub(super) fn lines_of(&self, off: &[usize]) -> Vec<Span> {
        let folder = self.context.folder;
        let line_at = |at: Span| Some(at.file.span(folder.source(at.file)?.line(folder.line(at)?)));
        let mut lines: Vec<_> =
            off.iter().filter_map(|&it| line_at(self.steps.all[it].at)).collect();
        if lines.is_empty() {
            return lines;
        }
        lines.sort_unstable();
        lines.dedup();

        let mut runs = vec![false; lines.len()];
        for (step, is_live) in self.steps.all.iter().zip(&self.liveness.live) {
            if *is_live
                && step.is_written
                && let Some(line) = step.at.position_among(&lines)
            {
                runs[line] = true;
            }
        }
        lines.into_iter().zip(runs).filter(|(_, runs)| !runs).map(|(line, _)| line).collect()
    }
}
