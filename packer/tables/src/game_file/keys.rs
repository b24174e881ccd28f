//! Every key of a game file.

use modpacker_core::keys::{Key, Section, Shape, key};
use modpacker_core::schema::{MapLayout, Modding, TypeName};

use crate::parse::TEXT_FORMATS;

pub(super) static GAME: Section = Section { noun: "game", keys: &GAME_KEYS, required: &[] };
static TABLE: Section =
    Section { noun: "table", keys: &TABLE_KEYS, required: &["files", "fields"] };
static ATLAS: Section = Section { noun: "atlas", keys: &ATLAS_KEYS, required: &[] };
static SHEET: Section = Section { noun: "sheet", keys: &SHEET_KEYS, required: &["grid"] };
static SHIPPING: Section =
    Section { noun: "section on shipping", keys: &SHIPPING_KEYS, required: &[] };
static FIELD: Section = Section { noun: "field", keys: &FIELD_KEYS, required: &["type"] };
static VARIANT: Section = Section { noun: "variant", keys: &FIELD_KEYS, required: &[] };
static RULE: Section = Section { noun: "rule", keys: &RULE_KEYS, required: &["name", "assert"] };
static CHANGES: Section = Section { noun: "list of words", keys: &CHANGE_KEYS, required: &[] };
static TRANSLATIONS: Section =
    Section { noun: "section on translations", keys: &TRANSLATION_KEYS, required: &[] };
static A_FIELD: Shape = Shape::Section(&FIELD);

const TEXTS: Shape = Shape::OneOrMany(&Shape::Text);
const MODS: Shape = Shape::Word(&Modding::WORDS, &[]);
const RENAMED: Shape = Shape::Each(&Shape::TextOrNumber);
const ROLES: [&str; 7] = ["gives", "sells", "drops", "takes", "tests", "fight", "mentions"];

pub(super) const OTHER_TYPE_NAMES: &[(&str, &str)] = &[
    ("text", "string str"),
    ("int", "integer long i32 i64 u8 u16 u32 u64"),
    ("number", "float double decimal f32 f64"),
    ("bool", "boolean"),
    ("choice", "enum"),
    ("ref", "reference id"),
    ("file", "path"),
    ("group", "object struct table"),
    ("list", "array vec"),
    ("map", "dict dictionary hashmap"),
    ("union", "variant oneof"),
    ("data", "any json"),
];
const OTHER_MEDIA_NAMES: &[(&str, &str)] =
    &[("picture", "image texture sprite"), ("audio", "sound music")];

static GAME_KEYS: [Key; 10] = [
    key("title", Shape::Text, "The game's name. A mod is for the game whose title its pack holds."),
    key(
        "version",
        Shape::Count,
        "A number of your own for this game file. Packs hold it as `schema`.",
    ),
    key(
        "ship_tables",
        Shape::Flag,
        "Whether the tables' own files ship beside their records. By default, all but workbooks do.",
    ),
    key(
        "types",
        Shape::Each(&A_FIELD),
        "Types that any field may have, by name. One may hold itself.",
    ),
    key(
        "mods",
        MODS,
        "What a mod's record does to an earlier one with its id: `merge`, the default, changes the fields that it gives, and `replace` replaces all of it. With `none`, the game takes no mods.",
    ),
    key("changes", Shape::Section(&CHANGES), "The game's own words for `_add` and the like."),
    key("tables", Shape::Each(&Shape::Section(&TABLE)), "The tables, by name."),
    key(
        "atlases",
        Shape::Each(&Shape::Section(&ATLAS)),
        "The atlases, by name. They add the tables `frames` and `animations`.",
    ),
    key(
        "shipping",
        Shape::Section(&SHIPPING),
        "What a release leaves out and adds, and how large it may be.",
    ),
    key("translations", Shape::Section(&TRANSLATIONS), "What the game does with translated texts."),
];

static TRANSLATION_KEYS: [Key; 3] = [
    key(
        "placeholders",
        TEXTS,
        "Regular expressions for the game's own placeholders, which a translation must keep.",
    ),
    key("encoding", Shape::Text, "A code page that has all the letters which the game can show."),
    key(
        "source_language",
        Shape::Text,
        "For a game whose own PO files have keys as their `msgid`: the language that has every key.",
    ),
];

