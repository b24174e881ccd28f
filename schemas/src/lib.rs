//! The tables, instructions and base-game ids of the five games, as data. Internal to modpacker:
//! this API changes without notice.
//!
//! A game is a folder beside this crate's `src`, which holds `game.toml`, `tables.toml`, `ids.toml`
//! and any number of vocabularies, and `starter.txt`, the mod that `modpacker new` makes.

use std::ops::Deref;
use std::sync::LazyLock;

use modpacker_core::schema::Schema;

/// A game's folder. It is loaded on first use, so a run pays for one game only.
pub struct Embedded {
    pub name: &'static str,
    schema: LazyLock<Schema>,
}

impl Deref for Embedded {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        &self.schema
    }
}

macro_rules! embed {
    ($constant:ident = $name:literal $(, $vocabulary:literal)*) => {
        embed!(@ $constant, $name, "game", "tables", "ids" $(, $vocabulary)*);
    };
    (@ $constant:ident, $name:literal, $($file:literal),*) => {
        pub static $constant: Embedded = Embedded {
            name: $name,
            schema: LazyLock::new(|| {
                let files = [$(($file, include_str!(concat!("../", $name, "/", $file, ".toml")))),*];
                Schema::load($name, &files, include_str!(concat!("../", $name, "/starter.txt")))
                    .unwrap_or_else(|faults| panic!("schemas/{}: {faults:?}", $name))
            }),
        };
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
