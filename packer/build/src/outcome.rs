//! What a build gives its caller. Serialised, it is the line that `--format json` prints.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::slashed;
use modpacker_pipeline as pipeline;
use serde::{Serialize, Serializer};

/// How one mod fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The mod's name.
    #[serde(rename = "mod")]
    pub name: String,
    /// Its version, if it has one.
    pub version: Option<String>,
    /// Its game, as `--game` spells it; `None` if that could not be told.
    pub game: Option<String>,
    /// Its folder, as it was named.
    #[serde(serialize_with = "path")]
    pub folder: PathBuf,
    /// It has no error, and no warning that was denied.
    pub passed: bool,
    /// Sorted by path, line and column.
    pub findings: Vec<Finding>,
    /// How many more warnings the baseline excuses.
    pub baselined: usize,
    /// And how many notes.
    pub baselined_notes: usize,
    /// How many records each table has.
    pub tables: BTreeMap<String, usize>,
    /// How far it is translated, by the code of each language.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub languages: BTreeMap<String, TranslationProgress>,
    /// What each file that was read was read as, by path.
    pub read: BTreeMap<String, String>,
    /// The text files that ship without having been checked.
    pub unchecked: Vec<String>,
    /// Why each file or folder that is not shipped is left out, by path.
    pub left_out: BTreeMap<String, String>,
    /// Where the bytes are. Only its JSON is promised.
    pub(crate) space: modpacker_analysis::space::Space,
    /// What was written; `None` after a check, and for a mod that did not pass.
    pub outputs: Option<Outputs>,
}

/// How many of a mod's texts are in each state, in one language.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TranslationProgress {
    /// Players read these in that language.
    pub translated: usize,
    /// Their translations are fuzzy, or were made for another text.
    pub stale: usize,
    /// They have no translation.
    pub missing: usize,
}

/// Where a release was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outputs {
    /// The release's hash, as its manifest gives it.
    pub hash: String,
    /// The pack.
    #[serde(serialize_with = "path")]
    pub pack: PathBuf,
    /// The manifest.
    #[serde(serialize_with = "path")]
    pub manifest: PathBuf,
    /// The zip for players.
    #[serde(serialize_with = "path")]
    pub zip: PathBuf,
    /// The folder for the Workshop upload, if the mod has one.
    #[serde(serialize_with = "optional_path")]
    pub bundle: Option<PathBuf>,
    /// The file for steamcmd, if `[workshop]` names an item.
    #[serde(serialize_with = "optional_path")]
    pub vdf: Option<PathBuf>,
    /// With `--since`, the change note.
    #[serde(serialize_with = "optional_path")]
    pub changes: Option<PathBuf>,
    /// With `--since`, the zip of what is new.
    #[serde(serialize_with = "optional_path")]
    pub update: Option<PathBuf>,
    /// With `--optimize`, the bytes that it saved.
    pub saved: Option<u64>,
}

/// One fault in a mod. It displays as the command prints it, without colour.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name, such as `unknown-id`.
    pub rule: String,
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// From the mod's folder, with `/`.
    pub path: String,
    /// From 1. A finding about a whole file stands at line 1, column 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line just past its end. For a whole file, the end is the start.
    pub end_line: usize,
    /// The column just past its end.
    pub end_column: usize,
    /// How to fix it.
    pub help: Vec<String>,
    /// The edits that `check --fix` makes for it. Most findings have none.
    pub fixes: Vec<Fix>,
    /// Other places that bear on it.
    pub related: Vec<Related>,
    #[serde(skip)]
    whole: Arc<modpacker_analysis::Finding>,
}

/// An edit that is certain to be what the author meant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// From the mod's folder, with `/`.
    pub path: String,
    /// Where the text to replace starts, from 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line just past the text to replace.
    pub end_line: usize,
    /// The column just past it.
    pub end_column: usize,
    /// What takes its place. `\n` stands for the file's own line end.
    pub text: String,
}

/// A second place that bears on a finding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// What stands there.
    pub message: String,
    /// From the mod's folder, with `/`.
    pub path: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The game refuses it, or it cannot work.
    Error,
    /// The game survives it, but the author hardly meant it.
    Warning,
    /// Advice.
    Note,
}

