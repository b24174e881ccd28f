//! The values that name files.

use modpacker_core::index::FILES;
use modpacker_core::rules::{MISSING_FILE, OUT_OF_RANGE};
use modpacker_core::schema::Severity;
use modpacker_core::{Context, Entry, FileUse, Finding, Findings, Folder, Key, Piece, Span};
use modpacker_format::Value;

use super::binder::{Binder, Faulty};
use super::table_file::why_not_shipped;

/// The path in the mod of the file that `written` names.
pub(super) fn follow(
    binder: &mut Binder,
    key: Key,
    written: &str,
    at: Span,
) -> Result<Value, Faulty> {
    let field = key.field;
    let extension = field.extension.as_ref().map(|it| format!(".{}", it.trim_start_matches('.')));
    let extension = extension.filter(|it| !written.to_lowercase().ends_with(&it.to_lowercase()));
    let named = [written, extension.as_deref().unwrap_or_default()].concat();
    let from = field.folder.as_deref().unwrap_or_default().replace('\\', "/");
    let path = Folder::join(&from, &named);
    let Some(context) = binder.context else { return Ok(path.unwrap_or(named).into()) };
    let folder = context.folder;
    if let Some(path) = path.filter(|path| folder.find(path).is_none()) {
        match of_base(context, &path) {
            Some(real) => return Ok(real.into()),
            None if field.may_be_absent => return Ok(path.into()),
            None => {}
        }
    }

    let mut findings = Findings::default();
    let file = folder.follow(&from, Piece { text: &named, span: at }, &mut findings);
    // A fix replaces the text that is written, so it must be all of the path, as it stands.
    let is_verbatim = || {
        let source = folder.source(at.file).filter(|source| source.sheets.is_empty());
        source.zip(at.range()).is_some_and(|(source, range)| source.text[range] == named)
    };
    for finding in findings.into_sorted() {
        binder.findings.push(Finding { fix: finding.fix.filter(|_| is_verbatim()), ..finding });
    }
    let entry = folder.entry(file.ok_or(Faulty)?);
    if !entry.tables.is_empty()
        && let Some(game_file) = &context.schema.game_file
        && let Some(why) = why_not_shipped(game_file, &entry.path)
    {
        let message = format!("`{}` is not shipped: {why}", entry.path);
        return binder.fault(MISSING_FILE.at(at, message));
    }
    binder
        .files
        .push(FileUse { owner: Some(binder.owner), ..FileUse::at(entry.id, at, field.media) });
    binder.findings.extend(wrong_size(key, entry, at));
    Ok(entry.path.as_str().into())
}

/// The path of a file in a pack that the mod builds on.
pub(super) fn of_base<'a>(context: &Context<'a>, path: &str) -> Option<&'a str> {
    context.neighbours.get(FILES)?.get(&modpacker_core::fold(path))?.as_str()
}

fn wrong_size(Key { name, field }: Key, entry: &Entry, at: Span) -> Option<Finding> {
    let (width, height) = entry.content.size()?;
    let wanted = match (field.size, field.max_size) {
        (Some((w, h)), _) if (width, height) != (w, h) => format!("{w}×{h}"),
        (_, Some((w, h))) if width > w || height > h => format!("at most {w}×{h}"),
        _ => return None,
    };
    let message =
        format!("`{name}` takes a picture of {wanted}, and `{}` is {width}×{height}", entry.path);
    Some(OUT_OF_RANGE.at(at, message).severity(Severity::Error).help("resize the picture"))
}
