//! The rules about labels and jumps. Each scene has its own labels, and a line may be pasted into
//! many scenes.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use modpacker_core::index::LABELS;
use modpacker_core::{
    Finding, Findings, Folder, IncludedAgain, Name, Span, Suggester, nearest, plural, shown,
};
use modpacker_script::prefixes::Prefixes;

use super::labels::{Jump, Labels, Repeat, To};
use crate::well_of_souls::dynamic::known_start;
use crate::well_of_souls::rules::{REPEATED_SCENE_LABEL, UNKNOWN_SCENE_LABEL, UNUSED_SCENE_LABEL};

/// For this many lost jumps, comparing with every label is quicker than building an index.
const UNINDEXED: usize = 100;
/// With this many unused labels that the line above runs into, they are the author's headings.
const MANY_HEADINGS: usize = 10;

pub(super) fn check(
    scenes: &[Arc<Labels>],
    included_again: &IncludedAgain,
    folder: &Folder,
) -> Findings {
    let mut findings = Findings::default();
    report_repeats(scenes, included_again, &mut findings);
    // Of two scenes with one number, the first is found.
    let mut numbers = HashMap::new();
    for (position, scene) in scenes.iter().enumerate() {
        if let Some(number) = scene.number {
            numbers.entry(number).or_insert(position);
        }
    }

    let mut used = HashSet::with_capacity(scenes.iter().map(|scene| scene.defined.len()).sum());
    used.extend(scenes.iter().flat_map(|scene| &scene.reached));
    let mut mentioned: HashSet<_> = scenes.iter().flat_map(|scene| &scene.mentioned).collect();
    let mut dynamic_jumps = Vec::from_iter(scenes.iter().map(|_| Prefixes::default()));
    let mut from_anywhere = Prefixes::default();
    let mut lost = Vec::new();
    for (from, labels) in scenes.iter().enumerate() {
        for jump in &labels.jumps {
            let scene = match jump.to {
                To::Here => Some(from),
                To::Scene(number) => numbers.get(&number).copied(),
                To::Anywhere => None,
            };
            match (scene, known_start(&jump.label)) {
                (Some(scene), Some(start)) => dynamic_jumps[scene].add(start),
                // A jump that could go to any label of any scene tells nothing about one.
                (None, Some("")) => dynamic_jumps[from].add(""),
                (None, Some(start)) => from_anywhere.add(start),
                (None, None) => {
                    mentioned.insert(&jump.label);
                }
                (Some(scene), None) => match scenes[scene].defined.get(&jump.label) {
                    Some(&label) => {
                        used.insert(label);
                    }
                    None if jump.doubtful || scenes[scene].dynamic.cover(&jump.label) => {}
                    None => lost.push((scene, jump)),
                },
            }
        }
    }
    report_lost(lost, scenes, &numbers, &mut used, folder, &mut findings);
    let mut unused = Vec::new();
    for (scene, dynamic_jumps) in scenes.iter().zip(&dynamic_jumps) {
        for (name, at) in &scene.unreached {
            if used.contains(at)
                || mentioned.contains(name)
                || dynamic_jumps.cover(name)
                || from_anywhere.cover(name)
            {
                used.insert(*at);
            } else {
                unused.push((*at, name));
            }
        }
    }
    unused.retain(|(at, _)| !used.contains(at));
    unused.sort_unstable();
    unused.dedup();

    let behind_exits: HashSet<_> = scenes.iter().flat_map(|scene| &scene.behind_exits).collect();
    let (cut_off, on_the_way): (Vec<_>, Vec<_>) =
        unused.iter().copied().partition(|(at, _)| behind_exits.contains(at));
    if on_the_way.len() < MANY_HEADINGS {
        report_unused(&unused, folder, &mut findings);
    } else {
        report_unused(&cut_off, folder, &mut findings);
        findings.push(used_as_headings(&on_the_way, folder));
    }
    findings
}

fn unused_label((at, name): (Span, &Name), folder: &Folder) -> Finding {
    let message = format!("nothing jumps to `@{}`", shown(typed(at, name, folder)));
    UNUSED_SCENE_LABEL.at(at, message).unless_named_in_record(name)
}

