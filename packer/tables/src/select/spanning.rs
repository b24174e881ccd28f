//! Records that span several rows of a sheet.

use modpacker_core::rules::REPEATED_FIELD;
use modpacker_core::schema::{ByName, ChangeWord, Field, Severity, Table, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Findings, loose};
use modpacker_format::Value;
use modpacker_format::internal::Operation;

use super::columns::Cells;
use crate::bind::in_cell;

/// Whether `row` has no id, or has that of `first` again, as a merged cell gives it.
pub(super) fn continues(first: &Cells, row: &Cells, table: &Table) -> bool {
    table.id_positions().iter().all(|part| {
        let [first, own] =
            [first, row].map(|cells| cells.of_fields[*part].as_ref().and_then(Node::text));
        own.is_none() || own == first
    })
}

/// The cells of all `rows` as those of one.
pub(super) fn joined<'n>(rows: &'n [Cells], table: &Table, findings: &mut Findings) -> Cells<'n> {
    let mut joiner = Joiner { table, findings };
    let field = |(position, (name, field)): (usize, (&String, _))| {
        let cells = rows.iter().filter_map(|row| row.of_fields[position].as_ref());
        joiner.value(name, Some(field), &Vec::from_iter(cells))
    };
    let of_fields = table.fields.iter().enumerate().map(field).collect();
    let others = by_name(rows.iter().flat_map(|row| &row.others));
    let others = others.into_iter().filter_map(|(name, cells)| joiner.other(name, &cells));
    let translations = rows.iter().flat_map(|row| row.translations.iter().cloned()).collect();
    Cells { of_fields, others: others.collect(), translations }
}

struct Joiner<'a> {
    table: &'a Table,
    findings: &'a mut Findings,
}

impl Joiner<'_> {
    fn value<'n>(
        &mut self,
        name: &str,
        field: Option<&Field>,
        cells: &[&'n Node],
    ) -> Option<Node<'n>> {
        let filled = Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_empty()));
        let Some(&first) = filled.first() else { return cells.first().map(|cell| (*cell).clone()) };
        let types = &self.table.types;
        let field = field.map(|field| types.resolve(field));

        let kind = match field.map(|field| &field.ty) {
            // Each row has one item, or several words or numbers.
            Some(Type::List(list)) if types.resolve(&list.item).ty.is_scalar() => {
                Kind::List(filled.iter().flat_map(|cell| in_cell(cell)).collect())
            }
            Some(Type::List(_)) => Kind::List(filled.into_iter().cloned().collect()),
            _ if first.members().is_some() => {
                Kind::Map(self.members(&filled, |name| types.part(field?, &Value::Null, name)))
            }
            _ => {
                for other in filled.iter().filter(|other| other.text() != first.text()) {
                    let message =
                        format!("this row gives `{name}` another value, and that is no list");
                    let finding = REPEATED_FIELD.at(other.span, message).severity(Severity::Error);
                    let help = "if the row starts a new record, give it an id";
                    self.findings.push(finding.related(first.span, "first given here").help(help));
                }
                return Some(first.clone());
            }
        };
        Some(Node { span: first.span, kind })
    }

    /// The cells under a heading that is no field. Those of `_add.eats` are joined as those of `eats`.
    fn other<'n>(&mut self, name: String, cells: &[&'n Node]) -> Option<Member<'n>> {
        let fields = &self.table.fields;
        let value = match self.table.source.as_ref()?.change_words.get(&*name) {
            Some(ChangeWord::Operation(Operation::Add | Operation::Remove))
                if cells.iter().all(|cell| cell.members().is_some()) =>
            {
                let field = |key: &str| Some(fields.iter().find(|it| loose(it.0) == loose(key))?.1);
                Node { span: cells.first()?.span, kind: Kind::Map(self.members(cells, field)) }
            }
            _ => self.value(&name, None, cells)?,
        };
        Some(Member { name: name.into(), at: value.span, value })
    }

    fn members<'n, 'f>(
        &mut self,
        maps: &[&'n Node],
        field: impl Fn(&str) -> Option<&'f Field>,
    ) -> Vec<Member<'n>> {
        let member = |(name, cells): (String, Vec<_>)| {
            let value = self.value(&name, field(&name), &cells)?;
            Some(Member { name: name.into(), at: value.span, value })
        };
        let all = maps.iter().filter_map(|map| map.members()).flatten();
        by_name(all).into_iter().filter_map(member).collect()
    }
}

fn by_name<'n>(members: impl Iterator<Item = &'n Member<'n>>) -> ByName<Vec<&'n Node<'n>>> {
    let mut by_name = ByName::<Vec<_>>::default();
    for member in members {
        by_name.entry(member.name.to_string()).or_default().push(&member.value);
    }
    by_name
}
