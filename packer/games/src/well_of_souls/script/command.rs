//! One command of the script, checked against its form in the schema.

use modpacker_core::rules::{MISSING_FIELD, OUT_OF_RANGE};
use modpacker_core::scalar::is_digits;
use modpacker_core::schema::{Grammar, Role};
use modpacker_core::{Finding, Piece, nearest, shown, spelling};

use super::statement::{Command, Statement};
use super::text;
use crate::aliases::Key;
use crate::well_of_souls::art::{self, Cut};
use crate::well_of_souls::cells::{self, Cell};
use crate::well_of_souls::columns::Columns;
use crate::well_of_souls::dynamic::is_dynamic;
use crate::well_of_souls::reader::{DeferredCheck, Reader};
use crate::well_of_souls::rules::{BAD_QUEST_CODE, BARE_SCENE_NUMBER, UNKNOWN_QUEST_COMMAND};
use crate::well_of_souls::scalars::ValueContext;
use crate::well_of_souls::syntax::Group;
use crate::well_of_souls::{codes, compared_names, rows};

/// The first word of a line, and its arguments.
pub(in crate::well_of_souls) fn keyword(line: Piece) -> (Piece, Piece) {
    let (word, rest) = line.until(|c| c == ',' || c == '"' || c.is_whitespace());
    let rest = rest.trim();
    (word, rest.strip_prefix(",").unwrap_or(rest))
}

pub(super) fn parse(line: Piece, reader: &mut Reader) -> Statement {
    let commands = reader.vocabulary("commands");
    let (word, mut rest) = keyword(line);
    let Some((mut name, mut form)) = codes::form(commands, word.text) else {
        if is_dynamic(word.text) {
            return Statement::Computed(line.text.into());
        }
        // The label of a mistyped jump is not also unused.
        if let Some(last) = line.words(|c| c == '@' || c.is_whitespace()).skip(1).last() {
            reader.maybe_label(last.text);
        }
        reader.report(unknown_command(line, word, reader));
        return Statement::Unknown;
    };
    if form.kind.is_some() {
        reader.speech_text(rest);
        return match word.text.to_ascii_uppercase().as_str() {
            "HOST" => text::say("host", rest.text),
            "NARRATION" => text::say("narrator", rest.text),
            _ => text::say("selected", rest.text),
        };
    }
    if name == "GOTO" && !rest.text.starts_with('@') {
        let (second, after) = keyword(rest.trim());
        if let Some(long) = codes::form(commands, &format!("GOTO {}", second.text)) {
            ((name, form), rest) = (long, after);
        }
    }

    let split = cells::split(rest, &mut reader.notes.findings);
    let (cells, keys) = (&split.cells[..], &Vec::from_iter(Key::all(&form.fields)));
    let faults = [
        bare_number(name, keys, cells, reader),
        blank_in_condition(keys, cells, reader),
        missing(name, keys, word, cells),
    ];
    let shift = if split.swallowed {
        Some(reader.mark())
    } else {
        reader.shift(faults.into_iter().flatten().next())
    };
    let columns = Columns {
        keys,
        what: &["`", name, "`"].concat(),
        setting: ValueContext::Script,
        at: word.span,
    };
    let (arguments, later_shift) = columns.read(cells, reader);
    across_arguments(name, &arguments, cells, reader);
    let shift = shift.or(later_shift);
    reader.doubt(shift);
    Statement::Command(Command { name, at: word.span, arguments, is_doubtful: shift.is_some() })
}

fn unknown_command(line: Piece, word: Piece, reader: &Reader) -> Finding {
    if let Some(finding) = spelling::typography(word.split_first().0) {
        return finding;
    }
    let commands = reader.vocabulary("commands");
    let word = if word.is_empty() { line } else { word };
    let message = format!("`{}` is not a command, so the game skips this line", shown(word.text));
    let finding = UNKNOWN_QUEST_COMMAND.at(word.span, message);
    let (start, after) = word.until(|c| matches!(c, '@' | '-' | '+' | '#'));
    if !after.is_empty() && codes::form(commands, start.text).is_some() {
        let fixed = format!("{} {}", start.text, after.text);
        return finding
            .help(format!("a space is missing: write `{}`", shown(&fixed)))
            .fix(word.span, fixed);
    }
    if word.text.strip_suffix(':').is_some_and(|actor| actor.parse::<u8>().is_ok()) {
        return finding.help(
            "only actors 0 to 9 speak by number: `SEL` the actor, and start the line with `'`",
        );
    }

    let is_prose =
        line.text.ends_with(['.', '!', '?']) || !word.text.starts_with(char::is_alphabetic);
    match nearest(word.text, commands.forms.keys().map(String::as_str)) {
        Some(meant) if !is_prose => finding.suggest(Some(meant)),
        _ => finding.help("speech starts with `1:`, `H:`, `N:` or `'`, and a comment with `;`"),
    }
}

