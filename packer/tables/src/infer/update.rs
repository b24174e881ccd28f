//! What an existing game file lacks. It is only added to, so that every edit stays as it was made.

use foldhash::HashSet;
use modpacker_core::schema::{Schema, Table};
use modpacker_core::tree::{self, Member, Node};
use modpacker_core::{Edit, FileId, Piece, Suggester, loose, shown};

use super::Inferred;
use super::guess::{Fields, Game, GuessedType};
use super::sample::Sample;
use super::write::{Writer, change_words};
use crate::escape::{toml_key, toml_string};

/// A text to put into the game file.
pub struct Addition {
    /// In its decoded text.
    pub offset: usize,
    pub text: String,
    /// What it is, such as "the field `frogs.hp`". Empty for what the others need.
    pub what: String,
}

impl Addition {
    pub fn as_edit(&self) -> Edit<'_> {
        Edit { range: self.offset..self.offset, text: &self.text }
    }
}

/// The tables of `schema` that read the records of `group`.
pub(super) fn existing_tables(group: &[Sample], schema: &Schema) -> Vec<&'static str> {
    let reads = |table: &Table, sample: &Sample| {
        let Some(source) = &table.source else { return false };
        let is_kind = |(key, kind): &(String, String)| {
            source.matches.get(key).is_none_or(|kinds| kinds.contains(kind))
        };
        let mut parts = source.at.iter().chain(&source.sheets).map(String::as_str).peekable();
        let is_part = match (&sample.part, parts.peek()) {
            (Some(part), Some(_)) => parts.any(|it| loose(it) == loose(part)),
            (Some(part), None) => {
                loose(table.name) == loose(part)
                    || sample.entry.tables.len() == 1
                        && sample.columns.keys().any(|it| table.fields.contains_key(it))
            }
            (None, _) => source.at.is_empty(),
        };
        is_part && sample.kind.as_ref().is_none_or(is_kind)
    };

    let readers = group.iter().flat_map(|it| {
        it.entry.tables.iter().filter(move |name| reads(&schema.tables[**name], it))
    });
    let mut names = Vec::from_iter(readers.copied());
    names.sort_unstable();
    names.dedup();
    names
}

pub(super) fn propose(game: &Game, schema: &Schema, inferred: &mut Inferred) {
    let Some(text) = schema.game_file.as_ref().map(|file| file.text.as_str()) else { return };
    let root = tree::toml(Piece::new(FileId(0), text)).root;
    let writer = Writer::new(game, schema.types().0.keys().cloned().collect());
    let mut update = Update {
        text,
        root: &root,
        game,
        writer,
        inferred,
        seen: HashSet::default(),
        header: HashSet::default(),
        end: String::new(),
    };

    let mut has_new_parents = false;
    for (table, fields) in &game.tables {
        let written = root.get("tables").and_then(|tables| tables.get(&table.name));
        match (written, table.readers) {
            (Some(written), 1) => {
                let source = schema.tables[&table.name].source.as_ref();
                let is_new = |sample: &&Sample| !sample.entry.tables.contains(&table.name.as_str());
                for sample in table.group.iter().filter(is_new) {
                    let path = &sample.entry.path;
                    let what = format!("the file `{path}` to `{}`", table.name);
                    update.add_item(written.get("files"), path, what);
                }

                update.header.clear();
                if let [sheet] = table.group
                    && sheet.is_grid()
                {
                    update.header.extend(sheet.columns.keys().map(String::as_str));
                }

                let is_taken_care_of = |name: &str| {
                    source.is_some_and(|source| source.is_about_record(name))
                        || table.key_field == Some(name)
                };
                update.fields(written.get("fields"), fields, &table.name, &is_taken_care_of);
            }
            (None, 0) => {
                has_new_parents |= table.inheritance.is_some();
                update.end += &update.writer.table(table, fields);
                update.note(format!("the table `{}`", table.name));
            }
            _ => {}
        }
    }

    let Update { writer, mut end, .. } = update;
    if has_new_parents && root.get("changes").is_none() {
        end += &change_words(game);
    }
    end += &writer.definitions();
    if end.is_empty() {
        return;
    }

    // What is added to the last section must come before the new ones.
    let mut tail = String::from(if text.ends_with('\n') { "" } else { "\n" });
    for addition in inferred.additions.iter_mut().filter(|it| it.offset == text.len()) {
        tail += &std::mem::take(&mut addition.text);
    }
    let (offset, text) = (text.len(), tail + &end);
    inferred.additions.push(Addition { offset, text, what: String::new() });
}

