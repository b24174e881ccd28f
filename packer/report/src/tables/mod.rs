//! A page for each table, drawn from its schema alone, and one for each kind of a script's state.

mod data;
mod values;

use std::collections::HashMap;

use modpacker_analysis::Kind;
use modpacker_core::Link;
use modpacker_core::schema::{Role, Table};
use modpacker_format::Value;
use rayon::prelude::*;
use serde_json::json;

use self::data::{Column, Data, Details, Row};

use crate::findings::Findings;
use crate::page::{Page, heading, href, table_page};
use crate::rich::Rich;
use crate::site::{Site, natural};
use crate::sources::Sources;
use crate::uses::{Target, Uses};

/// More would not fit beside one another. A record's details have every field.
const MAX_COLUMNS: usize = 12;
/// A page lists about this many uses at most, shared out among its records.
const USES_ON_A_PAGE: usize = 200_000;
const MAX_USES: usize = 300;
const MAX_FINDINGS: usize = 20;

struct Tables<'a> {
    site: &'a Site<'a>,
    uses: Uses<'a>,
    sources: &'a Sources,
    findings: &'a Findings,
    /// The links from a record to the other pages that show it.
    views: HashMap<usize, Vec<Rich>>,
}

/// The kinds of name that scripts keep their state in.
pub(crate) fn state_kinds<'a>(site: &Site<'a>) -> Vec<Kind<'a>> {
    let Some((schema, scripts)) =
        site.schema.and_then(|it| Some((it, it.settings.scripts.as_ref()?)))
    else {
        return Vec::new();
    };
    scripts.flags.iter().chain([&scripts.variables]).map(|kind| Kind::of(kind, schema)).collect()
}

pub(crate) fn pages(
    site: &Site,
    views: &[Page],
    sources: &Sources,
    findings: &Findings,
) -> Vec<Page> {
    let Some(schema) = site.schema else { return Vec::new() };
    let mut tables =
        Tables { site, uses: Uses::of(site), sources, findings, views: HashMap::new() };
    for (page, shown) in views.iter().flat_map(|page| page.shows.iter().map(move |it| (page, it))) {
        let mut link = Rich::default();
        link.link(shown.label.as_ref().unwrap_or(&page.title), href(&page.file, &shown.anchor));
        tables.views.entry(shown.record).or_default().push(link);
    }
    let all = Vec::from_iter(&schema.tables).into_par_iter();
    let mut pages: Vec<_> =
        all.filter_map(|(name, table)| tables.table(Kind::of(name, schema), table)).collect();
    let own_page =
        state_kinds(site).into_iter().filter(|kind| !schema.tables.contains_key(kind.name));
    pages.extend(own_page.filter_map(|kind| tables.variables(kind)));
    pages
}

impl<'a> Tables<'a> {
    fn page(&self, kind: Kind, doc: &str, data: Data) -> Option<Page> {
        let page = Page::view(&heading(kind.name), "table.html", json!({"doc": doc}));
        let count = Some(data.rows.len()).filter(|count| *count > 0)?;
        Some(data.fill(Page { file: table_page(kind.name), count: Some(count), ..page }))
    }

