//! The rows that one file gives one table. Each record is bound and finished as it comes, so a
//! large file is never held as values.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use modpacker_core::rules::{OVER_LIMIT, WRONG_TYPE};
use modpacker_core::schema::{Role, Table, Type};
use modpacker_core::tree::Node;
use modpacker_core::{
    Context, FileId, Findings, Key, Mention, Name, Occurrence, Reading, Row, Span, a, shown,
};

use crate::bind::{Binder, Bound, Numbers, tidy};
use crate::finish::{Finisher, Partial, Unique};
use crate::parse::{MAX_ROWS, too_many_rows};

/// Of a whole mod. A cell counts whether it is filled or not.
const MAX_CELLS: usize = 50_000_000;
/// The mod's count of cells is shared by all threads, and so is raised only once for this many rows.
const BATCH: usize = 256;

#[derive(Clone)]
pub(crate) struct Rows {
    pub table: &'static str,
    pub file: FileId,
    /// One that is to be numbered has an empty id.
    pub rows: Vec<Row>,
    /// All else. The rows are added to it last, since as records they take twice the room.
    pub reading: Reading,
    pub unique: Vec<Unique>,
    /// Some of its rows could not be read.
    pub is_unread: bool,
    /// The cells of the rows that have too many. One of them is an id that is not also unknown.
    pub lost: Vec<Name>,
    /// What it has added to the mod's count.
    pub cells: usize,
    /// It was left unfinished, so it says nothing about the file by itself.
    pub is_past_limit: bool,
}

/// No more rows are taken.
pub(crate) struct PastLimit;

pub(crate) struct RowBuilder<'a> {
    pub table: &'a Table,
    binder: Binder<'a>,
    finisher: Finisher<'a>,
    rows: Rows,
    partial: Partial,
    cells_in_mod: &'a AtomicUsize,
    count: usize,
}

impl<'a> RowBuilder<'a> {
    pub(crate) fn new(
        table: &'a Table,
        file: FileId,
        context: &'a Context<'a, 'a>,
        cells_in_mod: &'a AtomicUsize,
    ) -> Self {
        Self {
            table,
            binder: Binder::new(Some(context)),
            finisher: Finisher::new(table),
            rows: Rows {
                table: table.name,
                file,
                rows: Vec::new(),
                reading: Reading::default(),
                unique: Vec::new(),
                is_unread: false,
                lost: Vec::new(),
                cells: 0,
                is_past_limit: false,
            },
            partial: Partial { fields: Vec::new(), span: file.whole(), key: None },
            cells_in_mod,
            count: 0,
        }
    }

    pub(crate) fn file(&self) -> FileId {
        self.rows.file
    }

    pub(crate) fn findings(&mut self) -> &mut Findings {
        &mut self.binder.findings
    }

    /// The file is CSV, of about this many rows.
    pub(crate) fn expect_csv(&mut self, separator: u8, rows: usize) {
        self.binder.numbers = Numbers::new(Some(separator));

        let references = self.table.fields.values().filter(|field| !field.to().is_empty()).count();
        self.rows.rows.reserve_exact(rows);
        self.binder.mentions.uses.reserve_exact((rows * references).min(MAX_ROWS));
    }

    pub(crate) fn mark_unread(&mut self) {
        self.rows.is_unread = true;
    }

    pub(crate) fn lose(&mut self, row: &[Node]) {
        self.rows.lost.extend(row.iter().filter_map(Node::text).map(Name::from));
    }

    /// Takes a map from JSON or TOML. `key` is the id that it has unless it gives one.
    pub(crate) fn record(&mut self, node: &Node, key: Option<&Node>) -> Result<(), PastLimit> {
        let table = self.table;
        let Some(members) = node.members() else {
            let message = format!("{} must be a map of its fields", a(&table.noun));
            self.findings().push(WRONG_TYPE.at(node.span, message));
            return Ok(());
        };

        self.binder.has_types = true;
        let written = self.binder.members(&table.fields, &|| a(&table.noun), members);
        let start =
            node.span.range().map_or(node.span, |it| node.span.file.span(it.start..it.start));
        self.row(start, key, &written.misspelt, |position| written.values[position])
    }

