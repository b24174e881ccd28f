//! The changes to records as people read them: each is said once.

use std::collections::HashMap;

use modpacker_core::{counted, plural, shown};

use crate::{Change, Diff, RecordChange};

/// So many records with the same change are listed together.
const ALIKE: usize = 3;
const NAMED: usize = 12;

pub struct Group<'a> {
    pub change: Change,
    /// `None` for a file that many scripts include.
    pub table: Option<&'a str>,
    pub title: String,
    /// Where it is about one record.
    pub record: Option<&'a RecordChange>,
    pub details: Vec<Detail>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Detail {
    pub label: String,
    /// "40 → 55". `None` for a script.
    pub arrow: Option<String>,
    pub lines: Vec<String>,
}

impl Diff {
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::from_iter(self.shared.iter().map(|shared| Group {
            change: Change::Changed,
            table: None,
            title: format!(
                "{} changed; {} include it",
                shared.file,
                plural(shared.count, &shared.noun)
            ),
            record: None,
            details: vec![Detail {
                label: "script".into(),
                arrow: None,
                lines: shared.lines.clone(),
            }],
        }));

        let described: Vec<_> =
            self.records.iter().map(|record| (record, details(record))).collect();
        let mut alike = HashMap::<_, Vec<_>>::new();
        for (record, details) in &described {
            alike.entry((&record.table, details)).or_default().push(*record);
        }

        for (record, details) in &described {
            let (change, others) = (record.change, &alike[&(&record.table, details)]);
            let table = Some(record.table.as_str());
            if details.is_empty() && !record.fields.is_empty() {
                continue;
            }
            if details.is_empty() || others.len() < ALIKE {
                groups.push(Group {
                    change,
                    table,
                    title: record.title(),
                    record: Some(record),
                    details: details.clone(),
                });
            } else if others[0].id == record.id {
                let ids =
                    Vec::from_iter(others.iter().take(NAMED).map(|it| shown(&it.id))).join(", ");
                let mut title =
                    format!("{}: {ids}", counted(others.len(), &record.noun, &record.plural_noun));
                if others.len() > NAMED {
                    title += &format!(" and {} more", others.len() - NAMED);
                }
                groups.push(Group { change, table, title, record: None, details: details.clone() });
            }
        }
        groups
    }
}

/// Without what the record shares with others through an included file.
fn details(record: &RecordChange) -> Vec<Detail> {
    let own =
        record.fields.iter().filter(|field| field.lines.is_empty() || !field.own_lines.is_empty());
    own.map(|field| Detail {
        label: field.label.clone(),
        arrow: if field.lines.is_empty() { Some(field.arrow()) } else { None },
        lines: field.own_lines.iter().map(|line| line.text.clone()).collect(),
    })
    .collect()
}
