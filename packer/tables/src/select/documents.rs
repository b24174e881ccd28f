//! Where the records stand in a tree. Of two ways to read a map, the one counts that leaves
//! fewer values unread.

use std::borrow::Cow;
use std::cmp::Ordering;

use modpacker_core::rules::UNREAD_ROWS;
use modpacker_core::schema::{ByName, Field, FieldSet, MapLayout, Severity, Table, Type, Types};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Findings, nearest, shown};

use super::part_names;
use super::records::{Form, Records};
use crate::author::Author;
use crate::bind::position_of_old;
use crate::names::{FieldFinder, NameIndex, says_to_skip};

#[derive(Default)]
pub(crate) struct Selection<'n, 'a> {
    /// Each with the positions of the tables that read them.
    pub all: Vec<(Records<'n, 'a>, Vec<usize>)>,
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

/// A file of XML `has_elements`, where a list of one is no list.
pub(crate) fn select<'n, 'a>(
    root: &'n Node<'a>,
    tables: &[&Table],
    has_elements: bool,
) -> Selection<'n, 'a> {
    let types = &tables[0].types;
    let mut selector = Selector { tables, types, has_elements, finder: FieldFinder::default() };
    let (paths, others): (Vec<_>, Vec<_>) =
        (0..tables.len()).partition(|at| !keys(tables[*at]).is_empty());

    let mut selection = Selection::default();
    let paths =
        paths.iter().flat_map(|at| keys(tables[*at]).iter().map(|path| (*at, path.as_str())));
    let rest = selector.follow(root, &Vec::from_iter(paths), &mut selection);
    if selection.all.is_empty() && !others.is_empty() {
        return selector.anywhere(root, &others);
    }
    if root.members().is_none() {
        let all = vec![(Records::of(root, Form::Elsewhere), vec![0])];
        return Selection { all, unread: Vec::new() };
    }

    // Beside the keys that `at` names, the others are a table's, or the fields of one record.
    let (of_one, of_many): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|at| has_one_record(tables[*at]));
    let rest = selector.under_names(rest, &of_many, &mut selection);
    if of_one.is_empty() {
        selection.unread.extend(rest);
    } else if !rest.is_empty() {
        let node = Node { span: root.span, kind: Kind::Map(rest.into_iter().cloned().collect()) };
        selection.all.push((Records { node: Cow::Owned(node), form: Form::One }, of_one));
    }
    selection
}

fn keys(table: &Table) -> &[String] {
    table.source.as_ref().map_or(&[], |source| &source.at)
}

fn layout(table: &Table) -> Option<MapLayout> {
    table.source.as_ref()?.layout
}

fn has_one_record(table: &Table) -> bool {
    matches!(layout(table), Some(MapLayout::Record | MapLayout::Settings))
}

pub(crate) fn whole_field(table: &Table) -> Option<usize> {
    table.source.as_ref()?.value_field
}

struct Selector<'t> {
    tables: &'t [&'t Table],
    types: &'t Types,
    has_elements: bool,
    finder: FieldFinder,
}

