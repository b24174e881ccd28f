//! Checks a pack, a zip or a folder against a manifest.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use modpacker_analysis::layout::Placement;
use modpacker_analysis::{Error, IoContext};
use modpacker_format::internal::has_unshipped_sources;
use modpacker_format::{Hash, Manifest};
use rayon::prelude::*;
use zip::ZipArchive;

use crate::listing::{Present, hash_file, hash_of, is_protected, list};
use crate::manifests::{manifest_of, open_pack};
use crate::signing::PublicKey;
use crate::zip_end;

pub struct Verification {
    pub manifest: Manifest,
    /// The manifest file that was compared with, if any.
    pub against: Option<PathBuf>,
    /// `missing`, `changed` or `extra`, and what is.
    pub faults: Vec<(&'static str, String)>,
}

/// The hash and the size of what is there, by name. `None` stands for what cannot be read, or need not be.
type Found = BTreeMap<String, Option<(Hash, u64)>>;

/// What a release must match.
pub enum Expected<'a> {
    /// For a zip, the manifest beside it. With a key, so it is for a pack too.
    Beside,
    /// A manifest, or a pack.
    File(&'a Path),
    /// The files of the zip at this path. It tells nothing of a pack's records.
    Zip(&'a Path, Box<Manifest>),
}

/// With a `key`, the manifest must be signed.
pub fn verify(
    path: &Path,
    expected: Expected,
    key: Option<&PublicKey>,
) -> Result<Verification, Error> {
    let is_folder = path.metadata().context("open", path)?.is_dir();
    let is_zip = !is_folder && is_zip(path).context("read", path)?;
    let read = |file: &Path| match key {
        Some(key) => key.read_manifest(file).map_err(|error| Error::reading(file, error)),
        None => manifest_of(file),
    };

    let beside = path.with_extension("manifest.json");
    let has_only_files = matches!(expected, Expected::Zip(..));
    let (against, expected) = match expected {
        Expected::File(file) => (Some(file.into()), Some(read(file)?)),
        Expected::Zip(zip, manifest) => (Some(zip.into()), Some(*manifest)),
        Expected::Beside if is_zip && beside.is_file() || key.is_some() && !is_folder => {
            (Some(beside.clone()), Some(read(&beside)?))
        }
        Expected::Beside => (None, None),
    };
    let (manifest, mut faults) = match expected {
        Some(expected) if is_folder || is_zip => {
            let mut found =
                if is_folder { in_folder(path, &expected)? } else { in_zip(path, &expected)? };
            found.retain(|path, _| {
                expected.files.contains_key(path.as_str()) || !is_protected(path)
            });
            let faults = compare(files(&expected), &found);
            (expected, faults)
        }
        None if is_folder || is_zip => {
            return Err(Error::Usage(format!(
                "give `--manifest FILE` to say what to compare `{}` with",
                path.display()
            )));
        }
        expected => {
            let mut pack = open_pack(path)?;
            pack.verify().map_err(|error| Error::reading(path, error))?;
            if has_only_files && has_unshipped_sources(&pack) {
                return Err(Error::Usage(format!(
                    "`{}` has records that no zip holds: compare it with a manifest or a pack",
                    path.display()
                )));
            }

            let found = pack.manifest();
            let entries = if has_only_files { files } else { everything };
            let faults = expected.as_ref().map(|it| compare(entries(it), &entries(&found)));
            (expected.unwrap_or(found), faults.unwrap_or_default())
        }
    };

    if manifest.hash != manifest.expected_hash() {
        faults.push(("changed", "the manifest itself: its entries do not match its hash".into()));
    }
    Ok(Verification { manifest, against, faults })
}

fn is_zip(path: &Path) -> std::io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut head)?;
    Ok(head == b"PK")
}

fn files(manifest: &Manifest) -> Found {
    manifest
        .files
        .iter()
        .map(|(path, file)| (path.to_string(), Some((file.blake3, file.size))))
        .collect()
}

fn everything(manifest: &Manifest) -> Found {
    let records = manifest.records.iter().flat_map(|(table, ids)| {
        ids.iter().map(move |(id, hash)| (format!("record `{id}` in `{table}`"), Some((*hash, 0))))
    });
    let summary = |name: &str, text: String| (name.into(), Some((Hash::of(text.as_bytes()), 0)));
    let identity =
        format!("{:?}", (&manifest.name, &manifest.version, &manifest.game, manifest.schema));
    let identity = summary("the name, version, game or schema", identity);
    let files = manifest
        .files
        .iter()
        .map(|(path, file)| summary(path, format!("{:?}", (file.blake3, file.size, file.lf))));
    let large = manifest.large_tables.iter();
    let large = large.map(|(name, it)| (format!("table `{name}`"), Some((it.blake3, it.records))));
    let game_file = manifest.game_file.map(|hash| ("the game file".into(), Some((hash, 0))));
    let parts =
        manifest.parts.iter().map(|(name, hash)| (format!("the part `{name}`"), Some((*hash, 0))));
    files.chain(records).chain(large).chain(game_file).chain(parts).chain([identity]).collect()
}

