//! Scan, read and resolve one mod. Nothing is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use modpacker_format::ModPath;
use modpacker_games::{
    Context, Entry, Folder, Game, LeftOut, Link, Neighbours, Record, fold, plural, shown,
};
use modpacker_schemas::Severity;
use rayon::prelude::*;

use crate::baseline::Baseline;
use crate::cache::Cache;
use crate::config::{self, Config, FILE_NAME, Level, Setting, declare_kinds, known_ids};
use crate::depends::{self, Glance};
use crate::error::Doing;
use crate::nested::Nesting;
use crate::recognise::recognise;
use crate::rules::{BAD_CONFIG, BAD_NAME, CLOUD_PLACEHOLDER, UNKNOWN_GAME};
use crate::scan::{Scan, scan};
use crate::survey::{CheckedLoader, survey};
use crate::{Error, Finding, Observer, Place, Shipped};

/// With the suffixes that we add, the name and version still fit into one file name.
const MAX_NAME: usize = 100;

#[derive(Clone, Default)]
pub struct Options {
    pub game: Option<&'static Game>,
    pub base: Option<PathBuf>,
    pub deny_warnings: bool,
    pub ignore_baseline: bool,
    /// Overrides the mod's own version.
    pub version: Option<String>,
}

/// A mod that has been checked.
pub struct Mod {
    /// Its folder as it was named, and its real path.
    pub folder: PathBuf,
    pub root: PathBuf,
    pub name: String,
    pub version: Option<String>,
    /// `None` if it could not be told, which is one of the findings.
    pub game: Option<&'static Game>,
    /// Sorted by place.
    pub findings: Vec<Finding>,
    /// Sorted by path. A `FileId` is a position here.
    pub files: Vec<Shipped>,
    /// What stands in the folder and is not shipped, sorted by path.
    pub left_out: Vec<LeftOut>,
    /// Sorted by table and id.
    pub records: Vec<Record>,
    /// For each record, what it uses and the line that defines it.
    pub links: Vec<Vec<Link>>,
    pub lines: Vec<usize>,
    /// How many warnings the baseline excused.
    pub baselined: usize,
    pub baselined_notes: usize,
    baseline: Baseline,
    pub(crate) config: Config,
    /// The real paths of the folders that its files come from.
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) zip_without_folder: bool,
    pub(crate) deny_warnings: bool,
}

impl Mod {
    pub(crate) fn unread(folder: &Path, options: &Options) -> Result<Self, Error> {
        let root = dunce::canonicalize(folder).doing("open the mod", folder)?;
        if !root.is_dir() {
            return Err(not_a_folder(folder));
        }
        let name = folder.file_name().filter(|_| folder.is_symlink()).or(root.file_name());
        Ok(Self {
            folder: folder.into(),
            name: name.unwrap_or_default().to_string_lossy().into(),
            roots: vec![root.clone()],
            root,
            version: None,
            game: None,
            findings: Vec::new(),
            files: Vec::new(),
            left_out: Vec::new(),
            records: Vec::new(),
            links: Vec::new(),
            lines: Vec::new(),
            baselined: 0,
            baselined_notes: 0,
            baseline: Baseline::default(),
            config: Config::default(),
            zip_without_folder: false,
            deny_warnings: options.deny_warnings,
        })
    }

    pub(crate) fn check(
        &mut self,
        options: &Options,
        cache: &Cache,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let mut findings = Vec::new();
        self.config = Config::load(&self.root, &mut findings);
        if !options.ignore_baseline {
            self.baseline = Baseline::load(&self.root, &mut findings);
        }
        let mut scan = scan(&self.root, &self.config, &mut findings);
        findings.extend(self.holds_several_mods(&scan));
        self.roots.clone_from(&scan.roots);
        self.game = options.game.or(self.config.game).or_else(|| recognise(&scan.files));
        let (mut name, mut version) = (None, None);
        let nesting = Nesting::of(&scan);
        let has_config = config::find(&self.root).is_some();
        if let Some(nested) = nesting.by_layout(&scan, self.game).filter(|_| !has_config) {
            (self.game, findings) = (None, vec![nested]);
        } else if let Some(game) = self.game {
            let settings = &game.schema().settings;
            scan.exclude(&settings.exclude);
            let found = std::mem::take(&mut scan.files);
            self.files = survey(found, settings.decode_pictures, cache, observer, &mut findings)?;
            [name, version] = self.compile(game, &scan, options, &mut findings)?;
            let ships =
                |path: &str| self.files.iter().any(|file| file.path.eq_ignore_ascii_case(path));
            match nesting.by_paths(&ships, &findings).filter(|_| !has_config) {
                Some(nested) => findings = vec![nested],
                None if !has_config => findings.extend(nesting.by_names(&self.name, &ships, game)),
                None => {}
            }
        } else if findings.is_empty() {
            let games = modpacker_games::names();
            let finding = UNKNOWN_GAME
                .at(Place::file("."), "no file here looks like a file of one of the games");
            findings.push(
                finding.help(format!(
                    "if this is the mod's folder, give `--game`: {}",
                    games.join(", ")
                )),
            );
        }
        self.left_out = scan.left_out;
        self.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        let in_folder = |value: &str| Setting { value: value.to_owned(), at: Place::file(".") };
        let name = self.config.name.clone().or(name).unwrap_or_else(|| in_folder(&self.name));
        let version = options
            .version
            .as_deref()
            .map(of_tag)
            .map(in_folder)
            .or(self.config.version.clone())
            .or(version);
        findings.extend(bad_name("name", &name, &name.value));
        findings.extend(
            version
                .iter()
                .filter_map(|version| bad_name("version", version, &format!("v{}", version.value))),
        );
        (self.name, self.version) = (name.value, version.map(|version| version.value));
        self.report(findings);
        Ok(())
    }

