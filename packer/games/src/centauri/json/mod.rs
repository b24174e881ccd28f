//! JSON with the place of every value. The parser stops at its first fault, so a faulty text is
//! parsed again with its leniencies on, and then object by object.

mod faults;
mod survey;

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast, parse_to_ast};
use modpacker_core::{Finding, Piece, Span};
use modpacker_format::Value;

pub(super) use self::survey::Survey;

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

pub(super) struct Node<'a> {
    pub written: Piece<'a>,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    Null,
    Bool(bool),
    /// `None` if it is too large to hold.
    Number(Option<f64>),
    /// A number in a spelling that JSON lacks, which has its finding already.
    Faulty,
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

pub(super) struct Member<'a> {
    pub name: Cow<'a, str>,
    pub at: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn span(&self) -> Span {
        self.written.span
    }

    /// The span, but of a list or an object only its opening bracket.
    pub(super) fn head(&self) -> Span {
        match self.kind {
            Kind::List(_) | Kind::Object(_) => self.written.split_at(1).0.span,
            _ => self.span(),
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub(super) fn items(&self) -> Option<&[Node<'a>]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    pub(super) fn members(&self) -> Option<&[Member<'a>]> {
        if let Kind::Object(members) = &self.kind { Some(members) } else { None }
    }

    /// The items of a list, or else the node itself.
    pub(super) fn one_or_many(&self) -> &[Node<'a>] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// As it stands, for what no schema describes.
    pub(super) fn value(&self) -> Value {
        match &self.kind {
            Kind::Null | Kind::Faulty => Value::Null,
            Kind::Bool(flag) => (*flag).into(),
            Kind::Number(number) => (*number).into(),
            Kind::Text(text) => text.as_ref().into(),
            Kind::List(items) => items.iter().map(Node::value).collect(),
            Kind::Object(members) => Value::Map(
                members.iter().map(|it| (it.name.to_string(), it.value.value())).collect(),
            ),
        }
    }
}

#[derive(Default)]
pub(super) struct Document<'a> {
    /// The file's value; or, if it is not `whole`, each outermost object that could be parsed.
    pub roots: Vec<Node<'a>>,
    pub whole: bool,
    pub findings: Vec<Finding>,
}

/// `is_event` says which objects after the first fault deserve a finding of their own. The others
/// may be no more than the debris of a misplaced brace.
pub(super) fn parse<'a>(survey: &'a Survey, is_event: impl Fn(&str) -> bool) -> Document<'a> {
    let mut document = Document { findings: survey.findings.clone(), ..Document::default() };
    let Err(first) = parse_part(survey, 0..survey.plain.len(), &mut document) else {
        return Document { whole: true, ..document };
    };
    let reported = first.at.range().unwrap_or_default().start;
    document.findings.push(*first);
    for object in &survey.objects {
        if let Err(fault) = parse_part(survey, object.clone(), &mut document)
            && object.start > reported
            && is_event(&survey.plain[object.clone()])
        {
            document.findings.push(*fault);
        }
    }
    document
}

fn parse_part<'a>(
    survey: &'a Survey,
    range: Range<usize>,
    document: &mut Document<'a>,
) -> Result<(), Box<Finding>> {
    if let Some(fault) = survey.obstacle_in(&range) {
        return Err(fault.clone().into());
    }
    let (plain, written) = (&survey.plain[range.clone()], cut(survey.written, range));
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

/// The bytes `range` of `text`, widened to whole characters: the survey may have put three plain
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

fn node<'a>(value: ast::Value<'a>, text: Piece<'a>) -> Node<'a> {
    let written = piece_of(text, &value);
    let kind = match value {
        ast::Value::NullKeyword(_) => Kind::Null,
        ast::Value::BooleanLit(flag) => Kind::Bool(flag.value),
        ast::Value::NumberLit(number) if !faults::is_json_number(number.value) => Kind::Faulty,
        ast::Value::NumberLit(number) => {
            Kind::Number(number.value.parse().ok().filter(|it: &f64| it.is_finite()))
        }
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
            Kind::Object(members.collect())
        }
    };
    Node { written, kind }
}
