//! Makes a game of a game file. Each mistake in it is a finding.

mod atlases;
mod fields;
mod keys;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::index::FILES;
use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{
    ByName, FieldSet, GameFile, Schema, Settings, Table, TableSource, TypeName,
};
use modpacker_core::tree::{self, Member, Node};
use modpacker_core::{
    FileId, Finding, Findings, Game, Piece, Registry, Span, fold, shown, singular,
};
use serde::de::DeserializeOwned;

use crate::bind::as_it_stands;
use crate::game::OwnGame;
use crate::parse::is_table_file;

pub(crate) const LONGEST_NAME: usize = 200;

/// Whether a table or a field may be called this.
pub(crate) fn is_name(name: &str) -> bool {
    !name.trim().is_empty() && !name.contains(char::is_control) && name.len() <= LONGEST_NAME
}

pub fn json_schema() -> serde_json::Value {
    keys::GAME.json_schema()
}

/// The findings point into `text`.
pub fn load(text: &str, games: &Registry) -> Result<Arc<dyn Game>, Vec<Finding>> {
    let mut findings = Findings::default();
    match tree::toml(Piece::new(FileId(0), text)).into_result() {
        Ok(root) => {
            let schema = schema(text, &root, games, &mut findings);
            if findings.is_empty() {
                return Ok(Arc::new(OwnGame(schema)));
            }
        }
        Err(finding) => findings.push(*finding),
    }

    let as_ours =
        |it| Finding { rule: &BAD_GAME_FILE, severity: BAD_GAME_FILE.severity, fix: None, ..it };
    Err(findings.into_sorted().into_iter().map(as_ours).collect())
}

fn schema(text: &str, root: &Node, games: &Registry, findings: &mut Findings) -> Schema {
    keys::GAME.check(root, &BAD_GAME_FILE, findings);
    let written = members(root, "tables");
    let mut loader =
        Loader { tables: written.iter().map(|it| (it.name.to_string(), it)).collect(), findings };

    let (mut tables, mut folded) = (ByName::default(), BTreeMap::new());
    for member in written {
        if fold(&member.name) == FILES {
            loader.fault(
                member.at,
                "a table cannot be called `files`",
                "`where` reserves that word for the mod's files",
            );
        } else if let Some(other) = folded.insert(fold(&member.name), &member.name) {
            let message = format!("this name differs from `{}` only in letter case", shown(other));
            loader.fault(member.at, message, "rename one of the two tables");
        }
        loader.check_name(&member.name, member.at);
        tables.insert(member.name.to_string(), loader.table(member));
    }

    let atlases = loader.atlases(root, &mut tables);
    let title = root.get("title").and_then(Node::text).unwrap_or("Untitled");
    if let Some(node) = root.get("title") {
        loader.check_name(title, node.span);
        if games.get(title).is_some() {
            let message = format!("`{title}` is the name of a game that is built in");
            loader.fault(node.span, message, "give yours another title");
        }
    }

    let file = GameFile { text: text.into(), ships_tables: get(root, "ship_tables"), atlases };
    let version = get(root, "version").unwrap_or(1);
    let settings = Settings { title: title.into(), version, ..Settings::default() };
    Schema::of_own_game(title, settings, tables, Some(file))
}

/// `None` where the key is absent, or has a shape that has been reported.
fn get<T: DeserializeOwned>(node: &Node, key: &str) -> Option<T> {
    serde_json::from_value(serde_json::to_value(as_it_stands(node.get(key)?)).ok()?).ok()
}

fn members<'n, 'a>(node: &'n Node<'a>, key: &str) -> &'n [Member<'a>] {
    node.get(key).and_then(Node::members).unwrap_or_default()
}

/// One text or a list of them, each with its place.
fn texts<'n>(node: &'n Node, key: &str) -> Vec<(&'n str, Span)> {
    let items = node.get(key).map(Node::one_or_many);
    items.into_iter().flatten().filter_map(|item| Some((item.text()?, item.span))).collect()
}

fn words(node: &Node, key: &str) -> Vec<String> {
    texts(node, key).into_iter().map(|(word, _)| word.into()).collect()
}

struct Loader<'n, 'a> {
    tables: ByName<&'n Member<'a>>,
    findings: &'n mut Findings,
}

