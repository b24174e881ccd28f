//! Finds each record's parents, and what it does to an earlier record with its id.

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};
use modpacker_core::rules::{DUPLICATE_ID, FAILED_CHANGE, UNKNOWN_ID};
use modpacker_core::schema::{Modding, Severity, Table};
use modpacker_core::{Context, Finding, Findings, Name, Span, Suggester, shown};
use modpacker_format::Error;
use modpacker_format::internal::{Intent, Key, LayersExt, Merged, Presence, may_repeat};

use crate::draft::Draft;

/// What others know a draft by.
pub(super) struct DraftEntry<'a> {
    pub table: &'a Table,
    /// Its id, or else its name as a template.
    pub name: Option<Name>,
    pub at: Span,
    pub is_template: bool,
    pub intent: Intent,
    pub parents: Vec<(Parent<'a>, Span)>,
}

impl DraftEntry<'_> {
    pub(super) fn key(&self) -> Option<Key> {
        Some(Key::new(self.table.name, self.name.as_ref()?))
    }

    pub(super) fn is_record(&self) -> bool {
        !self.is_template && self.intent != Intent::Delete
    }
}

#[derive(Clone)]
pub(super) enum Parent<'a> {
    /// A position among the drafts.
    Own(usize),
    /// One of what the mod builds on.
    Base {
        table: &'a Table,
        id: Name,
        is_record: bool,
    },
    Unknown,
}

impl<'a> Parent<'a> {
    pub(super) fn table_and_name<'e>(
        &'e self,
        entries: &'e [DraftEntry<'a>],
    ) -> Option<(&'a Table, &'e str)> {
        match self {
            Self::Own(at) => Some((entries[*at].table, entries[*at].name.as_deref()?)),
            Self::Base { table, id, .. } => Some((table, id)),
            Self::Unknown => None,
        }
    }

    /// The same if it is in a pack.
    pub(super) fn in_pack<'e>(
        &'e self,
        entries: &'e [DraftEntry<'a>],
    ) -> Option<(&'a Table, &'e str)> {
        match self {
            Self::Own(at) if !entries[*at].is_record() => None,
            Self::Base { is_record: false, .. } => None,
            _ => self.table_and_name(entries),
        }
    }
}

/// The drafts by table and name.
pub(super) struct DraftIndex<'a> {
    context: &'a Context<'a, 'a>,
    below: Option<&'a Merged>,
    unread: &'a [&'a str],
    positions: HashMap<&'a str, HashMap<Name, usize>>,
    /// By table, what the mod builds on may call a parent beside its id.
    parent_names: HashMap<&'a str, HashMap<&'a str, &'a str>>,
}

/// A name that is not found.
struct Unknown<'a> {
    table: &'a Table,
    name: Name,
    finding: Finding,
}

fn place(draft: &Draft) -> Span {
    draft.directives.name.as_ref().map_or(draft.partial.span, |(_, at)| *at)
}

