//! What is noted of a record's texts while it is read: their places, and a sheet's translations.

use modpacker_core::schema::{Field, Table, Type};
use modpacker_core::tree::Node;
use modpacker_core::{Name, SheetTranslation, Texts};
use modpacker_format::Value;

use crate::bind::{Binder, Bound, Path, Slot};
use crate::finish::BoundRecord;

/// A cell of a column such as `name.de`.
#[derive(Clone)]
pub(crate) struct TranslatedCell<'a> {
    pub field: &'a str,
    pub language: &'a str,
    pub cell: Node<'a>,
}

pub(crate) struct TextPlaces {
    table: &'static str,
    /// Of the table's fields that hold texts.
    positions: Vec<usize>,
    /// The type of a translation. The source's pattern is not for other languages.
    any_text: Field,
}

pub(super) fn is_text_or_key(field: &&Field) -> bool {
    field.translate || !field.msgid.is_empty()
}

impl TextPlaces {
    pub(crate) fn of(table: &Table) -> Self {
        let has_texts =
            |at: &usize| table.types.within([&table.fields[*at]]).iter().any(is_text_or_key);
        Self {
            table: table.name,
            positions: (0..table.fields.len()).filter(has_texts).collect(),
            any_text: Field { ty: Type::Text, ..Field::default() },
        }
    }

    pub(crate) fn note(
        &self,
        record: &BoundRecord,
        translations: &[TranslatedCell],
        binder: &mut Binder,
        texts: &mut Texts,
    ) {
        for &position in &self.positions {
            if let (Bound::Value(_), Some(at)) = record.fields[position] {
                texts.fields.push((record.span, position, at));
            }
        }

        for TranslatedCell { field, language, cell } in translations {
            let slot = Slot { name: Path::Field(field), field: &self.any_text };
            if let Bound::Value(Value::Text(text)) = binder.field(slot, cell) {
                texts.in_sheets.push(SheetTranslation {
                    table: self.table,
                    record: record.span,
                    id: Name::default(),
                    field: Name::from(*field),
                    language: Name::from(*language),
                    text,
                    at: cell.span,
                });
            }
        }
    }
}
