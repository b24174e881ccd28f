//! Frosthaven Manager's four scenario languages. What the app loads is accepted, and what it
//! refuses is an error, even where its guide says otherwise.

mod ability;
mod bestiary;
mod decoded;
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

use modpacker_format::Value;
use modpacker_schemas::{FieldSet, Schema};
use rayon::prelude::*;

use self::bestiary::Bestiary;
use self::decoded::Decoded;
use self::language::{Claim, Language};
use crate::shared::{Content, Context, FileId, Game, MAX_TEXT, Reading, Record, Span};

pub(crate) static GAME: Game = Game {
    name: "frosthaven",
    rules: rules::ALL,
    recognise: language::recognise,
    read,
    script: None,
};

/// An exact number of any size.
type Fraction = num_rational::Ratio<num_bigint::BigInt>;

/// The numbers of characters that the app plays with.
const PARTY_SIZES: [i32; 3] = [2, 3, 4];

/// The language of each file that was read; `None` if its `#lang` line is past guessing.
type Languages = BTreeMap<FileId, Option<Language>>;

fn read(context: &Context) -> Reading {
    let programs = programs(context);
    let parts = programs.par_iter().map(|(&file, decoded)| (file, read_file(decoded, context)));
    let (mut reading, mut languages) = (Reading::default(), Languages::new());
    let mut bestiaries = Vec::new();
    for (file, (part, language, bestiary)) in parts.collect::<Vec<_>>() {
        reading.merge(part);
        reading.read_as.insert(file, language.map_or("Racket", Language::name).into());
        languages.insert(file, language);
        bestiaries.extend(bestiary);
    }
    records::add(bestiaries, &languages, context, &mut reading);

    let place = |span: Span| programs.get(&span.file).map_or(span, |it| it.in_source(span));
    let findings = std::mem::take(&mut reading.findings).into_sorted();
    reading.findings.extend(findings.into_iter().map(|finding| finding.map(place)));
    reading.records.iter_mut().for_each(|record| record.span = place(record.span));
    reading
}

/// The files that are, or were meant to be, in one of the four languages.
fn programs<'a>(context: &Context<'a>) -> BTreeMap<FileId, Decoded<'a>> {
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
    claims.par_iter().filter_map(|&(file, _)| Some((file, Decoded::of(file, folder)?))).collect()
}

fn read_file<'a>(
    decoded: &'a Decoded,
    context: &Context,
) -> (Reading, Option<Language>, Option<Bestiary<'a>>) {
    let (mut reading, text, schema) = (Reading::default(), decoded.text(), context.schema);
    let findings = &mut reading.findings;
    findings.extend(decoded.wrong_encoding());
    let Some((language, body)) = language::header(text, findings) else {
        return (reading, None, None);
    };
    let (table, fields) = match language {
        Language::Bestiary | Language::Foes => {
            let bestiary = bestiary::read(body, language, schema, findings);
            return (reading, Some(language), Some(bestiary));
        }
        Language::Aoe => ("patterns", pattern::read(decoded, body, schema, findings)),
        Language::Loot => ("loot", loot::read(body, findings)),
    };
    let file = text.span.file;
    let mut record = Record::new(table, context.folder.entry(file).path.as_str(), file.whole());
    record.fields = fields;
    reading.records.push(record);
    (reading, Some(language), None)
}

/// The fields of the items in `table`'s list `group`.
fn group(schema: &'static Schema, table: &str, group: &str) -> &'static FieldSet {
    &schema.tables[table].fields[group].fields
}

/// The app's integers have no bound. One past 64 bits is kept exactly, as its digits.
fn integer(written: &str) -> Value {
    written.parse().map_or_else(|_| written.trim_start_matches('0').into(), Value::Int)
}
