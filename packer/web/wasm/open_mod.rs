//! Checks one of the dropped folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::rules::UNKNOWN_GAME;
use modpacker_analysis::together::{self, Member};
use modpacker_analysis::{
    Analysis, MemoryVfs, NamedGame, Options, Purpose, Summary, Verdict, Workspace, workshop,
};

use crate::files::Files;
use crate::guess::Guess;
use crate::progress::Reporter;
use crate::{Result, message, missing};

pub(crate) struct OpenMod {
    pub analysis: Arc<Analysis>,
    pub verdict: Verdict,
    /// With its links, and with the game file that was guessed.
    pub files: Files,
    /// The dropped folder of its game, where its config names a pack that was not dropped.
    pub game: Option<NamedGame>,
    /// Made if no file tells its game.
    pub guess: Option<Guess>,
}

pub(crate) fn workspace(
    files: &Files,
    folder: &Path,
    game: Option<NamedGame>,
) -> Result<Workspace> {
    let options = Options { game, ..Options::new(modpacker_games::registry(), Purpose::Play) };
    Workspace::open(Arc::new(files.clone()), folder, options).map_err(message)
}

impl OpenMod {
    /// `mods` are all the folders that can be checked.
    pub(crate) fn check(
        mut files: Files,
        folder: &Path,
        mods: &[PathBuf],
        cache: &mut Vec<u8>,
    ) -> Result<Self> {
        let mut analyze = |files: &Files, game: Option<NamedGame>| {
            let mut workspace = workspace(files, folder, game)?.restored(cache);
            let analysis = workspace.analyze(&Reporter::default()).map_err(message);
            *cache = workspace.save();
            analysis
        };

        // The first analysis tells what the mod lacks, and a second has what could be supplied.
        let mut analysis = analyze(&files, None)?;
        let mut has_links = false;
        for path in missing::paths(&analysis.summary, &files) {
            has_links |= files.link(path, folder);
        }
        let title = missing::game(&analysis.summary);
        let game = title.and_then(|title| missing::game_among(mods, title, &files));
        let mut guess = None;
        if has_unknown_game(&analysis.summary) {
            guess.insert(Guess::of(&files, folder)).add_to(&mut files, folder);
        }
        if has_links || game.is_some() || guess.is_some() {
            analysis = analyze(&files, game.clone())?;
        }

        let mut verdict = analysis.summary.verdict.clone();
        if analysis.summary.has_bundle() {
            workshop::check(&analysis.summary, &mut verdict, &files, Path::new("/no-bundle-yet"));
        }
        Ok(Self { analysis, verdict, files, game, guess })
    }

    /// Adds what is wrong with it and the other `mods` of its game, as one load order.
    pub(crate) fn report_conflicts(&mut self, files: &Files, mods: &[PathBuf]) -> Result<()> {
        let summary = &self.analysis.summary;
        let Some(game) = &summary.game else { return Ok(()) };

        let mut members = Vec::new();
        for folder in mods {
            let holds_a_mod = mods.iter().any(|other| other != folder && other.starts_with(folder));
            let analysis = if *folder == summary.root {
                self.analysis.clone()
            } else if holds_a_mod {
                continue;
            } else {
                Self::check(files.clone(), folder, mods, &mut Vec::new())?.analysis
            };
            if analysis.summary.game.as_ref().is_some_and(|other| other.name() == game.name()) {
                members.push(Member::of_folder(analysis).map_err(message)?);
            }
        }

        let found = together::check(&members, None, true, &summary.games).map_err(message)?;
        self.verdict.report(together::seen_from(&summary.root, found, &members));
        Ok(())
    }

    /// Its files, with what has been dropped since it was checked.
    pub(crate) fn files_in(&self, memory: MemoryVfs) -> Files {
        let mut files = self.files.clone();
        files.memory = memory;
        if let Some(guess) = &self.guess {
            guess.add_to(&mut files, &self.analysis.summary.root);
        }
        files
    }
}

fn has_unknown_game(summary: &Summary) -> bool {
    summary.verdict.findings.iter().any(|finding| *finding.rule == UNKNOWN_GAME)
}