impl Selector<'_> {
    fn is_field(&mut self, member: &Member, table: &Table) -> bool {
        self.finder.find(&table.fields, &member.name).is_some()
            || position_of_old(&table.fields, &member.name).is_some()
            || table.source.as_ref().is_some_and(|source| source.is_about_record(&member.name))
    }

    /// Selects what `paths` lead to from `node`, each for its table. Gives the members that none starts with.
    fn follow<'n, 'a>(
        &mut self,
        node: &'n Node<'a>,
        paths: &[(usize, &str)],
        selection: &mut Selection<'n, 'a>,
    ) -> Vec<&'n Member<'a>> {
        let mut rest = Vec::new();
        for member in node.members().unwrap_or_default() {
            let (mut is_taken, mut onward) = (false, Vec::new());
            for &(table, path) in paths {
                match path.strip_prefix(&*member.name) {
                    Some("") => {
                        is_taken = true;
                        selection.add(self.records(&member.value, self.tables[table]), table);
                    }
                    Some(more) => onward.extend(more.strip_prefix('.').map(|more| (table, more))),
                    None => {}
                }
            }

            if !onward.is_empty() && member.value.members().is_some() {
                let beside = self.follow(&member.value, &onward, selection);
                if !is_taken {
                    selection.unread.extend(beside);
                }
            } else if !is_taken && !says_to_skip(&member.name) {
                rest.push(member);
            }
        }
        rest
    }

    /// For `tables` that do not say where their records are.
    fn anywhere<'n, 'a>(&mut self, root: &'n Node<'a>, tables: &[usize]) -> Selection<'n, 'a> {
        let mut under_names = Selection::default();
        if let Some(members) = root.members() {
            under_names.unread =
                self.under_names(members.iter().collect(), tables, &mut under_names);
        }
        if tables.len() > 1 && !under_names.all.is_empty() {
            return under_names;
        }

        let mut whole = Selection::default();
        for &table in tables {
            let (records, beside) = self.whole_file(root, self.tables[table]);
            whole.add(records, table);
            whole.unread = beside;
        }
        if under_names.all.is_empty() {
            return whole;
        }

        // The key that is the table's name may just as well be an id, or a field.
        let table = self.tables[tables[0]];
        let lost = self.lost_in_selection(&under_names, table);
        if lost == 0 {
            return under_names;
        }

        let has_field_beside = under_names.unread.iter().any(|it| self.is_field(it, table));
        match lost.cmp(&self.lost_in_selection(&whole, table)) {
            Ordering::Less => under_names,
            Ordering::Equal if !has_field_beside => under_names,
            _ => whole,
        }
    }

    /// Selects the `members` that have the name of one of `tables`. Gives the others.
    fn under_names<'n, 'a>(
        &mut self,
        members: Vec<&'n Member<'a>>,
        tables: &[usize],
        selection: &mut Selection<'n, 'a>,
    ) -> Vec<&'n Member<'a>> {
        let mut readers = ByName::<Vec<usize>>::default();
        for &table in tables {
            for name in part_names(self.tables[table]) {
                readers.entry(name.into()).or_default().push(table);
            }
        }
        let names = NameIndex::of(readers.keys().map(String::as_str));

        let mut rest = Vec::new();
        for member in members {
            match names.find(&member.name) {
                Some(name) if !member.value.is_scalar() => {
                    for &table in &readers[name] {
                        selection.add(self.records(&member.value, self.tables[table]), table);
                    }
                }
                _ if says_to_skip(&member.name) => {}
                _ => rest.push(member),
            }
        }
        rest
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
            && whole_field(table).is_none()
            && !members().any(|member| self.is_field(member, table))
        {
            let beside = members().filter(|member| !std::ptr::eq(*member, only));
            return (self.records(&only.value, table), beside.collect());
        }
        (self.records(root, table), Vec::new())
    }

    fn records<'n, 'a>(&mut self, node: &'n Node<'a>, table: &Table) -> Records<'n, 'a> {
        let (is_whole, has_one_record) = (whole_field(table).is_some(), has_one_record(table));
        let members = match &node.content().kind {
            _ if is_whole && has_one_record => return Records::of(node, Form::One),
            Kind::List(_) | Kind::LongList(_) | Kind::Empty => {
                return Records::of(node.content(), Form::List);
            }
            Kind::Map(members) => members,
            _ => return Records::of(node, Form::One),
        };
        if has_one_record {
            return Records::of(node, Form::One);
        }
        if is_whole || layout(table) == Some(MapLayout::ById) {
            return Records::of(node, Form::ById);
        }

        let as_fields: Vec<_> = members.iter().filter(|it| self.is_field(it, table)).collect();
        if self.has_elements
            && as_fields.is_empty()
            && let [only] = &members[..]
        {
            return Records::of(&only.value, Form::List);
        }
        Records::of(node, self.form(node, &as_fields, table))
    }

    /// Whether a map is one record or several, given its members that are fields.
    fn form(&mut self, node: &Node, as_fields: &[&Member], table: &Table) -> Form {
        if as_fields.is_empty() {
            return Form::ById;
        }
        if as_fields.iter().any(|member| member.value.members().is_none()) {
            return Form::One;
        }

        let lost = self.lost_in_records(&Records::of(node, Form::One), table);
        match lost.cmp(&self.lost_in_records(&Records::of(node, Form::ById), table)) {
            Ordering::Less => Form::One,
            Ordering::Equal if lost < count_values(node) => Form::Ambiguous,
            // Nothing fits either way, which the findings will show.
            Ordering::Equal if node.members().is_some_and(|all| all.len() == as_fields.len()) => {
                Form::One
            }
            _ => Form::ById,
        }
    }

    fn lost_in_selection(&mut self, selection: &Selection, table: &Table) -> usize {
        let beside: usize = selection.unread.iter().map(|member| count_values(&member.value)).sum();
        let within = selection.all.iter().map(|(records, _)| self.lost_in_records(records, table));
        beside + within.sum::<usize>()
    }

    fn lost_in_records(&mut self, Records { node, form }: &Records, table: &Table) -> usize {
        let mut lost = |record: &Node| match whole_field(table) {
            Some(field) => self.lost_in_value(record, &table.fields[field]),
            None => self.lost_in_record(record, &table.fields),
        };
        match form {
            Form::List => node.each_item().map(|it| lost(&it)).sum(),
            Form::ById => {
                let records =
                    node.members().unwrap_or_default().iter().filter(|it| !is_comment(it));
                records.map(|member| lost(&member.value)).sum()
            }
            _ => lost(node),
        }
    }

    /// How many of its values would end in no field.
    fn lost_in_record(&mut self, node: &Node, fields: &FieldSet) -> usize {
        let Some(members) = node.members() else { return count_values(node) };
        let lost = |member: &Member| match self.finder.find(fields, &member.name) {
            Some(position) => self.lost_in_value(&member.value, &fields[position]),
            None if says_to_skip(&member.name) => 0,
            None => count_values(&member.value),
        };
        members.iter().map(lost).sum()
    }

    fn lost_in_value(&mut self, node: &Node, field: &Field) -> usize {
        match &self.types.resolve(field).ty {
            _ if node.is_empty() => 0,
            Type::List(list) if node.is_list() || !self.types.resolve(&list.item).is_list() => {
                node.each_item().map(|it| self.lost_in_value(&it, &list.item)).sum()
            }
            Type::Group(fields) => self.lost_in_record(node, fields),
            Type::Data | Type::Map(_) | Type::Tuple(_) | Type::Either(_) | Type::Union(_) => 0,
            Type::Range(_) if node.is_list() || node.get("min").is_some() => 0,
            _ if node.is_scalar() => 0,
            _ => count_values(node),
        }
    }
}

