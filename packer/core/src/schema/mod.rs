//! What is known of a game as data: its tables and their fields, its instructions, and the ids of
//! the base game.

mod field;
mod game_file;
mod load;
mod model;
mod scripts;
mod table;

pub use field::{Field, Grammar, Media, Role, Type};
pub use game_file::{Atlas, FRAMES, GameFile, TableSource};
pub use load::Fault;
pub use model::{ByName, FieldSet, Form, IdList, Schema, Settings, Severity, Vocabulary};
pub use scripts::{Effect, Flow, Scripts};
pub use table::Table;
