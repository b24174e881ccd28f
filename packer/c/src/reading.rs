//! Reads records, and tells what the packs hold and where it comes from.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use modpacker_format::internal::FRAMES;
use modpacker_format::{self as format, Collision, Fields, Layer};

use crate::boundary::{Result, give, text};
use crate::error::Error;
use crate::layers::{Layers, current};
use crate::value::Value;

fn answer(
    layers: Option<&Layers>,
    result: Option<&mut MaybeUninit<Option<Box<Value>>>>,
    ask: impl FnOnce(&format::Layers) -> Result<format::Value>,
) -> Option<Box<Error>> {
    give(result, || ask(&current(layers)?).map(Value::of))
}

fn describe(layer: &Layer) -> format::Value {
    let pack = Fields::new().with("name", layer.name()).with("version", layer.version());
    pack.with("skipped", layer.skipped().to_vec()).into()
}

/// Reads one record, as a map of the fields that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_record(
    layers: Option<&Layers>,
    table: *const c_char,
    id: *const c_char,
    record: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, record, |layers| {
        // SAFETY: the header's rule for texts.
        let (table, id) = unsafe { (text(table)?, text(id)?) };
        Ok(layers.record(table, id)?)
    })
}

/// Reads a whole table, as a map from each id to its record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_records(
    layers: Option<&Layers>,
    table: *const c_char,
    records: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    give(records, || {
        // SAFETY: the header's rule for texts.
        let records = current(layers)?.records(unsafe { text(table)? })?;
        Ok(Value::map(records.into_iter().map(|(id, it)| Value::new(&id, &it)).collect()))
    })
}

/// Reads where a picture stands in an atlas: its `page`, `x`, `y`, `width`, `height` and more.
/// `id` is the path that it had, and `PATH#N` for frame N of an animated file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_frame(
    layers: Option<&Layers>,
    id: *const c_char,
    frame: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, frame, |layers| {
        // SAFETY: the header's rule for texts.
        let id = unsafe { text(id)? };
        let frame: format::Value = layers.record(FRAMES, id)?;

        // A game without atlases may have a table of that name, with other fields.
        if frame.get("page").is_none() {
            return Err(
                format::Error::Shape(format!("`{id}` in `{FRAMES}`: it has no `page`")).into()
            );
        }
        Ok(frame)
    })
}

/// Lists the name of every table.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_tables(
    layers: Option<&Layers>,
    names: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, names, |layers| Ok(layers.tables().collect()))
}

/// Lists the path of every file.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_paths(
    layers: Option<&Layers>,
    paths: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, paths, |layers| Ok(layers.paths().map(|it| it.as_str()).collect()))
}

/// Lists the code of each language that the game or a mod has translations for.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_languages(
    layers: Option<&Layers>,
    codes: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, codes, |layers| Ok(layers.languages().collect()))
}

/// Lists the game and then its mods. Each has its `name`, its `version` or null, and in `skipped` a
/// sentence for each change that had nothing to act on.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_packs(
    layers: Option<&Layers>,
    packs: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, packs, |layers| Ok(layers.packs().iter().map(describe).collect()))
}

/// Gives the last pack that gives a record or changes it, as `modpacker_packs` describes one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_origin_of_record(
    layers: Option<&Layers>,
    table: *const c_char,
    id: *const c_char,
    pack: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, pack, |layers| {
        // SAFETY: the header's rule for texts.
        let (table, id) = unsafe { (text(table)?, text(id)?) };
        Ok(describe(layers.origin_of_record(table, id)?))
    })
}

/// The same for one field, which may lead into a group or a map, as `stats.leap` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_origin_of_field(
    layers: Option<&Layers>,
    table: *const c_char,
    id: *const c_char,
    field: *const c_char,
    pack: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, pack, |layers| {
        // SAFETY: the header's rule for texts.
        let (table, id, field) = unsafe { (text(table)?, text(id)?, text(field)?) };
        Ok(describe(layers.origin_of_field(table, id, field)?))
    })
}

/// The same for a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_origin_of_file(
    layers: Option<&Layers>,
    path: *const c_char,
    pack: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    answer(layers, pack, |layers| {
        // SAFETY: the header's rule for texts.
        Ok(describe(layers.origin_of_file(unsafe { text(path)? })?))
    })
}

/// Lists what one mod has done and a later one undoes. Each has its `table`, `id`, `field` and
/// `mods`, and a `message` for a log. `field` is null for a whole record, and `table` too for a file.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_collisions(
    layers: Option<&Layers>,
    collisions: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    let entry = |it: Collision| {
        let entry = Fields::new().with("message", it.to_string()).with("table", it.table);
        entry.with("id", it.id).with("field", it.field).with("mods", it.mods)
    };
    answer(layers, collisions, |layers| Ok(layers.collisions()?.into_iter().map(entry).collect()))
}
