//! What a schema may say about a game as a whole.

use std::collections::BTreeMap;

use std::sync::OnceLock;

use indexmap::IndexMap;
use modpacker_format::Value;
use serde::{Deserialize, Serialize};

use super::game_file::GameFile;
use super::scripts::{Effect, Flow, ScriptSettings};
use super::table::Table;
use super::{Field, FieldSpec, TypeName};
use crate::words::plural_of;
use crate::{counted, singular};

/// All that is known of one game as data.
#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    pub settings: Settings,
    pub tables: ByName<Table>,
    /// What the base game defines, by kind. A kind may be a table, or something that no mod defines.
    pub ids: ByName<IdList>,
    pub vocabularies: ByName<Vocabulary>,
    /// `None` for a game that is built in.
    pub game_file: Option<GameFile>,
    pub starter: &'static str,
    pub argument_types: OnceLock<FieldSet>,
}

impl Schema {
    pub(super) fn name_tables(&mut self) {
        for (name, table) in &mut self.tables {
            table.name = crate::intern::name(name);
        }
    }

    /// The paths and texts of a new mod. `{{name}}` and `{{guid:N}}` are still to be filled in.
    pub fn starter(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.starter.split("=== ").filter_map(|file| file.split_once('\n'))
    }

    /// What a modder calls one id of `kind`, which names a table or an id list.
    pub fn noun<'a>(&'a self, kind: &'a str) -> &'a str {
        let table = self.tables.get(kind).map(|table| table.noun.as_str());
        table.or_else(|| self.ids.get(kind)?.noun.as_deref()).unwrap_or(kind)
    }

    /// What a modder calls several. The words of a game file may be of any language, so their
    /// plural is never made up: it is the table's name, or "research records".
    pub fn plural_noun(&self, kind: &str) -> String {
        let noun = self.noun(kind);
        let is_users =
            self.game_file.is_some() && self.tables.get(kind).is_some_and(|it| !it.is_of_atlases());
        if !is_users {
            return plural_of(noun);
        }

        let name = kind.replace(['_', '-'], " ");
        if name != noun && singular(&name) == noun { name } else { format!("{noun} records") }
    }

    /// "1 frog", "3 frogs".
    pub fn counted(&self, kind: &str, count: usize) -> String {
        counted(count, self.noun(kind), &self.plural_noun(kind))
    }

    /// What a modder calls one id of any of `kinds`: "frog or toad".
    pub fn nouns(&self, kinds: &[String]) -> String {
        Vec::from_iter(kinds.iter().map(|kind| self.noun(kind))).join(" or ")
    }

    /// The one kind `name`, in the shape of [`Field::to`].
    ///
    /// # Panics
    /// If the schema has no such table or id list, which is a fault in the game's code.
    pub fn kind(&self, name: &str) -> &[String] {
        let table = self.tables.get_key_value(name).map(|(kind, _)| kind);
        let kind = table.or_else(|| Some(self.ids.get_key_value(name)?.0));
        std::slice::from_ref(kind.unwrap_or_else(|| panic!("the schema has no kind `{name}`")))
    }

    /// What `[known]` may call the type of an argument: a plain type, or the noun of a kind of id.
    pub fn argument_types(&self) -> &FieldSet {
        self.argument_types.get_or_init(|| {
            let field = |ty, to: &[&str], doc: &str| {
                let to = to.iter().map(|kind| kind.to_string()).collect();
                FieldSpec { ty, to, required: true, doc: doc.into(), ..FieldSpec::default() }
                    .into_field()
            };
            let plain = [
                ("int", field(TypeName::Int, &[], "A whole number.")),
                ("text", field(TypeName::Text, &[], "A text.")),
                ("any", field(TypeName::Data, &[], "Any value.")),
            ];
            let ids =
                self.kinds().map(|kind| (self.noun(kind), field(TypeName::Ref, &[kind], "An id.")));
            plain.into_iter().chain(ids).map(|(name, field)| (name.into(), field)).collect()
        })
    }

    /// Every kind of id: the keys that `[known]` takes.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        let lists = self.ids.keys().filter(|kind| !self.tables.contains_key(*kind));
        self.tables.keys().chain(lists).map(String::as_str)
    }
}

