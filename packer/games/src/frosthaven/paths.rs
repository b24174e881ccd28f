//! Follows the paths of `import-monsters` and `aoe(…)` as Racket does.

use modpacker_core::index::FILES;
use modpacker_core::rules::WRONG_KIND;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::{FileId, FileUse, Finding, Findings, Folder, Occurrence, Piece, Reading};

use super::Languages;
use super::decoded::quoted;
use super::language::Language;
use super::rules::MODULE_PATH;

pub(super) struct Paths<'a> {
    pub folder: &'a Folder<'a>,
    pub languages: &'a Languages,
}

impl Paths<'_> {
    pub(super) fn import(&self, path: Piece, reading: &mut Reading) -> Option<FileId> {
        let fault = misspelt(path).or_else(|| no_module_path(path));
        self.follow(path, fault, &[Language::Bestiary, Language::Foes], reading)
    }

    pub(super) fn pattern(&self, path: Piece, reading: &mut Reading) -> Option<FileId> {
        self.follow(path, misspelt(path), &[Language::Aoe], reading)
    }

    /// The file that `path` names, if it is in one of the `wanted` languages.
    fn follow(
        &self,
        path: Piece,
        fault: Option<Finding>,
        wanted: &[Language],
        reading: &mut Reading,
    ) -> Option<FileId> {
        let from = self.folder.entry(path.span.file).parent();
        let mut faults = Findings::default();
        let file = self
            .by_either_suffix(from, path.text)
            .or_else(|| self.folder.follow(from, path.trim(), &mut faults));
        // Racket tells letter case apart wherever the system does, so the zip would fail on Linux.
        let first = faults.into_sorted().into_iter().next().map(|it| it.severity(Severity::Error));
        let leads_out = Folder::join(from, path.text).is_none();
        reading.findings.extend(if leads_out { first } else { fault.or(first) });

        let file = file?;
        reading.files.push(FileUse::of(file));
        let role = if wanted == [Language::Aoe] { Role::Mentions } else { Role::Includes };
        let real = self.folder.entry(file).path.as_str();
        reading.occurrences.push(Occurrence::new(FILES, real, path.span, role));

        let what = match self.languages.get(&file) {
            Some(Some(language)) if wanted.contains(language) => return Some(file),
            Some(Some(language)) => language.noun(),
            Some(None) => return None,
            None => "in none of the app's languages",
        };
        let message =
            format!("{} is {what}, and {} is needed here", quoted(path.text), wanted[0].noun());
        let help = format!("name a file that starts with `{}`", wanted[0].line());
        let finding = WRONG_KIND.at(path.span, message).severity(Severity::Error);
        reading.findings.push(finding.help(help));
        None
    }

    /// Racket takes `.ss` and `.rkt` for one suffix, and tries `.rkt` first.
    fn by_either_suffix(&self, from: &str, written: &str) -> Option<FileId> {
        let path = Folder::join(from, written)?;
        let stem = path.strip_suffix(".rkt").or_else(|| path.strip_suffix(".ss"))?;
        [".rkt", ".ss"].into_iter().find_map(|suffix| {
            let path = [stem, suffix].concat();
            self.folder.find(&path).filter(|&file| self.folder.entry(file).path.as_str() == path)
        })
    }
}

/// What keeps any path from naming its file on every system.
fn misspelt(path: Piece) -> Option<Finding> {
    let fixed = path.text.trim().replace('\\', "/");
    let why = if path.text.contains('\\') {
        "separates folders by `\\`"
    } else if fixed != path.text {
        "has a space at one end, which the app reads as part of the name"
    } else if matches!(path.text.rsplit('/').next(), Some("" | "." | "..")) {
        return Some(
            MODULE_PATH.at(path.span, format!("{} names a folder, not a file", quoted(path.text))),
        );
    } else {
        return None;
    };
    let finding = MODULE_PATH.at(path.span, format!("{} {why}", quoted(path.text)));
    Some(finding.help(format!("write {}", quoted(&fixed))).fix(path.span, fixed))
}

/// An import must also be one of Racket's relative module paths.
fn no_module_path(path: Piece) -> Option<Finding> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-+_".contains(c);
    let is_escape = |at: usize| {
        let digits = path.text.get(at + 1..at + 3).unwrap_or_default();
        let is_lower_hex = digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        is_lower_hex && u8::from_str_radix(digits, 16).is_ok_and(|code| !is_plain(code.into()))
    };
    let is_allowed =
        |&(at, c): &(usize, char)| is_plain(c) || "./".contains(c) || c == '%' && is_escape(at);
    let has_suffix = |folder: &str| folder.trim_end_matches('.').contains('.');
    let (what, help) = match path.text.char_indices().find(|it| !is_allowed(it)) {
        Some((_, c)) => (
            if c == ' ' { "a space".into() } else { quoted(&c.to_string()) },
            "rename it, using only `a` to `z`, `A` to `Z`, digits, `-`, `+` and `_`",
        ),
        None if path.text.contains("//") => ("`//`".into(), "write one `/`"),
        None if path.text.rsplit('/').skip(1).any(has_suffix) => {
            ("a dot in a folder's name".into(), "rename the folder")
        }
        None => return None,
    };
    let message =
        format!("the app cannot import {}, because it contains {what}", quoted(path.text));
    let finding = MODULE_PATH.at(path.span, message).help(help);
    if path.text.contains("//") && path.text.char_indices().all(|it| is_allowed(&it)) {
        return Some(finding.fix(path.span, path.text.replace("//", "/")));
    }
    Some(finding)
}
