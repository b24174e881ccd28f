//! Takes one file through the stages, for each table that names it.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use modpacker_core::schema::Table;
use modpacker_core::tree::{self, Node};
use modpacker_core::{Content, Context, Entry, Piece, Source, Span};

use crate::builders::Builders;
use crate::parse::{self, CsvRows, Format, ParseError, Parsed, RepeatedKeys, Sheet};
use crate::rows::{PastLimit, RowBuilder, Rows, count_cells, repeated_use};
use crate::select::headings::{Headings, csv_header};
use crate::select::records::{Form, RecordDispatcher};
use crate::select::sheets::{self, Claim};
use crate::select::{documents, empty_table, grid, settings};

/// What is kept of a file for as long as its hash stays the same.
#[derive(Clone)]
struct CachedFile {
    tables: Vec<Arc<Rows>>,
    /// For a workbook, the text that its spans point into.
    layout: Option<Arc<Source>>,
}

/// The tables that take the objects of a file that `is_map` are left out.
pub(crate) fn read(
    entry: &Entry,
    is_map: bool,
    context: &Context,
    cells_in_mod: &AtomicUsize,
) -> Vec<Arc<Rows>> {
    let names = entry.tables.iter().filter(|table| !is_map || !parse::reads_maps(context, table));
    let tables = Vec::from_iter(names.map(|name| &context.schema.tables[*name]));
    if tables.is_empty() {
        return Vec::new();
    }

    let (folder, mut is_new) = (context.folder, false);
    let kept = folder.parse_once(entry.id, || {
        is_new = true;
        let tables = read_anew(entry, &tables, context, cells_in_mod);
        let is_workbook = Format::of(&entry.path).is_some_and(Format::is_workbook);
        let layout = if is_workbook { folder.loaded(entry.id).cloned() } else { None };
        CachedFile { tables, layout }
    });

    if !is_new {
        // The limit is for the whole mod, whose other files may have changed.
        let cells = kept.tables.iter().map(|rows| rows.cells).sum();
        let was_cut = kept.tables.iter().any(|rows| rows.is_past_limit);
        if was_cut || cells > 0 && count_cells(cells_in_mod, cells).is_err() {
            return read_anew(entry, &tables, context, cells_in_mod);
        }
        if let Some(layout) = &kept.layout {
            folder.lay_out(entry.id, layout.clone());
        }
    }
    kept.tables
}

fn read_anew(
    entry: &Entry,
    tables: &[&Table],
    context: &Context,
    cells_in_mod: &AtomicUsize,
) -> Vec<Arc<Rows>> {
    let Some(format) = Format::for_tables(&entry.path, tables) else { return Vec::new() };
    let mut builders = Builders::new(tables, (entry.id, format), context, cells_in_mod);

    // Only the text of CSV files is large enough to matter, and a check needs it just once.
    let mut passing = None;
    if let Format::Csv(separator) = format
        && entry.content == Content::Text
        && !context.keeps_index
    {
        passing = context.folder.passing_source(entry.id).map(|source| (source, separator));
    }

    let mut claims = Vec::new();
    let claim = |sheets: &[Sheet]| {
        claims = sheets::select(entry, sheets, tables, context, &mut builders.findings);
        claims.iter().flat_map(Claim::sheets).copied().collect()
    };
    let parsed = match &passing {
        Some((source, separator)) => parse::csv(Piece::new(entry.id, &source.text), *separator),
        None => parse::parse(entry, format, context.folder, tree::json_with_long_lists, claim),
    };

    let mut positions = 0..tables.len();
    let outcome = match parsed {
        Ok(Parsed::Csv(text, usual)) => {
            positions.try_for_each(|at| read_csv(text, usual, tables, builders.get(at)))
        }
        Ok(Parsed::Workbook(sheets)) => {
            positions.try_for_each(|at| read_sheets(&sheets, &claims, at, &mut builders))
        }
        Ok(Parsed::Document(root)) if root.is_empty() => {
            builders.findings.push(empty_table(entry.id));
            Ok(())
        }
        Ok(Parsed::Document(root)) => read_tree(&root, entry, format, context, &mut builders),
        Err(why) => {
            if let ParseError::Fault(finding) = why {
                builders.findings.push(*finding);
            }
            positions.for_each(|at| builders.get(at).mark_unread());
            Ok(())
        }
    };

    let mut all = builders.finish(outcome);
    if format == Format::Xml
        && let Some(text) = context.folder.text(entry.id)
    {
        name_end_tags(text, &mut all);
    }
    all.into_iter().map(Arc::new).collect()
}

