//! Constants, names and reward tables: files with one short entry a line.

use modpacker_core::rules::SYNTAX;
use modpacker_core::{Draft, Piece, Reading, shown};
use modpacker_format::Value;

use super::lines::{key_and_value, lines};
use super::rules::{EMPTY_REWARD, UNDOCUMENTED_SPELLING};
use super::script::{Constant, ScriptFacts};
use super::{texts, values};
use crate::aliases::{Context, Key};

/// `ID VALUE` lines, for constants and names.
pub(super) fn read_pairs(
    text: Piece,
    table: &str,
    context: &Context,
    reading: &mut Reading,
    scripts: &mut ScriptFacts,
) {
    for line in lines(text) {
        let (id, _, value) = key_and_value(line.code);
        let value = value.strip_prefix("=").map_or(value, Piece::trim);
        if id.is_empty() {
            reading.findings.push(SYNTAX.at(line.code.span, "expected an id, and then its value"));
            continue;
        }

        let mut draft = Draft::new(context.schema, table, id.text.trim_start_matches('#'), id.span);
        if value.is_empty() {
            // Finishing the draft reports it.
        } else if table == "names" {
            let key = Key::of(draft.schema, "text");
            values::read(&mut draft, key, value, line, context, &mut reading.findings);
        } else {
            let key = Key::of(draft.schema, "value");
            let read = value.text.parse().map_or_else(|_| value.text.into(), Value::Int);
            scripts.constants.push(Constant::new(&draft.record.id, &read, Some(value.span)));
            draft.store(key, read, value.span, &mut reading.findings);
        }
        let record = draft.finish(&mut reading.findings);
        reading.texts.all.extend(texts::of_record(&record, context));
        reading.store(record);
    }
}

pub(super) fn read_rewards(text: Piece, context: &Context, reading: &mut Reading) {
    let lines: Vec<_> = lines(text).map(|line| line.code).collect();
    for table in lines.chunk_by(|_, next| !key_and_value(*next).1) {
        let findings = &mut reading.findings;
        let (id, colon, rest) = key_and_value(table[0]);
        if !colon || id.is_empty() {
            let finding = SYNTAX
                .at(table[0].span, "a reward table starts with its id and a colon")
                .may_lose_record(&["rewards"]);
            findings.push(
                finding.help(format!("if `{0}` is the table's id, write `{0}:`", shown(id.text))),
            );
        }

        let mut draft = Draft::new(context.schema, "rewards", id.text, id.span);
        let key = Key::of(draft.schema, "items");
        let beside = Some(rest).filter(|rest| colon && !matches!(rest.text, "" | "override"));
        let is_flush = |line: &Piece| {
            line.span.range().is_some_and(|at| text.text[..at.start].ends_with('\n'))
        };
        let indents = table.iter().any(|line| !is_flush(line) && line.span != table[0].span);
        for line in beside.iter().chain(&table[1..]) {
            let earlier = draft.record.references.len();
            if values::items(*line).count() > 1
                || beside.is_some_and(|beside| beside.span == line.span)
            {
                let finding = UNDOCUMENTED_SPELLING
                    .at(line.span, "each item of a reward table needs a line of its own");
                findings.push(finding);
            }
            for item in values::items(*line) {
                if let Some(value) = values::scalar(&mut draft, key, item, findings) {
                    draft.store(key, value, item.span, findings);
                }
            }
            if indents && is_flush(line) {
                for item in &mut draft.record.references[earlier..] {
                    item.help =
                        Some("if this is meant to start another table, put a colon after it");
                }
            }
        }
        if colon && draft.record.list("items").is_empty() {
            findings.push(
                EMPTY_REWARD
                    .at(id.span, format!("the reward table `{}` lists no item", shown(id.text))),
            );
        }
        let record = draft.finish(findings);
        reading.store(record);
    }
}
