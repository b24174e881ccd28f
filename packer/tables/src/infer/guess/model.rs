//! What is guessed of a game.

use std::collections::BTreeMap;

use modpacker_core::schema::{Media, TypeName};

use crate::infer::inheritance::ChangeWords;
use crate::infer::tables::JoinedTable;

pub(crate) struct Game<'t> {
    pub tables: Vec<(&'t JoinedTable<'t>, Fields)>,
    /// The groups and unions of all trees, each with the name of the field that first had it.
    pub shapes: Vec<(String, Guess)>,
    pub words: ChangeWords,
}

pub(crate) type Fields = Vec<(String, Guess)>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Guess {
    pub ty: GuessedType,
    pub required: bool,
    pub nullable: bool,
    /// Its texts are written as people write.
    pub is_prose: bool,
    pub translate: bool,
    /// For whoever edits the game file.
    pub remark: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum GuessedType {
    Plain(TypeName),
    /// With the number of its values.
    Data(usize),
    /// Still to be told whether they are ids, choices or just what they are.
    Words(Box<Words>),
    /// An element of XML that some records have, always empty.
    Flag,
    Pattern(String),
    Choice(Vec<String>),
    Ref {
        to: Vec<String>,
        words: Vec<String>,
    },
    File {
        media: Option<Media>,
        folder: Option<String>,
    },
    List(Box<Guess>),
    /// Its key and its value.
    Map(Box<[Guess; 2]>),
    Tuple {
        parts: Vec<Guess>,
        min_len: usize,
    },
    Either(Vec<Guess>),
    Group(Fields),
    /// A variant that holds nothing is a group without fields.
    Union {
        tag: Option<String>,
        variants: Fields,
    },
    /// A position in [`Game::shapes`].
    Shape(usize),
}

impl Default for GuessedType {
    fn default() -> Self {
        Self::Data(0)
    }
}

/// Whole numbers, or short texts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Words {
    /// How often each stands.
    pub counts: BTreeMap<String, usize>,
    pub is_number: bool,
    /// Their format shows that they are the names of variants.
    pub is_enum: bool,
    pub is_key: bool,
    pub is_in_grid: bool,
}

impl From<GuessedType> for Guess {
    fn from(ty: GuessedType) -> Self {
        Self { ty, ..Self::default() }
    }
}

impl GuessedType {
    /// The guesses that it is made of, each with its name if it has one.
    pub(crate) fn inner(&self) -> Vec<(Option<&str>, &Guess)> {
        match self {
            Self::List(item) => vec![(None, item)],
            Self::Map(parts) => parts.iter().map(|part| (None, part)).collect(),
            Self::Tuple { parts, .. } | Self::Either(parts) => {
                parts.iter().map(|part| (None, part)).collect()
            }
            Self::Group(fields) | Self::Union { variants: fields, .. } => {
                fields.iter().map(|(name, it)| (Some(&**name), it)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn inner_mut(&mut self) -> Vec<(Option<&str>, &mut Guess)> {
        match self {
            Self::List(item) => vec![(None, item)],
            Self::Map(parts) => parts.iter_mut().map(|part| (None, part)).collect(),
            Self::Tuple { parts, .. } | Self::Either(parts) => {
                parts.iter_mut().map(|part| (None, part)).collect()
            }
            Self::Group(fields) | Self::Union { variants: fields, .. } => {
                fields.iter_mut().map(|(name, it)| (Some(&**name), it)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Game<'_> {
    pub(crate) fn resolve<'g>(&'g self, ty: &'g GuessedType) -> &'g GuessedType {
        if let GuessedType::Shape(shape) = ty { &self.shapes[*shape].1.ty } else { ty }
    }

    /// Every guess that a table leads to. Those within a shape come once.
    pub(crate) fn reached(&self) -> Vec<&Guess> {
        let mut is_seen = vec![false; self.shapes.len()];
        let mut all = Vec::from_iter(
            self.tables.iter().flat_map(|(_, fields)| fields).map(|(_, guess)| guess),
        );
        let mut next = 0;
        while let Some(&guess) = all.get(next) {
            next += 1;
            match guess.ty {
                GuessedType::Shape(shape) if !std::mem::replace(&mut is_seen[shape], true) => {
                    all.push(&self.shapes[shape].1)
                }
                _ => all.extend(guess.ty.inner().into_iter().map(|(_, inner)| inner)),
            }
        }
        all
    }

    pub(crate) fn count_untyped(&self) -> usize {
        let count = |guess: &Guess| if let GuessedType::Data(count) = guess.ty { count } else { 0 };
        self.reached().into_iter().map(count).sum()
    }
}
