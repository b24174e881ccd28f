//! A value with an error is left out of its record, or has its default there. That is no change.

use modpacker_analysis::Finding;
use modpacker_core::schema::Severity;
use modpacker_core::syntax::Meaning;
use modpacker_diff::Diff;
use modpacker_format::Value;
use serde_json::json;

use crate::findings::Findings;
use crate::site::Site;

/// Takes those values out of `diff`.
pub(super) fn take(diff: &mut Diff, site: &Site, findings: &Findings) -> Vec<serde_json::Value> {
    let mut unreadable = Vec::new();
    diff.records.retain_mut(|change| {
        let Some(at) = site.analysis.find(&change.table, &change.id) else { return true };
        let errors = Vec::from_iter(findings.about(at).filter(|it| it.severity == Severity::Error));
        if errors.is_empty() || change.fields.is_empty() {
            return true;
        }

        let faulty = Vec::from_iter(errors.iter().flat_map(|error| fields_at(error, site)));
        let lost = change.fields.extract_if(.., |field| {
            let is_faulty = field.field.split(['.', '[']).any(|name| faulty.contains(&name));
            field.lines.is_empty() && (field.new == Value::Null || is_faulty)
        });
        unreadable.extend(lost.map(
            |it| json!({"record": site.link(at), "field": it.label, "old": it.old.to_string()}),
        ));
        !change.fields.is_empty()
    });
    unreadable
}

/// The names of the fields whose value a finding points at.
fn fields_at<'a>(finding: &Finding, site: &Site<'a>) -> Vec<&'a str> {
    let Some(file) = site.summary.file(&finding.at.path) else { return Vec::new() };
    let text = site.analysis.source(file.id).map_or("", |source| &source.text);
    let syntax = site.analysis.syntax(file.id, text, finding.at.range.clone());
    let fields = syntax.at(finding.at.range.start).filter_map(|token| match token.meaning {
        Meaning::Value(key) => Some(key.name),
        _ => None,
    });
    fields.collect()
}
