//! Turns an element's attributes into fields, and sorts the elements within it, by the schema.

use modpacker_core::rules::{MISSING_FIELD, UNKNOWN_FIELD};
use modpacker_core::scalar::Dialect;
use modpacker_core::schema::{FieldSet, Severity, TypeName};
use modpacker_core::{Draft, Findings, Record, nearest, shown, spelling};
use modpacker_format::Value;

use super::rules::UNKNOWN_ELEMENT;
use super::stats;
use super::xml::{Attribute, Element};
use crate::aliases::Key;

const DIALECT: Dialect = Dialect {
    int: |text| text.parse().ok(),
    exponents: true,
    switches: &["false", "true"],
    switches_ignore_case: true,
    switch_noun: "`true` or `false`",
};

/// Stores the attributes that hold one plain value, and hands back the rest.
pub(super) fn read<'a>(
    attributes: &[Attribute<'a>],
    draft: &mut Draft,
    findings: &mut Findings,
) -> Vec<(Key, Attribute<'a>)> {
    let mut rest = Vec::new();
    for &attribute in attributes {
        let Some(key) = key(attribute, attributes, draft, findings) else { continue };
        let Attribute { value, span, .. } = attribute;
        if value.trim().is_empty() {
            if key.field.required {
                let finding = MISSING_FIELD.at(span, format!("`{}` is empty", key.name));
                let severity = if key.field.strict { Severity::Error } else { finding.severity };
                findings.push(finding.severity(severity).help(&key.field.doc));
            }
        } else if key.field.is_list() || key.field.type_name() == TypeName::Data {
            rest.push((key, attribute));
        } else {
            match DIALECT.read(key.field.type_name(), value.trim()) {
                Some(value) => {
                    let value = draft.check(key, value, span, findings);
                    draft.store(key, value, span, findings);
                }
                None => {
                    let wanted = DIALECT.wanted(key.field.type_name());
                    findings.push(spelling::wrong_type(key.name, wanted, value.trim(), span));
                }
            }
        }
    }
    rest
}

/// [`read`] for an element whose lists are made of the elements within it.
pub(super) fn read_plain(element: Element, draft: &mut Draft, findings: &mut Findings) {
    let mut attributes = Vec::from_iter(element.attributes());
    // HeroScribe Enhanced Skull saves each piece with its icon's `kind`, which says nothing new.
    if element.is("object") && !draft.schema.contains_key("kind") {
        attributes.retain(|attribute| attribute.name != "kind");
    }

    for (key, attribute) in read(&attributes, draft, findings) {
        let message = format!("`{}` is not an attribute of `<{}>`", key.name, element.name());
        findings.push(UNKNOWN_FIELD.at(attribute.name_span, message).help(&key.field.doc));
    }
}

/// An element that is one item of a list in its record.
pub(super) fn group(
    element: Element,
    fields: &'static FieldSet,
    noun: &'static str,
    findings: &mut Findings,
) -> Record {
    let mut draft = Draft::group(fields, noun, element.span());
    read_plain(element, &mut draft, findings);
    draft.finish(findings)
}

/// A typo in the name of a mandatory attribute is as serious as leaving it out.
fn key(
    attribute: Attribute,
    all: &[Attribute],
    draft: &mut Draft,
    findings: &mut Findings,
) -> Option<Key> {
    let mut found = Findings::default();
    let key = draft.key(attribute.name, attribute.name_span, &mut found);
    for finding in found.into_sorted() {
        let meant = nearest(attribute.name, draft.schema.keys().map(String::as_str));
        let lost = key.is_none()
            && meant.is_some_and(|meant| {
                let field = &draft.schema[meant];
                field.required && field.strict && all.iter().all(|other| other.name != meant)
            });
        findings.push(if lost { finding.severity(Severity::Error) } else { finding });
    }
    key
}

/// The elements within `parent` that have one of the `known` names, each with that name. Others
/// may wrap them; those that hold no element are reported.
pub(super) fn children<'a>(
    parent: Element<'a>,
    known: &[&'static str],
    findings: &mut Findings,
) -> Vec<(&'static str, Element<'a>)> {
    let name_of = |element: Element| known.iter().copied().find(|name| element.is(name));
    let near = |element: Element| nearest(element.name(), known.iter().copied());
    let stands_alone = |it: Element| {
        it.node.first_element_child().is_none() || near(it).is_some() && it.attributes().count() > 0
    };
    let mut children = Vec::new();
    for child in
        parent.outermost(|it| it.node != parent.node && (name_of(it).is_some() || stands_alone(it)))
    {
        if let Some(name) = name_of(child) {
            findings.extend(child.miscased(name));
            children.push((name, child));
        } else if !stats::is_like(child) {
            let message = format!("`<{}>` has no `<{}>`", parent.name(), shown(child.name()));
            let finding = UNKNOWN_ELEMENT.at(child.span(), message);
            findings.push(match near(child) {
                None => finding
                    .severity(Severity::Note)
                    .help("it is ignored here, but HeroScribe Enhanced Skull refuses the file"),
                meant => finding.suggest(meant),
            });
        }
    }
    children
}

/// Adds an item to a list field.
pub(super) fn push(record: &mut Record, field: &'static str, item: impl Into<Value>) {
    match record.fields.get_mut(field) {
        Some(Value::List(items)) => items.push(item.into()),
        _ => record.fields.insert(field, vec![item.into()]),
    }
}
