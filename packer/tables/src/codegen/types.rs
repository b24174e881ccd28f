//! The Rust type of each type of a game file.

use foldhash::HashSet;
use modpacker_core::schema::{Field, FieldSet, Ref, Schema, Tuple, Type, Union};

use super::text::{Names, literal, variants};
use super::{Generator, attributes, doc_line, has_number_words, rename};
use crate::game_file::names_in;
use crate::shape::is_always_there;

/// Rust's own tuples have their traits up to this length.
const LONGEST_TUPLE: usize = 12;
const ENUM_LINTS: &str = "#[allow(clippy::enum_variant_names, clippy::large_enum_variant)]\n";

pub(super) struct NamedTypes {
    names: Vec<String>,
    /// For each, those that it holds other than in a list or a map.
    held: Vec<Vec<usize>>,
    /// The one that is being written.
    current: Option<usize>,
    /// The addresses of the groups that an `either` must tell from another map by their keys.
    closed: HashSet<*const FieldSet>,
}

impl NamedTypes {
    pub(super) fn of(schema: &Schema, names: &mut Names) -> Self {
        let types = schema.types();
        let mut closed = HashSet::default();
        for field in types.within(schema.tables.values().flat_map(|table| table.fields.values())) {
            let mut maps = types.alternatives(field);
            maps.retain(|it| {
                matches!(
                    it.ty,
                    Type::Group(_) | Type::Map(_) | Type::Union(_) | Type::Range(_) | Type::Data
                )
            });
            closed.extend(maps.iter().rev().skip(1).map(|it| std::ptr::from_ref(it.fields())));
        }

        Self {
            names: types
                .0
                .iter()
                .map(|(name, field)| names.camel(field.code.as_ref().unwrap_or(name)))
                .collect(),
            held: types
                .0
                .values()
                .map(|it| names_in(it, |ty| !matches!(ty, Type::List(_) | Type::Map(_))))
                .collect(),
            current: None,
            closed,
        }
    }

    /// Whether the type that is being written would have no size if it held `other` in place.
    fn needs_box(&self, other: usize) -> bool {
        let (mut seen, mut waiting) = (HashSet::default(), vec![other]);
        while let Some(next) = waiting.pop() {
            if Some(next) == self.current {
                return true;
            }
            waiting.extend(self.held[next].iter().filter(|it| seen.insert(**it)));
        }
        false
    }
}

