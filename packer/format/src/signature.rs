//! Signatures in minisign's format. A file's signature stands beside it, with `.minisig` added to its name.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use minisign_verify::Signature;

use crate::shared::Shared;
use crate::{Error, Layer, Layers, Manifest};

/// The key that a release's signatures are checked with.
#[derive(Clone, Debug)]
pub struct PublicKey(minisign_verify::PublicKey);

impl PublicKey {
    /// `text` is a public key's file, or just its second line.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let line = text.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
        minisign_verify::PublicKey::from_base64(line)
            .map(Self)
            .map_err(|_| Error::WrongKind("public key"))
    }

    /// Where the signature of `file` stands.
    pub fn signature_of(file: &Path) -> PathBuf {
        let mut name = file.as_os_str().to_owned();
        name.push(".minisig");
        name.into()
    }

    /// Checks that `content`, which was read from `file`, is signed with this key.
    pub(crate) fn check(&self, file: &Path, mut content: impl Read) -> Result<(), Error> {
        /// minisign's own limit for a signature is below this.
        const LARGEST: u64 = 16 << 10;
        let path = Self::signature_of(file);
        let refusal =
            |why: &str| Error::Signature(format!("the signature `{}` {why}", path.display()));
        let mut text = Vec::new();
        match File::open(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Err(refusal("is missing"));
            }
            opened => opened?.take(LARGEST).read_to_end(&mut text)?,
        };

        // The trusted comment is signed too, and can be checked only as UTF-8.
        let trusted_comment = text.split(|byte| *byte == b'\n').nth(2).unwrap_or_default();
        if str::from_utf8(trusted_comment).is_err() {
            return Err(refusal(
                "has a comment that is not UTF-8: sign again, with `-t` and plain letters",
            ));
        }

        let signature = Signature::decode(&String::from_utf8_lossy(&text))
            .map_err(|_| refusal("cannot be read"))?;
        let mut verifier = self.0.verify_stream(&signature).map_err(|error| match error {
            minisign_verify::Error::UnexpectedKeyId => refusal("was made with another key"),
            _ => refusal("has minisign's legacy format: sign without `-l`"),
        })?;
        let mut buffer = vec![0; 64 << 10];
        while let count @ 1.. = content.read(&mut buffer)? {
            verifier.update(&buffer[..count]);
        }
        verifier
            .finalize()
            .map_err(|_| refusal("does not match: the file was changed after it was signed"))
    }

    /// Reads a `.manifest.json` file, if it is signed with this key.
    pub fn read_manifest(&self, file: impl AsRef<Path>) -> Result<Manifest, Error> {
        let file = file.as_ref();
        if !file.try_exists()? {
            return Err(Error::Signature(format!(
                "the signed manifest `{}` is missing",
                file.display()
            )));
        }
        let json = fs::read(file)?;
        self.check(file, &*json)?;
        Manifest::from_json(&json)
    }

    fn check_pack(&self, layer: &Layer, path: &Path) -> Result<(), Error> {
        if self.read_manifest(path.with_extension("manifest.json"))? == layer.pack.manifest() {
            return Ok(());
        }
        Err(Error::Signature(format!("`{}` is not the release that was signed", path.display())))
    }
}

impl Layers {
    /// As [`Layers::open`], for a pack whose manifest stands beside it and is signed with `key`.
    pub fn open_signed(path: impl AsRef<Path>, key: &PublicKey) -> Result<Self, Error> {
        let layers = Self::open(&path)?;
        key.check_pack(&layers.packs()[0], path.as_ref()).map(|()| layers)
    }

    /// The same for [`Layers::add_mod`].
    pub fn add_signed_mod(&mut self, path: impl AsRef<Path>, key: &PublicKey) -> Result<(), Error> {
        let layer = Layer::new(Shared::of_mod(path.as_ref())?)?;
        key.check_pack(&layer, path.as_ref())?;
        self.add(layer)
    }
}
