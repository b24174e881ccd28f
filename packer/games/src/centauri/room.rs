//! Room exports: `CENT`, then a zlib stream in base64. All after the header is left unread.

use std::fmt::Display;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use flate2::{Crc, Decompress, FlushDecompress, Status};
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::schema::Severity;
use modpacker_core::{Draft, Finding, Findings, Piece, Reading, Span, plural, spelling};

use super::rules::{BROKEN_ROOM, TEXT_AROUND_ROOM};
use crate::aliases::{Context, Key};

const PREFIX: &str = "CENT";
/// A layer of the largest room takes 32 kB.
const MAX_ROOM: u64 = 16 << 20;
const HEADER: [&str; 3] = ["version", "width", "height"];
/// A cut paste may end on any symbol.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

fn is_symbol(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+' || c == '/'
}

/// Where the export starts, if `text` is one: perhaps damaged, or pasted with a title or `[code]` tags.
pub(super) fn start(text: &str) -> Option<usize> {
    /// No word of prose is this long, and every real export is longer.
    const LONG: usize = 32;
    /// The most text that may stand before it.
    const LEAD: usize = 200;
    let body = text.trim_start();
    let word = body.split(char::is_whitespace).next()?;
    let is_alone = word.len() == body.trim_end().len();
    let begins = match word.strip_prefix(PREFIX) {
        // The two bytes that open a zlib stream, at each of its levels.
        Some(rest) if ["eN", "eJ", "eF", "eA"].iter().any(|it| rest.starts_with(it)) => true,
        Some(rest) => {
            let is_name =
                !rest.is_empty() && rest.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            !is_name && (is_alone || word.len() >= LONG)
        }
        None => word.len() >= LONG && (1..4).any(|lost| word.starts_with(&"CENTeN"[lost..])),
    };
    if begins {
        return Some(text.len() - body.len());
    }

    let lead = (0..=LEAD).rev().find_map(|end| text.get(..end))?;
    let at = lead.find("CENTeN")?;
    let is_json = body.starts_with('{') || body.starts_with('[') && lead[..at].contains('"');
    let is_long = text[at..].chars().take_while(|c| is_symbol(*c)).nth(LONG).is_some();
    if is_long && !is_json { Some(at) } else { None }
}

pub(super) fn read(text: Piece, context: &Context, reading: &mut Reading) {
    let file = text.span.file;
    reading.read_as.insert(file, "rooms".into());
    let findings = &mut reading.findings;
    findings.extend(context.folder.source(file).and_then(|it| spelling::not_utf8(file, it)));
    let (lead, export) = text.split_at(start(text.text).unwrap_or(0));
    let (lead, export) = (lead.trim(), export.trim());
    let room = match decode(export) {
        Ok(room) => room,
        // Notes may quote a part of an export, so it is only a guess that this is meant to be one.
        Err(fault) if lead.text.contains(' ') && *fault.rule == BROKEN_ROOM => {
            return findings.push(fault.severity(Severity::Warning));
        }
        Err(fault) => return findings.push(*fault),
    };
    report_text_around(lead, export, room.symbols, findings);
    let at = first(export, PREFIX.len());
    let mut draft =
        Draft::new(context.schema, "rooms", context.folder.entry(file).path.as_str(), at);
    for (name, bytes) in HEADER.into_iter().zip(room.header.as_chunks().0) {
        let key = Key::of(draft.schema, name);
        let value = draft.check(key, u32::from_le_bytes(*bytes).into(), at, findings);
        draft.store(key, value, at, findings);
    }
    draft.record.fields.insert("bytes", room.sum.amount());
    draft.record.fields.insert("crc32", format!("{:08x}", room.sum.sum()));
    reading.records.push(draft.finish(findings));
}

struct Room {
    header: Vec<u8>,
    sum: Crc,
    /// How many base64 symbols the stream takes.
    symbols: usize,
}

/// The place of the first `count` characters: an export is too long to underline.
fn first(text: Piece, count: usize) -> Span {
    let end = text.text.char_indices().nth(count).map_or(text.text.len(), |(at, _)| at);
    text.split_at(end).0.span
}

fn broken(at: Span, what: impl Display) -> Box<Finding> {
    let help = "run `/export` in the game again, and save all that it copies";
    BROKEN_ROOM.at(at, format!("this room export {what}")).help(help).into()
}

