//! Checks one value against its field's limits or words.

use std::fmt::Display;

use modpacker_format::Value;

use crate::rules::{OUT_OF_RANGE, UNKNOWN_VALUE, UNLIKELY_VALUE};
use crate::schema::{Limits, Severity};
use crate::spelling::miscased;
use crate::{Finding, Findings, Key, Span, shown};

impl<Name> Key<'_, Name> {
    /// Makes a breach of this field's limits an error, where the schema says that it is one.
    pub(crate) fn by_strictness(&self, finding: Finding) -> Finding {
        if self.field.strict { finding.severity(Severity::Error) } else { finding }
    }
}

#[inline]
pub fn out_of_range(key: Key<impl Display>, value: &Value, at: Span) -> Option<Finding> {
    let number = value.as_float()?;
    let Limits { min, max } = key.field.limits();
    let allowed = match (min, max) {
        (Some(min), Some(max)) if number < min || number > max => format!("from {min} to {max}"),
        (Some(min), None) if number < min => format!("at least {min}"),
        (None, Some(max)) if number > max => format!("at most {max}"),
        _ if key.field.chance && number > 100.0 => {
            let finding = UNLIKELY_VALUE
                .at(at, format!("a chance of {value} in 100 works the same as 100 in 100"));
            return Some(finding.help("write a number from 0 to 100"));
        }
        _ => return None,
    };
    Some(key.by_strictness(
        OUT_OF_RANGE.at(at, format!("`{}` must be {allowed}, not {value}", key.name)),
    ))
}

pub fn bad_range(key: Key<impl Display + Copy>, range: &Value, at: Span) -> Option<Finding> {
    let (min, max) = (range.get("min")?, range.get("max")?);
    if min.as_int() > max.as_int() {
        let message = format!("`{}` runs backwards, from {min} down to {max}", key.name);
        return Some(
            key.by_strictness(OUT_OF_RANGE.at(at, message).help("write the smaller number first")),
        );
    }
    out_of_range(key, min, at).or_else(|| out_of_range(key, max, at))
}

pub fn choice(key: Key<impl Display>, value: Value, at: Span, findings: &mut Findings) -> Value {
    let word = crate::scalar::word(&value);
    let choices = key.field.values().iter().map(String::as_str);
    if key.field.values().iter().any(|known| *known == word) {
        return value;
    }
    if let Some(real) = choices.clone().find(|choice| choice.eq_ignore_ascii_case(&word)) {
        findings.push(key.by_strictness(miscased(&word, real, at)));
        return real.into();
    }
    let finding = UNKNOWN_VALUE.at(at, format!("`{}` cannot be `{}`", key.name, shown(&word)));
    findings.push(key.by_strictness(finding.suggest_among(&word, choices)));
    value
}
