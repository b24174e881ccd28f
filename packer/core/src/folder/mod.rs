//! A mod's files as a game sees them: names, contents and text, and no disk.

mod paths;

use std::any::Any;
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use modpacker_format::{Hash, ModPath};
use serde::{Deserialize, Serialize};

use super::limits::TextLimits;
use super::{
    CodePage, Content, Damage, FileId, Finding, Memo, Piece, Source, Span, fold, is_for_people,
    is_po_file, stem,
};
use crate::schema::Schema;

/// Hands out the bytes of a folder's files.
pub trait Loader: Sync {
    /// Nobody waits for the result any more, so it may be left unfinished.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// The work goes on with this step.
    fn begin_step(&self, _step: &'static str) {}

    /// `None` if the file cannot be had, which the loader reports itself.
    fn load(&self, file: FileId) -> Option<Vec<u8>>;
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: FileId,
    pub path: ModPath,
    pub size: u64,
    pub hash: Hash,
    pub content: Content,
    pub damage: Option<Damage>,
    /// What `[files]` says that it is.
    pub declared: Option<String>,
    /// The tables of a game file that are read from it.
    pub tables: Vec<&'static str>,
    /// The game file's `only_used` takes it in.
    pub ships_only_if_used: bool,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Its name without its extension.
    pub fn stem(&self) -> &str {
        stem(&self.path)
    }

    /// The folder that it stands in; empty at the mod's root.
    pub fn parent(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    /// In lower case and without its dot; empty if there is none.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
    }

    /// Whether it is a gettext catalog, which no game's own reader looks at.
    pub fn is_po_file(&self) -> bool {
        is_po_file(&self.path) && self.declared.is_none()
    }

    pub fn is_for_people(&self) -> bool {
        is_for_people(self.name())
    }
}

/// A file or folder that exists and is not shipped, and why not.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: Cow<'static, str>,
}

enum ReadError {
    TooLarge,
    Failed,
}

pub struct Folder<'a> {
    /// What the config says that text is in, where it is not Unicode.
    pub code_page: Option<CodePage>,
    pub(super) limits: TextLimits,
    entries: Vec<Entry>,
    left_out: HashMap<String, Cow<'static, str>>,
    loader: &'a dyn Loader,
    memo: Option<&'a Memo>,
    /// Set once a file's text was asked for, even if it could not be had.
    sources: Vec<OnceLock<Result<Arc<Source>, ReadError>>>,
    /// The bytes of text that were asked for so far.
    text_read: AtomicU64,
    /// For each file, whether it is among those.
    is_counted: Vec<AtomicBool>,
    folded: OnceLock<HashMap<String, FileId>>,
    /// By the name without its extension.
    names: OnceLock<HashMap<String, Vec<FileId>>>,
}