fn decode(export: Piece) -> Result<Room, Box<Finding>> {
    let at = first(export, PREFIX.len());
    let body =
        export.strip_prefix(PREFIX).ok_or_else(|| broken(at, "does not start with `CENT`"))?;
    let (code, after) = body.until(|c| !is_symbol(c) && !c.is_whitespace());
    let mut symbols: Vec<u8> = code.text.bytes().filter(|byte| is_symbol(*byte as char)).collect();
    // One symbol alone holds less than a byte.
    symbols.truncate(symbols.len() - usize::from(symbols.len() % 4 == 1));
    let packed = BASE64.decode(&symbols).map_err(|_| broken(at, "is not base64"))?;

    let (mut zlib, mut buffer) = (Decompress::new(true), vec![0; 1 << 16]);
    let mut room = Room { header: Vec::new(), sum: Crc::new(), symbols: 0 };
    loop {
        let (read, written) = (zlib.total_in(), zlib.total_out());
        let status = zlib.decompress(&packed[read as usize..], &mut buffer, FlushDecompress::None);
        let new = &buffer[..(zlib.total_out() - written) as usize];
        room.sum.update(new);
        room.header.extend(new.iter().take(4 * HEADER.len() - room.header.len()));
        match status {
            _ if zlib.total_out() > MAX_ROOM => {
                let message =
                    format!("this room decodes to more than the limit of {} MB", MAX_ROOM >> 20);
                return Err(OVER_LIMIT.at(at, message).into());
            }
            Ok(Status::StreamEnd) => break,
            Ok(_) if !new.is_empty() || zlib.total_in() > read => {}
            _ => return Err(unfinished(export, code, after, status.is_err())),
        }
    }
    if room.header.len() < 4 * HEADER.len() {
        let size = plural(room.header.len(), "byte");
        return Err(broken(at, format!("holds {size}, too few for a version and a size")));
    }
    Ok(Room { symbols: (zlib.total_in() as usize * 4).div_ceil(3), ..room })
}

/// Why the stream in `code`, which `after` follows, did not come to its end.
fn unfinished(export: Piece, code: Piece, after: Piece, is_damaged: bool) -> Box<Finding> {
    let stray = after.text.chars().next().filter(|c| !"=[`\".…".contains(*c));
    let (word, rest) = code.trim().until(|c| c == ' ');
    let last = code.trim().text.len().checked_sub(1);
    match stray {
        Some(c) => {
            let what = format!("holds `{c}` (U+{:04X}), which is not base64", c as u32);
            broken(first(after, 1), what)
        }
        None if rest.text.get(1..).is_some_and(|it| it.starts_with(is_symbol))
            && !word.text.contains('\n') =>
        {
            broken(first(rest, 1), "is damaged: it contains a space, perhaps in place of a `+`")
        }
        None if is_damaged => broken(
            first(export, PREFIX.len()),
            "is damaged: it is not a zlib stream, or characters were lost or changed",
        ),
        None => {
            let end =
                last.map_or(first(export, PREFIX.len()), |last| code.trim().split_at(last).1.span);
            broken(end, "is cut short: its data ends in the middle")
        }
    }
}

/// Reports what stands before, after or inside a whole export of so many `symbols`.
fn report_text_around(lead: Piece, export: Piece, symbols: usize, findings: &mut Findings) {
    let mut places = export.text.char_indices().filter(|(_, c)| is_symbol(*c));
    let end = places.nth(PREFIX.len() + symbols - 1).map_or(export.text.len(), |(at, _)| at + 1);
    let (code, tail) = export.split_at(end);
    let tail = tail.part(tail.text.trim_start_matches(|c: char| c == '=' || c.is_whitespace()));
    let (_, gap) = code.until(char::is_whitespace);
    let finding = if !lead.is_empty() {
        TEXT_AROUND_ROOM.at(first(lead, 1), "there is other text before this room export")
    } else if tail.text.starts_with(PREFIX) {
        let message = "a second room export follows the first, and was not checked";
        TEXT_AROUND_ROOM.at(first(tail, PREFIX.len()), message)
    } else if !tail.is_empty() {
        TEXT_AROUND_ROOM.at(first(tail, 1), "other text follows the end of this room export")
    } else if !gap.is_empty() {
        let message = "this room export is broken up by line ends or spaces";
        TEXT_AROUND_ROOM.at(first(export, PREFIX.len()), message).severity(Severity::Note)
    } else {
        return;
    };
    findings
        .push(finding.help("the game may not import it: keep one export per file, as one word"));
}
