//! The rules about state that is never set, or never read.

use foldhash::{HashMap, HashSet};
use modpacker_core::schema::Severity;
use modpacker_core::{CascadeHint, Finding, Suggester, shown};

use super::Flow;
use super::rules::{NEVER_READ, NEVER_SET};
use super::switches::Switch;
use super::symbols::{Symbol, UseSite};

pub(super) struct NeverSet {
    pub symbol: usize,
    pub finding: Finding,
    pub is_switched_off: bool,
}

struct NeverRead {
    /// The step that the finding is at.
    step: Option<usize>,
    finding: Finding,
}

/// The findings about symbols that nothing sets, and then those about symbols that nothing reads.
/// A misspelling makes one of each, and gives one finding.
pub(super) fn check(flow: &Flow) -> (Vec<NeverSet>, Vec<Finding>) {
    let symbols = flow.symbols.list.iter().filter(|it| !flow.symbols.is_item(it.kind));
    let is_unset = |it: &Symbol| it.sets.is_empty() && !it.reads.is_empty();
    let is_unread =
        |it: &Symbol| !it.sets.is_empty() && it.reads.is_empty() && !it.is_read_elsewhere;
    let is_sound = |it: &Symbol| !it.sets.is_empty() && !it.reads.is_empty();
    let unread = SymbolSuggester::new(symbols.clone().filter(|it| is_unread(it)), flow);
    let sound = std::cell::LazyCell::new(|| {
        SymbolSuggester::new(symbols.clone().filter(|it| is_sound(it)), flow)
    });
    let (mut unset, mut paired) = (Vec::new(), HashSet::default());
    for (position, symbol) in flow.symbols.list.iter().enumerate() {
        if !is_unset(symbol) || flow.symbols.is_item(symbol.kind) {
            continue;
        }

        // Where an unset variable is an unknown name, the game's own rule reports it.
        let is_reported = !symbol.is_set_elsewhere;
        if !is_reported
            && (flow.semantics.dialect().allows_unset_variables || symbol.is_read_elsewhere)
        {
            continue;
        }
        let twin = unread.nearest(symbol, flow);
        if is_reported {
            let is_flag = flow.symbols.is_flag(symbol.kind);
            paired.extend(twin.map(|twin| (twin.kind, twin.name)));
            let near = twin.or_else(|| {
                sound.nearest(symbol, flow).filter(|it| is_flag || is_typo(it, symbol))
            });

            // A name that is set and never read shows a typo, whatever a comment says.
            let switch = if twin.is_none() { flow.switch_of_symbol(symbol) } else { None };
            let finding = match switch {
                Some(Switch::UnreadFile) => continue,
                Some(switch) => switch.note(never_set(symbol, None, flow)),
                None => never_set(symbol, near, flow),
            };
            unset.push(NeverSet { symbol: position, finding, is_switched_off: switch.is_some() });
        } else if twin.is_some_and(|twin| twin.name == symbol.name) {
            paired.insert((symbol.kind, symbol.name));
        }
    }

    let unread =
        symbols.clone().filter(|it| is_unread(it) && !paired.contains(&(it.kind, it.name)));
    let unread = unread.filter_map(|symbol| {
        let near = sound.nearest(symbol, flow).filter(|it| is_typo(it, symbol));
        never_read(symbol, near, flow)
    });
    (unset, one_for_each_run(unread.collect()))
}

/// Values that are set line after line and never read were put there together, for later use.
fn one_for_each_run(mut unread: Vec<NeverRead>) -> Vec<Finding> {
    const SHORTEST_RUN: usize = 4;
    let continues = |a: &NeverRead, b: &NeverRead| {
        let are_notes = [a, b].iter().all(|it| it.finding.severity == Severity::Note);
        are_notes && a.step.is_some_and(|step| b.step == Some(step + 1))
    };
    unread.sort_by_key(|it| it.step);

    let mut findings = Vec::new();
    for run in unread.chunk_by(continues) {
        if run.len() < SHORTEST_RUN {
            findings.extend(run.iter().map(|it| it.finding.clone()));
            continue;
        }

        let mut first = run[0].finding.clone();
        first.message += &format!(", like the {} below it", run.len() - 1);
        findings.push(first.related(run[run.len() - 1].finding.at, "this is the last"));
    }
    findings
}

/// Names that differ by a number or by one of very few letters are a family, and no typo.
fn is_typo(a: &Symbol, b: &Symbol) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let (a, b) = (letters(a.name), letters(b.name));
    let allowed = if a.len().min(b.len()) >= 10 { 2 } else { 1 };
    a != b && a.len().max(b.len()) > 4 && strsim::osa_distance(&a, &b) <= allowed
}

/// Symbols, to be found by a spelling that is near theirs.
struct SymbolSuggester<'s, 'p> {
    by_kind: HashMap<&'static str, Suggester<'p>>,
    /// How many of them are flags.
    flags: usize,
    by_name: HashMap<(&'static str, &'p str), &'s Symbol<'p>>,
}

impl<'s, 'p> SymbolSuggester<'s, 'p> {
    fn new(symbols: impl Iterator<Item = &'s Symbol<'p>>, flow: &Flow) -> Self {
        let by_name: HashMap<_, _> = symbols.map(|it| ((it.kind, it.name), it)).collect();
        let kinds: HashSet<_> = by_name.keys().map(|(kind, _)| *kind).collect();
        let suggester = |kind| {
            let names = by_name.keys().filter(|it| it.0 == kind).map(|it| it.1);
            (kind, Suggester::new(names))
        };
        let flags = by_name.keys().filter(|(kind, _)| flow.symbols.is_flag(kind)).count();
        Self { by_kind: kinds.into_iter().map(suggester).collect(), flags, by_name }
    }

