//! `verify` and `unpack`.

use std::path::{Path, PathBuf};

use modpacker_analysis::{Error, Silent};
use modpacker_build::render::printable;
use modpacker_core::{plural, slashed};
use modpacker_pipeline::{self as pipeline, Expected};

use super::args::{Unpack, Verify};
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, Terminal};

pub(super) fn verify(args: &Verify, terminal: &Terminal) -> Result<Status, Failure> {
    let key = args.key.as_deref().map(pipeline::public_key).transpose()?;
    let path = args.kept.resolve(&args.path)?;
    let manifest = args.manifest.as_deref().map(|it| manifest_file(it, args)).transpose()?;
    let expected = match &manifest {
        None => Expected::Beside,
        Some(zip) if pipeline::is_in_zip(zip) => {
            let opened = pipeline::open_zip(zip, &modpacker_games::registry(), &Silent)?;
            Expected::Zip(zip, opened.release.manifest.into())
        }
        Some(file) => Expected::File(file),
    };
    let verification = pipeline::verify(&path, expected, key.as_ref())?;

    let signed = if key.is_some() { ", which is signed" } else { "" };
    for (fault, what) in &verification.faults {
        terminal.line(format_args!("{BAD}{fault}{BAD:#}: {}", printable(what)));
    }
    let (path, files) = (slashed(&path), plural(verification.manifest.files.len(), "file"));
    match (&verification.faults[..], verification.against.as_deref().map(slashed)) {
        ([], Some(manifest)) => terminal.status(
            GOOD,
            "Verified",
            format_args!("{path} matches {manifest}{signed}: {files}"),
        ),
        ([], None) => terminal.status(GOOD, "Verified", format_args!("{path} is whole: {files}")),
        (faults, _) => terminal.status(
            BAD,
            "Failed",
            format_args!("{path}: {}", plural(faults.len(), "difference")),
        ),
    }
    Ok(if verification.faults.is_empty() { Status::Success } else { Status::Refused })
}

/// Only a manifest is signed, so with a key it stands for the kept release or the zip beside it.
fn manifest_file(given: &Path, args: &Verify) -> Result<PathBuf, Error> {
    let release = args.kept.resolve(given)?;
    if args.key.is_some() && (pipeline::is_last(given) || pipeline::is_in_zip(given)) {
        return Ok(release.with_extension("manifest.json"));
    }
    Ok(release)
}

pub(super) fn unpack(args: &Unpack, terminal: &Terminal) -> Result<(), Failure> {
    let release = args.kept.resolve(&args.release)?;
    let manifest = pipeline::unpack(&release, &args.out, args.force, &modpacker_games::registry())?;
    terminal.status(
        GOOD,
        "Unpacked",
        format_args!("{} into {}", plural(manifest.files.len(), "file"), slashed(&args.out)),
    );
    Ok(())
}
