//! Makes a game of a game file. Each mistake in it is a finding.

mod atlases;
mod fields;
mod keys;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use modpacker_core::index::FILES;
use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{
    ByName, FieldSet, GameFile, Schema, Settings, Table, TableSource, Type,
};
use modpacker_core::{
    FileId, Finding, Findings, Game, Piece, Registry, Span, fold, shown, singular,
};
use modpacker_format::Hash;
use serde::de::DeserializeOwned;

use super::node::{Member, Node};
use super::{OwnGame, documents, is_table_file};

pub use self::keys::json_schema;

pub(super) const LONGEST_NAME: usize = 200;

/// Whether a table or a field may be called this.
pub(super) fn is_name(name: &str) -> bool {
    !name.trim().is_empty() && !name.contains(char::is_control) && name.len() <= LONGEST_NAME
}

/// The findings point into `text`. Records and findings borrow from a game, so each text
/// is loaded once, and stays for the rest of the process.
pub fn load(text: &str, games: &Registry) -> Result<Arc<dyn Game>, Vec<Finding>> {
    static LOADED: Mutex<BTreeMap<Hash, Arc<dyn Game>>> = Mutex::new(BTreeMap::new());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let hash = Hash::of(text.as_bytes());
    if let Some(game) = loaded.get(&hash) {
        return Ok(game.clone());
    }
    let mut findings = Findings::default();
    let Some(schema) = schema(text, games, &mut findings).filter(|_| findings.is_empty()) else {
        let as_ours = |it| Finding {
            rule: &BAD_GAME_FILE,
            severity: BAD_GAME_FILE.severity,
            fix: None,
            ..it
        };
        return Err(findings.into_sorted().into_iter().map(as_ours).collect());
    };
    let game = Arc::new(OwnGame(Box::leak(Box::new(schema))));
    loaded.insert(hash, game.clone());
    Ok(game)
}

fn schema(text: &str, games: &Registry, findings: &mut Findings) -> Option<Schema> {
    let root =
        documents::toml(Piece::new(FileId(0), text)).map_err(|it| findings.push(*it)).ok()?;
    keys::check(&root, findings);
    let mut loader = Loader { tables: members(&root, "tables"), findings };
    let (mut tables, mut folded) = (ByName::default(), BTreeMap::new());
    for member in loader.tables {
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
    let atlases = loader.atlases(&root, &mut tables);
    let title = root.get("title").and_then(Node::text).unwrap_or("Untitled");
    if let Some(node) = root.get("title") {
        loader.check_name(title, node.span);
        if games.get(title).is_some() {
            let message = format!("`{title}` is the name of a game that is built in");
            loader.fault(node.span, message, "give yours another title");
        }
    }
    let file = GameFile { text: text.into(), ships_tables: get(&root, "ship_tables"), atlases };
    let version = get(&root, "version").unwrap_or(1);
    let settings = Settings { title: title.into(), version, ..Settings::default() };
    Some(Schema::of_own_game(String::from(title).leak(), settings, tables, Some(file)))
}

/// `None` where the key is absent, or has a shape that has been reported.
fn get<T: DeserializeOwned>(node: &Node, key: &str) -> Option<T> {
    serde_json::from_value(serde_json::to_value(node.get(key)?.value()).ok()?).ok()
}

fn members<'n, 'a>(node: &'n Node<'a>, key: &str) -> &'n [Member<'a>] {
    node.get(key).and_then(Node::members).unwrap_or_default()
}

/// One text or a list of them, each with its place.
fn texts<'n>(node: &'n Node, key: &str) -> Vec<(&'n str, Span)> {
    let items = node.get(key).map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
    items.into_iter().flatten().filter_map(|item| Some((item.text()?, item.span))).collect()
}

struct Loader<'n, 'a> {
    tables: &'n [Member<'a>],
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
            if field.list || matches!(field.ty, Type::Group | Type::Range | Type::Data) {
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
        table.source = Some(TableSource { files: files.collect(), sheet: get(node, "sheet"), id });
        table
    }

    /// The positions of the fields that `key` names.
    fn named_fields(&mut self, node: &Node, key: &str, fields: &FieldSet) -> Vec<usize> {
        let mut positions = Vec::new();
        for (name, at) in texts(node, key).into_iter().filter(|_| !fields.is_empty()) {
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
        let Some(table) = self.tables.iter().find(|it| it.name == table) else { return false };
        let field = match texts(&table.value, "id")[..] {
            [] => return true,
            [(id, _)] => table.value.get("fields").and_then(|fields| fields.get(id)),
            _ => None,
        };
        field.is_some_and(|field| match (get(field, "type"), &texts(field, "to")[..]) {
            (Some(Type::Ref), [(to, _)]) => depth < DEEPEST && self.has_number_ids(to, depth + 1),
            (ty, _) => ty == Some(Type::Int),
        })
    }
}
