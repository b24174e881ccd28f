//! A game file's tables, and where their records are.

use modpacker_core::schema::{ByName, ChangeWord, MapLayout, Table, TableSource, Type, TypeName};
use modpacker_core::tree::{Member, Node};
use modpacker_core::{Span, shown, singular};

use super::fields::Position;
use super::{Loader, get, members, patterns, texts, words};
use crate::parse::{is_map_file, is_table_file};

/// Ours, and the game's own.
pub(super) fn change_words(root: &Node) -> ByName<ChangeWord> {
    let mut all = ByName::default();
    for (name, meaning) in ChangeWord::ALL {
        all.insert(format!("_{name}"), meaning);
        let own = root.get("changes").map(|changes| words(changes, name));
        all.extend(own.into_iter().flatten().map(|word| (word, meaning)));
    }
    all
}

/// A table that says where its records stand reads a map as any other document. Where its patterns
/// name no map's extension, its fields must show that it is for objects.
fn reads_maps(node: &Node, table: &Table) -> bool {
    let has = |key| {
        table.fields.contains_key(key) || members(node, "match").iter().any(|it| it.name == key)
    };
    let names_maps = |(pattern, _): &(&str, Span)| {
        let extensions = pattern.rsplit('.').next().unwrap_or_default().split(['{', ',', '}']);
        pattern.contains('.') && extensions.into_iter().any(|it| is_map_file(&format!(".{it}")))
    };

    let is_for_objects = (has("map") || has("class") || has("x") && has("y")) && !has("layers");
    let is_document =
        ["format", "at", "layout", "value_field"].iter().any(|key| node.get(key).is_some());
    !is_document && (is_for_objects || texts(node, "files").iter().any(names_maps))
}

impl Loader<'_, '_> {
    pub(super) fn table(&mut self, Member { name, at, value: node }: &Member) -> Table {
        let mut table = Table::default();
        table.fields = self.fields(node, *at, Position::InTable);
        let id = self.named_fields(node, "id", &table.fields);
        for &position in &id {
            let field = &mut table.fields[position];
            let plain = self.types.resolve(field).clone();
            (field.ty, field.pattern, field.required) =
                (plain.ty, plain.pattern, field.default.is_none());
            if !field.ty.is_scalar() || field.nullable {
                let at = node.get("id").map_or(*at, |id| id.span);
                let help = "name a field that holds one word or one number";
                self.fault(at, "an id is made of plain values", help);
            }
        }
        self.named_fields(node, "display", &table.fields);

        table.doc = get(node, "doc").unwrap_or_default();
        table.noun = get(node, "noun").unwrap_or_else(|| singular(&name.replace(['_', '-'], " ")));
        table.code = get(node, "code");
        table.display = get(node, "display");
        table.saved = get(node, "saved").unwrap_or(false);
        table.internal = get(node, "internal").unwrap_or(false);
        table.numbered = !id.is_empty() && self.has_number_ids(name, 0);
        table.fixed_ids = id.len() > 1;
        table.types = self.types.clone();
        table.source = Some(self.source(node, &table, id));
        self.check_source(node, &table);
        table
    }

    fn source(&mut self, node: &Node, table: &Table, id: Vec<usize>) -> TableSource {
        let (files, format) = (texts(node, "files"), get::<String>(node, "format"));
        if let Some(list) = node.get("files").filter(|it| it.items().is_some_and(<[_]>::is_empty)) {
            self.fault(list.span, "a table needs a file", "name one, such as `data/frogs.csv`");
        }
        files.iter().for_each(|(pattern, at)| self.check_pattern(pattern, *at, format.is_some()));

        let inherit = get::<String>(node, "inherit");
        let values = |key: &Member| {
            key.value.one_or_many().iter().filter_map(Node::text).map(String::from).collect()
        };
        TableSource {
            files: patterns(node, "files"),
            reads_maps: reads_maps(node, table),
            is_of_atlases: false,
            sheets: words(node, "sheet"),
            at: words(node, "at"),
            format,
            layout: get(node, "layout"),
            matches: members(node, "match")
                .iter()
                .map(|key| (key.name.to_string(), values(key)))
                .collect(),
            skip_rows: get(node, "skip_rows").unwrap_or(0),
            spans_rows: get(node, "spans_rows").unwrap_or(false),
            value_field: self.named_fields(node, "value_field", &table.fields).pop(),
            many_ids: get(node, "many_ids").unwrap_or(false),
            repeated_ids: words(node, "repeated_ids"),
            change_words: self.change_words.clone(),
            is_read_back: false,
            mods: get(node, "mods").unwrap_or(self.mods),
            has_constants: get(node, "constants").unwrap_or(false),
            was: words(node, "was"),
            renamed: self.renamed(node, &[]),
            inherit,
            parent_tables: words(node, "parent_tables"),
            id,
        }
    }

