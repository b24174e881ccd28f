//! Lays out a graph. The library only places boxes and curves: it never sees a modder's text.

use std::collections::{BTreeMap, BTreeSet};

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use modpacker_core::shortened;
use serde_json::{Value, json};

use super::{Edge, Node};

const MAX_LABEL: usize = 28;
const CHARACTER_WIDTH: f64 = 7.8;
const LABEL_CHARACTER_WIDTH: f64 = 6.7;
const HEIGHT: f64 = 46.0;

pub(super) fn draw(nodes: &[Node], edges: &BTreeSet<&Edge>) -> Value {
    let short = |text: &str| shortened(text, MAX_LABEL).into_owned();
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let mut handles = BTreeMap::new();
    let labels = Vec::from_iter(edges.iter().map(|edge| short(&edge.label)));
    for (number, edge) in edges.iter().enumerate() {
        let [from, to] = [edge.from, edge.to].map(|at| {
            *handles.entry(at).or_insert_with(|| {
                let letters =
                    [&nodes[at].label, &nodes[at].detail].map(|text| short(text).chars().count());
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
        // The library makes room for a text of the label's length, which tells the edge.
        let text = format!("{number:0width$}", width = labels[number].chars().count());
        let look = StyleAttr { font_size: 7, ..StyleAttr::simple() };
        graph.add_edge(
            Arrow { text, look, properties: Some(edge.kind.into()), ..Arrow::default() },
            from,
            to,
        );
    }

    let mut canvas = Canvas::default();
    graph.do_it(false, false, false, &mut canvas);
    let boxes = handles.iter().map(|(at, handle)| {
        let (node, position) = (&nodes[*at], graph.pos(*handle));
        let (centre, size) = (position.center(), position.size(false));
        canvas.include(centre.sub(size.scale(0.5)));
        canvas.include(centre.add(size.scale(0.5)));
        json!({
            "href": crate::page::href("", &node.id),
            "kind": node.kind,
            "label": short(&node.label),
            "detail": short(&node.detail),
            "x": centre.x.round(),
            "y": centre.y.round(),
            "width": size.x.round(),
        })
    });
    let boxes: Value = boxes.collect();

    let labels = std::mem::take(&mut canvas.labels).into_iter().map(|(number, centre)| {
        let half =
            Point::new(labels[number].chars().count() as f64 * LABEL_CHARACTER_WIDTH / 2.0, 8.0);
        canvas.include(centre.sub(half));
        canvas.include(centre.add(half));
        json!({"text": labels[number], "x": centre.x.round(), "y": centre.y.round()})
    });
    let labels: Value = labels.collect();

    let [left, top, right, bottom] = canvas.bounds.unwrap_or_default();
    let view = [left - 12.0, top - 12.0, right - left + 24.0, bottom - top + 24.0].map(f64::round);
    json!({"view": view, "boxes": boxes, "curves": canvas.curves, "labels": labels})
}

/// Collects the curves that the library would draw.
#[derive(Default)]
struct Canvas {
    curves: Vec<Value>,
    /// The number of an edge, and the middle of its label.
    labels: Vec<(usize, Point)>,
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

    fn draw_text(&mut self, middle: Point, text: &str, _: &StyleAttr) {
        self.labels.extend(text.parse().map(|number| (number, middle)));
    }

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
