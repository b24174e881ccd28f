//! Gives each value that is written the type of its field, whatever format it came from. The game
//! file is the truth, so each breach is an error.

mod changes;
mod data;
mod either;
mod empty;
mod files;
mod groups;
mod labels;
mod lists;
mod numbers;
mod old_names;
mod path;
mod scalars;
mod unions;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use modpacker_core::rules::{LOOSE_TYPE, OVER_LIMIT, UNCLEAR_VALUE, WRONG_TYPE};
use modpacker_core::schema::{Field, Severity, Type, Types};
use modpacker_core::tree::{self, Kind, Node, Parsed};
use modpacker_core::{Context, FileUse, Finding, Findings, MentionWriter, Name, Piece, Span};
use modpacker_format::Value;

pub(crate) use self::data::as_it_stands;
pub(crate) use self::either::takes_shape;
pub(crate) use self::files::file_of_base;
pub(crate) use self::groups::{is_note_in_map, missing};
pub(crate) use self::lists::{in_cell, split_text, xml_items};
pub(crate) use self::numbers::{Numbers, int};
pub(crate) use self::old_names::{old_name, only_place_of, position_of_old};
pub(crate) use self::path::{Path, Slot};
pub(crate) use self::scalars::tidy;
pub(crate) use self::unions::{Variant, variant};
use crate::author::Author;
use crate::names::FieldFinder;
use crate::parse::spreadsheet::{is_failure, looks_like_failure};
use crate::parse::{Format, spelt};

/// Of typed values within one another. Only a type that holds itself can come near it.
const MAX_DEPTH: usize = 256;

/// What is written for a field.
#[derive(Clone, Default)]
pub(crate) enum Bound {
    #[default]
    Absent,
    /// It is wrong, and has its finding.
    Faulty,
    Value(Value),
}

