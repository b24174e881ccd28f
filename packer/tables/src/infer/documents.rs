//! Samples of JSON and TOML files.

use foldhash::HashMap;
use modpacker_core::Entry;
use modpacker_core::schema::MapLayout;
use modpacker_core::tree::{Kind, Member, Node};

use super::sample::Sample;
use crate::names::{loose, says_to_skip};
use crate::select::documents::{holds_records, is_comment};

const ABOUT_THE_FILE: [&str; 4] = ["version", "comment", "format", "generator"];
const ANY_LIST: [&str; 5] = ["data", "rows", "records", "entries", "list"];

pub(super) fn samples<'a>(entry: &'a Entry, root: Node<'a>) -> Vec<Result<Sample<'a>, String>> {
    let is_about = |it: &Member| {
        is_comment(it) || it.value.is_scalar() && ABOUT_THE_FILE.contains(&&*loose(&it.name))
    };
    let is_table = |it: &Member| {
        holds_records(&it.value) || loose(&it.name) == loose(entry.stem()) && is_keyed(&it.value)
    };
    let members = root.members().unwrap_or_default();
    let has_parts =
        members.iter().any(is_table) && members.iter().all(|it| is_about(it) || is_table(it));

    match root.kind {
        Kind::Map(mut parts) if has_parts => {
            parts.retain(|part| !is_about(part));
            let is_nameless = matches!(&parts[..], [only] if ANY_LIST.contains(&&*only.name));
            let sample = |Member { name, value, .. }: Member<'a>| {
                let part = if is_nameless { None } else { Some(name.into()) };
                of_records(Sample::new(entry, part), value)
            };
            parts.into_iter().map(sample).collect()
        }
        _ => vec![of_records(Sample::new(entry, None), root)],
    }
}

/// Whether it maps ids to records, and is not one record whose fields are all groups.
fn is_keyed(node: &Node) -> bool {
    const MANY: usize = 8;
    let members = node.members().unwrap_or_default().iter().filter(|it| !is_comment(it));
    let Some(records) = members.map(|it| it.value.members()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if records.len() > MANY {
        return true;
    }

    let mut counts = HashMap::<_, usize>::default();
    for member in records.iter().copied().flatten() {
        *counts.entry(&member.name).or_default() += 1;
    }
    counts.values().any(|count| count * 2 > records.len())
}

fn of_records<'a>(mut sample: Sample<'a>, node: Node<'a>) -> Result<Sample<'a>, String> {
    let (is_list, is_keyed) = (holds_records(&node), is_keyed(&node));
    match node.kind {
        Kind::List(records) if is_list => {
            records.into_iter().for_each(|record| add_record(&mut sample, record));
        }
        Kind::Map(members) if is_keyed => {
            sample.layout = Some(MapLayout::ById);
            for member in members.into_iter().filter(|it| !is_comment(it)) {
                sample.keys.push(Node::cell(member.name, member.at));
                add_record(&mut sample, member.value);
            }
        }
        Kind::Map(_) => {
            sample.layout = Some(MapLayout::Record);
            sample.keys.push(Node::cell(sample.entry.stem(), node.span));
            add_record(&mut sample, node);
        }
        _ => return Err("it holds no records".into()),
    }
    Ok(sample)
}

fn add_record<'a>(sample: &mut Sample<'a>, record: Node<'a>) {
    let Kind::Map(members) = record.kind else { return };
    for Member { name, value, .. } in members.into_iter().filter(|it| !says_to_skip(&it.name)) {
        let position = match sample.columns.get_index_of(&*name) {
            Some(position) => position,
            None => sample.columns.insert_full(name.into(), Vec::new()).0,
        };
        if !value.is_empty() {
            sample.columns[position].push((sample.rows, value));
        }
    }
    sample.rows += 1;
}
