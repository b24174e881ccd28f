//! Splits one file of the quest script into its lines, and looks up what it includes.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use modpacker_core::rules::WRONG_ENCODING;
use modpacker_core::{
    Content, FileId, Finding, Folder, Piece, Span, fold, nearest, shown, spelling,
};

use super::files;
use super::line::ParseCache;
use super::rules::{INCLUDE_COMMENT, MISSING_INCLUDE, STRAY_WORLD_LINE};
use super::script::opens_scene;
use super::world::World;

pub(super) const DIRECTIVE: &str = "#include";
/// With its includes, a world may have no more lines than this.
pub(super) const MAX_LINES: usize = 2_000_000;

/// A trimmed line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub(super) enum FileLine {
    /// Also an `#include` that leads nowhere.
    Text {
        span: Span,
        opens_scene: bool,
    },
    Include(FileId, Span),
}

#[derive(Default)]
pub(super) struct ScriptFile {
    pub entries: Vec<FileLine>,
    pub findings: Vec<Finding>,
    parsed: OnceLock<Box<[ParseCache]>>,
}

pub(super) type ScriptFiles = HashMap<FileId, Arc<ScriptFile>>;

impl ScriptFile {
    /// A place for each entry to keep what it was parsed to.
    pub(super) fn parsed(&self) -> &[ParseCache] {
        self.parsed.get_or_init(|| self.entries.iter().map(|_| ParseCache::default()).collect())
    }
}

pub(super) fn is_directive(line: &str) -> bool {
    line.split_at_checked(DIRECTIVE.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(DIRECTIVE) && !rest.starts_with(char::is_alphanumeric)
    })
}

/// The lines that are neither empty nor comments, trimmed.
pub(super) fn code_lines(text: Piece<'_>) -> impl Iterator<Item = Piece<'_>> {
    text.lines().map(Piece::trim).filter(|line| !line.is_empty() && !line.text.starts_with(';'))
}

/// `root`, and every file that it leads to.
pub(super) fn load(root: FileId, world: &mut World) -> ScriptFiles {
    let folder = world.context.folder;
    let (mut files, mut pending) = (ScriptFiles::default(), vec![root]);
    while let Some(file) = pending.pop() {
        if files.contains_key(&file) {
            continue;
        }
        let text = world.open(file, "quest script");
        let split = text
            .map(|text| folder.parse_once(file, || Arc::new(split(text, folder))))
            .unwrap_or_default();
        world.reading.findings.extend(split.findings.iter().cloned());
        for entry in &split.entries {
            if let FileLine::Include(inner, _) = entry {
                pending.push(*inner);
            }
        }
        files.insert(file, split);
    }
    files
}

fn split(text: Piece, folder: &Folder) -> ScriptFile {
    let (file, mut findings) = (text.span.file, Vec::new());
    if !matches!(folder.entry(file).content, Content::Text | Content::Empty)
        || text.text.starts_with("{\\rtf")
    {
        let finding =
            WRONG_ENCODING.at(file.whole(), "this file is read as script, but is not plain text");
        return ScriptFile {
            findings: vec![finding.help("save it as plain text")],
            ..ScriptFile::default()
        };
    }

    let entries = code_lines(text).take(MAX_LINES + 1).map(|line| {
        let include = if is_directive(line.text) {
            follow(line, folder, &mut findings)
        } else {
            mistyped(line, folder, &mut findings)
        };
        match include {
            Some((file, at)) => FileLine::Include(file, at),
            None => FileLine::Text { span: line.span, opens_scene: opens_scene(line) },
        }
    });
    ScriptFile { entries: entries.collect(), findings, parsed: OnceLock::new() }
}

/// The file that `line` means by `name`. Which of two folders the game starts from is
/// unconfirmed, so either will do.
fn find(line: Piece, name: &str, folder: &Folder) -> Option<FileId> {
    [folder.entry(line.span.file).parent(), ""]
        .into_iter()
        .find_map(|from| folder.find_from(from, name))
}

/// The file that `line` names, if it is an `#include`.
pub(super) fn included_by(line: Piece, folder: &Folder) -> Option<FileId> {
    if !is_directive(line.text) {
        return None;
    }
    follow(line, folder, &mut Vec::new()).map(|(file, _)| file)
}

/// An `#include` with a typo in that word is read as meant, so that its rows are not all missed.
fn mistyped(line: Piece, folder: &Folder, findings: &mut Vec<Finding>) -> Option<(FileId, Span)> {
    let bare = line.strip_prefix("#").map_or(line, Piece::trim);
    if !line.text.starts_with('#') && !bare.text.starts_with(['i', 'I']) {
        return None;
    }
    let (word, name) = bare.first_word();
    // `IF` starts very many lines.
    if word.text.len() <= 4 || nearest(word.text, [&DIRECTIVE[1..]]).is_none() {
        return None;
    }

    let file = find(line, name.unquoted().text, folder)?;
    let message =
        format!("the game does not read this as an `{DIRECTIVE}`, and never reads the file");
    let finding = STRAY_WORLD_LINE
        .at(line.span, message)
        .help(format!("write `{DIRECTIVE} {}`", shown(name.text)));

    // People switch an include off by taking its `#` away, or by putting something before the word.
    let is_slip = line.text.starts_with('#') && word.text.starts_with(['i', 'I']);
    let start = line.split_at(1).0.span;
    findings.push(if is_slip { finding.fix(start.to(word.span), DIRECTIVE) } else { finding });
    Some((file, name.span))
}

fn follow(line: Piece, folder: &Folder, findings: &mut Vec<Finding>) -> Option<(FileId, Span)> {
    let here = folder.entry(line.span.file).parent();
    let mut name = line.split_at(DIRECTIVE.len()).1.trim();
    if let Some(quoted) = ["\"", "“"].into_iter().find_map(|quote| name.strip_prefix(quote)) {
        if name.text.starts_with('“') {
            findings.extend(spelling::typography(name));
        }
        name = quoted.until(|c| c == '"' || c == '”').0.trim();
    } else if let Some((bare, _)) = name.split_once(';')
        && find(line, name.text, folder).is_none()
    {
        let message = "the game may read this comment as part of the file's name";
        let finding = INCLUDE_COMMENT.at(name.split_at(bare.text.len()).1.trim().span, message);
        findings.push(finding.help("move it to a line of its own"));
        name = bare;
    }
    if let Some(file) = find(line, name.text, folder) {
        return Some((file, name.span));
    }

    let (bare, padding) = name.split_at(name.text.trim_end_matches([',', ' ', '\t']).len());
    if let Some(file) = find(line, bare.text, folder) {
        let finding = MISSING_INCLUDE
            .at(padding.span, "the game reads these commas as part of the file's name");
        findings.push(finding.help("a spreadsheet adds them: remove them").fix(padding.span, ""));
        return Some((file, bare.span));
    }

    let from_the_root =
        Folder::join("", name.text).filter(|path| fold(path).starts_with(&(fold(here) + "/")));
    findings.push(match from_the_root.or_else(|| Folder::join(here, name.text)) {
        _ if name.is_empty() => MISSING_INCLUDE.at(line.span, "this `#include` names no file"),
        None => files::outside(name.text, name.span),
        Some(path) => {
            let message = format!("the world has no file `{}` to include", shown(&path));
            files::lacking(folder, &path, MISSING_INCLUDE.at(name.span, message))
        }
    });
    None
}
