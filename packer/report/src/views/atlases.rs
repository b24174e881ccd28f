//! The pages of a game file's atlases.

use std::collections::BTreeMap;

use serde_json::json;

use crate::page::Page;
use crate::site::Site;

pub(super) fn page(site: &Site) -> Option<Page> {
    let mut pages = BTreeMap::<_, BTreeMap<_, _>>::new();
    for frame in &site.summary.frames {
        let (width, height) = frame.trimmed.size;
        pages
            .entry(&frame.page)
            .or_default()
            .insert(frame.at, u64::from(width) * u64::from(height));
    }
    let described = pages.iter().filter_map(|(path, frames)| {
        let (width, height) = site.summary.file(path)?.facts.content.size()?;
        let percent = frames.values().sum::<u64>() * 100 / (u64::from(width) * u64::from(height));
        let pictures = modpacker_core::plural(frames.len(), "picture");
        let about = format!("{width}×{height}, {pictures}, {percent}% full");
        Some(json!({"path": path, "about": about, "url": site.media.url(path)?}))
    });
    let described: Vec<_> = described.collect();
    (!described.is_empty())
        .then(|| Page::view("Atlases", "atlases.html", json!({"pages": described})))
}
