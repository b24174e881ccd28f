//! Edits for the editor to make. It decodes a file in its own way, counts positions in that text,
//! and saves all of it again. So an edit is sent only where none of that can go wrong.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{
    CreateFile, CreateFileOptions, DocumentChange, OptionalVersionedTextDocumentIdentifier,
    RenameFile, TextDocumentEdit, TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};
use modpacker_core::Source;

use crate::documents::{Document, Documents, has_lone_cr};
use crate::lines::Lines;
use crate::support::Support;
use crate::uris::Uris;

/// Files are named by their real paths.
#[derive(Default, PartialEq)]
pub(crate) struct Edits {
    by_file: BTreeMap<PathBuf, Vec<TextEdit>>,
    pub moved: Option<(PathBuf, PathBuf)>,
}

impl Edits {
    /// A file that does not exist is made.
    pub(crate) fn add(&mut self, path: PathBuf, edit: TextEdit) {
        let edits = self.by_file.entry(path).or_default();
        if edits.last() != Some(&edit) {
            edits.push(edit);
        }
    }

    /// The error says why the editor cannot be trusted with them.
    pub(crate) fn for_editor(
        self,
        documents: &Documents,
        uris: &Uris,
        support: &Support,
    ) -> Result<WorkspaceEdit, String> {
        const MAX_NAMED: usize = 5;
        let risks = self.by_file.iter().filter_map(|(path, edits)| {
            let risk = risk(path, edits, documents.get(path))?;
            Some(format!("{} {risk}", path.file_name().unwrap_or_default().display()))
        });
        let risks: Vec<_> = risks.take(MAX_NAMED).collect();
        if !risks.is_empty() {
            return Err(format!("the editor could damage text: {}", risks.join("; ")));
        }

        let is_new = |path: &PathBuf| !path.exists() && !documents.contains_key(path);
        if self.by_file.keys().any(is_new) && !support.creates_files {
            return Err("this editor cannot make a file".into());
        }
        if self.moved.is_some() && !support.renames_files {
            return Err("this editor cannot move a file".into());
        }

        if !support.versioned_edits {
            let changes = self.by_file.into_iter().map(|(path, edits)| (uris.uri(&path), edits));
            return Ok(WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() });
        }

        let mut changes: Vec<DocumentChange> = Vec::new();
        for (path, edits) in self.by_file {
            let uri = uris.uri(&path);
            if is_new(&path) {
                let options = CreateFileOptions { ignore_if_exists: Some(true), overwrite: None };
                changes.push(CreateFile::new(uri.clone(), Some(options), None).into());
            }
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version: documents.get(&path).map(|document| document.version),
                text_document_identifier: TextDocumentIdentifier { uri },
            };
            let edits = edits.into_iter().map(Into::into).collect();
            changes.push(TextDocumentEdit { text_document, edits }.into());
        }
        if let Some((from, to)) = &self.moved {
            changes.push(RenameFile::new(uris.uri(from), uris.uri(to), None, None).into());
        }
        Ok(WorkspaceEdit { document_changes: Some(changes), ..Default::default() })
    }
}

/// Finishes the sentence that starts with the file's name.
fn risk(path: &Path, edits: &[TextEdit], document: Option<&Document>) -> Option<&'static str> {
    const LONE_CR: &str =
        "has a lone carriage return, which editors count and save in different ways";
    // A file that is not there has nothing to lose.
    let saved = std::fs::read(path).unwrap_or_default();
    if has_lone_cr(&saved) || document.is_some_and(|document| document.has_lone_cr) {
        return Some(LONE_CR);
    }
    if let Some(document) = document {
        return document.is_garbled(&saved).then_some("is shown in the wrong encoding");
    }

    let source = Source::decode(&saved);
    if saved.is_ascii() && !saved.contains(&0) || source.bom && !source.text.contains('\u{fffd}') {
        return None;
    }
    if str::from_utf8(&saved).is_err() || saved.contains(&0) {
        return Some("is not UTF-8, and is not open");
    }

    // Read in a code page, each such letter is several.
    let lines = Lines::new(&source.text);
    let is_plain = |edit: &TextEdit| {
        let line_start = lsp_types::Position::new(edit.range.start.line, 0);
        let up_to_its_end = lines.bytes(lsp_types::Range::new(line_start, edit.range.end));
        source.text[up_to_its_end].is_ascii() && edit.new_text.is_ascii()
    };
    if edits.iter().all(is_plain) {
        return None;
    }
    Some("has letters outside ASCII where it changes, and is not open")
}
