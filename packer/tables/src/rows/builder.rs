//! Binds and finishes each record as it comes, so a large file is never held as values.

use std::borrow::Cow;
use std::sync::atomic::AtomicUsize;

use foldhash::HashMap;
use modpacker_core::rules::{DUPLICATE_ID, FAILED_CHANGE, OVER_LIMIT, WRONG_TYPE};
use modpacker_core::schema::{Role, Table, TableSource, Type};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{
    Context, FileId, Findings, Name, Occurrence, Reading, Span, shown, with_article,
};
use modpacker_format::Value;

use super::{MAX_CELLS, PastLimit, Rows, cells_of, count_cells};
use crate::bind::{Binder, Bound, Numbers, Path, Slot, in_cell, tidy};
use crate::draft::{Directives, Draft, names_record};
use crate::finish::{BoundRecord, Finisher};
use crate::parse::{Format, MAX_ROWS, start_of, too_many_rows};
use crate::texts::{TextPlaces, TranslatedCell};

/// The mod's count of cells is shared by all threads, and so is raised only once for this many rows.
const BATCH: usize = 256;

/// What is written for one record, beside its fields.
#[derive(Clone, Copy)]
pub(crate) struct WrittenRecord<'n, 't> {
    /// Where it starts.
    pub at: Span,
    /// The id that it has, unless it gives one.
    pub key: Option<&'n Node<'t>>,
    /// The positions of the fields whose absence has its finding already.
    pub excused: &'n [usize],
    /// The keys that name its kind, its parents, and its changes.
    pub about: &'n [&'n Member<'t>],
    pub translations: &'n [TranslatedCell<'t>],
}

impl WrittenRecord<'_, '_> {
    pub(crate) fn at(at: Span) -> Self {
        Self { at, key: None, excused: &[], about: &[], translations: &[] }
    }
}

pub(crate) struct RowBuilder<'a> {
    pub table: &'a Table,
    pub source: &'a TableSource,
    pub context: &'a Context<'a, 'a>,
    binder: Binder<'a>,
    finisher: Finisher<'a>,
    rows: Rows,
    partial: BoundRecord,
    text_places: TextPlaces,
    cells_in_mod: &'a AtomicUsize,
    count: usize,
    /// It is a mod's, or one of several files of settings.
    is_always_partial: bool,
    /// That of the last record, if it stood under a key.
    last_id: Option<Name>,
}

impl<'a> RowBuilder<'a> {
    pub(crate) fn new(
        table: &'a Table,
        (file, format): (FileId, Format),
        context: &'a Context<'a, 'a>,
        cells_in_mod: &'a AtomicUsize,
    ) -> Self {
        let mut binder = Binder::new(Some(context), &table.types);
        binder.expect(format);

        let mut files = context.folder.files().filter(|(_, it)| it.tables.contains(&table.name));
        let is_split = table.is_settings() && files.nth(1).is_some();
        Self {
            table,
            source: table.source.as_ref().expect("a game file's table has a source"),
            context,
            binder,
            finisher: Finisher::new(table),
            rows: Rows { has_columns: format.is_grid(), ..Rows::new(table, file) },
            partial: BoundRecord {
                fields: Vec::new(),
                span: file.whole(),
                key: None,
                inherited: Vec::new(),
            },
            text_places: TextPlaces::of(table),
            cells_in_mod,
            count: 0,
            is_always_partial: context.below.is_some() || is_split,
            last_id: None,
        }
    }

    pub(crate) fn file(&self) -> FileId {
        self.rows.file
    }

    /// Whether a record may lack what a parent, an earlier record or another file gives.
    pub(crate) fn has_drafts(&self) -> bool {
        self.source.inherit.is_some() || self.is_always_partial
    }

    pub(crate) fn findings(&mut self) -> &mut Findings {
        &mut self.binder.findings
    }

    /// The file is CSV, of about this many rows.
    pub(crate) fn expect_csv(&mut self, separator: u8, rows: usize) {
        self.binder.numbers = Numbers::new(Some(separator));
        if !self.has_drafts() {
            self.finisher.rows.reserve(rows);
        }
    }

    /// The file is a map, whose paths at these places are relative to these folders.
    pub(crate) fn expect_links(&mut self, folders: &'a HashMap<Span, &'a str>) {
        self.binder.link_folders = Some(folders);
    }

    pub(crate) fn mark_unread(&mut self) {
        self.rows.is_unread = true;
    }

