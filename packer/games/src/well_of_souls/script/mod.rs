//! `+SCENES`: the quest script. `parse` makes a `statement` of each line by itself, and this puts
//! them together as one record for each scene.

mod command;
mod labels;
mod parse;
mod shops;
mod stage;
mod statement;
mod text;

use foldhash::HashSet;

use self::labels::Labels;
use self::shops::Shops;
use self::stage::Stage;
use self::statement::{Command, Parsed, Statement};
use super::line::Line;
use super::reader::Reader;
use super::rules::STRAY_WORLD_LINE;
use super::syntax::Node;
use super::world::World;
use crate::shared::{Record, encode_list};

/// The scene that is being put together.
struct Scene {
    /// Without an id for the lines above the first scene, and for a scene without a number.
    record: Record,
    /// The CBOR of its steps, one after another.
    steps: Vec<u8>,
    step_count: usize,
    stage: Stage,
    ends_in_label: bool,
}

impl Scene {
    fn new(record: Record) -> Self {
        Self {
            record,
            steps: Vec::new(),
            step_count: 0,
            stage: Stage::default(),
            ends_in_label: false,
        }
    }

    fn finish(mut self, world: &mut World) {
        if self.record.id.is_empty() {
            return world.reading.discard(self.record);
        }
        self.record.encoded = Some(("script", encode_list(self.step_count, &self.steps)));
        world.reading.store(self.record);
    }
}

pub(super) fn read(lines: &[Line], world: &mut World) {
    let Some(first) = lines.first() else { return };
    let (shops, mut labels) = (Shops::of(world), Labels::default());
    labels.start_scene(None);
    let mut scene = Scene::new(Record::new("scenes", "", first.span));
    let mut seen_lines = HashSet::default();
    let mut is_outside = true;
    for &line in lines.iter().filter(|line| !line.text.trim_matches([',', ' ', '\t']).is_empty()) {
        let parsed = line.parse("scenes", |line| parse::line(line, world.context));
        let Parsed { statement, notes, stored } = &*parsed;
        let is_first_paste = seen_lines.insert(line.span);
        if is_first_paste {
            world.take_faults(notes);
            labels.may_be_used(&notes.maybe_labels);
        }
        match statement {
            Statement::Scene { number, at, header } => {
                let mut record =
                    Record::new("scenes", number.map(|it| it.to_string()).unwrap_or_default(), *at);
                record.fields = header.fields();
                std::mem::replace(&mut scene, Scene::new(record)).finish(world);
                labels.start_scene(*number);
                is_outside = false;
            }
            Statement::Command(Command { name: "TOKEN", .. }) => {}
            _ if std::mem::take(&mut is_outside) => {
                let message = "the lines from here to the first `SCENE` belong to no scene, so they never run";
                world.report(STRAY_WORLD_LINE.at(line.span, message));
            }
            _ => {}
        }
        match statement {
            Statement::Label { name, at } => {
                labels.define(name, *at, scene.ends_in_label, world);
                scene.stage.forget_actors();
            }
            Statement::Command(command) => {
                command.targets().for_each(|target| labels.jump(target, command.is_doubtful));
                run(command, is_first_paste, &mut scene, &shops, world);
            }
            _ => {}
        }
        world.take_names(notes, &mut scene.record);
        if !stored.is_empty() {
            scene.steps.extend(stored);
            scene.step_count += 1;
            scene.record.script.push(line.span);
            scene.ends_in_label = matches!(statement, Statement::Label { .. });
        }
    }
    scene.finish(world);
    labels.check(world);
}

/// What a command means for the lines after it, and for the rest of the world.
fn run(
    command: &Command,
    is_first_paste: bool,
    scene: &mut Scene,
    shops: &Shops,
    world: &mut World,
) {
    let ((), notes) = Reader::run(world.context, |reader| scene.stage.run(command, reader));
    let counts = is_first_paste && !command.is_doubtful;
    if counts {
        world.take_faults(&notes);
    }
    match (command.name, command.arguments.get("id")) {
        ("OFFER2", _) => {
            let ranges = command.arguments.get("ranges").map_or(&[][..], Node::items);
            scene
                .record
                .occurrences
                .extend(ranges.chunks(3).filter_map(|range| shops.sold_by(range)));
        }
        ("TOKEN", Some(id)) if counts => {
            let Some(number) = id.int() else { return };
            let mut token = Record::new("tokens", number.to_string(), id.span);
            token.fields = command.arguments.fields();
            world.reading.records.push(token);
        }
        _ => {}
    }
}
