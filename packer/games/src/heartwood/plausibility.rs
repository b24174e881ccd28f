//! Values that the game takes, and that hardly do what their author wanted.

use foldhash::HashMap;
use modpacker_core::rules::{IGNORED_FIELD, UNLIKELY_VALUE};
use modpacker_core::schema::Severity;
use modpacker_core::{Alpha, Content, Findings, Reading, Record, one_of, shown, with_article};
use modpacker_format::Value;

use super::rules::{SPELL_CHANCES, UNPAID_REWARD, WEAK_BOSS};
use crate::aliases::Context;

/// No tune is this short, in milliseconds, and no song's length in seconds is this long.
const SHORTEST_LOOP: i64 = 600;
/// The parts that are drawn over the head.
const FACE: [&str; 3] = ["mouth", "eyes", "hair_front"];

pub(super) fn item(item: &Record, findings: &mut Findings) {
    if let (Some(cost), Some(sell)) = (item.int("cost"), item.int("sell"))
        && sell > cost
        && cost > 0
    {
        let message = format!("this item sells for {sell}, but costs only {cost}");
        let finding = UNLIKELY_VALUE
            .at(item.span_of("sell"), message)
            .related(item.span_of("cost"), "its price");
        findings.push(finding.help("players could buy and sell it for endless cash"));
    }

    let Some(kind @ ("armor" | "relic" | "magic" | "misc")) = item.text("type") else { return };
    let is_worn = matches!(kind, "armor" | "relic");
    let bonus = item.spans.iter().find(|(name, _)| !is_worn && name.starts_with('+'));
    if item.was_written("subtype") {
        let message = format!(
            "only a weapon has a `subtype`, and this is {}",
            with_article(&format!("item of type `{kind}`"))
        );
        findings.push(IGNORED_FIELD.at(item.span_of("subtype"), message));
    } else if let Some((name, at)) = bonus {
        let message = format!(
            "`{name}` counts only while an item is worn, and an item of type `{kind}` is not worn"
        );
        findings.push(IGNORED_FIELD.at(*at, message).severity(Severity::Note));
    }
    if item.was_written("spell") && kind != "magic" {
        let message =
            format!("`spell` probably counts only for the type `magic`, and this is `{kind}`");
        findings.push(IGNORED_FIELD.at(item.span_of("spell"), message).severity(Severity::Note));
    }
}

pub(super) fn monster(monster: &Record, findings: &mut Findings) {
    let has = |flag: &str| monster.get(flag) == Some(&Value::Bool(true));
    if has("boss") && monster.int("nasty") == Some(-1) {
        let finding = WEAK_BOSS
            .at(
                monster.span_of("nasty"),
                "this boss is weak to Nasty, so one spell can knock it out",
            )
            .related(monster.span_of("boss"), "it is a boss");
        findings.push(finding.help("the guide makes a final boss strong against it: `nasty: 1`"));
    }

    let rewards: Vec<_> =
        ["exp", "gold"].into_iter().filter(|it| monster.int(it) > Some(0)).collect();
    if has("skip_ending") && !rewards.is_empty() {
        let message = format!("with `skip_ending`, the player never gets the {}", one_of(&rewards));
        let finding = UNPAID_REWARD
            .at(monster.span_of(rewards[0]), message)
            .related(monster.span_of("skip_ending"), "this skips the rewards");
        findings.push(finding.help("give the reward in the monster's `win_ev`"));
    }

    let chances = monster.list("spell").iter().filter_map(|spell| spell.get("chance")?.as_int());
    // One that is too high by itself has its own finding.
    let total: i64 = chances.filter(|chance| (0..=100).contains(chance)).sum();
    if total > 100 {
        let message = format!("the chances of this monster's spells add up to {total} in 100");
        let finding = SPELL_CHANCES.at(monster.span_of("spell"), message);
        findings.push(finding.help("it casts one in a turn at most: lower them to 100 in all"));
    }
}

pub(super) fn doll_part(part: &Record, findings: &mut Findings) {
    if part.was_written("tag") && part.text("type").is_some_and(|it| !it.starts_with("hair")) {
        let finding = IGNORED_FIELD.at(part.span_of("tag"), "the game uses a `tag` only for hair");
        findings.push(finding.severity(Severity::Note));
    }
}

