//! What the server offers.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CodeLensOptions, CompletionOptions, PositionEncodingKind,
    RenameOptions, SemanticTokensOptions, ServerCapabilities, SignatureHelpOptions,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities,
    WorkspaceOptions,
};

use crate::support::Support;

pub(crate) fn capabilities(support: &Support) -> ServerCapabilities {
    let triggers = |signs: &str| Some(signs.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    let tokens = SemanticTokensOptions {
        legend: super::colours::legend(),
        full: Some(true.into()),
        range: Some(true.into()),
        ..Default::default()
    };

    let mut offered = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        completion_provider: Some(CompletionOptions {
            trigger_characters: triggers("@\"#</"),
            ..Default::default()
        }),
        definition_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: triggers(" ,("),
            ..Default::default()
        }),
        workspace_symbol_provider: Some(true.into()),
        ..Default::default()
    };

    if support.prepares_rename {
        let options = RenameOptions { prepare_provider: Some(true), ..Default::default() };
        offered.rename_provider = Some(options.into());
    }
    if support.code_actions {
        let code_action_kinds = Some(vec![CodeActionKind::QuickFix]);
        offered.code_action_provider =
            Some(CodeActionOptions { code_action_kinds, ..Default::default() }.into());
    }
    if support.is_our_extension {
        offered.code_lens_provider = Some(CodeLensOptions::default());
    }
    offered
}
