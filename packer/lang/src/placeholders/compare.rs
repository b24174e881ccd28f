//! Compares the placeholders of a translation with those of its source.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Piece, nearest, shown};

use super::tags::opening_of;
use super::{Markup, Placeholder, Style};
use crate::rules::{LOST_PLACEHOLDER, WRONG_PLACEHOLDER};

/// One translation is no more wrong for having more faults than this.
const MOST_FINDINGS: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Strictness {
    /// The game is known to fill in the usual placeholders.
    pub is_format: bool,
    /// It is a plural form that may spell its number out.
    pub may_lose: bool,
}

/// A placeholder, and how it is written.
type Written<'a> = (Placeholder, &'a str);

impl Markup<'_> {
    /// The `translation` is written at `at`, in whatever way.
    pub(crate) fn compare(
        self,
        source: &str,
        translation: &str,
        at: Piece,
        strictness: Strictness,
    ) -> Vec<Finding> {
        let (of_source, of_translation) = (self.written(source), self.written(translation));
        if of_source.is_empty() && of_translation.is_empty() {
            return Vec::new();
        }

        let has = |style| of_source.iter().any(|(it, _)| it.style == style);
        let matters = |(it, _): &&Written| match it.style {
            Style::StrayPercent => has(Style::Printf),
            Style::Numbered => has(Style::Numbered) || has(Style::Printf),
            _ => true,
        };
        let mut added = lacking(&of_translation, &of_source);
        added.retain(matters);
        let mut lost = lacking(&of_source, &of_translation);
        lost.retain(|(it, _)| it.style != Style::StrayPercent);

        let severity = |placeholder: &Placeholder| match placeholder.style {
            Style::Own => Severity::Error,
            Style::LoneTag if matches!(self, Self::Usual(_)) => Severity::Warning,
            _ if strictness.is_format => Severity::Error,
            _ => Severity::Warning,
        };

        let mut findings = Vec::new();
        for (position, (placeholder, written)) in added.iter().enumerate().take(MOST_FINDINGS) {
            let meant = take_meant(written, &mut lost, added.len() - position);
            let is_error = meant.is_some_and(|(meant, _)| severity(meant) == Severity::Error);
            let severity = if is_error { Severity::Error } else { severity(placeholder) };
            findings.push(wrong(placeholder, written, meant, at).severity(severity));
        }
        if strictness.may_lose {
            lost.retain(|(it, _)| matches!(it.style, Style::OpeningTag | Style::ClosingTag));
        }
        for (placeholder, written) in lost.into_iter().take(MOST_FINDINGS) {
            let message = format!("this translation lacks `{}`", shown(written));
            let finding = LOST_PLACEHOLDER.at(at.span, message).severity(severity(placeholder));
            findings.push(finding.help("write it just as the source does"));
        }

        if findings.is_empty()
            && unpaired(&of_source).is_none()
            && let Some((tag, written)) = unpaired(&of_translation)
        {
            let message = format!("`{}` has no partner in this translation", shown(written));
            let finding = WRONG_PLACEHOLDER.at(at.span, message).severity(severity(tag));
            findings.push(finding.help("open each tag first, and close it once"));
        }
        findings
    }

    fn written(self, text: &str) -> Vec<Written<'_>> {
        self.find(text).into_iter().map(|it| (it.clone(), &text[it.range])).collect()
    }
}

/// Those of `all` that `others` lack, each once.
fn lacking<'a, 't>(all: &'a [Written<'t>], others: &[Written]) -> Vec<&'a Written<'t>> {
    let mut seen = HashSet::from_iter(others.iter().map(|(it, _)| it.key.as_str()));
    all.iter().filter(|(it, _)| seen.insert(&it.key)).collect()
}

/// The one of `lost` that `written` is likely to stand for. `left` counts it and the later ones.
fn take_meant<'a, 't>(
    written: &str,
    lost: &mut Vec<&'a Written<'t>>,
    left: usize,
) -> Option<&'a Written<'t>> {
    let near = nearest(written, lost.iter().map(|(_, written)| *written));
    let position = match near {
        _ if lost.len() == left => 0,
        Some(near) => lost.iter().position(|(_, written)| *written == near)?,
        None => return None,
    };
    Some(lost.remove(position))
}

fn wrong(placeholder: &Placeholder, written: &str, meant: Option<&Written>, at: Piece) -> Finding {
    let place =
        at.text.find(written).map_or(at, |start| at.part(&at.text[start..][..written.len()]));
    let finding = |message: String| WRONG_PLACEHOLDER.at(place.span, message);
    let written = shown(written);

    match (placeholder.style, meant) {
        (Style::StrayPercent, None) => {
            finding("this `%` starts no placeholder".into()).help("write `%%` for a percent sign")
        }
        (Style::Printf, Some((other, meant)))
            if other.style == Style::Printf && !meant.starts_with("%(") =>
        {
            finding(format!("`{written}` stands where the source has `{}`", shown(meant)))
                .help("keep each as it is; to change their order, number them, as in `%2$d`")
        }
        (_, Some((_, meant))) => {
            finding(format!("the source has no `{written}`")).suggest(Some(&shown(meant)))
        }
        (_, None) => finding(format!("the source has no `{written}`")).help("remove it"),
    }
}

/// A tag that is closed before it is opened, or is opened more often than it is closed.
fn unpaired<'a, 't>(all: &'a [Written<'t>]) -> Option<&'a Written<'t>> {
    let mut open = HashMap::<_, usize>::default();
    for tag in all {
        match tag.0.style {
            Style::OpeningTag => *open.entry(tag.0.key.clone()).or_default() += 1,
            Style::ClosingTag => match open.get_mut(&opening_of(&tag.0.key)) {
                Some(count @ 1..) => *count -= 1,
                _ => return Some(tag),
            },
            _ => {}
        }
    }
    all.iter().find(|(it, _)| open.get(&it.key).is_some_and(|count| *count > 0))
}