/// `GOTO 11` and `CALL 11 @start`.
fn bare_number(name: &str, keys: &[Key], cells: &[Cell], reader: &mut Reader) -> Option<Finding> {
    let at = keys.iter().position(|key| key.field.grammar == Some(Grammar::Target))?;
    let number = cells.get(at)?.piece;
    if !is_digits(number.text) {
        return None;
    }
    // In `IF R 33 @x`, the number is that of the condition.
    let last_test =
        cells[..at].last().and_then(|cell| cell.piece.text.rsplit(['+', '-', '|']).next());
    let last_test = last_test.and_then(|test| codes::form(reader.vocabulary("conditions"), test));
    if last_test.is_some_and(|(_, test)| test.fields.values().any(|field| field.required)) {
        return None;
    }

    let scene = shown(number.text);
    let message = format!(
        "`{scene}` is not read as a scene: a scene's number counts only with `@` in the same word"
    );
    let finding = BARE_SCENE_NUMBER.at(number.span, message);
    reader.maybe_label(number.text);
    Some(match cells.get(at + 1).map(|cell| cell.piece).filter(|next| next.text.starts_with('@')) {
        Some(label) => {
            reader.maybe_label(&label.text[1..]);
            let joined = format!("{}{}", number.text, label.text);
            finding
                .help(format!("write `{}`", shown(&joined)))
                .fix(number.span.to(label.span), joined)
        }
        None if name == "GOTO" => finding
            .help(format!("write `GOTO SCENE {scene}`, or `{scene}@name` for one of its labels")),
        None => finding.help(format!("give that scene a label, and write `{scene}@name`")),
    })
}

/// Whether the command takes a condition, and then where to go if it holds.
fn is_conditional_jump(keys: &[Key]) -> bool {
    matches!(keys, [test, jump] if test.field.role == Some(Role::Tests) && jump.field.role == Some(Role::Goto))
}

fn blank_in_condition(keys: &[Key], cells: &[Cell], reader: &mut Reader) -> Option<Finding> {
    let at = cells
        .iter()
        .position(|cell| cell.piece.text.contains('@'))
        .filter(|at| *at > 1 && is_conditional_jump(keys))?;
    reader.maybe_label(cells::scene_and_label(cells[at].piece).1.text);
    let message = "there is a space or a comma in this condition, and the game may end it there";
    let finding = BAD_QUEST_CODE.at(cells[0].piece.span.to(cells[at - 1].piece.span), message);
    Some(finding.help("write the condition as one word, such as `T12+V30`"))
}

fn missing(name: &str, keys: &[Key], word: Piece, cells: &[Cell]) -> Option<Finding> {
    let key = keys.get(cells.len()).filter(|key| key.field.required)?;
    // One cookie may hold several arguments.
    if cells.iter().any(|cell| is_dynamic(cell.piece.text)) {
        return None;
    }
    let only_label =
        is_conditional_jump(keys) && cells.first().is_some_and(|it| it.piece.text.starts_with('@'));
    let key = if only_label { &keys[0] } else { key };
    let finding = MISSING_FIELD.at(word.span, format!("`{name}` is missing its `{}`", key.name));
    Some(finding.help(format!("add `{}`. {}", key.name, key.field.doc)))
}

/// What a command's arguments mean together.
fn across_arguments(name: &str, arguments: &Group, cells: &[Cell], reader: &mut Reader) {
    let number = |name| arguments.get(name).and_then(|node| Some((node.int()?, node.span)));
    match name {
        "GOTO LINK" => {
            if let (Some((map, _)), Some((link, at))) = (number("map"), number("link")) {
                reader.check_later(DeferredCheck::Link { map, link, at });
            }
        }
        "ACTOR" => {
            if let (Some(skin), Some((pose, at))) =
                (arguments.get("skin").and_then(|it| it.text()), number("pose"))
            {
                art::cell(skin, Cut::Strip, pose, at, reader);
            }
        }
        "STRCMP" | "STRSTR" => compared_names::note(name == "STRSTR", cells, reader),
        "SET" => compared_names::note_stored(cells, reader),
        "OFFER2" => cells.chunks(3).for_each(|range| check_offer(range, reader)),
        _ => {}
    }
}

/// The least level, the greatest, and an item class.
fn check_offer(range: &[Cell], reader: &mut Reader) {
    let number =
        |at: usize| Some((range.get(at)?.piece.text.parse::<i64>().ok()?, range[at].piece.span));
    if let (Some((least, at)), Some((most, _))) = (number(0), number(1))
        && least > most
    {
        let finding = OUT_OF_RANGE
            .at(at, format!("there is no level from {least} to {most}, so this offers nothing"));
        reader.report(finding.help("write the smaller number first"));
    }
    if let Some((class, at)) = number(2) {
        rows::item_class(class, at, reader);
    }
}
