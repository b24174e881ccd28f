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
