//! The `#lang` line, which alone decides how a file is read.

use modpacker_core::rules::WRONG_ENCODING;
use modpacker_core::schema::Severity;
use modpacker_core::{FileId, Findings, Piece, has_extension, one_of};

use super::decoded::{is_line_end, quoted};
use super::racket;
use super::rules::LANG_LINE;

const COLLECTION: &str = "frosthaven-manager/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Bestiary,
    Foes,
    Aoe,
    Loot,
}

impl Language {
    pub(super) const ALL: [Self; 4] = [Self::Bestiary, Self::Foes, Self::Aoe, Self::Loot];

    pub(super) fn name(self) -> &'static str {
        ["bestiary", "foes", "aoe", "loot-cards"][self as usize]
    }

    pub(super) fn noun(self) -> &'static str {
        ["a bestiary", "a foe specification", "an area pattern", "a loot program"][self as usize]
    }

    pub(super) fn line(self) -> String {
        format!("#lang {COLLECTION}{}", self.name())
    }
}

/// Why a file is taken for one of the app's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// It opens with one of the four lines, or with a near miss.
    Line,
    Suffix,
    /// It has Racket's suffix, and is in one of Racket's own languages.
    OtherRacket,
}

pub(super) fn has_racket_suffix(path: &str) -> bool {
    has_extension(path, "rkt")
}

pub(super) fn claim(path: &str, text: &str) -> Option<Claim> {
    const RACKET: [&str; 5] = ["racket", "typed", "info", "setup", "scribble"];
    let start = racket::after_comments(Piece::new(FileId(0), text), &mut Findings::default());
    if exact(start).is_some() || near_miss(start).is_some() {
        return Some(Claim::Line);
    }
    if !has_racket_suffix(path) {
        return None;
    }

    let name = named(start).and_then(|(name, _)| name.text.split('/').next());
    let is_other = name.is_some_and(|name| RACKET.contains(&name));
    Some(if is_other { Claim::OtherRacket } else { Claim::Suffix })
}

pub(super) fn recognise(path: &str, head: &str) -> u32 {
    match claim(path, head) {
        Some(Claim::Line) => 1000,
        Some(Claim::Suffix) => 20,
        Some(Claim::OtherRacket) => 1,
        None => 0,
    }
}

/// The name after `#lang`, and what follows it.
fn named(start: Piece) -> Option<(Piece, Piece)> {
    let rest = start.strip_prefix("#lang ").or_else(|| start.strip_prefix("#!"))?;
    Some(rest.until(char::is_whitespace))
}

fn exact(start: Piece) -> Option<(Language, Piece)> {
    let (name, body) = named(start)?;
    let name = name.text.strip_prefix(COLLECTION)?;
    Some((Language::ALL.into_iter().find(|language| language.name() == name)?, body))
}

/// The first line of `start` if it was meant for a `#lang` line, and the language if that shows.
fn near_miss(start: Piece) -> Option<(Piece, Option<Language>)> {
    const EDITS: usize = 4;
    let line = start.until(is_line_end).0.trim();
    let letters = line.text.chars().filter(|c| !c.is_whitespace()).take(60);
    let squeezed: String = letters.flat_map(char::to_lowercase).collect();
    let distances = Language::ALL.map(|language| {
        (strsim::osa_distance(&squeezed, &language.line().replace(' ', "")), language)
    });
    let (distance, nearest) = distances.into_iter().min_by_key(|(distance, _)| *distance)?;
    // Without `#lang` in some form, it may be the title of somebody's notes.
    let is_marked = squeezed.starts_with("#!") || squeezed.contains("lang");
    if distance <= EDITS && (is_marked || distance < EDITS) {
        // `aoe` is so short that a line with no language at all is near it.
        return Some((line, if distance < "aoe".len() { Some(nearest) } else { None }));
    }
    let opens = ["#lang", "#!frosthaven"].iter().any(|mark| squeezed.starts_with(mark));
    if opens && squeezed.contains("frosthaven") { Some((line, None)) } else { None }
}

