//! The records of the pictures that atlases hold.

use modpacker_core::schema::FRAMES;
use modpacker_core::{Context, FileUse, Frame, Reading, Row, StoredRecord, Trimmed};
use modpacker_format::Value;
use modpacker_format::internal::RecordChange;

fn values(frame: &Frame) -> Vec<Option<Value>> {
    let Trimmed { size, offset, full_size, pixels, .. } = frame.trimmed;
    let numbers =
        [frame.at, size, offset, full_size].into_iter().flat_map(|(a, b)| [a.into(), b.into()]);
    let paths = [frame.source.as_str().into(), frame.page.as_str().into()];
    paths.into_iter().chain(numbers).chain([format!("{pixels:.16}").into()]).map(Some).collect()
}

pub(super) fn add(context: &Context, reading: &mut Reading) {
    let Some(table) = context.schema.tables.get(FRAMES) else { return };
    for frame in context.frames {
        let Some(source) = context.folder.find(&frame.source) else { continue };
        let row = Row::new(
            table,
            frame.source.as_str().into(),
            source.whole(),
            &values(frame),
            &mut Vec::new(),
        );
        let record = StoredRecord::of_row(table, row);
        if context.below.is_some() {
            let whole = RecordChange::whole(record.fields());
            reading.changes.push((table.name, &record.id, record.span), &whole, Default::default());
        }
        reading.stored.push(record);
        reading.files.push(FileUse::of(source));
    }
}
