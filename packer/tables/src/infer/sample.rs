//! What a file holds, column by column, found without a game file to say so.

use std::collections::HashSet;

use modpacker_core::Entry;
use modpacker_core::schema::ByName;

use super::super::csv::CsvRows;
use super::super::documents::{holds_records, is_annotation};
use super::super::game_file::{LONGEST_NAME, is_name};
use super::super::grid::{HEADER_WITHIN, MAX_COLUMNS, filled};
use super::super::node::{Kind, Member, Node, loose};
use super::super::table_file::Parsed;
use super::words;

/// The values that are there, each with its row.
pub(super) type Column<'a> = Vec<(usize, Node<'a>)>;

/// The rows of one file, or of one sheet or list in it.
pub(super) struct Sample<'a> {
    pub entry: &'a Entry,
    /// The sheet or the key that it stands under, if that is needed to find it.
    pub part: Option<String>,
    pub columns: ByName<Column<'a>>,
    pub rows: usize,
    /// The id that each record stands under, or that the file's name gives its one record.
    pub keys: Vec<Node<'a>>,
    pub is_one_record: bool,
    /// It has a header, which all rows keep to.
    pub is_grid: bool,
    pub separator: Option<u8>,
}

impl<'a> Sample<'a> {
    fn new(entry: &'a Entry, part: Option<String>) -> Self {
        Self {
            entry,
            part,
            columns: ByName::default(),
            rows: 0,
            keys: Vec::new(),
            is_one_record: false,
            is_grid: false,
            separator: None,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.part.as_deref().unwrap_or_else(|| stem(self.entry))
    }

    fn add_record(&mut self, record: Node<'a>) {
        let Kind::Map(members) = record.kind else { return };
        for member in
            members.into_iter().filter(|it| !is_annotation(it) && !it.name.trim().is_empty())
        {
            let column = self.columns.entry(member.name.into()).or_default();
            column.extend(Some((self.rows, member.value)).filter(|(_, value)| !value.is_empty()));
        }
        self.rows += 1;
    }
}

fn stem(entry: &Entry) -> &str {
    entry.name().rsplit_once('.').map_or("", |(stem, _)| stem)
}

/// The error says why the file is no table.
pub(super) fn samples_of<'a>(
    entry: &'a Entry,
    parsed: Parsed<'a>,
) -> Result<Vec<Sample<'a>>, String> {
    let samples = match parsed {
        Parsed::Csv(text, usual) => {
            let tried = [b'\t', b';', b',', usual].map(|it| (header(CsvRows::new(text, it)), it));
            let best = tried.into_iter().max_by_key(|((headings, _), _)| *headings);
            let ((_, position), separator) = best.unwrap_or_default();
            let sample = Sample { separator: Some(separator), ..Sample::new(entry, None) };
            vec![of_grid(sample, CsvRows::new(text, separator), position)?]
        }
        Parsed::Workbook(mut sheets) => {
            let is_alone = sheets.len() == 1;
            sheets.retain(|sheet| !sheet.is_hidden);
            // A sheet of notes has one column.
            let has_no_others = sheets.len() == 1;
            sheets.retain(|sheet| has_no_others || header(sheet.rows.iter().cloned()).0 > 1);
            let samples = sheets.into_iter().map(|sheet| {
                let position = header(sheet.rows.iter().cloned()).1;
                let sample = Sample::new(entry, Some(sheet.name).filter(|_| !is_alone));
                of_grid(sample, sheet.rows.into_iter(), position)
            });
            samples.collect::<Result<_, _>>()?
        }
        Parsed::Document(root) => of_document(entry, root),
    };
    if samples.iter().any(|sample| sample.columns.len() > MAX_COLUMNS) {
        return Err(format!("it has more than {MAX_COLUMNS} fields"));
    }
    for name in samples.iter().flat_map(|sample| sample.columns.keys()) {
        check_field_name(name)?;
    }
    if samples.is_empty() || samples.iter().any(|sample| sample.columns.is_empty()) {
        return Err("it holds no records".into());
    }
    Ok(samples)
}

