//! Quick fixes: what `--fix` would do, what "did you mean" suggests, and an entry under `[known]`.

use modpacker_analysis::junk::CONFIG;
use modpacker_analysis::{Finding, Place, config, suggestion};
use modpacker_games::Source;
use modpacker_pipeline::DiskVfs;
use serde_json::{Value, json};

use super::markdown::brief;
use super::{Answer, Query, ready};
use crate::diagnostics::diagnostic;
use crate::lines::Lines;

const MAX_FINDINGS: usize = 50;

pub(super) fn quick_fixes(query: &Query) -> Option<Answer> {
    let (view, asked) = (&query.view, query.range()?);
    let only = query.params["context"]["only"].as_array();
    if only.is_some_and(|kinds| !kinds.iter().any(|kind| kind == "quickfix" || kind == "")) {
        return None;
    }
    let by_file = view.analysis.summary.verdict.findings.chunk_by(|a, b| a.at.path == b.at.path);
    let in_file = by_file.filter(|findings| view.path_of(&findings[0].at) == query.path).flatten();
    let is_asked = |finding: &&std::sync::Arc<Finding>| {
        let range = view.range_of(&finding.at);
        range.start <= asked.end && asked.start <= range.end
    };
    let mut actions = Vec::new();
    for finding in in_file.filter(is_asked).take(MAX_FINDINGS) {
        let certain = finding.fix.as_ref().map(|fix| replacement(&fix.at, &fix.text, query));
        let likely = suggestion(finding).map(|(at, text)| replacement(&at, text, query));
        let likely = likely.filter(|likely| Some(likely) != certain.as_ref());
        let first = actions.len();
        for (title, edit) in [certain, likely, known(finding, query)].into_iter().flatten() {
            actions.push(json!({
                "title": title,
                "kind": "quickfix",
                "diagnostics": [diagnostic(finding, view)],
                "isPreferred": actions.len() == first && (finding.fix.is_some() || finding.meant.is_some()),
                "edit": edit,
            }));
        }
    }
    ready(actions)
}

/// A title, and the edit.
fn replacement(at: &Place, text: &str, query: &Query) -> (String, Value) {
    let view = &query.view;
    let title = match text {
        "" => "Remove this".into(),
        " " => "Change to a plain space".into(),
        _ => format!("Change to `{}`", brief(text)),
    };
    let edit = json!({"range": view.range_of(at), "newText": text});
    (title, json!({"changes": {view.uris.uri(&view.path_of(at)): [edit]}}))
}

fn known(finding: &Finding, query: &Query) -> Option<(String, Value)> {
    let ((kind, id), root) = (finding.unlisted.as_deref()?, &query.view.analysis.summary.root);
    let path = config::find(&DiskVfs, root).unwrap_or_else(|| root.join(CONFIG));
    let text = match query.documents.get(&path) {
        Some(document) => document.text.to_string(),
        None if path.exists() => Source::decode(&std::fs::read(&path).ok()?).text,
        None => String::new(),
    };
    let (at, entry) = config::known_entry(&text, kind, id)?;
    let (uri, edits) = (
        query.view.uris.uri(&path),
        [json!({"range": Lines::new(&text).range(at..at), "newText": entry})],
    );
    let edit = if path.exists() || query.documents.contains_key(&path) {
        json!({"changes": {uri: edits}})
    } else {
        let create = json!({"kind": "create", "uri": uri, "options": {"ignoreIfExists": true}});
        json!({"documentChanges": [create, {"textDocument": {"uri": uri, "version": null}, "edits": edits}]})
    };
    Some((format!("Add `{}` to [known] in {CONFIG}", brief(id)), edit))
}
