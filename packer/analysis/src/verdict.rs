//! A mod's findings, at the levels that its config gives them and without those of its baseline.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{Cascade, Registry, Rule, plural};

use crate::baseline::{self, Baseline};
use crate::config::Level;
use crate::{Finding, Place, Vfs};

/// A copy shares its findings, so a later step can add its own to one at little cost.
#[derive(Clone, Default)]
pub struct Verdict {
    /// Sorted by place.
    pub findings: Vec<Arc<Finding>>,
    /// Those that are shown as related places of their causes.
    followers: Vec<Arc<Finding>>,
    /// How many warnings the baseline excused.
    pub baselined: usize,
    pub baselined_notes: usize,
    levels: BTreeMap<&'static str, Level>,
    baseline: Baseline,
    deny_warnings: bool,
}

impl Verdict {
    pub(crate) fn new(
        levels: BTreeMap<&'static str, Level>,
        baseline: Baseline,
        deny_warnings: bool,
    ) -> Self {
        Self { levels, baseline, deny_warnings, ..Self::default() }
    }

    /// For what has no config.
    pub fn denying_warnings(deny_warnings: bool) -> Self {
        Self { deny_warnings, ..Self::default() }
    }

    /// What `[rules]` says of the rule with this name.
    pub fn level(&self, rule: &str) -> Option<Level> {
        self.levels.get(rule).copied()
    }

    pub fn first_error(&self) -> Option<&Finding> {
        self.findings.iter().map(AsRef::as_ref).find(|finding| finding.severity == Severity::Error)
    }

    pub fn report(&mut self, findings: impl IntoIterator<Item = impl Into<Arc<Finding>>>) {
        for finding in findings {
            let mut finding = finding.into();
            match self.levels.get(finding.rule.name) {
                // A new modpacker must not fail a mod that has not changed.
                None if self.baseline.predates(&finding) => {
                    let finding = Arc::make_mut(&mut finding);
                    finding.severity = Severity::Note;
                    finding.help.push("this rule is newer than the baseline, so this is only a note until you write the baseline again".into());
                }
                None => {}
                Some(Level::Allow) => continue,
                Some(Level::Warn) => Arc::make_mut(&mut finding).severity = Severity::Warning,
                Some(Level::Deny) => Arc::make_mut(&mut finding).severity = Severity::Error,
            }
            if !self.baseline.excuses(&finding) {
                self.findings.push(finding);
            } else if finding.severity == Severity::Note {
                self.baselined_notes += 1;
            } else {
                self.baselined += 1;
            }
        }

        self.join_cascades();
        sort_by_place(&mut self.findings);
    }

    /// For an editor: the findings, and one more wherever the same mistake is made again. A note
    /// is advice, and once is enough for that.
    pub fn at_each_place(&self) -> Vec<Arc<Finding>> {
        let mut again: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for follower in &self.followers {
            if let Some(Cascade::Follows(number)) = follower.cascade {
                again.entry((number, follower.rule.name)).or_default().push(follower);
            }
        }

        let mut all = self.findings.clone();
        for first in self.findings.iter().filter(|it| it.severity != Severity::Note) {
            let repeat = |finding: &Finding, at: &Place| {
                let mut repeat = finding.rule.at(at.clone(), &finding.message);
                (repeat.severity, repeat.help) = (finding.severity, finding.help.clone());
                (repeat.meant, repeat.lacks) = (finding.meant.clone(), finding.lacks.clone());
                repeat.unlisted.clone_from(&finding.unlisted);
                Arc::new(repeat.related(first.at.clone(), "the same mistake"))
            };
            let others = first.repeats.iter().filter(|at| **at != first.at);
            all.extend(others.map(|at| repeat(first, at)));

            if let Some(Cascade::Causes(number)) = first.cascade {
                for follower in again.get(&(number, first.rule.name)).into_iter().flatten() {
                    let places = std::iter::once(&follower.at).chain(&follower.repeats);
                    all.extend(places.map(|at| repeat(follower, at)));
                }
            }
        }
        sort_by_place(&mut all);
        all
    }

