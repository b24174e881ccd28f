//! Looks up every id that a mod names, and finds those that it defines twice.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use modpacker_schemas::{IdList, Severity};

use super::rules::{DUPLICATE_ID, UNCONFIRMED_ID, UNKNOWN_ID, WRONG_CASE, WRONG_KIND};
use super::{
    Context, Finding, Findings, Link, Lookup, Reading, Record, Reference, Suggester, a, fold,
    make_known, shown,
};

/// Sorts the records, drops those that repeat an id, and gives the links of each that stays.
pub(super) fn resolve(context: &Context, reading: &mut Reading) -> Vec<Vec<Link>> {
    drop_duplicates(context, reading);
    let Reading { records, references, findings, .. } = reading;
    let resolver = Resolver::new(context, records);
    let mut unknown = Vec::new();
    let mut follow = |reference| {
        resolver.find(reference, findings).unwrap_or_else(|Unknown| {
            unknown.push(reference);
            None
        })
    };
    for reference in references.iter() {
        follow(reference);
    }
    let links = records.iter().map(|record| {
        let files = record.files.iter().map(|used| Link::File(used.file));
        let records = record.references.iter().filter_map(&mut follow).map(Link::Record);
        let mut links: Vec<_> = records.chain(files).collect();
        links.sort_unstable();
        links.dedup();
        links
    });
    let links = links.collect();

    unknown.sort_by_key(|reference| {
        (reference.to, &reference.id, reference.lookup as u8, reference.span)
    });
    unknown.dedup_by_key(|reference| (reference.to, &reference.id, reference.span));
    for uses in unknown.chunk_by(|a, b| (a.to, &a.id, a.lookup) == (b.to, &b.id, b.lookup)) {
        resolver.report(uses, findings);
    }
    links
}

fn drop_duplicates(context: &Context, reading: &mut Reading) {
    let Reading { records, references, findings, included_again, .. } = reading;
    let mut blamed = HashSet::new();
    records.sort_by(|a, b| (a.table, &a.id).cmp(&(b.table, &b.id)));
    records.dedup_by(|again, first| {
        let repeats = (again.table, &again.id) == (first.table, &first.id);
        if repeats {
            let table = &context.schema.tables[again.table];
            let message = format!("the {} `{}` is defined twice", table.noun, shown(&again.id));
            let severity = table.duplicates.unwrap_or(Severity::Error);
            let include = included_again.get(&again.span.file).and_then(|lines| lines.first());
            match include.filter(|_| again.span == first.span) {
                Some(&include) if blamed.insert(include) => findings.push(
                    DUPLICATE_ID
                        .at(include, format!("this file is included twice, so {message}"))
                        .severity(severity)
                        .related(first.span, "this line is read twice")
                        .help("remove one of the two includes"),
                ),
                Some(_) => {}
                None => findings.push(
                    DUPLICATE_ID
                        .at(again.span, message)
                        .severity(severity)
                        .related(first.span, "first defined here"),
                ),
            }
            references.append(&mut again.references);
        }
        repeats
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// A position among the mod's records.
    Own(usize),
    Elsewhere,
    Guessed,
}

/// Every id of one kind.
#[derive(Default)]
struct Ids<'a> {
    list: Option<&'a IdList>,
    own: HashMap<&'a str, usize>,
    others: HashMap<&'a str, Origin>,
    folded: OnceCell<HashMap<String, &'a str>>,
    suggester: OnceCell<Suggester<'a>>,
}

impl<'a> Ids<'a> {
    fn get(&self, id: &str, lookup: Lookup) -> Option<Origin> {
        let own = self.own.get(id).filter(|_| lookup != Lookup::BaseGame);
        own.map(|&at| Origin::Own(at)).or_else(|| self.others.get(id).copied())
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.own.keys().chain(self.others.keys()).copied()
    }

    fn ignoring_case(&self, id: &str) -> Option<&'a str> {
        let folded = self.folded.get_or_init(|| {
            let mut ids: Vec<_> = self.all().collect();
            ids.sort_unstable();
            ids.into_iter().map(|id| (fold(id), id)).collect()
        });
        folded.get(&fold(id)).copied()
    }
}

struct Unknown;

struct Resolver<'a> {
    context: &'a Context<'a>,
    records: &'a [Record],
    kinds: HashMap<&'a str, Ids<'a>>,
}

