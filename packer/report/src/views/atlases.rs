//! What a game file's atlases hold: their pages, each frame, and the animations.

use std::collections::BTreeMap;

use modpacker_core::schema::{ANIMATIONS, FRAMES};
use modpacker_core::{Animation, Frame, Sprites, frame_id, plural};
use modpacker_format::Direction;
use modpacker_format::internal::DIRECTIONS;
use serde_json::{Value, json};

use crate::page::{Page, Shown};
use crate::site::Site;
use crate::uses::Uses;

/// Of one page of the report. A browser draws more too slowly, and the tables have them all.
const MAX_FRAMES: usize = 5000;
const USERS_SHOWN: usize = 6;
const TAGS_SHOWN: usize = 6;
/// A small frame is enlarged to about this many pixels, and a large one is shrunk to twice that.
const SIDE: u32 = 96;

pub(super) fn pages(site: &Site, uses: &Uses) -> Vec<Option<Page>> {
    if site.summary.sprites.frames.is_empty() {
        return Vec::new();
    }
    vec![animations(site, uses), Some(atlases(site, uses))]
}

/// What the `frames` macro needs of the record `id` of `table`.
fn entry(
    site: &Site,
    uses: &Uses,
    (table, id): (&str, &str),
    about: String,
    stage: Value,
) -> Value {
    let record = site.sprite(table, id);
    let users = record.map_or_else(Vec::new, |at| uses.users(at));
    let shown = Vec::from_iter(users.iter().take(USERS_SHOWN).map(|user| site.link(*user)));
    json!({
        "link": {"id": id, "href": record.map(|at| site.href(at))},
        "about": about,
        "stage": stage,
        "users": {"more": users.len() - shown.len(), "shown": shown},
    })
}

/// The room for a frame, and those that take turns in it.
fn stage(site: &Site, steps: &[(&Frame, u32)]) -> Value {
    let (width, height) = steps[0].0.trimmed.full_size;
    let side = width.max(height);
    let scale = if side <= SIDE {
        f64::from(SIDE / side)
    } else {
        (f64::from(2 * SIDE) / f64::from(side)).min(1.0)
    };

    let step = |(frame, duration): &(&Frame, u32)| {
        let (at, size, offset) = (frame.at, frame.trimmed.size, frame.trimmed.offset);
        json!({"url": site.media.url(&frame.page), "at": at, "size": size, "offset": offset, "duration": duration})
    };
    json!({"width": width, "height": height, "scale": scale, "steps": Vec::from_iter(steps.iter().map(step))})
}

fn animations(site: &Site, uses: &Uses) -> Option<Page> {
    let sprites = &site.summary.sprites;
    if sprites.animations.is_empty() {
        return None;
    }

    let (mut entries, mut shows, mut room) = (Vec::new(), Vec::new(), MAX_FRAMES);
    for animation in &sprites.animations {
        let steps = steps(animation, &sprites.frames_of(&animation.source)[1..]);
        let Some(left) = room.checked_sub(steps.len()) else { continue };
        room = left;

        let (id, tag) = (animation.id(), &animation.tag);
        let seconds = animation.durations.iter().map(|it| f64::from(*it)).sum::<f64>() / 1000.0;
        let repeat =
            if tag.repeat == 0 { "for ever".into() } else { plural(tag.repeat as usize, "time") };
        let direction = DIRECTIONS[tag.direction as usize].replace('_', " ");
        let frames = plural(tag.frames.len(), "frame");
        let about = format!("{frames} · {seconds} s · {direction} · {repeat}");
        entries.push(entry(site, uses, (ANIMATIONS, &id), about, stage(site, &steps)));
        if let Some(record) = site.sprite(ANIMATIONS, &id) {
            shows.push(site.shown(record));
        }
    }

    let content =
        json!({"not_shown": sprites.animations.len() - entries.len(), "entries": entries});
    // The menu has the table of animations too.
    let page = Page::view("Animations", "animations.html", content);
    Some(Page { title: "Animation player".into(), shows, ..page })
}

/// One round, each frame with its duration. `frames` are those of its file.
fn steps<'f>(animation: &Animation, frames: &'f [Frame]) -> Vec<(&'f Frame, u32)> {
    let Animation { tag, durations, .. } = animation;
    let mut steps =
        Vec::from_iter(frames[tag.frames.clone()].iter().zip(durations.iter().copied()));
    if matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse) {
        steps.reverse();
    }
    if matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse) && steps.len() > 2
    {
        let back = Vec::from_iter(steps[1..steps.len() - 1].iter().rev().copied());
        steps.extend(back);
    }
    steps
}

fn atlases(site: &Site, uses: &Uses) -> Page {
    let sprites = &site.summary.sprites;
    let (mut entries, mut shows, mut not_shown) = (Vec::new(), Vec::new(), 0);
    for frame in &sprites.frames {
        // An animated file's first frame stands once, with its number.
        let is_alias = frame.number.is_none() && sprites.frames_of(&frame.source).len() > 1;
        let (id, has_room) = (frame.id(), entries.len() < MAX_FRAMES);

        if let Some(record) = site.sprite(FRAMES, &id) {
            if has_room {
                let anchor = if is_alias { frame_id(&id, 0) } else { id.clone() };
                shows.push(Shown { record, anchor, label: None });
            }
            let page = frame.page.clone();
            shows.push(Shown { record, anchor: page.clone(), label: Some(page) });
        }

        if !is_alias && has_room {
            let stage = stage(site, &[(frame, 0)]);
            entries.push(entry(site, uses, (FRAMES, &id), about_frame(frame, sprites), stage));
        } else if !is_alias {
            not_shown += 1;
        }
    }

    let content = json!({"pages": sheets(site), "not_shown": not_shown, "entries": entries});
    Page { shows, ..Page::view("Atlases", "atlases.html", content) }
}

/// Its size, and the tags that it is in.
fn about_frame(frame: &Frame, sprites: &Sprites) -> String {
    let first = sprites.animations.partition_point(|it| it.source < frame.source);
    let of_file = sprites.animations[first..].iter().take_while(|it| it.source == frame.source);
    let playing = of_file.filter(|it| frame.number.is_some_and(|at| it.tag.frames.contains(&at)));

    let (width, height) = frame.trimmed.full_size;
    let mut about = format!("{width}×{height}");
    for tag in playing.filter_map(|it| it.tag.name.as_deref()).take(TAGS_SHOWN) {
        about += &format!(" · #{tag}");
    }
    about
}

fn sheets(site: &Site) -> Vec<Value> {
    let mut pages = BTreeMap::<_, BTreeMap<_, _>>::new();
    for frame in &site.summary.sprites.frames {
        let (width, height) = frame.trimmed.size;
        pages
            .entry(&frame.page)
            .or_default()
            .insert(frame.at, u64::from(width) * u64::from(height));
    }

    let described = pages.iter().filter_map(|(path, frames)| {
        let (width, height) = site.summary.file(path)?.facts.content.size()?;
        let percent = frames.values().sum::<u64>() * 100 / (u64::from(width) * u64::from(height));
        let about =
            format!("{width}×{height}, {}, {percent}% full", plural(frames.len(), "picture"));
        Some(json!({"path": path, "about": about, "url": site.media.url(path)?}))
    });
    described.collect()
}
