//! Markdown in which whatever a modder has written stays text.

use lsp_types::{MarkupContent, MarkupKind};

/// As plain text, unless the editor `takes_markdown` there.
pub(super) fn content(markdown: String, takes_markdown: bool) -> MarkupContent {
    if takes_markdown {
        MarkupContent::new(MarkupKind::Markdown, markdown)
    } else {
        MarkupContent::new(MarkupKind::PlainText, plain(&markdown))
    }
}

/// Undoes [`escaped`], and drops the stars of bold text.
fn plain(markdown: &str) -> String {
    let (mut plain, mut is_code) = (String::new(), false);
    let mut chars = markdown.chars();
    while let Some(c) = chars.next() {
        is_code ^= c == '`';
        match c {
            '\\' if !is_code => plain.extend(chars.next()),
            '*' if !is_code => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// One short line.
pub(super) fn brief(text: &str) -> String {
    one_line(text, 32)
}

pub(super) fn one_line(text: &str, most: usize) -> String {
    modpacker_core::shortened(text.trim(), most).replace(char::is_control, " ")
}

pub(super) fn code(text: &str) -> String {
    format!(
        "`{}`",
        one_line(if text.trim().is_empty() { "\"\"" } else { text }, 120).replace('`', "'")
    )
}

pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text, 2000).chars() {
        if "\\`*_[]<>&#|~$@:".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The docs of a game file are a modder's text too. Only their code spans are kept.
pub(super) fn doc(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escaped(text);
    }
    let part = |(position, part): (usize, &str)| {
        let [before, after] =
            [part.starts_with(' '), part.ends_with(' ')].map(|it| if it { " " } else { "" });
        if position % 2 == 1 { code(part) } else { format!("{before}{}{after}", escaped(part)) }
    };
    text.split('`').enumerate().map(part).collect()
}
