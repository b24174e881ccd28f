//! Gives each value that is written the type of its field, whatever format it came from. The game
//! file is the truth, so each breach is an error.

mod data;
mod lists;
mod members;
mod numbers;
mod paths;
mod scalars;

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::{LOOSE_TYPE, UNCLEAR_VALUE, WRONG_TYPE};
use modpacker_core::schema::{FieldSet, Severity, Type};
use modpacker_core::tree::{self, Kind, Node, Parsed};
use modpacker_core::{Context, FileUse, Finding, Findings, Key, Mentions, Piece, Span};
use modpacker_format::Value;

pub(crate) use self::data::as_it_stands;
pub(crate) use self::lists::split;
pub(crate) use self::numbers::{Numbers, int};
pub(crate) use self::paths::file_of_base;
pub(crate) use self::scalars::tidy;
use crate::names::FieldFinder;
use crate::parse::spreadsheet::{is_failure, looks_like_failure};

/// A value as it is written, with its type. No default is filled in, and nothing is missed.
#[derive(Default)]
pub(crate) enum Bound {
    #[default]
    Absent,
    /// It is wrong, and has its finding.
    Faulty,
    /// Anything that holds no group.
    Value(Value),
    /// In the order of its fields, with its own place.
    Group(Vec<Bound>, Span),
    List(Vec<Bound>),
}

