//! The ways in which the game, the maps and the tables lead to scenes, and hand out tokens and items.

use modpacker_core::index::LABELS;
use modpacker_core::schema::{Grammar, Role, Severity};
use modpacker_core::{Entry, Name, Piece, Spelling, fold};
use modpacker_script::flow::{OutsideUse, Program, Script, Start};

use super::statement::Statement;
use crate::aliases::Context;
use crate::well_of_souls::art::part;
use crate::well_of_souls::reader::Notes;
use crate::well_of_souls::world::World;

/// What a line names in ways that its step does not show.
#[derive(Default)]
pub(super) struct HiddenUses {
    pub unclear: Vec<Name>,
    pub outside: Vec<OutsideUse>,
}

impl HiddenUses {
    pub(super) fn of(line: Piece, statement: &Statement, notes: &Notes, context: &Context) -> Self {
        let mut hints = Self::default();
        let is_faulty = notes.findings.iter().any(|finding| finding.severity != Severity::Note);
        if is_faulty && !matches!(statement, Statement::Speech { .. }) {
            hints.unclear.extend(words(line.text));
        }
        let Statement::Command(command) = statement else { return hints };
        let fields = &context.schema.vocabularies["commands"].forms[command.name].fields;
        let values = fields.iter().filter(|(_, field)| field.grammar == Some(Grammar::Value));
        let values =
            values.filter_map(|(name, _)| command.arguments.get(name)).flat_map(|it| it.items());
        // A cookie may carry a whole jump, or a whole object, to where it is used.
        for value in values.filter_map(|value| value.text()) {
            let goto = |kind, name: &str| OutsideUse {
                kind,
                name: fold(name).into(),
                role: Role::Goto,
                at: None,
            };
            let is_number = |text: &str| text.parse::<u32>().is_ok();
            match (value.split_once('@'), value.strip_prefix(['T', 't', 'I', 'i'])) {
                (Some((scene, label)), _) if is_number(scene) => {
                    hints.outside.extend([goto("scenes", scene), goto(LABELS, label)])
                }
                (_, Some(id)) if is_number(id) => hints.unclear.push(id.into()),
                _ => {}
            }
        }
        hints
    }
}

/// The names and the numbers in `text`.
pub(in crate::well_of_souls) fn words(text: &str) -> impl Iterator<Item = Name> {
    let names = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_'));
    let numbers = text.split(|c: char| !c.is_ascii_digit());
    names.chain(numbers).filter(|word| !word.is_empty()).map(|word| fold(word).into())
}

/// Adds to the scenes' scripts. `world` must be whole, with its maps and its missions.
pub(super) fn complete(mut program: Program, world: &mut World) -> Program {
    program.unclear.append(&mut world.reading.unclear);
    program.commented_out = super::comments::commented_out(world);
    from_tables(&mut program.outside, world);
    let reserved = &world.context.schema.tables["scenes"].reserved;
    let is_reserved = |script: &Script| reserved.iter().any(|id| *id == script.id);
    let is_unread_links = |(file, entry): (_, &Entry)| {
        entry.extension() == "obl" && !world.reading.read_as.contains_key(&file)
    };
    let has_unread_links = world.context.folder.files().any(is_unread_links);
    // A world with no way in at all is a part of one, and others lead to the scenes of a part.
    let is_a_part = world.context.external_records.contains_key("scenes")
        || world.records("links").next().is_none()
            && (has_unread_links || !program.scripts.iter().any(is_reserved));
    for script in &mut program.scripts {
        if is_a_part || is_reserved(script) || world.context.exists_elsewhere("scenes", &script.id)
        {
            script.start = Start::ByItself;
        }
    }
    program
}

fn from_tables(outside: &mut Vec<OutsideUse>, world: &World) {
    let mut note =
        |kind, name: &str, role, at| outside.push(OutsideUse { kind, name: name.into(), role, at });
    for record in &world.reading.records {
        for used in &record.references {
            let kind = used.to[0].as_str();
            if matches!((kind, used.role), ("scenes", Role::Goto) | ("tokens" | "items", _)) {
                note(kind, &used.id, used.role, Some(used.span));
            }
        }
        match record.table {
            "tokens" => note("tokens", &record.id, Role::Defines, None),
            "items" if part(record, "find", "chance") > 0 => {
                note("items", &record.id, Role::Drops, None)
            }
            _ => {}
        }
    }

    for sold in world.reading.references.iter().filter(|it| it.role == Role::Sells) {
        note("items", &sold.id, Role::Sells, None);
    }
    let mut shelves = foldhash::HashSet::default();
    for sold in world.reading.occurrences.iter().filter(|it| it.role == Role::Sells) {
        match &sold.spelling {
            Spelling::Among(shelf)
                if shelves.insert((shelf.ids.as_ptr(), shelf.picked.clone())) =>
            {
                shelf.ids[shelf.picked.clone()]
                    .iter()
                    .for_each(|id| note("items", id, Role::Sells, None))
            }
            Spelling::Computed if shelves.insert((std::ptr::null(), 0..0)) => {
                let priced = world.records("items").filter(|item| item.int("price") > Some(0));
                priced.for_each(|item| note("items", &item.id, Role::Sells, None))
            }
            _ => {}
        }
    }
}
