//! Finds the key that tells kinds of record apart, or the variants of a union. It is one that says
//! much about which other keys a map has.

use foldhash::HashMap;
use modpacker_core::schema::{ByName, MapLayout};
use modpacker_core::tree::{Kind, Node};

use super::documents::Batch;
use super::sample::Sample;
use crate::names::{says_to_skip, words};

const USUAL_NAMES: [&str; 8] =
    ["type", "kind", "class", "variant", "tag", "action", "effect", "op"];
/// What it takes to declare a field, beside saying of each map whether it has it.
pub(super) const BITS_PER_FIELD: f64 = 8.0;

pub(super) fn has_usual_name(key: &str) -> bool {
    words(key).last().is_some_and(|word| USUAL_NAMES.contains(&word.as_str()))
}

/// The word that `map` has under `key`.
pub(super) fn word_under<'n>(map: &'n Node, key: &str) -> Option<&'n str> {
    let (Kind::Text(text) | Kind::Cell(text)) = &map.get(key)?.kind else { return None };
    let has_gaps = || text.contains(|c: char| c.is_whitespace() || c.is_control());
    if (1..=80).contains(&text.len()) && !has_gaps() { Some(text) } else { None }
}

pub(super) fn by_kind<'n, 'a>(
    maps: impl IntoIterator<Item = &'n Node<'a>>,
    key: &str,
) -> ByName<Vec<&'n Node<'a>>> {
    let mut kinds = ByName::<Vec<_>>::default();
    for map in maps {
        let Some(kind) = word_under(map, key) else { continue };
        match kinds.get_mut(kind) {
            Some(maps) => maps.push(map),
            None => _ = kinds.insert(kind.into(), vec![map]),
        }
    }
    kinds
}

/// How many bits it takes to say which keys each of `maps` has, other than `key`.
fn cost<'n>(maps: impl IntoIterator<Item = &'n &'n Node<'n>>, key: &str, per_field: f64) -> f64 {
    let (mut counts, mut total) = (HashMap::<_, f64>::default(), 0.0);
    for map in maps {
        total += 1.0;
        let members = map.members().unwrap_or_default();
        for member in members.iter().filter(|it| it.name != key && !says_to_skip(&it.name)) {
            *counts.entry((&*member.name, member.value.is_scalar())).or_default() += 1.0;
        }
    }

    let bits = |count: f64| if count > 0.0 { -count * (count / total).log2() } else { 0.0 };
    // In one order, so that the sum is the same each time.
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_by(f64::total_cmp);
    counts.into_iter().map(|count| per_field + bits(count) + bits(total - count)).sum()
}

/// The cost of the maps kind by kind, and that of all together.
pub(super) fn costs(kinds: &ByName<Vec<&Node>>, key: &str, per_field: f64) -> (f64, f64) {
    let apart = kinds.values().map(|maps| cost(maps, key, per_field)).sum();
    (apart, cost(kinds.values().flatten(), key, per_field))
}

/// Gives each kind of record a batch of its own, in the files that mix kinds and in all others
/// whose records have the same key.
pub(super) fn split(batches: Vec<Batch<'_>>) -> Vec<Batch<'_>> {
    let Some(key) = kind_key(&batches) else { return batches };
    let mut split = Vec::new();
    for batch in batches {
        if !has_key(&batch, &key) {
            split.push(batch);
            continue;
        }

        let Batch { sample, records } = batch;
        let (mut kinds, mut keys) = (ByName::<Batch>::default(), sample.keys.into_iter());
        for record in records {
            let kind = word_under(&record, &key).unwrap_or_default().to_owned();
            let batch = kinds.entry(kind.clone()).or_insert_with(|| {
                let mut own = Sample::new(sample.entry, sample.format, sample.part.clone());
                (own.kind, own.layout) = (Some((key.clone(), kind)), sample.layout);
                Batch { sample: own, records: Vec::new() }
            });
            batch.records.push(record);
            // A file of one record among lists has its id inside, as those do.
            if sample.layout == Some(MapLayout::ById) {
                batch.sample.keys.extend(keys.next());
            }
        }
        split.extend(kinds.into_values());
    }
    split
}

fn has_key(Batch { sample, records }: &Batch, key: &str) -> bool {
    let has_records =
        !sample.is_whole && !records.is_empty() && sample.layout != Some(MapLayout::Settings);
    has_records
        && sample.part.is_none()
        && records.iter().all(|record| word_under(record, key).is_some())
}

fn kind_key(batches: &[Batch]) -> Option<String> {
    // For each key: the costs in the files that have several values of it, and their records. A
    // field is declared once for all files, so that does not count here.
    let mut mixed = ByName::<(f64, f64, usize)>::default();
    for batch in batches.iter().filter(|batch| batch.records.len() > 1) {
        let members = batch.records[0].members().unwrap_or_default();
        for key in members.iter().map(|it| &*it.name).filter(|key| has_key(batch, key)) {
            let kinds = by_kind(&batch.records, key);
            if kinds.len() > 1 && (has_usual_name(key) || kinds.len() * 3 <= batch.records.len()) {
                let ((apart, together), sums) =
                    (costs(&kinds, key, 0.0), mixed.entry(key.into()).or_default());
                *sums = (sums.0 + apart, sums.1 + together, sums.2 + batch.records.len());
            }
        }
    }

    let tells_kinds = |key: &str, apart: f64, together: f64| {
        let records =
            || batches.iter().filter(|batch| has_key(batch, key)).flat_map(|batch| &batch.records);
        let kinds = by_kind(records(), key);
        let (most_in_files, most) = if has_usual_name(key) { (0.75, 0.75) } else { (0.35, 0.6) };
        let (all_apart, all_together) = costs(&kinds, key, BITS_PER_FIELD);
        kinds.len() * 2 <= records().count()
            && apart < together * most_in_files
            && all_apart < all_together * most
    };
    mixed.sort_by(|_, a, _, b| b.2.cmp(&a.2));
    mixed.retain(|_, (apart, together, _)| apart < together);
    let mut likeliest = mixed.into_iter().take(8);
    let (key, _) =
        likeliest.find(|(key, (apart, together, _))| tells_kinds(key, *apart, *together))?;
    Some(key)
}
