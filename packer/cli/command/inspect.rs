//! `inspect`: the records in a pack, or in a mod's folder.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_analysis::layout::Contents;
use modpacker_analysis::{Error, Options, Purpose, stack};
use modpacker_build::render::printable;
use modpacker_core::{has_extension, nearest, plural, size};
use modpacker_format::{FileEntry, Hash, Layers, Manifest, ModPath, Pack, Value, internal};
use serde::Serialize;

use super::args::{Inspect, PlainFormat, Reading};
use super::reading::{ReadMod, read};
use super::status::{Failure, Status};
use super::terminal::{STRONG, Terminal};

#[derive(Serialize)]
struct Shown<'a> {
    format: u32,
    name: &'a str,
    version: Option<&'a str>,
    game: &'a str,
    schema: u32,
    hash: Hash,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<&'a BTreeMap<ModPath, FileEntry>>,
    tables: BTreeMap<String, BTreeMap<String, Value>>,
}

/// What is to be shown.
pub(super) struct Wanted {
    pub table: Option<String>,
    pub id: Option<String>,
    pub format: PlainFormat,
    pub language: Option<String>,
}

pub(super) fn run(all: &Inspect, terminal: &Terminal) -> Result<(), Failure> {
    let path = &all.kept.resolve(&all.path)?;
    if let Some(id) = &all.paste {
        return super::paste::run(path, &all.reading, id, terminal);
    }

    // A folder may have the name of a table.
    let is_table = |word: &str| Pack::open(path).is_ok_and(|pack| pack.count(word).is_some());
    let is_folder = |word: &str| path.is_file() && Path::new(word).is_dir() && !is_table(word);
    let is_pack = |word: &&String| has_extension(word, "pack zip") || is_folder(word);
    let (mods, words) = all.rest.split_at(all.rest.iter().take_while(is_pack).count());
    if let Some(extra) = words.get(2) {
        return Err(Failure(
            Status::Failed,
            format!("`{extra}` is one word too many: give a table and an id at most"),
        ));
    }
    let (table, id) = (words.first().cloned(), words.get(1).cloned());
    let args = &Wanted { table, id, format: all.format, language: all.lang.clone() };
    if !mods.is_empty() {
        return super::layers::run(path, mods, args, terminal);
    }
    if path.is_dir() || modpacker_pipeline::is_in_zip(path) {
        return folder(path, &all.reading, args, terminal);
    }
    let unreadable = |error| Error::reading(path, error);
    let mut pack = Pack::open(path).map_err(unreadable)?;
    let manifest = pack.manifest();
    if args.language.is_some() {
        let layers = Layers::open(path).map_err(unreadable)?;
        return translated(layers, &manifest, path, args, terminal);
    }

    let mut tables = Vec::new();
    if internal::needs(&mut pack).map_err(unreadable)?.changes {
        tables.extend(
            internal::shape(&mut pack).map_err(unreadable)?.into_iter().map(|(name, _)| name),
        );
    }

    let records = |table: &str| match args.id.as_ref().map(|id| (id, pack.record(table, id))) {
        Some((id, Ok(record))) => Ok(BTreeMap::from([(id.clone(), record)])),
        _ => Ok(pack.records(table).map_err(unreadable)?.into_iter().collect()),
    };
    show(&manifest, tables, records, args, terminal)
}

fn folder(
    path: &Path,
    reading: &Reading,
    args: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let options = Options { language: args.language.clone(), ..reading.options(Purpose::Check) };
    let ReadMod { analysis, game, .. } = read(path, &options, terminal)?;
    let manifest = Contents::of(&analysis, analysis.summary.shipped()).entries.to_manifest();

    if args.language.is_some() && game.schema().game_file.is_some() {
        let below = analysis.layers_below();
        let layers = stack([below, &[analysis.layer()?]].concat(), game.schema());
        let layers = layers.map_err(|error| Error::reading(path, error))?;
        if below.is_empty() {
            return translated(layers, &manifest, path, args, terminal);
        }
        return super::layers::show(layers, path, args, terminal);
    }

    let records = |table: &str| {
        let all = analysis.packed(table).iter();
        Ok(all.map(|record| (record.id.to_string(), record.fields().into())).collect())
    };
    show(&manifest, game.schema().tables.keys().cloned().collect(), records, args, terminal)
}

/// `layers` have one pack, which is read from `path`.
fn translated(
    mut layers: Layers,
    manifest: &Manifest,
    path: &Path,
    args: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    set_language(&mut layers, path, args, terminal)?;
    let records = |table: &str| {
        let records = layers.records(table).map_err(|error| Error::reading(path, error))?;
        Ok(records.into_iter().collect())
    };
    show(manifest, Vec::new(), records, args, terminal)
}

