//! Keys and signatures, in minisign's format.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use base64::Engine;
use minisign::{KeyPair, SecretKeyBox};
use modpacker_analysis::{Error, IoContext};
use modpacker_core::Source;
pub(crate) use modpacker_format::PublicKey;

use crate::files::{NewFile, Readers, create_all};

/// A secret key's length in bytes, and where its two last parts start. A password hides both.
const LENGTH: usize = 158;
const SECRET_PART: usize = 54;
const CHECKSUM: usize = 126;

/// Gives a secret key's password.
pub(crate) type Password<'a> = &'a dyn Fn() -> Result<String, Error>;

#[derive(Clone)]
pub struct SecretKey(minisign::SecretKey);

impl std::fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SecretKey")
    }
}

fn text_of(path: &Path) -> Result<String, Error> {
    Ok(Source::decode(&fs::read(path).context("read the key", path)?).text)
}

impl SecretKey {
    /// `password` is asked only if the key has one.
    pub fn load(path: &Path, password: Password) -> Result<Self, Error> {
        let unusable = |why: &dyn std::fmt::Display| {
            Error::Usage(format!("cannot use `{}` as a secret key: {why}", path.display()))
        };
        let text = text_of(path)?;
        let line = text.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
        let bytes = base64::engine::general_purpose::STANDARD.decode(line).unwrap_or_default();
        let key = match &bytes[..] {
            [b'E', b'd', 0, 0, ..] if bytes.len() == LENGTH => {
                return unencrypted(&bytes, line).map(Self).map_err(|_| unusable(&"it is damaged"));
            }
            [b'E', b'd', b'S', b'c', ..] if bytes.len() == LENGTH => {
                let password = password()?;
                SecretKeyBox::from(format!("\n{line}")).into_secret_key(Some(password))
            }
            _ if PublicKey::parse(line).is_ok() => return Err(unusable(&"it is the public key")),
            _ => return Err(unusable(&"it does not have minisign's format")),
        };
        key.map(Self).map_err(|error| unusable(&error))
    }

    /// The signature of `file`, which is to be published as `name`.
    pub(crate) fn sign(&self, file: &Path, name: &Path) -> Result<String, Error> {
        let name =
            name.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
        let content = File::open(file).context("read", file)?;
        let signed = minisign::sign(
            None,
            &self.0,
            content,
            Some(&format!("file:{name}")),
            Some("signed with modpacker"),
        );
        signed
            .map(|signature| signature.into_string())
            .map_err(io::Error::other)
            .context("sign", file)
    }
}

/// `key` is the path of a public key's file, or the key itself.
pub fn public_key(key: &str) -> Result<PublicKey, Error> {
    let parsed = PublicKey::parse(key).map_or_else(
        |_| text_of(Path::new(key)).map(|text| PublicKey::parse(&text)),
        |key| Ok(Ok(key)),
    )?;
    parsed.map_err(|_| Error::Usage(format!("`{key}` is not a public key in minisign's format")))
}

/// Writes `STEM.key` and `STEM.pub`, unless one of them exists. Gives the two.
pub fn generate_keys(stem: &Path, password: Option<Password>) -> Result<[PathBuf; 2], Error> {
    let stem = if stem.extension().is_some_and(|it| it == "key") {
        &stem.with_extension("")
    } else {
        stem
    };
    let paths = [".key", ".pub"]
        .map(|suffix| PathBuf::from_iter([[stem.as_os_str(), suffix.as_ref()].join("".as_ref())]));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Usage(format!(
            "`{}` exists, and a key is never replaced: choose another name",
            taken.display()
        )));
    }

    let password = password.map(|ask| ask()).transpose()?;
    if password.as_deref() == Some("") {
        return Err(Error::Usage(
            "the password is empty: give one, or ask for a key without with `--no-password`".into(),
        ));
    }

    let (secret, public) =
        key_texts(password.as_deref()).map_err(io::Error::other).context("make", &paths[0])?;
    create_all(&[
        NewFile { path: paths[0].clone(), text: secret, readers: Readers::OwnerOnly },
        NewFile { path: paths[1].clone(), text: public, readers: Readers::Usual },
    ])?;
    Ok(paths)
}

/// The files of a new secret key, and of its public key.
fn key_texts(password: Option<&str>) -> minisign::Result<(String, String)> {
    let KeyPair { pk, mut sk } = KeyPair::generate_unencrypted_keypair()?;
    if let Some(password) = password {
        sk = encrypted(&sk, password)?;
    }
    Ok((sk.to_box(Some("minisign secret key"))?.into_string(), pk.to_box()?.into_string()))
}

/// The crate would do this at a 32nd of minisign's cost, so that a password is guessed 32 times as fast.
fn encrypted(key: &minisign::SecretKey, password: &str) -> minisign::Result<minisign::SecretKey> {
    /// What a key states, and the parameters of scrypt that follow from it.
    const OPERATIONS: u64 = 1 << 25;
    const MEMORY: u64 = 1 << 30;
    let cost = scrypt::Params::new(20, 8, 1, scrypt::Params::RECOMMENDED_LEN)?;

    let mut salt = [0; 32];
    getrandom::fill(&mut salt)?;
    let mut secret = key.to_bytes().split_off(SECRET_PART);
    let mut stream = vec![0; secret.len()];
    scrypt::scrypt(password.as_bytes(), &salt, &cost, &mut stream)?;
    for (byte, mask) in secret.iter_mut().zip(stream) {
        *byte ^= mask;
    }

    let parts = [b"EdScB2", &salt[..], &OPERATIONS.to_le_bytes(), &MEMORY.to_le_bytes(), &secret];
    minisign::SecretKey::from_bytes(&parts.concat())
}

/// A key without a password, if it is whole.
fn unencrypted(bytes: &[u8], line: &str) -> minisign::Result<minisign::SecretKey> {
    // minisign gives such a key no checksum, which the crate's own loader insists on.
    if bytes[CHECKSUM..].iter().any(|byte| *byte != 0) {
        return SecretKeyBox::from(format!("\n{line}")).into_unencrypted_secret_key();
    }

    // It holds its public key, which a signature must then fit.
    let key = minisign::SecretKey::from_bytes(bytes)?;
    let public = minisign::PublicKey::from_secret_key(&key)?;
    let signature = minisign::sign(None, &key, io::empty(), Some(""), Some(""))?;
    minisign::verify(&public, &signature, io::empty(), true, false, false)?;
    Ok(key)
}
