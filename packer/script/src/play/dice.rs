//! Chance that is the same for one seed, on every system and in every release.

const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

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

/// The result that a draw has, whatever the seed.
#[derive(Clone, Copy, Hash)]
pub(super) struct Roll {
    /// It waits for a draw at this step, and so survives a change earlier in the run.
    pub step: Option<usize>,
    pub result: usize,
}
