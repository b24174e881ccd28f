//! A line of `quest.txt` or of a file that it includes.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use crate::shared::Piece;

/// What a line was parsed to, and as a line of which section.
#[derive(Default)]
pub(super) struct Parsed(Mutex<Option<(&'static str, Arc<dyn Any + Send + Sync>)>>);

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub piece: Piece<'a>,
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
        parse: impl FnOnce(Piece<'a>) -> T,
    ) -> Arc<T> {
        let Some(parsed) = self.parsed else { return Arc::new(parse(self.piece)) };
        let mut kept = parsed.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = kept.as_ref().filter(|(earlier, _)| *earlier == section);
        earlier.and_then(|(_, result)| result.clone().downcast().ok()).unwrap_or_else(|| {
            let result = Arc::new(parse(self.piece));
            *kept = Some((section, result.clone()));
            result
        })
    }
}