fn check_field_name(name: &str) -> Result<(), String> {
    if is_name(name) {
        return Ok(());
    }
    Err(format!(
        "`{}` cannot be a field's name: that is one line of up to {LONGEST_NAME} bytes",
        modpacker_core::shown(name)
    ))
}

/// How many headings the header has, and its position: the first row of words that is about as
/// wide as any, and that the next row keeps to.
fn header<'a>(rows: impl Iterator<Item = Vec<Node<'a>>>) -> (usize, usize) {
    let rows: Vec<_> = rows.filter(|row| filled(row) > 0).take(HEADER_WITHIN).collect();
    let headings = |position: usize| {
        let row = &rows[position];
        let is_word = |text: &&str| {
            text.contains(char::is_alphabetic) && text.len() <= 60 && !text.contains('\n')
        };
        let texts =
            row.iter().filter(|cell| matches!(cell.kind, Kind::Cell(_))).filter_map(Node::text);
        let count = HashSet::<_>::from_iter(texts.filter(is_word)).len();
        let is_kept_to = rows.get(position + 1).is_none_or(|next| filled(next) <= row.len());
        if is_kept_to && count * 2 > filled(row) { filled(row) } else { 0 }
    };
    let most = (0..rows.len()).map(headings).max().unwrap_or(0);
    // A stray row, such as prose that is cut at its commas, is no header for being wide.
    let is_usual = |count: usize| {
        count > 1 && rows.iter().filter(|row| row.len() == count).count() * 2 > rows.len()
    };
    let is_header = |at: &usize| headings(*at) * 3 > most * 2 || is_usual(headings(*at));
    let position = (0..rows.len()).find(is_header).unwrap_or(0);
    let is_steady = |row: &&Vec<Node>| row.len() <= rows[position].len();
    match rows
        .get(position..)
        .filter(|below| below.iter().filter(is_steady).count() * 2 > below.len())
    {
        Some(_) => (headings(position), position),
        None => (0, position),
    }
}

fn of_grid<'a>(
    mut sample: Sample<'a>,
    rows: impl Iterator<Item = Vec<Node<'a>>>,
    header_at: usize,
) -> Result<Sample<'a>, String> {
    let mut rows = rows.filter(|row| filled(row) > 0).skip(header_at);
    let header = rows.next().unwrap_or_default();
    let headings = || header.iter().map(|cell| cell.text().filter(|it| !it.starts_with('#')));
    let mut seen = HashSet::new();
    if let Some(twice) = headings().flatten().find(|heading| !seen.insert(loose(heading))) {
        return Err(format!("two columns have the heading `{}`", modpacker_core::shown(twice)));
    }
    if headings().flatten().all(|heading| !heading.contains(char::is_alphabetic)) {
        return Err("it has no row of headings".into());
    }
    let mut place = |heading: &str| {
        let is_word = |part: &str| part.starts_with(char::is_alphabetic);
        let nested = heading.split_once('.');
        let nested = nested.filter(|(group, part)| {
            is_word(group) && is_word(part) && !seen.contains(&loose(group))
        });
        let entry = sample.columns.entry(field_name(nested.map_or(heading, |(group, _)| group)));
        let position = entry.index();
        entry.or_default();
        (position, nested.map(|(_, part)| field_name(part)))
    };
    let places: Vec<_> = headings().map(|heading| heading.map(&mut place)).collect();
    for part in places.iter().flatten().filter_map(|(_, part)| part.as_deref()) {
        check_field_name(part)?;
    }
    for row in rows.filter(|row| !row.iter().map(Node::text).eq(header.iter().map(Node::text))) {
        let is_torn = |cell: &Node| matches!(cell.kind, Kind::Faulty(_));
        if sample.separator.is_some()
            && (filled(row.get(header.len()..).unwrap_or_default()) > 0 || row.iter().any(is_torn))
        {
            return Err(format!("row {} does not match the header", sample.rows + header_at + 2));
        }
        let mut is_filled = false;
        for (value, place) in row.into_iter().zip(&places).filter(|(cell, _)| !cell.is_empty()) {
            let Some((position, part)) = place else { continue };
            add_cell(&mut sample.columns[*position], sample.rows, part.as_deref(), value);
            is_filled = true;
        }
        sample.rows += usize::from(is_filled);
    }
    Ok(Sample { is_grid: true, ..sample })
}