impl Bound {
    pub(crate) fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

pub(crate) struct Binder<'a> {
    /// `None` where files cannot be looked up, as for the defaults in a game file.
    pub context: Option<&'a Context<'a, 'a>>,
    pub author: Author,
    pub types: &'a Types,
    /// The format has types of its own, so a value should have that of its field.
    pub has_types: bool,
    /// It is XML, where a list is one element, several, or an element around those.
    pub has_elements: bool,
    /// It is YAML, where a name before a value is always there for a reason.
    has_tags: bool,
    /// The value is to be laid over another, so its groups get no defaults and lack nothing.
    pub is_partial: bool,
    /// It is a mod's, whose groups get the defaults that the game has when the mod is loaded.
    leaves_defaults: bool,
    has_renamed_ids: bool,
    pub numbers: Numbers,
    /// The position of the record that is being bound.
    pub owner: u32,
    pub findings: Findings,
    pub mentions: MentionWriter,
    pub files: Vec<FileUse>,
    /// For each link of a map, the folder that it is relative to, whatever its field says.
    pub link_folders: Option<&'a HashMap<Span, &'a str>>,
    /// The words in `data` fields, if the index is kept.
    pub unchecked: Vec<Span>,
    finder: FieldFinder,
    /// For each key that is no field, the field that may be meant. By the address of the fields.
    unknown_keys: HashMap<(usize, String), Option<usize>>,
    /// What is reported only once for a file: a field's address, and what is the matter with it.
    reported: HashSet<(usize, &'static str)>,
    /// The first label that was passed over, by the address and the name of its field.
    labels: HashMap<(usize, Name), (Name, Span)>,
    depth: usize,
    trials: either::Trials,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(context: Option<&'a Context<'a, 'a>>, types: &'a Types) -> Self {
        let game_file = context.and_then(|context| context.schema.game_file.as_ref());
        Self {
            context,
            author: context.map_or(Author::Maker, Author::of),
            types,
            has_types: false,
            has_elements: false,
            has_tags: false,
            is_partial: false,
            leaves_defaults: context.is_some_and(|context| context.below.is_some()),
            has_renamed_ids: game_file.is_some_and(|file| file.has_renamed_ids),
            numbers: Numbers::default(),
            owner: 0,
            findings: Findings::default(),
            mentions: MentionWriter::default(),
            files: Vec::new(),
            link_folders: None,
            unchecked: Vec::new(),
            finder: FieldFinder::default(),
            unknown_keys: HashMap::default(),
            reported: HashSet::default(),
            labels: HashMap::default(),
            depth: 0,
            trials: either::Trials::default(),
        }
    }

    pub(crate) fn expect(&mut self, format: Format) {
        self.has_types = !format.is_grid();
        self.has_elements = format == Format::Xml;
        self.has_tags = format == Format::Yaml;
    }

    /// Reports what only a whole file can show.
    pub(crate) fn end_file(&mut self) {
        std::mem::take(&mut self.numbers).finish(&mut self.findings);
    }

    #[inline]
    pub(crate) fn field(&mut self, key: Slot, node: &Node) -> Bound {
        if let Some(number) = self.plain_number(key, node) {
            return Bound::Value(number.into());
        }
        if self.has_types && node.is_null() {
            if self.has_elements && key.field.flag {
                return Bound::Value(true.into());
            }
            self.check_empty(key, node);
        }
        if self.is_left_out(key, node) {
            return Bound::Absent;
        }
        self.value(key, node).map_or(Bound::Faulty, Bound::Value)
    }

    fn is_left_out(&mut self, key: Slot, node: &Node) -> bool {
        let text = match &node.kind {
            // An empty cell is no null.
            Kind::Empty => return !key.field.nullable || !self.has_types,
            Kind::Formatted(_) => return !key.field.nullable && self.is_null(key.field, node),
            Kind::Cell(text) | Kind::Text(text) if text.trim_start().is_empty() => text,
            _ => return false,
        };

        let field = self.types.resolve(key.field);
        match field.ty {
            Type::Text | Type::Data => text.is_empty() && key.field.required,
            Type::Either(_) if self.has_types => false,
            Type::Choice(_) | Type::Ref(_) | Type::File(_) => {
                !field.values().iter().any(|word| word == text)
            }
            _ => {
                let help = "write `null`, or leave it out";
                self.loose_type(key, node, "is an empty text, which counts as left out", help);
                true
            }
        }
    }

    /// `None` may be a word of the type.
    fn is_null(&self, field: &Field, node: &Node) -> bool {
        let has_word = |word: &str| {
            self.types.alternatives(field).iter().any(|field| match &field.ty {
                Type::Union(union) => union.variants.contains_key(word),
                ty => ty.is_scalar() && field.values().iter().any(|it| it == word),
            })
        };
        node.is_null() && !node.text().is_some_and(has_word)
    }

    /// `None` if it is wrong, and has its finding.
    fn value(&mut self, key: Slot, node: &Node) -> Option<Value> {
        if !self.has_value(key, node) {
            return None;
        }

        let field = self.types.resolve(key.field);
        let resolved = Slot { field, ..key };
        if node.is_null() && self.is_null(field, node) {
            return self.null(key, node);
        }
        if field.ty.is_scalar()
            && let Some(text) = node.text()
        {
            return self.scalar(resolved, &field.ty, text, node);
        }

        if self.depth == MAX_DEPTH {
            let message = format!("this value's types nest more than {MAX_DEPTH} deep");
            return self.fault(OVER_LIMIT.at(node.head(), message));
        }
        self.check_tag(key, node);
        self.depth += 1;
        let value = self.parts(key, node).and_then(|node| self.compound(resolved, &node));
        self.depth -= 1;
        value
    }

    fn null(&mut self, key: Slot, node: &Node) -> Option<Value> {
        let takes_null = |field: &&Field| field.nullable || matches!(field.ty, Type::Data);
        let alternatives = self.types.reached([key.field], |ty| matches!(ty, Type::Either(_)));
        if alternatives.iter().any(takes_null) {
            return Some(Value::Null);
        }

        let finding = WRONG_TYPE.at(node.span, format!("`{}` has no value", key.name));
        self.fault(finding.help("give it one, or take it out"))
    }

    /// `node` itself, unless it is a text that holds the parts of a value.
    fn parts<'n, 't>(&mut self, key: Slot, node: &'n Node<'t>) -> Option<Cow<'n, Node<'n>>> {
        let field = self.types.resolve(key.field);
        let is_item_of_data = matches!((key.name, &field.ty), (Path::Item(..), Type::Data));
        if !self.has_types
            && !is_item_of_data
            && let Some(parsed) = json_in_cell(node)
        {
            match parsed.into_result() {
                Ok(parsed) => return Some(Cow::Owned(parsed)),
                Err(finding) if matches!(field.ty.item(), Type::Group(_) | Type::Map(_)) => {
                    self.fault(*finding);
                    return None;
                }
                Err(_) => {}
            }
        }

        let between = key.field.split.as_deref();
        let parts = between.and_then(|between| split_text(node, between, field, self.types));
        Some(parts.map_or(Cow::Borrowed(node), Cow::Owned))
    }

    fn compound(&mut self, key: Slot, node: &Node) -> Option<Value> {
        match &key.field.ty {
            Type::Group(fields) => self.group(key, fields, node, None),
            Type::Map(map) => self.map(key, map, node),
            Type::Union(union) => self.union(key, union, node),
            Type::List(list) => self.in_full(|binder| binder.list(key, list, node)),
            Type::Tuple(tuple) => self.in_full(|binder| binder.tuple(key, tuple, node.content())),
            Type::Either(_) => {
                // Its defaults tell which of the types a value has.
                let leaves_defaults = std::mem::take(&mut self.leaves_defaults);
                let value = self.in_full(|binder| binder.either(key, node));
                self.leaves_defaults = leaves_defaults;
                value
            }
            Type::Data => Some(self.data(node)),
            Type::Range(_) => match node.content().text() {
                Some(text) => self.scalar(key, &key.field.ty, text, node.content()),
                None => self.range_of_two(key, node.content()),
            },
            _ if is_enum_path(node) && !self.has_tags => {
                self.value(key, &Node::cell(spelt(node), node.span))
            }
            _ if node.content().is_scalar() => self.value(key, node.content()),
            _ => {
                let found = if node.content().is_list() { "a list" } else { "a map" };
                let message = format!("`{}` takes one value, not {found}", key.name);
                self.fault(WRONG_TYPE.at(node.span, message))
            }
        }
    }

    /// For a value that takes the place of an older one, and is never laid over it.
    fn in_full<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let is_partial = std::mem::take(&mut self.is_partial);
        let value = bind(self);
        self.is_partial = is_partial;
        value
    }

