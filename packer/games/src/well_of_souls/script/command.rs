//! One command of the script, held against its form in the schema.

use modpacker_format::{Fields, Value};
use modpacker_schemas::Form;

use super::super::art::{self, Cut};
use super::super::cells::{self, Cell};
use super::super::codes;
use super::super::columns::{self, Place};
use super::super::prefixes::is_dynamic;
use super::super::rows;
use super::super::rules::{
    BAD_QUEST_CODE, BARE_SCENE_NUMBER, GAME_AND_OFFER, UNKNOWN_QUEST_COMMAND,
};
use super::super::world::World;
use super::{Labels, Scene, text};
use crate::shared::rules::{MISSING_FIELD, OUT_OF_RANGE};
use crate::shared::{Finding, Piece, Record, Span, nearest, shown, spelling};

/// The first word of a line, and its arguments.
pub(super) fn keyword(line: Piece) -> (Piece, Piece) {
    let (word, rest) = line.until(|c| c == ',' || c == '"' || c.is_whitespace());
    let rest = rest.trim();
    (word, rest.strip_prefix(",").unwrap_or(rest))
}

/// A label's name ends at the first blank.
pub(super) fn report_after_label(rest: Piece, world: &mut World) {
    let rest = rest.until(|c| c == ';').0;
    let finding = cells::surplus("a label", rest.words(|c| c == ',' || c.is_whitespace()));
    let help =
        || vec!["its name ends at the first blank, and a command needs a line of its own".into()];
    world.report(finding.map(|finding| Finding { help: help(), ..finding }));
}

pub(super) fn read(
    line: Piece,
    scene: &mut Scene,
    labels: &mut Labels,
    world: &mut World,
) -> Option<Fields> {
    let commands = world.vocabulary("commands");
    let (word, mut rest) = keyword(line);
    let Some((mut name, mut form)) = codes::form(commands, word.text) else {
        if is_dynamic(word.text) {
            return Some(Fields::new().with("command", columns::unknown(line)));
        }
        // The label of a mistyped jump is not also unused.
        line.words(|c| c == '@' || c.is_whitespace())
            .skip(1)
            .last()
            .inspect(|it| labels.mention(it.text));
        world.report(unknown_command(line, word, world));
        return None;
    };
    if form.kind.is_some() {
        return Some(match word.text.to_ascii_uppercase().as_str() {
            "HOST" => text::say("host", rest.text),
            "NARRATION" => text::say("narrator", rest.text),
            _ => text::say("selected", rest.text),
        });
    }
    if name == "GOTO" && !rest.text.starts_with('@') {
        let (second, after) = keyword(rest.trim());
        if let Some(long) = codes::form(commands, &format!("GOTO {}", second.text)) {
            ((name, form), rest) = (long, after);
        }
    }
    let split = cells::split(rest, world);
    let cells = &split.cells[..];
    world.muted |= split.swallowed;
    report_bare_number(name, form, cells, labels, world);
    report_blank_in_condition(name, cells, labels, world);
    report_missing(name, form, word, cells, world);
    let earlier = scene.record.references.len();
    let keys = columns::keys(&form.fields);
    let fields =
        columns::read(keys, &format!("`{name}`"), cells, Place::Script, &mut scene.record, world);
    if name.ends_with("TAKE") {
        codes::excuse_taking(&mut scene.record, earlier);
    }
    note_jumps(form, cells, labels, world);
    check_buttons(name, word.span, &fields, scene, world);
    follow(name, &fields, cells, scene, world);
    Some(fields.with("command", name))
}

