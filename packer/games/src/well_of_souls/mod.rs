//! Well of Souls and ReBreather. A world is `quest.txt` with all that it includes, a few INI
//! files, and the map editor's binary files.

mod adding;
mod art;
mod binary;
mod cells;
mod codes;
mod columns;
mod compared_names;
mod dynamic;
mod editing;
mod files;
mod genders;
mod identity;
mod include;
mod ini;
mod levels;
mod line;
mod map_file;
mod maps;
mod part;
mod prose;
mod reader;
mod rows;
mod rules;
mod scalars;
mod script;
mod script_file;
mod sections;
mod settings;
mod syntax;
mod texts;
mod unread;
mod world;

use modpacker_core::rules::MISSING_FILE;
use modpacker_core::{Finding, Reading};
use modpacker_script::flow::Program;

use self::line::ScriptLine;
use self::world::World;
use crate::aliases::Context;
use crate::built_in::{BuiltIn, Read};

pub(crate) static GAME: BuiltIn = BuiltIn {
    rules: rules::ALL,
    recognise,
    read: Read::WithScripts(read, &script::WorldRuntime),
    read_part: Some(part::read),
    mark: editing::mark,
    adding: Some(adding::ADDING),
    text_syntax: Some(texts::SYNTAX),
    schema: &modpacker_schemas::WELL_OF_SOULS,
};

fn recognise(path: &str, head: &str) -> u32 {
    let mut lines = head.lines().map(str::trim);
    let opens = |line: &str| line.strip_prefix('+').is_some_and(sections::is_name);
    if path.eq_ignore_ascii_case("world.ini") {
        if lines.any(|line| line.eq_ignore_ascii_case("[world]")) { 1000 } else { 10 }
    } else if path.eq_ignore_ascii_case("quest.txt") {
        let ours = lines.any(|line| opens(line) || script_file::is_directive(line));
        if ours { 1000 } else { 1 }
    } else {
        0
    }
}

fn read(context: &Context) -> (Reading, Program) {
    let mut world = World::new(context);
    identity::read(&mut world);
    let Some(quest) = context.folder.find("quest.txt") else {
        let at = context.folder.find("world.ini").or(context.folder.files().next().map(|it| it.0));
        if let Some(file) = at {
            let finding = MISSING_FILE
                .at(file.whole(), "the world has no `quest.txt`")
                .help("the game reads every table and scene from it");
            world.report(Finding { lacks: Some("quest.txt".into()), ..finding });
        }
        files::account_for_the_rest(&mut world, false);
        return (world.reading, Program::default());
    };
    let script_files = script_file::load(quest, &mut world);
    let Some(lines) = include::expand(quest, &script_files, &mut world) else {
        files::account_for_the_rest(&mut world, false);
        return (world.reading, Program::default());
    };
    let (scenes, tables): (Vec<_>, Vec<_>) =
        sections::split(&lines, &mut world).into_iter().partition(|(name, _)| *name == "scenes");
    drop(lines);
    let scenes = scenes.first().map_or(&[][..], |(_, lines)| lines);
    let included_again = world.reading.included_again.clone();
    let (scenes, ()) = rayon::join(
        || script::read(scenes, &included_again, context),
        || read_tables(tables, &mut world),
    );
    let program = script::join(scenes, &included_again, &mut world, read_the_rest);
    (world.reading, program)
}

/// All that builds on the tables and the script.
fn read_the_rest(world: &mut World) {
    genders::read(world);
    settings::read_config(world);
    settings::read_missions(world);
    settings::read_music(world);
    maps::read(world);
    compared_names::keep_untranslated(world);

    rows::check_elements(world);
    levels::check_class_uses(world);
    rows::check_monster_ranges(world);
    files::report_absent(world);
    files::account_for_the_rest(world, true);
}

fn read_tables(sections: Vec<(&'static str, Vec<ScriptLine>)>, world: &mut World) {
    for (table, lines) in sections {
        match table {
            "credits" => prose::read_credits(&lines, world),
            "story" => prose::read_story(&lines, world),
            "levels" => levels::read(&lines, world),
            _ => {
                for line in rows::at_most_twice(&lines) {
                    let record = rows::read(table, line, world);
                    world.reading.records.extend(record);
                }
            }
        }
    }
}
