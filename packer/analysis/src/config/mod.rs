//! `modpacker.toml`: a mod's own, and the one that it inherits from a repository of many mods.

mod apply;
mod file;
mod globs;
mod keys;
mod known;
mod members;
mod model;
mod reader;

pub(crate) use self::apply::{assign_tables, declare_kinds, known_ids, only_used};
pub use self::file::find;
pub(crate) use self::file::with_plain_blanks;
pub(crate) use self::globs::{Globs, matches_any, matching};
pub(crate) use self::keys::json_schema;
pub use self::keys::starter;
pub(crate) use self::known::known_entries;
pub use self::known::known_entry;
pub(crate) use self::members::load;
pub use self::members::{has_mod_config, is_repository, members, names_a_game};
pub use self::model::{Config, Dependency, Include, Level, NamedGame, Setting, Workshop};
pub(crate) use self::reader::unknown;
