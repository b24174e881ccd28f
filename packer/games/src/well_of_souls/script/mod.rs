//! `+SCENES`: the quest script. `parse` makes a `statement` of each line by itself, and `scene`
//! gathers those of one scene, with its `labels` and with the steps that `lower` has made. Then
//! `jumps` and `program` join the scenes.

mod command;
mod comments;
mod cookies;
mod hero;
mod jumps;
mod labels;
mod lower;
mod parse;
mod program;
mod runtime;
mod scene;
mod shops;
mod speakers;
mod stage;
mod statement;
mod template;
mod text;

use std::sync::Arc;

use foldhash::HashMap;
use modpacker_core::{IncludedAgain, Occurrence, Piece, Span};
use modpacker_script::flow::Program;
use rayon::prelude::*;

pub(super) use self::runtime::WorldRuntime;
use self::scene::Scene;
use self::shops::Shops;
use self::statement::Pasted;
use super::line::ScriptLine;
use super::world::World;
use crate::aliases::Context;

pub(super) use self::command::keyword;
pub(super) use self::parse::opens_scene;
pub(super) use self::template::placeholder_length;
pub(super) use self::text::speech_start;

/// Reads each scene by itself, without the world's tables.
pub(super) fn read(
    lines: &[ScriptLine],
    included_again: &IncludedAgain,
    context: &Context,
) -> Vec<Arc<Scene>> {
    let mut counts = HashMap::<Span, u32>::default();
    let mut pasted = Vec::with_capacity(lines.len());
    for &line in lines.iter().filter(|line| !line.text.trim_matches([',', ' ', '\t']).is_empty()) {
        let mut earlier = 0;
        if included_again.contains_key(&line.span.file) {
            earlier = *counts.entry(line.span).and_modify(|count| *count += 1).or_insert(0);
        }
        pasted.push(Pasted { line, earlier });
    }
    let scenes = pasted.par_chunk_by(|_, next| !next.line.opens_scene);
    let read = |lines| context.folder.parse_part(|| key(lines), || Scene::read(lines, context));
    scenes.map(read).collect()
}

/// Adds what one line says by itself, whichever scene it is in.
pub(super) fn read_line(line: Piece, world: &mut World) {
    let notes = parse::line(line, world.context).notes;
    world.take_faults(&notes);
    world.take_names_of_stored(&notes, None);
}

/// All that a scene is read from, as bytes.
fn key(lines: &[Pasted]) -> Vec<u8> {
    const HEAD: usize = size_of::<[u32; 4]>();
    let mut key = Vec::with_capacity(lines.iter().map(|it| HEAD + it.line.text.len()).sum());
    for Pasted { line, earlier } in lines {
        let bytes = line.range();
        for number in [line.span.file.0, bytes.start as u32, bytes.end as u32, *earlier] {
            key.extend_from_slice(&number.to_le_bytes());
        }
        key.extend_from_slice(line.text.as_bytes());
    }
    key
}

/// Adds the scenes to the `world` that has the tables, and checks their jumps while `go_on` reads
/// the rest of it.
pub(super) fn join(
    scenes: Vec<Arc<Scene>>,
    included_again: &IncludedAgain,
    world: &mut World,
    go_on: fn(&mut World),
) -> Program {
    let labels = Vec::from_iter(scenes.iter().map(|scene| scene.labels.clone()));
    let folder = world.context.folder;
    let finish = || {
        let program = add(scenes, world);
        go_on(world);
        program::complete(program, world)
    };
    let (program, of_jumps) = rayon::join(finish, || jumps::check(&labels, included_again, folder));
    world.reading.findings.append(of_jumps);
    program
}

/// Gives the scenes' scripts.
fn add(scenes: Vec<Arc<Scene>>, world: &mut World) -> Program {
    let (shops, mut sold) = (Shops::of(world), Vec::new());
    let mut program = Program::default();
    for scene in scenes {
        let owner = scene.record.clone().map(|record| world.reading.push_stored(record));
        world.take_faults(&scene.notes);
        world.take_names_of_stored(&scene.notes, owner);
        world.reading.records.extend_from_slice(&scene.tokens);
        let ranges = scene.offers.iter().flat_map(|ranges| ranges.chunks(3));
        let items = ranges.filter_map(|range| shops.sold_by(range));
        sold.extend(items.map(|items| Occurrence { owner, ..items }));
        program.scripts.extend(scene.script.clone());
        program.unclear.extend_from_slice(&scene.hints.unclear);
        program.outside.extend_from_slice(&scene.hints.outside);
    }
    world.reading.occurrences.append(&mut sold);
    program
}
