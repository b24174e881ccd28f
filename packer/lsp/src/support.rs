//! What the editor has announced. Nothing else is sent to it.

use lsp_types::{CompletionItemKind, DiagnosticTag, MarkupKind, ResourceOperationKind, SymbolKind};
use serde::Serialize;
use serde_json::Value;

pub(crate) struct Support {
    /// Our extension for VS Code takes more than the protocol has.
    pub is_our_extension: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,

    pub versioned_edits: bool,
    pub creates_files: bool,
    pub renames_files: bool,
    pub prepares_rename: bool,
    pub code_actions: bool,
    pub preferred_actions: bool,

    pub diagnostic_versions: bool,
    pub related_places: bool,
    pub rule_links: bool,
    pub fades_text: bool,

    pub markdown_in_hover: bool,
    pub markdown_in_completion: bool,
    pub markdown_in_signature: bool,
    /// An editor that names its Markdown parser draws pictures. One in a terminal would print their bytes.
    pub draws_pictures: bool,

    pub label_details: bool,
    pub shared_edit_range: bool,
    pub label_offsets: bool,
    pub nested_symbols: bool,
    /// These kinds are younger than the protocol's first version.
    pub newer_item_kinds: bool,
    pub newer_kinds_in_outline: bool,
    pub newer_kinds_in_search: bool,
}

/// Read member by member: one that an editor spells oddly, as Lua does an empty table, must not cost
/// it all the others.
struct Capabilities<'a>(&'a Value);

impl Capabilities<'_> {
    fn has(&self, pointer: &str) -> bool {
        self.0.pointer(pointer).is_some_and(|it| !it.is_null() && *it != false)
    }

    fn lists(&self, pointer: &str, item: impl Serialize) -> bool {
        let list = self.0.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.contains(&serde_json::json!(item)))
    }

    fn at(&self, pointer: &str) -> Self {
        Self(self.0.pointer(pointer).unwrap_or(&Value::Null))
    }
}

impl Support {
    pub(crate) fn of(capabilities: &Value) -> Self {
        let all = Capabilities(capabilities);
        let (workspace, document) = (all.at("/workspace"), all.at("/textDocument"));
        let edit = workspace.at("/workspaceEdit");
        let diagnostics = document.at("/publishDiagnostics");
        let completion = document.at("/completion");
        let signature = document.at("/signatureHelp/signatureInformation");

        let versioned_edits = edit.has("/documentChanges");
        let can = |operation| versioned_edits && edit.lists("/resourceOperations", operation);
        let has_newer_kinds = |symbols: Capabilities| {
            [SymbolKind::Key, SymbolKind::Struct]
                .iter()
                .all(|it| symbols.lists("/symbolKind/valueSet", it))
        };
        Self {
            is_our_extension: all.has("/experimental/modpackerStatus"),
            watches_files: workspace.has("/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_tokens: workspace.has("/semanticTokens/refreshSupport"),
            refreshes_hints: workspace.has("/inlayHint/refreshSupport"),
            refreshes_lenses: workspace.has("/codeLens/refreshSupport"),

            versioned_edits,
            creates_files: can(ResourceOperationKind::Create),
            renames_files: can(ResourceOperationKind::Rename),
            prepares_rename: document.has("/rename/prepareSupport"),
            code_actions: document.has("/codeAction/codeActionLiteralSupport"),
            preferred_actions: document.has("/codeAction/isPreferredSupport"),

            diagnostic_versions: diagnostics.has("/versionSupport"),
            related_places: diagnostics.has("/relatedInformation"),
            rule_links: diagnostics.has("/codeDescriptionSupport"),
            fades_text: diagnostics.lists("/tagSupport/valueSet", DiagnosticTag::Unnecessary),

            markdown_in_hover: document.lists("/hover/contentFormat", MarkupKind::Markdown),
            markdown_in_completion: completion
                .lists("/completionItem/documentationFormat", MarkupKind::Markdown),
            markdown_in_signature: signature.lists("/documentationFormat", MarkupKind::Markdown),
            draws_pictures: all.has("/general/markdown"),

            label_details: completion.has("/completionItem/labelDetailsSupport"),
            shared_edit_range: completion.lists("/completionList/itemDefaults", "editRange"),
            label_offsets: signature.has("/parameterInformation/labelOffsetSupport"),
            nested_symbols: document.has("/documentSymbol/hierarchicalDocumentSymbolSupport"),
            newer_item_kinds: completion
                .lists("/completionItemKind/valueSet", CompletionItemKind::EnumMember),
            newer_kinds_in_outline: has_newer_kinds(document.at("/documentSymbol")),
            newer_kinds_in_search: has_newer_kinds(workspace.at("/symbol")),
        }
    }
}
