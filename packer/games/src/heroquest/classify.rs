//! Tells HeroScribe's files from other text, before any of it is parsed.

use modpacker_core::rules::SYNTAX;
use modpacker_core::schema::Severity;
use modpacker_core::{Content, Entry, FileId, Folder, Reading, has_extension};

pub(super) fn recognise(path: &str, head: &str) -> u32 {
    if !may_be_xml(path) || !head.trim_start().starts_with('<') {
        return 0;
    }
    let has = |name| has_tag(head, name);
    // Many games have a `<quest>`, and many programs an `<objectList>`.
    let certain = has("monsterstat")
        || head.contains("HeroScribe") && (has("quest") || has("objectList"))
        || has("quest") && (has("board") || has("wanderingmonster") || has("questtext"))
        || has("objectList") && (head.contains("rasterPrefix") || head.contains("<icon "));
    if certain { 10 } else { u32::from(has("questbook")) }
}

pub(super) fn is_ours(file: FileId, entry: &Entry, folder: &Folder) -> bool {
    if entry.declared.is_some() {
        return true;
    }
    let holds_ours = |text: &str| {
        ["quest", "questbook", "objectList", "monsterstat"].iter().any(|name| has_tag(text, name))
            || ["heroscribe_symbol_id", "<!DOCTYPE quest", "<!DOCTYPE objectList"]
                .iter()
                .any(|it| text.contains(it))
    };
    let is_xml = |text: &str| {
        entry.extension() == "xml" || !entry.is_for_people() && text.trim_start().starts_with('<')
    };
    may_be_xml(&entry.path)
        && folder.text(file).is_some_and(|it| is_xml(it.text) && holds_ours(it.text))
}

/// A save that failed leaves an empty file, and the quest would drop out of the release unnoticed.
pub(super) fn empty_files(folder: &Folder, reading: &mut Reading) {
    for (file, entry) in folder.files() {
        if entry.content == Content::Empty && entry.declared.is_none() && entry.extension() == "xml"
        {
            let finding = SYNTAX.at(file.whole(), format!("`{}` is empty", entry.path));
            reading
                .findings
                .push(finding.severity(Severity::Warning).help("save it again, or remove it"));
            reading.read_as.insert(file, "XML".into());
        }
    }
}

/// Notepad adds `.txt` to a name, and HeroScribe opens a quest whatever it is called.
fn may_be_xml(path: &str) -> bool {
    has_extension(path, "xml txt")
}

/// Whether a tag of this name, in any letter case, opens somewhere in `text`.
pub(super) fn has_tag(text: &str, name: &str) -> bool {
    text.split('<').skip(1).filter_map(|tag| tag.split_at_checked(name.len())).any(|(tag, rest)| {
        tag.eq_ignore_ascii_case(name)
            && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-')
    })
}
