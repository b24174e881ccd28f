//! What can be wrong with a text that has all the placeholders it should.

use super::tags::opening_of;
use super::{Occurrence, Style, braces};

pub(super) struct Fault<'a, 't> {
    pub of: &'a Occurrence<'t>,
    /// It goes on from the placeholder's spelling.
    pub problem: &'static str,
    pub help: &'static str,
}

/// The first.
pub(super) fn fault<'a, 't>(all: &'a [Occurrence<'t>]) -> Option<Fault<'a, 't>> {
    if let Some(of) = unpaired(all) {
        let help = "open each tag first, and close it once, the innermost first";
        return Some(Fault { of, problem: "has no partner in this translation", help });
    }
    if let Some(of) = unnumbered_among_numbered(all) {
        let problem = "has no number, and another placeholder has one";
        return Some(Fault { of, problem, help: "number all of them, or none" });
    }

    let of = all.iter().find(|(_, written)| braces::lacks_other(written))?;
    Some(Fault { of, problem: "has no branch `other`", help: "leave that word in English" })
}

fn unpaired<'a, 't>(all: &'a [Occurrence<'t>]) -> Option<&'a Occurrence<'t>> {
    let mut open = Vec::<&Occurrence>::new();
    for tag in all {
        match tag.0.style {
            Style::OpeningTag => open.push(tag),
            Style::ClosingTag => match open.pop() {
                Some((opening, _)) if opening.key == opening_of(&tag.0.key) => {}
                _ => return Some(tag),
            },
            _ => {}
        }
    }
    open.pop()
}

fn unnumbered_among_numbered<'a, 't>(all: &'a [Occurrence<'t>]) -> Option<&'a Occurrence<'t>> {
    // The key of either has a number. Within an ICU choice, each must have one.
    let is_by_position = |(it, written): &&Occurrence| {
        it.key[1..].starts_with(|c: char| c.is_ascii_digit()) && !written[1..].contains('{')
    };
    let is_numbered = |(it, written): &&Occurrence| match it.style {
        Style::Printf => written.contains('$'),
        _ => written[1..].starts_with(|c: char| c.is_ascii_digit()),
    };

    [Style::Printf, Style::Braces].into_iter().find_map(|style| {
        let of_style = all.iter().filter(|(it, _)| it.style == style);
        let mut by_position = of_style.filter(is_by_position);
        by_position.clone().find(is_numbered)?;
        by_position.find(|it| !is_numbered(it))
    })
}
