//! The numbers that the game works out where a row asks it to. The formulas are those of a
//! reconstruction of the game's code, and were not tried in the game.

use crate::site::Site;

/// A stat is a monster's level times this many hundredths.
const PER_LEVEL: [(&str, i64); 9] = [
    ("hp", 1162),
    ("mp", 513),
    ("offence", 567),
    ("defence", 834),
    ("strength", 197),
    ("stamina", 212),
    ("agility", 189),
    ("dexterity", 175),
    ("wisdom", 231),
];
const MAX_ABILITY: i64 = 255;
/// Larger numbers are mistakes, and would overflow.
const LIMIT: i64 = 1_000_000;

/// `None` unless the field of this monster asks to be worked out.
pub(in crate::views) fn value(site: &Site, monster: usize, field: &str) -> Option<i64> {
    let record = site.record(monster);
    let asks = if field == "wisdom" { -1 } else { 0 };
    if record.table != "monsters" || record.id == "0" || site.int(monster, field)? != asks {
        return None;
    }
    let level = site.int(monster, "level")?.clamp(0, 10_000);
    let percent = site.analysis.find("monsters", "0").and_then(|row| site.int(row, field));
    let scaled =
        |number: i64| number * percent.filter(|it| (1..=500).contains(it)).unwrap_or(100) / 100;
    let stat = |name| written_or_automatic(site, monster, name).clamp(0, LIMIT);
    match field {
        "experience" => {
            let factors = [
                (stat("stamina"), 300),
                (stat("offence"), 200),
                (stat("defence"), 300),
                (level, 70),
            ];
            let grow =
                |points: i64, (stat, base): (i64, i64)| points.saturating_mul(stat + base) / base;
            Some(scaled(factors.into_iter().fold(stat("hp") * 40 / 100, grow).clamp(1, 60_000)))
        }
        "gold" => Some(scaled(stat("experience") * 4 / 3 * 50 / (level + 50)).max(5)),
        _ => {
            let position = PER_LEVEL.iter().position(|(name, _)| *name == field)?;
            let is_ability = position >= 4;
            let number = scaled(level * PER_LEVEL[position].1 / 100);
            Some(if is_ability { number.min(MAX_ABILITY) } else { number })
        }
    }
}

pub(super) fn written_or_automatic(site: &Site, monster: usize, field: &str) -> i64 {
    value(site, monster, field).or_else(|| site.int(monster, field)).unwrap_or(0)
}
