//! What a run starts with.

use std::collections::BTreeMap;

use modpacker_core::{Hero, Name, nearest, shown};

use super::{Story, Value};
use crate::flow::{ExprKind, Op};

/// As a user writes it.
#[derive(Clone, Default)]
pub struct Setup {
    pub seed: u64,
    /// The results of the first draws, from 0. The seed gives the rest.
    pub rolls: Vec<usize>,
    pub hero: Hero,
    /// Variables, and what only the game knows, by name. These come before the hero's own.
    pub values: Vec<(String, String)>,
    /// What the hero has besides, as the game's scripts write it.
    pub gifts: Vec<String>,
}

impl Setup {
    /// A sentence for each of the `gifts` that the mod lacks, with what may have been meant.
    pub fn unknown_gifts(&self, story: &Story) -> Result<Vec<String>, String> {
        let mut state = HeroState::default();
        for gift in &self.gifts {
            state.give(gift, story)?;
        }

        let unknown = state.things.keys().filter(|(kind, id)| story.lacks(kind, id));
        let sentence = |(kind, id): &Thing| {
            let hint = gift_like(id, kind, story).map(|gift| format!("; did you mean {gift}?"));
            let noun = story.schema.noun(kind);
            format!("the mod has no {noun} `{}`{}", shown(id), hint.unwrap_or_default())
        };
        Ok(unknown.map(sentence).collect())
    }
}

/// How to give the thing whose id, or whose name for players, is nearest to `word`.
fn gift_like(word: &str, kind: &str, story: &Story) -> Option<String> {
    let ids = story.table(kind).iter().map(|record| record.id.as_str());
    let things = Vec::from_iter(ids.map(|id| (id, story.display_name(kind, id))));
    let words = things.iter().flat_map(|(id, name)| [Some(*id), name.as_deref()]).flatten();

    let meant = words.clone().find(|it| *it == word).or_else(|| nearest(word, words))?;
    let (id, name) =
        things.iter().find(|(id, name)| *id == meant || name.as_deref() == Some(meant))?;
    let gift = story.runtime.write_gift(kind, id)?;
    Some(match name {
        Some(name) => format!("`{gift}` ({})", shown(name)),
        None => format!("`{gift}`"),
    })
}

/// A kind and an id. Gold and the like have an empty id.
pub(super) type Thing = (&'static str, Name);

/// What lasts from one script to the next.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct HeroState {
    pub values: BTreeMap<Name, Value>,
    pub things: BTreeMap<Thing, i64>,
}

impl HeroState {
    /// Fails with words for the user.
    pub(super) fn of(setup: &Setup, story: &Story) -> Result<Self, String> {
        let (hero, mut state) = (&setup.hero, Self::default());
        let unknown = |key: &str| {
            format!("a hero of {} has no `{key}` that scripts can see", story.schema.settings.title)
        };
        for (stat, value) in &hero.stats {
            let name = story.variable_with_label(stat).ok_or_else(|| unknown(stat))?;
            state.set(name, value, story);
        }
        for (name, value) in hero.values.iter().chain(&setup.values) {
            state.set(name, value, story);
        }

        for (kind, thing) in &hero.things {
            let gift = story.runtime.write_gift(kind, thing).ok_or_else(|| unknown(kind))?;
            state.give(&gift, story)?;
        }
        for gift in &setup.gifts {
            state.give(gift, story)?;
        }
        Ok(state)
    }

    /// What both have is taken from `more`.
    pub(super) fn add(&mut self, more: &Self) {
        self.values.extend(more.values.clone());
        self.things.extend(more.things.clone());
    }

    fn set(&mut self, name: &str, value: &str, story: &Story) {
        self.values.insert(story.normalize(name), story.given_value(value));
    }

    fn give(&mut self, gift: &str, story: &Story) -> Result<(), String> {
        let Some(step) = story.runtime.read_gift(gift) else {
            *self.things.entry((&story.settings.items, gift.into())).or_default() += 1;
            return Ok(());
        };

        if let Op::Give { kind, operands, .. } = &*step.op
            && let (Some(id), ExprKind::Int(amount)) = (operands[0].as_text(), &operands[1].kind)
        {
            let has = self.things.entry((kind, id.into())).or_default();
            *has = story.within_limits(kind, has.saturating_add(*amount));
            return Ok(());
        }
        Err(format!(
            "`{}` is not something that can be given: write a letter and a number, such as `T9`",
            shown(gift)
        ))
    }
}
