//! Records that span several rows of a sheet.

use modpacker_core::Findings;
use modpacker_core::rules::REPEATED_FIELD;
use modpacker_core::schema::{ByName, Field, Severity, Table, Type};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_format::Value;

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
    Cells { of_fields, others: joiner.members(None, rows.iter().flat_map(|row| &row.others)) }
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
        let field = field.map(|field| self.table.types.resolve(field));

        let kind = match field.map(|field| &field.ty) {
            // Each row has one item, or several words or numbers.
            Some(Type::List(list)) if self.table.types.resolve(&list.item).ty.is_scalar() => {
                Kind::List(filled.iter().flat_map(|cell| in_cell(cell)).collect())
            }
            Some(Type::List(_)) => Kind::List(filled.into_iter().cloned().collect()),
            _ if first.members().is_some() => Kind::Map(
                self.members(field, filled.iter().filter_map(|it| it.members()).flatten()),
            ),
            _ => {
                for other in filled.iter().filter(|other| other.text() != first.text()) {
                    let finding = REPEATED_FIELD.at(
                        other.span,
                        format!("this row gives `{name}` another value, and that is no list"),
                    );
                    let help = "if the row starts a new record, give it an id";
                    self.findings.push(
                        finding
                            .related(first.span, "first given here")
                            .severity(Severity::Error)
                            .help(help),
                    );
                }
                return Some(first.clone());
            }
        };
        Some(Node { span: first.span, kind })
    }

    fn members<'n>(
        &mut self,
        whole: Option<&Field>,
        all: impl Iterator<Item = &'n Member<'n>>,
    ) -> Vec<Member<'n>> {
        let mut by_name = ByName::<Vec<_>>::default();
        for member in all {
            by_name.entry(member.name.to_string()).or_default().push(&member.value);
        }

        let member = |(name, cells): (String, Vec<_>)| {
            let field = whole.and_then(|whole| self.table.types.part(whole, &Value::Null, &name));
            let value = self.value(&name, field, &cells)?;
            Some(Member { name: name.into(), at: value.span, value })
        };
        by_name.into_iter().filter_map(member).collect()
    }
}