impl<'a> Resolver<'a> {
    fn new(context: &'a Context, records: &'a [Record]) -> Self {
        let mut kinds: HashMap<&str, Ids> = HashMap::new();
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
            kinds.insert(kind, Ids { list, others: others.collect(), ..Ids::default() });
        }
        for (at, record) in records.iter().enumerate() {
            kinds.entry(record.table).or_default().own.insert(&record.id, at);
        }
        Self { context, records, kinds }
    }

    fn kinds_of(&self, reference: &Reference) -> impl Iterator<Item = &Ids<'a>> + Clone {
        reference.to.iter().map(|kind| &self.kinds[kind.as_str()])
    }

    /// The record that `reference` names, or `None` if it names something outside the mod.
    fn find(
        &self,
        reference: &Reference,
        findings: &mut Findings,
    ) -> Result<Option<usize>, Unknown> {
        let Reference { id, lookup, span, .. } = reference;
        let own = |origin| if let Origin::Own(at) = origin { Some(at) } else { None };
        let certain = |origin: &Origin| *origin != Origin::Guessed;
        let kinds = self.kinds_of(reference);
        if let Some(origin) = kinds.clone().find_map(|ids| ids.get(id, *lookup).filter(certain)) {
            return Ok(own(origin));
        }
        for ids in kinds {
            let Some(real) = ids.ignoring_case(id) else { continue };
            let Some(origin) = ids.get(real, *lookup).filter(certain) else { continue };
            if !ids.list.is_some_and(|list| list.ignore_case) {
                let message = format!("`{}` differs from `{real}` in letter case", shown(id));
                let mut finding = WRONG_CASE.at(*span, message);
                finding
                    .related
                    .extend(own(origin).map(|at| (self.records[at].span, "defined here".into())));
                let severity = reference.severity.unwrap_or(finding.severity);
                findings.push(finding.severity(severity).help("spell both alike"));
            }
            return Ok(own(origin));
        }
        if *lookup == Lookup::Optional { Ok(None) } else { Err(Unknown) }
    }

    /// Reports one unknown id, given all its `uses` in order of place.
    fn report(&self, uses: &[&Reference], findings: &mut Findings) {
        let Reference { to, id, lookup, .. } = uses[0];
        let mut kinds = self.kinds_of(uses[0]);
        let partial = kinds.clone().any(|ids| ids.list.is_some_and(|list| !list.whole));
        let noun = self.context.schema.noun(&to[0]);
        let settle = make_known(&to[0], id);
        let guessed = kinds.any(|ids| {
            ids.ignoring_case(id).and_then(|id| ids.get(id, *lookup)) == Some(Origin::Guessed)
        });
        let finding = |used: &Reference| {
            if guessed {
                let message = format!(
                    "`{id}` is probably {} of the base game, but no source lists it",
                    a(noun)
                );
                return UNCONFIRMED_ID
                    .at(used.span, message)
                    .help(format!("if it works in the game, {settle}"));
            }
            self.of_another_kind(used).unwrap_or_else(|| match partial {
                true => self
                    .unknown(used)
                    .help(format!("if the base game has it, our list lacks it: {settle}")),
                false => self.unknown(used),
            })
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
        let is_user =
            |at: usize| self.records[at].references.iter().any(|own| own.span == reference.span);
        let (noun, at) = schema.tables.iter().find_map(|(kind, table)| {
            let at = *self.kinds[kind.as_str()].own.get(reference.id.as_str())?;
            (!is_user(at)).then_some((&table.noun, at))
        })?;
        let wanted = a(schema.noun(&reference.to[0]));
        let message =
            format!("`{}` is {}, and {wanted} is needed here", shown(&reference.id), a(noun));
        Some(WRONG_KIND.at(reference.span, message).related(self.records[at].span, "defined here"))
    }

    fn unknown(&self, reference: &Reference) -> Finding {
        let Reference { to, id, span, lookup, rule, severity, help, meant } = reference;
        let schema = self.context.schema;
        let noun = schema.noun(&to[0]);
        let numbered = schema.tables.get(&to[0]).is_some_and(|table| table.numbered);
        let message = match lookup {
            Lookup::BaseGame => format!("no built-in {noun} that we know is named `{}`", shown(id)),
            _ if numbered => format!("no {noun} has the number {}", shown(id)),
            _ => format!("no {noun} is named `{}`", shown(id)),
        };
        let near = self.kinds_of(reference).filter(|_| !numbered).find_map(|ids| {
            let near = ids.suggester.get_or_init(|| Suggester::new(ids.all())).nearest(id)?;
            Some((near, ids.get(near, *lookup)?))
        });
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
                finding.help(format!("did you mean `{near}`?{}", self.place(at)))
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