impl Loader<'_, '_> {
    fn fault(&mut self, at: Span, message: impl Into<String>, help: &str) {
        self.findings.push(BAD_GAME_FILE.at(at, message).help(help));
    }

    fn check_name(&mut self, name: &str, at: Span) {
        if !is_name(name) {
            let help = format!("a name has from 1 to {LONGEST_NAME} bytes, on one line");
            self.fault(at, "this is not a name", &help);
        }
    }

    fn table(&mut self, Member { name, at, value: node }: &Member) -> Table {
        let mut table = Table::default();
        table.fields = self.fields(node, *at, true);
        let id = self.named_fields(node, "id", &table.fields);
        for &position in &id {
            let field = &mut table.fields[position];
            field.required = field.default.is_none();
            if !field.ty.is_scalar() {
                let at = node.get("id").map_or(*at, |id| id.span);
                self.fault(
                    at,
                    "an id is made of plain values",
                    "name a field that is not a list, a group, a range or `data`",
                );
            }
        }
        self.named_fields(node, "display", &table.fields);
        let files = texts(node, "files");
        if let Some(list) = node.get("files").filter(|it| it.items().is_some_and(<[_]>::is_empty)) {
            self.fault(list.span, "a table needs a file", "name one, such as `data/frogs.csv`");
        }
        files.iter().for_each(|(pattern, at)| self.check_pattern(pattern, *at));
        let files = files.iter().map(|(it, at)| (it.to_string(), at.range().unwrap_or_default()));

        table.doc = get(node, "doc").unwrap_or_default();
        table.noun = get(node, "noun").unwrap_or_else(|| singular(&name.replace(['_', '-'], " ")));
        table.display = get(node, "display");
        table.saved = get(node, "saved").unwrap_or(false);
        table.internal = get(node, "internal").unwrap_or(false);
        table.numbered = !id.is_empty() && self.has_number_ids(name, 0);
        table.fixed_ids = id.len() > 1;
        let (sheets, layout) = (words(node, "sheet"), get(node, "layout"));
        table.source = Some(TableSource { files: files.collect(), sheets, layout, id });
        table
    }

    /// The positions of the fields that `key` names.
    fn named_fields(&mut self, node: &Node, key: &str, fields: &FieldSet) -> Vec<usize> {
        let mut positions = Vec::new();
        // That it has no fields is reported already.
        if fields.is_empty() {
            return positions;
        }

        for (name, at) in texts(node, key) {
            match fields.get_index_of(name) {
                Some(position) => positions.push(position),
                None => {
                    let finding = BAD_GAME_FILE
                        .at(at, format!("`{key}` names `{}`, which is not a field", shown(name)));
                    self.findings
                        .push(finding.suggest_among(name, fields.keys().map(String::as_str)));
                }
            }
        }
        positions
    }

    fn check_pattern(&mut self, pattern: &str, at: Span) {
        let name = pattern.rsplit(['/', '\\']).next().unwrap_or_default();
        let extension = name
            .rsplit_once('.')
            .map(|(_, it)| it)
            .filter(|it| it.chars().all(char::is_alphanumeric));
        if modpacker_core::Folder::join("", pattern).is_none() {
            let help = "paths are relative to the mod's folder; `[[include]]` in modpacker.toml brings in others";
            self.fault(at, "this leads out of the mod", help);
        } else if let Some(extension) =
            extension.filter(|it| !it.is_empty() && !is_table_file(name))
        {
            let message = format!("no table can be read from a `.{}` file", shown(extension));
            self.fault(at, message, "save it as .csv, .tsv, .xlsx, .ods, .json or .toml");
        }
    }

    /// Whether the ids of `table` are whole numbers. They may be those of another table in turn.
    fn has_number_ids(&self, table: &str, depth: usize) -> bool {
        const DEEPEST: usize = 8;
        let Some(table) = self.tables.get(table) else { return false };
        let field = match texts(&table.value, "id")[..] {
            [] => return true,
            [(id, _)] => table.value.get("fields").and_then(|fields| fields.get(id)),
            _ => None,
        };
        field.is_some_and(|field| match (get(field, "type"), &texts(field, "to")[..]) {
            (Some(TypeName::Ref), [(to, _)]) => {
                depth < DEEPEST && self.has_number_ids(to, depth + 1)
            }
            (ty, _) => ty == Some(TypeName::Int),
        })
    }
}