/// The cells of one group in one row become a map.
fn add_cell<'a>(column: &mut Column<'a>, row: usize, part: Option<&str>, value: Node<'a>) {
    let Some(part) = part else { return column.push((row, value)) };
    let member = Member { name: part.to_owned().into(), at: value.span, value };
    match column.last_mut() {
        Some((last, Node { kind: Kind::Map(members), .. })) if *last == row => members.push(member),
        _ => column.push((row, Node { span: member.at, kind: Kind::Map(vec![member]) })),
    }
}

/// `Hit Points` gives `hit_points`, under which the heading is still found.
fn field_name(heading: &str) -> String {
    let name = words(heading).join("_");
    if loose(&name) == loose(heading) { name } else { heading.replace(char::is_control, " ") }
}

fn of_document<'a>(entry: &'a Entry, root: Node<'a>) -> Vec<Sample<'a>> {
    const ABOUT_THE_FILE: [&str; 4] = ["version", "comment", "format", "generator"];
    const ANY_LIST: [&str; 5] = ["data", "rows", "records", "entries", "list"];
    let is_about = |it: &Member| {
        is_annotation(it)
            || it.value.text().is_some() && ABOUT_THE_FILE.contains(&&*loose(&it.name))
    };
    let parts: Vec<_> =
        root.members().unwrap_or_default().iter().filter(|it| !is_about(it)).collect();
    let is_table = |it: &&Member| {
        holds_records(&it.value) || loose(&it.name) == loose(stem(entry)) && is_keyed(&it.value)
    };
    if parts.is_empty() || !parts.iter().all(is_table) {
        return Vec::from_iter(of_records(Sample::new(entry, None), root));
    }
    let sample = |member: &&Member<'a>| {
        let is_nameless = parts.len() == 1 && ANY_LIST.contains(&&*member.name);
        let part = Some(member.name.to_string()).filter(|_| !is_nameless);
        of_records(Sample::new(entry, part), member.value.clone())
    };
    parts.iter().filter_map(sample).collect()
}

/// Whether it maps ids to records, and is not one record whose fields are all groups.
fn is_keyed(node: &Node) -> bool {
    const MANY: usize = 8;
    let members = node.members().unwrap_or_default().iter().filter(|it| !is_annotation(it));
    let Some(records) = members.map(|it| it.value.members()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let has = |record: &[Member], name: &str| record.iter().any(|member| member.name == name);
    let is_shared = |member: &Member| {
        records.iter().filter(|it| has(it, &member.name)).count() * 2 > records.len()
    };
    records.len() > MANY || records.iter().copied().flatten().any(is_shared)
}

fn of_records<'a>(mut sample: Sample<'a>, node: Node<'a>) -> Option<Sample<'a>> {
    let (is_list, is_keyed) = (holds_records(&node), is_keyed(&node));
    match node.kind {
        Kind::List(records) if is_list => records.into_iter().for_each(|it| sample.add_record(it)),
        Kind::Map(members) if is_keyed => {
            for member in members.into_iter().filter(|it| !is_annotation(it)) {
                sample.keys.push(Node::cell(member.name, member.at));
                sample.add_record(member.value);
            }
        }
        Kind::Map(_) => {
            sample.keys.push(Node::cell(stem(sample.entry), node.span));
            sample.is_one_record = true;
            sample.add_record(node);
        }
        _ => return None,
    }
    Some(sample)
}
