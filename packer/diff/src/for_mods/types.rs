//! Whether a table still takes every value that it took.

use std::collections::{BTreeSet, VecDeque};

use modpacker_format::internal::{
    FieldShape, FieldShapes, Kind, Shape, TableShape, present_field, present_table,
};

/// Each field that takes less now, with the end of a sentence about it. `tables` are the new game's.
pub(super) fn narrowed([old, new]: [&TableShape; 2], tables: &Shape) -> Vec<(String, String)> {
    let mut comparison = Comparison {
        old,
        new,
        tables,
        waiting: VecDeque::new(),
        seen: BTreeSet::new(),
        found: Vec::new(),
        is_in_list: false,
    };
    comparison.fields("", &old.fields, &new.fields);
    while let Some(Pair { path, old, new, is_in_list }) = comparison.waiting.pop_front() {
        comparison.is_in_list = is_in_list;
        comparison.merging(&path, old, new);
        if let Some(why) = comparison.values(&path, old, new) {
            comparison
                .found
                .push((path, format!("{why}, so mods that give it such a value no longer load")));
        }
    }
    comparison.found
}

struct Comparison<'s> {
    old: &'s TableShape,
    new: &'s TableShape,
    tables: &'s Shape,
    waiting: VecDeque<Pair<'s>>,
    /// Types may hold themselves, so each pair is compared once.
    seen: BTreeSet<[*const FieldShape; 2]>,
    found: Vec<(String, String)>,
    /// Of what is being compared. An item is always given whole.
    is_in_list: bool,
}

struct Pair<'s> {
    path: String,
    old: &'s FieldShape,
    new: &'s FieldShape,
    is_in_list: bool,
}

/// What is said of a table or a field whose `was` no longer lists `name`.
pub(super) fn lost_earlier_name(name: &str) -> String {
    format!("has lost `{name}` from its `was`, so mods that use that name no longer load")
}

fn below(above: &str, name: &str) -> String {
    if above.is_empty() { name.into() } else { format!("{above}.{name}") }
}

impl<'s> Comparison<'s> {
    fn compare_later(&mut self, path: String, old: &'s FieldShape, new: &'s FieldShape) {
        self.waiting.push_back(Pair { path, old, new, is_in_list: self.is_in_list });
    }

    fn merging(&mut self, path: &str, old: &FieldShape, new: &FieldShape) {
        let was_merged = matches!(self.old.resolve(old).ty, Kind::Group | Kind::Map);
        let is_replaced = matches!(self.new.resolve(new).ty, Kind::Either | Kind::Data);
        if was_merged && is_replaced && !self.is_in_list {
            let why =
                "is no longer merged key by key, so mods that give a part of it lose the rest";
            self.found.push((path.into(), why.into()));
        }
    }

    fn fields(&mut self, above: &str, old: &'s FieldShapes, new: &'s FieldShapes) {
        let mut was_required = BTreeSet::new();
        for (name, field) in old {
            let Some((present, now)) = present_field(new, name) else {
                let why = "is gone, so mods that give it no longer load; if it is renamed, give the new one `was`";
                self.found.push((below(above, name), why.into()));
                continue;
            };
            if field.is_required() {
                was_required.insert(present);
            }
            for was in field.was.iter().filter(|was| present_field(new, was).is_none()) {
                self.found.push((below(above, name), lost_earlier_name(was)));
            }
            self.compare_later(below(above, name), field, now);
        }

        for (name, _) in
            new.iter().filter(|(name, it)| it.is_required() && !was_required.contains(name))
        {
            let why = "is now required, so mods that leave it out no longer load; a `default` avoids that";
            self.found.push((below(above, name), why.into()));
        }

        let is_added = |name: &String, it: &FieldShape| {
            it.was.iter().chain([name]).all(|name| !old.contains_key(name))
        };
        for (name, _) in
            new.iter().filter(|(name, it)| it.unique && it.default.is_some() && is_added(name, it))
        {
            let why =
                "is `unique` and has a `default`, so mods with two new records no longer load";
            self.found.push((below(above, name), why.into()));
        }
    }

