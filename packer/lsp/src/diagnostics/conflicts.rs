//! Where the open mods of one game undo each other's changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_analysis::together::{self, Member};
use modpacker_analysis::{Analysis, Finding};

use crate::mods::Mods;

/// The mods load in the order of their folders. Each list has places that lead from its mod.
pub(super) fn between(mods: &Mods) -> Vec<(&Analysis, Vec<Finding>)> {
    let mut by_game = BTreeMap::<_, Vec<_>>::new();
    for analysis in mods.values().filter_map(|open| open.analysis.as_ref()) {
        if let Some(game) = analysis.layers_below().first() {
            by_game.entry(game.name()).or_default().push(analysis);
        }
    }

    let mut all = Vec::new();
    for mods in by_game.into_values().filter(|mods| mods.len() > 1) {
        // A mod that cannot be loaded has findings of its own.
        let loadable = |it: &'_ Arc<Analysis>| Member::of_folder(Arc::clone(it)).ok();
        let members = mods.into_iter().filter_map(|it| Some((it, loadable(it)?)));
        let (mods, members): (Vec<_>, Vec<_>) = members.unzip();

        let mut found = vec![Vec::new(); mods.len()];
        for (position, conflict) in together::conflicts(&members).into_iter().flatten() {
            found[position].push(conflict);
        }
        for (analysis, conflicts) in mods.into_iter().zip(found) {
            // Its config may allow the rule, or deny it.
            let mut verdict = analysis.summary.verdict.clone();
            verdict.start_again();
            verdict.report(conflicts);
            let marks = verdict.findings.iter().flat_map(|it| in_each_mod(it, analysis));
            all.push((&**analysis, marks.collect()));
        }
    }
    all
}

/// A conflict is reported in the `last` mod, but the other authors want to see it too.
fn in_each_mod(conflict: &Finding, last: &Analysis) -> Vec<Finding> {
    let label = format!("`{}` has it here", last.summary.name);
    let others = conflict.related.iter().map(|(at, _)| Finding {
        at: at.clone(),
        related: vec![(conflict.at.clone(), label.clone())],
        ..conflict.clone()
    });
    others.chain([conflict.clone()]).collect()
}
