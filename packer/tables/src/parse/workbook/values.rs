//! One spelling for a cell's value, whichever format it was saved in.

use modpacker_core::tree::{Formatted, Kind};

pub(super) const FAILED: Kind = Kind::Faulty("its formula has failed");
pub(super) const UNCALCULATED: Kind = Kind::Faulty("its formula was never calculated");

/// Up to here, a spreadsheet holds each whole number exactly.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Spaces at the end do not show, and those at the start do.
pub(super) fn text(text: &str) -> Kind<'static> {
    match text.trim_end() {
        "" => Kind::Empty,
        text => Kind::Cell(text.replace("\r\n", "\n").into()),
    }
}

pub(super) fn number(number: f64) -> Kind<'static> {
    let text = if number.abs() > EXACT {
        format!("{number:E}").replace('E', "E+")
    } else if number.fract() == 0.0 {
        (number as i64).to_string()
    } else {
        // A spreadsheet shows no more than 15 digits of what its formulas work out.
        format!("{number:.14e}").parse().unwrap_or(number).to_string()
    };
    Kind::Number(text.into())
}

/// `shown` is what the cell's format makes of it.
pub(super) fn formatted(stored: Kind<'static>, shown: &str) -> Kind<'static> {
    let shown = shown.trim();
    if shown.is_empty() || stored.text() == Some(shown) {
        return stored;
    }
    Kind::Formatted(Box::new(Formatted { shown: shown.into(), stored }))
}

pub(super) fn switch(is_on: bool) -> Kind<'static> {
    formatted(Kind::Bool(is_on), if is_on { "TRUE" } else { "FALSE" })
}

/// A time of day, or a duration, whose hours may pass 24.
pub(super) fn time(seconds: f64) -> Kind<'static> {
    Kind::Date(clock(seconds).into())
}

/// `day` is as ISO 8601 writes it, and `seconds` count from its start.
pub(super) fn date(day: &str, seconds: f64) -> Kind<'static> {
    Kind::Date(
        if seconds == 0.0 { day.to_owned() } else { format!("{day}T{}", clock(seconds)) }.into(),
    )
}

fn clock(seconds: f64) -> String {
    let milliseconds = (seconds.abs() * 1000.0).round() as u64;
    let (whole, sign) = (milliseconds / 1000, if seconds < 0.0 { "-" } else { "" });
    let clock = format!("{sign}{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    match milliseconds % 1000 {
        0 => clock,
        fraction => format!("{clock}.{fraction:03}"),
    }
}
