//! For a game that loads packs: loads the mods as it would.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use modpacker_core::rules::FAILED_CHANGE;
use modpacker_core::schema::Severity;
use modpacker_core::{Below, Game, Registry, shown};
use modpacker_format::internal::{
    Key, LayerExt, LayersExt, Refusal, cause, folder_order, is_added_twice, is_in_range, load_order,
};
use modpacker_format::{Collision, Layer, Layers};

use super::{Found, Member, unreadable};
use crate::compile::{Compilation, compile_on};
use crate::depends::{DependencyRecords, LayerFiles};
use crate::layer_builder::LayerBuilder;
use crate::packs::is_mod;
use crate::rules::{MOD_CONFLICT, MOD_REFUSED};
use crate::{Analysis, Error, Finding, Place, Purpose, game_file};

/// Of the further causes, or places, that one finding lists.
const MORE_CAUSES: usize = 20;

/// A mod to load, with its position among the members if it is one.
type Queued<'a> = (&'a Layer, Option<usize>);

pub(super) fn in_one_order(
    members: &[Member],
    game: Option<&Layer>,
    games: &Registry,
) -> Result<Found, Error> {
    let (mut layers, queue) = start(members, game)?;
    let with_rules = game_with_rules(&layers, games)?;
    let mut found = Found::new();
    for position in load_order(&Vec::from_iter(queue.iter().map(|(layer, _)| *layer))) {
        let (layer, member) = queue[position];
        let analysis = member.and_then(|member| members[member].analysis());
        let of_rules = analysis.map(|analysis| broken_rules(analysis, &layers)).transpose()?;

        let findings = match member.map(|member| &members[member]) {
            Some(pack) if analysis.is_none() => add_pack(&mut layers, pack, with_rules.as_deref())?,
            member => add(&mut layers, layer, member),
        };
        let findings = findings.into_iter().chain(of_rules.into_iter().flatten());
        found.extend(findings.map(|finding| (member.unwrap_or(0), finding)));
    }

    found.extend(conflicts_in(&layers, members)?);
    Ok(found)
}

/// Only the conflicts of such a load order, for which no mod is read again.
pub fn conflicts(members: &[Member]) -> Result<Found, Error> {
    let (mut layers, queue) = start(members, None)?;
    for position in load_order(&Vec::from_iter(queue.iter().map(|(layer, _)| *layer))) {
        let (layer, member) = queue[position];
        add(&mut layers, layer, member.map(|member| &members[member]));
    }
    conflicts_in(&layers, members)
}

fn conflicts_in(layers: &Layers, members: &[Member]) -> Result<Found, Error> {
    let mut found = Found::new();
    let positions: HashMap<_, _> =
        members.iter().zip(0..).map(|(it, at)| (it.layer.name(), at)).collect();
    for collision in layers.collisions().map_err(|error| unreadable(&layers.packs()[0], error))? {
        found.extend(conflict(&collision, members, &positions));
    }
    for (position, key, owner) in taken_ids(layers)? {
        if let Some(&member) = positions.get(layers.packs()[position].name()) {
            found.push((member, taken_id(&members[member], &key, &owner)));
        }
    }
    Ok(found)
}

/// Whether each of `members` loads with only the others that it cannot do without.
pub(super) fn each_alone(
    members: &[Member],
    game: Option<&Layer>,
    games: &Registry,
) -> Result<Found, Error> {
    let (on_game, queue) = start(members, game)?;
    let with_rules = game_with_rules(&on_game, games)?;
    // Of several versions, the first.
    let by_name: HashMap<_, _> =
        queue.iter().rev().map(|(layer, _)| (layer.name(), *layer)).collect();

    let mut found = Found::new();
    for (layer, position) in queue.iter().filter_map(|(layer, member)| Some((*layer, (*member)?))) {
        let (mut needed, mut seen, mut next) = (vec![layer], HashSet::from([layer.name()]), 0);
        while let Some(&layer) = needed.get(next) {
            for dependency in layer.needs().depends.iter().filter(|it| !it.optional) {
                let name = dependency.name.as_str();
                if seen.insert(name)
                    && let Some(layer) = by_name.get(name)
                {
                    needed.push(layer);
                }
            }
            next += 1;
        }

        let (mut layers, needed) = (on_game.clone(), &needed[1..]);
        for earlier in load_order(needed) {
            add(&mut layers, needed[earlier], None);
        }

        let (member, own) = (&members[position], layers.packs().len());
        let mut findings = add_pack(&mut layers, member, with_rules.as_deref())?;
        for (_, key, owner) in taken_ids(&layers)?.iter().filter(|(adder, ..)| *adder == own) {
            findings.push(taken_id(member, key, owner));
        }
        found.extend(findings.into_iter().map(|finding| (position, finding)));
    }
    Ok(found)
}

