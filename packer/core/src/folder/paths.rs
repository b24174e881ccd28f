//! Finds the file that a written path means, and reports a path that leads nowhere.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Entry, Folder};
use crate::rules::{MISSING_FILE, OUTSIDE_MOD, WRONG_CASE};
use crate::{FileId, Finding, Findings, Format, Piece, Span, fold, nearest, shown, stem};

impl Folder<'_> {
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
