//! Keys and signatures, in minisign's format.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::Engine;
use minisign::{KeyPair, SecretKeyBox};
use modpacker_analysis::{Doing, Error};
use modpacker_format::PublicKey;
use modpacker_games::Source;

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
    Ok(Source::decode(&fs::read(path).doing("read the key", path)?).text)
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
            // minisign gives a key without a password no checksum, which the crate's own loader insists on.
            [b'E', b'd', 0, 0, ..] if bytes.len() == 158 => minisign::SecretKey::from_bytes(&bytes),
            [b'E', b'd', b'S', b'c', ..] if bytes.len() == 158 => {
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
        let content = File::open(file).doing("read", file)?;
        let signed = minisign::sign(
            None,
            &self.0,
            content,
            Some(&format!("file:{name}")),
            Some("signed with modpacker"),
        );
        signed
            .map(|signature| signature.into_string())
            .map_err(std::io::Error::other)
            .doing("sign", file)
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
    let pair = match password {
        Some(password) => KeyPair::generate_encrypted_keypair(Some(password()?)),
        None => KeyPair::generate_unencrypted_keypair(),
    };
    let texts = pair.and_then(|pair| {
        Ok([
            pair.sk.to_box(Some("minisign secret key"))?.into_string(),
            pair.pk.to_box()?.into_string(),
        ])
    });
    let texts = texts.map_err(std::io::Error::other).doing("make", &paths[0])?;
    for (path, text) in paths.iter().zip(texts) {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if *path == paths[0] { 0o600 } else { 0o644 },
        );
        let file = options.write(true).create_new(true).open(path);
        file.and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
            .doing("write", path)?;
    }
    Ok(paths)
}
