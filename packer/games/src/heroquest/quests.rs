//! `<quest>`: boards with their pieces, the text, and the wandering monster.

use std::collections::{HashMap, HashSet};

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_FIELD};
use modpacker_core::schema::{FieldSet, Media};
use modpacker_core::{Draft, FileUse, Findings, Folder, Reading, Record, Span, plural, shown};
use modpacker_format::{Fields, Value};

use super::attributes::{self, push};
use super::prose;
use super::rules::OFF_THE_BOARD;
use super::squares::Placed;
use super::xml::Element;
use crate::aliases::{Context, Key};

/// `kind` is written by one fork of HeroScribe, to name the icon packs that a quest uses.
const CHILDREN: [&str; 10] = [
    "board",
    "bridge",
    "speech",
    "note",
    "title",
    "subtitle",
    "questtext",
    "notes",
    "wanderingmonster",
    "kind",
];

/// Hands out the ids of the quests in one file.
pub(super) struct Ids<'a> {
    path: &'a str,
    taken: HashSet<String>,
}

impl<'a> Ids<'a> {
    pub(super) fn new(path: &'a str) -> Self {
        Self { path, taken: HashSet::new() }
    }

    /// A name outlasts a reordering of the book, so a number is the last resort.
    fn next(&mut self, quest: Element, name: Option<&str>) -> String {
        if quest.node.parent_element().is_none() {
            return self.path.into();
        }
        let numbers = (self.taken.len() + 1..).map(|number| number.to_string());
        let ids = name.map(String::from).into_iter().chain(numbers);
        let mut ids = ids.map(|name| format!("{}#{name}", self.path));
        ids.find(|id| self.taken.insert(id.clone())).unwrap_or_default()
    }
}

