//! `verify` and `unpack`.

use modpacker_core::plural;
use modpacker_pipeline as pipeline;

use super::args::{Unpack, Verify};
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, Terminal};
use modpacker_build::render::{harmless, slashed};

pub(super) fn verify(args: &Verify, terminal: &Terminal) -> Result<Status, Failure> {
    let key = args.key.as_deref().map(pipeline::public_key).transpose()?;
    let verdict = pipeline::verify(&args.path, args.manifest.as_deref(), key.as_ref())?;
    let signed = if key.is_some() { ", which is signed" } else { "" };
    for (fault, what) in &verdict.faults {
        terminal.line(format_args!("{BAD}{fault}{BAD:#}: {}", harmless(what)));
    }
    let (path, files) = (slashed(&args.path), plural(verdict.manifest.files.len(), "file"));
    match (&verdict.faults[..], verdict.against.as_deref().map(slashed)) {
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
    Ok(if verdict.faults.is_empty() { Status::Success } else { Status::Refused })
}

pub(super) fn unpack(args: &Unpack, terminal: &Terminal) -> Result<(), Failure> {
    let manifest = pipeline::unpack(&args.pack, &args.out, args.force)?;
    terminal.status(
        GOOD,
        "Unpacked",
        format_args!("{} into {}", plural(manifest.files.len(), "file"), slashed(&args.out)),
    );
    Ok(())
}
