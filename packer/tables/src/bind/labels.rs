//! Names that a record does not keep: a tag of YAML, a struct's name in RON, and what XML calls the
//! items of a list. None may be lost where it could mean something.

use std::collections::hash_map::Entry;

use modpacker_core::rules::{LOOSE_TYPE, WRONG_TYPE};
use modpacker_core::schema::{Field, Type};
use modpacker_core::shown;
use modpacker_core::tree::{Kind, Member, Node};

use super::{Binder, Slot, is_enum_path};

impl Binder<'_> {
    /// Whether the tag of `node` is a part of its value, as a value of `field`.
    fn keeps_tag(&self, field: &Field, node: &Node) -> bool {
        match &field.ty {
            Type::Union(_) | Type::Either(_) | Type::Data => true,
            Type::List(list) if !node.content().is_list() => {
                !matches!(self.types.resolve(&list.item).ty, Type::Group(_))
            }
            Type::List(list) => matches!(self.types.resolve(&list.item).ty, Type::Union(_)),
            ty => ty.is_scalar() && is_enum_path(node) && !self.has_tags,
        }
    }

    pub(super) fn check_tag(&mut self, key: Slot, node: &Node) {
        let Kind::Tagged(tagged) = &node.kind else { return };
        if self.keeps_tag(self.types.resolve(key.field), node) {
            return;
        }

        if !self.has_tags {
            self.pass_over(key, tagged);
        } else if self.is_first(key.field, "its tag") {
            let message =
                format!("`{}` is no union, so `!{}` is not read", key.name, shown(&tagged.name));
            let help = self
                .author
                .advice("take the tag out, or make the field a union", "take the tag out");
            self.findings.push(LOOSE_TYPE.at(tagged.at, message).help(help));
        }
    }

    /// A label that is the same throughout a file says nothing.
    pub(super) fn pass_over(&mut self, key: Slot, Member { name, at, .. }: &Member) {
        if self.trials.is_on() {
            return;
        }

        let place = (std::ptr::from_ref(key.field).addr(), key.name.last().into());
        match self.labels.entry(place) {
            Entry::Vacant(entry) => _ = entry.insert((name.as_ref().into(), *at)),
            Entry::Occupied(entry) if entry.get().0 != **name => {
                let (first, first_at) = entry.get();
                let (path, name, first) = (key.name, shown(name), shown(first));
                let message = format!(
                    "`{path}` has `{name}` here and `{first}` above, and its type keeps neither name"
                );
                let help = self.author.advice(
                    "use one name. If the names matter, make the field a union or a map",
                    "use one name",
                );
                let finding = WRONG_TYPE.at(*at, message).related(*first_at, "the other one");
                self.findings.push(finding.help(help));
            }
            Entry::Occupied(_) => {}
        }
    }
}
