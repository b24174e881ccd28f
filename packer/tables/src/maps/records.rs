//! Hands the objects of maps to the tables that read them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashMap;
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::schema::{Severity, Table};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{FileId, Span, loose};
use rayon::prelude::*;

use super::Maps;
use super::copies::Copies;
use super::inherit::Inheritance;
use super::model::{MapFile, Object, Target, member};
use crate::builders::Builders;
use crate::parse::{Format, reads_maps};
use crate::rows::{PastLimit, Rows};
use crate::select::kinds::{is_of, unmatched};

struct Reader<'a> {
    maps: &'a Maps<'a>,
    inheritance: Inheritance<'a>,
    copies: Copies,
    /// For each property that is a file, the folder that its path is relative to.
    folders: HashMap<Span, &'a str>,
    cells_in_mod: &'a AtomicUsize,
}

impl Maps<'_> {
    pub(crate) fn rows(&self, cells_in_mod: &AtomicUsize) -> Vec<Rows> {
        let wanted = self.files.keys().map(|file| (*file, self.tables(*file)));
        let wanted = Vec::from_iter(wanted.filter(|(_, tables)| !tables.is_empty()));
        if wanted.is_empty() {
            return Vec::new();
        }

        let mut folders = HashMap::default();
        for (file, map) in self.sound() {
            let properties = map.links.iter().filter(|link| link.to == Target::Property);
            folders.extend(properties.map(|link| (link.at, self.base(file))));
        }

        let (inheritance, copies) = (Inheritance::new(self), Copies::of(self));
        let reader = Reader { maps: self, inheritance, copies, folders, cells_in_mod };
        let read = wanted.par_iter().flat_map_iter(|(file, tables)| reader.file(*file, tables));
        let mut all: Vec<_> = read.collect();
        reader.copies.add_uses(&mut all, self.context.schema);
        all
    }

    /// A table that reads a project of LDtk reads its levels too.
    fn tables(&self, file: FileId) -> Vec<&Table> {
        let context = self.context;
        let named = [file, self.project(file)].map(|file| &context.folder.entry(file).tables);
        let mut names =
            Vec::from_iter(named.into_iter().flatten().filter(|it| reads_maps(context, it)));
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| &context.schema.tables[*name]).collect()
    }
}

impl Reader<'_> {
    fn file(&self, file: FileId, tables: &[&Table]) -> Vec<Rows> {
        let context = self.maps.context;
        let mut builders = Builders::new(tables, (file, Format::Json), context, self.cells_in_mod);
        let (outcome, is_complete) = match &self.maps.files[&file] {
            Ok(map) => {
                let mut is_complete = true;
                let outcome = map.objects.iter().try_for_each(|object| {
                    let complete = self.object(object, file, map);
                    is_complete &= complete.is_some();
                    complete.map_or(Ok(()), |object| self.hand_over(&object, &mut builders))
                });
                (outcome, is_complete)
            }
            Err(fault) => {
                // No level in `[rules]` may lose the file's records in silence.
                if fault.severity != Severity::Error {
                    let message = format!("`{}` cannot be read from this file", tables[0].name);
                    let finding = OVER_LIMIT.at(fault.at, message);
                    builders
                        .findings
                        .push(fault.help.iter().fold(finding, |it, help| it.help(help)));
                }
                (Ok(()), false)
            }
        };

        if !is_complete {
            (0..tables.len()).for_each(|position| builders.get(position).mark_unread());
        }
        builders.finish(outcome)
    }

    /// With all that it does not write itself. `None` if its template or its tileset is lost,
    /// which has its finding.
    fn object(&self, written: &Object, file: FileId, map: &Arc<MapFile>) -> Option<Object> {
        let mut object = self.inheritance.complete(written, file, map)?;
        let project = self.maps.context.folder.entry(self.maps.project(file));
        for (name, text) in
            [("map", &*project.path), ("level", project.stem()), ("x", "0"), ("y", "0")]
        {
            object.add_attribute(name, Some(&Node::cell(text, file.whole())));
        }

        for property in &mut object.properties {
            if let Some(name) = &property.external_enum {
                self.copies.respell(&mut property.member.value, project.id, name);
            }
        }
        Some(object)
    }

    fn hand_over<'b>(
        &'b self,
        object: &Object,
        builders: &mut Builders<'b>,
    ) -> Result<(), PastLimit> {
        let get = |key: &str| {
            let own = || object.properties.iter().find(|it| it.member.name == key);
            object.attribute(key).or_else(|| Some(&own()?.member.value))
        };

        let (tables, mut is_taken) = (builders.tables, false);
        for (position, table) in tables.iter().enumerate().filter(|(_, it)| is_of(it, get)) {
            is_taken = true;
            let builder = builders.get(position);
            builder.expect_links(&self.folders);
            builder
                .record(&Node { span: object.at, kind: Kind::Map(members(object, table)) }, None)?;
        }

        // A map is full of objects that are for no table, so only a likely slip is reported.
        if !is_taken {
            let finding = unmatched(tables, get, &[], object.at);
            if finding.meant.is_some() {
                builders.findings.push(finding);
            }
        }
        Ok(())
    }
}

/// Its properties, and those of its attributes that `table` has a field for.
fn members(object: &Object, table: &Table) -> Vec<Member<'static>> {
    let (mut members, mut lists) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for property in object.properties.iter().map(|property| &property.member) {
        match numbered(&property.name, table) {
            Some((field, number)) => lists.entry(field).or_default().push((number, property)),
            None => members.push(property.clone()),
        }
    }

    for (field, mut items) in lists {
        items.sort_by_key(|(number, _)| *number);
        let at = items[0].1.at;
        let items = items.iter().map(|(_, property)| property.value.clone()).collect();
        members.push(member(field, at, Node { span: at, kind: Kind::List(items) }));
    }

    let is_wanted = |attribute: &&Member| {
        table.fields.contains_key(&*attribute.name)
            && object.properties.iter().all(|own| loose(&own.member.name) != attribute.name)
    };
    members.extend(object.attributes.iter().filter(is_wanted).cloned());
    members
}

/// The list that a property such as `act20` or `drop_2` is an item of, and its number.
fn numbered<'n>(name: &'n str, table: &Table) -> Option<(&'n str, u64)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    let field = stem.trim_end_matches(['_', '-', ' ', '.']);

    let is_list = table.fields.get(field).is_some_and(|it| table.types.resolve(it).is_list());
    if is_list && !table.fields.contains_key(name) { Some((field, number)) } else { None }
}
