//! The grammar of a rule's expressions, which is a subset of CEL's.

use std::ops::Range;

use modpacker_format::Value;

use crate::parse::find_unescaped;

const MAX_TOKENS: usize = 500;
const MAX_DEPTH: usize = 40;

/// Where in an expression something is wrong, and what.
pub(super) struct ExprError {
    pub at: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl ExprError {
    pub(super) fn new(at: &Range<usize>, message: impl Into<String>) -> Self {
        Self { at: at.clone(), message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

pub(super) struct Tree<'t> {
    /// Of its name or its sign, if it has one.
    pub at: Range<usize>,
    pub syntax: Syntax<'t>,
}

pub(super) enum Syntax<'t> {
    Literal(Value),
    Name(&'t str),
    List(Vec<Tree<'t>>),
    Member(Box<Tree<'t>>, &'t str),
    Index(Box<[Tree<'t>; 2]>),
    /// `a.f(b)` is `f(a, b)`.
    Call(&'t str, Vec<Tree<'t>>),
    Not(Box<Tree<'t>>),
    Binary(Operator, Box<[Tree<'t>; 2]>),
    /// `a ? b : c`.
    If(Box<[Tree<'t>; 3]>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each with how tightly it binds.
const OPERATORS: [(&str, Operator, u8); 14] = [
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("==", Operator::Equal, 3),
    ("!=", Operator::Unequal, 3),
    ("<=", Operator::AtMost, 3),
    (">=", Operator::AtLeast, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("in", Operator::In, 3),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
    ("%", Operator::Remainder, 5),
];

/// What people write who know another language.
const OTHER_SPELLINGS: [(&str, &str); 6] =
    [("=", "=="), ("and", "&&"), ("or", "||"), ("&", "&&"), ("|", "||"), ("not", "!")];

pub(super) fn parse(text: &str) -> Result<Tree<'_>, ExprError> {
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0 };
    let tree = parser.expression()?;
    if parser.next < parser.tokens.len() { Err(parser.unexpected("an operator")) } else { Ok(tree) }
}

fn tokens(text: &str) -> Result<Vec<Range<usize>>, ExprError> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    loop {
        start = text.len() - text[start..].trim_start().len();
        let rest = &text[start..];
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let length = match rest.chars().next() {
            None => return Ok(tokens),
            Some(quote @ ('\'' | '"' | '`')) => {
                let open = || ExprError::new(&(start..start + 1), "this quote is not closed");
                find_unescaped(&rest[1..], quote).ok_or_else(open)? + 2
            }
            Some('0'..='9') => run(|c| c.is_ascii_alphanumeric() || c == '.'),
            Some(first) if first.is_alphabetic() || first == '_' => {
                run(|c| c.is_alphanumeric() || c == '_')
            }
            Some(first) => {
                let operator = OPERATORS.iter().find(|(sign, ..)| rest.starts_with(sign));
                operator.map_or(first.len_utf8(), |(sign, ..)| sign.len())
            }
        };

        tokens.push(start..start + length);
        if tokens.len() > MAX_TOKENS {
            let message = format!("an expression has at most {MAX_TOKENS} words and signs");
            return Err(ExprError::new(&(start..start + length), message));
        }
        start += length;
    }
}

struct Parser<'t> {
    text: &'t str,
    tokens: Vec<Range<usize>>,
    next: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn at(&self) -> Range<usize> {
        self.tokens.get(self.next).cloned().unwrap_or(self.text.len()..self.text.len())
    }

    fn peek(&self) -> &'t str {
        &self.text[self.at()]
    }

    fn take(&mut self, sign: &str) -> bool {
        let is_there = self.peek() == sign;
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, sign: &str) -> Result<(), ExprError> {
        if self.take(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> ExprError {
        let found = match self.peek() {
            "" => "the end".into(),
            word => format!("`{}`", modpacker_core::shown(word)),
        };
        let error = ExprError::new(&self.at(), format!("{wanted} is needed here, not {found}"));
        match OTHER_SPELLINGS.iter().find(|(theirs, _)| *theirs == self.peek()) {
            Some((_, ours)) => error.help(format!("write `{ours}`")),
            None => error,
        }
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Tree<'t>, ExprError>,
    ) -> Result<Tree<'t>, ExprError> {
        if self.depth == MAX_DEPTH {
            let message = format!("this nests more than {MAX_DEPTH} deep");
            return Err(ExprError::new(&self.at(), message));
        }
        self.depth += 1;
        let tree = parse(self);
        self.depth -= 1;
        tree
    }

    fn expression(&mut self) -> Result<Tree<'t>, ExprError> {
        let (test, at) = (self.binary(1)?, self.at());
        if !self.take("?") {
            return Ok(test);
        }

        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Tree { at, syntax: Syntax::If([test, then, self.nested(Self::expression)?].into()) })
    }

    fn binary(&mut self, least: u8) -> Result<Tree<'t>, ExprError> {
        let mut left = self.unary()?;
        while let Some(&(_, operator, level)) =
            OPERATORS.iter().find(|it| it.0 == self.peek() && it.2 >= least)
        {
            let at = self.at();
            self.next += 1;
            let right = self.binary(level + 1)?;
            left = Tree { at, syntax: Syntax::Binary(operator, [left, right].into()) };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Tree<'t>, ExprError> {
        let at = self.at();
        if self.take("!") {
            return Ok(Tree { at, syntax: Syntax::Not(self.nested(Self::unary)?.into()) });
        }
        if self.take("-") {
            let zero = Tree { at: at.clone(), syntax: Syntax::Literal(0.into()) };
            let sides = [zero, self.nested(Self::unary)?];
            return Ok(Tree { at, syntax: Syntax::Binary(Operator::Subtract, sides.into()) });
        }

        let mut tree = self.primary()?;
        loop {
            let at = self.at();
            if self.take("[") {
                let index = self.nested(Self::expression)?;
                tree = Tree { at, syntax: Syntax::Index([tree, index].into()) };
                self.expect("]")?;
            } else if self.take(".") {
                let (at, name) = (self.at(), self.name()?);
                let syntax = if self.take("(") {
                    Syntax::Call(name, self.list(vec![tree], ")")?)
                } else {
                    Syntax::Member(tree.into(), name)
                };
                tree = Tree { at, syntax };
            } else {
                return Ok(tree);
            }
        }
    }

    /// One that has other signs in it stands between backticks.
    fn name(&mut self) -> Result<&'t str, ExprError> {
        let word = self.peek();
        if !word.starts_with(|c: char| c.is_alphabetic() || "_`".contains(c)) {
            return Err(self.unexpected("a name"));
        }
        self.next += 1;
        Ok(word.trim_matches('`'))
    }

    fn list(&mut self, mut items: Vec<Tree<'t>>, end: &str) -> Result<Vec<Tree<'t>>, ExprError> {
        while !self.take(end) {
            items.push(self.nested(Self::expression)?);
            if self.peek() != end && !self.take(",") {
                return Err(self.unexpected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    fn primary(&mut self) -> Result<Tree<'t>, ExprError> {
        let (at, word) = (self.at(), self.peek());
        if self.take("(") {
            let tree = self.nested(Self::expression)?;
            return self.expect(")").map(|()| tree);
        }
        if self.take("[") {
            return Ok(Tree { at, syntax: Syntax::List(self.list(Vec::new(), "]")?) });
        }

        let literal = match word {
            "true" | "false" => Value::Bool(word == "true"),
            "null" => Value::Null,
            _ if word.starts_with(['\'', '"']) => unescaped(&word[1..word.len() - 1]).into(),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                let float = || modpacker_core::scalar::number(word).map(Value::Float);
                let number = word.parse().ok().map(Value::Int).or_else(float);
                number.ok_or_else(|| self.unexpected("a number"))?
            }
            _ if word == "not" => return Err(self.unexpected("a value")),
            _ => {
                let name = self.name().map_err(|_| self.unexpected("a value"))?;
                let syntax = if self.take("(") {
                    Syntax::Call(name, self.list(Vec::new(), ")")?)
                } else {
                    Syntax::Name(name)
                };
                return Ok(Tree { at, syntax });
            }
        };
        self.next += 1;
        Ok(Tree { at, syntax: Syntax::Literal(literal) })
    }
}

/// A backslash stays where it escapes nothing, as in a pattern's `\d`.
fn unescaped(written: &str) -> String {
    let (mut text, mut letters) = (String::new(), written.chars());
    while let Some(c) = letters.next() {
        match (c, letters.clone().next()) {
            ('\\', Some(next @ ('\\' | '\'' | '"' | 'n' | 't'))) => {
                text.push(match next {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                });
                letters.next();
            }
            _ => text.push(c),
        }
    }
    text
}
