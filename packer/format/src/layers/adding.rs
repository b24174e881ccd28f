//! Lays a mod on the others, or says in a player's words why it cannot be.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::layer::Prepared;
use super::{Layer, Layers, State};
use crate::Error;
use crate::files::{DISK, Opener};
use crate::merged::{Applied, Fault, FaultKind, Merged, ModChanges};
use crate::needs::{Dependency, is_in_range, part};
use crate::shape::{Shape, ViolationKind};
use crate::shared::Shared;

/// Of the words about one fault, which may quote a value of any size.
const MAX_CAUSE: usize = 400;

/// Why a mod is not loaded.
pub struct Refusal {
    /// For a player.
    pub message: String,
    /// Empty if its records have not been looked at.
    pub faults: Vec<Fault>,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.message)
    }
}

impl Opener<'_> {
    pub(crate) fn open_mod(self, path: &Path) -> Result<Layer, Error> {
        Layer::new(self.files.open(path)?.in_memory_if_small()?)
    }

    /// As [`Layers::add_mod`].
    pub fn add_mod(self, layers: &mut Layers, path: &Path) -> Result<(), Error> {
        layers.add(self.open_mod(path)?)
    }
}

impl Layers {
    /// `shape` takes the place of the pack's own.
    pub(crate) fn new(game: Layer, shape: Option<Arc<Shape>>) -> Result<Self, Error> {
        let positions = HashMap::from_iter([(game.name().to_owned(), 0)]);
        let (packs, files) = (vec![game.clone()], HashMap::default());
        let mut state =
            State { packs, positions, files, merged: None, language: None, shape: OnceLock::new() };

        // A mod by itself has the records that it adds.
        if game.needs.changes {
            let shape = match shape {
                Some(shape) => shape,
                None => game.pack.clone().shape()?.into(),
            };
            state.merged = Some(Merged::empty(shape));
            state.apply(&game, None)?;
        } else if let Some(shape) = shape {
            state.merged = Some(Merged::of_game(game.pack, shape)?);
        }
        Ok(Self(state.into()))
    }

    /// Lays a mod's pack on top. After an error nothing has changed, so the game can go on
    /// without that mod. [`Error::Refused`] is worded for players.
    pub fn add_mod(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        DISK.add_mod(self, path.as_ref())
    }

    /// The same for a pack in memory.
    pub fn add_mod_from_bytes(
        &mut self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.add(Layer::new(Shared::of_bytes(bytes))?)
    }

    pub(crate) fn add(&mut self, layer: Layer) -> Result<(), Error> {
        match self.try_add(layer, None)? {
            Some(refusal) => Err(refusal.into()),
            None => Ok(()),
        }
    }

    pub(crate) fn try_add(
        &mut self,
        mut layer: Layer,
        prepared: Option<Prepared>,
    ) -> Result<Option<Refusal>, Error> {
        let refusal = |why, faults| {
            Some(Refusal { message: format!("the mod “{}” {why}", layer.name()), faults })
        };
        if let Some(why) = self.0.unmet_need(&layer) {
            return Ok(refusal(why, Vec::new()));
        }

        let translations = self.0.language.as_ref().map(|it| it.read(&layer)).transpose()?;
        let state = Arc::make_mut(&mut self.0);
        let mut applied = state.apply(&layer, prepared)?;
        // A pack of whole records has always been free to hold more than the game reads.
        let is_harmless = |fault: &Fault| match fault.kind {
            FaultKind::Value(ViolationKind::Unknown) => layer.pack.format < 3,
            _ => fault.kind == FaultKind::Skipped,
        };
        let (skipped, faults): (Vec<_>, Vec<_>) =
            std::mem::take(&mut applied.faults).into_iter().partition(is_harmless);

        if !faults.is_empty() {
            let why = state.why_refused(&layer, &faults);
            state.merged.as_mut().expect("it has been applied").roll_back(applied);
            return Ok(refusal(why, faults));
        }

        layer.skipped = skipped.iter().map(cause).collect();
        if let Some((language, parts)) = state.language.as_mut().zip(translations) {
            language.add(&layer, parts);
        }
        state.push(layer);
        Ok(None)
    }

    /// Makes as many of a mod's changes as can be made, whatever it needs.
    pub(crate) fn add_anyway(&mut self, layer: Layer) -> Result<(), Error> {
        let state = Arc::make_mut(&mut self.0);
        if !state.positions.contains_key(layer.name()) {
            state.apply(&layer, None)?;
            state.push(layer);
        }
        Ok(())
    }
}

impl State {
    fn push(&mut self, layer: Layer) {
        let position = self.packs.len();
        self.positions.insert(layer.name().into(), position);
        self.files.extend(layer.pack.paths().map(|path| (path.clone(), position)));
        self.packs.push(layer);
    }

