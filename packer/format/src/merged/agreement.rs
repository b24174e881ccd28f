//! Mods that add the same item to a list agree, so the list gets it once.

use super::{Key, Merged};
use crate::Value;
use crate::merge::{Change, Operation};

impl Merged {
    /// The items that `change` adds to a record, and that an earlier mod adds to the same field.
    pub(super) fn shared_additions(&self, key: &Key, change: &Change) -> Vec<(String, Value)> {
        let mut own = additions(change);
        if !own.is_empty() {
            let steps = self.chain(key).0.iter();
            let earlier = Vec::from_iter(steps.flat_map(|step| additions(&step.given.change)));
            own.retain(|addition| earlier.contains(addition));
        }
        own.into_iter().map(|(field, item)| (field.into(), item.clone())).collect()
    }

    /// Those of the last mod that changes a record.
    pub fn agreed(&self, key: &Key) -> &[(String, Value)] {
        self.steps(key).last().map_or(&[], |step| &step.given.change.agreed)
    }
}

/// Each item, with the field that its list is in.
fn additions(change: &Change) -> Vec<(&str, &Value)> {
    let mut items = Vec::new();
    for (_, field, operand) in change.edits.iter().filter(|edit| edit.0 == Operation::Add) {
        let mut waiting = vec![operand];
        while let Some(operand) = waiting.pop() {
            match operand {
                Value::Map(parts) => waiting.extend(parts.iter().map(|(_, part)| part)),
                Value::List(all) => items.extend(all.iter().map(|item| (field.as_str(), item))),
                _ => {}
            }
        }
    }
    items
}
