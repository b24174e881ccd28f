//! A game's large tables as its last pack holds them, so that the next build need not read them.
//!
//! A table is skipped if its files are the same, and so are the ids of the tables that it names.
//! Every table that is read has those that it names read too. So each name is either looked up, or
//! known to be found as before.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use modpacker_core::schema::{Schema, Table};
use modpacker_core::{Encoding, FileId, Memo, Records};
use modpacker_format::Hash;
use modpacker_format::internal::RowRange;
use modpacker_tables::{can_be_skipped, named_tables};
use serde::{Deserialize, Serialize};

use crate::check_output::CheckOutput;
use crate::compile::{Compilation, Model};
use crate::digest::Digest;
use crate::skipped::{Block, FindingSources, KeptTable, Skipped};
use crate::{Analysis, Error, Summary};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptTables(BTreeMap<String, Arc<KeptTable>>);

/// As much of an analysis as a release needs.
pub struct Packable(pub(crate) Arc<Analysis>);

impl KeptTables {
    /// Those that can be kept of the `blocks` of a release.
    pub(crate) fn of(analysis: &Analysis, blocks: &BTreeMap<&str, Arc<[Block]>>) -> Self {
        let Analysis { summary, model } = analysis;
        let Some(schema) = summary.schema() else { return Self::default() };
        if summary.needs().changes || schema.json_folder().is_some() {
            return Self::default();
        }

        let (mut ids, with_findings) = (IdHashes::of(model), tables_with_findings(model, schema));
        let mut kept = |name: &str, blocks: &Arc<[Block]>| {
            if let Some(skipped) = model.skipped.get(name) {
                return Some(skipped.clone());
            }
            let table = &schema.tables[name];
            if !can_be_skipped(table) || with_findings.contains(name) {
                return None;
            }

            let files = own_files(table, analysis)?;
            let named = named_tables(table).into_iter().map(|name| (name.into(), ids.get(name)));
            Some(Arc::new(KeptTable {
                key: key(&files, summary)?,
                files,
                named: named.collect(),
                records: analysis.table(name).len(),
                numbered: model.changes.rows.get(name).map(|ranges| ranges[0].count),
                blocks: blocks.clone(),
            }))
        };
        let tables =
            blocks.iter().filter_map(|(name, it)| Some((name.to_string(), kept(name, it)?)));
        Self(tables.collect())
    }

    pub(crate) fn blocks(&self, table: &str) -> &[Block] {
        self.0.get(table).map_or(&[], |kept| &kept.blocks)
    }

    /// Reads the mod without the tables that can be skipped. The output is that of the whole mod.
    pub(crate) fn compile(&self, whole: Compilation) -> Result<(CheckOutput, Model), Error> {
        let Some(schema) = whole.summary.schema() else { return whole.run() };
        if self.0.is_empty() {
            return whole.run();
        }

        let (mut skipped, memo) = (self.unchanged(schema, whole.summary), Memo::default());

        loop {
            keep_only_unnamed(&mut skipped, schema);
            if skipped.is_empty() {
                return whole.run();
            }

            let (mut output, mut model) =
                Compilation { memo: Some(&memo), skipped: &skipped, ..whole }.run()?;
            let count = skipped.len();
            keep_only_unaffected(&mut skipped, &model, schema);
            if skipped.len() < count {
                continue;
            }

            for (&name, kept) in &skipped {
                output.tables.insert(name.into(), kept.records);
                if let Some(count) = kept.numbered {
                    let range = RowRange { pack: String::new(), first: 1, count };
                    model.changes.rows.insert(name.into(), vec![range]);
                }
            }
            return Ok((output, Model { skipped, ..model }));
        }
    }

    fn unchanged(&self, schema: &Schema, summary: &Summary) -> Skipped {
        let mut unchanged = Skipped::new();
        for (name, kept) in &self.0 {
            if let Some(table) = schema.tables.get(name)
                && key(&kept.files, summary) == Some(kept.key)
            {
                unchanged.insert(table.name, kept.clone());
            }
        }
        unchanged
    }
}

/// `None` if the table shares a file with another, or if one's encoding had to be assumed. That
/// has one finding for all such files. A map's records depend on its templates too.
fn own_files(table: &Table, analysis: &Analysis) -> Option<Vec<String>> {
    let mut paths = Vec::new();
    for (file, tables) in analysis.model.tables.iter().filter(|(_, it)| it.contains(&table.name)) {
        let is_assumed =
            analysis.loaded_source(*file).is_some_and(|it| it.encoding == Encoding::Windows1252);
        if tables.len() > 1 || is_assumed || analysis.file(*file).is_map() {
            return None;
        }
        paths.push(analysis.file(*file).path.to_string());
    }
    Some(paths)
}

fn key(files: &[String], summary: &Summary) -> Option<Hash> {
    let mut digest = Digest::default();
    digest.add(summary.key_of_setup?);
    for path in files {
        digest.add((path, summary.file(path)?.facts.hash));
    }
    Some(digest.hash())
}

/// Takes out each table that is named by one which is read.
fn keep_only_unnamed(skipped: &mut Skipped, schema: &Schema) {
    let mut read =
        Vec::from_iter(schema.tables.values().filter(|it| !skipped.contains_key(it.name)));
    while let Some(table) = read.pop() {
        for named in named_tables(table) {
            if skipped.remove(named).is_some() {
                read.push(&schema.tables[named]);
            }
        }
    }
}

/// Takes out each table that `model`, which lacks them, shows to need reading after all.
fn keep_only_unaffected(skipped: &mut Skipped, model: &Model, schema: &Schema) {
    let (mut ids, with_findings) = (IdHashes::of(model), tables_with_findings(model, schema));
    let unread = BTreeSet::from_iter(skipped.keys().copied());

    let mut file_counts = BTreeMap::<_, usize>::new();
    for table in model.tables.values().flatten() {
        *file_counts.entry(*table).or_default() += 1;
    }

    skipped.retain(|name, kept| {
        let is_same =
            |(named, hash): &(String, Hash)| unread.contains(&**named) || ids.get(named) == *hash;
        !with_findings.contains(name)
            && file_counts.get(name) == Some(&kept.files.len())
            && kept.named.iter().all(is_same)
    });
}

/// The tables that have a finding, and those whose uses of a record bear on one.
fn tables_with_findings(model: &Model, schema: &Schema) -> BTreeSet<&'static str> {
    let FindingSources { files, unused_in, is_past_limit, has_languages } = &model.finding_sources;
    let tables_in = |files: &BTreeSet<FileId>| -> BTreeSet<_> {
        files.iter().filter_map(|file| model.tables.get(file)).flatten().copied().collect()
    };

    let (mut with_findings, with_unused) = (tables_in(files), tables_in(unused_in));
    for table in schema.tables.values() {
        if *is_past_limit
            || *has_languages && table.has_texts()
            || !with_unused.is_empty() && !named_tables(table).is_disjoint(&with_unused)
        {
            with_findings.insert(table.name);
        }
    }
    with_findings
}

/// The hash of each table's ids, worked out once.
struct IdHashes<'a> {
    records: &'a Records,
    known: BTreeMap<String, Hash>,
}

impl<'a> IdHashes<'a> {
    fn of(model: &'a Model) -> Self {
        Self { records: model.resolved.records(), known: BTreeMap::new() }
    }

    fn get(&mut self, table: &str) -> Hash {
        *self.known.entry(table.into()).or_insert_with(|| {
            let mut digest = Digest::default();
            for record in self.records.table(table) {
                digest.add(&record.id);
            }
            digest.hash()
        })
    }
}
