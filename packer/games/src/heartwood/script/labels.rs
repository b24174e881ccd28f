//! Labels must be used, be unique and exist: the game's compiler insists on all three.

use std::collections::{HashMap, HashSet};

use modpacker_schemas::Severity;

use super::Constants;
use super::tree::{self, ExprKind, Kind, Unit};
use crate::heartwood::rules::{REPEATED_EVENT_LABEL, UNKNOWN_EVENT_LABEL, UNUSED_EVENT_LABEL};
use crate::shared::spelling::miscased;
use crate::shared::{Findings, Piece, Span, Suggester, shown};

/// The labels and jumps of one event.
#[derive(Default)]
struct Local<'s> {
    labels: Vec<Piece<'s>>,
    jumps: Vec<(&'s str, Span)>,
    /// A jump may lead anywhere, since it goes through a constant that we cannot see into.
    open_ended: bool,
}

pub(super) struct Labels<'s> {
    constants: &'s Constants,
    /// Each label of the mod, with the first event that has it.
    anywhere: HashMap<&'s str, (&'s str, Span)>,
    /// Labels that some event jumps to without having them.
    borrowed: HashSet<&'s str>,
}

impl<'s> Labels<'s> {
    pub(super) fn of(units: &'s [Unit], constants: &'s Constants) -> Self {
        let mut all = Self { constants, anywhere: HashMap::new(), borrowed: HashSet::new() };
        for unit in units {
            let Local { labels, jumps, .. } = all.local(unit);
            let own: HashSet<_> = labels.iter().map(|label| label.text).collect();
            all.borrowed
                .extend(jumps.iter().map(|(name, _)| *name).filter(|name| !own.contains(name)));
            for label in labels {
                all.anywhere.entry(label.text).or_insert((&unit.record.id, label.span));
            }
        }
        all
    }

    fn local<'u>(&self, unit: &'u Unit) -> Local<'u>
    where
        's: 'u,
    {
        let mut local = Local::default();
        tree::visit(&unit.body, &mut |statement| {
            let target = match &statement.kind {
                Kind::Label(name) => return local.labels.push(*name),
                Kind::Jump(target) => Some(target),
                Kind::Instruction { name: "add_ee", args, .. } => args.get(1),
                _ => None,
            };
            if let Some(target) = target {
                local.open_ended |=
                    !self.constants.ids(target, &mut |name, at| local.jumps.push((name, at.span)));
            }
        });
        local
    }

    pub(super) fn check(&self, unit: &Unit, findings: &mut Findings) {
        let Local { labels, jumps, open_ended } = self.local(unit);
        if labels.is_empty() && jumps.is_empty() {
            return;
        }
        let mut defined: HashMap<&str, Span> = HashMap::new();
        for label in labels {
            let first = *defined.entry(label.text).or_insert(label.span);
            if first != label.span {
                let message = format!("this event has the label `{}` twice", shown(label.text));
                findings.push(
                    REPEATED_EVENT_LABEL.at(label.span, message).related(first, "first here"),
                );
            }
        }
        let unclear: HashSet<_> = tree::unclear_names(&unit.body).into_iter().collect();
        let mut used: HashSet<_> = jumps.iter().map(|(name, _)| *name).collect();
        let mut suggester = None;
        for (name, at) in jumps
            .into_iter()
            .filter(|(name, _)| !defined.contains_key(name) && !unclear.contains(name))
        {
            let meant = suggester
                .get_or_insert_with(|| Suggester::new(defined.keys().copied()))
                .nearest(name.trim_start_matches('@'));
            used.extend(meant);
            let finding =
                UNKNOWN_EVENT_LABEL.at(at, format!("this event has no label `{}`", shown(name)));
            findings.push(match (meant, self.anywhere.get(name)) {
                (Some(meant), _) if meant.eq_ignore_ascii_case(name) => miscased(name, meant, at),
                (_, Some((event, there))) => (finding.severity(Severity::Warning).suggest(meant))
                    .related(*there, format!("the event `{event}` has it"))
                    .help("a jump stays within its event: use `goto` to go on in another"),
                _ => finding.suggest(meant),
            });
        }
        defined.retain(|name, _| {
            !open_ended
                && !used.contains(name)
                && !unclear.contains(name)
                && !self.borrowed.contains(name)
        });
        if defined.is_empty() {
            return;
        }
        // The guide does not say how the game's compiler tells a use, so any mention softens this.
        let mut mentioned = HashSet::new();
        tree::visit_expressions(&unit.body, &mut |expr| match &expr.kind {
            ExprKind::Text(name) => drop(mentioned.insert(name.as_str())),
            ExprKind::Variable(name) => drop(mentioned.insert(name)),
            _ => {}
        });
        findings.extend(defined.into_iter().map(|(name, at)| {
            let finding =
                UNUSED_EVENT_LABEL.at(at, format!("nothing jumps to the label `{}`", shown(name)));
            let finding =
                finding.help("the game refuses an unused label: remove it, or add the `jump`");
            if mentioned.contains(name) { finding.severity(Severity::Warning) } else { finding }
        }));
    }
}
