//! Texts, numbers, switches, ranges and ids.

use std::borrow::Cow;

use compact_str::ToCompactString;
use modpacker_core::checks::{bad_range, choice, out_of_range};
use modpacker_core::rules::{UNCLEAR_VALUE, WRONG_TYPE};
use modpacker_core::scalar::{self, Dialect};
use modpacker_core::schema::{Ref, Severity, Type, TypeName};
use modpacker_core::spelling::wrong_type;
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{RefField, shown, too_long};
use modpacker_format::{Fields, Value};

use super::numbers::{digits, in_ascii, int};
use super::{Binder, Bound, Slot};
use crate::parse::spreadsheet::{is_date, is_shortened};

/// Off and on, in turn. Those from `falsch` are what Excel writes in other languages.
#[rustfmt::skip]
const SWITCHES: [&str; 28] = [
    "false", "true", "no", "yes", "0", "1", "off", "on", "n", "y", "-", "x",
    "falsch", "wahr", "faux", "vrai", "falso", "verdadero", "falso", "vero", "falso", "verdadeiro",
    "onwaar", "waar", "ЛОЖЬ", "ИСТИНА", "FAŁSZ", "PRAWDA",
];

const IN_SHEETS: Dialect = Dialect {
    int: |text| int(text.trim()),
    exponents: true,
    switches: &SWITCHES,
    switches_ignore_case: true,
    switch_noun: "`true` or `false`",
};

/// Outside a sheet, only the first words leave no doubt.
const WITH_TYPES: Dialect = Dialect { switches: SWITCHES.split_at(8).0, ..IN_SHEETS };

