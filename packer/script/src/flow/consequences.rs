//! Tells what follows from a cause: as related places, and as one chain in words.

use modpacker_core::{Finding, Span, plural, shown};

use super::Flow;
use super::causes::{Causes, Dead};
use super::linked::FlowNode;
use super::symbols::{Symbol, UseSite};

const MAX_PLACES: usize = 24;
const MAX_LINKS: usize = 8;

#[derive(Default)]
pub(super) struct Consequences {
    places: Vec<(Span, String)>,
    /// From the most serious consequence back to the cause.
    chain: Vec<String>,
    /// A live step tests or needs something that it can never get.
    pub harms_live_code: bool,
}

/// How serious a consequence is, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    DeadScript,
    LiveTest,
    /// An item that is never given, and that nothing which runs needs.
    UnusedItem,
    NeededItem,
}

impl Consequences {
    /// `claimed` is a root, and then all that follows from it.
    pub(super) fn of(claimed: &[usize], causes: &Causes, flow: &Flow) -> Self {
        let mut all = Self::default();
        let mut worst = None;
        for &position in &claimed[1..] {
            let weight = match causes.dead[position] {
                Dead::Symbol(symbol) => all.symbol(symbol, causes.ancestors(position).next(), flow),
                Dead::FlowNode(node) => all.node(node, causes.dead[claimed[0]], flow),
            };
            worst = worst.max(weight.map(|weight| (weight, position)));
        }
        if let Some((_, position)) = worst {
            all.chain = chain(position, causes, flow);
        }
        all
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// `cause` is the last link of the chain.
    pub(super) fn add_to(mut self, mut finding: Finding, cause: &str) -> Finding {
        if !self.chain.is_empty() && finding.related.len() < MAX_PLACES {
            if self.chain.len() > MAX_LINKS {
                self.chain.splice(MAX_LINKS / 2..self.chain.len() - MAX_LINKS / 2, ["…".into()]);
            }
            self.chain.push(cause.into());
            finding.help.insert(0, self.chain.join("; "));
        }
        self.places.retain(|(at, _)| *at != finding.at);
        self.places.dedup();
        let room = MAX_PLACES.saturating_sub(finding.related.len());
        let more = self.places.len().saturating_sub(room);
        if more > 0 && room > 0 {
            self.places[room - 1].1 +=
                &format!(", and the same goes for {}", plural(more, "more place"));
        }
        finding.related.extend(self.places.into_iter().take(room));
        finding
    }

    /// Notes a symbol that lacks a value, and gives how serious that is.
    fn symbol(&mut self, position: usize, setter: Option<Dead>, flow: &Flow) -> Option<Weight> {
        let symbol = &flow.symbols.list[position];
        let Some(Dead::FlowNode(setter)) = setter else { return None };
        let at = flow.symbols.assignments_at(setter).find(|it| it.symbol == position)?.at;
        let (name, verbs) = (flow.symbol_name(symbol), flow.verbs(symbol));
        let live_use = symbol.reads.iter().find(|read| flow.is_live(read));
        let is_item = flow.symbols.is_item(symbol.kind);
        if symbol.sets.iter().any(|set| flow.is_live(set)) {
            if live_use.is_some() && flow.is_in_closed_guard(position) {
                self.places.push((at, format!("so this never {} {name}", verbs.sets)));
            }
            return None;
        }
        if live_use.is_none() && !is_item {
            return None;
        }
        self.places.push((at, format!("so {name} is never {}", verbs.is_set)));
        let Some(&UseSite { at, .. }) = live_use else { return Some(Weight::UnusedItem) };
        self.harms_live_code = true;
        self.places.push((at, format!("but it is {} here", verbs.is_read)));
        Some(if is_item { Weight::NeededItem } else { Weight::LiveTest })
    }

    fn node(&mut self, node: usize, root: Dead, flow: &Flow) -> Option<Weight> {
        if let FlowNode::Inside(script) = flow.linked.node(node) {
            if root == Dead::FlowNode(flow.steps.first(script)) {
                return None;
            }
            let label = format!("so {} never runs", flow.script_name(script));
            self.places.push((flow.steps.scripts[script].at, label));
            return Some(Weight::DeadScript);
        }

        let guard = flow.linked.guard(node).filter(|guard| flow.liveness.live[guard.step])?;
        self.harms_live_code = true;
        let result = if guard.wanted { "is never true" } else { "is always true" };
        // The place that reads the symbol is often this very test.
        let test = guard.condition.at;
        self.places.pop_if(|(at, _)| {
            at.file == test.file && test.to(*at) == test && *at >= test || *at == test
        });
        self.places.push((guard.condition.at, format!("so this {result}")));
        Some(Weight::LiveTest)
    }
}

/// What the last link of a chain was about, and still needs a cause for.
enum Subject<'f> {
    Symbol(&'f Symbol<'f>),
    Script(usize),
}

fn chain(position: usize, causes: &Causes, flow: &Flow) -> Vec<String> {
    let (mut links, mut subject, mut script) = (Vec::new(), None, None);
    let in_script = |subject: Subject, script: usize| match subject {
        Subject::Symbol(symbol) => format!(
            "only {} {} {}",
            flow.script_name(script),
            flow.verbs(symbol).sets,
            flow.symbol_name(symbol)
        ),
        Subject::Script(other) => {
            format!("only {} leads to {}", flow.script_name(script), flow.script_name(other))
        }
    };
    for dead in std::iter::once(causes.dead[position]).chain(causes.ancestors(position)) {
        let node = match dead {
            Dead::Symbol(symbol) => {
                (subject, script) = (Some(Subject::Symbol(&flow.symbols.list[symbol])), None);
                continue;
            }
            Dead::FlowNode(node) => node,
        };
        if let Some(guard) = flow.linked.guard(node).filter(|guard| flow.liveness.live[guard.step])
        {
            let test = guard.with_compared(guard.condition).map(|it| shown(flow.source(it.at)));
            let mut test = Vec::from_iter(test);
            test.reverse();
            let test = test.join("`, `");
            let outcome = if guard.wanted { "is true" } else { "is false" };
            let happens = match subject.take() {
                Some(Subject::Symbol(it)) => {
                    format!("{} is {}", flow.symbol_name(it), flow.verbs(it).is_set)
                }
                Some(Subject::Script(it)) => format!("{} runs", flow.script_name(it)),
                None => continue,
            };
            links.push(format!("{happens} only if `{test}` {outcome}"));
            continue;
        }

        let owner = match flow.linked.node(node) {
            FlowNode::Step(step) => flow.steps.owner(step),
            FlowNode::Inside(script) => script,
            FlowNode::Junction(_) => continue,
        };
        let is_dead = !flow.liveness.live[flow.linked.inside(owner)];
        let is_other_script = script.replace(owner) != Some(owner);
        if is_other_script
            && is_dead
            && let Some(led_to) = subject.replace(Subject::Script(owner))
        {
            links.push(in_script(led_to, owner));
        }
    }

    match (subject, script) {
        (Some(Subject::Script(same)), Some(script)) if same == script => {}
        (Some(subject), Some(script)) => links.push(in_script(subject, script)),
        _ => {}
    }
    links
}
