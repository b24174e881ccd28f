//! Each game's tables, instructions and base-game ids, as data. Internal to modpacker: this API
//! changes without notice.
//!
//! A game is a folder beside this crate's `src`, which holds `game.toml` ([`Settings`]),
//! `tables.toml` ([`Table`]s), `ids.toml` ([`IdList`]s) and any number of [`Vocabulary`] files,
//! and `starter.txt`, the mod that `modpacker new` makes.

mod field;
mod game_file;
mod load;
mod model;
mod scripts;
mod table;

use std::sync::LazyLock;

pub use field::{Field, Grammar, Media, Role, Type};
pub use game_file::{Atlas, FRAMES, GameFile, TableSource};
pub use load::Fault;
pub use model::{ByName, FieldSet, Form, IdList, Schema, Settings, Severity, Vocabulary};
pub use scripts::{Effect, Flow, Scripts};
pub use table::Table;

/// Embeds a game's folder. It is loaded on first use, so a run pays for one game only.
macro_rules! embed {
    ($constant:ident = $name:literal $(, $vocabulary:literal)*) => {
        embed!(@ $constant, $name, "game", "tables", "ids" $(, $vocabulary)*);
    };
    (@ $constant:ident, $name:literal, $($file:literal),*) => {
        pub static $constant: LazyLock<Schema> = LazyLock::new(|| {
            let files = [$(($file, include_str!(concat!("../", $name, "/", $file, ".toml")))),*];
            Schema::load($name, &files, include_str!(concat!("../", $name, "/starter.txt")))
                .unwrap_or_else(|faults| panic!("schemas/{}: {faults:?}", $name))
        });
    };
}

embed!(HEARTWOOD = "heartwood", "instructions", "functions", "variables");
embed!(
    WELL_OF_SOULS = "well-of-souls",
    "commands",
    "conditions",
    "objects",
    "item_classes",
    "cookies"
);
embed!(FROSTHAVEN = "frosthaven");
embed!(CENTAURI = "centauri", "event_types");
embed!(HEROQUEST = "heroquest", "keywords");

/// A game that has no tables.
pub static FILES: LazyLock<Schema> = LazyLock::new(|| {
    Schema::load("files", &[("game", include_str!("../files/game.toml"))], "")
        .unwrap_or_else(|faults| panic!("schemas/files: {faults:?}"))
});
