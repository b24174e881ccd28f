//! The fields of a game file's table, with their defaults.

use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{
    ANIMATIONS, FRAMES, Field, FieldSet, FieldSpec, NamedId, Pattern, Type, TypeName,
};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Span, nearest, shown};
use modpacker_format::Value;
use modpacker_format::internal::weight;

use super::{Loader, get, members, texts, words};
use crate::bind::{Binder, Bound, Path, Slot};
use crate::checks::compile_pattern;
use crate::parse::MAX_COLUMNS;

/// Of the values in one default. Defaults within defaults could double it at each step.
const MAX_DEFAULT: usize = 100_000;

/// Where a type is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    InTable,
    InGroup,
    /// Under `[types]`.
    Named,
    /// As an item, a part, a key, a value or a variant.
    Inner,
}

impl Loader<'_, '_> {
    /// Of a table or a group, whose name stands `at`.
    pub(super) fn fields(&mut self, node: &Node, at: Span, position: Position) -> FieldSet {
        let all = members(node, "fields");
        if all.len() > MAX_COLUMNS {
            self.fault(at, format!("this has more than {MAX_COLUMNS} fields"), "split it");
            return FieldSet::default();
        }
        if node.get("fields").and_then(Node::members).is_some_and(<[_]>::is_empty) {
            self.fault(at, "this has no fields", "add one, such as `name = { type = \"text\" }`");
        }

        self.check_was(all);
        let mut fields = FieldSet::default();
        for Member { name, at, value } in all {
            self.check_name(name, *at);
            fields.insert(name.to_string(), self.field(name, *at, value, position));
        }
        for member in all {
            self.named_fields(&member.value, "by", &fields);
        }
        fields
    }

    pub(super) fn field(&mut self, name: &str, at: Span, node: &Node, position: Position) -> Field {
        let earlier = self.findings.len();
        let spec = self.spec(node, at);
        self.check_targets(node);

        let mut contradiction = spec.contradiction();
        if spec.unique && position != Position::InTable {
            contradiction = Some(("only a field of a table can be `unique`", "remove that key"));
        }
        let is_reported = has_faulty_key(&spec, node);
        let mut field = spec.into_field();
        self.add_details(&mut field, node);

        match contradiction {
            Some(_) if is_reported => {}
            Some((message, help)) => self.fault(at, message, help),
            None if self.findings.len() > earlier => {}
            None => {
                self.check_details(&field, node, position);
                field.default =
                    self.default(Slot { name: Path::Field(name), field: &field }, node, position);
                field.required &= field.default.is_none() || self.types.resolve(&field).is_list();
            }
        }
        field
    }

    fn spec(&mut self, node: &Node, at: Span) -> FieldSpec {
        let flag = |key| get(node, key).unwrap_or(false);
        let to = words(node, "to");
        FieldSpec {
            ty: get(node, "type").unwrap_or_default(),
            compound: self.compound(node, at),
            doc: get(node, "doc").unwrap_or_default(),
            required: flag("required") && node.get("default").is_none(),
            label: get(node, "label"),
            strict: true,
            unique: flag("unique"),
            list: flag("list"),
            len: get(node, "len"),
            min_len: get(node, "min_len"),
            max_len: get(node, "max_len"),
            min: get(node, "min"),
            max: get(node, "max"),
            values: words(node, "values"),
            names_numbers: to.iter().all(|to| self.has_number_ids(to, 0)),
            to,
            role: get(node, "role"),
            media: get(node, "media"),
            size: get(node, "size"),
            max_size: get(node, "max_size"),
            folder: get(node, "folder"),
            extension: get(node, "extension"),
            may_be_absent: flag("may_be_absent"),
            known_by: words(node, "known_by"),
            fields: self.fields(node, at, Position::InGroup),
            ..FieldSpec::default()
        }
    }

    /// With `list = true`, some of these are about the items.
    fn add_details(&mut self, field: &mut Field, node: &Node) {
        let flag = |key| get(node, key).unwrap_or(false);
        (field.by, field.code) = (get(node, "by"), get(node, "code"));
        field.was = words(node, "was");
        (field.nullable, field.acyclic) = (flag("nullable"), flag("acyclic"));

        let (mut split, is_short_list) = (get::<String>(node, "split"), flag("list"));
        let item = match &mut field.ty {
            Type::List(list) if is_short_list => &mut list.item,
            _ => &mut *field,
        };
        (item.nullable, item.flag) = (flag("nullable"), flag("flag"));
        item.pattern = node.get("pattern").and_then(|pattern| self.pattern(pattern));
        self.add_text_details(item, node);
        item.codes = get(node, "codes").unwrap_or_default();
        item.renamed = self.renamed(node, item.values());
        self.take_from_definition(item);

        let has_parts =
            matches!(self.types.resolve(item).ty, Type::Tuple(_) | Type::Union(_) | Type::Group(_));
        if !is_short_list || has_parts && item.split.is_none() {
            item.split = split.take().or(item.split.take());
        }
        if is_short_list {
            field.split = split;
        }
    }

    /// What a named type says of itself holds wherever it is used.
    fn take_from_definition(&self, field: &mut Field) {
        for named in self.definitions(&field.ty) {
            field.nullable |= named.nullable;
            field.acyclic |= named.acyclic;
            field.flag |= named.flag;
            field.split = field.split.take().or_else(|| named.split.clone());
            if field.doc.is_empty() {
                field.doc.clone_from(&named.doc);
            }
        }
    }

