//! JSON with the place of every value. The parser stops at its first fault, so a faulty text is
//! parsed again with its leniencies on, and then object by object.

mod faults;
mod prescan;

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast, parse_to_ast};
use modpacker_core::tree::{Kind, Member, Node, is_json_number};
use modpacker_core::{Finding, Piece, scalar};
use modpacker_format::Value;

pub(super) use self::prescan::Prescan;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// As it stands, for what no schema describes. The game reads each number as a float.
pub(super) fn value(node: &Node) -> Value {
    match &node.kind {
        Kind::Bool(flag) => (*flag).into(),
        Kind::Number(text) => scalar::number(text).into(),
        Kind::Text(text) => text.as_ref().into(),
        Kind::List(items) => items.iter().map(value).collect(),
        Kind::Map(members) => {
            Value::Map(members.iter().map(|it| (it.name.to_string(), value(&it.value))).collect())
        }
        _ => Value::Null,
    }
}

/// How a message quotes it.
pub(super) fn written(node: &Node) -> String {
    match &node.kind {
        Kind::Number(text) | Kind::Cell(text) => text.to_string(),
        _ => value(node).to_string(),
    }
}

#[derive(Default)]
pub(super) struct ParsedJson<'a> {
    /// The file's value; or, if it is not `whole`, each outermost object that could be parsed.
    pub roots: Vec<Node<'a>>,
    pub whole: bool,
    pub findings: Vec<Finding>,
}

/// `is_event` says which objects after the first fault deserve a finding of their own. The others
/// may be no more than the debris of a misplaced brace.
pub(super) fn parse<'a>(prescan: &'a Prescan, is_event: impl Fn(&str) -> bool) -> ParsedJson<'a> {
    let mut document = ParsedJson { findings: prescan.findings.clone(), ..ParsedJson::default() };
    let Err(first) = parse_part(prescan, 0..prescan.plain.len(), &mut document) else {
        return ParsedJson { whole: true, ..document };
    };
    let reported = first.at.range().unwrap_or_default().start;
    document.findings.push(*first);
    for object in &prescan.objects {
        if let Err(fault) = parse_part(prescan, object.clone(), &mut document)
            && object.start > reported
            && is_event(&prescan.plain[object.clone()])
        {
            document.findings.push(*fault);
        }
    }
    document
}

fn parse_part<'a>(
    prescan: &'a Prescan,
    range: Range<usize>,
    document: &mut ParsedJson<'a>,
) -> Result<(), Box<Finding>> {
    if let Some(fault) = prescan.obstacle_in(&range) {
        return Err(fault.clone().into());
    }

    let (plain, written) = (&prescan.plain[range.clone()], cut(prescan.written, range));
    let parsed = parse_to_ast(plain, &CollectOptions::default(), &STRICT).or_else(|_| {
        let collect =
            CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        parse_to_ast(plain, &collect, &ParseOptions::default())
    });
    let parsed = parsed.map_err(|error| faults::fatal(&error, written))?;
    document.findings.extend(faults::tolerated(&parsed.tokens.unwrap_or_default(), written));
    document.roots.extend(parsed.value.map(|value| node(value, written)));
    Ok(())
}

/// The bytes `range` of `text`, widened to whole characters: the prescan may have put three plain
/// characters in the place of one.
fn cut(text: Piece, Range { start, end }: Range<usize>) -> Piece {
    let (all, length) = (text.text, text.text.len());
    let start = (0..=start.min(length)).rfind(|at| all.is_char_boundary(*at)).unwrap_or(0);
    let end = (end.max(start)..length).find(|at| all.is_char_boundary(*at)).unwrap_or(length);
    text.part(&all[start..end])
}

fn piece_of<'a>(text: Piece<'a>, part: &impl Ranged) -> Piece<'a> {
    cut(text, part.start()..part.end())
}

/// A text's span has its quotes, which may be curly. A number in a spelling that JSON lacks, which
/// has its finding already, is a [`Kind::Cell`].
fn node<'a>(value: ast::Value<'a>, text: Piece<'a>) -> Node<'a> {
    let span = piece_of(text, &value).span;
    let kind = match value {
        ast::Value::NullKeyword(_) => Kind::Empty,
        ast::Value::BooleanLit(flag) => Kind::Bool(flag.value),
        ast::Value::NumberLit(number) if !is_json_number(number.value) => {
            Kind::Cell(number.value.into())
        }
        ast::Value::NumberLit(number) => Kind::Number(number.value.into()),
        ast::Value::StringLit(string) => Kind::Text(string.value),
        ast::Value::Array(list) => {
            Kind::List(list.elements.into_iter().map(|item| node(item, text)).collect())
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter().map(|member| Member {
                at: piece_of(text, &member.name).span,
                name: match member.name {
                    ast::ObjectPropName::String(name) => name.value,
                    ast::ObjectPropName::Word(name) => name.value.into(),
                },
                value: node(member.value, text),
            });
            Kind::Map(members.collect())
        }
    };
    Node { span, kind }
}
