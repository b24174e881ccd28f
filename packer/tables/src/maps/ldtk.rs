//! LDtk's projects, and the levels that they keep in files of their own.

use foldhash::HashMap;
use modpacker_core::tree::{Kind, Node};

use super::model::{
    CopyKey, Entity, LinkKind, MapFile, Object, Property, for_each, member, owned, text,
};

pub(super) fn is_project(root: &Node) -> bool {
    root.get("jsonVersion").is_some() && root.get("defs").is_some()
}

pub(super) fn is_level(root: &Node) -> bool {
    root.get("layerInstances").is_some() && root.get("identifier").is_some()
}

pub(super) fn read(root: &Node) -> MapFile {
    let mut file = MapFile { is_part: is_level(root), ..MapFile::default() };
    if file.is_part {
        level(root, &mut file);
        return file;
    }

    for_each(root, "defs", |definitions| self::definitions(definitions, &mut file));
    for_each(root, "levels", |it| level(it, &mut file));
    for_each(root, "worlds", |world| for_each(world, "levels", |it| level(it, &mut file)));
    for_each(root, "toc", |entry| for_each(entry, "instancesData", |it| contents(it, &mut file)));
    file
}

fn definitions(definitions: &Node, file: &mut MapFile) {
    let mut enums = HashMap::default();
    for key in ["enums", "externalEnums"] {
        for_each(definitions, key, |definition| {
            let name = text(definition, "identifier").unwrap_or_default();
            enums.extend(text(definition, "uid").map(|uid| (uid.to_owned(), name.to_owned())));
            for_each(definition, "values", |value| copy_of_enum(name, value.get("id"), file));

            if let Some(path) = text(definition, "externalRelPath") {
                file.external_enums.push((name.into(), path.into()));
                file.link(definition.get("externalRelPath"), LinkKind::ForEditor);
            }
        });
    }

    for_each(definitions, "tilesets", |tileset| {
        // Such a tileset is built into LDtk.
        if text(tileset, "embedAtlas").is_none() {
            file.link(tileset.get("relPath"), LinkKind::Picture);
        }
        if let Some(name) = text(tileset, "tagsSourceEnumUid").and_then(|uid| enums.get(uid)) {
            for_each(tileset, "enumTags", |tag| copy_of_enum(name, tag.get("enumValueId"), file));
        }
    });

    let mut default = |field: &Node| {
        let ty = FieldType::of(field);
        let value = field.get("defaultOverride").and_then(editor_value);
        if let Some(name) = ty.enum_name {
            copy_of_enum(name, value, file);
        } else if ty.is_path {
            file.link(value, LinkKind::Copy);
        }
    };
    for_each(definitions, "levelFields", &mut default);
    for_each(definitions, "entities", |entity| for_each(entity, "fieldDefs", &mut default));
}

fn copy_of_enum(name: &str, value: Option<&Node>, file: &mut MapFile) {
    if let Some((node, text)) = value.zip(value.and_then(Node::as_str)) {
        file.copies.push((node.span, CopyKey::Enum(name.into(), text.into())));
    }
}

/// The table of contents has the fields of some entities once more.
fn contents(instance: &Node, file: &mut MapFile) {
    let Some(iid) = instance.get("iids").and_then(|iids| text(iids, "entityIid")) else { return };
    for field in instance.get("fields").and_then(Node::members).unwrap_or_default() {
        for (position, value) in field.value.each_item().enumerate() {
            let key = CopyKey::Field(Entity::Iid(iid.into()), field.name.to_string(), position);
            file.copies.push((value.span, key));
        }
    }
}

fn level(level: &Node, file: &mut MapFile) {
    file.link(level.get("bgRelPath"), LinkKind::Picture);
    if !file.is_part {
        file.link(level.get("externalRelPath"), LinkKind::MapFile);
    }
    fields(level, file);

    for_each(level, "layerInstances", |layer| {
        file.link(layer.get("__tilesetRelPath"), LinkKind::Copy);
        for_each(layer, "entityInstances", |entity| {
            let mut object = Object { properties: fields(entity, file), ..Object::at(entity) };
            let position = entity.get("px").and_then(Node::items).unwrap_or_default();
            for (name, value) in [
                ("class", entity.get("__identifier")),
                ("name", entity.get("iid")),
                ("id", entity.get("iid")),
                ("x", position.first()),
                ("y", position.get(1)),
                ("width", entity.get("width")),
                ("height", entity.get("height")),
                ("layer", layer.get("__identifier")),
                ("level", level.get("identifier")),
            ] {
                object.add_attribute(name, value);
            }
            file.objects.push(object);
        });
    });
}

/// Of one value, whether or not the field is a list.
struct FieldType<'n> {
    enum_name: Option<&'n str>,
    is_external: bool,
    is_path: bool,
}

impl<'n> FieldType<'n> {
    fn of(field: &'n Node) -> Self {
        let whole = text(field, "__type").unwrap_or_default();
        let name = whole.trim_start_matches("Array<").trim_end_matches('>');
        let external = name.strip_prefix("ExternEnum.");
        let enum_name = external.or(name.strip_prefix("LocalEnum."));
        Self { enum_name, is_external: external.is_some(), is_path: name == "FilePath" }
    }
}

/// Games read `__value`, and LDtk itself reads this.
fn editor_value<'n, 'a>(wrapped: &'n Node<'a>) -> Option<&'n Node<'a>> {
    wrapped.get("params")?.items()?.first()
}

fn fields(owner: &Node, file: &mut MapFile) -> Vec<Property> {
    // Files from before LDtk 1.0 have no iids.
    let entity = text(owner, "iid").map_or(Entity::At(owner.span), |iid| Entity::Iid(iid.into()));
    let mut properties = Vec::new();
    for_each(owner, "fieldInstances", |field| {
        let Some((name, value)) = field.get("__identifier").zip(field.get("__value")) else {
            return;
        };
        let (ty, name, at) = (FieldType::of(field), name.text().unwrap_or_default(), name.span);
        let in_editor = field.get("realEditorValues").and_then(Node::items).unwrap_or_default();

        for (position, item) in value.each_item().enumerate() {
            let copy = in_editor.get(position).and_then(editor_value);
            if ty.is_path {
                file.link(Some(&item), LinkKind::Property);
                file.link(copy, LinkKind::Copy);
            }

            for place in [Some(without_context(&item)), copy].into_iter().flatten() {
                if place.as_str().is_some() {
                    file.copies
                        .push((place.span, CopyKey::Field(entity.clone(), name.into(), position)));
                }
                if let Some(enum_name) = ty.enum_name {
                    copy_of_enum(enum_name, Some(place), file);
                }
            }
        }

        let mut plain = owned(without_context(value));
        if let Kind::List(items) = &mut plain.kind {
            items.iter_mut().for_each(|item| *item = without_context(item).clone());
        }
        let external_enum = if ty.is_external { ty.enum_name.map(String::from) } else { None };
        properties.push(Property { external_enum, ..Property::of(member(name, at, plain)) });
    });
    properties
}

/// A reference to an entity is its iid, without those of its layer, level and world.
fn without_context<'n, 'a>(value: &'n Node<'a>) -> &'n Node<'a> {
    value.get("entityIid").unwrap_or(value)
}
