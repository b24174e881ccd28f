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
mod render;
mod rich;
mod search;
mod site;
mod sources;
mod tables;
mod uses;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_analysis::{Analysis, Error, Shipped, Verdict};

pub use self::changes::Since;
use self::findings::Findings;
pub use self::media::{for_the_browser, url as media_name};
use self::site::Site;
use self::sources::Sources;
use self::uses::Uses;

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
    let site = Site::of(analysis);
    let (findings, sources, uses) =
        (Findings::of(&site, verdict), Sources::of(&site), Uses::of(&site));
    let mut outputs = site.media.outputs();

    let mut views = Vec::from_iter(changes::to_its_game(&site, &findings, &mut outputs));
    if let Some(since) = since {
        views.push(changes::since(&site, &findings, since, &mut outputs)?);
    }
    views.extend(views::pages(&site, &uses));
    let tables = tables::pages(&site, &views, &uses, &sources, &findings);

    let mut pages = vec![overview::page(&site, verdict, &findings)];
    pages.extend(views);
    pages.extend(languages::page(&site));
    pages.push(search::page(&site, &sources));
    pages.extend(tables);
    pages.extend(sources.pages(&site));

    outputs.extend(render::files(pages, &site)?);
    Ok(outputs)
}
