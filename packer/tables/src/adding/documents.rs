//! Puts new records into a file of JSON, RON, TOML, XML or YAML, where the file has its others.

use modpacker_core::adding::{Addition, Request, indent_at};
use modpacker_core::schema::{MapLayout, Table};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{Piece, Span, stem};

use super::blocks::{self, YamlBlock};
use super::elements::Element;
use super::literal::{Entry, Literal, Shape};
use super::record::NewRecord;
use super::style::{Brackets, Style, indented, range};
use crate::parse::{Format, toml_comments};
use crate::select::documents::{is_comment, select};
use crate::select::kinds::is_of;
use crate::select::records::Form;

pub(super) struct Destination<'a> {
    pub path: &'a str,
    pub text: Piece<'a>,
    pub format: Format,
    /// All that are read from it.
    pub tables: Vec<&'a Table>,
}

/// Where a file has the records of a table, or would have them.
struct Location<'a> {
    /// The keys that lead there from the root.
    keys: Vec<String>,
    form: Form,
    /// The last of those records.
    example: Option<&'a Node<'a>>,
}

pub(super) fn add(
    records: Vec<NewRecord>,
    target: &Destination,
    request: &Request,
    addition: &mut Addition,
) -> Result<(), String> {
    let Destination { path, text, format, .. } = *target;
    let lacking = |feature| format!("this build lacks the feature `{feature}`");
    let parsed = format.tree(text).map_err(lacking)?;
    if let Some(fault) = &parsed.fault {
        return Err(format!("it would go in `{path}`, which cannot be read: {}", fault.message));
    }

    let (root, table) = (&parsed.root, request.kind.table);
    let place =
        Location::found(root, table, target).unwrap_or_else(|| Location::new(root, table, target));
    let entries = Vec::from_iter(records.iter().map(|record| place.entry(record, table, target)));
    let beside = |record: &NewRecord| own_file(&record.id, target, request);
    if format == Format::Xml {
        let example = place.example.filter(|it| !it.is_scalar()).ok_or_else(|| {
            format!("it would go in `{path}`, which has no other to show its elements")
        })?;
        for (record, entry) in records.iter().zip(&entries) {
            let element = Element { text: text.text, node: example };
            if std::ptr::eq(example, root) {
                addition.append(&beside(record), "", &element.like_it(entry), false);
            } else {
                element.follow_with(entry, path, addition);
            }
        }
        return Ok(());
    }

    let style = Style::of(format, text.text, place.example);
    if place.form == Form::One {
        for (record, entry) in records.iter().zip(entries) {
            let text = document(&place.keys, entry.value, &style);
            addition.append(&beside(record), "", &text, false);
        }
        return Ok(());
    }

    let comments =
        if format == Format::Toml { toml_comments(text) } else { parsed.comments.clone() };
    place.append(entries, root, &comments, target, style, addition);
    if addition.insertions.is_empty() {
        return Err(format!("it would go in `{path}`, which has another value in its place"));
    }
    Ok(())
}

/// The path for the record `id`, where `target` holds one record alone. If that one has a folder
/// of its own, so does this.
fn own_file(id: &str, target: &Destination, request: &Request) -> String {
    let records = request.records_of(request.kind.table.name);
    let other = records.iter().find(|record| record.span.file == target.text.span.file);
    let mut names = Vec::from_iter(target.path.split('/'));
    if let (Some(other), [.., folder, _]) = (other, &mut names[..])
        && *folder == other.id.as_str()
    {
        *folder = id;
        let name = stem(target.path);
        let name = if name == other.id.as_str() { id } else { name };
        return request.free_path_beside(&names.join("/"), name);
    }
    request.free_path_beside(target.path, id)
}

impl<'a> Location<'a> {
    fn found(root: &'a Node<'a>, table: &Table, target: &Destination) -> Option<Self> {
        if is_blank(root) {
            return None;
        }

        let position = target.tables.iter().position(|it| it.name == table.name)?;
        let mut all = select(root, &target.tables, target.format == Format::Xml).all.into_iter();
        let (records, _) = all.rfind(|(_, tables)| tables.contains(&position))?;
        let (keys, node) = find(root, &records.node)?;

        let members = node.members().unwrap_or_default().iter().filter(|it| !is_comment(it));
        let (form, others): (_, Vec<_>) = match records.form {
            _ if node.is_null() => (Form::List, Vec::new()),
            Form::List => (Form::List, node.content().one_or_many().iter().collect()),
            Form::ById => (Form::ById, members.map(|member| &member.value).collect()),
            Form::One | Form::Ambiguous => (Form::One, vec![node]),
            Form::Elsewhere => return None,
        };
        let rank = |it: &&Node| (is_of(table, |key| it.get(key)), it.span);
        let example = others.into_iter().filter(|it| !it.is_null()).max_by_key(rank);
        Some(Self { keys, form, example })
    }

