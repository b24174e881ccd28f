//! Finds the words of a mod's record that cannot do what they say.

use modpacker_core::rules::FAILED_CHANGE;
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, with_article};

use super::index::DraftEntry;
use super::written::places;
use crate::bind::Bound;
use crate::draft::Draft;

pub(super) fn of(draft: &Draft, entry: &DraftEntry) -> Option<Finding> {
    let (table, id) = (entry.table, entry.table.id_positions());
    if draft.directives.is_template && !entry.is_template {
        let message =
            format!("this changes {}, which cannot become a template", with_article(&table.noun));
        return Some(FAILED_CHANGE.at(entry.at, message).help("give the template another id"));
    }

    let at = draft.directives.deletes?;
    let error = |message, help| FAILED_CHANGE.at(at, message).severity(Severity::Error).help(help);
    if table.is_settings() {
        let help = "change or unset their fields";
        return Some(error("the game's settings cannot be deleted", help));
    }

    let is_id_wrong = id.iter().any(|at| matches!(draft.partial.fields[*at].0, Bound::Faulty));
    if entry.name.is_none() && !is_id_wrong {
        let help = match id {
            [] => "write the number of its row here",
            [_] => "give its id",
            _ => "give each field of its id, and write `true` here",
        };
        return Some(error("this does not say which record to delete", help));
    }

    let (_, other) = places(draft, entry).into_iter().find(|(at, _)| !id.contains(at))?;
    Some(FAILED_CHANGE.at(other, "this is not read, since the record is deleted").help("remove it"))
}