/// The game by itself, and the mods with all that they build on.
fn start<'a>(
    members: &'a [Member],
    game: Option<&'a Layer>,
) -> Result<(Layers, Vec<Queued<'a>>), Error> {
    let mut names: HashSet<_> = members.iter().map(|member| member.layer.name()).collect();
    let mut queue = Vec::new();
    for (position, member) in members.iter().enumerate() {
        let below = member.analysis().map_or(&[][..], Analysis::layers_below);
        for layer in below {
            if names.insert(layer.name()) {
                queue.push((layer, None));
            }
        }
        queue.push((&member.layer, Some(position)));
    }

    // What a mod is built on is a game, whichever version of it is to be tried.
    let bases =
        members.iter().filter_map(|member| match member.analysis().map(Analysis::layers_below) {
            Some([game, ..]) => Some(game.name()),
            _ => member.needs().base.as_deref(),
        });
    let games: HashSet<_> = bases.chain(game.map(Layer::name)).collect();
    let is_game = |(layer, _): &mut Queued| !is_mod(layer.needs()) && games.contains(layer.name());
    let mut versions = Vec::from_iter(queue.extract_if(.., is_game).map(|(layer, _)| layer));
    versions.extend(members.iter().filter_map(|it| it.analysis()?.layers_below().first()));

    let suits_all = |game: &Layer| {
        let mut ranges = members.iter().filter_map(|it| it.needs().game_version.as_ref());
        ranges.all(|range| is_in_range(game.version(), range))
    };
    let own = versions
        .into_iter()
        .min_by(|a, b| suits_all(b).cmp(&suits_all(a)).then(folder_order(a, b)));

    let schema = members.iter().find_map(|member| member.analysis()?.summary.schema());
    let game = match (game.or(own), schema) {
        (Some(game), _) => Ok(game.clone()),
        (None, Some(schema)) => LayerBuilder::empty_game(schema),
        (None, None) => {
            let advice = if members.iter().any(|member| is_mod(member.needs())) {
                "give `--game` the pack of the game that these mods are for"
            } else {
                "no pack here is a mod of another: `modpacker verify` checks that a pack is whole"
            };
            return Err(Error::Usage(advice.into()));
        }
    };
    let layers = game
        .and_then(Layers::of)
        .map_err(|it| Error::Input(format!("cannot read the game's pack: {it}")))?;
    Ok((layers, queue))
}

/// Gives what is worth saying about that.
fn add(layers: &mut Layers, layer: &Layer, member: Option<&Member>) -> Vec<Finding> {
    let whole = member.map_or_else(|| Place::file("."), Member::whole);
    let analysis = member.and_then(Member::analysis);
    let has_errors = analysis.is_some_and(|it| it.summary.verdict.count(Severity::Error) > 0);

    let outcome = if has_errors {
        layers.force_layer(layer.clone()).map(|()| None)
    } else {
        layers.try_layer(layer.clone())
    };
    match outcome {
        Err(error) => {
            vec![MOD_REFUSED.at(whole, format!("`{}` cannot be read: {error}", layer.name()))]
        }
        Ok(Some(Refusal { message, faults })) => {
            let place = faults
                .iter()
                .find_map(|it| member?.place(&it.key.table, &it.key.id, it.field.as_deref()));
            let others =
                faults.iter().skip(1).take(MORE_CAUSES).map(|it| format!("also {}", cause(it)));
            vec![Finding {
                help: others.collect(),
                ..MOD_REFUSED.at(place.unwrap_or(whole), message)
            }]
        }
        // A folder's own check has these, with their places.
        Ok(None) if analysis.is_some() || member.is_none() => Vec::new(),
        Ok(None) => {
            let skipped = layers.packs().last().map_or(&[][..], Layer::skipped);
            skipped.iter().map(|why| FAILED_CHANGE.at(whole.clone(), why)).collect()
        }
    }
}

/// The game of the first of `layers`, if its game file has rules.
fn game_with_rules(layers: &Layers, games: &Registry) -> Result<Option<Arc<dyn Game>>, Error> {
    let game = game_file::of_pack(&mut layers.packs()[0].pack(), games)
        .map_err(|why| Error::Input(format!("cannot read the game's pack: {why}")))?;
    Ok(game.filter(|game| !game.rules().is_empty()))
}