fn compare(expected: Found, found: &Found) -> Vec<(&'static str, String)> {
    let mut faults = Vec::new();
    for (name, hash) in &expected {
        match found.get(name) {
            None => faults.push(("missing", name.clone())),
            Some(found) if found != hash => faults.push(("changed", name.clone())),
            Some(_) => {}
        }
    }

    let extra = found.keys().filter(|name| !expected.contains_key(*name));
    faults.extend(extra.map(|name| ("extra", name.clone())));
    faults
}

fn paths(manifest: &Manifest) -> Vec<&str> {
    manifest.files.keys().map(|path| path.as_str()).collect()
}

fn in_folder(folder: &Path, expected: &Manifest) -> Result<Found, Error> {
    let present = list(folder)?;
    let placement =
        Placement::in_folder(&expected.name, &paths(expected), |path| present.contains_key(path));

    let mut files = Vec::new();
    for (placed, file) in &present {
        match placement.path_in_mod(placed) {
            Some(path) if expected.files.contains_key(path) => files.push((path, Some(file))),
            path if placement.owns(placed) => files.push((path.unwrap_or(placed), None)),
            // It is the game's, or another mod's.
            _ => {}
        }
    }

    let hashes = files.into_par_iter().map(|(path, file)| match file {
        Some(Present { location, .. }) if location.is_file() => {
            let size = location.metadata().map_or(0, |file| file.len());
            Ok((path.into(), Some((hash_file(location)?, size))))
        }
        _ => Ok((path.into(), None)),
    });
    hashes.collect()
}

fn in_zip(path: &Path, expected: &Manifest) -> Result<Found, Error> {
    let damaged = |error: zip::result::ZipError| {
        Error::Input(format!("cannot read `{}`: it is damaged: {error}", path.display()))
    };
    let mut zip = ZipArchive::new(BufReader::new(File::open(path).context("read", path)?))
        .map_err(damaged)?;
    let mut again = File::open(path).context("read", path)?;
    if !zip_end::is_sound(&mut again, zip.len() as u64, zip.central_directory_start())
        .context("read", path)?
    {
        return Err(Error::Input(format!(
            "cannot read `{}`: it is damaged: its end record does not fit its contents",
            path.display()
        )));
    }
    let entries = 0..zip.len();
    let name = |at| Ok(String::from_utf8_lossy(zip.by_index_raw(at)?.name_raw()).into_owned());
    let names = entries.map(name).collect::<Result<Vec<_>, _>>().map_err(damaged)?;
    let present: HashSet<_> = names.iter().map(String::as_str).collect();
    let placement =
        Placement::in_zip(&expected.name, &paths(expected), |path| present.contains(path));

    let mut found = Found::new();
    for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.ends_with('/')) {
        let path = placement.path_in_mod(name).map_or_else(|| format!("../{name}"), Into::into);
        let hash = match expected.files.get(path.as_str()) {
            Some(file) if headers_agree(&mut zip, at, &mut again) => {
                zip.by_index(at).ok().and_then(|entry| {
                    let size = entry.size();
                    Some((hash_of(entry.take(file.size.saturating_add(1))).ok()?, size))
                })
            }
            _ => None,
        };
        found.insert(path, hash);
    }
    Ok(found)
}

/// An entry is described in the zip's index and again before its bytes, and unpackers differ in
/// which they go by.
fn headers_agree(zip: &mut ZipArchive<BufReader<File>>, at: usize, file: &mut File) -> bool {
    /// With this flag, the sizes follow the bytes, and the first header has none.
    const SIZES_FOLLOW: u8 = 1 << 3;
    let mut compare = || {
        let listed = zip.by_index_raw(at).ok()?;
        file.seek(SeekFrom::Start(listed.header_start())).ok()?;
        let mut reader = BufReader::with_capacity(512, &*file);
        if reader.fill_buf().ok()?.get(6)? & SIZES_FOLLOW != 0 {
            return Some(true);
        }
        let local = zip::read::read_zipfile_from_stream(&mut reader).ok()??;
        Some(
            (
                local.crc32(),
                local.size(),
                local.compressed_size(),
                local.compression(),
                local.name_raw(),
            ) == (
                listed.crc32(),
                listed.size(),
                listed.compressed_size(),
                listed.compression(),
                listed.name_raw(),
            ),
        )
    };
    compare().unwrap_or(false)
}
