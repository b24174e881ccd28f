//! The frames and the animations of a game file's atlases.

use serde::{Deserialize, Serialize};

use crate::shape::{ANIMATIONS, FRAMES};
use crate::{Error, Layers};

/// Where a picture stands in an atlas.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// The path of the PNG file that holds it.
    pub page: String,
    /// Its left edge on the page.
    pub x: u32,
    /// Its top edge on the page.
    pub y: u32,
    /// Its width on the page.
    pub width: u32,
    /// Its height on the page.
    pub height: u32,
    /// How many transparent columns were cut from its left.
    pub left: u32,
    /// How many transparent rows were cut from its top.
    pub top: u32,
    /// Its width before it was trimmed.
    pub full_width: u32,
    /// Its height before it was trimmed.
    pub full_height: u32,
    /// From its corner before it was trimmed, if just one of its slices has a pivot.
    pub pivot: Option<Point>,
    /// From its own edges, if just one of its slices has nine patches.
    pub border: Option<Border>,
    /// The rectangles that the artist has marked on it.
    #[serde(default)]
    pub slices: Vec<Slice>,
}

/// A position in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

/// How many pixels at each edge of a nine-patch picture are not stretched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub struct Border {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

/// A slice of an Aseprite file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Slice {
    /// What the artist calls it.
    pub name: String,
    /// Its left edge on the frame, before that was trimmed.
    pub x: i32,
    /// Its top edge there.
    pub y: i32,
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// From its own corner.
    pub pivot: Option<Point>,
    /// From its own edges.
    pub border: Option<Border>,
}

/// The order in which an animation's frames are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From the first to the last.
    Forward,
    /// From the last to the first.
    Reverse,
    /// Forwards and then backwards. Each way counts as one play.
    Pingpong,
    /// Backwards and then forwards.
    PingpongReverse,
}

/// What records call each [`Direction`], in the order of the variants.
pub const DIRECTIONS: [&str; 4] = ["forward", "reverse", "pingpong", "pingpong_reverse"];

/// A whole animated file, or one of its tags.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// Ids for [`Layers::frame`], in the order of the file.
    pub frames: Vec<String>,
    /// How many milliseconds each of those is shown.
    pub durations: Vec<u32>,
    /// Which way it is played.
    pub direction: Direction,
    /// How often it is played. 0 is for ever.
    pub repeat: u32,
}

impl Animation {
    /// The position among [`Self::frames`] of the one that shows so many milliseconds after the
    /// start. After the last play, its last frame stays.
    pub fn position_at(&self, milliseconds: u64) -> usize {
        let last = self.durations.len().saturating_sub(1);
        let turns = matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse);
        let starts_at_end =
            matches!(self.direction, Direction::Reverse | Direction::PingpongReverse);

        // A round shows the frames at which it turns only once.
        let steps_in_round = if turns && last > 0 { 2 * last } else { last + 1 };
        let position = |step: usize| {
            let distance = if step > last { 2 * last - step } else { step };
            if starts_at_end { last - distance } else { distance }
        };
        let duration = |step| self.durations.get(position(step)).map_or(0, |it| u64::from(*it));

        let round: u64 = (0..steps_in_round).map(duration).sum();
        if round == 0 {
            return position(0);
        }

        let (mut step, mut left) = (0, milliseconds % round);
        while left >= duration(step) {
            left -= duration(step);
            step += 1;
        }

        let plays = u64::from(self.repeat);
        let final_step = match plays {
            0 => return position(step),
            _ if turns => plays * last as u64,
            _ => plays * steps_in_round as u64 - 1,
        };
        let reached = (milliseconds / round).saturating_mul(steps_in_round as u64);
        let reached = reached.saturating_add(step as u64).min(final_step);
        position((reached % steps_in_round as u64) as usize)
    }
}

impl Layers {
    /// Where a picture stands in an atlas. `id` is the path that it had, and `PATH#N` for frame N
    /// of an animated file.
    pub fn frame(&self, id: &str) -> Result<Frame, Error> {
        self.record(FRAMES, id)
    }

    /// `id` is `PATH#TAG`, or the path alone for all of a file's frames.
    pub fn animation(&self, id: &str) -> Result<Animation, Error> {
        self.record(ANIMATIONS, id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_direction_steps_through_its_frames_and_stops() {
        for (direction, repeat, expected) in [
            (Direction::Forward, 0, "0112011201"),
            (Direction::Forward, 2, "0112011222"),
            (Direction::Reverse, 1, "2110000000"),
            (Direction::Pingpong, 0, "0112110112"),
            (Direction::Pingpong, 1, "0112222222"),
            (Direction::Pingpong, 2, "0112110000"),
            (Direction::PingpongReverse, 3, "2110112110"),
        ] {
            let durations = vec![10, 20, 10];
            let animation = Animation { frames: Vec::new(), durations, direction, repeat };
            let shown = (0..10).map(|tick| animation.position_at(tick * 10 + 5).to_string());
            assert_eq!(shown.collect::<String>(), expected, "{direction:?} {repeat}");
        }
    }

    #[test]
    fn one_frame_or_no_time_is_no_fault() {
        for durations in [vec![], vec![0, 0], vec![7]] {
            let direction = Direction::Pingpong;
            let animation = Animation { frames: Vec::new(), durations, direction, repeat: 3 };
            assert_eq!(animation.position_at(u64::MAX), 0);
        }
    }
}
