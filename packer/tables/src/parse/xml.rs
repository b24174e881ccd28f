//! XML as a tree. An element is a map of its attributes and its children, or else its text.
//! Children of one name are a list.

use std::ops::Range;

use foldhash::HashMap;
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::schema::ByName;
use modpacker_core::tree::{Kind, Member, Node, Parsed, Text};
use modpacker_core::{Finding, Piece, Span, char_at};
use roxmltree::{Document, Error, ParsingOptions};

use super::literals::check_depth;

/// The key of the text of an element that has attributes or children too.
const TEXT_KEY: &str = "_text";
/// The elements of HTML and of Unity's rich text that are no likely names of fields.
const STYLES: [&str; 11] =
    ["b", "i", "u", "em", "strong", "br", "sub", "sup", "span", "nobr", "mark"];
const SCHEMA_HINTS: &str = "http://www.w3.org/2001/XMLSchema-instance";

pub(super) fn parse(piece: Piece<'_>) -> Parsed<'_> {
    let mut comments = Vec::new();
    match root(Text(piece), &mut comments) {
        Ok(root) => Parsed { root, comments, fault: None },
        Err(fault) => Parsed { root: Node::empty(piece.span), comments, fault: Some(fault) },
    }
}

fn root<'a>(text: Text<'a>, comments: &mut Vec<Span>) -> Result<Node<'a>, Box<Finding>> {
    let whole = text.0.text;
    if whole.trim().is_empty() {
        return Ok(Node::empty(text.0.span));
    }
    if let Some(at) = whole.find("<!DOCTYPE").and_then(|_| whole.find("<!ENTITY")) {
        let finding =
            OVER_LIMIT.at(text.span(at..at + 8), "a table's file cannot declare entities");
        return Err(finding.help("write their text where they are used").into());
    }

    let (document, text) = document(text.0)?;
    comments.extend(
        document.descendants().filter(|it| it.is_comment()).map(|it| text.span(it.range())),
    );
    element(document.root_element(), text, 0)
}

/// With the text that its ranges count in.
fn document(piece: Piece<'_>) -> Result<(Document<'_>, Text<'_>), Box<Finding>> {
    // People paste an empty line above the declaration.
    let start = piece.text.len() - piece.text.trim_start().len();
    let text = Text(piece.split_at(start).1);

    // Without an entity resolver, nothing that a DOCTYPE names is ever opened.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.0.text, options);
    Ok((document.map_err(|error| refusal(text, &error))?, text))
}

/// For each name among an element's children, its places in their start tags and end tags.
pub(super) fn places_of_keys(piece: Piece) -> Vec<Vec<Span>> {
    let Ok((document, text)) = document(piece) else { return Vec::new() };
    let mut places = HashMap::<_, Vec<_>>::default();
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        let (name, whole) = (name_range(element, text), element.range());
        let key = (element.parent().map(|it| it.id()), &text.0.text[name.clone()]);
        let spans = places.entry(key).or_default();
        spans.push(text.span(name.clone()));

        let written = &text.0.text[whole.clone()];
        if !written.ends_with("/>")
            && let Some(end_tag) = written.rfind("</")
        {
            let start = whole.start + end_tag + 2;
            spans.push(text.span(start..start + name.len()));
        }
    }
    places.into_values().collect()
}

fn refusal(text: Text, error: &Error) -> Box<Finding> {
    let (whole, position) = (text.0.text, error.pos());
    let place = char_at(whole, position.row as usize, position.col as usize);
    let at = match (error, place) {
        (Error::UnexpectedEndOfStream | Error::UnclosedRootNode, _) | (_, None) => {
            whole.trim_end().len()..whole.trim_end().len()
        }
        (_, Some((start, c))) => start..start + c.len_utf8(),
    };
    text.fault("XML", &error.to_string().replace(&format!(" at {position}"), ""), at)
}

fn name_range(element: roxmltree::Node, text: Text) -> Range<usize> {
    let start = element.range().start + 1;
    let length = text.0.text[start..].find(|c: char| c.is_whitespace() || "/>".contains(c));
    start..start + length.unwrap_or(0)
}

/// All that `element` holds, if that is one text with elements in it: `a <b>big</b> frog`. In
/// `Sword<cost>5</cost>`, the element is a field.
fn markup(element: roxmltree::Node) -> Option<Range<usize>> {
    let has_words =
        |it: &roxmltree::Node| it.is_text() && it.text().is_some_and(|it| !it.trim().is_empty());
    if !element.children().any(|it| has_words(&it)) {
        return None;
    }

    let after_words = element.children().skip_while(|it| !has_words(it));
    let is_between_words = after_words.skip_while(|it| !it.is_element()).any(|it| has_words(&it));
    let is_style = |it: roxmltree::Node| STYLES.contains(&it.tag_name().name());
    let mut elements = element.children().filter(roxmltree::Node::is_element).peekable();
    let has_only_styles = elements.peek().is_some() && elements.all(is_style);
    if !is_between_words && !has_only_styles {
        return None;
    }

    let written = &element.document().input_text()[element.range()];
    Some(element.first_child()?.range().start..element.range().start + written.rfind("</")?)
}

fn element<'a>(
    element: roxmltree::Node,
    text: Text<'a>,
    depth: usize,
) -> Result<Node<'a>, Box<Finding>> {
    let (whole, name) = (text.0.text, text.span(name_range(element, text)));
    check_depth(depth, name)?;

    let mut members = Vec::new();
    for attribute in element.attributes() {
        if attribute.namespace() != Some(SCHEMA_HINTS) || attribute.name() == "type" {
            let kind = Kind::Cell(attribute.value().to_owned().into());
            let value = Node { span: text.span(attribute.range_value()), kind };
            let (name, at) = (attribute.name().to_owned(), text.span(attribute.range_qname()));
            members.push(Member { name: name.into(), at, value });
        }
    }

    let (mut children, mut words, mut words_at) =
        (ByName::<Vec<_>>::default(), String::new(), None);
    for child in element.children() {
        if child.is_element() {
            let value = self::element(child, text, depth + 1)?;
            let at = text.span(name_range(child, text));
            children.entry(child.tag_name().name().into()).or_default().push((at, value));
        } else if child.is_text()
            && let Some(part) = child.text()
        {
            words += part;
            if !part.trim().is_empty() {
                let written = Piece { text: &whole[child.range()], span: text.span(child.range()) };
                words_at.get_or_insert(written.trim().span);
            }
        }
    }

    if let Some(markup) = markup(element) {
        let markup = text.0.part(&whole[markup]);
        (words, words_at) = (markup.text.into(), Some(markup.trim().span));
        children.clear();
    }

    // The lines that a text is set off by are no part of it.
    let is_set_off = words.trim_start_matches([' ', '\t']).starts_with('\n');
    let words = if is_set_off { words.trim().to_owned() } else { words };
    if members.is_empty() && children.is_empty() {
        return Ok(Node::cell(words, words_at.unwrap_or(name)));
    }

    if let Some(at) = words_at {
        members.push(Member { name: TEXT_KEY.into(), at, value: Node::cell(words, at) });
    }
    for (name, mut all) in children {
        let at = all[0].0;
        let value = match all.len() {
            1 => all.remove(0).1,
            count => Node {
                span: at.to(all[count - 1].1.span),
                kind: Kind::List(all.into_iter().map(|it| it.1).collect()),
            },
        };
        members.push(Member { name: name.into(), at, value });
    }
    Ok(Node { span: text.span(element.range()), kind: Kind::Map(members) })
}
