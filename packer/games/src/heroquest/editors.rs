//! Says which editor a file needs.
//!
//! HeroScribe Enhanced Skull refuses a file with any element or attribute that it does not know.
//! That may be what the author chose, so the whole mod gets one note for each kind of obstacle.

use std::collections::BTreeMap;

use modpacker_core::{Finding, Findings, Folder, Span, plural};

use super::rules::{NEEDS_EDITOR, QUEST_VERSION};
use super::xml::Element;

const ENHANCED: &str = "HeroScribe Enhanced Skull";
/// The elements that version 2 adds, and what to do without each.
const VERSION_2: [(&str, &str); 6] = [
    ("monsterstat", "move the stats to a file of their own, inside a `<questbook>`"),
    ("title", "give the title as the quest's `name`"),
    ("subtitle", "make the subtitle a part of the quest's `name`"),
    ("questtext", "write `<speech>` for `<questtext>`"),
    ("notes", "write a `<note>` for each of the notes"),
    ("wanderingmonster", "write `<note>Wandering Monster in this quest: Orc</note>`"),
];
/// By element, the attributes of HeroScribe's DTDs that Enhanced Skull does not know.
const UNKNOWN_ATTRIBUTES: [(&str, &[&str]); 3] = [
    ("quest", &["boardName"]),
    ("object", &["xoffset", "yoffset", "untraceabletrap", "miniIcon"]),
    ("board", &["name", "default"]),
];
/// So many files are pointed to, besides the first.
const MOST_RELATED: usize = 4;

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Version2,
    Refused,
    NotShown,
}

/// What keeps a quest or an icon list from working in Enhanced Skull.
#[derive(Clone)]
pub(super) struct Obstacle {
    outcome: Outcome,
    at: Span,
    /// What is at that place, in words.
    cause: String,
    remedy: &'static str,
}

impl Obstacle {
    fn new(outcome: Outcome, at: Span, cause: impl Into<String>, remedy: &'static str) -> Self {
        Self { outcome, at, cause: cause.into(), remedy }
    }
}

/// The worst obstacle in a quest or an icon list, unless it is a mistake and is reported as one.
pub(super) fn obstacle(root: Element, findings: &mut Findings) -> Option<Obstacle> {
    let all = root.descendants().filter_map(|element| in_element(element, root));
    let worst = all.min_by_key(|obstacle| obstacle.outcome);
    if !root.is("quest") {
        return worst;
    }

    if let Some(obstacle) = worst.as_ref().filter(|it| it.outcome == Outcome::Version2)
        && let Some(version) = root.attribute("version")
        && version.value.trim().parse().is_ok_and(|number: f64| number <= 1.0)
    {
        let message = format!("this quest has {}, which is not read in version 1", obstacle.cause);
        let finding = QUEST_VERSION.at(version.span, message).related(obstacle.at, "it is here");
        let finding = finding.help(format!("for every editor, {}", obstacle.remedy));
        findings.push(finding.help("for HeroScribe 2 alone, write `version=\"2.0\"`"));
        return None;
    }

    // Without a board it only holds stats, and is not meant for a map editor.
    if !root.descendants().any(|element| element.is("board")) {
        return None;
    }
    let is_in_a_book = root.node.parent_element().is_some();
    if !is_in_a_book || worst.as_ref().is_some_and(|it| it.outcome <= Outcome::Refused) {
        return worst;
    }

    let remedy = "give each quest a file of its own";
    Some(Obstacle::new(Outcome::Refused, root.span(), "a quest inside another element", remedy))
}

fn in_element(element: Element, root: Element) -> Option<Obstacle> {
    let (at, tag) = (element.span(), || format!("`<{}>`", element.name()));
    if let Some((_, remedy)) = VERSION_2.iter().find(|(name, _)| element.is(name)) {
        return Some(Obstacle::new(Outcome::Version2, at, tag(), remedy));
    }
    if element.is("bridge") {
        return Some(Obstacle::new(Outcome::Refused, at, tag(), "mark the passage with a letter"));
    }

    let unknown = UNKNOWN_ATTRIBUTES.iter().filter(|(name, _)| element.is(name));
    if let Some(it) = unknown.flat_map(|it| it.1).find_map(|name| element.attribute(name)) {
        let cause = format!("`{}`", it.name);
        return Some(Obstacle::new(Outcome::Refused, it.name_span, cause, "leave that out"));
    }
    if element.node.attributes().any(|attribute| attribute.namespace().is_some()) {
        let cause = "an attribute with a prefix, such as `xsi:`";
        return Some(Obstacle::new(Outcome::Refused, at, cause, "leave that out"));
    }
    if element.is("dark")
        && let Some(it) = element.attributes().find(|it| it.value.contains('.'))
    {
        let cause = "a decimal point in `<dark>`";
        return Some(Obstacle::new(Outcome::Refused, it.span, cause, "write a whole number"));
    }

    if element.is("object") && root.is("quest") && element.attribute("rotation").is_none() {
        let remedy = "give every piece a `rotation`; the usual one is `downward`";
        return Some(Obstacle::new(Outcome::NotShown, at, "a piece without `rotation`", remedy));
    }
    markup(element)
}

/// In a speech, or at the very start of a note, markup only makes it lose text.
fn markup(element: Element) -> Option<Obstacle> {
    let parent = element.other(element.node.parent_element()?);
    if !parent.is("note") && !parent.is("speech") {
        return None;
    }

    let follows_text = parent.node.text().is_some_and(|text| !text.trim().is_empty());
    let outcome =
        if parent.is("note") && follows_text { Outcome::Refused } else { Outcome::NotShown };
    let cause = format!("markup in a `<{}>`", parent.name());
    Some(Obstacle::new(outcome, element.span(), cause, "write plain text"))
}

pub(super) fn report(obstacles: Vec<Obstacle>, folder: &Folder, findings: &mut Findings) {
    let mut by_outcome = BTreeMap::<_, Vec<_>>::new();
    for obstacle in obstacles {
        by_outcome.entry(obstacle.outcome).or_default().push(obstacle);
    }
    for mut alike in by_outcome.into_values() {
        alike.dedup_by_key(|obstacle| obstacle.at.file);
        findings.push(note(&alike[0], &alike[1..], folder));
    }
}

fn note(first: &Obstacle, others: &[Obstacle], folder: &Folder) -> Finding {
    let mut files = format!("`{}`", folder.entry(first.at.file).path);
    if !others.is_empty() {
        files += &format!(" and {}", plural(others.len(), "more file"));
    }
    let needs = if others.is_empty() { "needs" } else { "need" };
    let cause = &first.cause;
    let message = match first.outcome {
        Outcome::Version2 => format!("{files} {needs} HeroScribe 2: {ENHANCED} refuses {cause}"),
        Outcome::Refused => format!("{files} will not open in {ENHANCED}, which refuses {cause}"),
        Outcome::NotShown => format!("{files} will open in {ENHANCED}, but it cannot show {cause}"),
    };

    let mut finding = NEEDS_EDITOR.at(first.at, message);
    for other in others.iter().take(MOST_RELATED) {
        finding = finding.related(other.at, format!("also {}", other.cause));
    }
    finding
        .once_for(&format!("{:?}", first.outcome), [].into_iter())
        .help(format!("to use it there too, {}", first.remedy))
        .help("if nobody uses that editor, put `needs-editor = \"allow\"` under `[rules]`")
}
