//! A mod that stands one folder deeper than the one that was named, as after Windows' "Extract all".

use modpacker_core::schema::{Schema, Severity};
use modpacker_core::{Game, fold, is_for_people};

use crate::file_cache::FileCache;
use crate::junk::{CONFIG, ICON};
use crate::recognise::Recogniser;
use crate::rules::NESTED_MOD;
use crate::scan::Scan;
use crate::{Finding, Place};

/// Parts of the names that people give to a folder within a mod.
const PARTS: &str = "data|src|source|content|asset|script|text|file|table|art|lib|main|common|base|core|xml|json|txt|quest|level|map|mod";

/// The folders that all of a mod stands in, from the outermost, each with its closing `/`.
pub(crate) struct Nesting(Vec<String>);

impl Nesting {
    /// A README, or the zip that it came in, may stand beside such a folder.
    pub(crate) fn of(scan: &Scan) -> Self {
        let mut folders: Vec<String> = Vec::new();
        loop {
            let above = folders.last().map_or("", String::as_str);
            let inside = scan.files.iter().filter_map(|file| file.path.strip_prefix(above));
            let is_loose = |path: &&str| {
                !path.contains('/') && (is_for_people(path) || fold(path).ends_with(".zip"))
            };
            let paths = inside.filter(|path| !is_loose(path));
            let mut names = paths.map(|path| path.split_once('/').map(|(name, _)| name));

            match names.next().flatten() {
                Some(first) if names.all(|name| name == Some(first)) => {
                    folders.push(format!("{above}{first}/"))
                }
                _ => return Self(folders),
            }
        }
    }

    /// The finding, if the inner folder is certain to be the mod: it has a config, or only there
    /// do the files make sense. `game` is what the outer folder was taken for.
    pub(crate) fn by_layout(
        &self,
        scan: &Scan,
        game: Option<&dyn Game>,
        recogniser: Recogniser,
    ) -> Option<Finding> {
        let has_config = |folder: &str| {
            scan.left_out.iter().any(|left| left.path.strip_prefix(folder) == Some(CONFIG))
        };
        let is_mod = |folder: &&String| {
            has_config(folder)
                || game.is_none()
                    && recogniser.game(&scan.files, folder, &mut FileCache::default()).is_some()
        };
        self.0.iter().rev().find(is_mod).map(|folder| finding(folder))
    }

    /// The finding, if a path that leads nowhere would lead to a file from the inner folder.
    pub(crate) fn by_paths(
        &self,
        scan_paths: &dyn Fn(&str) -> bool,
        findings: &[std::sync::Arc<Finding>],
    ) -> Option<Finding> {
        let lacking = || findings.iter().filter_map(|finding| finding.lacks.as_deref());
        let explains = |folder: &&String| {
            let found = lacking().filter(|path| scan_paths(&format!("{folder}{path}"))).count();
            found * 2 > lacking().count()
        };
        self.0.iter().find(explains).map(|folder| finding(folder))
    }

    /// The milder finding, where only the names speak for it. `outer` is that of the named folder.
    pub(crate) fn by_names(
        &self,
        outer: &str,
        paths: &dyn Fn(&str) -> bool,
        game: &dyn Game,
    ) -> Option<Finding> {
        let folder = self.0.first()?;
        let (outer, inner) = (fold(outer), fold(folder.trim_end_matches('/')));
        let has_same_name = outer
            .strip_prefix(&inner)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '_', ' ']));
        let severity = if has_same_name || paths(&format!("{folder}{ICON}")) {
            Severity::Warning
        } else if !is_part_of_a_mod(&inner, game.schema()) && folder.starts_with(char::is_uppercase)
        {
            Severity::Note
        } else {
            return None;
        };
        let help = format!("if this layout is intended, put an empty {CONFIG} here");
        Some(finding(folder).severity(severity).help(help))
    }
}

/// Whether `name`, in lower case, is one that people give to a folder within a mod.
pub(crate) fn is_part_of_a_mod(name: &str, schema: &Schema) -> bool {
    let nouns = schema.tables.values().map(|table| table.noun.as_str());
    let kinds = schema.settings.file_kinds.iter().map(String::as_str);
    let mut parts = nouns.chain(kinds).chain(PARTS.split('|'));
    parts.any(|part| name.starts_with(part) && name.len() <= part.len() + 2)
}

fn finding(folder: &str) -> Finding {
    let folder = folder.trim_end_matches('/');
    NESTED_MOD
        .at(Place::file(folder), format!("the whole mod is one folder deeper, in `{folder}`"))
        .help(format!("give `{folder}` as the mod, or move its contents up here; Windows' \"Extract all\" adds such a folder"))
}