static TABLE_KEYS: [Key; 26] = [
    key(
        "files",
        TEXTS,
        "Paths or patterns, relative to the mod's folder: .csv, .tsv, .xlsx, .ods, .json, .toml, .yaml, .ron, .xml, or maps of Tiled or LDtk.",
    ),
    key(
        "format",
        Shape::Word(&TEXT_FORMATS, &[("yaml", "yml")]),
        "The format of the files whose extension does not tell.",
    ),
    key(
        "at",
        TEXTS,
        "The key that holds the records, with dots if it stands inside others. It may be a list.",
    ),
    key(
        "match",
        Shape::Each(&Shape::OneOrMany(&Shape::TextOrNumber)),
        "For files that mix kinds of record: the keys that this table's have, each with its value, or a list of values.",
    ),
    key("skip_rows", Shape::Count, "How many rows under a sheet's header are not read."),
    key("spans_rows", Shape::Flag, "A row without an id adds to the lists of the record above it."),
    key(
        "value_field",
        Shape::Text,
        "For records that are no maps: the field that takes all that is written for one.",
    ),
    key(
        "many_ids",
        Shape::Flag,
        "A record may have a list of ids, and then stands for one record with each.",
    ),
    key(
        "repeated_ids",
        Shape::List(&Shape::Text),
        "The ids that several records may have. The later ones become `ID#2`, `ID#3` and so on. With \"\" among them, records with an empty id are numbered. \"*\" stands for every other id.",
    ),
    key("inherit", Shape::Text, "The key that names a record's parent, or a list of parents."),
    key("parent_tables", TEXTS, "The other tables that a parent may be in."),
    key("mods", MODS, "The same as the game's `mods`, for this table."),
    key("was", TEXTS, "The name that the table has had, or a list of names. Older mods use it."),
    key(
        "renamed",
        RENAMED,
        "Each id that a record has had, with its present one. Older mods use those.",
    ),
    key("rules", Shape::List(&Shape::Section(&RULE)), "What must be true of each record."),
    key("code", Shape::Text, "What generated code calls one record."),
    key(
        "constants",
        Shape::Flag,
        "Generated code has a constant for each id, and mods cannot delete the game's records.",
    ),
    key(
        "sheet",
        TEXTS,
        "Its sheet in a workbook, or its key in JSON or TOML, if that is not the table's name. It may be a list.",
    ),
    key(
        "layout",
        Shape::Word(&MapLayout::WORDS, &[]),
        "Whether a map is one record, or holds records by id, where its keys do not show that. With `settings`, the table has only one record, and a sheet has a field in each row.",
    ),
    key(
        "id",
        TEXTS,
        "The field that tells records apart, or a list of fields. Without it, rows are numbered.",
    ),
    key("display", Shape::Text, "The field that holds the name that players see."),
    key("noun", Shape::Text, "What one record is called in messages."),
    key("doc", Shape::Text, "What the table holds."),
    key(
        "internal",
        Shape::Flag,
        "Players do not know these records, so a change note only counts them.",
    ),
    key("saved", Shape::Flag, "Saved games hold these ids, so removing one is a breaking change."),
    key("fields", Shape::Each(&A_FIELD), "The fields, by name."),
];

static RULE_KEYS: [Key; 6] = [
    key("name", Shape::Text, "What findings and `[rules]` call it: letters, digits, `-` and `_`."),
    key("when", Shape::Text, "An expression that picks the records which the rule is for."),
    key("assert", Shape::Text, "An expression that must be true of each of them."),
    key("message", Shape::Text, "What is wrong where it is not."),
    key(
        "severity",
        Shape::Word(&["error", "warning", "note"], &[("error", "deny"), ("warning", "warn")]),
        "How bad that is. The default is an error.",
    ),
    key("doc", Shape::Text, "Why it matters, for `modpacker explain`."),
];

static CHANGE_KEYS: [Key; 8] = [
    key("add", TEXTS, "Adds items to a list, or keys to a map."),
    key("remove", TEXTS, "Removes items from a list, or keys from a map."),
    key("increase", TEXTS, "Adds to numbers."),
    key("multiply", TEXTS, "Multiplies numbers."),
    key("unset", TEXTS, "Takes fields away."),
    key("replace", TEXTS, "Takes nothing from the earlier record."),
    key("delete", TEXTS, "Deletes the earlier record."),
    key(
        "template",
        TEXTS,
        "Marks a record that is only a parent. Its value is `true`, or the record's name.",
    ),
];

static ATLAS_KEYS: [Key; 9] = [
    key("files", TEXTS, "Paths or patterns of pictures, relative to the mod's folder."),
    key("max_size", Shape::Count, "The greatest width and height of a page. The default is 2048."),
    key("padding", Shape::Count, "Empty pixels between pictures. The default is 1."),
    key(
        "extrude",
        Shape::Count,
        "How far each picture's edge is repeated outwards. The default is 1.",
    ),
    key("trim", Shape::Flag, "Whether transparent borders are cut off. The default is true."),
    key("power_of_two", Shape::Flag, "Makes each side of a page a power of two."),
    key(
        "ship_sources",
        Shape::Flag,
        "Ships the pictures' own files too. Aseprite files do not ship.",
    ),
    key("json", Shape::Flag, "Ships the JSON that PixiJS and Phaser load, beside the pages."),
    key(
        "sheets",
        Shape::Each(&Shape::Section(&SHEET)),
        "The pictures that are grids of frames, by path or pattern.",
    ),
];

static SHEET_KEYS: [Key; 5] = [
    key(
        "grid",
        Shape::Size,
        "The width and the height of a cell. Cells are numbered from 0, row by row.",
    ),
    key("margin", Shape::Count, "Pixels between the picture's edge and its cells."),
    key("spacing", Shape::Count, "Pixels between cells."),
    key("duration", Shape::Count, "How many milliseconds each frame is shown. The default is 100."),
    key(
        "tags",
        Shape::Each(&Shape::Any),
        "Its animations by name, each with its first and its last frame: `[0, 3]`.",
    ),
];

