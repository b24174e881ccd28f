//! What decides how a pack loads, and no record shows.

use modpacker_format::Hash;
use modpacker_format::internal::{Dependency, Needs, part, serialize};

use crate::Release;

/// One for each difference.
pub(crate) fn notes(old: &Release, new: &Release) -> Vec<String> {
    let (before, after) = (&old.manifest, &new.manifest);
    let mut notes = Vec::new();
    if old.is_empty() || new.is_empty() {
        return notes;
    }

    // A manifest of format 2 does not tell.
    let differs = |name| {
        before.parts.get(name) != after.parts.get(name) && before.format != 2 && after.format != 2
    };
    match [old, new].map(|side| side.needs.as_ref().map(in_words)) {
        [Some(before), Some(after)] if before != after => {
            notes.push(format!("it needed {before}, and now needs {after}"))
        }
        [None, _] | [_, None] if differs(part::NEEDS) => {
            notes.push("what it needs changed: compare the packs to see how".into())
        }
        _ => {}
    }
    if before.records != after.records && [old, new].into_iter().any(is_manifest_of_mod) {
        let why = "a mod's manifest does not tell a new record from a changed or a deleted one";
        notes.push(format!("{why}: compare the packs"));
    }
    if differs(part::KNOWN) {
        notes.push("the ids under `[known]` changed".into());
    }
    if differs(part::PARENTS)
        && (&before.records, &before.large_tables) == (&after.records, &after.large_tables)
    {
        notes.push("templates or parents changed, which only mods can tell".into());
    }
    notes
}

fn is_manifest_of_mod(side: &Release) -> bool {
    let of_game = Hash::of(&serialize(&Needs::default()));
    let needs = side.manifest.parts.get(part::NEEDS);
    side.records.is_none()
        && side.manifest.game_file.is_some()
        && needs.is_some_and(|it| *it != of_game)
}

fn in_words(needs: &Needs) -> String {
    let named = |name: &str, range: &Option<String>| {
        range.iter().fold(format!("`{name}`"), |name, it| format!("{name} {it}"))
    };
    let dependency = |Dependency { name, version, optional }: &Dependency| {
        named(name, version) + if *optional { " if it is there" } else { "" }
    };

    let mut all = Vec::from_iter(needs.base.iter().map(|base| named(base, &needs.game_version)));
    all.extend(needs.depends.iter().map(dependency));
    all.extend(needs.load_after.iter().map(|name| format!("to load after `{name}`")));
    if all.is_empty() { "nothing".into() } else { all.join(" and ") }
}
