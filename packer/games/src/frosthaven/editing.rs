//! What each word of the four languages is, for an editor.

use modpacker_core::Piece;
use modpacker_core::schema::FieldSet;

use super::language::Language;
use super::{group, loot};
use crate::aliases::{Document, Key, Meaning, Syntax};

const STATS: &[&str] = &["HP", "Move", "Attack", "Bonuses", "Effects", "Immunities"];
const BLOCKS: &[&str] = &[
    "import-monsters",
    "begin-monster",
    "end-monster",
    "begin-ability-deck",
    "end-ability-deck",
    "begin-foe",
    "end-foe",
];
const NUMBERING: &[&str] = &["ordered", "random", "numbering"];

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    let text = document.text;
    let header = text.lines().map(Piece::trim).find(|line| line.text.starts_with("#lang"));
    let (above, rest) = text.split_at(header.map_or(0, |line| line.range().start));
    let (line, body) = rest.until(|c| c == '\n');
    syntax.add(above.trim(), Meaning::Comment);
    syntax.add(line.trim(), Meaning::keyword(&[]));
    let Some(language) = Language::ALL.into_iter().find(|it| it.line() == line.text.trim()) else {
        return;
    };
    match language {
        Language::Bestiary | Language::Foes => mark_bestiary(body, document, syntax),
        Language::Aoe | Language::Loot => mark_program(body, language, document, syntax),
    }
}

/// The next text with its quotes, word, or sign, and what follows it.
fn next(rest: Piece<'_>) -> Option<(Piece<'_>, Piece<'_>)> {
    let rest = rest.trim_start();
    let is_word = |c: char| c.is_alphanumeric() || c == '-';
    Some(match rest.text.chars().next()? {
        '"' => {
            let end = rest.text[1..].find(['"', '\n']);
            rest.split_at(end.map_or(rest.text.len(), |end| end + 2))
        }
        ';' => rest.until(|c| c == '\n'),
        first if is_word(first) => rest.until(|c| !is_word(c)),
        first => rest.split_at(first.len_utf8()),
    })
}

fn inside(text: Piece<'_>) -> Piece<'_> {
    text.split_at(1).1.until(|c| c == '"' || c == '\n').0
}

fn mark_bestiary(mut rest: Piece, document: &Document, syntax: &mut Syntax) {
    let fields = |table, name| group(document.schema, table, name);
    let (stats, cards) = (fields("monsters", "stats"), fields("decks", "cards"));
    let foes = fields("foes", "groups");
    let value = |fields: &'static FieldSet, name| Meaning::Value(Key::of(fields, name));
    let (mut block, mut last, mut depth, mut stat) = ("", "", 0_usize, None);
    while let Some((token, after)) = next(rest) {
        let is_text = token.text.starts_with('"');
        match token.text {
            "[" | "(" => depth += 1,
            "]" | ")" => (depth, stat) = (depth.saturating_sub(1), None),
            word if BLOCKS.contains(&word) => {
                (block, depth) = (word, 0);
                syntax.add(token, Meaning::keyword(BLOCKS));
            }
            _ if is_text => {
                let meaning = match last {
                    "import-monsters" => Meaning::Include,
                    "begin-monster" => Meaning::Definition("monsters"),
                    "begin-ability-deck" => Meaning::Definition("decks"),
                    "begin-foe" => Meaning::Name("monsters"),
                    "(" => Meaning::Name("decks"),
                    _ => stat.map_or(Meaning::Text, Meaning::Value),
                };
                syntax.add(inside(token), meaning);
                if let Some(at) = token.text.find("aoe(") {
                    let path = token.split_at(at + "aoe(".len()).1;
                    syntax.add(path.until(|c| matches!(c, ')' | '"' | '\n')).0, Meaning::Include);
                }
            }
            word if word.starts_with(char::is_alphanumeric) => match (block, depth, last) {
                (_, 0, _) => syntax.add(token, Meaning::keyword(BLOCKS)),
                ("begin-monster", 1, "[") => syntax.add(token, value(stats, "level")),
                ("begin-monster", 1, _) => syntax.add(token, value(stats, "type")),
                ("begin-monster", _, _) => {
                    stat = stat.or_else(|| Key::find(stats, word));
                    if let Some(key) = stat {
                        syntax.add(token, Meaning::Value(key));
                    }
                    if last == "[" {
                        syntax.add(token, Meaning::keyword(STATS));
                    }
                }
                ("begin-ability-deck", _, _) if last.starts_with('"') => {
                    syntax.add(token, value(cards, "initiative"))
                }
                ("begin-ability-deck", _, _) => syntax.add(token, Meaning::keyword(&["shuffle"])),
                ("begin-foe", _, "[") => {}
                ("begin-foe", _, _) if last.starts_with(|c: char| c.is_ascii_digit()) => {
                    syntax.add(token, value(foes, "figures"))
                }
                _ => syntax.add(token, Meaning::keyword(NUMBERING)),
            },
            _ => {}
        }
        (last, rest) = (token.text, after);
    }
}

fn mark_program(mut rest: Piece, language: Language, document: &Document, syntax: &mut Syntax) {
    let (table, items) =
        if language == Language::Aoe { ("patterns", "hexes") } else { ("loot", "cards") };
    let kind = Key::of(group(document.schema, table, items), "kind");
    let mut depth = 0_usize;
    while let Some((token, after)) = next(rest) {
        match token.text.as_bytes()[0] {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b';' => syntax.add(token, Meaning::Comment),
            b'"' => syntax.add(inside(token), Meaning::Text),
            first if !first.is_ascii_alphanumeric() => {}
            _ if language == Language::Loot && depth < 2 => {
                syntax.add(token, Meaning::keyword(&loot::COMMANDS))
            }
            _ => syntax.add(token, Meaning::Value(kind)),
        }
        rest = after;
    }
}
