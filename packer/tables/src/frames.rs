//! The records of the pictures that atlases hold.

use modpacker_core::schema::FRAMES;
use modpacker_core::{Changes, Context, Frame, Reading, RowWriter, Trimmed};
use modpacker_format::Value;
use modpacker_format::internal::RecordChange;

use crate::checks::Finished;

fn values(frame: &Frame) -> Vec<Value> {
    let Trimmed { size, offset, full_size, pixels, .. } = frame.trimmed;
    let numbers =
        [frame.at, size, offset, full_size].into_iter().flat_map(|(a, b)| [a.into(), b.into()]);
    let paths = [frame.source.as_str().into(), frame.page.as_str().into()];
    paths.into_iter().chain(numbers).chain([format!("{pixels:.16}").into()]).collect()
}

/// `None` unless the game has atlases. A mod's are noted among its `changes`.
pub(super) fn read(context: &Context, changes: &mut Changes) -> Option<Finished> {
    let table = context.schema.tables.get(FRAMES)?;
    let (mut reading, mut rows) = (Reading::default(), RowWriter::new(table));
    for frame in context.frames {
        let Some(source) = context.folder.find(&frame.source) else { continue };
        let values = values(frame);
        rows.push(frame.source.as_str().into(), source.whole(), |field| values.get(field));
    }

    reading.stored = rows.finish();
    if context.below.is_some() {
        for record in &reading.stored {
            let whole = RecordChange::whole(record.fields());
            changes.push((table.name, &record.id, record.span), &whole, Default::default());
        }
    }
    Some(Finished { table: table.name, reading, places: Vec::new(), is_unread: false })
}
