//! Area patterns: symbols placed in text become hexes in axial coordinates.

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{Finding, Findings, Piece, Span, one_of};
use modpacker_format::{Fields, Value};

use super::decoded::{Decoded, is_line_end, quoted};
use super::racket::{self, Datum};
use super::rules::DISTORTED_PATTERN;

const GHOST: &str = "g";
const TAB_STOP: i64 = 8;

struct Hex<'a> {
    kind: &'a str,
    span: Span,
    line: i64,
    column: i64,
}

impl Hex<'_> {
    /// Where the app draws it, in half hexes from the left, given the left-most symbol.
    fn across(&self, anchor: &Hex) -> i64 {
        self.column / 2 * 2 + (self.line - anchor.line).rem_euclid(2)
    }
}

pub(super) fn read(
    decoded: &Decoded,
    body: Piece,
    schema: &'static Schema,
    findings: &mut Findings,
) -> Fields {
    let kinds = super::group(schema, "patterns", "hexes")["kind"].values();
    let mut faults = Findings::default();
    let data = racket::read(body, &mut faults);
    let is_hex = |datum: &Datum| kinds.iter().any(|kind| Some(kind.as_str()) == datum.symbol());
    let mut line_end = 0;
    for datum in data.iter().filter(|datum| !is_hex(datum) && !datum.is_faulty()) {
        let (finding, start) = (no_hex(datum.written, kinds), datum.written.range().start);
        // A remark that lacks its `;` is many words, and one mistake.
        if finding.fix.is_some() {
            faults.push(finding);
        } else if start >= line_end {
            line_end = start + decoded.text().split_at(start).1.until(is_line_end).0.text.len();
            faults.push(finding);
        }
    }

    let has_error = faults.iter().any(|it| it.severity == Severity::Error);
    findings.append(faults);
    if has_error {
        return Fields::new();
    }

    let hexes = place(&data, decoded);
    let Some(anchor) = hexes.iter().min_by_key(|hex| hex.column) else {
        let finding = SYNTAX.at(body.span.file.whole(), "this pattern has no hex");
        findings
            .push(finding.help(format!("draw it below the `#lang` line with {}", one_of(kinds))));
        return Fields::new();
    };
    let drawn: Vec<_> = hexes.iter().filter(|hex| hex.kind != GHOST).collect();
    findings.extend(distortion(&drawn, anchor));
    let origin = drawn.iter().find(|hex| hex.kind == "m").or(drawn.first()).unwrap_or(&anchor);
    let axial = drawn.iter().map(|hex| {
        let r = hex.line - origin.line;
        let q = (hex.across(anchor) - origin.across(anchor) - r) / 2;
        Fields::new().with("kind", hex.kind).with("q", q).with("r", r)
    });
    Fields::new().with("hexes", axial.collect::<Value>())
}

/// Gives each symbol its line and column as Racket counts them.
fn place<'a>(data: &'a [Datum], decoded: &Decoded) -> Vec<Hex<'a>> {
    let (text, mut counted) = (decoded.text().text, 0);
    let (mut line, mut column) = (0, i64::from(decoded.source.bom));
    let hexes = data.iter().filter_map(|datum| {
        let start = datum.written.span.range()?.start;
        for c in text[std::mem::replace(&mut counted, start)..start].chars() {
            (line, column) = match c {
                _ if is_line_end(c) => (line + 1, 0),
                '\t' => (line, (column / TAB_STOP + 1) * TAB_STOP),
                _ => (line, column + 1),
            };
        }
        Some(Hex { kind: datum.symbol()?, span: datum.written.span, line, column })
    });
    hexes.collect()
}

fn no_hex(written: Piece, kinds: &[String]) -> Finding {
    let finding = SYNTAX.at(written.span, format!("{} is not a hex", quoted(written.text)));
    let lower = written.text.to_lowercase();
    if kinds.contains(&lower) {
        finding.help(format!("write `{lower}`, in lower case")).fix(written.span, lower)
    } else {
        finding.help(format!("a hex is {}, with a space between two of them", one_of(kinds)))
    }
}

/// Rows that are typed flush, which the guide allows, show no shape and so cannot mislead.
fn distortion(drawn: &[&Hex], anchor: &Hex) -> Option<Finding> {
    let is_staggered = drawn.windows(2).any(|pair| (pair[0].column - pair[1].column) % 2 != 0);
    if !is_staggered {
        return None;
    }

    let drift = |hex: &Hex| hex.across(anchor) - hex.column;
    let fixed = drawn.iter().min_by_key(|hex| hex.column)?;
    let moved = drawn.iter().find(|hex| drift(hex) != drift(fixed))?;
    let by = drift(moved) - drift(fixed);
    let message = format!(
        "the app draws this `{}` {} further {} than it is here",
        moved.kind,
        if by.abs() == 1 { "half a hex" } else { "a whole hex" },
        if by > 0 { "right" } else { "left" },
    );
    let finding = DISTORTED_PATTERN.at(moved.span, message);
    Some(if anchor.column % 2 == 1 {
        finding
            .related(anchor.span, "the left-most symbol has an odd number of columns before it")
            .help("remove one space from the start of every row")
    } else {
        finding.help(
            "put an odd number of spaces between two symbols, and indent each row one space more \
             or less than the row above; an empty line counts as a row",
        )
    })
}