    fn apply(&mut self, layer: &Layer, prepared: Option<Prepared>) -> Result<Applied, Error> {
        let Prepared { mut changes, mut originals } = match prepared {
            Some(prepared) => prepared,
            None => layer.prepare(&self.packs[0])?,
        };
        let game = &self.packs[0].pack;
        let merged = match &mut self.merged {
            Some(merged) => merged,
            none => none.insert(Merged::of_game(game.clone(), game.clone().shape()?.into())?),
        };

        // A game's pack of format 2 has no defaults and no limits. A mod of the same game file does.
        let game_file =
            |layer: &Layer| Some(layer.pack.index.blobs[layer.pack.index.game_file?].hash);
        if game.format == 2
            && layer.pack.format > 2
            && game_file(layer) == game_file(&self.packs[0])
            && self.packs.iter().all(|it| it.pack.format == 2 || game_file(it) != game_file(layer))
        {
            merged.set_shape(layer.pack.clone().shape()?.into());
        }

        for (_, records) in &mut changes {
            let count = records.len();
            records.retain(|(_, it)| {
                it.only_with.iter().all(|name| self.positions.contains_key(name))
            });
            // They no longer stand in the order of the changes.
            if records.len() < count {
                originals.clear();
            }
        }

        let has_file = |path: &str| {
            let packs = [game, &layer.pack];
            self.files.contains_key(path)
                || packs.iter().any(|it| it.index.files.contains_key(path))
        };
        let mut pack = layer.pack.clone();
        let (rows, repeats) = (pack.part(part::ROWS)?, pack.part(part::REPEATS)?);
        merged.apply(ModChanges {
            name: layer.name(),
            changes,
            originals,
            rows,
            repeats,
            has_file: &has_file,
        })
    }

    /// What keeps `layer` from being loaded, whatever its records are.
    fn unmet_need(&self, layer: &Layer) -> Option<String> {
        let (game, needs) = (&self.packs[0], &layer.needs);
        let (ours, theirs) = (&game.pack.index, &layer.pack.index);
        // Without a game file, only the pack that a mod was built on tells its game.
        let made_for = match &needs.base {
            Some(base) if theirs.game == "files" && ours.game == "files" => base,
            _ => &theirs.game,
        };
        let title = if made_for == &theirs.game { &ours.game } else { &ours.name };
        if made_for != title {
            return Some(format!("is for “{made_for}”, and not for “{title}”"));
        }
        if let Some(position) = self.positions.get(layer.name()) {
            return Some(match layer.version().zip(self.packs[*position].version()) {
                Some((own, loaded)) if own != loaded => {
                    format!("is loaded in version {loaded}, so version {own} is left out")
                }
                _ => "is loaded already".into(),
            });
        }

        if let Some(why) = needs.game_version.as_ref().and_then(|range| other_version(game, range))
        {
            return Some(format!("needs “{title}” {why}"));
        }
        for Dependency { name, version, optional } in &needs.depends {
            match (self.positions.get(name), version) {
                (None, _) if !optional => {
                    return Some(format!("needs the mod “{name}”, which must be loaded before it"));
                }
                (Some(position), Some(range)) => {
                    if let Some(why) = other_version(&self.packs[*position], range) {
                        return Some(format!("needs the mod “{name}” {why}"));
                    }
                }
                _ => {}
            }
        }

        if ours.game_file.is_none() && ours.schema != theirs.schema {
            let why = "it has other records";
            return Some(format!(
                "was made for another version of “{title}”, and needs an update ({why})"
            ));
        }
        None
    }

    fn why_refused(&self, layer: &Layer, faults: &[Fault]) -> String {
        let (first, title) = (&faults[0], self.packs[0].pack.game());
        let mut cause = cause(first);
        if faults.len() > 1 {
            cause += &format!("; and {} more", faults.len() - 1);
        }

        let other =
            first.with.zip(self.merged.as_ref()).map(|(with, merged)| merged.pack_name(with));
        if let Some(other) = other {
            return format!("does not work together with the mod “{other}” ({cause})");
        }
        let or_needed =
            if layer.needs.depends.is_empty() { "" } else { " or of a mod that it needs" };
        format!(
            "was made for another version of “{title}”{or_needed}, and needs an update ({cause})"
        )
    }
}

fn other_version(layer: &Layer, range: &str) -> Option<String> {
    match layer.version() {
        version if is_in_range(version, range) => None,
        Some(version) => Some(format!("in a version {range}, and this is {version}")),
        None => Some(format!("in a version {range}, and this one has no version")),
    }
}

/// The record of a fault, and what is wrong with it.
pub fn cause(Fault { key, why, .. }: &Fault) -> String {
    let cause = format!("“{}” in “{}”: {why}", key.id, key.table);
    match cause.char_indices().nth(MAX_CAUSE) {
        Some((end, _)) => format!("{}…", &cause[..end]),
        None => cause,
    }
}
