//! Finds each record's parents.

use std::sync::OnceLock;

use foldhash::HashMap;
use modpacker_core::rules::{DUPLICATE_ID, UNKNOWN_ID};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Context, Findings, Name, Span, Suggester, shown};
use modpacker_format::Value;

use crate::lineage::Draft;

/// What others know a draft by.
pub(super) struct Entry<'a> {
    pub table: &'a Table,
    /// Its id, or else its name as a template.
    pub name: Option<Name>,
    pub at: Span,
    pub is_template: bool,
    pub parents: Vec<(Parent<'a>, Span)>,
}

#[derive(Clone, Copy)]
pub(super) enum Parent<'a> {
    /// A position among the drafts.
    Own(usize),
    /// A record of what the mod builds on.
    Base(&'a Table, &'a str, &'a Value),
    Unknown,
}

/// The drafts by table and name.
pub(super) struct Family<'a> {
    context: &'a Context<'a, 'a>,
    unread: &'a [&'a str],
    positions: HashMap<&'a str, HashMap<Name, usize>>,
}

impl<'a> Family<'a> {
    pub(super) fn of(
        drafts: &[(&'a Table, Draft)],
        context: &'a Context,
        unread: &'a [&'a str],
        findings: &mut Findings,
    ) -> Self {
        let mut positions = HashMap::<_, HashMap<_, usize>>::default();
        for (position, (table, draft)) in drafts.iter().enumerate() {
            let id = draft
                .partial
                .id(table)
                .filter(|id| !id.is_empty())
                .map(|id| (id, draft.partial.span));
            for (name, at) in id.into_iter().chain(draft.lineage.name.clone()) {
                let first = *positions
                    .entry(table.name)
                    .or_default()
                    .entry(name.clone())
                    .or_insert(position);
                // The resolver finds two records with one id, and never sees a template.
                let other = &drafts[first].1;
                if first != position && (draft.lineage.is_template || other.lineage.is_template) {
                    let finding = DUPLICATE_ID.at(
                        at,
                        format!(
                            "a template and another {} are both named `{}`",
                            table.noun,
                            shown(&name)
                        ),
                    );
                    findings.push(finding.related(other.partial.span, "the other one"));
                }
            }
        }
        Self { context, unread, positions }
    }

    pub(super) fn entries<'t>(
        &self,
        drafts: &[(&'t Table, Draft)],
        findings: &mut Findings,
    ) -> Vec<Entry<'t>>
    where
        'a: 't,
    {
        let place =
            |draft: &Draft| draft.lineage.name.as_ref().map_or(draft.partial.span, |(_, at)| *at);
        let suggesters: HashMap<_, _> =
            self.positions.keys().map(|table| (*table, OnceLock::new())).collect();

        let mut entries = Vec::with_capacity(drafts.len());
        for (position, (table, draft)) in drafts.iter().enumerate() {
            let mut parents = Vec::new();
            for (name, at) in &draft.lineage.parents {
                let parent = self.parent(table, name, position);
                if matches!(parent, Parent::Unknown)
                    && !self.tables(table).any(|it| self.unread.contains(&it.name))
                {
                    let known = self.positions.get(table.name).zip(suggesters.get(table.name));
                    let near = known.and_then(|(known, suggester)| {
                        let near = suggester
                            .get_or_init(|| Suggester::new(known.keys().map(Name::as_str)))
                            .nearest(name)?;
                        Some((near, place(&drafts[known[near]].1)))
                    });

                    let message =
                        format!("no {} or template is named `{}`", table.noun, shown(name));
                    let mut finding = UNKNOWN_ID
                        .at(*at, message)
                        .severity(Severity::Error)
                        .suggest(near.map(|it| it.0));
                    finding.related.extend(near.map(|(_, at)| (at, "it may be this one".into())));
                    findings.push(finding.wants(table.name, name, None));
                }
                parents.push((parent, *at));
            }

            let name = draft.partial.id(table).or(draft.lineage.name.clone().map(|(name, _)| name));
            entries.push(Entry {
                table,
                name,
                at: place(draft),
                is_template: draft.lineage.is_template,
                parents,
            });
        }
        entries
    }

    /// Those in which a record of `table` may have a parent.
    fn tables(&self, table: &Table) -> impl Iterator<Item = &'a Table> {
        let others = table.source.iter().flat_map(|source| &source.parents).map(String::as_str);
        let tables = &self.context.schema.tables;
        [table.name].into_iter().chain(others).map(move |name| &tables[name])
    }

    /// A mod's record that names itself means the one that it takes the place of.
    fn parent(&self, table: &Table, name: &str, child: usize) -> Parent<'a> {
        let mut found = Parent::Unknown;
        for table in self.tables(table) {
            let own = self.positions.get(table.name).and_then(|names| names.get(name)).copied();
            let of_base = self
                .context
                .neighbours
                .get(table.name)
                .and_then(|records| records.get_key_value(name));
            match (own, of_base) {
                (Some(own), _) if own != child => return Parent::Own(own),
                (_, Some((id, record))) => return Parent::Base(table, id, record),
                (Some(itself), None) => found = Parent::Own(itself),
                (None, None) => {}
            }
        }
        found
    }
}