impl<'a> Folder<'a> {
    /// `entries` must be sorted by path, and so by id.
    pub fn new(
        schema: &Schema,
        entries: Vec<Entry>,
        left_out: &[LeftOut],
        code_page: Option<CodePage>,
        loader: &'a dyn Loader,
        memo: Option<&'a Memo>,
    ) -> Self {
        Self {
            memo,
            limits: TextLimits::of(schema),
            text_read: AtomicU64::new(0),
            is_counted: entries.iter().map(|_| AtomicBool::new(false)).collect(),
            sources: entries.iter().map(|_| OnceLock::new()).collect(),
            left_out: left_out.iter().map(|left| (fold(&left.path), left.reason.clone())).collect(),
            entries,
            code_page,
            loader,
            folded: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    pub fn entry(&self, file: FileId) -> &Entry {
        &self.entries[self.position(file)]
    }

    fn position(&self, file: FileId) -> usize {
        self.entries.partition_point(|entry| entry.id < file)
    }

    /// What `parse` makes of `file`, or what it made of the same bytes in an earlier analysis. It
    /// must not look at the text of another file. There is one result of each type for a file.
    pub fn parse_once<T: Any + Clone + Send + Sync>(
        &self,
        file: FileId,
        parse: impl FnOnce() -> T,
    ) -> T {
        let Some(memo) = self.memo else { return parse() };
        let hash = self.entry(file).hash;
        if let Some(parsed) = memo.get(file, hash) {
            // Its text still counts as read, for the limits and for what is said of its encoding.
            if memo.get::<Arc<Source>>(file, hash).is_some() {
                self.shared_source(file);
            }
            return parsed;
        }

        let parsed = parse();
        // A file that could not be read gave no true result.
        if !matches!(self.sources[self.position(file)].get(), Some(Err(_))) {
            memo.insert(file, hash, parsed.clone());
        }
        parsed
    }

    /// What `parse` makes of a part of the mod, or what it made of it in the last analysis. `key` must
    /// differ whenever the content that it looks at does, or the place of that content.
    pub fn parse_part<T: Any + Send + Sync>(
        &self,
        key: impl FnOnce() -> Vec<u8>,
        parse: impl FnOnce() -> T,
    ) -> Arc<T> {
        match self.memo {
            Some(memo) => memo.part(key(), parse),
            None => Arc::new(parse()),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.loader.is_cancelled()
    }

    pub(super) fn begin_step(&self, step: &'static str) {
        self.loader.begin_step(step);
    }

    /// Whether results are kept for a later analysis.
    pub fn is_live(&self) -> bool {
        self.memo.is_some()
    }

    /// The text of each file that was read as text, in order.
    pub fn into_sources(self) -> Vec<Option<Arc<Source>>> {
        self.sources.into_iter().map(|source| source.into_inner()?.ok()).collect()
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &Entry)> {
        self.entries.iter().map(|entry| (entry.id, entry))
    }

    /// The files that a game may recognise by content: text, unless `[files]` calls it just `text`.
    pub fn text_files(&self) -> impl Iterator<Item = (FileId, &Entry)> {
        self.files().filter(|(_, entry)| match entry.declared.as_deref() {
            Some(kind) => kind != "text",
            None => entry.content == Content::Text && !entry.is_po_file(),
        })
    }

    /// The file's bytes, up to the size of the largest text.
    pub fn bytes(&self, file: FileId) -> Option<Vec<u8>> {
        if self.entry(file).size > self.limits.file {
            return None;
        }
        self.loader.load(file)
    }

    /// The file decoded as text. Where that gives `None`, someone else reports why.
    pub fn source(&self, file: FileId) -> Option<&Source> {
        self.shared_source(file).map(Arc::as_ref)
    }

    pub fn shared_source(&self, file: FileId) -> Option<&Arc<Source>> {
        self.sources[self.position(file)].get_or_init(|| self.decode(file)).as_ref().ok()
    }

    fn decode(&self, file: FileId) -> Result<Arc<Source>, ReadError> {
        let Entry { size, hash, .. } = *self.entry(file);
        if size > self.limits.file {
            return Err(ReadError::TooLarge);
        }
        if self.count_as_read(file) > self.limits.total {
            return Err(ReadError::Failed);
        }
        if let Some(source) = self.memo.and_then(|memo| memo.get(file, hash)) {
            return Ok(source);
        }

        let bytes = self.bytes(file).ok_or(ReadError::Failed)?;
        let source = Arc::new(Source::decode_with(&bytes, self.code_page));
        if let Some(memo) = self.memo {
            memo.insert(file, hash, source.clone());
        }
        Ok(source)
    }

    /// Counts a file against the limit, once. Gives the bytes that are counted so far.
    pub fn count_as_read(&self, file: FileId) -> u64 {
        let is_counted = self.is_counted[self.position(file)].swap(true, Relaxed);
        let size = if is_counted { 0 } else { self.entry(file).size };
        self.text_read.fetch_add(size, Relaxed) + size
    }

    /// The file's text for one reading. It is not kept, unless there is more to say about it.
    pub fn passing_source(&self, file: FileId) -> Option<Arc<Source>> {
        match self.decode(file) {
            Ok(source) if source.is_plain() && !self.is_live() => Some(source),
            kept => self.sources[self.position(file)].get_or_init(|| kept).as_ref().ok().cloned(),
        }
    }

    /// Has `source` stand for the text of a file that is none, such as a workbook.
    pub fn lay_out(&self, file: FileId, source: Arc<Source>) {
        self.sources[self.position(file)].get_or_init(|| Ok(source));
    }

    /// The file's text, if someone has asked for it before.
    pub fn loaded(&self, file: FileId) -> Option<&Arc<Source>> {
        self.sources[self.position(file)].get()?.as_ref().ok()
    }

    pub fn text(&self, file: FileId) -> Option<Piece<'_>> {
        self.source(file).map(|source| Piece::new(file, &source.text))
    }

    /// What stands at `span`; `None` where it is a file as a whole.
    pub fn text_at(&self, span: Span) -> Option<Piece<'_>> {
        let range = span.range()?;
        Some(Piece { text: self.source(span.file)?.text.get(range)?, span })
    }

    /// The line that `span` starts on; `None` where it is a file as a whole.
    pub fn line(&self, span: Span) -> Option<usize> {
        let (start, source) = (span.range()?.start, self.source(span.file)?);
        Some(source.cell(start).map_or_else(|| source.line_of(start), |cell| cell.row))
    }

    /// Why `path` is not shipped, if it exists.
    pub fn left_out(&self, path: &str) -> Option<&str> {
        let folded = fold(path);
        let mut around = folded.match_indices('/').map(|(at, _)| &folded[..at]).chain([&*folded]);
        around.find_map(|path| self.left_out.get(path).map(Cow::as_ref))
    }

    /// The folded paths of the files and folders that are left out, in no order.
    pub fn all_left_out(&self) -> impl Iterator<Item = &str> {
        self.left_out.keys().map(String::as_str)
    }

    /// Whether a game asked for the file's text, and it was past a limit.
    pub(super) fn was_too_large(&self, file: FileId) -> bool {
        matches!(self.sources[self.position(file)].get(), Some(Err(ReadError::TooLarge)))
    }

    /// Why the text of `file` could not be had, if that is for a limit.
    pub fn limit_of(&self, file: FileId) -> Option<Finding> {
        if self.was_too_large(file) {
            return Some(self.limits.file_too_large(file));
        }
        self.past_the_limit()
    }

    /// The one finding for a mod that has more text than is read.
    pub(super) fn past_the_limit(&self) -> Option<Finding> {
        if self.text_read.load(Relaxed) <= self.limits.total {
            return None;
        }
        let largest = self.text_files().max_by_key(|(_, entry)| entry.size).or(self.files().next());
        largest.map(|(file, _)| self.limits.mod_too_large(file))
    }
}
