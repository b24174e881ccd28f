//! Tells a mod's game from its files.

use std::sync::Arc;

use modpacker_core::{Format, Game, Registry, Source, is_text};

use crate::Vfs;
use crate::file_cache::FileCache;
use crate::scan::ScannedFile;

const HEAD: u64 = 16 << 10;
/// With this score, the files below the root are not looked at.
const SETTLED: u32 = 200;

/// How strongly a file speaks for each game of a registry.
pub(crate) type Scores = Vec<u32>;

#[derive(Clone, Copy)]
pub(crate) struct Recogniser<'a> {
    pub vfs: &'a dyn Vfs,
    pub games: &'a Registry,
}

impl Recogniser<'_> {
    /// The game that the files speak for most, those nearest the root first. `folder`, which ends
    /// in `/` unless it is empty, is taken for the root.
    pub(crate) fn game(
        self,
        files: &[ScannedFile],
        folder: &str,
        cache: &mut FileCache<Scores>,
    ) -> Option<Arc<dyn Game>> {
        let games = self.games.all();
        let within = files.iter().filter(|file| file.path.starts_with(folder));
        let (media, mut others): (Vec<_>, Vec<_>) =
            within.partition(|file| Format::promised_by(&file.path).is_some());
        others.sort_by_key(|file| file.path.matches('/').count());

        let score = |file: &ScannedFile, head: &str| -> Scores {
            games.iter().map(|game| game.recognise(&file.path[folder.len()..], head)).collect()
        };
        let mut totals = vec![0; games.len()];
        for file in others {
            if totals.iter().any(|total| *total >= SETTLED) && file.path.contains('/') {
                break;
            }
            if cache.get(file).is_none()
                && let Ok(head) = self.vfs.read_up_to(&file.source, file.size.min(HEAD - 1))
            {
                let scores = if is_text(&head) {
                    score(file, &Source::decode(&head).text)
                } else {
                    Vec::new()
                };
                cache.insert(file, scores);
            }
            add(&mut totals, cache.get(file).map_or(&[], Vec::as_slice));
        }
        // A mod of art alone can only be known by where its files stand.
        if totals.iter().all(|total| *total == 0) {
            for file in media {
                add(&mut totals, &score(file, ""));
            }
        }
        let spoken_for = games.iter().zip(totals).rev().filter(|(_, total)| *total > 0);
        spoken_for.max_by_key(|(_, total)| *total).map(|(game, _)| game.clone())
    }
}

fn add(totals: &mut [u32], scores: &[u32]) {
    for (total, score) in totals.iter_mut().zip(scores) {
        *total += score;
    }
}
