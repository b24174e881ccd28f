//! What a pack says of one record: how it differs from an earlier one, or from its parents.

use compact_str::CompactString;

use crate::merge::{Change, Operation};
use crate::{Error, Fields, Value};

/// What the author meant, given the records that there were when the pack was built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    /// The record must exist.
    #[default]
    Change,
    /// It need not. If it does, this is a change like any other.
    New,
    Replace,
    Delete,
}

#[derive(Clone, Debug, Default)]
pub struct RecordChange {
    pub intent: Intent,
    pub change: Change,
    /// Each by its table, and its id or its name as a template. Without any, the earlier ones stay.
    pub parents: Vec<(String, String)>,
    pub is_template: bool,
    /// What its children may call it, other than by its id.
    pub name: Option<String>,
    /// The optional dependencies without which it is left out.
    pub only_with: Vec<String>,
}

/// By table, and then each with its id.
pub type Changes = Vec<(String, Vec<(CompactString, RecordChange)>)>;

/// The key that marks a record which was new when its pack was built.
pub const NEW: &str = "_new";
/// The key that marks a deletion.
pub const DELETE: &str = "_delete";

const INTENTS: [(&str, Intent); 3] =
    [(NEW, Intent::New), ("_replace", Intent::Replace), (DELETE, Intent::Delete)];
const OPERATIONS: [(&str, Operation); 4] = [
    ("_remove", Operation::Remove),
    ("_add", Operation::Add),
    ("_increase", Operation::Increase),
    ("_multiply", Operation::Multiply),
];

fn meaning<T: Copy>(words: &[(&str, T)], key: &str) -> Option<T> {
    words.iter().find(|(word, _)| *word == key).map(|(_, meaning)| *meaning)
}

impl RecordChange {
    pub fn whole(record: Fields) -> Self {
        let change = Change { set: record, ..Change::default() };
        Self { intent: Intent::Replace, change, ..Self::default() }
    }

    /// As a pack holds it. A field whose name starts with `_` gets another.
    pub fn to_fields(&self) -> Fields {
        let escaped =
            |name: &str| if name.starts_with('_') { format!("_{name}") } else { name.into() };
        let set = self.change.set.iter().map(|(name, value)| (escaped(name), value.clone()));
        let mut fields = Fields::from_iter(set);

        for (word, _) in INTENTS.into_iter().filter(|(_, intent)| *intent == self.intent) {
            fields.insert(word, true);
        }
        if self.is_template {
            fields.insert("_template", true);
        }
        if let Some(name) = &self.name {
            fields.insert("_name", name.as_str());
        }

        for (word, operation) in OPERATIONS {
            let edits = self.change.edits.iter().filter(|(its, ..)| *its == operation);
            let edits = Fields::from_iter(edits.map(|(_, name, by)| (name.clone(), by.clone())));
            if edits.iter().len() > 0 {
                fields.insert(word, edits);
            }
        }

        let parents = self.parents.iter().map(|(table, id)| vec![table.as_str(), id.as_str()]);
        let lists: [(_, Value); 3] = [
            ("_unset", self.change.unset.clone().into()),
            ("_parents", parents.collect()),
            ("_only_with", self.only_with.clone().into()),
        ];
        for (word, list) in lists.into_iter().filter(|(_, list)| list.as_list() != Some(&[])) {
            fields.insert(word, list);
        }
        fields
    }

    pub fn from_value(value: Value) -> Result<Self, Error> {
        let read = if let Value::Map(fields) = value { Self::from_fields(fields) } else { None };
        read.ok_or_else(|| Error::Damaged("a change to a record cannot be read".into()))
    }

    fn from_fields(fields: Fields) -> Option<Self> {
        let mut read = Self::default();
        if !fields.iter().any(|(key, _)| key.starts_with('_')) {
            read.change.set = fields;
            return Some(read);
        }

        let mut set = Vec::new();
        for (key, value) in fields.into_pairs() {
            match key.strip_prefix('_') {
                None => set.push((key, value)),
                Some(name) if name.starts_with('_') => set.push((name.into(), value)),
                Some(_) => read.take_word(&key, value)?,
            }
        }
        read.change.set = Fields::of(set);
        Some(read)
    }

    fn take_word(&mut self, word: &str, value: Value) -> Option<()> {
        let texts = |list: &Value| -> Option<Vec<String>> {
            list.as_list()?.iter().map(|item| item.as_str().map(String::from)).collect()
        };
        match (word, value) {
            ("_template", Value::Bool(true)) => self.is_template = true,
            ("_name", Value::Text(name)) => self.name = Some(name),
            ("_only_with", names) => self.only_with = texts(&names)?,
            ("_unset", Value::List(paths)) => {
                let path = |path| texts(path).filter(|keys| !keys.is_empty());
                self.change.unset = paths.iter().map(path).collect::<Option<_>>()?;
            }
            ("_parents", Value::List(parents)) => {
                let pair = |pair| Some(<[String; 2]>::try_from(texts(pair)?).ok()?.into());
                self.parents = parents.iter().map(pair).collect::<Option<_>>()?;
            }
            (_, Value::Bool(true)) => self.intent = meaning(&INTENTS, word)?,
            (_, Value::Map(edits)) => {
                let operation = meaning(&OPERATIONS, word)?;
                let edits = edits.into_pairs().map(|(name, by)| (operation, name.into(), by));
                self.change.edits.extend(edits);
            }
            _ => return None,
        }
        Some(())
    }
}
