//! The values that a variable or an expression may have. Every answer errs towards "may".

use std::cmp::Ordering;
use std::fmt;

use modpacker_core::scalar::atoi;
use modpacker_core::{Name, fold, shown};

use super::Operator;

/// More values than this are kept as a range, or as any text.
const MAX_LITERALS: usize = 32;
pub(super) const ALL_NUMBERS: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Literal {
    Int(i64),
    Text(Name),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Values {
    /// Sorted.
    pub literals: Vec<Literal>,
    /// Besides those, every number from the first to the second.
    pub range: Option<(i64, i64)>,
    /// Any text, or any list.
    pub other: bool,
    /// It may have no value yet, which counts as 0 and as the empty text.
    pub unset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Truth {
    pub may_hold: bool,
    pub may_fail: bool,
}

impl Truth {
    pub(super) const EITHER: Self = Self { may_hold: true, may_fail: true };

    pub(super) fn may_be(self, wanted: bool) -> bool {
        if wanted { self.may_hold } else { self.may_fail }
    }

    pub(super) fn not(self) -> Self {
        Self { may_hold: self.may_fail, may_fail: self.may_hold }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            may_hold: self.may_hold && other.may_hold,
            may_fail: self.may_fail || other.may_fail,
        }
    }
}

impl Literal {
    pub(super) fn as_name(&self) -> Name {
        match self {
            Self::Int(int) => compact_str::format_compact!("{int}"),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Values {
    pub(super) fn one(literal: Literal) -> Self {
        Self { literals: vec![literal], ..Self::default() }
    }

    pub(super) fn anything() -> Self {
        Self { range: Some(ALL_NUMBERS), other: true, ..Self::default() }
    }

    pub(super) fn between(range: (i64, i64)) -> Self {
        let fits = ALL_NUMBERS.0 <= range.0 && range.1 <= ALL_NUMBERS.1;
        Self { range: Some(if fits { range } else { ALL_NUMBERS }), ..Self::default() }
    }

    /// Whether `literals` are all that it may be, once it is set.
    pub(super) fn is_listed(&self) -> bool {
        self.range.is_none() && !self.other
    }

    pub(super) fn add(&mut self, more: &Self) {
        if self.other && self.range == Some(ALL_NUMBERS) {
            return;
        }
        self.range = hull(self.range.into_iter().chain(more.range));
        self.other |= more.other;
        self.unset |= more.unset;
        for literal in &more.literals {
            if !self.allows_unlisted(literal)
                && let Err(at) = self.literals.binary_search(literal)
            {
                self.literals.insert(at, literal.clone());
            }
        }
        if self.literals.len() > MAX_LITERALS {
            self.range = hull(self.number_ranges(false));
            self.other = self.may_be_text();
            self.literals.clear();
        }
    }

    /// After it is counted up, or down, any number of times.
    pub(super) fn count(&mut self, up: bool, down: bool) {
        let (least, most) = self.numbers().unwrap_or(ALL_NUMBERS);
        self.other = self.may_be_text();
        self.range = Some((
            if down || self.other { ALL_NUMBERS.0 } else { least },
            if up || self.other { ALL_NUMBERS.1 } else { most },
        ));
    }

    /// Any value of the same types.
    pub(super) fn widened(&self) -> Self {
        let range = self.numbers().map(|_| ALL_NUMBERS);
        Self { range, other: self.may_be_text(), ..Self::default() }
    }

    fn allows_unlisted(&self, literal: &Literal) -> bool {
        match literal {
            Literal::Int(int) => self.range.is_some_and(|(min, max)| (min..=max).contains(int)),
            Literal::Text(_) => self.other,
        }
    }

    pub(super) fn allows(&self, literal: &Literal) -> bool {
        let is_empty = match literal {
            Literal::Int(int) => *int == 0,
            Literal::Text(text) => text.is_empty(),
        };
        self.unset && is_empty || self.allows_unlisted(literal) || self.literals.contains(literal)
    }

    fn number_ranges(&self, with_unset: bool) -> impl Iterator<Item = (i64, i64)> + Clone {
        let ints = self.literals.iter().filter_map(|literal| match literal {
            Literal::Int(int) => Some((*int, *int)),
            Literal::Text(_) => None,
        });
        let zero = if self.unset && with_unset { Some((0, 0)) } else { None };
        ints.chain(self.range).chain(zero)
    }

    /// The least and the greatest number that it may be.
    pub(super) fn numbers(&self) -> Option<(i64, i64)> {
        hull(self.number_ranges(true))
    }

    /// The same, if it can be nothing but a number.
    fn only_numbers(&self) -> Option<(i64, i64)> {
        if self.may_be_text() { None } else { self.numbers() }
    }

    pub(super) fn may_be_set_to_number(&self) -> bool {
        self.number_ranges(false).next().is_some()
    }

    pub(super) fn may_be_text(&self) -> bool {
        self.other || matches!(self.literals.last(), Some(Literal::Text(_)))
    }

    pub(super) fn truth(&self) -> Truth {
        // The guide contradicts itself on when a text counts as true.
        let Some(numbers) = self.only_numbers() else { return Truth::EITHER };
        Truth { may_hold: numbers != (0, 0), may_fail: self.allows(&Literal::Int(0)) }
    }

    fn may_equal(&self, other: &Self) -> bool {
        let meets = |a: &Self, b: &Self| {
            a.literals.iter().any(|literal| b.allows(literal))
                || a.unset && (b.other || b.allows(&Literal::Int(0)))
        };
        let overlap = self.range.zip(other.range).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1);
        overlap || self.other && other.other || meets(self, other) || meets(other, self)
    }

    /// The one value that it is certain to have.
    fn only(&self) -> Option<Literal> {
        match (self.numbers(), &self.literals[..]) {
            (Some((min, max)), _) if min == max && !self.may_be_text() => Some(Literal::Int(min)),
            (None, [text]) if !self.other => Some(text.clone()),
            _ => None,
        }
    }

    pub(super) fn compare(&self, operator: Operator, other: &Self) -> Truth {
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            let may_differ = self.only().is_none() || self.only() != other.only();
            let equal = Truth { may_hold: self.may_equal(other), may_fail: may_differ };
            return if operator == Operator::Equal { equal } else { equal.not() };
        }

        let (Some(a), Some(b)) = (self.only_numbers(), other.only_numbers()) else {
            return Truth::EITHER;
        };
        let orders = [
            (Ordering::Less, a.0 < b.1),
            (Ordering::Equal, self.may_equal(other)),
            (Ordering::Greater, a.1 > b.0),
        ];
        let may_be = |wanted| {
            orders.iter().any(|&(order, may)| may && operator.holds_for(order) == Some(wanted))
        };
        Truth { may_hold: may_be(true), may_fail: may_be(false) }
    }

    pub(super) fn calculate(&self, operator: Operator, other: &Self) -> Self {
        let (Some(a), Some(b)) = (self.only_numbers(), other.only_numbers()) else {
            let joins = operator == Operator::Add && self.may_be_text();
            let range = if joins && self.numbers().is_none() { None } else { Some(ALL_NUMBERS) };
            return Self { range, other: joins, ..Self::default() };
        };
        if self.is_listed() && other.is_listed() {
            let mut results = Self::default();
            for (left, _) in self.number_ranges(true) {
                for (right, _) in other.number_ranges(true) {
                    let result = operator.calculate(left, right).unwrap_or(left);
                    results.add(&Self::one(Literal::Int(result)));
                }
            }
            return results;
        }

        let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].into_iter();
        let results = corners.map(|(left, right)| match operator {
            Operator::Add => (left.saturating_add(right), left.saturating_add(right)),
            Operator::Subtract => (left.saturating_sub(right), left.saturating_sub(right)),
            Operator::Multiply => (left.saturating_mul(right), left.saturating_mul(right)),
            _ => ALL_NUMBERS,
        });
        Self::between(hull(results).unwrap_or(ALL_NUMBERS))
    }

    pub(super) fn as_numbers(&self) -> Self {
        if self.other {
            return Self::between(ALL_NUMBERS);
        }
        let mut numbers = Self { literals: Vec::new(), ..*self };
        for literal in &self.literals {
            numbers.add(&Self::one(Literal::Int(match literal {
                Literal::Int(int) => *int,
                Literal::Text(text) => atoi(text).0.unwrap_or(0),
            })));
        }
        numbers
    }

    /// Each text that it may be, if those can be listed.
    pub(super) fn texts(&self) -> Option<Vec<Name>> {
        if !self.is_listed() {
            return None;
        }
        let mut texts = Vec::from_iter(self.literals.iter().map(Literal::as_name));
        if self.unset {
            texts.push(Name::default());
        }
        Some(texts)
    }

    pub(super) fn compare_text(&self, other: &Self) -> Self {
        let may_match = match self.texts().zip(other.texts()) {
            Some((ours, theirs)) => ours.iter().any(|a| theirs.iter().any(|b| fold(a) == fold(b))),
            None => true,
        };
        let results = [-1, 0, 1].into_iter().filter(|order| *order != 0 || may_match);
        Self { literals: results.map(Literal::Int).collect(), ..Self::default() }
    }
}

/// "1, 2 or "done"", without the value that it has before it is set.
impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const LISTED: usize = 8;
        let shown = self.literals.iter().take(LISTED).map(|literal| match literal {
            Literal::Int(int) => int.to_string(),
            Literal::Text(text) => format!("\"{}\"", shown(text)),
        });
        let mut parts: Vec<_> = shown.collect();
        if self.literals.len() > LISTED {
            parts.push(format!("one of {} more", self.literals.len() - LISTED));
        }
        if let Some((min, max)) = self.range {
            parts.clear();
            let (min, max) = hull(self.number_ranges(false)).unwrap_or((min, max));
            parts.push(match (min > ALL_NUMBERS.0, max < ALL_NUMBERS.1) {
                _ if min == max => min.to_string(),
                (true, true) => format!("{min} to {max}"),
                (true, false) => format!("{min} or more"),
                (false, true) => format!("{max} or less"),
                (false, false) => "a number".into(),
            });
        }
        if self.other || self.range.is_some() && self.may_be_text() {
            parts.push("text".into());
        }
        match parts.split_last() {
            Some((last, [])) => write!(out, "{last}"),
            Some((last, others)) => write!(out, "{} or {last}", others.join(", ")),
            None => write!(out, "nothing"),
        }
    }
}

fn hull(ranges: impl Iterator<Item = (i64, i64)>) -> Option<(i64, i64)> {
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
