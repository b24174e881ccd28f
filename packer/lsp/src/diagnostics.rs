//! Findings as the editor's diagnostics.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_analysis::Finding;
use modpacker_games::Rule;
use modpacker_games::flow::rules::{NEVER_STARTED, UNREACHABLE_STATEMENT};
use modpacker_schemas::Severity;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::Client;
use crate::documents::Documents;
use crate::features::View;
use crate::mods::Mods;
use crate::uris::Uris;

/// An editor cannot show more in one file, and would be slow to take them.
const MAX_PER_FILE: usize = 5000;
const UNNECESSARY: u8 = 1;

#[derive(Default)]
pub(crate) struct Diagnostics {
    /// By mod and by file. Mods may share a file.
    mods: BTreeMap<PathBuf, BTreeMap<PathBuf, OfFile>>,
    /// The files whose diagnostics have changed since the editor got them.
    changed: BTreeSet<PathBuf>,
    /// Those that were opened or edited since. They are sent even if they have not changed.
    edited: BTreeSet<PathBuf>,
    /// For open files: hints that fade the lines which never run.
    faded: BTreeMap<PathBuf, Vec<Value>>,
    rules: RulePages,
}

struct OfFile {
    findings: Vec<Arc<Finding>>,
    diagnostics: Vec<Value>,
}

impl Diagnostics {
    pub(crate) fn send_again(&mut self, path: &Path) {
        self.edited.insert(path.into());
    }

    /// Takes the findings of the mod in `root`. Without a view, it has none.
    pub(crate) fn update(&mut self, root: &Path, view: Option<&View>) {
        let mut old = self.mods.remove(root).unwrap_or_default();
        if let Some(view) = view {
            let mut by_file = BTreeMap::<_, Vec<_>>::new();
            for findings in
                view.analysis.summary.verdict.findings.chunk_by(|a, b| a.at.path == b.at.path)
            {
                let shown = findings.iter().take(MAX_PER_FILE).cloned();
                by_file.entry(view.path_of(&findings[0].at)).or_default().extend(shown);
            }
            let new = self.mods.entry(root.into()).or_default();
            for (path, findings) in by_file {
                let is_same = |old: &OfFile| {
                    old.findings.len() == findings.len()
                        && old.findings.iter().zip(&findings).all(|(a, b)| look_alike(a, b))
                };
                let of_file = old.remove(&path).filter(is_same).unwrap_or_else(|| {
                    self.changed.insert(path.clone());
                    let linked = |finding: &Arc<Finding>| {
                        let mut diagnostic = diagnostic(finding, view);
                        if let Some(page) = self.rules.page(finding.rule) {
                            diagnostic["codeDescription"] = json!({"href": view.uris.uri(page)});
                        }
                        diagnostic
                    };
                    OfFile { diagnostics: findings.iter().map(linked).collect(), findings }
                });
                new.insert(path, of_file);
            }
        }
        self.changed.extend(old.into_keys());
    }

    /// VS Code fades the text of such a hint, and does not list it. Other editors would list it, so
    /// they get a colour for it instead.
    pub(crate) fn fade_dead_text(&mut self, view: &View, documents: &Documents) {
        const HINT: u8 = 4;
        self.faded.retain(|path, _| documents.contains_key(path));
        for file in
            view.analysis.summary.files.iter().filter(|it| documents.contains_key(&it.source))
        {
            let Some(lines) = view.lines(file.id) else { continue };
            let hints = Vec::from_iter(view.analysis.dead_text(file.id).into_iter().map(|bytes| {
                let (range, message) = (lines.range(bytes), "this never runs");
                json!({"range": range, "severity": HINT, "source": "modpacker", "message": message, "tags": [UNNECESSARY]})
            }));
            let old = self.faded.entry(file.source.clone()).or_default();
            if *old != hints {
                *old = hints;
                self.changed.insert(file.source.clone());
            }
        }
    }

    /// Sends what has changed, and then the edited files of the mod in `root`.
    pub(crate) fn publish(
        &mut self,
        root: &Path,
        mods: &Mods,
        documents: &Documents,
        uris: &Uris,
        client: &Client,
    ) {
        let is_its = |path: &PathBuf| mods.get(root).is_some_and(|open| open.reads(root, path));
        let (edited, others): (BTreeSet<_>, _) =
            std::mem::take(&mut self.edited).into_iter().partition(is_its);
        self.edited = others;
        self.edited.retain(|path| documents.contains_key(path));
        for path in std::mem::take(&mut self.changed).difference(&edited).chain(&edited) {
            let of_mods = self.mods.values().filter_map(|files| files.get(path));
            let mut all: Vec<&Value> = Vec::new();
            for of_file in of_mods {
                let new = Vec::from_iter(of_file.diagnostics.iter().filter(|it| !all.contains(it)));
                all.extend(new);
            }
            all.extend(self.faded.get(path).into_iter().flatten());
            let mut params = json!({"uri": uris.uri(path), "diagnostics": all});
            if let Some(document) = documents.get(path) {
                params["version"] = document.version.into();
            }
            client.notify("textDocument/publishDiagnostics", params);
        }
    }
}

fn look_alike(a: &Finding, b: &Finding) -> bool {
    (a.rule.name, a.severity, &a.at, &a.message, &a.help, &a.related)
        == (b.rule.name, b.severity, &b.at, &b.message, &b.help, &b.related)
}

pub(crate) fn diagnostic(finding: &Finding, view: &View) -> Value {
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    let related = finding
        .related
        .iter()
        .map(|(at, label)| json!({"location": view.location_of(at), "message": label}));
    let mut diagnostic = json!({
        "range": view.range_of(&finding.at),
        "severity": match finding.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        },
        "code": finding.rule.name,
        "source": "modpacker",
        "message": finding.message.clone() + &String::from_iter(help),
        "relatedInformation": Vec::from_iter(related),
    });
    if [NEVER_STARTED.name, UNREACHABLE_STATEMENT.name].contains(&finding.rule.name) {
        diagnostic["tags"] = json!([UNNECESSARY]);
    }
    diagnostic
}

/// What `explain` says of each rule, as files that any editor can open without a network. They
/// stand in a temporary folder, which goes when the server ends.
#[derive(Default)]
struct RulePages {
    folder: Option<TempDir>,
    written: HashMap<&'static str, PathBuf>,
}

impl RulePages {
    fn page(&mut self, rule: &'static Rule) -> Option<&Path> {
        if !self.written.contains_key(rule.name) {
            if self.folder.is_none() {
                self.folder = TempDir::with_prefix("modpacker-rules-").ok();
            }
            let path = self.folder.as_ref()?.path().join(format!("{}.md", rule.name));
            let (name, (what, why)) = (rule.name, rule.explanation());
            std::fs::write(&path, format!("# {name}\n\n{what}\n\n{why}\n")).ok()?;
            self.written.insert(rule.name, path);
        }
        self.written.get(rule.name).map(PathBuf::as_path)
    }
}