static SHIPPING_KEYS: [Key; 3] = [
    key(
        "json_folder",
        Shape::Text,
        "A folder, in which each table ships as plain JSON with its JSON Schema.",
    ),
    key(
        "only_used",
        TEXTS,
        "Folders or patterns. Their files ship only if a record, a map or another text names them.",
    ),
    key(
        "budget",
        Shape::TextOrNumber,
        "The most that all shipped files may take before compression, such as \"50 MB\". More fails the build.",
    ),
];

const NUMBERS: &[&str] = &["int", "number", "range"];

pub(super) static FIELD_KEYS: [Key; 41] = [
    key(
        "type",
        Shape::WordOrName(&TypeName::WORDS),
        "What it holds: one of these, or a name from `[types]`. `data` is anything at all.",
    ),
    key("doc", Shape::Text, "What it means."),
    key("label", Shape::Text, "What a change note calls it, if not by its name."),
    key("required", Shape::Flag, "Every record must have it."),
    key("default", Shape::Any, "Its value where it is left out."),
    key("unique", Shape::Flag, "No two records may have the same value."),
    key("list", Shape::Flag, "It holds a list of this type. In a cell: `fly|reed`."),
    key("len", Shape::Count, "How many items the list must have."),
    key("min_len", Shape::Count, "The fewest items that the list may have."),
    key("max_len", Shape::Count, "The most items that the list may have."),
    key(
        "nullable",
        Shape::Flag,
        "Null is one of its values, and does not mean that it is left out.",
    ),
    key("split", Shape::Text, "One text may hold its parts, with this between them."),
    key("by", Shape::Text, "For a union, the field beside it that names its variant."),
    key("acyclic", Shape::Flag, "The ids in it must never lead back to their record."),
    key("was", TEXTS, "The name that it has had, or a list of names. Older mods use it."),
    key(
        "renamed",
        RENAMED,
        "Each word that it has had, with the present one. Older mods use those.",
    )
    .of(&["choice"]),
    key("code", Shape::Text, "Its name in generated code."),
    key("codes", Shape::Each(&Shape::Text), "The names of its words in generated code.")
        .of(&["choice"]),
    key("pattern", Shape::Text, "A regular expression that the whole text must match.")
        .of(&["text"]),
    key("translate", Shape::Flag, "Players read it, so `modpacker translate` lists it.")
        .of(&["text"]),
    key("max_chars", Shape::Count, "The most characters that it may have, in any language.")
        .of(&["text"]),
    key(
        "msgid",
        TEXTS,
        "The key, or the keys, that the game's own PO files must have for it. `{}` stands for its value.",
    )
    .of(&["text"]),
    key(
        "of",
        Shape::OneOrMany(&A_FIELD),
        "The type of a list's items, the types of a tuple's parts, or those that `either` allows.",
    )
    .of(&["list", "tuple", "either"]),
    key("key", Shape::Section(&FIELD), "The type of the map's keys. The default is text.")
        .of(&["map"]),
    key("value", Shape::Section(&FIELD), "The type of the map's values.").of(&["map"]),
    key("tag", Shape::Text, "The key that names the variant, beside the variant's own fields.")
        .of(&["union"]),
    key(
        "variants",
        Shape::Each(&Shape::Section(&VARIANT)),
        "What each variant holds, by name. `{}` is nothing.",
    )
    .of(&["union"]),
    key("flag", Shape::Flag, "In XML, an empty element such as `<flying/>` means true.")
        .of(&["bool"]),
    key("min", Shape::Number, "The lowest value.").of(NUMBERS),
    key("max", Shape::Number, "The highest value.").of(NUMBERS),
    key(
        "values",
        Shape::List(&Shape::TextOrNumber),
        "For a choice, its words. For a ref, the words that are not ids, such as `none`.",
    )
    .of(&["choice", "ref"]),
    key(
        "to",
        TEXTS,
        "The table whose ids it holds, or a list of tables. The first that has the id counts.",
    )
    .of(&["ref"]),
    key("role", Shape::Word(&ROLES, &[]), "What `where` calls this use of an id.").of(&["ref"]),
    key("media", Shape::Word(&["picture", "audio"], OTHER_MEDIA_NAMES), "What the file must hold.")
        .of(&["file"]),
    key("size", Shape::Size, "The width and the height that the picture must have.").of(&["file"]),
    key("max_size", Shape::Size, "The greatest width and height that the picture may have.")
        .of(&["file"]),
    key("folder", Shape::Text, "The folder that the written paths are relative to.").of(&["file"]),
    key("extension", Shape::Text, "The extension, where paths are written without it.")
        .of(&["file"]),
    key(
        "may_be_absent",
        Shape::Flag,
        "The file need not exist. For a ref, an id that no record has is only a warning.",
    )
    .of(&["file", "ref"]),
    key("fields", Shape::Each(&A_FIELD), "The group's own fields, by name.").of(&["group"]),
    key("known_by", TEXTS, "For a list of groups, the fields that tell its items apart."),
];
