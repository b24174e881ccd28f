//! One pass over the text before the parser sees it.
//!
//! An XML parser stops at its first fault, and names it in the grammar's words. This pass reports
//! the mistakes of people who type XML, and fixes them in a copy, so that reading goes on. It leaves
//! well-formed text as it is, and whatever it does not understand to the parser.

use std::borrow::Cow;
use std::ops::Range;

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::{Finding, Findings, Piece, Span, shown};

use super::entities::{self, Entities, Use};

/// The parser's time grows with the square of an element's attributes, and of the namespaces.
pub(super) const MAX_ATTRIBUTES: usize = 256;

pub(super) struct Fixed<'a> {
    pub text: Cow<'a, str>,
    /// Each replacement's place in `text`, and the place of what it replaced.
    moves: Vec<(Range<usize>, Range<usize>)>,
}

impl Fixed<'_> {
    /// Where a byte of the fixed text stood in the file.
    pub(super) fn original(&self, offset: usize) -> usize {
        match self.moves[..self.moves.partition_point(|(new, _)| new.start <= offset)].last() {
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + (offset - new.end),
            None => offset,
        }
    }
}

/// The bytes of the XML name that `text` starts with.
pub(super) fn name_length(text: &str) -> usize {
    let in_name = |c: char| {
        c.is_alphanumeric()
            || matches!(c, '_' | '-' | '.' | ':' | '·' | '\u{300}'..='\u{36f}' | '\u{203f}'..='\u{2040}')
    };
    text.find(|c| !in_name(c)).unwrap_or(text.len())
}

/// A fault that cannot be read past. It has been reported.
pub(super) struct Stop;

/// An element whose closing tag is still to come.
pub(super) struct Open<'a> {
    pub name: Piece<'a>,
    /// Where its `>` stands, if it is of a kind that holds nothing.
    pub empty_at: Option<usize>,
}

pub(super) struct Fixer<'a, 'f> {
    pub all: Piece<'a>,
    pub at: usize,
    pub open: Vec<Open<'a>>,
    pub root: Option<Piece<'a>>,
    pub namespaces: usize,
    entities: Entities<'a>,
    edits: Vec<(Range<usize>, String)>,
    findings: &'f mut Findings,
}

pub(super) fn fix<'a>(all: Piece<'a>, findings: &mut Findings) -> Option<Fixed<'a>> {
    let mut fixer = Fixer {
        all,
        at: 0,
        open: Vec::new(),
        root: None,
        namespaces: 0,
        entities: Entities::default(),
        edits: Vec::new(),
        findings,
    };
    fixer.document().ok()?;
    let mut edits = fixer.edits;
    if edits.is_empty() {
        return Some(Fixed { text: all.text.into(), moves: Vec::new() });
    }
    edits.sort_by_key(|(old, _)| (old.start, old.end));
    let (mut text, mut moves, mut done) = (String::new(), Vec::new(), 0);
    for (old, new) in edits {
        // An edit may lie within a wider one, as in an attribute that is dropped.
        let Some(between) = all.text.get(done..old.start) else { continue };
        text.push_str(between);
        done = old.end;
        moves.push((text.len()..text.len() + new.len(), old));
        text.push_str(&new);
    }
    text.push_str(&all.text[done..]);
    Some(Fixed { text: text.into(), moves })
}

