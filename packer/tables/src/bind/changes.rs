//! What a record adds to its parent's fields, removes from them, or changes their numbers by.

use modpacker_core::rules::WRONG_TYPE;
use modpacker_core::schema::{Field, FieldSet, Limits, List, Type};
use modpacker_core::tree::Node;
use modpacker_format::internal::Operation;
use modpacker_format::{Fields, Value};

use super::{Binder, Slot, in_cell, json_in_cell, takes_shape, variant};
use crate::shape::known_by;

impl Binder<'_> {
    /// What `operation` changes the value at `key` by.
    pub(crate) fn operand(
        &mut self,
        operation: Operation,
        key: Slot,
        node: &Node,
    ) -> Option<Value> {
        if !self.has_types
            && let Some(parsed) = json_in_cell(node).and_then(|it| it.into_result().ok())
        {
            return self.inner_operand(operation, key, &parsed, false);
        }
        self.inner_operand(operation, key, node, false)
    }

    /// `is_within` a group, where a word may say which group is meant.
    fn inner_operand(
        &mut self,
        operation: Operation,
        key: Slot,
        node: &Node,
        is_within: bool,
    ) -> Option<Value> {
        use Operation::{Add, Increase, Multiply, Remove};
        let field = self.changed_alternative(operation, key.field, node);
        let key = Slot { field, ..key };
        let inner = |binder: &mut Self, key: Slot, node: &Node| {
            binder.inner_operand(operation, key, node, true)
        };

        match (operation, &field.ty) {
            (_, Type::Data) => Some(self.data(node)),
            (_, Type::Group(fields)) if node.members().is_some() => {
                self.operands(operation, key, fields, node, None)
            }
            (_, Type::Union(union)) => {
                let Some(written) = variant(union, node) else { return self.value(key, node) };
                let Some((variant, content)) =
                    union.variants.get(written.name).zip(written.content)
                else {
                    return self.value(key, node);
                };
                match &union.tag {
                    Some(tag) => {
                        let fields = self.types.resolve(variant).fields();
                        self.operands(operation, key, fields, content, Some((tag, written.name)))
                    }
                    None => {
                        let operand = inner(self, key.name.part(written.name, variant), content)?;
                        Some(Fields::new().with(written.name.to_owned(), operand).into())
                    }
                }
            }

            (Add, Type::List(list)) => {
                self.in_full(|it| it.items(key, list, node, Self::value)).map(Value::List)
            }
            (Add, Type::Map(map)) => self.in_full(|binder| binder.map(key, map, node)),
            (Remove, Type::List(list)) => {
                let unwanted = |binder: &mut Self, item: Slot, node: &Node| {
                    binder.unwanted(key.field, list, item, node)
                };
                self.items(key, list, node, unwanted).map(Value::List)
            }
            (Remove, Type::Map(map)) if node.members().is_some() => self.map(key, map, node),
            (Remove, Type::Map(map)) => {
                let keys = if self.has_types { node.one_or_many().into() } else { in_cell(node) };
                let keys = keys.iter().map(|it| self.map_key(Slot { field: &map.key, ..key }, it));
                Vec::from_iter(keys).into_iter().collect()
            }

            (Increase | Multiply, Type::Map(map)) if node.members().is_some() => {
                self.entries(key, map, node, inner)
            }
            (Increase | Multiply, Type::List(list)) if !node.is_scalar() => {
                let items = node.one_or_many().iter().enumerate();
                let items = items
                    .map(|(position, item)| inner(self, key.name.item(position, &list.item), item));
                Vec::from_iter(items).into_iter().collect()
            }
            (Increase | Multiply, Type::Tuple(_) | Type::Range(_)) if !node.is_scalar() => {
                Some(self.data(node))
            }
            (Increase | Multiply, Type::Text) if field.pattern.is_some() && node.is_scalar() => {
                Some(self.data(node))
            }
            (
                Increase | Multiply,
                Type::Int(_) | Type::Number(_) | Type::Range(_) | Type::List(_) | Type::Tuple(_),
            ) => {
                let any_number = Field { ty: Type::Number(Limits::default()), ..Field::default() };
                self.value(Slot { field: &any_number, ..key }, node)
            }

            (_, ty) if is_within && ty.is_scalar() => self.value(key, node),
            _ => {
                let what = if operation <= Add { "a list or a map" } else { "a number" };
                let message =
                    format!("`{}` is not {what}, so it cannot be changed in this way", key.name);
                self.fault(WRONG_TYPE.at(node.span, message).help("set the field itself"))
            }
        }
    }

    /// Of an `either`, the type that the operation is most likely made on.
    fn changed_alternative<'f>(
        &self,
        operation: Operation,
        field: &'f Field,
        node: &Node,
    ) -> &'f Field
    where
        Self: 'f,
    {
        let all = self.types.alternatives(field);
        let suits = |field: &Field| match operation {
            Operation::Add | Operation::Remove => !field.ty.is_scalar(),
            _ => {
                field.pattern.is_some()
                    || !field.ty.is_scalar()
                    || matches!(field.ty, Type::Int(_) | Type::Number(_))
            }
        };
        let rank = |field: &&Field| (!suits(field), !takes_shape(field, node, self.has_types));
        all.into_iter().min_by_key(rank).unwrap_or(field)
    }

    /// `tag` is a union's, with the variant that it names.
    fn operands(
        &mut self,
        operation: Operation,
        key: Slot,
        fields: &FieldSet,
        node: &Node,
        tag: Option<(&String, &str)>,
    ) -> Option<Value> {
        let members =
            node.members()?.iter().filter(|it| tag.is_none_or(|(tag, _)| it.name != **tag));
        let written = self.members(fields, &|| format!("`{}`", key.name), members);

        let mut operands = vec![];
        for ((name, field), node) in fields.iter().zip(written.values) {
            if let Some(node) = node.filter(|node| !node.is_null()) {
                let operand = self.inner_operand(operation, key.name.part(name, field), node, true);
                operands.push(operand.map(|operand| (name.clone(), operand)));
            }
        }
        if let Some((tag, variant)) = tag {
            operands.push(Some((tag.clone(), variant.into())));
        }
        operands.into_iter().collect::<Option<_>>().map(Value::Map)
    }

    /// An item of a list of groups may be given by the one key that it is known by.
    fn unwanted(&mut self, whole: &Field, list: &List, item: Slot, node: &Node) -> Option<Value> {
        let group = self.types.resolve(&list.item);
        if node.is_scalar()
            && let [name] = known_by(whole, list, self.types)
            && let Some(field) = group.fields().get(name)
        {
            let key = self.value(item.name.part(name, field), node)?;
            return Some(Fields::new().with(name.clone(), key).into());
        }
        self.value(item, node)
    }
}
