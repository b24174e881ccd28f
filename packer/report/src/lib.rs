//! A mod as a static site that opens from disk, made from its `Analysis` alone. Internal to
//! modpacker: this API changes without notice. Checking and packing know nothing of it.
//!
//! Rust gathers what each page shows. `templates/` turn that into HTML, escaping all of it. A list
//! that may be long goes into its page as JSON, and `assets/` draw the part that is looked at.

mod changes;
mod findings;
mod graph;
mod languages;
mod media;
mod menu;
mod overview;
mod page;
mod plots;
mod rich;
mod search;
mod site;
mod sources;
mod tables;
mod uses;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::Serde;
use modpacker_analysis::{Analysis, Error, Shipped, Verdict};
use rayon::prelude::*;
use serde_json::json;

pub use self::changes::Since;
pub use self::media::{for_the_browser, url as media_name};
use self::menu::Menu;
use self::site::Site;

macro_rules! embed {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

pub enum Output {
    Bytes(Vec<u8>),
    /// Read only when it is asked for, so that a mod's art is never all in memory.
    Media(Box<Shipped>),
}

/// The files of the site, by name.
pub type Outputs = BTreeMap<String, Output>;

impl Output {
    /// `name` is its own.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, Error> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.clone()),
            Self::Media(file) => media::for_the_browser(file, name),
        }
    }
}

/// `analysis` must be opened to be [played](modpacker_analysis::Purpose::Play). With `since`, the site has the diff as well.
pub fn draw(
    analysis: &Arc<Analysis>,
    verdict: &Verdict,
    since: Option<Since>,
) -> Result<Outputs, Error> {
    let (site, summary) = (Site::of(analysis), &analysis.summary);
    let (findings, sources) = (findings::Findings::of(&site, verdict), sources::Sources::of(&site));
    let mut outputs = site.media.outputs();
    let mut pages = vec![overview::page(&site, verdict, &findings)];
    pages.extend(
        since.map(|since| changes::page(&site, &findings, since, &mut outputs)).transpose()?,
    );
    let views = views::pages(&site);
    let tables = tables::pages(&site, &views, &sources, &findings);
    pages.extend(views);
    pages.extend(languages::page(&site));
    pages.push(search::page(&site, &sources));
    pages.extend(tables);
    pages.extend(sources.pages(&site));

    let loads = pages.iter_mut().flat_map(|page| std::mem::take(&mut page.loads));
    outputs.extend(loads.map(|(name, text)| (name, Output::Bytes(text.into()))));

    let mut environment = minijinja::Environment::new();
    for (name, source) in embed!("templates":
        "layout.html" "parts.html" "overview.html" "table.html" "source.html" "search.html" "changes.html"
        "graph.html" "plots.html" "dolls.html" "sprites.html" "atlases.html" "music.html" "maps.html"
        "gallery.html" "bestiary.html" "decks.html" "monster_cards.html" "boards.html" "odds.html"
        "experience.html" "classes.html" "languages.html" "animations.html"
    ) {
        environment.add_template(name, source).expect("the templates are valid");
    }
    environment.add_filter("thousands", thousands);
    let menu = Menu::of(&pages);
    let game = summary.game.as_deref().map(|game| &game.schema().settings.title);
    environment.add_global("site", Serde(json!({"title": summary.title(), "game": game})));
    let rendered = pages.into_par_iter().map(|page| {
        let data = minijinja::Value::from_safe_string(page.data);
        let menu = Serde(menu.on(&page.file));
        let context = minijinja::context! { menu, file => &page.file, title => page.title, page => Serde(&page.content), data };
        let html = environment.get_template(page.template).and_then(|template| template.render(context));
        let html = html.map_err(|error| Error::Usage(format!("cannot draw the page `{}`: {error}", page.file)))?;
        Ok((page.file, Output::Bytes(html.into())))
    });
    outputs.extend(rendered.collect::<Result<Vec<_>, Error>>()?);
    let assets = embed!("assets":
        "site.css" "site.js" "table.js" "findings.js" "search.js" "source.js" "graph.js" "plots.js"
        "dolls.js" "music.js" "cards.js" "odds.js" "animations.js"
    );
    outputs.extend(assets.map(|(name, text)| (name.into(), Output::Bytes(text.into()))));
    Ok(outputs)
}

/// "12,345".
fn thousands(number: i64) -> String {
    let mut text = number.to_string();
    let digits = text.trim_start_matches('-').len();
    let end = text.len();
    for from_the_end in (3..digits).step_by(3) {
        text.insert(end - from_the_end, ',');
    }
    text
}