fn used_as_headings(labels: &[(Span, &Name)], folder: &Folder) -> Finding {
    let mut finding = unused_label(labels[0], folder);
    finding.message += &format!(", nor to {}", plural(labels.len() - 1, "more label"));
    finding
        .related(labels[1].0, "this is the next")
        .help("the line above each runs into it, so no script is lost")
}

/// A numbered series, such as `@round1` to `@round9`, has lost one computed jump or one menu.
fn report_unused(unused: &[(Span, &Name)], folder: &Folder, findings: &mut Findings) {
    const SHORTEST_SERIES: usize = 3;
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");

    for series in
        unused.chunk_by(|a, b| a.0.file == b.0.file && a.1 != b.1 && stem(a.1) == stem(b.1))
    {
        if series.len() < SHORTEST_SERIES {
            findings.extend(series.iter().map(|&label| unused_label(label, folder)));
            continue;
        }

        let mut first = unused_label(series[0], folder);
        first.message += &format!(", nor to {} like it", plural(series.len() - 1, "more label"));
        findings.push(first.related(series[series.len() - 1].0, "this is the last"));
    }
}

fn report_repeats(scenes: &[Arc<Labels>], included_again: &IncludedAgain, findings: &mut Findings) {
    let mut reported = HashSet::new();
    for &Repeat { ref name, at, first, earlier_pastes } in scenes.iter().flat_map(|it| &it.repeats)
    {
        if first == at {
            let includes = included_again.get(&at.file);
            let include = includes.and_then(|it| it.get(earlier_pastes.checked_sub(1)? as usize));
            let include = include.copied().unwrap_or(at);
            if reported.insert(include) {
                let message = format!(
                    "this file is included twice in one scene, which repeats the label `@{}`",
                    shown(name)
                );
                let finding = REPEATED_SCENE_LABEL
                    .at(include, message)
                    .related(at, "this line is read twice");
                findings.push(finding.help("remove one of the two includes"));
            }
        } else if reported.insert(at) {
            let message = format!("this scene already has a label `@{}`", shown(name));
            findings
                .push(REPEATED_SCENE_LABEL.at(at, message).related(first, "every jump goes here"));
        }
    }
}

/// Each of `lost` is a scene's position, and a jump to a label that it lacks.
fn report_lost(
    mut lost: Vec<(usize, &Jump)>,
    scenes: &[Arc<Labels>],
    numbers: &HashMap<i64, usize>,
    used: &mut HashSet<Span>,
    folder: &Folder,
    findings: &mut Findings,
) {
    lost.sort_by_key(|(_, jump)| jump.at);
    lost.dedup_by_key(|(_, jump)| jump.at);
    let numbers: HashMap<_, _> = numbers.iter().map(|(number, scene)| (*scene, *number)).collect();
    let mut suggesters = HashMap::new();
    let reached = if lost.is_empty() { HashSet::new() } else { used.clone() };
    for (count, (index, jump)) in lost.into_iter().enumerate() {
        let defined = &scenes[index].defined;
        let scene =
            numbers.get(&index).map_or("this scene".into(), |number| format!("scene {number}"));
        let written = typed(jump.at, &jump.label, folder);
        let label = written.split_once('@').map_or(written, |(_, label)| label);
        let message = format!("{scene} has no label `@{}`", shown(label));
        let names = || defined.keys().map(Name::as_str);
        let near = if count < UNINDEXED {
            nearest(&jump.label, names())
        } else {
            suggesters.entry(index).or_insert_with(|| Suggester::new(names())).nearest(&jump.label)
        };
        // The label that a mistyped jump was meant for is not also unused.
        let unused = near.map(|name| defined[name]).filter(|at| !reached.contains(at));
        let meant = near.map(|name| {
            used.insert(defined[name]);
            format!("@{}", typed(defined[name], name, folder))
        });
        findings.push(
            UNKNOWN_SCENE_LABEL.at(jump.at, message).suggest(meant.as_deref()).about_unknown(
                LABELS,
                &jump.label,
                unused,
            ),
        );
    }
}

/// The text at `at`, in the modder's own letter case.
fn typed<'a>(at: Span, folded: &'a str, folder: &'a Folder) -> &'a str {
    folder.text_at(at).map_or(folded, |piece| piece.text)
}
