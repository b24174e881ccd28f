//! One hash for all that a result depends on.

use std::hash::Hasher;

use modpacker_format::Hash;

/// It holds for one build of modpacker, as does the cache that it is kept in.
#[derive(Default)]
pub(crate) struct Digest(Vec<u8>);

impl Digest {
    pub(crate) fn add(&mut self, value: impl std::hash::Hash) -> &mut Self {
        value.hash(self);
        self
    }

    pub(crate) fn hash(&self) -> Hash {
        Hash::of(&self.0)
    }
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        self.hash().as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
    }
}