    /// Takes the row that stands `at`, given each field's cell. The absence of the `excused` fields
    /// has its finding already.
    pub(crate) fn row<'n, 't: 'n>(
        &mut self,
        at: Span,
        key: Option<&'n Node<'t>>,
        excused: &[usize],
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) -> Result<(), PastLimit> {
        self.count_row()?;
        let first_names = (self.binder.mentions.uses.len(), self.binder.files.len());
        self.binder.owner = self.rows.rows.len() as u32;
        self.bind(at, key, excused, cell);

        let Some(row) = self.finisher.row(&mut self.partial, &mut self.binder.findings) else {
            // What it names is still looked up, though no record comes of it.
            for used in &mut self.binder.mentions.uses[first_names.0..] {
                used.row = Mention::NO_ROW;
            }
            for used in &mut self.binder.files[first_names.1..] {
                used.owner = None;
            }
            return Ok(());
        };

        if let Some(key) = key
            && key.span.range().is_some()
            && key.span != self.partial.span
        {
            self.check_key(key, row.id());
        }
        self.rows.rows.push(row);
        Ok(())
    }

    fn bind<'n, 't: 'n>(
        &mut self,
        at: Span,
        key: Option<&'n Node<'t>>,
        excused: &[usize],
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) {
        let (table, id) = (self.table, self.table.id_positions());
        for (position, (name, field)) in table.fields.iter().enumerate() {
            let mut node = cell(position);
            if key.is_some() && id == [position] && node.is_none_or(Node::is_empty) {
                node = key;
            }

            let bound = match node {
                None if excused.contains(&position) => Bound::Faulty,
                None => Bound::Absent,
                Some(node) if matches!(field.ty, Type::Text) && id.contains(&position) => {
                    self.binder.id(Key { name, field }, node)
                }
                Some(node) => self.binder.field(Key { name, field }, node),
            };
            self.partial.fields.push((bound, node.map(|node| node.span)));
        }

        let id_span = match id.first().map(|first| &self.partial.fields[*first]) {
            Some((Bound::Absent, _)) => None,
            Some((_, span)) => *span,
            None => key.map(|key| key.span),
        };
        self.partial.span = id_span.filter(|span| span.range().is_some()).unwrap_or(at);
        if id.is_empty() {
            self.partial.key = key.and_then(Node::text).map(Name::from);
        }
    }

    /// The key that the last record stands under is written at these `places` too.
    pub(crate) fn spelt_again(&mut self, key: &str, places: impl Iterator<Item = Span>) {
        if self.rows.rows.last().is_some_and(|row| row.id() == key) {
            places.for_each(|place| self.also_defines(key, place));
        }
    }

    fn also_defines(&mut self, id: &str, at: Span) {
        let occurrence = Occurrence::new(self.rows.table, id, at, Role::Defines);
        let owner = Some(self.binder.owner);
        self.rows.reading.occurrences.push(Occurrence { owner, ..occurrence });
    }

    /// A record that stands under its id and also gives it must say the same twice.
    fn check_key(&mut self, key: &Node, id: &str) {
        let text = tidy(key.text().unwrap_or_default());
        if text == id {
            return self.also_defines(id, key.span);
        }

        let message =
            format!("the {} under `{}` has the id `{}`", self.table.noun, shown(&text), shown(id));
        let finding =
            WRONG_TYPE.at(self.partial.span, message).related(key.span, "it is under this key");
        self.findings().push(finding.help("make the two the same, or leave the field out"));
    }

    fn count_row(&mut self) -> Result<(), PastLimit> {
        self.count += 1;
        if self.count > MAX_ROWS {
            return Err(PastLimit);
        }
        if !self.count.is_multiple_of(BATCH) {
            return Ok(());
        }

        let cells = BATCH * self.table.fields.len().max(4);
        self.rows.cells += cells;
        count_cells(self.cells_in_mod, cells)
    }

    pub(crate) fn finish(mut self, outcome: Result<(), PastLimit>) -> Rows {
        self.binder.end_file();
        let Binder { mut findings, mentions, files, unchecked, .. } = self.binder;
        let mut rows = self.rows;

        if outcome.is_err() {
            let message = format!("the mod's tables are past the limit of {MAX_CELLS} cells");
            let whole = rows.file.whole();
            findings.push(if self.count > MAX_ROWS {
                too_many_rows(whole)
            } else {
                OVER_LIMIT.at(whole, message)
            });
            let reading = Reading { findings, ..Reading::default() };
            return Rows {
                rows: Vec::new(),
                reading,
                is_unread: true,
                is_past_limit: true,
                ..rows
            };
        }

        rows.rows.shrink_to_fit();
        let mentions = vec![mentions.finish()];
        let reading = Reading { findings, mentions, files, unchecked, ..rows.reading };
        Rows { reading, unique: self.finisher.unique, ..rows }
    }
}

pub(crate) fn count_cells(cells_in_mod: &AtomicUsize, cells: usize) -> Result<(), PastLimit> {
    if cells_in_mod.fetch_add(cells, Relaxed) > MAX_CELLS { Err(PastLimit) } else { Ok(()) }
}
