//! Tells a mod's game from its files.

use std::path::Path;

use modpacker_games::{Format, GAMES, Game, Source, is_text};

use crate::Error;
use crate::config::Config;
use crate::error::Doing;
use crate::scan::{Found, scan};
use crate::survey::read_up_to;

const HEAD: u64 = 16 << 10;
/// With this score, the files below the root are not looked at.
const SETTLED: u32 = 200;

pub(crate) fn game_in(folder: &Path) -> Result<Option<&'static Game>, Error> {
    let root = dunce::canonicalize(folder).doing("open", folder)?;
    let config = Config::load(&root, &mut Vec::new());
    Ok(config.game.or_else(|| recognise(&scan(&root, &config, &mut Vec::new()).files)))
}

/// The game that the files speak for most, those nearest the root first.
pub(crate) fn recognise(files: &[Found]) -> Option<&'static Game> {
    recognise_within(files, "")
}

/// As if `folder`, which ends in `/` unless it is empty, were the root.
pub(crate) fn recognise_within(files: &[Found], folder: &str) -> Option<&'static Game> {
    let (media, mut others): (Vec<_>, Vec<_>) = files
        .iter()
        .filter(|file| file.path.starts_with(folder))
        .partition(|file| Format::promised_by(&file.path).is_some());
    others.sort_by_key(|file| file.path.matches('/').count());
    let mut scores = vec![0; GAMES.len()];
    let add = |scores: &mut [u32], path: &str, head: &str| {
        scores
            .iter_mut()
            .zip(GAMES)
            .for_each(|(score, game)| *score += (game.recognise)(&path[folder.len()..], head));
    };
    for file in others {
        if scores.iter().any(|score| *score >= SETTLED) && file.path.contains('/') {
            break;
        }
        if let Some(head) =
            read_up_to(&file.source, file.size.min(HEAD - 1)).ok().filter(|head| is_text(head))
        {
            add(&mut scores, &file.path, &Source::decode(&head).text);
        }
    }
    // A mod of art alone can only be known by where its files stand.
    if scores.iter().all(|score| *score == 0) {
        media.iter().for_each(|file| add(&mut scores, &file.path, ""));
    }
    let spoken_for = GAMES.iter().zip(scores).rev().filter(|(_, score)| *score > 0);
    spoken_for.max_by_key(|(_, score)| *score).map(|(game, _)| *game)
}
