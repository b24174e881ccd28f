//! What binding does for a whole value, done for one that has been merged.

use modpacker_core::checks::{bad_range, out_of_range};
use modpacker_core::schema::{FieldSet, Severity, Type, Types};
use modpacker_core::{Findings, Key, Span};
use modpacker_format::{Fields, Value};

use crate::bind::{Path, Slot, missing, wrong_length};

pub(super) struct Completer<'a> {
    pub types: &'a Types,
    /// Where the value was last changed.
    pub at: Span,
    /// An edit has made numbers or lists that nobody has checked.
    pub checks_limits: bool,
    pub findings: &'a mut Findings,
}

impl Completer<'_> {
    /// Fills in the defaults of its groups, and misses what they require.
    pub(super) fn value(&mut self, key: Slot, value: &mut Value) {
        let field = self.types.narrow(key.field, value);
        let key = Slot { field, ..key };
        if let Type::Union(union) = &field.ty
            && union.tag.is_some()
            && let Some((_, variant)) = union.variant_of(value)
        {
            return self.value(Slot { field: variant, ..key }, value);
        }

        let breach = match (&field.ty, &mut *value) {
            (Type::Group(fields), Value::Map(parts)) => {
                return self.group(&key.name, fields, parts);
            }
            (Type::Map(_) | Type::Union(_), Value::Map(parts)) => {
                for name in Vec::from_iter(parts.iter().map(|(name, _)| name.to_owned())) {
                    let inner = self.types.part(field, &Value::Null, &name);
                    if let Some((inner, part)) = inner.zip(parts.get_mut(&name)) {
                        self.value(key.name.part(&name, inner), part);
                    }
                }
                return;
            }
            _ if !self.checks_limits => return,

            (Type::List(list), Value::List(items)) => {
                for (position, item) in items.iter_mut().enumerate() {
                    self.value(key.name.item(position, &list.item), item);
                }
                wrong_length(key, list, items.len(), self.at)
            }
            (Type::Tuple(tuple), Value::List(items)) => {
                for (position, (part, item)) in tuple.parts.iter().zip(items).enumerate() {
                    self.value(key.name.item(position, part), item);
                }
                return;
            }
            (Type::Range(_), range) => bad_range(key, range, self.at),
            (_, number) => out_of_range(key, number, self.at),
        };
        self.findings.extend(breach.map(|finding| finding.severity(Severity::Error)));
    }

    fn group(&mut self, path: &Path, fields: &FieldSet, parts: &mut Fields) {
        for (name, field) in fields {
            match (parts.get_mut(name), &field.default) {
                (Some(part), _) => self.value(path.part(name, field), part),
                (None, _) if field.required => {
                    self.findings.push(missing(Key { name, field }, &format!("`{path}`"), self.at))
                }
                (None, Some(default)) => parts.insert(name.clone(), default.clone()),
                (None, None) => {}
            }
        }
    }
}
