//! Carries out the commands in a file, and prints what `Layers` gives. The other runners must print the same.

mod tables;

use std::io::Read;
use std::path::Path;

use modpacker_format::{Error, Fields, Layer, Layers, LeftOut, PublicKey, Value};

fn kind(error: &Error) -> i32 {
    match error {
        Error::Io(_) => 1,
        Error::WrongKind(_) => 2,
        Error::NewerFormat(_) => 3,
        Error::Damaged(_) => 4,
        Error::NotFound(_) => 5,
        Error::Shape(_) => 6,
        Error::Refused(_) => 7,
        Error::Signature(_) => 8,
        other => panic!("{other}"),
    }
}

fn pack(layer: &Layer) -> Value {
    let pack = Fields::new().with("name", layer.name()).with("version", layer.version());
    pack.with("skipped", layer.skipped().to_vec()).into()
}

fn left_out(all: Vec<LeftOut>) -> Value {
    let entry = |it: LeftOut| {
        let entry = Fields::new().with("kind", kind(&it.error)).with("message", it.to_string());
        entry.with("path", it.path.to_str())
    };
    all.into_iter().map(entry).collect()
}

/// The records that generated code has read, with each table in the order that it has there.
fn load(layers: &Layers, language: Option<&str>) -> Result<Value, Error> {
    let mut layers = layers.clone();
    if let Some(code) = language {
        tables::Tables::load_in(&layers, code)?;
        layers.set_language(code)?;
    }
    let typed = tables::Tables::load(&layers)?;

    let mut all = Fields::new();
    for (table, ids) in [
        ("frogs", Vec::from_iter(typed.frogs.keys().map(|id| id.0.clone()))),
        ("levels", Vec::from_iter(typed.levels.keys().map(|id| id.0.to_string()))),
        ("lines", Vec::from_iter(typed.lines.keys().map(|id| id.0.to_string()))),
        ("routes", Vec::from_iter(typed.routes.keys().map(|id| id.0.clone()))),
        ("frames", Vec::from_iter(typed.frames.keys().map(|id| id.0.clone()))),
        ("animations", Vec::from_iter(typed.animations.keys().map(|id| id.0.clone()))),
    ] {
        let pair = |id: String| {
            let Value::Map(mut record) = layers.record(table, &id)? else { panic!("no record") };
            // The code does not know this field.
            record.remove("aside");
            Ok(vec![Value::from(id), record.into()])
        };
        all.insert(table, ids.into_iter().map(pair).collect::<Result<Vec<_>, Error>>()?);
    }

    assert!(typed.frogs[tables::FrogId::BULL].id == tables::FrogId::BULL);
    assert_eq!(typed.levels[&tables::LevelId::LEVEL_7].id.0, 7);
    Ok(all.into())
}

fn change(layers: &mut Layers, words: &[&str]) -> Result<(), Error> {
    match *words {
        ["open", path] => *layers = Layers::open(path)?,
        ["open_bytes", path] => *layers = Layers::from_bytes(std::fs::read(path)?)?,
        ["open_signed", path, key] => *layers = Layers::open_signed(path, &PublicKey::parse(key)?)?,
        ["add_mod", path] => layers.add_mod(path)?,
        ["add_mod_bytes", path] => layers.add_mod_from_bytes(std::fs::read(path)?)?,
        ["add_signed_mod", path, key] => layers.add_signed_mod(path, &PublicKey::parse(key)?)?,
        ["set_language", ref code @ ..] => layers.set_language(&code.concat())?,
        _ => panic!("{words:?}"),
    }
    Ok(())
}

fn carry_out(layers: &mut Layers, words: &[&str]) -> Result<Value, Error> {
    Ok(match *words {
        ["add_mods", ref paths @ ..] => left_out(layers.add_mods(paths.iter().copied())),
        ["add_folder", folder] => left_out(layers.add_folder(folder)?),
        ["languages"] => layers.languages().collect(),
        ["packs"] => layers.packs().iter().map(pack).collect(),
        ["tables"] => layers.tables().collect(),
        ["paths"] => layers.paths().map(|path| path.as_str()).collect(),
        ["record", table, id] => layers.record(table, id)?,
        ["records", table] => Fields::from_iter(layers.records::<Value>(table)?).into(),
        ["frame", id] => layers.frame(id).and_then(|_| layers.record("frames", id))?,
        ["animation", id] => {
            let animation = layers.animation(id)?;
            let positions = (0..8).map(|tick| animation.position_at(tick * 60) as u32).collect();
            vec![layers.record::<Value>("animations", id)?, positions].into()
        }
        ["origin_of_record", table, id] => pack(layers.origin_of_record(table, id)?),
        ["origin_of_field", table, id, field] => pack(layers.origin_of_field(table, id, field)?),
        ["origin_of_file", path] => pack(layers.origin_of_file(path)?),
        ["collisions"] => Value::from_iter(layers.collisions()?.into_iter().map(|it| {
            let entry = Fields::new().with("message", it.to_string()).with("table", it.table);
            entry.with("id", it.id).with("field", it.field).with("mods", it.mods)
        })),
        ["file", path] => {
            let mut bytes = Vec::new();
            layers
                .open_file(path)?
                .read_to_end(&mut bytes)
                .map_err(|it| it.downcast::<Error>().unwrap())?;
            let sum = bytes.iter().fold(0, |sum, byte| (sum * 31 + u32::from(*byte)) % 1_000_003);
            vec![bytes.len() as u32, sum].into()
        }
        ["load", ref language @ ..] => load(layers, language.first().copied())?,
        _ => change(layers, words).map(|()| Value::Null)?,
    })
}

fn main() {
    let mut layers = Layers::open("Pond.pack").unwrap();
    for line in std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap().lines() {
        let words = Vec::from_iter(line.split(' '));
        let has_path = ["open", "open_signed", "add_mod", "add_signed_mod"].contains(&words[0]);
        let path = if has_path { Some(Path::new(words[1])) } else { None };

        let failure =
            |it| Fields::new().with("error", kind(&it)).with("message", it.for_players(path));
        println!("{}", carry_out(&mut layers, &words).unwrap_or_else(|it| failure(it).into()));
    }
}
