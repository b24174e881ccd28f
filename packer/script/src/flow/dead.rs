//! The findings about what never runs: one for each first cause.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, MAX_PER_RULE, Span, shown};

use super::causes::{Causes, Dead};
use super::consequences::Consequences;
use super::endings::{Endings, missing_ends};
use super::linked::FlowNode;
use super::roots::RootCause;
use super::rules::{NEVER_SET, NEVER_STARTED, UNREACHABLE_STATEMENT};
use super::state::NeverSet;
use super::switches::Switch;
use super::{Flow, Op, conditions};

#[derive(Default)]
pub(super) struct DeadCode {
    pub findings: Vec<Finding>,
    /// The steps that are dead on purpose, and the notes which stand among them.
    pub switched_off: Vec<usize>,
    pub notes: Vec<Finding>,
    /// Of the written steps that are dead, sorted.
    pub places: Vec<Span>,
}

struct Reporter<'r, 'f> {
    flow: &'r Flow<'f>,
    causes: Causes,
    found: DeadCode,
    /// The positions of the findings that are about a switch.
    of_switches: HashSet<usize>,
    /// The position of the finding about each test, and about each symbol that is never set.
    of_tests: HashMap<Span, usize>,
    of_symbols: HashMap<usize, usize>,
    /// The steps that are dead whatever starts their script.
    cut_off: HashSet<usize>,
    /// The written steps that are dead, and not perhaps by a mistake that has its own finding.
    dead: HashSet<Span>,
}

/// Adds what follows from them to the findings about the symbols that are `never_set`.
pub(super) fn check(flow: &Flow, endings: &Endings, never_set: Vec<NeverSet>) -> DeadCode {
    let mut reporter = Reporter {
        flow,
        causes: Causes::of(flow),
        found: DeadCode::default(),
        of_switches: HashSet::default(),
        of_tests: HashMap::default(),
        of_symbols: HashMap::default(),
        cut_off: HashSet::default(),
        dead: HashSet::default(),
    };
    for (position, NeverSet { symbol, finding, is_switched_off }) in
        never_set.into_iter().enumerate()
    {
        reporter.of_symbols.insert(symbol, position);
        if is_switched_off {
            reporter.of_switches.insert(position);
        }
        reporter.found.findings.push(finding);
    }

    reporter.constant_tests();
    reporter.roots();
    reporter.found.findings.extend(missing_ends(flow, endings, &reporter.cut_off));

    let mut places = Vec::from_iter(dead_in_every_script(reporter.dead, flow));
    places.sort_unstable();
    DeadCode { places, ..reporter.found }
}

/// A line that is pasted into several scripts may be dead in only some.
fn dead_in_every_script(mut places: HashSet<Span>, flow: &Flow) -> HashSet<Span> {
    if !places.is_empty() && flow.semantics.dialect().pastes_lines {
        let steps = flow.steps.all.iter().zip(&flow.liveness.live);
        for (step, _) in steps.filter(|(step, is_live)| **is_live && step.is_written) {
            places.remove(&step.at);
        }
    }
    places
}

impl Reporter<'_, '_> {
    fn constant_tests(&mut self) {
        let flow = self.flow;
        // A line that is pasted again has the same tests, and the two ways of a branch share them.
        let mut seen = HashSet::default();
        let mut by_switch = HashMap::default();
        for (_, guard) in flow.linked.guards() {
            if !seen.insert((guard.condition.at, guard.last.map(|it| it.at))) {
                continue;
            }
            guard.condition.tests(&mut |test| {
                let Some(finding) = conditions::check(&guard, test, flow) else { return };
                let mut position = self.found.findings.len();
                match flow.switch_of_test(&guard, test) {
                    None => self.found.findings.push(finding),
                    Some((_, Switch::UnreadFile)) => return,
                    Some((variable, switch)) => {
                        position = *by_switch.entry(variable).or_insert(position);
                        if self.of_switches.insert(position) {
                            self.found.findings.push(switch.note(finding));
                        }
                    }
                }
                self.of_tests.insert(test.at, position);
            });
        }
    }