/// The language that a file's words point to.
fn by_content(start: Piece) -> Option<Language> {
    let opens = |words: &[&str]| words.iter().any(|word| start.text.starts_with(word));
    if opens(&["begin-", "import-monsters"]) {
        Some(if start.text.contains("begin-foe") { Language::Foes } else { Language::Bestiary })
    } else if opens(&["extend-standard-deck", "(extend-standard-deck", "(add-special", "(sticker"])
    {
        Some(Language::Loot)
    } else {
        let is_hex = |word| ["x", "m", "o", "s", "g"].contains(&word);
        let is_pattern = !start.is_empty() && start.text.split_whitespace().all(is_hex);
        if is_pattern { Some(Language::Aoe) } else { None }
    }
}

/// The file's language and its body. After a faulty line, reading goes on if the language shows.
pub(super) fn header<'a>(
    text: Piece<'a>,
    findings: &mut Findings,
) -> Option<(Language, Piece<'a>)> {
    let start = racket::after_comments(text, findings);
    if let Some(found) = exact(start) {
        return Some(found);
    }

    let (first, _) = start.until(is_line_end);
    let choices = format!("its first line must be {}", one_of(Language::ALL.map(Language::line)));
    if let Some((line, meant)) = near_miss(start) {
        let finding =
            LANG_LINE.at(line.span, format!("the app does not know {}", quoted(line.text)));
        let body = text.split_at(line.range().end).1;
        let of_body = by_content(racket::after_comments(body, &mut Findings::default()));
        let Some(meant) = meant.or(of_body) else {
            findings.push(finding.help(choices));
            return None;
        };
        let finding = finding.help(format!("write exactly `{}`", meant.line()));
        let plain = |line: &str| line.to_lowercase().replace(char::is_whitespace, "");
        let is_certain = plain(line.text) == plain(&meant.line())
            || line.text.split_whitespace().count() == 2 && of_body == Some(meant);
        findings.push(if is_certain { finding.fix(line.span, meant.line()) } else { finding });
        return Some((meant, body));
    }
    if text.text.starts_with("{\\rtf") || text.text.starts_with("PK\x03\x04") {
        let message = "this is a word processor's document, and the app reads plain text";
        let finding = WRONG_ENCODING.at(text.span.file.whole(), message).severity(Severity::Error);
        findings.push(finding.help("save it again as plain text (in TextEdit: Make Plain Text)"));
        return None;
    }

    let later = start.text.find(&format!("#lang {COLLECTION}")).map(|at| start.split_at(at).1);
    if let Some((later, found)) = later.and_then(|later| Some((later, exact(later)?))) {
        let message = format!("{} comes before the `#lang` line", quoted(first.text));
        let finding = LANG_LINE.at(first.span, message);
        let finding =
            finding.related(later.split_at("#lang".len()).0.span, "the file must start here");
        findings
            .push(finding.help("remove it, or make it a comment by starting its line with `;`"));
        return Some(found);
    }

    let message = match named(start) {
        Some((name, _)) => format!("{} is not one of the app's languages", quoted(name.text)),
        None if text.trim().is_empty() => "this file is empty, and has no `#lang` line".into(),
        None if start.is_empty() && text.text.contains("#lang") => {
            "the `#lang` line is inside a comment".into()
        }
        None => "this file does not start with a `#lang` line".into(),
    };
    let at = if first.is_empty() { text.span.file.whole() } else { first.span };
    let meant = by_content(start);
    findings.push(match meant {
        Some(meant) => LANG_LINE.at(at, message).help(format!("add `{}` above", meant.line())),
        None => LANG_LINE.at(at, message).help(choices).help(
            "if the file is not for the app, mark it as `text` under `[files]` in modpacker.toml",
        ),
    });
    Some((meant?, start))
}
