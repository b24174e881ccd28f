//! Looks up every id that a mod names.

mod unknown;

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::index::FILES;
use super::records::TableRecords;
use super::resolved::{FileMentions, Resolution};
use super::rules::WRONG_CASE;
use super::{
    Absent, Context, FileUse, Finding, Findings, Link, Lookup, Mentions, Name, Occurrence, Reading,
    Records, RefField, Reference, Resolved, Spelling, Suggester, fold, shown,
};
use crate::schema::{IdList, Role};

/// Takes every name out of `reading`, which must be sorted.
pub(super) fn resolve(context: &Context, reading: &mut Reading) -> Resolved {
    let Reading { sorted: records, absent, files, findings, .. } = reading;
    let resolver = Resolver::new(context, records, absent);
    let mut resolved = Resolved { records: records.clone(), ..Resolved::default() };

    let mut references = std::mem::take(&mut reading.references);
    let of_rows = std::mem::take(&mut reading.mentions).into_par_iter().map(|it| resolver.link(it));
    for (file, mut not_found) in of_rows.collect::<Vec<_>>() {
        references.append(&mut not_found);
        resolved.of_rows.entry(file.mentions.table).or_default().files.push(file);
    }

    let mut unknown = Vec::new();
    let exact: Vec<_> = references.par_iter().map(|reference| resolver.exact(reference)).collect();
    for (reference, exact) in references.iter().zip(exact) {
        if exact.is_err() && resolver.is_lost(reference) {
            continue;
        }

        let found = exact.or_else(|Unknown| resolver.ignoring_case(reference, findings));
        let found = found.unwrap_or_else(|Unknown| {
            unknown.push(reference);
            None
        });
        if let (Some(owner), Some(at)) = (reference.owner, found) {
            resolved.links.push((owner, Link::Record(at as u32)));
        }
        if context.keeps_index {
            resolved.occurrences.extend(resolver.occurrence(reference, found));
        }
    }

    resolved.occurrences.append(&mut reading.occurrences);
    for used in files.iter() {
        if let Some(owner) = used.owner {
            resolved.links.push((owner, Link::File(used.file)));
        }
        resolved.occurrences.extend(occurrence_of_file(used, context));
    }
    resolved.links.sort_unstable();
    resolved.links.dedup();

    if !unknown.is_empty() {
        resolver.report_all(unknown, &resolved.used_records(), findings);
    }
    resolved
}

fn occurrence_of_file(used: &FileUse, context: &Context) -> Option<Occurrence> {
    let spelling = match used.span.range() {
        Some(_) => Spelling::Written,
        None if used.span.file != used.file => Spelling::Binary,
        None if used.owner.is_some() => Spelling::Derived,
        None => return None,
    };
    let path = context.folder.entry(used.file).path.as_str();
    let occurrence = Occurrence::new(FILES, path, used.span, Role::Mentions);
    Some(Occurrence { spelling, owner: used.owner, ..occurrence })
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// A position among the mod's records.
    Own(usize),
    Elsewhere,
    Guessed,
}

impl Origin {
    fn is_certain(&self) -> bool {
        *self != Self::Guessed
    }

    fn own(self) -> Option<usize> {
        if let Self::Own(at) = self { Some(at) } else { None }
    }
}

