//! The records of the pictures that atlases hold.

use modpacker_format::{Hash, Value};
use modpacker_schemas::FRAMES;
use serde::{Deserialize, Serialize};

use crate::shared::{Context, FileUse, Reading, Row, StoredRecord};

#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    pub source: String,
    pub page: String,
    pub at: (u32, u32),
    pub trimmed: Trimmed,
}

/// What is left of a picture without its transparent borders.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trimmed {
    pub size: (u32, u32),
    pub offset: (u32, u32),
    pub full_size: (u32, u32),
    /// It has 16 bits for each channel.
    pub is_deep: bool,
    pub pixels: Hash,
}

impl Frame {
    pub(super) fn values(&self) -> Vec<Option<Value>> {
        let Trimmed { size, offset, full_size, pixels, .. } = self.trimmed;
        let numbers =
            [self.at, size, offset, full_size].into_iter().flat_map(|(a, b)| [a.into(), b.into()]);
        let paths = [self.source.as_str().into(), self.page.as_str().into()];
        paths.into_iter().chain(numbers).chain([format!("{pixels:.16}").into()]).map(Some).collect()
    }
}

pub(super) fn add(context: &Context, reading: &mut Reading) {
    let Some(table) = context.schema.tables.get(FRAMES) else { return };
    for frame in context.frames {
        let Some(source) = context.folder.find(&frame.source) else { continue };
        let row = Row::new(
            table,
            frame.source.as_str().into(),
            source.whole(),
            &frame.values(),
            &mut Vec::new(),
        );
        reading.stored.push(StoredRecord::of_row(FRAMES, table, row));
        reading.files.push(FileUse::of(source));
    }
}
