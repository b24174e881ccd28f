//! Hands the records that were selected in a tree to their tables.

use std::borrow::Cow;

use foldhash::HashSet;
use modpacker_core::rules::{UNCLEAR_VALUE, UNREAD_ROWS};
use modpacker_core::schema::Severity;
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Entry, one_of, with_article};

use super::documents::is_comment;
use super::kinds::{is_of, unmatched};
use crate::builders::Builders;
use crate::parse::RepeatedKeys;
use crate::rows::PastLimit;

pub(crate) struct Records<'n, 'a> {
    pub node: Cow<'n, Node<'a>>,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    List,
    ById,
    One,
    /// It reads as well as one record as it does as records by id.
    Ambiguous,
    /// It has no keys, and the game file says under which the records are.
    Elsewhere,
}

/// Takes records to some of a file's tables.
pub(crate) struct RecordDispatcher<'r, 'a> {
    pub entry: &'r Entry,
    pub repeated: &'r RepeatedKeys,
    /// Positions among the file's tables.
    pub tables: &'r [usize],
    pub builders: &'r mut Builders<'a>,
    /// What has been said of records that no table takes.
    pub reported: HashSet<String>,
}

impl<'n, 'a> Records<'n, 'a> {
    pub(crate) fn of(node: &'n Node<'a>, form: Form) -> Self {
        Self { node: Cow::Borrowed(node), form }
    }
}

impl RecordDispatcher<'_, '_> {
    pub(crate) fn read(&mut self, Records { node, form }: &Records) -> Result<(), PastLimit> {
        let (table, author) = (self.builders.tables[self.tables[0]], self.builders.author);
        let finding = match form {
            Form::List => return self.list(node),
            Form::One => return self.record(node, None, true),
            Form::ById => {
                let mut members =
                    node.members().unwrap_or_default().iter().filter(|it| !is_comment(it));
                return members.try_for_each(|it| self.record(&it.value, Some(it), false));
            }
            Form::Ambiguous => {
                let at = node.members().and_then(<[_]>::first).map_or(node.span, |first| first.at);
                let message = format!(
                    "this key may be a field of {}, or the id of one",
                    with_article(&table.noun)
                );
                let help = author.advice(
                    "give the table `layout = \"record\"` or `layout = \"by_id\"` in the game file",
                    "write the records as a list",
                );
                UNCLEAR_VALUE.at(at, message).severity(Severity::Error).help(help)
            }
            Form::Elsewhere => {
                let keys = one_of(table.source.iter().flat_map(|source| &source.at));
                let finding = UNREAD_ROWS
                    .at(node.head(), format!("this does not stand under {keys}, and was not read"));
                finding.help(author.advice(
                    "put it under that key, or change the table's `at` in the game file",
                    "put it under that key",
                ))
            }
        };

        self.builders.get(self.tables[0]).findings().push(finding);
        self.tables.iter().for_each(|table| self.builders.get(*table).mark_unread());
        Ok(())
    }

    /// It stands `under` a key, or `is_alone` in its file and may have its id from that, or neither.
    fn record(
        &mut self,
        node: &Node,
        under: Option<&Member>,
        is_alone: bool,
    ) -> Result<(), PastLimit> {
        let mut is_taken = false;
        for &position in self.tables {
            let table = self.builders.tables[position];
            if !is_of(table, |key| node.get(key)) {
                continue;
            }

            is_taken = true;
            let builder = self.builders.get(position);
            let is_named = is_alone && table.id_field().is_some() && !builder.table.is_settings();
            let key = match under {
                Some(Member { name, at, .. }) => Some(Node::cell(&**name, *at)),
                None if is_named => Some(Node::cell(self.entry.stem(), self.entry.id.whole())),
                None => None,
            };
            builder.record(node, key.as_ref())?;
            if let Some(Member { name, at, .. }) = under {
                builder.spelt_again(name, self.repeated.others(*at));
            }
        }

        if !is_taken {
            self.report_unmatched(node);
        }
        Ok(())
    }

    /// Once for each kind in the file.
    fn report_unmatched(&mut self, node: &Node) {
        let tables = Vec::from_iter(self.tables.iter().map(|at| self.builders.tables[*at]));
        let keys =
            Vec::from_iter(node.members().unwrap_or_default().iter().map(|it| (&*it.name, it.at)));
        let finding =
            unmatched(&tables, |key| node.get(key), &keys, node.head(), self.builders.author);

        // After a slip, the record's id is not also unknown.
        if finding.meant.is_some() {
            for (position, table) in self.tables.iter().zip(tables) {
                let id =
                    table.id_positions().first().and_then(|id| node.get(&table.fields.keys()[*id]));
                self.builders.get(*position).lose(id.map_or(&[], Node::one_or_many));
            }
        }
        if finding.meant.is_some() || self.reported.insert(finding.message.clone()) {
            self.builders.findings.push(finding);
        }
    }

    fn list(&mut self, list: &Node) -> Result<(), PastLimit> {
        let (mut gap, mut moves_rows) = (None, false);
        for (position, item) in list.each_item().enumerate() {
            if !item.is_null() {
                moves_rows |= gap.is_some();
                self.record(&item, None, false)?;
            } else if position > 0 && !moves_rows {
                // Rows are numbered from 1, so a null at the start leaves each its position as its number.
                gap = Some(item.span);
            }
        }

        let has_numbers =
            self.tables.iter().any(|at| self.builders.tables[*at].id_positions().is_empty());
        if moves_rows
            && has_numbers
            && let Some(gap) = gap
        {
            let finding =
                UNCLEAR_VALUE.at(gap, "null gets no number, so the records after it move up");
            self.builders.findings.push(finding.help("remove it, or give the table an `id`"));
        }
        Ok(())
    }
}
