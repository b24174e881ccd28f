//! Writes a new row, scene or mission.

mod places;
mod rows;

use modpacker_core::Key;
use modpacker_core::adding::{Addable, Addition, Request, Subject, indent_at, line_at};
use modpacker_core::schema::{Schema, Type};

use self::places::{RecordLine, add_to_section, number};
use super::sections;
use crate::built_in::Adding;

pub(super) const ADDING: Adding = Adding { kinds, write };

fn kinds(schema: &'static Schema) -> Vec<Addable<'static>> {
    let sections = sections::NAMES.into_iter().filter(|name| !sections::is_prose(name));
    let mut kinds = Vec::new();
    for table in sections.chain(["chapters", "missions"]).map(|name| &schema.tables[name]) {
        let is_file = |key: &Key| key.field.required && matches!(key.field.ty, Type::File(_));
        let file = Key::all(&table.fields).find(is_file);
        let kind = Addable { file, ..Addable::new(table) };
        kinds.push(match table.name {
            "levels" => Addable { word: "level", ..kind },
            "equip" => Addable { word: "equip", ..kind },
            // The first ten are best left to the game, and some clients stop at four digits.
            "scenes" => Addable { usual_ids: Some(&(10..=9999)), ..kind },
            _ => kind,
        });
    }

    let levels = Addable::new(&schema.tables["levels"]);
    kinds.push(Addable { word: rows::CLASS, chooses_ids: true, ..levels });
    kinds
}

fn write(request: &Request) -> Result<Addition, String> {
    let mut addition = Addition::default();
    for subject in request.subjects {
        match request.kind.table.name {
            "scenes" => scene(subject, request, &mut addition)?,
            "missions" => mission(subject, request, &mut addition),
            _ => rows::add(subject, request, &mut addition)?,
        }
    }
    Ok(addition)
}

/// It goes after a scene that ends for certain, since one that does not would run on into it.
fn scene(subject: &Subject, request: &Request, addition: &mut Addition) -> Result<(), String> {
    addition.records += 1;
    addition.to_fill = ["background", "title", "its script"].map(String::from).into();

    let ended = request.records_of("scenes").iter().filter_map(|record| {
        let header = RecordLine::of(record, request)?;
        let last = record.script().last().filter(|span| span.file == record.span.file)?.range()?;
        let end = header.file.text[..last.end].trim_end().len();
        let is_ended =
            header.file.text[line_at(header.file.text, end)].trim().eq_ignore_ascii_case("END");
        if is_ended && header.id < number(&subject.id) { Some((header, end)) } else { None }
    });
    let below = ended.max_by_key(|(header, _)| header.id);

    let (margin, indent) = below.map_or(("", ""), |(header, end)| {
        (indent_at(header.line.text, 0), indent_at(header.file.text, end))
    });
    let header = format!("SCENE {}, , SCENE, \"{}\"", subject.id, request.name_for(subject));
    let lines = format!("\n{margin}{header}\n{indent}N: Nothing happens yet.\n{indent}END");
    match below {
        Some((header, end)) => addition.insert_below(header.path, header.file.text, end, &lines),
        None => add_to_section("scenes", &lines, request, addition)?,
    }
    Ok(())
}

fn mission(subject: &Subject, request: &Request, addition: &mut Addition) {
    addition.records += 1;
    let keys = ["Name", "Desc", "Qualify", "Trophies", "RewardGold"];
    addition.to_fill = keys.map(String::from).into();

    let values = [&request.name_for(subject), "", "", "", "0"];
    let lines = keys.into_iter().zip(values).map(|(key, value)| format!("\n{key}={value}"));
    let lines = format!("[{}]{}", subject.id, String::from_iter(lines));
    let file = request.find("missions.ini");
    let text = file.and_then(|file| file.text).map_or("", |text| text.text);
    addition.append(file.map_or("missions.ini", |file| file.path), text, &lines, true);
}
