//! `check --fix`, `--write-known` and `--write-baseline`, which change the mod before it is checked.

use std::collections::HashSet;
use std::sync::Arc;

use modpacker_analysis::{
    Checked, Created, Edited, Error, Options, Purpose, Silent, Summary, Workspace, fixes,
};
use modpacker_build::render::{path_from_here, printable};
use modpacker_core::schema::Severity;
use modpacker_core::{plural, shown, slashed};
use modpacker_pipeline::{self as pipeline, DiskVfs, SourceWriter};
use modpacker_script::flow::rules::OF_PLAYTEST;

use super::args::{Check, Fixing};
use super::progress::Progress;
use super::terminal::{GOOD, STRONG, Terminal};

struct Fixer<'a> {
    args: &'a Check,
    options: Options,
    is_dry_run: bool,
    progress: Progress,
    terminal: &'a Terminal,
}

pub(super) fn run(fixing: &Fixing, args: &Check, terminal: &Terminal) -> Result<(), Error> {
    let fixer = Fixer {
        args,
        options: Options { ignore_baseline: true, ..args.reading.options(Purpose::Check) },
        is_dry_run: fixing.dry_run,
        progress: Progress::new(terminal.quiet),
        terminal,
    };

    if fixing.fix {
        fixer.fix()?;
    }
    if fixing.write_known {
        fixer.write_known()?;
    }
    if fixing.write_baseline {
        fixer.write_baseline()?;
    }
    Ok(())
}

impl Fixer<'_> {
    /// The check that follows reports a mod that cannot be read.
    fn mods(&self) -> impl Iterator<Item = Checked> {
        let outcomes = pipeline::run(&self.args.mods, &self.options, None, &Silent);
        let checked = outcomes.into_iter().flatten().map(|outcome| outcome.checked);
        checked.filter(|checked| checked.summary.game.is_some())
    }

    /// The mod is read again, since it may have changed before it was locked.
    fn open(&self, summary: &Summary) -> Result<(Workspace, Option<SourceWriter<'_>>), Error> {
        let mut writer = None;
        if !self.is_dry_run {
            writer = Some(source_writer(summary, &self.progress, self.terminal)?);
        }
        Ok((Workspace::open(Arc::new(DiskVfs), &summary.folder, self.options.clone())?, writer))
    }

    fn fix(&self) -> Result<(), Error> {
        // Two mods may include one file.
        let mut previewed = HashSet::new();
        for Checked { summary, .. } in self.mods() {
            let (workspace, writer) = self.open(&summary)?;
            let fixed = fixes(workspace)?;
            if let Some(writer) = writer
                && !fixed.is_empty()
            {
                writer.write(&fixed, None)?;
            }

            for file in fixed {
                if !self.is_dry_run || previewed.insert(file.source.clone()) {
                    self.tell("Fixed", &file, &plural(file.count, "fix"), &summary);
                }
            }
        }
        Ok(())
    }

    fn write_known(&self) -> Result<(), Error> {
        for Checked { summary, .. } in self.mods() {
            let (mut workspace, writer) = self.open(&summary)?;
            let summary = workspace.check(&Silent)?.summary;

            if let Some(config) = Edited::known_ids(&DiskVfs, &summary)? {
                match writer {
                    Some(writer) if config.source.exists() => {
                        writer.write(std::slice::from_ref(&config), None)?
                    }
                    Some(writer) => {
                        let (path, source) = (config.path.clone(), config.source.clone());
                        writer.add(&[], &[Created { path, source, bytes: config.after.clone() }])?
                    }
                    None => {}
                }
                let names = plural(config.count, "name");
                self.tell("Wrote", &config, &format!("{names} added to [known]"), &summary);
            }
            self.tell_of_typos(&summary);
        }
        Ok(())
    }

    fn write_baseline(&self) -> Result<(), Error> {
        for checked in self.mods() {
            let file = pipeline::write_baseline(&checked, &OF_PLAYTEST)?;
            let [warnings, notes] = [Severity::Warning, Severity::Note]
                .map(|it| plural(checked.verdict.count(it), it.as_str()));
            if self.args.format.is_for_people() {
                let text = format!("{} ({warnings}, {notes})", slashed(&file));
                self.terminal.status(GOOD, "Wrote", text);
            }
        }
        Ok(())
    }

    /// Says what was done to a file, or shows what would be.
    fn tell(&self, verb: &str, file: &Edited, what: &str, summary: &Summary) {
        if !self.args.format.is_for_people() {
            return;
        }

        let path = path_from_here(&summary.folder, &file.path);
        if self.is_dry_run {
            self.terminal.edit(file, &path);
        } else {
            self.terminal.status(GOOD, verb, format!("{path} ({what})"));
        }
    }

    fn tell_of_typos(&self, summary: &Summary) {
        if !self.args.format.is_for_people() {
            return;
        }

        for finding in &summary.verdict.findings {
            if let (Some((_, id)), Some(meant)) = (finding.unlisted.as_deref(), &finding.meant) {
                let text = format!("`{}`, which may be a typo of `{}`", shown(id), shown(meant));
                self.terminal.status(STRONG, "Skipped", printable(&text));
            }
        }
    }
}

/// Locks the mod, and says so if that took back an earlier run's changes.
pub(super) fn source_writer<'a>(
    summary: &Summary,
    progress: &'a Progress,
    terminal: &Terminal,
) -> Result<SourceWriter<'a>, Error> {
    let writer = SourceWriter::open(&summary.root, progress)?;
    if writer.has_recovered {
        terminal.warn(&format!(
            "an earlier change to `{}` was left unfinished, and was taken back",
            slashed(&summary.folder)
        ));
    }
    Ok(writer)
}
