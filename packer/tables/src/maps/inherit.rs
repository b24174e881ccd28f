//! Completes an object of Tiled with what its template, its tile and its class give it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{FileId, Folder, Piece, Source, Span};

use super::Maps;
use super::classes::{MAX_VALUES, add_defaults};
use super::model::{MapFile, Object, Property, Tileset};
use super::recognise::parse;
use super::relink::base;
use crate::bind::file_of_base;
use crate::parse::{is_tiled_project, looks_like_map};

/// A template, a tileset or a project.
#[derive(Clone)]
struct Linked {
    map: Arc<MapFile>,
    /// The folder that its paths are relative to.
    base: String,
    /// It is not the mod's, so its spans lead nowhere.
    is_below: bool,
}

impl Linked {
    /// One of its members, for an object that stands `at`.
    fn taken(&self, member: &Member<'static>, at: Span) -> Member<'static> {
        let mut member = member.clone();
        if self.is_below {
            move_to(&mut member, at);
        }
        member
    }

    fn file_below(&self, value: &Node) -> Option<String> {
        if !self.is_below {
            return None;
        }
        let position = self.map.links.binary_search_by_key(&value.span, |link| link.at).ok()?;
        Folder::join(&self.base, &self.map.links[position].path)
    }
}

pub(super) struct Inheritance<'a> {
    maps: &'a Maps<'a>,
    /// Of what the mod builds on, by path.
    below: Arc<Mutex<HashMap<String, Option<Arc<MapFile>>>>>,
    /// The mod's files that are passed over for those which they replace.
    ignored: BTreeSet<FileId>,
    /// Those of them that an object has asked for.
    passed_over: Mutex<BTreeSet<FileId>>,
    /// The paths of Tiled's projects in the mod, and in what it builds on.
    projects: [Vec<&'a str>; 2],
}

impl<'a> Inheritance<'a> {
    pub(super) fn new(maps: &'a Maps<'a>) -> Self {
        let own = maps.valid().map(|(file, _)| &*maps.context.folder.entry(file).path);
        let own = own.filter(|path| is_tiled_project(path)).collect();
        let below = maps.paths_below().filter(|path| is_tiled_project(path)).collect();
        let (ignored, passed_over) = Default::default();
        Self { maps, below: Arc::default(), ignored, passed_over, projects: [own, below] }
    }

    /// For the maps of what the mod builds on, as if the mod lacked the `ignored` files.
    pub(super) fn without(&self, ignored: BTreeSet<FileId>) -> Self {
        let projects = [Vec::new(), self.projects[1].clone()];
        let (below, passed_over) = (self.below.clone(), Mutex::default());
        Self { maps: self.maps, below, ignored, passed_over, projects }
    }

    /// The ignored files that the objects of `map`, at `path`, would take anything from.
    pub(super) fn ignored_parts_of(&self, path: &str, map: &Arc<MapFile>) -> BTreeSet<FileId> {
        for object in &map.objects {
            self.complete(object, base(path), map);
        }
        std::mem::take(&mut self.passed_over.lock().expect("no reader panics"))
    }

    /// `object` stands in `map`, whose paths lead from `base`. `None` if its template cannot be read.
    pub(super) fn complete(
        &self,
        object: &Object,
        base: &str,
        map: &Arc<MapFile>,
    ) -> Option<Object> {
        let mut complete = object.clone();
        let mut owner_of_tile = Linked { map: map.clone(), base: base.into(), is_below: false };

        if let Some(path) = object.template.as_deref().filter(|path| !path.is_empty()) {
            let template = self.linked(&owner_of_tile.base, path)?;
            let model = template.map.objects.first()?;
            inherit(&mut complete, model, &template);
            if object.tile.is_none() {
                complete.tile = model.tile;
                owner_of_tile = template;
            }
        }

        if let Some(number) = complete.tile {
            self.inherit_from_tile(&mut complete, number, &owner_of_tile)?;
        }
        if map.is_tiled {
            self.inherit_from_classes(&mut complete, base);
        }
        Some(complete)
    }

    fn inherit_from_classes(&self, object: &mut Object, base: &str) {
        let nearest = self.projects.iter().filter_map(|paths| nearest_project(paths, base));
        let projects = Vec::from_iter(nearest.filter_map(|path| self.linked("", path)));
        let find =
            |name: &str| projects.iter().find_map(|it| Some((it.map.classes.get(name)?, it)));

        if let Some((class, project)) =
            object.attribute("class").and_then(Node::text).and_then(find)
        {
            inherit(object, class, project);
        }

        let mut budget = MAX_VALUES;
        for property in &mut object.properties {
            if let Some((class, project)) = property.class.as_deref().and_then(find) {
                let defaults =
                    class.properties.iter().map(|it| project.taken(&it.member, object.at));
                let value = &mut property.member.value;
                if add_defaults(value, &Vec::from_iter(defaults), &mut budget).is_none() {
                    value.kind = Kind::Faulty("too many defaults from its class");
                    return;
                }
            }
        }
    }

