//! Whether maps are ranges, groups, unions, or maps with keys of their own.

use foldhash::HashMap;
use modpacker_core::schema::{ByName, TypeName};
use modpacker_core::tree::{Kind, Member, Node};

use super::scalars::binds;
use super::{
    Class, ENOUGH, Fields, Guess, GuessedType, Guesser, data, is_word, may_be_required, typos,
};
use crate::bind::is_note_in_map;
use crate::counts::counts;
use crate::game_file::is_name;
use crate::infer::documents::is_keyed;
use crate::infer::kinds::{BITS_PER_FIELD, by_kind, costs, has_usual_name, word_under};
use crate::names::says_to_skip;
use crate::parse::{Format, MAX_COLUMNS};

fn members<'n>(maps: &[&'n Node<'n>]) -> impl Iterator<Item = &'n Member<'n>> {
    let all = maps.iter().filter_map(|map| map.members()).flatten();
    all.filter(|it| !is_note_in_map(&it.name) && it.name != "$schema")
}

/// How often each key stands in `values`. For variants, their names are the keys.
pub(super) fn count_keys<'n>(values: &[&'n Node<'n>]) -> HashMap<&'n str, usize> {
    let mut counts = HashMap::default();
    for node in values {
        match &node.kind {
            Kind::Tagged(tagged) => *counts.entry(&*tagged.name).or_default() += 1,
            Kind::Map(_) => {
                members(&[node]).for_each(|it| *counts.entry(&*it.name).or_default() += 1)
            }
            _ => *counts.entry(node.text().unwrap_or_default()).or_default() += 1,
        }
    }
    counts
}