    fn holds_several_mods(&self, scan: &Scan) -> Option<Finding> {
        let configs = scan
            .left_out
            .iter()
            .filter_map(|left| left.path.split_once('/'))
            .filter(|(_, name)| *name == FILE_NAME);
        (configs.count() > 1 && config::find(&self.root).is_none()).then(|| {
            let finding = BAD_CONFIG.at(Place::file("."), "this folder holds several mods");
            finding.help(format!(
                "name one of them, or put `members = [\"*\"]` into a {FILE_NAME} here"
            ))
        })
    }

    /// Has the game read the files. Gives the name and version that it found in them.
    fn compile(
        &mut self,
        game: &'static Game,
        scan: &Scan,
        options: &Options,
        findings: &mut Vec<Finding>,
    ) -> Result<[Option<Setting<String>>; 2], Error> {
        let schema = game.schema();
        let base = options
            .base
            .as_deref()
            .map(|base| dunce::canonicalize(base).doing("open `--base`", base));
        let base = base.transpose()?.map(|base| Glance::of_base(&base, &self.root));
        let base = base.as_ref().map(|base| base.folder(game));
        let mut neighbours = depends::neighbours(&self.root, &self.config, game, findings);
        let mut base_records = Neighbours::new();
        if let Some(base) = base.as_ref().filter(|_| schema.settings.base_has_tables) {
            depends::add_records(base, game, &mut base_records);
        }
        for (table, records) in &base_records {
            neighbours.entry(table.clone()).or_default().extend(records.clone());
        }
        let entries = self.files.iter().map(|file| {
            let (path, content) = (file.path.clone(), file.facts.content.clone());
            Entry {
                path,
                size: file.facts.size,
                content,
                damage: file.facts.damage,
                declared: None,
            }
        });
        let mut entries: Vec<_> = entries.collect();
        declare_kinds(&mut entries, &self.config, game, findings);
        let loader = CheckedLoader { files: &self.files, failure: OnceLock::new() };
        let folder = Folder::new(entries, &scan.left_out, self.config.encoding, &loader);
        let known = &known_ids(&self.config, game, findings);
        let compiled = game.compile(&Context {
            schema,
            folder: &folder,
            base: base.as_ref(),
            neighbours: &neighbours,
            base_records: &base_records,
            known,
        });

        let place = |span| Place::of(span, &folder);
        // Where something uses a file that is still in the cloud, that finding says so.
        let lacking: HashSet<_> =
            compiled.findings.iter().filter_map(|it| it.lacks.as_deref().map(fold)).collect();
        findings
            .retain(|it| *it.rule != CLOUD_PLACEHOLDER || !lacking.contains(&fold(&it.at.path)));
        // A file that the scan refused is not also missing.
        let refused: HashSet<_> = findings
            .iter()
            .filter(|it| it.at.excerpt.is_none())
            .map(|it| it.at.path.clone())
            .collect();
        let follows = |finding: &modpacker_games::Finding| {
            let path = finding.lacks.as_deref();
            path.is_some_and(|path| {
                path.match_indices('/')
                    .map(|(end, _)| &path[..end])
                    .chain([path])
                    .any(|path| refused.contains(path))
            })
        };
        findings.par_extend(
            compiled
                .findings
                .into_par_iter()
                .filter(|finding| !follows(finding))
                .map(|finding| finding.map(place)),
        );
        self.lines =
            compiled.records.iter().map(|record| folder.line(record.span).unwrap_or(1)).collect();
        let identity = [compiled.name, compiled.version]
            .map(|it| it.map(|(value, at)| Setting { value, at: place(at) }));
        drop(folder);
        if let Some(failure) = loader.failure.into_inner() {
            return Err(failure);
        }
        for (file, kind) in compiled.read_as {
            self.files[file.index()].read_as = Some(kind);
        }
        (self.records, self.links) = (compiled.records, compiled.links);
        self.zip_without_folder = compiled.zip_without_folder;
        Ok(identity)
    }

