//! `inspect` of several packs: what a game that loads them in this order reads.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use modpacker_analysis::{Error, NamedGame, Options, Purpose, config};
use modpacker_build::render::printable;
use modpacker_core::plural;
use modpacker_format::internal::LayersExt;
use modpacker_format::{Collision, Layers, Value};
use modpacker_pipeline::{DiskVfs, is_in_zip};
use serde_json::json;

use super::args::PlainFormat;
use super::inspect::{Wanted, outline, select, set_language};
use super::reading::read;
use super::status::{Failure, Status};
use super::terminal::{STRONG, Terminal, WARN};

/// By table and id.
type Each<T> = BTreeMap<String, BTreeMap<String, T>>;

/// What is shown of the layers.
#[derive(Default)]
struct Shown<'a> {
    changed: HashSet<(&'a str, &'a str)>,
    tables: Each<Value>,
    origins: Each<&'a str>,
    /// Only of the fields that come from a mod.
    field_origins: Each<BTreeMap<String, &'a str>>,
}

pub(super) fn run(
    base: &Path,
    mods: &[String],
    wanted: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let mut layers = Layers::open(base).map_err(|error| Error::reading(base, error))?;
    for path in mods.iter().map(Path::new) {
        add(&mut layers, base, path, terminal)?;
    }
    show(layers, base, wanted, terminal)
}

/// Errors speak of `base`.
pub(super) fn show(
    mut layers: Layers,
    base: &Path,
    wanted: &Wanted,
    terminal: &Terminal,
) -> Result<(), Failure> {
    let unreadable = |error| Error::reading(base, error);
    set_language(&mut layers, base, wanted, terminal)?;
    for layer in layers.packs() {
        for why in layer.skipped() {
            terminal.warn(&format!("a change of the mod “{}” is skipped ({why})", layer.name()));
        }
    }

    let mut shown =
        Shown { changed: layers.changed_records().into_iter().collect(), ..Shown::default() };
    let names = layers.tables().map(|table| (table.to_owned(), ())).collect();
    for table in select(names, wanted.table.as_deref(), "table")?.into_keys() {
        let all = layers.records(&table).map_err(unreadable)?.into_iter().collect();
        let records = select(all, wanted.id.as_deref(), "record")?;
        shown.add(&layers, table, records).map_err(unreadable)?;
    }

    let collisions = layers.collisions().map_err(unreadable)?;
    match (wanted.format, &wanted.table) {
        (PlainFormat::Json, _) => json(&layers, &shown, &collisions, terminal),
        (PlainFormat::Human, None) => overview(&layers, &shown, &collisions, terminal),
        (PlainFormat::Human, Some(table)) => records(table, &shown, terminal),
    }
    Ok(())
}

/// A game goes on without a mod of a folder of packs, and so does this.
fn add(layers: &mut Layers, base: &Path, path: &Path, terminal: &Terminal) -> Result<(), Failure> {
    let refusal = |error| match error {
        modpacker_format::Error::Refused(why) => Failure(Status::Refused, why),
        error => Error::reading(path, error).into(),
    };

    let games = modpacker_games::registry();
    if is_in_zip(path) || config::names_a_game(&DiskVfs, &games, path) {
        let game = Some(NamedGame::Path(base.into()));
        let source =
            read(path, &Options { game, ..Options::new(games, Purpose::Check) }, terminal)?;
        return layers.add_layer(source.analysis.layer()?).map_err(refusal);
    }
    if !path.is_dir() {
        return layers.add_mod(path).map_err(refusal);
    }

    let count = layers.packs().len();
    let left_out = layers.add_folder(path).map_err(|error| Error::reading(path, error))?;
    if left_out.is_empty() && layers.packs().len() == count {
        return Err(Failure(
            Status::Refused,
            format!("`{}` holds no packs of mods", path.display()),
        ));
    }
    left_out.iter().for_each(|it| terminal.warn(&it.to_string()));
    Ok(())
}

