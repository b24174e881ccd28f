//! Changes to a modder's own files, worked out and not yet written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use modpacker_core::{CodePage, Edit, MAX_TEXT, Source, edited, fold};
use modpacker_tables::TextEdits;

use crate::junk::CONFIG;
use crate::{Error, Finding, IoContext, Place, Silent, Summary, Vfs, Workspace, config};

pub struct Edited {
    pub path: String,
    pub source: PathBuf,
    /// How many edits were made.
    pub count: usize,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    code_page: Option<CodePage>,
}

impl Edited {
    /// The file at `source`, as it is. It must be Unicode.
    pub(crate) fn unchanged(vfs: &dyn Vfs, source: &Path, path: &str) -> Result<Self, Error> {
        let before = vfs.read_up_to(source, MAX_TEXT).context("read", source)?;
        Ok(Self::holding(before, source, path))
    }

    pub(crate) fn holding(before: Vec<u8>, source: &Path, path: &str) -> Self {
        let (path, source) = (path.into(), source.into());
        Self { path, source, count: 0, after: before.clone(), before, code_page: None }
    }

    pub(crate) fn with(self, after: Vec<u8>) -> Self {
        Self { after, count: 1, ..self }
    }

    /// The mod's config, with the unknown ids that may be the base game's added to `[known]`.
    /// It is empty `before` if there is no such file. `None` if there is nothing to add.
    pub fn known_ids(vfs: &dyn Vfs, summary: &Summary) -> Result<Option<Self>, Error> {
        let ids = summary.verdict.ids_of_the_game();
        if ids.is_empty() {
            return Ok(None);
        }

        let mut config = match config::find(vfs, &summary.root) {
            Some(file) => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                Self::unchanged(vfs, &vfs.real_path(&file).context("read", &file)?, &name)?
            }
            None => Self::holding(Vec::new(), &summary.root.join(CONFIG), CONFIG),
        };

        // Each new kind goes on top.
        for (kind, ids) in ids.iter().rev() {
            let text = config::with_plain_blanks(&Source::decode(&config.after));
            let Some((at, entries)) = config::known_entries(&text.text, kind, ids) else {
                let path = &config.path;
                return Err(Error::Input(format!("`[known]` in `{path}` must be corrected first")));
            };
            // A non-breaking space is longer than the plain one.
            let [_, as_typed] = config.texts();
            let before = as_typed.chars().take(text.text[..at].chars().count());
            let at = before.map(char::len_utf8).sum();
            config.edit(&vec![(at..at, entries)]);
        }
        config.count = ids.values().map(Vec::len).sum();
        Ok(Some(config))
    }

    /// Makes more edits. They lead into the text as it is by now.
    pub(crate) fn edit(&mut self, edits: &TextEdits) {
        let edits = edits.iter().map(|(range, text)| Edit { range: range.clone(), text });
        let (after, count) = edited(&self.after, self.code_page, edits.collect());
        self.after = after;
        self.count += count;
    }

    /// The file's text before and after.
    pub fn texts(&self) -> [String; 2] {
        [&self.before, &self.after].map(|bytes| Source::decode_with(bytes, self.code_page).text)
    }
}

/// Each file that changes if these places get these texts. Of two that overlap, the first counts.
pub(crate) fn apply<'a>(
    summary: &Summary,
    edits: impl Iterator<Item = (&'a Place, &'a str)>,
) -> Result<Vec<Edited>, Error> {
    let mut by_file = BTreeMap::new();
    for (at, text) in edits.filter(|(at, _)| at.excerpt.is_some()) {
        // A file may ship under two paths, and must be changed once.
        let Some(file) = summary.file(&at.path) else { continue };
        let (_, edits) = by_file.entry(&file.source).or_insert((file, Vec::new()));
        edits.push(Edit { range: at.range.clone(), text });
    }

    let code_page = summary.config.encoding;
    let mut all = Vec::new();
    for (file, edits) in by_file.into_values() {
        let before = file.read()?;
        let (after, count) = edited(&before, code_page, edits);
        if after != before {
            let (path, source) = (file.path.to_string(), file.source.clone());
            all.push(Edited { path, source, count, before, after, code_page });
        }
    }
    Ok(all)
}

/// One fix can reveal another, and a habit that runs through a file is fixed one place at a time.
const MAX_PASSES: usize = 500;

/// What `--fix` makes of each file, once no fix is left. Nothing is written.
pub fn fixes(mut workspace: Workspace) -> Result<Vec<Edited>, Error> {
    let mut fixed: BTreeMap<PathBuf, Edited> = BTreeMap::new();
    for _ in 0..MAX_PASSES {
        let pass = one_pass(&workspace.check(&Silent)?.summary)?;
        if pass.is_empty() {
            break;
        }

        for mut edited in pass {
            workspace.set_unsaved(&edited.source, &edited.after);
            if let Some(earlier) = fixed.remove(&edited.source) {
                edited.before = earlier.before;
                edited.count += earlier.count;
            }
            fixed.insert(edited.source.clone(), edited);
        }
    }
    Ok(fixed.into_values().collect())
}

/// Of two fixes that overlap, the second waits for another pass.
fn one_pass(summary: &Summary) -> Result<Vec<Edited>, Error> {
    let fixes = summary.verdict.with_followers().filter_map(|finding| finding.fix.as_ref());
    apply(summary, fixes.map(|fix| (&fix.at, fix.text.as_str())))
}

/// The edit that a finding's "did you mean" stands for. A finding may
/// mark more than the mistyped word, such as its quotes or a whole call.
pub fn suggestion(finding: &Finding) -> Option<(Place, &str)> {
    if finding.at.cell.is_some() {
        return None;
    }

    let (meant, excerpt) = finding.meant.as_deref().zip(finding.at.excerpt.as_ref())?;
    let marked = &excerpt.text[excerpt.marked.clone()];
    // The game may supply the folder or the extension of a path.
    let name = meant.rsplit('/').next().unwrap_or(meant);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let forms = if finding.lacks.is_some() { vec![meant, name, stem] } else { vec![meant] };

    let is_word = |c: char| c.is_alphanumeric() || c == '_' || forms[0].contains(c);
    let words =
        [marked, marked.trim_matches(['"', '\''])].into_iter().chain(marked.split(|c| !is_word(c)));
    let pairs = words.flat_map(|word| forms.iter().map(move |form| (word, *form)));
    let distance = |(word, form): &(&str, &str)| strsim::osa_distance(&fold(word), &fold(form));
    let (word, form) = pairs.min_by_key(distance)?;
    // Otherwise the mistyped word stands elsewhere.
    if word == form || distance(&(word, form)) * 3 > word.len().max(form.len()) * 2 {
        return None;
    }

    let start = word.as_ptr().addr() - marked.as_ptr().addr();
    Some((finding.at.part(start..start + word.len()), form))
}
