//! What each word of one file is, for an editor. It needs only the text, so it is at hand before
//! the analysis of an edit is, and it makes the best of a line that is half typed.

mod nodes;

use std::ops::Range;

pub use self::nodes::NodeMarker;
use super::{Key, Piece};
use crate::schema::{FieldSet, Form, Schema, Table, TableSource, Vocabulary};

/// A file that a game has read, with a text that may have changed since.
pub struct Document<'a, 's> {
    pub text: Piece<'a>,
    pub path: &'a str,
    /// What its first line was read as, where the text alone does not tell.
    pub starts_in: Option<&'static str>,
    /// The tables of a game file that are read from it.
    pub tables: &'a [&'static str],
    pub schema: &'s Schema,
    /// What lies outside these bytes may be left out.
    pub wanted: Range<usize>,
}

#[derive(Default)]
pub struct Syntax<'s> {
    /// One may lie within another, and then comes after it.
    pub tokens: Vec<Token<'s>>,
    pub calls: Vec<Call<'s>>,
    /// Where a file has a header: the heading over each key of its rows.
    pub headings: Vec<Range<usize>>,
}

pub struct Token<'s> {
    pub range: Range<usize>,
    pub meaning: Meaning<'s>,
    /// A word must stand in quotes here, and this one has none.
    pub lacks_quotes: bool,
    /// For a key, what is written between it and its value.
    pub separator: &'static str,
}

#[derive(Clone)]
pub enum Meaning<'s> {
    Comment,
    /// What players read.
    Text,
    Word(Words<'s>),
    /// A field's value, or one item of it.
    Value(Key<'s>),
    /// The id of something of this kind.
    Name(&'static str),
    /// The id that a record of this table is given.
    Definition(&'static str),
    /// A label to jump to, with the place of its script's id if that is written.
    Label(Option<Range<usize>>),
    /// The path of a text file, from this file's folder.
    Include,
}

/// The words that may stand in one place.
#[derive(Clone, Copy, Default)]
pub struct Words<'s> {
    pub keywords: &'static [&'static str],
    pub forms: Option<&'s Vocabulary>,
    pub fields: Option<&'s FieldSet>,
    /// Where the record starts that those fields would belong to.
    pub record: usize,
    /// The key that starts the next record.
    pub first_key: Option<&'static str>,
    /// The key that names a union's variant, with that union.
    pub tag: Option<Key<'s>>,
    /// Where the fields are those of a whole record of a game file, its table.
    pub table: Option<&'s Table>,
    /// A kind of name that may stand here too.
    pub names: Option<&'static str>,
}

/// Values whose place tells their field: an instruction's arguments, or the cells of a row.
pub struct Call<'s> {
    pub range: Range<usize>,
    pub name: &'s str,
    pub doc: &'s str,
    /// If the last is a list, it takes all the arguments that are left.
    pub keys: Vec<Key<'s>>,
    pub arguments: Vec<Range<usize>>,
    pub is_row: bool,
}

impl Document<'_, '_> {
    pub fn wants(&self, piece: Piece) -> bool {
        piece.range().start <= self.wanted.end && piece.range().end >= self.wanted.start
    }
}

impl<'s> Syntax<'s> {
    pub fn add(&mut self, piece: Piece, meaning: Meaning<'s>) {
        self.add_bare(piece, meaning, false);
    }

    pub fn add_key(&mut self, piece: Piece, meaning: Meaning<'s>, separator: &'static str) {
        self.push(Token { range: piece.range(), meaning, lacks_quotes: false, separator });
    }

    pub fn add_bare(&mut self, piece: Piece, meaning: Meaning<'s>, lacks_quotes: bool) {
        self.push(Token { range: piece.range(), meaning, lacks_quotes, separator: "" });
    }

    fn push(&mut self, token: Token<'s>) {
        if !token.range.is_empty() {
            self.tokens.push(token);
        }
    }

    /// The tokens that touch `offset`, the innermost first.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Token<'s>> {
        self.tokens.iter().rev().filter(move |it| (it.range.start..=it.range.end).contains(&offset))
    }
}

impl<'s> Meaning<'s> {
    pub fn keyword(keywords: &'static [&'static str]) -> Self {
        Self::Word(Words { keywords, ..Words::default() })
    }

    pub fn form(forms: &'s Vocabulary) -> Self {
        Self::Word(Words { forms: Some(forms), ..Words::default() })
    }

    pub fn field(fields: &'s FieldSet, record: usize) -> Self {
        Self::Word(Words { fields: Some(fields), record, ..Words::default() })
    }
}

impl<'s> Words<'s> {
    /// The field that `word` is. An editor may as well help where the letter case is wrong.
    pub fn field(&self, word: &str) -> Option<Key<'s>> {
        self.tag.filter(|tag| tag.name == word).or_else(|| Key::find(self.fields?, word))
    }

    /// It has the keys that name a record's parent, and that say how the record differs.
    pub fn source(&self) -> Option<&'s TableSource> {
        self.table?.source.as_ref()
    }

    /// The form that `word` is, with its own name.
    pub fn form(&self, word: &str) -> Option<(&'s str, &'s Form)> {
        let forms = &self.forms?.forms;
        let is = |name: &String| name.eq_ignore_ascii_case(word);
        let loosely = || forms.iter().find(|(name, form)| is(name) || form.aliases.iter().any(is));
        forms.get_key_value(word).or_else(loosely).map(|(name, form)| (name.as_str(), form))
    }
}

impl Call<'_> {
    /// The position among `keys` of the argument at `position`.
    pub fn key_of(&self, position: usize) -> Option<usize> {
        let last = self.keys.len().checked_sub(1)?;
        if position > last && !self.keys[last].field.is_list() {
            return None;
        }
        Some(position.min(last))
    }
}
