//! Changes to a modder's own files, worked out and not yet written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use modpacker_games::{CodePage, Edit, Source, edited};

use crate::{Error, Place, Summary};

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
    pub fn unified_diff(&self, shown_path: &str) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|bytes| Source::decode_with(bytes, self.code_page).text);
        similar::TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(1)
            .header(shown_path, shown_path)
            .to_string()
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
            all.push(Edited {
                path: file.path.to_string(),
                source: file.source.clone(),
                count,
                before,
                after,
                code_page,
            });
        }
    }
    Ok(all)
}

/// What `--fix` would make of each file. Of two mends that overlap, the second waits for another pass.
pub fn mends(summary: &Summary) -> Result<Vec<Edited>, Error> {
    let fixes = summary.verdict.findings.iter().filter_map(|finding| finding.fix.as_ref());
    apply(summary, fixes.map(|fix| (&fix.at, fix.text.as_str())))
}
