//! `--since`: the release diff as a page.

use modpacker_analysis::Error;
use modpacker_format::Hash;
use modpacker_games::Format;
use modpacker_pipeline::{Opened, release_of};
use serde_json::{Value, json};

use crate::media;
use crate::output::{Output, Outputs};
use crate::site::{Page, Site};

/// Adds the pictures that the page shows to `outputs`.
pub(crate) fn page<'a>(
    site: &Site<'a>,
    old: &Opened,
    outputs: &mut Outputs<'a>,
) -> Result<Page, Error> {
    if site.summary.game.is_none() {
        return Err(Error::Input(
            "cannot compare with `--since`: the mod's game is unknown".into(),
        ));
    }
    let diff =
        modpacker_diff::diff(&old.release, &release_of(site.analysis, site.summary.shipped()));
    let diff = diff.map_err(|why| Error::Input(format!("cannot compare with `--since`: {why}")))?;
    let mut old_files = old.files();
    let mut files = Vec::new();
    for (change, path, details) in diff.files.described() {
        let after = site.summary.file(path).filter(|file| file.facts.content.size().is_some());
        let after =
            after.and_then(|file| Some((media::url(file, site.summary)?, Output::Media(file))));
        let before = Format::promised_by(path).and_then(|_| old_files(path)).and_then(|bytes| {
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
        files.push(json!({
            "change": change,
            "path": path,
            "details": details,
            "before": before,
            "after": after,
        }));
    }
    let records = diff.groups().into_iter().map(|group| {
        let fields = group
            .details
            .iter()
            .map(|it| json!({"field": it.label, "arrow": it.arrow, "lines": it.lines}));
        let at = group.record.and_then(|record| site.analysis.find(&record.table, &record.id));
        let href = at.map(|at| site.href(at));
        json!({
            "change": group.change,
            "title": group.title,
            "href": href,
            "fields": fields.collect::<Value>(),
        })
    });
    let content = json!({
        "title": diff.title(), "verdict": diff.verdict(), "notes": diff.notes, "breaking": diff.breaking,
        "records": records.collect::<Value>(), "files": files,
    });
    Ok(Page::view("Changes", "changes.html", content))
}
