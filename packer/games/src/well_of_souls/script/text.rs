//! Speech, and the cookies and percent codes that any line may hold.

use modpacker_format::{Fields, Value};

use super::super::columns::atoi;
use super::super::prefixes::is_dynamic;
use super::super::rules::BAD_QUEST_CODE;
use super::super::world::World;
use crate::shared::rules::UNKNOWN_ID;
use crate::shared::{Piece, Record, fold, shown};

/// Released worlds read these without defining them, so the game seems to supply them.
const GENDER_COOKIES: [&str; 2] = ["name", "num"];

pub(super) fn say(speaker: impl Into<Value>, text: &str) -> Fields {
    Fields::new().with("command", "SAY").with("speaker", speaker).with("text", text.trim())
}

/// The line as speech, if it starts with a speaker's mark.
pub(super) fn speech(line: Piece) -> Option<Fields> {
    let text = line.text;
    Some(match text.as_bytes() {
        [b'\'' | b'"' | b':', ..] => say("selected", &text[1..]),
        [b'H' | b'h', b':', ..] => say("host", &text[2..]),
        [b'N' | b'n', b':', ..] => say("narrator", &text[2..]),
        [digit @ b'0'..=b'9', b':', ..] => say(i64::from(digit - b'0'), &text[2..]),
        _ => return None,
    })
}

pub(super) fn check_cookies(line: Piece, scene: &mut Record, world: &mut World) {
    for (at, byte) in line.text.bytes().enumerate() {
        match byte {
            b'%' if !line.text[..at].ends_with('%') => {
                percent_code(line.split_at(at).1, scene, world)
            }
            b'<' if line.text[..at].ends_with('#') => gender_word(line.split_at(at + 1).1, world),
            _ => {}
        }
    }
    if let Some(at) = line.text.rfind("#<").filter(|&at| !line.text[at..].contains('>')) {
        let cookie = line.split_at(at).1.first_word().0;
        let message = format!("the cookie `{}` is never closed", shown(cookie.text));
        world.report(BAD_QUEST_CODE.at(cookie.span, message).help("add `>` after its name"));
    }
}

/// `%I12` gives the name of item 12, and so on.
fn percent_code(code: Piece, scene: &mut Record, world: &mut World) {
    let table = match code.text.as_bytes() {
        [_, b'I', b'0'..=b'9', ..] => "items",
        [_, b'S', b'0'..=b'9', ..] => "spells",
        [_, b'Z', b'0'..=b'9', ..] => "trophies",
        [_, b'K' | b'M', b'0'..=b'9', ..] => "monsters",
        _ => return,
    };
    if let (Some(id @ 1..), rest) = atoi(&code.text[2..])
        && !rest.starts_with("#<")
    {
        world.refer(scene, table, id, code.split_at(code.text.len() - rest.len()).0.span);
    }
}

fn gender_word(cookie: Piece, world: &mut World) {
    let Some(rest) = cookie.strip_prefix("g.").or_else(|| cookie.strip_prefix("G.")) else {
        return;
    };
    let (key, after) = rest.until(|c| c == '>' || c == '#');
    let word = fold(key.text);
    let known = GENDER_COOKIES.contains(&word.as_str())
        || world.gender_words.as_ref().is_none_or(|words| words.contains(&word));
    if !known && after.text.starts_with('>') && !is_dynamic(key.text) {
        let message = format!("`gender.ini` has no word `{}`", shown(key.text));
        world.report(UNKNOWN_ID.at(key.span, message).help("add it to each gender's section"));
    }
}
