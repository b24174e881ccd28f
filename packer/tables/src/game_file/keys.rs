//! Every key of a game file.

use modpacker_core::keys::{Key, Section, Shape, key};
use modpacker_core::schema::{MapLayout, TypeName};

pub(super) static GAME: Section = Section { noun: "game", keys: &GAME_KEYS, required: &[] };
static TABLE: Section =
    Section { noun: "table", keys: &TABLE_KEYS, required: &["files", "fields"] };
static ATLAS: Section = Section { noun: "atlas", keys: &ATLAS_KEYS, required: &["files"] };
static FIELD: Section = Section { noun: "field", keys: &FIELD_KEYS, required: &["type"] };
static A_FIELD: Shape = Shape::Section(&FIELD);

const TEXTS: Shape = Shape::OneOrMany(&Shape::Text);
const ROLES: [&str; 7] = ["gives", "sells", "drops", "takes", "tests", "fight", "mentions"];

const OTHER_TYPE_NAMES: &[(&str, &str)] = &[
    ("text", "string str"),
    ("int", "integer long i32 i64 u8 u16 u32 u64"),
    ("number", "float double decimal f32 f64"),
    ("bool", "boolean"),
    ("choice", "enum"),
    ("ref", "reference id"),
    ("file", "path"),
    ("group", "object struct table"),
    ("data", "any json"),
];
const OTHER_MEDIA_NAMES: &[(&str, &str)] =
    &[("picture", "image texture sprite"), ("audio", "sound music")];

static GAME_KEYS: [Key; 5] = [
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
    key("tables", Shape::Each(&Shape::Section(&TABLE)), "The tables, by name."),
    key(
        "atlases",
        Shape::Each(&Shape::Section(&ATLAS)),
        "The atlases, by name. They add the table `frames`.",
    ),
];

static TABLE_KEYS: [Key; 10] = [
    key(
        "files",
        TEXTS,
        "Paths or patterns, relative to the mod's folder: .csv, .tsv, .xlsx, .ods, .json or .toml.",
    ),
    key(
        "sheet",
        TEXTS,
        "Its sheet in a workbook, or its key in JSON or TOML, if that is not the table's name. It may be a list.",
    ),
    key(
        "layout",
        Shape::Word(&MapLayout::WORDS, &[]),
        "Whether a map in JSON or TOML is one record, or holds records by id. It is needed only where the keys do not show that.",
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

static ATLAS_KEYS: [Key; 7] = [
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
    key("ship_sources", Shape::Flag, "Ships the pictures' own files too."),
];

const NUMBERS: &[&str] = &["int", "number", "range"];

static FIELD_KEYS: [Key; 23] = [
    key(
        "type",
        Shape::Word(&TypeName::WORDS, OTHER_TYPE_NAMES),
        "What it holds. `data` is anything at all.",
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
    key("may_be_absent", Shape::Flag, "The file need not exist.").of(&["file"]),
    key("fields", Shape::Each(&A_FIELD), "The group's own fields, by name.").of(&["group"]),
    key("known_by", TEXTS, "For a list of groups, the fields by which `diff` names an item.")
        .of(&["group"]),
];
