//! The answers to the editor's requests. Each is a plain function of a [`Query`].

mod capabilities;
mod colours;
mod completion;
mod docs;
mod fixes;
mod hints;
mod hover;
mod lenses;
mod markdown;
mod navigation;
mod outline;
mod pictures;
mod records;
mod rename;
mod search;
mod signature;
mod translations;
mod typing;
mod values;

use std::ops::Range;
use std::path::Path;

use lsp_types::LspRequestMethod as Method;
use modpacker_analysis::Symbol;
use modpacker_core::FileId;
use serde::Serialize;
use serde_json::Value;

pub(crate) use self::capabilities::capabilities;
pub(crate) use self::rename::{edits_of, warn_of_what_stays};
pub(crate) use self::search::search;
use crate::documents::Documents;
use crate::lines::Lines;
use crate::params::DocumentParams;
use crate::support::Support;
use crate::view::View;
use crate::worker::RenameJob;

/// Only our extension sends it. It takes the parameters of `textDocument/rename`, and changes the
/// saved files as `modpacker rename` does. Gives the number of places.
const RENAME_ON_DISK: &str = "modpacker/rename";

/// A request about one file.
pub(crate) struct Query<'a> {
    pub view: View<'a>,
    pub path: &'a Path,
    /// `None` for a file that the mod does not ship, such as its config.
    pub file: Option<FileId>,
    pub params: &'a DocumentParams,
    pub documents: &'a Documents,
    pub support: &'a Support,
}

pub(crate) enum Answer {
    Ready(Value),
    /// The worker must try it out first.
    Rename(RenameJob),
}

#[derive(Clone, Copy)]
pub(crate) struct Feature {
    pub answer: fn(&Query) -> Option<Answer>,
    /// It is asked for right after a keystroke, and makes do with the analysis from before that.
    pub is_for_typing: bool,
}

pub(crate) fn find(method: &str) -> Option<Feature> {
    let method = Method::from(method);
    let answer = match method {
        Method::TextDocumentCodeAction => fixes::quick_fixes,
        Method::TextDocumentCodeLens => lenses::lenses,
        Method::TextDocumentCompletion => completion::complete,
        Method::TextDocumentDefinition => navigation::definition,
        Method::TextDocumentDocumentHighlight => navigation::highlights,
        Method::TextDocumentDocumentSymbol => outline::outline,
        Method::TextDocumentHover => hover::hover,
        Method::TextDocumentInlayHint => hints::hints,
        Method::TextDocumentPrepareRename => rename::prepare,
        Method::TextDocumentReferences => navigation::references,
        Method::TextDocumentRename => rename::in_editor,
        Method::Custom(RENAME_ON_DISK) => rename::on_disk,
        Method::TextDocumentSemanticTokensFull | Method::TextDocumentSemanticTokensRange => {
            colours::tokens
        }
        Method::TextDocumentSignatureHelp => signature::help,
        _ => return None,
    };
    let is_for_typing =
        matches!(method, Method::TextDocumentCompletion | Method::TextDocumentSignatureHelp);
    Some(Feature { answer, is_for_typing })
}

fn ready(result: impl Serialize) -> Option<Answer> {
    Some(Answer::Ready(serde_json::to_value(result).expect("the protocol's types are JSON")))
}

impl<'a> Query<'a> {
    /// The file with its text, as the analysis has it.
    fn text(&self) -> Option<(FileId, &Lines<'a>)> {
        Some((self.file?, self.view.lines(self.file?)?))
    }

    /// The name under the cursor, and what it means.
    fn symbols(&self) -> Option<(Range<usize>, Vec<Symbol<'a>>)> {
        let (file, lines) = self.text()?;
        self.view.analysis.symbols_at(file, lines.offset(self.params.position?))
    }
}
