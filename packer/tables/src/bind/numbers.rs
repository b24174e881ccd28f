//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;

use modpacker_core::rules::UNCLEAR_VALUE;
use modpacker_core::scalar::is_digits;
use modpacker_core::schema::Severity;
use modpacker_core::spelling::made_plain;
use modpacker_core::{Finding, Findings, Name, Span, scalar};

/// With ASCII for the dashes, the spaces and the wide digits that keyboards give. `²` is no 2.
pub(super) fn in_ascii(text: &str) -> Cow<'_, str> {
    const WIDE_TO_ASCII: u32 = '！' as u32 - '!' as u32;
    if text.is_ascii() {
        return text.into();
    }

    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - WIDE_TO_ASCII).unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    made_plain(text).chars().map(narrow).collect()
}

/// A number that is written in the one way that it prints: up to 18 digits, and no zero in front.
#[inline]
pub(super) fn digits(text: &str) -> Option<i64> {
    if !matches!(text.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) || text.len() > 18 {
        return None;
    }

    let mut number = 0;
    for byte in text.bytes() {
        if !byte.is_ascii_digit() {
            return None;
        }
        number = number * 10 + i64::from(byte - b'0');
    }
    Some(number)
}

/// Also `12.0`, which tools write for a column that has gaps, but not `12.000`.
pub(crate) fn int(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, zeros) = text.split_once(['.', ','])?;
        let is_whole = zeros.bytes().all(|digit| digit == b'0') && !is_grouped(text);
        if is_whole { whole.parse().ok() } else { None }
    })
}

/// `text` without thousands separators that cannot be anything else: `1 250`, `1,250.5`, `1.250.000`.
fn ungrouped(text: &str) -> Option<String> {
    let is_mark = |c: char| !c.is_ascii_digit() && c != '-';
    let (at, mark) =
        text.char_indices().find(|(_, c)| is_mark(*c)).filter(|(_, c)| "., '’".contains(*c))?;
    let (whole, fraction) = match text[at..].split_once(|c| ".,".contains(c) && c != mark) {
        Some((whole, fraction)) => (&text[..at + whole.len()], Some(fraction)),
        None => (text, None),
    };
    let mut groups = whole.split(mark);
    let head = groups.next()?.trim_start_matches('-');
    let is_valid =
        is_digits(head) && head.len() <= 3 && groups.all(|it| is_digits(it) && it.len() == 3);
    let is_certain = fraction.is_some() || !is_grouped(text);
    let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    if is_valid && is_certain { Some(whole.replace(mark, "") + &fraction) } else { None }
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

/// Reads the numbers in the cells of one file. `1,250` takes its meaning from the others there.
#[derive(Default)]
pub(crate) struct Numbers {
    /// What stands between cells. A workbook has none.
    separator: Option<u8>,
    /// What the cells that leave no doubt have before a fraction.
    has_dots: bool,
    has_commas: bool,
    /// A field that takes fractions has a number without one.
    has_wholes: bool,
    /// Those that may have a thousands separator.
    grouped: Vec<(Span, Name)>,
    /// Those that may be a list of two.
    pairs: Vec<(Span, Name)>,
}

impl Numbers {
    pub(crate) fn new(separator: Option<u8>) -> Self {
        Self { separator, ..Self::default() }
    }

    fn has_commas_between_cells(&self) -> bool {
        self.separator == Some(b',')
    }

    pub(super) fn int(&mut self, text: &str) -> Option<i64> {
        if let Ok(int) = text.parse() {
            return Some(int);
        }
        if let Some(digits) = self.ungrouped(text) {
            return int(&digits);
        }
        if self.has_commas_between_cells() && is_grouped(text) && text.contains(',') {
            return text.replace(',', "").parse().ok();
        }
        int(text)
    }

    fn ungrouped(&mut self, text: &str) -> Option<String> {
        let digits = ungrouped(text)?;
        self.has_commas |= text.matches('.').count() > 1;
        Some(digits)
    }

    /// Gives its text with a dot before any fraction. `is_whole_list` if it is all that a list has.
    pub(super) fn number<'a>(
        &mut self,
        text: &'a str,
        at: Span,
        is_whole_list: bool,
    ) -> Option<Cow<'a, str>> {
        if let Some(digits) = self.ungrouped(text) {
            return Some(digits.into());
        }
        let has_comma = text.contains(',');
        if has_comma && self.has_commas_between_cells() {
            return None;
        }
        let plain = if has_comma { text.replacen(',', ".", 1).into() } else { Cow::from(text) };
        scalar::number(&plain)?;

        if has_comma && is_whole_list {
            self.pairs.push((at, text.into()));
        } else if is_grouped(text) {
            self.grouped.push((at, text.into()));
        } else if has_comma {
            self.has_commas = true;
        } else if text.contains('.') {
            self.has_dots = true;
        } else {
            self.has_wholes = true;
        }
        Some(plain)
    }

    pub(super) fn finish(self, findings: &mut Findings) {
        findings.extend(self.grouped.iter().filter_map(|(at, text)| self.doubt(*at, text)));
        if self.has_commas && !self.has_dots {
            return;
        }

        for (at, text) in self.pairs {
            let message = format!("`{text}` may be a fraction, or a list of two numbers");
            let help =
                format!("write `{}` or `{}`", text.replace(',', "."), text.replace(',', "|"));
            findings.push(UNCLEAR_VALUE.at(at, message).severity(Severity::Error).help(help));
        }
    }

    fn doubt(&self, at: Span, text: &str) -> Option<Finding> {
        let is_comma = text.contains(',');
        let (is_confirmed, is_contradicted) = if is_comma {
            (self.has_commas, self.has_dots)
        } else {
            (self.has_dots, self.has_commas)
        };
        let is_expected = match self.separator {
            // Semicolons are what a spreadsheet writes where the comma marks fractions.
            Some(b';') => is_comma,
            // It writes a last zero only where each number of a column has a fraction.
            Some(b',') => !(self.has_wholes && text.ends_with('0')),
            _ => !is_comma,
        };
        if !is_contradicted && (is_confirmed || is_expected) {
            return None;
        }

        let whole = text.replace(['.', ','], "");
        let message = format!("`{text}` may be a fraction, or {whole} with a thousands separator");
        let finding = UNCLEAR_VALUE.at(at, message).help(format!("write `{text}0` or `{whole}`"));
        Some(if is_contradicted { finding.severity(Severity::Error) } else { finding })
    }
}
