//! A game file's named types, and the types that are made of others.

use std::sync::Arc;

use modpacker_core::keys::synonym;
use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{Field, FieldSet, List, Map, Tuple, Type, TypeName, Types, Union};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Span, shown};
use modpacker_format::internal::order;

use super::fields::Position;
use super::keys::{FIELD_KEYS, OTHER_TYPE_NAMES};
use super::{Loader, get, members};
use crate::names::describe_cycle;

impl Loader<'_, '_> {
    /// Types may hold one another, so they are read twice: for what they are made of, and then, each
    /// after those that it holds, for their mistakes and their defaults.
    pub(super) fn named_types(&mut self, written: &[Member]) {
        let set_of = |field: &mut dyn FnMut(&Member) -> Field| {
            Arc::new(Types(written.iter().map(|it| (it.name.to_string(), field(it))).collect()))
        };
        let read = |loader: &mut Self, it: &Member| {
            loader.field(&it.name, it.at, &it.value, Position::Named)
        };

        self.types = set_of(&mut |_| Field::default());
        let earlier = std::mem::take(self.findings);
        self.types = set_of(&mut |member| read(self, member));
        *self.findings = earlier;

        let edges = |types: &Types, is_open| {
            Vec::from_iter(types.0.values().map(|it| names_in(it, is_open)))
        };
        let circles = order(&edges(&self.types, |ty| matches!(ty, Type::Either(_)))).circles;
        for circle in &circles {
            let names = describe_cycle(circle.iter().map(|at| &*written[*at].name));
            let message = format!("this type is only a name for itself: {names}");
            let help = "a type can hold itself only in a list, a map, a group or a variant";
            self.fault(written[circle[0]].at, message, help);
        }
        if !circles.is_empty() {
            self.types = set_of(&mut |_| Field::default());
            return;
        }

        self.has_defaults = true;
        for position in order(&edges(&self.types, |_| true)).nodes {
            let member = &written[position];
            self.check_name(&member.name, member.at);
            if TypeName::WORDS.contains(&&*member.name) {
                let help = "start yours with a capital letter";
                self.fault(member.at, "a built-in type has this name", help);
            }
            let field = read(self, member);
            Arc::make_mut(&mut self.types).0[position] = field;
        }
    }

    /// `None` if the type that `node` describes is not made of others. Its name stands `at`.
    pub(super) fn compound(&mut self, node: &Node, at: Span) -> Option<Type> {
        let Some(name) = get(node, "type") else { return self.named(node) };
        Some(match name {
            TypeName::List => {
                let (mut of, lengths) = (self.of(node, at), ["len", "min_len", "max_len"]);
                if of.len() > 1 {
                    let help = "use `either` for items of several types, or `tuple`";
                    self.fault(at, "a list is `of` one type", help);
                }
                let is_inner = get(node, "list").unwrap_or(false);
                let [len, min_len, max_len] =
                    if is_inner { [None; 3] } else { lengths.map(|key| get(node, key)) };
                Type::List(Box::new(List { item: of.pop()?, len, min_len, max_len }))
            }
            TypeName::Tuple => {
                let (parts, is_item) = (self.of(node, at), get(node, "list").unwrap_or(false));
                if !is_item && node.get("len").or(node.get("max_len")).is_some() {
                    let help = "only `min_len` can say that it may be shorter";
                    self.fault(at, "`of` gives the length of a tuple", help);
                }
                let min_len = match get(node, "min_len") {
                    Some(min_len) if !is_item => parts.len().min(min_len),
                    _ => parts.len(),
                };
                Type::Tuple(Tuple { min_len, parts })
            }
            TypeName::Either => Type::Either(self.of(node, at)),
            TypeName::Map => Type::Map(self.map(node, at)?.into()),
            TypeName::Union => Type::Union(self.union(node, at).into()),
            _ => return None,
        })
    }

