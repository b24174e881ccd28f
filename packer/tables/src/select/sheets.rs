//! Which sheets of a workbook each of its tables reads.

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::{Severity, Table};
use modpacker_core::{Context, Entry, Finding, Findings, one_of, shown};

use super::body::filled;
use super::headings::{Header, Headings};
use super::{part_names, stated_parts};
use crate::author::Author;
use crate::names::{NameIndex, says_to_skip};
use crate::parse::Sheet;

pub(crate) enum Claim {
    /// Positions among the sheets. A mod's workbook may have none for some of its tables.
    Sheets(Vec<usize>),
    /// It has none, and that has its finding.
    Lacking,
}

impl Claim {
    pub(crate) fn sheets(&self) -> &[usize] {
        if let Self::Sheets(sheets) = self { sheets } else { &[] }
    }
}

/// A table reads the sheets that its `sheet` names, or the one that has its name, or else the first.
pub(crate) fn select(
    entry: &Entry,
    sheets: &[Sheet],
    tables: &[&Table],
    context: &Context,
    findings: &mut Findings,
) -> Vec<Claim> {
    let mut selector = Selector {
        sheets,
        tables,
        claims: by_name(sheets, tables),
        is_claimed: vec![false; sheets.len()],
    };
    for position in selector.claims.iter().flatten() {
        selector.is_claimed[*position] = true;
    }

    let passed_over = selector.prefer_visible_sheets();
    let rivals = selector.give_first_sheet();
    let Selector { claims, mut is_claimed, .. } = selector;
    if let Some((first, rivals)) = &rivals {
        is_claimed[*first] = true;
        let names = one_of(rivals.iter().map(|table| tables[*table].name));
        let message = format!("the sheet `{}` could be for {names}", shown(&sheets[*first].name));
        let finding = UNREAD_ROWS.at(entry.id.whole(), message).severity(Severity::Error);
        findings.push(finding.help("give it the name of its table"));
    }

    let is_mod = !context.external_records.is_empty();
    let mut all = Vec::with_capacity(tables.len());
    for (position, (table, claim)) in tables.iter().zip(claims).enumerate() {
        if rivals.as_ref().is_some_and(|(_, rivals)| rivals.contains(&position)) {
            all.push(Claim::Lacking);
        } else if claim.is_empty() && !(is_mod && tables.len() > 1) {
            let finding = lacks_sheet(entry, table, sheets);
            // A sheet whose name is misspelt is not also unread.
            if let Some(meant) =
                sheets.iter().position(|it| Some(&*it.name) == finding.meant.as_deref())
            {
                is_claimed[meant] = true;
            }
            findings.push(finding);
            all.push(Claim::Lacking);
        } else {
            all.push(Claim::Sheets(claim));
        }
    }

    for (position, sheet) in sheets.iter().enumerate() {
        if !is_claimed[position] && !sheet.rows.is_empty() && !says_to_skip(&sheet.name) {
            let is_serious = passed_over.contains(&position)
                || !sheet.is_hidden && looks_like_table(sheet, tables);
            findings.push(unread(entry, sheet, is_serious, Author::of(context)));
        }
    }
    all
}

/// A visible sheet comes before a hidden one whose name is as near.
fn by_name(sheets: &[Sheet], tables: &[&Table]) -> Vec<Vec<usize>> {
    let [visible, hidden] = [false, true].map(|is_hidden| {
        let positions =
            Vec::from_iter((0..sheets.len()).filter(|at| sheets[*at].is_hidden == is_hidden));
        (NameIndex::of(positions.iter().map(|at| sheets[*at].name.as_str())), positions)
    });
    let find = |name: &str| {
        let among =
            |(names, positions): &(NameIndex, Vec<usize>)| Some(positions[names.find(name)?]);
        let found = among(&visible).or_else(|| among(&hidden))?;
        let is_skipped = sheets[found].name != name && says_to_skip(&sheets[found].name);
        if is_skipped { None } else { Some(found) }
    };

    let claim = |table: &&Table| {
        let mut positions = Vec::new();
        for position in part_names(table).into_iter().filter_map(find) {
            if !positions.contains(&position) {
                positions.push(position);
            }
        }
        positions
    };
    tables.iter().map(claim).collect()
}

struct Selector<'a> {
    sheets: &'a [Sheet],
    tables: &'a [&'a Table],
    /// For each table.
    claims: Vec<Vec<usize>>,
    /// For each sheet.
    is_claimed: Vec<bool>,
}

