//! Works out a rename: every use of a name, and no other byte.

mod compare;
mod game_file;
mod respell;

use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::index::{COOKIES, FILES, VARIABLES};
use modpacker_core::{Spelling, a, fold, shown};
use modpacker_format::ModPath;

use self::compare::compare;
pub use self::game_file::plan_in_game_file;
use crate::edits::{self, Edited};
use crate::rules::UNFINISHED_CHANGE;
use crate::symbols::{Kind, Use};
use crate::{Analysis, Error, Place, Workspace};

const IN_WORKBOOK: &str = "it is in a workbook, and modpacker never rewrites workbooks";

/// Nothing of it is written yet.
#[derive(Default)]
pub struct Rename {
    pub old: String,
    pub new: String,
    /// Each place that changes, with its new text.
    pub edits: Vec<(Place, String)>,
    pub edited: Vec<Edited>,
    /// For a file, or a record that has its file's name: where that stands, and where it goes.
    pub moved: Option<(PathBuf, PathBuf)>,
    /// The same from the mod's folder.
    pub moved_in_mod: Option<(String, String)>,
    /// The uses that `force` leaves as they are, each with why it cannot be changed.
    pub left: Vec<(Place, &'static str)>,
    /// Scripts compute a name here that could be the old one.
    pub computed: Vec<Place>,
    /// The old name stands here too, and may mean something else.
    pub possible: Vec<Place>,
    /// Saved games hold such names.
    pub is_saved: bool,
}

/// `analysis` must be the latest of `workspace`, which is left as it was. The result is tried out
/// there first, so whatever the game forbids is refused without a list of it here.
pub fn plan_rename(
    workspace: &mut Workspace,
    analysis: &Analysis,
    kind: Kind,
    old: &str,
    new: &str,
    force: bool,
) -> Result<Rename, Error> {
    let findings = &analysis.summary.verdict.findings;
    if let Some(unfinished) = findings.iter().find(|it| *it.rule == UNFINISHED_CHANGE) {
        return Err(Error::has_errors(&analysis.summary.folder, unfinished));
    }

    let id = analysis.identify(kind, old)?;
    let new = kind.normalize(new);
    let refusal = |why: String| {
        Error::Input(format!(
            "will not rename {} `{}` to `{}`: {why}",
            kind.noun,
            shown(&id),
            shown(&new)
        ))
    };
    check_names(analysis, kind, &id, &new).map_err(refusal)?;
    let moved_in_mod = moved_file(analysis, kind, &id, &new);
    let moved = moved_in_mod.as_ref().map(|(from, to)| destination(workspace, analysis, from, to));
    let moved = moved.transpose().map_err(refusal)?;

    // Where the game ignores letter case the id has lost it, and `old` may have it as it is typed.
    let typed = if kind.name != FILES && fold(old) == id { old } else { &id };
    let (mut edits, mut left) = (Vec::new(), Vec::new());
    for used in analysis.uses(kind, &id).iter().skip(usize::from(moved.is_some())) {
        match respelt(analysis, kind, used, typed, &new) {
            Ok(edit) => edits.extend(edit),
            Err(why) => left.push((analysis.place(used.span), why)),
        }
    }
    for range in
        analysis.occurrences_of(kind).filter(|it| matches!(it.spelling, Spelling::Range(..)))
    {
        if range.names(&id) != range.names(&new) {
            left.push((
                analysis.place(range.span),
                "a range includes one of the two ids but not the other",
            ));
        }
    }
    left.dedup();
    if !force && left.iter().any(|(at, _)| at.cell.is_some()) {
        let cells = left.iter().filter(|(at, _)| at.cell.is_some()).map(|(at, _)| at.brief());
        let cells = Vec::from_iter(cells).join(", ");
        return Err(refusal(format!(
            "{IN_WORKBOOK}. Its cells are {cells}; `--force` renames the rest"
        )));
    }
    if let Some((at, why)) = left.first().filter(|_| !force) {
        return Err(refusal(format!("{why} ({}); `--force` renames the rest", at.brief())));
    }

    let edited =
        edits::apply(&analysis.summary, edits.iter().map(|(at, text)| (at, text.as_str())))?;
    let computed = analysis
        .computed_uses(kind, Some(&id))
        .iter()
        .map(|used| analysis.place(used.span))
        .collect();
    let is_declared = || analysis.definition(kind, &id).is_some() || kind.name != VARIABLES;
    let is_saved =
        kind.name == COOKIES || kind.table.is_some_and(|(_, table)| table.saved) && is_declared();
    let mut rename = Rename {
        old: id.clone(),
        new: new.clone(),
        edits,
        edited,
        moved,
        moved_in_mod,
        left,
        computed,
        possible: analysis.possible_uses(kind, &id)?,
        is_saved,
    };
    game_file::note_old_id(workspace, analysis, kind, &mut rename)?;
    let after = try_out(workspace, analysis, &rename)?;
    compare(analysis, &after, kind, &rename, force).map_err(refusal)?;
    Ok(rename)
}

fn check_names(analysis: &Analysis, kind: Kind, old: &str, new: &str) -> Result<(), String> {
    if old == new {
        return Err("it has that name already".into());
    }
    if new.is_empty() || new.contains(char::is_control) {
        return Err("that is not a name".into());
    }
    let signs = analysis
        .summary
        .schema()
        .and_then(|schema| schema.settings.id_signs.as_ref())
        .filter(|_| kind.name != FILES);
    if let Some(odd) =
        signs.and_then(|signs| new.chars().find(|c| !c.is_alphanumeric() && !signs.contains(*c)))
    {
        return Err(format!("a name cannot contain `{odd}`"));
    }
    if let Some(limits) =
        kind.limits().filter(|limits| !new.parse::<i64>().is_ok_and(|id| limits.contains(&id)))
    {
        return Err(format!(
            "the id of {} is a number from {} to {}",
            a(kind.noun),
            limits.start(),
            limits.end()
        ));
    }
    if kind.table.is_some_and(|(_, table)| table.fixed_ids) {
        return Err(format!("you cannot choose the id of {}", a(kind.noun)));
    }
    let of_game = analysis
        .summary
        .schema()
        .and_then(|schema| schema.ids.get(kind.name))
        .map(|list| &list.ids);
    let reserved = kind.table.map(|(_, table)| &table.reserved);
    if let Some(id) = [of_game, reserved]
        .into_iter()
        .flatten()
        .flatten()
        .find(|id| [old, new].contains(&id.as_str()))
    {
        return Err(format!("the game itself gives `{id}` a meaning"));
    }
    if analysis.summary.needs().changes && analysis.model.changes.changes_earlier(kind.name, old) {
        return Err("it is the id of a record that this mod builds on".into());
    }
    if analysis.is_below(kind.name, new) {
        return Err(format!("`{}` is taken by a record that this mod builds on", shown(new)));
    }
    let folded = fold(new);
    match analysis.ids(kind).into_iter().find(|id| *id != old && fold(id) == folded) {
        Some(taken) => {
            let first = analysis.uses(kind, taken).into_iter().next();
            let place = first.map(|used| format!(" ({})", analysis.place(used.span).brief()));
            Err(format!("`{}` is taken{}", shown(taken), place.unwrap_or_default()))
        }
        None => Ok(()),
    }
}

/// The paths before and after, if the name is a file's.
fn moved_file(analysis: &Analysis, kind: Kind, old: &str, new: &str) -> Option<(String, String)> {
    if kind.name == FILES {
        return Some((old.into(), new.into()));
    }

    kind.table?.1.source.as_ref()?;
    let span = analysis.records()[analysis.definition(kind, old)?].span;
    let path = &analysis.file(span.file).path;
    let (stem, extension) = path.rsplit_once('.')?;
    let folder = stem.strip_suffix(old).filter(|it| it.is_empty() || it.ends_with('/'))?;
    let is_written = analysis.text(span).is_some_and(|text| !text.is_empty());
    if is_written { None } else { Some((path.to_string(), format!("{folder}{new}.{extension}"))) }
}

/// Where the file `old` stands, and where it would as `new`.
fn destination(
    workspace: &Workspace,
    analysis: &Analysis,
    old: &str,
    new: &str,
) -> Result<(PathBuf, PathBuf), String> {
    ModPath::new(new).map_err(|fault| fault.to_string())?;
    let root = &analysis.summary.root;
    let source = &analysis.summary.file(old).ok_or("the mod has no such file")?.source;
    if *source != root.join(old) {
        return Err("it comes from an include or a link".into());
    }
    let vfs = workspace.vfs();
    let target = root.join(new);
    // Where letter case is ignored, the file itself answers to its new name.
    if vfs.is_link(&target)
        || vfs.real_path(&target).is_ok_and(|found| found != *source || fold(old) != fold(new))
    {
        return Err("something that does not ship already has that path".into());
    }
    let mut folders = new.match_indices('/').map(|(end, _)| root.join(&new[..end]));
    if folders.any(|folder| vfs.is_link(&folder) || vfs.is_file(&folder)) {
        return Err("the new path needs a folder where there is a file or a link".into());
    }
    Ok((source.clone(), target))
}

/// The edit that one use needs, if any. The error says why it cannot be made.
fn respelt(
    analysis: &Analysis,
    kind: Kind,
    used: &Use,
    old: &str,
    new: &str,
) -> Result<Option<(Place, String)>, &'static str> {
    const DERIVED: &str = "the game computes the name from something else";
    match used.spelling {
        Spelling::Written
            if analysis.source(used.span.file).is_some_and(|it| !it.sheets.is_empty()) =>
        {
            return Err(IN_WORKBOOK);
        }
        Spelling::Written => {}
        Spelling::Binary => return Err("it is in a binary file"),
        Spelling::Derived => return Err(DERIVED),
        Spelling::Indirect | Spelling::Computed | Spelling::Range(..) | Spelling::Among(_) => {
            return Ok(None);
        }
    }
    let (text, range) = analysis.text(used.span).zip(used.span.range()).ok_or(DERIVED)?;
    let respelling = if kind.name == FILES {
        let user = &analysis.file(used.span.file).path;
        respell::path(text, user, old, new).ok_or("the game decides its folder or its extension")?
    } else if kind.is_numbered() {
        respell::number(text, old, new).ok_or(DERIVED)?
    } else {
        respell::name(text, old, new).ok_or(DERIVED)?
    };
    let (within, text) = respelling;
    Ok(Some((
        analysis.place(used.span.file.span(range.start + within.start..range.start + within.end)),
        text,
    )))
}

/// The mod as it would be afterwards.
fn try_out(
    workspace: &mut Workspace,
    before: &Analysis,
    rename: &Rename,
) -> Result<Arc<Analysis>, Error> {
    let mut moved = None;
    let file = rename.moved_in_mod.as_ref().and_then(|(path, _)| before.summary.file(path));
    if let Some(((from, to), file)) = rename.moved.as_ref().zip(file) {
        let edited = rename.edited.iter().find(|edited| edited.source == *from);
        moved = Some((
            from,
            to,
            edited.map_or_else(|| file.read(), |edited| Ok(edited.after.clone()))?,
        ));
    }
    workspace.trying(|vfs| {
        for edited in &rename.edited {
            vfs.insert(&edited.source, &edited.after);
        }
        if let Some((from, to, bytes)) = &moved {
            vfs.hide(from);
            vfs.insert(to, bytes);
        }
    })
}
