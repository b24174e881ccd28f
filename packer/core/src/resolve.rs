//! Looks up every id that a mod names, and finds those that it defines twice.

use std::cmp::Ordering;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::duplicates::{defined_twice, included_twice};
use super::index::FILES;
use super::rules::{UNCONFIRMED_ID, UNKNOWN_ID, WRONG_CASE, WRONG_KIND};
use super::{
    Context, Finding, Findings, Link, Lookup, Mention, Mentioned, Mentions, Occurrence, Reading,
    Reference, Spelling, StoredRecord, Suggester, a, fold, shown,
};
use crate::schema::{IdList, Role, Severity};

/// Sorts the records, drops those that repeat an id, and moves every name into the index. Gives
/// what each record uses.
pub(super) fn resolve(context: &Context, reading: &mut Reading) -> Vec<(u32, Link)> {
    let positions = drop_duplicates(context, reading);
    let mut references = std::mem::take(&mut reading.references);
    let mentions = std::mem::take(&mut reading.mentions);
    let Reading { stored: records, files, occurrences, findings, .. } = reading;
    let resolver = Resolver::new(context, records);
    let (mut links, mut unknown) = (Vec::new(), Vec::new());
    links.reserve_exact(mentions.iter().map(|it| it.uses.len()).sum());
    for mentions in mentions {
        resolver.link(mentions, &positions, &mut links, &mut references);
    }
    let exact: Vec<_> = references.par_iter().map(|reference| resolver.exact(reference)).collect();
    let named = references.into_iter().zip(exact).filter_map(|(owned, exact)| {
        let reference = &owned;
        let Reference { to, id, span, role, spelling, owner, .. } = reference;
        let found = exact.or_else(|Unknown| resolver.ignoring_case(reference, findings));
        let found = found.unwrap_or_else(|Unknown| {
            unknown.push(reference.clone());
            None
        });
        links.extend(owner.zip(found.map(|at| Link::Record(at as u32))));
        // `res:/name` is the game's own, even where the mod has one of that name.
        let is_hidden = reference.lookup == Lookup::BaseGame && resolver.own(&to[0], id).is_some();
        let spelling = spelling.clone().filter(|_| !is_hidden)?;
        let (kind, name) =
            found.map_or((to[0].as_str(), id), |at| (records[at].table, &records[at].id));
        Some(Occurrence {
            kind,
            name: name.clone(),
            span: *span,
            role: *role,
            spelling,
            owner: *owner,
        })
    });
    // Collected in place, they take over the memory of the references.
    let others = std::mem::replace(occurrences, named.collect());
    occurrences.reserve_exact(others.len() + files.len());
    occurrences.extend(others);
    for used in files.iter() {
        links.extend(used.owner.map(|owner| (owner, Link::File(used.file))));
        let spelling = match used.span.range() {
            Some(_) => Spelling::Written,
            None if used.span.file != used.file => Spelling::Binary,
            None if used.owner.is_some() => Spelling::Derived,
            None => continue,
        };
        let path = context.folder.entry(used.file).path.as_str();
        let occurrence = Occurrence::new(FILES, path, used.span, Role::Mentions);
        occurrences.push(Occurrence { spelling, owner: used.owner, ..occurrence });
    }
    links.par_sort_unstable();
    links.dedup();

    if unknown.is_empty() {
        return links;
    }

    let mut is_used = vec![false; records.len()];
    for (_, link) in &links {
        if let Link::Record(record) = link {
            is_used[*record as usize] = true;
        }
    }
    let mut unknown: Vec<&Reference> = unknown.iter().collect();
    unknown.sort_by_key(|reference| {
        (reference.to, &reference.id, reference.lookup as u8, reference.span)
    });
    unknown.dedup_by_key(|reference| (reference.to, &reference.id, reference.span));
    for uses in unknown.chunk_by(|a, b| (a.to, &a.id, a.lookup) == (b.to, &b.id, b.lookup)) {
        resolver.report(uses, &is_used, findings);
    }
    links
}

