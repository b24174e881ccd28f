//! Makes patches.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Seek, Write};

use super::layout::{
    Delta, FORMAT, FileChange, FolderChanges, Index, MAGIC, NewFile, PackChanges, Release, Target,
    Untouched,
};
use super::pack::{IN_MEMORY, content, plain_index};
use super::untouched::{hash_of_all, short_hash};
use crate::deflate::deflate;
use crate::encode::serialize;
use crate::hash::HashingWriter;
use crate::layout::{self, HEADER};
use crate::stream::damaged;
use crate::{Error, Hash, Manifest, ModPath, Pack};

/// A file that is open. `None` where only the manifest is at hand.
pub type OpenFile = io::Result<Option<Box<dyn Read>>>;

/// What a patch starts with.
pub const PATCH_MAGIC: [u8; 8] = MAGIC;

/// A release, and a way to read each of its files.
#[allow(missing_docs, reason = "only the feature `internal` exports it")]
pub struct Side<'a> {
    pub manifest: &'a Manifest,
    pub open: &'a dyn Fn(&str) -> OpenFile,
}

struct Writer<W> {
    out: HashingWriter<W>,
    length: u64,
}

impl<W: Write> Writer<W> {
    fn new(out: W, format: u32) -> io::Result<Self> {
        let mut out = HashingWriter::new(out);
        out.write_all(&[&MAGIC[..], &format.to_le_bytes()].concat())?;
        Ok(Self { out, length: HEADER })
    }

    fn delta(
        &mut self,
        old: impl Read,
        new: impl Read,
        (wanted, what): (Hash, &str),
    ) -> Result<Delta, Error> {
        let (delta, hash) = Delta::write(old, new, &mut self.out, self.length)?;
        self.length += delta.2.iter().map(|length| u64::from(*length)).sum::<u64>();
        if hash == wanted { Ok(delta) } else { Err(damaged(what)) }
    }

    fn finish(mut self, old: &Manifest, new: &Manifest, target: Target) -> io::Result<()> {
        let release = |side: &Manifest| Release { version: side.version.clone(), hash: side.hash };
        let index = serialize(&Index {
            name: new.name.clone(),
            from: release(old),
            to: release(new),
            target,
        });
        let stored = deflate(&index, 9, 2 * index.len() + 64).ok_or(io::ErrorKind::OutOfMemory)?;
        self.out.write_all(&stored)?;
        self.out.write_all(&(stored.len() as u64).to_le_bytes())?;
        let hash = self.out.hash();
        self.out.write_all(hash.as_bytes())?;
        self.out.flush()
    }
}

/// For an installed mod.
pub fn write_folder_patch(old: &Side, new: &Side, out: impl Write) -> Result<(), Error> {
    let (before, after) = (&old.manifest.files, &new.manifest.files);
    let is_kept = |path: &ModPath| {
        before.get(path).map(|it| it.blake3) == after.get(path).map(|it| it.blake3)
    };
    // Of equal files, one that goes anyway is the surest to be there unedited.
    let mut sources: Vec<_> = before.iter().filter(|(_, file)| file.size > 0).collect();
    sources.sort_by_key(|(path, _)| !is_kept(path));
    let by_hash: HashMap<_, _> = sources.iter().map(|(path, file)| (file.blake3, *path)).collect();
    let name = |path: &ModPath| path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let gone = before.keys().filter(|path| !after.contains_key(*path));
    let by_name: HashMap<_, _> = gone.clone().map(|path| (name(path), path)).collect();

    let mut writer = Writer::new(out, FORMAT)?;
    let mut files = Vec::from_iter(gone.map(|path| FileChange {
        path: path.clone(),
        old: Some(before[path].blake3),
        new: None,
    }));
    for (path, file) in after.iter().filter(|(path, _)| !is_kept(path)) {
        let hash = file.blake3;
        let made = if let Some(&source) = by_hash.get(&hash) {
            NewFile { hash, base: Some((source.clone(), hash)), delta: None }
        } else {
            let earlier = if before.contains_key(path) {
                Some(path)
            } else {
                by_name.get(&name(path)).copied()
            };
            let (mut base, mut old_content) = (None, Box::new(io::empty()) as Box<dyn Read>);
            if let Some(earlier) = earlier
                && let Some(content) = (old.open)(earlier)?
            {
                base = Some((earlier.clone(), before[earlier].blake3));
                old_content = content;
            }

            let new_content =
                (new.open)(path)?.ok_or_else(|| Error::NotFound(format!("file `{path}`")))?;
            let delta = writer.delta(old_content, new_content, (hash, &format!("`{path}`")))?;
            NewFile { hash, base, delta: Some(delta) }
        };
        files.push(FileChange {
            path: path.clone(),
            old: before.get(path).map(|it| it.blake3),
            new: Some(made),
        });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));

    let kept = after.iter().filter(|(path, _)| is_kept(path));
    let (paths, hashes): (_, Vec<_>) = kept.map(|(path, file)| (path.clone(), file.blake3)).unzip();
    let short_hashes = hashes.iter().copied().map(short_hash).collect();
    let executables = after.iter().filter(|(_, file)| file.executable);
    let changes = FolderChanges {
        files,
        witnesses: Vec::new(),
        untouched: Some(Untouched { paths, short_hashes, hash: hash_of_all(&hashes) }),
        executables: executables.map(|(path, _)| path.clone()).collect(),
    };
    Ok(writer.finish(old.manifest, new.manifest, Target::Folder(changes))?)
}

