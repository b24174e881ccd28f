//! `add`.

use modpacker_analysis::{Place, Purpose, plan_addition};
use modpacker_build::render::{path_from_here, printable};
use modpacker_core::Source;
use modpacker_diff::line_diff;
use modpacker_pipeline::open_workspace;

use super::args::Add;
use super::fix::source_writer;
use super::progress::Progress;
use super::reading::{ReadMod, analyze};
use super::status::Failure;
use super::terminal::{GOOD, Terminal, WARN};

pub(super) fn run(args: &Add, terminal: &Terminal) -> Result<(), Failure> {
    let workspace = open_workspace(&args.folder, &args.reading.options(Purpose::Edit))?;
    let progress = Progress::new(terminal.quiet);
    let mut writer = None;
    if !args.dry_run {
        writer = Some(source_writer(&workspace.unread(), &progress, terminal)?);
    }

    let ReadMod { mut workspace, analysis, .. } = analyze(workspace, terminal)?;
    let added = plan_addition(&mut workspace, &analysis, &args.kind, &args.what)?;
    let from_here = |path: &str| path_from_here(&analysis.summary.folder, path);
    match writer {
        _ if added.records.is_empty() => {}
        Some(writer) => writer.add(&added.edited, &added.created)?,
        None => {
            for edited in &added.edited {
                terminal.edit(edited, &from_here(&edited.path));
            }
            for created in &added.created {
                let text = Source::decode(&created.bytes).text;
                let diff = line_diff::unified("", &text, &from_here(&created.path));
                diff.lines().chain([""]).for_each(|line| terminal.line(printable(line)));
            }
        }
    }

    let place = |at: &Place| format!("{}:{}", from_here(&at.path), at.line);
    let verb = if args.dry_run { "Would add" } else { "Added" };
    for (name, at) in &added.records {
        terminal.status(GOOD, verb, format_args!("{name} ({})", place(at)));
    }
    for remark in &added.remarks {
        terminal.status(WARN, "Passed over", remark);
    }
    if added.records.is_empty() {
        terminal.status(GOOD, "Unchanged", format_args!("nothing in `{}` is new", args.what));
    }
    if !added.to_fill.is_empty() {
        terminal.status(WARN, "Fill in", added.to_fill.join(", "));
    }
    for finding in &added.findings {
        let (severity, rule) = (finding.severity.as_str(), finding.rule.name);
        let text = format!("{}: {severity}[{rule}]: {}", place(&finding.at), finding.message);
        terminal.status(WARN, "Left to do", text);
    }
    if !added.records.is_empty() {
        super::next::after_edit(&args.folder, &args.reading, args.dry_run, terminal);
    }
    Ok(())
}
