//! The mistakes that people make inside an opening tag. Part of the pass in [`fix`](super::fix).

use modpacker_core::rules::{OVER_LIMIT, REPEATED_FIELD, SYNTAX, TYPOGRAPHY};
use modpacker_core::schema::Severity;
use modpacker_core::{Piece, shown, spelling};

use super::fix::{Fixer, MAX_ATTRIBUTES, Open, Stop, name_length};

/// Elements that hold nothing, so that a missing `/` has one fix.
const EMPTY: [&str; 10] =
    ["monsterstat", "monster", "dark", "bridge", "icon", "kind", "corridor", "br", "hr", "img"];

/// XML takes single quotes too.
fn is_curly(c: char) -> bool {
    matches!(spelling::plain(c), Some("\"" | "'"))
}

/// Whether `text` can follow a value: the end of the tag, or another attribute.
fn follows_a_value(text: &str) -> bool {
    let text = text.trim_start();
    let (name, rest) = text.split_at(name_length(text));
    let rest = rest.trim_start();
    text.starts_with('>')
        || text.starts_with("/>")
        || !name.is_empty() && (rest.starts_with('=') || rest.starts_with("style"))
}

impl<'a> Fixer<'a, '_> {
    pub(super) fn start_tag(&mut self) -> Result<(), Stop> {
        self.at += 1;
        let tag = self.take(name_length(self.rest()));
        if let Some(root) = self.root
            && self.open.is_empty()
        {
            let message =
                format!("`<{}>` is outside the file's one outer element", shown(tag.text));
            let finding =
                SYNTAX.at(tag.span, message).related(root.span, "this element has already ended");
            return self.stop(finding.help("put them all inside one, such as `<quest>`"));
        }
        self.root.get_or_insert(tag);
        let mut names: Vec<Piece> = Vec::new();
        loop {
            let spaced = self.blanks();
            let rest = self.rest();
            if rest.starts_with("/>") {
                return Ok(());
            } else if rest.starts_with('>') {
                // An `<object>` holds nothing on a board, and its pictures in an icon list.
                let placed = tag.text == "object" && names.iter().any(|name| name.text == "left");
                let is_empty = placed || EMPTY.contains(&tag.text);
                let empty_at = if is_empty { Some(self.at) } else { None };
                self.open.push(Open { name: tag, empty_at });
                return Ok(());
            } else if rest.is_empty() || rest.starts_with('<') {
                let message = format!("the tag `<{}` has no end", shown(tag.text));
                return self.stop(SYNTAX.at(tag.span, message).help("end it with `>` or `/>`"));
            } else if rest.starts_with([',', ';']) {
                let message = "attributes are separated only by spaces";
                let blank = if rest[1..].starts_with([' ', '\n', '\t']) { "" } else { " " };
                self.correct(self.at..self.at + 1, blank, message, "remove it");
                self.at += 1;
                continue;
            }
            if !spaced && self.all.text[..self.at].ends_with(['"', '\'']) && follows_a_value(rest) {
                let message = "two attributes have no space between them";
                self.correct(self.at..self.at, " ", message, "put a space between them");
            }

            let name = self.attribute(&names)?;
            names.push(name);
            self.namespaces += usize::from(name.text.starts_with("xmlns"));
            if names.len().max(self.namespaces) > MAX_ATTRIBUTES {
                let message = format!(
                    "a tag may have {MAX_ATTRIBUTES} attributes, and a file as many namespaces"
                );
                return self.stop(OVER_LIMIT.at(tag.span, message));
            }
        }
    }

    /// Skips blank space, and tells whether there was any.
    fn blanks(&mut self) -> bool {
        let blank = |c: char| c.is_whitespace() || spelling::plain(c) == Some("");
        let (start, rest) = (self.at, self.rest());
        let run = self.take(rest.len() - rest.trim_start_matches(blank).len());
        if let Some(odd) = run.text.chars().find(|c| !c.is_ascii()) {
            let message =
                format!("a non-breaking or invisible space (U+{:04X}) is in this tag", odd as u32);
            let finding = TYPOGRAPHY.at(run.span, message).severity(Severity::Error);
            self.report(finding.help("XML needs a plain space here").fix(run.span, " "));
            self.replace(start..self.at, " ");
        }
        !run.is_empty()
    }

    /// Reads one attribute, and gives its name.
    fn attribute(&mut self, earlier: &[Piece]) -> Result<Piece<'a>, Stop> {
        let start = self.at;
        let mut name = self.take(name_length(self.rest()));
        self.blanks();
        let second = &self.rest()[..name_length(self.rest())];
        if name.text.starts_with(char::is_alphabetic)
            && self.all.text[..start].ends_with(char::is_whitespace)
            && !second.is_empty()
            && self.rest()[second.len()..].trim_start().starts_with('=')
        {
            let joined = format!("{}_{second}", name.text);
            self.at += second.len();
            name = self.all.part(&self.all.text[start..self.at]);
            let message = format!(
                "`{}` has a space in it, which XML does not allow in a name",
                shown(name.text)
            );
            let finding = SYNTAX.at(name.span, message).help(format!("write `{}`", shown(&joined)));
            self.report(finding.fix(name.span, &joined));
            self.replace(start..self.at, joined);
            self.blanks();
        }
        if name.is_empty() || !self.rest().starts_with('=') {
            let length = self.rest().chars().next().map_or(0, char::len_utf8);
            let word = if name.is_empty() { self.take(length) } else { name };
            let message = format!("expected `name=\"value\"`, and found `{}`", shown(word.text));
            let help =
                "if it is part of the value before it, write each quote in there as `&quot;`";
            return self.stop(SYNTAX.at(word.span, message).help(help));
        }
        self.at += 1;
        self.blanks();
        match self.rest().chars().next() {
            Some(quote) if matches!(quote, '"' | '\'') || is_curly(quote) => {
                self.quoted(name, quote)?
            }
            _ => self.unquoted(name)?,
        }
        if let Some(first) = earlier.iter().find(|first| first.text == name.text) {
            let finding =
                REPEATED_FIELD.at(name.span, format!("`{}` is given twice", shown(name.text)));
            self.report(finding.severity(Severity::Error).related(first.span, "also given here"));
            self.replace(start..self.at, "");
        }
        Ok(name)
    }

    fn unquoted(&mut self, name: Piece) -> Result<(), Stop> {
        let (start, rest) = (self.at, self.rest());
        let ends = |(at, c): &(usize, char)| {
            c.is_whitespace() || matches!(c, '>' | '<') || rest[*at..].starts_with("/>")
        };
        let mut length = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
        length = rest[..length].trim_end_matches([',', ';']).len();
        let value = self.take(length);
        let message = format!("the value of `{}` needs quotes", shown(name.text));
        let finding = SYNTAX.at(name.span.to(value.span), message);
        let whole = follows_a_value(self.rest().trim_start_matches([',', ';']));
        if !whole || value.is_empty() || value.text.contains(['"', '=', '&']) {
            return self.stop(finding.help(format!("write `{}=\"…\"`", shown(name.text))));
        }

        let help = format!("write `{}=\"{}\"`", shown(name.text), shown(value.text));
        self.report(finding.help(help).fix(value.span, format!("\"{}\"", value.text)));
        self.replace(start..start, "\"");
        self.replace(self.at..self.at, "\"");
        Ok(())
    }

    fn quoted(&mut self, name: Piece, opening: char) -> Result<(), Stop> {
        let start = self.at;
        self.at += opening.len_utf8();
        let Some((length, closing)) = value_end(self.rest(), opening) else {
            let message = format!("the value of `{}` has no closing quote", shown(name.text));
            return self.stop(SYNTAX.at(self.span(start..self.at), message));
        };
        let end = self.at + length;
        if is_curly(opening) || is_curly(closing) {
            let straight = [opening, closing].into_iter().find(char::is_ascii).unwrap_or('"');
            let at = self.span(start..end + closing.len_utf8());
            let message = format!("the value of `{}` is in curly quotes", shown(name.text));
            let finding = TYPOGRAPHY.at(at, message).severity(Severity::Error);
            let fixed = format!("{straight}{}{straight}", &self.rest()[..length]);
            self.report(
                finding.help("word processors put these in: XML needs `\"`").fix(at, fixed),
            );
            self.replace(start..self.at, straight);
            self.replace(end..end + closing.len_utf8(), straight);
        }

        while let Some(next) = self.all.text.get(self.at..end).and_then(|it| it.find(['&', '<'])) {
            self.at += next;
            if self.rest().starts_with('&') { self.reference()? } else { self.bare('<', "&lt;") }
        }
        self.at = end + closing.len_utf8();
        Ok(())
    }
}

/// The length of the value that `text` starts with, and the quote that ends it.
fn value_end(text: &str, opening: char) -> Option<(usize, char)> {
    let ends_well = |&(at, c): &(usize, char)| follows_a_value(&text[at + c.len_utf8()..]);
    let curly_end = |quote: &(usize, char)| is_curly(quote.1) && ends_well(quote);
    if is_curly(opening) {
        return text.char_indices().find(|quote| quote.1 == '"' || curly_end(quote));
    }
    let straight = text.find(opening).map(|at| (at, opening));
    if straight.as_ref().is_some_and(ends_well) {
        return straight;
    }
    // A value that lacks its closing quote runs on to the `="` of the next attribute.
    let inside = &text[..straight.map_or(text.len(), |(at, _)| at)];
    if straight.is_some() && !inside.trim_end().ends_with('=') && !inside.contains("/>") {
        return straight;
    }
    inside.char_indices().find(curly_end)
}
