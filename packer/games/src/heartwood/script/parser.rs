//! Parses the statements of one event. After a fault it goes on with the next line, and keeps the
//! braces in step.

use modpacker_core::rules::{OVER_LIMIT, SYNTAX};
use modpacker_core::schema::{ByName, Form, Schema};
use modpacker_core::{CascadeHint, Draft, Finding, Findings, Piece, Span};

use super::constants::Constants;
use super::lexer::{Lexer, Token};
use super::tree::{
    Body, Declared, Expansion, Expr, ExprKind, MAX_NESTING, Statement, StatementKind,
};
use crate::aliases::Context;

const MAX_STATEMENTS: usize = 100_000;
/// How other languages spell `else if`.
pub(super) const ELSE_IF: [&str; 3] = ["elseif", "elif", "elsif"];

/// The line cannot be parsed, and a finding has said so.
pub(super) struct Fault;

/// Which `}` in a line of text is taken to close its block.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closers {
    None,
    /// That of a block which was opened on the same line.
    OfThisLine,
    /// Also one that ends any line.
    All,
}

pub(super) struct Parser<'a, 'l> {
    pub lexer: Lexer<'a, 'l>,
    pub context: &'l Context<'a>,
    pub schema: &'static Schema,
    pub instructions: &'static ByName<Form>,
    pub draft: Draft,
    pub findings: Findings,
    pub expression_depth: usize,
    pub in_condition: bool,
    /// For each block that we are in, how many lines were left when it opened.
    pub open_blocks: Vec<usize>,
    pub closers: Closers,
    statement_depth: usize,
    statements: usize,
    pub unclosed_blocks: usize,
    /// A finding has been given that an `else` or a `choice` out of place would only repeat.
    pub excused: bool,
    /// A limit was passed, and the rest of the event is unread.
    pub gave_up: bool,
    pub declared: Vec<Declared<'a>>,
    /// The whole file.
    pub text: Piece<'a>,
    /// The `if`s that we are in, with no brace between.
    pub open_ifs: Vec<Span>,
    /// The findings about indentation.
    pub misleading: Vec<Finding>,
    /// Given where they are to be put in.
    pub constants: Option<&'a Constants>,
    pub expansions: Vec<Expansion>,
    pub expansion_depth: usize,
    pub expanded_bytes: usize,
}

impl<'a, 'l> Parser<'a, 'l> {
    pub(super) fn new(
        lexer: Lexer<'a, 'l>,
        draft: Draft,
        constants: Option<&'a Constants>,
        context: &'l Context<'a>,
    ) -> Self {
        Self {
            text: context.folder.text(lexer.rest.span.file).unwrap_or(lexer.rest),
            open_ifs: Vec::new(),
            declared: Vec::new(),
            misleading: Vec::new(),
            constants,
            expansions: Vec::new(),
            expansion_depth: 0,
            expanded_bytes: 0,
            lexer,
            context,
            schema: context.schema,
            instructions: &context.schema.vocabularies["instructions"].forms,
            draft,
            findings: Findings::default(),
            expression_depth: 0,
            in_condition: false,
            open_blocks: Vec::new(),
            closers: Closers::None,
            statement_depth: 0,
            statements: 0,
            unclosed_blocks: 0,
            excused: false,
            gave_up: false,
        }
    }

