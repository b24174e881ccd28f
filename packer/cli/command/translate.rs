//! `translate`.

use modpacker_analysis::{Purpose, Translation, plan_translation};
use modpacker_build::render::path_from_here;
use modpacker_core::{PSEUDO, plural};
use modpacker_pipeline::open_workspace;

use super::args::Translate;
use super::findings;
use super::fix::source_writer;
use super::next::mod_args;
use super::progress::Progress;
use super::reading::warn_of_errors;
use super::status::{Failure, Status};
use super::summary::translated;
use super::terminal::{GOOD, Terminal};

pub(super) fn run(args: &Translate, terminal: &Terminal) -> Result<(), Failure> {
    let mut workspace = open_workspace(&args.folder, &args.reading.options(Purpose::Check))?;
    let (unread, progress) = (workspace.unread(), Progress::new(terminal.quiet));
    let writer = source_writer(&unread, &progress, terminal)?;

    let translation = match plan_translation(&mut workspace, &args.language, args.all, &progress)? {
        Ok(translation) => translation,
        Err(faults) => {
            faults.iter().for_each(|finding| findings::print(finding, &unread.folder, terminal));
            let why =
                "the PO file is left as it is, so that nothing in it is lost: correct it first";
            return Err(Failure(Status::Refused, why.into()));
        }
    };
    let Translation { update, edited, created, errors } = &translation;
    warn_of_errors(*errors, terminal);

    let path = path_from_here(&unread.folder, &update.path);
    if edited.is_none() && created.is_none() {
        terminal.status(GOOD, "Unchanged", &path);
    } else {
        writer.add(edited.as_slice(), created.as_slice())?;
        let counts =
            [(update.added, "new"), (update.changed, "changed"), (update.removed, "removed")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts =
            Vec::from_iter(counts.map(|(count, what)| plural(count, &format!("{what} text"))));
        let counts = if counts.is_empty() { "places and notes".into() } else { counts.join(", ") };
        let verb = if created.is_some() { "Wrote" } else { "Updated" };
        terminal.status(GOOD, verb, format_args!("{path}: {counts}"));
    }

    terminal.status(GOOD, "Translated", translated(&args.language, update.progress));
    let check = format!("modpacker check{}", mod_args(&args.folder, &args.reading));
    if update.progress.translated < update.progress.total() && args.language != PSEUDO {
        terminal.next(format_args!("fill it in, for example with Poedit, and run `{check}`"));
    } else {
        terminal.next(check);
    }
    Ok(())
}
