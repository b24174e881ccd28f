//! JSON and TOML as nodes, and where the records stand in such a file.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::{FieldSet, Type};
use modpacker_core::spelling::is_curly;
use modpacker_core::{Finding, Piece, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Kind, Member, Node, position_of};

const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: true,
    allow_single_quoted_strings: true,
    allow_missing_commas: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A text that is being parsed. In a cell it may differ from what stands in the file, and then all
/// of it has the cell's span.
#[derive(Clone, Copy)]
struct Text<'a>(Piece<'a>);

impl Text<'_> {
    fn span(self, part: Range<usize>) -> Span {
        let Piece { text, span } = self.0;
        let whole = span.range().filter(|whole| whole.len() == text.len());
        let within = whole.filter(|_| text.get(part.clone()).is_some());
        within
            .map_or(span, |whole| span.file.span(whole.start + part.start..whole.start + part.end))
    }

    fn unquoted(self, part: Range<usize>) -> Span {
        let is_quoted = part.len() > 1 && self.0.text[part.start..].starts_with(['"', '\'']);
        self.span(if is_quoted { part.start + 1..part.end - 1 } else { part })
    }

    fn fault(self, format: &str, why: String, at: Range<usize>) -> Box<Finding> {
        let text = self.0.text;
        let (before, after) = text.split_at_checked(at.start).unwrap_or((text, ""));
        let line =
            [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default);
        let at = if text.get(at.clone()).is_some() { at } else { before.len()..before.len() };
        let finding = SYNTAX.at(self.span(at), format!("this is not valid {format}: {why}"));
        Box::new(if line.iter().any(|part| part.contains(is_curly)) {
            finding.help("the line has curly quotes, as word processors write them: use plain `\"`")
        } else if line.iter().any(|part| part.contains("```")) {
            finding
                .help("this is a code fence from a chat or a forum: remove the lines of backticks")
        } else if line.iter().any(|part| part.contains('\u{a0}')) {
            finding
                .help("the line has a non-breaking space (U+00A0): type a plain one in its place")
        } else if line.iter().any(|part| part.contains('\\')) {
            finding.help("a backslash starts an escape between double quotes: write paths with `/`")
        } else {
            finding
        })
    }
}

pub(super) fn json(piece: Piece<'_>) -> Result<Node<'_>, Box<Finding>> {
    let text = Text(piece);
    match parse_to_ast(piece.text, &CollectOptions::default(), &JSON_WITH_COMMENTS) {
        Ok(parsed) => Ok(parsed.value.map_or(Node::empty(piece.span), |it| from_json(it, text))),
        Err(error) => {
            let why = error.kind().to_string().to_lowercase();
            Err(text.fault("JSON", why, error.range().start..error.range().end))
        }
    }
}

fn from_json<'a>(value: ast::Value<'a>, text: Text<'a>) -> Node<'a> {
    let span = text.unquoted(value.start()..value.end());
    let kind = match value {
        ast::Value::NullKeyword(_) => Kind::Empty,
        ast::Value::BooleanLit(flag) => Kind::Bool(flag.value),
        ast::Value::NumberLit(number) => Kind::Number(number.value.into()),
        ast::Value::StringLit(string) => Kind::Text(string.value),
        ast::Value::Array(list) => {
            Kind::List(list.elements.into_iter().map(|item| from_json(item, text)).collect())
        }
        ast::Value::Object(object) => {
            let member = |member: ast::ObjectProp<'a>| Member {
                at: text.unquoted(member.name.start()..member.name.end()),
                name: match member.name {
                    ast::ObjectPropName::String(name) => name.value,
                    ast::ObjectPropName::Word(name) => name.value.into(),
                },
                value: from_json(member.value, text),
            };
            Kind::Map(object.properties.into_iter().map(member).collect())
        }
    };
    Node { span, kind }
}

