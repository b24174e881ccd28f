//! The files of the site.

use std::collections::BTreeMap;
use std::path::Path;

use modpacker_analysis::{Error, Finding, Shipped, Summary};

pub(crate) enum Output<'a> {
    Bytes(Vec<u8>),
    /// Read only when it is written, so that a mod's art is never all in memory.
    Media(&'a Shipped),
}

pub(crate) type Outputs<'a> = BTreeMap<String, Output<'a>>;

pub(crate) fn write(
    outputs: &Outputs,
    summary: &Summary,
    out: &Path,
) -> Result<Vec<Finding>, Error> {
    let content = |name: &str| match &outputs[name] {
        Output::Bytes(bytes) => Ok(bytes.clone()),
        Output::Media(file) => crate::media::for_the_browser(file, name),
    };
    modpacker_pipeline::write_site(
        &outputs.keys().map(String::as_str).collect(),
        content,
        summary,
        out,
    )
}
