//! Where the records stand in a tree, found without a game file to say so.

use foldhash::HashMap;
use modpacker_core::schema::MapLayout;
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Entry, loose};

use super::sample::{Sample, is_any_list};
use super::siblings::{Siblings, is_about};
use crate::counts::counts;
use crate::names::says_to_skip;
use crate::parse::Format;
use crate::select::documents::{holds_records, is_comment};

/// These stand beside a table, in each file alike.
const FRAMES: [&str; 4] = ["header", "footer", "meta", "metadata"];
/// A map that has one of these is a record, whatever lists it has.
const NAMES_OF_RECORDS: [&str; 7] = ["id", "slug", "key", "name", "type", "title", "kind"];
/// The field of the records that are no maps.
pub(super) const VALUE_FIELD: &str = "value";

/// Records that stand together, before they are sorted into columns.
pub(super) struct Batch<'a> {
    pub sample: Sample<'a>,
    pub records: Vec<Node<'a>>,
}

pub(super) fn batches<'a>(trees: Vec<(&'a Entry, Format, Node<'a>)>) -> Vec<Batch<'a>> {
    let mut folders = HashMap::<_, Siblings>::default();
    for (entry, _, root) in &trees {
        folders.entry(entry.parent()).or_default().add(root);
    }

    let mut batches = Vec::new();
    for (entry, format, root) in trees {
        let (file, siblings) = (File { entry, format }, &folders[entry.parent()]);
        if format != Format::Xml && siblings.show_ids(&root) {
            batches.push(file.batch_with(None, root, true));
        } else if file.has_parts(&root, |member| siblings.share_plain_key(member)) {
            file.add_parts(root, &mut batches);
        } else if siblings.show_fields(&root) {
            batches.push(file.batch_with(None, root, false));
        } else {
            batches.push(file.batch(None, root));
        }
    }
    batches
}

/// Without the names of the types around it.
fn untagged(node: Node<'_>) -> Node<'_> {
    match node.kind {
        Kind::Tagged(tagged) => untagged(tagged.value),
        _ => node,
    }
}

#[derive(Clone, Copy)]
struct File<'a> {
    entry: &'a Entry,
    format: Format,
}

impl<'a> File<'a> {
    /// Whether `member` holds a table. One that `is_alone` in its file need show less for that.
    fn is_table(self, member: &Member, is_alone: bool) -> bool {
        let value = &member.value;
        if let (Format::Xml, Some([only])) = (self.format, value.members()) {
            return holds_records(&only.value)
                || only.value.members().is_some() && self.is_table(only, false);
        }

        let has_several = value.members().is_some_and(|members| members.len() > 1);
        let is_named = loose(&member.name) == loose(self.entry.stem());
        holds_records(value)
            || is_keyed(value) && (is_named || has_several && is_alone)
            || is_alone && (is_dictionary(value) || is_named && value.members().is_some())
            || self.format == Format::Xml
                && value.members().is_some()
                && NAMES_OF_RECORDS.iter().any(|key| value.get(key).is_some())
    }

    fn has_parts(self, root: &Node, is_shared: impl Fn(&Member) -> bool) -> bool {
        let members =
            Vec::from_iter(root.members().unwrap_or_default().iter().filter(|it| !is_about(it)));
        let (tables, rest): (Vec<&Member>, Vec<_>) =
            members.iter().partition(|it| self.is_table(it, members.len() == 1));
        let is_of_record = |member: &&Member| {
            let name = loose(&member.name);
            is_shared(member) && !FRAMES.contains(&&*name) || NAMES_OF_RECORDS.contains(&&*name)
        };
        let has_names = |table: &&Member| {
            let first = table.value.one_or_many().first();
            let keys = first.and_then(Node::members).unwrap_or_default();
            keys.iter().any(|key| NAMES_OF_RECORDS.contains(&&*loose(&key.name)))
                || self.format == Format::Xml
        };
        !tables.is_empty()
            && (rest.is_empty() || !rest.iter().any(is_of_record) && tables.iter().any(has_names))
    }

