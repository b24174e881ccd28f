//! `was` and `renamed`: the names that older mods still use.

use foldhash::HashSet;
use modpacker_core::shown;
use modpacker_core::tree::{Member, Node};
use modpacker_format::internal::Renamed;

use super::{Loader, members, texts};

impl Loader<'_, '_> {
    /// No two of `all`, which are tables, fields or variants, may answer to one name.
    pub(super) fn check_was(&mut self, all: &[Member]) {
        if all.iter().all(|member| member.value.get("was").is_none()) {
            return;
        }

        let mut taken: HashSet<_> = all.iter().map(|member| &*member.name).collect();
        for (name, at) in all.iter().flat_map(|member| texts(&member.value, "was")) {
            if !taken.insert(name) {
                let message = format!("`{}` is the name of something else here", shown(name));
                let help = "an older mod could mean either: remove it, or rename that";
                self.fault(at, message, help);
            }
        }
    }

    /// Each earlier name with the last one that it has become. That must be one of `words`, if
    /// there are any.
    pub(super) fn renamed(&mut self, node: &Node, words: &[String]) -> Renamed {
        let written = members(node, "renamed");
        let pair = |it: &Member| Some((it.name.to_string(), it.value.text()?.to_owned()));
        let steps = Renamed::from_iter(written.iter().filter_map(pair));

        let mut renamed = Renamed::new();
        for Member { name, at, value } in written {
            let later = std::iter::successors(steps.get(&**name), |name| steps.get(*name));
            let Some(last) = later.take(MOST_STEPS).last() else { continue };
            if steps.contains_key(last) {
                let help = "give it the last of its names";
                self.fault(*at, "this never comes to a present name", help);
            } else if words.iter().any(|word| word == name) {
                self.fault(*at, "this is still one of the `values`", "remove it there, or here");
            } else if !words.is_empty() && !words.contains(last) {
                let message = format!("`{}` is not one of the `values`", shown(last));
                self.fault(value.span, message, "correct it");
            } else {
                renamed.insert(name.to_string(), last.clone());
            }
        }
        renamed
    }
}

/// Of the times that one thing has been renamed.
const MOST_STEPS: usize = 100;
