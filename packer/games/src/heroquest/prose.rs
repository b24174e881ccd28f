//! Text that people read, without its markup and its indentation.

use super::xml::Element;

/// HTML that starts a new line.
const BREAKS: [&str; 8] = ["br", "hr", "p", "div", "li", "tr", "note", "table"];

enum Ahead<'a> {
    Node(roxmltree::Node<'a, 'a>),
    /// What to write once an element's children are done.
    Gap(char),
}

/// `text` with each run of blank space as one blank.
pub(super) fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The lines of text within `element`, apart from what the elements that are `left_out` hold.
pub(super) fn of(element: Element, left_out: impl Fn(Element) -> bool) -> String {
    let mut text = String::new();
    let mut ahead = Vec::from_iter(element.node.children().rev().map(Ahead::Node));
    while let Some(next) = ahead.pop() {
        let inner = match next {
            Ahead::Node(node) => element.other(node),
            Ahead::Gap(gap) => {
                text.push(gap);
                continue;
            }
        };

        if inner.node.is_text() {
            text.push_str(inner.node.text().unwrap_or_default());
        } else if left_out(inner) {
            text.push('\n');
        } else {
            if BREAKS.iter().any(|name| inner.is(name)) {
                text.push('\n');
                ahead.push(Ahead::Gap('\n'));
            } else if inner.is("td") || inner.is("th") {
                ahead.push(Ahead::Gap(' '));
            }
            ahead.extend(inner.node.children().rev().map(Ahead::Node));
        }
    }
    Vec::from_iter(text.lines().map(one_line).filter(|line| !line.is_empty())).join("\n")
}

/// All the text within `element`.
pub(super) fn whole(element: Element) -> String {
    of(element, |_| false)
}