/// Where a quest's pieces stand. Its board may be defined in a file that is read later.
#[derive(Clone)]
pub(super) struct Layout {
    board: String,
    /// Which of `left` and `top` it is, the square, and where that is written.
    places: Vec<(&'static str, f64, Span)>,
    /// For each of its boards, the pieces on it.
    pub pieces: Vec<Vec<Placed>>,
}

/// `monsters` names the stats within the quest.
pub(super) fn read(
    quest: Element,
    monsters: Vec<String>,
    ids: &mut Ids,
    context: &Context,
    reading: &mut Reading,
) -> Layout {
    let findings = &mut reading.findings;
    findings.extend(quest.miscased("quest"));
    let mut draft = Draft::new(context.schema, "quests", "", quest.span());
    attributes::read_plain(quest, &mut draft, findings);
    let (mut places, mut pieces) = (Vec::new(), Vec::new());
    for (name, child) in attributes::children(quest, &CHILDREN, findings) {
        match name {
            "board" => pieces.push(read_board(child, &mut draft, &mut places, findings)),
            "bridge" => {
                let bridge =
                    attributes::group(child, draft.schema["bridges"].fields(), name, findings);
                push(&mut draft.record, "bridges", bridge.fields);
            }
            "note" | "notes" => read_notes(child, &mut draft.record),
            "wanderingmonster" => read_wandering(child, &mut draft, findings),
            "kind" => {}
            _ => {
                let text = prose::whole(child);
                if !text.is_empty() {
                    draft.store(Key::of(draft.schema, name), text.into(), child.span(), findings);
                }
            }
        }
    }

    let mut record = draft.finish(findings);
    boards_fit_the_quest(&record, findings);
    wandering_in_prose(&mut record, context);
    if let (None, Some(title)) = (record.text("name"), record.text("title")) {
        record.fields.insert("name", prose::one_line(title));
    }
    record.id = ids.next(quest, record.text("name"));
    record.fields.insert("monsters", monsters);
    record.files.extend(pictures(quest, context.folder));
    let board = record.text("boardName").unwrap_or_default().into();
    reading.records.push(record);
    Layout { board, places, pieces }
}

fn read_board(
    board: Element,
    quest: &mut Draft,
    places: &mut Vec<(&'static str, f64, Span)>,
    findings: &mut Findings,
) -> Vec<Placed> {
    let mut pieces = Vec::new();
    let fields: &'static FieldSet = quest.schema["boards"].fields();
    let mut record = attributes::group(board, fields, "board", findings);
    for (name, child) in attributes::children(board, &["dark", "object"], findings) {
        let (list, noun) = if name == "dark" { (name, "dark area") } else { ("objects", "piece") };
        let item = attributes::group(child, fields[list].fields(), noun, findings);
        for axis in ["left", "top"] {
            if let Some(square) = item.fields.get(axis).and_then(Value::as_float) {
                places.push((axis, square, item.span_of(axis)));
            }
        }
        pieces.extend(Placed::of(&item));
        push(&mut record, list, quest.record.absorb(item));
    }
    push(&mut quest.record, "boards", record.fields);
    pieces
}

fn read_notes(notes: Element, quest: &mut Record) {
    let text = prose::of(notes, |inner| inner.is("mark"));
    if !text.is_empty() {
        push(quest, "notes", text);
    }
    for mark in notes.outermost(|inner| inner.is("mark")) {
        let id = mark.attribute("id").map_or("", |id| id.value.trim());
        push(quest, "marks", Fields::new().with("id", id).with("text", prose::whole(mark)));
    }
}

fn read_wandering(list: Element, quest: &mut Draft, findings: &mut Findings) {
    for attribute in list.attributes() {
        let message =
            format!("`{}` is not an attribute of `<{}>`", shown(attribute.name), list.name());
        findings.push(
            UNKNOWN_FIELD
                .at(attribute.name_span, message)
                .help("put each monster inside it, as in `<monster id=\"Goblin\"/>`"),
        );
    }

    for (_, monster) in attributes::children(list, &["monster"], findings) {
        let Some(id) = monster.attribute("id").filter(|id| !id.value.trim().is_empty()) else {
            let finding = MISSING_FIELD.at(monster.span(), "this wandering monster has no `id`");
            findings.push(finding.help("give the id of its icon, as in `id=\"Goblin\"`"));
            continue;
        };
        let key = Key::of(quest.schema, "wandering");
        let id = quest.check(key, id.value.trim().into(), id.span, findings);
        push(&mut quest.record, key.name, id);
    }
    let text = prose::whole(list);
    if !text.is_empty() {
        quest.record.fields.insert("wandering_note", text);
    }
}

/// Version 1 has no element for it, so quests say "Wandering monsters: 2 Orcs." in a note.
fn wandering_in_prose(quest: &mut Record, context: &Context) {
    let lines = quest.list("notes").iter().filter_map(Value::as_str).flat_map(str::lines);
    let mut labelled = lines.filter_map(|line| line.split_once(':'));
    let said = labelled.find(|(label, _)| label.to_lowercase().starts_with("wandering monster"));
    let said = said.map(|(_, said)| said.trim());
    let said = quest.text("wandering_note").or(said).filter(|said| !said.is_empty());
    let Some(said) = said.map(String::from) else { return };
    let name: String = said.chars().filter(|c| c.is_alphabetic()).collect();
    let names = [Some(name.as_str()), name.strip_suffix('s')];
    let is_named = |id: &&String| names.iter().flatten().any(|name| id.eq_ignore_ascii_case(name));
    let standard = context.schema.ids["icons"].ids.iter().find(is_named);
    if let Some(id) = standard
        && quest.list("wandering").is_empty()
    {
        push(quest, "wandering", id.as_str());
    }
    quest.fields.insert("wandering_note", said);
}

/// The shipped pictures that `<img>` shows in the text. Others are HeroScribe's own.
fn pictures(quest: Element, folder: &Folder) -> Vec<FileUse> {
    let beside = folder.entry(quest.span().file).parent();
    let sources =
        quest.descendants().filter(|it| it.is("img")).filter_map(|it| it.attribute("src"));
    let used = sources.filter_map(|src| {
        let file = [beside, ""].iter().find_map(|from| folder.find_from(from, src.value))?;
        Some(FileUse::at(file, src.span, Some(Media::Picture)))
    });
    used.collect()
}

/// Fewer are no fault: quests that come with HeroScribe leave boards out.
fn boards_fit_the_quest(quest: &Record, findings: &mut Findings) {
    let (Some(width @ 1..), Some(height @ 1..)) = (quest.int("width"), quest.int("height")) else {
        return;
    };
    let boards = quest.list("boards").len();
    if boards as i64 > width.saturating_mul(height) {
        let message =
            format!("this quest has {}, but room for {width} by {height}", plural(boards, "board"));
        let finding = OFF_THE_BOARD.at(quest.span_of("width"), message);
        findings.push(finding.help("`width` and `height` count boards: raise one of them"));
    }
}

/// Doors and arrows stand on the edge, so the squares just around the board are allowed.
pub(super) fn pieces_fit_their_boards(
    layouts: &[Layout],
    context: &Context,
    reading: &mut Reading,
) {
    let defaults = &context.schema.tables["boards"].fields;
    let standard =
        defaults.iter().filter_map(|(name, it)| Some((name.as_str(), it.default.clone()?)));
    let standard: Fields = standard.collect();
    let elsewhere = context.external_records("boards").filter_map(|(_, board)| board.as_map());
    let own = reading.records.iter().rev().filter(|it| it.table == "boards").map(|it| &it.fields);
    let boards: HashMap<_, _> = (std::iter::once(&standard).chain(elsewhere).chain(own))
        .filter_map(|board| Some((board.get("name")?.as_str()?, board)))
        .collect();
    for layout in layouts {
        let Some(board) = boards.get(layout.board.as_str()) else { continue };
        for &(axis, square, at) in &layout.places {
            let (size, noun) = if axis == "left" { ("width", "column") } else { ("height", "row") };
            let Some(size) = board.get(size).and_then(Value::as_float) else { continue };
            if square < 0.0 || square > size + 1.0 {
                let message =
                    format!("{noun} {square} is off the board, whose {noun}s run from 1 to {size}");
                reading.findings.push(OFF_THE_BOARD.at(at, message));
            }
        }
    }
}
