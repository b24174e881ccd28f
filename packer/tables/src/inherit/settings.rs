//! Joins the parts of a record of settings that stands in several files.

use modpacker_core::Findings;
use modpacker_core::rules::DUPLICATE_ID;
use modpacker_core::schema::Table;

use super::Drafts;
use crate::bind::Bound;
use crate::draft::{Directives, Draft};

/// The first draft of each such table gets all that the others say, and they give no record.
pub(super) fn join(drafts: &mut Drafts, findings: &mut Findings) {
    for of_table in drafts.chunk_by_mut(|(a, _), (b, _)| a.name == b.name) {
        let [(table, first), others @ ..] = of_table else { continue };
        if table.is_settings() {
            others.iter_mut().for_each(|(_, other)| take(first, other, table, findings));
        }
    }
}

fn take(first: &mut Draft, other: &mut Draft, table: &Table, findings: &mut Findings) {
    let fields = first.partial.fields.iter_mut().zip(&other.partial.fields);
    for (name, (ours, theirs)) in table.fields.keys().zip(fields) {
        match (&*ours, theirs) {
            (_, (Bound::Absent, _)) => {}
            ((Bound::Absent, _), _) => ours.clone_from(theirs),
            ((_, earlier), (_, at)) => {
                let finding = DUPLICATE_ID
                    .at(at.unwrap_or(other.partial.span), format!("`{name}` is set twice"));
                let earlier = earlier.unwrap_or(first.partial.span);
                findings
                    .push(finding.related(earlier, "first set here").help("remove one of them"));
            }
        }
    }

    let nameless_template = Directives { is_template: true, ..Directives::default() };
    let (ours, theirs) =
        (&mut first.directives, std::mem::replace(&mut other.directives, nameless_template));
    other.partial.key = None;
    ours.replaces = ours.replaces.or(theirs.replaces);
    ours.deletes = ours.deletes.or(theirs.deletes);
    ours.change.unset.extend(theirs.change.unset);
    ours.unset_at.extend(theirs.unset_at);
    ours.change.edits.extend(theirs.change.edits);
    ours.edits_at.extend(theirs.edits_at);
    ours.parts_at.extend(theirs.parts_at);
    ours.faulty.extend(theirs.faulty);
}