/// `game.toml`: how the game's mods are handled as a whole.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: String,
    /// Raise it, once released, with any change that gives the same sources other records.
    pub version: u32,
    /// What `[files]` may call a text file, besides `text`.
    #[serde(default)]
    pub file_kinds: Vec<String>,
    /// Globs of files that this game's mods never ship.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// The game uploads from a `steam_uploads` folder, so every mod gets a bundle.
    #[serde(default)]
    pub workshop: bool,
    /// Decode JPEG, BMP and GIF in full. Otherwise their structure is checked; PNG is always decoded.
    #[serde(default)]
    pub decode_pictures: bool,
    /// The game's code loads files that no record names, in formats of its own choosing.
    #[serde(default)]
    pub loads_any_file: bool,
    /// How bad a broken picture or sound is where something uses it: an error unless given.
    pub broken_assets: Option<Severity>,
    /// An empty sound file is a way to get silence.
    #[serde(default)]
    pub empty_audio_is_silence: bool,
    /// Extensions of the files in which zero bytes throughout are an empty list.
    #[serde(default)]
    pub may_be_zeros: Vec<String>,
    /// The folders whose bitmaps the game draws without the colour of their top left pixel.
    #[serde(default)]
    pub colour_key_folders: Vec<String>,
    /// The tables in `--base` are read, and their ids resolve. Otherwise only its files count.
    #[serde(default)]
    pub base_has_tables: bool,
    /// The game plays one mod at a time, so only those that are parts of another can clash.
    #[serde(default)]
    pub mods_stand_alone: bool,
    /// Versions are decimal numbers, such as 1.381, and not semver.
    #[serde(default)]
    pub decimal_version: bool,
    /// A file that the game itself rewrites for each release.
    pub version_file: Option<String>,
    /// Where ids are written bare: the signs that `rename` allows in one, besides letters and digits.
    pub id_signs: Option<String>,
    /// The table whose records the game takes from the clipboard. The `script` of each is its whole text.
    pub pasted: Option<String>,
    pub scripts: Option<ScriptSettings>,
    /// By rule, the severities that its findings have in this game, where they are not the rule's own.
    #[serde(default)]
    pub severities: BTreeMap<String, Vec<Severity>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    /// The most serious first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// Fields by name, in the order that the schema gives them.
pub type FieldSet = ByName<Field>;

/// A map in the order of its file. Readers look names up in these for every word that they read.
pub type ByName<T> = IndexMap<String, T, foldhash::fast::FixedState>;

/// Ids that the base game defines. The forms of a vocabulary of the same name count among them.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdList {
    /// Where the list comes from, and what it lacks.
    pub doc: String,
    /// Needed where the kind is no table.
    pub noun: Option<String>,
    /// The source lists them all. An id that a partial list lacks is reported once, not at each use.
    pub whole: bool,
    #[serde(default)]
    pub ignore_case: bool,
    /// How bad an unknown id is, where that differs from its rule.
    pub severity: Option<Severity>,
    #[serde(default)]
    pub ids: Vec<String>,
    /// The list has next to none of them, so an id that it lacks is a note, unless it is near another.
    #[serde(default)]
    pub mostly_unlisted: bool,
    /// Those of `ids` that a source only uses in an example. They are the ground of no error.
    #[serde(default)]
    pub inferred: Vec<String>,
    /// Ids that follow a pattern but stand in no source. Using one is a note.
    #[serde(default)]
    pub guessed: Vec<String>,
    /// What is known of some of `ids`, beyond that they exist.
    #[serde(default)]
    facts: Vec<Facts>,
}

impl IdList {
    /// What the base game's record `id` has in `field`, if that is known.
    pub fn fact(&self, id: &str, field: &str) -> Option<&Value> {
        let mut about_it = self.facts.iter().filter(|facts| facts.ids.iter().any(|it| it == id));
        about_it.find_map(|facts| facts.fields.get(field))
    }
}

/// Fields that several of the base game's records have alike.
#[derive(Debug, Deserialize)]
struct Facts {
    ids: Vec<String>,
    #[serde(flatten)]
    fields: ByName<Value>,
}

/// Named things with fields that are no tables: instructions, functions, event types.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub title: String,
    pub doc: String,
    pub forms: ByName<Form>,
}

impl Vocabulary {
    /// Whether its forms are written with arguments, as functions are.
    pub(crate) fn takes_arguments(&self) -> bool {
        self.forms.values().any(|form| !form.fields.is_empty())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub doc: String,
    /// A class that the vocabulary's `doc` explains.
    pub kind: Option<String>,
    /// For a shorthand, the long form that it stands for.
    pub means: Option<String>,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// No source states it, so it is the ground of no error.
    #[serde(default)]
    pub inferred: bool,
    pub flow: Option<Flow>,
    pub effect: Option<Effect>,
    /// What it works out, such as `+`, where the shared flow graph has an operator for that.
    pub operator: Option<String>,
    /// What it gives an amount of, such as `gold`.
    pub gives: Option<String>,
    /// Its arguments or parameters.
    #[serde(default)]
    pub fields: FieldSet,
}
