//! Text in; records, an index of names and findings out. Internal to modpacker: this API changes
//! without notice.
//!
//! Nothing here touches the disk: a game sees its mod through [`Folder`]. `shared` knows no game,
//! and no game knows another.

mod shared;

mod centauri;
mod frosthaven;
mod heartwood;
mod heroquest;
pub mod own;
mod well_of_souls;

pub use shared::{
    Alpha, Cascade, Cell, CodePage, Compiled, Content, Context, Damage, Edit, Encoding, Entry,
    FileId, Finding, Findings, Fix, Folder, Format, Game, Key, LeftOut, Link, Loader, MAX_TEXT,
    Memo, Name, Neighbours, Occurrence, Rule, Signatures, Source, Span, Spelling, StoredRecord,
    Suggester, a, as_saved, code_page, edited, encode_block, flow, fold, index, is_for_people,
    is_text, nearest, play, plural, rules, shortened, shown, size, syntax,
};

/// The games that a run knows. It starts with those that are built in.
#[derive(Clone)]
pub struct Registry(Vec<&'static Game>);

impl Default for Registry {
    /// In the order that the manual lists them.
    fn default() -> Self {
        Self(vec![
            &heartwood::GAME,
            &well_of_souls::GAME,
            &frosthaven::GAME,
            &centauri::GAME,
            &heroquest::GAME,
            &own::FILES_ONLY,
        ])
    }
}

impl Registry {
    /// Adds a game for the rest of the process: records and findings borrow from it for good.
    pub fn add(&mut self, game: Game) -> &'static Game {
        let game = Box::leak(Box::new(game));
        self.0.retain(|known| known.name != game.name);
        self.0.push(game);
        game
    }

    pub fn all(&self) -> &[&'static Game] {
        &self.0
    }

    /// What `--game` takes.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|game| game.name).collect()
    }

    /// The game that `--game` calls `name`.
    pub fn get(&self, name: &str) -> Option<&'static Game> {
        self.0.iter().copied().find(|game| game.name == name)
    }
}
