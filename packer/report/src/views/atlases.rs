//! What a game file's atlases hold: their pages, each frame, and the animations.

use std::collections::{BTreeMap, HashMap};

use modpacker_core::schema::{ANIMATIONS, FRAMES};
use modpacker_core::{Animation, Frame, Link, plural};
use modpacker_format::Direction;
use modpacker_format::internal::DIRECTIONS;
use serde_json::{Value, json};

use crate::page::Page;
use crate::site::Site;

/// Of one page of the report. A browser draws more too slowly, and the tables have them all.
const MAX_FRAMES: usize = 5000;
const USERS_SHOWN: usize = 6;
/// A small frame is enlarged to about this many pixels, and a large one is shrunk to twice that.
const SIDE: u32 = 96;

/// The records that name each frame or animation, by its table and its id.
type Users<'a> = HashMap<(&'a str, &'a str), Vec<usize>>;

pub(super) fn pages(site: &Site) -> Vec<Option<Page>> {
    if site.summary.sprites.frames.is_empty() {
        return Vec::new();
    }

    let users = users(site);
    vec![animations(site, &users), Some(atlases(site, &users))]
}

fn users<'a>(site: &Site<'a>) -> Users<'a> {
    let (analysis, mut users) = (site.analysis, Users::new());
    // Whatever names a frame or an animation uses its file too.
    for (user, file) in analysis.file_links() {
        let path = analysis.file(file).path.as_str();
        let named = analysis.links(user).filter_map(|link| match link {
            Link::Record(record) => Some(site.record(record as usize)),
            Link::File(_) => None,
        });
        let mut named = Vec::from_iter(
            named.filter(|it| it.span == file.whole()).map(|it| (it.table, it.id.as_str())),
        );
        if named.is_empty() {
            named.push((FRAMES, path));
        }
        named.into_iter().for_each(|key| users.entry(key).or_default().push(user));
    }
    users
}

fn used_by<'u>(site: &Site, users: impl Iterator<Item = &'u usize>) -> Value {
    let mut users = Vec::from_iter(users.copied());
    users.sort_unstable();
    users.dedup();

    let shown = Vec::from_iter(users.iter().take(USERS_SHOWN).map(|user| site.link(*user)));
    json!({"more": users.len() - shown.len(), "shown": shown})
}

fn link(site: &Site, table: &str, id: &str) -> Value {
    let is_ours = site.schema.is_some_and(|schema| schema.is_of_atlases(table));
    let record = if is_ours { site.analysis.find(table, id) } else { None };
    json!({"id": id, "href": record.map(|at| site.href(at))})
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

fn animations(site: &Site, users: &Users) -> Option<Page> {
    let sprites = &site.summary.sprites;
    let (mut shown, mut room) = (Vec::new(), MAX_FRAMES);
    for animation in &sprites.animations {
        let steps = steps(animation, &sprites.frames_of(&animation.source)[1..]);
        let Some(left) = room.checked_sub(steps.len()) else { continue };
        room = left;

        let (id, tag) = (animation.id(), &animation.tag);
        let seconds = animation.durations.iter().map(|it| f64::from(*it)).sum::<f64>() / 1000.0;
        let repeat =
            if tag.repeat == 0 { "for ever".into() } else { plural(tag.repeat as usize, "time") };
        let direction = DIRECTIONS[tag.direction as usize].replace('_', " ");
        shown.push(json!({
            "link": link(site, ANIMATIONS, &id),
            "about": format!("{} · {seconds} s · {direction} · {repeat}", plural(tag.frames.len(), "frame")),
            "stage": stage(site, &steps),
            "users": used_by(site, users.get(&(ANIMATIONS, id.as_str())).into_iter().flatten()),
        }));
    }

    if sprites.animations.is_empty() {
        return None;
    }
    let content = json!({"not_shown": sprites.animations.len() - shown.len(), "entries": shown});
    Some(Page::view("Animations", "animations.html", content))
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

fn atlases(site: &Site, users: &Users) -> Page {
    let sprites = &site.summary.sprites;
    // An animated file's first frame stands once, with its number.
    let is_alias =
        |frame: &&Frame| frame.number.is_none() && sprites.frames_of(&frame.source).len() > 1;
    let frames = Vec::from_iter(sprites.frames.iter().filter(|frame| !is_alias(frame)));

    let entry = |frame: &&Frame| {
        let first = sprites.animations.partition_point(|it| it.source < frame.source);
        let of_file = sprites.animations[first..].iter().take_while(|it| it.source == frame.source);
        let animations = Vec::from_iter(
            of_file.filter(|it| frame.number.is_some_and(|number| it.tag.frames.contains(&number))),
        );

        let mut keys = Vec::from_iter(animations.iter().map(|it| (ANIMATIONS, it.id())));
        keys.push((FRAMES, frame.id()));
        if frame.number == Some(0) {
            keys.push((FRAMES, frame.source.clone()));
        }
        let of_frame = keys.iter().filter_map(|(table, id)| users.get(&(*table, id.as_str())));

        let (width, height) = frame.trimmed.full_size;
        let tags = animations.iter().filter_map(|it| it.tag.name.as_deref()).take(USERS_SHOWN);
        let about =
            [format!("{width}×{height}")].into_iter().chain(tags.map(|tag| format!("#{tag}")));
        json!({
            "link": link(site, FRAMES, &frame.id()),
            "about": Vec::from_iter(about).join(" · "),
            "stage": stage(site, &[(frame, 0)]),
            "users": used_by(site, of_frame.flatten()),
        })
    };

    let entries = Vec::from_iter(frames.iter().take(MAX_FRAMES).map(entry));
    let content = json!({"pages": sheets(site), "not_shown": frames.len() - entries.len(), "entries": entries});
    Page::view("Atlases", "atlases.html", content)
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
