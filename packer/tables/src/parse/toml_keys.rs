//! What the tree of a TOML file lacks: its comments, and the later places of a key. One may be spelt
//! several times, as in `[fly]`, `[fly.wings]` and `fly.hp = 1`, and a rename needs them all.

use std::collections::HashMap;

use modpacker_core::{Piece, Span};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, parse_document};

pub(crate) fn toml_comments(piece: Piece) -> Vec<Span> {
    let comments = Source::new(piece.text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|it| piece.part(&piece.text[it.span().start()..it.span().end()]).span).collect()
}

/// The places of each key, down to `depth`. `piece` is a whole file of valid TOML.
pub(super) fn places_of_keys(piece: Piece, depth: usize) -> Vec<Vec<Span>> {
    let source = Source::new(piece.text);
    let mut events: Vec<Event> = Vec::new();
    parse_document(&source.lex().into_vec(), &mut events, &mut ());

    let mut places: HashMap<_, Vec<_>> = HashMap::new();
    let mut path: Vec<String> = Vec::new();
    // The length of the path at the header, and at each inline table that is open.
    let mut bases = vec![0];
    let mut is_dotted = false;
    for event in events {
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => bases = vec![0],
            EventKind::StdTableClose | EventKind::ArrayTableClose => bases = vec![path.len()],
            EventKind::InlineTableOpen => bases.push(path.len()),
            EventKind::InlineTableClose => path.truncate(bases.pop().unwrap_or(0)),
            EventKind::KeySep => is_dotted = true,
            EventKind::SimpleKey => {
                if !std::mem::take(&mut is_dotted) {
                    path.truncate(bases.last().copied().unwrap_or(0));
                }
                let Some(raw) = source.get(event) else { continue };
                let mut key = String::new();
                raw.decode_key(&mut key, &mut ());
                path.push(key);

                if path.len() <= depth {
                    let quote = usize::from(event.encoding().is_some());
                    let range = event.span().start() + quote..event.span().end() - quote;
                    let at = piece.part(&piece.text[range]).span;
                    places.entry(path.clone()).or_default().push(at);
                }
            }
            _ => {}
        }
    }
    places.into_values().collect()
}
