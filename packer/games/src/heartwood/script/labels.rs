//! Labels must be used, be unique and exist: the game's compiler insists on all three.

use foldhash::{HashMap, HashSet};
use modpacker_core::index::LABELS;
use modpacker_core::schema::{Role, Severity};
use modpacker_core::spelling::miscased;
use modpacker_core::{Findings, Occurrence, Reading, Span, Spelling, Suggester, shown};

use super::constants::{Constant, Constants};
use super::facts::{Facts, IdSource, Label, Named, Script};
use super::tree::{self, ExprKind, Statement, StatementKind};
use crate::heartwood::rules::{REPEATED_EVENT_LABEL, UNKNOWN_EVENT_LABEL, UNUSED_EVENT_LABEL};

/// Notes the labels and the jumps in `body`, and gives them for the index.
pub(super) fn note(body: &[Statement], facts: &mut Facts) -> Vec<Occurrence> {
    tree::visit(body, &mut |statement| match &statement.kind {
        StatementKind::Label(name) => {
            let named = Named::new(name.text, name.span);
            facts.labels.push(Label { named, is_mentioned: false });
        }
        StatementKind::Jump(target) => facts.jumps.extend(IdSource::all_in(target)),
        StatementKind::Instruction { name: "add_ee", args, .. } => {
            facts.jumps.extend(args.get(1).into_iter().flat_map(IdSource::all_in))
        }
        _ => {}
    });
    if !facts.labels.is_empty() {
        let mut mentioned = HashSet::default();
        tree::visit_expressions(body, &mut |expr| {
            mentioned.extend(match &expr.kind {
                ExprKind::Text(name) => Some(name.as_str()),
                ExprKind::Variable(name) => Some(*name),
                _ => None,
            });
        });
        for label in &mut facts.labels {
            label.is_mentioned = mentioned.contains(label.named.name.as_str());
        }
    }

    let occurrence =
        |named: &Named, role| Occurrence::new(LABELS, named.name.clone(), named.at, role);
    let jumps = facts.jumps.iter().filter_map(|jump| match jump {
        IdSource::Id(named) => Some(occurrence(named, Role::Goto)),
        IdSource::Computed(named) => Some(occurrence(named, Role::Goto).spelt(Spelling::Computed)),
        IdSource::Constant(_) => None,
    });
    facts.labels.iter().map(|label| occurrence(&label.named, Role::Defines)).chain(jumps).collect()
}

/// What the other events say of labels.
#[derive(Default)]
struct Elsewhere<'a> {
    /// Each label of the mod, with the first event that has it.
    labels: HashMap<&'a str, (&'a str, Span)>,
    /// Labels that some event jumps to without having them.
    borrowed: HashSet<&'a str>,
}

pub(super) fn check(scripts: &[Script], constants: &Constants, reading: &mut Reading) {
    let scripts = Script::with_facts(scripts)
        .filter(|(_, facts)| !facts.labels.is_empty() || !facts.jumps.is_empty());
    let mut elsewhere = Elsewhere::default();
    for (script, facts) in scripts.clone() {
        let own: HashSet<_> = facts.labels.iter().map(|label| label.named.name.as_str()).collect();
        let jumps = constants.ids(&facts.jumps).0.into_iter().map(|(name, _)| name);
        elsewhere.borrowed.extend(jumps.filter(|name| !own.contains(name)));
        for Label { named, .. } in &facts.labels {
            let event = reading.stored[script.record as usize].id.as_str();
            elsewhere.labels.entry(&named.name).or_insert((event, named.at));
        }
    }

    for (script, facts) in scripts {
        check_event(facts, constants, &elsewhere, &mut reading.findings);
        for jump in &facts.jumps {
            let IdSource::Constant(Named { name, at }) = jump else { continue };
            for (label, written) in constants.get(name).and_then(Constant::ids).unwrap_or_default()
            {
                let used =
                    Occurrence::new(LABELS, label, *at, Role::Goto).spelt(Spelling::Indirect);
                reading.occurrences.push(Occurrence { owner: Some(script.record), ..used });
                if let Some(at) = written {
                    reading.occurrences.push(Occurrence::new(LABELS, label, at, Role::Mentions));
                }
            }
        }
    }
}

fn check_event(
    facts: &Facts,
    constants: &Constants,
    elsewhere: &Elsewhere,
    findings: &mut Findings,
) {
    let mut defined: HashMap<&str, &Label> = HashMap::default();
    for label in &facts.labels {
        let Named { name, at } = &label.named;
        let first = defined.entry(name).or_insert(label).named.at;
        if first != *at {
            let message = format!("this event has the label `{}` twice", shown(name));
            findings.push(REPEATED_EVENT_LABEL.at(*at, message).related(first, "first here"));
        }
    }

    let (jumps, are_all) = constants.ids(&facts.jumps);
    let unclear: HashSet<_> = facts.unclear.iter().map(|name| name.as_str()).collect();
    let mut used: HashSet<_> = jumps.iter().map(|(name, _)| *name).collect();
    // The places at which a label's name is written out, and not given by a constant.
    let mut typed = HashSet::default();
    for jump in &facts.jumps {
        if let IdSource::Id(named) = jump {
            typed.insert(named.at);
        }
    }

    let mut suggester = None;
    for (name, at) in
        jumps.into_iter().filter(|(name, _)| !defined.contains_key(name) && !unclear.contains(name))
    {
        let meant = suggester
            .get_or_insert_with(|| Suggester::new(defined.keys().copied()))
            .nearest(name.trim_start_matches('@'));
        used.extend(meant);
        let finding = UNKNOWN_EVENT_LABEL
            .at(at, format!("this event has no label `{}`", shown(name)))
            .unless_named_in_record(name);
        findings.push(match (meant, elsewhere.labels.get(name)) {
            (Some(meant), _) if meant.eq_ignore_ascii_case(name) => miscased(name, meant, at),
            (Some(meant), _) if name.strip_prefix('@') == Some(meant) && typed.contains(&at) => {
                finding.help(format!("write `{meant}`, without the `@`")).fix(at, meant)
            }
            (_, Some((event, there))) => (finding.severity(Severity::Warning).suggest(meant))
                .related(*there, format!("the event `{event}` has it"))
                .help("a jump stays within its event: use `goto` to continue in another"),
            _ => finding.suggest(meant),
        });
    }

    // A jump through a constant that we cannot see into may lead anywhere.
    if !are_all {
        return;
    }
    for (name, label) in defined {
        if !used.contains(name) && !unclear.contains(name) && !elsewhere.borrowed.contains(name) {
            let finding = UNUSED_EVENT_LABEL
                .at(label.named.at, format!("nothing jumps to the label `{}`", shown(name)))
                .help("the game refuses an unused label: remove it, or add the `jump`")
                .unless_named_in_record(name);
            // The guide does not say how the game's compiler tells a use, so any mention softens this.
            findings.push(if label.is_mentioned {
                finding.severity(Severity::Warning)
            } else {
                finding
            });
        }
    }
}
