//! Hashes and probes every file, in parallel.

use std::collections::HashMap;
use std::io::{self, BufReader, Cursor, Seek, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use modpacker_core::{Content, Damage, Format, MAX_TEXT};
use modpacker_format::Hash;
use rayon::prelude::*;

use crate::file_cache::FileCache;
use crate::file_ids::FileIds;
use crate::probe::{is_program, probe};
use crate::rules::{SECRET_KEY, UNREADABLE};
use crate::scan::ScannedFile;
use crate::secrets::{is_binary_key, text_has_key};
use crate::{Error, Facts, Finding, IN_MEMORY, MemoryVfs, Place, Shipped, Vfs};

/// Hears how far the work has come, from any of its threads.
pub trait Progress: Sync {
    /// A stretch of work starts that will handle `bytes`.
    fn begin(&self, _work: &str, _bytes: u64) {}

    fn advance(&self, _bytes: u64) {}

    /// The step before has ended, and this one starts. The manual lists them.
    fn begin_step(&self, _step: &'static str) {}

    /// Once this is true, an analysis may end in [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

pub struct Silent;

impl Progress for Silent {}

pub(crate) struct Prober<'a> {
    pub vfs: Arc<dyn Vfs>,
    pub cache: &'a mut FileCache<Facts>,
    pub ids: &'a mut FileIds,
    pub progress: &'a dyn Progress,
}

impl Prober<'_> {
    /// Drops, with a finding, each file that cannot be read.
    pub(crate) fn run(
        self,
        files: Vec<ScannedFile>,
        decode: bool,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Shipped>, Error> {
        let Self { vfs, cache, ids, progress } = self;
        progress.begin_step("survey");
        progress.begin("Checking", files.iter().map(|file| file.size).sum());

        // A file that has only been touched or moved need not be probed again.
        let by_hash: OnceLock<HashMap<_, _>> = OnceLock::new();
        let reusable = || {
            let suits =
                |it: &&Facts| it.decoded == decode && it.content.format() != Some(Format::Tga);
            cache.values().filter(suits).map(|facts| (facts.hash, facts)).collect()
        };
        let known = |hash: Hash| by_hash.get_or_init(reusable).get(&hash).copied().cloned();

        let probed = files.par_iter().with_max_len(16).map(|file| {
            let cached = cache.get(file).filter(|facts| facts.decoded == decode);
            let facts = match cached {
                Some(facts) => Ok(Some(facts.clone())),
                None => {
                    let promised = Format::promised_by(&file.path);
                    read_facts(&*vfs, &file.source, file.size, (promised, decode), known)
                }
            };
            progress.advance(file.size);
            (facts, cached.is_none())
        });
        let probed: Vec<_> = probed.collect();
        drop(by_hash);

        cache.retain(&files);
        let ids = ids.assign(&files.iter().map(|file| &file.path).collect::<Vec<_>>());
        let mut shipped = Vec::with_capacity(files.len());
        for ((file, id), (facts, is_new)) in files.into_iter().zip(ids).zip(probed) {
            match facts {
                Ok(Some(facts)) => {
                    if is_new {
                        cache.insert(&file, facts.clone());
                    }
                    let ScannedFile { path, source, is_executable, .. } = file;
                    if facts.has_secret_key {
                        let finding = SECRET_KEY
                            .at(Place::file(&*path), format!("`{path}` holds a secret key"));
                        findings.push(finding.help("move it out of the mod; if a release or a repository has it, make a new one"));
                    }
                    let file = Shipped::new(id, path, source, facts, vfs.clone());
                    shipped.push(Shipped { has_executable_mode: is_executable, ..file });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    let message = format!("`{}` cannot be read: {error}", file.path);
                    findings.push(UNREADABLE.at(Place::file(&*file.path), message));
                }
                _ => return Err(Error::Changed(file.source)),
            }
        }
        Ok(shipped)
    }
}

/// Of a file outside any mod. `None` if it cannot be read.
pub fn facts_of(vfs: &dyn Vfs, path: &Path) -> Option<Facts> {
    let promised = Format::promised_by(&path.to_string_lossy());
    read_facts(vfs, path, vfs.metadata(path).ok()?.size, (promised, false), |_| None).ok()?
}

/// Of a file that is made and not read. Also gives a file system that has it at `path`.
pub(crate) fn facts_in_memory(path: &Path, bytes: &[u8]) -> (Facts, Arc<dyn Vfs>) {
    let mut vfs = MemoryVfs::default();
    vfs.insert(path, bytes);
    (facts_of(&vfs, path).expect("a file in memory can be read"), Arc::new(vfs))
}

/// `None` if the file changes under us.
fn read_facts(
    vfs: &dyn Vfs,
    path: &Path,
    size: u64,
    (promised, decode): (Option<Format>, bool),
    known: impl Fn(Hash) -> Option<Facts>,
) -> io::Result<Option<Facts>> {
    // Only its name makes a file a TGA, so equal bytes may have other facts.
    let known = |hash| if promised == Some(Format::Tga) { None } else { known(hash) };
    if size <= IN_MEMORY {
        let bytes = vfs.read_up_to(path, size)?;
        let hash = Hash::of(&bytes);
        if let Some(facts) = known(hash) {
            return Ok(Some(facts));
        }
        if bytes.len() as u64 != size {
            return Ok(None);
        }

        let content = probe(Cursor::new(&bytes), size, promised, decode)?;
        let has_returns = content == Content::Text && bytes.contains(&b'\r');
        let lf = if has_returns { Some(lf_hash(&bytes)) } else { None };
        let damage = Damage::of(&bytes, &content);
        let has_secret_key = match content {
            Content::Text => text_has_key(&bytes),
            _ => is_binary_key(&bytes),
        };
        return Ok(Some(Facts {
            has_secret_key,
            is_program: is_program(&bytes),
            size,
            hash,
            crc32: crc32fast::hash(&bytes),
            lf,
            content,
            damage,
            decoded: decode,
        }));
    }
    let mut file = BufReader::with_capacity(1 << 18, vfs.open(path)?);
    let touched = vfs.metadata(path)?.touched;
    let mut checksums = Checksums::default();
    let read = io::copy(&mut file, &mut checksums)?;
    let hash = <[u8; 32]>::from(checksums.hash.finalize()).into();
    if let Some(facts) = known(hash) {
        return Ok(Some(facts));
    }

    file.rewind()?;
    let content = probe(&mut file, size, promised, decode)?;
    let is_readable_text = content == Content::Text && size <= MAX_TEXT;
    let head = vfs.read_up_to(path, if is_readable_text { size } else { 256 })?;
    let damage = match content {
        _ if is_readable_text => Damage::of(&head, &content),
        _ if !checksums.has_content => Some(Damage::Zeros),
        _ => None,
    };
    if read != size || vfs.metadata(path)?.touched != touched {
        return Ok(None);
    }

    Ok(Some(Facts {
        size,
        hash,
        crc32: checksums.crc32.finalize(),
        has_secret_key: is_readable_text && text_has_key(&head),
        is_program: is_program(&head),
        lf: None,
        damage,
        content,
        decoded: decode,
    }))
}

fn lf_hash(text: &[u8]) -> Hash {
    let mut plain = Vec::with_capacity(text.len());
    for (number, part) in text.split(|&byte| byte == b'\r').enumerate() {
        if number > 0 && !part.starts_with(b"\n") {
            plain.push(b'\n');
        }
        plain.extend_from_slice(part);
    }
    Hash::of(&plain)
}

#[derive(Default)]
struct Checksums {
    hash: blake3::Hasher,
    crc32: crc32fast::Hasher,
    /// A byte other than zero was seen.
    has_content: bool,
}

impl Write for Checksums {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        self.crc32.update(bytes);
        self.has_content = self.has_content || bytes.iter().any(|byte| *byte != 0);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
