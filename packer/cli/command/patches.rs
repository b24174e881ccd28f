//! `patch`, `apply` and `keygen`.

use std::io::IsTerminal;
use std::path::Path;

use modpacker_analysis::{Error, Purpose};
use modpacker_build::render::printable;
use modpacker_core::{path_word, plural, size, slashed};
use modpacker_format::{Applied, Error as FormatError, Patch};
use modpacker_pipeline::{self as pipeline, PatchTarget, SecretKey};

use super::args::{Apply, Keygen, MakePatch};
use super::progress::Progress;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, STRONG, Terminal, WARN};

const PASSWORD: &str = "MODPACKER_KEY_PASSWORD";
/// Of the files that `apply` names.
const MAX_LISTED: usize = 50;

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
        if !std::io::stdin().is_terminal() {
            return Err(unasked());
        }
        rpassword::prompt_password(prompt).map_err(|_| unasked())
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
    terminal.next(format_args!("modpacker pack MOD --sign {}", path_word(&secret)));
    Ok(())
}

pub(super) fn patch(args: &MakePatch, terminal: &Terminal) -> Result<(), Failure> {
    let (options, progress) = (args.reading.options(Purpose::Check), Progress::new(terminal.quiet));
    let key = secret_key(args.sign.as_deref())?;
    let (newer, kept_in) = (args.kept.resolve(&args.new)?, args.kept.releases.as_deref());
    let (old, new) = pipeline::open_pair(&args.old, &newer, kept_in, &options, &progress)?;
    let target = if args.for_pack { PatchTarget::Pack } else { PatchTarget::for_release(&new) };
    pipeline::write_patch(&old, &new, target, &args.out, key.as_ref())?;
    drop(progress);
    let bytes = args.out.metadata().map_or(0, |file| file.len());
    terminal.status(GOOD, "Wrote", format_args!("{} ({})", slashed(&args.out), size(bytes)));
    if target == PatchTarget::Pack && !args.for_pack {
        terminal.status(
            STRONG,
            "Note",
            "it updates the pack, since only that holds all the records",
        );
    }
    let installed = if target == PatchTarget::Pack { "OLD_PACK" } else { "INSTALLED_FOLDER" };
    terminal.next(format_args!("modpacker apply {} {installed}", path_word(&args.out)));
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
    let placement = pipeline::fit_patch(&mut patch, &args.target)?;

    let result = if args.force {
        patch.apply_anyway(&args.target).map(|outcome| (outcome.applied, outcome.differences))
    } else {
        patch.apply(&args.target).map(|applied| (applied, Vec::new()))
    };
    let (applied, differences) = result.map_err(|error| refusal(error, &old, args, terminal))?;
    let mut others =
        patch.other_files(&args.target).map_err(|error| refusal(error, &old, args, terminal))?;
    others.retain(|path| placement.owns(path));

    let is_new_release = patch.checks_every_file() && differences.is_empty() && others.is_empty();
    match (applied, is_new_release) {
        (Applied::UpToDate, true) => {
            terminal.status(STRONG, "Fresh", format_args!("{target} is {new} already"));
        }
        (_, true) => terminal.status(GOOD, "Updated", format_args!("{target} to {new}")),
        (Applied::UpToDate, false) => {
            let text = format!("{target} has the changes from {old} to {new} already");
            terminal.status(STRONG, "Fresh", text);
        }
        (_, false) => {
            let text = format!("{target} with the changes from {old} to {new}");
            terminal.status(WARN, "Patched", text);
        }
    }

    if !differences.is_empty() {
        terminal.warn(&format!("it is not {new}: {}", listed(&differences).join(", ")));
    }
    if !others.is_empty() {
        let names: Vec<_> = others.iter().map(|path| format!("`{path}`")).collect();
        terminal.warn(&format!(
            "it also has {} that {new} does not, of your own or from an older release: {}",
            plural(others.len(), "file"),
            listed(&names).join(", ")
        ));
    }
    if !patch.checks_every_file() {
        terminal.warn(
            "this patch is of an older format, and checks only some of the files that it does not change; `modpacker verify --manifest` checks them all",
        );
    }
    Ok(())
}

/// `old` is the release that the patch updates.
fn refusal(error: FormatError, old: &str, args: &Apply, terminal: &Terminal) -> Failure {
    match error {
        FormatError::Conflict(files) => {
            for file in listed(&files) {
                terminal.line(format_args!("{BAD}conflict{BAD:#}: {}", printable(&file)));
            }
            let target = slashed(&args.target);
            let mut message =
                format!("`{target}` is not {old}, or it was edited, so nothing was changed");
            if !args.force && args.target.is_dir() {
                message += "; `--force` goes on if the patch needs none of these files";
            }
            Failure(Status::Refused, message)
        }
        FormatError::Io(cause) => {
            Error::Io { action: "update", path: args.target.clone(), cause }.into()
        }
        other => {
            Failure(Status::Refused, format!("cannot apply `{}`: {other}", slashed(&args.patch)))
        }
    }
}

/// The first of `items`, and how many more there are.
fn listed(items: &[String]) -> Vec<String> {
    let mut listed: Vec<_> = items.iter().take(MAX_LISTED).cloned().collect();
    if items.len() > MAX_LISTED {
        listed.push(format!("and {} more", items.len() - MAX_LISTED));
    }
    listed
}
