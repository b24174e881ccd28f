//! TOML as a tree.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::Text;
use super::{Kind, Member, Node, Parsed};
use crate::{Piece, Span};

pub fn toml(piece: Piece<'_>) -> Parsed<'_> {
    let text = Text(piece);
    let (table, errors) = DeTable::parse_recoverable(piece.text);
    let fault =
        errors.first().map(|it| text.fault("TOML", it.message(), it.span().unwrap_or_default()));
    let root = node(Spanned::new(0..0, DeValue::Table(table.into_inner())), text);
    Parsed { root, comments: Vec::new(), fault }
}

fn node<'a>(value: Spanned<DeValue<'a>>, text: Text<'a>) -> Node<'a> {
    let span = unquoted(value.span(), text);
    let kind = match value.into_inner() {
        DeValue::String(string) => Kind::Text(string),
        DeValue::Integer(int) => {
            let decimal = i128::from_str_radix(int.as_str(), int.radix());
            Kind::Number(decimal.map_or_else(|_| int.to_string(), |it| it.to_string()).into())
        }
        DeValue::Float(float) => Kind::Number(float.as_str().to_owned().into()),
        DeValue::Boolean(flag) => Kind::Bool(flag),
        DeValue::Datetime(date) => Kind::Date(date.to_string().into()),
        DeValue::Array(list) => Kind::List(list.into_iter().map(|it| node(it, text)).collect()),
        DeValue::Table(table) => {
            let member = |(name, value): (Spanned<Cow<'a, str>>, _)| Member {
                at: unquoted(name.span(), text),
                name: name.into_inner(),
                value: node(value, text),
            };
            Kind::Map(table.into_iter().map(member).collect())
        }
    };
    Node { span, kind }
}

fn unquoted(mut part: Range<usize>, text: Text) -> Span {
    let written = text.0.text.get(part.clone()).unwrap_or_default();
    let quotes = ["\"\"\"", "'''", "\"", "'"];
    if let Some(quote) = quotes.into_iter().find(|quote| written.starts_with(quote)) {
        part.start += quote.len();
        if written[quote.len()..].ends_with(quote) {
            part.end -= quote.len();
        }
    }
    text.span(part)
}
