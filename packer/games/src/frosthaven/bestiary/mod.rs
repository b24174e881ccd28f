//! Bestiaries and foe specifications, each file alone. Imports are followed later.

mod deck;
mod foe;
mod monster;
mod parser;
mod tokens;

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{FileId, Finding, Findings, Piece, Span};
use modpacker_format::{Fields, Value};

use self::parser::Parser;
use self::tokens::{Block, TokenKind, Tokens};
use super::language::Language;

pub(super) struct Bestiary<'a> {
    pub file: FileId,
    pub language: Language,
    pub imports: Vec<Piece<'a>>,
    pub monsters: Vec<Monster<'a>>,
    pub decks: Vec<Deck<'a>>,
    pub foes: Vec<Foe<'a>>,
    /// A fault may have hidden a definition, so no name is reported as unknown.
    pub has_gaps: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: Piece<'a>,
    pub set: Piece<'a>,
    /// Otherwise the set is the name's last word.
    pub has_own_set: bool,
}

pub(super) struct Monster<'a> {
    pub named: Named<'a>,
    pub stats: Value,
}

pub(super) struct Deck<'a> {
    pub set: Piece<'a>,
    pub cards: Vec<Card<'a>>,
}

pub(super) struct Card<'a> {
    /// All but the abilities.
    pub fields: Fields,
    /// Each text, with the paths of the patterns in it.
    pub abilities: Vec<(&'a str, Vec<Piece<'a>>)>,
}

pub(super) struct Foe<'a> {
    pub named: Named<'a>,
    pub numbering: &'static str,
    pub figures: Value,
}

pub(super) fn read<'a>(
    body: Piece<'a>,
    language: Language,
    schema: &'static Schema,
    findings: &mut Findings,
) -> Bestiary<'a> {
    let attempt = |tokens| parse(body, tokens, language, schema);
    let errors = |all: &[Finding]| all.iter().filter(|it| it.severity == Severity::Error).count();
    let tokens = Tokens::of(body, false);
    let has_long_text = tokens.has_long_text;
    let mut best = attempt(tokens);
    // A text may span lines. But where the file then makes no sense, a quote was more likely lost.
    if has_long_text && best.1.iter().any(|finding| *finding.rule == SYNTAX) {
        let other = attempt(Tokens::of(body, true));
        if (1..=errors(&best.1)).contains(&errors(&other.1)) {
            best = other;
        }
    }
    findings.extend(best.1);
    best.0
}

fn parse<'a>(
    body: Piece<'a>,
    tokens: Tokens,
    language: Language,
    schema: &'static Schema,
) -> (Bestiary<'a>, Vec<Finding>) {
    let Tokens { list, mut findings, unclosed, .. } = tokens;
    let bestiary = Bestiary {
        file: body.span.file,
        language,
        imports: Vec::new(),
        monsters: Vec::new(),
        decks: Vec::new(),
        foes: Vec::new(),
        has_gaps: false,
    };
    let mut parser = Parser::new(body, list, schema, bestiary);
    while parser.peek(0) != TokenKind::Finish {
        if parser.entry().is_none() {
            parser.bestiary.has_gaps = true;
            parser.skip_until(|_| false);
            if matches!(parser.peek(0), TokenKind::End(_)) {
                parser.advance();
            }
        }
    }
    findings.append(parser.findings);

    // On a line with a lost quote, text and code have changed places: nothing else there is a fault.
    let start = |span: Span| span.range().unwrap_or_default().start;
    let mut findings = findings.into_sorted();
    findings.retain(|finding| {
        let lines = &unclosed[..unclosed.partition_point(|it| start(it.0) <= start(finding.at))];
        let line = lines.last().and_then(|(line, _)| line.range());
        !line.is_some_and(|line| line.contains(&start(finding.at)))
    });
    parser.bestiary.has_gaps |= !unclosed.is_empty();
    findings.extend(unclosed.into_iter().map(|(_, finding)| finding));
    (parser.bestiary, findings)
}

impl Parser<'_> {
    fn entry(&mut self) -> Option<()> {
        let has_foes = self.bestiary.language == Language::Foes;
        match self.peek(0) {
            TokenKind::Import => {
                self.advance();
                let path = self.name("the path of a bestiary").filter(|path| !path.is_empty())?;
                self.bestiary.imports.push(path);
            }
            TokenKind::Begin(block) => {
                let begin = self.advance().span;
                match block {
                    Block::Monster => self.monster(begin),
                    Block::Deck => self.deck(begin),
                    Block::Foe => self.foe(begin),
                }
                if block == Block::Foe && !has_foes {
                    let help = format!("start the file with `{}`", Language::Foes.line());
                    self.findings.push(SYNTAX.at(begin, "a bestiary cannot hold foes").help(help));
                    self.bestiary.language = Language::Foes;
                }
            }
            _ if has_foes => self.expected(
                "`begin-foe`, `begin-monster`, `begin-ability-deck` or `import-monsters`",
            )?,
            _ => self.expected("`begin-monster`, `begin-ability-deck` or `import-monsters`")?,
        }
        Some(())
    }

    /// After a block's head could not be read, goes on to where its first item `starts`.
    fn lose_head(&mut self, starts: impl Fn(&Self) -> bool) {
        self.bestiary.has_gaps = true;
        self.skip_until(starts);
    }
}