    /// Reports a formula that has failed, or that was never calculated.
    fn has_value(&mut self, Slot { name, .. }: Slot, node: &Node) -> bool {
        let finding = match &node.kind {
            Kind::Faulty(why) => {
                let finding = UNCLEAR_VALUE.at(node.span, format!("`{name}` has no value: {why}"));
                let help =
                    "open the workbook in a spreadsheet, correct the cell if need be, and save it";
                if self.has_types { finding } else { finding.help(help) }
            }
            // The keys of a map come as cells too.
            Kind::Cell(_) if self.has_types => return true,
            Kind::Cell(text) if is_failure(text) => {
                let message =
                    format!("`{name}` holds `{text}`, which is a formula that has failed");
                UNCLEAR_VALUE.at(node.span, message).help("correct it in the spreadsheet")
            }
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

    fn fault(&mut self, finding: Finding) -> Option<Value> {
        self.findings.push(finding.severity(Severity::Error));
        None
    }

    /// Whether this is the first time in the file that `matter` is wrong with `field`.
    fn is_first(&mut self, field: &Field, matter: &'static str) -> bool {
        self.trials.is_on() || self.reported.insert((std::ptr::from_ref(field).addr(), matter))
    }

    /// Reports a value that is converted, if its format could have given it the right type.
    fn loose_type(&mut self, key: Slot, node: &Node, matter: &'static str, help: &str) {
        if self.has_types
            && !self.has_elements
            && !matches!(node.kind, Kind::Cell(_))
            && self.is_first(key.field, matter)
        {
            let help = format!("{help}, here and wherever else this file has it so");
            self.findings
                .push(LOOSE_TYPE.at(node.span, format!("`{}` {matter}", key.name)).help(help));
        }
    }
}

/// Whether it is variants within variants and nothing else, as `Enemy(Drone)` is.
pub(crate) fn is_enum_path(node: &Node) -> bool {
    matches!(node.kind, Kind::Tagged(_)) && matches!(node.content().kind, Kind::Cell(_))
}

/// What a cell holds, if that looks like a list or a map in JSON.
pub(crate) fn json_in_cell<'n>(node: &'n Node) -> Option<Parsed<'n>> {
    let Kind::Cell(text) = &node.kind else { return None };
    let trimmed = text.trim();
    let is_json = trimmed.starts_with('{') || trimmed.starts_with('[') && trimmed.ends_with(']');
    if is_json { Some(tree::json(Piece { text, span: node.span })) } else { None }
}
