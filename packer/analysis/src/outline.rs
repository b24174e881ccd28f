//! The part of a compilation that a check prints. It is small enough to keep between runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use modpacker_core::schema::Severity;
use modpacker_core::{Cascade, Fix, Registry};
use serde::{Deserialize, Serialize};

use crate::{Finding, Place, Translated, rules};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// Before rule levels and the baseline.
    #[serde(skip)]
    pub findings: Vec<Arc<Finding>>,
    /// By position among the files.
    pub read_as: Vec<(usize, String)>,
    /// The same for the files that nothing uses, each with whether it is left out for that.
    pub unused: Vec<(usize, bool)>,
    /// The same for those that ship whatever else they are.
    pub must_ship: Vec<usize>,
    /// How many records each table has.
    pub tables: BTreeMap<String, usize>,
    pub languages: BTreeMap<String, Translated>,
    /// As the game's own files give them.
    pub name: Option<(String, Place)>,
    pub version: Option<(String, Place)>,
    pub zip_without_folder: bool,
}

/// An outline as the cache holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved(Outline, Vec<SavedFinding>);

#[derive(Serialize, Deserialize)]
struct SavedFinding {
    rule: String,
    severity: Severity,
    at: Place,
    message: String,
    related: Vec<(Place, String)>,
    help: Vec<String>,
    option_help: Option<String>,
    fix: Option<(Place, String)>,
    lacks: Option<Box<str>>,
    once_for: Option<Box<str>>,
    meant: Option<Box<str>>,
    cascade: Option<Cascade>,
}

impl Outline {
    pub(crate) fn saved(&self) -> Saved {
        let saved = |finding: &Arc<Finding>| SavedFinding {
            rule: finding.rule.name.into(),
            severity: finding.severity,
            at: finding.at.clone(),
            message: finding.message.clone(),
            related: finding.related.clone(),
            help: finding.help.clone(),
            option_help: finding.option_help.clone(),
            fix: finding.fix.as_ref().map(|fix| (fix.at.clone(), fix.text.clone())),
            lacks: finding.lacks.clone(),
            once_for: finding.once_for.clone(),
            meant: finding.meant.clone(),
            cascade: finding.cascade,
        };
        Saved(self.clone(), self.findings.iter().map(saved).collect())
    }
}

impl Saved {
    /// `None` if it has a finding of a rule that `games` lack.
    pub(crate) fn restore(self, games: &Registry) -> Option<Outline> {
        let Self(mut outline, findings) = self;
        let rules: HashMap<_, _> = rules::every(games).map(|(rule, _)| (rule.name, rule)).collect();

        for saved in findings {
            let mut finding = rules.get(&*saved.rule)?.at(saved.at, saved.message);
            finding.severity = saved.severity;
            finding.related = saved.related;
            finding.help = saved.help;
            finding.option_help = saved.option_help;
            finding.fix = saved.fix.map(|(at, text)| Box::new(Fix { at, text }));
            finding.lacks = saved.lacks;
            finding.once_for = saved.once_for;
            finding.meant = saved.meant;
            finding.cascade = saved.cascade;
            outline.findings.push(finding.into());
        }
        Some(outline)
    }
}