fn unknown_command(line: Piece, word: Piece, world: &World) -> Finding {
    if let Some(finding) =
        spelling::typography(word.split_at(word.text.chars().next().map_or(0, char::len_utf8)).0)
    {
        return finding;
    }
    let commands = world.vocabulary("commands");
    let word = if word.is_empty() { line } else { word };
    let finding = UNKNOWN_QUEST_COMMAND.at(
        word.span,
        format!("`{}` is no command, so the game skips this line", shown(word.text)),
    );
    let (start, after) = word.until(|c| matches!(c, '@' | '-' | '+' | '#'));
    if !after.is_empty() && codes::form(commands, start.text).is_some() {
        let mended = format!("{} {}", start.text, after.text);
        return finding
            .help(format!("a blank is missing: write `{}`", shown(&mended)))
            .fix(word.span, mended);
    }
    if word.text.strip_suffix(':').is_some_and(|actor| actor.parse::<u8>().is_ok()) {
        return finding.help(
            "only actors 0 to 9 speak by number: `SEL` the actor, and start the line with `'`",
        );
    }
    let is_prose =
        line.text.ends_with(['.', '!', '?']) || !word.text.starts_with(char::is_alphabetic);
    match nearest(word.text, commands.forms.keys().map(String::as_str)).filter(|_| !is_prose) {
        None => finding.help("speech starts with `1:`, `H:`, `N:` or `'`, and a comment with `;`"),
        meant => finding.suggest(meant),
    }
}

/// `GOTO 11` and `CALL 11 @start`.
fn report_bare_number(
    name: &str,
    form: &'static Form,
    cells: &[Cell],
    labels: &mut Labels,
    world: &mut World,
) {
    let Some(at) = columns::keys(&form.fields).position(|key| key.name == "target") else { return };
    let Some(number) = cells.get(at).map(|cell| cell.piece) else { return };
    // In `IF R 33 @x`, the number is that of the condition.
    let last_test =
        cells[..at].last().and_then(|cell| cell.piece.text.rsplit(['+', '-', '|']).next());
    let last_test = last_test.and_then(|test| codes::form(world.vocabulary("conditions"), test));
    let is_taken =
        last_test.is_some_and(|(_, test)| test.fields.values().any(|field| field.required));
    if is_taken || number.is_empty() || !number.text.bytes().all(|byte| byte.is_ascii_digit()) {
        return;
    }
    let scene = shown(number.text);
    let message = format!(
        "`{scene}` is taken for no scene: a scene's number counts only with `@` in the same word"
    );
    let finding = BARE_SCENE_NUMBER.at(number.span, message);
    labels.mention(number.text);
    world.report(
        match cells.get(at + 1).map(|cell| cell.piece).filter(|next| next.text.starts_with('@')) {
            Some(label) => {
                labels.mention(&label.text[1..]);
                let joined = format!("{}{}", number.text, label.text);
                finding
                    .help(format!("write `{}`", shown(&joined)))
                    .fix(number.span.to(label.span), joined)
            }
            None if name == "GOTO" => finding.help(format!(
                "write `GOTO SCENE {scene}`, or `{scene}@name` for one of its labels"
            )),
            None => finding.help(format!("give that scene a label, and write `{scene}@name`")),
        },
    );
    world.muted = true;
}

fn check_buttons(
    name: &'static str,
    at: Span,
    fields: &Fields,
    scene: &mut Scene,
    world: &mut World,
) {
    let is_game = |name: &str| name == "GAME";
    match name {
        "END" | "RETURN" | "GOTO" | "GOTO EXIT" | "GOTO SCENE" | "GOTO LINK" => scene.button = None,
        // This closes the game.
        "GAME" if fields.get("game").is_none_or(|game| game.as_int() == Some(0)) => {
            scene.button.take_if(|(earlier, _)| is_game(earlier));
        }
        "GAME" | "OFFER" | "OFFER2" => match scene.button {
            Some((earlier, first)) if is_game(earlier) != is_game(name) => {
                let message = format!("a scene cannot have both `{earlier}` and `{name}`");
                let finding =
                    GAME_AND_OFFER.at(at, message).related(first, "the other stands here");
                world.report(finding.help("move one of them to a scene of its own"));
                scene.button = None;
            }
            _ => scene.button = Some((name, at)),
        },
        _ => {}
    }
}

fn report_blank_in_condition(name: &str, cells: &[Cell], labels: &mut Labels, world: &mut World) {
    let label = cells.iter().position(|cell| cell.piece.text.contains('@'));
    if name == "IF"
        && let Some(at @ 2..) = label
    {
        let message = "a blank or a comma stands in this condition, and the game may end it there";
        let finding = BAD_QUEST_CODE.at(cells[0].piece.span.to(cells[at - 1].piece.span), message);
        world.report(finding.help("write the condition as one word, such as `T12+V30`"));
        labels.mention(codes::scene_and_label(cells[at].piece).1.text);
        world.muted = true;
    }
}

