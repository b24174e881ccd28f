//! What a game is, and which games a run knows.

use std::ops::Range;
use std::sync::Arc;

use modpacker_format::{Error, Layers};

use crate::adding::{Addable, Addition, Request};
use crate::schema::Schema;
use crate::syntax::{Document, Syntax};
use crate::{Compiled, Context, Finding, Piece, Reading, Rule, TextSyntax};

/// Some lines of a file.
pub struct Part<'a> {
    /// The whole file.
    pub text: Piece<'a>,
    pub lines: Range<usize>,
    /// What the file's first line was read as.
    pub starts_in: &'static str,
}

pub trait Game: Send + Sync {
    fn schema(&self) -> &Schema;

    /// Its own rules. Those of this crate hold too.
    fn rules(&self) -> Vec<&'static Rule>;

    /// How strongly a file speaks for this game, given its path and the start of its text:
    /// 0 not at all, 1 faintly, 10 it is one of this game's files, 1000 it settles the matter.
    fn recognise(&self, path: &str, head: &str) -> u32;

    /// Reads a mod, and has [`conclude`](crate::conclude) finish what was read.
    fn compile(&self, context: &Context) -> Compiled;

    /// Reads a few lines without the rest of the mod, as far as they can be judged so. `None` where
    /// they cannot, or where the game has no need to.
    fn read_part(&self, _context: &Context, _part: &Part) -> Option<Reading> {
        None
    }

    /// Which of its own rules a mod's pack breaks, given the layers before it and with it.
    fn rules_broken_by_pack(&self, _layers: [&Layers; 2]) -> Result<Vec<Finding<()>>, Error> {
        Ok(Vec::new())
    }

    /// Says what the words of a file are. Those outside `wanted` may be left out.
    fn syntax<'s>(&'s self, document: &Document<'_, 's>) -> Syntax<'s>;

    /// The kinds of record that it can write.
    fn addable(&self) -> Vec<Addable<'_>> {
        Vec::new()
    }

    /// Writes records of one of those kinds, as the modder would. The error says why it cannot.
    fn add(&self, _request: &Request) -> Result<Addition, String> {
        Ok(Addition::default())
    }

    /// `None` unless a translated release has the translations in the game's own files.
    fn text_syntax(&self) -> Option<TextSyntax> {
        None
    }

    /// As `--game` spells it.
    fn name(&self) -> &'static str {
        self.schema().name
    }
}

/// The games that a run knows, in the order that the manual lists them. A front end makes it, and
/// everything else is given it.
#[derive(Clone, Default)]
pub struct Registry(Vec<Arc<dyn Game>>);

impl Registry {
    pub fn new(games: Vec<Arc<dyn Game>>) -> Self {
        Self(games)
    }

    pub fn all(&self) -> &[Arc<dyn Game>] {
        &self.0
    }

    /// What `--game` takes.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|game| game.name()).collect()
    }

    /// The game that `--game` calls `name`.
    pub fn get(&self, name: &str) -> Option<Arc<dyn Game>> {
        self.0.iter().find(|game| game.name() == name).cloned()
    }
}
