//! A game file's named types, and the type of each part of a finished value.

use std::sync::LazyLock;

use foldhash::HashSet;
use modpacker_format::Value;

use super::{Field, FieldSet, Ref, Type, Union};

/// No name stands for itself, unless a list, a map or the like comes between.
#[derive(Clone, Debug, Default)]
pub struct Types(pub FieldSet);

impl Types {
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Types> = LazyLock::new(Types::default);
        &NONE
    }

    /// What `field` stands for, if its type is a name.
    #[inline]
    pub fn resolve<'s>(&'s self, mut field: &'s Field) -> &'s Field {
        while let Type::Named(position) = field.ty {
            field = &self.0[position];
        }
        field
    }

    /// The same, or else each type that an `either` allows.
    pub fn alternatives<'s>(&'s self, field: &'s Field) -> Vec<&'s Field> {
        let mut all = self.reached([field], |ty| matches!(ty, Type::Either(_)));
        all.retain(|field| !matches!(field.ty, Type::Either(_) | Type::Named(_)));
        all
    }

    /// `fields`, and all that they are made of.
    pub fn within<'s>(&'s self, fields: impl IntoIterator<Item = &'s Field>) -> Vec<&'s Field> {
        self.reached(fields, |_| true)
    }

    /// `fields`, what their names stand for, and the insides of each type that `is_open`.
    pub fn reached<'s>(
        &'s self,
        fields: impl IntoIterator<Item = &'s Field>,
        is_open: impl Fn(&Type) -> bool,
    ) -> Vec<&'s Field> {
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        let mut waiting = Vec::from_iter(fields);
        waiting.reverse();
        while let Some(field) = waiting.pop() {
            all.push(field);
            match &field.ty {
                Type::Named(position) if seen.insert(*position) => waiting.push(&self.0[*position]),
                ty if is_open(ty) => waiting.extend(ty.inner().into_iter().rev()),
                _ => {}
            }
        }
        all
    }

    /// The type that `value` has, which is no name and no `either`.
    pub fn narrow<'s>(&'s self, field: &'s Field, value: &Value) -> &'s Field {
        const ENOUGH_TO_TELL: usize = 200;
        let field = self.resolve(field);
        if !matches!(field.ty, Type::Either(_)) {
            return field;
        }

        let fits = |it: &&Field| Fit { types: self, steps: ENOUGH_TO_TELL }.value(it, value);
        self.alternatives(field).into_iter().find(fits).unwrap_or(field)
    }

    /// The type of what `whole`, a value of `field`, holds under `key`.
    pub fn part<'s>(&'s self, field: &'s Field, whole: &Value, key: &str) -> Option<&'s Field> {
        let field = self.narrow(field, whole);
        match &field.ty {
            Type::Map(map) => Some(&map.value),
            Type::Union(union) if union.tag.is_none() => union.variants.get(key),
            Type::Union(union) => self.resolve(union.variant_of(whole)?.1).fields().get(key),
            _ => field.fields().get(key),
        }
    }

    /// The same for an item. A field that is a plain list stands for its own items.
    pub fn item<'s>(&'s self, field: &'s Field, whole: &Value, position: usize) -> &'s Field {
        let field = self.narrow(field, whole);
        match &field.ty {
            Type::List(list) if list.item.ty.is_plain_item() => field,
            Type::List(list) => &list.item,
            Type::Tuple(tuple) => tuple.parts.get(position).unwrap_or(field),
            _ => field,
        }
    }

    /// Shows `visit` each word and number in `value`, a map's keys included, with its type, and
    /// whether it stands in an `acyclic` field.
    pub fn scalars<'s>(
        &'s self,
        field: &'s Field,
        value: &Value,
        visit: &mut dyn FnMut(&'s Field, &Value, bool),
    ) {
        let narrowed = self.narrow(field, value);
        let is_acyclic = field.acyclic || narrowed.acyclic;
        let visit = &mut |field, value: &Value, within| visit(field, value, within || is_acyclic);

        match (&narrowed.ty, value) {
            (_, Value::Null) | (Type::Data, _) => {}
            (Type::List(list), Value::List(items)) => {
                items.iter().for_each(|item| self.scalars(&list.item, item, visit));
            }
            (Type::Tuple(tuple), Value::List(items)) => {
                for (part, item) in tuple.parts.iter().zip(items) {
                    self.scalars(part, item, visit);
                }
            }
            (ty, Value::Map(parts)) => {
                for (key, part) in parts.iter() {
                    if let Type::Map(map) = ty {
                        self.scalars(&map.key, &key.into(), visit);
                    }
                    if let Some(field) = self.part(narrowed, value, key) {
                        self.scalars(field, part, visit);
                    }
                }
            }
            _ => visit(narrowed, value, false),
        }
    }

    /// Whether `field` could hold `value`, whatever its limits are.
    pub fn fits(&self, field: &Field, value: &Value) -> bool {
        const MOST_STEPS: usize = 100_000;
        Fit { types: self, steps: MOST_STEPS }.value(field, value)
    }
}

