//! The values that only the game knows. Each is given, or else assumed once, and then stays the same.

use modpacker_core::{Name, shown};

use super::dice::Dice;
use super::domain::DomainValues;
use super::machine::MAX_VARIABLES;
use super::recorder::ForkInput;
use super::{BeatKind, Domain, Machine, Value};

/// Of a domain with more numbers than this, a test is tried only on each side of its own number.
const MAX_LISTED: usize = 1000;

impl Machine<'_> {
    /// For a step that may do anything with the value.
    pub fn assume(&mut self, name: &str, domain: &Domain) -> Value {
        let key = self.story.normalize(name);
        if let Some(own) = self.set_by_script(&key) {
            return own;
        }

        self.note_polling();
        let value = self.settle(&key, name, domain);
        self.note_fork(|| ForkInput::GameValue(key));
        value
    }

    /// One of the game's texts, which is shown by its name.
    pub fn assume_text(&mut self, name: &str) -> Value {
        self.assume(name, &Domain::TEXT)
    }

    /// Whether the value passes a `test`, which compares it with the number `against`.
    pub fn assume_that(
        &mut self,
        name: &str,
        domain: &Domain,
        against: i64,
        test: impl Fn(i64) -> bool,
    ) -> bool {
        let key = self.story.normalize(name);
        if let Some(own) = self.set_by_script(&key) {
            return test(own.number());
        }

        let holds = test(self.settle(&key, name, domain).number());
        let Some(recorder) = &mut self.recorder else { return holds };

        let differs = |number: &i64| domain.contains(*number) && test(*number) != holds;
        let near = [against, against.saturating_sub(1)].into_iter().find(differs);
        let candidates = recorder.candidates.entry(key.clone());
        let other = match candidates.or_insert_with(|| domain.listed(MAX_LISTED)) {
            Some(left) => {
                let other = left.iter().copied().find(differs);
                left.retain(|number| test(*number) == holds);
                other
            }
            None => near,
        };

        match (other, near) {
            (Some(other), _) => self.note_fork(|| ForkInput::GameTest(key, other)),
            (None, Some(other)) => self.note_fork(|| ForkInput::SettledTest(key, other)),
            (None, None) => {}
        }
        holds
    }

    /// Whether something holds that is false for a new hero.
    pub fn assume_switch(&mut self, name: &str) -> bool {
        self.assume_that(name, &Domain::switch(false), 1, |number| number != 0)
    }

    /// Whether an instruction that may fail does what it says. [`all_paths`](super::all_paths)
    /// follows both outcomes.
    pub(super) fn assume_success(&mut self, instruction: &str, argument: &str) -> bool {
        let name = Name::from(format!("{instruction}({argument})"));
        if let Some(for_all) = self.read_given(instruction) {
            return for_all.is_true();
        }

        if !self.given.contains_key(&name) && !self.outcomes.contains(&name) {
            self.outcomes.push(name.clone());
        }
        self.assume_that(&name, &Domain::switch(true), 1, |number| number != 0)
    }

    /// The number that a value of the game's has, if the run has looked at it.
    pub fn assumed_number(&self, name: &str) -> Option<i64> {
        self.assumed.get(name).map(|(value, _)| value.number())
    }

    /// A loop that keeps looking at something which the game may change is waiting for that.
    pub fn note_polling(&mut self) {
        if self.story.dialect.runs_beside_scripts {
            self.polls += 1;
        }
    }

    /// The value that the run was given for `name`, if no script has set another.
    pub(super) fn read_given(&mut self, name: &str) -> Option<Value> {
        let value = self.given.get(name)?.clone();
        self.unread.remove(name);
        Some(value)
    }

    /// Whether it was given a value for `name`, and has never looked at it.
    pub fn has_ignored(&self, name: &str) -> bool {
        self.unread.contains(&self.story.normalize(name))
    }

    fn set_by_script(&self, key: &str) -> Option<Value> {
        if self.given.contains_key(key) || !self.story.is_built_in(key) {
            return None;
        }
        self.variables.get(key).cloned()
    }

    fn settle(&mut self, key: &Name, name: &str, domain: &Domain) -> Value {
        if let Some((known, _)) = self.assumed.get(key) {
            return known.clone();
        }

        let value = match self.read_given(key) {
            Some(given) => given,
            None if matches!(domain.values, DomainValues::Text) => format!("<{name}>").into(),
            None => {
                // By its name, so that giving one such value does not change the others.
                let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
                let value = Value::Int(domain.pick(Dice(key.bytes().fold(self.seed, mix))));
                let name = shown(self.story.spelling(key).unwrap_or(name));
                self.show(BeatKind::Assumed, format!("{name}={value}"));
                value
            }
        };

        if let Some(recorder) = &mut self.recorder {
            recorder.is_impossible |= !domain.allows(&value);
        }
        if self.assumed.len() < MAX_VARIABLES {
            self.assumed.insert(key.clone(), (value.clone(), domain.clone()));
        }
        value
    }
}
