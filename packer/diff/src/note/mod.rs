//! A change note for players.

mod entries;

use modpacker_analysis::Summary;
use modpacker_core::{plural, shown};

use crate::Diff;

/// Steam's 8,000 bytes hold a terminator, and a file ends with a line end.
const MAX_BYTES: usize = 7_998;
/// Kept free for closing the list and saying how much was cut.
const CLOSING: usize = 60;
/// Kept free of the author's own text, for the first changes.
const FIRST_CHANGES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteFormat {
    Text,
    /// Steam's markup, within Steam's limit.
    Steam,
}

impl NoteFormat {
    /// The one that suits where the mod is published.
    pub fn of(summary: &Summary) -> Self {
        if summary.has_bundle() { Self::Steam } else { Self::Text }
    }
}

/// What both forms say.
struct Note<'a> {
    title: String,
    own: Option<&'a str>,
    /// The lines before the sections.
    opening: Vec<String>,
    sections: Vec<(&'static str, Vec<String>)>,
}

/// `own` is the author's text, which stands at the top as it is.
pub fn change_note(diff: &Diff, format: NoteFormat, own: Option<&str>) -> String {
    let title = match &diff.new.version {
        Some(version) => format!("{} {version}", diff.name),
        None => diff.name.clone(),
    };
    let sections = entries::sections(diff);

    let mut opening = Vec::new();
    // The hash of a release without a version would tell a player nothing.
    if let Some(version) = &diff.old.version {
        opening.push(format!("Changes since {}.", shown(version)));
    }
    if sections.is_empty() {
        opening.push(if diff.has_only_new_version { "No changes." } else { "Small fixes." }.into());
    }

    let own = own.map(str::trim).filter(|own| !own.is_empty());
    let note = Note { title: shown(&title).into(), own, opening, sections };
    match format {
        NoteFormat::Text => note.as_text(),
        NoteFormat::Steam => note.for_steam(),
    }
}

impl Note<'_> {
    fn as_text(&self) -> String {
        let mut paragraphs = vec![one_line(&self.title)];
        paragraphs.extend(self.own.map(String::from));
        paragraphs.extend(self.opening.iter().map(|line| one_line(line)));
        for (heading, entries) in &self.sections {
            let lines = entries.iter().map(|entry| format!("\n- {}", one_line(entry)));
            paragraphs.push(format!("{heading}:{}", String::from_iter(lines)));
        }
        paragraphs.join("\n\n")
    }

    fn for_steam(&self) -> String {
        let mut note = format!("[h1]{}[/h1]", without_markup(&self.title));
        if let Some(own) = self.own {
            let room = MAX_BYTES - 2 * CLOSING - note.len() - FIRST_CHANGES;
            note.push('\n');
            note.extend(own.char_indices().take_while(|(at, _)| *at < room).map(|(_, c)| c));
        }
        for line in &self.opening {
            note += &format!("\n{}", without_markup(line));
        }

        let mut cut = 0;
        for (heading, entries) in &self.sections {
            let mut opening = Some(format!("\n[h2]{heading}[/h2]\n[list]"));
            for entry in entries {
                let before = opening.as_deref().unwrap_or_default();
                let line = format!("{before}\n[*]{}", without_markup(entry));
                if cut > 0 || note.len() + line.len() > MAX_BYTES - CLOSING {
                    cut += 1;
                } else {
                    note += &line;
                    opening = None;
                }
            }
            if opening.is_none() {
                note += "\n[/list]";
            }
        }

        if cut > 0 {
            note += &format!("\n…and {}.", plural(cut, "more change"));
        }
        note
    }
}

fn one_line(raw: &str) -> String {
    raw.replace(char::is_control, " ")
}

/// Steam's markup has no escape that a text cannot close, so brackets become their wide twins.
fn without_markup(raw: &str) -> String {
    one_line(raw).replace('[', "［").replace(']', "］")
}