    pub(crate) fn lose(&mut self, row: &[Node]) {
        self.rows.lost.extend(row.iter().filter_map(Node::text).map(Name::from));
    }

    /// Takes a record of a tree. `key` is the id that it has unless it gives one.
    pub(crate) fn record(&mut self, node: &Node, key: Option<&Node>) -> Result<(), PastLimit> {
        let (table, source) = (self.table, self.source);
        let at = start_of(node);
        if let Some(value_field) = source.value_field {
            let cell = |position| if position == value_field { Some(node) } else { None };
            return self.row(WrittenRecord { key, ..WrittenRecord::at(at) }, cell);
        }
        let Some(members) = node.members() else {
            let message = format!("{} must be a map of its fields", with_article(&table.noun));
            self.findings().push(WRONG_TYPE.at(node.span, message));
            return Ok(());
        };

        let is_about = |it: &&Member| {
            source.is_about_record(&it.name) && !table.fields.contains_key(&*it.name)
        };
        let about = Vec::from_iter(members.iter().filter(is_about));
        let fields = members.iter().filter(|it| about.is_empty() || !is_about(it));
        let found = self.binder.members(&table.fields, &|| with_article(&table.noun), fields);
        let written =
            WrittenRecord { key, excused: &found.misspelt, about: &about, ..WrittenRecord::at(at) };
        self.row(written, |position| found.values[position])
    }