pub(super) fn song(song: &Record, findings: &mut Findings) {
    let (Some(left), Some(right)) = (song.int("loop_left"), song.int("loop_right")) else { return };
    let length = right.saturating_sub(left);
    let is_a_sliver = song.int("length_ms").is_none_or(|whole| whole > length.saturating_mul(2));
    if (1..SHORTEST_LOOP).contains(&length) && is_a_sliver {
        let finding = UNLIKELY_VALUE
            .at(song.span_of("loop_right"), format!("this loop lasts only {length} ms"));
        let help = format!("loop points count milliseconds: for {right} seconds, write {right}000");
        findings.push(finding.help(help));
    }
}

pub(super) fn sprite(sprite: &Record, findings: &mut Findings) {
    for (pivot, side) in [("pivot_x", "width"), ("pivot_y", "height")] {
        let offset = sprite.get(pivot).and_then(|it| it.as_float());
        let Some((offset, size)) = offset.zip(sprite.int(side)) else { continue };
        // The pivot counts from the centre, so this is a whole picture beyond the edge.
        if offset.abs() > 1.5 * size as f64 {
            let message =
                format!("`{pivot}` is {offset}, far outside a picture whose {side} is {size}");
            let finding = UNLIKELY_VALUE.at(sprite.span_of(pivot), message);
            findings.push(finding.help("it counts pixels from the picture's centre"));
        }
    }
}

/// A part of a paperdoll, with its picture.
struct Layer<'a> {
    part: &'a Record,
    path: &'a str,
    size: (u32, u32),
    alpha: Alpha,
}

pub(super) fn doll_parts(context: &Context, reading: &mut Reading) {
    let Reading { records, stored, files, findings, .. } = reading;
    let mut parts = records.iter().filter(|record| record.table == "doll_parts").peekable();
    if parts.peek().is_none() {
        return;
    }
    let owned = files.iter().filter_map(|used| Some((&stored[used.owner? as usize], used.file)));
    let textures = owned.filter(|(record, _)| record.table == "textures");
    let textures: HashMap<_, _> =
        textures.map(|(record, file)| (record.id.as_str(), file)).collect();
    let layers = parts.filter_map(|part| {
        let entry = context.folder.entry(*textures.get(part.text("gfx")?)?);
        let Content::Picture { width, height, alpha, .. } = entry.content else { return None };
        Some(Layer { part, path: entry.path.as_str(), size: (width, height), alpha })
    });
    let layers: Vec<_> = layers.collect();
    let mut counts: HashMap<_, usize> = HashMap::default();
    for layer in &layers {
        *counts.entry(layer.size).or_default() += 1;
    }

    let is_head = |layer: &Layer| layer.part.text("type") == Some("head");
    let Some(usual) = layers.iter().rev().max_by_key(|it| (counts[&it.size], is_head(it))) else {
        return;
    };
    for Layer { part, path, size, alpha } in &layers {
        let (at, path) = (part.span_of("gfx"), shown(path));
        let finding = |what: &str| UNLIKELY_VALUE.at(at, format!("`{path}` {what}"));
        if *alpha == Alpha::Clear {
            let finding = finding("is completely transparent, so this part shows nothing");
            findings.push(finding.help("export it again with its layer switched on"));
        } else if *alpha == Alpha::Opaque && part.text("type").is_some_and(|it| FACE.contains(&it))
        {
            let finding = finding("has no transparency, so this part hides the head");
            findings.push(finding.help("export it as a PNG with a transparent background"));
        } else if *size != usual.size {
            let (own, theirs) =
                (format!("{}x{}", size.0, size.1), format!("{}x{}", usual.size.0, usual.size.1));
            let finding = finding(&format!("is {own}, and other parts are {theirs}"));
            let finding =
                finding.related(usual.part.span_of("gfx"), format!("this one is {theirs}"));
            findings.push(
                finding.help("parts of one size line up when they are laid over one another"),
            );
        }
    }
}