pub(super) fn set_language(
    layers: &mut Layers,
    path: &Path,
    wanted: &Wanted,
    terminal: &Terminal,
) -> Result<(), Error> {
    let Some(language) = &wanted.language else { return Ok(()) };
    if !layers.languages().any(|code| internal::fallbacks(language).any(|it| it == code)) {
        terminal.warn(&format!(
            "nothing is translated into `{language}`, so these are the source's texts"
        ));
    }
    layers.set_language(language).map_err(|error| Error::reading(path, error))
}

/// A mod's manifest lacks those of the game's `tables` that it leaves alone. `records` gives those
/// of a table, or at least the one that is asked for.
fn show(
    manifest: &Manifest,
    tables: Vec<String>,
    mut records: impl FnMut(&str) -> Result<BTreeMap<String, Value>, Error>,
    args: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let small = manifest.records.iter().map(|(table, ids)| (table.clone(), ids.len() as u64));
    let large = manifest.large_tables.iter().map(|(table, it)| (table.clone(), it.records));
    let counts: BTreeMap<_, _> =
        tables.into_iter().map(|table| (table, 0)).chain(small).chain(large).collect();
    if args.table.is_none() && args.format == PlainFormat::Human {
        let version = manifest.version.as_deref().unwrap_or("(no version)");
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#}",
            printable(&format!("{} {version} for {}", manifest.name, manifest.game))
        ));
        terminal.line(format_args!("release {}", manifest.hash));
        let bytes = manifest.files.values().map(|file| file.size).fold(0, u64::saturating_add);
        terminal.line(format_args!("{} ({})\n", plural(manifest.files.len(), "file"), size(bytes)));
        for (table, count) in &counts {
            terminal.line(format_args!("{count:>7}  {}", printable(table)));
        }
        let parts = manifest.parts.keys();
        let languages =
            Vec::from_iter(parts.filter_map(|it| it.strip_prefix(internal::part::LANGUAGE)));
        if !languages.is_empty() {
            terminal.line(format_args!("\nlanguages: {}", printable(&languages.join(", "))));
        }
        return Ok(());
    }

    let mut tables = BTreeMap::new();
    for (table, count) in select(counts, args.table.as_deref(), "table")? {
        let records = if count > 0 { records(&table)? } else { BTreeMap::new() };
        tables.insert(table, select(records, args.id.as_deref(), "record")?);
    }
    let shown = Shown {
        format: manifest.format,
        name: &manifest.name,
        version: manifest.version.as_deref(),
        game: &manifest.game,
        schema: manifest.schema,
        hash: manifest.hash,
        files: args.table.is_none().then_some(&manifest.files),
        tables,
    };
    match args.format {
        PlainFormat::Json => terminal.json(&shown),
        PlainFormat::Human => shown.tables.values().flatten().for_each(|(id, record)| {
            terminal.line(format_args!("{STRONG}{}{STRONG:#}", printable(id)));
            outline(record, 1, terminal);
        }),
    }
    Ok(())
}

/// All of `entries`, or the one that is `wanted`.
pub(super) fn select<T>(
    mut entries: BTreeMap<String, T>,
    wanted: Option<&str>,
    noun: &str,
) -> Result<BTreeMap<String, T>, Failure> {
    if let Some(wanted) = wanted.filter(|wanted| !entries.contains_key(*wanted)) {
        let meant = nearest(wanted, entries.keys().map(String::as_str));
        let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        return Err(Failure(Status::Refused, format!("the mod has no {noun} `{wanted}`{hint}")));
    }
    entries.retain(|name, _| wanted.is_none_or(|wanted| wanted == name));
    Ok(entries)
}

/// One field a line. What does not fit on a line is unfolded below it.
pub(super) fn outline(value: &Value, depth: usize, terminal: &Terminal) {
    const WIDTH: usize = 80;
    let fields = value
        .as_map()
        .into_iter()
        .flat_map(|fields| fields.iter().map(|(name, value)| (format!("{name}:"), value)));
    let items = value.as_list().into_iter().flatten().map(|item| ("-".into(), item));
    for (label, value) in fields.chain(items) {
        let (indent, label, line) = ("  ".repeat(depth), printable(&label), value.to_string());
        if line.len() <= WIDTH || value.as_str().is_some() {
            terminal.line(format_args!("{indent}{label} {}", printable(&line)));
        } else {
            terminal.line(format_args!("{indent}{label}"));
            outline(value, depth + 1, terminal);
        }
    }
}
