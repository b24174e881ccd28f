//! A mod's name and version, and the folder that it is named after.

use std::path::Path;

use modpacker_core::{Registry, shown};
use modpacker_format::ModPath;

use crate::check_output::CheckOutput;
use crate::config::{self, Setting};
use crate::game_folder::is_among_mods;
use crate::junk::CONFIG;
use crate::rules::BAD_NAME;
use crate::{Error, Finding, Place, Summary, Vfs, zip_around};

/// With the suffixes that we add, the name and version still fit into one file name.
const MAX_NAME: usize = 100;

/// Gives `summary`, which has its folder's name or its zip's so far, the name and version that count.
pub(crate) fn resolve(
    summary: &mut Summary,
    output: &CheckOutput,
    tag: Option<&str>,
) -> Vec<Finding> {
    let in_folder = |value: &str| Setting { value: value.to_owned(), at: Place::file(".") };
    let in_files =
        |found: &Option<(String, Place)>| found.clone().map(|(value, at)| Setting { value, at });
    let config = &summary.config;

    // The game knows a mod by its folder, and saves under that name. Elsewhere, as in a checkout,
    // the folder may be called anything.
    let own_name = if is_among_mods(&summary.root) { None } else { in_files(&output.name) };
    let name = config.name.clone().or(own_name).unwrap_or_else(|| in_folder(&summary.name));
    let version =
        tag.map(of_tag).map(in_folder).or(config.version.clone()).or(in_files(&output.version));
    let version = version.or(summary.version.as_deref().map(in_folder));

    let mut findings = Vec::from_iter(bad_name("name", &name, &name.value));
    if let Some(version) = &version {
        findings.extend(bad_name("version", version, &format!("v{}", version.value)));
    }
    (summary.name, summary.version) = (name.value, version.map(|version| version.value));
    if let Some(language) = &summary.language {
        summary.name += &format!(".{language}");
    }
    findings
}

/// The version in `refs/tags/v1.2.0`, `v1.2.0` or `1.2.0`.
fn of_tag(tag: &str) -> &str {
    let tag = tag.strip_prefix("refs/tags/").unwrap_or(tag);
    match tag.strip_prefix(['v', 'V']) {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => rest,
        _ => tag,
    }
}

/// `as_name` is the value as it would stand in a file name.
fn bad_name(what: &str, setting: &Setting<String>, as_name: &str) -> Option<Finding> {
    let why = match ModPath::new(as_name) {
        _ if setting.value.is_empty() => "it is empty".into(),
        Err(fault) => fault.to_string(),
        Ok(_) if as_name.contains('/') => "a name cannot contain `/`".into(),
        Ok(_) if as_name.starts_with(['.', ' ']) => "it starts with a dot or a space".into(),
        Ok(_) if as_name.len() > MAX_NAME => format!("it is longer than {MAX_NAME} bytes"),
        Ok(_) => return None,
    };
    let message =
        format!("the {what} `{}` cannot be part of a file name: {why}", shown(&setting.value));
    Some(BAD_NAME.at(setting.at.clone(), message).help(format!("set another `{what}` in {CONFIG}")))
}

/// For all that changes a mod, or builds from it.
pub fn refuse_zip(vfs: &dyn Vfs, path: &Path) -> Result<(), Error> {
    match zip_around(vfs, path) {
        Some((zip, _)) => Err(Error::Usage(format!(
            "`{}` is a zip, which can only be read: extract it, and give the folder instead",
            zip.display()
        ))),
        None => Ok(()),
    }
}

pub(crate) fn not_a_folder(vfs: &dyn Vfs, games: &Registry, file: &Path) -> Error {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let shown = file.display();
    Error::Usage(match extension.to_str().unwrap_or_default() {
        "7z" | "rar" => {
            format!(
                "`{shown}` is an archive: extract it, and give the extracted mod folder instead"
            )
        }
        "pack" => format!(
            "`{shown}` is a pack: `modpacker unpack` gives its folder back, and `modpacker inspect` shows it"
        ),
        _ => {
            let above = || {
                file.ancestors()
                    .skip(1)
                    .map(|folder| if folder == Path::new("") { Path::new(".") } else { folder })
            };
            let is_root = |folder: &&Path| config::has_mod_config(vfs, games, folder);
            let folder = above().find(is_root).or(above().next()).unwrap_or(file);
            format!(
                "`{shown}` is a file, and a mod is checked as a whole: name the mod's folder, such as `{}`",
                folder.display()
            )
        }
    })
}
