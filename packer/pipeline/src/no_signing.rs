//! Without the feature `signing`, there can be no key.

use std::path::Path;

use modpacker_analysis::Error;
use modpacker_format::Manifest;

#[derive(Clone, Debug)]
pub enum SecretKey {}

impl SecretKey {
    pub(crate) fn sign(&self, _: &Path, _: &Path) -> Result<String, Error> {
        match *self {}
    }
}

pub enum PublicKey {}

impl PublicKey {
    pub(crate) fn read_manifest(&self, _: &Path) -> Result<Manifest, modpacker_format::Error> {
        match *self {}
    }
}
