//! The texts that players read, and how a translation is written in the place of one.

use modpacker_core::schema::Grammar;
use modpacker_core::{Embed, FileId, Piece, Text, TextSyntax, fold};

use super::cells::Cell;
use super::reader::Reader;
use super::script::placeholder_length;
use super::script_file::is_directive;
use crate::aliases::Key;
use crate::embedding::{starts_anew, touches_word};

pub(super) const SYNTAX: TextSyntax =
    TextSyntax { placeholder, has_tags: false, needs_code_page: true };

/// A cookie or a percent code. Letter case does not count in a cookie's name.
fn placeholder(text: &str) -> Option<(usize, String)> {
    if text.starts_with("%%") {
        return Some((2, String::new()));
    }

    let length = match placeholder_length(Piece::new(FileId(0), text)) {
        Some(length) => length,
        // A cookie that is never closed.
        None if text.starts_with("#<") => "#<".len(),
        None => return None,
    };
    let (code, cookie) = text[..length].split_at(text[..length].find('<').unwrap_or(length));
    Some((length, format!("{code}{}", fold(cookie))))
}

impl Reader<'_> {
    /// Notes `written` as a text of the record that the line belongs to.
    pub(super) fn text(&mut self, field: &str, about: &'static str, written: Piece, embed: Embed) {
        let written = written.trim();
        if self.context.wants_texts && !written.is_empty() {
            self.notes
                .texts
                .push(Text::in_place(field, written.text, written.span, embed).about(about));
        }
    }

    /// The same for a value of `key`, if players read that.
    pub(super) fn value_text(&mut self, key: Key, written: Piece, embed: Embed) {
        if key.field.translate {
            let first = self.notes.texts.len();
            self.text(key.name, &key.field.doc, written, embed);
            if let Some(text) = self.notes.texts.get_mut(first) {
                text.max_chars = key.field.max_chars;
            }
        }
    }

    pub(super) fn cell_text(&mut self, key: Key, cell: &Cell) {
        if key.field.grammar != Some(Grammar::Choice) {
            return self.value_text(key, cell.piece, if cell.quoted { in_quotes } else { quoted });
        }

        if let Some((text, _)) = cell.piece.text.rsplit_once('=')
            && self.context.wants_texts
        {
            let embed = if cell.quoted { choice_in_quotes } else { quoted_choice };
            let text = Text::in_place("choice", text.trim(), cell.piece.span, embed);
            self.notes.texts.push(text.about("An option of a menu."));
        }
    }

    pub(super) fn speech_text(&mut self, written: Piece) {
        let touches = self.context.wants_texts && touches_word(written.trim().span, self.context);
        self.text("speech", "", written, if touches { after_a_blank } else { speech });
    }
}

pub(super) fn in_quotes(translation: &str, _: &str) -> Result<String, &'static str> {
    if translation.contains('"') {
        return Err("a `\"` would end the text");
    }
    Ok(translation.trim().into())
}

fn quoted(translation: &str, written: &str) -> Result<String, &'static str> {
    Ok(format!("\"{}\"", in_quotes(translation, written)?))
}

/// `written` is all of `text=@label`.
fn choice_in_quotes(translation: &str, written: &str) -> Result<String, &'static str> {
    let (text, target) = written.rsplit_once('=').expect("only such a choice has a text");
    if translation.matches('=').count() > text.matches('=').count() {
        return Err("in a menu, `=` ends the text");
    }
    Ok(format!("{}={target}", in_quotes(translation, text)?))
}

fn quoted_choice(translation: &str, written: &str) -> Result<String, &'static str> {
    Ok(format!("\"{}\"", choice_in_quotes(translation, written)?))
}

fn speech(translation: &str, written: &str) -> Result<String, &'static str> {
    if starts_anew(translation.trim(), written, &[',']) {
        return Err("a `,` at its start is not a part of a text");
    }
    Ok(translation.trim().into())
}

fn after_a_blank(translation: &str, written: &str) -> Result<String, &'static str> {
    Ok(format!(" {}", speech(translation, written)?))
}

/// For what may stand in quotes, and does not.
pub(super) fn to_end_of_line(translation: &str, written: &str) -> Result<String, &'static str> {
    if starts_anew(translation.trim(), written, &['"']) {
        return Err("a `\"` at its start makes it a text in quotes");
    }
    speech(translation, written)
}

/// For a line of the story or of the credits.
pub(super) fn whole_line(translation: &str, written: &str) -> Result<String, &'static str> {
    let translation = translation.trim();
    let is_marker = |text: &str| {
        text.strip_prefix(['+', '-']).is_some_and(|name| name.starts_with(char::is_alphabetic))
    };

    if is_marker(translation) && translation != written {
        return Err("a `+` or `-` before a word opens or closes a section");
    }
    if is_directive(translation) || starts_anew(translation, written, &[';', ':', '|']) {
        return Err("a line that starts so is a comment or a command");
    }
    Ok(translation.into())
}
