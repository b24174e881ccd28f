//! Has a mod's translations checked.

use std::collections::BTreeMap;

use modpacker_core::{CodePage, Context, FileId, Game, Texts};
use modpacker_lang::{Project, Translations, language_of_file};

use crate::Error;
use crate::config::Config;

/// What such a PO file is read as.
pub(crate) const TRANSLATIONS: &str = "translations";

/// The files of a release in one language, where they differ from the mod's own.
#[derive(Default)]
pub(crate) struct TranslatedFiles {
    pub bytes: BTreeMap<FileId, Vec<u8>>,
    /// That of the translations, for a game that knows no Unicode.
    pub code_page: Option<CodePage>,
}

pub(crate) fn has_language_files<'a>(mut paths: impl Iterator<Item = &'a str>) -> bool {
    paths.any(|path| language_of_file(path).is_some())
}

pub(crate) fn with_project<T>(
    (context, texts): (&Context, &Texts),
    game: &dyn Game,
    config: &Config,
    work: impl FnOnce(Project) -> T,
) -> T {
    let pages = config.languages.iter().filter_map(|(code, it)| Some((code.clone(), it.encoding?)));
    work(Project { context, texts, syntax: game.text_syntax(), code_pages: &pages.collect() })
}

/// Checks the translations of the `texts` that were read. Also gives the files of a release in
/// `language`.
pub(crate) fn check(
    read: (&Context, &Texts),
    game: &dyn Game,
    config: &Config,
    language: Option<&str>,
) -> (Translations, TranslatedFiles) {
    with_project(read, game, config, |target| {
        let translations = modpacker_lang::check(target, language);
        let Some(language) = language else { return (translations, TranslatedFiles::default()) };

        let bytes = translations.translated_files(target, language);
        (translations, TranslatedFiles { bytes, code_page: target.release_page(language) })
    })
}

pub(crate) fn refuse_game_without_texts(game: &dyn Game) -> Result<(), Error> {
    let schema = game.schema();
    if game.text_syntax().is_some() || schema.tables.values().any(|it| it.has_texts()) {
        return Ok(());
    }

    let why = if schema.game_file.is_some() {
        "no field is marked: give `translate = true` in the game file to each text that players read".into()
    } else {
        format!(
            "modpacker does not know the texts of {}, only those of Heartwood Heroes, of Well of Souls and of a game file",
            schema.settings.title
        )
    };
    Err(Error::Usage(format!("there is nothing to translate: {why}")))
}
