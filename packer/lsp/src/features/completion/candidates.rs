//! The words that fit one place.

use std::collections::HashSet;

use lsp_types::CompletionItemKind as Icon;
use modpacker_analysis::{Analysis, Kind};
use modpacker_core::index::LABELS;
use modpacker_core::schema::{ChangeWord, Field, Media, Role, Schema, TableSource, Type, TypeName};
use modpacker_core::syntax::{Meaning, Words};
use modpacker_core::{Content, Key};

use crate::features::typing::Typing;
use crate::features::{docs, markdown};

/// Of more records in the game's pack, the names are not looked up.
const MAX_NAMED: usize = 1000;

pub(super) struct Candidate {
    pub text: String,
    pub icon: Icon,
    /// Shown beside the text. For a record it is the name, which finds the item too.
    pub detail: Option<String>,
    pub doc: Option<String>,
    /// Where a key may stand, this word needs no value after it.
    pub stands_alone: bool,
}

impl Candidate {
    fn new(text: impl Into<String>, icon: Icon, detail: Option<String>) -> Self {
        let stands_alone = [Icon::Function, Icon::Keyword].contains(&icon);
        Self { text: text.into(), icon, detail, doc: None, stands_alone }
    }
}

struct Completer<'a> {
    analysis: &'a Analysis,
    schema: &'a Schema,
    typing: &'a Typing<'a>,
    items: Vec<Candidate>,
}

/// In the order in which they are offered.
pub(super) fn of(
    meaning: &Meaning,
    typing: &Typing,
    analysis: &Analysis,
    schema: &Schema,
) -> Vec<Candidate> {
    let mut completer = Completer { analysis, schema, typing, items: Vec::new() };
    match meaning {
        Meaning::Comment | Meaning::Text => {}
        Meaning::Word(words) => completer.words(words),
        Meaning::Value(key) => completer.values(key.field),
        Meaning::Name(kind) => {
            completer.templates(kind);
            completer.ids(Kind::of(kind, schema));
        }
        Meaning::Definition(table) => {
            completer.next_free_number(Kind::of(table, schema));
            completer.earlier_records(table, &HashSet::new());
        }
        Meaning::Label(script) => completer.labels(script.clone().map(|id| &typing.text[id])),
        Meaning::Include => completer.includes(),
    }
    completer.items
}

