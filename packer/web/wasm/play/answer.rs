//! An answer that was given earlier, and what it means after an edit.

use modpacker_script::play::Prompt;
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Answer {
    text: String,
    /// The texts of all the options, and its position among them. A question has none.
    options: Vec<String>,
    position: usize,
}

impl Answer {
    /// What to answer now. `None` where that would be a guess.
    pub(super) fn to(&self, prompt: &Prompt) -> Option<String> {
        if self.options.is_empty() && prompt.options.is_empty() {
            return Some(self.text.clone());
        }

        let now = Vec::from_iter(prompt.options.iter().map(|option| option.text.as_str()));
        Some((self.position_among(&now)? + 1).to_string())
    }

    fn position_among(&self, now: &[&str]) -> Option<usize> {
        let text = self.options.get(self.position)?.as_str();
        if now.get(self.position) == Some(&text) {
            return Some(self.position);
        }
        if let Some(moved) = now.iter().position(|it| *it == text) {
            return Some(moved);
        }

        // It was reworded if it is the only one that has gone, and only one has come.
        let gone = self.options.iter().filter(|old| !now.contains(&old.as_str())).count();
        let is_new = |at: &usize| self.options.iter().all(|old| old != now[*at]);
        match Vec::from_iter((0..now.len()).filter(is_new))[..] {
            [reworded] if gone == 1 => Some(reworded),
            _ => None,
        }
    }
}
