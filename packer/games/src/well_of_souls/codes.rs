//! The small languages inside a column: conditions, objects, fighters, jumps and trophy lists.

use modpacker_core::index::LABELS;
use modpacker_core::rules::OUT_OF_RANGE;
use modpacker_core::scalar::atoi;
use modpacker_core::schema::{Form, Grammar, Role, Vocabulary};
use modpacker_core::{Occurrence, Piece, Spelling, fold, shown, spelling};

use super::cells::{self, outside_cookies, scene_and_label};
use super::dynamic::is_dynamic;
use super::reader::{DeferredCheck, Reader};
use super::rules::BAD_QUEST_CODE;
use super::scalars::{self, ValueContext, whole};
use super::syntax::{Group, LabelTarget, Test, ValueKind, ValueNode};

pub(super) fn read(grammar: Grammar, written: Piece, reader: &mut Reader) -> Option<ValueNode> {
    let kind = match grammar {
        Grammar::Condition => condition(written, reader),
        Grammar::Target => ValueKind::Target(target(written, reader)),
        Grammar::Choice => choice(written, reader)?,
        Grammar::Fighter => ValueKind::Group(fighter(written, reader)),
        Grammar::Droppers => ValueKind::List(droppers(written, reader)),
        Grammar::Trophies => ValueKind::List(trophies(written, reader)),
        Grammar::Object => return object(written, reader),
        Grammar::Flags | Grammar::Cookie | Grammar::Cookies | Grammar::Value => {
            ValueKind::Plain(written.text.into())
        }
    };
    Some(ValueNode { kind, span: written.span })
}

fn bad(written: Piece, what: &str, help: &str, reader: &mut Reader) {
    reader.report(spelling::typography(written).unwrap_or_else(|| {
        BAD_QUEST_CODE.at(written.span, format!("`{}` {what}", shown(written.text))).help(help)
    }));
}

/// The form that is called `word`, or has that alias, with its own name.
pub(super) fn form(
    vocabulary: &'static Vocabulary,
    word: &str,
) -> Option<(&'static str, &'static Form)> {
    let word = word.to_ascii_uppercase();
    let by_alias = || vocabulary.forms.iter().find(|(_, form)| form.aliases.contains(&word));
    let (name, form) = vocabulary.forms.get_key_value(&word).or_else(by_alias)?;
    Some((name, form))
}

/// The letters of a code such as `Z12.5`, and its numbers.
pub(super) fn letters(written: Piece) -> (Piece, Piece) {
    match written.text.as_bytes() {
        [b'Q' | b'q', ..] => written.split_at(1),
        [b'#', rest @ ..] if !rest.starts_with(b"<") => written.split_at(1),
        _ => written.until(|c| !c.is_ascii_alphabetic()),
    }
}

/// Letters from `vocabulary` and their dotted numbers.
fn lettered(vocabulary: &str, written: Piece, reader: &mut Reader) -> Option<ValueNode> {
    let (letters, numbers) = letters(written);
    let Some((code, form)) = form(reader.vocabulary(vocabulary), letters.text) else {
        if !is_dynamic(written.text) {
            return None;
        }
        for table in ["items", "spells", "tokens", "trophies"] {
            let any = Occurrence::new(table, "", written.span, Role::Mentions);
            reader.notes.occurrences.push(any.spelt(Spelling::Computed));
        }
        return Some(ValueNode::computed(written));
    };
    if numbers.is_empty() && form.fields.values().any(|field| field.required) {
        return None;
    }

    let parts = scalars::dotted(&form.fields, code, numbers, ValueContext::Script, reader);
    if let Some(class) = parts.int("class") {
        reader.check_later(DeferredCheck::Class(class, numbers.span));
    }
    Some(ValueNode { kind: ValueKind::Code(code, parts), span: written.span })
}

fn condition(written: Piece, reader: &mut Reader) -> ValueKind {
    // Where the condition is left out, this is the label.
    reader.maybe_label(scene_and_label(written).1.text);
    let alternatives = cells::parts(written, '|').map(|all| {
        let mut outside = outside_cookies();
        let signs = all.text.char_indices().filter(|&(_, c)| outside(c) && matches!(c, '+' | '-'));
        let cuts: Vec<_> =
            [0].into_iter().chain(signs.map(|it| it.0)).chain([all.text.len()]).collect();
        cuts.windows(2)
            .filter_map(|cut| test(all.part(&all.text[cut[0]..cut[1]]), reader))
            .collect()
    });
    ValueKind::Condition(alternatives.collect())
}

/// One test, with the sign before it.
fn test(term: Piece, reader: &mut Reader) -> Option<Test> {
    let test = term.part(term.text.trim_start_matches(['+', '-'])).trim();
    if test.is_empty() {
        return None;
    }

    let node = lettered("conditions", test, reader).unwrap_or_else(|| {
        let help = "a test is a letter and a number, such as `T12` or `V30`";
        bad(test, "is not a test that the game knows", help, reader);
        ValueNode { kind: ValueKind::Unknown(test.text.into()), span: test.span }
    });
    Some(Test { negated: term.text.starts_with('-'), node })
}

fn object(written: Piece, reader: &mut Reader) -> Option<ValueNode> {
    let (first, more) = written.until(|c| c == '+' || c == ',');
    if !more.is_empty() {
        bad(written, "names more than one object", "the game hands over only the first", reader);
    }
    let object = lettered("objects", first, reader);
    if object.is_none() && more.is_empty() {
        let help = "write a letter and a number: I item, S spell, T token, Z trophy, G gold, H health, M magic";
        bad(written, "is not something that can be given or taken", help, reader);
    }
    object
}

