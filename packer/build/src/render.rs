//! A finding as rustc would print it. Internal to modpacker.

use std::borrow::Cow;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use modpacker_analysis::{Finding, Place};
use modpacker_core::schema::Severity;
use modpacker_core::slashed;

/// `folder` is the mod's, so that each path can be opened from where the command was run.
pub fn finding(finding: &Finding, folder: &Path, renderer: &Renderer) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group =
        Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule.name));
    group = group.elements(excerpt(&finding.at, folder, AnnotationKind::Primary, None));
    for (at, label) in &finding.related {
        group = group.elements(excerpt(at, folder, AnnotationKind::Context, Some(label)));
    }
    renderer.render(&[
        group.elements(finding.all_help().map(|help| Level::HELP.message(printable(help))))
    ])
}

fn excerpt<'a>(
    at: &'a Place,
    folder: &Path,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Vec<Element<'a>> {
    let path = path_from_here(folder, &at.path);
    let Some(excerpt) = &at.excerpt else {
        let label = label.map(|label| Level::NOTE.message(printable(label)).into());
        return std::iter::once(Origin::path(path).into()).chain(label).collect();
    };
    let offset = |end: usize| printable(&excerpt.text[..end]).len();
    let marked = kind
        .span(offset(excerpt.marked.start)..offset(excerpt.marked.end))
        .label(label.map(printable));
    let snippet = Snippet::source(printable(&excerpt.text)).line_start(at.line).annotation(marked);
    if excerpt.skipped == 0 && at.cell.is_none() {
        return vec![snippet.path(path).into()];
    }
    // The renderer would count the column from the start of the excerpt.
    vec![Origin::path(path).line(at.line).char_column(at.column).into(), snippet.into()]
}

pub fn path_from_here(folder: &Path, path: &str) -> String {
    let folder = slashed(folder);
    let joined = match (folder.trim_end_matches('/'), path) {
        (_, ".") => folder.clone(),
        (".", path) => path.into(),
        (folder, path) => format!("{}/{path}", folder.strip_prefix("./").unwrap_or(folder)),
    };
    printable(&joined).into()
}

/// Text from a mod, with each character that could steer a terminal replaced by a visible one.
pub fn printable(text: &str) -> Cow<'_, str> {
    let visible = |c: char| match c {
        '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        c => c,
    };
    if text.chars().all(|c| visible(c) == c) {
        text.into()
    } else {
        text.chars().map(visible).collect()
    }
}
