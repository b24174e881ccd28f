//! A hero that a mod keeps, to play its scripts with.

#[derive(Clone, Debug, Default)]
pub struct Hero {
    /// What the game knows of any hero, such as `level`, with the number as it was typed.
    pub stats: Vec<(&'static str, String)>,
    /// A kind and an id, or for gold and the like a kind and an amount.
    pub things: Vec<(&'static str, String)>,
    /// Variables, and what only the game knows, by name.
    pub values: Vec<(String, String)>,
}

impl Hero {
    /// Whether it names the thing or the variable `id` of this `kind`.
    pub fn has(&self, kind: &str, id: &str) -> bool {
        // An amount may follow an id, after a dot.
        let is_it = |given: &str| {
            given.strip_prefix(id).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        let is_variable = [crate::index::COOKIES, crate::index::VARIABLES].contains(&kind);
        self.things.iter().any(|(own, given)| *own == kind && is_it(given))
            || is_variable && self.values.iter().any(|(name, _)| name.eq_ignore_ascii_case(id))
    }
}
