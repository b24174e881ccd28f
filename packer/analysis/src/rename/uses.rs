//! The edit that each use of a name needs.

use modpacker_core::index::FILES;
use modpacker_core::{Span, Spelling};
use modpacker_tables::escape_name;

use super::respell;
use crate::kind::Kind;
use crate::symbols::Use;
use crate::{Analysis, Place};

pub(super) const IN_WORKBOOK: &str = "it is in a workbook, and modpacker never rewrites workbooks";

#[derive(Default)]
pub(super) struct UseEdits {
    pub edits: Vec<(Place, String)>,
    /// The uses that cannot be changed, each with why.
    pub left: Vec<(Place, &'static str)>,
}

impl UseEdits {
    /// `old` is the name as it is typed.
    pub(super) fn of(analysis: &Analysis, kind: Kind, uses: &[Use], old: &str, new: &str) -> Self {
        let mut all = Self::default();
        for used in uses {
            match respelt(analysis, kind, used, old, new) {
                Ok(edit) => all.edits.extend(edit),
                Err(why) => all.left.push((analysis.place(used.span), why)),
            }
        }
        all
    }
}

/// The edit that one use needs, if any. The error says why it cannot be made.
fn respelt(
    analysis: &Analysis,
    kind: Kind,
    used: &Use,
    old: &str,
    new: &str,
) -> Result<Option<(Place, String)>, &'static str> {
    const DERIVED: &str = "the game computes the name from something else";
    let is_in_workbook = || analysis.source(used.span.file).is_some_and(|it| !it.sheets.is_empty());
    match used.spelling {
        Spelling::Written if is_in_workbook() => return Err(IN_WORKBOOK),
        Spelling::Written => {}
        Spelling::Binary => return Err("it is in a binary file"),
        Spelling::Derived => return Err(DERIVED),
        Spelling::Indirect | Spelling::Computed | Spelling::Range(..) | Spelling::Among(_) => {
            return Ok(None);
        }
    }

    let (text, range) = analysis.text(used.span).zip(used.span.range()).ok_or(DERIVED)?;
    let [old, new] = [old, new].map(|name| (name, escaped(analysis, used.span, name)));
    // The file need not escape all that it may.
    let (old, new) = (if text.contains(&old.1) { &old.1 } else { old.0 }, &new.1);
    let respelling = if kind.name == FILES {
        let user = &analysis.file(used.span.file).path;
        respell::path(text, user, old, new).ok_or("the game decides its folder or its extension")?
    } else if kind.is_numbered() {
        respell::number(text, old, new).ok_or(DERIVED)?
    } else {
        respell::name(text, old, new).ok_or(DERIVED)?
    };
    let (within, text) = respelling;
    let span = used.span.file.span(range.start + within.start..range.start + within.end);
    Ok(Some((analysis.place(span), text)))
}

/// `name` as the file's format needs it `at` that place.
fn escaped(analysis: &Analysis, at: Span, name: &str) -> String {
    let (Some(schema), Some(source), Some(range)) =
        (analysis.summary.schema(), analysis.source(at.file), at.range())
    else {
        return name.into();
    };

    let tables = analysis.model.tables.get(&at.file).into_iter().flatten();
    let tables = Vec::from_iter(tables.filter_map(|table| schema.tables.get(*table)));
    escape_name(name, &source.text[..range.start], &analysis.file(at.file).path, &tables)
}
