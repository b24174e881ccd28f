//! Which items an `OFFER2` sells.

use std::sync::Arc;

use foldhash::HashMap;
use modpacker_core::index::Selection;
use modpacker_core::schema::Role;
use modpacker_core::{Name, Occurrence, Spelling};

use crate::well_of_souls::art::part;
use crate::well_of_souls::rows::PET;
use crate::well_of_souls::syntax::ValueNode;
use crate::well_of_souls::world::World;

/// The items that shops may sell, of each class and of all, in order of level.
pub(super) struct Shops(HashMap<Option<i64>, Shelf>);

/// The levels of some items, and their ids.
type Shelf = (Vec<i64>, Arc<[Name]>);

impl Shops {
    pub(super) fn of(world: &World) -> Self {
        let mut by_class: HashMap<_, Vec<_>> = HashMap::default();
        for item in world.records("items") {
            let class = part(item, "class", "id");
            if item.int("price") > Some(0) && class != PET && part(item, "find", "chance") != 0 {
                let level = part(item, "needs", "level");
                for key in [None, Some(class)] {
                    by_class.entry(key).or_default().push((level, Name::from(&item.id)));
                }
            }
        }
        let sorted = |(class, mut items): (_, Vec<(i64, Name)>)| {
            items.sort();
            let (levels, ids): (_, Vec<_>) = items.into_iter().unzip();
            (class, (levels, ids.into()))
        };
        Self(by_class.into_iter().map(sorted).collect())
    }

    /// Takes the least level, the greatest, and perhaps a class.
    pub(super) fn sold_by(&self, range: &[ValueNode]) -> Option<Occurrence> {
        let items =
            Occurrence::new("items", "", range.first()?.span.to(range.last()?.span), Role::Sells);
        let Some(numbers) = range.iter().map(ValueNode::int).collect::<Option<Vec<_>>>() else {
            return Some(items.spelt(Spelling::Computed));
        };
        let (least, most) = (numbers[0], *numbers.get(1)?);
        let (levels, ids) = self.0.get(&numbers.get(2).copied())?;
        let picked = levels.partition_point(|level| *level < least)
            ..levels.partition_point(|level| *level <= most);
        if picked.is_empty() {
            return None;
        }
        Some(items.spelt(Spelling::Among(Arc::new(Selection { ids: ids.clone(), picked }))))
    }
}
