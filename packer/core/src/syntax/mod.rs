//! What each word of one file is, for an editor. It needs only the text, so it is at hand before
//! the analysis of an edit is, and it makes the best of a line that is half typed.

pub mod json;

use std::ops::Range;

use super::{Key, Piece};
use crate::schema::{FieldSet, Schema, Vocabulary};

/// A file that a game has read, with a text that may have changed since.
pub struct Document<'a> {
    pub text: Piece<'a>,
    pub path: &'a str,
    /// What its first line was read as, where the text alone does not tell.
    pub starts_in: Option<&'static str>,
    pub schema: &'static Schema,
    /// What lies outside these bytes may be left out.
    pub wanted: Range<usize>,
}

#[derive(Default)]
pub struct Syntax {
    /// One may lie within another, and then comes after it.
    pub tokens: Vec<Token>,
    pub calls: Vec<Call>,
}

pub struct Token {
    pub range: Range<usize>,
    pub meaning: Meaning,
    /// A word must stand in quotes here, and this one has none.
    pub lacks_quotes: bool,
}

#[derive(Clone)]
pub enum Meaning {
    Comment,
    /// What players read.
    Text,
    Word(Words),
    /// A field's value, or one item of it.
    Value(Key),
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
pub struct Words {
    pub keywords: &'static [&'static str],
    pub forms: Option<&'static Vocabulary>,
    pub fields: Option<&'static FieldSet>,
    /// Where the record starts that those fields would belong to.
    pub record: usize,
    /// A kind of name that may stand here too.
    pub names: Option<&'static str>,
}

/// Values whose place tells their field: an instruction's arguments, or the cells of a row.
pub struct Call {
    pub range: Range<usize>,
    pub name: &'static str,
    pub doc: &'static str,
    /// If the last is a list, it takes all the arguments that are left.
    pub keys: Vec<Key>,
    pub arguments: Vec<Range<usize>>,
    pub is_row: bool,
}

impl Document<'_> {
    pub fn wants(&self, piece: Piece) -> bool {
        piece.range().start <= self.wanted.end && piece.range().end >= self.wanted.start
    }
}

impl Syntax {
    pub fn add(&mut self, piece: Piece, meaning: Meaning) {
        self.add_bare(piece, meaning, false);
    }

    pub fn add_bare(&mut self, piece: Piece, meaning: Meaning, lacks_quotes: bool) {
        if !piece.is_empty() {
            self.tokens.push(Token { range: piece.range(), meaning, lacks_quotes });
        }
    }

    /// The tokens that touch `offset`, the innermost first.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Token> {
        self.tokens.iter().rev().filter(move |it| (it.range.start..=it.range.end).contains(&offset))
    }
}

impl Meaning {
    pub fn keyword(keywords: &'static [&'static str]) -> Self {
        Self::Word(Words { keywords, ..Words::default() })
    }

    pub fn form(forms: &'static Vocabulary) -> Self {
        Self::Word(Words { forms: Some(forms), ..Words::default() })
    }

    pub fn field(fields: &'static FieldSet, record: usize) -> Self {
        Self::Word(Words { fields: Some(fields), record, ..Words::default() })
    }
}

impl Words {
    /// The field that `word` is. An editor may as well help where the letter case is wrong.
    pub fn field(&self, word: &str) -> Option<Key> {
        Key::find(self.fields?, word)
    }

    /// The form that `word` is, with its own name.
    pub fn form(&self, word: &str) -> Option<(&'static str, &'static crate::schema::Form)> {
        let forms = &self.forms?.forms;
        let is = |name: &String| name.eq_ignore_ascii_case(word);
        let loosely = || forms.iter().find(|(name, form)| is(name) || form.aliases.iter().any(is));
        forms.get_key_value(word).or_else(loosely).map(|(name, form)| (name.as_str(), form))
    }
}

impl Call {
    /// The position among `keys` of the argument at `position`.
    pub fn key_of(&self, position: usize) -> Option<usize> {
        let last = self.keys.len().checked_sub(1)?;
        (position <= last || self.keys[last].field.list).then_some(position.min(last))
    }
}