    fn named(&mut self, node: &Node) -> Option<Type> {
        let (name, at) = node.get("type").and_then(|it| Some((it.as_str()?, it.span)))?;
        let Some(position) = self.types.0.get_index_of(name) else {
            let finding = BAD_GAME_FILE.at(at, format!("`type` cannot be `{}`", shown(name)));
            let known = TypeName::WORDS.into_iter().chain(self.types.0.keys().map(String::as_str));
            self.findings.push(match synonym(OTHER_TYPE_NAMES, name) {
                Some(ours) => finding.suggest(Some(ours)),
                None => finding.suggest_among(name, known),
            });
            return None;
        };

        for key in FIELD_KEYS.iter().filter(|key| !key.types.is_empty()) {
            if let Some(value) = node.get(key.name) {
                let message = format!("`{}` cannot change the type `{}`", key.name, shown(name));
                self.fault(value.span, message, "move it to that type's definition");
            }
        }
        Some(Type::Named(position))
    }

    fn inner(&mut self, node: &Node) -> Field {
        self.field("", node.head(), node, Position::Inner)
    }

    fn needs(&mut self, node: &Node, at: Span, key: &str, help: &str) {
        let ty = node.get("type").and_then(Node::text).unwrap_or_default();
        let keys = node.members().unwrap_or_default().iter().map(|member| &*member.name);
        let is_misspelt =
            keys.filter(|it| *it != key).any(|it| modpacker_core::nearest(it, [key]).is_some());
        if !is_misspelt {
            self.fault(at, format!("`{ty}` needs `{key}`"), help);
        }
    }

    fn of(&mut self, node: &Node, at: Span) -> Vec<Field> {
        let written = node.get("of").map_or(&[][..], Node::one_or_many);
        if written.is_empty() {
            self.needs(node, at, "of", "give it a type, such as `of = [{ type = \"int\" }]`");
        }
        written.iter().map(|node| self.inner(node)).collect()
    }

    fn map(&mut self, node: &Node, at: Span) -> Option<Map> {
        let text = || Field { ty: Type::Text, ..Field::default() };
        let key = node.get("key").map_or_else(text, |key| self.inner(key));
        let is_word = |key: &&Field| {
            use Type::{Choice, File, Int, Ref, Text, Union};
            matches!(key.ty, Text | Int(_) | Choice(_) | Ref(_) | File(_) | Union(_))
        };
        if self.has_defaults && !self.types.alternatives(&key).iter().all(is_word) {
            let help = "make it text, an int, a choice, a ref or a file";
            self.fault(at, "a map's key must be a word or a whole number", help);
        }

        if node.get("value").is_none() {
            let help = "give its values a type, such as `value = { type = \"int\" }`";
            self.needs(node, at, "value", help);
        }
        Some(Map { key, value: self.inner(node.get("value")?) })
    }

    fn union(&mut self, node: &Node, at: Span) -> Union {
        let mut union = Union { tag: get(node, "tag"), variants: FieldSet::default() };
        if members(node, "variants").is_empty() {
            let help = "list them, each with its type, or `{}` if it holds nothing";
            self.needs(node, at, "variants", help);
        }

        self.check_was(members(node, "variants"));
        for Member { name, at, value } in members(node, "variants") {
            let mut variant = self.field(name, *at, value, Position::Inner);
            if value.get("type").is_none() {
                variant.ty = Type::Group(FieldSet::default());
                let keys = value.members().unwrap_or_default();
                if keys.iter().any(|it| !["doc", "code", "was"].contains(&&*it.name)) {
                    let help = "give it one, such as `type = \"group\"`";
                    self.fault(*at, "this variant needs `type`", help);
                }
            }
            if union.tag.is_some()
                && self.has_defaults
                && !matches!(self.types.resolve(&variant).ty, Type::Group(_))
            {
                let help = "make it one, or remove the `tag`";
                self.fault(*at, "beside a `tag`, a variant must be a group", help);
            }
            union.variants.insert(name.to_string(), variant);
        }
        union
    }
}

/// The positions of the named types that `field` has itself, or within the types that are open.
pub(crate) fn names_in(field: &Field, is_open: fn(&Type) -> bool) -> Vec<usize> {
    match &field.ty {
        Type::Named(position) => vec![*position],
        ty if is_open(ty) => ty.inner().into_iter().flat_map(|it| names_in(it, is_open)).collect(),
        _ => Vec::new(),
    }
}