impl Selector<'_> {
    fn is_free(&self, sheet: usize) -> bool {
        let Sheet { name, is_hidden, .. } = &self.sheets[sheet];
        !self.is_claimed[sheet] && !is_hidden && !says_to_skip(name)
    }

    /// A hidden sheet with a table's name is often an old copy. Gives those that are passed over.
    fn prefer_visible_sheets(&mut self) -> Vec<usize> {
        let mut passed_over = Vec::new();
        for (position, table) in self.tables.iter().enumerate() {
            let [hidden] = self.claims[position][..] else { continue };
            if !self.sheets[hidden].is_hidden || !stated_parts(table).is_empty() {
                continue;
            }

            let fits = |at: &usize| self.is_free(*at) && has_headings(&self.sheets[*at], table);
            if let Some(visible) = (0..self.sheets.len()).find(fits) {
                self.claims[position] = vec![visible];
                (self.is_claimed[hidden], self.is_claimed[visible]) = (false, true);
                passed_over.push(hidden);
            }
        }
        passed_over
    }

    /// It goes to the one table without a sheet whose fields it names best. If several are as good,
    /// gives the sheet and those tables.
    fn give_first_sheet(&mut self) -> Option<(usize, Vec<usize>)> {
        let is_shown = |sheet: &Sheet| !sheet.is_hidden && !says_to_skip(&sheet.name);
        let first = self.sheets.iter().position(is_shown).filter(|first| self.is_free(*first))?;
        let is_waiting =
            |at: &usize| self.claims[*at].is_empty() && stated_parts(self.tables[*at]).is_empty();
        let mut waiting: Vec<_> = (0..self.tables.len()).filter(is_waiting).collect();

        let has_match =
            |at: &usize| self.tables[*at].source.as_ref().is_some_and(|it| !it.matches.is_empty());
        if !waiting.is_empty() && waiting.iter().all(has_match) {
            waiting.into_iter().for_each(|table| self.claims[table] = vec![first]);
            self.is_claimed[first] = true;
            return None;
        }

        if self.tables.len() > 1 {
            let fit = |at: usize| {
                let (table, named) =
                    (self.tables[at], header(&self.sheets[first], self.tables[at]).named);
                (named, named == table.fields.len())
            };
            let best = waiting.iter().map(|at| fit(*at)).max()?;
            waiting.retain(|at| best.0 > 0 && fit(*at) == best);
        }

        match waiting[..] {
            [] => None,
            [table] => {
                (self.claims[table], self.is_claimed[first]) = (vec![first], true);
                None
            }
            _ => Some((first, waiting)),
        }
    }
}

fn header(sheet: &Sheet, table: &Table) -> Header {
    Headings::of(table).header(sheet.rows.iter().cloned())
}

fn has_headings(sheet: &Sheet, table: &Table) -> bool {
    let Header { named, filled, .. } = header(sheet, table);
    named * 2 > filled && named >= table.fields.len().min(2)
}

fn looks_like_table(sheet: &Sheet, tables: &[&Table]) -> bool {
    sheet.rows.iter().filter(|row| filled(row) > 1).count() > 1
        || sheet.rows.len() > 1 && tables.iter().any(|table| has_headings(sheet, table))
}

fn lacks_sheet(entry: &Entry, table: &Table, sheets: &[Sheet]) -> Finding {
    let name = part_names(table)[0];
    let message = format!("`{}` has no sheet `{}`", entry.path, shown(name));
    let finding = UNREAD_ROWS.at(entry.id.whole(), message).severity(Severity::Error);
    finding.suggest_among(name, sheets.iter().map(|sheet| sheet.name.as_str()))
}

fn unread(entry: &Entry, sheet: &Sheet, is_serious: bool, author: Author) -> Finding {
    let hidden = if sheet.is_hidden { "hidden " } else { "" };
    let message = format!("no table reads the {hidden}sheet `{}`", shown(&sheet.name));
    let finding = UNREAD_ROWS.at(entry.id.whole(), message);
    let help = author.advice(
        "list it under the table's `sheet` in the game file, or start its name with `#` to skip it",
        "move its rows to a table's sheet, or start its name with `#` to skip it",
    );
    finding.severity(if is_serious { Severity::Warning } else { Severity::Note }).help(help)
}