impl<'n> Guesser<'_, 'n> {
    pub(super) fn map(&mut self, name: &str, maps: &[&'n Node<'n>]) -> Guess {
        let is_whole = |member: &Member| {
            member.value.stored().text().is_some_and(|it| it.parse::<i64>().is_ok())
        };
        let is_unquoted =
            |member: &Member| self.format.is_grid() || member.value.as_str().is_none();
        if members(maps).all(|it| is_whole(it) && is_unquoted(it))
            && binds(TypeName::Range, maps, self.format)
        {
            return GuessedType::Plain(TypeName::Range).into();
        }
        if self.format.is_grid() {
            return GuessedType::Group(self.fields(maps, None)).into();
        }

        let keys = count_keys(maps);
        if keys.is_empty() {
            return GuessedType::Map([GuessedType::Plain(TypeName::Text).into(), data(&[])].into())
                .into();
        }
        if !self.has_free_keys(maps, &keys) {
            return self.shape(name, maps);
        }

        let names = Vec::from_iter(
            members(maps).map(|it| Node { span: it.at, kind: Kind::Cell(it.name.clone()) }),
        );
        let names = Vec::from_iter(&names);
        let is_int =
            |key: &&str| key.parse::<i64>().is_ok_and(|number| number.to_string() == **key);
        let mut key = if keys.keys().all(is_int) {
            GuessedType::Plain(TypeName::Int)
        } else if names.iter().all(|it| is_word(it) && it.text() != Some("")) {
            self.words(&names, false)
        } else {
            GuessedType::Plain(TypeName::Text)
        };
        if let GuessedType::Words(words) = &mut key {
            (words.is_key, words.is_enum) = (true, false);
        }

        let values = Vec::from_iter(members(maps).map(|member| &member.value));
        GuessedType::Map([key.into(), self.value(name, &values)].into()).into()
    }

    /// Whether the keys are data, and not the names of fields.
    fn has_free_keys(&self, maps: &[&'n Node<'n>], keys: &HashMap<&str, usize>) -> bool {
        let share = |is_it: &dyn Fn(&str) -> bool| {
            keys.keys().filter(|key| is_it(key)).count() * 100 / keys.len()
        };
        let is_odd = |key: &str| {
            !key.starts_with(|c: char| c.is_alphabetic() || "_$@".contains(c)) || key.contains('(')
        };
        if keys.len() > MAX_COLUMNS
            || share(&is_odd) >= 30
            || keys.keys().any(|key| !is_name(key) || says_to_skip(key) && key.len() == 1)
        {
            return true;
        }
        if self.format == Format::Xml {
            return false;
        }

        let total: usize = keys.values().sum();
        let classes = counts(members(maps).map(|member| Class::of(&member.value)));
        let is_uniform = classes.values().any(|count| count * 10 >= total * 9);

        let are_letters = keys.len() > 4 && share(&|key| key.chars().count() == 1) >= 80;
        let are_ids = share(&|key| self.known.all_ids.contains(key)) >= 80
            && self.known.ids.iter().any(|ids| share(&|key| ids.contains(key)) >= 50);
        let is_sparse = total * 10 < keys.len() * maps.len() * 8;
        let are_rare = keys.len() >= 12
            && keys.values().filter(|count| **count == 1).count() * 2 >= keys.len();
        let are_records = keys.len() > 2
            && (is_sparse || maps.len() == 1)
            && maps.iter().all(|map| is_keyed(map) && has_alike_values(map));
        let are_capitalised = || share(&|key| key.contains(char::is_uppercase)) == 100;
        let show_ids =
            keys.len() >= 8 || is_uniform && (is_sparse || keys.len() >= 5 || are_capitalised());
        let is_large = maps.len() > 1 || keys.len() > 30;
        are_letters || are_ids && show_ids || is_uniform && (are_rare && is_large || are_records)
    }

    /// Of maps whose keys are fields, or of variants.
    pub(super) fn group_or_union(&mut self, values: &[&'n Node<'n>]) -> Guess {
        if values.iter().any(|node| !matches!(node.kind, Kind::Map(_))) {
            return self.variants(values.iter().map(|node| match &node.kind {
                Kind::Tagged(tagged) => (&*tagged.name, Some(&tagged.value)),
                _ => (node.text().unwrap_or_default(), None),
            }));
        }

        let keys = count_keys(values);
        let has_one_key = |map: &&Node| {
            map.members().is_some_and(|all| matches!(all, [only] if !says_to_skip(&only.name)))
        };
        if keys.len() > 1
            && values.len() > ENOUGH
            && values.iter().all(has_one_key)
            && self.format != Format::Xml
        {
            return self.variants(members(values).map(|it| (&*it.name, Some(&it.value))));
        }
        let Some(tag) = tag(values, &keys) else { return self.group(values) };

        let kinds = by_kind(values.iter().copied(), tag).into_iter();
        let variants = kinds
            .map(|(kind, maps)| (kind, GuessedType::Group(self.fields(&maps, Some(tag))).into()))
            .collect();
        let union = GuessedType::Union { tag: Some(tag.into()), variants }.into();
        match Vec::from_iter(values.iter().copied().filter(|map| word_under(map, tag).is_none())) {
            others if others.is_empty() => union,
            others => GuessedType::Either(vec![union, self.group(&others)]).into(),
        }
    }

    fn group(&mut self, maps: &[&'n Node<'n>]) -> Guess {
        match self.fields(maps, None) {
            fields if fields.is_empty() || fields.len() > MAX_COLUMNS => data(maps),
            fields => GuessedType::Group(fields).into(),
        }
    }

    fn fields(&mut self, maps: &[&'n Node<'n>], tag: Option<&str>) -> Fields {
        let mut columns = ByName::<Vec<_>>::default();
        for Member { name, value, .. } in
            members(maps).filter(|it| !says_to_skip(&it.name) && Some(&*it.name) != tag)
        {
            match columns.get_mut(&**name) {
                Some(values) => values.push(value),
                None => _ = columns.insert(name.to_string(), vec![value]),
            }
        }

        let typos = typos(&columns);
        let field = |(name, mut values): (String, Vec<&'n Node<'n>>)| {
            if self.format == Format::Xml
                && values.len() < maps.len()
                && values.iter().all(|node| node.is_empty())
            {
                return (name, GuessedType::Flag.into());
            }

            // Any other empty element is a value that is left out.
            values.retain(|node| !node.is_empty() || self.format != Format::Xml);
            let mut guess = self.field(&name, &values);
            let required = values.len() == maps.len()
                && maps.len() >= ENOUGH
                && may_be_required(&guess, &values);
            let remark = typos.get(&name).cloned().or(guess.remark.take());
            (name, Guess { required, remark, ..guess })
        };
        columns.into_iter().map(field).collect()
    }

    fn variants(&mut self, all: impl Iterator<Item = (&'n str, Option<&'n Node<'n>>)>) -> Guess {
        let mut contents = ByName::<Vec<_>>::default();
        for (name, content) in all {
            contents.entry(name.into()).or_default().push(content);
        }

        let variant = |(name, contents): (String, Vec<Option<&'n Node<'n>>>)| {
            let is_nothing = |node: &&Node| {
                node.is_empty()
                    || node.members().is_some_and(<[_]>::is_empty) && self.format != Format::Json
            };
            let values = Vec::from_iter(contents.iter().flatten().copied());
            if values.iter().all(is_nothing) {
                return (name, GuessedType::Group(Fields::new()).into());
            }
            let guess = self.value(&name, &values);
            (name, Guess { nullable: guess.nullable || values.len() < contents.len(), ..guess })
        };
        GuessedType::Union { tag: None, variants: contents.into_iter().map(variant).collect() }
            .into()
    }
}

/// Whether the maps that it holds have much the same keys.
fn has_alike_values(map: &Node) -> bool {
    let values = Vec::from_iter(map.members().unwrap_or_default().iter().map(|it| &it.value));
    let keys = count_keys(&values);
    keys.values().sum::<usize>() * 2 >= keys.len() * values.len()
}

/// The key whose word says which other keys a map has.
fn tag<'k>(maps: &[&Node], keys: &HashMap<&'k str, usize>) -> Option<&'k str> {
    let gain = |key: &'k str| {
        let kinds = by_kind(maps.iter().copied(), key);
        let (count, is_usual) = (kinds.values().map(Vec::len).sum::<usize>(), has_usual_name(key));
        let is_candidate = count == keys[key]
            && kinds.len() > 1
            && (is_usual || kinds.len() * 4 <= count && count == maps.len());
        if !is_candidate {
            return None;
        }

        let (apart, together) = costs(&kinds, key, BITS_PER_FIELD);
        let most = if is_usual { 0.85 } else { 0.4 };
        if apart < together * most { Some(((together - apart) as u64, key)) } else { None }
    };
    let frequent = keys.iter().filter(|(key, count)| {
        **count * 10 >= maps.len() * 6 && maps.iter().any(|map| word_under(map, key).is_some())
    });
    frequent.filter_map(|(key, _)| gain(key)).max().map(|(_, key)| key)
}