impl Outcome {
    #[doc(hidden)]
    pub fn of_aborted(
        aborted: &pipeline::Aborted,
        mildest: modpacker_core::schema::Severity,
    ) -> Self {
        let pipeline::Aborted { folder, checked, .. } = aborted;
        match checked {
            Some(checked) => Self { passed: false, ..Self::of(checked, None, mildest) },
            None => Self {
                name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
                version: None,
                game: None,
                folder: folder.clone(),
                passed: false,
                findings: Vec::new(),
                baselined: 0,
                baselined_notes: 0,
                tables: BTreeMap::new(),
                languages: BTreeMap::new(),
                read: BTreeMap::new(),
                unchecked: Vec::new(),
                left_out: BTreeMap::new(),
                space: Default::default(),
                outputs: None,
            },
        }
    }

    #[doc(hidden)]
    pub fn of(
        checked: &modpacker_analysis::Checked,
        written: Option<&pipeline::Written>,
        mildest: modpacker_core::schema::Severity,
    ) -> Self {
        let unchecked = checked.summary.files.iter().filter(|file| file.is_unchecked());
        let language = |(code, it): (&String, &modpacker_analysis::Translated)| {
            let progress = TranslationProgress {
                translated: it.translated,
                stale: it.stale,
                missing: it.missing,
            };
            (code.clone(), progress)
        };
        Self {
            name: checked.summary.name.clone(),
            version: checked.summary.version.clone(),
            game: checked.summary.game.as_ref().map(|game| game.name().into()),
            folder: checked.summary.folder.clone(),
            passed: checked.verdict.passes(),
            findings: checked
                .verdict
                .findings
                .iter()
                .filter(|it| it.severity <= mildest)
                .map(Finding::of)
                .collect(),
            baselined: checked.verdict.baselined,
            baselined_notes: checked.verdict.baselined_notes,
            tables: checked.summary.tables.clone(),
            languages: checked.summary.languages.iter().map(language).collect(),
            read: checked
                .summary
                .files
                .iter()
                .filter_map(|file| Some((file.path.to_string(), file.read_as.clone()?)))
                .collect(),
            unchecked: unchecked.map(|file| file.path.to_string()).collect(),
            left_out: checked
                .summary
                .left_out
                .iter()
                .map(|left| (left.path.clone(), left.reason.to_string()))
                .collect(),
            space: modpacker_analysis::space::Space::of(&checked.summary),
            outputs: written.map(|written| Outputs {
                hash: written.hash.to_string(),
                pack: written.pack.clone(),
                manifest: written.manifest.clone(),
                zip: written.zip.clone(),
                bundle: written.bundle.clone(),
                vdf: written.upload.as_ref().map(|upload| upload.vdf.clone()),
                changes: written.since.update_files().map(|(note, _)| note.into()),
                update: written.since.update_files().map(|(_, zip)| zip.into()),
                saved: written.saved,
            }),
        }
    }
}

impl Finding {
    fn of(finding: &Arc<modpacker_analysis::Finding>) -> Self {
        let fixes = finding.fix.iter().map(|fix| Fix {
            path: fix.at.path.clone(),
            line: fix.at.line,
            column: fix.at.column,
            end_line: fix.at.end.0,
            end_column: fix.at.end.1,
            text: fix.text.clone(),
        });
        let related = finding.related.iter().map(|(at, message)| Related {
            message: message.clone(),
            path: at.path.clone(),
            line: at.line,
            column: at.column,
        });
        Self {
            rule: finding.rule.name.into(),
            severity: match finding.severity {
                modpacker_core::schema::Severity::Error => Severity::Error,
                modpacker_core::schema::Severity::Warning => Severity::Warning,
                modpacker_core::schema::Severity::Note => Severity::Note,
            },
            message: finding.message.clone(),
            path: finding.at.path.clone(),
            line: finding.at.line,
            column: finding.at.column,
            end_line: finding.at.end.0,
            end_column: finding.at.end.1,
            help: finding.all_help().map(String::from).collect(),
            fixes: fixes.collect(),
            related: related.collect(),
            whole: finding.clone(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::render::finding(
            &self.whole,
            Path::new("."),
            &annotate_snippets::Renderer::plain(),
        ))
    }
}

fn path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&slashed(path))
}

fn optional_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(slashed).serialize(serializer)
}
