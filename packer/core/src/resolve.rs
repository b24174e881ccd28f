//! Looks up every id that a mod names.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::index::FILES;
use super::records::TableRecords;
use super::resolved::{FileMentions, Resolution};
use super::rules::{UNCONFIRMED_ID, UNKNOWN_ID, WRONG_CASE, WRONG_KIND};
use super::{
    Absent, Context, FileUse, Finding, Findings, Link, Lookup, Mentions, Name, Occurrence, Reading,
    Records, RefField, Reference, Resolved, Spelling, Suggester, a, fold, shown,
};
use crate::schema::{IdList, Role, Severity};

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
                .chain(context.neighbours(kind).map(|(id, _)| id));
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

    fn report_all(&self, mut unknown: Vec<&Reference>, is_used: &[bool], findings: &mut Findings) {
        unknown.sort_by_key(|reference| {
            (reference.to, &reference.id, reference.lookup as u8, reference.span)
        });
        unknown.dedup_by_key(|reference| (reference.to, &reference.id, reference.span));
        for uses in unknown.chunk_by(|a, b| (a.to, &a.id, a.lookup) == (b.to, &b.id, b.lookup)) {
            self.report(uses, is_used, findings);
        }
    }

    /// Reports one unknown id, given all its `uses` in order of place.
    fn report(&self, uses: &[&Reference], is_used: &[bool], findings: &mut Findings) {
        let Reference { to, id, lookup, .. } = uses[0];
        let mut kinds = self.kinds_of(uses[0]);
        let partial = kinds.clone().any(|ids| ids.list.is_some_and(|list| !list.whole));
        let noun = self.context.schema.noun(&to[0]);

        let guessed = kinds.any(|ids| {
            ids.ignoring_case(id).and_then(|(id, _)| ids.get(id, *lookup)) == Some(Origin::Guessed)
        });
        // A record that nothing uses, with an id near this one, may have the typo itself.
        let nearest = self.nearest(uses[0]);
        let near = nearest.and_then(|(_, origin)| origin.own());
        let meant = near.filter(|&at| !is_used[at]).map(|at| self.records[at].span);
        let finding = |used: &Reference| {
            if guessed {
                let message = format!(
                    "`{id}` is probably {} of the base game, but no source lists it",
                    a(noun)
                );
                let finding = UNCONFIRMED_ID.at(used.span, message);
                return finding.unless_known("if it works in the game,", &to[0], id);
            }
            if meant.is_none()
                && let Some(finding) = self.of_another_kind(used)
            {
                return finding.about_unknown(&to[0], id, None);
            }

            let mut finding = self.unknown(used, nearest);
            if partial {
                finding =
                    finding.unless_known("if the base game has it, our list lacks it:", &to[0], id);
            }
            finding.about_unknown(&to[0], id, meant)
        };

        if partial {
            let others = uses[1..].iter().map(|next| next.span);
            findings.push(finding(uses[0]).once_for(&format!("{} {id}", to[0]), others));
        } else {
            findings.extend(uses.iter().copied().map(finding));
        }
    }

    /// The mod defines the id in another table. Numbers are in every table, so they show nothing.
    fn of_another_kind(&self, reference: &Reference) -> Option<Finding> {
        let schema = self.context.schema;
        let ordinary = *reference.rule == UNKNOWN_ID
            && reference.severity.is_none()
            && reference.lookup == Lookup::Anywhere
            && schema.tables.contains_key(&reference.to[0]);
        if !ordinary || reference.id.parse::<i64>().is_ok() {
            return None;
        }
        // A monster and its sprite often share an id, so a record that names itself tells nothing.
        let is_user = |at: usize| reference.owner == Some(at as u32);
        let (noun, at) = schema.tables.iter().find_map(|(kind, table)| {
            let at = self.records.find(kind, &reference.id)?;
            if is_user(at) { None } else { Some((&table.noun, at)) }
        })?;
        let wanted = a(schema.noun(&reference.to[0]));
        let message =
            format!("`{}` is {}, and {wanted} is needed here", shown(&reference.id), a(noun));
        Some(WRONG_KIND.at(reference.span, message).related(self.records[at].span, "defined here"))
    }

    /// Numbers are all near one another, so they have none.
    fn nearest(&self, reference: &Reference) -> Option<(&'a str, Origin)> {
        if self.context.schema.tables.get(&reference.to[0]).is_some_and(|table| table.numbered) {
            return None;
        }
        self.kinds_of(reference).find_map(|ids| {
            let near =
                ids.suggester.get_or_init(|| Suggester::new(ids.all())).nearest(&reference.id)?;
            Some((near, ids.get(near, reference.lookup)?))
        })
    }

    fn unknown(&self, reference: &Reference, near: Option<(&str, Origin)>) -> Finding {
        const MOST_NAMED: usize = 3;
        let Reference { to, id, span, lookup, rule, severity, help, meant, .. } = reference;
        let schema = self.context.schema;
        let noun = if schema.game_file.is_none() {
            // A built-in game's further kinds are mostly its own lists of the same things.
            schema.noun(&to[0]).to_owned()
        } else if to.len() > MOST_NAMED {
            format!("{} or record of {} other tables", schema.noun(&to[0]), to.len() - 1)
        } else {
            schema.nouns(to)
        };

        let numbered = schema.tables.get(&to[0]).is_some_and(|table| table.numbered);
        let message = match lookup {
            Lookup::BaseGame => format!("no known built-in {noun} is named `{}`", shown(id)),
            _ if numbered => format!("no {noun} has the number {}", shown(id)),
            _ => format!("no {noun} is named `{}`", shown(id)),
        };
        // Our list cannot show that the base game lacks an id, but a near id can show a typo.
        let list = schema.ids.get(&to[0]);
        let is_unlisted = near.is_none()
            && list.is_some_and(|list| {
                list.mostly_unlisted || !list.whole && *lookup == Lookup::BaseGame
            })
            && (self.context.base.is_none()
                || !schema.tables.contains_key(&to[0])
                || *lookup == Lookup::BaseGame);
        let by_list =
            if is_unlisted { Some(Severity::Note) } else { list.and_then(|list| list.severity) };
        let mut finding =
            rule.at(*span, message).severity(severity.or(by_list).unwrap_or(rule.severity));
        finding = match near {
            _ if meant.is_some() => finding.suggest(meant.as_deref()),
            Some((near, Origin::Own(at))) => {
                let help = format!("did you mean `{near}`?{}", self.place(at));
                Finding { meant: Some(near.into()), ..finding }.help(help)
            }
            near => finding.suggest(near.map(|(near, _)| near)),
        };
        match help {
            Some(help) => finding.help(*help),
            None => finding,
        }
    }

    /// " (events.txt:3)".
    fn place(&self, record: usize) -> String {
        let (folder, span) = (self.context.folder, self.records[record].span);
        let line = folder.line(span).map(|line| format!(":{line}")).unwrap_or_default();
        format!(" ({}{line})", folder.entry(span.file).path)
    }
}
