//! A game file's text as a part of code. Nothing that comes out can end a comment or a string.

use std::fmt::Write;

/// `text` on one line, without the characters that cannot be seen.
pub(super) fn one_line(text: &str) -> String {
    let is_shown = |c: &char| c.is_ascii_graphic() || c.escape_debug().len() == 1;
    let words =
        text.split_whitespace().map(|word| String::from_iter(word.chars().filter(is_shown)));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// The same as Markdown. It cannot start a block of code, which Rust would run as a test.
pub(super) fn markdown_line(text: &str) -> String {
    let line = one_line(text);
    let has_code_spans = !line.contains("``") && line.matches('`').count().is_multiple_of(2);

    let (mut escaped, mut is_in_code) = (String::new(), false);
    for c in line.chars() {
        is_in_code ^= c == '`' && has_code_spans;
        let is_markup = "[]<>~\\*".contains(c)
            || c == '`' && !has_code_spans
            || escaped.is_empty() && "-+#".contains(c);
        if is_markup && !is_in_code {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A string literal of C# and of TypeScript.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            ' '..='~' => quoted.push(c),
            _ if c.is_alphanumeric() => quoted.push(c),
            _ => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    write!(quoted, "\\u{unit:04x}").expect("a string takes all");
                }
            }
        }
    }
    quoted + "\""
}
