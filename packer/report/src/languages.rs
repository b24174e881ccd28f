//! How far each language has come, and what it lacks.

use modpacker_analysis::{Todo, Translated};
use modpacker_core::{language_name, shortened};
use serde_json::{Value, json};

use crate::page::Page;
use crate::site::Site;

/// Of one language. More would make the page slow to open.
const MAX_LISTED: usize = 2000;
const LONGEST_TEXT: usize = 400;

/// For the overview.
pub(crate) fn shares(site: &Site) -> Value {
    let share = |(code, progress): (&String, &Translated)| {
        let percent = progress.percent();
        json!({"name": language_name(code), "size": format!("{percent}%"), "percent": percent})
    };
    site.summary.languages.iter().map(share).collect()
}

pub(crate) fn page(site: &Site) -> Option<Page> {
    if site.summary.languages.is_empty() {
        return None;
    }

    let language = |(code, progress): (&String, &Translated)| {
        let mut todo = Vec::from_iter(site.analysis.untranslated(code));
        todo.sort_by_key(|text| text.stale_translation.is_none());
        json!({
            "code": code,
            "name": language_name(code),
            "percent": progress.percent(),
            "progress": progress,
            "texts": Value::from_iter(todo.iter().take(MAX_LISTED).map(|it| text(it, site))),
            "not_listed": todo.len().saturating_sub(MAX_LISTED),
        })
    };
    let languages = Value::from_iter(site.summary.languages.iter().map(language));
    Some(Page::view("Languages", "languages.html", json!({"languages": languages})))
}

/// `key` is `table/id/field`, where the id may have slashes of its own.
fn record_of(key: &str, site: &Site) -> Option<usize> {
    let (table, rest) = key.split_once('/')?;
    rest.rmatch_indices('/').find_map(|(end, _)| site.analysis.find(table, &rest[..end]))
}

fn text(todo: &Todo, site: &Site) -> Value {
    let place = todo.at.map(|at| (at.file, site.analysis.place(at)));
    json!({
        "key": todo.key,
        "record": record_of(&todo.key, site).map(|at| site.href(at)),
        "source": shortened(&todo.source, LONGEST_TEXT),
        "stale": todo.stale_translation.as_ref().map(|text| shortened(text, LONGEST_TEXT)),
        "place": place.as_ref().map(|(_, place)| place.brief()),
        "href": place.map(|(file, place)| site.source_href(file, place.line)),
    })
}