    /// For a file that has none of them.
    fn new(root: &Node, table: &Table, target: &Destination) -> Self {
        let source = table.source.as_ref().expect("it is a game file's table");
        let is_toml = target.format == Format::Toml;
        let form = match source.layout {
            Some(MapLayout::Record) => Form::One,
            Some(MapLayout::ById) => Form::ById,
            _ if table.id_field().is_some() && (is_toml || source.value_field.is_some()) => {
                Form::ById
            }
            _ => Form::List,
        };

        let is_shared = !is_blank(root) || target.tables.len() > 1 && source.matches.is_empty();
        let keys = match source.at.first() {
            Some(at) => at.split('.').map(String::from).collect(),
            None if form != Form::One && is_shared || form == Form::List && is_toml => {
                vec![source.sheets.first().map_or(table.name, String::as_str).into()]
            }
            None => Vec::new(),
        };
        // An empty list or map at the root shows what is to go there.
        let form = match &root.kind {
            Kind::Map(_) if keys.is_empty() && form == Form::List => Form::ById,
            _ => form,
        };
        Self { keys, form, example: None }
    }

    fn entry(&self, record: &NewRecord, table: &Table, target: &Destination) -> Entry {
        // Its key or its file's name gives the id, unless the others say it again.
        let says_id = |name: &str| match self.example {
            Some(example) if self.form != Form::List => example.get(name).is_some(),
            _ => self.form != Form::ById,
        };
        let mut value = record.value(table, says_id);
        if target.format == Format::Yaml {
            value = without_quotes(value);
        }
        if let Some(example) = self.example {
            value = value.like(example);
        }

        if self.form != Form::ById {
            return Entry::item(value);
        }
        let key = match record.id.parse::<i64>() {
            Ok(_) if table.numbered => Literal::Plain(record.id.clone()),
            _ if target.format == Format::Ron && self.has_quoted_keys(target.text.text) => {
                Literal::Text(record.id.clone())
            }
            _ => Literal::Word(record.id.clone()),
        };
        Entry { key: Some(key), value }
    }

    fn has_quoted_keys(&self, text: &str) -> bool {
        let key = self.example.and_then(|it| text[..range(it.span).start].rsplit_once(':'));
        key.is_none_or(|(before, _)| before.trim_end().ends_with('"'))
    }

    /// Adds nothing where another value stands in the way.
    fn append(
        &self,
        mut entries: Vec<Entry>,
        root: &Node,
        comments: &[Span],
        target: &Destination,
        style: Style,
        addition: &mut Addition,
    ) {
        let (path, text) = (target.path, target.text.text);
        let (mut node, mut lacking) = (root.content(), &self.keys[..]);
        while let Some((key, rest)) = lacking.split_first()
            && let Some(inner) = node.get(key)
        {
            (node, lacking) = (inner.content(), rest);
        }

        let written = &text[range(node.span)];
        if target.format == Format::Toml && (!lacking.is_empty() || !is_inline_toml(node, written))
        {
            return self.append_toml(&entries, target, &style, addition);
        }

        let is_open = node.is_null() && (target.format == Format::Yaml || std::ptr::eq(node, root));
        let takes_entries = node.members().is_some() || node.is_list() && lacking.is_empty();
        if !is_open && !takes_entries {
            return;
        }

        let shape = if self.form == Form::List { Shape::List } else { Shape::Map };
        let mut levels = usize::from(style.is_expanded);
        if is_open {
            let all = nest(lacking, Literal::Nested(shape, entries));
            let lines = unbracketed(&all, lacking.len() + 1 + levels, &style);
            if std::ptr::eq(node, root) {
                return addition.append(path, text, &lines, false);
            }
            // Only YAML can have a key with nothing after it.
            let key = range(node.span).start;
            let margin = format!("{}{}", indent_at(text, key), style.indent);
            return addition.insert_below(path, text, key, &indented(&lines, &margin));
        }

        if let Some((key, rest)) = lacking.split_first() {
            entries = vec![Entry::field(key, nest(rest, Literal::Nested(shape, entries)))];
            levels += lacking.len();
        }
        let is_block = !written.starts_with(['[', '{']) || !written.ends_with([']', '}']);
        if target.format == Format::Yaml && is_block {
            return YamlBlock { path, text, node }.append(&entries, levels, style, addition);
        }
        if target.format == Format::Yaml && self.example.is_none() {
            levels = 0;
        }
        let entries = Vec::from_iter(entries.iter().map(|entry| style.entry(entry, levels)));
        Brackets { path, text, comments, node }.append(&entries, &style, addition);
    }

