//! "Did you mean": the known word nearest to a mistyped one.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

/// Nobody mistypes a word longer than this, and comparing such words is slow.
const MAX_WORD: usize = 120;
/// Up to this many words are all compared; more get an index.
const FEW: usize = 256;
/// The index keeps this many words for each spelling, which bounds the work of one look-up.
const PER_SPELLING: usize = 4;

/// The nearest of a few `known` words, if it is near enough to be what was meant.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let letters = letters(&word);
    let allowed = (word.chars().count() / 3).clamp(1, 3);
    let near = known.into_iter().filter_map(|candidate| {
        if word.len().abs_diff(candidate.len()) > allowed * 2 {
            return None;
        }

        // Each edit brings or takes at most one kind of letter, which rules most words out cheaply.
        let theirs = self::letters(candidate);
        let unshared = (letters & !theirs).count_ones().max((theirs & !letters).count_ones());
        if unshared as usize > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        // Of two that are equally near, people seldom mistype the first letter.
        let starts_otherwise =
            !word.starts_with(|c: char| candidate.starts_with([c, c.to_ascii_uppercase()]));
        if distance > allowed || distance >= candidate.chars().count() {
            return None;
        }
        Some((distance, starts_otherwise, candidate))
    });
    near.min().map(|(.., candidate)| candidate)
}

/// A bit for each ASCII letter in `word`. Some signs share one, which only rules fewer words out.
fn letters(word: &str) -> u64 {
    let bit = |byte: u8| 1 << (byte.to_ascii_uppercase() % 64);
    word.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | bit(byte))
}

/// [`nearest`] for many look-ups among many words: one look-up does not grow with their number.
///
/// Two words one edit apart are equal after dropping at most one letter from each. So every word
/// is filed under those spellings, and only the words that share one are compared.
#[derive(Debug)]
pub struct Suggester<'a> {
    words: Vec<&'a str>,
    /// Hashed spellings, each with a word that has it.
    index: HashMap<u64, [u32; PER_SPELLING]>,
}

impl<'a> Suggester<'a> {
    pub fn new(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words: Vec<_> = words.into_iter().filter(|word| word.len() <= MAX_WORD).collect();
        words.sort_unstable();
        let mut index = HashMap::default();
        if words.len() > FEW {
            for (number, word) in (1..).zip(&words) {
                for spelling in spellings(word) {
                    let slots: &mut [u32; PER_SPELLING] = index.entry(spelling).or_default();
                    if let Some(free) = slots.iter_mut().find(|slot| **slot == 0) {
                        *free = number;
                    }
                }
            }
        }
        Self { words, index }
    }

    pub fn nearest(&self, word: &str) -> Option<&'a str> {
        if self.index.is_empty() || word.len() > MAX_WORD {
            return nearest(word, self.words.iter().copied());
        }
        let slots = spellings(word).filter_map(|spelling| self.index.get(&spelling)).flatten();
        let mut numbers: Vec<_> = slots.filter_map(|slot| slot.checked_sub(1)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        nearest(word, numbers.into_iter().map(|number| self.words[number as usize]))
    }
}

/// The hashes of a word in lower case, and of that word without each of its letters in turn.
fn spellings(word: &str) -> impl Iterator<Item = u64> {
    let word = word.to_lowercase();
    let mut gaps: Vec<_> = word.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect();
    gaps.push(0..0);
    let mut spelling = String::new();
    gaps.into_iter().map(move |gap| {
        spelling.clone_from(&word);
        spelling.replace_range(gap, "");
        FixedState::default().hash_one(&spelling)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_word_may_have_more_typos() {
        assert_eq!(nearest("taod", ["toad", "newt"]), Some("toad"));
        assert_eq!(nearest("TOAD", ["toad"]), Some("toad"));
        assert_eq!(nearest("tuud", ["toad"]), None);
        assert_eq!(nearest("bug_vicory", ["bog_victory"]), Some("bog_victory"));
        assert_eq!(nearest("a", ["b"]), None);
        assert_eq!(nearest("", ["a"]), None);
        assert_eq!(nearest("nino", ["niño"]), Some("niño"));
    }

    #[test]
    fn a_tie_goes_to_the_same_first_letter_in_any_order() {
        assert_eq!(nearest("toat", ["boat", "toad"]), Some("toad"));
        assert_eq!(nearest("toat", ["toad", "boat"]), Some("toad"));
    }

    #[test]
    fn a_very_long_word_gets_no_suggestion() {
        let known = "a".repeat(MAX_WORD);
        assert_eq!(nearest(&known[1..], [known.as_str()]), Some(known.as_str()));
        assert_eq!(nearest(&format!("{known}a"), [known.as_str()]), None);
    }

    #[test]
    fn the_index_finds_each_kind_of_single_typo() {
        let filler = Vec::from_iter((0..2 * FEW).map(|number| format!("item_{number}")));
        let suggester = Suggester::new(filler.iter().map(String::as_str).chain(["Lantern"]));
        assert!(!suggester.index.is_empty());
        for typo in ["lantrn", "lanterrn", "lantarn", "lanetrn", "LANTERN"] {
            assert_eq!(suggester.nearest(typo), Some("Lantern"), "{typo}");
        }
        assert_eq!(suggester.nearest("candle"), None);
    }
}
