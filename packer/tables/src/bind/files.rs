//! The values that name files.

use modpacker_core::index::FILES;
use modpacker_core::rules::{MISSING_FILE, OUT_OF_RANGE};
use modpacker_core::schema::{FileType, Severity};
use modpacker_core::{Context, FileUse, Finding, Findings, Folder, Piece, Span};
use modpacker_format::Value;

use super::{Binder, Slot};
use crate::parse::{is_map_file, looks_like_map, reads_maps, why_not_shipped};

impl Binder<'_> {
    /// The path in the mod of the file that `written` names.
    pub(super) fn file(
        &mut self,
        key: Slot,
        ty: &FileType,
        written: &str,
        at: Span,
    ) -> Option<Value> {
        let extension = ty.extension.as_ref().map(|it| format!(".{}", it.trim_start_matches('.')));
        let extension =
            extension.filter(|it| !written.to_lowercase().ends_with(&it.to_lowercase()));
        let named = [written, extension.as_deref().unwrap_or_default()].concat();
        // A map's `map` is its own path, which stands nowhere.
        let is_own_path = self.link_folders.is_some() && at.range().is_none();
        let from = match self.link_folders.and_then(|folders| folders.get(&at)) {
            Some(folder) => folder,
            None if is_own_path => "",
            None => ty.folder.as_deref().unwrap_or_default(),
        };
        let from = from.replace('\\', "/");
        let path = Folder::join(&from, &named);

        let Some(context) = self.context else { return Some(path.unwrap_or(named).into()) };
        if is_own_path {
            return Some(named.into());
        }

        let folder = context.folder;
        if let Some(path) = path.filter(|path| folder.find(path).is_none()) {
            match file_of_base(context, &path) {
                Some(real) => {
                    let size = || context.below?.files.picture_size(real);
                    self.findings.extend(wrong_size(key, ty, (real, size), at));
                    return Some(real.into());
                }
                None if ty.may_be_absent => return Some(path.into()),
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
        for mut finding in findings.into_sorted() {
            if !is_verbatim() {
                finding.fix = None;
            }
            self.findings.push(finding);
        }

        let entry = folder.entry(file?);
        let is_map = || {
            let is_map_text = |text: Piece| looks_like_map(&entry.path, text.text);
            entry.tables.iter().all(|table| reads_maps(context, table))
                && (is_map_file(&entry.path) || folder.text(entry.id).is_some_and(is_map_text))
        };
        if !entry.tables.is_empty()
            && let Some(game_file) = &context.schema.game_file
            && let Some(why) = why_not_shipped(game_file, &entry.path)
            && !is_map()
        {
            let message = format!("`{}` is not shipped: {why}", entry.path);
            return self.fault(MISSING_FILE.at(at, message));
        }
        self.files.push(FileUse { owner: Some(self.owner), ..FileUse::at(entry.id, at, ty.media) });

        let in_atlas = || Some(context.sprites.frames_of(&entry.path).first()?.trimmed.full_size);
        let size = || in_atlas().or(entry.content.size());
        self.findings.extend(wrong_size(key, ty, (&entry.path, size), at));
        Some(entry.path.as_str().into())
    }

    /// The id of a frame or of an animation starts with the path of its file, and so uses that.
    pub(super) fn use_source(&mut self, to: &[String], id: &str, at: Span) {
        let Some(context) = self.context else { return };
        if context.sprites.frames.is_empty()
            || !to.iter().any(|it| context.schema.is_of_atlases(it))
        {
            return;
        }

        if let Some(file) = context.sprites.source_of(id).and_then(|it| context.folder.find(it)) {
            self.files.push(FileUse { owner: Some(self.owner), ..FileUse::at(file, at, None) });
        }
    }
}

/// The path of a file in a pack that the mod builds on.
pub(crate) fn file_of_base<'a>(context: &Context<'a, '_>, path: &str) -> Option<&'a str> {
    context.external_records.get(FILES)?.get(&modpacker_core::fold(path))?.as_str()
}

/// The picture's `size` is asked for only if the field has a limit.
fn wrong_size(
    Slot { name, .. }: Slot,
    ty: &FileType,
    (path, size): (&str, impl FnOnce() -> Option<(u32, u32)>),
    at: Span,
) -> Option<Finding> {
    ty.size.or(ty.max_size)?;
    let (width, height) = size()?;
    let wanted = match (ty.size, ty.max_size) {
        (Some((w, h)), _) if (width, height) != (w, h) => format!("{w}×{h}"),
        (_, Some((w, h))) if width > w || height > h => format!("at most {w}×{h}"),
        _ => return None,
    };
    let message = format!("`{name}` takes a picture of {wanted}, and `{path}` is {width}×{height}");
    Some(OUT_OF_RANGE.at(at, message).severity(Severity::Error).help("resize the picture"))
}
