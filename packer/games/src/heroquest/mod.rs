//! HeroQuest, as HeroScribe's XML describes it: quests, icon lists, and monster stats in either.

mod attributes;
mod classify;
mod editing;
mod editors;
mod icon_files;
mod icons;
mod monster_ids;
mod prose;
mod quests;
mod rules;
mod squares;
mod stats;
mod xml;

use modpacker_core::schema::Severity;
use modpacker_core::{Content, FileId, FileUse, Lookup, Reading, Source};
use rayon::prelude::*;

use self::stats::Gallery;
use self::xml::Element;
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    rules: rules::ALL,
    recognise: classify::recognise,
    read: Read::Records(read),
    read_part: None,
    mark: editing::mark,
    adding: None,
    text_syntax: None,
    schema: &modpacker_schemas::HEROQUEST,
};

/// What one file gave.
#[derive(Clone, Default)]
struct FileContents {
    reading: Reading,
    layouts: Vec<quests::Layout>,
    obstacles: Vec<editors::Obstacle>,
    /// Its XML could not be read, so what it defines and uses is unknown.
    broken: bool,
    has_icons: bool,
}

fn read(context: &Context) -> Reading {
    let gallery = Gallery::new(context);
    let files: Vec<_> = context.folder.text_files().collect();
    let parts = files
        .par_iter()
        .filter(|(file, entry)| classify::is_ours(*file, entry, context.folder))
        .filter_map(|&(file, _)| read_file(file, context, &gallery));

    let (mut reading, mut layouts, mut obstacles) = (Reading::default(), Vec::new(), Vec::new());
    let (mut broken, mut icons_lost) = (false, false);
    for part in parts.collect::<Vec<_>>() {
        broken |= part.broken;
        icons_lost |= part.broken && part.has_icons;
        reading.merge(part.reading);
        layouts.extend(part.layouts);
        obstacles.extend(part.obstacles);
    }
    classify::empty_files(context.folder, &mut reading);
    quests::pieces_fit_their_boards(&layouts, context, &mut reading);
    squares::check(layouts.iter().flat_map(|layout| &layout.pieces), context, &mut reading);
    editors::report(obstacles, context.folder, &mut reading.findings);
    icons::place_in_the_zip(context, &mut reading);
    monster_ids::gather(context, &mut reading);
    weigh_icon_ids(icons_lost, context, &mut reading);
    if broken {
        let files = context.folder.files().filter(|(_, entry)| entry.content != Content::Text);
        let maybe_used = files.map(|(file, _)| FileUse::of(file));
        reading.files.extend(maybe_used);
    }
    reading
}

fn read_file(file: FileId, context: &Context, gallery: &Gallery) -> Option<FileContents> {
    let source = context.folder.source(file)?;
    Some(context.folder.parse_once(file, || read_source(file, source, context, gallery)))
}

fn read_source(
    file: FileId,
    source: &Source,
    context: &Context,
    gallery: &Gallery,
) -> FileContents {
    let mut part = FileContents {
        has_icons: classify::has_tag(&source.text, "objectList"),
        ..FileContents::default()
    };
    let findings = &mut part.reading.findings;
    let prepared = xml::prepare(file, source, findings);
    match prepared.as_ref().and_then(|prepared| prepared.parse(findings)) {
        Some(tree) => read_tree(tree.root(), context, gallery, &mut part),
        None => part.broken = true,
    }
    let tables = part.reading.tables_or("XML");
    part.reading.read_as.insert(file, tables);
    part
}

/// No format for quest books is published, so each thing is looked for under any root.
fn read_tree(root: Element, context: &Context, gallery: &Gallery, part: &mut FileContents) {
    let FileContents { reading, layouts, obstacles, .. } = part;
    let mut ids = quests::Ids::new(&context.folder.entry(root.span().file).path);
    for element in root.outermost(|it| it.is("quest") || it.is("objectList") || stats::is_like(it))
    {
        let first = reading.records.len();
        stats::read_all(element, context, gallery, reading);
        if element.is("quest") {
            let monsters = reading.records[first..].iter().map(|it| it.id.clone()).collect();
            layouts.push(quests::read(element, monsters, &mut ids, context, reading));
        } else if element.is("objectList") {
            icons::read(element, context, reading);
        } else {
            continue;
        }
        obstacles.extend(editors::obstacle(element, &mut reading.findings));
    }
}

/// An unknown icon is an error only where a list was supplied: any icon pack might define it.
fn weigh_icon_ids(icons_lost: bool, context: &Context, reading: &mut Reading) {
    let supplied = reading.records.iter().any(|record| record.table == "icons")
        || context.external_records("icons").next().is_some();
    let in_records = reading.records.iter_mut().flat_map(|record| &mut record.references);
    for reference in in_records.chain(&mut reading.references).filter(|it| it.to[0] == "icons") {
        reference.severity = Some(if supplied { Severity::Error } else { Severity::Warning });
        reference.help = Some(if supplied {
            "an icon of your own needs an `<object>` in `Objects.xml`"
        } else {
            "if an icon pack defines it, list the folder with its `Objects.xml` under `depends` in modpacker.toml"
        });
        if icons_lost {
            reference.lookup = Lookup::Optional;
        }
    }
}
