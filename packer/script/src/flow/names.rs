//! What can be told of a label, an id or a variable's name that a script works out as it runs.

use foldhash::HashSet;
use modpacker_core::Name;

use super::symbols::Symbols;
use super::{Expr, ExprKind, Operator};
use crate::prefixes::Prefixes;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Candidate {
    Exactly(Name),
    /// With an empty start, it may be any name.
    StartsWith(Name),
    EndsWith(Name),
    /// It is copied from elsewhere, or typed by a player. Taking that for any name would leave
    /// nothing to find, so it is taken for one of the literals that scripts put into variables.
    Mentioned,
}

/// The branches of selects, or else `expr` itself.
pub fn alternatives(expr: &Expr) -> Vec<&Expr> {
    match (expr.operator(), expr.operands()) {
        (Some(Operator::Select), [_, branches @ ..]) | (Some(Operator::Pick), branches) => {
            branches.iter().flat_map(alternatives).collect()
        }
        _ => vec![expr],
    }
}

/// What `name` may come to in `script`. Nothing, if it is faulty.
pub(super) fn candidates(name: &Expr, script: usize, symbols: &Symbols) -> Vec<Candidate> {
    let mut all = Vec::new();
    for name in alternatives(name) {
        match &name.kind {
            ExprKind::Unknown => {}
            ExprKind::Call(name, _) if name.starts_with('#') => {}
            ExprKind::Text(text) => all.push(Candidate::Exactly(text.clone())),
            ExprKind::Apply(Operator::Join | Operator::Add, parts) => {
                all.push(joined(parts, symbols))
            }
            ExprKind::Apply(Operator::Random | Operator::Number, _) => {
                all.push(Candidate::StartsWith("".into()))
            }
            _ => match symbols.find(name, script).map(|symbol| &symbols.list[symbol].possible) {
                Some(state) if state.values.is_listed() => {
                    let names = state.values.literals.iter().map(|it| it.as_name());
                    all.extend(names.map(|name| Candidate::Exactly(symbols.normalize(name))));
                }
                Some(state) if state.is_calculated() || !state.values.other => {
                    all.push(Candidate::StartsWith("".into()))
                }
                _ => all.push(Candidate::Mentioned),
            },
        }
    }
    all
}

/// What a name made of `parts` may come to.
pub(super) fn joined(parts: &[Expr], symbols: &Symbols) -> Candidate {
    let text = |part: Option<&Expr>| Some(symbols.normalize(part?.as_text()?.into()));
    let start = text(parts.first()).map(Candidate::StartsWith);
    start.or(text(parts.last()).map(Candidate::EndsWith)).unwrap_or(Candidate::Mentioned)
}

/// Every name that `name` may come to, if the variables in it have few enough values to list.
pub(super) fn spelt_out(name: &Expr, script: usize, symbols: &Symbols) -> Option<Vec<Name>> {
    const MOST: usize = 256;
    let parts = match &name.kind {
        ExprKind::Apply(Operator::Join, parts) => parts,
        _ => std::slice::from_ref(name),
    };
    let mut names = vec![Name::default()];
    for part in parts {
        let endings = match part.as_text() {
            Some(text) => vec![text.into()],
            None => {
                let symbol = &symbols.list[symbols.find(part, script)?];
                if symbol.sets.is_empty() {
                    return None;
                }
                symbol.possible.values.texts()?
            }
        };
        if names.len() * endings.len() > MOST {
            return None;
        }
        let longer = names.iter().flat_map(|start| endings.iter().map(|end| start.clone() + end));
        names = longer.collect();
    }
    Some(names.into_iter().map(|name| symbols.normalize(name)).collect())
}

/// The names that some candidates could turn out to be.
#[derive(Default)]
pub(super) struct NamePatterns {
    exact: HashSet<Name>,
    starts: Prefixes,
    /// Backwards.
    ends: Prefixes,
    mentioned: bool,
}

impl NamePatterns {
    pub(super) fn add(&mut self, candidate: Candidate) {
        match candidate {
            Candidate::Exactly(name) => {
                self.exact.insert(name);
            }
            Candidate::StartsWith(start) => self.starts.add(&start),
            Candidate::EndsWith(end) => self.ends.add(&backwards(&end)),
            Candidate::Mentioned => self.mentioned = true,
        }
    }

    pub(super) fn cover(&self, name: &str, mentioned: &Self) -> bool {
        self.fits(name) || self.mentioned && mentioned.fits(name)
    }

    fn fits(&self, name: &str) -> bool {
        self.exact.contains(name)
            || self.starts.cover(name)
            || !self.ends.is_empty() && self.ends.cover(&backwards(name))
    }
}

fn backwards(text: &str) -> Name {
    text.chars().rev().collect()
}
