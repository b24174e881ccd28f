//! A checked mod as the pack and the manifest see it.

use std::collections::BTreeMap;

use modpacker_format::internal::{self, Links, Uses};
use modpacker_format::{Hash, Manifest};
use modpacker_games::Link;
use rayon::prelude::*;

use crate::Mod;

pub(crate) struct Contents {
    pub manifest: Manifest,
    pub links: Links,
    /// Each record's bytes, in order, and last those of the links.
    pub encoded: Vec<(Hash, Vec<u8>)>,
    /// Covers all that the bytes of the outputs depend on, given one build of the tool.
    pub key: Hash,
}

impl Contents {
    pub(crate) fn of(checked: &Mod) -> Self {
        let hashed = |bytes: Vec<u8>| (Hash::of(&bytes), bytes);
        let mut encoded: Vec<_> = checked
            .records
            .par_iter()
            .map(|record| hashed(internal::encode(&record.fields)))
            .collect();
        let schema = checked.game.map(|game| game.schema());
        let tables = schema.iter().flat_map(|schema| schema.tables.keys());
        let mut records: BTreeMap<_, BTreeMap<_, _>> =
            tables.map(|table| (table.clone(), BTreeMap::new())).collect();
        for (record, (hash, _)) in checked.records.iter().zip(&encoded) {
            records.entry(record.table.into()).or_default().insert(record.id.clone(), *hash);
        }
        let files = checked.files.iter().map(|file| {
            (
                file.path.clone(),
                internal::file_entry(
                    file.facts.hash,
                    file.facts.size,
                    file.facts.lf,
                    file.made_from.as_ref().map(|(_, hash)| *hash),
                ),
            )
        });
        let (game, version) =
            schema.map_or(("", 0), |schema| (schema.name, schema.settings.version));
        let manifest = internal::manifest(
            (&checked.name, checked.version.as_deref(), game, version),
            files.collect(),
            records,
        );

        let links = links(checked);
        let stored_links = hashed(internal::encode(&links));
        let order = super::blobs::order(checked);
        let key = Hash::of(&internal::encode(&(
            manifest.hash,
            manifest.files.values().filter_map(|file| file.source).collect::<Vec<_>>(),
            stored_links.0,
            checked.zip_without_folder,
            order,
        )));
        encoded.push(stored_links);
        Self { manifest, links, encoded, key }
    }
}

fn links(checked: &Mod) -> Links {
    let mut all = Links::new();
    for (record, links) in
        checked.records.iter().zip(&checked.links).filter(|(_, links)| !links.is_empty())
    {
        let mut uses = Uses::default();
        for link in links {
            match *link {
                Link::File(file) => uses.files.push(checked.files[file.index()].path.clone()),
                Link::Record(at) => uses
                    .records
                    .push((checked.records[at].table.into(), checked.records[at].id.clone())),
            }
        }
        all.entry(record.table.into()).or_default().insert(record.id.clone(), uses);
    }
    all
}
