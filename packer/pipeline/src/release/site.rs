//! Writes the files of a report, and removes those of an earlier one.

use std::collections::BTreeSet;
use std::path::Path;

use modpacker_analysis::{Error, Finding, Silent, Summary};
use rayon::prelude::*;

use super::tracked::{Owner, TrackedFolder};
use crate::destination::prepare_out;
use crate::stage::{Disk, Stage};

/// Writes each of `names` into `out`. Gives a warning for each page that someone had edited.
pub fn write_site(
    names: &BTreeSet<&str>,
    content: impl Fn(&str) -> Result<Vec<u8>, Error> + Sync,
    summary: &Summary,
    out: &Path,
) -> Result<Vec<Finding>, Error> {
    let disk = Disk(&Silent);
    let mut tracked = TrackedFolder::load(out, "modpacker-report", out);
    for &name in names {
        let path = tracked.path(name);
        let is_foreign =
            tracked.owner(name)? == Owner::Stranger || path.is_symlink() || path.is_dir();
        if is_foreign {
            return Err(Error::Usage(format!(
                "`{}` is not from a report, and would be replaced: choose another `--out`",
                path.display()
            )));
        }
        tracked.replace(name, |_| true)?;
    }
    for name in tracked.written().iter().filter(|name| !names.contains(name.as_str())) {
        tracked.remove(name, "the report no longer has it")?;
    }
    prepare_out(out, summary)?;
    let stage = Stage::new(out, "modpacker", "report", disk)?;
    let staged: Vec<_> = names.iter().map(|name| (name, tracked.stage(name, &stage))).collect();
    staged.par_iter().try_for_each(|(name, staged)| disk.write(staged, &content(name)?))?;
    for folder in
        names.iter().filter_map(|name| Some(name.rsplit_once('/')?.0)).collect::<BTreeSet<_>>()
    {
        disk.create_folder(&out.join(folder))?;
    }
    tracked.commit(&stage, disk)?;
    Ok(tracked.findings)
}