impl Binder<'_> {
    /// Most cells of a large table are a few digits, for a number or an id. If this is one that has
    /// nothing to report, it is taken at once.
    #[inline]
    pub(super) fn plain_number(&mut self, key: Slot, node: &Node) -> Option<i64> {
        let Kind::Cell(text) = &node.kind else { return None };
        let number = digits(text)?;
        match &key.field.ty {
            Type::Int(_) if out_of_range(key, &number.into(), node.span).is_none() => {}
            Type::Ref(ty) if ty.names_numbers && !self.has_renamed_ids => {
                self.mention(key, ty, text, node);
            }
            _ => return None,
        }
        Some(number)
    }

    #[inline]
    fn mention(&mut self, key: Slot, ty: &Ref, id: &str, node: &Node) {
        if !ty.words.iter().any(|word| word == id) {
            let role = key.field.role.unwrap_or_default();
            let field = RefField { to: ty.to, role, may_be_absent: ty.may_be_absent };
            self.mentions.add(field, id, node.span);
            self.use_source(ty.to, id, node.span);
        }
    }

    /// `seen` is the node's text.
    pub(super) fn scalar(
        &mut self,
        key: Slot,
        ty: &Type,
        seen: &str,
        node: &Node,
    ) -> Option<Value> {
        let stored = || node.stored().text().unwrap_or(seen).trim();
        match ty {
            Type::Text => self.text(key, seen, node),
            Type::Int(_) => self.int(key, stored(), node),
            Type::Number(_) => self.number(key, stored(), node, false),
            Type::Bool => self.switch(key, stored(), node),
            Type::Range(_) => self.range(key, stored(), node),
            Type::Choice(words) => {
                let exact =
                    [seen, stored()].into_iter().find(|text| words.iter().any(|it| it == text));
                let word = exact.map_or_else(|| tidy(seen), Cow::from);
                if let Some(new) = key.field.renamed.get(&*word) {
                    self.report_old_name(&word, new, node.span);
                    return Some(new.as_str().into());
                }
                Some(choice(key, Value::from(&*word), node.span, &mut self.findings))
            }
            Type::Ref(ty) => {
                self.reference(key, ty, if ty.names_numbers { stored() } else { seen }, node)
            }
            Type::File(ty) => self.file(key, ty, seen.trim(), node.span),
            _ => unreachable!("it is no scalar"),
        }
    }

    /// A field of type `text` that is a part of the record's id.
    pub(crate) fn id(&mut self, key: Slot, node: &Node) -> Bound {
        if !self.is_intact(key, node, Severity::Warning) {
            return Bound::Faulty;
        }

        match self.field(key, node) {
            Bound::Value(Value::Text(written)) => match tidy(&written) {
                id if id.is_empty() => Bound::Absent,
                id if id.len() < written.len() => Bound::Value(Value::from(&*id)),
                _ => Bound::Value(written.into()),
            },
            other => other,
        }
    }

    fn text(&mut self, key: Slot, text: &str, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Number(_) | Kind::Bool(_) if self.has_types => {
                let help = "put it in quotes";
                self.loose_type(key, node, "takes text, and this has no quotes", help);
            }
            Kind::Number(_) if is_shortened(text) => {
                return self.rewritten(key, node, "a shortened number", Severity::Error);
            }
            Kind::Cell(_) | Kind::Formatted(_) if !self.has_types && is_shortened(text) => {
                self.rewritten(key, node, "a shortened number", Severity::Warning);
            }
            _ => {}
        }

        if let Some(pattern) = &key.field.pattern
            && !pattern.regex.is_match(text)
        {
            let (pattern, text) = (shown(&pattern.written), shown(text));
            let message = format!("`{}` must match `{pattern}`, and `{text}` does not", key.name);
            let help = "the whole text must match the pattern";
            return self.fault(WRONG_TYPE.at(node.span, message).help(help));
        }

        self.findings.extend(too_long(text, key.field.max_chars, node.span));
        Some(text.into())
    }

    fn int(&mut self, key: Slot, written: &str, node: &Node) -> Option<Value> {
        let text = in_ascii(written);
        let int = match node.stored() {
            Kind::Cell(_) if !self.has_types => self.numbers.int(&text),
            Kind::Number(_) if self.has_types || !is_shortened(&text) => {
                int(&text).or_else(|| Value::from(scalar::number(&text)?).as_int())
            }
            Kind::Text(_) | Kind::Cell(_) => int(&text),
            _ => None,
        };

        match int {
            Some(int) => self.within_limits(key, int.into(), node),
            None if text.parse::<i128>().is_ok() => {
                self.wrong_type(key, "a whole number that fits in 64 bits", written, node)
            }
            None => self.wrong_type(key, IN_SHEETS.wanted(TypeName::Int), written, node),
        }
    }

    /// `is_whole_list` if it is all that the cell of a list holds.
    pub(super) fn number(
        &mut self,
        key: Slot,
        written: &str,
        node: &Node,
        is_whole_list: bool,
    ) -> Option<Value> {
        let text = in_ascii(written);
        let plain = match node.stored() {
            Kind::Cell(_) if !self.has_types => {
                self.numbers.number(&text, node.span, is_whole_list)
            }
            Kind::Number(_) | Kind::Text(_) | Kind::Cell(_) => Some(Cow::from(&*text)),
            _ => None,
        };

        // A large whole number keeps the digits that a float would lose.
        let value = plain.and_then(|plain| match plain.parse::<i64>() {
            Ok(whole) => Some(Value::from(whole)),
            Err(_) => scalar::number(&plain).map(Value::from),
        });
        match value {
            Some(value) => self.within_limits(key, value, node),
            None => self.wrong_type(key, IN_SHEETS.wanted(TypeName::Number), written, node),
        }
    }

    fn within_limits(&mut self, key: Slot, number: Value, node: &Node) -> Option<Value> {
        if matches!(node.kind, Kind::Text(_)) {
            let help = "remove the quotes";
            self.loose_type(key, node, "takes a number, and this is in quotes", help);
        }
        if let Some(finding) = out_of_range(key, &number, node.span) {
            self.findings.push(finding);
        }
        Some(number)
    }

    fn switch(&mut self, key: Slot, written: &str, node: &Node) -> Option<Value> {
        let dialect = if self.has_types { &WITH_TYPES } else { &IN_SHEETS };
        let Some(value) = dialect.read(TypeName::Bool, &in_ascii(written)) else {
            return self.wrong_type(key, dialect.switch_noun, written, node);
        };

        if !matches!(node.stored(), Kind::Bool(_)) {
            let help = "write one of those, without quotes";
            self.loose_type(key, node, "takes `true` or `false`", help);
        }
        Some(value)
    }

    /// `4-9`, `4..9`, or one number for both ends.
    fn range(&mut self, key: Slot, written: &str, node: &Node) -> Option<Value> {
        let range = match node.kind {
            Kind::Date(_) => None,
            _ => IN_SHEETS.read(TypeName::Range, &in_ascii(written).replace("..", "-")),
        };
        let Some(range) = range else {
            return self.wrong_type(key, IN_SHEETS.wanted(TypeName::Range), written, node);
        };

        self.findings.extend(bad_range(key, &range, node.span));
        Some(range)
    }

    /// `[4, 9]`, or `{min, max}`.
    pub(super) fn range_of_two(&mut self, key: Slot, node: &Node) -> Option<Value> {
        let ends = match (node.items(), node.members()) {
            (Some([min, max]), _) => Some((min, max)),
            (_, Some([_, _])) => node.get("min").zip(node.get("max")),
            _ => None,
        };
        let int = |end: &Node| int(end.stored().text()?.trim());
        let Some((min, max)) = ends.and_then(|(min, max)| int(min).zip(int(max))) else {
            let message = format!("`{}` needs two whole numbers, `min` and `max`", key.name);
            return self.fault(WRONG_TYPE.at(node.span, message));
        };

        let range = Fields::new().with("min", min).with("max", max).into();
        self.findings.extend(bad_range(key, &range, node.span));
        Some(range)
    }

    fn reference(&mut self, key: Slot, ty: &Ref, written: &str, node: &Node) -> Option<Value> {
        let written = tidy(written);
        let written = self.renamed_id(ty.to, &written, node.span).map_or(written, Cow::from);
        let number = if ty.names_numbers { int(&written) } else { None };
        if number.is_none() && !self.is_intact(key, node, Severity::Warning) {
            return None;
        }

        match number {
            Some(number) => self.mention(key, ty, &number.to_compact_string(), node),
            None => self.mention(key, ty, &written, node),
        }
        Some(number.map_or_else(|| Value::from(&*written), Value::from))
    }

    fn wrong_type(&mut self, key: Slot, wanted: &str, written: &str, node: &Node) -> Option<Value> {
        if !self.is_intact(key, node, Severity::Error) {
            return None;
        }
        self.fault(wrong_type(&key.name.to_string(), wanted, written, node.span))
    }

    /// Reports a value that a spreadsheet has rewritten. `if_date` is the severity for a text that
    /// only looks like a date. False if it gave an error.
    fn is_intact(&mut self, key: Slot, node: &Node, if_date: Severity) -> bool {
        let (what, severity) = match &node.kind {
            _ if self.has_types => return true,
            Kind::Date(_) => ("a date", Severity::Error),
            _ if node.text().is_some_and(is_shortened) => ("a shortened number", Severity::Error),
            Kind::Cell(text) if is_date(text) => ("a date", if_date),
            _ => return true,
        };
        self.rewritten(key, node, what, severity);
        severity != Severity::Error
    }

    fn rewritten(
        &mut self,
        key: Slot,
        node: &Node,
        what: &str,
        severity: Severity,
    ) -> Option<Value> {
        let text = shown(node.text().unwrap_or_default());
        let message = format!(
            "`{}` holds `{text}`: a spreadsheet has probably turned it into {what}",
            key.name
        );
        let help = "format the column as text in the spreadsheet, and type the value again";
        self.findings.push(UNCLEAR_VALUE.at(node.span, message).severity(severity).help(help));
        None
    }
}

/// An id or a word without what does not show: the blanks around it, and invisible characters.
pub(crate) fn tidy(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.trim().into();
    }

    let is_invisible = |c| matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    // Within a word, these two are a part of its spelling in some scripts.
    let is_joiner = |c| matches!(c, '\u{200c}' | '\u{200d}');
    let visible = word.replace(is_invisible, "");
    let visible = visible.trim_matches(|c: char| c.is_whitespace() || is_joiner(c));
    if visible.chars().all(|c| c.is_ascii() || is_joiner(c)) {
        return visible.replace(is_joiner, "").into();
    }
    visible.to_owned().into()
}