impl<'a> DraftIndex<'a> {
    pub(super) fn of(
        drafts: &[(&'a Table, Draft)],
        context: &'a Context,
        unread: &'a [&'a str],
        findings: &mut Findings,
    ) -> Result<Self, Error> {
        let mut positions = HashMap::<_, HashMap<_, usize>>::default();
        for (position, (table, draft)) in drafts.iter().enumerate() {
            let id = draft.partial.id(table).filter(|id| !id.is_empty());
            let names = positions.entry(table.name).or_default();
            let id = id.map(|id| (id, draft.partial.span));
            for (name, at) in [id, draft.directives.name.clone()].into_iter().flatten() {
                let first = *names.entry(name.clone()).or_insert(position);
                if first != position {
                    names.entry(format_compact!("{name}#2")).or_insert(position);
                    findings.extend(named_twice(table, &name, at, [draft, &drafts[first].1]));
                }
            }
        }

        let below = context.below.map(|below| below.layers.merged());
        let mut index =
            Self { context, below, unread, positions, parent_names: HashMap::default() };
        let tables =
            index.positions.keys().flat_map(|name| index.tables(&context.schema.tables[*name]));
        for table in Vec::from_iter(tables.filter(|table| has_parents(table))) {
            if let Some(below) = below
                && !index.parent_names.contains_key(table.name)
            {
                index
                    .parent_names
                    .insert(table.name, below.parent_names(table.name)?.into_iter().collect());
            }
        }
        Ok(index)
    }

    /// `names` has the id of each draft.
    pub(super) fn entries(
        &self,
        drafts: &[(&'a Table, Draft)],
        names: Vec<Option<Name>>,
        findings: &mut Findings,
    ) -> Result<Vec<DraftEntry<'a>>, Error> {
        let (mut entries, mut unknown) = (Vec::with_capacity(drafts.len()), Vec::new());
        for (position, ((table, draft), name)) in drafts.iter().zip(names).enumerate() {
            let (at, is_template) = (place(draft), draft.directives.is_template);
            let mut entry = DraftEntry {
                table,
                name,
                at,
                is_template,
                intent: Intent::New,
                parents: Vec::new(),
            };
            let mut names_itself = false;
            for (name, at) in &draft.directives.parents {
                let parent = self.parent(table, name, position)?;
                match &parent {
                    Parent::Base { table: of, id, .. }
                        if of.name == table.name && Some(id) == entry.name.as_ref() =>
                    {
                        names_itself = true;
                    }
                    Parent::Unknown => {
                        let message =
                            format!("no {} or template is named `{}`", table.noun, shown(name));
                        let finding = UNKNOWN_ID.at(*at, message).severity(Severity::Error);
                        unknown.push(Unknown { table, name: name.clone(), finding });
                    }
                    _ => {}
                }
                entry.parents.push((parent, *at));
            }

            if let Some(below) = self.below {
                unknown.extend(Self::set_intent(&mut entry, draft, names_itself, below)?);
            }
            entries.push(entry);
        }
        self.report_unknown(unknown, drafts, findings);
        Ok(entries)
    }

    /// Tells if the record needs an earlier one that is not there.
    fn set_intent(
        entry: &mut DraftEntry<'a>,
        Draft { partial, directives }: &Draft,
        names_itself: bool,
        below: &Merged,
    ) -> Result<Option<Unknown<'a>>, Error> {
        let (table, source) = (entry.table, entry.table.source.as_ref().expect("it has drafts"));
        let is_repeat = partial.id(table).is_some_and(|id| may_repeat(&source.repeated_ids, &id));
        let needs_earlier = directives.needs_earlier();
        let is_appended = is_repeat && !(names_itself || directives.means_earlier());
        let presence = match entry.key() {
            Some(key) if !is_appended => below.presence(&key)?,
            _ => Presence::Absent,
        };

        let is_there = presence.is_there();
        entry.intent = match (directives.deletes, directives.replaces) {
            (Some(_), _) => Intent::Delete,
            (_, Some(_)) if !names_itself => Intent::Replace,
            _ if !is_there => Intent::New,
            _ if source.mods == Modding::Replace && !names_itself && !needs_earlier => {
                Intent::Replace
            }
            _ => Intent::Change,
        };
        if entry.intent == Intent::Change {
            entry.is_template = presence == Presence::Template;
        }

        let (verb, severity) = match entry.intent {
            _ if presence != Presence::Absent && entry.intent != Intent::New => return Ok(None),
            Intent::Delete => ("delete", Severity::Warning),
            Intent::Replace => ("replace", Severity::Warning),
            // It would make a record that nobody has meant.
            Intent::New if needs_earlier => {
                entry.parents.push((Parent::Unknown, entry.at));
                ("change", Severity::Error)
            }
            Intent::New | Intent::Change => return Ok(None),
        };
        Ok(entry.name.clone().map(|name| {
            let message = format!("there is no {} `{}` to {verb}", table.noun, shown(&name));
            Unknown { table, name, finding: FAILED_CHANGE.at(entry.at, message).severity(severity) }
        }))
    }

    /// Adds "did you mean" to the findings about names that are not found. None is given where the
    /// record may be in a file that could not be read.
    fn report_unknown(
        &self,
        mut unknown: Vec<Unknown<'a>>,
        drafts: &[(&Table, Draft)],
        findings: &mut Findings,
    ) {
        unknown.retain(|it| self.tables(it.table).all(|table| !self.unread.contains(&table.name)));
        for unknown in unknown.chunk_by(|a, b| a.table.name == b.table.name) {
            let table = unknown[0].table;
            let own = &self.positions[table.name];
            let of_base = self.context.below.and_then(|it| it.layers.ids(table.name).ok());
            let templates = self.parent_names.get(table.name).into_iter().flat_map(|it| it.keys());
            let others = of_base.iter().flatten().map(String::as_str).chain(templates.copied());

            let is_unknown: HashSet<_> = unknown.iter().map(|it| &it.name).collect();
            let names = own.keys().filter(|name| !is_unknown.contains(name)).map(Name::as_str);
            let suggester = Suggester::new(names.chain(others));
            for Unknown { name, finding, .. } in unknown {
                let near = suggester.nearest(name);
                let mut finding =
                    finding.clone().suggest(near).about_unknown(table.name, name, None);
                if let Some(position) = near.and_then(|near| own.get(near)) {
                    finding = finding.related(place(&drafts[*position].1), "it may be this one");
                }
                findings.push(finding);
            }
        }
    }

    /// Those in which a record of `table` may have a parent.
    fn tables(&self, table: &Table) -> impl Iterator<Item = &'a Table> {
        let others =
            table.source.iter().flat_map(|source| &source.parent_tables).map(String::as_str);
        let tables = &self.context.schema.tables;
        [table.name].into_iter().chain(others).map(move |name| &tables[name])
    }

