//! Findings as the editor's diagnostics.

mod conflicts;
mod rule_pages;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    PublishDiagnosticsNotification, PublishDiagnosticsParams,
};
use modpacker_analysis::{Finding, Preview, Shipped};
use modpacker_core::schema::Severity;
use modpacker_script::flow::rules::{NEVER_STARTED, UNREACHABLE_STATEMENT};

use self::rule_pages::RulePages;
use crate::client::Client;
use crate::documents::Documents;
use crate::mods::Mods;
use crate::support::Support;
use crate::uris::Uris;
use crate::view::View;

/// An editor cannot show more in one file, and would be slow to take them.
const MAX_PER_FILE: usize = 5000;
const SOURCE: &str = "modpacker";

#[derive(Default)]
pub(crate) struct Diagnostics {
    /// By mod and by file. Mods may share a file.
    mods: BTreeMap<PathBuf, BTreeMap<PathBuf, OfFile>>,
    /// The files whose diagnostics have changed since the editor got them.
    changed: BTreeSet<PathBuf>,
    /// Those that were opened or edited since. They are sent even if they have not changed.
    edited: BTreeSet<PathBuf>,
    /// For open files: hints that fade the lines which never run.
    faded: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// By file: those between the mods that are open.
    conflicts: BTreeMap<PathBuf, Vec<Diagnostic>>,
    rules: RulePages,
}

struct OfFile {
    findings: Vec<Arc<Finding>>,
    diagnostics: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn send_again(&mut self, path: &Path) {
        self.edited.insert(path.into());
    }

    /// Takes the findings of the mod in `root`. Without a view, it has none.
    pub(crate) fn update(&mut self, root: &Path, view: Option<&View>, support: &Support) {
        let mut old = self.mods.remove(root).unwrap_or_default();
        if let Some(view) = view {
            let mut by_file = BTreeMap::<_, Vec<_>>::new();
            let all = view.analysis.summary.verdict.at_each_place();
            for findings in all.chunk_by(|a, b| a.at.path == b.at.path) {
                let shown = findings.iter().take(MAX_PER_FILE).cloned();
                by_file.entry(view.path_of(&findings[0].at)).or_default().extend(shown);
            }
            for (path, findings) in by_file {
                let is_same = |old: &OfFile| {
                    old.findings.len() == findings.len()
                        && old.findings.iter().zip(&findings).all(|(a, b)| is_shown_alike(a, b))
                };
                let of_file = old.remove(&path).filter(is_same).unwrap_or_else(|| {
                    self.changed.insert(path.clone());
                    self.of_file(findings, view, support)
                });
                self.mods.entry(root.into()).or_default().insert(path, of_file);
            }
        }
        self.changed.extend(old.into_keys());
    }

    /// Takes those of one file just after an edit, until the next update. `view` has its new text.
    pub(crate) fn preview(
        &mut self,
        root: &Path,
        file: &Shipped,
        Preview { mut findings, change }: Preview,
        view: &View,
        support: &Support,
    ) {
        findings.truncate(MAX_PER_FILE);
        let of_file = self.of_file(findings, view, support);
        self.mods.entry(root.into()).or_default().insert(file.source.clone(), of_file);

        if let Some(hints) = self.faded.get_mut(&file.source) {
            let dead = view.analysis.dead_text(file.id);
            *hints = fading(dead.iter().filter_map(|bytes| change.apply(bytes)), file, view);
        }
    }

    fn of_file(&mut self, findings: Vec<Arc<Finding>>, view: &View, support: &Support) -> OfFile {
        let diagnostics =
            findings.iter().map(|it| self.with_rule_link(it, view, support)).collect();
        OfFile { diagnostics, findings }
    }

    fn with_rule_link(&mut self, finding: &Finding, view: &View, support: &Support) -> Diagnostic {
        let mut diagnostic = diagnostic(finding, view, support);
        if support.rule_links
            && let Some(page) = self.rules.page(finding.rule)
        {
            diagnostic.code_description = Some(CodeDescription::new(view.uris.uri(page)));
        }
        diagnostic
    }

