//! What the resolver has found: each place that names something, and what each record uses.
//!
//! A table's rows may name millions of ids, which a build never looks at one by one. So those are
//! spelt out only when someone asks, and only for the files and tables in question.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{FileId, Link, Mentions, Occurrence, Records};

#[derive(Default)]
pub struct Resolved {
    pub(super) records: Records,
    /// The position of a record, and something that it uses. Sorted, and each once.
    pub(super) links: Vec<(u32, Link)>,
    pub(super) occurrences: Vec<Occurrence>,
    /// By the table that names them.
    pub(super) of_rows: BTreeMap<&'static str, TableMentions>,
}

#[derive(Default)]
pub(super) struct TableMentions {
    pub files: Vec<FileMentions>,
    links: OnceLock<Vec<(u32, Link)>>,
}

pub(super) struct FileMentions {
    pub mentions: Mentions,
    /// For each of their ids.
    pub targets: Vec<Resolution>,
    pub occurrences: OnceLock<Vec<Occurrence>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resolution {
    Record(u32),
    /// It exists outside the mod.
    Elsewhere,
    /// Its uses have become references, and so are among the other occurrences and links.
    NotFound,
}

impl Resolved {
    /// Sorted by table and id, and each id once.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// Every name but the ids that the records define, in no order.
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> + Clone {
        self.occurrences_where(|_| true)
    }

    pub fn occurrences_in(&self, file: FileId) -> impl Iterator<Item = &Occurrence> {
        let near = self.occurrences_where(move |mentions| mentions.file == file);
        near.filter(move |it| it.span.file == file)
    }

    pub fn occurrences_of(
        &self,
        is_wanted: impl Fn(&str) -> bool + Copy,
    ) -> impl Iterator<Item = &Occurrence> {
        let near = self.occurrences_where(move |mentions| mentions.kinds().any(is_wanted));
        near.filter(move |it| is_wanted(it.kind))
    }

    /// Of the ids that rows name, it has those in the files that `may_matter`.
    fn occurrences_where(
        &self,
        may_matter: impl Fn(&Mentions) -> bool + Clone,
    ) -> impl Iterator<Item = &Occurrence> + Clone {
        let files = self.of_rows.values().flat_map(|table| &table.files);
        let files = files.filter(move |file| may_matter(&file.mentions));
        let of_rows = files.flat_map(|file| file.occurrences.get_or_init(|| self.spell_out(file)));
        of_rows.chain(&self.occurrences)
    }

    fn spell_out(&self, FileMentions { mentions, targets, .. }: &FileMentions) -> Vec<Occurrence> {
        let mut occurrences = Vec::new();
        mentions.each_use(|used| {
            let (field, id) = mentions.id(used.id);
            let kind = match targets[used.id as usize] {
                Resolution::Record(at) => self.records[at as usize].table,
                Resolution::Elsewhere => &field.to[0],
                Resolution::NotFound => return,
            };
            let occurrence = Occurrence::new(kind, id, used.span, field.role);
            occurrences.push(Occurrence { owner: used.owner, ..occurrence });
        });
        occurrences.shrink_to_fit();
        occurrences
    }

    /// What the records of one table use within their own mod, each after its user. Sorted.
    pub fn links(&self, table: &str) -> &[(u32, Link)] {
        let Some(of_table) = self.of_rows.get(table) else { return self.other_links(table) };
        of_table.links.get_or_init(|| {
            let mut links = self.other_links(table).to_vec();
            for FileMentions { mentions, targets, .. } in &of_table.files {
                mentions.each_use(|used| {
                    if let (Some(user), Resolution::Record(at)) =
                        (used.owner, targets[used.id as usize])
                    {
                        links.push((user, Link::Record(at)));
                    }
                });
            }

            links.sort_unstable();
            links.dedup();
            links
        })
    }

    /// Those of them that lead to files.
    pub fn file_links(&self, table: &str) -> impl Iterator<Item = (usize, FileId)> + use<'_> {
        self.other_links(table).iter().filter_map(|&(user, link)| match link {
            Link::File(file) => Some((user as usize, file)),
            Link::Record(_) => None,
        })
    }

    /// Without those that `of_rows` gives.
    fn other_links(&self, table: &str) -> &[(u32, Link)] {
        let users = self.records.positions(table);
        let before = |end: usize| self.links.partition_point(|(user, _)| (*user as usize) < end);
        &self.links[before(users.start)..before(users.end)]
    }

    /// For each record, whether another uses it.
    pub(super) fn used_records(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.records.len()];
        for (_, link) in &self.links {
            if let Link::Record(at) = link {
                is_used[*at as usize] = true;
            }
        }

        let files = self.of_rows.values().flat_map(|table| &table.files);
        for target in files.flat_map(|file| &file.targets) {
            if let Resolution::Record(at) = target {
                is_used[*at as usize] = true;
            }
        }
        is_used
    }
}
