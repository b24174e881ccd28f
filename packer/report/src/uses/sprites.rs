//! The uses of an atlas's frames by way of their file, or of an animation.

use std::collections::{HashMap, HashSet};

use modpacker_core::frame_id;
use modpacker_core::index::FILES;
use modpacker_core::schema::{ANIMATIONS, FRAMES};

use super::{Target, Use, Uses};
use crate::site::Site;

impl<'a> Uses<'a> {
    pub(super) fn add_sprites(&mut self, site: &Site<'a>) {
        let sprites = &site.summary.sprites;
        if sprites.frames.is_empty() {
            return;
        }
        self.add_files(site);

        // For each animation or frame, the frames that are shown when it is.
        let mut shows = HashMap::<_, Vec<_>>::new();
        for animation in &sprites.animations {
            let frame = |number| site.sprite(FRAMES, &frame_id(&animation.source, number));
            let (Some(file), Some(first)) = (site.sprite(FRAMES, &animation.source), frame(0))
            else {
                continue;
            };
            // An animated file's path is another name of its first frame.
            shows.insert(file, vec![first]);
            shows.insert(first, vec![file]);

            let mut frames = Vec::from_iter(animation.tag.frames.clone().filter_map(frame));
            if frames.contains(&first) {
                frames.push(file);
            }
            if let Some(record) = site.sprite(ANIMATIONS, &animation.id()) {
                shows.insert(record, frames);
            }
        }

        for position in 0..self.all.len() {
            let used = self.all[position];
            let Target::Record(record) = used.target else { continue };
            for &frame in shows.get(&record).into_iter().flatten() {
                self.all.push(Use { target: Target::Record(frame), ..used });
            }
        }
    }

    /// Whatever names a frame or an animation uses its file too, which then says nothing more.
    fn add_files(&mut self, site: &Site<'a>) {
        let mut names_a_part = HashSet::new();
        for used in &self.all {
            if let Target::Record(record) = used.target {
                names_a_part.insert((used.owner, site.record(record).span));
            }
        }

        for it in site.analysis.occurrences().filter(|it| it.kind == FILES) {
            let Some(frame) = site.sprite(FRAMES, &it.name) else { continue };
            if !names_a_part.contains(&(it.owner, site.record(frame).span)) {
                self.all.push(Use::of(it, Target::Record(frame)));
            }
        }
    }
}
