//! A picture that gives no frames is one mistake, however many records name its animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::Cascade;
use modpacker_core::rules::{MISSING_FILE, UNKNOWN_ID};
use modpacker_core::schema::FRAMES;

use crate::game_file::is_picture;
use crate::{Finding, Place, Summary};

/// Makes one cascade of the findings that point to such a picture, and of those about the picture.
pub(crate) fn join_cascades(findings: &mut [Arc<Finding>], summary: &Summary) {
    if !summary.schema().is_some_and(|schema| schema.is_of_atlases(FRAMES)) {
        return;
    }
    let lacks_frames = |at: &Place| {
        at.excerpt.is_none()
            && is_picture(&at.path)
            && summary.sprites.frames_of(&at.path).is_empty()
    };

    let mut by_picture = BTreeMap::<_, Vec<_>>::new();
    for (position, finding) in findings.iter().enumerate() {
        if let Some((picture, _)) = finding.related.iter().find(|(at, _)| lacks_frames(at)) {
            by_picture.entry(picture.path.clone()).or_default().push(position);
        }
    }
    for (position, finding) in findings.iter().enumerate() {
        if let Some(cascade) = by_picture.get_mut(&finding.at.path) {
            cascade.push(position);
        }
    }

    // The game numbers its own cascades from 0.
    for (cascade, number) in by_picture.into_values().zip((0..u32::MAX).rev()) {
        let rank = |position: &&usize| {
            let Finding { severity, rule, .. } = *findings[**position];
            (severity, *rule == UNKNOWN_ID || *rule == MISSING_FILE)
        };
        let shown = *cascade.iter().min_by_key(rank).expect("a cascade has a finding");
        for position in cascade {
            let role = if position == shown { Cascade::Causes } else { Cascade::Follows };
            Arc::make_mut(&mut findings[position]).cascade = Some(role(number));
        }
    }
}
