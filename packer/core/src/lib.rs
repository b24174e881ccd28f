//! What every game is made of: sources, findings, schemas, records, and the resolver of names.
//! Internal to modpacker: this API changes without notice.
//!
//! Nothing here knows a game or touches the disk. A [`Game`] sees its mod through a [`Folder`].

pub mod adding;
mod assets;
mod changes;
pub mod checks;
mod conclude;
mod content;
mod context;
mod damage;
mod draft;
pub mod duplicates;
mod edit;
mod finding;
mod findings;
mod folder;
mod game;
mod hero;
pub mod index;
pub mod intern;
pub mod keys;
mod languages;
mod limits;
mod memo;
mod mentions;
mod names;
mod piece;
mod reading;
mod record;
mod records;
mod resolve;
mod resolved;
pub mod rules;
pub mod scalar;
pub mod schema;
mod sheets;
mod signature;
mod sorting;
mod source;
pub mod spelling;
mod sprites;
mod stored;
mod suggest;
pub mod syntax;
mod texts;
pub mod tree;
mod words;

pub use changes::{Below, Changes, FilesBelow, WrittenAt};
pub use conclude::{Compiled, Logic, Scripts, conclude, conclude_part};
pub use content::{Alpha, Content, Format, is_rare_picture};
pub use context::{Context, ExternalRecords};
pub use damage::Damage;
pub use draft::Draft;
pub use edit::{Edit, as_saved, edited, edited_in};
pub use finding::{Cascade, CascadeHint, Finding, Fix, Rule};
pub use findings::{Findings, MAX_PER_RULE};
pub use folder::{Entry, Folder, LeftOut, Loader};
pub use game::{Game, Part, Registry};
pub use hero::Hero;
pub use index::{Link, Name, Occurrence, Spelling};
pub use languages::{PSEUDO, known_language_code, language_code, language_name};
pub use limits::MAX_TEXT;
pub use memo::Memo;
pub use mentions::{Mention, MentionWriter, Mentions, RefField};
pub use names::{fold, has_extension, is_for_people, is_po_file, loose, stem};
pub use piece::{FileId, Piece, Span, char_at, is_blank};
pub use reading::{Absent, Definition, IncludedAgain, Reading, Recovery};
pub use record::{FileUse, Lookup, Record, Reference};
pub use records::Records;
pub use resolved::Resolved;
pub use schema::Key;
pub use sheets::Cell;
pub use signature::Signatures;
pub use source::{
    CodePage, Encoding, Source, Verbatim, code_page, is_text, po_charset, xml_encoding,
};
pub use sprites::{Animation, Frame, Slice, Sprites, Tag, Trimmed, frame_id};
pub use stored::{RowWriter, StoredRecord, encode_block, encode_block_of_maps};
pub use suggest::{Suggester, nearest};
pub use texts::{Embed, SheetTranslation, Text, TextStorage, TextSyntax, Texts, too_long};
pub use words::{
    capitalised, counted, one_of, path_word, plural, shell_word, shortened, shown, singular, size,
    slashed, with_article,
};
