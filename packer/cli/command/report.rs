//! `report`.

use modpacker_analysis::Purpose;
use modpacker_core::slashed;
use modpacker_pipeline as pipeline;
use modpacker_report::Since;

use super::args::Report;
use super::findings;
use super::progress::Progress;
use super::status::Failure;
use super::terminal::{GOOD, Terminal};

/// Errors in the mod are what the report is for, so they do not fail the command.
pub(super) fn run(args: &Report, terminal: &Terminal) -> Result<(), Failure> {
    let (options, progress) = (args.reading.options(Purpose::Play), Progress::new(terminal.quiet));
    let mut checked = pipeline::open_workspace(&args.folder, &options)?.check(&progress)?;
    pipeline::check_bundle(&mut checked, &Default::default())?;

    let options = args.reading.options(Purpose::Check);
    if args.together {
        let paths = [std::slice::from_ref(&args.folder), &args.others].concat();
        let findings = pipeline::together_with(&paths, &checked.summary.root, &options, &progress)?;
        checked.verdict.report(findings);
    }

    let since = match &args.since {
        Some(old) if pipeline::is_last(old) => {
            let manifest = checked.manifest_to_compare(checked.summary.shipped())?;
            Some(pipeline::open_last(
                &manifest,
                &args.folder,
                args.kept.releases.as_deref(),
                &options,
            )?)
        }
        Some(old) => Some(pipeline::open_older(old, &checked.summary, &options, &progress)?),
        None => None,
    };
    drop(progress);
    let analysis = checked.analysis()?;
    let mut old = since.as_ref().map(|old| (&old.release, old.files()));
    let since = old.as_mut().map(|(release, file)| Since { release, file });
    let site = modpacker_report::draw(&analysis, &checked.verdict, since)?;
    let (names, content) =
        (site.keys().map(String::as_str).collect(), |name: &str| site[name].bytes(name));
    for warning in pipeline::write_site(&names, content, &checked.summary, &args.out)? {
        findings::print(&warning, &checked.summary.folder, terminal);
    }
    let index = args.out.join("index.html");
    terminal.status(GOOD, "Wrote", format_args!("{}; open it in a browser", slashed(&index)));
    Ok(())
}
