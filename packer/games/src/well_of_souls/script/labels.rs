//! Labels and jumps. Each scene has its own labels, and a line may be pasted into many scenes.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::statement::{Pasted, Statement};
use crate::shared::index::LABELS;
use crate::shared::prefixes::Prefixes;
use crate::shared::{Name, Span, Suggester, fold, nearest, shown};
use crate::well_of_souls::dynamic::known_start;
use crate::well_of_souls::rules::{REPEATED_SCENE_LABEL, UNKNOWN_SCENE_LABEL, UNUSED_SCENE_LABEL};
use crate::well_of_souls::syntax::{Kind, Node, Target};
use crate::well_of_souls::world::World;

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
    defined: HashMap<Name, Span>,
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
    label: Name,
    at: Span,
    /// The line's arguments have shifted, so this may be no label at all.
    doubtful: bool,
}

#[derive(Default)]
pub(super) struct Labels {
    scenes: Vec<SceneLabels>,
    /// Of two scenes with one number, the first is found.
    numbers: HashMap<i64, usize>,
    jumps: Vec<Jump>,
    /// Words that may reach a jump by way of a cookie.
    mentioned: HashSet<Name>,
    repeated: HashSet<Span>,
    /// How often each label's line has been pasted again so far.
    pastes: HashMap<Span, usize>,
    /// The label that no command has followed yet.
    latest: Option<Span>,
}

impl Labels {
    pub(super) fn start_scene(&mut self, number: Option<i64>) {
        if let Some(number) = number {
            self.numbers.entry(number).or_insert(self.scenes.len());
        }
        self.scenes.push(SceneLabels::default());
        self.latest = None;
    }

    pub(super) fn add(&mut self, line: &Pasted, world: &mut World) {
        if line.is_first {
            self.mentioned.extend(line.parsed.notes.maybe_labels.iter().cloned());
        }
        match &line.parsed.statement {
            Statement::Label { name, at } => return self.define(name, *at, line.is_first, world),
            Statement::Scene { number, .. } => self.start_scene(*number),
            Statement::Command(command) => {
                command.targets().for_each(|target| self.jump(target, command.is_doubtful))
            }
            _ => {}
        }
        if !line.parsed.stored.is_empty() {
            self.latest = None;
        }
    }

    fn define(&mut self, name: &str, at: Span, is_first_paste: bool, world: &mut World) {
        let previous = self.latest.replace(at);
        let pastes = if is_first_paste {
            0
        } else {
            *self.pastes.entry(at).and_modify(|count| *count += 1).or_insert(1)
        };
        let includes = world.reading.included_again.get(&at.file);
        let include = includes.and_then(|lines| lines.get(pastes.checked_sub(1)?)).copied();
        let Some(scene) = self.scenes.last_mut() else { return };
        if let Some(start) = known_start(name) {
            return scene.dynamic_labels.add(&fold(start));
        }
        match scene.defined.entry(fold(name).into()) {
            Entry::Vacant(free) => {
                free.insert(at);
            }
            Entry::Occupied(first) if *first.get() == at => {
                let include = include.unwrap_or(at);
                if self.repeated.insert(include) {
                    let message = format!(
                        "this file is included twice in one scene, which repeats the label `@{}`",
                        shown(name)
                    );
                    let finding = REPEATED_SCENE_LABEL
                        .at(include, message)
                        .related(at, "this line is read twice");
                    world.reading.findings.push(finding.help("remove one of the two includes"));
                }
            }
            // Two spellings of one label, one below the other, mark the same place.
            Entry::Occupied(first)
                if previous != Some(*first.get()) && self.repeated.insert(at) =>
            {
                let message = format!("this scene already has a label `@{}`", shown(name));
                let finding = REPEATED_SCENE_LABEL.at(at, message);
                world.reading.findings.push(finding.related(*first.get(), "every jump goes here"));
            }
            Entry::Occupied(_) => {}
        }
    }

    fn jump(&mut self, target: &Target, doubtful: bool) {
        let label = match target.label.as_ref().map(|label| &label.kind) {
            Some(Kind::Computed(label)) => fold(label).into(),
            Some(Kind::Plain(label)) => label.as_str().unwrap_or_default().into(),
            _ => return,
        };
        let to = match target.scene.as_ref().map(Node::int) {
            None => To::Here,
            Some(Some(number)) if !doubtful || number != 0 => To::Scene(number),
            Some(_) => To::Anywhere,
        };
        self.jumps.push(Jump { from: self.scenes.len() - 1, to, label, at: target.span, doubtful });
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
                (None, None) => {
                    self.mentioned.insert(jump.label);
                }
                (Some(scene), None) => match self.scenes[scene].defined.get(&jump.label) {
                    Some(&label) => {
                        used.insert(label);
                    }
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
            world.report(UNUSED_SCENE_LABEL.at(at, message).concerns(name));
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
        let reached = if lost.is_empty() { HashSet::new() } else { used.clone() };
        for (count, (index, jump)) in lost.into_iter().enumerate() {
            let defined = &self.scenes[index].defined;
            let scene =
                numbers.get(&index).map_or("this scene".into(), |number| format!("scene {number}"));
            let written = typed(jump.at, &jump.label, world);
            let label = written.split_once('@').map_or(written, |(_, label)| label);
            let message = format!("{scene} has no label `@{}`", shown(label));
            let names = || defined.keys().map(Name::as_str);
            let near = if count < UNINDEXED {
                nearest(&jump.label, names())
            } else {
                suggesters
                    .entry(index)
                    .or_insert_with(|| Suggester::new(names()))
                    .nearest(&jump.label)
            };
            // The label that a mistyped jump was meant for is not also unused.
            let unused = near.map(|name| defined[name]).filter(|at| !reached.contains(at));
            let meant = near.map(|name| {
                used.insert(defined[name]);
                format!("@{}", typed(defined[name], name, world))
            });
            world.report(UNKNOWN_SCENE_LABEL.at(jump.at, message).suggest(meant.as_deref()).wants(
                LABELS,
                &jump.label,
                unused,
            ));
        }
    }
}

pub(super) fn is_event(name: &str) -> bool {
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
