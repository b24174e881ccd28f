//! Signatures in minisign's format. A file's signature stands beside it, with `.minisig` added to its name.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use minisign_verify::Signature;

use crate::error::PUBLIC_KEY;
use crate::files::{DISK, Disk, Files, Opener};
use crate::manifest::Head;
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
            .map_err(|_| Error::WrongKind(PUBLIC_KEY))
    }

    /// Where the signature of `file` stands.
    pub fn signature_of(file: &Path) -> PathBuf {
        let mut name = file.as_os_str().to_owned();
        name.push(".minisig");
        name.into()
    }

    /// Checks that `content`, which was read from `file`, is signed with this key.
    pub(crate) fn check(
        &self,
        files: &dyn Files,
        file: &Path,
        mut content: impl Read,
    ) -> Result<(), Error> {
        /// minisign's own limit for a signature is below this.
        const LARGEST: u64 = 16 << 10;
        let path = Self::signature_of(file);
        let refusal =
            |why: &str| Error::Signature(format!("the signature `{}` {why}", path.display()));
        let mut text = Vec::new();
        match files.open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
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
        Manifest::from_json(&self.signed_json(&Disk, file.as_ref())?)
    }

    fn signed_json(&self, files: &dyn Files, file: &Path) -> Result<Vec<u8>, Error> {
        let mut json = Vec::new();
        match files.open(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let why = format!("the signed manifest `{}` is missing", file.display());
                return Err(Error::Signature(why));
            }
            opened => opened?.read_to_end(&mut json)?,
        };

        self.check(files, file, &*json)?;
        Ok(json)
    }

    /// The release's hash covers every record, file and part.
    fn check_pack(&self, files: &dyn Files, layer: &Layer, path: &Path) -> Result<(), Error> {
        let signed = self.signed_json(files, &path.with_extension("manifest.json"))?;
        if Head::read(&signed)?.0.hash == Some(layer.pack.entries().hash().to_string()) {
            return Ok(());
        }
        Err(Error::Signature(format!("`{}` is not the release that was signed", path.display())))
    }
}

impl Opener<'_> {
    /// As [`Layers::open_signed`].
    pub fn open_signed(self, path: &Path, key: &PublicKey) -> Result<Layers, Error> {
        let layers = self.open(path)?;
        key.check_pack(self.files, &layers.packs()[0], path)?;
        Ok(layers)
    }

    /// As [`Layers::add_signed_mod`].
    pub fn add_signed_mod(
        self,
        layers: &mut Layers,
        path: &Path,
        key: &PublicKey,
    ) -> Result<(), Error> {
        let layer = self.open_mod(path)?;
        key.check_pack(self.files, &layer, path)?;
        layers.add(layer)
    }
}

impl Layers {
    /// As [`Layers::open`], for a pack whose manifest stands beside it and is signed with `key`.
    pub fn open_signed(path: impl AsRef<Path>, key: &PublicKey) -> Result<Self, Error> {
        DISK.open_signed(path.as_ref(), key)
    }

    /// The same for [`Layers::add_mod`].
    pub fn add_signed_mod(&mut self, path: impl AsRef<Path>, key: &PublicKey) -> Result<(), Error> {
        DISK.add_signed_mod(self, path.as_ref(), key)
    }
}
