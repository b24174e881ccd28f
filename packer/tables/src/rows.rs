//! Makes records of the rows that one file gives one table.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use compact_str::ToCompactString;
use modpacker_core::rules::{OVER_LIMIT, WRONG_TYPE};
use modpacker_core::schema::{Role, Severity, Table, Type};
use modpacker_core::{
    Context, FileId, Findings, Key, Mention, Name, Occurrence, Reading, Row, Span, a, shown,
};
use modpacker_format::Value;

use super::binder::{Binder, Faulty, Members};
use super::node::{Kind, Node};
use super::scalars::Fractions;

/// Of one file, and of a whole mod. A cell counts whether it is filled or not.
pub(super) const MAX_ROWS: usize = 2_000_000;
const MAX_CELLS: usize = 50_000_000;
/// The mod's count of cells is shared by all threads, and so is raised only once for this many rows.
const BATCH: usize = 256;

pub(super) struct Rows {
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
}

/// The value of a field that must be unique.
pub(super) struct Unique {
    pub field: &'static str,
    pub value: Value,
    pub span: Span,
}

pub(super) struct RowBinder<'a> {
    binder: Binder<'a>,
    table: &'static Table,
    rows: Rows,
    /// `None` unless the file is CSV.
    separator: Option<u8>,
    /// The required fields whose absence has its finding already.
    excused: Vec<usize>,
    cells_in_mod: &'a AtomicUsize,
    count: usize,
    values: Vec<Option<Value>>,
    scratch: Vec<u8>,
}

impl<'a> RowBinder<'a> {
    pub(super) fn new(
        table: &'static str,
        file: FileId,
        context: &'a Context<'a>,
        cells_in_mod: &'a AtomicUsize,
    ) -> Self {
        Self {
            binder: Binder { context: Some(context), ..Binder::default() },
            table: &context.schema.tables[table],
            rows: Rows {
                table,
                file,
                rows: Vec::new(),
                reading: Reading::default(),
                unique: Vec::new(),
                is_unread: false,
                lost: Vec::new(),
            },
            separator: None,
            excused: Vec::new(),
            cells_in_mod,
            count: 0,
            values: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub(super) fn table(&self) -> &'static Table {
        self.table
    }

    pub(super) fn findings(&mut self) -> &mut Findings {
        &mut self.binder.findings
    }

    pub(super) fn separator(&self) -> Option<u8> {
        self.separator
    }

    pub(super) fn set_separator(&mut self, separator: u8) {
        (self.separator, self.binder.fractions) =
            (Some(separator), Fractions::new(Some(separator)));
    }

    /// Whether a CSV cell has swallowed others.
    pub(super) fn is_torn(&self, cell: &Node) -> bool {
        self.separator.is_some() && matches!(cell.kind, Kind::Faulty(_))
    }

    /// Makes room for about this many rows.
    pub(super) fn reserve(&mut self, rows: usize) {
        let references = self.table.fields.values().filter(|field| field.ty == Type::Ref).count();
        self.rows.rows.reserve_exact(rows);
        self.binder.mentions.uses.reserve_exact((rows * references).min(MAX_ROWS));
    }

    pub(super) fn lose(&mut self, row: &[Node]) {
        self.rows.lost.extend(row.iter().filter_map(Node::text).map(Name::from));
    }

    pub(super) fn excuse(&mut self, fields: &[usize]) {
        self.excused = fields.into();
    }

    /// Binds a map. `key` is the id that it has unless it gives one. False past a limit.
    pub(super) fn record(&mut self, node: &Node, key: Option<&Node>) -> bool {
        let whose = a(&self.table.noun);
        let Some(members) = node.members() else {
            let message = format!("{whose} must be a map of its fields");
            self.findings().push(WRONG_TYPE.at(node.span, message));
            return true;
        };
        let Members { values, misspelt } = self.binder.members(&self.table.fields, &whose, members);
        self.excused = misspelt;
        let start =
            node.span.range().map_or(node.span, |it| node.span.file.span(it.start..it.start));
        self.row(start, key, |position| values[position])
    }

    /// Binds the row that stands `at`, given each field's cell. False past a limit.
    pub(super) fn row<'n, 't: 'n>(
        &mut self,
        at: Span,
        key: Option<&'n Node<'t>>,
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) -> bool {
        if !self.is_within_limits(at) {
            return false;
        }
        let table = self.table;
        let id_fields = table.source.as_ref().map_or(&[][..], |source| &source.id);
        let written = |position: usize| cell(position).filter(|cell| !cell.is_empty());
        let given = |position| written(position).or(key.filter(|_| id_fields == [position]));
        let first_names = (self.binder.mentions.uses.len(), self.binder.files.len());
        self.binder.owner = self.rows.rows.len() as u32;
        self.values.clear();
        let mut missing = Vec::new();
        for (position, (name, field)) in table.fields.iter().enumerate() {
            let (field_key, node) = (Key { name, field }, given(position));
            let bound = node.map_or(Ok(None), |node| {
                if field.ty == Type::Text && id_fields.contains(&position) {
                    self.binder.intact(field_key, node, Severity::Warning)?;
                    if let Some(id) = node.text().map(str::trim) {
                        return Ok(Some(id).filter(|id| !id.is_empty()).map(Value::from));
                    }
                }
                self.binder.field(field_key, node)
            });
            if let (Ok(Some(value)), Some(node), true) = (&bound, node, field.unique) {
                self.rows.unique.push(Unique {
                    field: name,
                    value: value.clone(),
                    span: node.span,
                });
            }
            if matches!(bound, Ok(None)) && field.required && !self.excused.contains(&position) {
                missing.push((field_key, cell(position).map(|empty| empty.span)));
            }
            self.values
                .push(bound.map_or_else(|Faulty| None, |it| it.or_else(|| field.default.clone())));
        }

        let id = self.id(id_fields, key);
        let span = id_fields.first().map_or(key, |first| given(*first)).map_or(at, |it| it.span);
        let span = if span.range().is_some() { span } else { at };
        for (field, empty_cell) in missing {
            let whose = match id.as_deref() {
                Some("") | None => format!("this {}", table.noun),
                Some(id) => format!("the {} `{}`", table.noun, shown(id)),
            };
            let _ = self.binder.missing(field, &whose, empty_cell.unwrap_or(span));
        }
        let Some(id) = id else {
            // What it names is still looked up, though no record comes of it.
            self.binder.mentions.uses[first_names.0..]
                .iter_mut()
                .for_each(|it| it.row = Mention::NO_ROW);
            self.binder.files[first_names.1..].iter_mut().for_each(|used| used.owner = None);
            return true;
        };
        if let Some(key) = key.filter(|key| key.span != span && key.span.range().is_some()) {
            self.check_key(key, &id, span);
        }
        self.rows.rows.push(Row::new(table, id, span, &self.values, &mut self.scratch));
        true
    }

