//! What each word of a world's text is, for an editor.

use modpacker_core::Piece;
use modpacker_core::index::{COOKIES, LABELS};
use modpacker_core::schema::{FieldSet, Grammar, Schema, TypeName};

use super::script::{keyword, speech_start};
use super::script_file::{DIRECTIVE, is_directive};
use super::{cells, codes, sections};
use crate::aliases::{Call, Document, Key, Meaning, Syntax, Words};

struct Marker<'s> {
    schema: &'static Schema,
    syntax: &'s mut Syntax,
}

pub(super) fn mark(document: &Document, syntax: &mut Syntax) {
    let mut marker = Marker { schema: document.schema, syntax };
    let is_ini =
        matches!(document.starts_in, Some("world" | "config" | "missions" | "music" | "genders"));
    let (mut section, mut record) = (document.starts_in, 0);
    for line in document.text.lines().map(Piece::trim).filter(|line| !line.is_empty()) {
        if line.text.starts_with(';') {
            marker.syntax.add(line, Meaning::Comment);
        } else if is_ini && let Some(table) = section {
            marker.ini(line, table, &mut record);
        } else if let Some((word, next)) = sections::after(line, section) {
            marker.syntax.add(line.part(word), Meaning::keyword(&sections::NAMES));
            section = next;
        } else if !document.wants(line) {
            continue;
        } else if is_directive(line.text) {
            let (word, name) = line.split_at(DIRECTIVE.len());
            marker.syntax.add(word, Meaning::keyword(&[DIRECTIVE]));
            marker.syntax.add(name.trim().unquoted(), Meaning::Include);
        } else {
            match section {
                Some(name) if sections::is_prose(name) => marker.syntax.add(line, Meaning::Text),
                Some("scenes") => marker.statement(line),
                Some(table) => marker.row(line, table),
                None => marker.syntax.add(line.first_word().0, Meaning::keyword(&[DIRECTIVE])),
            }
        }
    }
}