    /// The type that `ty` is the name of, the one that this is the name of, and so on.
    fn definitions(&self, ty: &Type) -> Vec<&Field> {
        let named = |ty: &Type| {
            if let Type::Named(position) = ty { Some(&self.types.0[*position]) } else { None }
        };
        std::iter::successors(named(ty), |field| named(&field.ty)).collect()
    }

    fn pattern(&mut self, node: &Node) -> Option<Pattern> {
        let written = node.as_str()?;
        // By itself first, so that a stray bracket cannot end our own.
        match compile_pattern(written)
            .and_then(|_| compile_pattern(&format!("\\A(?:{written})\\z")))
        {
            Ok(regex) => Some(Pattern { written: written.into(), regex }),
            Err(why) => {
                let help = "a pattern has no look-ahead and no back-references, and its repetitions are limited";
                self.fault(node.span, why, help);
                None
            }
        }
    }

    /// Reports the keys that do not suit the type, now that its names can be looked up.
    fn check_details(&mut self, field: &Field, node: &Node, position: Position) {
        let types = self.types.clone();
        let resolved = types.resolve(field);
        let item = resolved.list().map_or(resolved, |list| types.resolve(&list.item));
        let is_field = matches!(position, Position::InTable | Position::InGroup);

        let has_parts =
            matches!(resolved.ty, Type::List(_) | Type::Tuple(_) | Type::Union(_) | Type::Group(_));
        let has_ids = || types.within([field]).iter().any(|it| matches!(it.ty, Type::Ref(_)));
        let is_split_empty = node.get("split").and_then(Node::as_str) == Some("");
        let misuses = [
            ("split", !has_parts, "a list, a tuple, a union or a group"),
            ("split", is_split_empty, "a sign or a blank, and cannot be empty"),
            ("by", !is_field || !matches!(resolved.ty, Type::Union(_)), "a field that is a union"),
            ("acyclic", field.acyclic && !has_ids(), "a type that holds a ref"),
            ("known_by", !matches!(item.ty, Type::Group(_) | Type::Union(_)), "groups and unions"),
            ("was", position == Position::Named, "a field or a variant: a mod never names a type"),
            ("required", !is_field, "a field of a table or of a group"),
            ("default", position == Position::Inner, "a field of a table or of a group"),
        ];
        for (key, is_misused, what) in misuses {
            if is_misused && let Some(value) = node.get(key) {
                let help = "remove it, or change the type";
                self.fault(value.span, format!("`{key}` is for {what}"), help);
            }
        }

        self.named_fields(node, "known_by", item.fields());
        for Member { name, at, .. } in members(node, "codes") {
            if !item.values().iter().any(|word| word == name) {
                let help = "correct it";
                self.fault(*at, format!("`{}` is not one of the `values`", shown(name)), help);
            }
        }
    }

    fn check_targets(&mut self, field: &Node) {
        for (to, at) in texts(field, "to") {
            let is_of_atlases = to == FRAMES || to == ANIMATIONS;
            if self.tables.contains_key(to) || is_of_atlases && self.has_atlases {
                continue;
            }

            if is_of_atlases {
                let message = format!("`to` names `{to}`, which only a game with an atlas has");
                self.fault(at, message, "add one under `[atlases]`");
            } else {
                let message = format!("`to` names `{}`, which is not a table", shown(to));
                let tables = self.tables.keys().map(String::as_str);
                self.findings.push(BAD_GAME_FILE.at(at, message).suggest_among(to, tables));
            }
        }
    }

    /// It is bound as a cell would be, so it is checked, and spelt as records hold it.
    fn default(&mut self, key: Slot, node: &Node, position: Position) -> Option<Value> {
        if !self.has_defaults || position == Position::Inner {
            return None;
        }
        let Some(written) = node.get("default") else {
            let of_type =
                self.definitions(&key.field.ty).into_iter().find_map(|it| it.default.clone());
            if of_type.is_some() || position == Position::Named {
                return of_type;
            }

            // A list that is left out is empty, if it may be.
            let list = self.types.resolve(key.field).list()?;
            let may_be_empty = list.len.or(list.min_len).is_none_or(|least| least == 0);
            return if may_be_empty { Some(Value::List(Vec::new())) } else { None };
        };

        let mut binder = Binder::new(None, &self.types);
        let bound = binder.field(key, written);
        for (tables, id, at) in binder.mentions.ids_in_row() {
            let named = |at| NamedId { tables, id: id.into(), at, in_rule_of: None };
            self.named_ids.extend(at.range().map(named));
        }

        self.findings.append(binder.findings);
        let Bound::Value(value) = bound else { return None };
        if weight(&value) > MAX_DEFAULT {
            let message = format!("this default has more than {MAX_DEFAULT} values");
            let help = "leave it out";
            self.fault(written.span, message, help);
            return None;
        }
        Some(value)
    }
}

/// Whether the key that its type needs has a finding already, for its shape or its spelling.
fn has_faulty_key(spec: &FieldSpec, node: &Node) -> bool {
    let key = match spec.ty {
        TypeName::Ref if spec.to.is_empty() => "to",
        TypeName::Choice if spec.values.is_empty() => "values",
        TypeName::Group if spec.fields.is_empty() => "fields",
        _ => return false,
    };
    match node.get(key) {
        Some(value) => !value.items().is_some_and(<[_]>::is_empty),
        None => {
            node.members().unwrap_or_default().iter().any(|it| nearest(&it.name, [key]).is_some())
        }
    }
}
