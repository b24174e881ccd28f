//! Reads a PO file. A mistake spoils one entry, and reading goes on with the next.

use foldhash::HashMap;
use modpacker_core::{Finding, Findings, Piece, Span, nearest, shown};

use super::{Catalog, Entry, Key, Places};
use crate::rules::BAD_PO_FILE;

const KEYWORDS: [&str; 4] = ["msgctxt", "msgid", "msgid_plural", "msgstr"];
const QUOTE_WITHIN: &str = "write a quote within a text as `\\\"`";

/// The keyword that was read last.
#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Context,
    Id,
    Plural,
    Translation,
}

#[derive(Default)]
struct Parser {
    catalog: Catalog,
    findings: Findings,
    entry: Entry,
    /// Where the entry starts, with its comments.
    start: Option<usize>,
    keyword: Option<Keyword>,
    /// The same among its `#|` lines.
    previous_keyword: Option<Keyword>,
    /// A keyword that no text has followed yet.
    bare_keyword: Option<Span>,
    /// The line above is empty, so a stray word here is no part of the entry above.
    follows_gap: bool,
}

pub(crate) fn parse(text: Piece, findings: &mut Findings) -> Catalog {
    let mut parser = Parser::default();
    for line in text.lines() {
        let line = trimmed(line);
        parser.line(line);
        parser.follows_gap = line.is_empty();
    }

    if parser.keyword.is_some() {
        parser.end_entry();
    }
    parser.catalog.last_comments = parser.entry.comments;
    findings.append(parser.findings);
    report_repeats(&parser.catalog, findings);
    parser.catalog
}

fn trimmed(piece: Piece) -> Piece {
    piece.part(piece.text.trim())
}

fn report_repeats(catalog: &Catalog, findings: &mut Findings) {
    let mut first = HashMap::default();
    for entry in catalog.entries.iter().filter(|entry| !entry.is_broken) {
        let at = entry.places().id;
        let earlier = *first.entry(entry.key.name()).or_insert(at);
        if earlier == at {
            continue;
        }

        let message = match entry.key.id.as_str() {
            "" => "an earlier entry has an empty `msgid` too".into(),
            id => format!("`{}` has an entry already", shown(&id.replace('\n', "\\n"))),
        };
        let finding = BAD_PO_FILE.at(at, message).related(earlier, "the first one");
        findings.push(finding.help("remove one of the two"));
    }
}

impl Parser {
    fn line(&mut self, line: Piece) {
        if line.is_empty() {
            if self.entry.is_broken && self.keyword.is_some() {
                self.end_entry();
            }
            return;
        }

        let mut rest = line;
        if let Some(previous) = line.strip_prefix("#~|").or(line.strip_prefix("#|")) {
            self.start_comment(line);
            return self.previous(trimmed(previous));
        }
        let is_obsolete = line.text.starts_with("#~");
        if is_obsolete {
            rest = trimmed(line.split_at(2).1);
        }

        while !rest.is_empty() {
            if rest.text.starts_with('#') {
                return self.comment(rest);
            }
            match self.token(rest, line, is_obsolete) {
                Ok(after) => rest = trimmed(after),
                Err(finding) => return self.fault(*finding),
            }
        }
    }

    fn fault(&mut self, finding: Finding) {
        self.bare_keyword = None;
        if !self.entry.is_broken {
            self.entry.is_broken = true;
            self.findings.push(finding);
        }
    }

    /// A comment belongs to the entry below it.
    fn start_comment(&mut self, line: Piece) {
        if self.keyword == Some(Keyword::Translation) {
            self.end_entry();
        } else if self.keyword.is_some() {
            self.report_no_translation("a comment can only stand above an entry");
        }
        self.start.get_or_insert(line.range().start);
    }

    fn comment(&mut self, line: Piece) {
        self.start_comment(line);
        let (entry, text) = (&mut self.entry, line.text);
        if let Some(note) = text.strip_prefix("#.") {
            entry.notes.push(note.trim().into());
        } else if let Some(references) = text.strip_prefix("#:") {
            entry.references.push(references.trim().into());
        } else if let Some(flags) = text.strip_prefix("#,") {
            let flags = flags.split(',').map(str::trim).filter(|flag| !flag.is_empty());
            entry.flags.extend(flags.map(String::from));
        } else {
            entry.comments.push(text.into());
        }
    }

    fn previous(&mut self, line: Piece) {
        let (word, rest) = line.until(|c| c == '"' || c.is_whitespace());
        let keyword = match word.text {
            "" => self.previous_keyword,
            word => keyword_of(word),
        };
        self.previous_keyword = keyword;

        let key = self.entry.previous.get_or_insert_default();
        match (keyword.and_then(|keyword| part_of(key, keyword)), string(trimmed(rest))) {
            (Some(part), Ok((text, _))) => part.push_str(&text),
            _ => {
                let finding = BAD_PO_FILE.at(line.span, "this is not an earlier `msgid`");
                self.fault(finding.help("start a comment of your own with `#` and a blank"));
            }
        }
    }

