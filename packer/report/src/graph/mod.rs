//! A page that shows what leads to what. Small parts are drawn whole, and any part can be explored
//! from one node.

mod layout;
pub(crate) mod scripts;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::page::{Page, Shown};

/// Layout takes long on a larger tangle, and nobody could read it.
const MAX_EDGES: usize = 120;
const MAX_DRAWN: usize = 60;

#[derive(Serialize)]
pub(crate) struct Node {
    /// Its anchor.
    pub id: String,
    pub label: String,
    pub detail: String,
    pub href: Option<String>,
    /// A class in the style sheet: `plain`, `entry`, `dead` or `unknown`.
    pub kind: &'static str,
    #[serde(skip)]
    pub record: Option<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Edge {
    /// Positions among the nodes.
    pub from: usize,
    pub to: usize,
    /// A class in the style sheet.
    pub kind: &'static str,
    pub label: String,
}

#[derive(Default, Serialize)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: BTreeSet<Edge>,
    #[serde(skip)]
    positions: BTreeMap<String, usize>,
}

impl Graph {
    /// The position of the node with this id, which `make` gives if there is none yet.
    pub(crate) fn node(&mut self, id: String, make: impl FnOnce(String) -> Node) -> usize {
        *self.positions.entry(id).or_insert_with_key(|id| {
            self.nodes.push(make(id.clone()));
            self.nodes.len() - 1
        })
    }

    /// The edges of each connected part, the largest first.
    fn parts(&self) -> Vec<BTreeSet<&Edge>> {
        let mut external_records: BTreeMap<usize, Vec<&Edge>> = BTreeMap::new();
        for edge in &self.edges {
            for end in [edge.from, edge.to] {
                external_records.entry(end).or_default().push(edge);
            }
        }

        let mut parts = Vec::new();
        while let Some((_, mut pending)) = external_records.pop_first() {
            let mut part = BTreeSet::new();
            while let Some(edge) = pending.pop() {
                part.insert(edge);
                pending.extend(
                    [edge.from, edge.to]
                        .iter()
                        .filter_map(|end| external_records.remove(end))
                        .flatten(),
                );
            }
            parts.push(part);
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts
    }

    /// `None` without nodes.
    pub(crate) fn page(&self, title: &str, intro: &str) -> Option<Page> {
        if self.nodes.is_empty() {
            return None;
        }

        let parts = self.parts();
        let small = parts.iter().filter(|part| part.len() <= MAX_EDGES).take(MAX_DRAWN);
        let drawn = Value::from_iter(small.map(|part| layout::draw(&self.nodes, part)));
        let content = json!({
            "intro": intro,
            "kinds": BTreeSet::from_iter(self.edges.iter().map(|edge| edge.kind)),
            "is_whole": drawn.as_array().map(Vec::len) == Some(parts.len()),
            "drawn": drawn,
        });
        let shown = |node: &Node| {
            Some(Shown { record: node.record?, anchor: node.id.clone(), label: None })
        };
        let page = Page::view(title, "graph.html", content).with_data(self);
        Some(Page { shows: self.nodes.iter().filter_map(shown).collect(), ..page })
    }
}
