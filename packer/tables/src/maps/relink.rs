//! The links of one map, for those who have only its text.

use std::ops::Range;

use modpacker_core::{FileId, Folder, Piece, fold, has_extension};

use super::model::Link;
use super::recognise::parse;
use crate::escape::xml_escaped;
use crate::parse::looks_like_map;

/// The folder that the paths in the map at `path` are relative to. LDtk keeps a project's levels
/// in a folder beside it.
pub(super) fn base(path: &str) -> &str {
    fn parent(path: &str) -> &str {
        path.rsplit_once('/').map_or("", |(parent, _)| parent)
    }
    if has_extension(path, "ldtkl") { parent(parent(path)) } else { parent(path) }
}

fn links(path: &str, text: &str) -> Vec<Link> {
    if !looks_like_map(path, text) {
        return Vec::new();
    }
    parse(path, Piece::new(FileId(0), text)).ok().flatten().map_or(Vec::new(), |map| map.links)
}

/// Where the links of the map at `path` lead, from the mod's folder.
pub fn linked_paths(path: &str, text: &str) -> Vec<String> {
    links(path, text).iter().filter_map(|link| Folder::join(base(path), &link.path)).collect()
}

/// The place of each link in the map at `path`, with its new text if it needs one when the file
/// `old` moves to `new`. `project` is the map itself, or for a level of LDtk its project.
pub fn relink(
    (path, project): (&str, &str),
    text: &str,
    (old, new): (&str, &str),
) -> Vec<(Range<usize>, Option<String>)> {
    let (base_before, base_after) =
        (base(project), base(if project == old { new } else { project }));
    let relinked = |link: &Link, written: &str| {
        let target = Folder::join(base_before, &link.path)?;
        let is_moved = fold(&target) == fold(old);
        if !is_moved && base_before == base_after {
            return None;
        }
        Some(escaped(&relative(base_after, if is_moved { new } else { &target }), written, text))
    };

    let edit = |link: &Link| {
        let range = link.at.range()?;
        Some((range.clone(), relinked(link, &text[range])))
    };
    links(path, text).iter().filter_map(edit).collect()
}

/// The way from `folder` to `path`. Both lead from the mod's folder.
pub fn relative(folder: &str, path: &str) -> String {
    let folder = Vec::from_iter(folder.split('/').filter(|name| !name.is_empty()));
    let path = Vec::from_iter(path.split('/'));
    let shared = folder.iter().zip(&path[..path.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(folder.len() - shared) + &path[shared..].join("/")
}

/// `path` as it must stand in the map `text`, in the place of `written`. No path has `"` or `\`.
fn escaped(path: &str, written: &str, text: &str) -> String {
    if text.trim_start().starts_with('<') {
        xml_escaped(path).replace('\'', "&apos;")
    } else if written.contains("\\/") {
        path.replace('/', "\\/")
    } else {
        path.into()
    }
}
