//! The one pass from what a game has read to a mod's records and findings. Each step after the
//! resolver serves one aim: that one mistake gives one finding, at its cause.

mod accidents;
mod cascades;
mod overlaps;

use std::any::Any;
use std::collections::BTreeMap;

use crate::rules::WRONG_CASE;
use crate::schema::Severity;
use crate::{
    Changes, Context, FileId, Finding, Findings, Fix, Folder, Reading, Records, Reference,
    Resolved, Rule, Span, Texts, assets, fold, resolve,
};

/// A mod that has been read and resolved.
#[derive(Default)]
pub struct Compiled {
    pub resolved: Resolved,
    pub changes: Changes,
    pub findings: Vec<Finding>,
    pub scripts: Option<Box<Scripts>>,
    /// The steps of its scripts that never run. Empty, unless the index is kept.
    pub dead: Vec<Span>,
    /// As in a [`Reading`].
    pub unchecked: Vec<Span>,
    pub unused: Vec<FileId>,
    pub must_ship: Vec<FileId>,
    pub texts: Texts,
    pub read_as: BTreeMap<FileId, String>,
    /// For [`Game::syntax`](crate::Game::syntax).
    pub starts_in: BTreeMap<FileId, &'static str>,
    pub name: Option<(String, Span)>,
    pub version: Option<(String, Span)>,
    pub zip_without_folder: bool,
}

/// What a game keeps so that its scripts can be played. Only its interpreter knows what that is.
pub type Scripts = dyn Any + Send + Sync;

/// What a game has found out about its scripts as a whole.
#[derive(Default)]
pub struct Logic {
    pub findings: Vec<Finding>,
    /// The rules that are about lines which never run.
    pub dead_code: Vec<&'static Rule>,
    /// The rule that is about a variable which nothing reads.
    pub never_read: Option<&'static Rule>,
    pub dead: Vec<Span>,
    /// The lines that never run because their author has switched them off, sorted.
    pub switched_off: Vec<Span>,
    pub scripts: Option<Box<Scripts>>,
}

/// `check_logic` runs beside the resolver.
pub fn conclude(
    context: &Context,
    mut reading: Reading,
    check_logic: impl FnOnce() -> Logic + Send,
) -> Compiled {
    if context.folder.is_cancelled() {
        return Compiled::default();
    }
    if let Some(finding) = context.folder.past_the_limit() {
        return Compiled { findings: vec![finding], ..Compiled::default() };
    }

    context.folder.begin_step("resolve");
    let resolve = || {
        if reading.sorted.is_empty() {
            reading.store_the_rest();
            reading.sort(context.schema);
        }
        assets::check(context, &mut reading);
        resolve::resolve(context, &mut reading)
    };
    let (resolved, mut logic) = rayon::join(resolve, check_logic);

    context.folder.begin_step("conclude");
    let findings = std::mem::take(&mut reading.findings).into_sorted();
    let findings = Findings::sorted(overlaps::merge(findings, &mut logic));
    let findings = Findings::sorted(accidents::explain(context, &reading.read_as, findings));
    let findings = finish(findings, &reading, context);
    reading.texts.may_be_incomplete = findings.iter().any(|it| it.severity == Severity::Error);

    Compiled {
        resolved,
        changes: reading.changes,
        findings,
        scripts: logic.scripts,
        dead: logic.dead,
        unchecked: reading.unchecked,
        unused: reading.unused,
        must_ship: reading.must_ship,
        texts: reading.texts,
        read_as: reading.read_as,
        starts_in: reading.starts_in,
        name: reading.name,
        version: reading.version,
        zip_without_folder: reading.zip_without_folder,
    }
}

/// The findings of a [part](crate::Game::read_part) of a mod that has these `records`.
pub fn conclude_part(context: &Context, mut reading: Reading, records: &Records) -> Vec<Finding> {
    reading.store_the_rest();
    let own = std::mem::take(&mut reading.stored);
    reading.renumber(&vec![None; own.len()]);
    // What the part itself defines may be newer than those records.
    let is_own = |it: &Reference| {
        own.iter().any(|record| record.id == it.id && it.to.iter().any(|to| to == record.table))
    };
    reading.references.retain(|reference| !is_own(reference));

    reading.sorted = records.clone();
    resolve::resolve(context, &mut reading);
    finish(std::mem::take(&mut reading.findings).into_sorted(), &reading, context)
}

fn finish(mut findings: Vec<Finding>, reading: &Reading, context: &Context) -> Vec<Finding> {
    cascades::mark(&mut findings, reading, context);
    for finding in &mut findings {
        add_fix_of_letter_case(finding, context.folder);
        add_advice_and_route(finding, reading);
    }
    findings
}

/// Only where the word itself stands at the place, and not a constant or an id that it is made from.
fn add_fix_of_letter_case(finding: &mut Finding, folder: &Folder) {
    if *finding.rule != WRONG_CASE || finding.fix.is_some() {
        return;
    }
    let (Some(meant), Some(marked)) = (finding.meant.as_deref(), folder.text_at(finding.at)) else {
        return;
    };

    let word = marked.part(marked.text.trim_matches([' ', '"', '\'']));
    if word.text != meant && fold(word.text) == fold(meant) {
        finding.fix = Some(Box::new(Fix { at: word.span, text: meant.into() }));
    }
}

fn add_advice_and_route(finding: &mut Finding, reading: &Reading) {
    if finding.help.is_empty() && !finding.rule.advice.is_empty() {
        finding.help.push(finding.rule.advice.into());
    }

    let includer = |at: &Span| reading.included_from.get(&at.file).copied();
    // Bounded, in case a game has recorded a cycle.
    let route = std::iter::successors(includer(&finding.at), includer);
    let route = route.take(reading.included_from.len());
    finding.related.extend(route.map(|at| (at, "included from here".into())));
}
