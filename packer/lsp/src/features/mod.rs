//! The answers to the editor's requests. Each is a plain function of a [`Query`].

mod colours;
mod completion;
mod fixes;
mod hints;
mod hover;
mod markdown;
mod navigation;
mod outline;
mod rename;
mod signature;
mod typing;
mod view;

use std::ops::Range;
use std::path::Path;

use modpacker_analysis::{Kind, Symbol};
use modpacker_games::FileId;
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use self::outline::search;
pub(crate) use self::rename::rename_edit;
pub(crate) use self::view::View;
use crate::client::Client;
use crate::documents::Documents;
use crate::lines::{Lines, Position, TextRange};

/// A request about one file.
pub(crate) struct Query<'a> {
    pub view: View<'a>,
    pub path: &'a Path,
    /// `None` for a file that the mod does not ship, such as its config.
    pub file: Option<FileId>,
    pub params: &'a Value,
    pub documents: &'a Documents,
    pub client: &'a Client,
}

pub(crate) enum Answer {
    Ready(Value),
    /// The worker must try it out first.
    Rename {
        kind: Kind,
        old: String,
        new: String,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Feature {
    pub answer: fn(&Query) -> Option<Answer>,
    /// It is asked for right after a keystroke, and makes do with the analysis from before that.
    pub is_for_typing: bool,
}

pub(crate) fn find(method: &str) -> Option<Feature> {
    let method = method.strip_prefix("textDocument/")?;
    let answer = match method {
        "codeAction" => fixes::quick_fixes,
        "codeLens" => outline::lenses,
        "completion" => completion::complete,
        "definition" => navigation::definition,
        "documentHighlight" => navigation::highlights,
        "documentSymbol" => outline::outline,
        "hover" => hover::hover,
        "inlayHint" => hints::hints,
        "prepareRename" => rename::prepare,
        "references" => navigation::references,
        "rename" => rename::rename,
        "semanticTokens/full" | "semanticTokens/range" => colours::tokens,
        "signatureHelp" => signature::help,
        _ => return None,
    };
    Some(Feature { answer, is_for_typing: matches!(method, "completion" | "signatureHelp") })
}

pub(crate) fn capabilities() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "codeLensProvider": {},
        "completionProvider": {"triggerCharacters": ["@", "\"", "#", "<", "/"]},
        "definitionProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "semanticTokensProvider": {"legend": colours::legend(), "full": true, "range": true},
        "signatureHelpProvider": {"triggerCharacters": [" ", ",", "("]},
        "workspaceSymbolProvider": true,
    })
}

fn ready(result: impl Into<Value>) -> Option<Answer> {
    Some(Answer::Ready(result.into()))
}

impl<'a> Query<'a> {
    /// The file with its text, as the analysis has it.
    fn text(&self) -> Option<(FileId, &Lines<'a>)> {
        Some((self.file?, self.view.lines(self.file?)?))
    }

    fn position(&self) -> Option<Position> {
        Position::deserialize(&self.params["position"]).ok()
    }

    fn range(&self) -> Option<TextRange> {
        TextRange::deserialize(&self.params["range"]).ok()
    }

    /// The name under the cursor, and what it means.
    fn symbols(&self) -> Option<(Range<usize>, Vec<Symbol<'a>>)> {
        let (file, lines) = self.text()?;
        self.view.analysis.symbols_at(file, lines.offset(self.position()?))
    }
}