    fn roots(&mut self) {
        let members = std::mem::take(&mut self.causes.roots);
        let mistyped = self.flow.mistyped_scripts();
        let mut roots: Vec<_> =
            members.iter().map(|it| self.flow.classify(&self.causes, it, &mistyped)).collect();
        // What also follows from an excused root may well run.
        roots.sort_by_key(|(_, root)| !self.is_excused(root));
        let mut blocks: Vec<(usize, Vec<usize>)> = Vec::new();
        for (position, root) in roots {
            let claimed = self.causes.claim(position);
            if self.flow.context.keeps_index && !self.is_excused(&root) {
                let steps = steps_among(&claimed, &self.causes, self.flow);
                let steps = steps.map(|step| &self.flow.steps.all[step]);
                self.dead.extend(steps.filter(|step| step.is_written).map(|step| step.at));
            }
            match root {
                RootCause::Excused => {}
                RootCause::Literal => self.switch_off(&claimed),
                RootCause::Test(guard) => match self.finding_about(guard) {
                    Some(finding) if self.of_switches.contains(&finding) => {
                        self.switch_off(&claimed)
                    }
                    Some(finding) => self.add_consequences(finding, &claimed),
                    None => {}
                },
                RootCause::OwnTest(symbol, guard) => self.own_test(symbol, guard, &claimed),
                RootCause::Script(script) => self.never_started(script, &claimed),
                RootCause::Step(step) => {
                    let steps = &self.flow.steps;
                    let script = steps.owner(step);
                    let continues = !matches!(steps.op(step), Op::Label(..))
                        && step != steps.first(script)
                        && self.cut_off.contains(&(step - 1));
                    let dead = steps_among(&claimed, &self.causes, self.flow);
                    self.cut_off.extend(dead.filter(|&it| steps.owner(it) == script));
                    match blocks.last_mut() {
                        Some((_, earlier)) if continues => earlier.extend(claimed),
                        _ => blocks.push((step, claimed)),
                    }
                }
            }
        }
        self.unreachable(&blocks);
    }

    fn is_excused(&self, root: &RootCause) -> bool {
        match root {
            RootCause::Test(guard) => self.finding_about(*guard).is_none(),
            _ => matches!(root, RootCause::Excused | RootCause::Literal),
        }
    }

    /// The finding that says why the guard at `node` is closed.
    fn finding_about(&self, node: usize) -> Option<usize> {
        let (Flow { steps, symbols, .. }, guard) = (self.flow, self.flow.linked.guard(node)?);
        let mut found = None;
        guard.condition.tests(&mut |test| {
            let read = guard.symbols_in(test, steps, symbols);
            let of_symbol = read.iter().find_map(|symbol| self.of_symbols.get(symbol));
            found = found.or(self.of_tests.get(&test.at).or(of_symbol).copied());
        });
        found
    }

    fn add_consequences(&mut self, position: usize, claimed: &[usize]) {
        let consequences = Consequences::of(claimed, &self.causes, self.flow);
        if !consequences.is_empty() {
            let finding = self.found.findings[position].clone();
            let cause = finding.message.clone();
            self.found.findings[position] = consequences.add_to(finding, &cause);
        }
    }

    fn own_test(&mut self, symbol: usize, guard: usize, claimed: &[usize]) {
        let flow = self.flow;
        let Some(guard) = flow.linked.guard(guard) else { return };
        let symbol = &flow.symbols.list[symbol];
        let (name, verbs) = (flow.symbol_name(symbol), flow.verbs(symbol));
        let result = if guard.wanted { "is never true" } else { "is always true" };
        let message = format!(
            "`{}` {result}: {name} can get a value that changes this only after passing this test",
            shown(flow.source(guard.condition.at)),
        );
        let finding = NEVER_SET
            .at(guard.condition.at, message)
            .help(format!("reverse the test, or add a line outside it that {} {name}", verbs.sets));
        if let Some(switch) = flow.switch_of_symbol(symbol) {
            return self.report_switch(finding, switch, claimed);
        }

        let cause = format!("that needs {name} to be {} already", verbs.is_set);
        let consequences = Consequences::of(claimed, &self.causes, flow);
        self.found.findings.push(consequences.add_to(finding, &cause));
    }

    /// With all of each script that only `claimed` leads into.
    fn switch_off(&mut self, claimed: &[usize]) {
        for &position in claimed {
            let Dead::FlowNode(node) = self.causes.dead[position] else { continue };
            match self.flow.linked.node(node) {
                FlowNode::Step(step) if self.flow.steps.all[step].is_written => {
                    self.found.switched_off.push(step)
                }
                FlowNode::Inside(script) => {
                    self.found.switched_off.extend(self.flow.steps.of_script(script))
                }
                _ => {}
            }
        }
    }

