//! What other programs do to a mod's files: git, sync tools, word processors, `copy`. Each is
//! reported as the cause, in place of the findings that only follow from it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::damage::conflicts;
use crate::rules::{
    ASSUMED_ENCODING, BROKEN_ASSET, CONFLICT_MARKERS, LFS_POINTER, LOST_LETTER, STRAY_COPY,
    STRAY_CR, SYNTAX, TYPOGRAPHY, WRONG_ENCODING, ZEROED_FILE,
};
use crate::schema::Severity;
use crate::{
    Context, Damage, Encoding, Entry, FileId, Finding, Folder, Source, Span, plural, shown,
    xml_encoding,
};

/// `findings` must be sorted by place. `read` are the files that the game has read.
pub(super) fn explain(
    context: &Context,
    read: &BTreeMap<FileId, String>,
    findings: Vec<Finding>,
) -> Vec<Finding> {
    let folder = context.folder;
    // A picture or a sound is reported where it is used, with the cause.
    let broken = findings.iter().filter(|finding| *finding.rule == BROKEN_ASSET);
    let broken: HashSet<_> = broken.filter_map(|finding| finding.about).collect();
    let (mut all, mut assumed) = (Vec::with_capacity(findings.len()), Vec::new());
    let mut rest = findings.into_iter().peekable();
    for (file, entry) in folder.files() {
        let mut own: Vec<_> =
            std::iter::from_fn(|| rest.next_if(|it| it.at.file == file)).collect();
        if !broken.contains(&file) {
            damage(file, entry, context, &mut own);
        }

        let is_read = read.contains_key(&file);
        if is_read {
            own.extend(stray_copy(file, entry, folder));
        }
        if is_read && let Some(source) = folder.loaded(file) {
            stray_cr(file, source, &mut own);
            inner_marks(file, source, &mut own);
            if own.iter().all(|finding| *finding.rule != WRONG_ENCODING) {
                assumed.extend(assumed_encoding(file, source, folder));
                own.extend(lost_letters(file, source));
            }
        }
        own.iter_mut().for_each(|finding| name_no_break_space(finding, folder));
        all.append(&mut own);
    }

    let others = assumed.len().saturating_sub(1);
    if let Some(mut first) = assumed.into_iter().next() {
        first.once_for = Some("".into());
        if others > 0 {
            first.message += &format!("; the same goes for {}", plural(others, "more file"));
        }
        all.push(first);
    }
    all
}

/// Puts `cause` in the place of the findings that `follow` from it, and makes it as serious as they are.
fn replace(findings: &mut Vec<Finding>, follow: impl Fn(&Finding) -> bool, cause: Finding) {
    let followers = findings.extract_if(.., |finding| follow(finding));
    let severity = followers.map(|finding| finding.severity).fold(cause.severity, Severity::min);
    findings.push(cause.severity(severity));
}

fn starts_in(finding: &Finding, range: &Range<usize>) -> bool {
    finding.at.range().is_some_and(|at| range.contains(&at.start))
}

fn damage(file: FileId, entry: &Entry, context: &Context, findings: &mut Vec<Finding>) {
    let Some(damage) = entry.damage else { return };
    let Some((what, help)) = damage.lost_content() else {
        return conflict_markers(file, context.folder, findings);
    };
    if damage == Damage::Zeros && context.schema.settings.may_be_zeros.contains(&entry.extension())
    {
        return;
    }
    let rule = if damage == Damage::Zeros { &ZEROED_FILE } else { &LFS_POINTER };
    let message = format!("`{}` holds {what}, and its content is missing", entry.path);
    replace(findings, |_| true, rule.at(file.whole(), message).help(help));
}

fn conflict_markers(file: FileId, folder: &Folder, findings: &mut Vec<Finding>) {
    /// More in one file tell nothing new, and each looks through all the file's findings.
    const MOST: usize = 100;
    // There they are errors of syntax.
    if folder.entry(file).is_po_file() {
        return;
    }

    let Some(source) = folder.source(file) else { return };
    for conflict in conflicts(&source.text).into_iter().take(MOST) {
        let marker = file.span(conflict.start..conflict.start + "<<<<<<<".len());
        let finding = CONFLICT_MARKERS
            .at(marker, "these are git's conflict markers: a merge was not finished")
            .help("keep the lines that you want, and remove `<<<<<<<`, `=======` and `>>>>>>>`");
        replace(findings, |it| starts_in(it, &conflict), finding);
    }
}

fn stray_cr(file: FileId, source: &Source, findings: &mut Vec<Finding>) {
    let mut others = source.lone_crs.iter().map(|&at| file.span(at as usize..at as usize + 1));
    let Some(at) = others.next() else { return };
    // A game that knows what it does to a CR has said so.
    let line = |span: Span| span.range().map(|at| source.line_of(at.start));
    let is_named = |it: &Finding| *it.rule == WRONG_ENCODING && line(it.at) == line(at);
    if findings.iter().any(is_named) {
        return;
    }

    // What follows the CR was read as a line of its own. An error there may be a real one.
    findings.retain(|finding| {
        if finding.severity == Severity::Error {
            return true;
        }
        let Some(at) = finding.at.range() else { return true };
        let before = source.text.get(..at.start).unwrap_or_default().trim_end_matches([' ', '\t']);
        before.is_empty() || source.lone_crs.binary_search(&(before.len() as u32 - 1)).is_err()
    });
    let mut finding = STRAY_CR
        .at(at, "there is a lone carriage return (CR) here, in a file whose other lines end in LF or CRLF")
        .help("it was read as a line end, but the game may not: remove it, or start a new line");
    if let Some(next) = others.next() {
        finding =
            finding.related(next, format!("and in {}", plural(others.len() + 1, "more place")));
    }
    findings.push(finding);
}

