//! Jobs, items and monsters: `key: value` lines, where `id:` starts the next record.

use modpacker_core::rules::{REPEATED_FIELD, SYNTAX, UNKNOWN_FIELD};
use modpacker_core::spelling::{made_plain, miscased, typography};
use modpacker_core::{
    Draft, Finding, Findings, Piece, Reading, Record, Span, nearest, plural, shown, with_article,
};

use super::lines::{CodeLine, KeyAndValue, key_and_value, lines, with_comment_mark};
use super::rules::MONSTER_SPELLS;
use super::words::ENTRY_TABLES;
use super::{checks, plausibility, values};
use crate::aliases::{Context, Key};

const MAX_SPELLS: usize = 4;

type SplitLine<'a> = (CodeLine<'a>, KeyAndValue<'a>);

pub(super) fn read(text: Piece, table: &'static str, context: &Context, reading: &mut Reading) {
    let lines = Vec::from_iter(lines(text).map(|line| (line, key_and_value(line.code))));
    let fields = &context.schema.tables[table].fields;
    let starts = |(_, parts): &SplitLine| is_id_line(*parts, |key| fields.contains_key(key));
    for entry in lines.chunk_by(|_, next| !starts(next)) {
        let first = entry[0].0.code;
        if !starts(&entry[0]) {
            let message =
                format!("`{}` belongs to no {}", shown(first.text), context.schema.noun(table));
            let help = "each record starts with an `id:` line, and a comment with `//`";
            let finding = SYNTAX.at(first.span, message).help(help).may_lose_record(&[table]);
            reading.findings.push(with_comment_mark(finding, first));
        } else if let Some((id, at)) = id_line(first, false, &mut reading.findings) {
            let draft = Draft::new(context.schema, table_of(&entry[1..], table, context), id, at);
            let mut findings = Findings::default();
            let record = read_entry(draft, &entry[1..], context, &mut findings);
            // With a field given twice, these may be two records in one.
            if findings.iter().all(|it| *it.rule != REPEATED_FIELD) {
                match record.table {
                    "items" => plausibility::item(&record, &mut findings),
                    "monsters" => plausibility::monster(&record, &mut findings),
                    _ => {}
                }
            }
            checks::add(record, context, reading);
            reading.findings.extend(one_for_a_lost_id(findings.into_sorted(), table));
        }
    }
}

/// A mistyped `id:` starts a record too, or all the lines after it would be misread. A `known`
/// word is no typo.
pub(super) fn is_id_line((key, colon, value): KeyAndValue, known: impl Fn(&str) -> bool) -> bool {
    let is_near = || key.text.len() <= 3 && !known(key.text) && nearest(key.text, ["id"]).is_some();
    key.text == "id" || colon && value.text.starts_with(char::is_alphabetic) && is_near()
}

/// Many repeated fields are a second record that lacks its `id:` line.
fn one_for_a_lost_id(mut findings: Vec<Finding>, table: &'static str) -> Vec<Finding> {
    const MANY: usize = 3;
    let is_repeat = |finding: &Finding| *finding.rule == REPEATED_FIELD;
    if findings.iter().filter(|finding| is_repeat(finding)).count() >= MANY {
        let (repeats, others): (Vec<_>, _) = findings.into_iter().partition(is_repeat);
        let help = format!(
            "the same goes for {} below: is an `id:` line missing above this?",
            plural(repeats.len() - 1, "more field")
        );
        findings = others;
        if let Some(first) = repeats.into_iter().next() {
            findings.push(first.help(help).may_lose_record(&[table]));
        }
    }
    findings
}

/// The id on an `id: ID [override]` line.
pub(super) fn id_line(
    code: Piece,
    colon_optional: bool,
    findings: &mut Findings,
) -> Option<(String, Span)> {
    let (key, colon, value) = key_and_value(code);
    let value = value.strip_prefix("=").unwrap_or(value);
    let (id, rest) = value.first_word();
    if id.is_empty() {
        let tables: &[_] = if colon_optional { &["events"] } else { &ENTRY_TABLES };
        findings.push(SYNTAX.at(code.span, "`id:` has no id after it").may_lose_record(tables));
        return None;
    }
    if !colon && !colon_optional || !key.text.eq_ignore_ascii_case("id") {
        let finding = SYNTAX.at(key.span, format!("expected `id:`, and found `{}`", key.text));
        let finding = finding.help(format!("write `id: {}`", shown(id.text)));
        let is_certain = key.text.eq_ignore_ascii_case("id") && rest.is_empty();
        findings.push(if is_certain { values::with_colon(finding, code, key) } else { finding });
    } else if !matches!(rest.text, "" | "override") {
        let finding = SYNTAX
            .at(rest.span, format!("an id is one word, and `{}` follows it", shown(rest.text)));
        findings.push(match nearest(rest.text, ["override"]) {
            None => finding.help("join the words with `_`"),
            meant => finding.suggest(meant),
        });
    } else if key.text != "id" {
        findings.push(miscased(key.text, "id", key.span));
    }
    findings.extend(typography(id));
    Some((made_plain(id.text).trim_matches('"').to_owned(), id.span))
}

