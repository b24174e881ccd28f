//! What the word that starts a line may be. It is asked of every line, so one look-up tells it all.

use std::sync::LazyLock;

use foldhash::HashMap;
use modpacker_schemas::HEARTWOOD;

pub(super) const ENTRY_TABLES: [&str; 3] = ["monsters", "items", "jobs"];
const BLOCK_TABLES: [&str; 4] = ["sprites", "music", "doll_parts", "scenarios"];

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub is_instruction: bool,
    /// It is a field of an event.
    pub is_attribute: bool,
    /// Whether it is a field of each of the [`ENTRY_TABLES`].
    pub in_entries: [bool; 3],
    pub in_blocks: bool,
    pub in_scenarios: bool,
    pub in_any_table: bool,
}

impl Word {
    pub(super) fn of(text: &str) -> Self {
        static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
            let instructions = &HEARTWOOD.vocabularies["instructions"].forms;
            let fields = HEARTWOOD.tables.values().flat_map(|table| table.fields.keys());
            let all = fields.chain(instructions.keys());
            all.map(|word| (word.as_str(), Word::look_up(word))).collect()
        });
        WORDS.get(text).copied().unwrap_or_default()
    }

    fn look_up(word: &str) -> Self {
        let is_in = |table: &str| HEARTWOOD.tables[table].fields.contains_key(word);
        Self {
            is_instruction: HEARTWOOD.vocabularies["instructions"].forms.contains_key(word),
            is_attribute: is_in("events"),
            in_entries: ENTRY_TABLES.map(is_in),
            in_blocks: BLOCK_TABLES.into_iter().any(is_in),
            in_scenarios: is_in("scenarios"),
            in_any_table: HEARTWOOD.tables.keys().any(|table| is_in(table)),
        }
    }
}
