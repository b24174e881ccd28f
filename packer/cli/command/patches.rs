//! `patch`, `apply` and `keygen`.

use std::io::IsTerminal;
use std::path::Path;

use modpacker_analysis::Error;
use modpacker_format::{Applied, Error as FormatError, Patch};
use modpacker_games::size;
use modpacker_pipeline::{self as pipeline, SecretKey};

use super::args::{Apply, Keygen, MakePatch};
use super::progress::Progress;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, STRONG, Terminal};
use crate::render::{harmless, slashed};

const PASSWORD: &str = "MODPACKER_KEY_PASSWORD";

/// From the environment, or else from the terminal. `confirm` asks twice there.
fn password(confirm: bool) -> Result<String, Error> {
    if let Ok(password) = std::env::var(PASSWORD) {
        return Ok(password);
    }
    let unasked = || {
        Error::Usage(format!(
            "the key needs a password, and there is no terminal to ask for it: set {PASSWORD}"
        ))
    };
    let ask = |prompt| {
        std::io::stdin()
            .is_terminal()
            .then(|| rpassword::prompt_password(prompt).ok())
            .flatten()
            .ok_or_else(unasked)
    };
    let password = ask("Password: ")?;
    if confirm && ask("Password, again: ")? != password {
        return Err(Error::Usage("the two passwords differ".into()));
    }
    Ok(password)
}

pub(super) fn secret_key(path: Option<&Path>) -> Result<Option<SecretKey>, Error> {
    path.map(|path| SecretKey::load(path, &|| password(false))).transpose()
}

pub(super) fn keygen(args: &Keygen, terminal: &Terminal) -> Result<(), Failure> {
    let ask = || password(true);
    let [secret, public] =
        pipeline::generate_keys(&args.name, if args.no_password { None } else { Some(&ask) })?;
    terminal.status(
        GOOD,
        "Created",
        format_args!("{}: keep it to yourself, outside the mod", slashed(&secret)),
    );
    terminal.status(GOOD, "Created", format_args!("{}: give it to players", slashed(&public)));
    Ok(())
}

pub(super) fn patch(args: &MakePatch, terminal: &Terminal) -> Result<(), Failure> {
    let (options, progress) = (args.reading.options(), Progress::new(terminal.quiet));
    let key = secret_key(args.sign.as_deref())?;
    let new = pipeline::open_one(&args.new, "", &options, &progress)?;
    let old = pipeline::open_one(&args.old, &new.release.manifest.name, &options, &progress)?;
    pipeline::write_patch(&old, &new, args.pack, &args.out, key.as_ref())?;
    drop(progress);
    let bytes = args.out.metadata().map_or(0, |file| file.len());
    terminal.status(GOOD, "Wrote", format_args!("{} ({})", slashed(&args.out), size(bytes)));
    Ok(())
}

pub(super) fn apply(args: &Apply, terminal: &Terminal) -> Result<(), Failure> {
    let key = args.key.as_deref().map(pipeline::public_key).transpose()?;
    let opened = match &key {
        Some(key) => Patch::open_signed(&args.patch, key),
        None => Patch::open(&args.patch),
    };
    let mut patch = opened.map_err(|error| Error::reading(&args.patch, error))?;
    let [old, new] = [patch.old_release(), patch.new_release()].map(|(version, hash)| {
        format!("{} {}", patch.name(), version.map_or_else(|| format!("{hash:.8}"), Into::into))
    });
    let target = slashed(&args.target);
    match patch.apply(&args.target) {
        Ok(Applied::UpToDate) => {
            terminal.status(STRONG, "Fresh", format_args!("{target} is {new} already"))
        }
        Ok(_) => terminal.status(GOOD, "Updated", format_args!("{target} to {new}")),
        Err(FormatError::Conflict(files)) => {
            files.iter().for_each(|file| {
                terminal.line(format_args!("{BAD}conflict{BAD:#}: {}", harmless(file)))
            });
            return Err(Failure(
                Status::Refused,
                format!("`{target}` is not {old}, or it was edited, so nothing was changed"),
            ));
        }
        Err(FormatError::Io(cause)) => {
            return Err(Error::Io { action: "update", path: args.target.clone(), cause }.into());
        }
        Err(other) => {
            return Err(Failure(
                Status::Refused,
                format!("cannot apply `{}`: {other}", slashed(&args.patch)),
            ));
        }
    }
    Ok(())
}
