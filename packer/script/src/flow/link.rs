//! Joins the steps of all scripts into one graph.

use foldhash::{HashMap, HashSet};
use modpacker_core::Name;
use modpacker_core::index::LABELS;
use modpacker_core::schema::{Effect, Form, Grammar, Role, ScriptSettings};

use super::linked::{Crossing, Guard, Junction, Linked, Unresolved};
use super::names::{self, Candidate, NamePatterns};
use super::steps::Steps;
use super::symbols::Symbols;
use super::{Expr, ExprKind, LabelKind, Op, Operator, Program, Semantics, Start, Target};
use crate::graph::Graph;

struct Linker<'l, 'p> {
    steps: &'l Steps<'p>,
    symbols: &'l Symbols<'p>,
    settings: &'static ScriptSettings,
    skips_failed_jumps: bool,
    edges: Vec<(u32, u32)>,
    junctions: Vec<Junction<'p>>,
    elsewhere: usize,
    unresolved: Unresolved<'p>,
    crossings: Vec<Crossing>,
    /// By monster, the scripts that may follow a fight, and whether any step starts that fight.
    after_fights: HashMap<&'p str, (Vec<&'p str>, bool)>,
    fights_any_monster: bool,
    /// The labels of one script, or of all, in order of name.
    sorted_labels: HashMap<Option<usize>, Vec<(&'p str, usize)>>,
    label_dispatches: HashMap<(Option<usize>, Candidate), Option<usize>>,
    /// By whether it leads to the scripts' first steps, and not only into them.
    script_dispatches: HashMap<(bool, Candidate), usize>,
}

pub(super) fn link<'p>(
    program: &'p Program,
    steps: &Steps<'p>,
    symbols: &Symbols<'p>,
    semantics: &dyn Semantics,
) -> Linked<'p> {
    let (step_count, script_count) = (steps.len(), steps.scripts.len());
    let mut linker = Linker {
        steps,
        symbols,
        settings: semantics.settings(),
        skips_failed_jumps: semantics.dialect().skips_failed_jumps,
        edges: Vec::with_capacity(step_count * 3 / 2 + script_count),
        junctions: vec![Junction::Elsewhere],
        elsewhere: step_count + script_count,
        unresolved: Unresolved::default(),
        crossings: Vec::new(),
        after_fights: HashMap::default(),
        fights_any_monster: false,
        sorted_labels: HashMap::default(),
        label_dispatches: HashMap::default(),
        script_dispatches: HashMap::default(),
    };
    for (monster, script) in &program.after_fights {
        linker.after_fights.entry(monster).or_default().0.push(script);
    }

    let named = program.outside.iter().filter(|used| used.kind == LABELS).map(|used| &used.name);
    let named: HashSet<_> = named.chain(&program.unclear).map(Name::as_str).collect();
    for script in 0..script_count {
        linker.script(script, &named);
    }
    let entries = linker.entries(program);
    let Linker { edges, junctions, unresolved, crossings, .. } = linker;
    let graph = Graph::new(step_count + script_count + junctions.len(), &edges);
    Linked { graph, entries, junctions, step_count, script_count, unresolved, crossings }
}

