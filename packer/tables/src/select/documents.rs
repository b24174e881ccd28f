//! Where the records stand in JSON and TOML. Of two ways to read a map, the one counts that leaves
//! fewer values unread.

use std::cmp::Ordering;

use modpacker_core::rules::{UNCLEAR_VALUE, UNREAD_ROWS};
use modpacker_core::schema::{ByName, FieldSet, MapLayout, Severity, Table, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Entry, Findings, a, nearest, shown};

use super::part_names;
use crate::names::{FieldFinder, Names, says_to_skip};
use crate::parse::RepeatedKeys;
use crate::rows::{PastLimit, RowBuilder};

#[derive(Clone, Copy)]
pub(crate) enum Records<'n, 'a> {
    List(&'n Node<'a>),
    ById(&'n [Member<'a>]),
    One(&'n Node<'a>),
    /// It reads as well as one record as it does as records by id.
    Ambiguous(&'n Node<'a>),
}

pub(crate) struct Selection<'n, 'a> {
    /// For each of the file's tables.
    pub of_tables: Vec<Vec<Records<'n, 'a>>>,
    /// What stands beside the records.
    unread: Vec<&'n Member<'a>>,
}

/// In a map from ids to records, `#1` may be an id.
pub(crate) fn is_comment(member: &Member) -> bool {
    member.name == "$schema" || says_to_skip(&member.name) && member.value.members().is_none()
}

/// Whether it is a list of maps, which may have gaps.
pub(crate) fn holds_records(node: &Node) -> bool {
    let mut items = node.each_item().filter(|it| !it.is_empty()).peekable();
    node.is_list() && items.peek().is_some() && items.all(|item| item.members().is_some())
}

pub(crate) fn select<'n, 'a>(root: &'n Node<'a>, tables: &[&Table]) -> Selection<'n, 'a> {
    let mut selector = Selector::default();
    let under_names = selector.under_names(root, tables);
    if tables.len() > 1
        && let Some(selection) = under_names
    {
        return selection;
    }

    let mut whole = Selection { of_tables: Vec::new(), unread: Vec::new() };
    for table in tables {
        let (records, beside) = selector.whole_file(root, table);
        whole.of_tables.push(vec![records]);
        whole.unread = beside;
    }

    // The key that is the table's name may just as well be an id, or a field.
    let Some(under_names) = under_names else { return whole };
    let fields = &tables[0].fields;
    let lost = selector.lost_in_selection(&under_names, fields);
    if lost == 0 {
        return under_names;
    }

    let has_field_beside = under_names.unread.iter().any(|it| selector.is_field(it, fields));
    match lost.cmp(&selector.lost_in_selection(&whole, fields)) {
        Ordering::Less => under_names,
        Ordering::Equal if !has_field_beside => under_names,
        _ => whole,
    }
}

#[derive(Default)]
struct Selector {
    finder: FieldFinder,
}

impl Selector {
    fn is_field(&mut self, member: &Member, fields: &FieldSet) -> bool {
        self.finder.find(fields, &member.name).is_some()
    }

    /// `None` if no key of `root` is a table's name.
    fn under_names<'n, 'a>(
        &mut self,
        root: &'n Node<'a>,
        tables: &[&Table],
    ) -> Option<Selection<'n, 'a>> {
        let mut readers = ByName::<Vec<usize>>::default();
        for (position, table) in tables.iter().enumerate() {
            for name in part_names(table) {
                readers.entry(name.into()).or_default().push(position);
            }
        }
        let names = Names::of(readers.keys().map(String::as_str));

        let mut selection =
            Selection { of_tables: vec![Vec::new(); tables.len()], unread: Vec::new() };
        for member in root.members()? {
            match names.find(&member.name) {
                Some(name) if !member.value.is_scalar() => {
                    for &table in &readers[name] {
                        selection.of_tables[table].push(self.records(&member.value, tables[table]));
                    }
                }
                _ if says_to_skip(&member.name) => {}
                _ => selection.unread.push(member),
            }
        }
        selection.of_tables.iter().any(|records| !records.is_empty()).then_some(selection)
    }

    /// Also gives what stands beside the records.
    fn whole_file<'n, 'a>(
        &mut self,
        root: &'n Node<'a>,
        table: &Table,
    ) -> (Records<'n, 'a>, Vec<&'n Member<'a>>) {
        let members =
            || root.members().unwrap_or_default().iter().filter(|it| !says_to_skip(&it.name));

        // One list of records, under a name that is not the table's.
        let mut lists = members().filter(|member| holds_records(&member.value));
        if let (Some(only), None) = (lists.next(), lists.next())
            && !members().any(|member| self.is_field(member, &table.fields))
        {
            let beside = members().filter(|member| !std::ptr::eq(*member, only));
            return (self.records(&only.value, table), beside.collect());
        }
        (self.records(root, table), Vec::new())
    }

    fn records<'n, 'a>(&mut self, node: &'n Node<'a>, table: &Table) -> Records<'n, 'a> {
        let members = match &node.kind {
            Kind::List(_) | Kind::LongList(_) => return Records::List(node),
            Kind::Map(members) => members,
            _ => return Records::One(node),
        };
        let (one, by_id, fields) = (Records::One(node), Records::ById(members), &table.fields);
        match table.source.as_ref().and_then(|source| source.layout) {
            Some(MapLayout::Record) => return one,
            Some(MapLayout::ById) => return by_id,
            None => {}
        }

        let as_fields: Vec<_> = members.iter().filter(|it| self.is_field(it, fields)).collect();
        if as_fields.is_empty() {
            return by_id;
        }
        if as_fields.iter().any(|member| member.value.members().is_none()) {
            return one;
        }

        let lost = self.lost_in_records(one, fields);
        match lost.cmp(&self.lost_in_records(by_id, fields)) {
            Ordering::Less => one,
            Ordering::Equal if lost < count_values(node) => Records::Ambiguous(node),
            // Nothing fits either way, which the findings will show.
            Ordering::Equal if as_fields.len() == members.len() => one,
            _ => by_id,
        }
    }

