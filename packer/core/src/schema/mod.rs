//! What is known of a game as data: its tables and their fields, its instructions, and the ids of
//! the base game.

mod field;
mod game_file;
mod load;
mod model;
mod named;
mod role;
mod scripts;
mod spec;
mod table;
mod types;

pub use field::{Field, Grammar, Key};
pub use modpacker_format::internal::{ANIMATIONS, FRAMES};

pub use game_file::{
    Atlas, ChangeWord, GameFile, MapLayout, Modding, NamedId, Sheet, Shipping, TableSource,
    TranslationSettings,
};
pub use load::Fault;
pub use model::{ByName, FieldSet, Form, IdList, Schema, Settings, Severity, Vocabulary};
pub use named::Types;
pub use role::Role;
pub use scripts::{Effect, Flow, ScriptSettings};
pub use spec::FieldSpec;
pub use table::{DefaultValue, Storage, Table, VersionFields};
pub use types::{FileType, Limits, List, Map, Media, Pattern, Ref, Tuple, Type, TypeName, Union};
