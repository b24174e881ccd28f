//! Finds the entry of each message, also after its text has moved or changed.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::messages::Message;
use crate::po::Entry;

/// How many pairs of texts are compared for their similarity, in one group and in all.
const MOST_IN_GROUP: usize = 40_000;
const MOST_COMPARED: usize = 400_000;

/// Each holds the position of an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Match {
    Exact(usize),
    /// It is for the same text, which no longer stands where it did.
    Moved(usize),
    /// It is for the text that this one replaces, or may be.
    Changed(usize),
}

impl Match {
    pub(crate) fn entry(self) -> usize {
        let (Self::Exact(entry) | Self::Moved(entry) | Self::Changed(entry)) = self;
        entry
    }
}

/// For each message. `entries` are ours, and not obsolete.
pub(crate) fn pair(messages: &[Message], entries: &[&Entry]) -> Vec<Option<Match>> {
    let by_name: HashMap<_, _> =
        entries.iter().enumerate().rev().map(|(at, entry)| (entry.key.name(), at)).collect();
    let exact = |it: &Message| by_name.get(&(Some(&*it.context), it.source)).copied();
    let matches = Vec::from_iter(messages.iter().map(|message| exact(message).map(Match::Exact)));

    let taken = taken(&matches);
    let is_free = |at: &usize| {
        let entry = entries[*at];
        let has_work = entry.has_translation() || !entry.comments.is_empty();
        has_work && !taken.contains(at) && entry.key.plural.is_none() && !entry.is_broken
    };
    let free = Vec::from_iter((0..entries.len()).filter(is_free));
    if free.is_empty() {
        return matches;
    }

    let mut pairing = Pairing { messages, entries, matches, free, compared: 0 };
    pairing.moved(table_and_field);
    pairing.moved(|context| context.split_once('/').map(|(_, id_and_field)| id_and_field));
    pairing.moved(|context| context.rsplit_once('/').map(|(table_and_id, _)| table_and_id));
    pairing.changed(|context| context, 0.4, true);
    pairing.reformatted();
    pairing.changed(table_and_field, 0.7, false);
    pairing.matches
}

/// The positions of the entries that have a message.
pub(crate) fn taken(matches: &[Option<Match>]) -> HashSet<usize> {
    matches.iter().flatten().map(|it| it.entry()).collect()
}

fn context(entry: &Entry) -> &str {
    entry.key.context.as_deref().unwrap_or_default()
}

fn table_and_field(context: &str) -> (&str, &str) {
    let mut parts = context.split('/');
    (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default())
}

struct Pairing<'a> {
    messages: &'a [Message<'a>],
    entries: &'a [&'a Entry],
    matches: Vec<Option<Match>>,
    /// The entries that hold a translator's work, and are not for any text as it stands.
    free: Vec<usize>,
    compared: usize,
}

impl<'a> Pairing<'a> {
    /// The messages without a match and the free entries, in groups of the same `key`.
    fn groups<K: Hash + Eq>(
        &self,
        key: impl Fn(&'a str, &'a str) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups = HashMap::<K, (Vec<_>, Vec<_>)>::default();
        for &at in &self.free {
            let entry = self.entries[at];
            groups.entry(key(context(entry), &entry.key.id)).or_default().1.push(at);
        }
        for (at, message) in self.messages.iter().enumerate() {
            if self.matches[at].is_none()
                && let Some(group) = groups.get_mut(&key(&message.context, message.source))
            {
                group.0.push(at);
            }
        }

        let mut groups = Vec::from_iter(groups.into_values().filter(|(new, _)| !new.is_empty()));
        groups.sort_unstable();
        groups
    }

    /// Equal texts are paired in their order, which is a guess if their translations differ. An
    /// entry stays free, since another text may have taken the place of its own.
    fn moved<K: Hash + Eq>(&mut self, key: fn(&'a str) -> K) {
        for (new, old) in self.groups(|context, source| (key(context), source)) {
            let translations = |at: &usize| &self.entries[*at].translations;
            let is_certain = old.iter().all(|at| translations(at) == translations(&old[0]));
            let kind = if is_certain { Match::Moved } else { Match::Changed };
            for (message, entry) in new.into_iter().zip(old) {
                self.matches[message] = Some(kind(entry));
            }
        }
    }

    /// Pairs the texts that differ only in letter case, blanks and signs, however many there are.
    fn reformatted(&mut self) {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        for (new, old) in self.groups(|context, source| (table_and_field(context), letters(source)))
        {
            for (message, entry) in new.into_iter().zip(old) {
                self.matches[message] = Some(Match::Changed(entry));
            }
        }
        self.drop_taken();
    }

    /// Pairs the texts of each group that are at least so much alike, the most alike first. In
    /// `one_place`, the last text that has come replaces the last one that has gone.
    fn changed<K: Hash + Eq>(&mut self, key: fn(&'a str) -> K, least: f64, one_place: bool) {
        let moved = taken(&self.matches);
        for (mut new, mut old) in self.groups(|context, _| key(context)) {
            let count = new.len() * old.len();
            let is_plain = one_place && count == 1;
            if !is_plain && count <= MOST_IN_GROUP && self.compared + count <= MOST_COMPARED {
                self.compared += count;
                let taken = self.pair_alike(&new, &old, least);
                old.retain(|entry| !taken.contains(entry) && !moved.contains(entry));
                new.retain(|message| self.matches[*message].is_none());
            }

            if one_place && let ([message], [entry]) = (&new[..], &old[..]) {
                self.matches[*message] = Some(Match::Changed(*entry));
            }
        }
        self.drop_taken();
    }

    fn drop_taken(&mut self) {
        let taken = taken(&self.matches);
        self.free.retain(|entry| !taken.contains(entry));
    }

    /// Gives the entries that it has paired.
    fn pair_alike(&mut self, new: &[usize], old: &[usize], least: f64) -> HashSet<usize> {
        let of_old = Vec::from_iter(old.iter().map(|at| letter_pairs(&self.entries[*at].key.id)));
        let mut pairs = Vec::new();
        for &message in new {
            let of_new = letter_pairs(self.messages[message].source);
            for (&entry, of_old) in old.iter().zip(&of_old) {
                let shared = of_new.intersection(of_old).count();
                let similarity = (2 * shared) as f64 / (of_new.len() + of_old.len()).max(1) as f64;
                if similarity >= least {
                    pairs.push((similarity, message, entry));
                }
            }
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut taken = HashSet::default();
        for (_, message, entry) in pairs {
            if self.matches[message].is_none() && taken.insert(entry) {
                self.matches[message] = Some(Match::Changed(entry));
            }
        }
        taken
    }
}

/// Those at the start of `text`, for the Sørensen–Dice coefficient.
fn letter_pairs(text: &str) -> HashSet<(char, char)> {
    const LETTERS: usize = 200;
    text.chars().zip(text.chars().skip(1)).take(LETTERS).collect()
}
