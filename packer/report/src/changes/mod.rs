//! A diff as a page: since an older release, or from its game to a mod.

mod pictures;
mod unreadable;

use std::collections::BTreeMap;

use modpacker_analysis::Error;
use modpacker_core::plural;
use modpacker_core::schema::Severity;
use modpacker_diff::{Change, Diff, Group, Release, game_of, release_of};
use modpacker_format::internal::LayerExt;
use serde_json::{Value, json};

use self::pictures::Pictures;
use crate::Outputs;
use crate::findings::Findings;
use crate::page::{Page, Shown, heading};
use crate::site::Site;

const ONLY_HASHES: &str = "the older release is a manifest, which has hashes and no values or \
                           pictures: to see those, compare with its pack";

/// An older release.
pub struct Since<'a> {
    pub release: &'a Release,
    /// Gives the bytes of its file at a path, if it has its files.
    pub file: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
}

/// Adds the pictures that the page shows to `outputs`.
pub(crate) fn since(
    site: &Site,
    findings: &Findings,
    since: Since,
    outputs: &mut Outputs,
) -> Result<Page, Error> {
    let refusal = |why: &str| Error::Input(format!("cannot compare with the older release: {why}"));
    if site.schema.is_none() {
        return Err(refusal("the mod's game is unknown"));
    }

    let mut diff = compare(since.release, site).map_err(|why| refusal(&why))?;
    if since.release.records.is_none() && !(diff.records.is_empty() && diff.files.is_empty()) {
        diff.notes.insert(0, ONLY_HASHES.into());
    }
    Ok(page("Changes", diff, site, findings, Pictures::new(site, since, outputs)))
}

/// `None` unless it is a mod of a game file that its game would load. The findings say why not.
pub(crate) fn to_its_game(site: &Site, findings: &Findings, outputs: &mut Outputs) -> Option<Page> {
    const TITLE: &str = "What it changes";
    let game = game_of(site.analysis)?;
    let diff = compare(&game, site).ok()?;

    let mut pack = site.analysis.layers_below().first()?.pack();
    let since = Since { release: &game, file: &mut |path| pack.file(path).ok() };
    let mut page = page(TITLE, diff, site, findings, Pictures::new(site, since, outputs));
    page.content["title"] = TITLE.into();
    Some(page)
}

fn compare(old: &Release, site: &Site) -> Result<Diff, String> {
    modpacker_diff::diff(old, &release_of(site.analysis, site.summary.shipped()))
}

fn page(
    title: &str,
    mut diff: Diff,
    site: &Site,
    findings: &Findings,
    mut pictures: Pictures,
) -> Page {
    let unreadable = unreadable::take(&mut diff, site, findings);
    let errors = findings.all.iter().filter(|(it, _)| it.severity == Severity::Error).count();
    let mut shows = Vec::new();
    let content = json!({
        "title": diff.title(),
        "verdict": diff.verdict(),
        "notes": diff.notes,
        "breaking": diff.breaking,
        "errors": if errors > 0 { Some(plural(errors, "error")) } else { None },
        "unreadable": unreadable,
        "tables": tables(&diff, site, &mut pictures, &mut shows),
        "files": files(&diff, &mut pictures),
    });
    Page { shows, ..Page::view(title, "changes.html", content) }
}

/// The groups of `diff`, by table. Adds the records whose changes are spelt out to `shows`.
fn tables(diff: &Diff, site: &Site, pictures: &mut Pictures, shows: &mut Vec<Shown>) -> Vec<Value> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for Group { change, table, title, record, mut details } in diff.groups() {
        let pictures = record.map_or_else(Vec::new, |it| pictures.of_record(&it.table, &it.id));
        if !pictures.is_empty() {
            details.retain(|detail| detail.label != "pixels");
        }

        let is_bare = details.is_empty() && pictures.is_empty();
        let at = record.and_then(|it| site.analysis.find(&it.table, &it.id));
        let anchor = record.map(|it| format!("{}/{}", it.table, it.id));
        if !is_bare && let (Some(record), Some(anchor)) = (at, anchor.clone()) {
            shows.push(Shown { record, anchor, label: None });
        }

        let details = details
            .iter()
            .map(|it| json!({"field": it.label, "arrow": it.arrow, "lines": it.lines}));
        tables.entry(table).or_default().push(json!({
            "change": change,
            "title": title,
            "href": at.map(|at| site.href(at)),
            "anchor": anchor,
            "is_bare": is_bare,
            "details": Value::from_iter(details),
            "pictures": pictures,
        }));
    }

    let section = |(table, groups): (Option<&str>, Vec<Value>)| {
        let counts = match table {
            Some(table) => counts(diff, table).into(),
            None => vec![(Change::Changed, groups.len())],
        };
        json!({"title": heading(table.unwrap_or("included files")), "counts": counts, "groups": groups})
    };
    tables.into_iter().map(section).collect()
}

fn counts(diff: &Diff, table: &str) -> [(Change, usize); 3] {
    [Change::Added, Change::Changed, Change::Removed].map(|change| {
        (change, diff.records.iter().filter(|it| it.table == table && it.change == change).count())
    })
}

/// By kind of change.
fn files(diff: &Diff, pictures: &mut Pictures) -> BTreeMap<&'static str, Vec<Value>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (change, path, details) in diff.files.described() {
        let file = json!({"path": path, "details": details, "pictures": pictures.of_file(path)});
        files.entry(change.as_str()).or_default().push(file);
    }
    files
}
