//! The values of a field that may hold anything.

use foldhash::HashMap;
use modpacker_core::rules::{REPEATED_FIELD, UNCLEAR_VALUE};
use modpacker_core::scalar::is_digits;
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{scalar, shown};
use modpacker_format::{Fields, Value};

use super::Binder;
use crate::names::says_to_skip;

impl Binder<'_> {
    pub(super) fn data(&mut self, node: &Node) -> Value {
        self.check_data(node);
        as_it_stands(node)
    }

    /// Reports what a record cannot hold as it is written.
    fn check_data(&mut self, node: &Node) {
        let keeps_index = self.context.is_some_and(|context| context.keeps_index);
        match &node.kind {
            _ if node.is_list() => node.each_item().for_each(|item| self.check_data(&item)),
            Kind::Tagged(tagged) => self.check_data(&tagged.value),
            Kind::Map(members) => {
                let mut seen = HashMap::default();
                for member in members {
                    if let Some(earlier) = seen.insert(&member.name, member.at)
                        && !says_to_skip(&member.name)
                    {
                        let name = shown(&member.name);
                        let message =
                            format!("`{name}` is given twice, and the later value counts");
                        let finding =
                            REPEATED_FIELD.at(member.at, message).help("remove one of them");
                        self.findings.push(finding.related(earlier, "also given here"));
                    }
                    if keeps_index {
                        self.unchecked.push(member.at);
                    }
                    self.check_data(&member.value);
                }
            }
            Kind::Number(text) if number(text).is_none() => {
                let text = shown(text);
                let message =
                    format!("`{text}` does not fit in a 64-bit number, and is stored as text");
                self.findings.push(UNCLEAR_VALUE.at(node.span, message).help("put it in quotes"));
            }
            _ if keeps_index => self.unchecked.push(node.span),
            _ => {}
        }
    }
}

pub(crate) fn as_it_stands(node: &Node) -> Value {
    let is_padded = |shown: &str| shown.len() > 1 && shown.starts_with('0') && is_digits(shown);
    match node.stored() {
        Kind::Empty | Kind::Faulty(_) | Kind::Formatted(_) => Value::Null,
        Kind::Bool(flag) => (*flag).into(),
        Kind::Number(_) if node.text().is_some_and(is_padded) => node.text().into(),
        Kind::Number(text) => number(text).unwrap_or_else(|| text.as_ref().into()),
        // Only what would be written alike is a number: `007` and `1.10` are text.
        Kind::Cell(text) => match number(text) {
            Some(number) if number.to_string() == *text => number,
            _ => text.as_ref().into(),
        },
        Kind::Text(text) | Kind::Date(text) => text.as_ref().into(),
        Kind::List(_) | Kind::LongList(_) => node.each_item().map(|it| as_it_stands(&it)).collect(),
        Kind::Tagged(tagged) => {
            Fields::new().with(tagged.name.to_string(), as_it_stands(&tagged.value)).into()
        }
        Kind::Map(members) => Value::Map(
            members.iter().map(|it| (it.name.to_string(), as_it_stands(&it.value))).collect(),
        ),
    }
}

/// `None` for a whole number that would lose digits, too.
fn number(text: &str) -> Option<Value> {
    if is_digits(text.trim_start_matches(['-', '+'])) {
        return text.parse::<i64>().ok().map(Value::from);
    }
    scalar::number(text).map(Value::from)
}
