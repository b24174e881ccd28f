//! Cuts a file at its braces, and finds the one that is missing or too many.
//!
//! One such mistake puts all that follows at the wrong depth, and where the parser first stumbles may
//! be far from it. So each single fix is tried, and the one that leaves the fewest faults is named.

use modpacker_core::rules::SYNTAX;
use modpacker_core::{Finding, Piece};

use super::super::lines::{CodeLine, lines, string_length};

/// No block has this many tokens, and the work grows with their square.
const MAX_TOKENS: usize = 200;

/// A brace, or the text of a line between braces.
#[derive(Clone, Copy)]
pub(in crate::heartwood) struct Token<'a> {
    pub piece: Piece<'a>,
    pub line: CodeLine<'a>,
}

pub(in crate::heartwood) fn tokens(text: Piece<'_>) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for line in lines(text) {
        let mut rest = line.code;
        while !rest.is_empty() {
            let bytes = rest.text.as_bytes();
            let mut end = 0;
            while end < bytes.len() && !matches!(bytes[end], b'{' | b'}') {
                // A string that is not closed runs to the end of the line.
                end += match bytes[end] {
                    b'"' => string_length(&rest.text[end..]).unwrap_or(bytes.len() - end),
                    _ => 1,
                };
            }
            let (piece, after) = rest.split_at(end.max(1));
            if piece.text.trim() != "," {
                tokens.push(Token { piece: piece.trim(), line });
            }
            rest = after.trim();
        }
    }
    tokens
}

/// Each way to balance the braces of `block` by one change, with the finding that it stands for.
pub(super) fn fixes<'a>(block: &[Token<'a>]) -> Vec<(Vec<Token<'a>>, Finding)> {
    let count = |brace| block.iter().filter(|token| token.piece.text == brace).count();
    let (surplus, lacking) = match count("{") as isize - count("}") as isize {
        _ if block.len() > MAX_TOKENS => return Vec::new(),
        1 => ("{", "}"),
        -1 => ("}", "{"),
        _ => return Vec::new(),
    };
    let mut fixes = Vec::new();
    for (at, &token) in block.iter().enumerate() {
        let (mut fixed, span) = (block.to_vec(), token.piece.span);
        fixed.insert(at + 1, Token { piece: Piece { text: lacking, span }, ..token });
        fixes.push((fixed, SYNTAX.at(span, format!("a `{lacking}` is missing after this"))));
        if token.piece.text == surplus {
            let fixed = [&block[..at], &block[at + 1..]].concat();
            fixes.push((fixed, SYNTAX.at(span, format!("this `{surplus}` is one too many"))));
        }
    }
    fixes
}
