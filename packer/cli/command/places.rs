//! `where`.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_analysis::game_file::is_pack;
use modpacker_analysis::{Analysis, Error, Kind, Place, Purpose, Use, config, game_in};
use modpacker_build::render::{path_from_here, printable};
use modpacker_core::schema::{Role, Schema};
use modpacker_core::{Spelling, plural, shown};
use modpacker_diff::title;
use modpacker_pipeline::{DiskVfs, is_in_zip, open_workspace};
use serde::Serialize;

use super::args::{PlainFormat, Where};
use super::reading::{ReadMod, read};
use super::status::Failure;
use super::terminal::{STRONG, Terminal, WARN};

const DOUBTS_SHOWN: usize = 10;

/// The line that `--format json` prints.
#[derive(Serialize)]
struct Answer<'a> {
    kind: &'a str,
    id: Option<&'a str>,
    name: Option<String>,
    uses: Vec<Shown<'a>>,
    computed: Vec<Shown<'a>>,
    possible: Vec<Shown<'a>>,
    #[serde(flatten)]
    list: Option<List<'a>>,
}

#[derive(Serialize)]
struct List<'a> {
    ids: Vec<&'a str>,
    names: BTreeMap<&'a str, String>,
    free: Vec<[i64; 2]>,
}

#[derive(Serialize)]
struct Shown<'a> {
    role: Role,
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    how: &'static str,
    owner: Option<Owner<'a>>,
    /// The line, unless the use is in a file as a whole.
    #[serde(skip)]
    text: Option<String>,
}

#[derive(Serialize)]
struct Owner<'a> {
    table: &'a str,
    id: &'a str,
    name: Option<String>,
}

pub(super) fn run(args: &Where, terminal: &Terminal) -> Result<(), Failure> {
    let (typed, ReadMod { analysis, game, .. }) = &id_and_mod(args, terminal)?;
    let schema = game.schema();
    let kind = Kind::named(&args.kind, schema)?;
    let id = typed.map(|typed| analysis.identify(kind, typed)).transpose()?;
    let id = id.as_deref();

    let name = |id: &str| analysis.display_name(analysis.definition(kind, id)?);
    let all_shown = |uses: Vec<Use>| uses.iter().map(|used| Shown::of(used, analysis)).collect();
    let list = || {
        let typed = analysis.as_typed(kind);
        let ids: Vec<_> =
            analysis.ids(kind).into_iter().map(|id| typed.get(id).copied().unwrap_or(id)).collect();
        let names = ids.iter().filter_map(|id| Some((*id, name(id)?))).collect();
        let free =
            analysis.free_ranges(kind).into_iter().map(|range| [*range.start(), *range.end()]);
        List { ids, names, free: free.collect() }
    };
    let possible = id.map(|id| analysis.possible_uses(kind, id)).transpose()?.unwrap_or_default();
    let answer = Answer {
        kind: kind.name,
        id,
        name: id.and_then(name),
        uses: all_shown(id.map(|id| analysis.uses(kind, id)).unwrap_or_default()),
        computed: all_shown(analysis.computed_uses(kind, id)),
        possible: possible.into_iter().map(Shown::possible).collect(),
        list: id.is_none().then(list),
    };
    match args.format {
        PlainFormat::Json => terminal.json(&answer),
        PlainFormat::Human => {
            Printer { schema, folder: &analysis.summary.folder, terminal }.answer(&answer, kind)
        }
    }
    Ok(())
}

/// A lone word after the kind may be an id or a mod. Inside a mod, a folder may have the name of an id.
fn id_and_mod<'a>(
    args: &'a Where,
    terminal: &Terminal,
) -> Result<(Option<&'a str>, ReadMod), Error> {
    let options = args.reading.options(Purpose::Query);
    let read = |id, folder: &Path| Ok((id, read(folder, &options, terminal)?));
    let (typed, here) = (args.id.as_deref().filter(|id| *id != "*"), Path::new("."));
    let (Some(word), None) = (typed, &args.folder) else {
        return read(typed, args.folder.as_deref().unwrap_or(here));
    };

    let path = Path::new(word);
    let is_release = is_in_zip(path) || is_pack(&DiskVfs, path);
    if is_release || path.is_dir() && config::find(&DiskVfs, path).is_some() {
        return read(None, path);
    }

    let is_in_mod = config::has_mod_config(&DiskVfs, &options.games, here);
    let may_be_path = path.is_dir() || word.contains(std::path::is_separator);
    if !may_be_path || is_in_mod && !path.starts_with("..") && path.is_relative() {
        return read(typed, here);
    }

    let looks_like_mod = || matches!(game_in(&DiskVfs, &options.games, path), Ok(Some(_)));
    if let Ok(current) = open_workspace(here, &options).and_then(|it| ReadMod::of(it, terminal))
        && let Ok(kind) = Kind::named(&args.kind, current.game.schema())
        && (current.analysis.identify(kind, word).is_ok() || !looks_like_mod())
    {
        current.warn_of_errors(terminal);
        return Ok((typed, current));
    }
    read(None, path)
}

