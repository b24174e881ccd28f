//! A diff for a pull request.

use crate::{Detail, Diff};

pub fn markdown(diff: &Diff) -> String {
    let mut out = format!("## {}\n\n{}\n", text(&diff.title()), text(&diff.verdict()));
    for note in &diff.notes {
        out += &format!("\n> **Note:** {}\n", text(note));
    }

    if !diff.breaking.is_empty() {
        out += "\n### Breaking changes\n\n";
    }
    for change in &diff.breaking {
        out += &format!("- {}\n", text(&change.message));
    }

    if !diff.records.is_empty() {
        out += "\n### Records\n\n";
    }
    for group in diff.groups() {
        out += &format!("- **{}** {}\n", group.change.as_str(), text(&group.title));
        out.extend(group.details.iter().map(detail));
    }

    if !diff.files.is_empty() {
        out += "\n### Files\n\n| Change | File | Details |\n|---|---|---|\n";
    }
    for (change, path, details) in diff.files.described() {
        out += &format!("| {} | {} | {} |\n", change.as_str(), text(path), text(&details));
    }
    out
}

/// An item of a record's list.
fn detail(field: &Detail) -> String {
    if let Some(arrow) = &field.arrow {
        return format!("  - {}: {}\n", text(&field.label), text(arrow));
    }

    let backticks = field.lines.iter().flat_map(|line| line.split(|c| c != '`'));
    let fence = "`".repeat(backticks.map(str::len).fold(2, usize::max) + 1);
    let mut out = format!("  - {}:\n    {fence}diff\n", text(&field.label));
    for line in &field.lines {
        out += &format!("    {}\n", line.replace(char::is_control, " "));
    }
    out + &format!("    {fence}\n")
}

/// Text that no Markdown reader takes for markup, a link or a mention.
fn text(raw: &str) -> String {
    let mut out = String::with_capacity(raw.len());
    let mut previous = ' ';
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        let within_a_word =
            previous.is_alphanumeric() && chars.peek().is_some_and(|next| next.is_alphanumeric());
        match c {
            '_' if within_a_word => out.push(c),
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            // GitHub finds mentions and issue numbers even behind a backslash.
            '@' | '#' => out.extend([c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => out.extend(['\\', c]),
            c if c.is_control() => out.push(' '),
            c => out.push(c),
        }
        previous = c;
    }
    out
}
