//! Tells what follows from a cause: as related places, and as one chain in words.

use modpacker_core::{Finding, Span, plural, shown};

use super::Flow;
use super::causes::{Causes, Dead};
use super::linked::Node;
use super::symbols::{Place, Symbol};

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

impl Consequences {
    /// `claimed` is a root, and then all that follows from it.
    pub(super) fn of(claimed: &[usize], causes: &Causes, flow: &Flow) -> Self {
        let mut all = Self::default();
        let mut worst = None;
        for &position in &claimed[1..] {
            let weight = match causes.dead[position] {
                Dead::Symbol(symbol) => all.symbol(symbol, causes.ancestors(position).next(), flow),
                Dead::Node(node) => all.node(node, causes.dead[claimed[0]], flow),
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
        if let Some(more) = self.places.len().checked_sub(room).filter(|more| *more > 0 && room > 0)
        {
            self.places[room - 1].1 +=
                &format!(", and the same goes for {}", plural(more, "more place"));
        }
        finding.related.extend(self.places.into_iter().take(room));
        finding
    }

    /// Notes a symbol that lacks a value, and gives how serious that is.
    fn symbol(&mut self, position: usize, setter: Option<Dead>, flow: &Flow) -> Option<u8> {
        let symbol = &flow.symbols.list[position];
        let Some(Dead::Node(setter)) = setter else { return None };
        let at = flow.symbols.assignments_at(setter).find(|it| it.symbol == position)?.at;
        let (name, words) = (flow.symbol_name(symbol), flow.words(symbol));
        let live_use = symbol.reads.iter().find(|read| flow.is_live(read));
        let is_item = flow.symbols.is_item(symbol.kind);
        if symbol.sets.iter().any(|set| flow.is_live(set)) {
            if live_use.is_some() && flow.is_tested_in_vain(position) {
                self.places.push((at, format!("so this never {} {name}", words.sets)));
            }
            return None;
        }
        if live_use.is_none() && !is_item {
            return None;
        }
        self.places.push((at, format!("so {name} is never {}", words.is_set)));
        let Some(&Place { at, .. }) = live_use else { return Some(2) };
        self.harms_live_code = true;
        self.places.push((at, format!("but it is {} here", words.is_read)));
        Some(if is_item { 4 } else { 1 })
    }

    fn node(&mut self, node: usize, root: Dead, flow: &Flow) -> Option<u8> {
        if let Node::Inside(script) = flow.linked.node(node) {
            if root == Dead::Node(flow.steps.first(script)) {
                return None;
            }
            let label = format!("so {} never runs", flow.script_name(script));
            self.places.push((flow.steps.scripts[script].at, label));
            return Some(0);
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
        Some(1)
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
            flow.words(symbol).sets,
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
            Dead::Node(node) => node,
        };
        if let Some(guard) = flow.linked.guard(node).filter(|guard| flow.liveness.live[guard.step])
        {
            let test = guard.with_compared(guard.condition).map(|it| shown(flow.source(it.at)));
            let test = Vec::from_iter(test).into_iter().rev().collect::<Vec<_>>().join("`, `");
            let outcome = if guard.wanted { "is true" } else { "is false" };
            links.extend(subject.take().map(|subject| {
                let happens = match subject {
                    Subject::Symbol(it) => {
                        format!("{} is {}", flow.symbol_name(it), flow.words(it).is_set)
                    }
                    Subject::Script(it) => format!("{} runs", flow.script_name(it)),
                };
                format!("{happens} only if `{test}` {outcome}")
            }));
            continue;
        }
        let owner = match flow.linked.node(node) {
            Node::Step(step) => flow.steps.owner(step),
            Node::Inside(script) => script,
            Node::Junction(_) => continue,
        };
        let is_dead = !flow.liveness.live[flow.linked.inside(owner)];
        if script.replace(owner) != Some(owner) && is_dead {
            links.extend(subject.replace(Subject::Script(owner)).map(|it| in_script(it, owner)));
        }
    }
    match subject.zip(script) {
        Some((Subject::Script(same), script)) if same == script => {}
        last => links.extend(last.map(|(subject, script)| in_script(subject, script))),
    }
    links
}