    /// Statements up to the end of the event, or in a block up to its `}`.
    pub(super) fn body(&mut self) -> Body<'a> {
        let (mut body, mut set_aside) = (Vec::new(), 0);
        loop {
            body.extend(std::iter::from_fn(|| self.statement()));
            if !self.open_blocks.is_empty() {
                return body;
            }
            let Some(stray) = self.lexer.eat("}") else { return body };

            self.findings
                .push(SYNTAX.at(stray.span, "this `}` closes nothing").hint(CascadeHint::Unopened));
            self.excused = true;
            // Some of what stands above was meant to be in a block, so its flow means nothing.
            let kind = StatementKind::Unknown {
                line: stray,
                meant: Some("}"),
                body: body.split_off(set_aside),
            };
            body.push(Statement { kind, span: stray.span });
            set_aside = body.len();
        }
    }

    /// `None` at a `}` and at the end of the event.
    pub(super) fn statement(&mut self) -> Option<Statement<'a>> {
        loop {
            self.lexer.skip_blank_lines();
            if self.lexer.at_end() || self.lexer.at("}") {
                return None;
            }
            let start = self.lexer;
            let word = start.first_word();
            let span = if word.is_empty() { start.peek().1.span } else { word.span };
            self.statements += 1;
            if self.statement_depth > MAX_NESTING || self.statements > MAX_STATEMENTS {
                return Some(self.give_up(span));
            }

            self.statement_depth += 1;
            let kind = self.line(word).unwrap_or_else(|Fault| {
                let meant = self.instruction_named(word.text).map(|(name, _)| name);
                self.excused = true;
                self.back_to(start);
                Some(self.unknown(start.code(), meant))
            });
            self.statement_depth -= 1;
            // An attribute is no statement.
            if let Some(kind) = kind {
                return Some(Statement { kind, span });
            }
        }
    }

    /// Past a limit, what follows cannot be told apart, so the rest of the event stays unread.
    fn give_up(&mut self, span: Span) -> Statement<'a> {
        if self.statements > MAX_STATEMENTS {
            let message =
                format!("this event has more than the limit of {MAX_STATEMENTS} statements");
            self.findings.push(OVER_LIMIT.at(span, message));
        } else {
            self.too_deep(span);
        }

        self.gave_up = true;
        self.lexer.later_lines = &[];
        let line = self.lexer.take(self.lexer.rest);
        Statement { kind: StatementKind::Unknown { line, meant: None, body: Vec::new() }, span }
    }

    /// Passes over what is left of `line`. If it opens a block, that is still read.
    pub(super) fn unknown(
        &mut self,
        line: Piece<'a>,
        meant: Option<&'static str>,
    ) -> StatementKind<'a> {
        self.skip_to_brace();
        let body = self.lexer.eat("{").map(|open| self.block(open.span)).unwrap_or_default();
        StatementKind::Unknown { line, meant, body }
    }

    /// After a fault, gives back what was taken of this line: it may hold the brace of a block.
    fn back_to(&mut self, start: Lexer<'a, 'l>) {
        if start.later_lines.len() == self.lexer.later_lines.len() {
            self.lexer = start;
        }
    }

    /// Skips the line, but for a `{` that ends it, or a `}` that closes a block opened on it.
    pub(super) fn skip_to_brace(&mut self) -> Piece<'a> {
        let code = self.lexer.code();
        let opened_here = self.open_blocks.last() == Some(&self.lexer.later_lines.len());
        let closes = opened_here && code.text.matches('}').count() > code.text.matches('{').count();
        let brace = if closes && code.text.ends_with('}') { "}" } else { "{" };
        self.lexer.take(code.strip_suffix(brace).unwrap_or(code))
    }

    pub(super) fn block(&mut self, open: Span) -> Body<'a> {
        self.open_blocks.push(self.lexer.later_lines.len());
        let outer_ifs = std::mem::take(&mut self.open_ifs);
        let body = self.body();
        self.open_ifs = outer_ifs;
        self.open_blocks.pop();
        if self.lexer.eat("}").is_none() && !self.gave_up {
            self.unclosed_blocks += 1;
            self.findings.push(
                SYNTAX
                    .at(open, "this block is never closed")
                    .hint(CascadeHint::Unclosed)
                    .help("add its `}` before the event ends"),
            );
            // Whatever follows in the event has been drawn into the block, so its flow means nothing.
            let line = self.lexer.rest;
            return vec![Statement {
                kind: StatementKind::Unknown { line, meant: Some("}"), body },
                span: open,
            }];
        }
        body
    }

    /// The one statement that `after` governs. A block gives its contents.
    fn governed(&mut self, after: Span, word: &str) -> Body<'a> {
        let line = self.next_line();
        let bare = if self.lexer.at("{") { None } else { line };
        let Some(body) = self.outcome() else {
            if !self.gave_up {
                self.findings
                    .push(SYNTAX.at(after, format!("a statement must follow this `{word}`")));
            }
            return Vec::new();
        };
        self.check_next_line(word, after, bare, "one statement");
        body
    }

    fn branch(&mut self, at: Span) -> (Expr<'a>, Body<'a>) {
        let condition = self.condition();
        self.open_ifs.push(at);
        let body = self.governed(at, "if");
        self.open_ifs.pop();
        (condition, body)
    }

    pub(super) fn outcome(&mut self) -> Option<Body<'a>> {
        // The braces of what an `if` governs are no level of their own.
        self.lexer.skip_blank_lines();
        let braced = usize::from(self.lexer.at("{") && self.statement_depth > 0);
        self.statement_depth -= braced;
        let statement = self.statement();
        self.statement_depth += braced;
        statement.map(|statement| match statement.kind {
            StatementKind::Block(body) => body,
            _ => vec![statement],
        })
    }

    /// An expression, or else the rest of the line as faulty.
    pub(super) fn whole_expression(&mut self) -> Expr<'a> {
        let start = self.lexer;
        self.expression().unwrap_or_else(|Fault| {
            self.back_to(start);
            self.skip_to_brace();
            Expr::new(ExprKind::Faulty(start.code()), start.code().span)
        })
    }

    fn condition(&mut self) -> Expr<'a> {
        self.in_condition = true;
        let condition = self.whole_expression();
        self.in_condition = false;

        self.skip_then();
        if matches!(
            self.lexer.peek().0,
            Token::Number | Token::Text | Token::Stray | Token::Mark(")" | "]" | "," | ":" | ";")
        ) {
            self.unexpected("an operator, or the statement to run");
            self.skip_to_brace();
        }
        condition
    }

    pub(super) fn conditional(&mut self, at: Span) -> StatementKind<'a> {
        let mut branches = vec![self.branch(at)];
        while let Some(other) = self.next_word_is("else") {
            self.check_else(at, other);
            let next_if = if ELSE_IF.contains(&self.lexer.last.text) {
                Some(other)
            } else if self.lexer.at_word("if") {
                self.next_word_is("if")
            } else {
                None
            };
            match next_if {
                Some(at) => branches.push(self.branch(at)),
                None => {
                    let mut otherwise = self.governed(other, "else");
                    // `else { if … }` is `else if …`.
                    if let [
                        Statement {
                            kind: StatementKind::If { branches: more, otherwise: last },
                            ..
                        },
                    ] = &mut otherwise[..]
                    {
                        branches.append(more);
                        return StatementKind::If { branches, otherwise: last.take() };
                    }
                    return StatementKind::If { branches, otherwise: Some(otherwise) };
                }
            }
        }
        StatementKind::If { branches, otherwise: None }
    }

    pub(super) fn repetition(&mut self, at: Span) -> StatementKind<'a> {
        StatementKind::While(self.condition(), self.governed(at, "while"))
    }

    /// Takes the next statement's first word, if it is `wanted`, or plainly a typo of it.
    pub(super) fn next_word_is(&mut self, wanted: &str) -> Option<Span> {
        self.next_word_among(&|word| word == wanted).map(|(_, at)| at)
    }

    pub(super) fn next_word_among(
        &mut self,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Option<(&'static str, Span)> {
        self.lexer.skip_blank_lines();
        let typed = self.lexer.first_word();
        let meant = self.recognise(typed).filter(|word| wanted(word))?;
        self.take_word(typed, Some(meant));
        Some((meant, typed.span))
    }

    pub(super) fn name(&mut self, what: &str) -> Result<Piece<'a>, Fault> {
        match self.lexer.peek() {
            (Token::Name, name) => Ok(self.lexer.take(name)),
            _ => Err(self.unexpected(what)),
        }
    }

    pub(super) fn at_end_of_statement(&self) -> bool {
        self.lexer.at_end() || self.lexer.at("}") || self.lexer.at_word("else")
    }

    pub(super) fn end_of_statement(&mut self) -> Result<(), Fault> {
        if self.at_end_of_statement() {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line"))
        }
    }
}
