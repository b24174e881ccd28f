//! How a file, or a frame of an atlas, looked before and looks now.

use std::collections::{HashMap, HashSet};

use modpacker_core::schema::FRAMES;
use modpacker_diff::Records;
use serde_json::{Value, json};

use super::Since;
use crate::site::Site;
use crate::{Output, Outputs, media};

pub(super) struct Pictures<'a, 'r> {
    site: &'a Site<'a>,
    since: Since<'r>,
    /// It gets each picture that is shown.
    outputs: &'a mut Outputs,
    old_frames: Records,
    /// The paths of the atlases' pages, on either side.
    pages: HashSet<String>,
    /// The address of each older file that was asked for, if it is a picture.
    old_urls: HashMap<String, Option<String>>,
}

impl<'a, 'r> Pictures<'a, 'r> {
    pub(super) fn new(site: &'a Site, since: Since<'r>, outputs: &'a mut Outputs) -> Self {
        let mut old_frames = Records::new();
        if site.schema.is_some_and(|schema| schema.is_of_atlases(FRAMES)) {
            old_frames = since.release.records_of(FRAMES).unwrap_or_default();
        }

        let old_pages = old_frames.values().filter_map(|frame| frame.get("page")?.as_str());
        let new_pages = site.summary.sprites.frames.iter().map(|frame| frame.page.as_str());
        let pages = old_pages.chain(new_pages).map(String::from).collect();
        Self { site, since, outputs, old_frames, pages, old_urls: HashMap::new() }
    }

    /// A page of an atlas has none, since the frames that changed on it are shown by themselves.
    pub(super) fn of_file(&mut self, path: &str) -> Vec<Value> {
        if self.pages.contains(path) {
            return Vec::new();
        }

        let (before, after) = (self.old_url(path), self.new_url(path));
        labelled([before, after].map(|url| Some(json!({"url": url?}))))
    }

    pub(super) fn of_record(&mut self, table: &str, id: &str) -> Vec<Value> {
        if table != FRAMES {
            return Vec::new();
        }

        let after = self.site.sprite(FRAMES, id).and_then(|at| self.site.picture(at));
        labelled([self.old_frame(id), after])
    }

    fn old_frame(&mut self, id: &str) -> Option<Value> {
        let frame = self.old_frames.get(id)?.clone();
        let mut picture = json!({"url": self.old_url(frame.get("page")?.as_str()?)?});
        for name in ["x", "y", "width", "height"] {
            picture[name] = frame.get(name)?.as_int()?.into();
        }
        Some(picture)
    }

    fn old_url(&mut self, path: &str) -> Option<String> {
        let url = self.old_urls.entry(path.into()).or_insert_with(|| {
            let (url, bytes) = media::older_picture(path, self.since.file, self.site.summary)?;
            self.outputs.insert(url.clone(), Output::Bytes(bytes));
            Some(url)
        });
        url.clone()
    }

    fn new_url(&mut self, path: &str) -> Option<String> {
        let summary = self.site.summary;
        let file = summary.file(path).filter(|file| file.facts.content.size().is_some())?;
        let url = media::url(file, summary)?;
        self.outputs.insert(url.clone(), Output::Media(Box::new(file.clone())));
        Some(url)
    }
}

fn labelled(pictures: [Option<Value>; 2]) -> Vec<Value> {
    let both = ["Before", "After"].into_iter().zip(pictures);
    both.filter_map(|(label, picture)| Some(json!([label, picture?]))).collect()
}
