//! Works out what `translate` writes.

use modpacker_core::schema::Severity;
use modpacker_core::{Compiled, Context};
use modpacker_lang::Update;

use crate::check_output::CheckOutput;
use crate::compile::{Compilation, with_context};
use crate::translations::{refuse_game_without_texts, with_project};
use crate::{Created, Edited, Error, Finding, Place, Progress, Purpose, Summary, Vfs, Workspace};

/// What `translate` is to write. The file is either `edited` or `created`, or else stays as it is.
pub struct Translation {
    pub update: Update,
    pub edited: Option<Edited>,
    pub created: Option<Created>,
    /// How many the mod has. They may hide some of its texts.
    pub errors: usize,
}

/// What `lang/LANG.po` is to be. With `all`, it lists every text of what the mod builds on too. The inner error is what keeps
/// the present file from being read.
pub fn plan_translation(
    workspace: &mut Workspace,
    language: &str,
    all: bool,
    progress: &dyn Progress,
) -> Result<Result<Translation, Vec<Finding>>, Error> {
    let probed = workspace.probe_files(progress)?;
    let summary = &probed.summary;
    let (Some(game), Some(dependencies)) = (&summary.game, &summary.dependencies) else {
        return Err(probed.finish(&CheckOutput::default(), None, None)?.not_a_mod());
    };
    refuse_game_without_texts(&**game)?;

    let plan = |context: &Context, of_config: Vec<Finding>| {
        let context = &Context { wants_texts: true, ..*context };
        let Compiled { texts, findings, name, .. } = game.compile(context);
        let severities = findings.iter().map(|it| it.severity);
        let severities =
            severities.chain(of_config.iter().chain(&probed.findings).map(|it| it.severity));
        let errors = severities.filter(|severity| *severity == Severity::Error).count();
        if texts.all.is_empty() {
            let hint = if errors > 0 { ": `modpacker check` shows its errors" } else { "" };
            return Err(Error::Input(format!(
                "`{}` has no texts to translate{hint}",
                summary.folder.display()
            )));
        }

        let name = summary.config.name.clone().map(|it| it.value).or(name.map(|it| it.0));
        let update = with_project((context, &texts), &**game, &summary.config, |target| {
            modpacker_lang::update(target, language, name.as_ref().unwrap_or(&summary.name), all)
        });
        match update {
            Ok(update) => with_file(update, errors, summary, workspace.vfs()).map(Ok),
            Err(faults) => {
                let place = |at| Place::in_folder(at, context.folder);
                Ok(Err(faults.into_iter().map(|finding| finding.map(place)).collect()))
            }
        }
    };
    with_context(dependencies.records(), Compilation::of(summary, Purpose::Check), plan)?.0
}

fn with_file(
    mut update: Update,
    errors: usize,
    summary: &Summary,
    vfs: &dyn Vfs,
) -> Result<Translation, Error> {
    let (path, mut edited, mut created) = (update.path.clone(), None, None);
    match (update.bytes.take(), summary.file(&path)) {
        (None, _) => {}
        (Some(bytes), Some(file)) => {
            edited = Some(Edited::holding(file.read()?, &file.source, &path).with(bytes));
        }
        (Some(bytes), None) => {
            let (folder, name) = path.split_once('/').expect("it is in the folder of languages");
            let folder =
                vfs.in_any_case(&summary.root, folder).unwrap_or(summary.root.join(folder));
            if vfs.in_any_case(&folder, name).is_some() {
                return Err(Error::Input(format!(
                    "`{path}` exists, and is left out of the mod: take it out of `exclude` in modpacker.toml"
                )));
            }
            created = Some(Created { path: path.clone(), source: folder.join(name), bytes });
        }
    }
    Ok(Translation { update, edited, created, errors })
}
