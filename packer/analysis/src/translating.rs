//! A mod's translations: their checks, the update of a PO file, and a translated release.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{CodePage, Compiled, Context, FileId, Game, PSEUDO, Texts, fold, one_of};
use modpacker_format::internal::fallbacks;
use modpacker_lang::{Target, Translations, Update, language_of_file};

use crate::compile::{Compilation, with_context};
use crate::config::{Config, Workshop};
use crate::digest::Digest;
use crate::judge::Surveyed;
use crate::outline::Outline;
use crate::{
    Analysis, Created, Edited, Error, Finding, MemoryVfs, Place, Progress, Purpose, Summary, Vfs,
    facts_of,
};

/// What such a PO file is read as.
pub(crate) const TRANSLATIONS: &str = "translations";

/// The files of a release in one language, where they differ from the mod's own.
#[derive(Default)]
pub(crate) struct TranslatedFiles {
    bytes: BTreeMap<FileId, Vec<u8>>,
    /// That of the translations, for a game that knows no Unicode.
    code_page: Option<CodePage>,
}

pub(crate) fn has_language_files<'a>(mut paths: impl Iterator<Item = &'a str>) -> bool {
    paths.any(|path| language_of_file(path).is_some())
}

fn with_target<T>(
    (context, texts): (&Context, &Texts),
    game: &dyn Game,
    config: &Config,
    work: impl FnOnce(Target) -> T,
) -> T {
    let pages = config.languages.iter().filter_map(|(code, it)| Some((code.clone(), it.encoding?)));
    work(Target { context, texts, syntax: game.text_syntax(), code_pages: &pages.collect() })
}

/// Checks the translations of the `texts` that were read. Also gives the files of a release in
/// `language`.
pub(crate) fn check(
    read: (&Context, &Texts),
    game: &dyn Game,
    config: &Config,
    language: Option<&str>,
) -> (Translations, TranslatedFiles) {
    with_target(read, game, config, |target| {
        let translations = modpacker_lang::check(target, language == Some(PSEUDO));
        let Some(language) = language else { return (translations, TranslatedFiles::default()) };

        let bytes = translations.translated_files(target, language);
        (translations, TranslatedFiles { bytes, code_page: target.release_page(language) })
    })
}

/// What `translate` is to write. The file is either `edited` or `created`, or else stays as it is.
pub struct Translation {
    pub update: Update,
    pub edited: Option<Edited>,
    pub created: Option<Created>,
    /// How many the mod has. They may hide some of its texts.
    pub errors: usize,
}

/// With `all`, it lists every text of what the mod builds on too. The inner error is what keeps
/// the present file from being read.
pub(crate) fn plan(
    surveyed: Surveyed,
    vfs: &dyn Vfs,
    language: &str,
    all: bool,
) -> Result<Result<Translation, Vec<Finding>>, Error> {
    let summary = &surveyed.summary;
    let (Some(game), Some(surroundings)) = (&summary.game, &summary.surroundings) else {
        return Err(surveyed.judge(&Outline::default(), None).not_a_mod());
    };
    refuse_game_without_texts(&**game)?;

    let plan = |context: &Context, of_config: Vec<Finding>| {
        let context = &Context { wants_texts: true, ..*context };
        let Compiled { texts, findings, name, .. } = game.compile(context);
        let severities = findings.iter().map(|it| it.severity);
        let severities =
            severities.chain(of_config.iter().chain(&surveyed.findings).map(|it| it.severity));
        let errors = severities.filter(|severity| *severity == Severity::Error).count();
        if texts.all.is_empty() {
            let hint = if errors > 0 { ": `modpacker check` shows its errors" } else { "" };
            return Err(Error::Input(format!(
                "`{}` has no texts to translate{hint}",
                summary.folder.display()
            )));
        }

        let name = summary.config.name.clone().map(|it| it.value).or(name.map(|it| it.0));
        let update = with_target((context, &texts), &**game, &summary.config, |target| {
            modpacker_lang::update(target, language, name.as_ref().unwrap_or(&summary.name), all)
        });
        match update {
            Ok(update) => with_file(update, errors, summary, vfs).map(Ok),
            Err(faults) => {
                let place = |at| Place::in_folder(at, context.folder);
                Ok(Err(faults.into_iter().map(|finding| finding.map(place)).collect()))
            }
        }
    };
    with_context(surroundings.records(), Compilation::of(summary, Purpose::Check), plan)?.0
}