    /// Reads the keyword or the text that `rest` starts with, and gives what follows it.
    fn token<'a>(
        &mut self,
        rest: Piece<'a>,
        line: Piece,
        is_obsolete: bool,
    ) -> Result<Piece<'a>, Box<Finding>> {
        if rest.text.starts_with('"') {
            let (text, after) = string(rest)?;
            self.add_text(&text, rest.split_at(rest.text.len() - after.text.len()).0)?;
            return Ok(after);
        }

        let (word, after) = rest.until(|c| c == '"' || c.is_whitespace());
        let (name, index) = word.text.split_once('[').unwrap_or((word.text, ""));
        let Some(keyword) = keyword_of(name) else {
            if self.follows_gap && self.keyword == Some(Keyword::Translation) {
                self.end_entry();
            }
            return Err(self.unknown_word(word, line).into());
        };
        self.report_bare_keyword();

        let starts_entry = match keyword {
            Keyword::Context => true,
            Keyword::Id => self.keyword != Some(Keyword::Context),
            _ => false,
        };
        if starts_entry && self.keyword.is_some() {
            self.end_entry();
        }
        let outcome = self.check_order(keyword, index, word.span);
        self.add_keyword(keyword, word, is_obsolete);
        outcome.map(|()| after)
    }

    fn unknown_word(&self, word: Piece, line: Piece) -> Finding {
        let before = &line.text[..word.range().start - line.range().start];
        let (message, help) = if ["<<<<<<<", "=======", ">>>>>>>"].contains(&word.text) {
            ("this line is left from a merge".into(), "keep one side, and remove the marks")
        } else if word.text.contains(char::is_control) {
            let help = "it may be left from a terminal: remove it";
            ("there is a control character here".into(), help)
        } else if word.text.starts_with(['“', '”', '„', '«', '\'']) && !before.contains('"')
        {
            ("this text does not start with a straight double quote".into(), "write it as `\"`")
        } else if before.contains('"') {
            (format!("`{}` stands after the end of the text", shown(word.text)), QUOTE_WITHIN)
        } else if before.is_empty()
            && let Some(meant) = nearest(word.text, KEYWORDS)
        {
            let message = format!("`{}` is not a keyword", shown(word.text));
            return BAD_PO_FILE.at(word.span, message).suggest(Some(meant));
        } else {
            ("this text has no quotes".into(), "put each line of a text in double quotes")
        };
        BAD_PO_FILE.at(word.span, message).help(help)
    }

    /// `index` is what follows a `[`.
    fn check_order(&self, keyword: Keyword, index: &str, at: Span) -> Result<(), Box<Finding>> {
        let (has_plural, count) = (self.entry.key.plural.is_some(), self.entry.translations.len());
        let message = match keyword {
            Keyword::Context | Keyword::Id if index.is_empty() => return Ok(()),
            Keyword::Plural if self.keyword == Some(Keyword::Id) => return Ok(()),
            Keyword::Translation if matches!(self.keyword, None | Some(Keyword::Context)) => {
                "this translation has no `msgid` above it".into()
            }
            Keyword::Translation if has_plural && index == format!("{count}]") => return Ok(()),
            Keyword::Translation if has_plural => format!("`msgstr[{count}]` must stand here"),
            Keyword::Translation if !index.is_empty() => {
                "only an entry with `msgid_plural` has numbered translations".into()
            }
            Keyword::Translation if count == 0 => return Ok(()),
            Keyword::Translation => "this entry has a translation already".into(),
            _ => "this keyword cannot stand here".into(),
        };
        let help =
            "an entry is `msgid` and `msgstr`, or `msgid`, `msgid_plural`, `msgstr[0]` and so on";
        Err(BAD_PO_FILE.at(at, message).help(help).into())
    }

    fn add_keyword(&mut self, keyword: Keyword, word: Piece, is_obsolete: bool) {
        let start = *self.start.get_or_insert(word.range().start);
        let places = self.entry.at.get_or_insert_with(|| Places {
            whole: start..word.range().end,
            body: word.range(),
            id: word.span,
            translations: Vec::new(),
        });
        match keyword {
            Keyword::Id => places.id = word.span,
            Keyword::Translation => {
                places.translations.push(word.span);
                self.entry.translations.push(String::new());
            }
            _ => _ = part_of(&mut self.entry.key, keyword),
        }

        if self.keyword.is_none() {
            self.entry.is_obsolete = is_obsolete;
        } else if self.entry.is_obsolete != is_obsolete {
            let finding =
                BAD_PO_FILE.at(word.span, "only some lines of this entry start with `#~`");
            self.fault(finding.help("put it before all of them, or before none"));
        }
        (self.keyword, self.bare_keyword) = (Some(keyword), Some(word.span));
    }

    fn add_text(&mut self, text: &str, written: Piece) -> Result<(), Box<Finding>> {
        let (Some(keyword), Some(places)) = (self.keyword, &mut self.entry.at) else {
            let finding = BAD_PO_FILE.at(written.span, "this text follows no keyword");
            return Err(finding.help("put `msgid` or `msgstr` before it").into());
        };

        self.bare_keyword = None;
        (places.whole.end, places.body.end) = (written.range().end, written.range().end);
        let place = match keyword {
            Keyword::Id => Some(&mut places.id),
            Keyword::Translation => places.translations.last_mut(),
            _ => None,
        };
        if let Some(place) = place {
            *place = place.to(written.span);
        }

        let last_translation = self.entry.translations.last_mut();
        if let Some(part) = part_of(&mut self.entry.key, keyword).or(last_translation) {
            part.push_str(text);
        }
        Ok(())
    }

    fn report_bare_keyword(&mut self) {
        if let Some(at) = self.bare_keyword {
            let finding = BAD_PO_FILE.at(at, "no text follows this keyword");
            self.fault(finding.help("write `\"\"` for an empty one"));
        }
    }

    fn report_no_translation(&mut self, help: &str) {
        let at = self.entry.places().id;
        self.fault(BAD_PO_FILE.at(at, "no `msgstr` follows this").help(help));
    }

    /// It must have a keyword.
    fn end_entry(&mut self) {
        self.report_bare_keyword();
        if self.keyword != Some(Keyword::Translation) {
            self.report_no_translation("write `msgstr \"\"` for a text that is not translated yet");
        }

        self.catalog.entries.push(std::mem::take(&mut self.entry));
        (self.start, self.keyword, self.previous_keyword) = (None, None, None);
    }
}

