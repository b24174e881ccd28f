//! Splits a file into its events and globals.

use super::lexer::Lexer;
use super::parser::{Closers, Parser};
use super::tree::{Kind, Statement, Unit};
use crate::heartwood::entries::{id_line, is_id_line};
use crate::heartwood::lines::{Line, key_and_value};
use crate::heartwood::rules::OUTSIDE_EVENT;
use crate::shared::{Context, Draft, Findings, Piece, Span};

pub(in crate::heartwood) fn parse<'a>(
    text: Piece<'a>,
    context: &Context<'a>,
    findings: &mut Findings,
) -> Vec<Unit<'a>> {
    let lines: Vec<_> = text.lines().collect();
    let is_instruction = |word: &str| super::form(context.schema, "instructions", word).is_some();
    let opener = |line: Piece| {
        let parts = key_and_value(line.trim());
        let word = parts.0.text;
        let exact = ["id", "global"].into_iter().find(|opener| word.eq_ignore_ascii_case(opener));
        exact.or_else(|| is_id_line(parts, is_instruction).then_some("id"))
    };
    let mut units = Vec::new();
    for chunk in lines.chunk_by(|_, next| opener(*next).is_none()) {
        let (first, later) = (Line::of_code(chunk[0]).code, &chunk[1..]);
        match opener(first) {
            Some("id") => units.extend(event(first, later, context, findings)),
            Some(_) => units.extend(global(first, later, context, findings)),
            None => outside(Lexer::new(chunk[0], later), None, findings),
        }
    }
    units
}

fn event<'a>(
    first: Piece<'a>,
    later: &[Piece<'a>],
    context: &Context<'a>,
    findings: &mut Findings,
) -> Option<Unit<'a>> {
    let (id, at) = id_line(first, true, findings)?;
    let attempt = |closers| {
        let draft = Draft::new(context.schema, "events", &id, at);
        let mut parser =
            Parser::new(Lexer::new(first.split_at(first.text.len()).1, later), draft, context);
        parser.closers = closers;
        (parser.body(), parser)
    };
    // In `{ box Hi }` the brace is text, unless that leaves the block open.
    let (mut body, mut parser) = attempt(Closers::None);
    for closers in [Closers::OfThisLine, Closers::All] {
        let other = (parser.unclosed_blocks > 0).then(|| attempt(closers));
        if let Some(better) = other.filter(|other| other.1.unclosed_blocks < parser.unclosed_blocks)
        {
            (body, parser) = better;
        }
    }
    parser.draft.record.fields.insert(
        "override",
        first.text.split_whitespace().skip(1).last() == Some("override") && id != "override",
    );
    findings.append(parser.findings);
    Some(Unit { record: parser.draft.finish(findings), body })
}

fn global<'a>(
    first: Piece<'a>,
    later: &[Piece<'a>],
    context: &Context<'a>,
    findings: &mut Findings,
) -> Option<Unit<'a>> {
    let draft = Draft::new(context.schema, "globals", "", first.span);
    let mut parser = Parser::new(Lexer::new(key_and_value(first).2, later), draft, context);
    let name = parser.name("the global's name").ok();
    let value = name.map(|_| parser.whole_expression());
    if value.is_none() || parser.end_of_statement().is_err() {
        parser.lexer.take(parser.lexer.rest);
    }
    outside(parser.lexer, Some(first.span), findings);
    findings.append(parser.findings);
    let (name, mut record) = (name?, parser.draft.finish(findings));
    (record.id, record.span) = (name.text.into(), name.span);
    Some(Unit { record, body: vec![Statement { kind: Kind::End(value), span: name.span }] })
}

fn outside(mut lexer: Lexer, global: Option<Span>, findings: &mut Findings) {
    lexer.skip_blank_lines();
    if !lexer.at_end() {
        let finding =
            OUTSIDE_EVENT.at(lexer.code().span, "this line belongs to no event, and never runs");
        findings.push(match global {
            Some(global) => finding
                .related(global, "a `global` ends the event")
                .help("move the `global` above the event's `id:`"),
            None => finding.help("an event starts with `id: NAME`, and a comment with `//`"),
        });
    }
}
