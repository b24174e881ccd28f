//! Chance that is the same for one seed, on every system and in every release.

use std::ops::Range;

const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
/// How many seeds are tried for one wanted outcome.
const MAX_TRIES: u64 = 20_000;

/// SplitMix64. A library's generator may change its sequence from one version to the next.
#[derive(Clone)]
pub(super) struct Dice(pub u64);

impl Dice {
    /// A number from 0 up to, but without, `limit`. It is 0 if that is.
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(STRIDE);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ mixed >> 31) * limit as u128) >> 64) as usize
    }
}

/// One draw from below `limit`, and the results that lead the same way.
#[derive(Clone)]
pub(super) struct Draw {
    pub limit: usize,
    pub outcome: Range<usize>,
}

impl Draw {
    fn likelihood(&self) -> f64 {
        self.outcome.len() as f64 / self.limit.max(1) as f64
    }
}

/// A seed above `after` that gives `wanted` after the `earlier` draws. It repeats as many of the
/// last of those as a short search can.
pub(super) fn seed_for(earlier: &[Draw], wanted: &Draw, after: u64) -> Option<u64> {
    let (mut required, mut likelihood) = (Vec::new(), 1.0);
    for (position, draw) in
        [(earlier.len(), wanted)].into_iter().chain(earlier.iter().enumerate().rev())
    {
        likelihood *= draw.likelihood();
        if likelihood * (MAX_TRIES as f64) < 4.0 {
            break;
        }
        required.push((position as u64, draw));
    }
    if required.is_empty() {
        return None;
    }
    (1..=MAX_TRIES).map(|tried| after.wrapping_add(tried)).find(|seed| {
        required.iter().all(|(position, draw)| {
            let mut dice = Dice(seed.wrapping_add(STRIDE.wrapping_mul(*position)));
            draw.outcome.contains(&dice.below(draw.limit))
        })
    })
}
