//! Ids that are defined twice.

use super::rules::DUPLICATE_ID;
use super::{Finding, Span, shown};
use crate::schema::Severity;

/// The finding at `again`, where `first` has the same id.
pub fn defined_twice(
    noun: &str,
    id: &str,
    again: Span,
    first: Span,
    severity: Severity,
) -> Finding {
    DUPLICATE_ID
        .at(again, format!("the {noun} `{}` is defined twice", shown(id)))
        .severity(severity)
        .related(first, "first defined here")
}

/// The same where one line was read twice, through the second `include` of its file.
pub(super) fn included_twice(
    noun: &str,
    id: &str,
    include: Span,
    line: Span,
    severity: Severity,
) -> Finding {
    DUPLICATE_ID
        .at(
            include,
            format!("this file is included twice, so the {noun} `{}` is defined twice", shown(id)),
        )
        .severity(severity)
        .related(line, "this line is read twice")
        .help("remove one of the two includes")
}