/// What a type that needs a name of its own is called.
#[derive(Clone, Copy)]
enum Called<'a> {
    /// This identifier, which is reserved for it.
    Exactly(&'a str),
    After(&'a str),
}

impl Generator<'_> {
    pub(super) fn named_types(&mut self) {
        for (position, field) in self.schema.types().0.values().enumerate() {
            let name = self.named.names[position].clone();
            self.named.current = Some(position);
            let ty = self.plain_type(Called::Exactly(&name), field, false);
            if ty == name {
                continue;
            }

            // An alias cannot hold itself.
            let holds_itself = self
                .schema
                .types()
                .within([field])
                .iter()
                .any(|it| matches!(it.ty, Type::Named(at) if at == position));
            let code = match holds_itself {
                true => {
                    format!("{}pub struct {name}(pub {ty});", attributes("Clone, Debug, PartialEq"))
                }
                false => format!(
                    "#[allow(dead_code, clippy::upper_case_acronyms)]\npub type {name} = {ty};"
                ),
            };
            self.push(&field.doc, format!("#[rustfmt::skip]\n{code}"));
        }
    }

    /// `own_id` is the position and the type of the field that is the record's id. The field `tag` is
    /// left out, since its enum has it.
    pub(super) fn record(
        &mut self,
        name: &str,
        about: &str,
        fields: &FieldSet,
        own_id: Option<(usize, &str)>,
        tag: Option<&str>,
    ) {
        let (mut names, mut lines, first_nested) =
            (Names::default(), String::new(), self.items.len());
        for (position, (written, field)) in
            fields.iter().enumerate().filter(|(_, (it, _))| Some(it.as_str()) != tag)
        {
            let code = field.code.as_ref().unwrap_or(written);
            let mut ty = match own_id.filter(|(at, _)| *at == position) {
                Some((_, id)) => id.into(),
                None => self.plain_type(Called::After(&format!("{name} {code}")), field, false),
            };
            if !is_always_there(field) || field.nullable {
                ty = format!("Option<{ty}>");
            }

            let ours = names.snake(code);
            lines += &format!(
                "{}{}    pub {ours}: {ty},\n",
                doc_line("    ", &field.doc),
                rename(&ours, written)
            );
        }

        let mut traits = attributes("Clone, Debug, PartialEq");
        if self.named.closed.contains(&std::ptr::from_ref(fields)) {
            traits += "#[serde(deny_unknown_fields)]\n";
        }
        let body = if lines.is_empty() { "{}".into() } else { format!("{{\n{lines}}}") };
        self.push(about, format!("{traits}pub struct {name} {body}"));
        self.items[first_nested..].rotate_right(1);
    }

    /// For a value within another. One that `is_on_heap` stands in a list or a map.
    fn inner_type(&mut self, name: &str, field: &Field, is_on_heap: bool) -> String {
        let ty = self.plain_type(Called::After(name), field, is_on_heap);
        if field.nullable { format!("Option<{ty}>") } else { ty }
    }

    fn identifier(&mut self, called: Called) -> String {
        match called {
            Called::Exactly(name) => name.into(),
            Called::After(words) => self.types.camel(words),
        }
    }

    /// Whether or not it may be null.
    fn plain_type(&mut self, called: Called, field: &Field, is_on_heap: bool) -> String {
        let (Called::Exactly(words) | Called::After(words)) = called;
        match &field.ty {
            Type::Int(_) => "i64".into(),
            Type::Number(_) => "f64".into(),
            Type::Bool => "bool".into(),
            Type::Text | Type::File(_) => "String".into(),
            Type::Range(_) => "modpacker_format::generated::Range".into(),
            Type::Data => "modpacker_format::Value".into(),
            Type::Ref(ty) => self.reference(ty),
            Type::Named(position) if !is_on_heap && self.named.needs_box(*position) => {
                format!("Box<{}>", self.named.names[*position])
            }
            Type::Named(position) => self.named.names[*position].clone(),
            Type::List(list) => {
                format!("Vec<{}>", self.inner_type(&item_words(called), &list.item, true))
            }
            Type::Map(map) => {
                let key = self.key_type(&format!("{words} key"), &map.key);
                format!(
                    "std::collections::BTreeMap<{key}, {}>",
                    self.inner_type(&item_words(called), &map.value, true)
                )
            }
            Type::Tuple(tuple) => self.tuple(called, &field.doc, tuple, is_on_heap),
            Type::Choice(words) => self.choice(called, field, words),
            Type::Union(union) => self.union(called, &field.doc, union),
            Type::Either(_) => self.either(called, field),
            Type::Group(fields) => {
                let name = self.identifier(called);
                self.record(&name, &field.doc, fields, None, None);
                name
            }
        }
    }

    fn key_type(&mut self, name: &str, key: &Field) -> String {
        match &self.schema.types().resolve(key).ty {
            Type::Int(_) => "modpacker_format::generated::IntKey".into(),
            Type::Ref(ty) if ty.names_numbers => "modpacker_format::generated::RowId".into(),
            Type::Ref(_) | Type::Choice(_) => self.plain_type(Called::After(name), key, true),
            _ => "String".into(),
        }
    }

    fn reference(&self, ty: &Ref) -> String {
        let is_by_row = |table: &str| self.schema.tables[table].id_positions().is_empty();
        let are_numbers = has_number_words(ty) && ty.to.iter().all(|to| self.is_numbered(to, 0));
        match ty.to {
            [to] if !ty.names_numbers || are_numbers || is_by_row(to) => self.tables[to].id.clone(),
            _ if !ty.names_numbers => "String".into(),
            _ if are_numbers => "i64".into(),
            _ => "modpacker_format::generated::RowId".into(),
        }
    }

    fn tuple(&mut self, called: Called, about: &str, tuple: &Tuple, is_on_heap: bool) -> String {
        let (Called::Exactly(words) | Called::After(words)) = called;
        let is_plain = tuple.min_len == tuple.parts.len() && tuple.parts.len() <= LONGEST_TUPLE;
        let mut parts = Vec::new();
        for (position, part) in tuple.parts.iter().enumerate() {
            parts.push(self.inner_type(
                &format!("{words} {position}"),
                part,
                is_on_heap && is_plain,
            ));
        }
        if is_plain {
            return format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" });
        }

        let name = self.identifier(called);
        let part = |(position, ty): (usize, &String)| match position < tuple.min_len {
            true => format!("    pub {ty},\n"),
            false => format!("    #[serde(default)] pub Option<{ty}>,\n"),
        };
        let lines = String::from_iter(parts.iter().enumerate().map(part));
        self.push(
            about,
            format!(
                "#[rustfmt::skip]\n{}pub struct {name}(\n{lines});",
                attributes("Clone, Debug, PartialEq")
            ),
        );
        name
    }

    fn choice(&mut self, called: Called, field: &Field, words: &[String]) -> String {
        let name = self.identifier(called);
        let variants = variants(words, |word| field.codes.get(word));
        let lines = variants
            .into_iter()
            .map(|(word, ours)| format!("{}    {ours},\n", rename(&ours, word)));
        let traits = attributes("Clone, Copy, Debug, PartialEq, Eq");
        let allow = "#[allow(clippy::enum_variant_names)]";
        let code = format!(
            "#[rustfmt::skip]\n#[derive(PartialOrd, Ord, Hash)]\n{traits}{allow}\npub enum {name} {{\n{}}}",
            String::from_iter(lines)
        );
        self.push(&field.doc, code);
        name
    }

    fn union(&mut self, called: Called, about: &str, union: &Union) -> String {
        let (name, words) =
            (self.identifier(called), Vec::from_iter(union.variants.keys().cloned()));
        let mut lines = String::new();
        for (word, ours) in variants(&words, |word| union.variants[word].code.as_ref()) {
            let (variant, inner) = (&union.variants[word], format!("{name} {ours}"));
            let fields = self.schema.types().resolve(variant).fields();
            let content = match union.tag.as_deref() {
                _ if variant.ty.is_unit() => String::new(),
                Some(tag) if fields.contains_key(tag) => {
                    let inner = self.types.camel(&inner);
                    self.record(&inner, &variant.doc, fields, None, Some(tag));
                    format!("(Box<{inner}>)")
                }
                _ => format!("({})", self.inner_type(&inner, variant, false)),
            };
            lines += &format!(
                "{}{}    {ours}{content},\n",
                doc_line("    ", &variant.doc),
                rename(&ours, word)
            );
        }

        let tag = union.tag.as_ref().map(|tag| format!("#[serde(tag = {})]\n", literal(tag)));
        self.push_enum(&name, about, &tag.unwrap_or_default(), &lines);
        name
    }

    fn either(&mut self, called: Called, field: &Field) -> String {
        let (name, types) = (self.identifier(called), self.schema.types());
        // serde reads a struct from a list too, so lists are tried first.
        let mut all = field.ty.inner();
        all.sort_by_key(|it| !matches!(types.resolve(it).ty, Type::List(_) | Type::Tuple(_)));

        let (mut names, mut lines) = (Names::default(), String::new());
        for one in all {
            let word = match &one.ty {
                Type::Named(position) => &self.named.names[*position],
                Type::List(_) => "list",
                ty => ty.name().as_str(),
            };
            let ours = names.camel(one.code.as_deref().unwrap_or(word));
            let ty = self.inner_type(&format!("{name} {ours}"), one, false);
            lines += &format!("{}    {ours}({ty}),\n", doc_line("    ", &one.doc));
        }
        self.push_enum(&name, &field.doc, "#[serde(untagged)]\n", &lines);
        name
    }

    fn push_enum(&mut self, name: &str, about: &str, form: &str, lines: &str) {
        let traits = attributes("Clone, Debug, PartialEq");
        self.push(
            about,
            format!("#[rustfmt::skip]\n{traits}{form}{ENUM_LINTS}pub enum {name} {{\n{lines}}}"),
        );
    }
}

/// An item is called after its list, unless the list has that name itself.
fn item_words(called: Called) -> String {
    match called {
        Called::Exactly(name) => format!("{name} item"),
        Called::After(words) => words.into(),
    }
}
