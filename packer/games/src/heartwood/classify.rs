//! Tells what a text file is from its lines, with its name as a hint.

use std::collections::HashSet;

use modpacker_core::schema::Schema;
use modpacker_core::{Entry, FileId, Name, Piece, Reading, has_extension, is_for_people, nearest};

use super::lines::{key_and_value, lines};
use super::words::{ENTRY_TABLES, Word};
use super::{blocks, script};
use crate::aliases::Context;

/// A syntax, and so a parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    /// Resources, paperdoll parts and scenarios.
    Blocks,
    /// Records that start at `id:`.
    Entries(&'static str),
    /// An id and a value on each line.
    Pairs(&'static str),
    Rewards,
    Script,
}

const JOBS: FileKind = FileKind::Entries("jobs");

/// Parts of a path that speak for a kind. Of two in one name, the earlier here counts.
const HINTS: [(FileKind, &[&str]); 8] = [
    (FileKind::Pairs("constants"), &["constant", "consts", "const."]),
    (FileKind::Script, &["event", "script", "global"]),
    (FileKind::Rewards, &["reward", "loot"]),
    (FileKind::Pairs("names"), &["names", "strings"]),
    (FileKind::Blocks, &["resource", "texture", "sprite", "music", "doll", "scenario"]),
    (FileKind::Entries("monsters"), &["monster", "enem"]),
    (FileKind::Entries("items"), &["item", "weapon", "armor"]),
    (FileKind::Entries("jobs"), &["job", "class"]),
];

/// Lines enough to tell what a file is.
const SAMPLE: usize = 300;

impl FileKind {
    /// The kind that `[files]` calls `name`.
    pub(super) fn declared(name: &str) -> Self {
        hinted(name).unwrap_or(Self::Script)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Blocks => "resources",
            Self::Entries(table) | Self::Pairs(table) => table,
            Self::Rewards => "rewards",
            Self::Script => "events",
        }
    }
}

/// The file's own name counts before its folders'.
fn hinted(path: &str) -> Option<FileKind> {
    path.to_lowercase().rsplit('/').find_map(|name| {
        let hint = HINTS.iter().find(|(_, parts)| parts.iter().any(|part| name.contains(part)));
        hint.map(|(kind, _)| *kind)
    })
}

/// Rules out what is plainly another program's file, or a README that may well quote a table.
pub(super) fn may_be_data(entry: &Entry) -> bool {
    entry.declared.is_some() || may_be_data_at(&entry.path)
}

fn may_be_data_at(path: &str) -> bool {
    const OTHERS: &str =
        "md html htm css js json xml svg yml yaml toml py lua sh bat ps1 rtf rkt meta vdf rs";
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    !name.starts_with("readme") && !has_extension(&name, OTHERS)
}

pub(super) fn recognise(path: &str, head: &str) -> u32 {
    if head.is_empty() || !may_be_data_at(path) {
        return 0;
    }
    match classify(path, Piece::new(FileId(0), head), &modpacker_schemas::HEARTWOOD) {
        None => 0,
        Some(FileKind::Pairs(_) | FileKind::Rewards) => 1,
        Some(_) => 10,
    }
}

/// How many lines of a file each syntax could account for.
#[derive(Default)]
struct Tally {
    lines: usize,
    /// `id:` and `global` lines.
    ids: usize,
    entries: [usize; 3],
    script: usize,
    /// Lines that only a file of blocks has, and those that it may have.
    block_marks: usize,
    blocks: usize,
    colons: usize,
    headings: usize,
    single_words: usize,
    pairs: usize,
    sentences: usize,
}

impl Tally {
    fn of(text: Piece, schema: &'static Schema) -> Self {
        let mut tally = Self::default();
        let mut lines = lines(text).take(SAMPLE).map(|line| line.code).peekable();
        while let Some(code) = lines.next() {
            tally.lines += 1;
            let parts @ (key, colon, value) = key_and_value(code);
            let is_script = script::is_line(code, parts);
            let mut key = Name::from(key.text);
            key.make_ascii_lowercase();
            if colon
                && !is_script
                && let Some(meant) = meant_field(&key, schema)
            {
                key = meant.into();
            }

            let word = Word::of(key.trim_start_matches('>'));
            // More than three tell nothing new.
            let words = value.text.split_whitespace().take(3).count();
            if key == "id"
                && (words == 1 || words == 2 && (colon || value.text.ends_with("override")))
            {
                tally.ids += 1;
                continue;
            }

            let global = key == "global" && words >= 2;
            tally.ids += usize::from(global);
            for (at, table) in ENTRY_TABLES.into_iter().enumerate() {
                tally.entries[at] += usize::from(
                    word.in_entries[at] && (colon || value.is_empty())
                        || key.starts_with('>') && table == "monsters",
                );
            }
            tally.script += usize::from(global || is_script);
            let mut opens = || {
                code.text.contains('{')
                    || lines.peek().is_some_and(|next| next.text.starts_with('{'))
            };
            let mark = !colon && blocks::table_of(&key).is_some() && opens()
                || colon && (key == "path" || key.ends_with("_event") && word.in_scenarios);
            let field = colon && word.in_blocks;
            tally.block_marks += usize::from(mark);
            tally.blocks += usize::from(mark || field || code.text.starts_with(['{', '}']));
            tally.headings += usize::from(
                colon && value.is_empty() && !code.text.starts_with(char::is_uppercase),
            );
            tally.colons += usize::from(colon);
            tally.single_words += usize::from(value.is_empty());
            tally.pairs += usize::from(!value.is_empty() && is_id(&key));
            tally.sentences += usize::from(starts_sentence(code.text));
        }
        tally
    }
}

