//! The part of a compilation that a check prints. It is small enough to keep between runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use modpacker_games::{Cascade, Fix};
use modpacker_schemas::Severity;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Finding, Place, rules};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// Before rule levels and the baseline.
    #[serde(serialize_with = "write_findings", deserialize_with = "read_findings")]
    pub findings: Vec<Arc<Finding>>,
    /// By position among the files.
    pub read_as: Vec<(usize, String)>,
    /// How many records each table has.
    pub tables: BTreeMap<String, usize>,
    /// As the game's own files give them.
    pub name: Option<(String, Place)>,
    pub version: Option<(String, Place)>,
    pub zip_without_folder: bool,
}

/// A finding's rule, severity, place, message, related places, help, fix, three names, and cascade.
type Stored = (
    String,
    Severity,
    Place,
    String,
    Vec<(Place, String)>,
    Vec<String>,
    Option<(Place, String)>,
    [Option<Box<str>>; 3],
    Option<Cascade>,
);

fn write_findings<S: Serializer>(
    findings: &[Arc<Finding>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.iter().map(|it| {
        let fix = it.fix.as_ref().map(|fix| (&fix.at, &fix.text));
        let names = [&it.lacks, &it.once_for, &it.meant];
        (
            it.rule.name,
            it.severity,
            &it.at,
            &it.message,
            &it.related,
            &it.help,
            fix,
            names,
            it.cascade,
        )
    }))
}

fn read_findings<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Arc<Finding>>, D::Error> {
    let rules: HashMap<_, _> = rules::every().map(|(rule, _)| (rule.name, rule)).collect();
    let restore = |(
        rule,
        severity,
        at,
        message,
        related,
        help,
        fix,
        [lacks, once_for, meant],
        cascade,
    ): Stored| {
        let rule = *rules.get(rule.as_str()).ok_or_else(|| D::Error::custom("unknown rule"))?;
        let fix = fix.map(|(at, text)| Box::new(Fix { at, text }));
        Ok(Arc::new(Finding {
            rule,
            severity,
            at,
            message,
            related,
            help,
            fix,
            lacks,
            about: None,
            unlisted: None,
            once_for,
            meant,
            clue: None,
            cascade,
        }))
    };
    Vec::deserialize(deserializer)?.into_iter().map(restore).collect()
}