    fn nearest(&self, symbol: &Symbol, flow: &Flow) -> Option<&'s Symbol<'p>> {
        let named = |name: &str| self.by_name.get(&(symbol.kind, name)).copied();
        if !flow.symbols.is_flag(symbol.kind) {
            let name = self.by_kind.get(symbol.kind)?.nearest(symbol.name)?;
            return self.by_name.get(&(symbol.kind, name)).copied();
        }
        // Every number is near many others, so one in another file counts only if it is one of few.
        const FEW: usize = 3;
        let is_one_of_few = |it: &Symbol| it.reads.is_empty() && self.flags <= FEW;
        let read = *in_order(&symbol.reads, flow).first()?;
        let script = |place: &UseSite| place.step.map(|step| flow.steps.owner(step));
        let is_beside = |it: &Symbol, set: &UseSite| {
            set.at.file == read.at.file && (it.reads.is_empty() || script(set) == script(&read))
        };
        let near: Vec<_> = typos_of_number(symbol.name).filter_map(|it| named(&it)).collect();
        let in_file = near.iter().find(|it| it.sets.iter().any(|set| is_beside(it, set)));
        in_file.or(near.first().filter(|it| is_one_of_few(it))).copied()
    }
}

/// The numbers that differ from `number` by one digit, or by two that have changed places.
fn typos_of_number(number: &str) -> impl Iterator<Item = String> {
    let digits: Vec<_> = number.chars().take(10).collect();
    let mut typos = Vec::new();
    for at in 0..=digits.len() {
        let (before, after) = digits.split_at(at);
        let rest = after.get(1..).unwrap_or_default();
        for digit in '0'..='9' {
            typos.extend([[before, &[digit], rest].concat(), [before, &[digit], after].concat()]);
        }
        typos.push([before, rest].concat());
        if let [first, second, rest @ ..] = after {
            typos.push([before, &[*second, *first], rest].concat());
        }
    }
    typos.sort();
    typos.dedup();
    typos.into_iter().map(String::from_iter)
}

/// Each place once, with the live ones first.
fn in_order(places: &[UseSite], flow: &Flow) -> Vec<UseSite> {
    let mut places = places.to_vec();
    places.sort_by_key(|place| (place.at, !flow.is_live(place)));
    places.dedup_by_key(|place| place.at);
    places.sort_by_key(|place| (!flow.is_live(place), place.step.is_none()));
    places
}

fn never_set(symbol: &Symbol, near: Option<&Symbol>, flow: &Flow) -> Finding {
    let reads = in_order(&symbol.reads, flow);
    let (name, verbs) = (flow.symbol_name(symbol), flow.verbs(symbol));
    let message = format!("{name} is {}, and nothing {} it", verbs.is_read, verbs.sets);
    let mut finding =
        NEVER_SET.at(reads[0].at, message).hint(CascadeHint::Unset(symbol.name.into()));
    if let Some(near) = near {
        let mut label = format!("{} is {} here", flow.symbol_name(near), verbs.is_set);
        if near.reads.is_empty() {
            label += &format!(", and never {}", verbs.is_read);
        }
        finding =
            finding.suggest(Some(&shown(flow.as_typed(near)))).related(near.sets[0].at, label);
    } else {
        let condition = format!("if the game itself {} it,", verbs.sets);
        finding = finding.unless_listed(&condition, symbol.kind, flow.as_typed(symbol));
    }
    let others = reads[1..].iter().map(|read| read.at);
    finding = finding.once_for(&format!("{} {}", symbol.kind, symbol.name), others);
    flow.with_computed_setter(finding, symbol)
}

fn never_read(symbol: &Symbol, near: Option<&Symbol>, flow: &Flow) -> Option<NeverRead> {
    let sets = in_order(&symbol.sets, flow);
    let is_uncertain = symbol.owner.is_some_and(|it| flow.steps.scripts[it as usize].is_uncertain);
    if symbol.is_shown || is_uncertain || !flow.is_live(&sets[0]) {
        return None;
    }
    let (name, verbs) = (flow.symbol_name(symbol), flow.verbs(symbol));
    let message = if symbol.is_global {
        format!("nothing reads the global `{}`", shown(symbol.name))
    } else {
        format!("{name} is {}, and never {}", verbs.is_set, verbs.is_read)
    };
    let mut finding = NEVER_READ.at(sets[0].at, message).unless_named(symbol.name);
    // A local of another script cannot have been meant.
    if let Some(near) = near
        && (near.owner.is_none() || near.owner == symbol.owner)
        && !symbol.is_global
    {
        let label = format!("{} is {} here", flow.symbol_name(near), verbs.is_read);
        finding = finding.severity(Severity::Warning).suggest(Some(&shown(flow.as_typed(near))));
        finding = finding.related(near.reads[0].at, label);
    }
    let others = sets[1..].iter().map(|set| set.at);
    let finding = finding.once_for(&format!("{} {}", symbol.kind, symbol.name), others);
    Some(NeverRead { step: sets[0].step, finding })
}