#[derive(Default)]
pub(crate) struct Binder<'a> {
    /// `None` where files cannot be looked up, as for the defaults in a game file.
    pub context: Option<&'a Context<'a, 'a>>,
    /// The format has types of its own, so a value should have that of its field.
    pub has_types: bool,
    pub numbers: Numbers,
    /// The position of the record that is being bound.
    pub owner: u32,
    pub findings: Findings,
    pub mentions: Mentions,
    pub files: Vec<FileUse>,
    /// The words in `data` fields, if the index is kept.
    pub unchecked: Vec<Span>,
    finder: FieldFinder,
    /// For each key that is no field, the field that may be meant. By the address of the fields.
    unknown_keys: HashMap<(usize, String), Option<usize>>,
    /// What is reported only once for a file: a field's address, and what is the matter with it.
    reported: HashSet<(usize, &'static str)>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(context: Option<&'a Context<'a, 'a>>) -> Self {
        Self { context, ..Self::default() }
    }

    /// Reports what only a whole file can show.
    pub(crate) fn end_file(&mut self) {
        std::mem::take(&mut self.numbers).finish(&mut self.findings);
    }

    #[inline]
    pub(crate) fn field(&mut self, key: Key, node: &Node) -> Bound {
        if self.is_left_out(key, node) {
            return Bound::Absent;
        }

        let ty = &key.field.ty;
        if !ty.is_scalar()
            && let Some(parsed) = json_in_cell(node)
        {
            match parsed.into_result() {
                Ok(parsed) => return self.value(key, ty, &parsed),
                Err(finding) if matches!(ty.item(), Type::Group(_)) => return self.fault(*finding),
                Err(_) => {}
            }
        }
        self.value(key, ty, node)
    }

    fn is_left_out(&mut self, key: Key, node: &Node) -> bool {
        let field = key.field;
        let text = match &node.kind {
            Kind::Empty => return true,
            Kind::Cell(text) | Kind::Text(text) if text.trim_start().is_empty() => text,
            _ => return false,
        };

        match field.ty {
            Type::Text | Type::Data => text.is_empty() && field.required,
            Type::Choice(_) | Type::Ref(_) | Type::File(_) => {
                !field.values().iter().any(|word| word == text)
            }
            _ => {
                self.loose_type(
                    key,
                    node,
                    "is an empty text, which counts as left out",
                    "write `null`, or leave it out",
                );
                true
            }
        }
    }

    /// `ty` is that of the field, or of an item of it.
    fn value(&mut self, key: Key, ty: &Type, node: &Node) -> Bound {
        if !self.has_value(key, node) {
            return Bound::Faulty;
        }

        match (ty, node.text()) {
            (Type::List(list), _) => self.list(key, list, node),
            (Type::Group(fields), _) => self.group(key, fields, node),
            (Type::Data, _) => Bound::Value(self.data(node)),
            (Type::Range(_), None) => self.range_of_two(key, node),
            (_, Some(text)) => self.scalar(key, ty, text, node),
            (_, None) => {
                let found = if node.is_list() { "a list" } else { "a map" };
                let message = format!("`{}` takes one value, not {found}", key.name);
                self.fault(WRONG_TYPE.at(node.span, message))
            }
        }
    }

    /// Reports a formula that has failed, or that was never calculated.
    fn has_value(&mut self, Key { name, .. }: Key, node: &Node) -> bool {
        let finding = match &node.kind {
            Kind::Faulty(why) => {
                UNCLEAR_VALUE.at(node.span, format!("`{name}` has no value: {why}")).help(
                    "open the workbook in a spreadsheet, correct the cell if need be, and save it",
                )
            }
            // The keys of a map come as cells too.
            Kind::Cell(_) if self.has_types => return true,
            Kind::Cell(text) if is_failure(text) => UNCLEAR_VALUE
                .at(
                    node.span,
                    format!("`{name}` holds `{text}`, which is a formula that has failed"),
                )
                .help("correct it in the spreadsheet"),
            Kind::Cell(text) if looks_like_failure(text) => {
                let message =
                    format!("`{name}` holds `{text}`, which looks like a formula that has failed");
                self.findings
                    .push(UNCLEAR_VALUE.at(node.span, message).help("check it in the spreadsheet"));
                return true;
            }
            _ => return true,
        };
        self.fault(finding);
        false
    }

    fn group(&mut self, Key { name, .. }: Key, fields: &FieldSet, node: &Node) -> Bound {
        let Some(members) = node.members() else {
            let finding = WRONG_TYPE.at(node.span, format!("`{name}` needs a map of its fields"));
            let help =
                format!("in a sheet, each has a column, such as `{name}.{}`", fields.keys()[0]);
            return self.fault(finding.help(help));
        };

        let written = self.members(fields, &|| format!("`{name}`"), members);
        let mut parts = Vec::with_capacity(fields.len());
        for (position, (name, field)) in fields.iter().enumerate() {
            parts.push(match written.values[position] {
                Some(node) => self.field(Key { name, field }, node),
                None if written.misspelt.contains(&position) => Bound::Faulty,
                None => Bound::Absent,
            });
        }
        Bound::Group(parts, node.span)
    }

    fn fault(&mut self, finding: Finding) -> Bound {
        self.findings.push(finding.severity(Severity::Error));
        Bound::Faulty
    }

    /// Whether this is the first time in the file that `matter` is wrong with `field`.
    fn is_first(&mut self, key: Key, matter: &'static str) -> bool {
        self.reported.insert((std::ptr::from_ref(key.field).addr(), matter))
    }

    /// Reports a value that is converted, if its format could have given it the right type.
    fn loose_type(&mut self, key: Key, node: &Node, matter: &'static str, help: &str) {
        if self.has_types && !matches!(node.kind, Kind::Cell(_)) && self.is_first(key, matter) {
            let help = format!("{help}, here and wherever else this file has it so");
            self.findings
                .push(LOOSE_TYPE.at(node.span, format!("`{}` {matter}", key.name)).help(help));
        }
    }
}

/// What a cell holds, if that looks like a list or a map in JSON.
pub(crate) fn json_in_cell<'n>(node: &'n Node) -> Option<Parsed<'n>> {
    let Kind::Cell(text) = &node.kind else { return None };
    let trimmed = text.trim();
    let is_json = trimmed.starts_with('{') || trimmed.starts_with('[') && trimmed.ends_with(']');
    is_json.then(|| tree::json(Piece { text, span: node.span }))
}
