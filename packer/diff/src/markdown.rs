//! A diff for a pull request.

use crate::Diff;

pub fn markdown(diff: &Diff) -> String {
    let mut out = format!("## {}\n\n{}\n", text(&diff.title()), text(&diff.verdict()));
    diff.notes.iter().for_each(|note| out += &format!("\n> **Note:** {}\n", text(note)));
    if !diff.breaking.is_empty() {
        out += "\n### Breaking changes\n\n";
        diff.breaking.iter().for_each(|change| out += &format!("- {}\n", text(&change.message)));
    }
    if !diff.records.is_empty() {
        out += "\n### Records\n\n";
    }
    for group in diff.groups() {
        out += &format!("- **{}** {}\n", group.change.as_str(), text(&group.title));
        for field in &group.details {
            if let Some(arrow) = &field.arrow {
                out += &format!("  - {}: {}\n", text(&field.label), text(arrow));
                continue;
            }
            let longest = field
                .lines
                .iter()
                .flat_map(|line| line.split(|c| c != '`'))
                .map(str::len)
                .max()
                .unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            out += &format!("  - {}:\n    {fence}diff\n", text(&field.label));
            field
                .lines
                .iter()
                .for_each(|line| out += &format!("    {}\n", line.replace(char::is_control, " ")));
            out += &format!("    {fence}\n");
        }
    }
    if !diff.files.is_empty() {
        out += "\n### Files\n\n| Change | File | Details |\n|---|---|---|\n";
    }
    for (change, path, details) in diff.files.described() {
        out += &format!("| {} | {} | {} |\n", change.as_str(), text(path), text(&details));
    }
    out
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
