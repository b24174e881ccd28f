//! What a game file's atlases hold.

use std::ops::Range;

use modpacker_format::{Direction, Hash};
use serde::{Deserialize, Serialize};

/// Of all of a mod's atlases. Each list is sorted by source.
#[derive(Default)]
pub struct Sprites {
    pub frames: Vec<Frame>,
    pub animations: Vec<Animation>,
}

impl Sprites {
    pub const NONE: &Self = &Self { frames: Vec::new(), animations: Vec::new() };

    /// The frame that has the path `source` as its id, and then any numbered ones.
    pub fn frames_of(&self, source: &str) -> &[Frame] {
        let start = self.frames.partition_point(|frame| frame.source.as_str() < source);
        let end = self.frames.partition_point(|frame| frame.source.as_str() <= source);
        &self.frames[start..end]
    }

    /// The path of the file that the id of a frame or of an animation starts with.
    pub fn source_of(&self, id: &str) -> Option<&str> {
        let mut ends = id.match_indices('#').map(|(end, _)| end).chain([id.len()]);
        Some(&ends.find_map(|end| self.frames_of(&id[..end]).first())?.source)
    }
}

/// Where a picture of an atlas is.
#[derive(Clone)]
pub struct Frame {
    pub source: String,
    /// Its position in an animated file. That file's first frame stands without a number too.
    pub number: Option<usize>,
    pub page: String,
    pub at: (u32, u32),
    pub trimmed: Trimmed,
    pub slices: Vec<Slice>,
}

impl Frame {
    pub fn id(&self) -> String {
        self.number.map_or_else(|| self.source.clone(), |number| frame_id(&self.source, number))
    }

    /// From its corner before it was trimmed, if just one of its slices has a pivot.
    pub fn pivot(&self) -> Option<(i32, i32)> {
        the_only(self.slices.iter().filter_map(|slice| {
            let (x, y) = slice.pivot?;
            Some((x.saturating_add(slice.corner.0), y.saturating_add(slice.corner.1)))
        }))
    }

    /// From its own edges, if just one of its slices has nine patches.
    pub fn border(&self) -> Option<[u32; 4]> {
        the_only(self.slices.iter().filter_map(|it| border_in(it, self.trimmed.full_size)))
    }
}

fn the_only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    match (all.next(), all.next()) {
        (first, None) => first,
        _ => None,
    }
}

/// The slice's border, measured from the edges of a frame of this size.
fn border_in(slice: &Slice, (width, height): (u32, u32)) -> Option<[u32; 4]> {
    let [left, top, right, bottom] = slice.border?.map(i64::from);
    let (x, y) = (i64::from(slice.corner.0), i64::from(slice.corner.1));
    let after = |side: u32, start: i64, length: u32| i64::from(side) - start - i64::from(length);

    let right = right + after(width, x, slice.size.0);
    let sides = [x + left, y + top, right, bottom + after(height, y, slice.size.1)];
    Some(sides.map(|side| side.clamp(0, u32::MAX.into()) as u32))
}

pub fn frame_id(source: &str, number: usize) -> String {
    format!("{source}#{number}")
}

/// What is left of a picture without its transparent borders.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trimmed {
    pub size: (u32, u32),
    pub offset: (u32, u32),
    pub full_size: (u32, u32),
    /// It has 16 bits for each channel.
    pub is_deep: bool,
    pub pixels: Hash,
}

/// A rectangle that the artist has marked on a frame, before that was trimmed.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Slice {
    pub name: String,
    pub corner: (i32, i32),
    pub size: (u32, u32),
    /// From its corner.
    pub pivot: Option<(i32, i32)>,
    /// How far the middle of its nine patches is from its left, top, right and bottom edge.
    pub border: Option<[u32; 4]>,
}

/// A run of one file's frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tag {
    /// `None` for the whole file.
    pub name: Option<String>,
    pub frames: Range<usize>,
    pub direction: Direction,
    /// How often it is played. 0 is for ever.
    pub repeat: u32,
}

pub struct Animation {
    pub source: String,
    pub tag: Tag,
    /// In milliseconds, for each of the tag's frames.
    pub durations: Vec<u32>,
}

impl Animation {
    pub fn id(&self) -> String {
        match &self.tag.name {
            Some(name) => format!("{}#{name}", self.source),
            None => self.source.clone(),
        }
    }
}
