//! Circles among things that need one another.

/// "`a` → `b` → `a`".
pub(crate) fn circle_in_words<'a>(names: impl Iterator<Item = &'a str> + Clone) -> String {
    let round = names.clone().chain(names.take(1));
    Vec::from_iter(round.map(|name| format!("`{}`", modpacker_core::shown(name)))).join(" → ")
}
