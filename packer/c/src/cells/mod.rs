//! A table as one run of cells, in the order that generated C# and TypeScript read them.
//!
//! Games commit that code, so the order never changes. `writer.rs` has it.

mod writer;

use std::ffi::c_char;
use std::mem::MaybeUninit;

use modpacker_format::internal::LayersExt;

use self::writer::{Buffers, Writer};
use crate::boundary::{give, text};
use crate::error::Error;
use crate::layers::{Layers, current};

/// A table for generated code. Free it with `modpacker_cells_free`.
pub struct Cells(Buffers);

/// The arrays of a table's cells. Only modpacker's own bindings know what they mean.
#[repr(C)]
pub struct CellArrays {
    /// What each cell is.
    pub kinds: *const u8,
    /// What each holds.
    pub contents: *const i64,
    /// Of the cells.
    pub count: usize,
    /// All texts as one, in UTF-8.
    pub text: *const u8,
    /// In bytes.
    pub length: usize,
}

/// Reads a table for generated code, which gives the shape that it expects, and says whether its
/// ids may be numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_cells(
    layers: Option<&Layers>,
    table: *const c_char,
    shape: *const c_char,
    has_number_ids: bool,
    cells: Option<&mut MaybeUninit<Option<Box<Cells>>>>,
) -> Option<Box<Error>> {
    give(cells, || {
        // SAFETY: the header's rule for texts.
        let (layers, table, shape) = unsafe { (current(layers)?, text(table)?, text(shape)?) };
        let Some(expected) = layers.expect(table, shape)? else {
            return Ok(Cells(Buffers::without_records()));
        };

        let given = layers.shape_in_use()?;
        let mut writer = Writer::new(table, [&expected, &given[table]], has_number_ids);
        layers.each_row(table, &mut |id, fields| writer.record(id, fields))?;
        Ok(Cells(writer.finish()))
    })
}

/// Fills `arrays`, which the cells still own.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_cells_arrays(
    cells: Option<&Cells>,
    arrays: Option<&mut MaybeUninit<CellArrays>>,
) {
    let Some((Cells(Buffers { kinds, contents, text, .. }), arrays)) = cells.zip(arrays) else {
        return;
    };
    arrays.write(CellArrays {
        kinds: kinds.as_ptr().cast(),
        contents: contents.as_ptr(),
        count: kinds.len(),
        text: text.as_ptr(),
        length: text.len(),
    });
}

/// Frees the cells.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_cells_free(cells: Option<Box<Cells>>) {
    drop(cells);
}
