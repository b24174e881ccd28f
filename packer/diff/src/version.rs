//! Versions: semver for most games, and a decimal number for some.

use std::cmp::Ordering;

use modpacker_analysis::version_order;
use modpacker_core::schema::{Schema, Settings, VersionFields};
use modpacker_format::Manifest;

use crate::{Bump, FieldChange, Files, RecordChange, Release};

/// `None` if `old` is not made of numbers and dots.
pub(crate) fn bumped(old: &str, bump: Bump, decimal: bool) -> Option<String> {
    let parts: Vec<u32> = old.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let part = |at: usize| u64::from(parts.get(at).copied().unwrap_or(0));
    if !decimal {
        return match bump {
            Bump::None => None,
            Bump::Patch => Some(format!("{}.{}.{}", part(0), part(1), part(2) + 1)),
            Bump::Minor => Some(format!("{}.{}.0", part(0), part(1) + 1)),
            Bump::Major => Some(format!("{}.0.0", part(0) + 1)),
        };
    }
    // The next number up with this many decimals.
    let fraction = old.split('.').nth(1).unwrap_or_default();
    let places = match bump {
        Bump::None => return None,
        Bump::Patch => fraction.len().clamp(2, 4),
        Bump::Minor => 1,
        Bump::Major => return Some(format!("{}.0", part(0) + 1)),
    };
    let unit = 10u64.pow(places as u32);
    let next = part(0) * unit + format!("{fraction:0<places$.places$}").parse::<u64>().ok()? + 1;
    Some(format!("{}.{:0places$}", next / unit, next % unit))
}

/// Keeps the `version` fields among these `changes` from players. Tells whether there are no others.
pub(crate) fn hide_bump(
    changes: &mut [FieldChange],
    version: &VersionFields,
    [old, new]: [&Release; 2],
) -> bool {
    // A manifest does not tell which fields changed.
    if changes.is_empty() {
        return old.manifest.version != new.manifest.version;
    }

    let mut has_others = false;
    for change in changes {
        let outermost = change.field.split(['.', '[']).next();
        if version.fields.iter().any(|name| Some(name.as_str()) == outermost) {
            change.for_players = None;
        } else {
            has_others = true;
        }
    }
    !has_others
}

/// Whether no record and no file has changed but for the version.
pub(crate) fn is_all_that_changed(
    records: &[RecordChange],
    files: &Files,
    schema: &Schema,
) -> bool {
    let versions = schema.tables.values().filter_map(|table| table.version.as_ref());
    let own_files = Vec::from_iter(versions.flat_map(|version| &version.files));
    let holds_version = |path: &str| own_files.iter().any(|it| it.eq_ignore_ascii_case(path));
    records.iter().all(|record| record.is_version_bump)
        && files.removed.is_empty()
        && files.arriving().all(|(path, _)| holds_version(path))
}

pub(crate) fn notes(
    old: &Manifest,
    new: &Manifest,
    bump: Bump,
    settings: &Settings,
) -> Vec<String> {
    let mut notes = Vec::new();
    if let (Some(before), Some(after)) = (&old.version, &new.version) {
        match version_order(before, after, settings.decimal_version) {
            Ordering::Equal if bump != Bump::None => {
                notes.push(format!("the content changed, but the version is still {after}"))
            }
            // A word such as `next` is neither higher nor lower.
            Ordering::Greater if after.contains(|c: char| c.is_ascii_digit()) => {
                notes.push(format!("the version went down, from {before} to {after}"))
            }
            _ => {}
        }
    }

    if let Some(name) = &settings.version_file
        && bump != Bump::None
    {
        let hash = |manifest: &Manifest| {
            manifest
                .files
                .iter()
                .find(|(path, _)| path.eq_ignore_ascii_case(name))
                .map(|it| it.1.blake3)
        };
        if hash(new).is_some() && hash(old) == hash(new) {
            notes.push(format!(
                "the content changed, but `{name}` did not: set the \
                 version in the game before you publish"
            ));
        }
    }
    notes
}
