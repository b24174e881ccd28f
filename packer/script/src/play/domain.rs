//! The values that something which only the game knows can have.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Value;
use super::dice::Dice;

/// A number of which nothing is known is drawn from below this.
const GUESSED_BELOW: usize = 10;

#[derive(Clone, Debug)]
pub struct Domain {
    pub(super) values: DomainValues,
    /// What it is for a new hero. Without one, it is picked at random.
    usual: Option<i64>,
}

#[derive(Clone, Debug)]
pub(super) enum DomainValues {
    Between(RangeInclusive<i64>),
    /// Sorted, and never empty.
    Among(Arc<[i64]>),
    Text,
    /// Not even its type is known. It is taken for a number below this one.
    Unknown(usize),
}

impl Domain {
    pub(super) const TEXT: Self = Self { values: DomainValues::Text, usual: None };
    pub(super) const UNKNOWN: Self =
        Self { values: DomainValues::Unknown(GUESSED_BELOW), usual: None };
    /// The result of a function of which nothing is known.
    pub(super) const UNKNOWN_RESULT: Self = Self { values: DomainValues::Unknown(2), usual: None };

    pub fn between(range: RangeInclusive<i64>) -> Self {
        Self { values: DomainValues::Between(range), usual: None }
    }

    /// `None` if there are no `sorted` numbers.
    pub fn among(sorted: Arc<[i64]>) -> Option<Self> {
        if sorted.is_empty() {
            return None;
        }
        Some(Self { values: DomainValues::Among(sorted), usual: None })
    }

    /// 0 or 1.
    pub fn switch(usual: bool) -> Self {
        Self::between(0..=1).usually(usual.into())
    }

    #[must_use]
    pub fn usually(self, usual: i64) -> Self {
        Self { usual: Some(usual), ..self }
    }

    pub(super) fn is_guessed(&self) -> bool {
        matches!(self.values, DomainValues::Unknown(_))
    }

    pub(super) fn is_switch(&self) -> bool {
        matches!(&self.values, DomainValues::Between(range) if *range == (0..=1))
    }

    pub(super) fn allows(&self, value: &Value) -> bool {
        match value {
            Value::Int(number) => self.contains(*number),
            _ => matches!(self.values, DomainValues::Text | DomainValues::Unknown(_)),
        }
    }

    pub(super) fn contains(&self, number: i64) -> bool {
        match &self.values {
            DomainValues::Between(range) => range.contains(&number),
            DomainValues::Among(numbers) => numbers.binary_search(&number).is_ok(),
            DomainValues::Text | DomainValues::Unknown(_) => true,
        }
    }

    /// All of its numbers, if they are known and at most so many.
    pub(super) fn listed(&self, most: usize) -> Option<Vec<i64>> {
        match &self.values {
            DomainValues::Between(range) if range.end() - range.start() < most as i64 => {
                Some(range.clone().collect())
            }
            DomainValues::Among(numbers) if numbers.len() <= most => Some(numbers.to_vec()),
            _ => None,
        }
    }

    /// The least and the greatest number that is worth a try.
    pub(super) fn ends(&self) -> Option<[i64; 2]> {
        match &self.values {
            DomainValues::Between(range) => Some([*range.start(), *range.end()]),
            DomainValues::Among(numbers) => Some([*numbers.first()?, *numbers.last()?]),
            DomainValues::Text => None,
            DomainValues::Unknown(limit) => Some([0, *limit as i64 - 1]),
        }
    }

    pub(super) fn pick(&self, mut dice: Dice) -> i64 {
        if let Some(usual) = self.usual {
            return usual;
        }

        match &self.values {
            DomainValues::Between(range) => {
                range.start() + dice.below((range.end() - range.start() + 1) as usize) as i64
            }
            DomainValues::Among(numbers) => numbers[dice.below(numbers.len())],
            DomainValues::Text => 0,
            DomainValues::Unknown(limit) => dice.below(*limit) as i64,
        }
    }
}
