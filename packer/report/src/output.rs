//! Writes the site's files, and removes those of an earlier report. Nobody else's file is touched.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use modpacker_format::ModPath;
use modpacker_pipeline::{Error, Mod, Shipped, replace_file};
use rayon::prelude::*;

/// Lists the files that we wrote, one a line.
const LIST: &str = ".modpacker-report";

pub(crate) enum Output<'a> {
    Bytes(Vec<u8>),
    /// Read only when it is written, so that a mod's art is never all in memory.
    Media(&'a Shipped),
}

pub(crate) type Outputs<'a> = BTreeMap<String, Output<'a>>;

pub(crate) fn write(outputs: &Outputs, checked: &Mod, out: &Path) -> Result<(), Error> {
    let failed = |path: &Path, cause| Error::Io { action: "write", path: path.into(), cause };
    let list = out.join(LIST);
    let earlier = fs::read_to_string(&list).unwrap_or_default();
    let earlier: BTreeSet<_> = earlier.lines().filter(|name| ModPath::new(*name).is_ok()).collect();
    if let Some(name) = outputs
        .keys()
        .find(|name| !earlier.contains(name.as_str()) && out.join(name).symlink_metadata().is_ok())
    {
        return Err(Error::Usage(format!(
            "`{}` is not from a report, and would be replaced: choose another `--out`",
            out.join(name).display()
        )));
    }
    modpacker_pipeline::prepare_out(out, checked)?;
    // With half a list, the next report would take our own files for someone else's.
    let record = |names: &mut dyn Iterator<Item = &str>| {
        replace_file(&list, names.flat_map(|name| [name, "\n"]).collect::<String>().as_bytes())
    };
    record(&mut outputs.keys().map(String::as_str).chain(earlier.iter().copied()))?;
    fs::create_dir_all(out.join(crate::media::FOLDER)).map_err(|cause| failed(out, cause))?;
    outputs.par_iter().try_for_each(|(name, output)| {
        let path = out.join(name);
        match output {
            Output::Bytes(bytes) => fs::write(&path, bytes),
            Output::Media(file) => fs::write(&path, crate::media::for_the_browser(file, name)?),
        }
        .map_err(|cause| failed(&path, cause))
    })?;
    // One that is gone already is no fault.
    earlier
        .iter()
        .filter(|name| !outputs.contains_key(**name))
        .for_each(|name| _ = fs::remove_file(out.join(name)));
    record(&mut outputs.keys().map(String::as_str))
}
