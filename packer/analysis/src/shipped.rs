//! A file that the mod ships.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use modpacker_core::{Content, Damage, FileId, is_po_file};
use modpacker_format::{Hash, ModPath};
use serde::{Deserialize, Serialize};

use crate::{Error, IoContext, Vfs};

/// A file up to this size is handled in one piece. A larger one is streamed.
pub const IN_MEMORY: u64 = 8 << 20;

/// All that follows from a file's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub size: u64,
    pub hash: Hash,
    pub crc32: u32,
    /// For text with a carriage return, the hash that it would have with LF line ends.
    pub(crate) lf: Option<Hash>,
    pub content: Content,
    pub(crate) damage: Option<Damage>,
    /// Whether the probe was asked for a full decode.
    pub(crate) decoded: bool,
    pub(crate) has_secret_key: bool,
    pub(crate) is_program: bool,
}

#[derive(Clone)]
pub struct Shipped {
    pub id: FileId,
    pub path: ModPath,
    /// Where its bytes stand.
    pub source: PathBuf,
    /// The hash of the file that it was made from, if `--optimize` made it.
    pub made_from: Option<Hash>,
    pub facts: Facts,
    /// What it was read as, such as "monsters".
    pub read_as: Option<String>,
    /// Why it is read and does not ship, if that is so.
    pub(crate) why_not_shipped: Option<&'static str>,
    /// It is a map, or a map links to it.
    pub(crate) must_ship: bool,
    /// It is JSON that is made for the release, and has no id.
    pub(crate) is_export: bool,
    /// No record and no map names it.
    pub(crate) is_unused: bool,
    /// It gets the executable bit wherever it is written.
    pub is_executable: bool,
    /// It has that bit where it is read from, which decides nothing.
    pub(crate) has_executable_mode: bool,
    pub(crate) vfs: Arc<dyn Vfs>,
}

impl Shipped {
    pub(crate) fn new(
        id: FileId,
        path: ModPath,
        source: PathBuf,
        facts: Facts,
        vfs: Arc<dyn Vfs>,
    ) -> Self {
        Self {
            id,
            path,
            source,
            made_from: None,
            facts,
            read_as: None,
            why_not_shipped: None,
            must_ship: false,
            is_export: false,
            is_unused: false,
            is_executable: false,
            has_executable_mode: false,
            vfs,
        }
    }

    /// Whether its records are all that the game needs of it.
    pub fn is_source(&self) -> bool {
        self.read_as.is_some() && !self.must_ship
    }

    pub(crate) fn is_map(&self) -> bool {
        self.must_ship && self.read_as.is_some() && modpacker_tables::may_be_map(&self.path)
    }

    /// Whether it is a text that ships without any check.
    pub fn is_unchecked(&self) -> bool {
        self.read_as.is_none() && self.facts.content == Content::Text && !is_po_file(&self.path)
    }

    /// Its bytes as a stream, unchecked.
    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(self.vfs.open(&self.source)?)
    }

    /// Its first bytes, unchecked.
    pub fn head(&self, size: u64) -> Result<Vec<u8>, Error> {
        self.vfs.read_up_to(&self.source, self.facts.size.min(size)).context("read", &self.source)
    }

    /// Its bytes, which are certain to be those that were checked.
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        let bytes = self
            .vfs
            .read_up_to(&self.source, self.facts.size)
            .map_err(|error| failed(&self.source, error))?;
        if Hash::of(&bytes) == self.facts.hash {
            Ok(bytes)
        } else {
            Err(Error::Changed(self.source.clone()))
        }
    }

    /// The picture that it holds, or the first of several.
    pub fn first_frame(&self) -> Option<image::DynamicImage> {
        let content = &self.facts.content;
        crate::sprite::first_frame(&self.read().ok()?, content.format().zip(content.size())?)
    }

    /// Hands `each` its bytes piece by piece. Only at the end is it certain that they are unchanged.
    pub(crate) fn stream(
        &self,
        mut each: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let file = self.vfs.open(&self.source).map_err(|error| failed(&self.source, error))?;
        let mut file = file.take(self.facts.size + 1);
        let (mut hasher, mut piece) = (blake3::Hasher::new(), Vec::new());
        // Pieces of one size, since a compressor's output may depend on where they end.
        while file.by_ref().take(1 << 20).read_to_end(&mut piece).context("read", &self.source)? > 0
        {
            hasher.update(&piece);
            each(&piece)?;
            piece.clear();
        }
        if hasher.finalize() == *self.facts.hash.as_bytes() {
            Ok(())
        } else {
            Err(Error::Changed(self.source.clone()))
        }
    }
}

fn failed(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::Changed(path.into()),
        _ => Error::Io { action: "read", path: path.into(), cause },
    }
}

/// The position of `id` among `files`, which must have it.
pub(crate) fn position(files: &[Shipped], id: FileId) -> usize {
    files.partition_point(|file| file.id < id)
}