impl Marker<'_> {
    fn fields(&self, table: &str) -> &'static FieldSet {
        &self.schema.tables[table].fields
    }

    fn ini(&mut self, line: Piece, table: &'static str, record: &mut usize) {
        if let Some(header) = line.strip_prefix("[") {
            *record = line.range().start;
            return self.syntax.add(header.until(|c| c == ']').0, Meaning::Definition(table));
        }
        let (name, value) = line.split_once('=').unwrap_or((line, line.split_at(0).0));
        self.syntax.add_key(name, Meaning::field(self.fields(table), *record), "=");
        let numbered = name.text.trim_end_matches(|c: char| c.is_ascii_digit());
        match [name.text, numbered].into_iter().find_map(|it| Key::find(self.fields(table), it)) {
            Some(key) => self.value(key, value.unquoted()),
            None => self.syntax.add(value, Meaning::Text),
        }
    }

    fn row(&mut self, mut line: Piece, mut table: &'static str) {
        let (word, rest) = keyword(line);
        if table == "tokens" && word.text.eq_ignore_ascii_case("chapter") {
            self.syntax.add(word, Meaning::keyword(&["CHAPTER"]));
            (line, table) = (rest, "chapters");
        } else if table == "levels" && word.text.starts_with(char::is_alphabetic) {
            let keywords = self.fields(table)["keywords"].fields();
            self.syntax.add(word, Meaning::field(keywords, word.range().start));
            if let Some(key) = Key::find(keywords, word.text) {
                self.columns(key.name, &key.field.doc, vec![key], rest, false);
            }
            return;
        }
        self.record(line, table, true);
    }

    fn record(&mut self, cells: Piece, table: &'static str, is_row: bool) {
        let about = &self.schema.tables[table];
        let keys = Key::all(&about.fields).collect();
        if let Some(id) = self.columns(&about.noun, &about.doc, keys, cells, is_row) {
            self.syntax.add(id, Meaning::Definition(table));
        }
    }

    /// Gives the first column.
    fn columns<'a>(
        &mut self,
        name: &'static str,
        doc: &'static str,
        keys: Vec<Key>,
        written: Piece<'a>,
        is_row: bool,
    ) -> Option<Piece<'a>> {
        let split = cells::split(written, &mut Vec::new());
        let arguments = split.cells.iter().map(|cell| cell.piece.range()).collect();
        let call = Call { range: written.range(), name, doc, keys, arguments, is_row };
        for (position, cell) in split.cells.iter().enumerate() {
            if let Some(key) = call.key_of(position) {
                self.value(call.keys[key], cell.piece);
            }
        }
        if let Some(comment) = split.comment {
            self.syntax.add(comment, Meaning::Comment);
        }
        self.syntax.calls.push(call);
        split.cells.first().map(|cell| cell.piece)
    }

    fn statement(&mut self, line: Piece) {
        let commands = &self.schema.vocabularies["commands"];
        let (mut word, mut rest) = keyword(line);
        let words = Words { keywords: &["SCENE"], forms: Some(commands), ..Words::default() };
        if let Some(label) = word.strip_prefix("@") {
            return self.syntax.add(label, Meaning::Definition(LABELS));
        } else if let Some(start) = speech_start(line) {
            let (speaker, text) = line.split_at(start);
            self.syntax.add(speaker, Meaning::keyword(&[]));
            self.syntax.add(text.trim(), Meaning::Text);
        } else if word.text.eq_ignore_ascii_case("SCENE") {
            self.syntax.add(word, Meaning::Word(words));
            self.record(rest, "scenes", false);
        } else {
            let (second, after) = keyword(rest.trim());
            let long = codes::form(commands, &format!("{} {}", word.text, second.text));
            if long.is_some() {
                (word, rest) = (line.split_at(second.range().end - line.range().start).0, after);
            }
            self.syntax.add(word, Meaning::Word(words));
            match long.or_else(|| codes::form(commands, word.text)) {
                Some((_, form)) if form.kind.is_some() => self.syntax.add(rest, Meaning::Text),
                Some((name, form)) => {
                    self.columns(name, &form.doc, Key::all(&form.fields).collect(), rest, false);
                }
                None => {}
            }
        }
        for (at, _) in line.text.match_indices("#<") {
            let name = line.split_at(at + 2).1.until(|c| "<>#\"".contains(c) || c.is_whitespace());
            self.syntax.add(name.0, Meaning::Name(COOKIES));
        }
    }

    fn value(&mut self, key: Key, written: Piece) {
        self.syntax.add(written, Meaning::Value(key));
        let numbers = || written.words(|c| !c.is_ascii_digit());
        // They may be the start of a name, which is typed to find its number.
        let ids = || written.words(|c| matches!(c, '.' | '-' | '+' | '*'));
        match key.field.grammar {
            _ if key.field.type_name() == TypeName::Group => {
                self.dotted(key.field.fields(), written)
            }
            Some(Grammar::Condition) => {
                for test in written.words(|c| matches!(c, '+' | '-' | '|')) {
                    self.lettered("conditions", test);
                }
            }
            Some(Grammar::Object) => self.lettered("objects", written),
            Some(Grammar::Target) => self.target(written),
            Some(Grammar::Choice) => {
                let (text, target) = written.text.rsplit_once('=').unwrap_or((written.text, ""));
                self.syntax.add(written.part(text), Meaning::Text);
                if !target.is_empty() {
                    self.target(written.part(target).trim());
                }
            }
            Some(Grammar::Fighter) => self.names(ids().take(1), "monsters"),
            Some(Grammar::Droppers) => self.names(ids(), "monsters"),
            Some(Grammar::Trophies) => self.names(numbers().skip(1).step_by(2), "trophies"),
            Some(Grammar::Cookie | Grammar::Cookies) => self.names([written], COOKIES),
            Some(Grammar::Flags | Grammar::Value) | None => {}
        }
    }

    fn names<'a>(&mut self, names: impl IntoIterator<Item = Piece<'a>>, kind: &'static str) {
        names.into_iter().for_each(|name| self.syntax.add(name, Meaning::Name(kind)));
    }

    fn dotted(&mut self, fields: &'static FieldSet, written: Piece) {
        for (key, part) in Key::all(fields).zip(cells::parts(written, '.')) {
            self.value(key, part);
        }
    }

    fn lettered(&mut self, vocabulary: &str, written: Piece) {
        let vocabulary = &self.schema.vocabularies[vocabulary];
        let (mut letters, mut numbers) = codes::letters(written);
        // In `IPlat`, the name of an item is being typed to find its number.
        let start = letters.text.to_ascii_uppercase();
        if letters.text.len() > 1 && !vocabulary.forms.keys().any(|name| name.starts_with(&start)) {
            (letters, numbers) = written.split_at(1);
        }
        match codes::form(vocabulary, letters.text).filter(|it| !it.1.fields.is_empty()) {
            Some((_, form)) => {
                self.syntax.add(letters, Meaning::form(vocabulary));
                self.dotted(&form.fields, numbers);
            }
            None => self.syntax.add(written, Meaning::form(vocabulary)),
        }
    }

    fn target(&mut self, written: Piece) {
        match written.split_once('@') {
            Some((scene, label)) => {
                self.names([scene], "scenes");
                let scene = if scene.is_empty() { None } else { Some(scene.range()) };
                self.syntax.add(label, Meaning::Label(scene));
            }
            None if written.text.len() > 1 && written.text.parse::<u32>().is_ok() => {
                self.names([written], "scenes")
            }
            None => self.syntax.add(written, Meaning::Label(None)),
        }
    }
}