impl Completer<'_> {
    fn add(&mut self, text: impl Into<String>, icon: Icon, detail: Option<String>) {
        self.items.push(Candidate::new(text, icon, detail));
    }

    /// The keys that the record has already, in their own spelling.
    fn given(&self, words: &Words) -> HashSet<String> {
        let typing = self.typing;
        let mut given = HashSet::new();
        for token in typing.syntax.tokens.iter().filter(|it| !typing.has_cursor(&it.range)) {
            if let Meaning::Word(other) = &token.meaning
                && other.record == words.record
            {
                let written = &typing.text[token.range.clone()];
                given.insert(other.field(written).map_or(written, |key| key.name).into());
            }
        }
        given
    }

    fn words(&mut self, words: &Words) {
        let given = self.given(words);
        for key in words.tag.into_iter().chain(words.fields.into_iter().flat_map(Key::all)) {
            if key.field.repeats || !given.contains(key.name) {
                let detail = Some(docs::type_of(key.field, self.schema));
                let doc = Some(docs::about_field(key.field, self.schema));
                // Among a script's instructions, a switch is its bare name.
                let stands_alone = words.forms.is_some() && key.field.type_name() == TypeName::Bool;
                self.items.push(Candidate {
                    doc,
                    stands_alone,
                    ..Candidate::new(key.name, Icon::Field, detail)
                });
            }
        }
        if let Some(source) = words.source() {
            self.record_keys(source, |key| !given.contains(key) && words.field(key).is_none());
        }
        for (name, form) in words.forms.iter().flat_map(|vocabulary| &vocabulary.forms) {
            let doc = Some(docs::form(name, form, self.schema));
            self.items.push(Candidate { doc, ..Candidate::new(name, Icon::Function, None) });
        }
        words.keywords.iter().for_each(|word| self.add(*word, Icon::Keyword, None));
        if let Some(kind) = words.names {
            self.ids(Kind::of(kind, self.schema));
        }

        if let Some(key) = words.first_key {
            // In a script, only a blank line makes a new record likelier than another statement.
            let is_likely = words.forms.is_none() || self.typing.follows_blank_line();
            let detail = Some("starts the next record".into());
            let item = Candidate::new(key, Icon::Field, detail);
            self.items.retain(|other| other.text != key);
            self.items.insert(if is_likely { 0 } else { self.items.len() }, item);
        }
    }

    /// The key of a record's parent, and those such as `_add`, where they can do something.
    fn record_keys(&mut self, source: &TableSource, is_wanted: impl Fn(&str) -> bool) {
        let is_mod = !self.analysis.layers_below().is_empty();
        let has_parents = source.inherit.is_some();
        let words = source.change_words.iter().filter(|(_, word)| match word {
            ChangeWord::Delete => is_mod,
            ChangeWord::Template => has_parents,
            _ => is_mod || has_parents,
        });

        let keys = source.inherit.iter().chain(words.map(|(key, _)| key));
        for key in keys.filter(|key| is_wanted(key)) {
            let doc = docs::record_key(key, source).map(String::from);
            self.items.push(Candidate { doc, ..Candidate::new(key, Icon::Operator, None) });
        }
    }

    fn templates(&mut self, table: &str) {
        let analysis = self.analysis;
        for written in analysis.templates_and_deletions(table).filter(|it| it.change.is_template) {
            self.add(written.id, Icon::Reference, Some("template".into()));
        }
    }

    /// Those that the mod builds on, but for the ids that were `seen`. Gives the ids of all.
    fn earlier_records(&mut self, table: &str, seen: &HashSet<&str>) -> Vec<String> {
        let ids = self.analysis.earlier_ids(table);
        for id in ids.iter().filter(|id| !seen.contains(id.as_str())) {
            let name =
                if ids.len() > MAX_NAMED { None } else { self.analysis.earlier_name(table, id) };
            self.add(id, Icon::Reference, name.as_deref().map(markdown::brief));
        }
        ids
    }

    fn values(&mut self, field: &Field) {
        if self.schema.game_file.is_none() {
            return self.plain_values(field);
        }

        let types = self.schema.types();
        for field in types.reached([field], |ty| matches!(ty, Type::Either(_) | Type::List(_))) {
            if let Type::Union(union) = &field.ty {
                for (name, variant) in &union.variants {
                    let doc = Some(docs::about_field(variant, self.schema));
                    self.items.push(Candidate {
                        doc,
                        ..Candidate::new(
                            name,
                            Icon::EnumMember,
                            docs::variant_content(variant, self.schema),
                        )
                    });
                }
            } else if field.ty.is_scalar() {
                self.plain_values(field);
            }
        }
    }

    fn plain_values(&mut self, field: &Field) {
        field.values().iter().for_each(|word| self.add(word, Icon::EnumMember, None));
        for kind in field.to() {
            let kind = Kind::of(kind, self.schema);
            self.ids(kind);
            if self.analysis.needs_no_record(kind) {
                self.next_free_number(kind);
            }
        }
        match field.type_name() {
            TypeName::Bool => {
                ["true", "false"].into_iter().for_each(|it| self.add(it, Icon::EnumMember, None))
            }
            TypeName::File => self.files(field),
            _ => {}
        }
    }

    /// The mod's own, and then those of the game and of other mods. An id that is only named may
    /// be a mistake, and is left out.
    fn ids(&mut self, kind: Kind) {
        let analysis = self.analysis;
        let records = kind.table.map_or(0..0, |(table, _)| analysis.table(table));
        let with_name = |at: usize| (analysis.records()[at].id.as_str(), analysis.display_name(at));
        let mut own = Vec::from_iter(records.map(with_name));
        let mut seen: HashSet<_> = own.iter().map(|(id, _)| *id).collect();
        if analysis.needs_no_record(kind) {
            let typed = analysis.as_typed(kind);
            let set = analysis.occurrences_of(kind).filter(|it| {
                matches!(it.role, Role::Defines | Role::Sets | Role::Gives) && it.names(&it.name)
            });
            let new = set.map(|it| it.name.as_str()).filter(|id| !id.is_empty() && seen.insert(id));
            own.extend(new.map(|id| (typed.get(id).copied().unwrap_or(id), None)));
        }

        own.sort_by_cached_key(|(id, _)| (id.parse::<i64>().unwrap_or(i64::MAX), *id));
        let has_shared_names = kind.table.is_some_and(|(_, table)| table.shared_names);
        for (id, name) in own {
            match name.as_deref().map(markdown::brief) {
                _ if kind.table.is_none() => self.add(id, Icon::Variable, None),
                _ if has_shared_names => {
                    self.add(name.unwrap_or_else(|| id.into()), Icon::Reference, None)
                }
                name => self.add(id, Icon::Reference, name),
            }
        }

        let earlier = self.earlier_records(kind.name, &seen);
        seen.extend(earlier.iter().map(String::as_str));
        for id in analysis.outside_ids(kind).into_iter().filter(|id| seen.insert(id)) {
            self.add(id, Icon::Value, Some("not from this mod".into()));
        }
    }

    /// `script` is the id of the script that they are in, unless that is the cursor's own.
    fn labels(&mut self, script: Option<&str>) {
        let Some(scripts) = &self.schema.settings.scripts else { return };
        let script = match script {
            Some(id) => self.analysis.find(&scripts.table, id),
            None => self.analysis.script_at(self.typing.file, self.typing.cursor),
        };
        if script.is_some() {
            self.ids(Kind::of(LABELS, self.schema).in_script(script));
        }
    }

    /// The first above that of the record before the cursor, or else above all.
    fn next_free_number(&mut self, kind: Kind) {
        let Some((name, table)) = kind.table else { return };
        if table.id_field().is_none_or(|id| id.type_name() != TypeName::Int) {
            return;
        }

        let (own, earlier) = (self.analysis.ids(kind), self.analysis.earlier_ids(name));
        let ids = own.into_iter().chain(earlier.iter().map(String::as_str));
        let taken: HashSet<i64> = ids.filter_map(|id| id.parse().ok()).collect();
        let line_start = self.typing.text[..self.typing.cursor].rfind('\n').unwrap_or(0);
        let above = self.analysis.records().table(name).iter().filter_map(|record| {
            let start = record.span.range()?.start;
            if record.span.file != self.typing.file || start >= line_start {
                return None;
            }
            Some((start, record.id.parse::<i64>().ok()?))
        });

        let limits = kind.limits().unwrap_or(0..=i64::MAX);
        let last =
            above.max().map(|(_, id)| id).or_else(|| taken.iter().copied().max()).unwrap_or(0);
        let later = last.saturating_add(1).max(*limits.start())..=*limits.end();
        if let Some(free) = later.chain(limits.filter(|id| *id != 0)).find(|id| !taken.contains(id))
        {
            self.add(free.to_string(), Icon::Value, Some("the next free number".into()));
        }
    }

    fn files(&mut self, field: &Field) {
        let folder =
            field.file().folder.as_ref().map(|folder| format!("{folder}/")).unwrap_or_default();
        let suffix = field.file().extension.as_ref().map(|it| format!(".{it}")).unwrap_or_default();
        for file in &self.analysis.summary.files {
            let fits = match field.file().media {
                Some(Media::Picture) => matches!(file.facts.content, Content::Picture { .. }),
                Some(Media::Audio) => matches!(file.facts.content, Content::Audio { .. }),
                None => true,
            };
            let Some((start, name)) = file.path.split_at_checked(folder.len()) else { continue };
            if fits && start.eq_ignore_ascii_case(&folder) {
                let ends = name.split_at_checked(name.len().saturating_sub(suffix.len()));
                let stem = ends.filter(|(_, end)| end.eq_ignore_ascii_case(&suffix));
                self.add(stem.map_or(name, |(stem, _)| stem), Icon::File, None);
            }
        }
    }

    fn includes(&mut self) {
        let here = self.analysis.file(self.typing.file);
        let mut folders = Vec::from_iter(here.path.split('/'));
        folders.pop();
        for file in &self.analysis.summary.files {
            if file.facts.content == Content::Text && file.id != here.id {
                let names = Vec::from_iter(file.path.split('/'));
                let shared = folders.iter().zip(&names).take_while(|(a, b)| a == b).count();
                self.add(
                    "../".repeat(folders.len() - shared) + &names[shared..].join("/"),
                    Icon::File,
                    None,
                );
            }
        }
    }
}