impl<'a> Shown<'a> {
    fn add(
        &mut self,
        layers: &'a Layers,
        table: String,
        records: BTreeMap<String, Value>,
    ) -> Result<(), modpacker_format::Error> {
        let (game, mut origins) = (layers.packs()[0].name(), BTreeMap::new());
        for (id, record) in &records {
            if !self.changed.contains(&(&*table, &**id)) {
                origins.insert(id.clone(), game);
                continue;
            }
            origins.insert(id.clone(), layers.origin_of_record(&table, id)?.name());

            let mut fields = BTreeMap::new();
            for (name, _) in record.as_map().into_iter().flat_map(|fields| fields.iter()) {
                fields.insert(name.to_owned(), layers.origin_of_field(&table, id, name)?.name());
            }
            fields.retain(|_, origin| *origin != game);
            if !fields.is_empty() {
                self.field_origins.entry(table.clone()).or_default().insert(id.clone(), fields);
            }
        }

        self.origins.insert(table.clone(), origins);
        self.tables.insert(table, records);
        Ok(())
    }
}

fn json(layers: &Layers, shown: &Shown, collisions: &[Collision], terminal: &Terminal) {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        collisions: Vec<serde_json::Value>,
        field_origins: &'a Each<BTreeMap<String, &'a str>>,
        files: BTreeMap<&'a str, &'a str>,
        origins: &'a Each<&'a str>,
        packs: Vec<serde_json::Value>,
        tables: &'a Each<Value>,
    }

    let pack = |it: &modpacker_format::Layer| json!({"name": it.name(), "version": it.version(), "skipped": it.skipped()});
    let collision = |it: &Collision| json!({"table": it.table, "id": it.id, "field": it.field, "mods": it.mods});
    terminal.json(&Line {
        collisions: collisions.iter().map(collision).collect(),
        field_origins: &shown.field_origins,
        files: file_origins(layers).collect(),
        origins: &shown.origins,
        packs: layers.packs().iter().map(pack).collect(),
        tables: &shown.tables,
    });
}

/// Each path, with the name of the pack that gives it.
fn file_origins(layers: &Layers) -> impl Iterator<Item = (&str, &str)> {
    layers
        .paths()
        .filter_map(|path| Some((path.as_str(), layers.origin_of_file(path).ok()?.name())))
}

fn records(table: &str, shown: &Shown, terminal: &Terminal) {
    for ((id, record), origin) in shown.tables[table].iter().zip(shown.origins[table].values()) {
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#} from {}",
            printable(id),
            printable(origin)
        ));
        outline(record, 1, terminal);

        let mut by_mod = BTreeMap::<_, Vec<_>>::new();
        for (field, origin) in
            shown.field_origins.get(table).and_then(|it| it.get(id)).into_iter().flatten()
        {
            by_mod.entry(origin).or_default().push(field.as_str());
        }
        for (origin, fields) in by_mod {
            terminal.line(format_args!(
                "  {}",
                printable(&format!("({origin} sets {})", fields.join(", ")))
            ));
        }
    }
}

fn overview(layers: &Layers, shown: &Shown, collisions: &[Collision], terminal: &Terminal) {
    let mut counts = HashMap::<_, (usize, usize)>::new();
    for (table, ids) in &shown.origins {
        let of_fields = shown.field_origins.get(table);
        for (id, last) in ids {
            let others = of_fields.and_then(|it| it.get(id)).into_iter().flat_map(BTreeMap::values);
            for pack in BTreeSet::from_iter(others.chain([last])) {
                counts.entry(*pack).or_default().0 += 1;
            }
        }
    }
    file_origins(layers).for_each(|(_, pack)| counts.entry(pack).or_default().1 += 1);
    for pack in layers.packs() {
        let title = format!("{} {}", pack.name(), pack.version().unwrap_or("(no version)"));
        let (records, files) = counts.get(pack.name()).copied().unwrap_or_default();
        let (records, files) = (plural(records, "record"), plural(files, "file"));
        terminal.line(format_args!(
            "{STRONG}{}{STRONG:#} gives {records} and {files}",
            printable(&title)
        ));
    }

    terminal.line("");
    for (table, ids) in &shown.origins {
        terminal.line(format_args!("{:>7}  {}", ids.len(), printable(table)));
    }
    for collision in collisions {
        terminal
            .line(format_args!("{WARN}collision{WARN:#}: {}", printable(&collision.to_string())));
    }
}
