//! `+SCENES`: the quest script, as one record for each scene.

mod command;
mod labels;
mod print;
mod text;

pub(super) use self::print::lines;
use std::collections::HashMap;

use modpacker_format::{Fields, Value};

use self::labels::Labels;
use super::cells;
use super::columns::{self, Place, atoi};
use super::rules::{STRAY_WORLD_LINE, UNKNOWN_QUEST_COMMAND};
use super::world::World;
use crate::shared::rules::MISSING_FIELD;
use crate::shared::{Piece, Record, Span, fold, nearest, shown};

const SCENE: &str = "SCENE";

/// The scene that is being read.
struct Scene {
    record: Record,
    script: Vec<Value>,
    /// Which strip each actor has, and who is selected. A label forgets it: any line may jump there.
    skins: HashMap<i64, String>,
    selected: Option<i64>,
    /// The `GAME` or `OFFER` that has run if execution comes here from above, with its name.
    button: Option<(&'static str, Span)>,
}

impl Scene {
    fn new(record: Record) -> Self {
        Self { record, script: Vec::new(), skins: HashMap::new(), selected: None, button: None }
    }

    fn finish(mut self, world: &mut World) {
        if self.record.id.is_empty() {
            world.reading.references.append(&mut self.record.references);
            world.reading.files.append(&mut self.record.files);
        } else {
            self.script.shrink_to_fit();
            self.record.fields.insert("script", Value::List(self.script));
            world.reading.records.push(self.record);
        }
    }
}

pub(super) fn read(lines: &[Piece], world: &mut World) {
    let Some(first) = lines.first() else { return };
    let mut labels = Labels::default();
    labels.start_scene(None);
    let mut scene = Scene::new(Record::new("scenes", "", first.span));
    // A file is pasted from top to bottom, so a line above its furthest one was read before.
    let mut furthest = vec![None; world.context.folder.files().count()];
    let mut outside = true;
    for &line in lines.iter().filter(|line| !line.text.trim_matches([',', ' ', '\t']).is_empty()) {
        let furthest = &mut furthest[line.span.file.index()];
        world.muted = Some(line.span) <= *furthest;
        *furthest = Some(line.span).max(*furthest);
        let (word, rest) = command::keyword(line);
        let opening = word.text.eq_ignore_ascii_case(SCENE).then_some((word, rest));
        if let Some((word, rest)) = opening.or_else(|| mistyped_scene(line, word, world)) {
            let record = header(word, rest, world);
            labels.start_scene(record.id.parse().ok());
            std::mem::replace(&mut scene, Scene::new(record)).finish(world);
            outside = false;
            continue;
        }
        if !word.text.eq_ignore_ascii_case("TOKEN") && std::mem::take(&mut outside) {
            let message =
                "the lines from here to the first `SCENE` belong to no scene, so they never run";
            world.report(STRAY_WORLD_LINE.at(line.span, message));
        }
        let step = if let Some(name) = word.strip_prefix("@") {
            let follows_label = scene.script.last().is_some_and(|step| step.get("label").is_some());
            labels.define(name, follows_label, world);
            command::report_after_label(rest, world);
            scene.skins.clear();
            scene.selected = None;
            Some(Fields::new().with("label", fold(name.text)))
        } else {
            text::check_cookies(line, &mut scene.record, world);
            text::speech(line).or_else(|| command::read(line, &mut scene, &mut labels, world))
        };
        scene.script.extend(step.map(Value::from));
    }
    world.muted = false;
    scene.finish(world);
    labels.check(world);
}

/// The word and the arguments of a `SCENE` line with a slip in its first `word`. It is read as meant,
/// or its labels would land in the scene above, and all that leads to it would be reported.
fn mistyped_scene<'a>(
    line: Piece<'a>,
    word: Piece,
    world: &mut World,
) -> Option<(Piece<'a>, Piece<'a>)> {
    let (letters, rest) = line.until(|c| !c.is_ascii_alphabetic());
    let rest = Some(rest.trim()).filter(|rest| {
        letters.text.len() > 3 && rest.text.starts_with(|c: char| c.is_ascii_digit())
    })?;
    nearest(letters.text, [SCENE])?;
    let finding = UNKNOWN_QUEST_COMMAND
        .at(word.span, format!("`{}` is no command, so no scene starts here", shown(word.text)));
    world.report(finding.help(format!("write `{SCENE}`, a blank and the number")));
    Some((letters, rest))
}

/// A `SCENE` line. Its record has no id if the line has no number.
fn header(word: Piece, rest: Piece, world: &mut World) -> Record {
    let cells = cells::split(rest, world).cells;
    let first = cells.first().map_or(word, |cell| cell.piece);
    let id = atoi(first.text).0.map(|id| id.to_string()).unwrap_or_default();
    let mut record = Record::new("scenes", id, first.span);
    if record.id.is_empty() {
        world.report(
            MISSING_FIELD.at(first.span, "this `SCENE` has no number, so nothing can open it"),
        );
    } else {
        let keys = columns::keys(world.fields("scenes"));
        record.fields = columns::read(keys, "`SCENE`", &cells, Place::Script, &mut record, world);
    }
    record
}
