//! Who reads a finding. Only a game's maker can follow advice about the game file.

use modpacker_core::Context;

#[derive(Clone, Copy)]
pub(crate) enum Author {
    Maker,
    Modder,
}

impl Author {
    pub(crate) fn of(context: &Context) -> Self {
        if context.below.is_some() { Self::Modder } else { Self::Maker }
    }

    pub(crate) fn advice<'a>(self, for_maker: &'a str, for_modder: &'a str) -> &'a str {
        match self {
            Self::Maker => for_maker,
            Self::Modder => for_modder,
        }
    }
}
