//! `begin-monster … end-monster`.

use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::schema::{FieldSet, Severity};
use modpacker_core::{Draft, Span};
use modpacker_format::{Fields, Value};

use super::super::rules::STAT_ROWS;
use super::super::{formula, group};
use super::Monster;
use super::parser::Parser;
use super::tokens::{Block, TokenKind};
use crate::aliases::Key;

const LEVELS: usize = 8;
const TYPES: [&str; 2] = ["normal", "elite"];
const LABELS: [&str; 6] = ["hp", "move", "attack", "bonuses", "effects", "immunities"];

struct Row {
    /// Its place among the monster's rows, unless its level is out of range.
    slot: Option<usize>,
    head: Span,
    fields: Fields,
}

fn slot_name(slot: usize) -> String {
    format!("`{} {}`", slot / TYPES.len(), TYPES[slot % TYPES.len()])
}

fn starts_row(parser: &Parser) -> bool {
    parser.sees(b'[')
        && parser.peek(1) == TokenKind::Integer
        && parser.peek(2) != TokenKind::Mark(b']')
}

impl Parser<'_> {
    pub(super) fn monster(&mut self, begin: Span) {
        let named = self.named();
        if named.is_none() {
            self.lose_head(starts_row);
        }
        let fields = group(self.schema, "monsters", "stats");
        let mut rows: [Option<Row>; LEVELS * TYPES.len()] = Default::default();
        let mut misplaced = Vec::new();
        let is_whole = self.items((Block::Monster, begin), starts_row, |parser| {
            let row = parser.row(fields)?;
            match row.slot {
                Some(slot) if rows[slot].is_none() => rows[slot] = Some(row),
                _ => misplaced.push(row),
            }
            Some(())
        });

        let missing: Vec<_> =
            (0..rows.len()).filter(|&it| rows[it].is_none()).map(slot_name).collect();
        let lacks = format!("this monster has no row for {}", missing.join(", "));
        for again in &misplaced {
            let Some((slot, first)) = again.slot.and_then(|it| Some((it, rows[it].as_ref()?)))
            else {
                continue;
            };
            let finding =
                STAT_ROWS.at(again.head, format!("the row {} is given twice", slot_name(slot)));
            let help = if missing.is_empty() { "remove one of them" } else { &lacks };
            self.findings.push(finding.related(first.head, "also given here").help(help));
        }
        if is_whole && named.is_some() && missing.len() > misplaced.len() {
            let help = "the app needs a normal and an elite row for each \
                 level from 0 to 7, even for a boss";
            self.findings.push(STAT_ROWS.at(begin, lacks).help(help));
        }
        let stats = rows.into_iter().flatten().map(|row| row.fields).collect();
        if let Some(named) = named {
            self.bestiary.monsters.push(Monster { named, stats });
        }
    }

    fn row(&mut self, fields: &'static FieldSet) -> Option<Row> {
        if !self.sees(b'[') {
            return self.expected("a row of stats, as in `[0 normal …]`, or `end-monster`");
        }
        let open = self.advance().span;
        let mut draft = Draft::group(fields, "row", open);
        let level = self.number(&mut draft, Key::of(fields, "level"))?.as_int();
        let level = level.filter(|level| (0..LEVELS as i64).contains(level));
        let kind = self.word(TYPES.into_iter(), true)?;
        let head = open.to(self.last().span);
        draft.record.span = head;
        draft.record.fields.insert("level", level);
        draft.record.fields.insert("type", kind);
        while self.sees(b'[') && !starts_row(self) {
            self.advance();
            let at = self.next().span;
            let key = Key::of(fields, self.word(LABELS.into_iter(), true)?);
            let value = self.stat(&mut draft, key, level)?;
            self.mark(b']')?;
            draft.store(key, value, at, &mut self.findings);
        }
        if !self.sees(b']') {
            return self.expected("a stat, as in `[Move 2]`, or the row's `]`");
        }
        self.advance();
        // A surplus `]` has closed the row early, so nothing is missing from it.
        if self.sees(b'[')
            && self.peek(1) == TokenKind::Word
            && self.peek(2) != TokenKind::Mark(b'[')
        {
            return self.expected("the next row, since a `]` has closed this one");
        }
        let slot = level.map(|level| level as usize * TYPES.len() + usize::from(kind == "elite"));
        Some(Row { slot, head, fields: draft.finish(&mut self.findings).fields })
    }

    fn stat(&mut self, draft: &mut Draft, key: Key, level: Option<i64>) -> Option<Value> {
        match (key.name, self.peek(0)) {
            _ if key.field.is_list() => {
                let items = self.list(|parser| parser.name("an item of this list"))?;
                Some(items.iter().map(|item| item.text).collect())
            }
            ("hp" | "attack", TokenKind::Text) => {
                let text = self.text("a formula")?;
                Some(formula::read(text, key.name, level, &mut self.findings))
            }
            ("move", TokenKind::Mark(b'-')) => {
                self.advance();
                Some(Value::Null)
            }
            ("move", TokenKind::Integer) if self.next().text.starts_with('-') => {
                let finding = OUT_OF_RANGE.at(self.advance().span, "`move` takes no sign");
                let finding = finding.help("write 0 or more, or `-` alone for no movement");
                self.findings.push(finding.severity(Severity::Error));
                Some(Value::Null)
            }
            _ => self.number(draft, key),
        }
    }
}