    /// Reports the cells of a row that stand under no field of this table.
    pub(crate) fn report_strays<'n>(&mut self, strays: impl IntoIterator<Item = &'n Member<'n>>) {
        let table = self.table;
        self.binder.members(&table.fields, &|| with_article(&table.noun), strays);
    }

    /// Takes a record, given each field's cell.
    pub(crate) fn row<'n, 't: 'n>(
        &mut self,
        written: WrittenRecord<'n, 't>,
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) -> Result<(), PastLimit> {
        let id = if self.source.many_ids { self.source.id.first().copied() } else { None };
        let Some(ids) = id.and_then(&cell).filter(|ids| ids.is_list() || !self.binder.has_types)
        else {
            return self.one_row(written, cell);
        };

        let ids = if ids.is_list() {
            ids.each_item().map(Cow::into_owned).collect()
        } else {
            in_cell(ids)
        };
        let mut row_with = |own: Option<&Node<'_>>| {
            self.one_row(
                written,
                |position| if Some(position) == id { own } else { cell(position) },
            )
        };
        if ids.is_empty() {
            return row_with(None);
        }
        ids.iter().try_for_each(|own| row_with(Some(own)))
    }

    fn one_row<'n, 't: 'n>(
        &mut self,
        written: WrittenRecord<'n, 't>,
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) -> Result<(), PastLimit> {
        self.count_row()?;
        let first_file = self.binder.files.len();
        self.binder.owner = (self.finisher.rows.count() + self.rows.drafts.len()) as u32;

        let (mut directives, mut written) = (None, written);
        if self.has_drafts() {
            let read = Directives::read(self.table, written.about, &cell, &mut self.binder);
            self.binder.is_partial = read.is_partial() || self.is_always_partial;
            // As in `delete: rat`. Without an id beside it, `1` is one too, and no yes.
            let lacks_id = written.key.is_none()
                && self.source.id.iter().all(|part| cell(*part).is_none_or(Node::is_empty));
            let is_id = |it: &Member| names_record(it) || lacks_id && it.value.text() == Some("1");
            let deleting = written.about.iter().find(|it| Some(it.at) == read.deletes && is_id(it));
            written.key = deleting.map(|member| &member.value).or(written.key);
            directives = Some(read);
        } else {
            self.report_changes(written.about);
        }
        self.bind(written, cell);
        self.rename_id();
        let texts = &mut self.rows.reading.texts;
        self.text_places.note(&self.partial, written.translations, &mut self.binder, texts);

        self.last_id = None;
        if let Some(key) = written.key.filter(|key| key.span.range().is_some()) {
            self.last_id = self.partial.id(self.table);
            if key.span != self.partial.span
                && let Some(id) = self.last_id.clone()
            {
                self.check_key(key, &id);
            }
        }

        let owner = if let Some(directives) = directives {
            let fields = std::mem::take(&mut self.partial.fields);
            let partial = BoundRecord { fields, ..self.partial.clone() };
            self.rows.drafts.push(Draft { partial, directives });
            Some(self.binder.owner)
        } else {
            self.finisher.row(self.partial.id(self.table), &self.partial, &mut self.binder.findings)
        };

        // What it names is still looked up, even if no record comes of it.
        if self.source.reads_maps {
            let foreign = self.binder.mentions.take_foreign(self.rows.file, owner);
            self.rows.reading.references.extend(foreign);
        }
        self.binder.mentions.end_row(owner);
        for used in &mut self.binder.files[first_file..] {
            used.owner = owner;
        }
        Ok(())
    }

    fn bind<'n, 't: 'n>(
        &mut self,
        WrittenRecord { at, key, excused, .. }: WrittenRecord<'n, 't>,
        cell: impl Fn(usize) -> Option<&'n Node<'t>>,
    ) {
        let (table, id) = (self.table, self.table.id_positions());
        self.partial.fields.clear();
        self.partial.fields.reserve_exact(table.fields.len());
        for (position, (name, field)) in table.fields.iter().enumerate() {
            let mut node = cell(position);
            if key.is_some() && id == [position] && node.is_none_or(Node::is_empty) {
                node = key;
            }

            let slot = Slot { name: Path::Field(name), field };
            let bound = match node {
                None if excused.contains(&position) => Bound::Faulty,
                None => Bound::Absent,
                // It may name a template, so only the merge can tell what it holds.
                Some(_) if self.source.inherit.as_ref() == Some(name) => Bound::Absent,
                Some(node) if matches!(field.ty, Type::Text) && id.contains(&position) => {
                    let may_be_empty = || self.source.repeated_ids.iter().any(String::is_empty);
                    if node.as_str() == Some("") && may_be_empty() {
                        Bound::Value("".into())
                    } else {
                        self.binder.id(slot, node)
                    }
                }
                Some(node) => self.binder.field_among(slot, node, &table.fields, &cell),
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
            self.partial.key = if table.is_settings() {
                Some("1".into())
            } else {
                key.and_then(Node::text).map(Name::from)
            };
        }
    }

    /// For a record that has nothing to change.
    fn report_changes(&mut self, about: &[&Member]) {
        let words = &self.source.change_words;
        for Member { name, at, .. } in about.iter().filter(|it| words.contains_key(&*it.name)) {
            let message =
                format!("`{name}` is not read, since there is no earlier record to change");
            let help =
                "it is for a mod, whose `game` is the game's pack, or for a table with `inherit`";
            self.binder.findings.push(FAILED_CHANGE.at(*at, message).help(help));
        }
    }

    /// A mod may call a record by an earlier id. The game cannot give that to another.
    fn rename_id(&mut self) {
        if self.source.renamed.is_empty() {
            return;
        }
        let Some(old) = self.partial.id(self.table) else { return };
        let Some(new) = self.source.renamed.get(old.as_str()) else { return };

        let at = self.partial.span;
        if self.context.below.is_none() {
            let message = format!("`{}` is the earlier id of `{}`", shown(&old), shown(new));
            let help = "choose another, or take it out of the table's `renamed` in the game file";
            return self.binder.findings.push(DUPLICATE_ID.at(at, message).help(help));
        }

        self.binder.report_old_name(&old, new, at);
        match self.table.id_positions() {
            [] => self.partial.key = Some(new.into()),
            &[position] => {
                let number = if self.table.numbered { new.parse::<i64>().ok() } else { None };
                let id = number.map_or_else(|| new.as_str().into(), Value::from);
                self.partial.fields[position].0 = Bound::Value(id);
            }
            _ => {}
        }
    }

    /// The key that the last record stands under is written at these `places` too.
    pub(crate) fn spelt_again(&mut self, key: &str, places: impl Iterator<Item = Span>) {
        if self.last_id.as_deref() == Some(key) {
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
        if text == id || self.source.renamed.get(&*text).is_some_and(|new| new == id) {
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

        let cells = cells_of(self.table, BATCH);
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
            (rows.drafts, rows.reading) = (Vec::new(), Reading { findings, ..Reading::default() });
            return Rows { is_unread: true, is_past_limit: true, ..rows };
        }

        rows.rows = self.finisher.rows.finish();
        let mentions = Vec::from_iter(mentions.finish(rows.table, rows.file));
        let reading = Reading { findings, mentions, files, unchecked, ..rows.reading };
        Rows { reading, unique: self.finisher.unique, places: self.finisher.places, ..rows }
    }
}
