//! Makes the model of a game file, and names its types.

use foldhash::HashSet;
use modpacker_core::schema::{
    ANIMATIONS, ByName, Field, FieldSet, Limits, Ref, Schema, Table, Tuple, Type, Union,
};

use super::model::{Body, Constants, Item, Member, Model, TableModel, TypeRef, Variant};
use super::names::{Identifiers, constant_names, variants};
use crate::game_file::names_in;
use crate::shape::{is_always_there, shape_for_code};

/// What a language asks of the model.
pub(super) struct Language {
    /// The names that no type may have, with spaces between them.
    pub taken: &'static str,
    /// A longer tuple becomes an item.
    pub longest_tuple: usize,
}

pub(super) fn model(schema: &Schema, constants: &Constants, language: &Language) -> Model {
    let mut names = Identifiers::without(language.taken);

    // A game may well have a type `Animation` of its own, which keeps that name.
    let is_added = |table: &&Table| table.name == ANIMATIONS && table.is_of_atlases();
    let (added, own): (Vec<_>, Vec<_>) = schema.tables.values().partition(is_added);
    let mut tables = name_tables(&own, &mut names);
    let named = schema.types().0.iter();
    let named = named.map(|(name, it)| names.camel(it.code.as_ref().unwrap_or(name))).collect();
    tables.extend(name_tables(&added, &mut names));

    let is_in_place = |ty: &Type| !matches!(ty, Type::List(_) | Type::Map(_));
    let mut lowering = Lowering {
        schema,
        longest_tuple: language.longest_tuple,
        names,
        tables,
        named,
        held: schema.types().0.values().map(|it| names_in(it, is_in_place)).collect(),
        current: None,
        closed: closed_groups(schema),
        items: Vec::new(),
    };
    let tables = schema.tables.values().map(|table| lowering.table(table, constants)).collect();
    lowering.named_types();

    Model {
        title: schema.settings.title.clone(),
        tables,
        items: lowering.items.into_iter().collect(),
        has_texts: schema.tables.values().any(Table::has_texts),
    }
}

#[derive(Clone)]
struct TableNames {
    record: String,
    id: String,
}

fn name_tables(tables: &[&Table], names: &mut Identifiers) -> ByName<TableNames> {
    let record = |table: &&Table| names.camel(table.code.as_ref().unwrap_or(&table.noun));
    let records = Vec::from_iter(tables.iter().map(record));

    let with_id = |(table, record): (&&Table, String)| {
        (table.name.into(), TableNames { id: names.camel(&format!("{record} id")), record })
    };
    tables.iter().zip(records).map(with_id).collect()
}

/// The addresses of the groups that an `either` must tell from another map by their keys.
fn closed_groups(schema: &Schema) -> HashSet<*const FieldSet> {
    let (types, mut closed) = (schema.types(), HashSet::default());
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
    closed
}

fn is_wide(limits: Limits) -> bool {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    limits.min.into_iter().chain(limits.max).any(|limit| limit.abs() >= EXACT)
}

/// What a type that needs a name of its own is called.
#[derive(Clone, Copy)]
enum Naming<'a> {
    /// This identifier, which is reserved for it.
    Exactly(&'a str),
    After(&'a str),
}

impl Naming<'_> {
    /// An item is called after its list, unless the list has that name itself.
    fn item(self) -> String {
        match self {
            Self::Exactly(name) => format!("{name} item"),
            Self::After(words) => words.into(),
        }
    }
}

struct Lowering<'a> {
    schema: &'a Schema,
    longest_tuple: usize,
    names: Identifiers,
    tables: ByName<TableNames>,
    /// For each named type: its name here, and those that it holds other than in a list or a map.
    named: Vec<String>,
    held: Vec<Vec<usize>>,
    /// The one that is being lowered.
    current: Option<usize>,
    closed: HashSet<*const FieldSet>,
    items: Vec<(String, Item)>,
}

