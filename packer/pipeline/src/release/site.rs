//! Writes the files of a report, and removes those of an earlier one.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::claims::{Claims, Owner};
use crate::destination::prepare_out;
use crate::stage::{Disk, Stage};
use modpacker_analysis::{Error, Finding, Silent, Summary};

/// Writes each of `names` into `out`. Gives a warning for each page that someone had edited.
pub fn write_site(
    names: &BTreeSet<&str>,
    content: impl Fn(&str) -> Result<Vec<u8>, Error> + Sync,
    checked: &Summary,
    out: &Path,
) -> Result<Vec<Finding>, Error> {
    let disk = Disk(&Silent);
    let mut claims = Claims::load(out, "modpacker-report", out);
    for &name in names {
        let path = claims.path(name);
        let is_foreign =
            claims.owner(name)? == Owner::Stranger || path.is_symlink() || path.is_dir();
        if is_foreign {
            return Err(Error::Usage(format!(
                "`{}` is not from a report, and would be replaced: choose another `--out`",
                path.display()
            )));
        }
        claims.replace(name, |_| true)?;
    }
    for name in claims.written().iter().filter(|name| !names.contains(name.as_str())) {
        claims.remove(name, "the report no longer has it")?;
    }
    prepare_out(out, checked)?;
    let stage = Stage::new(out, "modpacker", "report", disk)?;
    let staged: Vec<_> = names.iter().map(|name| (name, claims.stage(name, &stage))).collect();
    staged.par_iter().try_for_each(|(name, staged)| disk.write(staged, &content(name)?))?;
    for folder in
        names.iter().filter_map(|name| Some(name.rsplit_once('/')?.0)).collect::<BTreeSet<_>>()
    {
        disk.create_folder(&out.join(folder))?;
    }
    claims.commit(&stage, disk)?;
    Ok(claims.findings)
}
