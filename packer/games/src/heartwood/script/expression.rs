//! Parses expressions, with the precedence of C: the guide gives none.

use modpacker_core::rules::{OUT_OF_RANGE, SYNTAX};
use modpacker_core::spelling::typography;
use modpacker_core::{Piece, Span};

use super::lexer::Token;
use super::parser::{Fault, Parser};
use super::tree::{Expr, ExprKind, MAX_NESTING};
use super::vocabulary::form;
use crate::heartwood::lines::unescape;
use crate::heartwood::rules::UNDOCUMENTED_SPELLING;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["|", "\\"],
    &["=", "==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

type ExprResult<'a> = Result<Expr<'a>, Fault>;

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self) -> ExprResult<'a> {
        self.nested(|this| {
            let condition = this.chain(0)?;
            let Some(mark) = this.lexer.eat("?") else { return Ok(condition) };
            let message = "the guide has no `?:` operator";
            this.undocumented(mark.span, message, "use a select, `[index: a, b]`, or `if`");
            let yes = this.expression()?;
            this.expect(":", mark.span)?;
            let operands = vec![condition, yes, this.expression()?];
            this.node(ExprKind::Chain(vec!["?", ":"], operands), mark.span)
        })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> ExprResult<'a>) -> ExprResult<'a> {
        if self.expression_depth == MAX_NESTING {
            return Err(self.too_deep(self.lexer.peek().1.span));
        }
        self.expression_depth += 1;
        let parsed = parse(self);
        self.expression_depth -= 1;
        parsed
    }

    /// An expression that runs from `start` to what was taken last.
    pub(super) fn node(&mut self, kind: ExprKind<'a>, start: Span) -> ExprResult<'a> {
        let node = Expr::new(kind, start.to(self.lexer.last.span));
        if node.height > MAX_NESTING { Err(self.too_deep(start)) } else { Ok(node) }
    }

    fn operator(&self) -> Option<(usize, &'static str)> {
        let mark = match self.lexer.peek() {
            (Token::Mark(mark), _) => mark,
            // Elsewhere, these words may be text that lacks its quotes.
            (_, word) if self.in_condition && word.text.eq_ignore_ascii_case("and") => "&&",
            (_, word) if self.in_condition && word.text.eq_ignore_ascii_case("or") => "||",
            _ => return None,
        };
        let level = LEVELS.iter().position(|level| level.contains(&mark))?;
        if self.body_starts_here() { None } else { Some((level, mark)) }
    }

    /// In `if hurt +hp 5`, the `+hp` starts the body; in `if luck +mag > 3` it does not.
    fn body_starts_here(&self) -> bool {
        if !(self.in_condition && self.expression_depth == 1 && self.lexer.spaced) {
            return false;
        }
        let mut after = self.lexer;
        let word = after.take(after.first_word());
        let Some((_, form)) = form(self.schema, "instructions", word.text) else { return false };
        let takes_argument = form.means.as_ref().is_some_and(|means| means.contains('$'));
        match after.peek().0 {
            Token::End | Token::Mark("}") => !takes_argument,
            Token::Mark(mark) => {
                mark == ":" || takes_argument && ["-", "+", "!", "(", "["].contains(&mark)
            }
            _ => true,
        }
    }

    /// Operators of level `loosest` and tighter.
    fn chain(&mut self, loosest: usize) -> ExprResult<'a> {
        let mut left = self.prefixed()?;
        while let Some((level, _)) = self.operator().filter(|(level, _)| *level >= loosest) {
            let start = left.span;
            // `(a + b) + c` is `a + b + c`.
            let (mut operators, mut operands) = match left.kind {
                ExprKind::Chain(operators, operands) if LEVELS[level].contains(&operators[0]) => {
                    (operators, operands)
                }
                _ => (Vec::new(), vec![left]),
            };
            while let Some((_, operator)) = self.operator().filter(|(next, _)| *next == level) {
                let typed = self.take_mark();
                match operator {
                    "==" => self.respell(typed.span, "the guide compares with `=`, not `==`", "="),
                    "&&" | "||" if typed.text != operator => {
                        let message = format!("the guide has `{operator}`, not `{}`", typed.text);
                        self.respell(typed.span, &message, operator)
                    }
                    "%" => self.undocumented(
                        typed.span,
                        "the guide has no `%` operator",
                        "the remainder is `a - a / b * b`",
                    ),
                    _ => {}
                }
                operators.push(if operator == "==" { "=" } else { operator });
                operands.push(self.chain(level + 1)?);
            }

            let picks = LEVELS[level][0] == "|";
            let kind = if picks {
                ExprKind::Pick(operators.concat(), operands)
            } else {
                ExprKind::Chain(operators, operands)
            };
            left = self.node(kind, start)?;
        }
        Ok(left)
    }

    fn take_mark(&mut self) -> Piece<'a> {
        let typed = self.lexer.take_token();
        self.findings.extend(typography(typed));
        typed
    }

    /// The word `not`, and what it negates.
    fn negation(&mut self) -> ExprResult<'a> {
        let word = self.lexer.take_token();
        let with_blanks = word.span.to(self.lexer.rest.split_at(0).0.span);
        let operand = self.nested(Self::prefixed)?;

        let finding = UNDOCUMENTED_SPELLING.at(word.span, "the guide has `!`, not `not`");
        // In `not a = b` the word negates the whole comparison, and `!` would not.
        let is_whole = matches!(self.operator(), None | Some((_, "&&" | "||")));
        self.findings.push(if is_whole {
            finding.help("write `!`").fix(with_blanks, "!")
        } else {
            finding.help("write `!( )` around what is negated")
        });
        self.node(ExprKind::Prefix("!", Box::new(operand)), word.span)
    }

    fn prefixed(&mut self) -> ExprResult<'a> {
        if self.at_word_not() {
            return self.negation();
        }

        let (Token::Mark(mark @ ("-" | "+" | "!")), _) = self.lexer.peek() else {
            return self.indexed();
        };
        let start = self.take_mark().span;
        let operand = self.nested(Self::prefixed)?;
        match (mark, &operand.kind) {
            ("+", _) => Ok(operand),
            ("-", ExprKind::Int(int)) => self.node(ExprKind::Int(int.saturating_neg()), start),
            _ => self.node(ExprKind::Prefix(mark, Box::new(operand)), start),
        }
    }

    fn indexed(&mut self) -> ExprResult<'a> {
        let mut value = self.primary()?;
        while let Some(open) = self.lexer.eat("[") {
            let (start, index) = (value.span, self.expression()?);
            self.expect("]", open.span)?;
            value = self.node(ExprKind::Index(Box::new(value), Box::new(index)), start)?;
        }
        Ok(value)
    }

    fn primary(&mut self) -> ExprResult<'a> {
        let (token, piece) = self.lexer.peek();
        if !matches!(
            token,
            Token::Number
                | Token::Text
                | Token::Name
                | Token::Constant
                | Token::Mark("(" | "{" | "[")
        ) {
            return Err(self.unexpected("a value"));
        }
        self.lexer.take(piece);
        let kind = match token {
            Token::Number => self.number(piece),
            Token::Text => ExprKind::Text(self.text(piece)),
            Token::Constant => self.constant(piece, Self::expression),
            Token::Name => match self.lexer.eat("(") {
                Some(open) => {
                    ExprKind::Call(piece.text, self.list(")", open.span, Self::argument)?)
                }
                None => ExprKind::Variable(piece.text),
            },
            Token::Mark("(") => {
                let inner = self.expression()?;
                self.expect(")", piece.span)?;
                inner.kind
            }
            Token::Mark("{") => ExprKind::List(self.list("}", piece.span, Self::argument)?),
            _ => self.select(piece.span, Self::argument)?,
        };
        self.node(kind, piece.span)
    }

    fn constant(
        &mut self,
        typed: Piece<'a>,
        parse: fn(&mut Self) -> ExprResult<'a>,
    ) -> ExprKind<'a> {
        let name = &typed.text[1..];
        self.expand(name, typed.span, parse).unwrap_or(ExprKind::Constant(name))
    }

    fn number(&mut self, typed: Piece) -> ExprKind<'a> {
        if typed.text.contains('.') {
            let message = "scripts have whole numbers only";
            self.undocumented(typed.span, message, "scale it up, or round it");
            return ExprKind::Decimal(typed.text.parse::<f64>().unwrap_or_default().min(f64::MAX));
        }

        let int = typed.text.parse().unwrap_or(i64::MAX);
        // One more, because a minus may stand in front.
        if int > i64::from(i32::MAX) + 1 {
            let message =
                "this is probably more than the game can count: it does not fit in 32 bits";
            self.findings.push(OUT_OF_RANGE.at(typed.span, message));
        }
        ExprKind::Int(int)
    }

    fn text(&mut self, typed: Piece) -> String {
        let mut inside = typed.text.chars();
        let quotes = [inside.next(), inside.next_back()];
        if let Some(curly) = quotes.into_iter().flatten().find(|quote| *quote != '"') {
            let at = if quotes[0] == Some(curly) { 0 } else { typed.text.len() - curly.len_utf8() };
            let finding = typography(typed.part(&typed.text[at..at + curly.len_utf8()]));
            // In “a "b" c”, the text that we have read ends too early, so its fix is not certain.
            let ends_early = quotes[1] == Some('"') && self.lexer.code().text.contains('”');
            if let Some(mut finding) = finding {
                finding = finding.fix(typed.span, format!("\"{}\"", inside.as_str()));
                if ends_early {
                    finding.fix = None;
                }
                self.findings.push(finding);
            }
        }
        unescape(inside.as_str())
    }

    /// What follows a `[` where a value is expected.
    fn select(
        &mut self,
        open: Span,
        item: fn(&mut Self) -> ExprResult<'a>,
    ) -> Result<ExprKind<'a>, Fault> {
        let (mut after, (token, typed)) = (self.lexer, self.lexer.peek());
        after.take(typed);
        if token == Token::Constant && after.eat("]").is_some() {
            self.lexer = after;
            // What the brackets do is unknown, unless the constant is one of several values.
            let known = self.expansions.len();
            if let pick @ ExprKind::Pick(..) = self.constant(typed, item) {
                return Ok(pick);
            }
            self.expansions.truncate(known);
            return Ok(ExprKind::Regional(&typed.text[1..]));
        }

        let first = self.argument()?;
        if self.lexer.eat(":").is_some() {
            return Ok(ExprKind::Select(Box::new(first), self.list("]", open, item)?));
        }
        let mut items = vec![first];
        if self.lexer.eat(",").is_some() {
            items.extend(self.list("]", open, Self::argument)?);
        } else if self.lexer.eat("]").is_none() {
            return Err(self.unexpected("the `:` of a select"));
        }
        self.undocumented(
            open,
            "a list goes in braces, not in square brackets",
            "write `{a, b}`; a select is `[index: a, b]`",
        );
        Ok(ExprKind::List(items))
    }

    /// An expression, or a list that is spread out.
    pub(super) fn argument(&mut self) -> ExprResult<'a> {
        if !self.lexer.at("...") {
            return self.expression();
        }
        let start = self.take_mark().span;
        let list = self.expression()?;
        self.node(ExprKind::Prefix("...", Box::new(list)), start)
    }

    /// Items with commas between, up to and with `closer`.
    pub(super) fn list(
        &mut self,
        closer: &str,
        open: Span,
        item: fn(&mut Self) -> ExprResult<'a>,
    ) -> Result<Vec<Expr<'a>>, Fault> {
        let (mut items, mut broken) = (Vec::new(), false);
        if self.lexer.eat(closer).is_some() {
            return Ok(items);
        }

        loop {
            // A line that ends in a comma plainly goes on. Whether the game follows is not known.
            if self.lexer.at_end() && (!items.is_empty() || closer == "}" && !self.in_condition) {
                if !broken {
                    broken = true;
                    self.undocumented(
                        open,
                        "this list runs over the end of its line",
                        "an instruction ends at the end of its line: put the list on one line",
                    );
                }
                self.lexer.skip_blank_lines();
            }
            items.push(item(self)?);
            let is_literal = |token| matches!(token, Token::Number | Token::Text);
            let follows_literal =
                matches!(items[..], [.., Expr { kind: ExprKind::Int(_) | ExprKind::Text(_), .. }]);
            if closer == "}"
                && follows_literal
                && is_literal(self.lexer.peek().0)
                && self.lexer.spaced
            {
                self.missing_comma();
            } else if self.lexer.eat(",").is_none() {
                if broken {
                    self.lexer.skip_blank_lines();
                }
                return self.expect(closer, open).map(|()| items);
            }
        }
    }

    fn expect(&mut self, closer: &str, open: Span) -> Result<(), Fault> {
        match self.lexer.eat(closer) {
            Some(_) => Ok(()),
            None if self.lexer.at_end() => {
                self.findings.push(
                    SYNTAX.at(open, format!("the line ends before the `{closer}` that this needs")),
                );
                Err(Fault)
            }
            None => Err(self.unexpected(&format!("`{closer}`"))),
        }
    }

    /// A bare id, or a select of them. It comes to the same tree as the quoted form would.
    pub(super) fn id(&mut self) -> ExprResult<'a> {
        let (mut separators, mut branches) = (String::new(), vec![self.nested(Self::single_id)?]);
        while let Some(separator) = self.lexer.eat("|").or_else(|| self.lexer.eat("\\")) {
            separators.push_str(separator.text);
            branches.push(self.nested(Self::single_id)?);
        }
        let start = branches[0].span;
        if separators.is_empty() {
            Ok(branches.remove(0))
        } else {
            self.node(ExprKind::Pick(separators, branches), start)
        }
    }

    fn single_id(&mut self) -> ExprResult<'a> {
        let (token, piece) = self.lexer.peek();
        match token {
            Token::Text => self.primary(),
            Token::Constant => {
                self.lexer.take(piece);
                let constant = self.constant(piece, Self::id);
                self.node(constant, piece.span)
            }
            Token::Mark("...") => self.argument(),
            Token::Mark("[") => {
                self.lexer.take(piece);
                let select = self.select(piece.span, Self::id)?;
                self.node(select, piece.span)
            }
            _ if token == Token::UnclosedText || self.lexer.bare_id().is_empty() => {
                Err(self.unexpected("an id"))
            }
            _ => {
                let mut id = self.lexer.take(self.lexer.bare_id()).text.to_owned();
                if id == "res:" && self.lexer.rest.text.starts_with("//") {
                    let slashes = self.lexer.take(self.lexer.rest.split_at(2).0);
                    let message = "the `//` in `res://` starts a comment: it takes one slash";
                    self.respell(piece.span.to(slashes.span), message, "res:/");
                    id = format!("res:/{}", self.lexer.take(self.lexer.bare_id()).text);
                }
                self.node(ExprKind::Text(id), piece.span)
            }
        }
    }
}
