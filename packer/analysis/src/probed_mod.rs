//! Joins what the probes found of a mod's folder with what its game found in the files.

use std::collections::HashSet;
use std::sync::Arc;

use modpacker_core::fold;
use modpacker_format::internal::parent_folders;

use crate::check_output::CheckOutput;
use crate::compile::Model;
use crate::nested::Nesting;
use crate::rules::CLOUD_PLACEHOLDER;
use crate::{Error, Finding, Summary, executables, exports, identity, space};

/// A mod whose files are probed, and not yet read by its game.
pub(crate) struct ProbedMod {
    pub summary: Summary,
    pub findings: Vec<Finding>,
    /// `None` where a config says that the layout is meant.
    pub nesting: Option<Nesting>,
}

impl ProbedMod {
    /// `version` overrides the mod's own. With `model`, it ships its tables as JSON if it is to.
    pub(crate) fn finish(
        self,
        output: &CheckOutput,
        model: Option<&Model>,
        version: Option<&str>,
    ) -> Result<Arc<Summary>, Error> {
        let Self { mut summary, findings: mut of_folder, nesting } = self;
        for (position, kind) in &output.read_as {
            summary.files[*position].read_as = Some(kind.clone());
        }
        summary.select_shipped(output);
        of_folder.extend(executables::lost_modes(&summary));
        summary.tables.clone_from(&output.tables);
        summary.languages.clone_from(&output.languages);
        summary.zip_without_folder = output.zip_without_folder;

        let mut findings = without_duplicates(of_folder, &output.findings);
        crate::lost_frames::join_cascades(&mut findings, &summary);
        if let Some((nesting, game)) = nesting.zip(summary.game.as_deref()) {
            let ships =
                |path: &str| summary.files.iter().any(|file| file.path.eq_ignore_ascii_case(path));
            match nesting.by_paths(&ships, &findings) {
                Some(nested) => findings = vec![nested.into()],
                None => {
                    findings.extend(nesting.by_names(&summary.name, &ships, game).map(Arc::new))
                }
            }
        }
        findings.extend(identity::resolve(&mut summary, output, version).into_iter().map(Arc::new));
        findings.extend(exports::add(&mut summary, model)?.into_iter().map(Arc::new));
        findings.extend(space::over_budget(&summary).map(Arc::new));
        summary.verdict.report(findings);
        Ok(Arc::new(summary))
    }
}

/// Joins the findings about the folder with the game's, so that one absent file gives one of them.
fn without_duplicates(mut of_folder: Vec<Finding>, of_game: &[Arc<Finding>]) -> Vec<Arc<Finding>> {
    // Where something uses a file that is still in the cloud, that finding says so.
    let lacking: HashSet<_> =
        of_game.iter().filter_map(|it| it.lacks.as_deref().map(fold)).collect();
    of_folder.retain(|it| *it.rule != CLOUD_PLACEHOLDER || !lacking.contains(&fold(&it.at.path)));

    // A file that the scan refused is not also missing.
    let refused: HashSet<_> = of_folder
        .iter()
        .filter(|it| it.at.excerpt.is_none())
        .map(|it| it.at.path.clone())
        .collect();
    let is_refused = |path: &str| parent_folders(path).chain([path]).any(|it| refused.contains(it));
    let of_game =
        of_game.iter().filter(|finding| !finding.lacks.as_deref().is_some_and(is_refused));
    of_folder.into_iter().map(Arc::new).chain(of_game.cloned()).collect()
}