/// The same as [`add`] for a member that has no sources, with the rules of `game` that it breaks.
fn add_pack(
    layers: &mut Layers,
    member: &Member,
    game: Option<&dyn Game>,
) -> Result<Vec<Finding>, Error> {
    let Some(game) = game else { return Ok(add(layers, &member.layer, Some(member))) };

    let before = layers.clone();
    let mut findings = add(layers, &member.layer, Some(member));
    if layers.packs().len() > before.packs().len() {
        let broken = game.rules_broken_by_pack([&before, layers]);
        let broken = broken.map_err(|error| unreadable(&member.layer, error))?;
        for finding in broken {
            // The game loads it even so, and its author may have allowed the rule.
            let severity = finding.severity.max(Severity::Warning);
            findings.push(finding.severity(severity).map(|()| member.whole()));
        }
    }
    Ok(findings)
}

/// The findings of the game file's rules that a mod has only on top of `layers`.
fn broken_rules(analysis: &Analysis, layers: &Layers) -> Result<Vec<Finding>, Error> {
    let summary = &analysis.summary;
    let Some(game) = summary.game.as_ref().filter(|game| !game.rules().is_empty()) else {
        return Ok(Vec::new());
    };
    if !summary.needs().changes || layers.packs().len() <= analysis.layers_below().len() {
        return Ok(Vec::new());
    }

    let stack = crate::stack(layers.packs().to_vec(), game.schema());
    let below = stack.map(|layers| Below {
        required: layers.clone(),
        files: Arc::new(LayerFiles::of(layers.clone())),
        layers,
        optional: Vec::new(),
    });
    let records = below.and_then(|below| DependencyRecords::on(below, game.schema()));
    let records = records.map_err(|error| unreadable(&layers.packs()[0], error))?;
    let (output, _) = compile_on(&records, Compilation::of(summary, Purpose::Check))?;

    let key = |it: &Finding| (it.rule.name, it.at.path.clone(), it.at.range.clone());
    let alone: HashSet<_> = summary.verdict.findings.iter().map(|it| key(it)).collect();
    let new = output.findings.iter().filter(|it| it.rule.is_users && !alone.contains(&key(it)));
    let help = "this comes of the mods that are loaded before this one";
    Ok(new.map(|it| Finding::clone(it).help(help)).collect())
}

/// It is reported in the last of the members that write there.
fn conflict(
    collision: &Collision,
    members: &[Member],
    positions: &HashMap<&str, usize>,
) -> Option<(usize, Finding)> {
    let Collision { table, id, field, mods, .. } = collision;
    let place = |member: &Member| match table {
        Some(table) => member.place(table, id, field.as_deref()).unwrap_or_else(|| member.whole()),
        None if member.analysis().is_some() => Place::file(id),
        None => member.whole(),
    };
    let mut writers = mods.iter().rev().filter_map(|name| positions.get(name.as_str()).copied());
    let last = writers.next()?;

    let mut finding = MOD_CONFLICT.at(place(&members[last]), collision.to_string());
    for other in writers.take(MORE_CAUSES).map(|position| &members[position]) {
        let label = format!("`{}` has it here", other.layer.name());
        finding = finding.related(other.seen_from(&members[last].root, place(other)), label);
    }

    if is_added_twice(collision) {
        finding = finding.help("give one of them another id");
    }
    let help = "if that is meant, list the other mod under `depends`, which may be `optional`";
    Some((last, finding.help(help)))
}

/// Each record that a mod adds though its game or a mod that it depends on has gained it since:
/// the position of that mod, the record, and who has it.
fn taken_ids(layers: &Layers) -> Result<Vec<(usize, Key, String)>, Error> {
    let packs = layers.packs();
    if packs.len() == 1 {
        return Ok(Vec::new());
    }

    let all = layers.merged().taken_ids().map_err(|error| unreadable(&packs[0], error))?;
    let (mut taken, dependencies) = (Vec::new(), layers.dependencies());
    for (key, adder, creator) in all {
        if creator == 0 {
            taken.push((adder, key, "the game".into()));
        } else if dependencies[adder].contains(&creator) {
            taken.push((adder, key, format!("the mod `{}`", packs[creator].name())));
        }
    }
    Ok(taken)
}

fn taken_id(member: &Member, Key { table, id }: &Key, owner: &str) -> Finding {
    let place = member.place(table, id, None).unwrap_or_else(|| member.whole());
    let message = format!(
        "this mod adds `{}` to `{table}`, and now overwrites the one that {owner} has",
        shown(id)
    );
    MOD_CONFLICT.at(place, message).help("give it another id, or pack it again if that is meant")
}
