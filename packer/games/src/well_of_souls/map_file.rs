//! Makes records of one map's links or monster placements, with no knowledge of the tables.

use modpacker_core::scalar::atoi;
use modpacker_core::{Content, FileId, Record, Spelling, Text, TextStorage, shown};
use modpacker_format::{Fields, Value};

use super::binary::{LINK_NAME, LINKS, Layout};
use super::files;
use super::reader::{Notes, Reader};
use crate::aliases::{Context, Key};

/// A link or a placement.
pub(super) struct MapObject {
    pub number: i64,
    /// A binary file has no lines, so each finding calls its record by this.
    pub name: String,
    pub record: Record,
    pub notes: Notes,
    /// The rows that its fields name, by table and id.
    pub named: Vec<(&'static str, i64)>,
}

pub(super) fn read(layout: &Layout, file: FileId, map: i64, context: &Context) -> Vec<MapObject> {
    let folder = context.folder;
    if folder.entry(file).content != Content::Binary {
        return Vec::new();
    }

    let bytes = folder.bytes(file).unwrap_or_default();
    let spot = |(number, fields): (i64, Fields)| {
        let mut record = Record::new(layout.table, format!("{map}/{number}"), file.whole());
        record.fields = fields.with("map", map);
        let name = match record.text("name").filter(|name| !name.is_empty()) {
            Some(name) => format!("link {number} (`{}`)", shown(name)),
            None => format!("{} {number}", context.schema.noun(layout.table)),
        };
        let (named, notes) = Reader::run(context, |reader| {
            reader.mention("maps", map, record.span).spelling = Some(Spelling::Indirect);
            if layout.table == LINKS.table {
                record.fields.insert("number", number);
                link_files(&mut record, reader);
                reader.notes.texts.extend(link_name(&record, number, context));
            }
            mention_rows(&record, reader)
        });
        record.freeze();
        MapObject { number, name, record, notes, named }
    };
    layout.records(&bytes, folder.code_page).into_iter().map(spot).collect()
}

fn link_name(link: &Record, number: i64, context: &Context) -> Option<Text> {
    if !context.wants_texts {
        return None;
    }

    let start = number as usize * LINKS.size;
    Some(Text {
        table: link.table,
        id: link.id.as_str().into(),
        field: "name".into(),
        source: link.text("name")?.into(),
        at: Some(link.span),
        is_inherited: false,
        about: "The name of a place on a map.".into(),
        max_chars: None,
        storage: TextStorage::Bytes(start + LINK_NAME.start..start + LINK_NAME.end),
    })
}

fn mention_rows(record: &Record, reader: &mut Reader) -> Vec<(&'static str, i64)> {
    const NAMED: [(&str, &str); 6] = [
        ("scene", "scenes"),
        ("to_map", "maps"),
        ("monster", "monsters"),
        ("theme", "themes"),
        ("difficulty", "groups"),
        ("token", "tokens"),
    ];
    let mut named = Vec::new();
    for (field, table) in NAMED {
        let id = record.int(field).map(|id| if table == "groups" { id.abs() } else { id });
        let Some(id) = id.filter(|id| *id > 0 || matches!(table, "scenes" | "maps" | "monsters"))
        else {
            continue;
        };
        let role = reader.fields(record.table)[field].role.unwrap_or_default();
        let used = reader.mention(table, id, record.span);
        (used.role, used.spelling) = (role, Some(Spelling::Binary));
        named.push((table, id));
    }
    named
}

fn link_files(link: &mut Record, reader: &mut Reader) {
    let at = link.span;
    if let Some(music) = link.text("music").filter(|name| !name.starts_with('#')).map(str::to_owned)
    {
        let key = Key::of(reader.fields("links"), "music");
        let path = files::named(key, &music, at, reader);
        link.fields.insert("music", path);
    }
    if let Some(written) = link.text("background").map(str::to_owned) {
        let mut parts = written.split('.');
        let key = Key::of(reader.fields("scenes")["background"].fields(), "picture");
        let picture = files::named(key, parts.next().unwrap_or_default(), at, reader);
        let numbers = ["width", "horizon"].into_iter().zip(parts.filter_map(|part| atoi(part).0));
        let numbers: Fields = numbers.map(|(name, number)| (name, Value::Int(number))).collect();
        link.fields.insert("background", numbers.with("picture", picture));
    }
}
