//! What a game that loads packs reads from each record in its other languages.

use std::collections::HashMap;

use modpacker_analysis::stack;
use modpacker_format::Value;

use super::values;
use crate::rich::{LABEL, Rich};
use crate::site::Site;

/// Records times languages. A table that would go past this is left out, to keep the report quick.
const MAX_READ: usize = 200_000;

/// By record, a line for each field and language. `None` if there are none, or its pack cannot be
/// loaded, for which it has findings.
pub(super) fn of_records(site: &Site) -> Option<HashMap<usize, Vec<Rich>>> {
    let (analysis, schema, languages) = (site.analysis, site.schema?, &site.summary.languages);
    if !site.has_game_file() || languages.is_empty() {
        return None;
    }

    let (mut records, mut room) = (Vec::new(), MAX_READ / languages.len());
    for (name, table) in &schema.tables {
        let has_texts = table.types.within(table.fields.values()).iter().any(|it| it.translate);
        if has_texts && let Some(left) = room.checked_sub(analysis.table(name).len()) {
            records.extend(analysis.table(name));
            room = left;
        }
    }

    if records.is_empty() {
        return None;
    }

    let packs = [analysis.layers_below(), &[analysis.layer().ok()?]].concat();
    let source = stack(packs, schema).ok()?;
    let mut lines = HashMap::<_, Vec<_>>::new();
    for code in languages.keys() {
        let mut translated = source.clone();
        translated.set_language(code).ok()?;
        for &at in &records {
            let record = site.record(at);
            let read =
                [&source, &translated].map(|it| it.record::<Value>(record.table, &record.id));
            let [Ok(before), Ok(after)] = read else { continue };

            for (name, field) in &schema.tables[record.table].fields {
                if let Some(value) = after.get(name).filter(|it| before.get(name) != Some(*it)) {
                    let mut line = Rich::default();
                    line.styled(&format!("{name} ({code}) "), LABEL);
                    line.append(values::words(site, value, Some(field)));
                    lines.entry(at).or_default().push(line);
                }
            }
        }
    }
    Some(lines)
}
