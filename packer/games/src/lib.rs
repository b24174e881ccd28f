//! Text in, records and findings out. Internal to modpacker: this API changes without notice.
//!
//! Nothing here touches the disk: a game sees its mod through [`Folder`]. `shared` knows no game,
//! and no game knows another.

mod shared;

mod centauri;
mod frosthaven;
mod heartwood;
mod heroquest;
mod well_of_souls;

pub use shared::{
    CodePage, Compiled, Content, Context, Damage, Edit, Encoding, Entry, FileId, Finding, Findings,
    Fix, Folder, Format, Game, LeftOut, Link, Loader, MAX_TEXT, Neighbours, Record, Rule, Source,
    Span, Suggester, code_page, edited, fold, is_for_people, is_text, nearest, plural, rules,
    shown, size,
};

/// Every game, in the order that the manual lists them.
#[rustfmt::skip]
pub static GAMES: &[&Game] = &[
    &heartwood::GAME,
    &well_of_souls::GAME,
    &frosthaven::GAME,
    &centauri::GAME,
    &heroquest::GAME,
];

/// What `--game` takes.
pub fn names() -> Vec<&'static str> {
    GAMES.iter().map(|game| game.name).collect()
}

/// The game that `--game` calls `name`.
pub fn game(name: &str) -> Option<&'static Game> {
    GAMES.iter().copied().find(|game| game.name == name)
}
