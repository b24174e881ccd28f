//! What a file of script would define, if anything included it.

use modpacker_core::index::LABELS;
use modpacker_core::scalar::atoi;
use modpacker_core::{Definition, FileId, Folder, Piece, fold};

use super::script::opens_scene;
use super::sections::{self, NAMES};

/// Rows that stand in no section count only where the file's name tells their table.
pub(super) fn definitions(file: FileId, folder: &Folder) -> Vec<Definition> {
    let Some(text) = folder.text(file) else { return Vec::new() };
    let file_name = fold(folder.entry(file).name());
    let mut table = NAMES.into_iter().find(|table| file_name.contains(table.trim_end_matches('s')));
    let mut is_in_scene = false;

    let mut definitions = Vec::new();
    for line in text.lines().map(Piece::trim) {
        let mut define = |kind, name: &str| {
            definitions.push(Definition { kind, name: name.into(), at: line.span })
        };
        if let Some(name) = line.text.strip_prefix('+') {
            table = sections::starting(name).or(table);
        } else if opens_scene(line) {
            is_in_scene = true;
            if let Some(number) = atoi(line.first_word().1.text).0 {
                define("scenes", &number.to_string());
            }
        } else if let Some(label) = line.strip_prefix("@") {
            // A label above the first scene belongs to the scene that includes the file.
            if !is_in_scene {
                define(LABELS, label.first_word().0.text);
            }
        } else if let Some((table, number)) = table.zip(atoi(line.text).0)
            && !is_in_scene
        {
            define(table, &number.to_string());
        }
    }
    definitions
}
