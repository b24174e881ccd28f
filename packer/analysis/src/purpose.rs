//! What a mod is opened for, which decides how much of it is kept.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Its findings, and a release. Where nothing has changed, the findings come from the cache.
    Check,
    /// The same again and again.
    Watch,
    /// Questions about its names.
    Query,
    /// The same while it changes.
    Edit,
    /// All that can be kept: its names, and its scripts with all that they show.
    Play,
}

impl Purpose {
    /// Whether the next analysis parses only what has changed.
    pub fn keeps_parses(self) -> bool {
        matches!(self, Self::Watch | Self::Edit)
    }

    pub(crate) fn keeps_index(self) -> bool {
        matches!(self, Self::Query | Self::Edit | Self::Play)
    }
}
