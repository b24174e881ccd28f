//! Every key of the config.

use modpacker_core::Registry;
use modpacker_core::keys::{Key, Section, Shape, key};
use serde_json::{Value as Json, json};

use super::model::{Level, VISIBILITIES};
use crate::rules;

pub(super) const CONFIG: Section = Section { noun: "config", keys: KEYS, required: &[] };
const INCLUDE: Section = Section { noun: "include", keys: INCLUDE_KEYS, required: &["from"] };
const WORKSHOP: Section = Section { noun: "workshop section", keys: WORKSHOP_KEYS, required: &[] };
const DEPENDENCY: Section = Section { noun: "dependency", keys: DEPENDENCY_KEYS, required: &[] };
const HERO: Section = Section { noun: "hero", keys: HERO_KEYS, required: &[] };
const LANGUAGE: Section = Section { noun: "language", keys: LANGUAGE_KEYS, required: &[] };
const IDS: Shape = Shape::List(&Shape::TextOrNumber);
const TEXTS: Shape = Shape::List(&Shape::Text);

const KEYS: &[Key] = &[
    key("game", Shape::Text, "A game's name, if the files do not show which game it is; or the path of a game file. For a mod of a game that loads packs: the game's title, or the path of its pack or its folder."),
    key("name", Shape::Text, "What the outputs are called. The default is the folder's name, or the one in the game's own files.").example("name = \"MyMod\""),
    key("version", Shape::TextOrNumber, "Part of the outputs' names.").example("version = \"0.1.0\""),
    key("encoding", Shape::Text, "The code page of text that is not Unicode.").example("encoding = \"windows-1251\""),
    key("members", TEXTS, "Makes this folder a repository of the mods that these patterns match. They inherit its settings."),
    key("exclude", TEXTS, "Patterns of files that are not shipped, in addition to dot files, backups and art sources.").example("exclude = [\"notes/**\"]"),
    key("executable", TEXTS, "Patterns of files that get the executable bit, in addition to `#!` scripts and programs for Linux and macOS."),
    key("game_version", Shape::Text, "The versions of the game's pack that this mod loads on, such as `>=1.2, <2`."),
    key("load_after", TEXTS, "The names of mods that a game should load before this one, if a player has them."),
    key("depends", Shape::List(&Shape::TextOrSection(&DEPENDENCY)), "Folders or packs whose ids may be used here. Their files are not shipped.").example("depends = [\"../Commons\"]"),
    key("include", Shape::OneOrMany(&Shape::Section(&INCLUDE)), "Files from elsewhere, shipped as if they were in the mod.").example("[[include]]\nfrom = \"../common-art\"\nto = \"art/shared\""),
    key("files", Shape::Each(&Shape::Text), "What each file is, by path or pattern, if its content does not show that.").example("[files]\n\"story-notes.txt\" = \"text\""),
    key("known", Shape::Each(&IDS), "More ids of the base game, by kind. A function or an instruction may list its arguments: `has_item(item)`."),
    key("rules", Shape::Each(&Shape::Word(&Level::WORDS, &[])), "A rule's level: allow, warn or deny. `modpacker explain` lists the rules.").example("[rules]\nunknown-field = \"deny\""),
    key("heroes", Shape::Each(&Shape::Section(&HERO)), "Heroes to play the scripts with, by name."),
    key("workshop", Shape::Section(&WORKSHOP), "For uploads with steamcmd.").example("[workshop]\napp_id = 0\nitem_id = 0"),
    key("languages", Shape::Each(&Shape::Section(&LANGUAGE)), "What each release of `pack --lang` has of its own, by its language's code."),
];

const LANGUAGE_KEYS: &[Key] = &[
    key(
        "encoding",
        Shape::Text,
        "For Well of Souls, the code page of its translations. The default is the mod's own, or else windows-1252.",
    ),
    key("item_id", Shape::TextOrNumber, "The number of its own Workshop item."),
    key("title", Shape::Text, "That item's title, if not the original's."),
    key("description", Shape::Text, "That item's description, if not the original's."),
];

const DEPENDENCY_KEYS: &[Key] = &[
    key("name", Shape::Text, "The mod's name, by which its folder or its pack is found."),
    key("path", Shape::Text, "Its folder or its pack, in the place of `name`."),
    key("version", Shape::Text, "The versions of it that will do, such as `>=1.2, <2`."),
    key(
        "optional",
        Shape::Flag,
        "A player need not have it. The changes to its records are then left out.",
    ),
];

const HERO_KEYS: &[Key] = &[
    key("level", Shape::Count, "The hero's level."),
    key("class", Shape::Count, "The number of the hero's class."),
    key("gold", Shape::Count, "The hero's money."),
    key(
        "items",
        IDS,
        "The ids of the hero's items. In Well of Souls, `\"12.3\"` is three of item 12.",
    ),
    key("tokens", IDS, "The hero's tokens."),
    key("spells", IDS, "The spells that the hero knows."),
    key("trophies", IDS, "The hero's trophies."),
    key(
        "set",
        Shape::Each(&Shape::Any),
        "Variables, cookies, and values that only the game knows, as `play --set` takes them.",
    ),
];

const INCLUDE_KEYS: &[Key] = &[
    key("from", Shape::Text, "A folder or a file."),
    key("to", Shape::Text, "Where it goes in the mod. The default is the root."),
    key("only", TEXTS, "Patterns of the files to take, relative to `from`."),
];

const WORKSHOP_KEYS: &[Key] = &[
    key("app_id", Shape::TextOrNumber, "The number in the address of the game's store page."),
    key("item_id", Shape::TextOrNumber, "The number in the address of the mod's Workshop page."),
    key("title", Shape::Text, "Up to 128 bytes."),
    key("description", Shape::Text, "Up to 7,999 bytes."),
    key(
        "visibility",
        Shape::TextOrNumber,
        "Who may see the item: a word, or Steam's number for it.",
    ),
];

/// With the words that the table of keys does not have, so that an editor can offer them.
pub(crate) fn json_schema(games: &Registry) -> Json {
    let mut schema = CONFIG.json_schema();
    schema["properties"]["game"]["anyOf"] =
        json!([{"enum": games.names()}, {"pattern": "[./\\\\]"}]);

    let of_rules = &mut schema["properties"]["rules"];
    // A game file may state more.
    of_rules["additionalProperties"] = json!({"enum": Level::WORDS});
    for (rule, _) in rules::every(games) {
        of_rules["properties"][rule.name] =
            json!({"enum": Level::WORDS, "description": rule.explanation().0});
    }

    let visibilities =
        VISIBILITIES.map(Json::from).into_iter().chain((0..VISIBILITIES.len()).map(Json::from));
    schema["definitions"]["workshop_section"]["properties"]["visibility"]["enum"] =
        visibilities.collect();
    schema
}

/// The config of a new mod. The keys that it does not set stand in comments.
pub fn starter(game: &str, with_version: bool) -> String {
    let mut text = format!(
        "# Settings for modpacker. Every line is optional, and this file is never shipped.\ngame = {}\n",
        Json::from(game)
    );
    for key in KEYS.iter().filter(|key| !key.example.is_empty()) {
        let comment = if with_version && key.name == "version" { "" } else { "# " };
        let mut lines = key.example.lines().map(|line| format!("{comment}{line}"));
        let gap = if key.example.starts_with('[') { "\n" } else { "" };
        text += &format!("{gap}{:31} # {}\n", lines.next().unwrap_or_default(), key.doc);
        text.extend(lines.map(|line| line + "\n"));
    }
    text
}
