//! `<monsterstat>`: how one monster fights.

mod card;
mod dice;
mod options;
mod words;

use std::collections::BTreeSet;

use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::schema::Severity;
use modpacker_core::{Draft, Findings, Reading, Record, Reference, nearest, shown};
use modpacker_format::Value;

use self::words::AttributeWords;
use super::rules::{DEFENSE_SPELLING, SPELLS_MISMATCH, UNKNOWN_ELEMENT};
use super::xml::{Attribute, Element};
use super::{attributes, prose};
use crate::aliases::Context;

pub(super) use self::card::Gallery;

const TAG: &str = "monsterstat";
/// The guide's `card style` is no XML name, and no source says what replaces it.
const CARD_STYLE_NAMES: [&str; 3] = ["cardstyle", "card-style", "style"];

/// Whether `element` is a monster stat, or a typo for one. A bare `<monsterstats>` only wraps them.
pub(super) fn is_like(element: Element) -> bool {
    element.is(TAG)
        || element.attributes().next().is_some()
            && nearest(element.name(), [TAG]).is_some()
            && element.node.first_element_child().is_none()
        || element.attribute("heroscribe_symbol_id").is_some()
}

/// Reads every monster stat in `parent`, at any depth.
pub(super) fn read_all(
    parent: Element,
    context: &Context,
    gallery: &Gallery,
    reading: &mut Reading,
) {
    for element in parent.descendants().filter(|element| is_like(*element)) {
        if !element.is(TAG) {
            let message = format!("`<{}>` is not read as a monster's stats", shown(element.name()));
            reading.findings.push(UNKNOWN_ELEMENT.at(element.span(), message).suggest(Some(TAG)));
            continue;
        }
        reading.findings.extend(element.miscased(TAG));
        let monster = read(element, context, gallery, &mut reading.findings);
        if monster.id.is_empty() {
            reading.discard(monster);
        } else {
            reading.records.push(monster);
        }
    }
}

fn read(element: Element, context: &Context, gallery: &Gallery, findings: &mut Findings) -> Record {
    let mut draft = Draft::new(context.schema, "monsters", "", element.span());
    let written = under_their_own_names(element, findings);
    let mut tags = BTreeSet::new();
    for (key, attribute) in attributes::read(&written, &mut draft, findings) {
        let mut words = AttributeWords { context, attribute, findings };
        let record = &mut draft.record;
        let value = match key.name {
            "attack" | "defend" => dice::read(&mut words).map(|dice| {
                record.fields.insert(format!("{}_dice", key.name), dice.by_colour());
                dice.count().into()
            }),
            "at_symbol" | "de_symbol" => dice::symbol(&mut words).map(Value::from),
            "at_reroll" | "de_reroll" => Some(dice::rerolls(key.field.values(), &mut words)),
            "at_options" => Some(options::attack(&mut words)),
            "de_options" => Some(options::defence(record, &mut words)),
            "at_dmg_type" => Some(words.open_list("damage_types").into_iter().collect()),
            "list_of_spells" => Some(spells(record, &words)),
            "image" => Some(gallery.find(record, &mut words)),
            "specialrule" => Some(prose::one_line(attribute.value).into()),
            "card_style" => Some(card::style(&mut words)),
            _ => {
                tags.extend(words.open_list("tags"));
                None
            }
        };
        if let Some(value) = value {
            draft.store(key, value, attribute.span, findings);
        }
    }
    draft.record.fields.insert("tags", Value::from_iter(tags));
    draft.record.id = draft.record.text("name").unwrap_or_default().into();
    let mut monster = draft.finish(findings);
    monster.span = monster.span_of("name");
    zero_makes_no_sense(&monster, findings);
    spells_come_with_their_option(&monster, findings);
    monster
}

/// The attributes, with the other spellings of `defend` and `card_style` turned into those.
fn under_their_own_names<'a>(element: Element<'a>, findings: &mut Findings) -> Vec<Attribute<'a>> {
    let defend = element.attribute("defend");
    let renamed = element.attributes().filter_map(|attribute| {
        let is = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(attribute.name));
        if is(&CARD_STYLE_NAMES) {
            return Some(attribute.renamed("card_style"));
        } else if !is(&["defense", "defence"]) {
            return Some(attribute);
        }

        let Attribute { name, name_span: at, .. } = attribute;
        let finding = DEFENSE_SPELLING.at(at, format!("the attribute is `defend`, not `{name}`"));
        findings.push(match defend {
            None => finding.help("write `defend`").fix(at, "defend"),
            Some(defend) if dice::same(defend.value, attribute.value) => {
                finding.help("remove it: `defend` says the same")
            }
            Some(defend) => DEFENSE_SPELLING
                .at(at, format!("`{name}` and `defend` give different dice"))
                .severity(Severity::Error)
                .related(defend.span, "`defend` is given here")
                .help("keep `defend` alone"),
        });
        if defend.is_some() { None } else { Some(attribute.renamed("defend")) }
    });
    renamed.collect()
}

/// No list of spell ids is published, so they are checked only against the modder's own.
fn spells(monster: &mut Record, words: &AttributeWords) -> Value {
    let AttributeWords { context, attribute, .. } = words;
    if context.known.contains_key("spells") {
        let kind = context.schema.kind("spells");
        let named = attribute.items(&[',']).map(|id| Reference::new(kind, id, attribute.at(id)));
        monster.references.extend(named);
    }
    attribute.items(&[',']).map(words::normal).collect()
}

fn zero_makes_no_sense(monster: &Record, findings: &mut Findings) {
    for (field, outcome) in [("body", "is dead from the start"), ("at_number", "never attacks")] {
        if monster.int(field) == Some(0) {
            let message = format!("with `{field}` at 0, this monster {outcome}");
            findings.push(OUT_OF_RANGE.at(monster.span_of(field), message).help("give at least 1"));
        }
    }
}

fn spells_come_with_their_option(monster: &Record, findings: &mut Findings) {
    let options = || monster.list("at_options").iter().filter_map(Value::as_str);
    let casts = options().any(|option| option == "spells");
    // A typo for `spells` has its own finding.
    let means_to = options().any(|option| nearest(option, ["spells"]).is_some());
    let (field, message, help) = match monster.list("list_of_spells") {
        [] if casts => {
            ("at_options", "casts spells, but has none", "name them in `list_of_spells`")
        }
        [_, ..] if !means_to => {
            ("list_of_spells", "has spells, but never casts them", "add `spells` to `at_options`")
        }
        _ => return,
    };
    findings.push(
        SPELLS_MISMATCH.at(monster.span_of(field), format!("this monster {message}")).help(help),
    );
}
