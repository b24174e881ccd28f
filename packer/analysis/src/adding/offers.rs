//! The additions that would settle a finding, for an editor to offer.

use modpacker_core::adding::{Addable, Insertion};
use modpacker_core::rules::UNUSED_FILE;
use modpacker_core::schema::Role;
use modpacker_core::{Occurrence, Spelling, with_article};

use super::subjects::{Subjects, fits};
use super::write;
use crate::{Analysis, Finding};

/// A game file may have very many tables that take a picture.
const MAX_FOR_A_FILE: usize = 10;

pub struct Offer {
    pub title: String,
    pub insertions: Vec<Insertion>,
}

/// For a file that nothing uses, a record of each kind that can have it. For an id that nothing
/// has, its record.
pub fn offers(finding: &Finding, analysis: &Analysis) -> Vec<Offer> {
    let summary = &analysis.summary;
    let Some((game, file)) = summary.game.as_deref().zip(summary.file(&finding.at.path)) else {
        return Vec::new();
    };
    let mut kinds = game.addable();
    kinds.dedup_by_key(|kind| kind.table.name);
    let offer = |kind: Addable, subjects: Result<Subjects, String>, title: String| {
        let insertions = write(kind, subjects.ok()?, game, analysis).ok()?.insertions;
        if insertions.is_empty() { None } else { Some(Offer { title, insertions }) }
    };

    if *finding.rule == UNUSED_FILE {
        let for_file = |kind: Addable| {
            let title = format!("Add {} for this file", with_article(&kind.table.noun));
            offer(kind, Subjects::of_file(file, kind, analysis), title)
        };
        let fitting = kinds.into_iter().filter(|kind| fits(file, *kind));
        return fitting.take(MAX_FOR_A_FILE).filter_map(for_file).collect();
    }

    let span = file.id.span(finding.at.range.clone());
    let is_lacking = |it: &&Occurrence| {
        it.span == span
            && it.role != Role::Defines
            && matches!(it.spelling, Spelling::Written | Spelling::Derived)
            && analysis.find(it.kind, &it.name).is_none()
    };
    let Some(used) = analysis.occurrences().find(is_lacking) else { return Vec::new() };
    let Some(&kind) = kinds.iter().find(|kind| kind.table.name == used.kind) else {
        return Vec::new();
    };

    let title = format!("Add the {} `{}`", kind.table.noun, used.name);
    Vec::from_iter(offer(kind, Subjects::of_id(&used.name, kind, analysis), title))
}
