//! Quick fixes: what `--fix` would do, what "did you mean" suggests, an entry under `[known]`, and
//! what `add` would write.

use std::collections::HashSet;
use std::sync::Arc;

use lsp_types::{CodeAction, CodeActionKind, TextEdit};
use modpacker_analysis::junk::CONFIG;
use modpacker_analysis::{Finding, Offer, Place, config, offers, suggestion};
use modpacker_core::Source;
use modpacker_pipeline::DiskVfs;

use super::markdown::brief;
use super::{Answer, Query, ready};
use crate::diagnostics::diagnostic;
use crate::edits::Edits;
use crate::lines::Lines;

const MAX_FINDINGS: usize = 50;
/// To work out an addition, its file is parsed again.
const MAX_WITH_OFFERS: usize = 5;

pub(super) fn quick_fixes(query: &Query) -> Option<Answer> {
    let (view, asked) = (&query.view, query.params.range?);
    let is_ours =
        |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    let is_wanted =
        query.params.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(is_ours));
    if !is_wanted || !query.support.code_actions {
        return None;
    }

    let findings = view.analysis.summary.verdict.at_each_place();
    let by_file = findings.chunk_by(|a, b| a.at.path == b.at.path);
    let in_file = by_file.filter(|findings| view.path_of(&findings[0].at) == query.path).flatten();
    let is_asked = |finding: &&Arc<Finding>| {
        let range = view.range_of(&finding.at);
        range.start <= asked.end && asked.start <= range.end
    };
    let (mut actions, mut offered) = (Vec::new(), HashSet::new());
    for (position, finding) in in_file.filter(is_asked).take(MAX_FINDINGS).enumerate() {
        let certain = finding.fix.as_ref().map(|fix| replacement(&fix.at, &fix.text, query));
        let likely = suggestion(finding).map(|(at, text)| replacement(&at, text, query));
        let likely = likely.filter(|likely| Some(likely) != certain.as_ref());
        let mut is_preferred = finding.fix.is_some() || finding.meant.is_some();
        let mut all = Vec::from_iter([certain, likely].into_iter().flatten());
        if position < MAX_WITH_OFFERS {
            // Two findings may stand on one name.
            let offers = offers(finding, view.analysis).into_iter();
            let new = offers.filter(|offer| offered.insert(offer.title.clone()));
            all.extend(new.map(|offer| addition(offer, query)));
        }
        all.extend(known(finding, query));

        for (title, edits) in all {
            let is_first = std::mem::take(&mut is_preferred);
            let Ok(edit) = edits.for_editor(query.documents, view.uris, query.support) else {
                continue;
            };
            actions.push(CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic(finding, view, query.support)]),
                is_preferred: query.support.preferred_actions.then_some(is_first),
                edit: Some(edit),
                ..CodeAction::default()
            });
        }
    }
    ready(actions)
}

/// A title, and the edit.
fn replacement(at: &Place, text: &str, query: &Query) -> (String, Edits) {
    let view = &query.view;
    let title = match text {
        "" => "Remove this".into(),
        " " => "Change to a plain space".into(),
        _ => format!("Change to `{}`", brief(text)),
    };
    let mut edits = Edits::default();
    edits.add(view.path_of(at), TextEdit::new(view.range_of(at), text.into()));
    (title, edits)
}

fn addition(offer: Offer, query: &Query) -> (String, Edits) {
    let (view, mut edits) = (&query.view, Edits::default());
    let summary = &view.analysis.summary;
    for insertion in offer.insertions {
        let (path, range) = match summary.file(&insertion.path) {
            Some(file) => {
                (file.source.clone(), view.range(file.id.span(insertion.at..insertion.at)))
            }
            None => (summary.root.join(&insertion.path), Default::default()),
        };
        edits.add(path, TextEdit::new(range, insertion.text));
    }
    (offer.title, edits)
}

fn known(finding: &Finding, query: &Query) -> Option<(String, Edits)> {
    let ((kind, id), root) = (finding.unlisted.as_deref()?, &query.view.analysis.summary.root);
    let path = config::find(&DiskVfs, root).unwrap_or_else(|| root.join(CONFIG));
    let text = match query.documents.get(&path) {
        Some(document) => document.text.to_string(),
        None if path.exists() => Source::decode(&std::fs::read(&path).ok()?).text,
        None => String::new(),
    };
    let (at, entry) = config::known_entry(&text, kind, id)?;

    let mut edits = Edits::default();
    edits.add(path, TextEdit::new(Lines::new(&text).range(at..at), entry));
    Some((format!("Add `{}` to [known] in {CONFIG}", brief(id)), edits))
}