    /// Adds findings, at the levels that `[rules]` gives them, unless the baseline has them.
    pub(crate) fn report(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            let finding = match self.config.rules.get(finding.rule.name) {
                None => self.baseline.soften(finding),
                Some(Level::Allow) => continue,
                Some(Level::Warn) => finding.severity(Severity::Warning),
                Some(Level::Deny) => finding.severity(Severity::Error),
            };
            if !self.baseline.excuses(&finding) {
                self.findings.push(finding);
            } else if finding.severity == Severity::Note {
                self.baselined_notes += 1;
            } else {
                self.baselined += 1;
            }
        }
        self.findings.sort_by(|a, b| {
            (&a.at.path, a.at.line, a.at.column).cmp(&(&b.at.path, b.at.line, b.at.column))
        });
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// "2 errors", "1 note": each severity that it has findings of, the gravest first.
    pub fn tally(&self) -> impl Iterator<Item = (Severity, String)> {
        let counts = Severity::ALL.map(|severity| (severity, self.count(severity)));
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(severity, count)| (severity, plural(count, severity.as_str())))
    }

    /// Whether it may be released: it has no error, and no warning that was denied.
    pub fn passes(&self) -> bool {
        self.count(Severity::Error) == 0
            && !(self.deny_warnings && self.count(Severity::Warning) > 0)
    }

    /// "Bog 1.2.0".
    pub fn title(&self) -> String {
        self.version
            .as_ref()
            .map_or_else(|| self.name.clone(), |version| format!("{} {version}", self.name))
    }

    pub fn file(&self, path: &str) -> Option<&Shipped> {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|at| &self.files[at])
    }

    /// The bytes of all its files.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.facts.size).sum()
    }

    /// What its outputs are called: `Bog-1.2.0`.
    pub fn stem(&self) -> String {
        self.version
            .as_ref()
            .map_or_else(|| self.name.clone(), |version| format!("{}-{version}", self.name))
    }
}

fn not_a_folder(file: &Path) -> Error {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let shown = file.display();
    Error::Usage(match extension.to_str().unwrap_or_default() {
        "zip" | "7z" | "rar" => {
            format!("`{shown}` is an archive: extract it, and name the mod's folder that comes out")
        }
        "pack" => format!(
            "`{shown}` is a pack: `modpacker unpack` gives its folder back, and `modpacker inspect` shows it"
        ),
        _ => {
            let above = || {
                file.ancestors()
                    .skip(1)
                    .map(|folder| if folder == Path::new("") { Path::new(".") } else { folder })
            };
            let is_root =
                |folder: &&Path| config::find(folder).is_some() && !config::is_repository(folder);
            let folder = above().find(is_root).or(above().next()).unwrap_or(file);
            format!(
                "`{shown}` is a file, and a mod is checked as a whole: name the mod's folder, such as `{}`",
                folder.display()
            )
        }
    })
}

/// The version in `refs/tags/v1.2.0`, `v1.2.0` or `1.2.0`.
fn of_tag(tag: &str) -> &str {
    let tag = tag.strip_prefix("refs/tags/").unwrap_or(tag);
    tag.strip_prefix(['v', 'V'])
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(tag)
}

/// `as_name` is the value as it would stand in a file name.
fn bad_name(what: &str, setting: &Setting<String>, as_name: &str) -> Option<Finding> {
    let why = match ModPath::new(as_name) {
        _ if setting.value.is_empty() => "it is empty".into(),
        Err(fault) => fault.to_string(),
        Ok(_) if as_name.contains('/') => "a name holds no `/`".into(),
        Ok(_) if as_name.starts_with(['.', ' ']) => "it starts with a dot or a space".into(),
        Ok(_) if as_name.len() > MAX_NAME => format!("it is longer than {MAX_NAME} bytes"),
        Ok(_) => return None,
    };
    let message =
        format!("the {what} `{}` cannot be part of a file name: {why}", shown(&setting.value));
    Some(
        BAD_NAME
            .at(setting.at.clone(), message)
            .help(format!("set another `{what}` in {FILE_NAME}")),
    )
}
