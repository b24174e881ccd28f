//! Turns pages into HTML, and adds the style sheet and the scripts.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use modpacker_analysis::Error;
use rayon::prelude::*;
use serde_json::json;

use crate::menu::Menu;
use crate::page::Page;
use crate::site::Site;
use crate::{Output, Outputs};

macro_rules! embed {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = &embed!("templates":
    "layout.html" "parts.html" "overview.html" "table.html" "source.html" "search.html" "changes.html"
    "graph.html" "plots.html" "dolls.html" "sprites.html" "atlases.html" "music.html" "maps.html"
    "gallery.html" "bestiary.html" "decks.html" "monster_cards.html" "boards.html" "odds.html"
    "experience.html" "classes.html" "languages.html" "animations.html"
);
const ASSETS: &[(&str, &str)] = &embed!("assets":
    "site.css" "site.js" "address.js" "table.js" "findings.js" "search.js" "source.js" "graph.js"
    "plots.js" "dolls.js" "music.js" "cards.js" "odds.js" "animations.js"
);

pub(crate) fn files(mut pages: Vec<Page>, site: &Site) -> Result<Outputs, Error> {
    let mut outputs = Outputs::new();
    for (name, text) in ASSETS {
        outputs.insert(name.to_string(), Output::Bytes(text.as_bytes().into()));
    }
    for (name, text) in pages.iter_mut().flat_map(|page| page.loads.drain(..)) {
        outputs.insert(name, Output::Bytes(text.into()));
    }

    let (environment, menu) = (environment(site), Menu::of(&pages));
    let rendered = pages.into_par_iter().map(|page| {
        let context = context! {
            menu => Serde(menu.on(&page.file)),
            file => &page.file,
            title => page.title,
            page => Serde(&page.content),
            data => minijinja::Value::from_safe_string(page.data),
        };
        match environment.get_template(page.template).and_then(|it| it.render(context)) {
            Ok(html) => Ok((page.file, Output::Bytes(html.into()))),
            Err(why) => Err(Error::Usage(format!("cannot draw the page `{}`: {why}", page.file))),
        }
    });
    outputs.extend(rendered.collect::<Result<Vec<_>, _>>()?);
    Ok(outputs)
}

fn environment(site: &Site) -> Environment<'static> {
    let mut environment = Environment::new();
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).expect("the templates are valid");
    }
    environment.add_filter("thousands", thousands);

    let about = json!({
        "title": site.summary.title(),
        "game": site.schema.map(|schema| &schema.settings.title),
        "noun": if site.is_game() { "game" } else { "mod" },
        "has_scripts": !site.script_files.is_empty(),
    });
    environment.add_global("site", Serde(about));
    environment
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
