//! Joins what the probes found of a mod's folder with what its game found in the files.

use std::collections::HashSet;
use std::sync::Arc;

use modpacker_core::fold;
use modpacker_format::internal::parent_folders;

use crate::compile::Model;
use crate::nested::Nesting;
use crate::outline::Outline;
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
    pub(crate) fn judge(
        self,
        outline: &Outline,
        model: Option<&Model>,
        version: Option<&str>,
    ) -> Result<Arc<Summary>, Error> {
        let Self { mut summary, findings: mut of_folder, nesting } = self;
        for (position, kind) in &outline.read_as {
            summary.files[*position].read_as = Some(kind.clone());
        }
        summary.keep_back(outline);
        of_folder.extend(executables::lost_modes(&summary));
        summary.tables.clone_from(&outline.tables);
        summary.languages.clone_from(&outline.languages);
        summary.zip_without_folder = outline.zip_without_folder;

        let mut findings = at_their_cause(of_folder, &outline.findings);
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
        findings.extend(identity::settle(&mut summary, outline, version).into_iter().map(Arc::new));
        findings.extend(exports::add(&mut summary, model)?.into_iter().map(Arc::new));
        findings.extend(space::over_budget(&summary).map(Arc::new));
        summary.verdict.report(findings);
        Ok(Arc::new(summary))
    }
}

/// Joins the findings about the folder with the game's, so that one absent file gives one of them.
fn at_their_cause(mut of_folder: Vec<Finding>, of_game: &[Arc<Finding>]) -> Vec<Arc<Finding>> {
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
