//! What the parsers of YAML, RON and XML share.

use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::{Finding, Span};

const MAX_DEPTH: usize = 128;

/// `depth` is how many lists and maps stand around the one that starts `at`.
pub(super) fn check_depth(depth: usize, at: Span) -> Result<(), Box<Finding>> {
    if depth < MAX_DEPTH { Ok(()) } else { Err(too_deep(at)) }
}

pub(super) fn too_deep(at: Span) -> Box<Finding> {
    let finding = OVER_LIMIT.at(at, format!("this nests more than {MAX_DEPTH} deep"));
    finding.help("give the inner parts records of their own").into()
}

/// A number such as `0x1F`, `+5` or `.5`, as JSON would write it.
#[cfg(any(feature = "ron", feature = "yaml"))]
pub(super) fn number(word: &str) -> Option<String> {
    let (sign, digits) = match word.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => ("", word.strip_prefix('+').unwrap_or(word)),
    };
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }

    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = digits.strip_prefix(prefix).filter(|it| !it.starts_with('+')) {
            return Some(format!("{sign}{}", u128::from_str_radix(digits, radix).ok()?));
        }
    }

    digits.parse::<f64>().ok()?;
    let zero = if digits.starts_with('.') { "0" } else { "" };
    Some(format!("{sign}{zero}{}", digits.trim_end_matches('.')))
}
