//! Parses one line by its first word, and lowers a shorthand to its long form.

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::{Form, Severity, TypeName};
use modpacker_core::spelling::{made_plain, miscased, typography};
use modpacker_core::{Piece, Reference, Span, nearest, shown};

use super::parser::{Closers, ELSE_IF, Fault, Parser};
use super::tree::{Declared, Expr, ExprKind, StatementKind};
use crate::heartwood::lines::CodeLine;
use crate::heartwood::rules::{TOO_FEW_OUTCOMES, UNKNOWN_INSTRUCTION, WRONG_ARGUMENTS};

impl<'a> Parser<'a, '_> {
    pub(super) fn instruction_named(&self, name: &str) -> Option<(&'static str, &'static Form)> {
        self.instructions.get_key_value(name).map(|(name, form)| (name.as_str(), form))
    }

    /// The instruction or attribute that `word` is, or most resembles.
    pub(super) fn recognise(&self, word: Piece) -> Option<&'static str> {
        let (instructions, attributes) = (self.instructions, self.draft.schema);
        let exact = instructions.get_key_value(word.text).map(|(name, _)| name);
        let exact = exact.or_else(|| {
            attributes.get_key_value(word.text).filter(|it| !it.1.derived).map(|it| it.0)
        });
        let all =
            instructions.keys().chain(attributes.iter().filter(|it| !it.1.derived).map(|it| it.0));
        match exact {
            Some(name) => Some(name),
            None if word.is_empty()
                || word.text.starts_with('@')
                || self.context.exists_elsewhere("instructions", word.text) =>
            {
                None
            }
            None if is_later_option(word.text) => Some("ch_2"),
            None if ELSE_IF.contains(&word.text) => Some("else"),
            None => nearest(&made_plain(word.text), all.map(String::as_str)),
        }
    }

    /// Takes the first `word` and its colon, and reports how it differs from what is `meant`.
    pub(super) fn take_word(&mut self, word: Piece<'a>, meant: Option<&'static str>) {
        self.lexer.take(word);
        self.lexer.eat(":");
        match meant {
            Some(meant) if meant == word.text => {}
            Some(meant) if meant.eq_ignore_ascii_case(word.text) => {
                self.findings.push(miscased(word.text, meant, word.span))
            }
            Some(meant) if meant == made_plain(word.text) => self.findings.extend(typography(word)),
            Some(_) if is_later_option(word.text) => {
                let message = "the guide has options up to `ch_2` only, and each line adds one";
                self.respell(word.span, message, "ch_2");
            }
            Some(_) if ELSE_IF.contains(&word.text) => {
                let message = format!("no instruction is named `{}`", word.text);
                let finding = UNKNOWN_INSTRUCTION.at(word.span, message).help("write `else if`");
                self.findings.push(finding.fix(word.span, "else if"));
            }
            _ if self.is_assignment(word) => {
                let message = format!("no instruction is named `{}`", shown(word.text));
                let help =
                    "a variable is set with `setvar gold 5`, and raised with `addvar gold 1`";
                self.findings.push(UNKNOWN_INSTRUCTION.at(word.span, message).help(help));
            }
            _ => {
                let reference =
                    Reference::new(self.schema.kind("instructions"), word.text, word.span);
                // `-hp 5` is meant to take away, which `+hp 5` would not.
                let takes = |meant: &str| word.text.starts_with('-') && meant.starts_with('+');
                let meant = meant.map(|meant| {
                    if takes(meant) {
                        format!("{meant} -{}", shown(self.lexer.code().text))
                    } else {
                        meant.into()
                    }
                });
                self.draft.record.references.push(Reference {
                    rule: &UNKNOWN_INSTRUCTION,
                    meant: meant.map(String::into_boxed_str),
                    ..reference
                });
            }
        }
    }

    /// One statement, or `None` for an attribute. `typed` is its first word.
    pub(super) fn line(&mut self, typed: Piece<'a>) -> Result<Option<StatementKind<'a>>, Fault> {
        if let Some(open) = self.lexer.eat("{") {
            return Ok(Some(StatementKind::Block(self.block(open.span))));
        }
        if self.lexer.eat("@").is_some() {
            return self.label().map(Some);
        }
        let (start, at) = (self.lexer, typed.span);
        if !typed
            .text
            .trim_start_matches(['+', '-', '–'])
            .starts_with(|c: char| c.is_alphabetic() || c == '\u{feff}')
        {
            return Err(self.unexpected("an instruction"));
        }

        let meant = self.recognise(typed);
        self.take_word(typed, meant);
        let certain = meant.is_some_and(|meant| {
            meant == typed.text || meant.eq_ignore_ascii_case(&made_plain(typed.text))
        });
        // A mistyped word that governs other lines is read as meant, or those lines would be misread.
        let governs = |word: &&str| {
            ["if", "else", "while", "rng", "choice"].contains(word) || word.starts_with("ch_")
        };
        let Some(word) = meant.filter(|word| certain || governs(word) && typed.text.len() > 2)
        else {
            self.declared_arguments(typed);
            self.excused = true;
            if let Some(meant) = meant {
                self.attempted_attribute(meant, at);
            }
            return Ok(Some(self.unknown(start.code(), meant)));
        };
        let kind = match word {
            "if" => return Ok(Some(self.conditional(at))),
            "while" => return Ok(Some(self.repetition(at))),
            "rng" => return self.random(at).map(Some),
            "else" | "choice" => return Ok(Some(self.out_of_place(word, typed))),
            _ if word.starts_with("ch_") => return Ok(Some(self.choice(word, at))),
            "label" => self.label()?,
            "end" if self.at_end_of_statement() => StatementKind::End(None),
            "end" => StatementKind::End(Some(self.expression()?)),
            "jump" => StatementKind::Jump(self.id()?),
            "goto" | "call" => self.go(word == "call")?,
            "setvar" | "addvar" | "subvar" | "setlocal" | "addlocal" | "sublocal" => {
                self.set(word)?
            }
            _ => {
                let has_colon = word == "-item" && self.lexer.last.text == ":";
                match self.instruction_named(if has_colon { "-item:" } else { word }) {
                    Some((name, form)) => self.instruction(name, form, at)?,
                    None => return self.attribute(word, at).map(|()| None),
                }
            }
        };
        self.end_of_statement().map(|()| Some(kind))
    }

    /// Reads the arguments of an instruction whose types `[known]` lists, and takes none of them.
    fn declared_arguments(&mut self, word: Piece<'a>) {
        let Some(keys) =
            self.context.signatures.get("instructions", word.text, self.context.schema)
        else {
            return;
        };
        let (start, earlier) = (self.lexer, std::mem::take(&mut self.findings));
        let mut types = keys.iter().map(|key| key.field.type_name());
        let mut next = |this: &mut Self| match (types.next(), types.len()) {
            (Some(TypeName::Ref), _) => this.id(),
            (Some(TypeName::Text), 0) => Ok(this.line_of_text()),
            _ => this.argument(),
        };
        let args = std::iter::from_fn(|| {
            self.lexer.eat(",");
            if self.at_end_of_statement() { None } else { Some(next(self)) }
        });
        if let Ok(args) = args.collect() {
            self.declared.push(Declared { word, args });
        }
        // How the game reads this instruction is known only from the config.
        let found = std::mem::replace(&mut self.findings, earlier).into_sorted();
        self.findings.extend(found.into_iter().map(|it| it.severity(Severity::Warning)));
        self.lexer = start;
    }

    fn out_of_place(&mut self, word: &'static str, line: Piece<'a>) -> StatementKind<'a> {
        if !std::mem::take(&mut self.excused) {
            self.findings.push(match word {
                "else" => SYNTAX
                    .at(line.span, "this `else` follows no `if`")
                    .help("an `if` controls one statement: put several in `{ }`"),
                _ => TOO_FEW_OUTCOMES
                    .at(line.span, "this `choice` has no options")
                    .help("put `ch_0 TEXT` lines directly above it"),
            });
        }
        StatementKind::Unknown {
            line,
            meant: Some(word),
            body: self.statement().into_iter().collect(),
        }
    }

    fn label(&mut self) -> Result<StatementKind<'a>, Fault> {
        let name = self.lexer.bare_id();
        if name.is_empty() {
            return Err(self.unexpected("the label's name"));
        }
        self.lexer.take(name);
        self.end_of_statement()
            .map(|()| StatementKind::Label(name.strip_suffix(":").unwrap_or(name)))
    }

    fn go(&mut self, returns: bool) -> Result<StatementKind<'a>, Fault> {
        let event = self.id()?;
        let args = match self.lexer.eat("(") {
            Some(open) => self.list(")", open.span, Self::argument)?,
            None => Vec::new(),
        };
        let has_result = returns && !self.at_end_of_statement();
        let result = if has_result { Some(self.name("a local for the result")?) } else { None };
        Ok(StatementKind::Go { event, args, returns, result })
    }

    fn set(&mut self, word: &str) -> Result<StatementKind<'a>, Fault> {
        let name = self.name("the variable's name")?;
        if let Some(mark) = self.lexer.eat("=").or_else(|| self.lexer.eat(","))
            && !self.at_end_of_statement()
        {
            let finding = SYNTAX
                .at(mark.span, format!("expected a value, and found `{}`", mark.text))
                .help(format!("a variable is set without `{}`: `setvar gold 5`", mark.text));
            let between = name.range().end..self.lexer.rest.range().start;
            self.findings.push(finding.fix(name.span.file.span(between), " "));
        }

        let mut value = self.expression()?;
        if !word.starts_with("set") {
            let (operator, at) = (if word.starts_with("add") { "+" } else { "-" }, value.span);
            let operands = vec![Expr::new(ExprKind::Variable(name.text), name.span), value];
            value = self.node(ExprKind::Chain(vec![operator], operands), at)?;
        }
        Ok(StatementKind::Set { local: word.ends_with("local"), name, value })
    }

    fn instruction(
        &mut self,
        written: &'static str,
        form: &'static Form,
        at: Span,
    ) -> Result<StatementKind<'a>, Fault> {
        let args = match form.kind.as_deref() {
            Some("line") => vec![self.line_of_text()],
            Some("words") => std::iter::from_fn(|| self.next_id()).collect::<Result<_, _>>()?,
            _ => self.arguments(form)?,
        };
        let Some(means) = &form.means else {
            return Ok(StatementKind::Instruction { name: written, form, written, args });
        };

        let mut args = args.into_iter();
        let mut hole = if means.contains('$') { args.next() } else { None };
        if let Some(extra) = args.next() {
            let takes = if means.contains('$') { "one argument" } else { "no argument" };
            let mut finding = WRONG_ARGUMENTS.at(extra.span, format!("`{written}` takes {takes}"));
            if written == "-item" {
                finding = finding.help(
                    "this takes any item; to take a certain one, write `-item:` with its colon",
                );
                if args.len() == 0 && self.names_an_item(&extra) {
                    finding = finding.fix(at, "-item:");
                }
            }
            self.findings.push(finding);
        }

        let (long, templates) = means.split_once(' ').unwrap_or((means, ""));
        let (name, form) = self.instruction_named(long).expect("a shorthand means an instruction");
        // Without its argument the shorthand gives too few, which the check of arguments reports.
        let mut args = Vec::with_capacity(form.fields.len());
        args.extend(templates.split(',').filter_map(|it| fill(it.trim_start(), &mut hole, at)));
        Ok(StatementKind::Instruction { name, form, written, args })
    }

    fn next_id(&mut self) -> Option<Result<Expr<'a>, Fault>> {
        self.lexer.eat(",");
        if self.at_end_of_statement() { None } else { Some(self.id()) }
    }

    /// Expressions with commas between. A list of them may stand in parentheses.
    fn arguments(&mut self, form: &Form) -> Result<Vec<Expr<'a>>, Fault> {
        let several = form.fields.len() > 1 || form.fields.values().any(|field| field.is_list());
        if several && self.parentheses_enclose_all() {
            let open = self.lexer.take_token();
            return self.list(")", open.span, Self::argument);
        }
        let mut args = Vec::with_capacity(form.fields.len());
        while !self.at_end_of_statement() {
            if self.lacks_comma(form, &args) {
                self.missing_comma();
            } else if !args.is_empty() && self.lexer.eat(",").is_none() {
                let quotes =
                    matches!(args[..], [Expr { kind: ExprKind::Variable(_), .. }]) && !several;
                let found = self.lexer.peek().1;
                if quotes && found.text.starts_with(char::is_alphabetic) {
                    let message =
                        format!("expected the end of the line, and found `{}`", shown(found.text));
                    let finding = SYNTAX.at(found.span, message);
                    self.findings.push(
                        finding.help("this instruction takes an expression, so text needs quotes"),
                    );
                    return Err(Fault);
                }
                return Err(self.unexpected(if several { "`,`" } else { "the end of the line" }));
            }
            args.push(self.argument()?);
        }
        Ok(args)
    }

    /// `(a, b)` is a list of arguments, and `(a + b) * 2, c` starts with a group.
    fn parentheses_enclose_all(&self) -> bool {
        let (mut lexer, mut depth) = (self.lexer, 0);
        while (depth > 0 || lexer.at("(")) && !lexer.at_end() {
            depth += i32::from(lexer.at("(")) - i32::from(lexer.at(")"));
            lexer.take_token();
            if depth == 0 {
                return lexer.at_end() || lexer.at("}") || lexer.at_word("else");
            }
        }
        depth > 0
    }

    /// The rest of the line as text for players.
    pub(super) fn line_of_text(&mut self) -> Expr<'a> {
        let line = CodeLine::of_text(self.lexer.rest);
        let mut text = line.code;
        match self.closing_brace(text.text) {
            Some(at) => {
                let (before, brace) = text.split_at(at);
                let help = "the game may show it as text: put it on a line of its own";
                self.undocumented(brace.split_at(1).0.span, "this `}` is in a line of text", help);
                text = self.lexer.take(before).trim();
            }
            None => {
                self.findings.extend(line.cut_short());
                self.lexer.take(self.lexer.rest);
            }
        }
        Expr::new(ExprKind::Text(text.text.into()), text.span)
    }

    fn closing_brace(&self, text: &str) -> Option<usize> {
        if self.closers == Closers::None {
            return None;
        }

        let mut depth = 0;
        let at = text.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth < 0
        })?;
        let is_opened_here = *self.open_blocks.last()? == self.lexer.later_lines.len();
        let is_last = self.closers == Closers::All && at + 1 == text.len();
        if is_opened_here || is_last { Some(at) } else { None }
    }
}

/// `ch_3` and up.
fn is_later_option(word: &str) -> bool {
    word.strip_prefix("ch_").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// One argument of a long form: `$`, `"text"`, `name` or `function(…)`.
fn fill<'a>(template: &'static str, hole: &mut Option<Expr<'a>>, at: Span) -> Option<Expr<'a>> {
    let kind = match template.split_once('(') {
        _ if template == "$" => return hole.take(),
        Some((function, inner)) => {
            ExprKind::Call(function, vec![fill(inner.trim_end_matches(')'), hole, at)?])
        }
        None if template.starts_with('"') => ExprKind::Text(template.trim_matches('"').into()),
        None => ExprKind::Variable(template),
    };
    Some(Expr::new(kind, at))
}