    pub(crate) fn update_conflicts(&mut self, mods: &Mods, uris: &Uris, support: &Support) {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (analysis, findings) in conflicts::between(mods) {
            let view = View::new(analysis, uris);
            for finding in findings {
                let of_file = by_file.entry(view.path_of(&finding.at)).or_default();
                if of_file.len() < MAX_PER_FILE {
                    of_file.push(self.with_rule_link(&finding, &view, support));
                }
            }
        }

        let paths = self.conflicts.keys().chain(by_file.keys());
        let changed = paths.filter(|path| self.conflicts.get(*path) != by_file.get(*path));
        self.changed.extend(changed.cloned());
        self.conflicts = by_file;
    }

    /// VS Code fades the text of such a hint, and does not list it. Other editors would list it, so
    /// they get a colour for it instead.
    pub(crate) fn fade_dead_text(&mut self, view: &View, documents: &Documents) {
        self.faded.retain(|path, _| documents.contains_key(path));
        for file in
            view.analysis.summary.files.iter().filter(|it| documents.contains_key(&it.source))
        {
            let hints = fading(view.analysis.dead_text(file.id).into_iter(), file, view);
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
            self.send(path, documents, uris, client);
        }
    }

    pub(crate) fn send(&self, path: &Path, documents: &Documents, uris: &Uris, client: &Client) {
        let mut all: Vec<&Diagnostic> = Vec::new();
        for of_file in self.mods.values().filter_map(|files| files.get(path)) {
            let new = Vec::from_iter(of_file.diagnostics.iter().filter(|it| !all.contains(it)));
            all.extend(new);
        }
        all.extend(self.conflicts.get(path).into_iter().flatten());
        all.extend(self.faded.get(path).into_iter().flatten());

        let diagnostics = all.into_iter().cloned().collect();
        let mut params = PublishDiagnosticsParams::new(uris.uri(path), None, diagnostics);
        if client.support.diagnostic_versions {
            params.version = documents.get(path).map(|document| document.version);
        }
        client.notify::<PublishDiagnosticsNotification>(params);
    }
}

/// The hints for the `dead` bytes of a file.
fn fading(
    dead: impl Iterator<Item = Range<usize>>,
    file: &Shipped,
    view: &View,
) -> Vec<Diagnostic> {
    let Some(lines) = view.lines(file.id) else { return Vec::new() };
    let hint = |bytes| Diagnostic {
        range: lines.range(bytes),
        severity: Some(DiagnosticSeverity::Hint),
        source: Some(SOURCE.into()),
        message: "this never runs".into(),
        tags: Some(vec![DiagnosticTag::Unnecessary]),
        ..Diagnostic::default()
    };
    dead.map(hint).collect()
}

fn is_shown_alike(a: &Finding, b: &Finding) -> bool {
    (a.rule.name, a.severity, &a.at, &a.message, &a.help, &a.related)
        == (b.rule.name, b.severity, &b.at, &b.message, &b.help, &b.related)
}

pub(crate) fn diagnostic(finding: &Finding, view: &View, support: &Support) -> Diagnostic {
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    let mut diagnostic = Diagnostic {
        range: view.range_of(&finding.at),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(finding.rule.name.into()),
        source: Some(SOURCE.into()),
        message: (finding.message.clone() + &String::from_iter(help)).into(),
        ..Diagnostic::default()
    };

    if support.related_places {
        let related = finding.related.iter().map(|(at, label)| {
            DiagnosticRelatedInformation::new(view.location_of(at), label.clone())
        });
        diagnostic.related_information = Some(related.collect());
    }
    let is_dead = [NEVER_STARTED.name, UNREACHABLE_STATEMENT.name].contains(&finding.rule.name);
    if is_dead && support.fades_text {
        diagnostic.tags = Some(vec![DiagnosticTag::Unnecessary]);
    }
    diagnostic
}