fn target(written: Piece, reader: &mut Reader) -> Box<LabelTarget> {
    let (scene, label) = scene_and_label(written);
    let mut target = LabelTarget { span: written.span, scene: None, label: None };
    if !scene.is_empty() {
        target.scene = Some(row_number("scenes", scene, reader));
    }
    if !label.is_empty() {
        reader.name(LABELS, label, Role::Goto);
        target.label = Some(if is_dynamic(label.text) {
            ValueNode::computed(label)
        } else {
            ValueNode::plain(fold(label.text), label.span)
        });
    }
    Box::new(target)
}

/// `text=@label`.
fn choice(written: Piece, reader: &mut Reader) -> Option<ValueKind> {
    let parts = written
        .text
        .rsplit_once('=')
        .map(|(text, to)| (text.trim(), written.part(to).first_word().0));
    match parts.filter(|(_, to)| !to.is_empty()) {
        Some((text, to)) => Some(ValueKind::Choice(text.into(), target(to, reader))),
        None if is_dynamic(written.text) => Some(ValueKind::Computed(written.text.into())),
        None => {
            reader.maybe_label(written.text.rsplit('@').next().unwrap_or_default());
            let help = "write `\"text=@label\"`, with the quotes";
            bad(written, "is a choice that leads nowhere", help, reader);
            None
        }
    }
}

/// The number of a row of `table`, which a cookie may give.
fn row_number(table: &'static str, written: Piece, reader: &mut Reader) -> ValueNode {
    if is_dynamic(written.text) {
        reader.name(table, written, Role::Mentions);
        return ValueNode::computed(written);
    }
    fixed_row_number(table, written, reader)
}

fn fixed_row_number(table: &str, written: Piece, reader: &mut Reader) -> ValueNode {
    let id = whole(reader.context.schema.noun(table), written, reader);
    if atoi(written.text).0.is_some() && (id != 0 || table == "scenes") {
        reader.refer(table, id, written.span);
    }
    ValueNode::plain(id, written.span)
}

fn fighter(written: Piece, reader: &mut Reader) -> Group {
    if written.text == "*" {
        return Group::from_iter([("local", ValueNode::plain(true, written.span))]);
    }
    let mut fighter =
        Group::from_iter([("ally", ValueNode::plain(written.text.starts_with('-'), written.span))]);
    let unsigned = written.part(written.text.trim_start_matches(['-', '+']));
    for (name, part) in ["monster", "x", "y"].into_iter().zip(cells::parts(unsigned, '.')) {
        let node = match name {
            "monster" => row_number("monsters", part, reader),
            _ if is_dynamic(part.text) => ValueNode::computed(part),
            _ => ValueNode::plain(whole(name, part, reader), part.span),
        };
        fighter.push(name, node);
    }
    fighter
}

/// `3.7-9`.
fn droppers(written: Piece, reader: &mut Reader) -> Vec<ValueNode> {
    const MOST: usize = 10;
    let entries: Vec<_> =
        cells::parts(written, '.').filter(|it| !it.text.trim_matches('0').is_empty()).collect();
    if let Some(extra) = entries.get(MOST) {
        let message = format!("`dropped_by` takes at most {MOST} entries, not {}", entries.len());
        reader.report(
            OUT_OF_RANGE.at(extra.span, message).help("a range, such as `7-9`, counts as one"),
        );
    }

    let ranges = entries.into_iter().take(MOST).map(|entry| {
        let [min, max] = match entry.split_once('-') {
            Some((min, max)) => {
                monster_range(entry, min, max, reader).map(|id| ValueNode::plain(id, entry.span))
            }
            None => {
                let id = fixed_row_number("monsters", entry, reader);
                [id.clone(), id]
            }
        };
        ValueNode {
            kind: ValueKind::Group(Group::from_iter([("min", min), ("max", max)])),
            span: entry.span,
        }
    });
    ranges.collect()
}

fn monster_range(entry: Piece, min: Piece, max: Piece, reader: &mut Reader) -> [i64; 2] {
    /// Monsters of one range that are linked to the trophy, which bounds the work.
    const LINKED: usize = 64;
    let (min, max) = (whole("monster", min, reader), whole("monster", max, reader));
    if min > max {
        let message = format!("the range `{}` runs backwards", shown(entry.text));
        reader.report(OUT_OF_RANGE.at(entry.span, message).help("write the smaller number first"));
        return [min, max];
    }
    reader.check_later(DeferredCheck::Monsters(min..=max, entry.span));
    for id in (min..=max).take(LINKED) {
        reader.mention("monsters", id, entry.span).spelling = None;
    }
    let range = Occurrence::new("monsters", "", entry.span, Role::Drops);
    reader.notes.occurrences.push(range.spelt(Spelling::range(min, max)));
    [min, max]
}

/// `3x12, 1x40`.
fn trophies(written: Piece, reader: &mut Reader) -> Vec<ValueNode> {
    let entries = written.words(|c| c == ',').map(Piece::trim).filter(|entry| !entry.is_empty());
    let entries = entries.filter_map(|entry| {
        let Some((count, trophy)) = entry.split_once('x').or_else(|| entry.split_once('X')) else {
            let help = "write the count, `x` and the trophy, such as `1x12`";
            bad(entry, "has no count, so the game skips it", help, reader);
            return None;
        };
        let count = ValueNode::plain(whole("count", count, reader), count.span);
        let parts = [("count", count), ("trophy", fixed_row_number("trophies", trophy, reader))];
        Some(ValueNode { kind: ValueKind::Group(Group::from_iter(parts)), span: entry.span })
    });
    entries.collect()
}
