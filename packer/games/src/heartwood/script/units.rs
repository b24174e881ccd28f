//! Splits a file into its events and globals.

use modpacker_core::{Draft, Findings, Piece, Reading, Record, Span};

use super::constants::Constants;
use super::lexer::{Lexer, is_name};
use super::parser::{Closers, Parser};
use super::tree::{Statement, StatementKind, Unit};
use super::vocabulary::form;
use crate::aliases::Context;
use crate::heartwood::entries::{id_line, is_id_line};
use crate::heartwood::lines::{CodeLine, key_and_value, with_comment_mark};
use crate::heartwood::rules::OUTSIDE_EVENT;

/// Hands `each` one event or global at a time, with the `constants` put in if they are given.
pub(super) fn parse<'a>(
    text: Piece<'a>,
    constants: Option<&'a Constants>,
    context: &Context<'a>,
    reading: &mut Reading,
    mut each: impl FnMut(Unit<'a>, &mut Reading),
) {
    let is_instruction = |word: &str| form(context.schema, "instructions", word).is_some();
    let opener = |line: Piece| {
        let parts = key_and_value(line.trim());
        let word = parts.0.text;
        match ["id", "global"].into_iter().find(|opener| word.eq_ignore_ascii_case(opener)) {
            None if is_id_line(parts, is_instruction) => Some("id"),
            exact => exact,
        }
    };
    let (mut lines, mut later) =
        (text.lines().map(|line| (line, opener(line))).peekable(), Vec::new());
    while let Some((line, _)) = lines.next() {
        later.clear();
        later.extend(std::iter::from_fn(|| Some(lines.next_if(|(_, opener)| opener.is_none())?.0)));
        let (first, findings) = (CodeLine::of_code(line).code, &mut reading.findings);
        let unit = match opener(first) {
            Some("id") => event(first, &later, constants, context, findings),
            Some(_) => global(first, &later, constants, context, findings),
            None => {
                outside(Lexer::new(line, &later), None, findings);
                None
            }
        };
        // What stands in no event may name anything.
        if unit.as_ref().is_none_or(|unit| unit.record.table == "globals") {
            let code = later.iter().map(|line| CodeLine::of_code(*line).code);
            let words = code.flat_map(|code| code.words(|c| !is_name(c)));
            reading.unclear.extend(words.map(|word| word.text.into()));
        }
        if let Some(unit) = unit {
            each(unit, reading);
        }
    }
}

/// The runs of an event's `lines` between its attributes.
fn script_of(lines: &[Piece], event: &Record) -> Vec<Span> {
    let is_attribute = |line: &Piece| {
        let holds = |at: Span| {
            line.span.range().zip(at.range()).is_some_and(|(line, at)| line.contains(&at.start))
        };
        event.spans.iter().any(|(_, at)| holds(*at))
    };
    let runs = lines.split(is_attribute).filter(|lines| lines.iter().any(|line| !line.is_empty()));
    runs.map(|lines| lines[0].span.to(lines[lines.len() - 1].span)).collect()
}

fn event<'a>(
    first: Piece<'a>,
    later: &[Piece<'a>],
    constants: Option<&'a Constants>,
    context: &Context<'a>,
    findings: &mut Findings,
) -> Option<Unit<'a>> {
    let (id, at) = id_line(first, true, findings)?;
    let attempt = |closers| {
        let draft = Draft::new(context.schema, "events", &id, at);
        let mut parser = Parser::new(Lexer::new(first.end(), later), draft, constants, context);
        parser.closers = closers;
        (parser.body(), parser)
    };
    // In `{ box Hi }` the brace is text, unless that leaves the block open.
    let (mut body, mut parser) = attempt(Closers::None);
    for closers in [Closers::OfThisLine, Closers::All] {
        if parser.unclosed_blocks == 0 {
            break;
        }
        let (other_body, other) = attempt(closers);
        if other.unclosed_blocks < parser.unclosed_blocks {
            (body, parser) = (other_body, other);
        }
    }
    if first.text.split_whitespace().skip(1).last() == Some("override") && id != "override" {
        parser.draft.record.fields.insert("override", true);
    }

    // Once a line is misread, what the indentation seems to say may follow from that.
    if parser.findings.is_empty() {
        findings.extend(parser.misleading);
    }
    findings.append(parser.findings);
    let mut record = parser.draft.finish_as_written(findings);
    record.script = script_of(later, &record);
    let (expansions, declared) = (parser.expansions, parser.declared);
    Some(Unit { record, body, text: all_of(first, later), expansions, declared })
}

fn all_of(first: Piece, later: &[Piece]) -> Span {
    first.span.to(later.last().unwrap_or(&first).span)
}

fn global<'a>(
    first: Piece<'a>,
    later: &[Piece<'a>],
    constants: Option<&'a Constants>,
    context: &Context<'a>,
    findings: &mut Findings,
) -> Option<Unit<'a>> {
    let draft = Draft::new(context.schema, "globals", "", first.span);
    let mut parser =
        Parser::new(Lexer::new(key_and_value(first).2, later), draft, constants, context);
    let name = parser.name("the global's name").ok();
    let value = name.map(|_| parser.whole_expression());
    if value.is_none() || parser.end_of_statement().is_err() {
        parser.lexer.take(parser.lexer.rest);
    }
    outside(parser.lexer, Some(first.span), findings);
    findings.append(parser.findings);
    let (name, mut record) = (name?, parser.draft.finish(findings));
    (record.id, record.span) = (name.text.into(), name.span);
    let body = vec![Statement { kind: StatementKind::End(value), span: name.span }];
    let (expansions, declared) = (parser.expansions, parser.declared);
    Some(Unit { record, body, text: all_of(first, later), expansions, declared })
}

fn outside(mut lexer: Lexer, global: Option<Span>, findings: &mut Findings) {
    lexer.skip_blank_lines();
    if !lexer.at_end() {
        let finding = OUTSIDE_EVENT
            .at(lexer.code().span, "this line belongs to no event, and never runs")
            .may_lose_record(&["events"]);
        findings.push(match global {
            Some(global) => finding
                .related(global, "a `global` ends the event")
                .help("move the `global` above the event's `id:`"),
            None => with_comment_mark(finding, lexer.rest)
                .help("an event starts with `id: NAME`, and a comment with `//`"),
        });
    }
}
