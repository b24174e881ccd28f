//! Aseprite's own files, drawn as Aseprite exports them.

mod blend;
mod cels;
mod document;
mod render;

use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey};
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};
use modpacker_core::{Slice, Tag, shown};
use modpacker_format::Direction;

use self::document::Document;
use self::render::Renderer;
use super::{Fault, Pixels, Sink, SpriteInfo};

/// Of all the frames of one file: those of its tags, and its slices.
const MAX_MARKS: usize = 1 << 20;

pub(super) fn read(file: &[u8], each: Sink) -> Result<SpriteInfo, Fault> {
    let document = Document::parse(file)?;
    let count = document.frames.len();
    let tagged: usize = document.tags.iter().map(|tag| tag.frames.len().min(count)).sum();
    // Each frame holds the names of its slices, so a long one counts for several.
    let slices: usize = document.slices.iter().map(|slice| 1 + slice.name.len() / 32).sum();
    if tagged + slices * count > MAX_MARKS {
        return Err(Fault::OverLimit(format!("{MAX_MARKS} tags and slices in all its frames")));
    }

    let mut renderer = Renderer::new(&document);
    for number in 0..count {
        let slices = document.slices.iter().filter_map(|slice| slice_in(slice, number));
        let pixels = renderer.frame(number)?.into_flattened();
        each(Pixels::of_rgba(document.size(), pixels), slices.collect());
    }

    let mut details =
        SpriteInfo::animated(document.frames.iter().map(|it| it.duration).collect(), 0);
    for written in &document.tags {
        details.tags.extend(tag(written, count)?);
    }
    details.losses = document.losses;
    Ok(details)
}

/// `None` for one that has no name, or none of the file's `count` frames.
fn tag(written: &tags::Tag, count: usize) -> Result<Option<Tag>, Fault> {
    let name = written.name.trim();
    let direction = match written.animation_direction {
        AnimationDirection::Forward => Direction::Forward,
        AnimationDirection::Reverse => Direction::Reverse,
        AnimationDirection::PingPong => Direction::Pingpong,
        AnimationDirection::PingPongReverse => Direction::PingpongReverse,
        AnimationDirection::Unknown(_) => {
            return Err(Fault::Unsupported(format!(
                "a new direction in the tag `{}`",
                shown(name)
            )));
        }
    };

    let frames =
        usize::from(*written.frames.start())..count.min(*written.frames.end() as usize + 1);
    if name.is_empty() || frames.is_empty() {
        return Ok(None);
    }
    Ok(Some(Tag {
        name: Some(name.into()),
        frames,
        direction,
        repeat: written.animation_repeat.into(),
    }))
}

/// A key holds from its frame on. One without an area hides the slice.
fn slice_in(slice: &SliceChunk, frame: usize) -> Option<Slice> {
    let begun = slice.slice_keys.partition_point(|key| key.frame_number as usize <= frame);
    let SliceKey { x, y, width, height, nine_patch, pivot, .. } =
        *slice.slice_keys[..begun].last()?;
    if width == 0 || height == 0 {
        return None;
    }

    let border = nine_patch.filter(|middle| middle.width > 0 && middle.height > 0).map(|middle| {
        let (left, top) = (middle.x.max(0) as u32, middle.y.max(0) as u32);
        let right = width.saturating_sub(left).saturating_sub(middle.width);
        [left, top, right, height.saturating_sub(top).saturating_sub(middle.height)]
    });
    // So Aseprite writes a key that has no pivot, in a slice where another key has one.
    let pivot = pivot.map(|it| (it.x, it.y)).filter(|pivot| *pivot != (i32::MIN, i32::MIN));
    Some(Slice { name: slice.name.into(), corner: (x, y), size: (width, height), pivot, border })
}
