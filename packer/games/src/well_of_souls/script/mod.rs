//! `+SCENES`: the quest script. `parse` makes a `statement` of each line by itself. `scenes` puts
//! them together as one record for each scene, while `labels` follows the jumps and `program`
//! gathers what `lower` has made of them.

mod command;
mod labels;
mod lower;
mod parse;
mod program;
mod runtime;
mod scenes;
mod shops;
mod stage;
mod statement;
mod template;
mod text;

use foldhash::HashSet;
use rayon::prelude::*;

pub(super) use self::command::keyword;
use self::labels::Labels;
use self::program::Assembly;
use self::scenes::Scenes;
use self::statement::Pasted;
pub(super) use self::text::speech_start;
use super::line::Line;
use super::world::World;

/// Lines are parsed this many at a time, so that the trees of a large world are never all in memory.
const BATCH: usize = 2048;

/// A script that has been read without the world's tables.
pub(super) struct Script<'a> {
    scenes: Scenes<'a>,
    labels: Labels,
    assembly: Assembly,
    of_labels: World<'a>,
}

pub(super) fn read<'a>(lines: &[Line], world: World<'a>) -> Script<'a> {
    let (context, mut of_labels) = (world.context, world.part());
    let repeated_files: HashSet<_> = world.reading.included_again.keys().copied().collect();
    let (mut scenes, mut labels) = (Scenes::new(world), Labels::default());
    let mut assembly = Assembly::default();
    labels.start_scene(None);
    let mut seen_lines = HashSet::default();
    // A live workspace keeps them anyway.
    for batch in lines.chunks(if context.folder.is_live() { usize::MAX } else { BATCH }) {
        let written = batch
            .par_iter()
            .with_min_len(128)
            .filter(|line| !line.text.trim_matches([',', ' ', '\t']).is_empty());
        let parsed = written.map(|line| Pasted {
            span: line.span,
            parsed: line.parse("scenes", |line| parse::line(line, context)),
            is_first: true,
        });
        let mut batch: Vec<_> = parsed.collect();
        for line in batch.iter_mut().filter(|line| repeated_files.contains(&line.span.file)) {
            line.is_first = seen_lines.insert(line.span);
        }
        rayon::join(
            || batch.iter().for_each(|line| scenes.add(line)),
            || {
                for line in &batch {
                    labels.add(line, &mut of_labels);
                    assembly.add(line);
                }
            },
        );
    }
    scenes.close_scene();
    Script { scenes, labels, assembly, of_labels }
}

impl<'a> Script<'a> {
    /// Adds it to the `world` that has the tables, and checks its jumps while `go_on` runs.
    pub(super) fn join(self, world: &mut World<'a>, go_on: impl FnOnce(&mut World<'a>) + Send) {
        let Self { scenes, labels, assembly, mut of_labels } = self;
        let merge = || {
            let scenes = scenes.finish(world);
            world.merge(scenes);
            go_on(world);
        };
        rayon::join(merge, || labels.check(&mut of_labels));
        world.merge(of_labels);
        world.reading.program = assembly.finish(world);
    }
}
