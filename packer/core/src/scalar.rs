//! Turns the text of a number, a switch or a range into its value. Games differ in spelling only.

use compact_str::{CompactString, ToCompactString};
use modpacker_format::{Fields, Value};

use crate::schema::TypeName;

/// How one game spells plain values.
pub struct Dialect {
    pub int: fn(&str) -> Option<i64>,
    /// Whether a number may have an exponent, as in `1e3`.
    pub exponents: bool,
    /// The words for off and on, in turn.
    pub switches: &'static [&'static str],
    pub switches_ignore_case: bool,
    /// How a message lists them.
    pub switch_noun: &'static str,
}

impl Dialect {
    /// The value of type `ty` that `text` spells, if it spells one. Any other type is text.
    pub fn read(&self, ty: TypeName, text: &str) -> Option<Value> {
        match ty {
            TypeName::Int => (self.int)(text).map(Value::from),
            TypeName::Number if !self.exponents && text.contains(char::is_alphabetic) => None,
            TypeName::Number => number(text).map(Value::from),
            TypeName::Bool => {
                let is_it = |word: &&str| {
                    *word == text || self.switches_ignore_case && word.eq_ignore_ascii_case(text)
                };
                self.switches.iter().position(is_it).map(|at| (at % 2 == 1).into())
            }
            TypeName::Range => {
                // `4 - 9`, `-3--1`, or one number for both ends.
                let dash = text.char_indices().skip(1).find(|&(_, c)| c == '-');
                let (min, max) =
                    dash.map_or((text, text), |(at, _)| (&text[..at], &text[at + 1..]));
                let (min, max) = ((self.int)(min)?, (self.int)(max)?);
                Some(Fields::new().with("min", min).with("max", max).into())
            }
            _ => Some(text.into()),
        }
    }

    /// What a message says that a field of type `ty` needs.
    pub fn wanted(&self, ty: TypeName) -> &'static str {
        match ty {
            TypeName::Int => "a whole number",
            TypeName::Number => "a number",
            TypeName::Bool => self.switch_noun,
            TypeName::Range => "a range such as `4 - 9`",
            _ => "a word",
        }
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Splits `text` after the number that C would find at its start, with a `fraction` or without.
pub fn leading(text: &str, fraction: bool) -> (&str, &str) {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(usize::from(text.starts_with(['-', '+'])));
    let has_fraction = fraction && text[whole..].starts_with('.');
    text.split_at(if has_fraction { digits(whole + 1) } else { whole })
}

/// The number that C's `atoi` finds at the start of `text`, if any, and what it drops.
pub fn atoi(text: &str) -> (Option<i64>, &str) {
    let (number, rest) = leading(text, false);
    if !number.ends_with(|c: char| c.is_ascii_digit()) {
        return (None, text);
    }
    (Some(number.parse().unwrap_or(if text.starts_with('-') { -i64::MAX } else { i64::MAX })), rest)
}

#[inline]
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A value as an id or a key has it: a text without its quotes.
#[inline]
pub fn word(value: &Value) -> CompactString {
    match value {
        Value::Text(text) => text.into(),
        Value::Int(number) => number.to_compact_string(),
        other => other.to_compact_string(),
    }
}