/// The file's table, unless this record's keys plainly belong to another.
fn table_of(entry: &[SplitLine], usual: &'static str, context: &Context) -> &'static str {
    let fits = |table: &&str| {
        let fields = &context.schema.tables[*table].fields;
        entry
            .iter()
            .all(|(_, (key, ..))| key.text.starts_with('>') || fields.contains_key(key.text))
    };
    if fits(&usual) {
        return usual;
    }
    ENTRY_TABLES.into_iter().find(fits).unwrap_or(usual)
}

fn read_entry(
    mut draft: Draft,
    entry: &[SplitLine],
    context: &Context,
    findings: &mut Findings,
) -> Record {
    let mut spell: Option<Draft> = None;
    let mut orphan_reported = false;
    let monster = draft.record.table == "monsters";
    for &(line, parts) in entry {
        if monster && let Some(setting) = line.code.strip_prefix(">") {
            if let Some(spell) = &mut spell {
                spell_setting(spell, setting.trim(), line, context, findings);
            } else if !orphan_reported {
                let finding = MONSTER_SPELLS.at(line.code.span, "this setting belongs to no spell");
                findings.push(finding.help("put a `spell:` line above it"));
                orphan_reported = true;
            }
            continue;
        }

        if let Some(finding) = lost_mark(parts, &draft, spell.as_ref(), context) {
            findings.push(finding);
            continue;
        }

        match values::split_field(&mut draft, line.code, parts, findings) {
            Some((key, value)) if monster && key.name == "spell" => {
                store_spell(&mut draft, spell.take(), findings);
                let next = spell.insert(Draft::group(key.field.fields(), "spell", line.code.span));
                let id = Key::of(key.field.fields(), "id");
                values::read(next, id, value, line, context, findings);
            }
            Some((key, value)) => values::read(&mut draft, key, value, line, context, findings),
            // The line may be a mistyped `spell:`, whose settings are then no second fault.
            None => orphan_reported = true,
        }
    }
    store_spell(&mut draft, spell, findings);
    draft.finish_as_written(findings)
}

/// The finding for an item's bonus without its `+`, or a spell's setting without its `>`.
fn lost_mark(
    (key, colon, _): KeyAndValue,
    draft: &Draft,
    spell: Option<&Draft>,
    context: &Context,
) -> Option<Finding> {
    if !colon || draft.schema.contains_key(key.text) {
        return None;
    }

    // Without a `type`, the record may be a monster in the wrong file.
    let is_item = draft.record.was_written("type");
    let proper = if is_item && draft.schema.contains_key(&format!("+{}", key.text)) {
        format!("+{}", key.text)
    } else if spell?.schema.contains_key(key.text) {
        format!(">{}", key.text)
    } else {
        return None;
    };
    let message = format!(
        "{} has no field `{}`",
        with_article(context.schema.noun(draft.record.table)),
        key.text
    );
    let finding = UNKNOWN_FIELD.at(key.span, message).suggest(Some(&proper));
    Some(finding.fix(key.span, proper))
}

fn store_spell(monster: &mut Draft, spell: Option<Draft>, findings: &mut Findings) {
    let Some(spell) = spell else { return };
    let at = spell.record.span;
    if monster.record.list("spell").len() == MAX_SPELLS {
        findings.push(
            MONSTER_SPELLS
                .at(at, format!("a monster can have {MAX_SPELLS} spells, and this is one more")),
        );
    }
    let spell = monster.record.absorb(spell.finish(findings));
    monster.store(Key::of(monster.schema, "spell"), spell, at, findings);
}

fn spell_setting(
    spell: &mut Draft,
    code: Piece,
    line: CodeLine,
    context: &Context,
    findings: &mut Findings,
) {
    let Some((key, value)) = values::field(spell, code, findings) else { return };
    if key.name != "status" {
        return values::read(spell, key, value, line, context, findings);
    }

    let mut status = Draft::group(key.field.fields(), "status", code.span);
    let (chance, rest) = value.until(|c| c.is_whitespace() || c == '%');
    let amount = rest.trim().strip_prefix("%").unwrap_or(rest).trim();
    let part = |name| Key::of(key.field.fields(), name);
    values::read(&mut status, part("chance"), chance, line, context, findings);
    if !amount.is_empty() {
        values::read(&mut status, part("amount"), amount, line, context, findings);
    }

    let status = spell.record.absorb(status.finish(findings));
    spell.store(key, status, code.span, findings);
}
