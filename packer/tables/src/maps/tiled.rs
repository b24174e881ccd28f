//! Tiled's maps, tilesets, templates and worlds. As trees, XML and JSON differ only in some names.

use modpacker_core::tree::{Kind, Node};

use super::model::{
    LinkKind, MapFile, Object, Property, Tiles, Tileset, for_each, member, owned, text,
};

const LAYERS: [&str; 5] = ["layers", "layer", "objectgroup", "imagelayer", "group"];
/// What a tileset holds besides its tiles, and what those hold, as far as it can have properties.
const PARTS: [&str; 10] = [
    "wangsets",
    "wangset",
    "wangcolor",
    "colors",
    "terraintypes",
    "terrain",
    "terrains",
    "objectgroup",
    "object",
    "objects",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Root {
    Map,
    Tileset,
    Template,
    World,
}

impl Root {
    /// `element` is the name of the root, for XML.
    pub(super) fn of(root: &Node, element: Option<&str>) -> Option<Self> {
        let has = |key| root.get(key).is_some();
        match element.or(text(root, "type")) {
            Some("map") | None if has("tilewidth") && has("orientation") => Some(Self::Map),
            Some("tileset") | None if has("tilewidth") && has("name") => Some(Self::Tileset),
            Some("template") if has("object") => Some(Self::Template),
            Some("world") | None if has("maps") || has("patterns") => Some(Self::World),
            _ => None,
        }
    }
}

pub(super) fn read(node: &Node, root: Root) -> MapFile {
    let is_part = matches!(root, Root::Tileset | Root::Template);
    let mut file = MapFile { is_part, is_tiled: true, ..MapFile::default() };
    match root {
        Root::Tileset => file.tiles = tiles(node, &mut file),
        Root::World => {
            for_each(node, "maps", |map| file.link(map.get("fileName"), LinkKind::MapFile))
        }
        Root::Map | Root::Template => {
            for key in ["tileset", "tilesets"] {
                for_each(node, key, |tileset| add_tileset(tileset, &mut file));
            }
            layer(node, &mut file);
        }
    }

    file.tilesets.sort_by_key(|(first, _)| *first);
    file.objects.sort_by_key(|object| object.at);
    file.links.sort_by_key(|link| link.at);
    file
}

fn number(node: &Node, key: &str) -> Option<u32> {
    text(node, key)?.trim().parse().ok()
}

fn add_tileset(node: &Node, file: &mut MapFile) {
    file.link(node.get("source"), LinkKind::MapFile);
    let tileset = match text(node, "source") {
        Some(path) => Tileset::Linked(path.into()),
        None => Tileset::Embedded(tiles(node, file)),
    };
    file.tilesets.push((number(node, "firstgid").unwrap_or(1), tileset));
}

fn tiles(tileset: &Node, file: &mut MapFile) -> Tiles {
    links_of_part(tileset, file);

    let mut tiles = Tiles::default();
    let mut add = |id: Option<u32>, node: &Node| {
        let mut tile = Object { properties: links_of_part(node, file), ..Object::at(node) };
        add_class(&mut tile, node);
        tiles.extend(id.map(|id| (id, tile)));
    };
    // Before Tiled 1.2, JSON had each tile under its number.
    match tileset.get("tiles").and_then(Node::members) {
        Some(by_id) => by_id.iter().for_each(|tile| add(tile.name.parse().ok(), &tile.value)),
        None => for_each(tileset, "tiles", |tile| add(number(tile, "id"), tile)),
    }
    for_each(tileset, "tile", |tile| add(number(tile, "id"), tile));
    tiles
}

/// Gives the part's own properties.
fn links_of_part(node: &Node, file: &mut MapFile) -> Vec<Property> {
    link_picture(node, file);
    file.link(node.get("template"), LinkKind::MapFile);
    for key in PARTS {
        for_each(node, key, |part| _ = links_of_part(part, file));
    }
    properties(node, file)
}

fn link_picture(node: &Node, file: &mut MapFile) {
    for_each(node, "image", |image| {
        file.link(image.get("source").or(Some(image)), LinkKind::Picture)
    });
}

/// A map and a template hold their objects as a layer does.
fn layer(node: &Node, file: &mut MapFile) {
    link_picture(node, file);
    properties(node, file);

    for key in ["object", "objects"] {
        for_each(node, key, |written| {
            let mut object = object(written, file);
            object.add_attribute("layer", node.get("name"));
            file.objects.push(object);
        });
    }
    for key in LAYERS {
        for_each(node, key, |inner| layer(inner, file));
    }
}

fn object(node: &Node, file: &mut MapFile) -> Object {
    /// The four highest bits of a tile's number say how it is turned.
    const NUMBER: u32 = 0x0fff_ffff;

    file.link(node.get("template"), LinkKind::MapFile);
    let mut object = Object {
        properties: properties(node, file),
        template: text(node, "template").map(String::from),
        tile: number(node, "gid").map(|gid| gid & NUMBER),
        ..Object::at(node)
    };

    add_class(&mut object, node);
    for name in ["name", "id", "x", "y", "width", "height"] {
        object.add_attribute(name, node.get(name));
    }
    object
}

/// Only Tiled 1.9 wrote `class`.
fn add_class(object: &mut Object, node: &Node) {
    object.add_attribute("class", node.get("class"));
    object.add_attribute("class", node.get("type"));
}

fn properties(owner: &Node, file: &mut MapFile) -> Vec<Property> {
    let Some(all) = owner.get("properties") else { return Vec::new() };
    let mut properties = Vec::new();
    let mut add = |node: &Node| properties.extend(property(node, file));

    match all.members() {
        None => for_each(owner, "properties", add),
        Some(_) if all.get("property").is_some_and(|it| !it.is_scalar()) => {
            for_each(all, "property", &mut add);
        }
        // Before Tiled 1.2, JSON had each value under its name, and the types beside them.
        Some(by_name) => {
            for property in by_name {
                let types = owner.get("propertytypes");
                if types.and_then(|types| text(types, &property.name)) == Some("file") {
                    file.link(Some(&property.value), LinkKind::Property);
                }
                let member = member(&property.name, property.at, owned(&property.value));
                properties.push(Property::of(member));
            }
        }
    }
    properties
}

/// A project writes the members of its classes in the same way.
pub(super) fn property(node: &Node, file: &mut MapFile) -> Option<Property> {
    let name = node.get("name")?;
    let member = member(name.text()?, name.span, value(node, file));
    Some(Property { class: class_of(node), ..Property::of(member) })
}

fn class_of(property: &Node) -> Option<String> {
    match text(property, "type")? {
        "class" => Some(text(property, "propertytype").or(text(property, "propertyType"))?.into()),
        "list" => {
            let mut classes = Vec::new();
            for key in ["value", "item"] {
                for_each(property, key, |item| classes.push(class_of(item)));
            }
            classes.dedup();
            if classes.len() == 1 { classes.remove(0) } else { None }
        }
        _ => None,
    }
}

/// Of a property, or of an item of one that is a list.
fn value(property: &Node, file: &mut MapFile) -> Node<'static> {
    let written = property.get("value").or(property.get("_text"));
    let kind = match (text(property, "type"), written) {
        (Some("list"), _) => {
            let mut items = Vec::new();
            for key in ["value", "item"] {
                for_each(property, key, |item| items.push(value(item, file)));
            }
            Kind::List(items)
        }
        (Some("class"), None) => {
            Kind::Map(properties(property, file).into_iter().map(|it| it.member).collect())
        }
        // Tiled numbers its objects from 1.
        (Some("object"), Some(written)) if written.text() == Some("0") => Kind::Empty,
        (ty, Some(written)) => {
            if ty == Some("file") {
                file.link(Some(written), LinkKind::Property);
            }
            return owned(written);
        }
        (_, None) => Kind::Cell("".into()),
    };
    Node { span: property.span, kind }
}