/// Every id of one kind.
#[derive(Default)]
struct Ids<'a> {
    list: Option<&'a IdList>,
    /// The position of the mod's first record of this kind, and all of them.
    own: Option<(usize, &'a TableRecords)>,
    others: HashMap<&'a str, Origin>,
    /// By its lower case: an id, and whether it is the only one.
    folded: OnceLock<HashMap<String, (&'a str, bool)>>,
    suggester: OnceLock<Suggester<'a>>,
}

impl<'a> Ids<'a> {
    fn get(&self, id: &str, lookup: Lookup) -> Option<Origin> {
        if lookup != Lookup::BaseGame
            && let Some((first, records)) = self.own
            && let Some(at) = records.position(id)
        {
            return Some(Origin::Own(first + at as usize));
        }
        self.others.get(id).copied()
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        let own = self.own.into_iter().flat_map(|(_, records)| records.all());
        own.map(|record| record.id.as_str()).chain(self.others.keys().copied())
    }

    fn ignoring_case(&self, id: &str) -> Option<(&'a str, bool)> {
        let folded = self.folded.get_or_init(|| {
            let mut ids: Vec<_> = self.all().collect();
            ids.sort_unstable();
            ids.dedup();

            let mut folded = HashMap::default();
            for id in ids {
                folded.entry(fold(id)).and_modify(|it| *it = (id, false)).or_insert((id, true));
            }
            folded
        });
        folded.get(&fold(id)).copied()
    }
}

struct Unknown;

/// `ids` has each after its table.
fn is_among(reference: &Reference, ids: &HashSet<(&'static str, Name)>) -> bool {
    reference.to.iter().any(|table| ids.contains(&(table.as_str(), reference.id.clone())))
}

struct Resolver<'a> {
    context: &'a Context<'a, 'a>,
    records: &'a Records,
    absent: &'a Absent,
    kinds: HashMap<&'a str, Ids<'a>>,
}

impl<'a> Resolver<'a> {
    fn new(context: &'a Context, records: &'a Records, absent: &'a Absent) -> Self {
        let mut kinds: HashMap<&str, Ids> = HashMap::default();
        for kind in context.schema.kinds() {
            let list = context.schema.ids.get(kind);
            let guessed = list.into_iter().flat_map(|list| &list.guessed);
            let vocabulary = context.schema.vocabularies.get(kind);
            let certain = (list.into_iter().flat_map(|list| &list.ids))
                .chain(vocabulary.into_iter().flat_map(|it| it.forms.keys()))
                .chain(context.known.get(kind).into_iter().flatten())
                .chain(context.external_records(kind).map(|(id, _)| id));
            let others = (guessed.map(|id| (id.as_str(), Origin::Guessed)))
                .chain(certain.map(|id| (id.as_str(), Origin::Elsewhere)));
            let own = records.with_first(kind);
            kinds.insert(kind, Ids { list, own, others: others.collect(), ..Ids::default() });
        }
        Self { context, records, absent, kinds }
    }

    /// Looks each id up once. The uses of those that are not found become references.
    fn link(&self, mentions: Mentions) -> (FileMentions, Vec<Reference>) {
        let kinds_of =
            |field: &RefField| Vec::from_iter(field.to.iter().map(|to| &self.kinds[&**to]));
        let kinds = Vec::from_iter(mentions.fields().iter().map(kinds_of));
        let target = |(field, id): (usize, &str)| match kinds[field]
            .iter()
            .find_map(|ids| ids.get(id, Lookup::Anywhere))
        {
            Some(Origin::Own(at)) => Resolution::Record(at as u32),
            Some(_) => Resolution::Elsewhere,
            None => Resolution::NotFound,
        };
        let targets = Vec::from_iter(mentions.ids().map(target));

        let mut not_found = Vec::new();
        if targets.contains(&Resolution::NotFound) {
            mentions.each_use(|used| {
                if targets[used.id as usize] == Resolution::NotFound {
                    not_found.push(self.with_template_help(mentions.reference(used)));
                }
            });
        }
        (FileMentions { mentions, targets, occurrences: OnceLock::new() }, not_found)
    }

    fn with_template_help(&self, mut reference: Reference) -> Reference {
        if is_among(&reference, &self.absent.templates) {
            let help = "a template has this name, but it is only a parent, and is not in the pack";
            reference.help = Some(help);
        }
        reference
    }

    /// Where a file or a row could not be read, that is the cause of each id that is missing.
    fn is_lost(&self, reference: &Reference) -> bool {
        reference.to.iter().any(|table| self.absent.unread.contains(table.as_str()))
            || is_among(reference, &self.absent.lost)
    }

    /// What the index has for `reference`, which names the record that is `found`.
    fn occurrence(&self, reference: &Reference, found: Option<usize>) -> Option<Occurrence> {
        let Reference { to, id, span, role, spelling, owner, lookup, .. } = reference;
        // `res:/name` is the game's own, even where the mod has one of that name.
        if *lookup == Lookup::BaseGame && self.records.find(&to[0], id).is_some() {
            return None;
        }

        let (kind, name) = match found.map(|at| &self.records[at]) {
            Some(record) => (record.table, &record.id),
            None => (to[0].as_str(), id),
        };
        let occurrence = Occurrence::new(kind, name.clone(), *span, *role);
        Some(Occurrence { spelling: spelling.clone()?, owner: *owner, ..occurrence })
    }

    fn kinds_of(&self, reference: &Reference) -> impl Iterator<Item = &Ids<'a>> + Clone {
        reference.to.iter().map(|kind| &self.kinds[kind.as_str()])
    }

    /// The record that `reference` names, or `None` if it names something outside the mod.
    fn exact(&self, reference: &Reference) -> Result<Option<usize>, Unknown> {
        let found = |ids: &Ids| ids.get(&reference.id, reference.lookup).filter(Origin::is_certain);
        self.kinds_of(reference).find_map(found).map(Origin::own).ok_or(Unknown)
    }

    /// The same for one that has no exact match.
    fn ignoring_case(
        &self,
        reference: &Reference,
        findings: &mut Findings,
    ) -> Result<Option<usize>, Unknown> {
        let Reference { id, lookup, .. } = reference;
        // A number has no letter case.
        if !id.bytes().all(|byte| byte.is_ascii_digit()) {
            for ids in self.kinds_of(reference) {
                let Some((real, is_only)) = ids.ignoring_case(id) else { continue };
                let Some(origin) = ids.get(real, *lookup).filter(Origin::is_certain) else {
                    continue;
                };
                if !ids.list.is_some_and(|list| list.ignore_case) {
                    findings.push(self.wrong_case(reference, real, is_only, origin));
                }
                return Ok(origin.own());
            }
        }
        if *lookup == Lookup::Optional { Ok(None) } else { Err(Unknown) }
    }

    /// `real` is the id that `reference` matches, and perhaps the only one that it does.
    fn wrong_case(
        &self,
        reference: &Reference,
        real: &str,
        is_only: bool,
        origin: Origin,
    ) -> Finding {
        let Reference { to, id, span, severity, spelling, .. } = reference;
        let message = format!("`{}` differs from `{real}` in letter case", shown(id));
        let mut finding = WRONG_CASE.at(*span, message).help("spell both the same way");
        finding.severity = severity.unwrap_or(finding.severity);
        if is_only {
            finding.meant = Some(real.into());
        }

        let definition = origin.own().map(|at| self.records[at].span);
        if let Some(at) = definition {
            finding = finding.related(at, "defined here");
        }
        // The game makes this name from the id of a record, whose other uses differ too.
        let is_derived = *spelling == Some(Spelling::Derived);
        finding.about_unknown(&to[0], id, if is_derived { None } else { definition })
    }
}
