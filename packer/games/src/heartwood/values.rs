//! Reads the value of a `key: value` line as the type that its schema gives.

use modpacker_core::adding::line_at;
use modpacker_core::rules::{MISSING_FILE, OUT_OF_RANGE, SYNTAX};
use modpacker_core::scalar::Dialect;
use modpacker_core::schema::{Severity, TypeName};
use modpacker_core::spelling::{is_curly, made_plain, typography, undoubled, wrong_type};
use modpacker_core::{
    CascadeHint, Draft, FileId, FileUse, Finding, Findings, Lookup, Piece, Reference, nearest,
    shown,
};
use modpacker_format::Value;

use super::lines::{
    CodeLine, KeyAndValue, key_and_value, string_length, unescape, with_comment_mark,
};
use super::rules::UNDOCUMENTED_SPELLING;
use crate::aliases::{Context, Key};

const DIALECT: Dialect = Dialect {
    // A `%` after a number is decoration.
    int: |text| text.trim().trim_end_matches('%').trim_end().parse().ok(),
    exponents: false,
    switches: &["0", "1"],
    switches_ignore_case: false,
    switch_noun: "0 or 1",
};

/// Splits a `key: value` line and finds its field. Reports a line that is no such thing.
pub(super) fn field<'a>(
    draft: &mut Draft,
    code: Piece<'a>,
    findings: &mut Findings,
) -> Option<(Key, Piece<'a>)> {
    split_field(draft, code, key_and_value(code), findings)
}

/// The same for a line that is split already.
pub(super) fn split_field<'a>(
    draft: &mut Draft,
    code: Piece<'a>,
    (name, colon, value): KeyAndValue<'a>,
    findings: &mut Findings,
) -> Option<(Key, Piece<'a>)> {
    let known = draft.known_key(name.text);
    if colon && let Some(key) = known {
        return Some((key, value));
    }

    if known.is_none() && (!colon || value.text.contains(':')) {
        // Its key is lost, and is most likely the one that the record then lacks.
        draft.excuse_one_missing = true;
    }
    if !colon && known.is_none() && !value.is_empty() || name.is_empty() {
        let message = format!("expected `key: value`, and found `{}`", shown(code.text));
        let finding = SYNTAX.at(code.span, message);
        let (apart, ..) = key_and_value(value);
        let joined = [name.text, apart.text].concat();
        findings.push(if name.text == "+" && draft.schema.contains_key(&joined) {
            finding.help(format!("write `{joined}`")).fix(name.span.to(apart.span), joined)
        } else {
            with_comment_mark(finding, code).help("a comment starts with `//`")
        });
        return None;
    }
    findings.extend(typography(name));
    let Some(key) = draft.key(&made_plain(name.text), name.span, findings) else {
        mention(draft, name, value);
        return None;
    };
    if colon || is_flag(key) {
        return Some((key, value));
    }

    let value = value.strip_prefix("=").map_or(value, Piece::trim);
    let finding = SYNTAX
        .at(name.span, format!("a colon must follow `{}`", key.name))
        .help(format!("write `{}: {}`", key.name, shown(value.text)));
    if value.is_empty() {
        findings.push(finding);
        return None;
    }

    // A second line for one field may be a remark that lacks its `//`.
    let is_repeated = draft.record.was_written(key.name) && !key.field.repeats;
    findings.push(if is_repeated { finding } else { with_colon(finding, code, name) });
    Some((key, value))
}

/// Adds the fix that puts a colon after the `key` that `code` starts with, in place of any `=`.
pub(super) fn with_colon(finding: Finding, code: Piece, key: Piece) -> Finding {
    let rest = code.split_at(key.text.len()).1;
    let length = if rest.text.trim_start().starts_with('=') { rest.text.find('=') } else { None };
    finding.fix(rest.split_at(length.map_or(0, |at| at + 1)).0.span, ":")
}

