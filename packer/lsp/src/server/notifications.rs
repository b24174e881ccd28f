//! What the editor tells.

use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Notification, RequestId};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams,
    DidSaveTextDocumentParams, LspNotificationMethod as Method, Uri,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Server;
use crate::documents::Document;
use crate::params::{DocumentParams, FoldersChanged, Opened};
use crate::uris::Uris;
use crate::worker::Writer;

#[derive(Deserialize)]
struct Cancel {
    id: RequestId,
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    Uris::path(uri.as_ref())
}

impl Server {
    pub(super) fn notification(&mut self, Notification { method, params }: Notification) {
        let handled = match Method::from(method.as_str()) {
            Method::TextDocumentDidOpen => self.handle(params, Self::opened),
            Method::TextDocumentDidChange => self.handle(params, Self::changed),
            Method::TextDocumentDidSave => self.handle(params, Self::saved),
            Method::TextDocumentDidClose => self.handle(params, Self::closed),
            Method::WorkspaceDidChangeWatchedFiles => self.handle(params, Self::files_changed),
            Method::WorkspaceDidChangeWorkspaceFolders => {
                self.handle(params, Self::folders_changed)
            }
            Method::CancelRequest => self.handle(params, Self::cancelled),
            _ => Ok(()),
        };
        if let Err(error) = handled {
            eprintln!("`{method}` was passed over: {error}");
        }
    }

    fn handle<P: DeserializeOwned>(
        &mut self,
        params: Value,
        handler: fn(&mut Self, P),
    ) -> serde_json::Result<()> {
        handler(self, serde_json::from_value(params)?);
        Ok(())
    }

    fn opened(&mut self, Opened { text_document: item }: Opened) {
        let Some(path) = path_of(&item.uri) else { return };
        self.uris.learn(item.uri.as_ref());
        self.documents
            .insert(path.clone(), Document::new(&item.text, item.version, !path.exists()));

        self.diagnostics.send_again(&path);
        self.text_changed(&path);
        self.open_and_close_mods();
        self.warn_of_lost_letters(&path);
    }

    fn changed(&mut self, params: DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(path) = path_of(uri) else { return };
        let Some(document) = self.documents.get_mut(&path) else { return };
        for change in &params.content_changes {
            document.apply(change);
        }
        document.version = params.text_document.version;

        // Their positions are those of the old text.
        self.drop_waiting(ErrorCode::ContentModified, |request| {
            DocumentParams::deserialize(&request.params).is_ok_and(|it| {
                it.text_document.uri == *uri && (it.position.is_some() || it.range.is_some())
            })
        });
        self.diagnostics.send_again(&path);
        self.preview(&path);
        self.text_changed(&path);
    }

    fn saved(&mut self, params: DidSaveTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        self.documents.entry(path.clone()).and_modify(|it| it.is_unsaved = false);
        self.disk_changed(&[path]);
    }

    fn closed(&mut self, params: DidCloseTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        self.documents.remove(&path);
        self.open_and_close_mods();
        self.text_changed(&path);
    }

    fn files_changed(&mut self, params: DidChangeWatchedFilesParams) {
        self.disk_changed(&Vec::from_iter(params.changes.iter().filter_map(|it| path_of(&it.uri))));
    }

    fn folders_changed(&mut self, FoldersChanged { event }: FoldersChanged) {
        for removed in event.removed.iter().filter_map(|folder| path_of(&folder.uri)) {
            self.folders.remove(&removed);
        }
        self.folders.extend(event.added.iter().filter_map(|it| self.uris.learn(it.uri.as_ref())));
        self.search_folders();
    }

    fn cancelled(&mut self, Cancel { id }: Cancel) {
        self.drop_waiting(ErrorCode::RequestCanceled, |request| request.id == id);
        // What the server writes cannot be called back.
        if self.renaming.get(&id) == Some(&Writer::Editor) {
            self.renaming.remove(&id);
            self.client.refuse(id, ErrorCode::RequestCanceled, "the rename was cancelled");
        }
    }

    fn is_in_a_mod(&self, path: &Path) -> bool {
        self.mods.iter().any(|(root, open)| open.reads(root, path))
    }

    /// The edits of a rename that is under way would be for the old text.
    fn text_changed(&mut self, path: &Path) {
        if self.is_in_a_mod(path) {
            for (id, _) in self.renaming.extract_if(|_, writer| *writer == Writer::Editor) {
                self.client.refuse(
                    id,
                    ErrorCode::ContentModified,
                    "the text has changed: rename again",
                );
            }
        }
        self.analyze_readers(&[path.into()], false);
    }

    fn warn_of_lost_letters(&self, path: &Path) {
        let is_garbled = |document: &Document| {
            document.text.contains('\u{fffd}')
                && std::fs::read(path).is_ok_and(|saved| document.is_garbled(&saved))
        };
        if self.is_in_a_mod(path) && self.documents.get(path).is_some_and(is_garbled) {
            let name = path.file_name().unwrap_or_default().display();
            self.client.warn(&format!(
                "{name} is not UTF-8, and the editor cannot read some of its letters. Saving would \
                 destroy them. Reopen it with its own encoding, most likely Windows 1252."
            ));
        }
    }
}