    fn inherit_from_tile(&self, object: &mut Object, number: u32, owner: &Linked) -> Option<()> {
        let tilesets = &owner.map.tilesets;
        let Some((first, tileset)) =
            tilesets[..tilesets.partition_point(|it| it.0 <= number)].last()
        else {
            return Some(());
        };

        let linked;
        let (tiles, owner) = match tileset {
            Tileset::Embedded(tiles) => (tiles, owner),
            Tileset::Linked(path) => {
                linked = self.linked(&owner.base, path)?;
                (&linked.map.tiles, &linked)
            }
        };
        if let Some(tile) = tiles.get(&(number - first)) {
            inherit(object, tile, owner);
        }
        Some(())
    }

    fn linked(&self, from: &str, written: &str) -> Option<Linked> {
        let (context, path) = (self.maps.context, Folder::join(from, written)?);
        if let Some(file) = context.folder.find(&path) {
            if !self.ignored.contains(&file) {
                let map = self.maps.get(file)?.clone();
                return Some(Linked { map, base: self.maps.base(file).into(), is_below: false });
            }
            self.passed_over.lock().expect("no reader panics").insert(file);
        }

        Some(Linked { map: self.below(&path)?, base: base(&path).into(), is_below: true })
    }

    /// The map that has this path in what the mod builds on. Its spans lead nowhere.
    pub(super) fn below(&self, path: &str) -> Option<Arc<MapFile>> {
        let context = self.maps.context;
        let read = || {
            let bytes = context.below?.files.read(file_of_base(context, path)?)?;
            let text = Source::decode(&bytes).text;
            if !looks_like_map(path, &text) {
                return None;
            }
            Some(Arc::new(parse(path, Piece::new(FileId(0), &text)).ok()??))
        };
        let mut below = self.below.lock().expect("no reader panics");
        below.entry(path.into()).or_insert_with(read).clone()
    }
}

/// The one of `paths` that shares the most folders with `folder`, and then has the fewest others.
fn nearest_project<'p>(paths: &[&'p str], folder: &str) -> Option<&'p str> {
    let distance = |path: &&str| {
        let shared = path.split('/').zip(folder.split('/')).take_while(|(a, b)| a == b).count();
        (Reverse(shared), path.matches('/').count())
    };
    paths.iter().copied().min_by_key(distance)
}

/// What `object` has itself stays. `model` stands in `owner`.
fn inherit(object: &mut Object, model: &Object, owner: &Linked) {
    let at = object.at;
    let taken = |member| owner.taken(member, at);

    for attribute in &model.attributes {
        if object.attribute(&attribute.name).is_none() {
            object.attributes.push(taken(attribute));
        }
    }

    let own = object.properties.iter().enumerate();
    let own: HashMap<_, _> = own.map(|(at, it)| (it.member.name.to_string(), at)).collect();
    for Property { member, class, .. } in &model.properties {
        match own.get(&*member.name) {
            Some(&at) => merge(&mut object.properties[at].member.value, taken(member).value),
            None => object.properties.push(Property {
                class: class.clone(),
                file_below: owner.file_below(&member.value),
                ..Property::of(taken(member))
            }),
        }
    }
}

/// A property of a class has only the members that differ from its model's.
pub(super) fn merge(own: &mut Node<'static>, model: Node<'static>) {
    let (Kind::Map(members), Kind::Map(of_model)) = (&mut own.kind, model.kind) else { return };
    for inherited in of_model {
        match members.iter_mut().find(|member| member.name == inherited.name) {
            Some(member) => merge(&mut member.value, inherited.value),
            None => members.push(inherited),
        }
    }
}

fn move_to(member: &mut Member, at: Span) {
    fn move_node(node: &mut Node, at: Span) {
        node.span = at;
        match &mut node.kind {
            Kind::Map(members) => members.iter_mut().for_each(|member| move_to(member, at)),
            Kind::List(items) => items.iter_mut().for_each(|item| move_node(item, at)),
            _ => {}
        }
    }
    member.at = at;
    move_node(&mut member.value, at);
}
