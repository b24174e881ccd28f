//! The pictures that `only_used` keeps out of the atlases.
//!
//! The pages are laid out before the tables are read, since the frames are records too. So a game
//! that lists such pictures is first read without any frames, to see which of them it names.

use std::collections::BTreeSet;

use modpacker_core::schema::{ANIMATIONS, FRAMES, GameFile};
use modpacker_core::{Context, Game, Sprites, fold};

use super::members;
use crate::config::only_used;

/// The paths of those files of an atlas that `only_used` lists. `paths` are sorted.
pub(crate) fn optional_pictures<'p>(game_file: &GameFile, paths: &[&'p str]) -> BTreeSet<&'p str> {
    let listed = only_used(game_file, paths);
    if listed.is_empty() {
        return BTreeSet::new();
    }

    let positions = members(game_file, paths).into_iter().flat_map(|it| it.into_keys());
    positions.filter(|at| listed.contains(at)).map(|at| paths[at]).collect()
}

/// Those of the `optional` pictures that no record, no map and no text names.
pub(crate) fn unused_pictures(
    optional: &BTreeSet<&str>,
    game: &dyn Game,
    context: &Context,
) -> BTreeSet<String> {
    // A mod keeps all of its files.
    if optional.is_empty() || context.below.is_some() {
        return BTreeSet::new();
    }

    let without_frames =
        Context { sprites: Sprites::NONE, keeps_index: true, wants_texts: false, ..*context };
    let compiled = game.compile(&without_frames);

    // An id is a path, or that and `#` and more. A path may have a `#` too.
    let mut named = BTreeSet::new();
    for used in compiled.resolved.occurrences_of(|kind| kind == FRAMES || kind == ANIMATIONS) {
        let id = fold(&used.name);
        named.extend(id.match_indices('#').map(|(end, _)| id[..end].to_owned()));
        named.insert(id);
    }

    let unused = compiled.unused.iter().map(|file| context.folder.entry(*file).path.as_str());
    let is_left_out = |path: &&str| optional.contains(path) && !named.contains(&fold(path));
    unused.filter(is_left_out).map(String::from).collect()
}
