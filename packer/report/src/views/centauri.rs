use std::collections::{BTreeMap, BTreeSet};

use modpacker_format::Value;

use crate::graph::{self, Node};
use crate::site::{Page, Site};

const SIGNALS: [&str; 6] = ["default", "reset", "activate", "deactivate", "pipe", "pipe_inv"];

pub(super) fn graph(site: &Site) -> Option<Page> {
    let (mut nodes, mut edges) = (BTreeMap::new(), BTreeSet::new());
    for from in site.table("events") {
        let record = site.record(from);
        for link in site.fields(from).get("events").and_then(Value::as_list).unwrap_or_default() {
            let text = |name| link.get(name).and_then(Value::as_str);
            let signal = SIGNALS
                .into_iter()
                .find(|signal| Some(*signal) == text("signal"))
                .unwrap_or("pipe");
            edges.extend(
                text("guid")
                    .and_then(|guid| site.analysis.find("events", guid))
                    .map(|to| (from, to, signal)),
            );
        }
        let label = site.text(from, "type").unwrap_or("no type").into();
        let kind = if matches!(site.text(from, "kind"), Some("passive" | "initializer")) {
            "strong"
        } else {
            "plain"
        };
        let detail = record.id.trim_start_matches('{').chars().take(8).collect();
        nodes.insert(from, Node { label, detail, href: site.href(from), kind });
    }
    let intro = "Each link has the colour of its signal. Tinted boxes fire by themselves.";
    (!nodes.is_empty()).then(|| graph::page(&nodes, &edges, &SIGNALS, intro))
}
