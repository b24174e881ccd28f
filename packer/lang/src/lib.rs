//! Translations. Internal to modpacker: this API changes without notice.
//!
//! A game finds its [`Texts`](modpacker_core::Texts). Each distinct one is a message, which
//! `pairing` matches with an entry of `lang/LANG.po`. [`check`] and [`update`] share that match, so
//! an update never changes which translations are used.

mod check;
mod files;
mod language;
mod messages;
mod pairing;
mod placeholders;
mod plural;
mod po;
mod project;
mod pseudo;
mod release;
pub mod rules;
mod update;

pub use self::check::{Translations, check};
pub use self::files::{is_compiled_language, language_of_file, language_of_path};
pub use self::language::{Language, Progress, Todo, TranslationEntry};
pub use self::project::Project;
pub use self::update::{Update, update};
