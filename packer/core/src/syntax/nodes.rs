//! Marks the words of a file that has been parsed to a tree.

use super::{Meaning, Syntax, Token};
use crate::schema::FieldSet;
use crate::tree::{Kind, Node};
use crate::{Key, Span};

pub struct NodeMarker<'a, 's> {
    /// The whole file.
    pub text: &'a str,
    pub takes_bare_keys: bool,
    /// What is written between a key and its value.
    pub separator: &'static str,
    pub syntax: &'a mut Syntax<'s>,
}

impl<'s> NodeMarker<'_, 's> {
    fn is_bare(&self, span: Span) -> bool {
        !self.text[..span.range().map_or(0, |range| range.start)].ends_with(['"', '\''])
    }

    pub fn key(&mut self, span: Span, meaning: Meaning<'s>) {
        let range = span.range().unwrap_or_default();
        let lacks_quotes = !self.takes_bare_keys && self.is_bare(span);
        self.syntax.push(Token { range, meaning, lacks_quotes, separator: self.separator });
    }

    pub fn span(&mut self, span: Span, meaning: Meaning<'s>, lacks_quotes: bool) {
        let text = &self.text[span.range().unwrap_or_default()];
        self.syntax.add_bare(crate::Piece { text, span }, meaning, lacks_quotes);
    }

    pub fn comments(&mut self, comments: &[Span]) {
        for comment in comments {
            self.span(*comment, Meaning::Comment, false);
        }
    }

    /// Does nothing with a list or a map.
    pub fn scalar(&mut self, node: &Node, meaning: Meaning<'s>) {
        if node.is_scalar() {
            self.span(node.span, meaning, self.is_bare(node.span));
        }
    }

    /// Marks `node` as the value of `key`.
    pub fn value(&mut self, node: &Node, key: Key<'s>) {
        match &node.kind {
            Kind::List(items) => items.iter().for_each(|item| self.value(item, key)),
            Kind::Map(_) => self.record(node, key.field.fields()),
            _ => self.scalar(node, Meaning::Value(key)),
        }
    }

    pub fn record(&mut self, node: &Node, fields: &'s FieldSet) {
        let start = node.span.range().map_or(0, |range| range.start);
        for member in node.members().unwrap_or_default() {
            self.key(member.at, Meaning::field(fields, start));
            if let Some(key) = Key::find(fields, &member.name) {
                self.value(&member.value, key);
            }
        }
    }
}
