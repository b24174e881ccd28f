//! Semantic tokens. Only the protocol's own types are used, which every theme has a colour for.

use lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensLegend};
use modpacker_analysis::Colour;

use super::{Answer, Query, ready};

/// Of a larger file an editor gets only the start at once, and the rest as it asks for it.
const MAX_BYTES: usize = 2 << 20;

#[derive(Clone, Copy)]
enum TokenType {
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Property,
    EnumMember,
    Type,
    Macro,
    Variable,
}

const DECLARATION: u32 = 1;

/// In the order of [`TokenType`].
pub(super) fn legend() -> SemanticTokensLegend {
    let types = [
        "comment",
        "string",
        "number",
        "keyword",
        "function",
        "property",
        "enumMember",
        "type",
        "macro",
        "variable",
    ];
    SemanticTokensLegend::new(types.map(String::from).into(), vec!["declaration".into()])
}

fn token_type(colour: Colour) -> TokenType {
    match colour {
        // The protocol has no type for dead code, and most themes dim comments.
        Colour::Comment | Colour::Dead => TokenType::Comment,
        Colour::Text | Colour::Path => TokenType::String,
        Colour::Number => TokenType::Number,
        Colour::Keyword => TokenType::Keyword,
        Colour::Instruction => TokenType::Function,
        Colour::Field => TokenType::Property,
        Colour::Choice => TokenType::EnumMember,
        Colour::Id | Colour::Definition => TokenType::Type,
        Colour::Label => TokenType::Macro,
        Colour::Variable => TokenType::Variable,
    }
}

pub(super) fn tokens(query: &Query) -> Option<Answer> {
    let (file, lines) = query.text()?;
    let wanted = query.params.range.map_or(0..MAX_BYTES, |range| lines.bytes(range));
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (bytes, colour) in
        query.view.analysis.colours(file, wanted, !query.support.is_our_extension)
    {
        let range = lines.range(bytes);
        let from = if range.start.line == last.line { last.character } else { 0 };
        data.push(SemanticToken {
            delta_line: range.start.line - last.line,
            delta_start: range.start.character - from,
            length: range.end.character - range.start.character,
            token_type: token_type(colour) as u32,
            token_modifiers_bitset: if colour == Colour::Definition { DECLARATION } else { 0 },
        });
        last = range.start;
    }
    ready(SemanticTokens { result_id: None, data })
}
