//! The findings about what never runs: one for each first cause.

use foldhash::{HashMap, HashSet};
use modpacker_core::MAX_PER_RULE;
use modpacker_core::schema::Severity;
use modpacker_core::{Finding, Span, Suggester, shown};

use super::causes::{Causes, Dead};
use super::consequences::Consequences;
use super::endings::Endings;
use super::linked::Node;
use super::rules::{MISSING_END, NEVER_SET, NEVER_STARTED, UNREACHABLE_STATEMENT};
use super::{Flow, Op, conditions};

enum Root {
    /// Nothing is to be said: it is meant, or it follows from a mistake that has its own finding.
    Excused,
    /// A way that a test closes, with the position of the finding about that test.
    Test(usize),
    /// A symbol that is set only behind a test of it, and the node of that test.
    OwnTest(usize, usize),
    Script(usize),
    /// A step that nothing leads to.
    Step(usize),
}

struct Reporter<'r, 'f> {
    flow: &'r Flow<'f>,
    causes: Causes,
    findings: Vec<Finding>,
    /// The position of the finding about each test, and about each symbol that is never set.
    of_tests: HashMap<Span, usize>,
    of_symbols: HashMap<usize, usize>,
    /// The steps that are dead whatever starts their script.
    cut_off: HashSet<usize>,
    /// The written steps that are dead, and not perhaps by a mistake that has its own finding.
    dead: HashSet<Span>,
}

/// Adds what follows from them to the findings about the symbols that are `never_set`. Also gives the
/// places of the dead steps, sorted.
pub(super) fn check(
    flow: &Flow,
    endings: &Endings,
    never_set: Vec<(usize, Finding)>,
) -> (Vec<Finding>, Vec<Span>) {
    let of_symbols = never_set.iter().enumerate().map(|(position, it)| (it.0, position)).collect();
    let mut reporter = Reporter {
        flow,
        causes: Causes::of(flow),
        findings: never_set.into_iter().map(|(_, finding)| finding).collect(),
        of_tests: HashMap::default(),
        of_symbols,
        cut_off: HashSet::default(),
        dead: HashSet::default(),
    };
    reporter.constant_tests();
    reporter.roots();
    reporter.missing_ends(endings);
    let mut dead = Vec::from_iter(dead_in_every_script(reporter.dead, flow));
    dead.sort_unstable();
    (reporter.findings, dead)
}

