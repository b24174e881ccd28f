//! Speech, and the cookies and percent codes that any line may hold.

use modpacker_core::index::COOKIES;
use modpacker_core::scalar::atoi;
use modpacker_core::schema::Role;
use modpacker_core::{Occurrence, Piece, Spelling, fold, shown};
use modpacker_format::Value;

use super::statement::Statement;
use crate::well_of_souls::dynamic::{Gives, NameCode, is_dynamic};
use crate::well_of_souls::reader::{DeferredCheck, Reader};
use crate::well_of_souls::rules::{BAD_QUEST_CODE, EMPTY_COOKIE_NAME};

/// Released worlds read these without defining them, so the game seems to supply them.
const GENDER_COOKIES: [&str; 2] = ["name", "num"];

pub(super) fn say(speaker: impl Into<Value>, text: &str) -> Statement {
    Statement::Speech { speaker: speaker.into(), text: text.trim().into() }
}

/// The line as speech, if it starts with a speaker's mark.
pub(super) fn speech(line: Piece) -> Option<Statement> {
    let text = line.text;
    Some(match text.as_bytes() {
        [b'\'' | b'"' | b':', ..] => say("selected", &text[1..]),
        [b'H' | b'h', b':', ..] => say("host", &text[2..]),
        [b'N' | b'n', b':', ..] => say("narrator", &text[2..]),
        [digit @ b'0'..=b'9', b':', ..] => say(i64::from(digit - b'0'), &text[2..]),
        _ => return None,
    })
}

/// Where the text starts, if `line` is speech.
pub(in crate::well_of_souls) fn speech_start(line: Piece) -> Option<usize> {
    speech(line).map(|_| if line.text.starts_with(['\'', '"', ':']) { 1 } else { 2 })
}

/// Notes each cookie that `line` reads.
pub(super) fn note_cookies(line: Piece, reader: &mut Reader) {
    for (at, _) in line.text.match_indices("#<") {
        let (name, after) = line.split_at(at + 2).1.until(|c| c == '>' || c == '<');
        if after.text.starts_with('>') && !name.trim().is_empty() {
            reader.name(COOKIES, name, Role::Reads);
        } else if after.text.starts_with('>') {
            let brackets = line.split_at(at).1.split_at("#<".len() + name.text.len() + 1).0;
            reader.report(EMPTY_COOKIE_NAME.at(brackets.span, "this cookie has no name"));
        } else if let Some(start) = name.strip_suffix("#")
            && !after.is_empty()
        {
            let start = fold(start.text.trim_end_matches('*'));
            let cookies = Occurrence::new(COOKIES, start, name.span, Role::Reads);
            reader.notes.occurrences.push(cookies.spelt(Spelling::Computed));
        }

        // `*#<name>` seems to read the cookie whose name that one holds.
        if line.text[..at].ends_with('*') {
            reader.notes.occurrences.push(
                Occurrence::new(COOKIES, "", name.span, Role::Reads).spelt(Spelling::Computed),
            );
        }
    }
}

pub(super) fn check_codes(line: Piece, reader: &mut Reader) {
    for at in memchr::memchr2_iter(b'%', b'<', line.text.as_bytes()) {
        let (before, code) = line.split_at(at);
        if code.text.starts_with('%') && !before.text.ends_with('%') {
            percent_code(code, reader);
        } else if code.text.starts_with('<') && before.text.ends_with('#') {
            gender_word(code.split_at(1).1, reader);
        }
    }
    if let Some(at) = line.text.rfind("#<").filter(|&at| !line.text[at..].contains('>')) {
        let cookie = line.split_at(at).1.first_word().0;
        let message = format!("the cookie `{}` is never closed", shown(cookie.text));
        reader.report(BAD_QUEST_CODE.at(cookie.span, message).help("add `>` after its name"));
    }
}

/// `%I12` gives the name of item 12, and so on.
fn percent_code(code: Piece, reader: &mut Reader) {
    let Some(&NameCode { table, gives: Gives::RowName | Gives::RowText, .. }) =
        NameCode::starting(code.text)
    else {
        return;
    };
    if !code.text[2..].starts_with(|c: char| c.is_ascii_digit() || c == '#') {
        return;
    }

    let (id, rest) = atoi(&code.text[2..]);
    let written = code.split_at(code.text.len() - rest.len()).0;
    let digits = Occurrence::new(table, &written.text[2..], written.span, Role::Mentions);
    match id {
        _ if rest.starts_with("#<") => {
            reader.notes.occurrences.push(digits.spelt(Spelling::Computed))
        }
        // A token needs no row, and the pack's links leave this use out.
        Some(id @ 1..) if table == "tokens" => {
            reader.notes.occurrences.push(Occurrence { name: id.to_string().into(), ..digits })
        }
        Some(id @ 1..) => {
            reader.refer(table, id, written.span);
        }
        _ => {}
    }
}

fn gender_word(cookie: Piece, reader: &mut Reader) {
    let Some(rest) = cookie.strip_prefix("g.").or_else(|| cookie.strip_prefix("G.")) else {
        return;
    };
    let (key, after) = rest.until(|c| c == '>' || c == '#');
    if after.text.starts_with('>')
        && !is_dynamic(key.text)
        && !GENDER_COOKIES.contains(&fold(key.text).as_str())
    {
        reader.check_later(DeferredCheck::GenderWord(key.text.into(), key.span));
    }
}
