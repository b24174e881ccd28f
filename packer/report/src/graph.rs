//! Lays out a graph. The library only places boxes and curves: it never sees a modder's text.

use std::collections::{BTreeMap, BTreeSet};

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use serde::Serialize;
use serde_json::{Value, json};

use crate::site::Page;

/// Layout takes long on a larger tangle, and nobody could read it. It is listed instead.
const MAX_EDGES: usize = 250;
const MAX_LABEL: usize = 28;
const CHARACTER_WIDTH: f64 = 7.8;
const HEIGHT: f64 = 46.0;

#[derive(Serialize)]
pub(crate) struct Node {
    pub label: String,
    pub detail: String,
    pub href: String,
    /// A class in the style sheet.
    pub kind: &'static str,
}

/// From, to, and a class in the style sheet.
pub(crate) type Edge = (usize, usize, &'static str);

/// Each connected part is drawn by itself. `legend` names the kinds of edge.
pub(crate) fn page(
    nodes: &BTreeMap<usize, Node>,
    edges: &BTreeSet<Edge>,
    legend: &[&str],
    intro: &str,
) -> Page {
    let mut neighbours: BTreeMap<usize, Vec<&Edge>> = BTreeMap::new();
    for edge in edges {
        [edge.0, edge.1].into_iter().for_each(|end| neighbours.entry(end).or_default().push(edge));
    }
    let alone: Vec<_> =
        nodes.iter().filter(|(at, _)| !neighbours.contains_key(at)).map(|(_, node)| node).collect();
    let mut parts = Vec::new();
    while let Some((_, mut pending)) = neighbours.pop_first() {
        let mut part = BTreeSet::new();
        while let Some(edge) = pending.pop() {
            part.insert(*edge);
            pending
                .extend([edge.0, edge.1].iter().filter_map(|end| neighbours.remove(end)).flatten());
        }
        parts.push(part);
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let (large, small): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.len() > MAX_EDGES);
    let listed =
        large.into_iter().flatten().map(|(from, to, kind)| json!([nodes[from], nodes[to], kind]));
    let drawn = small.into_iter().map(|part| draw(nodes, part));
    let content = json!({
        "intro": intro,
        "legend": legend,
        "drawn": drawn.collect::<Value>(),
        "listed": listed.collect::<Value>(),
        "alone": alone,
    });
    Page::view("Event graph", "graph.html", content)
}

fn draw(nodes: &BTreeMap<usize, Node>, edges: &BTreeSet<Edge>) -> Value {
    let short = |text: &str| match text.char_indices().nth(MAX_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    };
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let mut handles = BTreeMap::new();
    for &(from, to, kind) in edges {
        let [from, to] = [from, to].map(|at| {
            *handles.entry(at).or_insert_with(|| {
                let letters =
                    [&nodes[&at].label, &nodes[&at].detail].map(|text| short(text).chars().count());
                let size =
                    Point::new(letters[0].max(letters[1]) as f64 * CHARACTER_WIDTH + 28.0, HEIGHT);
                graph.add_node(Element::create(
                    ShapeKind::new_box(""),
                    StyleAttr::simple(),
                    Orientation::TopToBottom,
                    size,
                ))
            })
        });
        graph.add_edge(Arrow { properties: Some(kind.into()), ..Arrow::default() }, from, to);
    }
    let mut canvas = Canvas::default();
    graph.do_it(false, false, false, &mut canvas);
    let boxes = handles.iter().map(|(at, handle)| {
        let (node, position) = (&nodes[at], graph.pos(*handle));
        let (centre, size) = (position.center(), position.size(false));
        canvas.include(centre.sub(size.scale(0.5)));
        canvas.include(centre.add(size.scale(0.5)));
        json!({
            "node": node,
            "label": short(&node.label),
            "detail": short(&node.detail),
            "x": centre.x.round(),
            "y": centre.y.round(),
            "width": size.x.round(),
        })
    });
    let boxes: Value = boxes.collect();
    let [left, top, right, bottom] = canvas.bounds.unwrap_or_default();
    let view = [left - 12.0, top - 12.0, right - left + 24.0, bottom - top + 24.0].map(f64::round);
    json!({"view": view, "boxes": boxes, "curves": canvas.curves})
}

/// Collects the curves that the library would draw.
#[derive(Default)]
struct Canvas {
    curves: Vec<Value>,
    /// Left, top, right and bottom.
    bounds: Option<[f64; 4]>,
}

impl Canvas {
    fn include(&mut self, Point { x, y }: Point) {
        let [left, top, right, bottom] = self.bounds.unwrap_or([x, y, x, y]);
        self.bounds = Some([left.min(x), top.min(y), right.max(x), bottom.max(y)]);
    }
}

impl RenderBackend for Canvas {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        head: (bool, bool),
        _: &StyleAttr,
        kind: Option<String>,
        _: &str,
    ) {
        let mut curve = String::new();
        for (number, (one, other)) in path.iter().enumerate() {
            let (before, between) = [("M", "C"), ("", ""), ("S", "")][number.min(2)];
            curve += &format!(
                "{before} {:.0} {:.0} {between} {:.0} {:.0} ",
                one.x, one.y, other.x, other.y
            );
            self.include(*one);
            self.include(*other);
        }
        self.curves.push(
            json!({"path": curve, "kind": kind, "head": if head.0 { "start" } else { "end" }}),
        );
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