    /// What `new` no longer takes. What it is made of is compared later.
    fn values(&mut self, path: &str, old: &'s FieldShape, new: &'s FieldShape) -> Option<String> {
        if old.nullable && !new.nullable {
            return Some("no longer takes null".into());
        }
        if new.unique && !old.unique {
            return Some("no longer takes a value that another record has".into());
        }
        if new.acyclic && !old.acyclic {
            return Some("no longer takes ids that lead back".into());
        }

        let options = self.new.alternatives(new);
        for old in self.old.alternatives(old) {
            let fitting = || options.iter().copied().filter(|new| takes(new, old));
            let best = fitting().min_by_key(|new| {
                (self.limits(old, new).is_some(), new.ty != old.ty, unknown_parts(old, new))
            });
            let Some(new) = best else {
                return Some(format!("no longer takes `{}`", old.ty.as_str()));
            };
            if !self.seen.insert([old, new]) || new.ty == Kind::Data {
                continue;
            }

            self.parts(path, old, new);
            if let Some(why) = self.limits(old, new) {
                return Some(why);
            }
        }
        None
    }

    fn parts(&mut self, path: &str, old: &'s FieldShape, new: &'s FieldShape) {
        if old.ty == Kind::Union {
            for (name, old) in &old.fields {
                if let Some((_, new)) = present_field(&new.fields, name) {
                    self.compare_later(below(path, name), old, new);
                }
            }
        } else {
            self.fields(path, &old.fields, &new.fields);
        }

        let is_in_list = self.is_in_list || old.ty != Kind::Map;
        let pair = |(old, new)| Pair { path: path.into(), old, new, is_in_list };
        self.waiting.extend(old.of.iter().zip(&new.of).map(pair));
    }

    fn limits(&self, old: &FieldShape, new: &FieldShape) -> Option<String> {
        let what = if new.ty == Kind::List { "a length" } else { "a number" };
        if let Some(min) = new.min.filter(|min| old.min.is_none_or(|was| was < *min)) {
            return Some(format!("no longer takes {what} below {min}"));
        }
        if let Some(max) = new.max.filter(|max| old.max.is_none_or(|was| was > *max)) {
            return Some(format!("no longer takes {what} above {max}"));
        }
        if let Some(pattern) = new.pattern.as_ref().map(|it| &it.written)
            && old.pattern.as_ref().is_none_or(|was| was.written != *pattern)
        {
            return Some(format!("no longer takes a text that does not match `{pattern}`"));
        }
        if new.shipped && !old.shipped {
            return Some("no longer takes a file that does not exist".into());
        }
        if old.may_be_absent && !new.may_be_absent && !new.to.is_empty() {
            return Some("no longer takes an id that no record has".into());
        }
        if new.ty == Kind::Tuple && !takes_lengths(new, old) {
            return Some("no longer takes each length that it did".into());
        }
        self.lost_word(old, new).map(|word| format!("no longer takes {word}"))
    }

    fn lost_word(&self, old: &FieldShape, new: &FieldShape) -> Option<String> {
        if matches!(new.ty, Kind::Text | Kind::Data) {
            return None;
        }

        let is_word = |word: &&String| new.values.contains(word) || new.renamed.contains_key(*word);
        let variants = if old.ty == Kind::Union { Some(old.fields.keys()) } else { None };
        let variant =
            variants.into_iter().flatten().find(|name| present_field(&new.fields, name).is_none());
        let word =
            old.values.iter().chain(old.renamed.keys()).find(|word| !is_word(word)).or(variant);

        let is_target = |table: &&String| {
            present_table(self.tables, table).is_some_and(|(it, _)| new.to.contains(it))
        };
        let table = old.to.iter().find(|table| !is_target(table));
        word.map(|word| format!("`{word}`")).or(table.map(|table| format!("the ids of `{table}`")))
    }
}

/// Whether values of the one kind are values of the other.
fn takes(new: &FieldShape, old: &FieldShape) -> bool {
    match (&old.ty, &new.ty) {
        (_, Kind::Data)
        | (Kind::Int, Kind::Number)
        | (Kind::Choice | Kind::Ref | Kind::File, Kind::Text) => true,
        (Kind::Union, Kind::Union) => old.tag == new.tag,
        (old, new) => old == new,
    }
}

fn takes_lengths(new: &FieldShape, old: &FieldShape) -> bool {
    let least = |tuple: &FieldShape| tuple.of.iter().filter(|part| part.always).count();
    least(new) <= least(old) && old.of.len() <= new.of.len()
}

/// Tells which of an `either`'s groups or lists the old one has become.
fn unknown_parts(old: &FieldShape, new: &FieldShape) -> usize {
    let unknown_fields =
        old.fields.keys().filter(|name| present_field(&new.fields, name).is_none());
    unknown_fields.count()
        + old.of.iter().zip(&new.of).filter(|(old, new)| old.ty != new.ty).count()
}
