//! `rename`.

use modpacker_analysis::{
    Companion, Kind, Options, Place, Purpose, Renaming, plan_in_game_file, plan_rename,
};
use modpacker_build::render::{path_from_here, printable};
use modpacker_core::plural;
use modpacker_core::schema::Schema;
use modpacker_pipeline::open_workspace;

use super::args::Rename;
use super::fix::source_writer;
use super::progress::Progress;
use super::reading::{ReadMod, analyze};
use super::status::Failure;
use super::terminal::{GOOD, Terminal, WARN};

pub(super) fn run(args: &Rename, terminal: &Terminal) -> Result<(), Failure> {
    let options = Options { ignore_baseline: true, ..args.reading.options(Purpose::Edit) };
    let workspace = open_workspace(&args.folder, &options)?;
    let progress = Progress::new(terminal.quiet);
    let mut writer = None;
    if !args.dry_run {
        writer = Some(source_writer(&workspace.unread(), &progress, terminal)?);
    }

    let ReadMod { mut workspace, analysis, game } = analyze(workspace, terminal)?;
    let kind = Kind::named(&args.kind, game.schema());
    let (noun, rename) = match (in_game_file(args, game.schema(), kind.is_ok()), kind) {
        (Some(what), _) => (
            &*args.kind,
            plan_in_game_file(&mut workspace, &analysis, what, &args.new, args.force)?,
        ),
        (None, kind) => {
            let kind = kind?;
            (
                kind.noun,
                plan_rename(&mut workspace, &analysis, kind, &args.old, &args.new, args.force)?,
            )
        }
    };
    if let Some(writer) = writer {
        writer.write(&rename.edited, rename.moved.as_ref())?;
    }

    let from_here = |path: &str| path_from_here(&analysis.summary.folder, path);
    for edited in &rename.edited {
        if args.dry_run {
            terminal.edit(edited, &from_here(&edited.path));
        } else {
            terminal.status(
                GOOD,
                "Changed",
                format_args!("{} ({})", from_here(&edited.path), plural(edited.count, "place")),
            );
        }
    }
    if let Some((from, to)) = &rename.moved_in_mod
        && *from != rename.old
    {
        let verb = if args.dry_run { "Would move" } else { "Moved" };
        terminal.status(GOOD, verb, format_args!("{} to {}", from_here(from), from_here(to)));
    }
    let unchanged = |verb: &str, at: &Place, why: &str| {
        let line = at.excerpt.as_ref().map(|_| format!(":{}", at.line)).unwrap_or_default();
        let line = at
            .cell
            .iter()
            .fold(line, |line, cell| format!("{line} ({})", printable(&cell.to_string())));
        terminal.line(format_args!(
            "{WARN}{verb:>12}{WARN:#} {}{line}: {}",
            from_here(&at.path),
            printable(why)
        ));
    };
    for (at, why) in &rename.left {
        unchanged("Unchanged", at, why);
    }
    for at in &rename.computed {
        let text = at.excerpt.as_ref().map_or("", |excerpt| &excerpt.text[excerpt.marked.clone()]);
        unchanged(
            "Computed",
            at,
            &format!("`{text}` is computed when the script runs, and may give the old name"),
        );
    }
    for at in &rename.possible {
        unchanged(
            "Possible use",
            at,
            &format!("`{}` stands here too, where nothing checks it", rename.old),
        );
    }
    for at in &rename.adopted {
        let why = format!("`{}` stands here already, and now means this {noun}", rename.new);
        unchanged("Now found", at, &why);
    }
    if rename.is_saved {
        terminal.warn(&format!(
            "saved games may hold the {noun} `{}`, and the rename does not change them",
            rename.old
        ));
    }
    let verb = if args.dry_run { "Would rename" } else { "Renamed" };
    for Companion { noun, old, new } in &rename.companions {
        let why = "since the game finds it by that name";
        terminal.status(GOOD, verb, format_args!("{noun} {old} to {new}, {why}"));
    }

    let is_own_name = rename.moved_in_mod.as_ref().is_some_and(|(from, _)| *from != rename.old);
    let edits: usize = rename.edited.iter().map(|edited| edited.count).sum();
    let places = plural(edits + usize::from(is_own_name), "place");
    terminal.status(
        GOOD,
        verb,
        format_args!("{noun} {} to {}, in {places}", rename.old, rename.new),
    );
    super::next::after_edit(&args.folder, &args.reading, args.dry_run, terminal);
    Ok(())
}

/// `None` unless the kind is a part of a game file. A table may be called `field` too, which `is_table` tells.
fn in_game_file<'a>(args: &'a Rename, schema: &Schema, is_table: bool) -> Option<Renaming<'a>> {
    schema.game_file.as_ref()?;
    let starts_with_table =
        args.old.split('.').next().is_some_and(|it| schema.tables.contains_key(it));
    match args.kind.as_str() {
        _ if is_table && !starts_with_table => None,
        "table" => Some(Renaming::Table(&args.old)),
        "field" | "choice" | "variant" => Some(Renaming::Path(&args.old)),
        _ => None,
    }
}
