//! Checks the members of a JSON object against the fields of a schema.

use modpacker_core::rules::{OUT_OF_RANGE, WRONG_TYPE};
use modpacker_core::scalar::{self, Dialect};
use modpacker_core::schema::{FieldSet, Severity, TypeName};
use modpacker_core::tree::{Kind, Member, Node};
use modpacker_core::{Draft, Finding, Findings, Record, Span, spelling};
use modpacker_format::{Fields, Value};

use super::{json, limits};
use crate::aliases::Key;

/// For a number or a flag that is written as text.
const DIALECT: Dialect = Dialect {
    // `"1.000"` may mean a thousand.
    int: |text| if text.contains('.') { None } else { Value::from(scalar::number(text)?).as_int() },
    exponents: true,
    switches: &["0", "1", "false", "true"],
    switches_ignore_case: false,
    switch_noun: "0, 1, `true` or `false`",
};

/// Reads `members` as the fields of a `noun`. Those that the schema lacks are reported, and kept:
/// a newer game may know them.
pub(super) fn read<'a>(
    members: impl IntoIterator<Item = &'a Member<'a>>,
    schema: &'static FieldSet,
    noun: &'static str,
    at: Span,
    findings: &mut Findings,
) -> Record {
    let mut draft = Draft::group(schema, noun, at);
    let mut unknown = Vec::new();
    for member in members {
        match draft.key(&member.name, member.at, findings) {
            Some(key) => store(&mut draft, key, &member.value, findings),
            None => unknown.push(member),
        }
    }

    let mut record = draft.finish(findings);
    limits::check(&record, findings);
    if !unknown.is_empty() {
        let known = record.fields.iter().map(|(name, value)| (name.to_owned(), value.clone()));
        record.fields = as_written(unknown).chain(known).collect::<Fields>();
    }
    record
}

pub(super) fn as_written<'a>(
    members: Vec<&'a Member<'a>>,
) -> impl Iterator<Item = (String, Value)> {
    members.into_iter().map(|member| (member.name.to_string(), json::value(&member.value)))
}

pub(super) fn store(draft: &mut Draft, key: Key, node: &Node, findings: &mut Findings) {
    let value = match node.items() {
        _ if !key.field.is_list() => item(draft, key, node, findings),
        Some(items) => Some(items.iter().filter_map(|it| item(draft, key, it, findings)).collect()),
        None if node.is_empty() && !key.field.required => None,
        None => {
            findings.push(wrong_type(key.name, "a list in `[…]`", node));
            // The brackets are the one mistake, so what stands there is not blamed again.
            item(draft, key, node, &mut Findings::default()).map(|item| vec![item].into())
        }
    };
    if let Some(value) = value {
        draft.store(key, value, node.head(), findings);
    }
}

fn item(draft: &mut Draft, key: Key, node: &Node, findings: &mut Findings) -> Option<Value> {
    let at = node.span;
    let number = if let Kind::Number(text) = &node.kind { scalar::number(text) } else { None };
    let value = match (key.field.type_name(), &node.kind, number) {
        (_, Kind::Cell(_), _) => return None,
        (TypeName::Group, Kind::Map(members), _) => {
            let group = read(members, key.field.fields(), noun(key), node.head(), findings);
            return Some(draft.record.absorb(group));
        }
        (TypeName::Int | TypeName::Number, Kind::Number(_), None) => {
            findings.push(OUT_OF_RANGE.at(at, format!("`{}` is too large a number", key.name)));
            return None;
        }
        (TypeName::Int | TypeName::Number, _, Some(number)) => {
            let value = Value::from(number);
            if key.field.type_name() == TypeName::Int && value.as_int().is_none() {
                findings.push(not_whole(key, number, node));
                return Some(value);
            }
            value
        }
        (TypeName::Bool, Kind::Bool(flag), _) => (*flag).into(),
        (TypeName::Bool, _, Some(number)) if [0.0, 1.0].contains(&number) => (number == 1.0).into(),
        (TypeName::Int | TypeName::Number | TypeName::Bool, Kind::Text(text), _) => {
            unquoted(key, text.trim(), node, findings)?
        }
        (TypeName::Text | TypeName::Choice | TypeName::Ref, Kind::Text(text), _)
            if !text.trim().is_empty() =>
        {
            text.as_ref().into()
        }
        // The guide calls `ind` an index, and a number names nothing that could be looked up.
        (TypeName::Ref, _, Some(number)) if key.name == "ind" && number.fract() == 0.0 => {
            return Some(number.into());
        }
        _ => {
            findings.push(wrong_type(key.name, wanted(key), node));
            return None;
        }
    };
    Some(draft.check(key, value, at, findings))
}

/// A number or a flag that is written as text.
fn unquoted(key: Key, text: &str, node: &Node, findings: &mut Findings) -> Option<Value> {
    let value = DIALECT.read(key.field.type_name(), text);
    let finding = match &value {
        Some(value) => wrong_type(key.name, wanted(key), node)
            .help("remove the quotes")
            .fix(node.span, value.to_string()),
        None => spelling::wrong_type(key.name, wanted(key), text, node.span),
    };
    findings.push(finding.severity(Severity::Warning));
    value
}

fn not_whole(key: Key, number: f64, node: &Node) -> Finding {
    if number.fract() == 0.0 {
        return OUT_OF_RANGE.at(node.span, format!("`{}` is too large a number", key.name));
    }
    wrong_type(key.name, wanted(key), node).help("the game may drop the fraction")
}

/// A warning, since it is not known what the game makes of a value of another type.
pub(super) fn wrong_type(name: &str, wanted: &str, node: &Node) -> Finding {
    let not = |found| WRONG_TYPE.at(node.head(), format!("`{name}` needs {wanted}, not {found}"));
    let finding = match node.kind {
        Kind::List(_) => not("a list"),
        Kind::Map(_) => not("an object"),
        _ => spelling::wrong_type(name, wanted, &json::written(node), node.span),
    };
    finding.severity(Severity::Warning)
}

fn wanted(key: Key) -> &'static str {
    match key.field.type_name() {
        ty @ (TypeName::Int | TypeName::Number | TypeName::Bool) => DIALECT.wanted(ty),
        TypeName::Group => "an object in `{…}`",
        _ => "a name in quotes",
    }
}

/// What messages call one value of a group.
fn noun(key: Key) -> &'static str {
    match key.name {
        "spawns" => "group of monsters",
        "attributes" => "monster",
        "effects" => "effect",
        name if name.ends_with("_drops") => "drop",
        name => name,
    }
}
