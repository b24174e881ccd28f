//! A mod that has been read, as one side of a diff.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use modpacker_analysis::layout::Contents;
use modpacker_analysis::{Analysis, Shipped};
use modpacker_core::schema::Role;
use modpacker_format::internal::LayerExt;

use crate::release::{Release, Scripts};

/// A mod that ships `files`.
pub fn release_of(analysis: &Arc<Analysis>, files: &[Shipped]) -> Release {
    let contents = Contents::of(analysis, files);
    let (manifest, links) = (contents.entries.to_manifest(), contents.links());
    let [of_scripts, of_tables, of_layers] = [(); 3].map(|()| analysis.clone());
    let loads_packs = analysis.summary.schema().is_some_and(|it| it.settings.loads_any_file);
    let table = move |table: &str| {
        let records = of_tables.packed(table).iter();
        records.map(|record| (record.id.to_string(), record.fields().into())).collect()
    };
    Release {
        records: Some(manifest.records.keys().map(|name| (name.clone(), table(name))).collect()),
        manifest,
        game: analysis.summary.game.clone(),
        links,
        scripts: Arc::new(Sources(LazyLock::new(move || Some(of_scripts)))),
        needs: if loads_packs { Some(analysis.summary.needs()) } else { None },
        layers: Arc::new(move || {
            [of_layers.layers_below(), of_layers.layer().ok().as_slice()].concat()
        }),
        missing: None,
        encoding: analysis.summary.config.encoding,
        lacks_config: false,
        read_again: Arc::new(|| None),
        large_table: Arc::new(move |name| Some(table(name))),
    }
}

/// The game that a mod of a game file is laid on. A diff from it gives what the mod changes there.
pub fn game_of(analysis: &Analysis) -> Option<Release> {
    let game = analysis.layers_below().first()?.clone();
    if game.name().is_empty() || !analysis.summary.needs().changes {
        return None;
    }

    let (manifest, for_tables) = (game.pack().manifest(), game.clone());
    let table = move |name: &str| Some(for_tables.pack().records(name).ok()?.into_iter().collect());
    Some(Release {
        records: Some(BTreeMap::new()),
        large_table: Arc::new(table),
        needs: Some(game.needs().clone()),
        layers: Arc::new(move || vec![game.clone()]),
        ..Release::of_manifest(manifest, analysis.summary.game.clone())
    })
}

/// A mod's text, which is read when it is first needed.
pub(crate) struct Sources<F>(pub LazyLock<Option<Arc<Analysis>>, F>);

impl<F: FnOnce() -> Option<Arc<Analysis>> + Send> Scripts for Sources<F> {
    fn lines(&self, table: &str, id: &str) -> Option<Vec<(String, &str)>> {
        let analysis = self.0.as_ref()?;
        Some(analysis.script_with_files(analysis.find(table, id)?))
    }

    fn includers(&self, path: &str) -> Vec<&str> {
        let Some(analysis) = &*self.0 else { return Vec::new() };
        let includes =
            analysis.occurrences().filter(|it| it.role == Role::Includes && it.name == path);
        includes.map(|include| analysis.file(include.span.file).path.as_str()).collect()
    }
}