/// What stands after a mistyped key is meant to be used, and so is not also reported as unused.
fn mention(draft: &mut Draft, name: Piece, value: Piece) {
    let Some(meant) = nearest(name.text, draft.schema.keys().map(String::as_str)) else { return };
    let kinds = draft.schema[meant].to();
    if kinds.is_empty() {
        return;
    }
    let ids = items(value).map(|id| Reference::new(kinds, id.text, id.span));
    draft.record.references.extend(ids.map(|id| Reference { lookup: Lookup::Optional, ..id }));
}

/// The two fields that are a bare word.
fn is_flag(key: Key) -> bool {
    matches!(key.name, "boss" | "skip_ending")
}

/// Reads `value`, which ends `line`, and stores it.
pub(super) fn read(
    draft: &mut Draft,
    key: Key,
    value: Piece,
    line: CodeLine,
    context: &Context,
    findings: &mut Findings,
) {
    let at = if value.is_empty() { line.code.span } else { value.span };
    let value = Piece { span: at, ..value };
    let (word, ending) = value.split_at(without_ending(value.text).len());
    let read = match key.field.type_name() {
        _ if key.field.is_list() => list(draft, key, items(value), findings),
        TypeName::Text => Some(text(draft, key, value, line, findings)),
        TypeName::File | TypeName::Ref | TypeName::Choice
            if !ending.is_empty() && !word.is_empty() =>
        {
            let message =
                format!("the game may take `{}` as a part of the value", shown(ending.text));
            let finding = UNDOCUMENTED_SPELLING.at(ending.span, message);
            findings.push(finding.help("remove it").fix(ending.span, ""));
            return read(draft, key, word, line, context, findings);
        }
        TypeName::File => file(draft, key, value, line, context, findings),
        TypeName::Bool if is_flag(key) => Some(flag(key, value, findings)),
        TypeName::Ref if value.text == "res:" && line.comment.text.starts_with("//") => {
            let id = line
                .comment
                .text
                .trim_start_matches('/')
                .split_whitespace()
                .next()
                .unwrap_or_default();
            let finding = UNDOCUMENTED_SPELLING
                .at(at.to(line.comment.span), "the `//` in `res://` starts a comment");
            let mut finding = finding.help(format!("write `res:/{}`, with one slash", shown(id)));
            if line.comment_touches(value) {
                finding = finding.fix(line.comment.split_at(2).0.span, "/");
            }
            findings.push(finding);
            Some(format!("res:/{id}").into())
        }
        TypeName::Ref if key.field.repeats && items(value).count() > 1 => {
            let finding =
                UNDOCUMENTED_SPELLING.at(at, format!("`{}` takes one id, not a list", key.name));
            let mut finding =
                finding.help(format!("give each id a `{}:` line of its own", key.name));
            // Without commas, the words may be one id.
            let is_list = value.text.matches(',').count() + 1 == items(value).count();
            if is_list && let Some(file) = context.folder.text(at.file) {
                finding = one_on_each_line(finding, value, file);
            }
            findings.push(finding);
            return items(value).for_each(|item| read(draft, key, item, line, context, findings));
        }
        _ => scalar(draft, key, value, findings),
    };
    if let Some(read) = read {
        draft.store(key, read, at, findings);
    }
}

/// Adds the fix that repeats the line of `list` in `file` for each of its items.
pub(super) fn one_on_each_line(finding: Finding, list: Piece, file: Piece) -> Finding {
    let start = list.range().start;
    let before = &file.text[line_at(file.text, start).start..start];
    let items = Vec::from_iter(items(list).map(|item| item.text));
    finding.fix(list.span, items.join(&format!("\n{before}")))
}

