//! The parameters of which the server needs only a part. The protocol's own types would refuse a
//! message for a member that is never read.

use lsp_types::{CodeActionKind, Position, Range, TextDocumentIdentifier, Uri};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Initialize {
    #[serde(default)]
    pub capabilities: Value,
    pub workspace_folders: Option<Vec<Folder>>,
    pub root_uri: Option<Uri>,
}

#[derive(Deserialize)]
pub(crate) struct Folder {
    pub uri: Uri,
}

#[derive(Deserialize)]
pub(crate) struct FoldersChanged {
    pub event: FolderChanges,
}

#[derive(Deserialize)]
pub(crate) struct FolderChanges {
    pub added: Vec<Folder>,
    pub removed: Vec<Folder>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Opened {
    pub text_document: OpenedDocument,
}

/// Its language is of no interest, and not every editor has one for a mod's files.
#[derive(Deserialize)]
pub(crate) struct OpenedDocument {
    pub uri: Uri,
    #[serde(default)]
    pub version: i32,
    pub text: String,
}

/// Of any request about one file. Each has those that its method needs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DocumentParams {
    pub text_document: TextDocumentIdentifier,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub new_name: Option<String>,
    #[serde(default)]
    pub context: Context,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Context {
    pub include_declaration: bool,
    pub only: Option<Vec<CodeActionKind>>,
}
