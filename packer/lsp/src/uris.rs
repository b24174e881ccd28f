//! `file:` URIs as real paths, and back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// An editor may reach a folder through a link, or spell its drive otherwise than the system does,
/// and would take a second spelling for another file. So this keeps the editor's own.
#[derive(Default)]
pub(crate) struct Uris(BTreeMap<PathBuf, String>);

impl Uris {
    /// `None` for what is no file.
    pub(crate) fn path(uri: &str) -> Option<PathBuf> {
        let path = PathBuf::from(decode(uri, cfg!(windows))?);
        modpacker_pipeline::real_path(&path).ok().filter(|_| path.is_absolute())
    }

    /// The same, and it remembers how the editor spells that path and the folders above it.
    pub(crate) fn learn(&mut self, uri: &str) -> Option<PathBuf> {
        let (path, mut spelt) = (Self::path(uri)?, uri.trim_end_matches('/'));
        for folder in path.ancestors().filter(|folder| folder.parent().is_some()) {
            if Self::path(spelt).as_deref() != Some(folder) {
                break;
            }
            self.0.insert(folder.into(), spelt.into());
            spelt = spelt.rsplit_once('/')?.0;
        }
        Some(path)
    }

    pub(crate) fn uri(&self, path: &Path) -> Uri {
        let below_known = path.ancestors().find_map(|folder| {
            let rest = path.strip_prefix(folder).ok()?.iter();
            let rest = rest.map(|name| format!("/{}", escape(&name.to_string_lossy())));
            Some(self.0.get(folder)?.clone() + &String::from_iter(rest))
        });
        below_known.unwrap_or_else(|| encode(&path.to_string_lossy(), cfg!(windows))).into()
    }
}

fn escape(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let rest =
        uri.get("file:".len()..).filter(|_| uri[.."file:".len()].eq_ignore_ascii_case("file:"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let local = ["///", "//localhost/"].into_iter().find_map(|start| rest.strip_prefix(start));
    let local = local.or_else(|| rest.strip_prefix('/').filter(|path| !path.starts_with('/')));
    match (local, is_windows) {
        (Some(path), false) => Some(format!("/{path}")),
        (None, false) => None,
        (Some(path), true) => Some(path.replace('/', "\\")),
        // A share on another machine.
        (None, true) => Some(rest.replace('/', "\\")),
    }
}

fn encode(path: &str, is_windows: bool) -> String {
    if !is_windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace(r"\\?\UNC", r"\").replace(r"\\?\", "").replace('\\', "/");
    match path.split_once(':') {
        Some((drive, rest)) => format!("file:///{drive}:{}", escape(rest)),
        None => format!("file:{}", escape(&path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_go_both_ways() {
        for (uri, path) in [
            ("file:///C:/My%20Mods/ni%C3%B1o%231.txt", r"C:\My Mods\niño#1.txt"),
            ("file://attic/mods/a.txt", r"\\attic\mods\a.txt"),
        ] {
            assert_eq!(decode(uri, true).as_deref(), Some(path));
            assert_eq!(encode(path, true), uri);
        }
        assert_eq!(decode("file:///c%3A/a", true).as_deref(), Some(r"c:\a"));
        assert_eq!(encode(r"\\?\C:\a", true), "file:///C:/a");
        assert_eq!(encode(r"\\?\UNC\attic\mods", true), "file://attic/mods");
    }

    #[test]
    fn only_a_file_of_this_machine_has_a_path() {
        for uri in ["file:///a%20b", "file://localhost/a b", "FILE:/a%20b"] {
            assert_eq!(decode(uri, false).as_deref(), Some("/a b"));
        }
        for uri in ["untitled:Untitled-1", "git:/a", "file://attic/a", "fileé", ""] {
            assert_eq!(decode(uri, false), None);
        }
    }
}