    fn table(&self, kind: Kind<'a>, table: &Table) -> Option<Page> {
        let (site, records) = (self.site, self.site.table(kind.name));
        let first =
            |name: &str| table.display.iter().chain(&table.leading).position(|it| it == name);
        let mut fields = Vec::from_iter(table.fields.iter().filter(|(name, _)| {
            table.script.as_ref() != Some(name)
                && records.iter().any(|at| site.fields(*at).get(name).is_some())
        }));
        fields.retain(|(_, field)| {
            table.id_field().is_none_or(|id| !std::ptr::eq(id, *field) || !id.to().is_empty())
        });
        fields.sort_by_key(|(name, _)| first(name).unwrap_or(usize::MAX));
        // A column earns its place by saying something, and by differing where there are many records.
        let mut places = 0..MAX_COLUMNS;
        let columns = fields.iter().map(|(name, field)| {
            let all = records.iter().map(|at| site.fields(*at).get(name));
            let says = |value: &Value| {
                Some(value) != field.default.as_ref()
                    && value.as_list().is_none_or(|it| !it.is_empty())
            };
            let differs = records.len() < 4
                || all.clone().any(|value| value != site.fields(records[0]).get(name));
            let earns =
                differs && all.clone().flatten().all(values::is_flat) && all.flatten().any(says);
            let shown = (first(name).is_some() || earns) && places.next().is_some();
            Column { name, doc: field.doc.replace('`', ""), shown }
        });
        let columns = Vec::from_iter(columns);
        let most = (USES_ON_A_PAGE / records.len().max(1)).clamp(3, MAX_USES);
        let row = |&at: &usize| {
            let cells = fields.iter().map(|(name, field)| values::cell(site, at, name, field));
            Row {
                id: &site.record(at).id,
                cells: cells.collect(),
                picture: site.picture(at),
                script: self.sources.script(at, site),
                details: self.details(at, most),
            }
        };
        let mut rows: Vec<_> = records.par_iter().map(row).collect();
        if site.analysis.needs_no_record(kind) {
            rows.extend(self.undefined(kind));
            rows.sort_by_cached_key(|row| natural(row.id));
        }
        let name = fields.iter().position(|(name, _)| table.display.as_ref() == Some(name));
        self.page(kind, &table.doc, Data { columns, name, unused: self.uses.none(kind), rows })
    }

    fn details(&self, at: usize, most: usize) -> Details {
        let site = self.site;
        let findings = self.findings.about(at).take(MAX_FINDINGS).map(|finding| {
            let mut line = Rich::default();
            line.styled(finding.severity.as_str(), finding.severity.as_str());
            Rich::joined([line, Rich::prose(&finding.message), site.place_of(&finding.at)], " ")
        });
        // A game file's rows name others only in their cells, which are links.
        let is_row = site.schema.is_some_and(|schema| schema.game_file.is_some());
        let used = site.analysis.links(at).filter(|_| !is_row).filter_map(|link| match link {
            Link::Record(used) => Some(site.mention(used as usize)),
            Link::File(_) => None,
        });
        let mut facts = vec![
            ("Defined in", vec![site.place(site.record(at).span)]),
            ("Findings", findings.collect()),
            (
                "Shown in",
                vec![Rich::joined(self.views.get(&at).cloned().unwrap_or_default(), ", ")],
            ),
            ("Uses", vec![Rich::joined(used.take(MAX_USES), ", ")]),
        ];
        facts.retain(|(_, lines): &(_, Vec<Rich>)| lines.iter().any(|line| !line.is_empty()));
        Details { facts, uses: self.uses.describe(Target::Record(at), site, most) }
    }

    /// A row for each name of this kind that has no record.
    fn undefined(&self, kind: Kind<'a>) -> impl Iterator<Item = Row<'a>> {
        self.site.undefined(kind).into_iter().map(move |id| {
            let uses = self.uses.describe(Target::Other(kind.name, id), self.site, MAX_USES);
            Row { id, details: Details { facts: Vec::new(), uses }, ..Row::default() }
        })
    }

    fn variables(&self, kind: Kind<'a>) -> Option<Page> {
        let typed = self.site.analysis.as_typed(kind);
        let rows = self.undefined(kind).map(|row| {
            let id = row.id;
            let count =
                |role| Rich::of(&self.uses.count(Target::Other(kind.name, id), role).to_string());
            let cells =
                vec![Rich::of(typed.get(id).unwrap_or(&id)), count(Role::Sets), count(Role::Reads)];
            Row { cells, ..row }
        });
        let column = |name, doc: &str, shown| Column { name, doc: doc.into(), shown };
        let columns = vec![
            column("typed as", "How it is first typed.", false),
            column("places that set it", "", true),
            column("places that read it", "", true),
        ];
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_cached_key(|row| natural(row.id));
        let doc = format!("The {} that scripts set or read by name.", kind.name);
        self.page(kind, &doc, Data { columns, name: None, unused: self.uses.none(kind), rows })
    }
}