    fn lost_in_selection(&mut self, selection: &Selection, fields: &FieldSet) -> usize {
        let beside: usize = selection.unread.iter().map(|member| count_values(&member.value)).sum();
        let within = selection.of_tables[0].iter().map(|it| self.lost_in_records(*it, fields));
        beside + within.sum::<usize>()
    }

    fn lost_in_records(&mut self, records: Records, fields: &FieldSet) -> usize {
        match records {
            Records::List(list) => {
                list.each_item().map(|it| self.lost_in_record(&it, fields)).sum()
            }
            Records::ById(members) => {
                let records = members.iter().filter(|member| !is_comment(member));
                records.map(|member| self.lost_in_record(&member.value, fields)).sum()
            }
            Records::One(node) | Records::Ambiguous(node) => self.lost_in_record(node, fields),
        }
    }

    /// How many of its values would end in no field.
    fn lost_in_record(&mut self, node: &Node, fields: &FieldSet) -> usize {
        let Some(members) = node.members() else { return count_values(node) };
        let lost = |member: &Member| match self.finder.find(fields, &member.name) {
            Some(position) => self.lost_in_value(&member.value, &fields[position].ty),
            None if says_to_skip(&member.name) => 0,
            None => count_values(&member.value),
        };
        members.iter().map(lost).sum()
    }

    fn lost_in_value(&mut self, node: &Node, ty: &Type) -> usize {
        match ty {
            _ if node.is_empty() => 0,
            Type::List(list) => {
                node.each_item().map(|it| self.lost_in_value(&it, &list.item)).sum()
            }
            Type::Group(fields) => self.lost_in_record(node, fields),
            Type::Data => 0,
            Type::Range(_) if node.is_list() || node.get("min").is_some() => 0,
            _ if node.is_scalar() => 0,
            _ => count_values(node),
        }
    }
}

/// An empty list or map counts as one.
fn count_values(node: &Node) -> usize {
    let count = match &node.kind {
        _ if node.is_list() => node.each_item().map(|item| count_values(&item)).sum(),
        Kind::Map(members) => members.iter().map(|member| count_values(&member.value)).sum(),
        _ => 1,
    };
    usize::max(count, 1)
}

impl Selection<'_, '_> {
    pub(crate) fn report_unread(&self, tables: &[&Table], findings: &mut Findings) {
        /// Looking for a near name costs as much as the file has tables.
        const MOST_SUGGESTIONS: usize = 100;
        let names: Vec<_> = tables.iter().flat_map(|table| part_names(table)).collect();
        for (count, Member { name, at, value }) in self.unread.iter().enumerate() {
            let message =
                format!("`{}` is not a table of this file, and was not read", shown(name));
            let severity = if value.is_scalar() { Severity::Note } else { Severity::Warning };
            let finding = UNREAD_ROWS.at(*at, message).severity(severity);

            let meant =
                if count < MOST_SUGGESTIONS { nearest(name, names.iter().copied()) } else { None };
            findings.push(match meant {
                Some(_) => finding.suggest(meant),
                None => finding.help("list it under the table's `sheet` in the game file, or start it with `#` to skip it"),
            });
        }
    }
}

impl Records<'_, '_> {
    pub(crate) fn read(
        self,
        entry: &Entry,
        repeated: &RepeatedKeys,
        builder: &mut RowBuilder,
    ) -> Result<(), PastLimit> {
        let table = builder.table;
        match self {
            Self::List(list) => read_list(list, builder),
            Self::ById(members) => {
                for Member { name, at, value } in members.iter().filter(|it| !is_comment(it)) {
                    builder.record(value, Some(&Node::cell(&**name, *at)))?;
                    builder.spelt_again(name, repeated.others(*at));
                }
                Ok(())
            }
            // A file for each record is named after it.
            Self::One(record) if table.id_field().is_some() => {
                builder.record(record, Some(&Node::cell(entry.stem(), entry.id.whole())))
            }
            Self::One(record) => builder.record(record, None),
            Self::Ambiguous(node) => {
                let at = node.members().and_then(<[_]>::first).map_or(node.span, |first| first.at);
                let message =
                    format!("this key may be a field of {}, or the id of one", a(&table.noun));
                let help =
                    "give the table `layout = \"record\"` or `layout = \"by_id\"` in the game file";
                builder
                    .findings()
                    .push(UNCLEAR_VALUE.at(at, message).severity(Severity::Error).help(help));
                builder.mark_unread();
                Ok(())
            }
        }
    }
}

fn read_list(list: &Node, builder: &mut RowBuilder) -> Result<(), PastLimit> {
    let (mut gap, mut moves_rows) = (None, false);
    for (position, item) in list.each_item().enumerate() {
        if !item.is_empty() {
            moves_rows |= gap.is_some();
            builder.record(&item, None)?;
        } else if position > 0 && !moves_rows {
            // Rows are numbered from 1, so a null at the start leaves each its position as its number.
            gap = Some(item.span);
        }
    }

    if let Some(gap) = gap
        && moves_rows
        && builder.table.id_positions().is_empty()
    {
        let finding = UNCLEAR_VALUE.at(gap, "null gets no number, so the records after it move up");
        builder.findings().push(finding.help("remove it, or give the table an `id`"));
    }
    Ok(())
}