    /// Empty for a row that is to be numbered, and `None` if a part is missing or wrong.
    fn id(&self, fields: &[usize], key: Option<&Node>) -> Option<Name> {
        let part = |position: usize| match self.values[position].as_ref()? {
            Value::Int(number) => Some(number.to_compact_string()),
            Value::Text(text) => Some(Name::from(text)),
            other => Some(other.to_compact_string()),
        };
        match *fields {
            [] => Some(key.and_then(Node::text).unwrap_or_default().into()),
            [position] => part(position),
            _ => {
                let mut id = Name::default();
                for (count, position) in fields.iter().enumerate() {
                    id.push_str(if count == 0 { "" } else { "/" });
                    match part(*position)? {
                        part if part.contains(['/', '\\']) => {
                            id.push_str(&part.replace('\\', "\\\\").replace('/', "\\/"))
                        }
                        part => id.push_str(&part),
                    }
                }
                Some(id)
            }
        }
    }

    /// The key that the last record stands under is written at these `places` too.
    pub(super) fn spelt_again(&mut self, key: &str, places: impl Iterator<Item = Span>) {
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
    fn check_key(&mut self, key: &Node, id: &str, written_at: Span) {
        let text = key.text().unwrap_or_default();
        if text == id {
            self.also_defines(id, key.span);
        } else {
            let message = format!(
                "the {} under `{}` has the id `{}`",
                self.table.noun,
                shown(text),
                shown(id)
            );
            let finding =
                WRONG_TYPE.at(written_at, message).related(key.span, "it is under this key");
            self.findings().push(finding.help("make the two the same, or leave the field out"));
        }
    }

    fn is_within_limits(&mut self, at: Span) -> bool {
        self.count += 1;
        let cells = BATCH * self.table.fields.len().max(4);
        let message = if self.count > MAX_ROWS {
            too_many_rows()
        } else if self.count.is_multiple_of(BATCH)
            && self.cells_in_mod.fetch_add(cells, Relaxed) > MAX_CELLS
        {
            format!("the mod's tables are past the limit of {MAX_CELLS} cells")
        } else {
            return true;
        };
        self.findings().push(OVER_LIMIT.at(at.file.whole(), message));
        (self.rows.rows, self.rows.reading, self.binder.mentions, self.binder.files) =
            Default::default();
        false
    }

    pub(super) fn finish(self, is_read: bool) -> Rows {
        let Self {
            binder: Binder { mut findings, mentions, files, fractions, .. }, mut rows, ..
        } = self;
        fractions.finish(&mut findings);

        rows.rows.shrink_to_fit();
        let reading =
            Reading { findings, mentions: vec![mentions.finish()], files, ..rows.reading };
        Rows { reading, is_unread: !is_read, ..rows }
    }
}

pub(super) fn too_many_rows() -> String {
    format!("this file is past the limit of {MAX_ROWS} rows")
}
