//! The fields of a game file's table, with their defaults.

use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{Field, FieldSet, FieldSpec, TypeName};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Key, Span, nearest, shown};
use modpacker_format::Value;

use super::{Loader, get, members, texts, words};
use crate::bind::Binder;
use crate::finish;
use crate::parse::MAX_COLUMNS;

impl Loader<'_, '_> {
    /// Of a table or a group, whose name stands `at`.
    pub(super) fn fields(&mut self, node: &Node, at: Span, is_table: bool) -> FieldSet {
        let all = members(node, "fields");
        if all.len() > MAX_COLUMNS {
            self.fault(at, format!("this has more than {MAX_COLUMNS} fields"), "split it");
            return FieldSet::default();
        }
        if node.get("fields").and_then(Node::members).is_some_and(<[_]>::is_empty) {
            self.fault(at, "this has no fields", "add one, such as `name = { type = \"text\" }`");
        }
        all.iter().map(|member| (member.name.to_string(), self.field(member, is_table))).collect()
    }

    fn field(&mut self, Member { name, at, value: node }: &Member, is_of_table: bool) -> Field {
        self.check_name(name, *at);
        let flag = |key| get(node, key).unwrap_or(false);
        let to = words(node, "to");
        let spec = FieldSpec {
            ty: get(node, "type").unwrap_or_default(),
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
            fields: self.fields(node, *at, false),
            ..FieldSpec::default()
        };
        self.named_fields(node, "known_by", &spec.fields);
        self.check_targets(node);

        let mut contradiction = spec.contradiction();
        if spec.unique && !is_of_table {
            contradiction = Some(("a field of a group cannot be `unique`", "remove that key"));
        }
        let is_reported = has_faulty_key(&spec, node);

        let mut field = spec.into_field();
        match contradiction {
            Some(_) if is_reported => {}
            Some((message, help)) => self.fault(*at, message, help),
            None => field.default = self.default(Key { name, field: &field }, node),
        }
        field
    }

    fn check_targets(&mut self, field: &Node) {
        for (to, at) in texts(field, "to") {
            if !self.tables.contains_key(to) {
                let message = format!("`to` names `{}`, which is not a table", shown(to));
                let tables = self.tables.keys().map(String::as_str);
                self.findings.push(BAD_GAME_FILE.at(at, message).suggest_among(to, tables));
            }
        }
    }

    /// It is bound as a cell would be, so it is checked, and spelt as records hold it.
    fn default(&mut self, key: Key, node: &Node) -> Option<Value> {
        let Some(written) = node.get("default") else {
            // A list that is left out is empty, if it may be.
            let list = key.field.list()?;
            let may_be_empty = list.len.or(list.min_len).is_none_or(|least| least == 0);
            return may_be_empty.then(|| Value::List(Vec::new()));
        };

        let mut binder = Binder::new(None);
        let bound = binder.field(key, written);
        self.findings.append(binder.findings);
        finish::value(key, bound, self.findings)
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