    fn report_switch(&mut self, finding: Finding, switch: Switch, claimed: &[usize]) {
        self.switch_off(claimed);
        if !matches!(switch, Switch::UnreadFile) {
            self.found.notes.push(switch.note(finding));
        }
    }

    /// Dead code is worth a warning in any game, once live code suffers from it.
    fn report(&mut self, finding: Finding, cause: &str, consequences: Consequences) {
        if self.found.findings.len() > MAX_PER_RULE {
            return;
        }
        let severity = if consequences.harms_live_code {
            Severity::Warning
        } else {
            self.flow.settings.dead_code
        };
        self.found.findings.push(consequences.add_to(finding.severity(severity), cause));
    }

    fn never_started(&mut self, script: usize, claimed: &[usize]) {
        let flow = self.flow;
        let cause = format!("nothing starts {}", flow.script_name(script));
        let mut finding = NEVER_STARTED
            .at(flow.steps.scripts[script].at, cause.as_str())
            .unless_named(&flow.steps.scripts[script].id);
        if let Some(switch) = flow.switch_of_script(script) {
            return self.report_switch(finding, switch, claimed);
        }

        let first = flow.steps.first(script);
        let leads_back = |step: usize| {
            flow.steps.owner(step) != script
                && flow.linked.graph.successors(step).any(|to| to == first)
        };
        if steps_among(claimed, &self.causes, flow).any(leads_back) {
            finding.message += &format!(", except {}s that only it leads to", flow.noun());
        }
        finding = finding.help(&flow.settings.how_to_start);
        if let Some(at) = flow.linked.unresolved.computed_script {
            let label = format!(
                "this might start it: it starts {} that is known only when the script runs",
                modpacker_core::with_article(flow.noun())
            );
            finding = finding.related(at, label);
        }
        self.report(finding, &cause, Consequences::of(claimed, &self.causes, flow));
    }

    /// Each block is its first step, and all that follows from it.
    fn unreachable(&mut self, blocks: &[(usize, Vec<usize>)]) {
        let flow = self.flow;
        let steps = &flow.steps;
        let mut found = Vec::new();
        for (first, claimed) in blocks {
            let consequences = Consequences::of(claimed, &self.causes, flow);
            let own = steps_among(claimed, &self.causes, flow)
                .filter(|&step| steps.owner(step) == steps.owner(*first));
            let own: Vec<_> = own.collect();
            let is_top = *first == steps.first(steps.owner(*first));
            let is_label = matches!(steps.op(*first), Op::Label(..));
            let loops_back =
                || own.iter().any(|&it| flow.linked.graph.successors(it).any(|to| to == *first));
            let switch = flow.switch_of_block(*first);
            // An unused label has its own finding, and a script may only lend its labels to others.
            if switch.is_none() && (is_top || is_label && !loops_back()) && consequences.is_empty()
            {
                continue;
            }

            let written = own.iter().copied().filter(|&step| !flow.is_filler(step)).min();
            let Some(step) = written.map(|step| if is_label { *first } else { step }) else {
                continue;
            };
            let mut finding = UNREACHABLE_STATEMENT.at(steps.all[step].at, "this can never run");
            let exit = (steps.first(steps.owner(*first))..*first)
                .rev()
                .find(|&it| steps.all[it].is_written);
            finding = match exit {
                _ if is_label => finding.help("nothing that runs jumps to this label"),
                Some(exit) => finding
                    .related(steps.all[exit].at, "this always ends the script or jumps away first"),
                None => finding.help(&flow.settings.how_to_start),
            };
            found.push((finding, consequences, switch, claimed));
        }

        let places = found.iter().map(|(finding, ..)| finding.at).collect();
        let mut places = dead_in_every_script(places, flow);
        for (finding, consequences, switch, claimed) in found {
            if !places.remove(&finding.at) {
                continue;
            }
            match switch {
                Some(switch) => self.report_switch(finding, switch, claimed),
                None => self.report(finding, "that line never runs", consequences),
            }
        }
    }
}

fn steps_among(claimed: &[usize], causes: &Causes, flow: &Flow) -> impl Iterator<Item = usize> {
    claimed.iter().filter_map(|&position| match causes.dead[position] {
        Dead::FlowNode(node) if node < flow.steps.len() => Some(node),
        _ => None,
    })
}
