//! Reads the values of flags.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use modpacker_analysis::{NamedGame, packs, rules};
use modpacker_core::schema::Severity;
use modpacker_core::{language_code, nearest};
use modpacker_pipeline::{DiskVfs, ReleaseOf, is_last, newest_kept};

pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

pub(super) fn language(word: &str) -> Result<String, &'static str> {
    language_code(word).ok_or("write a language's code, such as `de` or `pt-BR`, or `pseudo`")
}

pub(super) fn games() -> String {
    format!(
        "{}, or the path of a game file or of its pack, or that pack's title",
        modpacker_games::registry().names().join(", ")
    )
}

pub(super) fn game(word: &str) -> Result<NamedGame, String> {
    let known = modpacker_games::registry();
    if is_last(Path::new(word)) {
        return newest_kept(ReleaseOf::ItsGame, None, &known)
            .map(NamedGame::Path)
            .map_err(|error| error.to_string());
    }

    // As a mod in this folder would find it.
    let own = || {
        let pack = packs::game_titled(&DiskVfs, word, &std::env::current_dir().ok()?.join("mod"));
        pack.or_else(|| Some(PathBuf::from(word)).filter(|it| it.is_dir())).map(NamedGame::Path)
    };
    NamedGame::parse(word, &known).or_else(own).ok_or_else(|| match nearest(word, known.names()) {
        Some(meant) => format!("no such game; did you mean `{meant}`?"),
        None => format!("the games are {}", games()),
    })
}

pub(super) fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::as_str)).try_map(|name| {
        Severity::ALL.into_iter().find(|severity| severity.as_str() == name).ok_or("unknown level")
    })
}

/// A word that is far from all of our rules may be a game file's.
pub(super) fn show(word: &str) -> Result<String, String> {
    let games = modpacker_games::registry();
    match nearest(word, rules::every(&games).map(|(rule, _)| rule.name).chain(["all"])) {
        Some(meant) if meant != word => Err(format!("no such rule; did you mean `{meant}`?")),
        _ => Ok(word.into()),
    }
}

pub(super) fn jobs(text: &str) -> Result<usize, String> {
    const MOST: usize = 256;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    match text.parse::<isize>() {
        _ if text == "default" => Ok(cores),
        Ok(0) | Err(_) => Err("expected a number other than 0".into()),
        Ok(jobs) if jobs < 0 => Ok(cores.saturating_add_signed(jobs).max(1)),
        Ok(jobs) => Ok(jobs.unsigned_abs().min(MOST)),
    }
}