impl<'p> Linker<'_, 'p> {
    fn edge(&mut self, from: usize, to: usize) {
        self.edges.push((from as u32, to as u32));
    }

    fn inside(&self, script: usize) -> usize {
        self.steps.len() + script
    }

    fn junction(&mut self, junction: Junction<'p>) -> usize {
        self.junctions.push(junction);
        self.elsewhere + self.junctions.len() - 1
    }

    fn junction_after(&mut self, from: usize, junction: Junction<'p>) -> usize {
        let node = self.junction(junction);
        self.edge(from, node);
        node
    }

    fn entries(&mut self, program: &'p Program) -> Vec<usize> {
        let steps = self.steps;
        // The second script of an id has its own finding.
        let by_itself = steps.scripts.iter().enumerate().filter(|(position, script)| {
            script.start != Start::WhenLedTo || steps.script(&script.id) != Some(*position)
        });
        let mut scripts: Vec<_> = by_itself.map(|(position, _)| position).collect();
        let from_outside = program.outside.iter().filter(|used| used.kind == self.settings.table);
        // A monster that no script names may come by ways that we do not know.
        let unfought = self
            .after_fights
            .values()
            .filter(|(_, is_fought)| !is_fought || self.fights_any_monster);
        let unfought = unfought.flat_map(|(scripts, _)| scripts.iter().copied());
        for id in from_outside.map(|used| used.name.as_str()).chain(unfought) {
            match steps.script(id) {
                Some(script) => scripts.push(script),
                None => {
                    self.unresolved.scripts.insert(id.into());
                }
            }
        }
        scripts.extend(program.unclear.iter().filter_map(|word| steps.script(word)));
        scripts.into_iter().map(|script| steps.first(script)).collect()
    }

    /// `named` are the labels that something may jump to in a way that we cannot follow.
    fn script(&mut self, script: usize, named: &HashSet<&str>) {
        let (steps, inside) = (self.steps, self.inside(script));
        let mut last = None;
        for step in steps.of_script(script) {
            let op = steps.op(step);
            let is_entry = match op {
                Op::Label(name, kind) => *kind != LabelKind::Plain || named.contains(name.as_str()),
                _ => false,
            };
            if is_entry || steps.scripts[script].is_uncertain {
                self.edge(inside, step);
            }
            self.step(step, last);
            last = match op {
                Op::Compare(compared) => Some(&**compared),
                Op::Branch { .. } | Op::Do { .. } | Op::Give { .. } => last,
                // Sources differ on whether arithmetic changes the result.
                _ => None,
            };
        }
        self.edge(steps.first(script), inside);
    }

    fn step(&mut self, step: usize, last: Option<&'p Expr>) {
        let (next, script) = (step + 1, self.steps.owner(step));
        match self.steps.op(step) {
            Op::Jump { to, .. } => self.jump(step, step, to),
            Op::Branch { condition, when, to } => {
                let guard = |wanted| Guard { step, condition, wanted, last };
                let is_judged = self.is_judged(guard(true));
                let taken = self.guarded(guard(*when), is_judged);
                self.jump(taken, step, to);
                let passed = self.guarded(guard(!when), is_judged);
                self.edge(passed, next);
            }
            Op::Choice { options, may_be_dismissed } => {
                for option in options {
                    let from = match &option.condition {
                        Some(condition) => {
                            let guard = Guard { step, condition, wanted: true, last };
                            self.guarded(guard, self.is_judged(guard))
                        }
                        None => step,
                    };
                    self.jump(from, step, &option.to);
                }
                if *may_be_dismissed || options.is_empty() {
                    self.edge(step, next);
                }
            }
            Op::Random(targets) => targets.iter().for_each(|to| self.jump(step, step, to)),
            Op::Call { to, .. } => {
                let callee = self.junction_after(step, Junction::Callee);
                if !self.target(callee, step, to) {
                    self.edge(callee, self.elsewhere);
                }
                self.edge(step, next);
            }
            Op::Do { form, args, .. } => {
                self.edge(step, next);
                self.arguments(step, form, args);
            }
            Op::Return(_) if self.skips_failed_jumps => self.edge(step, next),
            Op::Return(_) | Op::End { .. } => {}
            Op::RunOn if next < self.steps.len() => {
                self.edge(step, next);
                self.crossings.push(Crossing { from: script, to: script + 1, returns: false });
            }
            Op::RunOn => {}
            _ => self.edge(step, next),
        }
    }

    /// The node that the way behind `guard` starts from.
    fn guarded(&mut self, guard: Guard<'p>, is_judged: bool) -> usize {
        if is_judged { self.junction_after(guard.step, Junction::Guard(guard)) } else { guard.step }
    }

    /// Whether we may be able to tell that `guard` is closed.
    fn is_judged(&self, guard: Guard) -> bool {
        let script = self.steps.owner(guard.step);
        // What may be anything closes no way, and most tests in a real world are of that kind.
        let is_open = |expr: &Expr| {
            self.symbols.find(expr, script).is_some_and(|it| self.symbols.list[it].is_set_elsewhere)
        };
        let last_is_open = || guard.last.is_none_or(|last| last.contains(&is_open));
        let mut is_judged = false;
        guard.condition.tests(&mut |test| {
            is_judged |= match test.kind {
                ExprKind::Has(..) => self.symbols.find(test, script).is_some() && !is_open(test),
                _ if test.contains(&|it| matches!(it.kind, ExprKind::LastResult)) => {
                    !last_is_open()
                }
                ExprKind::Call(..) | ExprKind::Unknown => false,
                _ => true,
            }
        });
        is_judged
    }

    fn jump(&mut self, from: usize, step: usize, to: &'p Target) {
        if !self.target(from, step, to) {
            let goes_on = self.skips_failed_jumps && !matches!(to, Target::Script(_));
            self.edge(from, if goes_on { step + 1 } else { self.elsewhere });
        }
    }

    /// Leads `from` to all that `to` may mean at `step`. Gives whether it is sure to be found.
    fn target(&mut self, from: usize, step: usize, to: &'p Target) -> bool {
        let own = self.steps.owner(step);
        match to {
            Target::Step(position) => {
                self.edge(from, self.steps.first(own) + *position as usize);
                true
            }
            Target::Script(id) => self.scripts(from, id, own),
            Target::Label { script: None, label } => self.labels(from, step, Some(own), label),
            Target::Label { script: Some(id), label } => {
                let mut is_found = id.as_text().is_some();
                for candidate in names::candidates(id, own, self.symbols) {
                    is_found &= self.cross(from, step, candidate, label);
                }
                is_found
            }
        }
    }

    fn cross(&mut self, from: usize, step: usize, script: Candidate, label: &'p Expr) -> bool {
        let Candidate::Exactly(id) = script else {
            let dispatch = self.script_dispatch(false, script);
            self.edge(from, dispatch);
            return self.labels(from, step, None, label);
        };
        let Some(to) = self.steps.script(&id) else {
            self.unresolved.scripts.insert(id);
            return false;
        };
        let returns = matches!(self.steps.op(step), Op::Call { .. });
        self.crossings.push(Crossing { from: self.steps.owner(step), to, returns });
        self.edge(from, self.inside(to));
        self.labels(from, step, Some(to), label)
    }

    fn scripts(&mut self, from: usize, id: &Expr, own: usize) -> bool {
        let mut is_found = names::alternatives(id).iter().all(|id| id.as_text().is_some());
        for candidate in names::candidates(id, own, self.symbols) {
            match candidate {
                Candidate::Exactly(id) => is_found &= self.script_named(from, &id),
                candidate => {
                    if candidate == Candidate::Mentioned {
                        self.unresolved.computed_script.get_or_insert(id.at);
                    }
                    let dispatch = self.script_dispatch(true, candidate);
                    self.edge(from, dispatch);
                }
            }
        }
        is_found
    }

    fn script_named(&mut self, from: usize, id: &str) -> bool {
        let Some(script) = self.steps.script(id) else {
            self.unresolved.scripts.insert(id.into());
            return false;
        };
        self.edge(from, self.steps.first(script));
        true
    }

    fn script_dispatch(&mut self, to_start: bool, candidate: Candidate) -> usize {
        /// Each dispatch looks at every script, so further ones lead to all.
        const MOST: usize = 64;
        let is_one_more = self.script_dispatches.len() >= MOST;
        let key =
            (to_start, if is_one_more { Candidate::StartsWith("".into()) } else { candidate });
        if let Some(&dispatch) = self.script_dispatches.get(&key) {
            return dispatch;
        }

        let (dispatch, mut covered) = (self.junction(Junction::Later), NamePatterns::default());
        covered.add(key.1.clone());
        for (position, script) in self.steps.scripts.iter().enumerate() {
            if covered.cover(&script.id, &self.symbols.mentioned) {
                let to = if to_start { self.steps.first(position) } else { self.inside(position) };
                self.edge(dispatch, to);
            }
        }
        self.script_dispatches.insert(key, dispatch);
        dispatch
    }

    /// Without a `script`, the label may be in any.
    fn labels(&mut self, from: usize, step: usize, script: Option<usize>, label: &'p Expr) -> bool {
        if let (Some(script), Some(name)) = (script, label.as_text()) {
            let found = self.steps.label(script, name);
            match found {
                Some(to) => self.edge(from, to),
                None => self.unresolved.labels.entry(script).or_default().push(step),
            }
            return found.is_some();
        }
        if matches!(label.operator(), Some(Operator::Select | Operator::Pick)) {
            let mut are_all_found = true;
            for branch in names::alternatives(label) {
                are_all_found &= self.labels(from, step, script, branch);
            }
            return are_all_found;
        }

        let own = self.steps.owner(step);
        let candidate = match names::candidates(label, own, self.symbols).pop() {
            Some(exact @ Candidate::Exactly(_)) if label.as_text().is_some() => exact,
            Some(start @ Candidate::StartsWith(_)) => start,
            _ => Candidate::StartsWith("".into()),
        };
        // A jump to any label of any script tells nothing about one.
        let is_blind = candidate == Candidate::StartsWith("".into());
        let script = if is_blind { script.or(Some(own)) } else { script };
        let dispatch = self.label_dispatch(script, candidate);
        if let Some(dispatch) = dispatch {
            self.edge(from, dispatch);
        }
        if let Some(script) = script
            && !matches!(label.kind, ExprKind::Unknown)
        {
            // A variable may hold the script's id as well as the label.
            let is_known = |name: &Name| {
                self.steps.label(script, name).is_some() || is_blind && name.contains('@')
            };
            let may_match = match names::spelt_out(label, own, self.symbols) {
                Some(names) => names.iter().any(is_known),
                None => dispatch.is_some() || is_blind,
            };
            if !may_match {
                self.unresolved.unmatched.push((step, label, script));
                self.unresolved.labels.entry(script).or_default().push(step);
            }
        }
        false
    }

    /// `None` if no label fits.
    fn label_dispatch(&mut self, script: Option<usize>, candidate: Candidate) -> Option<usize> {
        let key = (script, candidate);
        if let Some(&dispatch) = self.label_dispatches.get(&key) {
            return dispatch;
        }
        let (Candidate::Exactly(start) | Candidate::StartsWith(start)) = &key.1 else {
            return None;
        };
        let steps = self.steps;
        let sorted = self.sorted_labels.entry(script).or_insert_with(|| {
            let range = script.map_or(0..steps.len(), |script| steps.of_script(script));
            let labels = range.filter_map(|step| match steps.op(step) {
                Op::Label(name, _) => Some((name.as_str(), step)),
                _ => None,
            });
            let mut labels: Vec<_> = labels.collect();
            labels.sort_unstable();
            labels
        });
        let fits = |name: &str| match key.1 {
            Candidate::Exactly(_) => name == start,
            _ => name.starts_with(start.as_str()),
        };
        let from_start = &sorted[sorted.partition_point(|(name, _)| *name < start.as_str())..];
        let labels: Vec<_> = from_start.iter().take_while(|it| fits(it.0)).map(|it| it.1).collect();
        if labels.is_empty() {
            self.label_dispatches.insert(key, None);
            return None;
        }

        let dispatch = self.junction(Junction::Dispatch);
        for label in labels {
            self.edge(dispatch, label);
        }
        self.label_dispatches.insert(key, Some(dispatch));
        Some(dispatch)
    }

    /// The scripts and labels that an instruction's arguments lead to.
    fn arguments(&mut self, step: usize, form: &'static Form, args: &'p [Expr]) {
        let own = self.steps.owner(step);
        if form.effect == Some(Effect::Fight) && !self.after_fights.is_empty() {
            self.fight(step, args);
        }
        if !matches!(form.effect, Some(Effect::AfterFight | Effect::QuestGoal | Effect::Place)) {
            return;
        }
        for (field, arg) in form.fields.values().zip(args) {
            if field.to().first() == Some(&self.settings.table) && field.role != Some(Role::Tests) {
                let later = self.junction_after(step, Junction::Later);
                self.scripts(later, arg, own);
            } else if field.grammar == Some(Grammar::Target) {
                self.labels(step, step, Some(own), arg);
            }
        }
    }

    fn fight(&mut self, step: usize, monsters: &'p [Expr]) {
        let (mut scripts, own) = (Vec::new(), self.steps.owner(step));
        for monster in monsters {
            for candidate in names::candidates(monster, own, self.symbols) {
                let Candidate::Exactly(id) = candidate else {
                    self.fights_any_monster = true;
                    continue;
                };
                if let Some((after, is_fought)) = self.after_fights.get_mut(id.as_str()) {
                    scripts.extend(after.iter().copied());
                    *is_fought = true;
                }
            }
        }
        if !scripts.is_empty() {
            let later = self.junction_after(step, Junction::Later);
            for id in scripts {
                self.script_named(later, id);
            }
        }
    }
}
