//! Splits a row or a command into its columns, as the game does.

use modpacker_core::rules::TYPOGRAPHY;
use modpacker_core::scalar::atoi;
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Piece, shown, spelling};

use super::rules::{SURPLUS_VALUES, UNCLOSED_COLUMN, UNQUOTED_COLUMN};

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    /// Without its quotes.
    pub piece: Piece<'a>,
    pub quoted: bool,
    /// Whether a comma ends it, and not only a blank.
    pub comma: bool,
}

pub(super) struct Cells<'a> {
    pub cells: Vec<Cell<'a>>,
    /// From a `;` that starts a column to the end of the line.
    pub comment: Option<Piece<'a>>,
    /// An open quote has swallowed later columns, which was reported.
    pub swallowed: bool,
}

pub(super) fn split<'a>(line: Piece<'a>, findings: &mut Vec<Finding>) -> Cells<'a> {
    let mut split = Cells { cells: Vec::new(), comment: None, swallowed: false };
    let mut odd_blank = None;
    let mut skip_blanks = |rest: Piece<'a>| {
        let (blanks, rest) = rest.until(|c| !c.is_whitespace());
        if !blanks.text.is_ascii() {
            odd_blank.get_or_insert(blanks);
        }
        rest
    };
    let mut rest = skip_blanks(line);
    while !rest.is_empty() {
        if rest.text.starts_with(';') {
            split.comment = Some(rest);
            break;
        }

        let quoted = rest.text.starts_with(|c| c == '"' || spelling::is_curly(c));
        let (piece, after) = if quoted {
            quotation(rest, &mut split.swallowed, findings)
        } else {
            rest.until(|c| c == ',' || c == '"' || c.is_whitespace())
        };
        let after = skip_blanks(after);
        let next = after.strip_prefix(",");
        split.cells.push(Cell { piece, quoted, comma: next.is_some() });
        rest = next.map_or(after, &mut skip_blanks);
    }

    if let Some(blanks) = odd_blank {
        let message =
            "there is a non-breaking space here, which the game does not treat as a space";
        let finding = TYPOGRAPHY.at(blanks.span, message).help("type a plain space");
        findings.push(finding.fix(blanks.span, " "));
    }
    split
}

/// What stands in the quotes that `text` starts with, and what follows them.
fn quotation<'a>(
    text: Piece<'a>,
    swallowed: &mut bool,
    findings: &mut Vec<Finding>,
) -> (Piece<'a>, Piece<'a>) {
    let (opening, body) = text.split_first();
    let curly = opening.text != "\"";
    let (inside, after) = body.until(|c| c == '"' || curly && spelling::is_curly(c));
    let (closing, after) = after.split_first();
    if closing.is_empty() {
        *swallowed = inside.text.trim_end_matches(',').contains(',');
        let severity = if *swallowed { Severity::Warning } else { Severity::Note };
        let finding = UNCLOSED_COLUMN.at(text.span, "this quote is never closed");
        findings.push(
            finding.severity(severity).help("the text runs to the end of the line: add `\"`"),
        );
    } else if after.text.starts_with('"') && !inside.text.ends_with(|c: char| c != ' ') {
        *swallowed = true;
        let message =
            "this quote is doubled, as a spreadsheet saves it, and the game ends the column here";
        let finding = UNQUOTED_COLUMN.at(closing.span, message);
        findings.push(finding.help("a text cannot contain `\"`: use `'`"));
        // The rest of the cell is no second mistake.
        let end = after.text.find("\",").map_or(after.text.len(), |at| at + 1);
        return (inside, after.split_at(end).1);
    } else if curly {
        findings.extend(spelling::typography(text.split_at(text.text.len() - after.text.len()).0));
    }
    (inside, after)
}

/// The parts of `text` between `separator`s, empty ones too. A cookie's name is never cut.
pub(super) fn parts<'a>(text: Piece<'a>, separator: char) -> impl Iterator<Item = Piece<'a>> {
    let mut outside = outside_cookies();
    text.text.split(move |c| outside(c) && c == separator).map(move |part| text.part(part))
}

/// The scene and the label of `47@name`, `@name`, `name` or `47`. Either may be empty.
pub(super) fn scene_and_label(written: Piece) -> (Piece, Piece) {
    written.split_once('@').unwrap_or_else(|| match atoi(written.text) {
        (Some(_), "") => written.split_at(written.text.len()),
        _ => written.split_at(0),
    })
}

/// Takes a text's characters in order, and tells of each whether it is outside every `#<…>`.
pub(super) fn outside_cookies() -> impl FnMut(char) -> bool {
    let mut depth = 0_usize;
    move |c| {
        depth = match c {
            '<' => depth + 1,
            '>' => depth.saturating_sub(1),
            _ => depth,
        };
        depth == 0
    }
}

/// The finding for `extra` values after the last one that `what` takes, unless they are empty.
pub(super) fn surplus<'a>(
    what: &str,
    extra: impl IntoIterator<Item = Piece<'a>>,
) -> Option<Finding> {
    let mut extra = extra.into_iter().filter(|piece| !piece.is_empty());
    let first = extra.next()?;
    let last = extra.last();
    let more = if last.is_some() { " and what follows" } else { "" };
    let message =
        format!("{what} takes no more values, so the game ignores `{}`{more}", shown(first.text));
    let finding = SURPLUS_VALUES.at(first.span.to(last.unwrap_or(first).span), message);
    Some(
        finding.help(
            "put quotes around a text that contains spaces or commas, and `;` before a comment",
        ),
    )
}
