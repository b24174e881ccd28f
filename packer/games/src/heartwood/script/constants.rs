//! Constants, which may stand wherever a script names something.

use foldhash::HashMap;
use modpacker_core::{Name, Span};
use modpacker_format::Value;

use super::facts::{IdSource, Named};
use super::lexer::is_name;
use crate::aliases::Context;

#[derive(Clone)]
pub(in crate::heartwood) struct Constant {
    id: Name,
    text: Name,
    /// Where its value is written, if the mod itself defines it.
    at: Option<Span>,
}

impl Constant {
    pub(in crate::heartwood) fn new(id: &str, value: &Value, at: Option<Span>) -> Self {
        Self { id: id.into(), text: modpacker_core::scalar::word(value), at }
    }

    pub(super) fn id(&self) -> &str {
        &self.id
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn place(&self) -> Option<Span> {
        self.at
    }

    /// The ids that it comes to, each with its place. `None` if it is anything but `a|b|c`.
    pub(super) fn ids(&self) -> Option<Vec<(&str, Option<Span>)>> {
        let placed = |id: &str| {
            // A number may be written otherwise than it is kept, as `007` is.
            if self.text.parse::<i64>().is_ok() {
                return None;
            }
            let start =
                self.at?.range()?.start + (id.as_ptr() as usize - self.text.as_ptr() as usize);
            Some(self.at?.file.span(start..start + id.len()))
        };
        let mut ids = Vec::new();
        for id in self.text.split(['|', '\\']).map(|id| id.trim().trim_matches('"')) {
            if id.is_empty() || !id.chars().all(is_name) {
                return None;
            }
            ids.push((id, placed(id)));
        }
        Some(ids)
    }
}

/// Those that the mod and its dependencies define.
pub(super) struct Constants(HashMap<Name, Constant>);

impl Constants {
    pub(super) fn of(own: &[Constant], context: &Context) -> Self {
        let theirs = context.external_records("constants");
        let theirs = theirs
            .filter_map(|(id, constant)| Some(Constant::new(id, constant.get("value")?, None)));
        let all = theirs.chain(own.iter().cloned());
        Self(all.map(|constant| (constant.id.clone(), constant)).collect())
    }

    pub(super) fn get(&self, id: &str) -> Option<&Constant> {
        self.0.get(id)
    }

    /// Every id that `targets` may come to, at the place of its target, and whether those are
    /// certain to be all.
    pub(super) fn ids<'a>(&'a self, targets: &'a [IdSource]) -> (Vec<(&'a str, Span)>, bool) {
        let (mut ids, mut are_all) = (Vec::new(), true);
        for target in targets {
            match target {
                IdSource::Id(Named { name, at }) => ids.push((name.as_str(), *at)),
                IdSource::Constant(Named { name, at }) => {
                    match self.get(name).and_then(Constant::ids) {
                        Some(more) => ids.extend(more.into_iter().map(|(id, _)| (id, *at))),
                        None => are_all = false,
                    }
                }
                IdSource::Computed(_) => are_all = false,
            }
        }
        (ids, are_all)
    }
}
