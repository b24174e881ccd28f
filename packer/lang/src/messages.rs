//! The distinct texts of a mod. Each has one entry in a PO file.

use foldhash::{HashMap, HashSet};
use modpacker_core::{Span, Text, TextStorage};

use crate::placeholders::Markup;

pub(crate) struct Message<'a> {
    /// `table/id/field`.
    pub context: String,
    pub source: &'a str,
    /// Wherever a record has it. There is at least one.
    pub texts: Vec<&'a Text>,
    /// It is inherited, and the game takes the translation of another message for it.
    pub is_copy: bool,
}

impl Message<'_> {
    /// Where it is first written. `None` if it is a text of what the mod builds on.
    pub(crate) fn place(&self) -> Option<Span> {
        self.texts.iter().find_map(|text| text.at)
    }
}

pub(crate) fn context_of(table: &str, id: &str, field: &str) -> String {
    format!("{table}/{id}/{field}")
}

/// In the order in which they are written, and then those of what the mod builds on.
pub(crate) fn of<'a>(texts: &'a [Text], markup: Markup) -> Vec<Message<'a>> {
    let mut texts = Vec::from_iter(texts.iter().filter(|text| is_for_translators(text, markup)));
    texts.sort_by_key(|&text| (text.at.is_none(), text.at, text.table, &text.id));

    let (mut messages, mut positions) = (Vec::<Message>::new(), HashMap::default());
    let mut replaced = HashSet::default();
    for text in texts {
        // A file that two scenes include can have only one translation.
        if matches!(text.storage, TextStorage::InPlace(_)) && !replaced.insert(text.at) {
            continue;
        }

        let key = (text.table, &text.id, &text.field, &text.source);
        let position = *positions.entry(key).or_insert(messages.len());
        if position == messages.len() {
            let context = context_of(text.table, &text.id, &text.field);
            let (source, texts) = (&text.source, Vec::new());
            messages.push(Message { context, source, texts, is_copy: false });
        }
        messages[position].texts.push(text);
    }

    // Ids with slashes may spell one context in two ways.
    let mut seen = HashSet::default();
    messages.retain(|message| seen.insert((message.context.clone(), message.source)));
    mark_copies(&mut messages);
    messages
}

/// An inherited text needs no entry, unless several records write it, each with a translation of
/// its own. If none does, one child stands for all.
fn mark_copies(messages: &mut [Message]) {
    if !messages.iter().any(|message| message.texts[0].is_inherited) {
        return;
    }

    let mut groups = HashMap::<_, Vec<_>>::default();
    for message in messages {
        let text = message.texts[0];
        groups.entry((text.table, &text.field, &text.source)).or_default().push(message);
    }
    for group in groups.into_values() {
        let (mut children, writers): (Vec<_>, Vec<_>) =
            group.into_iter().partition(|message| message.texts[0].is_inherited);
        if writers.len() > 1 {
            continue;
        }

        if writers.is_empty() {
            let of_base = children.iter().position(|child| child.place().is_none());
            children.remove(of_base.unwrap_or(0));
        }
        for child in children {
            child.is_copy = true;
        }
    }
}

fn is_for_translators(text: &Text, markup: Markup) -> bool {
    // No PO file can hold these two.
    let is_writable = |part: &str| !part.contains(['\0', '\u{4}']);
    if ![&text.source, text.id.as_str(), &text.field].into_iter().all(is_writable) {
        return false;
    }

    let has_words = |(part, is_placeholder): &(&str, bool)| {
        !is_placeholder && part.contains(char::is_alphabetic)
    };
    matches!(text.storage, TextStorage::Pack) || markup.split(&text.source).iter().any(has_words)
}