/// A line that is pasted into several scripts may be dead in only some.
fn dead_in_every_script(mut places: HashSet<Span>, flow: &Flow) -> HashSet<Span> {
    if !places.is_empty() && flow.semantics.pastes_lines() {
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
        for (_, guard) in flow.linked.guards() {
            if !seen.insert((guard.condition.at, guard.last.map(|it| it.at))) {
                continue;
            }
            guard.condition.tests(&mut |test| {
                if let Some(finding) = conditions::check(&guard, test, flow) {
                    self.of_tests.insert(test.at, self.findings.len());
                    self.findings.push(finding);
                }
            });
        }
    }

    fn roots(&mut self) {
        let members = std::mem::take(&mut self.causes.roots);
        let mistyped = self.mistyped_scripts();
        let mut roots: Vec<_> = members.iter().map(|it| self.classify(it, &mistyped)).collect();
        // What also follows from an excused root may well run.
        roots.sort_by_key(|(_, root)| !matches!(root, Root::Excused));
        let mut stretches: Vec<(usize, Vec<usize>)> = Vec::new();
        for (position, root) in roots {
            let claimed = self.causes.claim(position);
            if self.flow.context.keeps_index && !matches!(root, Root::Excused) {
                let steps = steps_among(&claimed, &self.causes, self.flow);
                let steps = steps.map(|step| &self.flow.steps.all[step]);
                self.dead.extend(steps.filter(|step| step.is_written).map(|step| step.at));
            }
            match root {
                Root::Excused => {}
                Root::Test(finding) => self.add_consequences(finding, &claimed),
                Root::OwnTest(symbol, guard) => self.own_test(symbol, guard, &claimed),
                Root::Script(script) => self.never_started(script, &claimed),
                Root::Step(step) => {
                    let is_label = matches!(self.flow.steps.op(step), Op::Label(..));
                    let is_first = step == self.flow.steps.first(self.flow.steps.owner(step));
                    let continues = !is_label && !is_first && self.cut_off.contains(&(step - 1));
                    self.cut_off
                        .extend(steps_among(&claimed, &self.causes, self.flow).filter(|&it| {
                            self.flow.steps.owner(it) == self.flow.steps.owner(step)
                        }));
                    match stretches.last_mut() {
                        Some((_, earlier)) if continues => earlier.extend(claimed),
                        _ => stretches.push((step, claimed)),
                    }
                }
            }
        }
        self.unreachable(&stretches);
    }

    /// The dead scripts that an unknown id may have been meant for.
    fn mistyped_scripts(&self) -> HashSet<&str> {
        let Flow { steps, linked, liveness, .. } = self.flow;
        if linked.losses.scripts.is_empty() {
            return HashSet::default();
        }
        let dead = (0..steps.scripts.len()).filter(|&it| !liveness.live[linked.inside(it)]);
        let dead = Suggester::new(dead.map(|it| steps.scripts[it].id.as_str()));
        linked.losses.scripts.iter().filter_map(|id| dead.nearest(id)).collect()
    }

    /// What kind of root `members` are, and which of them all the rest is said to follow from.
    fn classify(&self, members: &[usize], mistyped: &HashSet<&str>) -> (usize, Root) {
        let Flow { steps, linked, liveness, .. } = self.flow;
        let nodes = members.iter().filter_map(|&position| match self.causes.dead[position] {
            Dead::Node(node) => Some((position, node)),
            Dead::Symbol(_) => None,
        });
        let closed = nodes.clone().find(|(_, node)| liveness.closed.binary_search(node).is_ok());
        if let Some((position, guard)) = closed {
            let symbol = members.iter().find_map(|&position| match self.causes.dead[position] {
                Dead::Symbol(symbol) => self.is_in_guard(symbol, guard).then_some(symbol),
                Dead::Node(_) => None,
            });
            let root = match symbol {
                Some(symbol) => Root::OwnTest(symbol, guard),
                None => self.finding_about(guard).map_or(Root::Excused, Root::Test),
            };
            return (position, root);
        }
        let scripts = nodes.clone().filter_map(|(_, node)| match linked.node(node) {
            Node::Inside(script) => Some(script),
            _ => None,
        });
        let root = match (scripts.clone().next(), nodes.clone().next().map(|it| linked.node(it.1)))
        {
            _ if scripts.clone().any(|it| mistyped.contains(steps.scripts[it].id.as_str())) => {
                Root::Excused
            }
            (Some(script), _) => {
                let first = nodes.clone().find(|(_, node)| *node == steps.first(script));
                return (first.map_or(members[0], |it| it.0), Root::Script(script));
            }
            (None, Some(Node::Step(step))) => {
                // A line that is not understood may be a label, or a test that guards the exit.
                let nearby = step.saturating_sub(2).max(steps.first(steps.owner(step)))..=step;
                let is_near_unknown = nearby
                    .into_iter()
                    .any(|it| matches!(steps.op(it), Op::Unknown { is_garbled: true }));
                // The label that a jump lacks may belong here.
                let may_be_meant =
                    linked.losses.labels.contains(&steps.owner(step)) || is_near_unknown;
                if may_be_meant { Root::Excused } else { Root::Step(step) }
            }
            _ => Root::Excused,
        };
        (members[0], root)
    }

    fn is_in_guard(&self, symbol: usize, node: usize) -> bool {
        let Flow { steps, symbols, linked, .. } = self.flow;
        let guard = linked.guard(node);
        guard.is_some_and(|it| it.symbols_in(it.condition, steps, symbols).contains(&symbol))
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
            let finding = self.findings[position].clone();
            let cause = finding.message.clone();
            self.findings[position] = consequences.add_to(finding, &cause);
        }
    }

    fn own_test(&mut self, symbol: usize, guard: usize, claimed: &[usize]) {
        let flow = self.flow;
        let Some(guard) = flow.linked.guard(guard) else { return };
        let symbol = &flow.symbols.list[symbol];
        let (name, words) = (flow.symbol_name(symbol), flow.words(symbol));
        let result = if guard.wanted { "is never true" } else { "is always true" };
        let message = format!(
            "`{}` {result}: {name} can get a value that changes this only after passing this test",
            shown(flow.source(guard.condition.at)),
        );
        let finding = NEVER_SET
            .at(guard.condition.at, message)
            .help(format!("reverse the test, or add a line outside it that {} {name}", words.sets));
        let cause = format!("that needs {name} to be {} already", words.is_set);
        self.findings.push(Consequences::of(claimed, &self.causes, flow).add_to(finding, &cause));
    }

    /// Dead code is worth a warning in any game, once live code suffers from it.
    fn report(&mut self, finding: Finding, cause: &str, consequences: Consequences) {
        if self.findings.len() > MAX_PER_RULE {
            return;
        }
        let severity = if consequences.harms_live_code {
            Severity::Warning
        } else {
            self.flow.settings.dead_code
        };
        self.findings.push(consequences.add_to(finding.severity(severity), cause));
    }

    fn never_started(&mut self, script: usize, claimed: &[usize]) {
        let flow = self.flow;
        let cause = format!("nothing starts {}", flow.script_name(script));
        let mut finding = NEVER_STARTED
            .at(flow.steps.scripts[script].at, cause.as_str())
            .concerns(&flow.steps.scripts[script].id);
        let first = flow.steps.first(script);
        let leads_back = |step: usize| {
            flow.steps.owner(step) != script
                && flow.linked.graph.successors(step).any(|to| to == first)
        };
        if steps_among(claimed, &self.causes, flow).any(leads_back) {
            finding.message += &format!(", except {}s that only it leads to", flow.noun());
        }
        finding = finding.help(&flow.settings.how_to_start);
        if let Some(at) = flow.linked.losses.computed_script {
            let label = format!(
                "this might start it: it starts {} that is known only when the script runs",
                modpacker_core::a(flow.noun())
            );
            finding = finding.related(at, label);
        }
        self.report(finding, &cause, Consequences::of(claimed, &self.causes, flow));
    }

    /// Each stretch is its first step, and all that follows from it.
    fn unreachable(&mut self, stretches: &[(usize, Vec<usize>)]) {
        let flow = self.flow;
        let steps = &flow.steps;
        let mut found = Vec::new();
        for (first, claimed) in stretches {
            let consequences = Consequences::of(claimed, &self.causes, flow);
            let own = steps_among(claimed, &self.causes, flow)
                .filter(|&step| steps.owner(step) == steps.owner(*first));
            let own: Vec<_> = own.collect();
            let is_top = *first == steps.first(steps.owner(*first));
            let is_label = matches!(steps.op(*first), Op::Label(..));
            let loops_back =
                || own.iter().any(|&it| flow.linked.graph.successors(it).any(|to| to == *first));
            // An unused label has its own finding, and a script may only lend its labels to others.
            if (is_top || is_label && !loops_back()) && consequences.is_empty() {
                continue;
            }
            let written = own.iter().copied().filter(|&step| !is_spare(step, flow)).min();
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
            found.push((finding, consequences));
        }
        let places = found.iter().map(|(finding, _)| finding.at).collect();
        let mut places = dead_in_every_script(places, flow);
        for (finding, consequences) in found {
            if places.remove(&finding.at) {
                self.report(finding, "that line never runs", consequences);
            }
        }
    }

    fn missing_ends(&mut self, endings: &Endings) {
        let flow = self.flow;
        let steps = &flow.steps;
        for script in 1..steps.scripts.len() {
            let end = steps.first(script) - 1;
            if !matches!(steps.op(end), Op::RunOn)
                || steps.scripts[script].id.is_empty()
                || self.cut_off.contains(&end)
                || !flow.surely_goes_on(end - 1, endings)
                || !flow.liveness.live[end] && flow.liveness.live[flow.linked.inside(script - 1)]
            {
                continue;
            }
            let (above, below) = (flow.script_name(script - 1), flow.script_name(script));
            let finding = MISSING_END
                .at(steps.scripts[script - 1].at, format!("{above} continues into {below}"));
            let finding = finding.related(steps.all[end - 1].at, "nothing ends it after this line");
            self.findings.push(finding.related(steps.scripts[script].at, "so it continues here"));
        }
    }
}

fn steps_among(claimed: &[usize], causes: &Causes, flow: &Flow) -> impl Iterator<Item = usize> {
    claimed.iter().filter_map(|&position| match causes.dead[position] {
        Dead::Node(node) if node < flow.steps.len() => Some(node),
        _ => None,
    })
}

/// One more end after an exit is a habit, and harms nothing.
fn is_spare(step: usize, flow: &Flow) -> bool {
    !flow.steps.all[step].is_written
        || match flow.steps.op(step) {
            Op::End | Op::Unknown { .. } | Op::Label(..) => true,
            Op::Return(values) => values.is_empty(),
            _ => false,
        }
}
