//! Whether a type would give a column's values back as they are written. The binder takes more
//! than that: `1` as true, `007` as 7, and `1.10` as 1.1.

use compact_str::ToCompactString;
use foldhash::HashSet;
use modpacker_core::scalar::is_digits;
use modpacker_core::schema::TypeName;
use modpacker_core::tree::{Kind, Node};

use crate::infer::ids::is_id_like;
use crate::names::words;

/// Under these names, `1.10` comes after `1.9`, and `1-2` is no range.
const LABELS: [&str; 12] = [
    "version", "ver", "revision", "rev", "release", "patch", "build", "chapter", "section",
    "stage", "code", "since",
];

/// A sheet has no `separator`.
pub(super) fn keeps(ty: TypeName, name: &str, values: &[&Node], separator: Option<u8>) -> bool {
    let (words, is_label) = (words(name), is_label(name));
    let mut texts = values.iter().filter_map(|node| node.stored().text());
    let is_padded = values.iter().filter_map(|node| node.text()).any(is_padded);

    match ty {
        TypeName::Bool => {
            let is_flag =
                words.first().is_some_and(|it| ["is", "has", "can"].contains(&it.as_str()));
            texts.all(|text| text.chars().count() > 1 || is_flag && ["0", "1"].contains(&text))
        }
        // Tools write `12.0` in a column of ids that has gaps.
        TypeName::Int if is_id_like(name) => {
            !is_padded && texts.all(|it| is_int(it.strip_suffix(".0").unwrap_or(it)))
        }
        TypeName::Int => !is_padded && texts.all(is_int),
        TypeName::Number => {
            let is_typed = |node: &&Node| matches!(node.kind, Kind::Number(_));
            let has_decimal_commas = matches!(separator, Some(b';' | b'\t'));
            let texts =
                texts.map(|it| if has_decimal_commas { it.replace(',', ".") } else { it.into() });
            let texts: Vec<_> = texts.collect();
            !is_padded
                && !is_label
                && texts.iter().all(|text| is_decimal(text))
                && (values.iter().all(is_typed) || last_zeros_are_format(&texts))
        }
        TypeName::Range => {
            let is_range = |text: &str| match text.replace("..", "-").split_once('-') {
                Some((min, max)) => {
                    is_int(min.trim()) && is_int(max.trim()) && min.trim() != max.trim()
                }
                None => is_int(text),
            };
            !is_label && !is_padded && texts.all(is_range)
        }
        _ => true,
    }
}

/// Whether numbers without quotes are meant as they are spelt: `007`, or `1.10` for a version.
pub(super) fn are_codes(name: &str, values: &[&Node]) -> bool {
    let is_label = is_label(name);
    let is_code = |text: &str| is_padded(text) || is_label && !is_int(text);
    values.iter().filter_map(|node| node.text()).any(is_code)
}

/// Whether it is a workbook's number that has more digits than its cell shows.
pub(super) fn is_rounded(node: &Node) -> bool {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    match (&node.kind, node.stored()) {
        (Kind::Formatted(cell), Kind::Number(stored)) => {
            !digits(&cell.shown).contains(digits(stored).trim_matches('0'))
        }
        _ => false,
    }
}

fn is_label(name: &str) -> bool {
    is_id_like(name) || words(name).last().is_some_and(|it| LABELS.contains(&it.as_str()))
}

fn is_padded(text: &str) -> bool {
    matches!(text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..])
}

fn is_int(text: &str) -> bool {
    text.parse::<i64>().is_ok_and(|int| int.to_compact_string() == text)
}

/// A float keeps every digit of it.
fn is_decimal(text: &str) -> bool {
    const MOST_DIGITS: usize = 17;
    let (decimal, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "-0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, "0"));
    let whole = whole.strip_prefix('-').unwrap_or(whole);
    let digits = [whole, fraction].concat();

    let is_plain = is_digits(whole) && is_digits(fraction) && exponent.starts_with(['-', '+']);
    is_int(text)
        || is_plain
            && !is_digits(text.trim_start_matches('-'))
            && digits.trim_matches('0').len() <= MOST_DIGITS
}

/// `1.50` beside `2.25` is a price. Beside `1.9`, `1.10` is a version.
fn last_zeros_are_format(texts: &[String]) -> bool {
    let fractions = || texts.iter().filter_map(|text| Some(text.split_once('.')?.1));
    let has_last_zeros = fractions().any(|it| it.len() > 1 && it.ends_with('0') && is_digits(it));
    !has_last_zeros || HashSet::from_iter(fractions().map(str::len)).len() == 1
}