impl Union {
    /// The variant that a finished value has.
    pub fn variant_of(&self, value: &Value) -> Option<(&String, &Field)> {
        let name = match (&self.tag, value) {
            (Some(tag), _) => value.get(tag)?.as_str()?,
            (None, Value::Map(parts)) if parts.iter().len() == 1 => parts.iter().next()?.0,
            (None, _) => value.as_str()?,
        };
        self.variants.get_key_value(name)
    }
}

struct Fit<'s> {
    types: &'s Types,
    /// What is left when these are used up counts as fitting.
    steps: usize,
}

impl Fit<'_> {
    fn value(&mut self, field: &Field, value: &Value) -> bool {
        if self.steps == 0 || field.nullable && *value == Value::Null {
            return true;
        }
        self.steps -= 1;

        let field = self.types.resolve(field);
        match (&field.ty, value) {
            (Type::Either(all), _) => all.iter().any(|field| self.value(field, value)),
            (Type::Text, Value::Text(text)) => {
                field.pattern.as_ref().is_none_or(|it| it.regex.is_match(text))
            }
            (Type::Choice(words), Value::Text(word)) => words.contains(word),
            (Type::Ref(Ref { names_numbers, .. }), Value::Int(_)) => *names_numbers,
            (Type::Range(_), _) => value.get("min").and(value.get("max")).is_some(),
            (Type::List(list), Value::List(items)) => {
                items.iter().all(|it| self.value(&list.item, it))
            }
            (Type::Tuple(tuple), Value::List(items)) => {
                (tuple.min_len..=tuple.parts.len()).contains(&items.len())
                    && tuple.parts.iter().zip(items).all(|(part, item)| self.value(part, item))
            }
            (Type::Map(map), Value::Map(parts)) => {
                parts.iter().all(|(_, it)| self.value(&map.value, it))
            }
            (Type::Group(fields), _) => self.group(fields, value, None),
            (Type::Union(union), _) => {
                union.variant_of(value).is_some_and(|(name, variant)| {
                    match (&union.tag, value.get(name)) {
                        (Some(tag), _) => {
                            self.group(self.types.resolve(variant).fields(), value, Some(tag))
                        }
                        (None, Some(inner)) => self.value(variant, inner),
                        (None, None) => variant.ty.is_unit(),
                    }
                })
            }
            (Type::Data, _)
            | (Type::Int(_) | Type::Number(_), Value::Int(_))
            | (Type::Number(_), Value::Float(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Ref(_) | Type::File(_), Value::Text(_)) => true,
            _ => false,
        }
    }

    fn group(&mut self, fields: &FieldSet, value: &Value, tag: Option<&str>) -> bool {
        let Some(parts) = value.as_map() else { return false };
        let is_known = |key: &str| Some(key) == tag || fields.contains_key(key);
        parts.iter().all(|(key, _)| is_known(key))
            && fields.iter().all(|(name, field)| match parts.get(name) {
                Some(part) => self.value(field, part),
                None => !field.required,
            })
    }
}
