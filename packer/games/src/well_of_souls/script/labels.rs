//! Labels and jumps. Each scene has its own labels, and a line may be pasted into many scenes.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::super::codes::scene_and_label;
use super::super::columns::atoi;
use super::super::prefixes::{Prefixes, is_dynamic, known_start};
use super::super::rules::{REPEATED_SCENE_LABEL, UNKNOWN_SCENE_LABEL, UNUSED_SCENE_LABEL};
use super::super::world::World;
use crate::shared::{Piece, Span, Suggester, fold, nearest, shown};

/// The labels that the game itself jumps to: these, and those followed by a number.
const EVENTS: [&str; 5] = [
    "eventhostgive",
    "eventmissionaccepted",
    "eventmissionabandoned",
    "eventmissionrewarded",
    "eventpkattackdone",
];
const NUMBERED_EVENTS: [&str; 5] =
    ["eventactorclick", "eventactorgive", "eventactorattack", "eventactorspell", "eventtimer"];

/// For this many lost jumps, comparing with every label is quicker than building an index.
const UNINDEXED: usize = 100;

#[derive(Default)]
struct SceneLabels {
    /// By name in lower case.
    defined: HashMap<String, Span>,
    /// Labels whose own names hold a cookie.
    dynamic_labels: Prefixes,
    dynamic_jumps: Prefixes,
}

enum To {
    Here,
    Scene(i64),
    /// A cookie gives the scene.
    Anywhere,
}

struct Jump {
    from: usize,
    to: To,
    label: String,
    at: Span,
    /// The line's arguments have slipped, so this may be no label at all.
    doubtful: bool,
}

#[derive(Default)]
pub(super) struct Labels {
    scenes: Vec<SceneLabels>,
    /// Of two scenes with one number, the first is found.
    numbers: HashMap<i64, usize>,
    jumps: Vec<Jump>,
    /// Words that may reach a jump by way of a cookie.
    mentioned: HashSet<String>,
    /// The jumps that were read without a fault, on any reading of their line.
    sound: HashSet<Span>,
    repeated: HashSet<Span>,
    /// How often each label's line has been pasted so far.
    pastes: HashMap<Span, usize>,
    latest: Option<Span>,
}

impl Labels {
    pub(super) fn start_scene(&mut self, number: Option<i64>) {
        if let Some(number) = number {
            self.numbers.entry(number).or_insert(self.scenes.len());
        }
        self.scenes.push(SceneLabels::default());
    }

    /// `follows_label` says that no command stands between this label and the one before.
    pub(super) fn define(&mut self, name: Piece, follows_label: bool, world: &mut World) {
        let previous = self.latest.replace(name.span).filter(|_| follows_label);
        let pastes = *self.pastes.entry(name.span).and_modify(|count| *count += 1).or_insert(0);
        let includes = world.reading.included_again.get(&name.span.file);
        let include = includes.and_then(|lines| lines.get(pastes.checked_sub(1)?)).copied();
        let Some(scene) = self.scenes.last_mut() else { return };
        if let Some(start) = known_start(name.text) {
            return scene.dynamic_labels.add(&fold(start));
        }
        match scene.defined.entry(fold(name.text)) {
            Entry::Vacant(free) => drop(free.insert(name.span)),
            // Not through `report`: a line that was fine in one scene may clash in the next.
            Entry::Occupied(first) if *first.get() == name.span => {
                let at = include.unwrap_or(name.span);
                if self.repeated.insert(at) {
                    let message = format!(
                        "this file is included twice in one scene, which repeats the label `@{}`",
                        shown(name.text)
                    );
                    let finding = REPEATED_SCENE_LABEL
                        .at(at, message)
                        .related(name.span, "this line is read twice");
                    world.reading.findings.push(finding.help("remove one of the two includes"));
                }
            }
            // Two spellings of one label, one below the other, mark the same place.
            Entry::Occupied(first)
                if previous != Some(*first.get()) && self.repeated.insert(name.span) =>
            {
                let message = format!("this scene already has a label `@{}`", shown(name.text));
                let finding = REPEATED_SCENE_LABEL.at(name.span, message);
                world.reading.findings.push(finding.related(*first.get(), "every jump goes here"));
            }
            Entry::Occupied(_) => {}
        }
    }

