//! What is wrong with a new name before it is even tried.

use modpacker_core::index::FILES;
use modpacker_core::schema::Role;
use modpacker_core::{fold, shown, with_article};

use crate::Analysis;
use crate::kind::Kind;

pub(super) fn check_names(
    analysis: &Analysis,
    kind: Kind,
    old: &str,
    new: &str,
) -> Result<(), String> {
    if old == new {
        return Err("it has that name already".into());
    }
    if new.is_empty() || new.contains(char::is_control) {
        return Err("that is not a name".into());
    }

    let is_bare = kind.name != FILES && !kind.is_titled();
    let signs = analysis.summary.schema().and_then(|schema| schema.settings.id_signs.as_ref());
    if is_bare
        && let Some(signs) = signs
        && let Some(odd) = new.chars().find(|c| !c.is_alphanumeric() && !signs.contains(*c))
    {
        return Err(format!("a name cannot contain `{odd}`"));
    }
    if let Some(limits) = kind.limits()
        && !new.parse::<i64>().is_ok_and(|id| limits.contains(&id))
    {
        return Err(format!(
            "the id of {} is a number from {} to {}",
            with_article(kind.noun),
            limits.start(),
            limits.end()
        ));
    }
    if kind.table.is_some_and(|(_, table)| table.fixed_ids) {
        return Err(format!("you cannot choose the id of {}", with_article(kind.noun)));
    }

    let listed = analysis.summary.schema().and_then(|schema| schema.ids.get(kind.name));
    let listed = listed.into_iter().flat_map(|list| &list.ids);
    let reserved = kind.table.into_iter().flat_map(|(_, table)| &table.reserved);
    if let Some(id) = listed.chain(reserved).find(|id| *id == old || *id == new) {
        return Err(format!("the game itself gives `{id}` a meaning"));
    }
    if analysis.summary.needs().changes && analysis.model.changes.changes_earlier(kind.name, old) {
        return Err("it is the id of a record that this mod builds on".into());
    }
    if analysis.is_below(kind.name, new) {
        return Err(format!("`{}` is taken by a record that this mod builds on", shown(new)));
    }

    let folded = fold(new);
    let mut alike = analysis.ids(kind).into_iter().filter(|id| *id != old && fold(id) == folded);
    match alike.find(|id| means_something(analysis, kind, id)) {
        Some(taken) => {
            let first = analysis.uses(kind, taken).into_iter().next();
            let place = first.map(|used| format!(" ({})", analysis.place(used.span).brief()));
            Err(format!("`{}` is taken{}", shown(taken), place.unwrap_or_default()))
        }
        None => Ok(()),
    }
}

/// False for an id that the mod only uses, and that neither it nor anything else defines.
fn means_something(analysis: &Analysis, kind: Kind, id: &str) -> bool {
    kind.table.is_none()
        || analysis.needs_no_record(kind)
        || analysis.uses(kind, id).iter().any(|used| used.role == Role::Defines)
        || analysis.outside_ids(kind).contains(&id)
}