impl<'a> Fixer<'a, '_> {
    pub(super) fn rest(&self) -> &'a str {
        &self.all.text[self.at..]
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        self.all.span.file.span(range)
    }

    pub(super) fn take(&mut self, length: usize) -> Piece<'a> {
        let taken = self.all.part(&self.rest()[..length]);
        self.at += length;
        taken
    }

    pub(super) fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub(super) fn stop<T>(&mut self, finding: Finding) -> Result<T, Stop> {
        self.report(finding);
        Err(Stop)
    }

    pub(super) fn replace(&mut self, old: Range<usize>, new: impl Into<String>) {
        self.edits.push((old, new.into()));
    }

    /// Reports a mistake whose fix is certain, and makes it.
    pub(super) fn correct(&mut self, old: Range<usize>, new: &str, message: &str, help: &str) {
        let at = self.span(old.clone());
        self.report(SYNTAX.at(at, message).help(help).fix(at, new));
        self.replace(old, new);
    }

    fn document(&mut self) -> Result<(), Stop> {
        let start = self.rest().len() - self.rest().trim_start().len();
        if start > 0 && self.rest()[start..].starts_with("<?xml ") {
            let help = "remove the blank space before it";
            self.correct(0..start, "", "`<?xml` must be the very start of the file", help);
        }
        while let Some(next) = self.rest().find(['<', '&']) {
            self.at += next;
            let rest = self.rest();
            if rest.starts_with('&') {
                self.reference()?;
            } else if rest.starts_with("</") {
                self.end_tag()?;
            } else if rest.starts_with("<!") || rest.starts_with("<?") {
                self.declaration()?;
            } else if rest[1..].starts_with(|c: char| c.is_alphabetic() || c == '_' || c == ':') {
                self.start_tag()?;
            } else if is_a_loose_tag(&rest[1..]) {
                let message = "there is a space between `<` and the name of the tag";
                return self.stop(SYNTAX.at(self.span(self.at..self.at + 1), message));
            } else {
                self.bare('<', "&lt;");
            }
        }
        match self.open.iter().rfind(|it| it.empty_at.is_none()).or(self.open.last()) {
            Some(open) => self.stop(never_closed(open.name)),
            None => Ok(()),
        }
    }

    /// A comment, a CDATA section, an instruction, or the DOCTYPE and what it declares.
    fn declaration(&mut self) -> Result<(), Stop> {
        let rest = self.rest();
        let at = self.span(self.at..self.at + 2);
        let brackets = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((start, end)) = brackets.iter().find(|(start, _)| rest.starts_with(start)) {
            let Some(length) = rest[start.len()..].find(end) else {
                return self.stop(SYNTAX.at(at, format!("this `{start}` has no `{end}`")));
            };
            let whole = self.at..self.at + start.len() + length + end.len();
            let inside = &rest[start.len()..][..length];
            if *start == "<!--" && (inside.contains("--") || inside.ends_with('-')) {
                let finding = SYNTAX.at(at, "XML allows no `--` inside a comment");
                self.report(finding.help("draw lines with `=` instead"));
                self.replace(whole.clone(), "");
            }
            self.at = whole.end;
            return Ok(());
        }
        if rest.strip_prefix("<!ENTITY").is_some_and(|it| !self.entities.declare(it.trim_start())) {
            return self.stop(OVER_LIMIT.at(at, entities::TOO_MUCH));
        }

        // The parser ends the other declarations at their first `>`, even within quotes.
        let heeds_quotes = rest.starts_with("<!ENTITY") || rest.starts_with("<!DOCTYPE");
        let mut quote = None;
        let end = rest.find(|c| {
            match quote {
                None if heeds_quotes && matches!(c, '"' | '\'') => quote = Some(c),
                None => return c == '>' || heeds_quotes && c == '[',
                Some(open) if open == c => quote = None,
                Some(_) => {}
            }
            false
        });
        let Some(end) = end else { return self.stop(SYNTAX.at(at, "this `<!` has no `>`")) };
        self.at += end;
        Ok(())
    }

    /// A character that means itself here, which XML wants `escaped`.
    pub(super) fn bare(&mut self, c: char, escaped: &str) {
        let message = format!("XML allows no bare `{c}` in text");
        self.correct(self.at..self.at + 1, escaped, &message, &format!("write `{escaped}`"));
        self.at += 1;
    }

    pub(super) fn reference(&mut self) -> Result<(), Stop> {
        let rest = &self.rest()[1..];
        let number = usize::from(rest.starts_with('#'));
        let name = &rest[..number + name_length(&rest[number..])];
        if name.is_empty() || !rest[name.len()..].starts_with(';') {
            self.bare('&', "&amp;");
            return Ok(());
        }

        let whole = self.at..self.at + name.len() + 2;
        self.at = whole.end;
        if number > 0 || ["amp", "lt", "gt", "quot", "apos"].contains(&name) {
            return Ok(());
        }
        let at = self.span(whole.clone());
        let (why, help) = match (self.entities.spend(name), entities::html_character(name)) {
            (Use::Fine, _) => return Ok(()),
            (Use::TooMuch, _) => return self.stop(OVER_LIMIT.at(at, entities::TOO_MUCH)),
            (Use::External, _) => {
                ("is in another file, which is never fetched", "put its text here")
            }
            (Use::Undeclared, None) => ("is not declared", "write the character itself"),
            (Use::Undeclared, Some(c)) => {
                let number = format!("&#{};", u32::from(c));
                let message = format!("`&{name};` is HTML, which XML does not know");
                self.correct(whole, &number, &message, &format!("write `{number}`"));
                return Ok(());
            }
        };
        self.report(SYNTAX.at(at, format!("the entity `&{};` {why}", shown(name))).help(help));
        self.replace(whole, "\u{fffd}");
        Ok(())
    }

    fn end_tag(&mut self) -> Result<(), Stop> {
        self.at += 2;
        let name = self.take(name_length(self.rest()));
        let closes = |open: &Open| open.name.text == name.text;
        let candidate = self.open.iter().rposition(|open| closes(open) || open.empty_at.is_none());
        let Some(depth) = candidate.filter(|&depth| closes(&self.open[depth])) else {
            let inner = candidate.map(|depth| self.open[depth].name);
            let message = format!("`</{}>` closes nothing that is open", shown(name.text));
            let stray = SYNTAX.at(name.span, message);
            return self.stop(match (inner, self.open.last()) {
                (Some(inner), _) if self.open.iter().any(closes) => never_closed(inner),
                (_, Some(last)) => stray.related(last.name.span, "this is open"),
                (_, None) => stray,
            });
        };
        for open in self.open.split_off(depth) {
            if let Some(end) = open.empty_at
                && !closes(&open)
            {
                let message = format!("this `<{}>` is never closed", shown(open.name.text));
                self.correct(end..end + 1, "/>", &message, "end the tag with `/>`");
            }
        }
        Ok(())
    }
}

fn never_closed(name: Piece) -> Finding {
    let text = shown(name.text);
    SYNTAX
        .at(name.span, format!("this `<{text}>` is never closed"))
        .help(format!("add `</{text}>` after its content, or end the tag with `/>`"))
}

/// Whether what follows a `<` is a tag after a blank, and not prose such as "< 3 dice".
fn is_a_loose_tag(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text[name_length(text)..].trim_start();
    text.starts_with(char::is_alphabetic) && rest[name_length(rest)..].starts_with(['=', '>', '/'])
}
