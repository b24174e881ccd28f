//! Writes the entries of a PO file.

use super::{Entry, Key};

/// Each sign, and the letter that stands for it after a backslash.
pub(super) const ESCAPES: [(char, char); 9] = [
    ('\n', 'n'),
    ('\t', 't'),
    ('\r', 'r'),
    ('"', '"'),
    ('\\', '\\'),
    ('\u{7}', 'a'),
    ('\u{8}', 'b'),
    ('\u{c}', 'f'),
    ('\u{b}', 'v'),
];

impl Entry {
    /// Whether it says what `other` does, however an editor has wrapped its lines.
    pub(crate) fn says_the_same(&self, other: &Self) -> bool {
        fn words(lines: &[String]) -> Vec<&str> {
            lines.iter().flat_map(|line| line.split_whitespace()).collect()
        }
        fn sorted(mut words: Vec<&str>) -> Vec<&str> {
            words.sort_unstable();
            words.dedup();
            words
        }

        self.has_body_of(other)
            && (&self.comments, &self.flags) == (&other.comments, &other.flags)
            && self.previous == other.previous
            && words(&self.notes) == words(&other.notes)
            && sorted(words(&self.references)) == sorted(words(&other.references))
    }

    fn has_body_of(&self, other: &Self) -> bool {
        (&self.key, &self.translations) == (&other.key, &other.translations)
            && self.is_obsolete == other.is_obsolete
    }

    /// What has not changed since `old`, which was read from `old_text`, stays as it is written.
    pub(crate) fn write(&self, old: Option<&Self>, old_text: &str, out: &mut String) {
        let old = old.filter(|old| !self.is_obsolete && self.has_body_of(old));
        let Some(old) = old else {
            self.write_comments(out);
            return self.write_body(out);
        };

        if self.says_the_same(old) {
            *out += &old_text[old.places().whole.clone()];
        } else {
            self.write_comments(out);
            *out += &old_text[old.places().body.clone()];
        }
        out.push('\n');
    }

    fn write_comments(&self, out: &mut String) {
        let mut line = |start: &str, text: &str| *out += &format!("{start}{text}\n");
        self.comments.iter().for_each(|comment| line("", comment));
        self.notes.iter().for_each(|note| line("#. ", note));
        self.references.iter().for_each(|reference| line("#: ", reference));
        if !self.flags.is_empty() {
            line("#, ", &self.flags.join(", "));
        }

        if let Some(previous) = &self.previous {
            write_key(if self.is_obsolete { "#~| " } else { "#| " }, previous, out);
        }
    }

    fn write_body(&self, out: &mut String) {
        let start = if self.is_obsolete { "#~ " } else { "" };
        write_key(start, &self.key, out);
        if self.key.plural.is_none() {
            return write_text(start, "msgstr", self.translation(), out);
        }
        for (position, text) in self.translations.iter().enumerate() {
            write_text(start, &format!("msgstr[{position}]"), text, out);
        }
    }
}

fn write_key(start: &str, key: &Key, out: &mut String) {
    if let Some(context) = &key.context {
        write_text(start, "msgctxt", context, out);
    }
    write_text(start, "msgid", &key.id, out);
    if let Some(plural) = &key.plural {
        write_text(start, "msgid_plural", plural, out);
    }
}

/// A text of several lines has each on a line of its own.
fn write_text(start: &str, keyword: &str, text: &str, out: &mut String) {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    if lines.len() != 1 {
        lines.insert(0, "");
    }

    for (position, line) in lines.into_iter().enumerate() {
        *out += start;
        if position == 0 {
            *out += keyword;
            out.push(' ');
        }

        out.push('"');
        for sign in line.chars() {
            match ESCAPES.iter().find(|(escaped, _)| *escaped == sign) {
                Some((_, letter)) => out.extend(['\\', *letter]),
                None if sign.is_ascii_control() => *out += &format!("\\{:03o}", sign as u8),
                None => out.push(sign),
            }
        }
        *out += "\"\n";
    }
}
