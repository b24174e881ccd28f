//! `--since`: the release diff as a page.

use std::collections::BTreeMap;

use modpacker_analysis::Error;
use modpacker_core::Format;
use modpacker_core::schema::Severity;
use modpacker_core::syntax::Meaning;
use modpacker_diff::{Change, Diff, Release, release_of};
use modpacker_format::Hash;
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::page::{Page, heading};
use crate::site::Site;
use crate::{Output, Outputs, media};

/// An older release.
pub struct Since<'a> {
    pub release: &'a Release,
    /// Gives the bytes of its file at a path, if it has its files.
    pub file: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
}

/// Adds the pictures that the page shows to `outputs`.
pub(crate) fn page(
    site: &Site,
    findings: &Findings,
    since: Since,
    outputs: &mut Outputs,
) -> Result<Page, Error> {
    let refusal = |why: &str| Error::Input(format!("cannot compare with the older release: {why}"));
    site.summary.game.as_deref().ok_or_else(|| refusal("the mod's game is unknown"))?;
    let diff =
        modpacker_diff::diff(since.release, &release_of(site.analysis, site.summary.shipped()));
    let mut diff = diff.map_err(|why| refusal(&why))?;
    let unreadable = take_unreadable(&mut diff, site, findings);
    let errors =
        findings.all.iter().filter(|(finding, _)| finding.severity == Severity::Error).count();
    let content = json!({
        "title": diff.title(),
        "verdict": diff.verdict(),
        "notes": diff.notes,
        "breaking": diff.breaking,
        "errors": (errors > 0).then(|| modpacker_core::plural(errors, "error")),
        "unreadable": unreadable,
        "tables": tables(&diff, site),
        "files": files(&diff, site, since.file, outputs),
    });
    Ok(Page::view("Changes", "changes.html", content))
}

/// A value with an error is left out of its record, or has its default there. That is no change.
fn take_unreadable(diff: &mut Diff, site: &Site, findings: &Findings) -> Vec<Value> {
    let mut unreadable = Vec::new();
    diff.records.retain_mut(|change| {
        let Some(at) = site.analysis.find(&change.table, &change.id) else { return true };
        let errors = Vec::from_iter(findings.about(at).filter(|it| it.severity == Severity::Error));
        let mut faulty = Vec::new();
        for error in &errors {
            let Some(file) = site.summary.file(&error.at.path).map(|file| file.id) else {
                continue;
            };
            let text = site.analysis.source(file).map_or("", |source| &source.text);
            let syntax = site.analysis.syntax(file, text, error.at.range.clone());
            faulty.extend(syntax.at(error.at.range.start).filter_map(
                |token| match token.meaning {
                    Meaning::Value(key) => Some(key.name),
                    _ => None,
                },
            ));
        }
        let lost = change.fields.extract_if(.., |field| {
            let is_gone = field.new == modpacker_format::Value::Null && !errors.is_empty();
            field.lines.is_empty()
                && (is_gone || field.field.split(['.', '[']).any(|name| faulty.contains(&name)))
        });
        let lost = Vec::from_iter(lost.map(
            |it| json!({"record": site.link(at), "field": it.label, "old": it.old.to_string()}),
        ));
        let stays = lost.is_empty() || !change.fields.is_empty();
        unreadable.extend(lost);
        stays
    });
    unreadable
}

/// The groups of `diff`, by table.
fn tables(diff: &Diff, site: &Site) -> Vec<Value> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for group in diff.groups() {
        let details = group
            .details
            .iter()
            .map(|it| json!({"field": it.label, "arrow": it.arrow, "lines": it.lines}));
        let at = group.record.and_then(|record| site.analysis.find(&record.table, &record.id));
        tables.entry(group.table).or_default().push(json!({
            "change": group.change,
            "title": group.title,
            "href": at.map(|at| site.href(at)),
            "details": Value::from_iter(details),
        }));
    }
    let table = |(table, groups): (Option<&str>, Vec<Value>)| {
        let count = |change| {
            diff.records
                .iter()
                .filter(|it| Some(&*it.table) == table && it.change == change)
                .count()
        };
        let counts =
            [Change::Added, Change::Changed, Change::Removed].map(|change| (change, count(change)));
        let counts =
            if table.is_some() { counts.to_vec() } else { vec![(Change::Changed, groups.len())] };
        json!({"title": heading(table.unwrap_or("included files")), "counts": counts, "groups": groups})
    };
    tables.into_iter().map(table).collect()
}

/// By kind of change.
fn files(
    diff: &Diff,
    site: &Site,
    old_file: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
    outputs: &mut Outputs,
) -> BTreeMap<&'static str, Vec<Value>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (change, path, details) in diff.files.described() {
        let after = site.summary.file(path).filter(|file| file.facts.content.size().is_some());
        let after = after.and_then(|file| {
            Some((media::url(file, site.summary)?, Output::Media(Box::new(file.clone()))))
        });
        let before = Format::promised_by(path).and_then(|_| old_file(path)).and_then(|bytes| {
            let extension = image::guess_format(&bytes).ok()?.extensions_str().first()?;
            Some((
                format!("{}/{:.20}.{extension}", media::FOLDER, Hash::of(&bytes)),
                Output::Bytes(bytes),
            ))
        });
        let [before, after] = [before, after].map(|picture| {
            let (url, output) = picture?;
            outputs.insert(url.clone(), output);
            Some(url)
        });
        let file = json!({"path": path, "details": details, "before": before, "after": after});
        files.entry(change.as_str()).or_default().push(file);
    }
    files
}
