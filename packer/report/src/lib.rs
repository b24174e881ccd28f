//! A mod as a static site that opens from disk. Internal to modpacker: this API changes without
//! notice. Checking and packing know nothing of it.
//!
//! Rust gathers what each page shows, and `templates/` turn that into HTML, escaping all of it.

mod changes;
mod graph;
mod media;
mod output;
mod overview;
mod site;
mod tables;
mod views;

use std::path::Path;

use minijinja::value::Serde;
use modpacker_analysis::{Error, Finding};
use modpacker_pipeline::{Checked, Opened};
use rayon::prelude::*;
use serde_json::json;

use self::output::Output;
use self::site::{Page, Site};

macro_rules! embed {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

/// Writes the site into `out`, and gives a warning for each edited page that it replaces.
/// With `since`, it has the diff as well.
pub fn write(checked: &Checked, since: Option<&Opened>, out: &Path) -> Result<Vec<Finding>, Error> {
    let (summary, analysis) = (&*checked.summary, checked.analysis()?);
    let site = Site::of(&analysis);
    let mut outputs = site.media.outputs();
    let mut pages = vec![overview::page(&site, &checked.verdict)];
    pages.extend(since.map(|old| changes::page(&site, old, &mut outputs)).transpose()?);
    pages.extend(views::pages(&site));
    pages.extend(tables::pages(&site));

    let mut environment = minijinja::Environment::new();
    for (name, source) in embed!("templates":
        "layout.html" "parts.html" "overview.html" "table.html" "changes.html" "graph.html" "dolls.html" "sprites.html"
        "atlases.html" "music.html" "maps.html" "gallery.html" "bestiary.html" "decks.html" "monster_cards.html"
    ) {
        environment.add_template(name, source).expect("the templates are valid");
    }
    let menu: Vec<_> = pages
        .iter()
        .map(
            |Page { file, title, count, .. }| json!({"file": file, "title": title, "count": count}),
        )
        .collect();
    let game = summary.game.map(|game| &game.schema().settings.title);
    environment
        .add_global("site", Serde(json!({"title": summary.title(), "game": game, "menu": menu})));
    let rendered = pages.par_iter().map(|page| {
        let context = minijinja::context! { file => &page.file, title => &page.title, page => Serde(&page.content) };
        let html = environment.get_template(page.template).and_then(|template| template.render(context));
        let html = html.map_err(|error| Error::Usage(format!("cannot draw the page `{}`: {error}", page.file)))?;
        Ok((page.file.clone(), Output::Bytes(html.into())))
    });
    outputs.extend(rendered.collect::<Result<Vec<_>, Error>>()?);
    outputs.extend(
        embed!("assets": "site.css" "site.js")
            .map(|(name, text)| (name.into(), Output::Bytes(text.into()))),
    );
    output::write(&outputs, summary, out)
}
