//! Writes a record as an element of XML, modelled on another.

use modpacker_core::adding::{Addition, indent_at, line_at};
use modpacker_core::tree::Node;

use super::literal::{Entry, Literal, Shape};
use super::style::{indented, range};
use crate::escape::xml_escaped;

/// A record that has attributes or children, and so spans its whole element.
pub(super) struct Element<'a> {
    pub text: &'a str,
    pub node: &'a Node<'a>,
}

impl Element<'_> {
    pub(super) fn follow_with(&self, record: &Entry, path: &str, addition: &mut Addition) {
        let (text, at) = (self.text, range(self.node.span));
        let margin = indent_at(text, at.start);
        if line_at(text, at.start).start + margin.len() == at.start {
            // A comment stays beside the element that it is about.
            let line_end = line_at(text, at.end).end;
            let end = if is_blank_or_comment(&text[at.end..line_end]) { line_end } else { at.end };
            addition.insert(path, end, format!("\n{}", indented(&self.like_it(record), margin)));
        } else {
            addition.insert(path, at.end, self.like_it(record));
        }
    }

    /// A field is an attribute where this one's is. One that this lacks is a child if any is.
    pub(super) fn like_it(&self, record: &Entry) -> String {
        let (text, start) = (self.text, range(self.node.span).start);
        let mut names = text[start + 1..].split(|c: char| c.is_whitespace() || "/>".contains(c));
        let name =
            if record.key.is_some() { record.name() } else { names.next().unwrap_or_default() };
        let Literal::Nested(Shape::Group, fields) = &record.value else {
            return element(name, &record.value);
        };

        let members = self.node.members().unwrap_or_default().iter();
        let places = members.map(|member| (&*member.name, range(member.at).start));
        let is_child = |at: usize| text[..at].ends_with('<');
        let first_child = places.clone().map(|(_, at)| at).filter(|at| is_child(*at)).min();
        let (mut attributes, mut children) = (String::new(), Vec::new());
        for field in fields {
            let own = places.clone().find(|(name, _)| *name == field.name());
            let stands_as_child = own.map_or(first_child.is_some(), |(_, at)| is_child(at));
            match field.value.text() {
                Some(value) if !stands_as_child => {
                    attributes += &format!(" {}=\"{}\"", field.name(), xml_escaped(value));
                }
                _ => children.push(element(field.name(), &field.value)),
            }
        }

        let step = first_child.filter(|at| text[start..*at].contains('\n'));
        let step = step.and_then(|at| indent_at(text, at).strip_prefix(indent_at(text, start)));
        match step {
            _ if children.is_empty() => format!("<{name}{attributes}/>"),
            Some(step) => {
                format!("<{name}{attributes}>\n{}\n</{name}>", indented(&children.join("\n"), step))
            }
            None => format!("<{name}{attributes}>{}</{name}>", children.concat()),
        }
    }
}

fn is_blank_or_comment(text: &str) -> bool {
    let text = text.trim();
    let comment = text.strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
    text.is_empty() || comment.is_some_and(|(_, after)| after.is_empty())
}

/// A list is an element for each item.
fn element(name: &str, value: &Literal) -> String {
    let content = match value {
        Literal::Plain(text) | Literal::Text(text) | Literal::Word(text) => xml_escaped(text),
        Literal::Range(end) => end.to_string(),
        Literal::Tagged(variant, content) => element(variant, content),
        Literal::Nested(Shape::List | Shape::Tuple, items) if !items.is_empty() => {
            return items.iter().map(|item| element(name, &item.value)).collect();
        }
        Literal::Nested(_, parts) => parts.iter().map(|it| element(it.name(), &it.value)).collect(),
    };
    format!("<{name}>{content}</{name}>")
}
