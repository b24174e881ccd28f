//! The links of maps, when a file moves. They are relative, so a map that moves needs new ones too.

use std::collections::{HashMap, HashSet};

use modpacker_core::index::FILES;
use modpacker_core::{Span, has_extension};
use modpacker_tables::relink;

use crate::{Analysis, Place};

#[derive(Default)]
pub(super) struct Links {
    /// Of every link in the mod.
    pub places: HashSet<Span>,
    pub edits: Vec<(Place, String)>,
}

impl Links {
    pub(super) fn of(analysis: &Analysis, old: &str, new: &str) -> Self {
        let mut links = Self::default();
        let of_levels = analysis
            .occurrences()
            .filter(|it| it.kind == FILES && has_extension(&it.name, "ldtkl"));
        let users =
            of_levels.map(|used| (used.name.as_str(), analysis.file(used.span.file).path.as_str()));
        let projects: HashMap<_, _> =
            users.filter(|(_, user)| has_extension(user, "ldtk json")).collect();

        for map in analysis.summary.files.iter().filter(|it| it.is_map()) {
            let Some(source) = analysis.source(map.id) else { continue };
            let project = projects.get(map.path.as_str()).copied().unwrap_or(&map.path);
            for (range, text) in relink((&map.path, project), &source.text, (old, new)) {
                let span = map.id.span(range);
                links.places.insert(span);
                links.edits.extend(text.map(|text| (analysis.place(span), text)));
            }
        }
        links
    }
}
