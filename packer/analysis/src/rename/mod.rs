//! Works out a rename: every use of a name, and no other byte.

mod allowed;
mod companions;
mod compare;
mod game_file;
mod maps;
mod respell;
mod uses;

use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::index::{COOKIES, FILES, VARIABLES};
use modpacker_core::{Spelling, fold, shown};
use modpacker_format::ModPath;
use modpacker_format::internal::parent_folders;

use self::allowed::check_names;
pub use self::companions::Companion;
use self::companions::CompanionRename;
use self::compare::{compare, finds_as_much};
pub use self::game_file::plan_in_game_file;
use self::maps::Links;
use self::uses::{IN_WORKBOOK, UseEdits};
use crate::edits::{self, Edited};
use crate::junk::CONFIG;
use crate::kind::Kind;
use crate::symbols::Use;
use crate::{Analysis, Error, Place, Workspace};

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
    /// The new name stands here already, where it has meant nothing so far.
    pub adopted: Vec<Place>,
    pub companions: Vec<Companion>,
    /// Saved games hold such names.
    pub is_saved: bool,
}

impl Rename {
    /// `uses` are those of the old name. The error says why one of `followers` cannot follow.
    fn take_along(
        &mut self,
        followers: &[CompanionRename],
        analysis: &Analysis,
        uses: &[Use],
        force: bool,
    ) -> Result<(), String> {
        const STAYS: &str = "this keeps its name, so the game no longer finds it for the new id";
        for follower in followers {
            match follower.respelt(analysis, uses) {
                Ok(respelt) => {
                    self.edits.extend(respelt.edits);
                    self.companions.push(follower.companion());
                }
                Err(_) if force => self.left.extend(follower.place(analysis).map(|at| (at, STAYS))),
                Err(why) => return Err(why),
            }
        }
        Ok(())
    }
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
    analysis.summary.refuse_unfinished_change()?;

    let id = analysis.identify(kind, old)?;
    let new = kind.normalize(new);
    let will_not = format!("will not rename {} `{}` to `{}`", kind.noun, shown(&id), shown(&new));
    let refusal = |why: String| Error::Input(format!("{will_not}: {why}"));
    let needs_force =
        |why: String, effect| Error::NeedsForce { refusal: format!("{will_not}: {why}"), effect };
    let leaves_some = |why| needs_force(why, "renames the rest");
    check_names(analysis, kind, &id, &new).map_err(refusal)?;
    let moved_in_mod = moved_file(analysis, kind, &id, &new);
    let moved = moved_in_mod.as_ref().map(|(from, to)| destination(workspace, analysis, from, to));
    let moved = moved.transpose().map_err(refusal)?;

    // Where the game ignores letter case the id has lost it, and `old` may have it as it is typed.
    let typed = if kind.name != FILES && fold(old) == id { old } else { &id };
    let uses = analysis.uses(kind, &id);
    let in_text = uses.get(usize::from(moved.is_some())..).unwrap_or_default();
    let links = if kind.name == FILES { Links::of(analysis, &id, &new) } else { Links::default() };
    let is_plain = |it: &&Use| !links.places.contains(&it.span) && !is_in_game_file(analysis, it);
    let others = Vec::from_iter(in_text.iter().filter(is_plain).cloned());
    let UseEdits { mut edits, mut left } = UseEdits::of(analysis, kind, &others, typed, &new);
    edits.extend(links.edits);
    for used in analysis.occurrences_of(kind) {
        if matches!(used.spelling, Spelling::Range(..)) && used.names(&id) != used.names(&new) {
            let why = "a range includes one of the two ids but not the other";
            left.push((analysis.place(used.span), why));
        }
    }
    left.dedup();
    if !force {
        let cells = left.iter().filter(|(at, _)| at.cell.is_some());
        let cells = Vec::from_iter(cells.map(|(at, _)| at.brief())).join(", ");
        if !cells.is_empty() {
            return Err(leaves_some(format!("{IN_WORKBOOK}. Its cells are {cells}")));
        }
        if let Some((at, why)) = left.first() {
            let why = format!("{why} ({})", at.brief());
            return Err(match companions::leader_of(analysis, &uses) {
                Some(advice) => refusal(format!("{why}; {advice}")),
                None => leaves_some(why),
            });
        }
    }

