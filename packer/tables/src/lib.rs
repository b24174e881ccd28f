//! Games that a game file describes. Internal to modpacker: this API changes without notice.
//!
//! A table's file goes through four stages, and only `infer` guesses:
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `parse` | Bytes | Rows of cells, or a tree |
//! | `select` | Those | The records of each table, as they are written |
//! | `bind` | A record | Its fields, typed. Nothing is filled in. |
//! | `finish` | Those | A row, with its id and its defaults |

mod bind;
mod codegen;
mod editing;
mod finish;
mod frames;
mod game;
mod game_file;
mod infer;
mod names;
mod parse;
mod rows;
mod select;
mod shape;
mod table_file;
mod whole_mod;

pub use self::codegen::codegen;
pub use self::game::{files_only, without_tables};
pub use self::game_file::{json_schema, load};
pub use self::infer::{Inferred, Rejected, infer};
pub use self::parse::{is_table_file, why_not_shipped};
pub use self::shape::shape;
