//! Numbers the steps of all scripts in one run, and finds scripts and labels by name.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::{Op, Program, Script, Start, Step};

pub(crate) struct Steps<'p> {
    pub scripts: &'p [Script],
    pub all: Vec<&'p Step>,
    /// The same steps' operations, which every pass looks at.
    ops: Vec<&'p Op>,
    /// For each step, the position of its script.
    owners: Vec<u32>,
    /// The first step of each script, and then the number of steps.
    firsts: Vec<u32>,
    by_id: HashMap<&'p str, u32>,
    labels: HashMap<(u32, &'p str), u32>,
}

impl<'p> Steps<'p> {
    pub(crate) fn of(program: &'p Program) -> Self {
        let scripts = &program.scripts[..];
        let count = scripts.iter().map(|script| script.steps.len()).sum();
        let mut steps = Self {
            scripts,
            all: Vec::with_capacity(count),
            owners: Vec::with_capacity(count),
            ops: Vec::with_capacity(count),
            firsts: Vec::with_capacity(scripts.len() + 1),
            by_id: HashMap::with_capacity(scripts.len()),
            labels: HashMap::with_capacity(count / 8),
        };
        for (position, script) in (0..).zip(scripts) {
            steps.firsts.push(steps.all.len() as u32);
            if script.start != Start::OnLoad {
                steps.by_id.entry(&script.id).or_insert(position);
            }

            for step in script.steps.iter() {
                if let Op::Label(name, _) = &*step.op {
                    steps.labels.entry((position, name)).or_insert(steps.all.len() as u32);
                }
                steps.all.push(step);
                // One that is always in the processor's cache stands for all that do nothing.
                steps.ops.push(if matches!(*step.op, Op::Skip) { &Op::Skip } else { &step.op });
                steps.owners.push(position);
            }
        }
        steps.firsts.push(count as u32);
        steps
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn op(&self, step: usize) -> &'p Op {
        self.ops[step]
    }

    /// The position of the script that `step` stands in.
    pub(crate) fn owner(&self, step: usize) -> usize {
        self.owners[step] as usize
    }

    pub(crate) fn of_script(&self, script: usize) -> Range<usize> {
        self.firsts[script] as usize..self.firsts[script + 1] as usize
    }

    pub(crate) fn first(&self, script: usize) -> usize {
        self.firsts[script] as usize
    }

    pub(crate) fn script(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).map(|&script| script as usize)
    }

    pub(crate) fn label(&self, script: usize, name: &str) -> Option<usize> {
        self.labels.get(&(script as u32, name)).map(|&step| step as usize)
    }

    /// Whether no finding should rest on the shape of the script that `step` stands in.
    pub(crate) fn is_uncertain(&self, step: usize) -> bool {
        self.scripts[self.owner(step)].is_uncertain
    }
}
