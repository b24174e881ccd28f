//! What is taken from a file of Tiled or LDtk. It holds no borrowed text, and follows from that
//! file alone, so it is kept for as long as the file stays the same.

use foldhash::HashMap;
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Span, stem};

use crate::parse::start_of;

#[derive(Default)]
pub(super) struct MapFile {
    /// It is a tileset, a template or a level, which is of no use without a map that links to it.
    pub is_part: bool,
    pub is_tiled: bool,
    /// For Tiled, sorted by place.
    pub links: Vec<Link>,
    /// In the order that they are written.
    pub objects: Vec<Object>,
    /// Tiled's, each with the number that this file gives its first tile. Sorted by that.
    pub tilesets: Vec<(u32, Tileset)>,
    /// If it is a tileset of Tiled.
    pub tiles: Tiles,
    /// If it is a project of Tiled: each class by its name, with its defaults as its properties.
    pub classes: HashMap<String, Object>,
    /// LDtk writes a value in several places. Those with equal keys must stay equal.
    pub copies: Vec<(Span, CopyKey)>,
    /// The name of each of LDtk's external enums, and the path of its file as it is written.
    pub external_enums: Vec<(String, String)>,
}

/// The class and the properties of each tile that has any, by its number in its tileset.
pub(super) type Tiles = HashMap<u32, Object>;

pub(super) enum Tileset {
    Linked(String),
    Embedded(Tiles),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum CopyKey {
    /// The name of an enum, and one of its values.
    Enum(String, String),
    /// The name of a field, and a position in its list.
    Field(Entity, String, usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Entity {
    Iid(String),
    At(Span),
}

pub(super) struct Link {
    /// Relative to the file's folder, or for a level of LDtk to that of its project.
    pub path: String,
    pub at: Span,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LinkKind {
    Picture,
    /// A map, a level, a tileset or a template.
    MapFile,
    /// Any file, which a property names.
    Property,
    /// A file that only the editor reads.
    ForEditor,
    /// Another link has the same path, and is the one to report.
    Copy,
}

#[derive(Clone)]
pub(super) struct Object {
    pub at: Span,
    /// What the editor knows of any object: `class`, `name`, `x` and so on.
    pub attributes: Vec<Member<'static>>,
    pub properties: Vec<Property>,
    /// The path of its template, as it is written.
    pub template: Option<String>,
    /// The number of the tile that it shows.
    pub tile: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Property {
    pub member: Member<'static>,
    /// The class of Tiled that it is of, or that all of its items are of.
    pub class: Option<String>,
    /// The name of the external enum of LDtk that it has values of.
    pub external_enum: Option<String>,
    /// The file that it names, if it comes from a template or a tile of what the mod builds on.
    pub file_below: Option<String>,
}

impl Property {
    pub(super) fn of(member: Member<'static>) -> Self {
        Self { member, class: None, external_enum: None, file_below: None }
    }
}

impl MapFile {
    /// Passes over what is no path in a folder: nothing, an address, or one of Tiled's own pictures.
    pub(super) fn link(&mut self, node: Option<&Node>, kind: LinkKind) {
        let Some((node, path)) = node.zip(node.and_then(Node::text)) else { return };
        let is_elsewhere =
            path.contains("://") || [":/", "qrc:", "ext:"].iter().any(|it| path.starts_with(it));
        if !path.is_empty() && path != "." && !is_elsewhere {
            self.links.push(Link { path: path.into(), at: node.span, kind });
        }
    }
}

impl Object {
    pub(super) fn at(node: &Node) -> Self {
        let at = start_of(node);
        Self { at, attributes: Vec::new(), properties: Vec::new(), template: None, tile: None }
    }

    /// The first value that is not empty stays.
    pub(super) fn add_attribute(&mut self, name: &'static str, value: Option<&Node>) {
        if let Some(value) = value.filter(|it| it.text().is_some_and(|text| !text.is_empty()))
            && self.attribute(name).is_none()
        {
            self.attributes.push(Member { name: name.into(), at: value.span, value: owned(value) });
        }
    }

    /// What it has from standing in the map, or the project of LDtk, at `path`.
    pub(super) fn add_place(&mut self, path: &str, at: Span) {
        for (name, text) in [("map", path), ("level", stem(path)), ("x", "0"), ("y", "0")] {
            self.add_attribute(name, Some(&Node::cell(text, at)));
        }
    }

    /// That of its properties.
    pub(super) fn weight(&self) -> usize {
        self.properties.iter().map(|it| weight(&it.member.value)).sum()
    }

    /// An attribute, or else a property.
    pub(super) fn get(&self, name: &str) -> Option<&Node<'static>> {
        let property = || self.properties.iter().find(|it| it.member.name == name);
        self.attribute(name).or_else(|| Some(&property()?.member.value))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Node<'static>> {
        self.attributes.iter().find(|it| it.name == name).map(|it| &it.value)
    }
}

/// Each value without a type of its own, so that XML and JSON give the same records.
pub(super) fn owned(node: &Node) -> Node<'static> {
    let kind = if let Some(text) = node.text() {
        Kind::Cell(text.to_owned().into())
    } else if let Some(members) = node.members() {
        Kind::Map(members.iter().map(|it| member(&it.name, it.at, owned(&it.value))).collect())
    } else if node.is_list() {
        Kind::List(node.each_item().map(|item| owned(&item)).collect())
    } else {
        Kind::Empty
    };
    Node { span: node.span, kind }
}

/// How many values it holds. A long text counts as several.
pub(super) fn weight(node: &Node) -> usize {
    const TEXT: usize = 64;
    let members = node.members().unwrap_or_default().iter();
    let members: usize = members.map(|it| it.name.len() / TEXT + weight(&it.value)).sum();
    let items: usize = node.items().unwrap_or_default().iter().map(weight).sum();
    1 + node.text().map_or(0, str::len) / TEXT + members + items
}

pub(super) fn member(name: &str, at: Span, value: Node<'static>) -> Member<'static> {
    Member { name: name.to_owned().into(), at, value }
}

/// Hands `each` what `node` has under `key`: the items of a list, or the one value.
pub(super) fn for_each(node: &Node, key: &str, mut each: impl FnMut(&Node)) {
    if let Some(value) = node.get(key).filter(|value| !value.is_empty()) {
        value.each_item().for_each(|item| each(&item));
    }
}

pub(super) fn text<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.get(key)?.text()
}