/// The items of a list, which blanks or commas separate.
pub(super) fn items(list: Piece<'_>) -> impl Iterator<Item = Piece<'_>> {
    list.words(|c| c.is_whitespace() || matches!(c, ',' | '{' | '}'))
}

/// `None` if an item is faulty, so that the list's length is not reported as well.
pub(super) fn list<'a>(
    draft: &mut Draft,
    key: Key,
    items: impl Iterator<Item = Piece<'a>>,
    findings: &mut Findings,
) -> Option<Value> {
    let items: Vec<_> = items.map(|item| scalar(draft, key, item, findings)).collect();
    let none = Some(Value::from("none"));
    items
        .into_iter()
        .filter(|item| key.field.type_name() != TypeName::Ref || *item != none)
        .collect()
}

/// Reads and checks a number, a range, a switch, a choice or an id.
pub(super) fn scalar(
    draft: &mut Draft,
    key: Key,
    piece: Piece,
    findings: &mut Findings,
) -> Option<Value> {
    findings.extend(typography(piece));
    let plain = made_plain(piece.text);
    let written = Piece { text: &plain, ..piece }.unquoted().text;
    match key.field.type_name() {
        TypeName::Int | TypeName::Number | TypeName::Bool | TypeName::Range => {}
        _ if written.is_empty() => {
            findings.push(
                wrong_type(key.name, "a word", written, piece.span).severity(Severity::Warning),
            );
            return None;
        }
        TypeName::Ref if written.starts_with("res:/") => {
            let reference = Reference::new(key.field.to(), &written["res:/".len()..], piece.span);
            draft.record.references.push(Reference {
                lookup: Lookup::BaseGame,
                role: key.field.role.unwrap_or_default(),
                ..reference
            });
            return Some(written.into());
        }
        _ => {}
    }

    let Some(value) = DIALECT.read(key.field.type_name(), written) else {
        let wanted = key.field.type_name();
        let mut finding = wrong_type(key.name, DIALECT.wanted(wanted), written, piece.span);
        let proper = respelt(written, wanted);
        if DIALECT.read(wanted, &proper).is_some() {
            finding = finding.help(format!("write `{proper}`")).fix(piece.span, proper);
        }
        findings.push(finding);
        return None;
    };
    if value.as_int().is_some_and(|int| i32::try_from(int).is_err()) {
        let message =
            format!("{value} is probably more than the game can count: it does not fit in 32 bits");
        findings.push(OUT_OF_RANGE.at(piece.span, message));
        return Some(value);
    }
    Some(draft.check(key, value, piece.span, findings))
}

/// Other languages end a line with `,` or `;`.
fn without_ending(value: &str) -> &str {
    value.trim_end_matches([',', ';', ' ', '\t'])
}

/// The game's spelling of a number, a range or a switch that is written as people write it.
fn respelt(written: &str, wanted: TypeName) -> String {
    let written = without_ending(written);
    match (wanted, written.to_ascii_lowercase().as_str()) {
        (TypeName::Bool, "true" | "yes" | "on") => "1".into(),
        (TypeName::Bool, "false" | "no" | "off") => "0".into(),
        (TypeName::Range, _) => written.replace(" to ", " - "),
        _ => written.into(),
    }
}

fn flag(key: Key, value: Piece, findings: &mut Findings) -> Value {
    let off = ["0", "false", "no"].iter().any(|off| value.text.eq_ignore_ascii_case(off));
    if off {
        let message = format!(
            "`{}` is a bare word, and may be switched on no matter what follows it",
            key.name
        );
        findings.push(
            UNDOCUMENTED_SPELLING.at(value.span, message).help("to switch it off, remove the line"),
        );
    }
    (!off).into()
}

