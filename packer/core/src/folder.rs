//! A mod's files as a game sees them: names, contents and text, and no disk.

use std::any::Any;
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use modpacker_format::{Hash, ModPath};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::limits::TextLimits;
use super::rules::{MISSING_FILE, OUTSIDE_MOD, WRONG_CASE};
use super::{
    CodePage, Content, Damage, FileId, Finding, Findings, Format, Memo, Piece, Source, Span,
    nearest, shown,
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

pub fn is_po_file(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("po"))
}

/// Whether a file's name says that it is written for people: a README, a licence, a change log.
pub fn is_for_people(name: &str) -> bool {
    const STEMS: &str =
        "readme|read me|read_me|license|licence|copying|changelog|credits|authors|todo";
    let name = name.to_ascii_lowercase();
    STEMS.split('|').any(|stem| name.starts_with(stem)) || name.ends_with(".md")
}

/// A file or folder that exists and is not shipped, and why not.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: Cow<'static, str>,
}

/// A path as Windows and macOS compare it: without case, and with accents composed.
pub fn fold(path: &str) -> String {
    if path.is_ascii() {
        path.to_ascii_lowercase()
    } else {
        path.nfc().flat_map(char::to_lowercase).collect()
    }
}

/// A name without its letter case, spacing and signs, under which a heading finds its field.
pub fn loose(name: &str) -> String {
    let mut plain = fold(name);
    plain.retain(char::is_alphanumeric);
    if plain.is_empty() { name.trim().into() } else { plain }
}

