//! Rules between the parameters of one object.

use modpacker_core::{Finding, Findings, Record, Rule};

use super::rules::{FIXED_AND_RANDOM, MIN_ABOVE_MAX, REVERSED_ZONE};

/// A monster's attributes that are either fixed, or drawn between two limits.
const RANDOM: [[&str; 3]; 3] = [
    ["level", "level_min", "level_max"],
    ["rarity", "rarity_min", "rarity_max"],
    ["life", "life_min", "life_max"],
];

pub(super) fn check(group: &Record, findings: &mut Findings) {
    findings.extend(backwards(group, "min", "max", &MIN_ABOVE_MAX));
    for [fixed, min, max] in RANDOM {
        findings.extend(backwards(group, min, max, &MIN_ABOVE_MAX));
        findings.extend(fixed_and_random(group, fixed, [min, max]));
    }
    let across = backwards(group, "dx1", "dx2", &REVERSED_ZONE);
    findings.extend(across.or_else(|| backwards(group, "dy1", "dy2", &REVERSED_ZONE)));
}

fn backwards(group: &Record, low: &str, high: &str, rule: &'static Rule) -> Option<Finding> {
    let (least, most) = (group.fields.get(low)?, group.fields.get(high)?);
    if least.as_float()? <= most.as_float()? {
        return None;
    }

    let message = format!("`{low}` is {least}, which is above `{high}`, {most}");
    let finding = rule
        .at(group.span_of(low), message)
        .related(group.span_of(high), format!("`{high}` is given here"));
    Some(finding.help("write the smaller number first"))
}

fn fixed_and_random(group: &Record, fixed: &str, limits: [&str; 2]) -> Option<Finding> {
    let value = group.fields.get(fixed)?;
    // A `rarity` that holds only a colour fixes no rarity.
    if value.as_map().is_some_and(|inner| inner.get(fixed).is_none()) {
        return None;
    }
    let limit = limits.into_iter().find(|limit| group.fields.get(limit).is_some())?;
    let message = format!("this monster has both a fixed `{fixed}` and `{limit}`");
    Some(
        FIXED_AND_RANDOM
            .at(group.span_of(fixed), message)
            .related(group.span_of(limit), "this asks for a random one")
            .help(format!("keep either `{fixed}`, or `{}` and `{}`", limits[0], limits[1])),
    )
}