    fn add_parts(self, root: Node<'a>, batches: &mut Vec<Batch<'a>>) {
        let span = root.span;
        let Kind::Map(mut members) = untagged(root).kind else { return };
        let count = members.iter().filter(|it| !is_about(it)).count();
        let tables = Vec::from_iter(
            members.extract_if(.., |it| !is_about(it) && self.is_table(it, count == 1)),
        );

        let has_rest = members.iter().any(|it| !is_about(it));
        let is_nameless = matches!(&tables[..], [only] if !has_rest && is_any_list(&only.name) && only.value.is_list());
        for Member { name, mut value, .. } in tables {
            let mut path = name.into_owned();
            while self.format == Format::Xml
                && let Kind::Map(inner) = &mut value.kind
                && matches!(&inner[..], [only] if !only.value.is_scalar())
                && let Some(only) = inner.pop()
            {
                (path, value) = (format!("{path}.{}", only.name), only.value);
            }
            if self.format == Format::Xml && !value.is_list() {
                value = Node { span: value.span, kind: Kind::List(vec![value]) };
            }
            let part = if is_nameless { None } else { Some(path) };
            batches.push(self.batch(part, value));
        }

        if has_rest {
            let sample = Sample {
                layout: Some(MapLayout::Settings),
                ..Sample::new(self.entry, self.format, None)
            };
            batches.push(Batch { sample, records: vec![Node { span, kind: Kind::Map(members) }] });
        }
    }

    fn batch(self, part: Option<String>, node: Node<'a>) -> Batch<'a> {
        let has_keys = self.format != Format::Xml && (is_keyed(&node) || is_dictionary(&node));
        self.batch_with(part, node, has_keys)
    }

    /// A map that `has_keys` holds records by id. Another is one record.
    fn batch_with(self, part: Option<String>, node: Node<'a>, has_keys: bool) -> Batch<'a> {
        let mut sample = Sample::new(self.entry, self.format, part);
        let node = untagged(node);

        let records = match node.kind {
            Kind::List(mut records) => {
                records.retain(|record| !record.is_null());
                records
            }
            Kind::Map(members) if has_keys => {
                sample.layout = Some(MapLayout::ById);
                let members = members.into_iter().filter(|it| !is_comment(it));
                let (keys, records) =
                    members.map(|it| (Node::cell(it.name, it.at), it.value)).unzip();
                sample.keys = keys;
                records
            }
            Kind::Map(_) if sample.part.is_some() => {
                sample.layout = Some(MapLayout::Settings);
                vec![node]
            }
            Kind::Map(_) => {
                sample.layout = Some(MapLayout::Record);
                sample.keys.push(Node::cell(self.entry.stem(), self.entry.id.whole()));
                vec![node]
            }
            _ => Vec::new(),
        };

        // Names that differ are those of variants, which a record of fields would lose.
        let name = |record: &Node<'a>| {
            if let Kind::Tagged(tagged) = &record.kind { Some(tagged.name.clone()) } else { None }
        };
        let mut names = records.iter().filter_map(name);
        let has_variants = names.next().is_some_and(|first| names.any(|other| other != first));
        sample.is_whole = has_variants || records.iter().any(|record| record.members().is_none());
        Batch { sample, records }
    }
}

/// Whether it maps ids to records, and is not one record whose fields are all groups.
pub(super) fn is_keyed(node: &Node) -> bool {
    const MANY: usize = 8;
    let members = node.members().unwrap_or_default().iter().filter(|it| !is_comment(it));
    let Some(records) = members.map(|it| it.value.members()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if records.len() > MANY {
        return true;
    }

    let keys = records.iter().copied().flatten().map(|member| &member.name);
    counts(keys).values().any(|count| count * 2 > records.len())
}

/// Whether it maps ids to lists, or very many to texts.
fn is_dictionary(node: &Node) -> bool {
    const FEW_LISTS: usize = 3;
    const MANY: usize = 40;
    let values = Vec::from_iter(
        node.members().unwrap_or_default().iter().filter(|it| !is_comment(it)).map(|it| &it.value),
    );
    let texts = values.iter().filter(|it| matches!(it.kind, Kind::Text(_) | Kind::Cell(_))).count();
    values.len() >= FEW_LISTS && values.iter().all(|it| it.is_list())
        || values.len() > MANY && texts * 10 >= values.len() * 9
        || values.len() > crate::parse::MAX_COLUMNS
}

impl<'a> Batch<'a> {
    pub(super) fn into_sample(self) -> Sample<'a> {
        let Self { mut sample, records } = self;
        for record in records {
            if sample.is_whole {
                add_value(&mut sample, VALUE_FIELD, record);
            } else if let Kind::Map(members) = untagged(record).kind {
                for Member { name, value, .. } in members {
                    if !says_to_skip(&name)
                        && sample.kind.as_ref().is_none_or(|(key, _)| *key != name)
                    {
                        add_value(&mut sample, &name, value);
                    }
                }
            }
            sample.rows += 1;
        }
        sample
    }
}

fn add_value<'a>(sample: &mut Sample<'a>, name: &str, value: Node<'a>) {
    let position = match sample.columns.get_index_of(name) {
        Some(position) => position,
        None => sample.columns.insert_full(name.into(), Vec::new()).0,
    };
    if value.is_null() {
        *sample.empty.entry(name.into()).or_default() += 1;
    } else {
        sample.columns[position].push((sample.rows, value));
    }
}
