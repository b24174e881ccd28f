//! Numbers and switches as people and spreadsheets write them, and what spreadsheets make of ids.

use modpacker_core::rules::UNCLEAR_VALUE;
use modpacker_core::scalar::{self, Dialect};
use modpacker_core::schema::Severity;
use modpacker_core::{Findings, Span};

pub(super) const DIALECT: Dialect = Dialect {
    int: |text| int(text.trim()),
    exponents: true,
    // From the seventh on, these are what Excel writes in other languages.
    switches: &[
        "false",
        "true",
        "no",
        "yes",
        "0",
        "1",
        "n",
        "y",
        "off",
        "on",
        "-",
        "x",
        "falsch",
        "wahr",
        "faux",
        "vrai",
        "falso",
        "verdadero",
        "falso",
        "vero",
        "falso",
        "verdadeiro",
        "onwaar",
        "waar",
        "ЛОЖЬ",
        "ИСТИНА",
        "FAŁSZ",
        "PRAWDA",
    ],
    switches_ignore_case: true,
    switch_noun: "`true` or `false`",
};

/// Also `12.0`, which tools write for a column that has gaps, but not `12.000`.
pub(super) fn int(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, zeros) = text.split_once(['.', ','])?;
        let is_whole = zeros.bytes().all(|digit| digit == b'0') && !is_grouped(text);
        whole.parse().ok().filter(|_| is_whole)
    })
}

/// `text` without thousands separators that cannot be anything else: `1 250`, `1,250.5`, `1.250.000`.
pub(super) fn ungrouped(text: &str) -> Option<String> {
    let is_mark = |c: char| !c.is_ascii_digit() && c != '-';
    let (at, mark) =
        text.char_indices().find(|(_, c)| is_mark(*c)).filter(|(_, c)| "., '’".contains(*c))?;
    let (whole, fraction) = match text[at..].split_once(|c| ".,".contains(c) && c != mark) {
        Some((whole, fraction)) => (&text[..at + whole.len()], Some(fraction)),
        None => (text, None),
    };
    let mut groups = whole.split(mark);
    let head = groups.next()?.trim_start_matches('-');
    let is_sound =
        is_digits(head) && head.len() <= 3 && groups.all(|it| is_digits(it) && it.len() == 3);
    let is_certain = fraction.is_some() || !is_grouped(text);
    let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    (is_sound && is_certain).then(|| whole.replace(mark, "") + &fraction)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether its one mark could be a thousands separator, as in `1,250`.
fn is_grouped(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(head, tail)| {
        is_digits(head)
            && is_digits(tail)
            && head.len() <= 3
            && !head.starts_with('0')
            && tail.len() == 3
    })
}

/// Reads the fractions of one file. `1,250` takes its meaning from the others there.
#[derive(Default)]
pub(super) struct Fractions {
    /// What stands between cells. A workbook has none.
    separator: Option<u8>,
    has_dots: bool,
    has_commas: bool,
    grouped: Vec<(Span, String)>,
}

impl Fractions {
    pub(super) fn new(separator: Option<u8>) -> Self {
        Self { separator, ..Self::default() }
    }

    pub(super) fn read(&mut self, text: &str, at: Span) -> Option<f64> {
        if self.separator == Some(b',') {
            return scalar::number(text);
        }
        let number = scalar::number(&text.replacen(',', ".", 1))?;
        if is_grouped(text) {
            self.grouped.push((at, text.into()));
        } else {
            self.has_dots |= text.contains('.');
            self.has_commas |= text.contains(',');
        }
        Some(number)
    }

    pub(super) fn finish(self, findings: &mut Findings) {
        // Semicolons are what a spreadsheet writes where the comma marks fractions.
        let expects_commas = self.separator == Some(b';');
        for (at, text) in self.grouped {
            let is_comma = text.contains(',');
            let (alike, unlike) = if is_comma {
                (self.has_commas, self.has_dots)
            } else {
                (self.has_dots, self.has_commas)
            };
            if !unlike && (alike || is_comma == expects_commas) {
                continue;
            }
            let whole = text.replace(['.', ','], "");
            let message =
                format!("`{text}` may be a fraction, or {whole} with a thousands separator");
            let finding =
                UNCLEAR_VALUE.at(at, message).help(format!("write `{text}0` or `{whole}`"));
            findings.push(if unlike { finding.severity(Severity::Error) } else { finding });
        }
    }
}

/// Whether it is what a spreadsheet shows for a formula that has failed.
pub(super) fn is_failure(text: &str) -> bool {
    const FAILURES: [&str; 9] =
        ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];
    text.starts_with('#') && FAILURES.contains(&text)
}

/// Whether it is a long number as a spreadsheet shortens it: `1E+15`, `1,23457E+11`.
pub(super) fn is_shortened(text: &str) -> bool {
    text.split_once("E+").is_some_and(|(head, exponent)| {
        let (first, rest) = head.split_once(['.', ',']).unwrap_or((head, "0"));
        first.trim_start_matches('-').len() == 1
            && is_digits(rest)
            && exponent.len() > 1
            && is_digits(exponent)
    })
}

/// Whether it is a date as a spreadsheet writes one: `1-Mar`, `Sep-02`, `3/1/2024`, `01.03.2024`.
pub(super) fn is_date(text: &str) -> bool {
    const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mrz Mai Okt Dez";
    let is_month = |word: &str| word.len() == 3 && MONTHS.split(' ').any(|month| month == word);
    let is_day = |word: &str| is_digits(word) && word.len() <= 2;
    let is_year = |word: &str| {
        is_digits(word) && word.len() == 4 && (word.starts_with("19") || word.starts_with("20"))
    };
    if text.len() > 19
        || !text.ends_with(|c: char| c.is_ascii_digit())
            && !text.starts_with(|c: char| c.is_ascii_digit())
    {
        return false;
    }
    let day = text.strip_suffix(" 00:00:00").unwrap_or(text).replace(". ", ".");
    match day.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [a, b] => is_day(a) && is_month(b) || is_month(a) && is_day(b),
        [a, b, c] if is_month(b) => is_day(a) && is_digits(c),
        [a, b, c] if day.len() < text.len() && is_year(a) => is_day(b) && is_day(c),
        [a, b, c] => is_day(a) && is_day(b) && is_year(c),
        _ => false,
    }
}
