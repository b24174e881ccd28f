//! What each word of a script is, for an editor. Each line is read by itself.

use modpacker_core::Piece;
use modpacker_core::index::{LABELS, VARIABLES};
use modpacker_core::schema::{Form, Schema, TypeName};

use super::lexer::{Lexer, Token};
use super::vocabulary::form;
use crate::aliases::{Call, Key, Meaning, Syntax, Words};
use crate::heartwood::editing::mark_value;
use crate::heartwood::lines::CodeLine;

struct Marker<'a, 's> {
    lexer: Lexer<'a, 'a>,
    schema: &'static Schema,
    /// What may start a statement of the current event.
    words: Words,
    syntax: &'s mut Syntax,
}

pub(in crate::heartwood) fn mark(text: Piece, schema: &'static Schema, syntax: &mut Syntax) {
    let words = Words {
        keywords: &["global"],
        first_key: Some("id"),
        forms: Some(&schema.vocabularies["instructions"]),
        fields: Some(&schema.tables["events"].fields),
        ..Words::default()
    };
    let mut marker = Marker { lexer: Lexer::new(text, &[]), schema, words, syntax };
    for line in text.lines() {
        marker.lexer = Lexer::new(line, &[]);
        while !marker.lexer.at_end() {
            marker.statement();
        }
        marker.syntax.add(marker.lexer.rest, Meaning::Comment);
    }
}

