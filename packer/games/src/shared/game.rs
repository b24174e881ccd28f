//! What a game is, and the steps that follow its reading.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use modpacker_schemas::Schema;

use super::syntax::{Document, Syntax};
use super::{
    Context, FileId, Finding, Findings, Link, Occurrence, Piece, Reading, Rule, Span, StoredRecord,
    accidents, assets, cascades, flow, resolve,
};

#[derive(Clone)]
pub struct Game {
    /// As `--game` spells it.
    pub name: &'static str,
    pub(crate) schema: SchemaOf,
    /// Its own rules. The shared ones hold too.
    pub rules: &'static [&'static Rule],
    /// How strongly a file speaks for this game, given its path and the start of its text:
    /// 0 not at all, 1 faintly, 10 it is one of this game's files, 1000 it settles the matter.
    pub recognise: fn(path: &str, head: &str) -> u32,
    pub(crate) read: fn(&Context) -> Reading,
    pub(crate) mark: fn(&Document, &mut Syntax),
}

#[derive(Clone, Copy)]
pub(crate) enum SchemaOf {
    BuiltIn(&'static LazyLock<Schema>),
    Loaded(&'static Schema),
}

/// A mod that has been read and resolved.
#[derive(Default)]
pub struct Compiled {
    /// Sorted by table and id, and each id once.
    pub records: Vec<StoredRecord>,
    /// The position of a record, and something that it uses. Sorted, and each once.
    pub links: Vec<(u32, Link)>,
    /// Every name but the ids that `records` define.
    pub occurrences: Vec<Occurrence>,
    pub findings: Vec<Finding>,
    /// Empty, unless it was compiled for playing.
    pub program: flow::Program,
    /// The steps of its scripts that never run. Empty, unless the index is kept.
    pub dead: Vec<Span>,
    pub read_as: BTreeMap<FileId, String>,
    /// For [`Game::syntax`].
    pub starts_in: BTreeMap<FileId, &'static str>,
    pub name: Option<(String, Span)>,
    pub version: Option<(String, Span)>,
    pub zip_without_folder: bool,
}

impl Game {
    pub fn schema(&self) -> &'static Schema {
        match self.schema {
            SchemaOf::BuiltIn(schema) => LazyLock::force(schema),
            SchemaOf::Loaded(schema) => schema,
        }
    }

    /// A game that has this one's grammar, and a schema that was loaded at run time. That must have
    /// every table and field that the grammar knows by name.
    pub fn with_schema(&self, schema: &'static Schema) -> Self {
        Self { name: schema.name, schema: SchemaOf::Loaded(schema), ..self.clone() }
    }

    /// What the words are in `text`, which stands for the file at `path` that this game has read.
    /// Those outside `wanted` may be left out.
    pub fn syntax(
        &self,
        text: &str,
        path: &str,
        starts_in: Option<&'static str>,
        wanted: Range<usize>,
    ) -> Syntax {
        let (text, mut syntax) = (Piece::new(FileId(0), text), Syntax::default());
        (self.mark)(
            &Document { text, path, starts_in, schema: self.schema(), wanted },
            &mut syntax,
        );
        syntax
    }

    pub fn compile(&self, context: &Context) -> Compiled {
        let mut reading = (self.read)(context);
        if context.folder.is_cancelled() {
            return Compiled::default();
        }
        if let Some(finding) = context.folder.past_the_limit() {
            return Compiled { findings: vec![finding], ..Compiled::default() };
        }
        let program = std::mem::take(&mut reading.program);
        let (links, ((logic, dead), program)) = rayon::join(
            || {
                reading.store_the_rest();
                assets::check(context, &mut reading);
                resolve::resolve(context, &mut reading)
            },
            move || {
                (
                    flow::check(&program, context),
                    if context.is_for_playing { program } else { Default::default() },
                )
            },
        );
        let found = std::mem::take(&mut reading.findings).into_sorted();
        let found = Findings::sorted(flow::merge(found, logic));
        let mut findings = Findings::sorted(accidents::explain(context, &reading.read_as, found));
        cascades::mark(&mut findings, &reading, context);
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
        let Reading {
            stored: records,
            occurrences,
            read_as,
            starts_in,
            name,
            version,
            zip_without_folder,
            ..
        } = reading;
        Compiled {
            records,
            links,
            occurrences,
            findings,
            program,
            dead,
            read_as,
            starts_in,
            name,
            version,
            zip_without_folder,
        }
    }
}
