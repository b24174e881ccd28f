//! The balance of a game file's tables: any number column against another.

use modpacker_core::schema::{Table, TypeName};
use modpacker_format::Value;

use crate::page::{Page, heading};
use crate::plots::{self, Plot, Point};
use crate::site::Site;

/// A browser draws no more quickly, and an eye tells no more apart.
const MAX_POINTS: usize = 5000;

pub(super) fn page(site: &Site) -> Option<Page> {
    let tables = site.schema?.tables.iter().filter(|(_, table)| !table.is_of_atlases());
    plots::page(tables.filter_map(|(name, table)| plot(site, name, table)).collect())
}

fn plot(site: &Site, name: &str, table: &Table) -> Option<Plot> {
    // Each is a field, and perhaps a part of it. The id comes last, as the least telling.
    let mut columns = Vec::new();
    for (name, field) in table.fields.iter().filter(|(_, field)| !field.is_list()) {
        let is_number = |ty| matches!(ty, TypeName::Int | TypeName::Number);
        let parts = field
            .fields()
            .iter()
            .filter(|(_, part)| is_number(part.type_name()) && !part.is_list());
        match field.type_name() {
            ty if is_number(ty) => columns.push((name.as_str(), None)),
            TypeName::Range => columns.extend(["min", "max"].map(|end| (name.as_str(), Some(end)))),
            _ => columns.extend(parts.map(|(part, _)| (name.as_str(), Some(part.as_str())))),
        }
    }
    columns.sort_by_key(|(name, _)| {
        table.id_field().is_some_and(|id| std::ptr::eq(id, &table.fields[*name]))
    });
    if columns.len() < 2 {
        return None;
    }

    let records = site.table(name);
    let step = records.len().div_ceil(MAX_POINTS).max(1);
    let point = |&at: &usize| {
        let number = |(name, part): &(&str, Option<&str>)| {
            let whole = site.fields(at).get(name)?;
            part.map_or(Some(whole), |part| whole.get(part)).and_then(Value::as_float)
        };
        Point { numbers: columns.iter().map(number).collect(), ..Point::of(site, at, [0, 0]) }
    };
    Some(Plot {
        title: heading(name),
        about: if step > 1 { format!("One row in {step} is drawn.") } else { String::new() },
        axes: columns
            .iter()
            .map(|(name, part)| part.map_or(name.to_string(), |part| format!("{name}.{part}")))
            .collect(),
        points: records.iter().step_by(step).map(point).collect(),
        groups: Vec::new(),
    })
}