fn with_file(
    mut update: Update,
    errors: usize,
    summary: &Summary,
    vfs: &dyn Vfs,
) -> Result<Translation, Error> {
    let (path, mut edited, mut created) = (update.path.clone(), None, None);
    match (update.bytes.take(), summary.file(&path)) {
        (None, _) => {}
        (Some(bytes), Some(file)) => {
            edited = Some(Edited::holding(file.read()?, &file.source, &path).with(bytes));
        }
        (Some(bytes), None) => {
            let (folder, name) = path.split_once('/').expect("it is in the folder of languages");
            let folder =
                vfs.in_any_case(&summary.root, folder).unwrap_or(summary.root.join(folder));
            if vfs.in_any_case(&folder, name).is_some() {
                return Err(Error::Input(format!(
                    "`{path}` exists, and is left out of the mod: take it out of `exclude` in modpacker.toml"
                )));
            }
            created = Some(Created { path: path.clone(), source: folder.join(name), bytes });
        }
    }
    Ok(Translation { update, edited, created, errors })
}

fn refuse_game_without_texts(game: &dyn Game) -> Result<(), Error> {
    let schema = game.schema();
    let why = if game.text_syntax().is_some() || schema.tables.values().any(|it| it.has_texts()) {
        return Ok(());
    } else if schema.game_file.is_some() {
        "no field is marked: give `translate = true` in the game file to each text that players read".into()
    } else {
        format!(
            "modpacker does not know the texts of {}, only those of Heartwood Heroes, of Well of Souls and of a game file",
            schema.settings.title
        )
    };
    Err(Error::Usage(format!("there is nothing to translate: {why}")))
}

/// The mod as it is released in `language`. Its findings are those of its sources, and any error
/// that only its translated files have.
pub(crate) fn release(
    mut surveyed: Surveyed,
    language: &str,
    (purpose, progress): (Purpose, &dyn Progress),
    version: Option<&str>,
) -> Result<Analysis, Error> {
    let compile = |summary: &Summary, language| {
        Compilation { language, progress, ..Compilation::of(summary, purpose) }.run()
    };
    let (mut outline, mut model) = compile(&surveyed.summary, Some(language))?;
    let Some(game) = surveyed.summary.game.clone() else {
        return Ok(Analysis { summary: surveyed.judge(&outline, version), model });
    };

    refuse_game_without_texts(&*game)?;
    if game.text_syntax().is_some() {
        refuse_absent_language(&surveyed.summary, language)?;
        translate(&mut surveyed.summary, language, std::mem::take(&mut model.translated));
        let of_translated;
        (of_translated, model) = compile(&surveyed.summary, None)?;
        add_new_errors(&mut outline, of_translated, language);
    }
    Ok(Analysis { summary: surveyed.judge(&outline, version), model })
}

fn refuse_absent_language(summary: &Summary, language: &str) -> Result<(), Error> {
    let codes =
        Vec::from_iter(summary.files.iter().filter_map(|file| language_of_file(&file.path)));
    if language == PSEUDO || fallbacks(language).any(|code| codes.iter().any(|it| it == code)) {
        return Ok(());
    }

    let mut message = format!(
        "`{}` has no `lang/{language}.po`: `modpacker translate {language}` writes one",
        summary.folder.display()
    );
    if !codes.is_empty() {
        message += &format!(", or choose {}", one_of(codes));
    }
    Err(Error::Usage(message))
}

fn translate(summary: &mut Summary, language: &str, translated: TranslatedFiles) {
    for file in &mut summary.files {
        let Some(bytes) = translated.bytes.get(&file.id) else { continue };
        let mut vfs = MemoryVfs::default();
        vfs.insert(&file.source, bytes);
        file.facts = facts_of(&vfs, &file.source).expect("a file in memory can be read");
        file.vfs = Arc::new(vfs);
    }

    let config = &mut summary.config;
    config.encoding = translated.code_page.or(config.encoding);
    // It is an item of its own, so an upload must never replace the original.
    let own = config.languages.get(language).map(|it| it.workshop.clone()).unwrap_or_default();
    if let Some(original) = config.workshop.take() {
        let (title, description) =
            (own.title.or(original.title), own.description.or(original.description));
        config.workshop = Some(Workshop { item_id: own.item_id, title, description, ..original });
    }

    summary.key = summary.key.map(|key| Digest::default().add((key, language)).hash());
    summary.language = Some(language.into());
}

/// No translation is known to cause one. If one does, no release is made of it.
fn add_new_errors(source: &mut Outline, translated: Outline, language: &str) {
    let key = |it: &Finding| (it.rule.name, fold(&it.at.path), it.at.line);
    let known = HashSet::<_>::from_iter(source.findings.iter().map(|finding| key(finding)));

    for finding in translated.findings {
        if finding.severity == Severity::Error && !known.contains(&key(&finding)) {
            let help = format!(
                "only the release in `{language}` has this: reword the translation of this line"
            );
            source.findings.push(Arc::new(Finding {
                help: vec![help],
                fix: None,
                ..Arc::unwrap_or_clone(finding)
            }));
        }
    }
}
