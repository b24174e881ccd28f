//! What a program may count on in a game file's records.

use std::sync::Arc;

use modpacker_core::schema::{Field, FieldSet, List, Modding, Schema, Table, Type, Types};
use modpacker_format::internal::{FieldShape, FieldShapes, Kind, Pattern, Shape, TableShape};

/// All that the loading of mods needs. Empty without a game file.
pub fn shape(schema: &Schema) -> Arc<Shape> {
    let table = |(name, table): (&String, _)| (name.clone(), with_details(table));
    let all = || Arc::new(schema.tables.iter().map(table).collect());
    schema.game_file.as_ref().map_or_else(Arc::default, |file| file.shape.get_or_init(all).clone())
}

/// Only the types, which are all that generated code depends on.
pub(crate) fn shape_for_code(table: &Table) -> TableShape {
    Shaper { types: &table.types, has_details: false }.table(table)
}

pub(super) fn is_always_there(field: &Field) -> bool {
    field.required || field.default.is_some()
}

/// The fields that tell apart the items of `list`, which is the type of `whole`.
pub(crate) fn known_by<'f>(whole: &'f Field, list: &'f List, types: &'f Types) -> &'f [String] {
    let all = [whole, &list.item, types.resolve(&list.item)].map(|field| &field.known_by[..]);
    all.into_iter().find(|keys| !keys.is_empty()).unwrap_or(&[])
}

fn with_details(table: &Table) -> TableShape {
    let shape = Shaper { types: &table.types, has_details: true }.table(table);
    let Some(source) = &table.source else { return shape };

    let mut not_inherited = Vec::new();
    if source.inherit.is_some() {
        let is_own = |name: &&String| shape.id.contains(name) || source.is_about_record(name);
        not_inherited.extend(table.fields.keys().filter(is_own).cloned());
    }
    TableShape {
        inherit: source.inherit.clone(),
        not_inherited,
        repeated_ids: source.repeated_ids.clone(),
        replaced: source.mods == Modding::Replace,
        closed: source.mods == Modding::None && !source.is_of_atlases,
        constants: source.has_constants,
        was: source.was.clone(),
        renamed: source.renamed.clone(),
        ..shape
    }
}

#[derive(Clone, Copy)]
struct Shaper<'a> {
    types: &'a Types,
    has_details: bool,
}

impl Shaper<'_> {
    fn table(self, table: &Table) -> TableShape {
        let id = table.id_positions().iter().map(|position| table.fields.keys()[*position].clone());

        let mut named = FieldShapes::new();
        for field in self.types.within(table.fields.values()) {
            if let Type::Named(position) = field.ty {
                let name = self.types.0.keys()[position].clone();
                if !named.contains_key(&name) {
                    named.insert(name, self.field(&self.types.0[position]));
                }
            }
        }
        let fields = self.fields(&table.fields);
        TableShape { id: id.collect(), fields, types: named, ..TableShape::default() }
    }

    fn fields(self, fields: &FieldSet) -> FieldShapes {
        fields.iter().map(|(name, field)| (name.clone(), self.field(field))).collect()
    }

    fn field(self, field: &Field) -> FieldShape {
        let inner = || field.ty.inner().into_iter().map(|it| self.field(it)).collect();
        let mut shape = FieldShape {
            ty: field.ty.name().as_str().to_owned().into(),
            always: is_always_there(field),
            nullable: field.nullable,
            ..FieldShape::default()
        };

        match &field.ty {
            Type::List(_) => (shape.ty, shape.of) = (Kind::List, inner()),
            Type::Named(position) => shape.ty = Kind::Named(self.types.0.keys()[*position].clone()),
            Type::Group(fields) => shape.fields = self.fields(fields),
            Type::Union(union) => {
                (shape.fields, shape.tag) = (self.fields(&union.variants), union.tag.clone());
            }
            Type::Tuple(tuple) => {
                shape.of = inner();
                shape.of.iter_mut().take(tuple.min_len).for_each(|part| part.always = true);
            }
            Type::Ref(ty) => {
                (shape.values, shape.to) = (ty.words.clone(), ty.to.into());
                if ty.names_numbers {
                    shape.ty = Kind::RefToNumbers;
                }
            }
            _ => (shape.values, shape.of) = (field.values().into(), inner()),
        }

        if self.has_details {
            self.add_details(field, &mut shape);
        }
        shape
    }

    fn add_details(self, field: &Field, shape: &mut FieldShape) {
        if !field.required {
            shape.default.clone_from(&field.default);
        }
        shape.pattern = field.pattern.as_ref().map(|it| Pattern::new(it.written.clone()));
        (shape.unique, shape.acyclic) = (field.unique, field.acyclic);
        shape.translate = field.translate;
        (shape.by, shape.was) = (field.by.clone(), field.was.clone());
        shape.renamed.clone_from(&field.renamed);

        match &field.ty {
            Type::Int(limits) | Type::Number(limits) | Type::Range(limits) => {
                (shape.min, shape.max) = (limits.min, limits.max);
            }
            Type::List(list) => {
                let limit = |length: Option<usize>| list.len.or(length).map(|it| it as f64);
                (shape.min, shape.max) = (limit(list.min_len), limit(list.max_len));
                shape.known_by = known_by(field, list, self.types).into();
            }
            Type::Ref(ty) => shape.may_be_absent = ty.may_be_absent,
            Type::File(file) => shape.shipped = !file.may_be_absent,
            _ => {}
        }
    }
}