fn keyword_of(word: &str) -> Option<Keyword> {
    let all = [Keyword::Context, Keyword::Id, Keyword::Plural, Keyword::Translation];
    Some(all[KEYWORDS.iter().position(|keyword| *keyword == word)?])
}

fn part_of(key: &mut Key, keyword: Keyword) -> Option<&mut String> {
    match keyword {
        Keyword::Context => Some(key.context.get_or_insert_default()),
        Keyword::Id => Some(&mut key.id),
        Keyword::Plural => Some(key.plural.get_or_insert_default()),
        Keyword::Translation => None,
    }
}

/// The text in quotes that `written` starts with, and what follows it.
fn string(written: Piece) -> Result<(String, Piece), Box<Finding>> {
    let unclosed = || {
        let help = "end each line of a text with `\"`, and write a line break as `\\n`";
        BAD_PO_FILE.at(written.span, "this text has no closing quote").help(help)
    };

    let (mut rest, mut bytes) = (written.strip_prefix("\"").ok_or_else(unclosed)?, Vec::new());
    loop {
        let (plain, after) = rest.until(|c| matches!(c, '"' | '\\'));
        bytes.extend(plain.text.as_bytes());
        if let Some(after) = after.strip_prefix("\"") {
            rest = after;
            break;
        }
        if after.text.len() < 2 {
            return Err(unclosed().into());
        }

        let (byte, length) = escape(after)?;
        bytes.push(byte);
        rest = after.split_at(length).1;
    }

    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\u{4}') => Ok((text, rest)),
        _ => {
            let finding = BAD_PO_FILE.at(written.span, "this text holds a code that is no letter");
            Err(finding.help("write each letter as itself").into())
        }
    }
}

/// The byte that `written`, which starts with a backslash, stands for, and the length of that.
fn escape(written: Piece) -> Result<(u8, usize), Box<Finding>> {
    let rest = &written.text[1..];
    let number = |start: usize, radix: u32, most: usize| {
        let digits = rest[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let byte = u8::from_str_radix(&rest[start..start + digits], radix).ok()?;
        Some((byte, 1 + start + digits))
    };

    let sign = rest.chars().next().expect("something follows the backslash");
    let escape = match super::write::ESCAPES.iter().find(|(_, letter)| *letter == sign) {
        Some((meant, _)) => Some((*meant as u8, 2)),
        None if sign == 'x' => number(1, 16, 2),
        None => number(0, 8, 3),
    };
    escape.ok_or_else(|| {
        let at = written.split_at(1 + sign.len_utf8()).0;
        let finding = BAD_PO_FILE.at(at.span, format!("`{}` means nothing in a PO file", at.text));
        finding.help("remove the backslash, or write `\\\\` for a backslash itself").into()
    })
}