pub(super) fn toml(piece: Piece<'_>) -> Result<Node<'_>, Box<Finding>> {
    let text = Text(piece);
    match DeTable::parse(piece.text) {
        Ok(table) => Ok(from_toml(Spanned::new(0..0, DeValue::Table(table.into_inner())), text)),
        Err(error) => {
            Err(text.fault("TOML", error.message().into(), error.span().unwrap_or_default()))
        }
    }
}

fn from_toml<'a>(value: Spanned<DeValue<'a>>, text: Text<'a>) -> Node<'a> {
    let span = text.unquoted(value.span());
    let kind = match value.into_inner() {
        DeValue::String(string) => Kind::Text(string),
        DeValue::Integer(int) => {
            let decimal = i128::from_str_radix(int.as_str(), int.radix());
            Kind::Number(decimal.map_or_else(|_| int.to_string(), |it| it.to_string()).into())
        }
        DeValue::Float(float) => Kind::Number(float.as_str().to_owned().into()),
        DeValue::Boolean(flag) => Kind::Bool(flag),
        DeValue::Datetime(date) => Kind::Date(date.to_string().into()),
        DeValue::Array(list) => {
            Kind::List(list.into_iter().map(|it| from_toml(it, text)).collect())
        }
        DeValue::Table(table) => {
            let member = |(name, value): (Spanned<Cow<'a, str>>, _)| Member {
                at: text.unquoted(name.span()),
                name: name.into_inner(),
                value: from_toml(value, text),
            };
            Kind::Map(table.into_iter().map(member).collect())
        }
    };
    Node { span, kind }
}

/// What a cell holds, if that is a list or a map in JSON.
pub(super) fn in_cell<'n>(node: &'n Node) -> Option<Result<Node<'n>, Box<Finding>>> {
    match &node.kind {
        Kind::Cell(text)
            if text.starts_with('[') && text.ends_with(']') || text.starts_with('{') =>
        {
            Some(json(Piece { text, span: node.span }))
        }
        _ => None,
    }
}

pub(super) enum Layout<'n, 'a> {
    List(&'n [Node<'a>]),
    ById(&'n [Member<'a>]),
    One(&'n Node<'a>),
}

/// Whether a key belongs to an editor, and not to the data.
pub(super) fn is_annotation(member: &Member) -> bool {
    member.name == "$schema"
}

/// How `root` holds the records of a table with these `fields`, which is the `own` one of the
/// `tables` that share its file. Also gives the members that stand beside them, and are not read.
pub(super) fn layout<'n, 'a>(
    root: &'n Node<'a>,
    fields: &FieldSet,
    (tables, own): (&[&str], usize),
) -> (Layout<'n, 'a>, Vec<&'n Member<'a>>) {
    let Some(members) = root.members() else { return (unwrapped(root, fields), Vec::new()) };
    let members = || members.iter().filter(|member| !is_annotation(member));
    let table_of = |member: &Member| {
        let is_many = member.value.items().is_some() || member.value.members().is_some();
        position_of(&member.name, tables.iter().copied()).filter(|_| is_many)
    };
    let strangers = || members().filter(|member| table_of(member).is_none());
    let is_field = |member: &Member| field_type(member, fields).is_some();
    if !strangers().any(is_field) && members().any(|member| table_of(member).is_some()) {
        let ours = members().find(|member| table_of(member) == Some(own));
        let layout = ours.map_or(Layout::List(&[]), |ours| unwrapped(&ours.value, fields));
        return (layout, strangers().collect());
    }
    // One list of records, under a name that is not the table's.
    let mut lists = members().filter(|member| holds_records(&member.value));
    match (lists.next(), lists.next()) {
        (Some(only), None) if !members().any(is_field) => {
            let others = members().filter(|member| member.at != only.at);
            (unwrapped(&only.value, fields), others.collect())
        }
        _ => (unwrapped(root, fields), Vec::new()),
    }
}

/// Whether it is a list that has maps, and nothing else.
pub(super) fn holds_records(node: &Node) -> bool {
    node.items().is_some_and(|all| !all.is_empty() && all.iter().all(|it| it.members().is_some()))
}

fn field_type(member: &Member, fields: &FieldSet) -> Option<Type> {
    position_of(&member.name, fields.keys().map(String::as_str)).map(|at| fields[at].ty)
}

fn unwrapped<'n, 'a>(node: &'n Node<'a>, fields: &FieldSet) -> Layout<'n, 'a> {
    let members = match &node.kind {
        Kind::Empty => return Layout::List(&[]),
        Kind::List(items) => return Layout::List(items),
        Kind::Map(members) => members,
        _ => return Layout::One(node),
    };
    let (maps, plain): (Vec<_>, Vec<_>) =
        members.iter().filter(|it| !is_annotation(it)).partition(|it| it.value.members().is_some());
    let takes_map = |member: &&Member| {
        matches!(field_type(member, fields), Some(Type::Group | Type::Range | Type::Data))
    };
    let is_one = plain.iter().any(|member| field_type(member, fields).is_some())
        || plain.len() + maps.len() > 0 && maps.iter().all(takes_map);
    if is_one { Layout::One(node) } else { Layout::ById(members) }
}
