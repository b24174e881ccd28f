//! In WebAssembly, JavaScript has the files. So a pack is read in pieces, and never copied whole.

use std::alloc::Layout;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_format::internal::{Files, Opener, Shared, is_pack_name};

pub(crate) const OPENER: Opener = Opener { files: &Host, starts_threads: false };

/// What `open` and `list` give for a path that does not exist. Any other failure is -2.
const MISSING: i32 = -1;

// `packer/npm/src/host.ts` has these. None keeps a pointer, or writes past `size`.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn open(path: *const u8, size: usize) -> i32;
    /// Gives a file that has the paths in a folder, each with a zero byte after it.
    fn list(path: *const u8, size: usize) -> i32;
    safe fn size(file: i32) -> f64;
    fn read(file: i32, buffer: *mut u8, size: usize, position: f64) -> i32;
    safe fn close(file: i32);
    /// Writes why the last call has failed, and gives the length of that.
    fn cause(buffer: *mut u8, size: usize) -> usize;
}

struct Host;

struct HostFile(i32);

impl Drop for HostFile {
    fn drop(&mut self) {
        close(self.0);
    }
}

fn checked(outcome: i32) -> io::Result<i32> {
    match outcome {
        0.. => Ok(outcome),
        MISSING => Err(io::ErrorKind::NotFound.into()),
        _ => {
            let mut text = [0; 512];
            // SAFETY: the buffer has this size.
            let length = unsafe { cause(text.as_mut_ptr(), text.len()) };
            Err(io::Error::other(String::from_utf8_lossy(&text[..length])))
        }
    }
}

fn shared(open: unsafe extern "C" fn(*const u8, usize) -> i32, path: &Path) -> io::Result<Shared> {
    let path = path.as_os_str().as_encoded_bytes();
    // SAFETY: the path has this length.
    let file = HostFile(checked(unsafe { open(path.as_ptr(), path.len()) })?);

    let length = size(file.0) as u64;
    let read_at = move |buffer: &mut [u8], position: u64| {
        // All of it, so that it is closed with this function.
        let file = &file;
        // SAFETY: the buffer has this size.
        let count = unsafe { read(file.0, buffer.as_mut_ptr(), buffer.len(), position as f64) };
        Ok(checked(count)? as usize)
    };
    Ok(Shared::of_other(length, Arc::new(read_at)))
}

impl Files for Host {
    fn open(&self, path: &Path) -> io::Result<Shared> {
        shared(open, path)
    }

    fn packs_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = String::new();
        shared(list, folder)?.read_to_string(&mut paths)?;
        let paths = paths.split_terminator('\0').map(PathBuf::from);
        Ok(paths.filter(|path| is_pack_name(path)).collect())
    }
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.max(1), align_of::<u64>()).expect("it is smaller than the memory")
}

/// Room for JavaScript's arguments.
#[unsafe(no_mangle)]
extern "C" fn modpacker_allocate(size: usize) -> *mut u8 {
    // SAFETY: the size is not 0.
    unsafe { std::alloc::alloc(layout(size)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn modpacker_deallocate(room: *mut u8, size: usize) {
    // SAFETY: JavaScript gives back what it has allocated, with its size.
    unsafe { std::alloc::dealloc(room, layout(size)) }
}