impl<'a> Shown<'a> {
    fn of(used: &Use, analysis: &'a Analysis) -> Self {
        let owner = used.owner.map(|owner| {
            let record = &analysis.records()[owner];
            Owner { table: record.table, id: &record.id, name: analysis.display_name(owner) }
        });
        let how = match used.spelling {
            Spelling::Written => "written",
            Spelling::Indirect | Spelling::Derived => "indirect",
            Spelling::Binary => "binary",
            Spelling::Computed => "computed",
            Spelling::Range(..) | Spelling::Among(_) => "range",
        };
        Self { role: used.role, how, owner, ..Self::possible(analysis.place(used.span)) }
    }

    fn possible(at: Place) -> Self {
        let text =
            at.excerpt.map(|excerpt| excerpt.text.split_whitespace().collect::<Vec<_>>().join(" "));
        Self {
            role: Role::Mentions,
            path: at.path,
            line: at.line,
            column: at.column,
            end_line: at.end.0,
            end_column: at.end.1,
            how: "possible",
            owner: None,
            text,
        }
    }
}

struct Printer<'a> {
    schema: &'a Schema,
    folder: &'a Path,
    terminal: &'a Terminal,
}

impl Printer<'_> {
    fn answer(&self, answer: &Answer, kind: Kind) {
        let terminal = self.terminal;
        if let Some(list) = &answer.list {
            self.list(list, kind);
        }
        if let Some(id) = answer.id {
            terminal.line(format_args!(
                "{STRONG}{}{STRONG:#}",
                printable(&title(kind.noun, id, answer.name.as_deref()))
            ));
            let mut uses: Vec<_> = answer.uses.iter().collect();
            uses.sort_by_key(|used| used.role);
            self.uses(&uses);
            if kind.table.is_some() && uses.iter().all(|used| used.role != Role::Defines) {
                terminal.line("\nThe mod has no record for it.");
            }
            if uses.iter().all(|used| used.role == Role::Defines) && answer.possible.is_empty() {
                terminal.line("\nNothing in the mod uses it directly.");
            }
        }
        self.doubts("Scripts also compute such ids when they run", &answer.computed);
        self.doubts(
            "Possible uses: the same word stands where nothing checks it",
            &answer.possible,
        );
    }

    fn doubts(&self, heading: &str, uses: &[Shown]) {
        if uses.is_empty() {
            return;
        }

        let places = plural(uses.len(), "place");
        self.terminal.line(format_args!("\n{WARN}{heading}{WARN:#}, in {places}:"));
        self.uses(&Vec::from_iter(uses.iter().take(DOUBTS_SHOWN)));
        if uses.len() > DOUBTS_SHOWN {
            self.terminal.line("  … `--format json` lists them all");
        }
    }

    fn uses(&self, uses: &[&Shown]) {
        let place = |used: &Shown| {
            let line = used.text.as_ref().map(|_| format!(":{}", used.line));
            path_from_here(self.folder, &used.path) + &line.unwrap_or_default()
        };
        let width = uses.iter().map(|used| place(used).chars().count()).max().unwrap_or(0);
        let mut previous = String::new();
        for used in uses {
            let is_own_definition = used.role == Role::Defines && used.how == "written";
            let owner = if is_own_definition { None } else { used.owner.as_ref() };
            let owner =
                owner.map(|it| title(self.schema.noun(it.table), it.id, it.name.as_deref()));
            let about: Vec<_> = owner
                .into_iter()
                .chain(used.text.as_deref().map(|text| shown(text).into()))
                .collect();
            let how = if used.how == "range" { " (by a range)" } else { "" };
            let line = format!(
                "  {:8}  {:width$}  {}{how}",
                used.role.as_str(),
                place(used),
                about.join(": ")
            );
            if line != previous {
                self.terminal.line(printable(line.trim_end()));
            }
            previous = line;
        }
    }

    fn list(&self, list: &List, kind: Kind) {
        let width = list.ids.iter().map(|id| id.chars().count()).max().unwrap_or(0);
        for id in &list.ids {
            let name = list.names.get(id).map(|name| shown(name)).unwrap_or_default();
            self.terminal.line(printable(format!("{id:width$}  {name}").trim_end()));
        }
        let count = match kind.table {
            Some((table, _)) => self.schema.counted(table, list.ids.len()),
            None => plural(list.ids.len(), kind.noun),
        };
        self.terminal.status(STRONG, "In use", count);
        if kind.limits().is_some() {
            let range = |[first, last]: &[i64; 2]| {
                if first == last { first.to_string() } else { format!("{first}-{last}") }
            };
            let free: Vec<_> = list.free.iter().map(range).collect();
            let free = if free.is_empty() { "none".into() } else { free.join(", ") };
            self.terminal.line(format_args!("{STRONG}{:>12}{STRONG:#} {free}", "Free"));
        }
    }
}
