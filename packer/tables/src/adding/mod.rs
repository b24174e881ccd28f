//! Writes new records into a table's file. A built-in game whose files are JSON uses the parts.

mod blocks;
mod documents;
mod elements;
mod literal;
mod placeholders;
mod record;
mod rows;
mod style;

use modpacker_core::adding::{Addable, Addition, ModFile, Request};
use modpacker_core::schema::{Modding, Schema, Table, Type};
use modpacker_core::{FileId, Key, Piece, stem};

use self::documents::Destination;
pub use self::literal::{Entry, Literal, Shape};
pub use self::placeholders::Placeholders;
use self::record::NewRecord;
pub use self::style::{Brackets, Style};
use crate::parse::{Format, is_map_file, looks_like_map};

pub(crate) fn kinds(schema: &Schema) -> Vec<Addable<'_>> {
    let is_written = |table: &&Table| {
        table.source.as_ref().is_some_and(|it| !it.files.is_empty()) && !table.is_settings()
    };
    let mut kinds = Vec::new();
    for table in schema.tables.values().filter(is_written) {
        let files = Key::all(&table.fields).filter(|key| matches!(key.field.ty, Type::File(_)));
        let file = files.min_by_key(|key| !key.field.required);
        kinds.push(Addable { file, ..Addable::new(table) });
    }
    kinds
}

pub(crate) fn write(request: &Request) -> Result<Addition, String> {
    let table = request.kind.table;
    let is_closed = table.source.as_ref().is_some_and(|source| source.mods == Modding::None);
    if is_closed && !request.external_records.is_empty() {
        return Err(format!("the game lets no mod have records of `{}`", table.name));
    }

    let (mut addition, mut records) = (Addition::default(), Vec::new());
    for subject in request.subjects {
        records.push(NewRecord::of(subject, &records, request, &mut addition)?);
    }
    addition.records = records.len();

    let new_path = new_path(table);
    let (path, text, names) = match home(request) {
        Some(file) => (file.path, file.text, file.tables),
        None => (&*new_path, Some(Piece::new(FileId(0), "")), std::slice::from_ref(&table.name)),
    };
    let tables = Vec::from_iter(names.iter().map(|name| &request.schema.tables[*name]));
    let reads_maps = table.source.as_ref().is_some_and(|source| source.reads_maps);
    if reads_maps && (is_map_file(path) || text.is_some_and(|it| looks_like_map(path, it.text))) {
        return Err(format!(
            "it would go in the map `{path}`: place it there with the map's editor"
        ));
    }

    match (Format::for_tables(path, &tables), text) {
        (Some(format), _) if format.is_workbook() => Err(format!(
            "it would go in `{path}`, and modpacker never rewrites workbooks: add its row there"
        )),
        (Some(Format::Csv(separator)), Some(text)) => {
            rows::add(&records, (path, text), separator, table, &mut addition)
        }
        (Some(format), Some(text)) => {
            let destination = Destination { path, text, format, tables };
            documents::add(records, &destination, request, &mut addition)
        }
        _ => Err(format!("it would go in `{path}`, which cannot be read as a table")),
    }?;
    Ok(addition)
}

/// The file that has the table's records, or else one that is meant for them.
fn home<'a>(request: &Request<'a>) -> Option<&'a ModFile<'a>> {
    let table = request.kind.table;
    let last = request.records_of(table.name).iter().map(|record| record.span.file).max();
    // A row anywhere but at the end would give those after it other numbers.
    let text = if table.id_positions().is_empty() { None } else { request.home(table.name) };
    if let Some(file) = text.map(|text| text.span.file).or(last) {
        return Some(request.file(file));
    }

    let files = request.files.iter().filter(|file| file.tables.contains(&table.name));
    files.min_by_key(|file| (file.text.is_none(), stem(file.path) != table.name))
}

/// A path that the table's first pattern matches.
fn new_path(table: &Table) -> String {
    let source = table.source.as_ref().expect("it is a game file's table");
    let mut pattern = source.files[0].0.replace('\\', "/").replace("**/", "").replace("**", "*");
    while let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        pattern = format!("{before}{}{after}", choices.split(',').next().unwrap_or_default());
    }

    let mut names = Vec::new();
    for name in pattern.split('/').filter(|name| !matches!(*name, "" | ".")) {
        let is_any = name == "*" || name.starts_with("*.");
        names.push(name.replacen('*', if is_any { table.name } else { "" }, 1).replace('*', ""));
    }

    let (path, extension) = (names.join("/"), source.format.as_deref().unwrap_or("csv"));
    match names.last() {
        Some(name) if name.ends_with('.') => format!("{path}{extension}"),
        Some(name) if name.contains('.') => path,
        _ if pattern.ends_with('*') => format!("{path}.{extension}"),
        _ => format!("{path}/{}.{extension}", table.name),
    }
}