    /// A finding stays by itself where its cause is excused, or is less serious.
    fn join_cascades(&mut self) {
        const MAX_RELATED: usize = 24;
        let causes = self.findings.iter().filter_map(|finding| match finding.cascade {
            Some(Cascade::Causes(number)) => Some((number, finding.severity)),
            _ => None,
        });
        let causes: BTreeMap<_, _> = causes.collect();
        let cause_of = |finding: &Finding| match finding.cascade {
            Some(Cascade::Follows(number)) if *causes.get(&number)? <= finding.severity => {
                Some(number)
            }
            _ => None,
        };

        let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for follower in self.findings.extract_if(.., |finding| cause_of(finding).is_some()) {
            let place = (follower.at.clone(), format!("also: {}", follower.message));
            places.entry(cause_of(&follower)).or_default().push(place);
            self.followers.push(follower);
        }
        for finding in &mut self.findings {
            if let Some(Cascade::Causes(number)) = finding.cascade
                && let Some(places) = places.remove(&Some(number))
            {
                Arc::make_mut(finding).related.extend(places.into_iter().take(MAX_RELATED));
            }
        }
    }

    /// Forgets the findings so far, for a command that reports others in their place.
    pub fn start_again(&mut self) {
        (self.findings, self.followers) = Default::default();
        (self.baselined, self.baselined_notes) = (0, 0);
    }

    /// The baseline that excuses all of these findings, if none was excused already. It keeps what
    /// the present one in `root` has of the `unjudged` rules.
    pub fn baseline_json(
        &self,
        unjudged: &[&Rule],
        vfs: &dyn Vfs,
        root: &Path,
        games: &Registry,
    ) -> String {
        baseline::to_json(
            &[&self.findings[..], &self.followers].concat(),
            unjudged,
            vfs,
            root,
            games,
        )
    }

    /// Also those that are shown as related places of their causes.
    pub(crate) fn with_followers(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.followers).map(AsRef::as_ref)
    }

    /// The unknown ids that may be the base game's, by kind. One is left out if a file that nothing
    /// uses or reads shows that it is meant to be the mod's own.
    pub(crate) fn ids_of_the_game(&self) -> BTreeMap<&str, Vec<&str>> {
        let about_files = self.followers.iter().filter(|it| it.at.excerpt.is_none());
        let explained: Vec<_> = about_files.filter_map(|it| it.cascade).collect();

        let mut ids: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for finding in self.findings.iter().filter(|it| it.is_probably_the_games) {
            let is_own = match finding.cascade {
                Some(Cascade::Causes(number)) => explained.contains(&Cascade::Follows(number)),
                Some(Cascade::Follows(_)) => true,
                None => false,
            };
            if !is_own && let Some((kind, id)) = finding.unlisted.as_deref() {
                ids.entry(kind.as_str()).or_default().push(id.as_str());
            }
        }

        for ids in ids.values_mut() {
            ids.sort_unstable();
            ids.dedup();
        }
        ids
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// "2 errors", "1 note": each severity that it has findings of, the most serious first.
    pub fn tally(&self) -> impl Iterator<Item = (Severity, String)> {
        let counts = Severity::ALL.map(|severity| (severity, self.count(severity)));
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(severity, count)| (severity, plural(count, severity.as_str())))
    }

    /// Whether the mod may be released: it has no error, and no warning that was denied.
    pub fn passes(&self) -> bool {
        self.count(Severity::Error) == 0
            && !(self.deny_warnings && self.count(Severity::Warning) > 0)
    }
}

fn sort_by_place(findings: &mut [Arc<Finding>]) {
    fn key(at: &Place) -> (&str, usize, usize) {
        (&at.path, at.line, at.column)
    }
    findings.sort_by(|a, b| key(&a.at).cmp(&key(&b.at)));
}