/// An empty list or map counts as one.
pub(crate) fn count_values(node: &Node) -> usize {
    let node = node.content();
    let count = match &node.kind {
        _ if node.is_list() => node.each_item().map(|item| count_values(&item)).sum(),
        Kind::Map(members) => members.iter().map(|member| count_values(&member.value)).sum(),
        _ => 1,
    };
    usize::max(count, 1)
}

impl<'n, 'a> Selection<'n, 'a> {
    fn add(&mut self, records: Records<'n, 'a>, table: usize) {
        let is_same = |other: &Records| {
            std::ptr::eq(&*other.node, &*records.node) && other.form == records.form
        };
        match self.all.last_mut() {
            Some((last, tables)) if is_same(last) => tables.push(table),
            _ => self.all.push((records, vec![table])),
        }
    }

    pub(crate) fn report_unread(&self, tables: &[&Table], author: Author, findings: &mut Findings) {
        /// Looking for a near name costs as much as the file has tables.
        const MOST_SUGGESTIONS: usize = 100;
        let names: Vec<_> = tables.iter().flat_map(|table| part_names(table)).collect();
        let help = author.advice(
            "list it under a table's `at` in the game file, or start it with `#` to skip it",
            "remove it, or start it with `#` to skip it",
        );

        for (count, Member { name, at, value }) in self.unread.iter().enumerate() {
            let message =
                format!("`{}` is not a table of this file, and was not read", shown(name));
            let severity = if value.is_scalar() { Severity::Note } else { Severity::Warning };
            let finding = UNREAD_ROWS.at(*at, message).severity(severity);

            let meant =
                if count < MOST_SUGGESTIONS { nearest(name, names.iter().copied()) } else { None };
            findings.push(match meant {
                Some(_) => finding.suggest(meant),
                None => finding.help(help),
            });
        }
    }
}