/// Gives the new position of each record that stays, by its old one.
fn drop_duplicates(context: &Context, reading: &mut Reading) -> Vec<Option<u32>> {
    let Reading { stored: records, overridden, occurrences, findings, included_again, .. } =
        reading;
    let mut positions = vec![None; records.len()];
    for (number, record) in (0..).zip(records.iter_mut()) {
        record.number = number;
    }
    let definition = |record: &StoredRecord| {
        Occurrence::new(record.table, record.id.clone(), record.span, Role::Defines)
    };
    overridden.sort_unstable();
    let replaced =
        records.extract_if(.., |record| overridden.binary_search(&record.number).is_ok());
    occurrences.extend(replaced.map(|record| definition(&record)));

    records.par_sort_unstable_by(|a, b| {
        let is_same = std::ptr::eq(a.table, b.table);
        let by_table = if is_same { Ordering::Equal } else { a.table.cmp(b.table) };
        by_table.then_with(|| (&a.id, a.number).cmp(&(&b.id, b.number)))
    });
    let mut blamed = HashSet::default();
    records.dedup_by(|again, first| {
        if again.id != first.id || again.table != first.table {
            return false;
        }
        let table = &context.schema.tables[again.table];
        let severity = table.duplicates.unwrap_or(Severity::Error);
        let include = included_again.get(&again.span.file).and_then(|lines| lines.first());
        match include.filter(|_| again.span == first.span) {
            Some(&include) if blamed.insert(include) => {
                findings.push(included_twice(
                    &table.noun,
                    &again.id,
                    include,
                    first.span,
                    severity,
                ));
            }
            Some(_) => {}
            None => {
                findings.push(defined_twice(
                    &table.noun,
                    &again.id,
                    again.span,
                    first.span,
                    severity,
                ));
                occurrences.push(definition(again));
            }
        }
        true
    });

    for (position, record) in (0..).zip(records.iter()) {
        positions[record.number as usize] = Some(position);
    }
    let owners = (reading.references.iter_mut().map(|it| &mut it.owner))
        .chain(reading.files.iter_mut().map(|it| &mut it.owner))
        .chain(reading.occurrences.iter_mut().map(|it| &mut it.owner));
    for owner in owners {
        *owner = owner.and_then(|number| positions[number as usize]);
    }
    positions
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
    /// The mod's records of this kind, and the position of the first.
    records: &'a [StoredRecord],
    first: usize,
    own: OnceLock<HashMap<&'a str, u32>>,
    others: HashMap<&'a str, Origin>,
    /// By its lower case: an id, and whether it is the only one.
    folded: OnceLock<HashMap<String, (&'a str, bool)>>,
    suggester: OnceLock<Suggester<'a>>,
}

impl<'a> Ids<'a> {
    fn get(&self, id: &str, lookup: Lookup) -> Option<Origin> {
        let by_id = || self.records.iter().map(|record| record.id.as_str()).zip(0..).collect();
        let own = self.own.get_or_init(by_id).get(id).filter(|_| lookup != Lookup::BaseGame);
        own.map(|&at| Origin::Own(self.first + at as usize))
            .or_else(|| self.others.get(id).copied())
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.records.iter().map(|record| record.id.as_str()).chain(self.others.keys().copied())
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

struct Resolver<'a> {
    context: &'a Context<'a, 'a>,
    records: &'a [StoredRecord],
    kinds: HashMap<&'a str, Ids<'a>>,
}

impl<'a> Resolver<'a> {
    fn new(context: &'a Context, records: &'a [StoredRecord]) -> Self {
        let mut kinds: HashMap<&str, Ids> = HashMap::default();
        for kind in context.schema.kinds() {
            let list = context.schema.ids.get(kind);
            let guessed = list.into_iter().flat_map(|list| &list.guessed);
            let certain = (list.into_iter().flat_map(|list| &list.ids))
                .chain(
                    context
                        .schema
                        .vocabularies
                        .get(kind)
                        .into_iter()
                        .flat_map(|it| it.forms.keys()),
                )
                .chain(context.known.get(kind).into_iter().flatten())
                .chain(context.neighbours(kind).map(|(id, _)| id));
            let others = (guessed.map(|id| (id.as_str(), Origin::Guessed)))
                .chain(certain.map(|id| (id.as_str(), Origin::Elsewhere)));
            let positions = StoredRecord::positions_of(records, kind);
            let (first, records) = (positions.start, &records[positions]);
            kinds.insert(
                kind,
                Ids { list, records, first, others: others.collect(), ..Ids::default() },
            );
        }
        Self { context, records, kinds }
    }

    /// Makes a link of each that is found. The others become references, and so do all of them
    /// where the index is kept.
    fn link(
        &self,
        mentions: Mentions,
        positions: &[Option<u32>],
        links: &mut Vec<(u32, Link)>,
        references: &mut Vec<Reference>,
    ) {
        let find = |Mentioned { to, id, .. }: &Mentioned| {
            let mut kinds = to.iter().map(|kind| &self.kinds[kind.as_str()]);
            let origin = kinds.find_map(|ids| ids.get(id, Lookup::Anywhere))?;
            Some(origin.own().map(|at| at as u32))
        };
        let found: Vec<_> = mentions.ids.par_iter().with_min_len(1024).map(find).collect();
        for &used in &mentions.uses {
            let row = Some(used.row).filter(|row| *row != Mention::NO_ROW);
            let owner = row.and_then(|row| positions[(mentions.first_row + row) as usize]);
            match found[used.id as usize].filter(|_| !self.context.keeps_index) {
                Some(record) => links.extend(owner.zip(record.map(Link::Record))),
                None => references.push(mentions.reference(used, owner)),
            }
        }
    }

    /// The position of the mod's own record.
    fn own(&self, table: &str, id: &str) -> Option<usize> {
        self.records
            .binary_search_by(|record| (record.table, record.id.as_str()).cmp(&(table, id)))
            .ok()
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
        let Reference { id, lookup, span, .. } = reference;
        let kinds = self.kinds_of(reference);
        // A number has no letter case.
        for ids in kinds.filter(|_| !id.bytes().all(|byte| byte.is_ascii_digit())) {
            let Some((real, is_only)) = ids.ignoring_case(id) else { continue };
            let Some(origin) = ids.get(real, *lookup).filter(Origin::is_certain) else { continue };
            if !ids.list.is_some_and(|list| list.ignore_case) {
                let message = format!("`{}` differs from `{real}` in letter case", shown(id));
                let mut finding = WRONG_CASE.at(*span, message);
                if is_only {
                    finding.meant = Some(real.into());
                }
                finding
                    .related
                    .extend(origin.own().map(|at| (self.records[at].span, "defined here".into())));
                let severity = reference.severity.unwrap_or(finding.severity);
                let finding = finding.severity(severity).help("spell both the same way");
                // The game makes this name from the id of a record, whose other uses differ too.
                let is_derived = reference.spelling == Some(Spelling::Derived);
                let meant = origin.own().map(|at| self.records[at].span).filter(|_| !is_derived);
                findings.push(finding.wants(&reference.to[0], id, meant));
            }
            return Ok(origin.own());
        }
        if *lookup == Lookup::Optional { Ok(None) } else { Err(Unknown) }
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
                return UNCONFIRMED_ID.at(used.span, message).unless_known(
                    "if it works in the game,",
                    &to[0],
                    id,
                );
            }
            let other_kind = self.of_another_kind(used).filter(|_| meant.is_none());
            let finding = other_kind.unwrap_or_else(|| match partial {
                true => self.unknown(used, nearest).unless_known(
                    "if the base game has it, our list lacks it:",
                    &to[0],
                    id,
                ),
                false => self.unknown(used, nearest),
            });
            finding.wants(&to[0], id, meant)
        };
        if partial {
            findings.push(
                finding(uses[0])
                    .once_for(&format!("{} {id}", to[0]), uses[1..].iter().map(|next| next.span)),
            );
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
            let at = self.own(kind, &reference.id)?;
            (!is_user(at)).then_some((&table.noun, at))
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
        finding.help.extend(help.map(String::from));
        finding
    }

    /// " (events.txt:3)".
    fn place(&self, record: usize) -> String {
        let (folder, span) = (self.context.folder, self.records[record].span);
        let line = folder.line(span).map(|line| format!(":{line}")).unwrap_or_default();
        format!(" ({}{line})", folder.entry(span.file).path)
    }
}