impl Lowering<'_> {
    fn push(&mut self, name: &str, doc: &str, body: Body) -> TypeRef {
        self.items.push((name.into(), Item { doc: doc.into(), body }));
        TypeRef::Item(name.into())
    }

    fn table(&mut self, table: &Table, constants: &Constants) -> TableModel {
        let (name, TableNames { record, id }) = (table.name, self.tables[table.name].clone());
        let ty = match self.number_limits(name, 0) {
            Some(limits) => TypeRef::Int { is_wide: is_wide(limits) },
            None if table.id_positions().is_empty() => TypeRef::RowId,
            None => TypeRef::Text,
        };
        let has_number_ids = ty != TypeRef::Text;

        let constants = constants.get(name).map_or(&[][..], Vec::as_slice);
        let ids = Vec::from_iter(constants.iter().map(|it| it.id.clone()));
        let mut shape = serde_json::to_string(&shape_for_code(table)).expect("a shape is JSON");
        if !ids.is_empty() {
            shape = format!("{{\"ids\":{},{}", serde_json::json!(ids), &shape[1..]);
        }
        let names = constant_names(constants);
        let constants = ids.into_iter().zip(names).collect();
        self.push(&id, &format!("The id of a record in `{name}`."), Body::Id { ty, constants });

        let is_plain = |it: &Field| matches!(it.ty, Type::Int(_) | Type::Text | Type::File(_));
        let mut own_id = None;
        if table.id_field().is_some_and(is_plain) {
            own_id = Some((table.id_positions()[0], id.as_str()));
        }
        let about =
            if table.doc.is_empty() { format!("A record in `{name}`.") } else { table.doc.clone() };
        self.record(&record, &about, &table.fields, own_id, None);

        TableModel { name: name.into(), doc: table.doc.clone(), record, id, has_number_ids, shape }
    }

    /// Those of the ids of `table`, if they are all whole numbers. Those of numbered rows may be keys too.
    fn number_limits(&self, table: &str, depth: usize) -> Option<Limits> {
        const DEEPEST: usize = 8;
        match &self.schema.tables[table].id_field()?.ty {
            Type::Int(limits) => Some(*limits),
            Type::Ref(ty @ Ref { to: [to], .. }) if depth < DEEPEST && has_number_words(ty) => {
                self.number_limits(to, depth + 1)
            }
            _ => None,
        }
    }

    fn named_types(&mut self) {
        let types = self.schema.types();
        for (position, field) in types.0.values().enumerate() {
            let name = self.named[position].clone();
            self.current = Some(position);

            let ty = self.plain_type(Naming::Exactly(&name), field, false);
            if ty != TypeRef::Item(name.clone()) {
                let is_itself = |it: &&Field| matches!(it.ty, Type::Named(at) if at == position);
                let holds_itself = types.within([field]).iter().any(is_itself);
                self.push(&name, &field.doc, Body::Alias { ty, holds_itself });
            }
        }
    }

    /// Whether the type that is being lowered would have no size if it held `other` in place.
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

    /// `own_id` is the position and the type of the field that is the record's id. The field `tag` is
    /// left out, since its union has it.
    fn record(
        &mut self,
        name: &str,
        doc: &str,
        fields: &FieldSet,
        own_id: Option<(usize, &str)>,
        tag: Option<&str>,
    ) -> TypeRef {
        let (mut members, first_nested) = (Vec::new(), self.items.len());
        for (position, (key, field)) in fields.iter().enumerate() {
            if Some(key.as_str()) == tag {
                continue;
            }

            let label = field.code.as_ref().unwrap_or(key);
            let ty = match own_id {
                Some((at, id)) if at == position => TypeRef::Item(id.into()),
                _ => self.inner_type(&format!("{name} {label}"), field, false),
            };
            let (key, code, doc) = (key.clone(), field.code.clone(), field.doc.clone());
            members.push(Member { key, code, doc, ty, may_be_absent: !is_always_there(field) });
        }

        let is_closed = self.closed.contains(&std::ptr::from_ref(fields));
        let ty = self.push(name, doc, Body::Record { members, is_closed });
        self.items[first_nested..].rotate_right(1);
        ty
    }

    /// For a value within another. One that `is_on_heap` stands in a list or a map.
    fn inner_type(&mut self, name: &str, field: &Field, is_on_heap: bool) -> TypeRef {
        let ty = self.plain_type(Naming::After(name), field, is_on_heap);
        if field.nullable { TypeRef::Nullable(ty.into()) } else { ty }
    }

    fn identifier(&mut self, naming: Naming) -> String {
        match naming {
            Naming::Exactly(name) => name.into(),
            Naming::After(words) => self.names.camel(words),
        }
    }

    /// Whether or not it may be null.
    fn plain_type(&mut self, naming: Naming, field: &Field, is_on_heap: bool) -> TypeRef {
        let (Naming::Exactly(words) | Naming::After(words)) = naming;
        match &field.ty {
            Type::Int(limits) => TypeRef::Int { is_wide: is_wide(*limits) },
            Type::Range(limits) => TypeRef::Range { is_wide: is_wide(*limits) },
            Type::Number(_) => TypeRef::Number,
            Type::Bool => TypeRef::Bool,
            Type::Text | Type::File(_) => TypeRef::Text,
            Type::Data => TypeRef::Data,
            Type::Ref(ty) => self.reference(ty),
            Type::Named(position) if !is_on_heap && self.needs_box(*position) => {
                TypeRef::Boxed(self.named[*position].clone())
            }
            Type::Named(position) => TypeRef::Item(self.named[*position].clone()),
            Type::List(list) => {
                TypeRef::List(self.inner_type(&naming.item(), &list.item, true).into())
            }
            Type::Map(map) => {
                let key = self.key_type(&format!("{words} key"), &map.key);
                TypeRef::Map(key.into(), self.inner_type(&naming.item(), &map.value, true).into())
            }
            Type::Tuple(tuple) => self.tuple(naming, &field.doc, tuple, is_on_heap),
            Type::Choice(words) => self.choice(naming, field, words),
            Type::Union(union) => self.union(naming, &field.doc, union),
            Type::Either(all) => self.either(naming, &field.doc, all),
            Type::Group(fields) => {
                let name = self.identifier(naming);
                self.record(&name, &field.doc, fields, None, None)
            }
        }
    }

    fn key_type(&mut self, name: &str, key: &Field) -> TypeRef {
        match &self.schema.types().resolve(key).ty {
            Type::Int(limits) => {
                TypeRef::NumberKey(TypeRef::Int { is_wide: is_wide(*limits) }.into())
            }
            Type::Ref(ty) if ty.names_numbers => match self.reference(ty) {
                TypeRef::Int { .. } => TypeRef::RowId,
                id => TypeRef::NumberKey(id.into()),
            },
            Type::Ref(_) | Type::Choice(_) => self.plain_type(Naming::After(name), key, true),
            _ => TypeRef::Text,
        }
    }

    fn reference(&self, ty: &Ref) -> TypeRef {
        let is_by_row = |table: &str| self.schema.tables[table].id_positions().is_empty();
        let limits = Vec::from_iter(ty.to.iter().filter_map(|to| self.number_limits(to, 0)));
        let are_numbers = has_number_words(ty) && limits.len() == ty.to.len();
        match ty.to {
            [to] if !ty.names_numbers || are_numbers || is_by_row(to) => {
                TypeRef::Item(self.tables[to].id.clone())
            }
            _ if !ty.names_numbers => TypeRef::Text,
            _ if are_numbers => TypeRef::Int { is_wide: limits.into_iter().any(is_wide) },
            _ => TypeRef::RowId,
        }
    }

    fn tuple(&mut self, naming: Naming, doc: &str, tuple: &Tuple, is_on_heap: bool) -> TypeRef {
        let (Naming::Exactly(words) | Naming::After(words)) = naming;
        let min_len = tuple.min_len;
        let is_plain = min_len == tuple.parts.len() && min_len <= self.longest_tuple;

        let mut parts = Vec::new();
        for (position, part) in tuple.parts.iter().enumerate() {
            let name = format!("{words} {position}");
            parts.push(self.inner_type(&name, part, is_on_heap && is_plain));
        }
        if is_plain {
            return TypeRef::Tuple(parts);
        }

        let name = self.identifier(naming);
        self.push(&name, doc, Body::Tuple { parts, min_len })
    }

    fn choice(&mut self, naming: Naming, field: &Field, words: &[String]) -> TypeRef {
        let (name, mut seen) = (self.identifier(naming), HashSet::default());
        let words = Vec::from_iter(words.iter().enumerate().filter(|(_, it)| seen.insert(*it)));
        let names = variants(words.iter().map(|(_, it)| (it.as_str(), field.codes.get(*it))));

        let variant = |((position, word), name): ((_, &String), _)| Variant {
            word: word.clone(),
            name,
            doc: String::new(),
            position,
            ty: None,
        };
        let variants = words.into_iter().zip(names).map(variant).collect();
        self.push(&name, &field.doc, Body::Choice(variants))
    }

    fn union(&mut self, naming: Naming, doc: &str, union: &Union) -> TypeRef {
        let name = self.identifier(naming);
        let names = variants(union.variants.iter().map(|(word, it)| (&**word, it.code.as_ref())));
        let mut sorted = Vec::from_iter(union.variants.keys());
        sorted.sort_unstable();

        let mut variants = Vec::new();
        for ((word, variant), ours) in union.variants.iter().zip(names) {
            let inner = format!("{name} {ours}");
            let fields = self.schema.types().resolve(variant).fields();
            let ty = match union.tag.as_deref() {
                _ if variant.ty.is_unit() => None,
                Some(tag) if fields.contains_key(tag) => {
                    let inner = self.names.camel(&inner);
                    self.record(&inner, &variant.doc, fields, None, Some(tag));
                    Some(TypeRef::Boxed(inner))
                }
                _ => Some(self.inner_type(&inner, variant, false)),
            };

            let position = sorted.partition_point(|other| *other < word);
            let (word, doc) = (word.clone(), variant.doc.clone());
            variants.push(Variant { word, name: ours, doc, position, ty });
        }
        self.push(&name, doc, Body::Union { tag: union.tag.clone(), variants })
    }

    fn either(&mut self, naming: Naming, doc: &str, all: &[Field]) -> TypeRef {
        let (name, types) = (self.identifier(naming), self.schema.types());
        // serde reads a struct from a list too, so lists are tried first.
        let mut all = Vec::from_iter(all.iter().enumerate());
        all.sort_by_key(|(_, it)| !matches!(types.resolve(it).ty, Type::List(_) | Type::Tuple(_)));

        let (mut names, mut variants) = (Identifiers::default(), Vec::new());
        for (position, one) in all {
            let word = match &one.ty {
                Type::Named(position) => &self.named[*position],
                Type::List(_) => "list",
                ty => ty.name().as_str(),
            };
            let ours = names.camel(one.code.as_deref().unwrap_or(word));
            let ty = Some(self.inner_type(&format!("{name} {ours}"), one, false));
            let doc = one.doc.clone();
            variants.push(Variant { word: String::new(), name: ours, doc, position, ty });
        }
        self.push(&name, doc, Body::Either(variants))
    }
}

/// Whether the words that a ref takes besides ids are numbers too.
fn has_number_words(ty: &Ref) -> bool {
    ty.words.iter().all(|word| word.parse::<i64>().is_ok())
}
