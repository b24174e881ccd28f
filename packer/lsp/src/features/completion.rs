//! What may be typed at the cursor.

use std::collections::HashSet;

use lsp_types::{
    CompletionItem, CompletionItemDefaults, CompletionItemKind as Icon, CompletionItemLabelDetails,
    CompletionList, Range, TextEdit,
};
use modpacker_analysis::{Analysis, Kind};
use modpacker_core::index::LABELS;
use modpacker_core::schema::{Field, Media, Role, Schema, Type, TypeName};
use modpacker_core::syntax::{Meaning, Words};
use modpacker_core::{Content, Key, fold};

use super::typing::Typing;
use super::{Answer, Query, markdown, ready};
use crate::support::Support;

/// Of more, those are given that hold what is typed, and the editor asks again after each key.
const MAX_ITEMS: usize = 5000;

struct Item {
    text: String,
    icon: Icon,
    /// Shown beside the text. For a record it is the name, which finds the item too.
    detail: Option<String>,
    doc: Option<String>,
}

struct Completer<'a> {
    analysis: &'a Analysis,
    schema: &'a Schema,
    typing: &'a Typing<'a>,
    items: Vec<Item>,
}

pub(super) fn complete(query: &Query) -> Option<Answer> {
    let (typing, schema) = (&Typing::of(query)?, query.view.schema()?);
    let token = typing.syntax.tokens.iter().rfind(|token| typing.has_cursor(&token.range))?;
    let mut completer =
        Completer { analysis: query.view.analysis, schema, typing, items: Vec::new() };
    match &token.meaning {
        Meaning::Comment | Meaning::Text => {}
        Meaning::Word(words) => completer.words(words),
        Meaning::Value(key) => completer.values(key.field),
        Meaning::Name(kind) => completer.ids(Kind::of(kind, schema)),
        Meaning::Definition(table) => completer.next_free_number(Kind::of(table, schema)),
        Meaning::Label(script) => completer.labels(script.clone().map(|id| &typing.text[id])),
        Meaning::Include => completer.includes(),
    }

    let (mut items, typed) =
        (completer.items, fold(&typing.text[token.range.start..typing.cursor]));
    let is_incomplete = items.len() > MAX_ITEMS;
    if is_incomplete {
        items.retain(|it| {
            fold(&it.text).contains(&typed)
                || it.detail.as_ref().is_some_and(|it| fold(it).contains(&typed))
        });
        items.truncate(MAX_ITEMS);
    }
    let mut range = typing.lines.range(token.range.start..token.range.end - 1);
    if range.start.line != range.end.line {
        range = typing.lines.range(typing.cursor..typing.cursor);
    }

    let items = items.into_iter().enumerate().map(|(position, item)| CompletionItem {
        sort_text: Some(format!("{position:04}")),
        ..item.for_editor(range, token.lacks_quotes, query.support)
    });
    let mut list = CompletionList { is_incomplete, items: items.collect(), ..Default::default() };
    if query.support.shared_edit_range {
        let edit_range = Some(range.into());
        list.item_defaults = Some(CompletionItemDefaults { edit_range, ..Default::default() });
    }
    ready(list)
}

impl Item {
    /// It replaces `range`, where text `needs_quotes` if there are none yet.
    fn for_editor(self, range: Range, needs_quotes: bool, support: &Support) -> CompletionItem {
        let Self { text, icon, detail, doc } = self;
        let mut item = CompletionItem {
            kind: Some(if icon == Icon::EnumMember && !support.newer_item_kinds {
                Icon::Enum
            } else {
                icon
            }),
            documentation: doc
                .map(|doc| markdown::content(doc, support.markdown_in_completion).into()),
            ..CompletionItem::default()
        };

        let is_bare = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        let new_text = if needs_quotes && !is_bare { format!("\"{text}\"") } else { text.clone() };
        if !support.shared_edit_range {
            item.text_edit = Some(TextEdit { range, new_text }.into());
        } else if new_text != text {
            item.text_edit_text = Some(new_text);
        }

        if let (Icon::Reference, Some(name)) = (icon, &detail) {
            item.filter_text = Some(format!("{text} {name}"));
        }
        if support.label_details && detail.is_some() {
            item.label_details =
                Some(CompletionItemLabelDetails { detail: None, description: detail });
        } else {
            item.detail = detail;
        }
        CompletionItem { label: text, ..item }
    }
}

impl Completer<'_> {
    fn add(&mut self, text: impl Into<String>, icon: Icon, detail: Option<String>) {
        self.items.push(Item { text: text.into(), icon, detail, doc: None });
    }

    fn words(&mut self, words: &Words) {
        let typing = self.typing;
        let given = typing.syntax.tokens.iter().filter_map(|token| match &token.meaning {
            Meaning::Word(other)
                if other.record == words.record && !typing.has_cursor(&token.range) =>
            {
                other.field(&typing.text[token.range.clone()]).map(|key| key.name)
            }
            _ => None,
        });
        let given: HashSet<_> = given.collect();
        for key in words.fields.into_iter().flat_map(Key::all) {
            if key.field.repeats || !given.contains(key.name) {
                let detail = Some(markdown::type_of(key.field, self.schema));
                let doc = Some(markdown::about_field(key.field, self.schema));
                self.items.push(Item { text: key.name.into(), icon: Icon::Field, detail, doc });
            }
        }
        for (name, form) in words.forms.iter().flat_map(|vocabulary| &vocabulary.forms) {
            let doc = Some(markdown::form(name, form, self.schema));
            self.items.push(Item { text: name.clone(), icon: Icon::Function, detail: None, doc });
        }
        words.keywords.iter().for_each(|word| self.add(*word, Icon::Keyword, None));
        if let Some(kind) = words.names {
            self.ids(Kind::of(kind, self.schema));
        }
    }

    fn values(&mut self, field: &Field) {
        if self.schema.game_file.is_none() {
            return self.plain_values(field);
        }

        let types = self.schema.types();
        for field in types.reached([field], |ty| matches!(ty, Type::Either(_) | Type::List(_))) {
            if let Type::Union(union) = &field.ty {
                for (name, variant) in &union.variants {
                    let doc = Some(markdown::about_field(variant, self.schema));
                    self.items.push(Item {
                        text: name.clone(),
                        icon: Icon::EnumMember,
                        detail: None,
                        doc,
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
        let mut own =
            Vec::from_iter(kind.table.into_iter().flat_map(|it| analysis.table(it.0)).map(
                |record| (analysis.records()[record].id.as_str(), analysis.display_name(record)),
            ));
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
        let Some((table, _)) = kind
            .table
            .filter(|it| it.1.id_field().is_some_and(|id| id.type_name() == TypeName::Int))
        else {
            return;
        };
        let taken: HashSet<i64> =
            self.analysis.ids(kind).iter().filter_map(|id| id.parse().ok()).collect();
        let line_start = self.typing.text[..self.typing.cursor].rfind('\n').unwrap_or(0);
        let above = self.analysis.records().table(table).iter().filter_map(|record| {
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
