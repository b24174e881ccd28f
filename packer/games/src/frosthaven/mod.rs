//! Frosthaven Manager's four scenario languages. What the app loads is accepted, and what it
//! refuses is an error, even where its guide says otherwise.

mod ability;
mod bestiary;
mod decoded;
mod editing;
mod formula;
mod imports;
mod language;
mod loot;
mod paths;
mod pattern;
mod racket;
mod records;
mod rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::schema::{FieldSet, Schema};
use modpacker_core::{Content, FileId, MAX_TEXT, Reading, Record, Span};
use modpacker_format::Value;
use rayon::prelude::*;

use self::bestiary::Bestiary;
use self::decoded::Decoded;
use self::language::{Claim, Language};
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    rules: rules::ALL,
    recognise: language::recognise,
    read: Read::Records(read),
    read_part: None,
    mark: editing::mark,
    adding: None,
    text_syntax: None,
    schema: &modpacker_schemas::FROSTHAVEN,
};

/// An exact number of any size.
type Fraction = num_rational::Ratio<num_bigint::BigInt>;

/// The numbers of characters that the app plays with.
const PARTY_SIZES: [i32; 3] = [2, 3, 4];

/// The language of each file that was read; `None` if its `#lang` line is past guessing.
type Languages = BTreeMap<FileId, Option<Language>>;

/// What one file gave by itself.
struct FileContents<'a> {
    reading: Reading,
    language: Option<Language>,
    bestiary: Option<Bestiary<'a>>,
}

self_cell::self_cell! {
    /// A program with the text that it borrows from.
    struct ParsedFile {
        owner: Decoded,
        #[covariant]
        dependent: FileContents,
    }
}

fn read(context: &Context) -> Reading {
    let parse = |file| {
        Some(Arc::new(ParsedFile::new(Decoded::of(file, context.folder)?, |text| {
            read_file(text, context)
        })))
    };
    let files = programs(context).into_par_iter();
    let parsed: BTreeMap<_, _> = files
        .filter_map(|file| Some((file, context.folder.parse_once(file, || parse(file))?)))
        .collect();
    let (mut reading, mut languages) = (Reading::default(), Languages::new());
    let mut bestiaries = Vec::new();
    for (&file, parsed) in &parsed {
        let FileContents { reading: part, language, bestiary } = parsed.borrow_dependent();
        reading.merge(part.clone());
        reading.read_as.insert(file, language.map_or("Racket", Language::name).into());
        languages.insert(file, *language);
        bestiaries.extend(bestiary);
    }
    records::add(&bestiaries, &languages, context, &mut reading);

    let place =
        |span: Span| parsed.get(&span.file).map_or(span, |it| it.borrow_owner().in_source(span));
    let findings = std::mem::take(&mut reading.findings).into_sorted();
    reading.findings.extend(findings.into_iter().map(|finding| finding.map(place)));
    let references = reading.references.iter_mut().map(|it| &mut it.span);
    let spans = (reading.stored.iter_mut().map(|it| &mut it.span))
        .chain(references)
        .chain(reading.occurrences.iter_mut().map(|it| &mut it.span));
    spans.for_each(|span| *span = place(*span));
    reading
}

/// The files that are, or were meant to be, in one of the four languages.
fn programs(context: &Context) -> Vec<FileId> {
    let folder = context.folder;
    let files = folder.files().filter(|(_, entry)| {
        let is_text = entry.content == Content::Text && entry.size <= MAX_TEXT;
        entry.declared.is_none() && (is_text || language::has_racket_suffix(&entry.path))
    });
    let claims = files.collect::<Vec<_>>().into_par_iter().filter_map(|(file, entry)| {
        Some((file, language::claim(&entry.path, &folder.source(file)?.text)?))
    });
    let mut claims: Vec<_> = claims.collect();
    // A script beside a scenario does no harm. Alone, it was taken for one.
    if claims.iter().any(|(_, claim)| *claim != Claim::OtherRacket) {
        claims.retain(|(_, claim)| *claim != Claim::OtherRacket);
    }
    claims.into_iter().map(|(file, _)| file).collect()
}

fn read_file<'a>(decoded: &'a Decoded, context: &Context) -> FileContents<'a> {
    let (mut reading, text, schema) = (Reading::default(), decoded.text(), context.schema);
    let findings = &mut reading.findings;
    findings.extend(decoded.wrong_encoding());
    let Some((language, body)) = language::header(text, findings) else {
        return FileContents { reading, language: None, bestiary: None };
    };
    let (table, fields) = match language {
        Language::Bestiary | Language::Foes => {
            let bestiary = bestiary::read(body, language, schema, findings);
            return FileContents { reading, language: Some(language), bestiary: Some(bestiary) };
        }
        Language::Aoe => ("patterns", pattern::read(decoded, body, schema, findings)),
        Language::Loot => ("loot", loot::read(body, findings)),
    };
    let file = text.span.file;
    let mut record = Record::new(table, context.folder.entry(file).path.as_str(), file.whole());
    record.fields = fields;
    reading.store(record);
    FileContents { reading, language: Some(language), bestiary: None }
}

/// The fields of the items in `table`'s list `group`.
fn group(schema: &'static Schema, table: &str, group: &str) -> &'static FieldSet {
    schema.tables[table].fields[group].fields()
}

/// The app's integers have no bound. One past 64 bits is kept exactly, as its digits.
fn integer(written: &str) -> Value {
    written.parse().map_or_else(|_| written.trim_start_matches('0').into(), Value::Int)
}