    fn append_toml(
        &self,
        entries: &[Entry],
        target: &Destination,
        style: &Style,
        addition: &mut Addition,
    ) {
        let (path, text) = (target.path, target.text.text);
        let is_on_one_line = |it: &&Node| !is_section(it, &text[range(it.span)]);
        if let Some(at) = self.example.filter(is_on_one_line).map(|it| range(it.span)) {
            for entry in entries {
                let line = format!("{}{}", indent_at(text, at.start), style.entry(entry, 0));
                addition.insert_below(path, text, at.end, &line);
            }
            return;
        }

        let first_key = self.example.and_then(|it| it.members()?.iter().map(|it| it.at).min());
        let margin = first_key.map_or("", |at| indent_at(text, range(at).start));
        let lines = match &entries[0].value {
            Literal::Nested(Shape::Group, _) => blocks::toml(&self.keys, entries, margin, style),
            _ => document(&self.keys, Literal::Nested(Shape::Map, entries.into()), style),
        };
        addition.append(path, text, &lines, true);
    }
}

/// Whether a file has no value, or only an empty map.
fn is_blank(root: &Node) -> bool {
    root.is_empty() || root.members().is_some_and(<[_]>::is_empty)
}

/// Whether a value of TOML, which is `written` so, is a table that no braces enclose.
fn is_section(node: &Node, written: &str) -> bool {
    node.members().is_some() && !written.starts_with('{')
}

fn is_inline_toml(node: &Node, written: &str) -> bool {
    let has_headers = node.is_list() && written.starts_with("[[") && written.ends_with("]]");
    !is_section(node, written) && !has_headers
}

/// The keys that lead from `node` to `wanted`, and that again.
fn find<'a>(node: &'a Node<'a>, wanted: &Node) -> Option<(Vec<String>, &'a Node<'a>)> {
    if std::ptr::eq(node, wanted) || std::ptr::eq(node.content(), wanted) {
        return Some((Vec::new(), node));
    }

    node.members()?.iter().find_map(|member| {
        let (mut keys, found) = find(&member.value, wanted)?;
        keys.insert(0, member.name.to_string());
        Some((keys, found))
    })
}

/// `value` under `keys`.
fn nest(keys: &[String], value: Literal) -> Literal {
    let under = |value, key: &String| Literal::Nested(Shape::Group, vec![Entry::field(key, value)]);
    keys.iter().rev().fold(value, under)
}

/// The text of a file that holds one `record`, under `keys`.
fn document(keys: &[String], record: Literal, style: &Style) -> String {
    match keys.split_last() {
        _ if style.format != Format::Toml => {
            unbracketed(&nest(keys, record), keys.len() + usize::from(style.is_expanded), style)
        }
        Some((last, keys)) => blocks::toml(keys, &[Entry::field(last, record)], "", style),
        None => blocks::toml_lines(&record, style),
    }
}

/// `value` without the brackets that its format can do without.
fn unbracketed(value: &Literal, levels: usize, style: &Style) -> String {
    if style.format == Format::Yaml {
        blocks::yaml(value, levels, style)
    } else {
        style.value(value, levels)
    }
}

/// People write YAML's texts bare.
fn without_quotes(value: Literal) -> Literal {
    match value {
        Literal::Text(text) => Literal::Word(text),
        Literal::Nested(shape, entries) => {
            let bare = |Entry { key, value }| Entry { key, value: without_quotes(value) };
            Literal::Nested(shape, entries.into_iter().map(bare).collect())
        }
        other => other,
    }
}