enum Unread {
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
    sources: Vec<OnceLock<Result<Arc<Source>, Unread>>>,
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
        (self.entry(file).size <= self.limits.file).then(|| self.loader.load(file))?
    }

    /// The file decoded as text. Where that gives `None`, someone else reports why.
    pub fn source(&self, file: FileId) -> Option<&Source> {
        self.shared_source(file).map(Arc::as_ref)
    }

    pub fn shared_source(&self, file: FileId) -> Option<&Arc<Source>> {
        self.sources[self.position(file)].get_or_init(|| self.decode(file)).as_ref().ok()
    }

    fn decode(&self, file: FileId) -> Result<Arc<Source>, Unread> {
        let Entry { size, hash, .. } = *self.entry(file);
        if size > self.limits.file {
            return Err(Unread::TooLarge);
        }
        if self.count_as_read(file) > self.limits.total {
            return Err(Unread::Failed);
        }
        if let Some(source) = self.memo.and_then(|memo| memo.get(file, hash)) {
            return Ok(source);
        }
        let source =
            Arc::new(Source::decode_with(&self.bytes(file).ok_or(Unread::Failed)?, self.code_page));
        self.memo.inspect(|memo| memo.insert(file, hash, source.clone()));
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
        matches!(self.sources[self.position(file)].get(), Some(Err(Unread::TooLarge)))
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

    /// The file at `path`, ignoring letter case and the form of accents.
    pub fn find(&self, path: &str) -> Option<FileId> {
        if let Ok(at) = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)) {
            return Some(self.entries[at].id);
        }
        let by_path = || self.files().map(|(file, entry)| (fold(&entry.path), file)).collect();
        self.folded.get_or_init(by_path).get(&fold(path)).copied()
    }

    /// The file that `written` leads to from the folder `from`.
    pub fn find_from(&self, from: &str, written: &str) -> Option<FileId> {
        self.find(&Self::join(from, written)?)
    }

    /// Where `written`, with either slash, leads from the folder `from`. `None` if out of the mod.
    pub fn join(from: &str, written: &str) -> Option<String> {
        let drive =
            matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if drive || written.starts_with(['/', '\\']) {
            return None;
        }
        let mut names = Vec::new();
        for name in from.split('/').chain(written.split(['/', '\\'])) {
            match name {
                "" | "." => {}
                ".." => {
                    names.pop()?;
                }
                name => names.push(name),
            }
        }
        Some(names.join("/"))
    }

    /// Follows a path that is `written` relative to the folder `from`, and reports all that is
    /// wrong with it, its letter case included.
    pub fn follow(&self, from: &str, written: Piece, findings: &mut Findings) -> Option<FileId> {
        let Some(path) = Self::join(from, written.text) else {
            let message = format!("`{}` leads out of the mod", shown(written.text));
            findings.push(OUTSIDE_MOD.at(written.span, message).help(
                "players get only the mod's folder: move the file into it, or bring it in with \
                 `[[include]]` in modpacker.toml, and give a relative path",
            ));
            return None;
        };
        let Some(file) = self.find(&path) else {
            findings.push(self.missing(&path, written.span));
            return None;
        };
        let real = self.entry(file).path.as_str();
        if real != path {
            findings.push(miscased(written, &path, real));
        }
        Some(file)
    }

    /// The finding for a `path`, from the mod's root, that [`Folder::find`] does not find.
    pub fn missing(&self, path: &str, at: Span) -> Finding {
        let finding = match self.left_out(path) {
            Some(reason) => MISSING_FILE
                .at(at, format!("`{}` is not shipped: {reason}", shown(path)))
                .help("players get only the files that ship: make it one of them, or name another"),
            None => {
                let find = || self.similar(path);
                let meant = self.memo.map_or_else(find, |memo| memo.similar(path, find));
                MISSING_FILE
                    .at(at, format!("the mod has no file `{}`", shown(path)))
                    .suggest(meant.map(|file| self.entry(file).path.as_str()))
            }
        };
        Finding { lacks: Some(path.into()), ..finding }
    }

    /// A file of the same kind: of the same name in another folder or format, or else with a near
    /// name in the same folder.
    fn similar(&self, path: &str) -> Option<FileId> {
        /// Files on each side of where the path would stand, which bounds the work.
        const AROUND: usize = 200;
        let media = |path: &str| Format::promised_by(path).map(Format::media);
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        // Without an extension that we know, the name does not tell which kind is meant.
        let may_be_media = !name.contains('.');
        let fits = |entry: &&Entry| may_be_media || media(&entry.path) == media(path);
        let by_stem = self.names.get_or_init(|| {
            let mut by_stem: HashMap<_, Vec<_>> = HashMap::default();
            for (file, entry) in self.files() {
                by_stem.entry(fold(stem(&entry.path))).or_default().push(file);
            }
            by_stem
        });
        let same_stem = by_stem.get(&fold(stem(path))).into_iter().flatten().take(AROUND);
        let distance =
            |entry: &&Entry| strsim::levenshtein(&fold(&entry.path), &fold(&shown(path)));
        if let Some(moved) =
            same_stem.map(|file| self.entry(*file)).filter(fits).min_by_key(distance)
        {
            return Some(moved.id);
        }
        let at = self.entries.partition_point(|entry| entry.path.as_str() < path);
        let around = self.entries[at.saturating_sub(AROUND)..].iter().take(2 * AROUND);
        let mut beside =
            around.filter(|entry| entry.parent().eq_ignore_ascii_case(parent) && fits(entry));
        let near = nearest(stem(path), beside.clone().map(|entry| stem(&entry.path)))?;
        beside.find(|entry| stem(&entry.path) == near).map(|entry| entry.id)
    }
}

/// A file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `written` led to `path`, and the file is called `real`.
fn miscased(written: Piece, path: &str, real: &str) -> Finding {
    let how = if path.nfc().eq(real.nfc()) { "how an accent is stored" } else { "letter case" };
    let message = format!("`{}` differs from the file `{real}` in {how}", shown(written.text));
    let finding = WRONG_CASE.at(written.span, message);
    // Each name is replaced by the real one, from the end, so that slashes and `..` stay as typed.
    let mut real_names = real.rsplit('/');
    let mut fixed = Vec::new();
    for part in written.text.split_inclusive(['/', '\\']).rev() {
        let name = part.trim_end_matches(['/', '\\']);
        let real = if matches!(name, "" | "." | "..") { None } else { real_names.next() };
        let name_now = real.filter(|real| fold(real) == fold(name)).unwrap_or(name);
        fixed.push(format!("{name_now}{}", &part[name.len()..]));
    }
    let fixed: String = fixed.into_iter().rev().collect();
    finding.help(format!("not every system ignores that: write `{fixed}`")).fix(written.span, fixed)
}
