//! Planet Centauri: the event graph.

use modpacker_format::Value;

use crate::graph::{Edge, Graph, Node};
use crate::page::Page;
use crate::site::Site;

const SIGNALS: [&str; 6] = ["default", "reset", "activate", "deactivate", "pipe", "pipe_inv"];

pub(super) fn graph(site: &Site) -> Option<Page> {
    let mut graph = Graph::default();
    let node = |graph: &mut Graph, guid: &str| {
        let record = site.analysis.find("events", guid);
        let (label, kind) = match record.map(|at| (site.text(at, "type"), site.text(at, "kind"))) {
            None => ("not in this mod", "unknown"),
            Some((ty, Some("passive" | "initializer"))) => (ty.unwrap_or_default(), "entry"),
            Some((ty, _)) => (ty.unwrap_or("no type"), "plain"),
        };
        let (detail, href) = (
            guid.trim_start_matches('{').chars().take(8).collect(),
            record.map(|at| site.href(at)),
        );
        graph.node(guid.into(), |id| Node { id, label: label.into(), detail, href, kind, record })
    };
    for at in site.table("events") {
        let from = node(&mut graph, &site.record(at).id);
        for link in site.list(at, "events") {
            let text = |name| link.get(name).and_then(Value::as_str);
            let to = node(&mut graph, text("guid").unwrap_or("?"));
            let (kind, label) = match (
                SIGNALS.into_iter().find(|it| Some(*it) == text("signal")),
                text("signal"),
            ) {
                (Some(signal), _) => (signal, signal.into()),
                (None, Some(other)) => ("unknown", format!("{other}? unknown")),
                (None, None) => ("unknown", "unknown".into()),
            };
            graph.edges.insert(Edge { from, to, kind, label });
        }
    }
    graph.page(
        "Event graph",
        "Each link is labelled with its signal. Tinted boxes fire by themselves.",
    )
}
