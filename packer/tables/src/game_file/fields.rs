//! The fields of a game file's table, with their defaults.

use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{Field, FieldSet, Media, Type};
use modpacker_core::{Key, Span, shown};
use modpacker_format::Value;

use super::super::binder::Binder;
use super::super::grid::MAX_COLUMNS;
use super::super::node::{Kind, Member, Node};
use super::{Loader, get, members, texts};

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
        let words = |key| Vec::from_iter(texts(node, key).into_iter().map(|(it, _)| it.to_owned()));
        let (size, max_size) = (get(node, "size"), get(node, "max_size"));
        let mut field = Field {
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
            values: words("values"),
            to: words("to"),
            names_numbers: words("to").iter().all(|to| self.has_number_ids(to, 0)),
            role: get(node, "role"),
            media: get(node, "media").or(size.or(max_size).map(|_| Media::Picture)),
            size,
            max_size,
            folder: get(node, "folder"),
            extension: get(node, "extension"),
            may_be_absent: flag("may_be_absent"),
            known_by: words("known_by"),
            fields: self.fields(node, *at, false),
            ..Field::default()
        };
        // A list that must have items cannot be left out.
        let needs_items = field.len.or(field.min_len).is_some_and(|least| least > 0);
        field.required |= needs_items && node.get("default").is_none();
        self.named_fields(node, "known_by", &field.fields);
        for (to, at) in texts(node, "to") {
            let tables = self.tables.iter().map(|table| &*table.name);
            if !tables.clone().any(|table| table == to) {
                let finding = BAD_GAME_FILE
                    .at(at, format!("`to` names `{}`, which is not a table", shown(to)));
                self.findings.push(finding.suggest_among(to, tables));
            }
        }
        match contradiction(&field, node, is_of_table) {
            Some((message, help)) => self.fault(*at, message, help),
            None => field.default = self.default(name, &field, node),
        }
        field
    }

    /// It is bound as a cell would be, so it is checked, and spelt as records hold it.
    fn default(&mut self, name: &str, field: &Field, node: &Node) -> Option<Value> {
        let parts = || field.fields.values();
        let all_defaults = Node { span: node.span, kind: Kind::Map(Vec::new()) };
        let written = match node.get("default") {
            Some(written) => written,
            None if field.list => return Some(Value::List(Vec::new())),
            None if field.required || parts().any(|part| part.required) => return None,
            None if parts().any(|part| part.default.is_some()) => &all_defaults,
            None => return None,
        };
        let key = Key { name: String::from(name).leak(), field: Box::leak(field.clone().into()) };
        let mut binder = Binder::default();
        let default = binder.field(key, written).ok().flatten();
        self.findings.append(binder.findings);
        default
    }
}

/// What is wrong with it, and what to do.
fn contradiction(
    field: &Field,
    node: &Node,
    is_of_table: bool,
) -> Option<(&'static str, &'static str)> {
    // A key of the wrong shape, or one that is misspelt, has its finding already.
    let lacks = |key: &str| match node.get(key) {
        Some(value) => value.items().is_some_and(<[_]>::is_empty),
        None => node.members().is_some_and(|all| {
            all.iter().all(|it| modpacker_core::nearest(&it.name, [key]).is_none())
        }),
    };
    let has_lengths = field.len.or(field.min_len).or(field.max_len).is_some();
    Some(match field.ty {
        Type::Ref if lacks("to") => ("a ref needs `to`", "name the table whose ids it holds"),
        Type::Choice if lacks("values") => ("a choice needs `values`", "list its words"),
        Type::Group if lacks("fields") => {
            ("a group needs `fields`", "list them, or give it the type `data`")
        }
        _ if field.min.zip(field.max).is_some_and(|(min, max)| min > max) => {
            ("`min` is above `max`", "swap them")
        }
        _ if field.min_len.zip(field.max_len).is_some_and(|(min, max)| min > max) => {
            ("`min_len` is above `max_len`", "swap them")
        }
        _ if has_lengths && !field.list => ("only a list has a length", "add `list = true`"),
        _ if field.unique && (field.list || !is_of_table) => {
            ("a list, or a field of a group, cannot be `unique`", "remove that key")
        }
        _ if field.media == Some(Media::Audio) && field.size.or(field.max_size).is_some() => {
            ("only a picture has a size", "remove it, or change `media`")
        }
        _ => return None,
    })
}
