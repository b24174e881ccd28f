//! Hands the objects of maps to the tables that read them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashMap;
use modpacker_core::rules::{NOT_CHECKED, OVER_LIMIT};
use modpacker_core::schema::{Severity, Table};
use modpacker_core::tree::{Kind, Node};
use modpacker_core::{FileId, Finding, Span};
use rayon::prelude::*;

use super::Maps;
use super::copies::Copies;
use super::fields::members;
use super::inherit::Inheritance;
use super::model::{LinkKind, MapFile, Object};
use super::replaced::Ids;
use crate::builders::Builders;
use crate::parse::{Format, is_tiled_project, reads_maps};
use crate::rows::{PastLimit, Rows, count_cells};
use crate::select::kinds::{is_of, unmatched};

struct ObjectReader<'a> {
    maps: &'a Maps<'a>,
    inheritance: Inheritance<'a>,
    copies: Copies,
    /// For each property that is a file, the folder that its path is relative to.
    folders: HashMap<Span, &'a str>,
    cells_in_mod: &'a AtomicUsize,
    /// For each map that replaces one of what the mod builds on, the records of that.
    replaced: BTreeMap<FileId, Ids>,
    /// Of all the mod's maps, if any does.
    own: Ids,
}

impl Maps<'_> {
    pub(crate) fn rows(&self, cells_in_mod: &AtomicUsize) -> Vec<Rows> {
        let wanted = self.files.keys().map(|file| (*file, self.tables(*file)));
        let wanted = Vec::from_iter(wanted.filter(|(_, tables)| !tables.is_empty()));
        if wanted.is_empty() {
            return Vec::new();
        }

        let mut folders = HashMap::default();
        for (file, map) in self.valid() {
            let properties = map.links.iter().filter(|link| link.kind == LinkKind::Property);
            folders.extend(properties.map(|link| (link.at, self.base(file))));
        }

        let (inheritance, copies) = (Inheritance::new(self), Copies::of(self));
        let (replaced, own) = Default::default();
        let mut reader =
            ObjectReader { maps: self, inheritance, copies, folders, cells_in_mod, replaced, own };
        reader.find_replaced(&wanted);

        let read = wanted.par_iter().flat_map_iter(|(file, tables)| reader.file(*file, tables));
        let mut all: Vec<_> = read.collect();
        reader.copies.add_uses(&mut all, self.context.schema);
        all
    }

    /// The records of Tiled's maps lack the defaults in a project that is left out.
    pub(crate) fn left_out_project(&self) -> Option<Finding> {
        let path = self.context.folder.all_left_out().filter(|it| is_tiled_project(it)).min()?;
        let is_read =
            |(file, map): &(FileId, &MapFile)| map.is_tiled && !self.tables(*file).is_empty();
        let (file, _) = self.valid().find(is_read)?;

        let message = format!("`{path}` is left out, so objects get no defaults from its classes");
        Some(
            NOT_CHECKED
                .at(file.whole(), message)
                .help("let it ship, or give the fields a `default`"),
        )
    }

    /// A table that reads a project of LDtk reads its levels too.
    pub(super) fn tables(&self, file: FileId) -> Vec<&Table> {
        let context = self.context;
        let named = [file, self.project(file)].map(|file| &context.folder.entry(file).tables);
        let mut names =
            Vec::from_iter(named.into_iter().flatten().filter(|it| reads_maps(context, it)));
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| &context.schema.tables[*name]).collect()
    }
}

