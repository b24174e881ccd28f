//! A line of `quest.txt` or of a file that it includes.

use std::any::Any;
use std::ops::Deref;
use std::sync::OnceLock;

use crate::shared::Piece;

/// What a line was parsed to, and as a line of which section.
#[derive(Default)]
pub(super) struct Parsed(OnceLock<(&'static str, Box<dyn Any + Send + Sync>)>);

/// A line's parse, whether or not it is kept for the next time.
pub(super) enum Parse<'a, T> {
    Kept(&'a T),
    Fresh(Box<T>),
}

impl<T> Deref for Parse<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Kept(parse) => parse,
            Self::Fresh(parse) => parse,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub piece: Piece<'a>,
    /// It does so if it stands in `+SCENES`.
    pub opens_scene: bool,
    /// Where it may be needed again: its file is pasted more than once, or the world is being edited.
    pub parsed: Option<&'a Parsed>,
}

impl<'a> Deref for Line<'a> {
    type Target = Piece<'a>;

    fn deref(&self) -> &Piece<'a> {
        &self.piece
    }
}

impl<'a> Line<'a> {
    /// What `parse` makes of it as a line of `section`. Only the section tells a line's grammar.
    pub(super) fn parse<T: Any + Send + Sync>(
        self,
        section: &'static str,
        parse: impl Fn(Piece<'a>) -> T,
    ) -> Parse<'a, T> {
        let first = self
            .parsed
            .map(|parsed| parsed.0.get_or_init(|| (section, Box::new(parse(self.piece)))));
        match first
            .filter(|(earlier, _)| *earlier == section)
            .and_then(|(_, kept)| kept.downcast_ref())
        {
            Some(kept) => Parse::Kept(kept),
            None => Parse::Fresh(Box::new(parse(self.piece))),
        }
    }
}
