//! JSON while it is being typed. Any text gives a tree: quotes, colons, commas and closing
//! brackets may all be missing, which no parser of finished JSON allows.

use super::{Meaning, Syntax};
use crate::schema::FieldSet;
use crate::{Key, Piece};

const MAX_DEPTH: usize = 100;

pub struct Node<'a> {
    /// A text without its quotes, a bare word, or an opening bracket.
    pub word: Piece<'a>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Bare,
    Quoted,
    List(Vec<Node<'a>>),
    Map(Vec<Member<'a>>),
}

pub struct Member<'a> {
    pub name: Node<'a>,
    pub value: Option<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn members(&self) -> &[Member<'a>] {
        if let Kind::Map(members) = &self.kind { members } else { &[] }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Bare | Kind::Quoted)
    }

    /// Marks a text or a bare word.
    pub fn mark(&self, meaning: Meaning, syntax: &mut Syntax) {
        if self.is_plain() {
            syntax.add_bare(self.word, meaning, matches!(self.kind, Kind::Bare));
        }
    }

    /// Marks it as the value of `key`.
    pub fn mark_value(&self, key: Key, syntax: &mut Syntax) {
        match &self.kind {
            Kind::List(items) => items.iter().for_each(|item| item.mark_value(key, syntax)),
            Kind::Map(_) => self.mark_record(&key.field.fields, syntax),
            _ => self.mark(Meaning::Value(key), syntax),
        }
    }

    pub fn mark_record(&self, fields: &'static FieldSet, syntax: &mut Syntax) {
        for Member { name, value } in self.members() {
            name.mark(Meaning::field(fields, self.word.range().start), syntax);
            if let Some((key, value)) = Key::find(fields, name.word.text).zip(value.as_ref()) {
                value.mark_value(key, syntax);
            }
        }
    }
}

/// The values in `text`. It marks the comments.
pub fn parse<'a>(text: Piece<'a>, syntax: &mut Syntax) -> Vec<Node<'a>> {
    let (mut parser, mut values) = (Parser { rest: text, syntax }, Vec::new());
    while !parser.rest.is_empty() {
        values.extend(parser.items(0));
    }
    values
}

struct Parser<'a, 's> {
    rest: Piece<'a>,
    syntax: &'s mut Syntax,
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self, length: usize) -> Piece<'a> {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// The next character that is neither a blank nor in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.until(|c| !c.is_whitespace()).1;
            let text = self.rest.text;
            let end = match text.get(..2) {
                Some("//") => text.find('\n'),
                Some("/*") => text.find("*/").map(|at| at + 2),
                _ => return text.chars().next(),
            };
            let comment = self.take(end.unwrap_or(text.len()));
            self.syntax.add(comment, Meaning::Comment);
        }
    }

    /// Takes what stands between two items. False once a bracket has closed them.
    fn has_next(&mut self) -> bool {
        while let Some(next @ (',' | ':' | ']' | '}')) = self.peek() {
            self.take(1);
            if matches!(next, ']' | '}') {
                return false;
            }
        }
        !self.rest.is_empty()
    }

    fn items(&mut self, depth: usize) -> Vec<Node<'a>> {
        std::iter::from_fn(|| self.has_next().then(|| self.value(depth))).collect()
    }

    fn members(&mut self, depth: usize) -> Vec<Member<'a>> {
        let mut members = Vec::new();
        while self.has_next() {
            let (name, mut value) = (self.value(depth), None);
            if self.peek() == Some(':') {
                self.take(1);
                let is_given = !matches!(self.peek(), None | Some(',' | ':' | ']' | '}'));
                value = is_given.then(|| self.value(depth));
            }
            members.push(Member { name, value });
        }
        members
    }

    fn value(&mut self, depth: usize) -> Node<'a> {
        let first = self.rest.text.chars().next().unwrap_or_default();
        match first {
            '[' | '{' => {
                let word = self.take(1);
                let kind = match first {
                    _ if depth == MAX_DEPTH => Kind::Bare,
                    '[' => Kind::List(self.items(depth + 1)),
                    _ => Kind::Map(self.members(depth + 1)),
                };
                Node { word, kind }
            }
            '"' | '\'' => {
                self.take(1);
                let mut is_escaped = false;
                let end = self.rest.text.find(|c| {
                    let ends = c == '\n' || c == first && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    ends
                });
                let word = self.take(end.unwrap_or(self.rest.text.len()));
                self.take(usize::from(end.is_some()));
                Node { word, kind: Kind::Quoted }
            }
            _ => {
                let word = self.rest.until(|c| c.is_whitespace() || ",:[]{}\"".contains(c)).0;
                Node { word: self.take(word.text.len()), kind: Kind::Bare }
            }
        }
    }
}
