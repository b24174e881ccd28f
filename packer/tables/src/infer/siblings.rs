//! What the files of one folder show about the keys at the top of each.

use foldhash::{HashMap, HashSet};
use modpacker_core::loose;
use modpacker_core::tree::{Member, Node};

use crate::select::documents::{holds_records, is_comment};

const ABOUT_THE_FILE: [&str; 4] = ["version", "comment", "format", "generator"];
/// So many files are a pattern.
const SEVERAL: usize = 3;

pub(super) fn is_about(member: &Member) -> bool {
    is_comment(member)
        || member.value.is_scalar() && ABOUT_THE_FILE.contains(&&*loose(&member.name))
}

fn content<'n, 'a>(map: &'n Node<'a>) -> Vec<&'n Member<'a>> {
    map.members().unwrap_or_default().iter().filter(|it| !is_about(it)).collect()
}

/// Each map has, for a key, how many files have it.
#[derive(Default)]
pub(super) struct Siblings {
    keys: HashMap<String, usize>,
    /// Those that hold no list of records.
    plain_keys: HashMap<String, usize>,
    /// Those of the map under a file's first key.
    inner_keys: HashMap<String, usize>,
}

fn files_with(counts: &HashMap<String, usize>, member: &Member) -> usize {
    counts.get(&*member.name).copied().unwrap_or(0)
}

impl Siblings {
    pub(super) fn add(&mut self, root: &Node) {
        let members = content(root);
        for member in &members {
            *self.keys.entry(member.name.to_string()).or_default() += 1;
            if !holds_records(&member.value) {
                *self.plain_keys.entry(member.name.to_string()).or_default() += 1;
            }
        }

        let inner = members.first().map(|first| content(&first.value)).unwrap_or_default();
        for name in HashSet::from_iter(inner.iter().map(|member| &member.name)) {
            *self.inner_keys.entry(name.to_string()).or_default() += 1;
        }
    }

    /// Files that have the same plain keys are each a record.
    pub(super) fn share_plain_key(&self, member: &Member) -> bool {
        files_with(&self.plain_keys, member) > 1
    }

    /// Whether the few keys of `root` are fields, because other files have the same.
    pub(super) fn show_fields(&self, root: &Node) -> bool {
        const FEW: usize = 8;
        let members = content(root);
        let shared = members.iter().filter(|it| files_with(&self.keys, it) >= SEVERAL).count();
        (1..=FEW).contains(&members.len()) && shared * 2 > members.len()
    }

    /// Whether the one key of `root` is an id, because other files have its fields under other keys.
    pub(super) fn show_ids(&self, root: &Node) -> bool {
        let [only] = content(root)[..] else { return false };
        let fields = content(&only.value);
        let shared = fields.iter().filter(|it| files_with(&self.inner_keys, it) >= SEVERAL).count();
        files_with(&self.keys, only) == 1 && shared > 1 && shared * 2 > fields.len()
    }
}
