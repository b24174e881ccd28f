//! `assets/moddable`, the folder that the game scans. Of its configuration only the outline is
//! known, `{ Type: { name: { … } } }`, so only the names of the entries are read.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::schema::Severity;
use modpacker_core::{
    Encoding, Entry, FileUse, Lookup, Piece, Reading, Record, Suggester, shown, spelling,
};
use modpacker_format::Value;

use super::rules::{LOADED_AS_CONFIG, MODDABLE_ROOT, RESERVED_PREFIX};
use crate::aliases::Context;

const FOLDER: &str = "assets/moddable/";
const RESERVED: &str = "pc_";

pub(super) fn holds(path: &str) -> bool {
    format!("/{}", path.to_ascii_lowercase()).contains(&format!("/{FOLDER}"))
}

/// Also where the author has left out the `assets` around it.
pub(super) fn is_meant_for_it(path: &str) -> bool {
    format!("/{}", path.to_ascii_lowercase()).contains("/moddable/")
}

pub(super) fn is_configuration(entry: &Entry) -> bool {
    entry.extension() == "txt" && holds(&entry.path)
}

pub(super) fn read(text: Piece, context: &Context, reading: &mut Reading) {
    let file = text.span.file;
    let entry = context.folder.entry(file);
    let is_stray = entry.is_for_people() || reading.read_as.contains_key(&file);
    if is_stray || !(text.text.contains('{') || tokens(text).next().is_none()) {
        let message = format!(
            "the game will load `{}` as configuration, but it is something else",
            entry.path
        );
        let help = "move it out of `assets/moddable`, or give it an extension other than `.txt`";
        return reading.findings.push(LOADED_AS_CONFIG.at(file.whole(), message).help(help));
    }

    if let Some(source) = context.folder.source(file)
        && source.encoding != Encoding::Windows1252
    {
        reading.findings.extend(spelling::not_utf8(file, source));
    }
    reading.read_as.insert(file, "entries (names only)".into());

    // The keys of the open braces, each with how deep it stands. The file's own brace has none.
    let mut open: Vec<(Piece, usize)> = Vec::new();
    let (mut depth, mut word, mut key) = (0usize, None, None);
    for token in tokens(text) {
        match (token.text, key.take()) {
            (":", _) => key = word,
            ("{", key) => {
                depth += 1;
                if let (Some(name), [(object_type, _)]) = (key, open.as_slice()) {
                    define(name, *object_type, reading);
                }
                if let Some(key) = key {
                    open.push((key, depth));
                }
            }
            ("}", _) => {
                open.pop_if(|(_, opened)| *opened == depth);
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        word = if matches!(token.text, "{" | "}" | ":") { None } else { Some(token.unquoted()) };
    }
}

/// Words, quoted texts and single marks, without comments.
fn tokens(mut rest: Piece) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let (text, first) = (rest.text, rest.text.chars().next()?);
            let through = |from: usize, end: &str| {
                text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
            };
            let comment = [("//", "\n"), ("#", "\n"), ("/*", "*/")];
            if let Some((start, end)) = comment.iter().find(|it| text.starts_with(it.0)) {
                rest = rest.split_at(through(start.len(), end)).1;
                continue;
            }
            let length = match first {
                '"' => text[1..].find(['"', '\n']).map_or(text.len(), |at| at + 2),
                '{' | '}' | ':' | ',' => 1,
                _ => text
                    .find(|c: char| c.is_whitespace() || "{}:,\"".contains(c))
                    .unwrap_or(text.len()),
            };
            let token;
            (token, rest) = rest.split_at(length);
            return Some(token);
        }
    })
}

fn define(name: Piece, object_type: Piece, reading: &mut Reading) {
    if name.text.starts_with(RESERVED) {
        let message = format!(
            "`{}` starts with `pc_`, which is reserved for the game's own entries",
            shown(name.text)
        );
        let help = "unless it is meant to replace one of them, use a prefix such as `mod_`";
        reading.findings.push(RESERVED_PREFIX.at(name.span, message).help(help));
    }
    let mut record = Record::new("entries", name.text, name.span);
    record.fields.insert("types", vec![shown(object_type.text).as_ref()]);
    reading.records.push(record);
}

pub(super) fn across_files(context: &Context, reading: &mut Reading) {
    let scanned = context.folder.files().filter(|(_, entry)| holds(&entry.path));
    reading.files.extend(scanned.map(|(file, _)| FileUse::of(file)));
    place_in_the_zip(context, reading);
    join_same_named(&mut reading.records);
    weigh_references(&mut reading.records);
}

/// Players unpack the zip over the game's folder, so `assets` must be at its very top.
fn place_in_the_zip(context: &Context, reading: &mut Reading) {
    let is_at_top = |entry: &Entry| entry.path.to_ascii_lowercase().starts_with(FOLDER);
    reading.zip_without_folder = context.folder.files().any(|(_, entry)| is_at_top(entry));

    let mut elsewhere = context.folder.files().filter(|(_, entry)| !is_at_top(entry));
    if let Some((file, entry)) = elsewhere.find(|(_, entry)| is_meant_for_it(&entry.path)) {
        let message = format!("`{}` will not be where the game looks for it", entry.path);
        let help =
            "for a zip that unpacks over the game, the path must start with `assets/moddable`";
        reading.findings.push(MODDABLE_ROOT.at(file.whole(), message).help(help));
    }
}

/// A block and its drop may share a name. Only one that repeats within a type stays a duplicate.
fn join_same_named(records: &mut Vec<Record>) {
    let mut types: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    records.retain(|record| {
        let Some(own) = record.list("types").first().and_then(Value::as_str) else { return true };
        let all = types.entry(record.id.clone()).or_default();
        !all.insert(own.into()) || all.len() == 1
    });
    for record in records.iter_mut().filter(|record| record.table == "entries") {
        record.fields.insert("types", Vec::from_iter(types.remove(&record.id).unwrap_or_default()));
    }
}

/// The game's own names cannot be checked. Any other is a note if it is unknown, since it may be
/// defined in a way that we do not read; but one that is nearly the name of an entry is a typo.
fn weigh_references(records: &mut [Record]) {
    let (entries, others): (Vec<_>, Vec<_>) =
        records.iter_mut().partition(|it| it.table == "entries");
    let names = Suggester::new(entries.iter().map(|entry| entry.id.as_str()));
    let references = others.into_iter().flat_map(|record| &mut record.references);
    for reference in references.filter(|reference| reference.to == ["entries"]) {
        if reference.id.starts_with(RESERVED) {
            reference.lookup = Lookup::Optional;
        } else if names.nearest(&reference.id).is_some() {
            reference.severity = Some(Severity::Warning);
        }
    }
}
