//! The settings that can be checked only once the game is known.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::schema::{GameFile, Schema};
use modpacker_core::{Entry, Format, Game, Registry, Signatures, nearest, shown};
use modpacker_tables::reads_file;

use super::globs::{Globs, matching};
use super::model::Config;
use super::reader::unknown;
use crate::Finding;
use crate::rules::UNMATCHED_PATTERN;

/// Applies the patterns of a game file's tables, and `[files]`. Of two patterns that match one file, the later counts.
pub(crate) fn declare_kinds(
    entries: &mut [Entry],
    config: &Config,
    game: &dyn Game,
    findings: &mut Vec<Finding>,
) {
    let kinds: Vec<_> =
        game.schema().settings.file_kinds.iter().map(String::as_str).chain(["text"]).collect();
    for (pattern, kind) in &config.files {
        if !kinds.contains(&kind.value.as_str()) {
            findings.push(unknown("kind of file", &kind.value, kind.at.clone(), &kinds));
            continue;
        }

        let globs = Globs::new([&format!("/{}", pattern.value)]);
        let mut has_matched = false;
        for entry in entries.iter_mut() {
            let is_named = *entry.path == pattern.value || globs.matches(&entry.path);
            if is_named && Format::promised_by(&entry.path).is_none() {
                entry.declared = Some(kind.value.clone());
                has_matched = true;
            }
        }

        if !has_matched && !pattern.is_inherited() {
            let message = format!(
                "the pattern `{}` under `[files]` matches no text file",
                shown(&pattern.value)
            );
            let finding = UNMATCHED_PATTERN.at(pattern.at.clone(), message);
            let paths = entries.iter().map(|entry| entry.path.as_str());
            findings.push(match nearest(&pattern.value, paths) {
                None => finding.help("correct it, or remove it"),
                meant => finding.suggest(meant),
            });
        }
    }
    assign_tables(entries, game.schema());
}

/// The positions among `paths` of the files that ship only if something uses them.
pub(crate) fn only_used(game_file: &GameFile, paths: &[&str]) -> BTreeSet<usize> {
    let patterns = game_file.shipping.only_used.iter();
    patterns.flat_map(|(pattern, _)| matching(pattern, paths, |_| true)).collect()
}

/// Notes in each entry the tables of a game file that are read from it, and whether it ships unused.
pub(crate) fn assign_tables(entries: &mut [Entry], schema: &Schema) {
    let paths: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
    // The tables of a game that mixes kinds of record all have one pattern.
    let mut matched = BTreeMap::new();
    let mut tables = vec![Vec::new(); entries.len()];
    for (table, source) in schema.tables.values().filter_map(|it| Some((it, it.source.as_ref()?))) {
        for (pattern, _) in &source.files {
            let files = matched.entry((pattern, source.format.is_some(), source.reads_maps));
            for position in files.or_insert_with(|| matching(pattern, &paths, reads_file(source))) {
                tables[*position].push(table.name);
            }
        }
    }

    let optional = schema.game_file.iter().flat_map(|game_file| only_used(game_file, &paths));
    for position in Vec::from_iter(optional) {
        entries[position].ships_only_if_used = true;
    }

    for (entry, mut tables) in
        entries.iter_mut().zip(tables).filter(|(it, _)| it.declared.is_none())
    {
        tables.sort_unstable();
        tables.dedup();
        entry.tables = tables;
    }
}

pub(crate) fn known_ids(
    config: &Config,
    game: &dyn Game,
    games: &Registry,
    findings: &mut Vec<Finding>,
) -> (BTreeMap<String, Vec<String>>, Signatures) {
    let mut signatures = Signatures::default();
    let kinds: Vec<_> = game.schema().kinds().collect();
    let mut known: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, ids) in &config.known {
        // A repository may hold mods for several games.
        let inherited = || {
            kind.is_inherited()
                && games.all().iter().any(|game| game.schema().kinds().any(|it| it == kind.value))
        };
        if kinds.contains(&kind.value.as_str()) {
            for entry in ids {
                match signatures.add(&kind.value, entry, game.schema()) {
                    Ok(id) => known.entry(kind.value.clone()).or_default().push(id.into()),
                    Err(word) => {
                        let types = game.schema().argument_types().keys().map(String::as_str);
                        let types = Vec::from_iter(types);
                        findings.push(unknown("type of argument", word, kind.at.clone(), &types));
                    }
                }
            }
        } else if !inherited() {
            findings.push(unknown("kind of id", &kind.value, kind.at.clone(), &kinds));
        }
    }
    (known, signatures)
}
