//! Works out what `add` writes. This chooses the ids and the files of art, and the game the text.

mod ids;
mod offers;
mod subjects;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

use modpacker_core::adding::{Addable, Addition, ModFile, Request};
use modpacker_core::{Content, Game, Piece, fold, loose, nearest, shown, singular, with_article};
use modpacker_format::{ModPath, Value};

pub use self::offers::{Offer, offers};
use self::subjects::Subjects;
use crate::edits::Edited;
use crate::{Analysis, Error, Finding, Place, Workspace};

/// Nothing of it is written yet.
#[derive(Default)]
pub struct Added {
    pub edited: Vec<Edited>,
    pub created: Vec<Created>,
    /// Each new record's noun and id, and where it will stand.
    pub records: Vec<(String, Place)>,
    /// The fields whose values only stand in for the modder's.
    pub to_fill: Vec<String>,
    /// What was passed over, and why.
    pub remarks: Vec<String>,
    /// The errors and the warnings that the mod will have, and does not have now.
    pub findings: Vec<Arc<Finding>>,
}

/// A file that does not exist yet.
pub struct Created {
    pub path: String,
    pub source: PathBuf,
    pub bytes: Vec<u8>,
}

/// `what` is an id, `next`, or the path of a file or a folder. `analysis` must be the latest of
/// `workspace`, which is left as it was. The result is tried out there first.
pub fn plan_addition(
    workspace: &mut Workspace,
    analysis: &Analysis,
    kind: &str,
    what: &str,
) -> Result<Added, Error> {
    let summary = &analysis.summary;
    let game = summary.game.as_deref().ok_or_else(|| summary.not_a_mod())?;
    summary.refuse_unfinished_change()?;

    let kind = kind_named(kind, game)?;
    let refusal = |why: String| {
        let noun = with_article(&kind.table.noun);
        Error::Input(format!("will not add {noun} for `{}`: {why}", shown(what)))
    };
    let subjects = Subjects::typed(what, kind, analysis, workspace.vfs()).map_err(refusal)?;
    let addition = write(kind, subjects, game, analysis).map_err(refusal)?;
    trial::dry_run(addition, kind, workspace, analysis)?.map_err(refusal)
}

/// `word` is one of the game's own, a table's name or noun, or the first word of that noun.
fn kind_named<'g>(word: &str, game: &'g dyn Game) -> Result<Addable<'g>, Error> {
    let (all, title) = (game.addable(), &game.schema().settings.title);
    let names = |kind: &Addable<'g>| [kind.word, kind.table.name, &kind.table.noun];
    let is = |name: &str| loose(name) == loose(word);
    let is_nearly = |name: &str| {
        let first_word = name.split(' ').next().unwrap_or_default();
        is(&singular(name)) || [name, first_word].iter().any(|it| is(it) || is(&format!("{it}s")))
    };
    let exactly = all.iter().find(|kind| names(kind).into_iter().any(is));
    let nearly = || all.iter().find(|kind| names(kind).into_iter().any(is_nearly));
    if let Some(kind) = exactly.or_else(nearly) {
        return Ok(*kind);
    }

    let words = Vec::from_iter(all.iter().map(|kind| kind.word));
    let hint = match nearest(word, words.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if words.is_empty() => "`add` writes nothing for this game".into(),
        None => format!("the kinds are {}", words.join(", ")),
    };
    Err(Error::Usage(format!("cannot add `{}` to {title}: {hint}", shown(word))))
}

/// Has the game write the records. The error says why it cannot.
fn write(
    kind: Addable,
    subjects: Subjects,
    game: &dyn Game,
    analysis: &Analysis,
) -> Result<Addition, String> {
    let Subjects { all, mut remarks, named_in } = subjects;
    let mut addition = Addition::default();
    if !all.is_empty() {
        addition = game.add(&Request {
            schema: game.schema(),
            kind,
            subjects: &all,
            files: &files_of(analysis),
            records: analysis.records(),
            external_records: ids::external_records(analysis),
            example: example(kind.table.name, analysis),
            named_in,
        })?;
    }

    // An id may be the name of its file.
    let summary = &analysis.summary;
    for path in addition.insertions.iter().map(|it| &it.path) {
        ModPath::new(path.as_str())
            .map_err(|fault| format!("no file can be `{}`: {fault}", shown(path)))?;
        if let Some(left_out) = summary.left_out.iter().find(|it| fold(&it.path) == fold(path))
            && summary.file(path).is_none()
        {
            return Err(format!(
                "it would go in `{path}`, which does not ship: {}",
                left_out.reason
            ));
        }
    }

    addition.remarks.append(&mut remarks);
    Ok(addition)
}

fn example(table: &str, analysis: &Analysis) -> Option<Value> {
    if let Some(own) = analysis.records().table(table).last() {
        return Some(own.fields().into());
    }

    let records = analysis.summary.dependencies.as_ref()?.records();
    let id = records.all.get(table)?.keys().next()?;
    records.below.as_ref()?.layers.record(table, id).ok()
}

fn files_of(analysis: &Analysis) -> Vec<ModFile<'_>> {
    let mut files = Vec::new();
    for file in &analysis.summary.files {
        let (id, content) = (file.id, &file.facts.content);
        let tables = analysis.model.tables_in(id);
        let is_read = file.read_as.is_some() || !tables.is_empty();
        let text = match content {
            Content::Empty => Some(""),
            Content::Text if is_read => analysis.source(id).map(|source| source.text.as_str()),
            _ => None,
        };
        files.push(ModFile {
            id,
            path: &file.path,
            content,
            text: text.map(|text| Piece::new(id, text)),
            starts_in: analysis.model.starts_in.get(&id).copied(),
            tables,
        });
    }
    files
}