/// For a game that loads the pack.
pub fn write_pack_patch<R: Read + Seek>(
    old: &mut Pack<R>,
    new: &mut Pack<R>,
    out: impl Write,
) -> Result<(), Error> {
    let (before, after) = (old.index.clone(), new.index.clone());
    let (old_index, new_index, bases) =
        (plain_index(old), plain_index(new), bases(&before, &after));
    let mut writer = Writer::new(out, lowest_format(&before).max(lowest_format(&after)))?;
    let index = writer.delta(&*old_index, &*new_index, (Hash::of(&new_index), "the index"))?;

    let mut kept: HashSet<_> = before.blobs.iter().map(|blob| blob.hash).collect();
    let mut blobs = Vec::new();
    for (number, blob) in after.blobs.iter().enumerate() {
        if kept.remove(&blob.hash) {
            continue;
        }
        let base = bases.get(&number).copied();
        let delta = writer.delta(
            content(old, base)?,
            content(new, Some(number))?,
            (blob.hash, "a part of the pack"),
        )?;
        blobs.push((base, delta, level(new, number)?));
    }
    let (old_index, new_index) = (Hash::of(&old_index), Hash::of(&new_index));
    let changes = PackChanges { format: new.format, old_index, new_index, index, blobs };
    Ok(writer.finish(&old.manifest(), &new.manifest(), Target::Pack(changes))?)
}

/// Of a patch for this pack. A launcher that knows only format 1 would drop these keys from the index.
fn lowest_format(index: &layout::Index) -> u32 {
    if index.more_sources || index.files.values().any(|file| file.executable) { 2 } else { 1 }
}

/// For each new blob, the old one that held the same file, record or stretch of a table.
fn bases(old: &layout::Index, new: &layout::Index) -> HashMap<usize, usize> {
    let files =
        new.files.iter().filter_map(|(path, file)| Some((file.blob, old.files.get(path)?.blob)));
    let records = new.tables.iter().flat_map(|(table, ids)| {
        ids.iter().filter_map(move |(id, blob)| Some((*blob, *old.tables.get(table)?.get(id)?)))
    });
    let blocks = new.large_tables.iter().flat_map(|(table, blocks)| {
        blocks.blocks.iter().enumerate().filter_map(move |(position, (_, blob))| {
            let earlier = &old.large_tables.get(table)?.blocks;
            Some((*blob, earlier.get(position).or(earlier.last())?.1))
        })
    });
    let others =
        [Some((new.links, old.links)), new.game_file.zip(old.game_file), new.shape.zip(old.shape)];
    files.chain(records).chain(blocks).chain(others.into_iter().flatten()).collect()
}

/// The level that gives the bytes which `pack` stores for a blob, or else the usual one.
fn level<R: Read + Seek>(pack: &mut Pack<R>, number: usize) -> Result<Option<u8>, Error> {
    const LEVELS: [u8; 4] = [5, 4, 2, 1];
    let blob = pack.index.blobs[number];
    let Some((_, stored)) = blob.deflated else { return Ok(None) };
    if blob.size > IN_MEMORY {
        return Ok(Some(LEVELS[0]));
    }
    let bytes = pack.whole(number, "a part of the pack")?;
    let gives_it = |level: &u8| {
        deflate(&bytes, (*level).into(), bytes.len()).is_some_and(|it| Hash::of(&it) == stored)
    };
    Ok(LEVELS.into_iter().find(gives_it).or(Some(LEVELS[0])))
}
