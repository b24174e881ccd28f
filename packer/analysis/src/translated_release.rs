//! A mod with its translations in the place of its texts.

use std::collections::HashSet;
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{PSEUDO, fold, one_of};
use modpacker_format::internal::fallbacks;
use modpacker_lang::language_of_file;

use crate::check_output::CheckOutput;
use crate::compile::Compilation;
use crate::config::Workshop;
use crate::digest::Digest;
use crate::probed_mod::ProbedMod;
use crate::prober::facts_in_memory;
use crate::translations::{TranslatedFiles, refuse_game_without_texts};
use crate::{Analysis, Error, Finding, Progress, Purpose, Summary};

/// The mod as it is released in `language`. Its findings are those of its sources, and any error
/// that only its translated files have.
pub(crate) fn read(
    mut probed: ProbedMod,
    language: &str,
    (purpose, progress): (Purpose, &dyn Progress),
    version: Option<&str>,
) -> Result<Analysis, Error> {
    let compile = |summary: &Summary, language| {
        Compilation { language, progress, ..Compilation::of(summary, purpose) }.run()
    };
    let (mut output, mut model) = compile(&probed.summary, Some(language))?;
    let Some(game) = probed.summary.game.clone() else {
        return Ok(Analysis { summary: probed.finish(&output, Some(&model), version)?, model });
    };

    refuse_game_without_texts(&*game)?;
    if game.text_syntax().is_some() {
        refuse_absent_language(&probed.summary, language)?;
        translate(&mut probed.summary, language, std::mem::take(&mut model.translated));
        let of_translated;
        (of_translated, model) = compile(&probed.summary, None)?;
        add_new_errors(&mut output, of_translated, language);
    }
    Ok(Analysis { summary: probed.finish(&output, Some(&model), version)?, model })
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
        (file.facts, file.vfs) = facts_in_memory(&file.source, bytes);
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

/// Such as two scenarios that get one name.
fn add_new_errors(source: &mut CheckOutput, translated: CheckOutput, language: &str) {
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
