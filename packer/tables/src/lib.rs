//! Games that a game file describes. Internal to modpacker: this API changes without notice.
//!
//! A table's file goes through these stages, and only `infer` guesses:
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `parse` | Bytes | Rows of cells, or a tree |
//! | `select` | Those | The records of each table, as they are written |
//! | `bind` | A record | Its fields, typed |
//! | `inherit` | Those, and its parent's or the game's | Its fields, merged |
//! | `finish` | Those | A row, with its id and its defaults |
//! | `checks` | The rows of all tables | Findings of `acyclic`, and of the game file's rules |
//!
//! For the files of Tiled and LDtk, `maps` takes the place of the first two.

pub mod adding;
mod author;
mod bind;
mod builders;
mod checks;
pub mod codegen;
mod counts;
mod draft;
mod editing;
mod escape;
mod file_patterns;
mod finish;
mod frames;
mod game;
mod game_file;
mod infer;
mod inherit;
mod maps;
mod names;
mod numbering;
mod parse;
mod renaming;
mod rows;
mod select;
mod shape;
mod skipping;
mod table_file;
mod texts;
mod usage;
mod whole_mod;

pub use self::escape::escape_name;
pub use self::game::{files_only, without_tables};
pub use self::game_file::{json_schema, load};
pub use self::infer::{Addition, Inferred, Rejected, infer};
pub use self::maps::{LDTK_NOTICE, MAPS, linked_paths, may_be_map, relative, relink};
pub use self::parse::{is_map_file, is_table_file, reads_file, why_not_shipped};
pub use self::renaming::{Renaming, TextEdits, follow_file, follow_id, follow_rename, rename};
pub use self::shape::shape;
pub use self::skipping::{can_be_skipped, named_tables};
