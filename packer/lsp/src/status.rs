//! The notification that only our extension gets: the open mods, and what it must know of them.

use std::collections::BTreeMap;
use std::path::Path;

use lsp_types::{LspNotificationMethod, MessageDirection, Uri};
use modpacker_analysis::Summary;
use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::Severity;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::documents::Documents;
use crate::mods::{Mod, Mods};
use crate::uris::Uris;

pub(crate) enum StatusNotification {}

impl lsp_types::Notification for StatusNotification {
    type Params = Status;
    const METHOD: LspNotificationMethod<'static> =
        LspNotificationMethod::Custom("modpacker/status");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ServerToClient;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    mods: Vec<ModStatus>,
    /// The open tables that are right, but not strict JSON: they have comments, or trailing commas.
    relaxed_json: Vec<Uri>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ModStatus {
    uri: Uri,
    name: String,
    game: Option<String>,
    /// It is the data of a game with a game file, and no mod of one.
    is_game: bool,
    has_scripts: bool,
    /// By each language's code, the percentage that is translated.
    languages: BTreeMap<String, usize>,
    errors: usize,
    warnings: usize,
    notes: usize,
}

impl Status {
    pub(crate) fn of(mods: &Mods, documents: &Documents, uris: &Uris) -> Self {
        let summaries = mods.values().filter_map(|open| Some(&open.analysis.as_ref()?.summary));
        let relaxed = documents.iter().filter(|(path, document)| {
            mods.values().any(|open| is_valid_json_table(open, path))
                && serde_json::from_str::<IgnoredAny>(&document.text).is_err()
        });
        Self {
            mods: summaries.map(|summary| ModStatus::of(summary, uris)).collect(),
            relaxed_json: relaxed.map(|(path, _)| uris.uri(path)).collect(),
        }
    }
}

impl ModStatus {
    fn of(summary: &Summary, uris: &Uris) -> Self {
        let [errors, warnings, notes] = Severity::ALL.map(|it| summary.verdict.count(it));
        let languages = summary.languages.iter();
        Self {
            uri: uris.uri(&summary.root),
            name: summary.name.clone(),
            game: summary.schema().map(|schema| schema.settings.title.clone()),
            is_game: has_game_file(summary) && !summary.needs().changes,
            has_scripts: summary.schema().is_some_and(|it| it.settings.scripts.is_some()),
            languages: languages.map(|(code, it)| (code.clone(), it.percent())).collect(),
            errors,
            warnings,
            notes,
        }
    }
}

fn has_game_file(summary: &Summary) -> bool {
    summary.schema().is_some_and(|schema| schema.game_file.is_some())
}

fn is_valid_json_table(open: &Mod, path: &Path) -> bool {
    let (Some(analysis), Some(file)) = (&open.analysis, open.file(path)) else { return false };
    let mut findings = analysis.summary.verdict.findings.iter();
    open.is_settled()
        && has_game_file(&analysis.summary)
        && file.is_source()
        && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
        && !findings.any(|it| *it.rule == SYNTAX && it.at.path == file.path.as_str())
}
