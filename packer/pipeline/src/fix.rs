//! `--fix`: applies the mends that are certain to a modder's own files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modpacker_games::{CodePage, Edit, Source, edited};

use crate::error::Doing;
use crate::{Error, Mod};

/// One file with the mends that are certain.
pub struct Mended {
    pub path: String,
    pub fixes: usize,
    pub source: PathBuf,
    code_page: Option<CodePage>,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Mended {
    pub fn unified_diff(&self, shown_path: &str) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|bytes| Source::decode_with(bytes, self.code_page).text);
        similar::TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(1)
            .header(shown_path, shown_path)
            .to_string()
    }

    pub fn write(&self) -> Result<(), Error> {
        if fs::read(&self.source).doing("read", &self.source)? != self.before {
            return Err(Error::Changed(self.source.clone()));
        }
        replace_file(&self.source, &self.after)
    }
}

/// What `--fix` would make of each file. Of two mends that overlap, the second waits for another pass.
pub fn mends(checked: &Mod) -> Result<Vec<Mended>, Error> {
    let mut by_file = BTreeMap::new();
    for fix in checked
        .findings
        .iter()
        .filter_map(|finding| finding.fix.as_ref())
        .filter(|fix| fix.at.excerpt.is_some())
    {
        // A file may ship under two paths, and must be mended once.
        let Some(file) = checked.file(&fix.at.path) else { continue };
        let (_, edits) = by_file.entry(&file.source).or_insert((file, Vec::new()));
        edits.push(Edit { range: fix.at.range.clone(), text: &fix.text });
    }
    let mut all = Vec::new();
    for (file, edits) in by_file.into_values() {
        let before = file.read()?;
        let (after, fixes) = edited(&before, checked.config.encoding, edits);
        all.extend((after != before).then(|| Mended {
            path: file.path.to_string(),
            fixes,
            source: file.source.clone(),
            code_page: checked.config.encoding,
            before,
            after,
        }));
    }
    Ok(all)
}

/// Gives `path` the content `bytes` all at once, and keeps its permissions.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let replace = || {
        let permissions = path.metadata().ok().map(|file| file.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut staged = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
        staged.write_all(bytes)?;
        permissions.map(|permissions| staged.as_file().set_permissions(permissions)).transpose()?;
        // Unlike an output, a source cannot be rebuilt after a power cut.
        staged.as_file().sync_all()?;
        staged.persist(path).map(drop).map_err(|error| error.error)
    };
    replace().doing("write", path)
}