fn report_missing(name: &str, form: &'static Form, word: Piece, cells: &[Cell], world: &mut World) {
    let Some(key) = columns::keys(&form.fields).nth(cells.len()).filter(|key| key.field.required)
    else {
        return;
    };
    // One cookie may hold several arguments.
    if cells.iter().all(|cell| !is_dynamic(cell.piece.text)) {
        let only_label =
            name == "IF" && cells.first().is_some_and(|it| it.piece.text.starts_with('@'));
        let key = columns::keys(&form.fields).next().filter(|_| only_label).unwrap_or(key);
        let finding = MISSING_FIELD.at(word.span, format!("`{name}` lacks its `{}`", key.name));
        world.report(finding.help(format!("add `{}`. {}", key.name, key.field.doc)));
        world.muted = true;
    }
}

fn note_jumps(form: &'static Form, cells: &[Cell], labels: &mut Labels, world: &World) {
    for (at, key) in columns::keys(&form.fields).enumerate() {
        let count = if key.field.list { cells.len() } else { 1 };
        for piece in cells.iter().skip(at).take(count).map(|cell| cell.piece) {
            match key.name {
                "target" => labels.jump(piece, world),
                "choices" => codes::text_and_target(piece)
                    .into_iter()
                    .for_each(|it| labels.jump(it.1, world)),
                "value" | "values" | "condition" => {
                    labels.mention(codes::scene_and_label(piece).1.text)
                }
                _ => {}
            }
        }
    }
}

/// What a command means for the lines after it, and for the rest of the world.
fn follow(name: &str, fields: &Fields, cells: &[Cell], scene: &mut Scene, world: &mut World) {
    let int = |name: &str| fields.get(name).and_then(Value::as_int);
    match name {
        "GOTO LINK" => {
            if let (Some(map), Some(link), Some(cell)) = (int("map"), int("link"), cells.get(1)) {
                world.use_link(map, link, cell.piece.span);
            }
        }
        "ACTOR" => {
            let skin = fields.get("skin").and_then(Value::as_str).unwrap_or_default();
            scene.selected = fields.get("actor").and_then(|actor| actor.get("id")?.as_int());
            scene.skins.extend(scene.selected.map(|actor| (actor, skin.to_owned())));
            if let (Some(pose), Some(cell)) = (int("pose"), cells.get(3)) {
                art::cell(skin, Cut::Strip, pose, cell.piece.span, world);
            }
        }
        "OFFER2" => cells.chunks(3).for_each(|range| check_offer(range, world)),
        "SELECT" => scene.selected = int("actor"),
        // The lines that are called may select anyone.
        "CALL" => scene.selected = None,
        "POSE" => {
            let Some(skin) = scene.selected.and_then(|actor| scene.skins.get(&actor)) else {
                return;
            };
            let frames = fields.get("frames").and_then(Value::as_list).unwrap_or_default();
            for (frame, cell) in frames.iter().zip(cells) {
                frame
                    .as_int()
                    .and_then(|frame| art::cell(skin, Cut::Strip, frame, cell.piece.span, world));
            }
        }
        "TOKEN" => {
            if let (Some(id), Some(cell)) = (int("id"), cells.first()) {
                let mut token = Record::new("tokens", id.to_string(), cell.piece.span);
                token.fields = fields.clone();
                world.reading.records.extend((!world.muted).then_some(token));
            }
        }
        _ => {}
    }
}

/// The least level, the greatest, and an item class.
fn check_offer(range: &[Cell], world: &mut World) {
    let number =
        |at: usize| Some((range.get(at)?.piece.text.parse::<i64>().ok()?, range[at].piece.span));
    if let (Some((least, at)), Some((most, _))) = (number(0), number(1))
        && least > most
    {
        let finding = OUT_OF_RANGE
            .at(at, format!("no level lies from {least} to {most}, so this offers nothing"));
        world.report(finding.help("write the smaller number first"));
    }
    if let Some((class, at)) = number(2) {
        rows::item_class(class, at, world);
    }
}