    pub(super) fn jump(&mut self, target: Piece, world: &World) {
        let (scene, label) = scene_and_label(target);
        let to = match atoi(scene.text).0 {
            _ if scene.is_empty() => To::Here,
            Some(number) if !is_dynamic(scene.text) => To::Scene(number),
            _ => To::Anywhere,
        };
        if !world.muted {
            self.sound.insert(target.span);
        }
        if !label.is_empty() {
            let (from, doubtful) = (self.scenes.len() - 1, !self.sound.contains(&target.span));
            self.jumps.push(Jump { from, to, label: fold(label.text), at: target.span, doubtful });
        }
    }

    pub(super) fn mention(&mut self, word: &str) {
        self.mentioned.insert(fold(word));
    }

    pub(super) fn check(mut self, world: &mut World) {
        let mut used = HashSet::new();
        let mut from_anywhere = Prefixes::default();
        let mut lost = Vec::new();
        for jump in std::mem::take(&mut self.jumps) {
            let scene = match jump.to {
                To::Here => Some(jump.from),
                To::Scene(number) => self.numbers.get(&number).copied(),
                To::Anywhere => None,
            };
            match (scene, known_start(&jump.label)) {
                (Some(scene), Some(start)) => self.scenes[scene].dynamic_jumps.add(start),
                // A jump that could go to any label of any scene tells nothing about one.
                (None, Some("")) => self.scenes[jump.from].dynamic_jumps.add(""),
                (None, Some(start)) => from_anywhere.add(start),
                (None, None) => drop(self.mentioned.insert(jump.label)),
                (Some(scene), None) => match self.scenes[scene].defined.get(&jump.label) {
                    Some(&label) => drop(used.insert(label)),
                    None if jump.doubtful
                        || self.scenes[scene].dynamic_labels.cover(&jump.label) => {}
                    None => lost.push((scene, jump)),
                },
            }
        }
        self.report_lost(lost, &mut used, world);
        let mut unused = HashMap::new();
        for scene in &self.scenes {
            for (name, &at) in scene.defined.iter().filter(|(name, _)| !is_event(name)) {
                if used.contains(&at)
                    || self.mentioned.contains(name)
                    || scene.dynamic_jumps.cover(name)
                    || from_anywhere.cover(name)
                {
                    used.insert(at);
                } else {
                    unused.insert(at, name);
                }
            }
        }
        let mut unused: Vec<_> = unused.into_iter().filter(|(at, _)| !used.contains(at)).collect();
        unused.sort_unstable();
        for (at, name) in unused {
            let message = format!("nothing jumps to `@{}`", shown(typed(at, name, world)));
            world.report(UNUSED_SCENE_LABEL.at(at, message));
        }
    }

    fn report_lost(
        &self,
        mut lost: Vec<(usize, Jump)>,
        used: &mut HashSet<Span>,
        world: &mut World,
    ) {
        lost.sort_by_key(|(_, jump)| jump.at);
        lost.dedup_by_key(|(_, jump)| jump.at);
        let numbers: HashMap<_, _> =
            self.numbers.iter().map(|(number, scene)| (*scene, *number)).collect();
        let mut suggesters = HashMap::new();
        for (count, (index, jump)) in lost.into_iter().enumerate() {
            let defined = &self.scenes[index].defined;
            let scene =
                numbers.get(&index).map_or("this scene".into(), |number| format!("scene {number}"));
            let written = typed(jump.at, &jump.label, world);
            let label = written.split_once('@').map_or(written, |(_, label)| label);
            let message = format!("{scene} has no label `@{}`", shown(label));
            let names = || defined.keys().map(String::as_str);
            let near = if count < UNINDEXED {
                nearest(&jump.label, names())
            } else {
                suggesters
                    .entry(index)
                    .or_insert_with(|| Suggester::new(names()))
                    .nearest(&jump.label)
            };
            // The label that a mistyped jump was meant for is not also unused.
            let meant = near.map(|name| {
                used.insert(defined[name]);
                format!("@{}", typed(defined[name], name, world))
            });
            world.report(UNKNOWN_SCENE_LABEL.at(jump.at, message).suggest(meant.as_deref()));
        }
    }
}

fn is_event(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    EVENTS.contains(&name) || stem != name && NUMBERED_EVENTS.contains(&stem)
}

/// The text at `at`, in the modder's own letter case.
fn typed<'a>(at: Span, folded: &'a str, world: &World<'a>) -> &'a str {
    world
        .context
        .folder
        .source(at.file)
        .and_then(|source| source.text.get(at.range()?))
        .unwrap_or(folded)
}
