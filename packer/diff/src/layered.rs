//! A game against one of its mods: what the mod changes in it.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_analysis::packs::is_mod;
use modpacker_format::internal::{self, LayerExt, LayersExt, load_order};
use modpacker_format::{Error, Hash, Layers, Value};

use crate::Release;

/// The game without the mod and with it, each with only what the mod reaches. `None` unless `old`
/// is a game and `new` one of its mods.
pub(crate) fn sides(old: &Release, new: &Release) -> Result<Option<[Release; 2]>, String> {
    let is_on_a_game = |side: &Release| side.needs.as_ref().map(is_mod);
    if is_on_a_game(new) != Some(true) || old.manifest.name == new.manifest.name || old.is_empty() {
        return Ok(None);
    }
    match is_on_a_game(old) {
        Some(false) => {}
        None if new
            .needs
            .as_ref()
            .is_some_and(|needs| needs.base.as_ref() == Some(&old.manifest.name)) =>
        {
            return Err("a manifest has no records to lay the mod on: give the game's pack".into());
        }
        _ => return Ok(None),
    }

    let [without, with] = load(old, new).map_err(|error| error.to_string())?;
    let reached = BTreeSet::from_iter(with.changed_records());
    let side =
        |layers: &Layers| reached_part(layers, &reached, old, new).map_err(|it| it.to_string());
    let [mut before, mut after] = [side(&without)?, side(&with)?];

    // The files that tables are read from are the mod's own business.
    let own = with.packs().last().expect("the mod has been added").pack();
    after.manifest.files = new.manifest.files.clone();
    after.manifest.files.retain(|path, _| !internal::is_source(&own, path));
    before.manifest.files = old.manifest.files.clone();
    before.manifest.files.retain(|path, _| after.manifest.files.contains_key(path));
    (before.manifest.version, before.manifest.hash) = (None, old.manifest.hash);
    Ok(Some([before, after]))
}

fn load(old: &Release, new: &Release) -> Result<[Layers; 2], Error> {
    let (mut game, mut mods) = ((old.layers)(), (new.layers)());
    let (game, own) =
        game.pop().zip(mods.pop()).ok_or(Error::WrongKind("pack that can be read"))?;
    mods.retain(|layer| is_mod(layer.needs()));

    let mut layers = Layers::of(game)?;
    for position in load_order(&Vec::from_iter(&mods)) {
        layers.add_layer(mods[position].clone())?;
    }

    let mut with = layers.clone();
    with.add_layer(own)?;
    Ok([layers, with])
}

/// A release with the mod's name, and the records of `layers` that are `reached`.
fn reached_part(
    layers: &Layers,
    reached: &BTreeSet<(&str, &str)>,
    game: &Release,
    of_mod: &Release,
) -> Result<Release, Error> {
    let mut manifest = of_mod.manifest.clone();
    (manifest.records, manifest.large_tables) = Default::default();
    let mut records = BTreeMap::<_, BTreeMap<_, _>>::new();
    for &(table, id) in reached {
        let record: Value = match layers.record(table, id) {
            Err(Error::NotFound(_)) => continue,
            found => found?,
        };
        manifest
            .records
            .entry(table.into())
            .or_default()
            .insert(id.into(), Hash::of(&internal::encode(&record)));
        records.entry(table.into()).or_default().insert(id.into(), record);
    }
    Ok(Release {
        records: Some(records),
        links: of_mod.links.clone(),
        ..Release::of_manifest(manifest, game.game.clone())
    })
}
