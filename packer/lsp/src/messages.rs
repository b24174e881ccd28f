//! The messages that only our extension has, and the parameters of which the server needs only a
//! part. The protocol's own types would refuse a message for a member that is never read.

use lsp_types::{
    CodeActionKind, LspNotificationMethod, MessageDirection, Position, Range,
    TextDocumentIdentifier, Uri,
};
use serde::{Deserialize, Serialize};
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
pub(crate) struct AboutFile {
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

/// Takes the parameters of `textDocument/rename`, and changes the saved files as `modpacker rename`
/// does. Gives the number of places.
pub(crate) const RENAME_ON_DISK: &str = "modpacker/rename";

/// The mods that are open, and how each fares.
pub(crate) enum StatusNotification {}

impl lsp_types::Notification for StatusNotification {
    type Params = Status;
    const METHOD: LspNotificationMethod<'static> =
        LspNotificationMethod::Custom("modpacker/status");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ServerToClient;
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub mods: Vec<ModStatus>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ModStatus {
    pub uri: Uri,
    pub name: String,
    pub game: Option<String>,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
}
