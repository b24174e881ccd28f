//! An atlas in the JSON that PixiJS and Phaser load: a sprite sheet for each page, and one multiatlas.

use std::collections::{BTreeMap, HashMap};

use modpacker_core::{Animation, Frame, Trimmed, frame_id};
use modpacker_format::Direction;
use serde_json::{Map, Value, json};

use super::Export;
use crate::Summary;
use crate::atlas::atlas_of_page;

pub(super) fn json(summary: &Summary) -> Vec<Export> {
    let Some(game_file) = summary.schema().and_then(|it| it.game_file.as_ref()) else {
        return Vec::new();
    };

    // By the path that an atlas's files start with, and by page.
    let mut atlases = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for frame in &summary.sprites.frames {
        let stem = atlas_of_page(&frame.page);
        if game_file.atlases.get(file_name(stem)).is_some_and(|atlas| atlas.has_json) {
            atlases.entry(stem).or_default().entry(frame.page.as_str()).or_default().push(frame);
        }
    }

    if atlases.is_empty() {
        return Vec::new();
    }

    let (mut exports, mut animations) = (Vec::new(), animations_by_page(summary));
    for (stem, pages) in atlases {
        let sheets = Vec::from_iter(pages.keys().map(|page| sheet_of(page)));
        let mut textures = Vec::new();
        for (position, (page, frames)) in pages.into_iter().enumerate() {
            let size = summary.file(page).and_then(|file| file.facts.content.size());
            let size = size.map(|(w, h)| json!({ "w": w, "h": h }));
            let mut meta =
                json!({ "image": file_name(page), "format": "RGBA8888", "size": size, "scale": 1 });

            let entries = Vec::from_iter(frames.iter().map(|it| frame(it)));
            let mut texture = meta.clone();
            texture["frames"] = entries.clone().into();
            textures.push(texture);

            if position == 0 && sheets.len() > 1 {
                meta["related_multi_packs"] = sheets[1..].iter().map(|it| file_name(it)).collect();
            }
            let frames = Map::from_iter(frames.iter().map(|it| it.id()).zip(entries));
            let animations = animations.remove(page).unwrap_or_default();
            let sheet = json!({ "frames": frames, "animations": animations, "meta": meta });
            exports.push((sheets[position].clone(), format!("{sheet}\n")));
        }
        exports.push((format!("{stem}.json"), format!("{}\n", json!({ "textures": textures }))));
    }
    exports
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn sheet_of(page: &str) -> String {
    format!("{}.json", page.strip_suffix(".png").unwrap_or(page))
}

fn frame(frame: &Frame) -> Value {
    let (Trimmed { size: (w, h), offset, full_size, .. }, (x, y)) = (frame.trimmed, frame.at);
    let mut entry = json!({
        "filename": frame.id(),
        "frame": { "x": x, "y": y, "w": w, "h": h },
        "rotated": false,
        "trimmed": (w, h) != full_size,
        "spriteSourceSize": { "x": offset.0, "y": offset.1, "w": w, "h": h },
        "sourceSize": { "w": full_size.0, "h": full_size.1 },
    });

    if let Some((x, y)) = frame.pivot() {
        let share = |at: i32, side: u32| f64::from(at) / f64::from(side.max(1));
        entry["anchor"] = json!({ "x": share(x, full_size.0), "y": share(y, full_size.1) });
    }
    if let Some([left, top, right, bottom]) = frame.border() {
        let middle = |side: u32, before, after| side.saturating_sub(before).saturating_sub(after);
        let (w, h) = (middle(w, left, right), middle(h, top, bottom));
        entry["borders"] = json!({ "left": left, "top": top, "right": right, "bottom": bottom });
        entry["scale9Borders"] = json!({ "x": left, "y": top, "w": w, "h": h });
    }
    entry
}

/// A sprite sheet can have only those whose frames are all on its page.
fn animations_by_page(summary: &Summary) -> HashMap<&str, Map<String, Value>> {
    let mut by_page = HashMap::<_, Map<_, _>>::new();
    for animation in &summary.sprites.animations {
        // The file's first frame stands before the numbered ones too.
        let frames =
            &summary.sprites.frames_of(&animation.source)[1..][animation.tag.frames.clone()];
        if let [first, rest @ ..] = frames
            && rest.iter().all(|frame| frame.page == first.page)
        {
            by_page.entry(&*first.page).or_default().insert(animation.id(), one_round(animation));
        }
    }
    by_page
}

/// The ids of its frames, in the order that they are shown.
fn one_round(Animation { source, tag, .. }: &Animation) -> Value {
    let mut numbers = Vec::from_iter(tag.frames.clone());
    if matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse) {
        numbers.reverse();
    }
    let turns = matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse);
    if turns && let [_, between @ .., _] = &numbers[..] {
        let way_back = Vec::from_iter(between.iter().rev().copied());
        numbers.extend(way_back);
    }
    numbers.into_iter().map(|number| frame_id(source, number)).collect()
}
