//! Renames in a game file, which then says what the old name was, so that older mods still load.

use modpacker_core::rules::OLD_NAME;
use modpacker_core::schema::{Modding, Severity};
use modpacker_core::{Source, shown};
use modpacker_tables::{Renaming, TextEdits, follow_file, follow_id, follow_rename, rename};

use super::compare::{causes, new_finding};
use super::{IN_WORKBOOK, Rename, dry_run};
use crate::edits::{self, Edited};
use crate::kind::Kind;
use crate::{Analysis, Error, Place, Workspace};

/// Of the times that a game file is loaded, to find one more rule that has the old name.
const MAX_PASSES: usize = 100;

fn refusal(old: &str, new: &str, why: &str) -> Error {
    Error::Input(format!("will not rename `{}` to `{}`: {why}", shown(old), shown(new)))
}

/// If the folder is a game's: lists an old id under its table's `renamed`, if that takes mods, and
/// follows an id or a file that the game file names.
pub(super) fn follow_in_game_file(
    workspace: &Workspace,
    analysis: &Analysis,
    kind: Kind,
    plan: &mut Rename,
) -> Result<(), Error> {
    let summary = &analysis.summary;
    let Some((source, path)) = &summary.game_file else { return Ok(()) };
    if summary.needs().changes || !source.starts_with(&summary.root) {
        return Ok(());
    }

    let mut file = Edited::unchanged(workspace.vfs(), source, path)?;
    let text = Source::decode(&file.before);
    let mut edits = TextEdits::new();
    let table = kind.table.and_then(|(_, table)| table.source.as_ref());
    if table.is_some_and(|it| it.mods != Modding::None) {
        let what = Renaming::Id { table: kind.name, old: &plan.old };
        (_, edits) = rename(&text.text, what, &plan.new)
            .map_err(|why| refusal(&plan.old, &plan.new, &why))?;
    }
    if let Some(game_file) = summary.schema().and_then(|schema| schema.game_file.as_ref()) {
        edits.extend(follow_id(game_file, kind.name, &plan.old, &plan.new));
    }
    if let Some((from, to)) = &plan.moved_in_mod {
        edits.extend(follow_file(&text.text, from, to));
    }
    if edits.is_empty() {
        return Ok(());
    }

    file.edit(&edits);
    plan.edited.push(file);
    plan.edits
        .extend(edits.into_iter().map(|(range, new)| (Place::within(path, &text, range), new)));
    Ok(())
}

/// Renames a table, a field, a variant or a choice's word. `analysis` must be the latest of
/// `workspace`, which is left as it was.
pub fn plan_in_game_file(
    workspace: &mut Workspace,
    analysis: &Analysis,
    what: Renaming,
    new: &str,
    force: bool,
) -> Result<Rename, Error> {
    let (Renaming::Table(named) | Renaming::Path(named) | Renaming::Id { old: named, .. }) = what;
    let refusal = |why: String| refusal(named, new, &why);
    let Some((source, path)) = &analysis.summary.game_file else {
        return Err(refusal(
            "only a game's own folder, which has its game file, can do that".into(),
        ));
    };

    let mut file = Edited::unchanged(workspace.vfs(), source, path)?;
    let text = |file: &Edited| Source::decode(&file.after).text;
    let (old, mut edits) = rename(&text(&file), what, new).map_err(refusal)?;
    check_names(analysis, named, &old, new).map_err(refusal)?;
    for _ in 0..MAX_PASSES {
        file.edit(&edits);
        edits = follow_rename(&text(&file), &old, new, &analysis.summary.games).map_err(refusal)?;
        if edits.is_empty() {
            break;
        }
    }

    // The tables are read under the old name now, with a fix for each place that has it.
    let mut plan = Rename { old, new: new.into(), edited: vec![file], ..Rename::default() };
    let between = dry_run(workspace, analysis, &plan)?;
    let findings = between.summary.verdict.findings.iter().filter(|it| *it.rule == OLD_NAME);
    let is_ours = |fix: &&modpacker_core::Fix<Place>| fix.text == new;
    let fixes = findings.filter_map(|it| it.fix.as_deref()).filter(is_ours);
    plan.edited
        .extend(edits::apply(&between.summary, fixes.map(|fix| (&fix.at, fix.text.as_str())))?);

    let after = dry_run(workspace, analysis, &plan)?;
    if let Some(finding) = new_finding(analysis, &after, |it| *it.rule != OLD_NAME)
        && (!force || finding.severity == Severity::Error)
    {
        return Err(refusal(causes(finding)));
    }
    if after.records().len() != analysis.records().len() {
        return Err(refusal("other records would be read".into()));
    }

    for finding in after.summary.verdict.findings.iter().filter(|it| *it.rule == OLD_NAME) {
        let why = if finding.at.cell.is_some() {
            IN_WORKBOOK
        } else {
            "it has an earlier name, which is still read"
        };
        plan.left.push((finding.at.clone(), why));
    }
    Ok(plan)
}

fn check_names(analysis: &Analysis, path: &str, old: &str, new: &str) -> Result<(), String> {
    if old == new {
        return Err("it has that name already".into());
    }

    let table = path
        .strip_suffix(old)
        .and_then(|it| analysis.summary.schema()?.tables.get(it.strip_suffix('.')?));
    if table
        .and_then(|it| it.source.as_ref())
        .is_some_and(|it| it.is_about_record(old) || it.is_about_record(new))
    {
        return Err("that key also says where a record belongs, or what it changes".into());
    }
    Ok(())
}
