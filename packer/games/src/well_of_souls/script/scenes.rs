//! Puts the script's lines together as one record for each scene.

use super::shops::Shops;
use super::stage::Stage;
use super::statement::{Command, Parsed, Pasted, Statement};
use crate::shared::{Occurrence, Record, encode_list};
use crate::well_of_souls::reader::Reader;
use crate::well_of_souls::rules::STRAY_WORLD_LINE;
use crate::well_of_souls::syntax::Node;
use crate::well_of_souls::world::World;

pub(super) struct Scenes<'a> {
    world: World<'a>,
    open: Option<Scene>,
    /// No scene has started, and that has not been reported.
    is_outside: bool,
    /// The ranges of each `OFFER2`, with the position of its scene's record.
    offers: Vec<(Vec<Node>, Option<u32>)>,
}

/// The scene that is being put together.
struct Scene {
    /// Without an id for the lines above the first scene, and for a scene without a number.
    record: Record,
    /// The CBOR of its steps, one after another.
    steps: Vec<u8>,
    stage: Stage,
    offers: Vec<Vec<Node>>,
}

impl Scene {
    fn new(record: Record) -> Self {
        Self { record, steps: Vec::new(), stage: Stage::default(), offers: Vec::new() }
    }

    /// What a command means for the lines after it, and for the rest of the world.
    fn run(&mut self, command: &Command, is_first_paste: bool, world: &mut World) {
        let ((), notes) = Reader::run(world.context, |reader| self.stage.run(command, reader));
        let counts = is_first_paste && !command.is_doubtful;
        if counts {
            world.take_faults(&notes);
        }
        if command.name == "OFFER2" {
            self.offers
                .extend(command.arguments.get("ranges").map(|ranges| ranges.items().to_vec()));
        } else if command.name == "TOKEN"
            && counts
            && let Some((number, at)) =
                command.arguments.get("id").and_then(|id| Some((id.int()?, id.span)))
        {
            let mut token = Record::new("tokens", number.to_string(), at);
            token.fields = command.arguments.fields();
            world.reading.records.push(token);
        }
    }
}

impl<'a> Scenes<'a> {
    pub(super) fn new(world: World<'a>) -> Self {
        Self { world, open: None, is_outside: true, offers: Vec::new() }
    }

    pub(super) fn add(&mut self, line: &Pasted) {
        let Parsed { statement, notes, stored, .. } = &*line.parsed;
        if line.is_first {
            self.world.take_faults(notes);
        }
        match statement {
            Statement::Scene { number, at, header } => {
                self.close_scene();
                let mut record =
                    Record::new("scenes", number.map(|it| it.to_string()).unwrap_or_default(), *at);
                record.fields = header.fields();
                (self.open, self.is_outside) = (Some(Scene::new(record)), false);
            }
            Statement::Command(Command { name: "TOKEN", .. }) => {}
            _ if self.is_outside => {
                let message = "the lines from here to the first `SCENE` belong to no scene, so they never run";
                self.world.report(STRAY_WORLD_LINE.at(line.span, message));
                self.is_outside = false;
            }
            _ => {}
        }
        let scene =
            self.open.get_or_insert_with(|| Scene::new(Record::new("scenes", "", line.span)));
        match statement {
            Statement::Label { .. } => scene.stage.forget_actors(),
            Statement::Command(command) => scene.run(command, line.is_first, &mut self.world),
            _ => {}
        }
        self.world.take_names(notes, &mut scene.record);
        if !stored.is_empty() {
            scene.steps.extend(stored);
            scene.record.script.push(line.span);
        }
    }

    pub(super) fn close_scene(&mut self) {
        let Some(Scene { mut record, steps, offers, .. }) = self.open.take() else { return };
        let owner = if record.id.is_empty() {
            self.world.reading.discard(record);
            None
        } else {
            record.encoded = Some(("script", encode_list(record.script.len(), &steps)));
            Some(self.world.reading.store(record))
        };
        self.offers.extend(offers.into_iter().map(|ranges| (ranges, owner)));
    }

    /// What a shop sells depends on the items in `tables`.
    pub(super) fn finish(mut self, tables: &World) -> World<'a> {
        let shops = Shops::of(tables);
        for (ranges, owner) in self.offers {
            let sold = ranges.chunks(3).filter_map(|range| shops.sold_by(range));
            self.world.reading.occurrences.extend(sold.map(|items| Occurrence { owner, ..items }));
        }
        self.world
    }
}
