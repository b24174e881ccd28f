//! Text in, records and findings out. Internal to modpacker: this API changes without notice.
//!
//! Nothing here touches the disk: a game sees its mod through [`Folder`]. `shared` knows no game,
//! and no game knows another.

mod shared;

mod frosthaven;
mod heartwood;

pub use shared::{
    Compiled, Content, Context, Encoding, Entry, FileId, Finding, Findings, Fix, Folder, Format,
    Game, LeftOut, Link, Loader, MAX_TEXT, Neighbours, Record, Rule, Source, Span, Suggester, fold,
    is_text, nearest, plural, rules, shown,
};

/// Every game, in the order that the manual lists them.
#[rustfmt::skip]
pub static GAMES: &[&Game] = &[
    &heartwood::GAME,
    &frosthaven::GAME,
];

/// The game that `--game` calls `name`.
pub fn game(name: &str) -> Option<&'static Game> {
    GAMES.iter().copied().find(|game| game.name == name)
}
