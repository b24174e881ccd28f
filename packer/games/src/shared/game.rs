//! What a game is, what it is given, and the steps that follow its reading.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use modpacker_format::Value;
use modpacker_schemas::Schema;

use super::{
    FileId, FileUse, Finding, Findings, Folder, Link, Record, Reference, Rule, Span, accidents,
    assets, resolve,
};

pub struct Game {
    /// As `--game` spells it, and as its folder in `schemas/` is called.
    pub name: &'static str,
    /// Its own rules. The shared ones hold too.
    pub rules: &'static [&'static Rule],
    /// How strongly a file speaks for this game, given its path and the start of its text:
    /// 0 not at all, 1 faintly, 10 it is one of this game's files, 1000 it settles the matter.
    pub recognise: fn(path: &str, head: &str) -> u32,
    pub(crate) read: fn(&Context) -> Reading,
    pub(crate) script: Option<PrintScript>,
}

/// Gives the lines that people read, if the record's `field` holds a script.
type PrintScript = fn(field: &str, &Value) -> Option<Vec<String>>;

/// The records of the mods that this one depends on, by table and id.
pub type Neighbours = BTreeMap<String, BTreeMap<String, Value>>;

/// All that a game may look at.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub schema: &'static Schema,
    pub folder: &'a Folder<'a>,
    /// The game's own folder, from `--base`. Its pictures and sounds are not probed.
    pub base: Option<&'a Folder<'a>>,
    /// The records of the dependencies and of `base`.
    pub neighbours: &'a Neighbours,
    /// Those of `base` alone.
    pub base_records: &'a Neighbours,
    /// `[known]`: more base-game ids, by kind.
    pub known: &'a BTreeMap<String, Vec<String>>,
}

impl Context<'_> {
    /// The records of `table` in the mods that this one depends on.
    pub(crate) fn neighbours(&self, table: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.neighbours.get(table).into_iter().flatten()
    }

    /// Whether `id` is known to exist outside the mod.
    pub(crate) fn exists_elsewhere(&self, kind: &str, id: &str) -> bool {
        let lists = [self.schema.ids.get(kind).map(|list| &list.ids), self.known.get(kind)];
        lists.into_iter().flatten().flatten().any(|known| known == id)
            || self.neighbours.get(kind).is_some_and(|ids| ids.contains_key(id))
    }
}

/// What a game made of a mod, or of a part of one.
#[derive(Default)]
pub(crate) struct Reading {
    /// In the order that the game meets them: of two with one id, the first counts.
    pub records: Vec<Record>,
    pub findings: Findings,
    /// What each file that was read was read as, such as "monsters".
    pub read_as: BTreeMap<FileId, String>,
    /// References and uses of files that belong to no record.
    pub references: Vec<Reference>,
    pub files: Vec<FileUse>,
    /// For a file that another pulls in, the line that first does. Findings there show the route.
    pub included_from: HashMap<FileId, Span>,
    /// For a file that is pulled in more than once, the line that is to blame for each later time.
    pub included_again: HashMap<FileId, Vec<Span>>,
    /// The mod's name and version, where the game's own files give them.
    pub name: Option<(String, Span)>,
    pub version: Option<(String, Span)>,
    /// The game wants the files at the root of the zip, not under the mod's name.
    pub zip_without_folder: bool,
}

impl Reading {
    /// What a file was read as: the tables of its `records`, or `kind` if it gave none.
    pub(crate) fn tables_of<'r>(records: impl Iterator<Item = &'r Record>, kind: &str) -> String {
        let tables: BTreeSet<_> = records.map(|record| record.table).collect();
        if tables.is_empty() { kind.into() } else { Vec::from_iter(tables).join(", ") }
    }

    /// Adds what was read of another part of the mod.
    pub(crate) fn merge(&mut self, part: Reading) {
        self.records.extend(part.records);
        self.findings.append(part.findings);
        self.read_as.extend(part.read_as);
        self.references.extend(part.references);
        self.files.extend(part.files);
        self.included_from.extend(part.included_from);
        self.included_again.extend(part.included_again);
        self.name = self.name.take().or(part.name);
        self.version = self.version.take().or(part.version);
        self.zip_without_folder |= part.zip_without_folder;
    }
}

/// A mod that has been read and resolved.
pub struct Compiled {
    /// Sorted by table and id, and each id once.
    pub records: Vec<Record>,
    /// For each record, what it uses.
    pub links: Vec<Vec<Link>>,
    pub findings: Vec<Finding>,
    pub read_as: BTreeMap<FileId, String>,
    pub name: Option<(String, Span)>,
    pub version: Option<(String, Span)>,
    pub zip_without_folder: bool,
}

impl Game {
    pub fn schema(&self) -> &'static Schema {
        modpacker_schemas::of(self.name).expect("every game has a schema")
    }

    /// The lines that people read, if a record's `field` holds a script.
    pub fn script(&self, field: &str, value: &Value) -> Option<Vec<String>> {
        self.script?(field, value)
    }

    pub fn compile(&self, context: &Context) -> Compiled {
        let mut reading = (self.read)(context);
        if let Some(finding) = context.folder.past_the_limit() {
            reading = Reading::default();
            reading.findings.push(finding);
        } else {
            assets::check(context, &mut reading);
        }
        let links = resolve::resolve(context, &mut reading);
        let found = reading.findings.into_sorted();
        let mut explained = Findings::default();
        explained.extend(accidents::explain(context, &reading.read_as, found));
        let mut findings = explained.into_sorted();
        for finding in &mut findings {
            if finding.help.is_empty() && !finding.rule.advice.is_empty() {
                finding.help.push(finding.rule.advice.into());
            }
            let includer = |at: &Span| reading.included_from.get(&at.file).copied();
            // Bounded, in case a game has recorded a cycle.
            let route = std::iter::successors(includer(&finding.at), includer);
            let route = route.take(reading.included_from.len());
            finding.related.extend(route.map(|at| (at, "included from here".into())));
        }
        let Reading { records, read_as, name, version, zip_without_folder, .. } = reading;
        Compiled { records, links, findings, read_as, name, version, zip_without_folder }
    }
}