    /// A mod's record that names itself means the one that it takes the place of.
    fn parent(&self, table: &Table, name: &str, child: usize) -> Result<Parent<'a>, Error> {
        let mut found = Parent::Unknown;
        for table in self.tables(table) {
            let own = self.positions.get(table.name);
            match own.and_then(|names| names.get(name)) {
                Some(&own) if own != child => return Ok(Parent::Own(own)),
                Some(&itself) if self.below.is_none() => found = Parent::Own(itself),
                _ => {}
            }

            let Some(below) = self.below else { continue };
            let id = self.parent_names[table.name].get(name).copied().unwrap_or(name);
            match below.presence(&Key::new(table.name, id))? {
                // Where an id repeats, the copy may stand before its original.
                Presence::Absent => {
                    let second = own.and_then(|names| names.get(&format_compact!("{name}#2")));
                    if let Some(&second) = second.filter(|second| **second != child) {
                        found = Parent::Own(second);
                    }
                }
                presence => {
                    let is_record = presence == Presence::Record;
                    return Ok(Parent::Base { table, id: id.into(), is_record });
                }
            }
        }
        Ok(found)
    }
}

fn has_parents(table: &Table) -> bool {
    table.source.as_ref().is_some_and(|source| source.inherit.is_some())
}

/// The resolver finds two records with one id, and never sees a template or a deletion.
fn named_twice(table: &Table, name: &str, at: Span, both: [&Draft; 2]) -> Option<Finding> {
    let (noun, name) = (&table.noun, shown(name));
    let message = if both.iter().any(|draft| draft.directives.is_template) {
        format!("a template and another {noun} are both named `{name}`")
    } else if both.iter().any(|draft| draft.directives.deletes.is_some()) {
        format!("the {noun} `{name}` is deleted, and is given once more")
    } else {
        return None;
    };
    Some(DUPLICATE_ID.at(at, message).related(both[1].partial.span, "the other one"))
}
