//! Streams the files in the packs.

use std::ffi::c_char;
use std::io::Read;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use modpacker_format::internal::cause_of_io;

use crate::boundary::{give, guard, required, text};
use crate::error::Error;
use crate::layers::{Layers, current};

/// A file that is being read. Free it with `modpacker_file_close`.
pub struct File {
    size: u64,
    stream: Mutex<Box<dyn Read + Send>>,
}

/// Opens a file of the last pack that has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_file_open(
    layers: Option<&Layers>,
    path: *const c_char,
    file: Option<&mut MaybeUninit<Option<Box<File>>>>,
) -> Option<Box<Error>> {
    give(file, || {
        // SAFETY: the header's rule for texts.
        let (layers, path) = (current(layers)?, unsafe { text(path)? });
        let stream = Box::new(layers.open_file(path)?);
        Ok(File { size: layers.file_size(path)?, stream: Mutex::new(stream) })
    })
}

/// How many bytes the whole file has.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_file_size(file: Option<&File>) -> u64 {
    file.map_or(0, |file| file.size)
}

/// Fills `buffer` with the next bytes, and gives their count, which is less than `size` only at the
/// end. Damage gives an error in place of the last bytes: then throw away what you have read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_file_read(
    file: Option<&File>,
    buffer: *mut u8,
    size: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Option<Box<Error>> {
    guard(|| {
        let count = required(count)?.write(0);
        let mut stream = required(file)?.stream.lock().map_err(|_| Error::internal())?;
        if size == 0 {
            return Ok(());
        }

        let buffer = required(std::ptr::NonNull::new(buffer))?;
        // SAFETY: by the header's rule it has room for `size` bytes, which are set before Rust sees them.
        let buffer = unsafe {
            buffer.write_bytes(0, size);
            std::slice::from_raw_parts_mut(buffer.as_ptr(), size)
        };

        let mut filled = 0;
        while let more @ 1.. = stream.read(&mut buffer[filled..]).map_err(cause_of_io)? {
            filled += more;
        }
        *count = filled;
        Ok(())
    })
}

/// Frees a file.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_file_close(file: Option<Box<File>>) {
    drop(file);
}