    if analysis.summary.config.heroes.values().any(|hero| hero.has(kind.name, &id)) {
        left.push((Place::file(CONFIG), "one of its `[heroes]` has the old name: change it there"));
    }

    let edited = apply(analysis, &edits)?;
    let adopted = analysis.uses(kind, &new).into_iter().filter(is_written);
    let adopted = adopted.map(|used| analysis.place(used.span)).collect();
    let computed = analysis.computed_uses(kind, Some(&id));
    let computed = computed.iter().map(|used| analysis.place(used.span)).collect();
    let is_declared = || analysis.definition(kind, &id).is_some() || kind.name != VARIABLES;
    let has_saved_ids = kind.table.is_some_and(|(_, table)| table.saved) && !kind.is_titled();
    let is_saved = kind.name == COOKIES || has_saved_ids && is_declared();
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
        adopted,
        companions: Vec::new(),
        is_saved,
    };

    let derived = companions::derived(analysis, kind, &id);
    if !derived.is_empty() {
        let alone = dry_run(workspace, analysis, &rename)?;
        let changed = companions::derived(&alone, kind, &new);
        let followers = companions::followers(analysis, &derived, &changed);
        rename.take_along(&followers, analysis, &uses, force).map_err(leaves_some)?;
        rename.edited = apply(analysis, &rename.edits)?;
    }

    game_file::follow_in_game_file(workspace, analysis, kind, &mut rename)?;
    let after = dry_run(workspace, analysis, &rename)?;
    compare(analysis, &after, kind, &rename, force).map_err(refusal)?;
    if !force && !finds_as_much(analysis, &after) {
        let why = "the game finds something else by this name, such as a file";
        return Err(needs_force(why.into(), "renames it anyway"));
    }
    Ok(rename)
}

fn apply(analysis: &Analysis, edits: &[(Place, String)]) -> Result<Vec<Edited>, Error> {
    edits::apply(&analysis.summary, edits.iter().map(|(at, text)| (at, text.as_str())))
}

/// A game file is no file of the mod, so a use in one of its defaults or rules has no place of its own.
fn is_in_game_file(analysis: &Analysis, used: &Use) -> bool {
    analysis.summary.game_file.is_some() && used.span.range().is_none() && used.owner.is_none()
}

fn is_written(used: &Use) -> bool {
    used.spelling == Spelling::Written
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
    let mut folders = parent_folders(new).map(|folder| root.join(folder));
    if folders.any(|folder| vfs.is_link(&folder) || vfs.is_file(&folder)) {
        return Err("the new path needs a folder where there is a file or a link".into());
    }
    Ok((source.clone(), target))
}

/// The mod as it would be afterwards.
fn dry_run(
    workspace: &mut Workspace,
    before: &Analysis,
    rename: &Rename,
) -> Result<Arc<Analysis>, Error> {
    let mut moved = None;
    let file = rename.moved_in_mod.as_ref().and_then(|(path, _)| before.summary.file(path));
    if let Some(((from, to), file)) = rename.moved.as_ref().zip(file) {
        let bytes = match rename.edited.iter().find(|edited| edited.source == *from) {
            Some(edited) => edited.after.clone(),
            None => file.read()?,
        };
        moved = Some((from, to, bytes));
    }
    workspace.analyze_with(|vfs| {
        for edited in &rename.edited {
            vfs.insert(&edited.source, &edited.after);
        }
        if let Some((from, to, bytes)) = &moved {
            vfs.hide(from);
            vfs.insert(to, bytes);
        }
    })
}
