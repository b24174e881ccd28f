//! Compares the placeholders of a translation with those of its source.

use foldhash::HashSet;
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Piece, nearest, shown};

use super::{Markup, Occurrence, Placeholder, Style, form};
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
        let matters = |(it, _): &&Occurrence| match it.style {
            Style::StrayPercent => has(Style::Printf),
            Style::StrayBrace => has(Style::Braces),
            Style::Numbered => has(Style::Numbered) || has(Style::Printf),
            _ => true,
        };
        let mut added = lacking(&of_translation, &of_source);
        added.retain(matters);
        let mut lost = lacking(&of_source, &of_translation);
        lost.retain(|(it, _)| !it.style.is_stray());

        let severity = |placeholder: &Placeholder| match placeholder.style {
            Style::Own => Severity::Error,
            Style::TagValue => Severity::Warning,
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
            && form::fault(&of_source).is_none()
            && let Some(form::Fault { of: (placeholder, written), problem, help }) =
                form::fault(&of_translation)
        {
            let finding = WRONG_PLACEHOLDER.at(at.span, format!("`{}` {problem}", shown(written)));
            findings.push(finding.severity(severity(placeholder)).help(help));
        }
        findings
    }

    fn written(self, text: &str) -> Vec<Occurrence<'_>> {
        self.find(text).into_iter().map(|it| (it.clone(), &text[it.range])).collect()
    }
}

/// Those of `all` that `others` lack, each once.
fn lacking<'a, 't>(all: &'a [Occurrence<'t>], others: &[Occurrence]) -> Vec<&'a Occurrence<'t>> {
    let mut seen = HashSet::from_iter(others.iter().map(|(it, _)| it.key.as_str()));
    let mut lacking = Vec::from_iter(all.iter().filter(|(it, _)| seen.insert(&it.key)));

    // A tag that is lacking lacks its value too.
    lacking.dedup_by(|(it, _), (tag, _)| it.style == Style::TagValue && it.range == tag.range);
    lacking
}

/// The one of `lost` that `written` is likely to stand for. `left` counts it and the later ones.
fn take_meant<'a, 't>(
    written: &str,
    lost: &mut Vec<&'a Occurrence<'t>>,
    left: usize,
) -> Option<&'a Occurrence<'t>> {
    let near = nearest(written, lost.iter().map(|(_, written)| *written));
    let position = match near {
        _ if lost.len() == left => 0,
        Some(near) => lost.iter().position(|(_, written)| *written == near)?,
        None => return None,
    };
    Some(lost.remove(position))
}

fn wrong(
    placeholder: &Placeholder,
    written: &str,
    meant: Option<&Occurrence>,
    at: Piece,
) -> Finding {
    let place = at.text.find(written).map(|start| at.part(&at.text[start..][..written.len()]));
    let finding = |message: String| WRONG_PLACEHOLDER.at(place.unwrap_or(at).span, message);
    let written = shown(written);

    match (placeholder.style, meant) {
        (Style::StrayPercent, None) => {
            finding("this `%` starts no placeholder".into()).help("write `%%` for a percent sign")
        }
        (Style::StrayBrace, None) => {
            finding(format!("this `{written}` is no part of a placeholder"))
                .help("remove it, or write it twice if the game is to show it")
        }
        (Style::Printf, Some((other, meant)))
            if other.style == Style::Printf && !meant.starts_with("%(") =>
        {
            finding(format!("`{written}` stands where the source has `{}`", shown(meant)))
                .help("keep each as it is; to change their order, number them, as in `%2$d`")
        }
        (_, Some((_, meant))) => {
            let finding = finding(format!("the source has no `{written}`"));

            // An editor puts a suggestion in the place of what is marked.
            if place.is_some() && placeholder.style != Style::StrayBrace && !meant.contains('"') {
                finding.suggest(Some(&shown(meant)))
            } else {
                finding.help(format!("the source has `{}`", shown(meant)))
            }
        }
        (_, None) => finding(format!("the source has no `{written}`")).help("remove it"),
    }
}
