//! Values that a field accepts, to stand in until the modder gives the real ones.

use foldhash::HashSet;
use modpacker_core::Key;
use modpacker_core::adding::Request;
use modpacker_core::scalar::word;
use modpacker_core::schema::{Field, FieldSet, Limits, Type, Union};
use modpacker_format::Value;

use super::literal::{Entry, Literal, Shape};

/// A type may hold itself, and a list may have to be very long.
const MAX_DEPTH: usize = 8;
const MAX_VALUES: usize = 10_000;

pub struct Placeholders<'a> {
    request: &'a Request<'a>,
    /// What a text says.
    name: String,
    /// The values that the field may not have again.
    taken: HashSet<String>,
    depth: usize,
    values: usize,
}

impl<'a> Placeholders<'a> {
    pub fn new(name: String, request: &'a Request<'a>) -> Self {
        Self { request, name, taken: HashSet::default(), depth: 0, values: 0 }
    }

    /// Those of `fields` that must be given. `example` has values of them that were accepted.
    pub fn required(&mut self, fields: &FieldSet, example: Option<&Value>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for key in Key::all(fields).filter(|key| key.field.required) {
            let value = self.field(key, &entries, example.and_then(|it| it.get(key.name)));
            entries.extend(value.map(|value| Entry::field(key.name, value)));
        }
        entries
    }

    /// A value that is not among those `taken`.
    pub(super) fn unique(
        &mut self,
        key: Key,
        taken: HashSet<String>,
        example: Option<&Value>,
    ) -> Option<Literal> {
        self.taken = taken;
        let value = self.value(key.field, example);
        self.taken.clear();
        value
    }

    /// One of the fields `beside` it may name its variant.
    pub(super) fn field(
        &mut self,
        key: Key,
        beside: &[Entry],
        example: Option<&Value>,
    ) -> Option<Literal> {
        let naming = beside.iter().find(|entry| Some(entry.name()) == key.field.by.as_deref());
        match (&self.request.schema.types().resolve(key.field).ty, naming) {
            (Type::Union(union), Some(naming)) => {
                self.value(union.variants.get(naming.value.text()?)?, None)
            }
            _ => self.value(key.field, example),
        }
    }

    /// `None` if the type has no value that is small enough.
    fn value(&mut self, field: &Field, example: Option<&Value>) -> Option<Literal> {
        if self.depth == MAX_DEPTH || self.values == MAX_VALUES {
            return None;
        }

        (self.depth, self.values) = (self.depth + 1, self.values + 1);
        let value = self.of_type(self.request.schema.types().resolve(field), example);
        self.depth -= 1;

        // Where one text may hold the parts, that is how the modder writes them.
        if let (Some(between), Some(Literal::Nested(Shape::List | Shape::Tuple, parts))) =
            (&field.split, &value)
            && let Some(parts) = parts.iter().map(|it| it.value.text()).collect::<Option<Vec<_>>>()
            && !parts.is_empty()
        {
            return Some(Literal::Text(parts.join(between)));
        }
        value
    }

    fn of_type(&mut self, field: &Field, example: Option<&Value>) -> Option<Literal> {
        let request = self.request;
        Some(match &field.ty {
            Type::Int(limits) => {
                let start = nearest_to_zero(*limits).ceil() as i64;
                let last = limits.max.map_or(i64::MAX, |max| max as i64);
                let numbers = (start..=last).chain((i64::MIN..start).rev());
                Literal::Plain(self.first_free(numbers.map(|it| it.to_string())))
            }
            Type::Number(limits) => Literal::Plain(format!("{:?}", nearest_to_zero(*limits))),
            Type::Range(limits) => Literal::Range(nearest_to_zero(*limits).ceil() as i64),
            Type::Bool => Literal::Plain("false".into()),
            Type::Choice(words) => Literal::Word(self.first_free(words.iter().cloned())),
            Type::Text | Type::Data => Literal::Text(self.text(field, example)),
            Type::Ref(reference) => {
                let ids = reference.to.iter().flat_map(|table| request.ids_of(table));
                let known =
                    reference.words.iter().cloned().chain(example.map(|it| word(it).into()));
                match self.first_free(known.chain(ids.map(String::from))) {
                    id if reference.names_numbers && id.parse::<i64>().is_ok() => {
                        Literal::Plain(id)
                    }
                    id => Literal::Text(id),
                }
            }
            Type::File(wanted) => {
                let paths = request.paths_for(wanted, example);
                Literal::Text(self.first_free(paths.into_iter().map(String::from)))
            }
            Type::List(list) => {
                // One group shows what its fields are.
                let usual = usize::from(matches!(list.item.ty, Type::Group(_)));
                let first = example.and_then(|it| it.as_list()?.first());
                let items = (0..list.min_len.or(list.len).unwrap_or(usual))
                    .map(|_| self.value(&list.item, first).map(Entry::item));
                Literal::Nested(Shape::List, items.collect::<Option<_>>()?)
            }
            Type::Tuple(tuple) => {
                let part = |at: usize| example.and_then(|it| it.as_list()?.get(at));
                let parts = tuple.parts.iter().enumerate();
                let parts = parts.map(|(at, field)| self.value(field, part(at)).map(Entry::item));
                Literal::Nested(Shape::Tuple, parts.collect::<Option<_>>()?)
            }
            Type::Group(fields) => {
                let entries = self.required(fields, example);
                if entries.len() < Key::all(fields).filter(|key| key.field.required).count() {
                    return None;
                }
                Literal::Nested(Shape::Group, entries)
            }
            Type::Map(_) => Literal::Nested(Shape::Map, Vec::new()),
            Type::Either(all) => return all.iter().find_map(|field| self.value(field, example)),
            Type::Union(union) => return self.variant(union),
            Type::Named(_) => return None,
        })
    }

    /// Empty if there is none, which `check` then asks for.
    fn first_free(&self, mut values: impl Iterator<Item = String>) -> String {
        values.find(|value| !self.taken.contains(value)).unwrap_or_default()
    }

    /// Only another record can show what matches a pattern.
    fn text(&self, field: &Field, example: Option<&Value>) -> String {
        let numbered = (2..).map(|number| format!("{} {number}", self.name));
        let name = self.first_free(std::iter::once(self.name.clone()).chain(numbered));
        match (&field.pattern, example) {
            (Some(pattern), Some(example)) if !pattern.regex.is_match(&name) => {
                word(example).into()
            }
            _ => name,
        }
    }

    /// The variant that is made of the fewest parts.
    fn variant(&mut self, union: &Union) -> Option<Literal> {
        let types = self.request.schema.types();
        let mut variants = Vec::from_iter(&union.variants);
        variants.sort_by_cached_key(|(_, field)| types.within([*field]).len());
        variants.into_iter().find_map(|(name, field)| {
            Some(match (&union.tag, self.value(field, None)?) {
                (Some(tag), Literal::Nested(_, mut entries)) => {
                    entries.insert(0, Entry::field(tag, Literal::Text(name.clone())));
                    Literal::Nested(Shape::Group, entries)
                }
                _ if types.resolve(field).ty.is_unit() => Literal::Word(name.clone()),
                (_, content) => Literal::Tagged(name.clone(), Box::new(content)),
            })
        })
    }
}

fn nearest_to_zero(Limits { min, max }: Limits) -> f64 {
    0_f64.max(min.unwrap_or(0.0)).min(max.unwrap_or(f64::MAX))
}
