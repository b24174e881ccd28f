//! Opens a game's pack, and adds its mods.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::Mutex;

use modpacker_format::{self as format, Fields, LeftOut, PublicKey};

use crate::OPENER;
use crate::boundary::{Result, give, guard, required, slice, text};
use crate::error::{Error, ErrorKind};
use crate::value::Value;

/// A game's pack, and its mods in their load order. Free it with `modpacker_close`.
///
/// Each call sees the mods and the language as they are when it starts.
pub struct Layers(Mutex<format::Layers>);

impl From<format::Layers> for Layers {
    fn from(layers: format::Layers) -> Self {
        Self(layers.into())
    }
}

/// A copy is cheap, so no read holds the lock.
pub(crate) fn current(layers: Option<&Layers>) -> Result<format::Layers> {
    change(layers, |layers| Ok(layers.clone()))
}

fn change<T>(
    layers: Option<&Layers>,
    work: impl FnOnce(&mut format::Layers) -> Result<T>,
) -> Result<T> {
    work(&mut *required(layers)?.0.lock().map_err(|_| Error::internal())?)
}

fn list_of(left_out: Vec<LeftOut>) -> Value {
    let entry = |it: LeftOut| {
        Fields::new()
            .with("path", &*it.path.to_string_lossy())
            .with("kind", ErrorKind::of(&it.error) as i64)
            .with("message", it.to_string())
    };
    Value::of(left_out.into_iter().map(entry).collect())
}

/// Opens the game's pack. Only its index is read now, and the file stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_open(
    path: *const c_char,
    layers: Option<&mut MaybeUninit<Option<Box<Layers>>>>,
) -> Option<Box<Error>> {
    give(layers, || {
        // SAFETY: the header's rule for texts.
        let path = unsafe { text(path)? };
        Ok(OPENER.open(path.as_ref()).map_err(Error::at(path))?.into())
    })
}

/// The same for a pack in memory, which is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_open_bytes(
    bytes: *const u8,
    size: usize,
    layers: Option<&mut MaybeUninit<Option<Box<Layers>>>>,
) -> Option<Box<Error>> {
    give(layers, || {
        // SAFETY: the header's rule for pointers.
        let bytes = unsafe { slice(bytes, size)? };
        Ok(format::Layers::from_bytes(bytes.to_vec())?.into())
    })
}

/// The same for a pack whose manifest stands beside it, and is signed. `key` is the text of a
/// public key's file, or its second line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_open_signed(
    path: *const c_char,
    key: *const c_char,
    layers: Option<&mut MaybeUninit<Option<Box<Layers>>>>,
) -> Option<Box<Error>> {
    give(layers, || {
        // SAFETY: the header's rule for texts.
        let (path, key) = unsafe { (text(path)?, text(key)?) };
        let key = PublicKey::parse(key).map_err(Error::at(path))?;
        Ok(OPENER.open_signed(path.as_ref(), &key).map_err(Error::at(path))?.into())
    })
}

/// Makes a copy whose mods and language change by themselves. It reads nothing.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_clone(
    layers: Option<&Layers>,
    copy: Option<&mut MaybeUninit<Option<Box<Layers>>>>,
) -> Option<Box<Error>> {
    give(copy, || Ok(current(layers)?.into()))
}

/// Frees the layers.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_close(layers: Option<Box<Layers>>) {
    drop(layers);
}

/// Lays a mod on top. After an error nothing has changed, so the game can go on without it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_add_mod(
    layers: Option<&Layers>,
    path: *const c_char,
) -> Option<Box<Error>> {
    guard(|| {
        // SAFETY: the header's rule for texts.
        let path = unsafe { text(path)? };
        change(layers, |layers| OPENER.add_mod(layers, path.as_ref()).map_err(Error::at(path)))
    })
}

/// The same for a pack in memory, which is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_add_mod_bytes(
    layers: Option<&Layers>,
    bytes: *const u8,
    size: usize,
) -> Option<Box<Error>> {
    guard(|| {
        // SAFETY: the header's rule for pointers.
        let bytes = unsafe { slice(bytes, size)? }.to_vec();
        change(layers, |layers| Ok(layers.add_mod_from_bytes(bytes)?))
    })
}

/// The same for a mod that is signed, as in `modpacker_open_signed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_add_signed_mod(
    layers: Option<&Layers>,
    path: *const c_char,
    key: *const c_char,
) -> Option<Box<Error>> {
    guard(|| {
        // SAFETY: the header's rule for texts.
        let (path, key) = unsafe { (text(path)?, text(key)?) };
        let key = PublicKey::parse(key).map_err(Error::at(path))?;
        change(layers, |layers| {
            OPENER.add_signed_mod(layers, path.as_ref(), &key).map_err(Error::at(path))
        })
    })
}

/// Adds the mods in this order, but each after those that it needs. Gives a list of those that
/// cannot be loaded, each with its `path`, and the `kind` and the `message` of its error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_add_mods(
    layers: Option<&Layers>,
    paths: *const *const c_char,
    count: usize,
    left_out: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    give(left_out, || {
        // SAFETY: the header's rules for pointers and for texts.
        let paths = unsafe { slice(paths, count)?.iter().map(|it| text(*it).map(PathBuf::from)) };
        let paths = paths.collect::<Result<_>>()?;
        change(layers, |layers| Ok(OPENER.add_mods(layers, paths))).map(list_of)
    })
}

/// The same for each `.pack` file in a folder, in the order of the mods' names. A folder that does
/// not exist has no mods.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_add_folder(
    layers: Option<&Layers>,
    folder: *const c_char,
    left_out: Option<&mut MaybeUninit<Option<Box<Value>>>>,
) -> Option<Box<Error>> {
    give(left_out, || {
        // SAFETY: the header's rule for texts.
        let folder = unsafe { text(folder)? };
        let add = |it: &mut _| OPENER.add_folder(it, folder.as_ref()).map_err(Error::at(folder));
        change(layers, add).map(list_of)
    })
}

/// Has records be read in a language such as `pt-BR`. Any code will do, and an empty one goes back
/// to the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_set_language(
    layers: Option<&Layers>,
    code: *const c_char,
) -> Option<Box<Error>> {
    guard(|| {
        // SAFETY: the header's rule for texts.
        let code = unsafe { text(code)? };
        change(layers, |layers| Ok(layers.set_language(code)?))
    })
}