/// The field of a job, an item or a monster that `key` is a typo for: it may be all that tells them apart.
fn meant_field(key: &str, schema: &'static Schema) -> Option<&'static str> {
    if key == "id" || key.starts_with('>') || Word::of(key).in_any_table {
        return None;
    }
    let fields = ENTRY_TABLES.iter().flat_map(|table| schema.tables[*table].fields.keys());
    nearest(key, fields.map(String::as_str))
}

fn is_id(word: &str) -> bool {
    !word.is_empty() && word.chars().all(script::is_name)
}

/// A capitalised word and two small ones, which an id and its value hardly ever are.
fn starts_sentence(line: &str) -> bool {
    let is_small = |word: &str| word.chars().all(|c| c.is_lowercase() || "'’,.!?".contains(c));
    let mut words = line.split_whitespace();
    words.next().and_then(|word| word.strip_prefix(char::is_uppercase)).is_some_and(is_small)
        && words.take(2).filter(|word| is_small(word)).count() == 2
}

pub(super) fn classify(path: &str, text: Piece, schema: &'static Schema) -> Option<FileKind> {
    if text.text.starts_with("{\\rtf") {
        return None;
    }
    let hint = hinted(path);
    let tally = Tally::of(text, schema);
    let Tally { lines, ids, .. } = tally;
    // A name that agrees with the content lowers the bar, so that a file full of typos is still read.
    let enough =
        |kind: FileKind, count: usize| count * if hint == Some(kind) { 5 } else { 2 } >= lines;
    if lines == 0 {
        return hint;
    }

    let scenario = text.text.trim_start().starts_with('{') && hint == Some(FileKind::Blocks);
    if (tally.block_marks > ids || scenario && ids == 0) && enough(FileKind::Blocks, tally.blocks) {
        return Some(FileKind::Blocks);
    }
    let entries = ENTRY_TABLES.map(FileKind::Entries).into_iter().zip(tally.entries);
    let mut ranked: Vec<_> = entries.chain([(FileKind::Script, tally.script)]).collect();
    ranked
        .sort_by_key(|&(kind, count)| std::cmp::Reverse((count, hint == Some(kind), kind == JOBS)));
    let (best, count) = ranked[0];
    // An item needs its `type` and a monster its `hp`, so what fits all three alike is a job.
    let clear = count > ranked[1].1 || hint == Some(best) || best == JOBS && count >= 2;
    // Without any `id:`, it may be a table whose only `id:` is mistyped.
    let starts = ids > 0
        || count >= 2 && (hint == Some(best) || best != FileKind::Script && count + 1 == lines);
    let opens_with_id =
        self::lines(text).next().is_some_and(|line| line.code.text.starts_with("id:"));
    if clear && starts && (opens_with_id || enough(best, count + ids)) {
        return Some(best);
    }

    let pool = tally.single_words > tally.headings || hint == Some(FileKind::Rewards);
    let headed = tally.headings > 0
        || hint == Some(FileKind::Rewards) && (tally.single_words == lines || tally.colons > 0);
    // What follows fits too much prose to be tried on a change log or a list of credits.
    if ids > 0 || is_for_people(path.rsplit('/').next().unwrap_or_default()) {
        return None;
    }
    if headed && pool && (tally.single_words * 3 >= lines * 2 || hint == Some(FileKind::Rewards)) {
        return Some(FileKind::Rewards);
    }
    // Almost any text fits these, so the name must speak for them.
    let fits = tally.pairs * 2 >= lines && tally.sentences * 3 < lines;
    if fits && matches!(hint, Some(FileKind::Pairs(_))) { hint } else { None }
}

/// Unread files that define a constant or a name which the mod uses: the use is their hint.
pub(super) fn lists_in_use(
    files: &[(FileId, &Entry)],
    reading: &Reading,
    context: &Context,
) -> Vec<(FileId, FileKind)> {
    let unread = files
        .iter()
        .filter(|(file, entry)| !reading.read_as.contains_key(file) && !entry.is_for_people());
    let mut unread = unread.peekable();
    if unread.peek().is_none() {
        return Vec::new();
    }

    let wanted = ["constants", "names"].map(|table| {
        let references =
            reading.records.iter().flat_map(|record| &record.references).chain(&reading.references);
        let mut ids: HashSet<_> =
            references.filter(|it| it.to[0] == table).map(|it| it.id.as_str()).collect();
        for record in reading.stored.iter().filter(|record| record.table == table) {
            ids.remove(record.id.as_str());
        }
        (table, ids)
    });
    let kind = |file: FileId| {
        let pairs: Vec<_> =
            lines(context.folder.text(file)?).map(|line| key_and_value(line.code)).collect();
        let fits = pairs.iter().all(|(id, _, value)| is_id(id.text) && !value.is_empty());
        let (table, _) = wanted
            .iter()
            .find(|(_, ids)| fits && pairs.iter().any(|(id, ..)| ids.contains(id.text)))?;
        Some((file, FileKind::Pairs(table)))
    };
    unread.filter_map(|(file, _)| kind(*file)).collect()
}