/// A scenario's text is a quoted string. Elsewhere it is the rest of the line, quotes and all,
/// except that nobody means a name to be shown in quotes.
fn text(draft: &Draft, key: Key, value: Piece, line: CodeLine, findings: &mut Findings) -> Value {
    let in_scenario = draft.record.table == "scenarios";
    if in_scenario
        && (value.text.starts_with(is_curly)
            || value.text.starts_with('"') && value.text.ends_with(is_curly))
    {
        let quote = |c: char| c == '"' || is_curly(c);
        let inside = value.text.strip_prefix(quote).unwrap_or(value.text);
        let inside = inside.strip_suffix(quote).unwrap_or(inside);
        let first = value.split_first().0;
        let last = value.split_at(first.text.len() + inside.len()).1;
        if let Some(finding) = typography(first).or_else(|| typography(last)) {
            findings.push(finding.fix(value.span, format!("\"{inside}\"")));
        }
        return unescape(inside).into();
    }
    if let Some(plain) = undoubled(value.text) {
        let finding = UNDOCUMENTED_SPELLING
            .at(value.span, "these quotes are doubled, as a spreadsheet saves them");
        let help = format!("the game may show them all: write `{}`", shown(&plain));
        findings.push(finding.help(help).fix(value.span, &plain));
        return plain.into();
    }

    let is_quoted = value.text.starts_with('"');
    let length = if is_quoted { string_length(value.text) } else { None };
    match length {
        Some(length) if length == value.text.len() && (in_scenario || key.name != "desc") => {
            return unescape(value.unquoted().text).into();
        }
        Some(length) if in_scenario => {
            let message = "this comes after the closing quote, so the game may drop it";
            let finding = UNDOCUMENTED_SPELLING.at(value.split_at(length).1.span, message);
            findings.push(
                finding
                    .help("put all of the text inside one pair of quotes, and use `'` within it"),
            );
            let end = value.text.rfind('"').unwrap_or(1);
            return unescape(&value.text[1..end]).into();
        }
        None if is_quoted && in_scenario => {
            let finding = SYNTAX.at(value.span, "this text has no closing quote");
            findings.push(finding.help("keep it on one line, and write `\\n` for a line break"));
        }
        _ if key.name == "tag" => {}
        _ => findings.extend(line.cut_short()),
    }
    value.text.into()
}

fn file(
    draft: &mut Draft,
    key: Key,
    value: Piece,
    line: CodeLine,
    context: &Context,
    findings: &mut Findings,
) -> Option<Value> {
    let mut path = value.unquoted();
    if let Some(inside) = value.strip_prefix("“").and_then(|rest| rest.strip_suffix("”")) {
        findings.extend(typography(value).map(|finding| finding.fix(value.span, inside.text)));
        path = inside;
    }
    if path.is_empty() {
        let hint = CascadeHint::LacksFile(draft.record.id.as_str().into());
        findings.push(wrong_type(key.name, "a path", "", value.span).hint(hint));
        return None;
    }

    let file = match past_comment_mark(path, line, context) {
        Some((file, finding)) => {
            findings.push(finding);
            file
        }
        None => context.folder.follow("", path, findings)?,
    };
    draft.record.files.push(FileUse::at(file, path.span, key.field.file().media));
    Some(context.folder.entry(file).path.as_str().into())
}

/// The file that a path would name if a `//` or `---` within it did not start a comment.
fn past_comment_mark(path: Piece, line: CodeLine, context: &Context) -> Option<(FileId, Finding)> {
    let find = |written: &str| context.folder.find_from("", written);
    if !line.comment_touches(path) || find(path.text).is_some() {
        return None;
    }
    let file = find(&format!("{}{}", path.text, line.before_plain_comment()))?;
    let mark = if line.comment.text.starts_with("//") { "//" } else { "---" };
    let message = format!("`{mark}` starts a comment, so this path ends at `{}`", shown(path.text));
    let finding = MISSING_FILE.at(path.span.to(line.comment.span), message);
    if mark == "---" {
        return Some((file, finding.help("rename the file, with fewer dashes")));
    }

    let real = context.folder.entry(file).path.as_str();
    let written = path.span.to(line.comment.part(line.before_plain_comment()).span);
    Some((file, finding.help(format!("write `{real}`")).fix(written, real)))
}
