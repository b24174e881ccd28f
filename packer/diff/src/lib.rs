//! What changed between two releases, in the game's own terms. Internal to modpacker: this API
//! changes without notice. Nothing here touches the disk.

mod breaking;
mod compare;
mod fields;
mod files;
mod for_mods;
mod groups;
mod languages;
mod large_tables;
mod layered;
pub mod line_diff;
mod loading;
mod markdown;
mod model;
mod moves;
mod note;
mod of_analysis;
mod of_pack;
mod of_zip;
mod records;
mod release;
mod renames;
mod scripts;
mod titles;
mod version;

pub use compare::{diff, why_no_note, why_only_files};
pub use groups::{Detail, Group};
pub use markdown::markdown;
pub use model::{
    Breaking, Bump, Change, ChangedFile, ChangedTable, Diff, FieldChange, Files, LanguageChange,
    RecordChange, Renamed, Side, SizedFile, User, title,
};
pub use note::{NoteFormat, change_note};
pub use of_analysis::{game_of, release_of};
pub use of_pack::workspace_of_pack;
pub use of_zip::{Counterpart, ZippedMod, mods_of_zip};
pub use release::{Records, Release};
