//! Makes a game of a game file. Each mistake in it is a finding.

mod atlases;
mod earlier_names;
mod fields;
mod keys;
mod rules;
mod shipping;
mod tables;
mod translations;
mod types;

use std::collections::BTreeMap;
use std::sync::Arc;

use modpacker_core::index::FILES;
use modpacker_core::rules::BAD_GAME_FILE;
use modpacker_core::schema::{
    ByName, ChangeWord, FieldSet, GameFile, Modding, NamedId, Schema, Types,
};
use modpacker_core::tree::{self, Member, Node};
use modpacker_core::{FileId, Finding, Findings, Game, Piece, Registry, Span, fold, shown};
use serde::de::DeserializeOwned;

pub(crate) use self::types::names_in;
use crate::bind::as_it_stands;
use crate::game::OwnGame;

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
            let mut schema = schema(text, &root, games, &mut findings);
            // A rule's mistakes would follow from those in the types.
            if findings.is_empty() {
                let rules = rules::load(&root, &mut schema, &mut findings);
                if findings.is_empty() {
                    return Ok(Arc::new(OwnGame { schema, rules }));
                }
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
    let (written, written_types) = (members(root, "tables"), members(root, "types"));
    let mut loader = Loader {
        tables: written.iter().map(|it| (it.name.to_string(), it)).collect(),
        written_types: written_types.iter().map(|it| (it.name.to_string(), &it.value)).collect(),
        types: Arc::default(),
        has_defaults: false,
        change_words: tables::change_words(root),
        mods: get(root, "mods").unwrap_or_default(),
        has_atlases: !members(root, "atlases").is_empty(),
        named_ids: Vec::new(),
        findings,
    };
    loader.check_was(written);
    loader.named_types(written_types);
    let translations = loader.translations(root);

    let (mut tables, mut folded) = (ByName::default(), BTreeMap::new());
    for member in written {
        if fold(&member.name) == FILES {
            let help = "`where` reserves that word for the mod's files";
            loader.fault(member.at, "a table cannot be called `files`", help);
        } else if let Some(other) = folded.insert(fold(&member.name), &member.name) {
            let message = format!("this name differs from `{}` only in letter case", shown(other));
            loader.fault(member.at, message, "rename one of the two tables");
        }
        loader.check_name(&member.name, member.at);

        let table = loader.table(member);
        loader.check_texts(member, &table, &translations);
        tables.insert(member.name.to_string(), table);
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

    let ships_tables = get(root, "ship_tables");
    let has_renamed_ids = written.iter().any(|table| table.value.get("renamed").is_some());
    let file = GameFile {
        text: text.into(),
        has_renamed_ids,
        ships_tables,
        atlases,
        shipping: loader.shipping(root),
        translations,
        types: loader.types,
        named_ids: loader.named_ids,
        ..GameFile::default()
    };
    let version = get(root, "version").unwrap_or(1);
    let settings = crate::game::settings(title, version);
    Schema::of_own_game(title, settings, tables, Some(file))
}

/// `None` where the key is absent, or has a shape that has been reported.
fn get<T: DeserializeOwned>(node: &Node, key: &str) -> Option<T> {
    serde_json::from_value(serde_json::to_value(as_it_stands(node.get(key)?)).ok()?).ok()
}

pub(crate) fn members<'n, 'a>(node: &'n Node<'a>, key: &str) -> &'n [Member<'a>] {
    node.get(key).and_then(Node::members).unwrap_or_default()
}

/// One text or a list of them, each with its place.
fn texts<'n>(node: &'n Node, key: &str) -> Vec<(&'n str, Span)> {
    let items = node.get(key).map(Node::one_or_many);
    items.into_iter().flatten().filter_map(|item| Some((item.text()?, item.span))).collect()
}

/// The same as a schema keeps patterns of paths.
fn patterns(node: &Node, key: &str) -> Vec<(String, std::ops::Range<usize>)> {
    let texts = texts(node, key).into_iter();
    texts.map(|(it, at)| (it.into(), at.range().unwrap_or_default())).collect()
}

fn words(node: &Node, key: &str) -> Vec<String> {
    texts(node, key).into_iter().map(|(word, _)| word.into()).collect()
}

struct Loader<'n, 'a> {
    tables: ByName<&'n Member<'a>>,
    written_types: ByName<&'n Node<'a>>,
    types: Arc<Types>,
    /// The named types are known well enough to bind a default.
    has_defaults: bool,
    change_words: ByName<ChangeWord>,
    mods: Modding,
    has_atlases: bool,
    named_ids: Vec<NamedId>,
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
}