/// Where an element's name is a reference, its end tag is one too.
fn name_end_tags(text: Piece, all: &mut [Rows]) {
    let repeated = LazyCell::new(|| RepeatedKeys::of(text, Format::Xml));
    let is_in_tag =
        |span: Span| span.range().is_some_and(|it| text.text[..it.start].ends_with('<'));
    for reading in all.iter_mut().map(|rows| &mut rows.reading) {
        for mentions in &reading.mentions {
            mentions.each_use(|used| {
                if !is_in_tag(used.span) {
                    return;
                }
                let (field, id) = mentions.id(used.id);
                let end_tags = repeated.others(used.span);
                reading.references.extend(end_tags.map(|at| repeated_use(field.to, id, at)));
            });
        }
    }
}

fn read_tree(
    root: &Node,
    entry: &Entry,
    format: Format,
    context: &Context,
    builders: &mut Builders,
) -> Result<(), PastLimit> {
    let selection = documents::select(root, builders.tables, format == Format::Xml);
    selection.report_unread(builders.tables, builders.author, &mut builders.findings);

    let mut repeated = RepeatedKeys::default();
    let has_ids_as_keys = selection.all.iter().any(|(records, _)| records.form == Form::ById);
    if has_ids_as_keys && let Some(text) = context.folder.text(entry.id) {
        repeated = RepeatedKeys::of(text, format);
    }
    for (records, tables) in &selection.all {
        RecordDispatcher {
            entry,
            repeated: &repeated,
            tables,
            builders,
            reported: Default::default(),
        }
        .read(records)?;
    }
    Ok(())
}

/// `readers` are all the tables of the file.
fn read_csv(
    text: Piece,
    usual: u8,
    readers: &[&Table],
    builder: &mut RowBuilder,
) -> Result<(), PastLimit> {
    let headings = Headings::of(builder.table);
    if builder.table.is_settings() {
        let separator = settings::separator(text, usual, &headings);
        builder.expect_csv(separator, 1);
        return settings::read(CsvRows::new(text, separator), &headings, builder);
    }

    let (header, separator) = csv_header(text, usual, &headings);
    builder.expect_csv(separator, parse::line_count(text) / readers.len());
    grid::read(CsvRows::new(text, separator), header, Some(separator), &headings, readers, builder)
}

/// For the table at `position`.
fn read_sheets(
    sheets: &[Sheet],
    claims: &[Claim],
    position: usize,
    builders: &mut Builders,
) -> Result<(), PastLimit> {
    let (tables, builder) = (builders.tables, builders.get(position));
    if matches!(claims[position], Claim::Lacking) {
        builder.mark_unread();
    }

    let headings = Headings::of(builder.table);
    for number in claims[position].sheets() {
        let sheet = &sheets[*number];
        if sheet.is_too_wide {
            let finding =
                parse::too_wide(builder.file().whole(), &format!("the sheet `{}`", sheet.name));
            builder.findings().push(finding);
            builder.mark_unread();
            continue;
        }

        let rows = sheet.rows.iter().map(Vec::<Node>::clone);
        if builder.table.is_settings() {
            settings::read(rows, &headings, builder)?;
            continue;
        }
        let readers =
            tables.iter().zip(claims).filter(|(_, claim)| claim.sheets().contains(number));
        let readers = Vec::from_iter(readers.map(|(table, _)| *table));
        grid::read(rows.clone(), headings.header(rows), None, &headings, &readers, builder)?;
    }
    Ok(())
}
