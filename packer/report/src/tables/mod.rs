//! A page for each table, drawn from its schema alone, and one for each kind of a script's state.

mod columns;
mod data;
mod origin;
mod translations;
mod values;

use std::collections::HashMap;

use modpacker_analysis::Kind;
use modpacker_core::Link;
use modpacker_core::schema::{Role, Table};
use rayon::prelude::*;
use serde_json::json;

use self::data::{Column, Data, Details, Row};
use crate::findings::Findings;
use crate::page::{Page, heading, href, table_page};
use crate::rich::Rich;
use crate::site::{Site, natural};
use crate::sources::Sources;
use crate::uses::{Target, Uses};

/// A page lists about this many uses at most, shared out among its records.
const USES_ON_A_PAGE: usize = 200_000;
const MAX_USES: usize = 300;
const MAX_FINDINGS: usize = 20;

struct Tables<'a> {
    site: &'a Site<'a>,
    uses: &'a Uses<'a>,
    sources: &'a Sources,
    findings: &'a Findings,
    /// The links from a record to the other pages that show it.
    views: HashMap<usize, Vec<Rich>>,
    translations: HashMap<usize, Vec<Rich>>,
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
    uses: &Uses,
    sources: &Sources,
    findings: &Findings,
) -> Vec<Page> {
    let Some(schema) = site.schema else { return Vec::new() };
    let translations = translations::of_records(site).unwrap_or_default();
    let mut tables = Tables { site, uses, sources, findings, views: HashMap::new(), translations };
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
    /// `row` makes each of the `rows`.
    fn page<'r>(
        &self,
        (kind, doc): (Kind, &str),
        data: Data<'r>,
        rows: usize,
        row: impl Fn(usize) -> Row<'r> + Sync,
    ) -> Option<Page> {
        if rows == 0 {
            return None;
        }
        let page = Page::view(&heading(kind.name), "table.html", json!({"doc": doc}));
        Some(data.fill(Page { file: table_page(kind.name), count: Some(rows), ..page }, rows, row))
    }

    fn table(&self, kind: Kind<'a>, table: &Table) -> Option<Page> {
        let (site, records) = (self.site, self.site.table(kind.name));
        let (fields, mut columns): (Vec<_>, Vec<_>) =
            columns::of(table, &records, site).into_iter().unzip();
        if site.holds_changes {
            let doc = "What the mod does with the record.".into();
            columns.insert(0, Column { name: "in this mod", doc, shown: true });
        }

        let mut rows = Vec::from_iter(records.iter().map(|at| Target::Record(*at)));
        if site.analysis.needs_no_record(kind) {
            rows.extend(site.undefined(kind).into_iter().map(|id| Target::Other(kind.name, id)));
            rows.sort_by_cached_key(|row| match row {
                Target::Record(at) => natural(&site.record(*at).id),
                Target::Other(_, id) => natural(id),
            });
        }

        let most = (USES_ON_A_PAGE / records.len().max(1)).clamp(3, MAX_USES);
        let row = |position: usize| {
            let at = match rows[position] {
                Target::Record(at) => at,
                Target::Other(_, id) => return self.undefined(kind, id),
            };
            let values = site.decode(at);
            let cell =
                |(name, field): &(&String, &_)| values::cell(site, (at, &values), name, field);
            let mut cells = Vec::from_iter(fields.iter().map(cell));
            if site.holds_changes {
                cells.insert(0, Rich::of(origin::in_mod(site, at)));
            }
            Row {
                id: &site.record(at).id,
                cells,
                picture: site.picture(at),
                script: self.sources.script(at, site),
                details: self.details(at, most),
            }
        };
        let name = columns.iter().position(|column| table.display.as_deref() == Some(column.name));
        let data = Data { columns, name, unused: self.uses.none(kind, self.site) };
        self.page((kind, &table.doc), data, rows.len(), row)
    }

    fn details(&self, at: usize, most: usize) -> Details {
        let site = self.site;
        let findings = self.findings.about(at).take(MAX_FINDINGS).map(|finding| {
            let mut line = Rich::default();
            line.styled(finding.severity.as_str(), finding.severity.as_str());
            Rich::joined([line, Rich::prose(&finding.message), site.place_of(&finding.at)], " ")
        });
        // A game file's rows name others only in their cells, which are links.
        let mut used = Vec::new();
        if !site.has_game_file() {
            let records = site.analysis.links(at).filter_map(|link| match link {
                Link::Record(used) => Some(site.mention(used as usize)),
                Link::File(_) => None,
            });
            used.extend(records.take(MAX_USES));
        }

        let mut facts = vec![
            ("Defined in", vec![site.place(site.record(at).span)]),
            ("Inherits from", origin::parents(site, at)),
            ("Written here", origin::own_part(site, at)),
            ("Findings", findings.collect()),
            (
                "Shown in",
                vec![Rich::joined(self.views.get(&at).cloned().unwrap_or_default(), ", ")],
            ),
            ("Uses", vec![Rich::joined(used, ", ")]),
            ("Translations", self.translations.get(&at).cloned().unwrap_or_default()),
        ];
        facts.retain(|(_, lines): &(_, Vec<Rich>)| lines.iter().any(|line| !line.is_empty()));
        Details { facts, uses: self.uses.describe(Target::Record(at), site, most) }
    }

    /// The row of a name that has no record.
    fn undefined(&self, kind: Kind<'a>, id: &'a str) -> Row<'a> {
        let uses = self.uses.describe(Target::Other(kind.name, id), self.site, MAX_USES);
        Row { id, details: Details { facts: Vec::new(), uses }, ..Row::default() }
    }

    fn variables(&self, kind: Kind<'a>) -> Option<Page> {
        let (typed, mut ids) = (self.site.analysis.as_typed(kind), self.site.undefined(kind));
        ids.sort_by_cached_key(|id| natural(id));
        let row = |position: usize| {
            let id = ids[position];
            let count =
                |role| Rich::of(&self.uses.count(Target::Other(kind.name, id), role).to_string());
            let cells =
                vec![Rich::of(typed.get(id).unwrap_or(&id)), count(Role::Sets), count(Role::Reads)];
            Row { cells, ..self.undefined(kind, id) }
        };

        let column = |name, doc: &str, shown| Column { name, doc: doc.into(), shown };
        let columns = vec![
            column("typed as", "How it is first typed.", false),
            column("places that set it", "", true),
            column("places that read it", "", true),
        ];
        let doc = format!("The {} that scripts set or read by name.", kind.name);
        let data = Data { columns, name: None, unused: self.uses.none(kind, self.site) };
        self.page((kind, &doc), data, ids.len(), row)
    }
}