/// Files that are joined keep their byte-order marks.
fn inner_marks(file: FileId, source: &Source, findings: &mut Vec<Finding>) {
    const MOST: usize = 100;
    const MARK: &str = "\u{feff}";
    for at in memchr::memmem::find_iter(source.text.as_bytes(), MARK).take(MOST) {
        let mark = at..at + MARK.len();
        let help = "joining two files leaves this byte-order mark (U+FEFF): remove it";
        let covers = |finding: &&mut Finding| finding.at.range().is_some_and(|it| it.contains(&at));
        match findings.iter_mut().find(covers) {
            Some(finding) => finding.help.push(help.into()),
            None if at == 0 || source.text[..at].ends_with('\n') => {
                let message =
                    "there is a byte-order mark inside this file, and the game may read it as text";
                let finding = TYPOGRAPHY.at(file.span(mark.clone()), message).help(help);
                findings.push(finding.fix(file.span(mark), ""));
            }
            None => {}
        }
    }
}

/// An editor that has misread a file saves this character for each letter that it could not show.
fn lost_letters(file: FileId, source: &Source) -> Option<Finding> {
    const MARK: &str = "\u{fffd}";
    let places = memchr::memmem::find_iter(source.text.as_bytes(), MARK);
    let mut places = places.map(|at| file.span(at..at + MARK.len()));

    let mut finding = LOST_LETTER
        .at(places.next()?, "a letter was lost here: the file has U+FFFD in its place")
        .help("an editor saved this file in the wrong encoding: type the letter again, or restore the file");
    if let Some(next) = places.next() {
        finding =
            finding.related(next, format!("and in {}", plural(places.count() + 1, "more place")));
    }
    Some(finding)
}

fn assumed_encoding(file: FileId, source: &Source, folder: &Folder) -> Option<Finding> {
    let is_stated = folder.code_page.is_some() || xml_encoding(&source.text).is_some();
    if source.encoding != Encoding::Windows1252 || is_stated {
        return None;
    }
    let (at, c) = source.text.char_indices().find(|(_, c)| !c.is_ascii())?;
    let message = "this text is not UTF-8, and was read as Windows-1252";
    Some(ASSUMED_ENCODING.at(file.span(at..at + c.len_utf8()), message).help(
        "name its code page in modpacker.toml: `encoding = \"windows-1252\"` if the letters \
         look right, or another, such as `\"windows-1251\"` for Cyrillic",
    ))
}

fn stray_copy(file: FileId, entry: &Entry, folder: &Folder) -> Option<Finding> {
    const CONFLICTS: [&str; 4] = ["conflicted copy", ".sync-conflict-", "(conflict", "_conflict-"];
    /// As Windows and macOS write it, in their commonest languages.
    const COPY: [&str; 8] =
        ["copy", "kopie", "copie", "copia", "cópia", "kopia", "копия", "コピー"];
    let is_copy = |name: &str| {
        let name = name.to_lowercase();
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c));
        let ends = |word| {
            bare.strip_suffix(word).is_some_and(|rest| rest.ends_with("- ") || rest.ends_with("— "))
        };
        name.starts_with("copy of ") || COPY.into_iter().any(ends)
    };
    let (stem, extension) = entry.path.rsplit_once('.').unwrap_or((&entry.path, ""));
    // "quest (2)" and "quest copy" may be meant, unless "quest" stands beside them.
    let original = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let original =
        original.filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(name, _)| name);
    let original = original.or_else(|| {
        stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').strip_suffix(" copy")
    });
    let what = if CONFLICTS.iter().any(|mark| entry.path.to_lowercase().contains(mark)) {
        "a sync conflict"
    } else if stem.split('/').any(is_copy)
        || original.is_some_and(|name| folder.find(&format!("{name}.{extension}")).is_some())
    {
        "a copy"
    } else {
        return None;
    };
    let message =
        format!("`{}` is named like {what}, and would be loaded with the rest", entry.path);
    Some(
        STRAY_COPY
            .at(file.whole(), message)
            .help("remove it, rename it, or list it under `exclude`"),
    )
}

/// Two names that look alike do not match, or a name ends early, and nobody can see why.
fn name_no_break_space(finding: &mut Finding, folder: &Folder) {
    const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2007}'];
    if *finding.rule == TYPOGRAPHY
        || finding.severity == Severity::Note && finding.lacks.is_none() && finding.meant.is_none()
    {
        return;
    }
    let nearby = finding.at.range().zip(folder.loaded(finding.at.file)).and_then(|(at, source)| {
        let before = source.text.get(..at.start)?.chars().next_back().map_or(0, char::len_utf8);
        let after = source.text.get(at.end..)?.chars().next().map_or(0, char::len_utf8);
        source.text.get(at.start - before..at.end + after)
    });
    let is_inside_a_name = |text: &&str| text.trim_start().contains(SPACES);
    let names = [finding.lacks.as_deref(), finding.meant.as_deref(), nearby];
    let mut culprit = names.into_iter().flatten().find(is_inside_a_name);
    if *finding.rule == SYNTAX {
        culprit = culprit.or(nearby.filter(|text| text.contains(SPACES)));
    }

    if let Some(text) = culprit {
        let help = format!(
            "`{}` has a non-breaking space (U+00A0) at the ␣, which only looks like a plain space",
            shown(text.trim_matches(['"', '\n', ' ']).lines().next().unwrap_or_default())
                .replace(SPACES, "␣")
        );
        finding.help.push(help);
    }
}
