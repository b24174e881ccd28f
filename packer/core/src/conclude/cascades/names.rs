//! The findings that come of one definition, which is missing or mistyped.

use foldhash::HashMap;

use super::{Cascades, FEW, base_name};
use crate::rules::{DUPLICATE_ID, WRONG_CASE};
use crate::{CascadeHint, fold};

impl Cascades<'_> {
    /// A name that different lines agree on lacks its definition, which is one mistake. Copies of
    /// one line agree on nothing.
    pub(super) fn of_one_name(&mut self) {
        let mut uses: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, finding) in self.findings.iter().enumerate() {
            if let Some(CascadeHint::UnknownName { kind, name, .. }) = finding.hint.as_deref() {
                uses.entry((kind, name)).or_default().push(position);
            }
            if uses.len() > FEW {
                return;
            }
        }

        for uses in uses.into_values().filter(|uses| (2..=FEW).contains(&uses.len())) {
            let text = |&it: &usize| self.text_of_line(self.findings[it].at);
            let is_apart =
                |it: &usize| self.findings[*it].at.range().is_none() || text(it) != text(&uses[0]);
            if uses.iter().any(is_apart) {
                for &effect in &uses[1..] {
                    self.follows(effect, uses[0]);
                }
            }
        }
    }

    /// A file that nothing uses is named like the record that lacks a file, or that is missing.
    pub(super) fn of_unused_files(&mut self) {
        let hints = self.findings.iter().enumerate();
        let hints = hints.filter_map(|(position, it)| Some((position, it.hint.as_deref()?)));
        let lacking = hints.clone().filter_map(|(position, hint)| match hint {
            CascadeHint::UnknownName { name, meant: None, .. } | CascadeHint::LacksFile(name) => {
                Some((position, name))
            }
            _ => None,
        });
        let lacking: Vec<_> = lacking
            .map(|(position, id)| (position, format!("_{}_", fold(id))))
            .take(FEW + 1)
            .collect();
        if lacking.len() > FEW {
            return;
        }

        for (effect, hint) in hints {
            let CascadeHint::UnusedFile(file) = hint else { continue };
            let part = format!("_{}_", fold(base_name(&self.folder.entry(*file).path)));
            let explains =
                |(cause, id): &&(usize, String)| match self.findings[*cause].hint.as_deref() {
                    Some(CascadeHint::LacksFile(_)) => id.contains(&part),
                    _ => id.ends_with(&part) && part.contains(char::is_alphabetic),
                };
            if let Some((cause, _)) = lacking.iter().find(explains) {
                self.follows(effect, self.root(*cause));
            }
        }
    }

    /// A definition with a typo in its id, or whose first line stands twice.
    pub(super) fn of_faulty_definitions(&mut self) {
        let findings = self.findings;
        // Its uses all have the one right name. Two different names are two typos.
        let mut first_use = HashMap::default();
        let mut by_definition = HashMap::default();
        for (position, finding) in findings.iter().enumerate() {
            if let Some(CascadeHint::UnknownName { name, meant: Some(definition), .. }) =
                finding.hint.as_deref()
            {
                let cause = *first_use.entry((*definition, name)).or_insert(position);
                by_definition.entry(*definition).or_insert(cause);
                self.follows(position, cause);
            } else if *finding.rule == DUPLICATE_ID {
                self.of_a_doubled_line(position);
            }
        }

        // The game makes some names from a record's id, which then have its typo too.
        for (position, finding) in findings.iter().enumerate() {
            let has_near_name = *finding.rule == WRONG_CASE
                || matches!(
                    finding.hint.as_deref(),
                    Some(
                        CascadeHint::UnknownName { meant: Some(_), .. }
                            | CascadeHint::UnusedName(_)
                            | CascadeHint::UnusedInRecord(_)
                    )
                );
            if has_near_name && let Some(&cause) = by_definition.get(&finding.at) {
                self.follows(position, cause);
            }
        }
    }

    /// The upper of two equal first lines starts a record that has nothing in it.
    fn of_a_doubled_line(&mut self, duplicate: usize) {
        let findings = self.findings;
        let at = findings[duplicate].at;
        let Some(((first, _), (file, line))) =
            findings[duplicate].related.first().zip(self.line(at))
        else {
            return;
        };
        let line_above = Some((file, line - 1));
        if self.line(*first) != line_above || self.text_of_line(*first) != self.text_of_line(at) {
            return;
        }

        let earlier = (0..duplicate).rev();
        let earlier = earlier.skip_while(|&it| self.line(findings[it].at) == Some((file, line)));
        let above: Vec<_> =
            earlier.take_while(|&it| self.line(findings[it].at) == line_above).collect();
        for effect in above.into_iter().filter(|&it| *findings[it].rule != DUPLICATE_ID) {
            self.follows(effect, duplicate);
        }
    }
}
