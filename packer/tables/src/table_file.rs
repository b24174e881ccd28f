//! Takes one file through the stages, for each table that names it.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use modpacker_core::tree::{self, Node};
use modpacker_core::{Context, Entry, Findings, Piece, Source};

use crate::parse::{self, CsvRows, Format, Parsed, RepeatedKeys, Sheet, Unparsed};
use crate::rows::{PastLimit, RowBuilder, Rows, count_cells};
use crate::select::documents::{self, Records};
use crate::select::headings::{Headings, csv_header};
use crate::select::sheets::{self, Claim};
use crate::select::{empty_table, grid};

/// What is kept of a file for as long as its hash stays the same.
#[derive(Clone)]
struct Kept {
    tables: Vec<Rows>,
    /// For a workbook, the text that its spans point into.
    layout: Option<Arc<Source>>,
}

pub(crate) fn read(entry: &Entry, context: &Context, cells_in_mod: &AtomicUsize) -> Vec<Rows> {
    let (folder, mut is_new) = (context.folder, false);
    let kept = folder.parse_once(entry.id, || {
        is_new = true;
        let tables = read_anew(entry, context, cells_in_mod);
        let is_workbook = Format::of(&entry.path).is_some_and(Format::is_workbook);
        let layout = if is_workbook { folder.loaded(entry.id).cloned() } else { None };
        Arc::new(Kept { tables, layout })
    });

    if !is_new {
        // The limit is for the whole mod, whose other files may have changed.
        let cells = kept.tables.iter().map(|rows| rows.cells).sum();
        let was_cut = kept.tables.iter().any(|rows| rows.is_past_limit);
        if was_cut || cells > 0 && count_cells(cells_in_mod, cells).is_err() {
            return read_anew(entry, context, cells_in_mod);
        }
        if let Some(layout) = &kept.layout {
            folder.lay_out(entry.id, layout.clone());
        }
    }
    Arc::unwrap_or_clone(kept).tables
}

fn read_anew(entry: &Entry, context: &Context, cells_in_mod: &AtomicUsize) -> Vec<Rows> {
    let tables: Vec<_> = entry.tables.iter().map(|name| &context.schema.tables[*name]).collect();
    let mut findings = Findings::default();
    let mut claims = Vec::new();
    let parsed = parse::parse(entry, context.folder, tree::json_with_long_lists, |sheets| {
        claims =
            sheets::select(entry, sheets, &tables, !context.neighbours.is_empty(), &mut findings);
        claims.iter().flat_map(Claim::sheets).copied().collect()
    });

    let (mut records, mut repeated) = (Vec::new(), RepeatedKeys::default());
    match &parsed {
        Ok(Parsed::Document(root)) if !root.is_empty() => {
            let selection = documents::select(root, &tables);
            selection.report_unread(&tables, &mut findings);
            records = selection.of_tables;
            let has_keys = records.iter().flatten().any(|it| matches!(it, Records::ById(_)));
            if has_keys && Format::of(&entry.path) == Some(Format::Toml) {
                repeated = context.folder.text(entry.id).map(RepeatedKeys::of).unwrap_or_default();
            }
        }
        Ok(Parsed::Document(_)) => findings.push(empty_table(entry.id)),
        Err(Unparsed::Fault(finding)) => findings.push((**finding).clone()),
        _ => {}
    }

    let mut all = Vec::with_capacity(tables.len());
    for (position, table) in tables.iter().enumerate() {
        let mut builder = RowBuilder::new(table, entry.id, context, cells_in_mod);
        let outcome = match &parsed {
            Ok(Parsed::Csv(text, usual)) => read_csv(*text, *usual, &mut builder),
            Ok(Parsed::Workbook(sheets)) => read_sheets(sheets, &claims[position], &mut builder),
            Ok(Parsed::Document(_)) => {
                let mut records = records.get(position).into_iter().flatten();
                records.try_for_each(|it| it.read(entry, &repeated, &mut builder))
            }
            Err(_) => {
                builder.mark_unread();
                Ok(())
            }
        };
        all.push(builder.finish(outcome));
    }
    all[0].reading.findings.append(findings);
    all
}

fn read_csv(text: Piece, usual: u8, builder: &mut RowBuilder) -> Result<(), PastLimit> {
    let headings = Headings::of(builder.table);
    let (header, separator) = csv_header(text, usual, &headings);
    builder.expect_csv(separator, parse::line_count(text));
    grid::read(CsvRows::new(text, separator), header, Some(separator), &headings, builder)
}

fn read_sheets(sheets: &[Sheet], claim: &Claim, builder: &mut RowBuilder) -> Result<(), PastLimit> {
    if matches!(claim, Claim::Lacking) {
        builder.mark_unread();
    }

    let headings = Headings::of(builder.table);
    for sheet in claim.sheets().iter().map(|position| &sheets[*position]) {
        if sheet.is_too_wide {
            let finding =
                parse::too_wide(builder.file().whole(), &format!("the sheet `{}`", sheet.name));
            builder.findings().push(finding);
            builder.mark_unread();
            continue;
        }

        let rows = sheet.rows.iter().map(Vec::<Node>::clone);
        grid::read(rows.clone(), headings.header(rows), None, &headings, builder)?;
    }
    Ok(())
}