impl ObjectReader<'_> {
    fn find_replaced(&mut self, wanted: &[(FileId, Vec<&Table>)]) {
        for (file, tables) in wanted {
            let path = &self.maps.context.folder.entry(*file).path;
            if let Some(earlier) = self.inheritance.below(path) {
                let mut ids = Ids::default();
                self.add_ids((*file, &earlier), tables, &mut ids);
                self.replaced.insert(*file, ids);
            }
        }
        if self.replaced.is_empty() {
            return;
        }

        let mut own = Ids::default();
        for (file, tables) in wanted {
            if let Some(map) = self.maps.get(*file) {
                self.add_ids((*file, map), tables, &mut own);
            }
        }
        self.own = own;
    }

    fn add_ids(&self, (file, map): (FileId, &Arc<MapFile>), tables: &[&Table], ids: &mut Ids) {
        for object in map.objects.iter().filter_map(|object| self.object(object, file, map)) {
            for table in tables.iter().filter(|table| is_of(table, |key| object.get(key))) {
                ids.add(table, &members(&object, table));
            }
        }
    }

    fn file(&self, file: FileId, tables: &[&Table]) -> Vec<Rows> {
        let context = self.maps.context;
        let mut builders = Builders::new(tables, (file, Format::Json), context, self.cells_in_mod);
        let (outcome, is_complete) = match &self.maps.files[&file] {
            Ok(map) => {
                let mut is_complete = true;
                let outcome = map.objects.iter().try_for_each(|written| {
                    let Some(object) = self.object(written, file, map) else {
                        is_complete = false;
                        return Ok(());
                    };
                    // What is inherited takes no room in the file, and so needs a limit.
                    let inherited = object.weight().saturating_sub(written.weight());
                    count_cells(self.cells_in_mod, inherited)?;
                    self.hand_over(&object, &mut builders)
                });
                (outcome.and_then(|()| self.delete_replaced(file, &mut builders)), is_complete)
            }
            Err(fault) => {
                // No level in `[rules]` may lose the file's records in silence.
                if fault.severity != Severity::Error {
                    let message = format!("`{}` cannot be read from this file", tables[0].name);
                    let finding = OVER_LIMIT.at(fault.at, message);
                    builders.findings.push(Finding { help: fault.help.clone(), ..finding });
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
        let mut object = self.inheritance.complete(written, self.maps.base(file), map)?;
        let project = self.maps.context.folder.entry(self.maps.project(file));
        object.add_place(&project.path, file.whole());

        for property in &mut object.properties {
            if let Some(name) = &property.external_enum {
                self.copies.restore_spelling(&mut property.member.value, project.id, name);
            }
        }
        Some(object)
    }

    fn hand_over<'b>(
        &'b self,
        object: &Object,
        builders: &mut Builders<'b>,
    ) -> Result<(), PastLimit> {
        let get = |key: &str| object.get(key);
        let (tables, mut is_taken) = (builders.tables, false);
        for (position, table) in tables.iter().enumerate().filter(|(_, it)| is_of(it, get)) {
            is_taken = true;
            let mut record = members(object, table);
            if let Some(earlier) = self.replaced.get(&object.at.file) {
                earlier.mark_replacing(table, &mut record, object.at);
            }

            let builder = builders.get(position);
            builder.expect_links(&self.folders);
            builder.record(&Node { span: object.at, kind: Kind::Map(record) }, None)?;
        }

        // A map is full of objects that are for no table, so only a likely slip is reported.
        if !is_taken {
            let finding = unmatched(tables, get, &[], object.at, builders.author);
            if finding.meant.is_some() {
                builders.findings.push(finding);
            }
        }
        Ok(())
    }

    fn delete_replaced<'b>(
        &'b self,
        file: FileId,
        builders: &mut Builders<'b>,
    ) -> Result<(), PastLimit> {
        let Some(earlier) = self.replaced.get(&file) else { return Ok(()) };
        for (position, table) in builders.tables.iter().enumerate() {
            builders.findings.extend(earlier.without_ids(table, file));
            for record in earlier.deletions(table, &self.own, file.whole()) {
                let builder = builders.get(position);
                builder.expect_links(&self.folders);
                builder.record(&Node { span: file.whole(), kind: Kind::Map(record) }, None)?;
            }
        }
        Ok(())
    }
}