struct Update<'u, 'g> {
    text: &'u str,
    root: &'u Node<'u>,
    game: &'g Game<'g>,
    writer: Writer<'g>,
    inferred: &'u mut Inferred,
    /// Each place in the game file with a type that it has been compared with, or a name that it has got.
    seen: HashSet<(usize, Seen)>,
    /// The columns of the table in hand, if that is one sheet.
    header: HashSet<&'g str>,
    /// The sections to put at its end.
    end: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Seen {
    Type(*const GuessedType),
    Name(String),
}

fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'u, 'g> Update<'u, 'g> {
    fn note(&mut self, what: String) {
        let offset = self.text.len();
        self.inferred.additions.push(Addition { offset, text: String::new(), what });
    }

    /// Whether `name` is to be added to `list`, which has the `known` ones. A near one is a slip,
    /// unless it only has another number, or one sheet has both.
    fn is_new(&mut self, name: &str, known: &Suggester, list: &Node, path: &str) -> bool {
        if !self.seen.insert((address(list), Seen::Name(name.into()))) {
            return false;
        }

        let Some(near) = known.nearest(name) else { return true };
        let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let in_one_header = self.header.contains(name) && self.header.contains(near);
        if in_one_header || stem(name) == stem(near) {
            return true;
        }

        let sentence =
            format!("`{}` is not added to `{path}`: it may be a slip for `{near}`", shown(name));
        self.inferred.slips.push(sentence);
        false
    }

    /// `written` are the fields or the variants of `path`, as the game file has them.
    fn fields(
        &mut self,
        written: Option<&'u Node<'u>>,
        fields: &'g Fields,
        path: &str,
        is_skipped: &dyn Fn(&str) -> bool,
    ) {
        let Some((written, members)) = written.and_then(|it| Some((it, it.members()?))) else {
            return;
        };
        let known = Suggester::new(members.iter().map(|member| &*member.name));
        for (name, guess) in fields.iter().filter(|(name, _)| !is_skipped(name)) {
            let inner = format!("{path}.{}", shown(name));
            if let Some(member) = members.iter().find(|member| loose(&member.name) == loose(name)) {
                self.compare(&member.value, &guess.ty, &inner);
            } else if self.is_new(name, &known, written, path) {
                // Records that others keep need not have it.
                let value = self.writer.inline(guess);
                let value = value
                    .strip_suffix(", required = true }")
                    .map_or(value.clone(), |rest| format!("{rest} }}"));
                let entry = format!("{} = {value}", toml_key(name));
                self.add_member(members, &entry, format!("`{inner}`"));
            }
        }
    }

    fn compare(&mut self, written: &'u Node<'u>, ty: &'g GuessedType, path: &str) {
        let (ty, name) =
            (self.game.resolve(ty), written.get("type").and_then(Node::as_str).unwrap_or_default());
        if !self.seen.insert((address(written), Seen::Type(ty))) {
            return;
        }
        if let GuessedType::List(item) = ty
            && written.get("list").is_some()
        {
            return self.compare(written, &item.ty, path);
        }
        if let Some(definition) = self.root.get("types").and_then(|types| types.get(name)) {
            return self.compare(definition, ty, path);
        }

        let of = written.get("of").map_or(&[][..], Node::one_or_many);
        match (name, ty) {
            ("group", GuessedType::Group(fields)) => {
                self.fields(written.get("fields"), fields, path, &|_| false)
            }
            ("union", GuessedType::Union { tag, variants })
                if tag.as_deref() == written.get("tag").and_then(Node::as_str) =>
            {
                self.fields(written.get("variants"), variants, path, &|_| false);
            }
            ("choice", GuessedType::Choice(words)) => {
                self.words(written.get("values"), words, path)
            }
            ("map", GuessedType::Map(parts)) => {
                for (key, part) in ["key", "value"].into_iter().zip(&**parts) {
                    if let Some(written) = written.get(key) {
                        self.compare(written, &part.ty, path);
                    }
                }
            }
            ("list", GuessedType::List(item)) => {
                of.iter().for_each(|written| self.compare(written, &item.ty, path))
            }
            ("tuple", GuessedType::Tuple { parts, .. })
            | ("either", GuessedType::Either(parts))
                if parts.len() == of.len() =>
            {
                for (written, part) in of.iter().zip(parts) {
                    self.compare(written, &part.ty, path);
                }
            }
            _ => {}
        }
    }

    fn words(&mut self, written: Option<&Node>, words: &[String], path: &str) {
        let Some(list) = written else { return };
        let known = HashSet::from_iter(list.one_or_many().iter().filter_map(Node::text));
        let suggester = Suggester::new(known.iter().copied());
        for word in words.iter().filter(|word| !known.contains(word.as_str())) {
            if self.is_new(word, &suggester, list, path) {
                self.add_item(written, word, format!("the word `{}` to `{path}`", shown(word)));
            }
        }
    }

    /// Puts `item` last in `list`. One text becomes a list.
    fn add_item(&mut self, list: Option<&Node>, item: &str, what: String) {
        let Some((list, last)) = list.and_then(|list| Some((list, list.one_or_many().last()?)))
        else {
            return;
        };
        let range = last.span.range().unwrap_or_default();
        let quotes = if last.as_str().is_some() {
            self.text[range.end..].bytes().take_while(|it| b"\"'".contains(it)).count()
        } else {
            0
        };
        let mut add = |offset, text: String, what| {
            self.inferred.additions.push(Addition { offset, text, what })
        };

        add(range.end + quotes, format!(", {}", toml_string(item)), what);
        if !list.is_list() && self.seen.insert((address(list), Seen::Name(String::new()))) {
            add(range.start - quotes, "[".into(), String::new());
            add(range.end + quotes, "]".into(), String::new());
        }
    }

    /// Puts `entry` beside the last of `members`, and spells the keys that lead to it as that does.
    fn add_member(&mut self, members: &[Member], entry: &str, what: String) {
        let place = |member: &Member| {
            let start = member.at.range()?.start;
            let before =
                self.text[..start].strip_suffix(['"', '\'']).unwrap_or(&self.text[..start]);
            let from = before.rfind(['\n', '{', ',']).map_or(0, |at| at + 1);
            Some((from, &before[from..]))
        };
        let places = Vec::from_iter(members.iter().filter_map(place));
        let Some(&(from, prefix)) =
            places.iter().rfind(|(_, prefix)| !prefix.trim_start().starts_with('['))
        else {
            // Each has a section of its own.
            let Some((_, header)) = places.last() else { return };
            self.end += &format!("\n{}]\n{entry}\n", header.trim().trim_end_matches('.'));
            return self.note(what);
        };

        let line = self.text[from..].split_inclusive('\n').next().unwrap_or_default();
        let is_whole_line =
            line.ends_with('\n') && tree::toml(Piece::new(FileId(0), line)).fault.is_none();
        let is_in_braces = !self.text[..from].ends_with('\n') || line.trim_end().ends_with(',');
        let offset = if is_whole_line && !is_in_braces { from + line.len() } else { from };
        let text = format!("{prefix}{entry}{}", if is_in_braces { ',' } else { '\n' });
        self.inferred.additions.push(Addition { offset, text, what });
    }
}