impl<'a> Marker<'a, '_> {
    fn take(&mut self, piece: Piece<'a>, meaning: Meaning) {
        self.syntax.add(self.lexer.take(piece), meaning);
    }

    /// It takes at least one character.
    fn statement(&mut self) {
        let word = self.lexer.first_word();
        if self.lexer.eat("@").is_some() {
            return self.take(self.lexer.bare_id(), Meaning::Definition(LABELS));
        }
        if word.is_empty() {
            self.lexer.take_token();
            return;
        }
        if word.text == "id" {
            self.words.record = word.range().start;
        }
        self.syntax.add_key(self.lexer.take(word), Meaning::Word(self.words), ": ");
        let has_colon = self.lexer.eat(":").is_some();
        let name = if word.text == "-item" && has_colon { "-item:" } else { word.text };
        let (id, start) = (self.lexer.bare_id(), word.range().end);
        match (name, form(self.schema, "instructions", name)) {
            ("id", _) => self.take(id, Meaning::Definition("events")),
            ("label", _) => self.take(id, Meaning::Definition(LABELS)),
            ("jump", _) => self.take(id, Meaning::Label(None)),
            ("else" | "choice", _) => {}
            ("ch_0" | "ch_1" | "ch_2", _) => self.text(),
            ("goto" | "call", _) => {
                self.take(id, Meaning::Name("events"));
                self.expressions(None);
            }
            ("global", _) => {
                self.take(id, Meaning::Definition("globals"));
                self.expressions(None);
            }
            ("setvar" | "addvar" | "subvar" | "setlocal" | "addlocal" | "sublocal", _) => {
                self.take(id, Meaning::Name(VARIABLES));
                self.expressions(None);
            }
            (_, Some((name, form))) => match form.kind.as_deref() {
                Some("line") => self.text(),
                Some("words") => self.ids(self.call(name, form, start)),
                Some("statement") => self.expressions(None),
                _ => self.expressions(Some(self.call(name, form, start))),
            },
            _ => match self.words.field(name) {
                Some(key) => mark_value(key, self.lexer.take(self.lexer.code()), self.syntax),
                None => self.expressions(None),
            },
        }
    }

    fn text(&mut self) {
        self.take(CodeLine::of_text(self.lexer.rest).code, Meaning::Text);
    }

    fn call(&self, name: &'static str, form: &'static Form, start: usize) -> Call {
        let keys = Key::all(&form.fields).chain(self.argument_of_shorthand(form)).collect();
        Call {
            range: start..start,
            name,
            doc: &form.doc,
            keys,
            arguments: Vec::new(),
            is_row: false,
        }
    }

    /// The field that the `$` of a shorthand's long form fills.
    fn argument_of_shorthand(&self, shorthand: &Form) -> Option<Key> {
        let (long, templates) = shorthand.means.as_ref()?.split_once(' ')?;
        let (position, template) =
            templates.split(", ").enumerate().find(|it| it.1.contains('$'))?;
        match template.split_once('(') {
            Some((function, _)) => {
                Key::all(&form(self.schema, "functions", function)?.1.fields).next()
            }
            None => Key::all(&form(self.schema, "instructions", long)?.1.fields).nth(position),
        }
    }

    fn finish(&mut self, mut call: Call) {
        call.range.end = self.lexer.last.range().end.max(call.range.start);
        self.syntax.calls.push(call);
    }

    /// Bare ids. `a|b` is one argument.
    fn ids(&mut self, mut call: Call) {
        while !self.lexer.at_end() && !self.lexer.at("}") && self.lexer.bare_id().text != "else" {
            let (id, is_other_choice) = (self.lexer.bare_id(), self.lexer.last.text == "|");
            if id.is_empty() {
                self.lexer.take_token();
                continue;
            }
            if !is_other_choice || call.arguments.is_empty() {
                call.arguments.push(id.range());
            }
            self.lexer.take(id);
            if let Some(key) = call.key_of(call.arguments.len() - 1) {
                self.syntax.add(id, Meaning::Value(call.keys[key]));
            }
        }
        self.finish(call);
    }

    /// Expressions, up to the next statement. They are the arguments of `instruction`, if any.
    fn expressions(&mut self, instruction: Option<Call>) {
        // One for the line, and one for each bracket that is open.
        let mut open = vec![instruction];
        let mut is_after_operand = false;
        loop {
            let (token, piece) = self.lexer.peek();
            let word = self.lexer.first_word().text;
            let is_instruction =
                word.len() > 1 && form(self.schema, "instructions", word).is_some();
            let starts_statement = is_after_operand
                && open.len() == 1
                && (is_instruction
                    || matches!(token, Token::Name | Token::Number | Token::Mark("@")));
            if starts_statement || matches!(token, Token::End | Token::Mark("{" | "}")) {
                break;
            }
            self.lexer.take(piece);
            is_after_operand = !matches!(token, Token::Mark(mark) if !matches!(mark, ")" | "]"));
            let is_in_brackets = open.len() > 1;
            match (token, open.last_mut().and_then(Option::as_mut)) {
                (Token::Mark(")" | "]"), _) if is_in_brackets => {
                    if let Some(call) = open.pop().flatten() {
                        self.finish(call);
                    }
                }
                (Token::Mark(","), Some(call)) => {
                    call.arguments.push(piece.range().end..piece.range().end)
                }
                (_, call) => {
                    let key = call.and_then(|call| next_argument(call, piece));
                    if self.operand(token, piece, key) || matches!(token, Token::Mark("(" | "[")) {
                        let function = form(self.schema, "functions", piece.text);
                        open.push(function.map(|it| self.call(it.0, it.1, piece.range().end)));
                        is_after_operand = false;
                    }
                }
            }
        }
        open.into_iter().flatten().for_each(|call| self.finish(call));
    }

    /// `key` is the field whose argument it starts. True if it opens a call of a function.
    fn operand(&mut self, token: Token, piece: Piece, key: Option<Key>) -> bool {
        let key =
            key.filter(|key| matches!(key.field.type_name(), TypeName::Ref | TypeName::Choice));
        let functions = Some(&self.schema.vocabularies["functions"]);
        let words = Words { forms: functions, names: Some(VARIABLES), ..Words::default() };
        let is_call = token == Token::Name && self.lexer.eat("(").is_some();
        match (token, key) {
            (Token::Text | Token::UnclosedText, _) => {
                self.syntax.add(piece, Meaning::Text);
                if let Some((key, text)) = key.zip(piece.strip_prefix("\"")) {
                    self.syntax.add(text.until(|c| c == '"').0, Meaning::Value(key));
                }
            }
            (Token::Constant, _) => {
                self.syntax.add(piece.split_at(1).1, Meaning::Name("constants"))
            }
            (Token::Name | Token::Number, Some(key)) if !is_call => {
                self.syntax.add_bare(piece, Meaning::Value(key), true)
            }
            (Token::Name | Token::Number, _) => self.syntax.add(piece, Meaning::Word(words)),
            _ => {}
        }
        is_call
    }
}

/// Adds `piece` to the call's last argument. Gives the field of that, if `piece` starts it.
fn next_argument(call: &mut Call, piece: Piece) -> Option<Key> {
    match call.arguments.last_mut() {
        Some(last) if last.start < last.end => {
            last.end = piece.range().end;
            return None;
        }
        Some(last) => *last = piece.range(),
        None => call.arguments.push(piece.range()),
    }
    Some(call.keys[call.key_of(call.arguments.len() - 1)?])
}
