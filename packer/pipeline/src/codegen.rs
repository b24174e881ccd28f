//! Writes Rust for the game file of a mod or of a pack.

use std::path::{Path, PathBuf};

use modpacker_analysis::{Doing, Error, GameOfMod, Options, game_file, named_game};
use modpacker_core::Source;
use modpacker_format::Hash;
use modpacker_tables::codegen;

use crate::disk::DiskVfs;
use crate::files;
use crate::manifests::open_pack;

/// The first line, by which a file is known to be ours.
const NOTICE: &str = "// Written by `modpacker codegen`. Edit the game file instead.";
/// Starts the second, by which it is known to be unedited.
const CHECKSUM: &str = "// Checksum: ";

pub struct Generated {
    /// The files that the code was made from.
    pub sources: Vec<PathBuf>,
    /// Says where the copy is, if a file was replaced that may have had edits.
    pub warning: Option<String>,
}

/// An `out` that has this code already is not touched.
pub fn write_code(from: &Path, options: &Options, out: &Path) -> Result<Generated, Error> {
    let GameOfMod { game, sources } = if from.metadata().doing("open", from)?.is_dir() {
        named_game(&DiskVfs, &options.games, from, options.game.as_ref())?
    } else {
        let unreadable = |why| Error::Input(format!("cannot read `{}`: {why}", from.display()));
        let game = game_file::of_pack(&mut open_pack(from)?, &options.games).map_err(unreadable)?;
        GameOfMod { game, sources: vec![from.into()] }
    };
    let schema =
        game.as_ref().map(|game| game.schema()).filter(|schema| schema.game_file.is_some());
    let schema = schema.ok_or_else(|| {
        Error::Input(format!(
            "`{}` has no game file to write code for: `modpacker new --infer` makes one",
            from.display()
        ))
    })?;
    let code = codegen(schema);
    let text = format!("{NOTICE}\n{CHECKSUM}{}\n\n{code}", checksum(&code));

    let mut warning = None;
    if let Some(old) = files::existing(out)? {
        if old == text.as_bytes() {
            return Ok(Generated { sources, warning });
        }
        warning = make_way(out, &old, &code)?;
    }
    files::replace(out, text.as_bytes())?;
    Ok(Generated { sources, warning })
}

/// Makes sure that nothing is lost when `code` replaces `old`, the content of `out`.
fn make_way(out: &Path, old: &[u8], code: &str) -> Result<Option<String>, Error> {
    let text = Source::decode(old).text;
    let Some(rest) = text.strip_prefix(NOTICE) else {
        return Err(files::not_ours(out, "generated code"));
    };

    let stated = rest.trim_start().strip_prefix(CHECKSUM).and_then(|it| it.split_once('\n'));
    match stated {
        Some((stated, old_code)) if stated.trim() == checksum(old_code) => Ok(None),
        Some(_) => Err(Error::Usage(format!(
            "`{}` was edited, and is not replaced: move your edits to another file, and delete it",
            out.display()
        ))),
        None if checksum(rest) == checksum(code) => Ok(None),
        None => {
            let copy = out.with_extension(format!("{:.8}.bak", Hash::of(old)));
            files::replace(&copy, old)?;
            Ok(Some(format!(
                "`{}` had no checksum to show whether it was edited, so a copy is kept as `{}`",
                out.display(),
                copy.display()
            )))
        }
    }
}

/// What git or a formatter changes does not count: line ends, indents, and commas.
fn checksum(code: &str) -> String {
    let kept: String = code.chars().filter(|c| !c.is_whitespace() && *c != ',').collect();
    format!("{:.16}", Hash::of(kept.as_bytes()))
}
