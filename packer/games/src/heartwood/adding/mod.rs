//! Writes new resources, paperdoll parts, monsters, items, jobs and events.

mod dolls;
mod layout;

use modpacker_core::Key;
use modpacker_core::adding::{Addable, Addition, Request, Subject, indent_at, line_at};
use modpacker_core::schema::Schema;

use self::dolls::Dolls;
use self::layout::{Block, Field, TargetFile};
use super::blocks::{WORDS, table_of};
use super::words::ENTRY_TABLES;
use crate::built_in::Adding;

pub(super) const ADDING: Adding = Adding { kinds, write };

fn kinds(schema: &'static Schema) -> Vec<Addable<'static>> {
    let textures = &schema.tables["textures"];
    let mut kinds = Vec::new();
    for word in ["tex", "sprite", "music", "doll"].into_iter().chain(dolls::types()) {
        let table = &schema.tables[table_of(word).unwrap_or("doll_parts")];
        let through = if table.name == "doll_parts" { Some(textures) } else { None };
        let file = Some(Key::of(&through.unwrap_or(table).fields, "path"));
        kinds.push(Addable { word, file, through, ..Addable::new(table) });
    }

    let others = ENTRY_TABLES.into_iter().chain(["events"]);
    kinds.extend(others.map(|table| Addable::new(&schema.tables[table])));
    kinds
}

fn write(request: &Request) -> Result<Addition, String> {
    let mut addition = Addition::default();
    let (table, subject) = (request.kind.table.name, &request.subjects[0]);
    let home = TargetFile::of(table, request);
    match table {
        "textures" | "sprites" | "music" => {
            let blocks = request.subjects.iter().map(|it| resource(it, request, &mut addition));
            let blocks = Vec::from_iter(blocks);
            addition.records = blocks.len();
            home.add_blocks(table, &blocks, request, &mut addition);
        }
        "doll_parts" => {
            let Dolls { textures, parts } = dolls::blocks(request, &mut addition)?;
            addition.records = parts.len();

            // Some modders keep the textures of their parts beside them.
            let of_textures = TargetFile::of("textures", request);
            let of_textures = if home.has("textures", request) { &home } else { &of_textures };
            of_textures.add_blocks("textures", &textures, request, &mut addition);
            home.add_blocks(table, &parts, request, &mut addition);
        }
        _ => {
            let lines = match table {
                "events" => event(&subject.id, &home, request, &mut addition),
                _ => home.entry(&entry(subject, request, &mut addition), request),
            };
            addition.records = 1;
            addition.append(&home.path, home.text.text, &lines, true);
        }
    }
    Ok(addition)
}

fn resource(subject: &Subject, request: &Request, addition: &mut Addition) -> Block {
    let table = request.kind.table.name;
    let word = WORDS.into_iter().find(|word| table_of(word) == Some(table));
    let word = word.expect("a word opens each kind of resource");
    let mut block = Block { word, id: subject.id.clone(), fields: Vec::new() };

    let Some(asset) = &subject.asset else {
        addition.leave_to_fill("path");
        let name = if table == "music" { "music/ID.ogg" } else { "art/ID.png" };
        block.fields.push(("path", name.replace("ID", &subject.id)));
        return block;
    };
    block.fields.push(("path", asset.path.into()));
    if let Some(part) = &asset.loop_ms {
        block.fields.push(("loop_left", part.start.to_string()));
        block.fields.push(("loop_right", part.end.to_string()));
    }
    block
}

/// The fields of a monster, an item or a job.
fn entry(subject: &Subject, request: &Request, addition: &mut Addition) -> Vec<Field> {
    let id = &subject.id;
    let has_sprite = |id: &str| request.ids_of("sprites").any(|other| other == id);
    let mut fields = vec![("id", id.clone())];
    let mut stand_in = |fields: &mut Vec<Field>, name, value: &str| {
        addition.leave_to_fill(name);
        fields.push((name, value.into()));
    };

    stand_in(&mut fields, "name", &request.name_for(subject));
    // A sprite of the base game stands in for one that the mod lacks.
    match request.kind.table.name {
        "monsters" => {
            if has_sprite(id) {
                fields.push(("gfx", id.clone()));
            } else {
                stand_in(&mut fields, "gfx", "kaisernova");
            }
            for (name, value) in [("hp", "10"), ("dmg", "1 - 2"), ("exp", "0"), ("gold", "0")] {
                stand_in(&mut fields, name, value);
            }
        }
        "items" => {
            // The game looks for an item's sprite under `TYPE_ID`, so that tells its type.
            let types = request.kind.table.fields["type"].values();
            match types.iter().find(|kind| has_sprite(&format!("{kind}_{id}"))) {
                Some(kind) => fields.push(("type", kind.clone())),
                None => stand_in(&mut fields, "type", "misc"),
            }
        }
        _ => {
            if !has_sprite(&format!("job_{id}")) {
                stand_in(&mut fields, "gfx", "hat");
            }
            stand_in(&mut fields, "town", "1");
        }
    }
    fields
}

/// It is `special`, so that no player draws it before it is written.
fn event(id: &str, home: &TargetFile, request: &Request, addition: &mut Addition) -> String {
    addition.leave_to_fill("its script");
    let text = home.text.text;
    let (mut start, mut indent) = ("id: ", "");
    if let Some(at) = request.last_in(home.text, "events") {
        let line = line_at(text, at);
        let next = text.len() - text[line.end..].trim_start().len();
        (start, indent) = (&text[line.start..at], indent_at(text, next));
    }
    format!("{start}{id}\n{indent}special\n{indent}box Nothing happens yet.")
}
