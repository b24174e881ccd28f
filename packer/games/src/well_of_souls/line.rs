//! A line of `quest.txt` or of a file that it includes.

use std::any::Any;
use std::ops::Deref;
use std::sync::OnceLock;

use modpacker_core::Piece;

/// What a line was parsed to, and as a line of which section.
#[derive(Default)]
pub(super) struct ParseCache(OnceLock<(&'static str, Box<dyn Any + Send + Sync>)>);

#[derive(Clone, Copy)]
pub(super) struct ScriptLine<'a> {
    pub piece: Piece<'a>,
    /// It does so if it stands in `+SCENES`.
    pub opens_scene: bool,
    /// Where it may be needed again: its file is pasted more than once, or the world is being edited.
    pub parsed: Option<&'a ParseCache>,
}

impl<'a> Deref for ScriptLine<'a> {
    type Target = Piece<'a>;

    fn deref(&self) -> &Piece<'a> {
        &self.piece
    }
}

impl<'a> ScriptLine<'a> {
    /// What `parse` makes of it as a line of `section`, which alone tells its grammar. `None` if
    /// nothing is kept for this line, or if it was first read in another section.
    pub(super) fn kept_parse<T: Any + Send + Sync>(
        self,
        section: &'static str,
        parse: impl FnOnce(Piece<'a>) -> T,
    ) -> Option<&'a T> {
        let (first, kept) = self.parsed?.0.get_or_init(|| (section, Box::new(parse(self.piece))));
        if *first == section { kept.downcast_ref() } else { None }
    }
}
