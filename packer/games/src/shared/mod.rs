//! What every game is made of. Nothing in this folder knows a game's name.

mod accidents;
mod allowance;
mod assets;
mod content;
mod draft;
mod edit;
mod finding;
mod folder;
mod game;
mod piece;
mod record;
mod resolve;
pub mod rules;
mod source;
pub(crate) mod spelling;
mod suggest;
mod words;

pub use allowance::MAX_TEXT;
pub use content::{Content, Damage, Format};
pub(crate) use draft::{Draft, Key};
pub use edit::{Edit, edited};
pub use finding::{Finding, Findings, Fix, Rule};
pub use folder::{Entry, Folder, LeftOut, Loader, fold, is_for_people};
pub(crate) use game::Reading;
pub use game::{Compiled, Context, Game, Neighbours};
pub use piece::{FileId, Span};
pub(crate) use piece::{Piece, is_blank};
pub(crate) use record::{FileUse, Lookup, Reference};
pub use record::{Link, Record};
pub(crate) use source::xml_encoding;
pub use source::{CodePage, Encoding, Source, code_page, is_text};
pub use suggest::{Suggester, nearest};
pub(crate) use words::{a, make_known, one_of};
pub use words::{plural, shown, size};