    /// Reports the keys that cannot work without another.
    fn check_source(&mut self, node: &Node, table: &Table) {
        let Some(source) = &table.source else { return };
        let has_id = node.get("id").is_some();
        let has_one_id = texts(node, "id").len() == 1;
        let has_text_id = table.id_field().is_some_and(|id| matches!(id.ty, Type::Text));
        let is_settings = source.layout == Some(MapLayout::Settings);
        let needs = [
            ("spans_rows", has_id, "an `id`"),
            ("many_ids", has_one_id, "an `id` of one field"),
            ("repeated_ids", has_text_id, "an `id` that is text"),
            ("renamed", texts(node, "id").len() < 2, "no `id` of several fields"),
            ("constants", has_id, "an `id`"),
            ("parent_tables", source.inherit.is_some(), "`inherit`"),
            ("inherit", !is_settings, "more records than one of settings"),
        ];
        for (key, is_met, what) in needs {
            if !is_met && let Some(value) = node.get(key) {
                let help = "change that, or remove this key";
                self.fault(value.span, format!("`{key}` needs a table with {what}"), help);
            }
        }

        for (parent, at) in texts(node, "parent_tables") {
            if self.tables.get(parent).is_none_or(|table| table.value.get("inherit").is_none()) {
                let message = format!(
                    "`parent_tables` names `{}`, which is not a table with `inherit`",
                    shown(parent)
                );
                self.fault(at, message, "correct the name, or give that table `inherit` too");
            }
        }
    }

    fn check_pattern(&mut self, pattern: &str, at: Span, has_format: bool) {
        let name = pattern.rsplit(['/', '\\']).next().unwrap_or_default();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_certain = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
        if modpacker_core::Folder::join("", pattern).is_none() {
            let help = "paths are relative to the mod's folder; `[[include]]` in modpacker.toml brings in others";
            self.fault(at, "this leads out of the mod", help);
        } else if is_certain && !is_table_file(name) && !is_map_file(name) && !has_format {
            let message = format!("no table can be read from a `.{}` file", shown(extension));
            let help =
                "say what it holds, as with `format = \"yaml\"`, or save it as .csv, .xlsx or .ods";
            self.fault(at, message, help);
        }
    }

    /// Whether the ids of `table` are whole numbers. They may be those of another table in turn.
    pub(super) fn has_number_ids(&self, table: &str, depth: usize) -> bool {
        const DEEPEST: usize = 8;
        let Some(table) = self.tables.get(table) else { return false };
        let field = match texts(&table.value, "id")[..] {
            [] => return true,
            [(id, _)] => table.value.get("fields").and_then(|fields| fields.get(id)),
            _ => None,
        };
        let named = |field: &&Node| self.written_types.get(field.get("type")?.as_str()?).copied();
        let field = std::iter::successors(field, named).take(DEEPEST).last();
        field.is_some_and(|field| match (get(field, "type"), &texts(field, "to")[..]) {
            (Some(TypeName::Ref), [(to, _)]) => {
                depth < DEEPEST && self.has_number_ids(to, depth + 1)
            }
            (ty, _) => ty == Some(TypeName::Int),
        })
    }
}
