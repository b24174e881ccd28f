//! Values that are one of several variants.

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_FIELD, UNKNOWN_VALUE, WRONG_TYPE};
use modpacker_core::schema::{FieldSet, Type, Union};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Span, nearest, shown};
use modpacker_format::{Fields, Value};

use super::{Binder, Bound, Slot};
use crate::names::says_to_skip;

/// What is written for a union.
pub(crate) struct Variant<'n, 'a> {
    pub name: &'n str,
    pub at: Span,
    /// What it holds. Where a tag names it, this is the map that has the tag.
    pub content: Option<&'n Node<'a>>,
}

/// `None` if `node` names no variant, known or not.
pub(crate) fn variant<'n, 'a>(union: &Union, node: &'n Node<'a>) -> Option<Variant<'n, 'a>> {
    if let Some(tag) = union.tag.as_ref().and_then(|tag| node.get(tag)) {
        return Some(Variant { name: tag.text()?, at: tag.span, content: Some(node) });
    }

    let member = match &node.kind {
        Kind::Tagged(member) => member,
        Kind::Map(members) if union.tag.is_none() => {
            let mut members = members.iter().filter(|member| !says_to_skip(&member.name));
            let (Some(only), None) = (members.next(), members.next()) else { return None };
            only
        }
        _ => return Some(Variant { name: node.text()?.trim(), at: node.span, content: None }),
    };
    Some(Variant { name: &member.name, at: member.at, content: Some(&member.value) })
}

impl Binder<'_> {
    pub(super) fn union(&mut self, key: Slot, union: &Union, node: &Node) -> Option<Value> {
        let Some(Variant { name, at, content }) = variant(union, node) else {
            return self.without_variant(key, union, node);
        };
        let position = union.variants.get_index_of(name);
        let position = position.or_else(|| self.renamed_field(&union.variants, name, at));
        let Some((name, field)) = position.and_then(|it| union.variants.get_index(it)) else {
            let finding =
                UNKNOWN_VALUE.at(at, format!("`{}` cannot be `{}`", key.name, shown(name)));
            if self.trials.is_on() {
                return self.fault(finding);
            }
            return self
                .fault(finding.suggest_among(name, union.variants.keys().map(String::as_str)));
        };

        let (name, nothing) = (name.as_str(), Node::empty(at));
        let content = content.unwrap_or(&nothing);
        let slot =
            if union.tag.is_some() { Slot { field, ..key } } else { key.name.part(name, field) };
        let value = match &self.types.resolve(field).ty {
            Type::Group(fields)
                if content.members().is_some() || content.is_null() && !field.nullable =>
            {
                self.group(slot, fields, content, union.tag.as_deref())?
            }
            ty if ty.is_unit() && field.split.is_none() => {
                let finding = WRONG_TYPE.at(content.span, format!("`{name}` takes no value"));
                return self.fault(finding.help("write its name alone"));
            }
            _ => self.value(slot, content)?,
        };

        Some(match (&union.tag, value) {
            (Some(tag), Value::Map(fields)) => fields.with(tag.clone(), name).into(),
            _ if field.ty.is_unit() => name.into(),
            (_, value) => Fields::new().with(name.to_owned(), value).into(),
        })
    }

    fn without_variant(&mut self, key: Slot, union: &Union, node: &Node) -> Option<Value> {
        let variants = || union.variants.keys().map(String::as_str);
        let (Some(tag), Some(members)) = (&union.tag, node.members()) else {
            let finding =
                WRONG_TYPE.at(node.span, format!("`{}` needs the name of one variant", key.name));
            return self.fault(finding.suggest_among("", variants()));
        };

        let misspelt = members
            .iter()
            .find(|it| it.name != **tag && nearest(&it.name, [tag.as_str()]).is_some());
        if let Some(Member { name, at, .. }) = misspelt {
            let message = format!("`{}` has no field `{}`", key.name, shown(name));
            return self.fault(UNKNOWN_FIELD.at(*at, message).suggest(Some(tag)));
        }

        let finding = MISSING_FIELD.at(node.span, format!("`{}` has no `{tag}`", key.name));
        self.fault(if self.is_partial {
            finding.help("a change names its variant, even where that is the parent's")
        } else {
            finding.suggest_among("", variants())
        })
    }

    /// One of `fields`, which may take its variant from another. `written` gives those by position.
    #[inline]
    pub(crate) fn field_among<'n, 'a: 'n>(
        &mut self,
        key: Slot,
        node: &Node,
        fields: &FieldSet,
        written: impl Fn(usize) -> Option<&'n Node<'a>>,
    ) -> Bound {
        let by = match &key.field.by {
            Some(by) if !node.is_null() => by,
            _ => return self.field(key, node),
        };
        let Some((position, _, neighbour)) = fields.get_full(by) else { return Bound::Faulty };

        let named = written(position).filter(|it| !it.is_null());
        let is_child = self.is_partial && !self.leaves_defaults;
        let default =
            if is_child { None } else { neighbour.default.as_ref().and_then(Value::as_str) };
        let Some(name) = named.map_or(default, Node::text).map(str::trim) else {
            let message = format!("`{}` needs `{by}` beside it, which says what it is", key.name);
            self.fault(MISSING_FIELD.at(node.span, message).help(format!("add `{by}`")));
            return Bound::Faulty;
        };

        // The neighbour has its own finding for an earlier word, and for one that it cannot be.
        let neighbour = self.types.resolve(neighbour);
        let name = neighbour.renamed.get(name).map_or(name, String::as_str);
        if let Type::Choice(words) = &neighbour.ty
            && !words.iter().any(|word| word == name)
        {
            return Bound::Faulty;
        }
        let member =
            Member { name: name.into(), at: named.unwrap_or(node).span, value: node.clone() };
        self.field(key, &Node { span: node.span, kind: Kind::Tagged(member.into()) })
    }
}
