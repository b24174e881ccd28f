//! Where a world has its rows and its sections.

use modpacker_core::adding::{Addition, Request, line_at};
use modpacker_core::{Folder, Piece, StoredRecord};

use super::super::cells::{self, Cell};
use super::super::script_file::{DIRECTIVE, code_lines, is_directive};
use super::super::sections;

pub(super) fn number(id: &str) -> i64 {
    id.parse().unwrap_or(0)
}

/// A record's line, in the file that it stands in.
#[derive(Clone, Copy)]
pub(super) struct RecordLine<'a> {
    pub id: i64,
    pub path: &'a str,
    pub file: Piece<'a>,
    pub line: Piece<'a>,
}

impl<'a> RecordLine<'a> {
    pub(super) fn of(record: &StoredRecord, request: &Request<'a>) -> Option<Self> {
        let home = request.file(record.span.file);
        let file = home.text?;
        let line = file.part(&file.text[line_at(file.text, record.span.range()?.start)]);
        Some(Self { id: number(&record.id), path: home.path, file, line })
    }

    pub(super) fn cells(self) -> Vec<Cell<'a>> {
        cells::split(self.line, &mut Vec::new()).cells
    }
}

/// Puts `lines` at the end of a section, which is made if the world lacks it. If all that the
/// section has is one `#include`, they go in that file.
pub(super) fn add_to_section(
    section: &str,
    lines: &str,
    request: &Request,
    addition: &mut Addition,
) -> Result<(), String> {
    let is_marker = |line: Piece, sign: char| {
        line.text.starts_with(sign)
            && sections::marker(line, true).and_then(sections::starting) == Some(section)
    };
    for (path, text) in request.files.iter().filter_map(|file| Some((file.path, file.text?))) {
        let all = Vec::from_iter(code_lines(text));
        let Some(close) = all.iter().position(|line| is_marker(*line, '-')) else { continue };

        if let [.., open, include] = all[..close]
            && is_marker(open, '+')
            && let Some((path, text)) = included(include, path, request)
        {
            addition.append(path, text.text, lines, false);
        } else {
            let at = line_at(text.text, all[close].range().start).start;
            addition.insert(path, at, format!("{lines}\n"));
        }
        return Ok(());
    }

    let quest = request.find("quest.txt").and_then(|file| Some((file.path, file.text?)));
    let (path, text) = quest.ok_or("the world has no `quest.txt`")?;
    let name = section.to_uppercase();
    let close = format!("\n-{name}");
    match addition.insertions.first_mut() {
        // The section was made for an earlier row.
        Some(made) => {
            let at = made.text.rfind(&close).unwrap_or(made.text.len());
            made.text.insert_str(at, &format!("\n{lines}"));
        }
        None => {
            let section = format!("+{name}\n{}{close}", lines.trim_start());
            addition.append(path, text.text, &section, true);
        }
    }
    Ok(())
}

/// The path and the text of the file that `line`, in the file at `path`, includes.
fn included<'a>(line: Piece, path: &str, request: &Request<'a>) -> Option<(&'a str, Piece<'a>)> {
    if !is_directive(line.text) {
        return None;
    }

    let name = line.split_at(DIRECTIVE.len()).1.trim().unquoted().text;
    let here = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let file = [here, ""].into_iter().find_map(|from| request.find(&Folder::join(from, name)?))?;
    Some((file.path, file.text?))
}
