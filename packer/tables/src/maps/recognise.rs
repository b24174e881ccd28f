//! Which files are those of Tiled or LDtk. Other programs use some of their extensions too.

use modpacker_core::rules::{NOT_CHECKED, SYNTAX};
use modpacker_core::{Finding, Piece, has_extension, tree};

use super::model::MapFile;
use super::tiled::Root;
use super::{classes, ldtk, tiled};
use crate::parse::{CERTAIN_MAPS, Format, is_map_file, is_tiled_project};

pub fn may_be_map(path: &str) -> bool {
    // LDtk's backups are copies whose paths lead nowhere.
    let is_backup =
        has_extension(path, "ldtk ldtkl") && path.split('/').any(|name| name == "backups");
    !is_backup && (is_map_file(path) || is_tiled_project(path) || has_extension(path, "json xml"))
}

/// `None` for a file of some other program.
pub(super) fn parse(path: &str, text: Piece) -> Result<Option<MapFile>, Box<Finding>> {
    let is_xml = text.text.trim_start().starts_with('<');
    let is_meant = is_map_file(path) || is_tiled_project(path);
    let parsed = if is_xml { Format::Xml.tree(text) } else { Ok(tree::json_with_long_lists(text)) };
    let root = match parsed.map(tree::Parsed::into_result) {
        Ok(Ok(root)) => root,
        Ok(Err(fault)) if is_meant || text.text.contains("tiledversion") => return Err(fault),
        Err(feature) if is_meant => {
            let message = format!("this build cannot read `{path}`, so its links are not checked");
            let help = format!("turn on the feature `{feature}` of `modpacker-build`");
            return Err(NOT_CHECKED.at(text.span.file.whole(), message).help(help).into());
        }
        _ => return Ok(None),
    };

    if is_tiled_project(path) {
        return classes::read(&root).map(Some);
    }
    if ldtk::is_project(&root) || has_extension(path, "ldtkl") && ldtk::is_level(&root) {
        return Ok(Some(ldtk::read(&root)));
    }

    let from_root = root.span.range().map_or("", |range| &text.text[range]);
    let element =
        from_root.strip_prefix('<').and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
    match Root::of(&root, element) {
        Some(Root::World) if !has_extension(path, "world") => Ok(None),
        Some(kind) => Ok(Some(tiled::read(&root, kind))),
        None if has_extension(path, CERTAIN_MAPS) => {
            Err(not_a_map(path, text.span.file.whole()).into())
        }
        None => Ok(None),
    }
}

pub(super) fn not_a_map(path: &str, at: modpacker_core::Span) -> Finding {
    let editor = if has_extension(path, "ldtk ldtkl") { "LDtk" } else { "Tiled" };
    let finding = SYNTAX.at(at, format!("`{path}` does not hold what {editor} saves"));
    finding.help("it may be cut short or damaged: save or copy it again")
}
