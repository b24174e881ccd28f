//! Pastes every `#include` in place. Each line keeps its own file and position.

use foldhash::HashSet;
use modpacker_core::index::FILES;
use modpacker_core::rules::OVER_LIMIT;
use modpacker_core::schema::Role;
use modpacker_core::{FileId, Occurrence, Piece, Span};

use super::line::ScriptLine;
use super::rules::INCLUDE_CYCLE;
use super::script_file::{FileLine, MAX_LINES, ScriptFiles};
use super::world::World;

const MAX_DEPTH: usize = 64;
const WHOLE: Size = Size { lines: MAX_LINES, bytes: 64 << 20 };
/// What may be pasted for a second time or more. This is the only way for small files to grow huge.
const REPEATED: Size = Size { lines: 500_000, bytes: 8 << 20 };

/// `#include` lines count too, so that a bomb of empty files ends as quickly as any other.
#[derive(Clone, Copy, Default)]
struct Size {
    lines: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, entry: FileLine) {
        self.lines += 1;
        if let FileLine::Text { span, .. } = entry {
            self.bytes += span.range().map_or(0, |range| range.len());
        }
    }
}

struct Expander<'a, 'w, 'c> {
    world: &'w mut World<'c>,
    files: &'a ScriptFiles,
    pasted: HashSet<FileId>,
    /// The files that are being pasted, each with the line that asked for it.
    open: Vec<(FileId, Span)>,
    /// The outermost of those lines that pastes its file for a second time or more.
    repeating: Option<Span>,
    cycles: HashSet<Span>,
    lines: Vec<ScriptLine<'a>>,
    whole: Size,
    repeated: Size,
}

/// The lines of `root` and all that it includes. `None` if that is past a limit.
pub(super) fn expand<'a, 'c: 'a>(
    root: FileId,
    files: &'a ScriptFiles,
    world: &mut World<'c>,
) -> Option<Vec<ScriptLine<'a>>> {
    let mut expander = Expander {
        world,
        files,
        pasted: HashSet::default(),
        open: Vec::new(),
        repeating: None,
        cycles: HashSet::default(),
        lines: Vec::new(),
        whole: Size::default(),
        repeated: Size::default(),
    };
    expander.paste(root, root.whole())?;
    Some(expander.lines)
}

impl<'a, 'c: 'a> Expander<'a, '_, 'c> {
    fn paste(&mut self, file: FileId, from: Span) -> Option<()> {
        if self.open.len() > MAX_DEPTH {
            return self
                .refuse(from, format!("includes nest deeper than the limit of {MAX_DEPTH}"));
        }
        let (folder, outer) = (self.world.context.folder, self.repeating);
        let again = !self.pasted.insert(file);
        if again {
            let blamed = *self.repeating.get_or_insert(from);
            self.world.reading.included_again.entry(file).or_default().push(blamed);
        } else if !self.open.is_empty() {
            self.world.reading.included_from.insert(file, from);
        }
        let (split, text) = (&self.files[&file], folder.text(file).map_or("", |text| text.text));
        let parsed = if again || folder.is_live() { split.parsed() } else { &[] };
        self.open.push((file, from));
        for (number, &entry) in split.entries.iter().enumerate() {
            self.whole.add(entry);
            if again {
                self.repeated.add(entry);
            }
            match entry {
                FileLine::Text { span, opens_scene } => {
                    let piece = Piece { text: &text[span.range().unwrap_or_default()], span };
                    self.lines.push(ScriptLine { piece, opens_scene, parsed: parsed.get(number) });
                }
                FileLine::Include(inner, at) => {
                    if !again {
                        let path = folder.entry(inner).path.as_str();
                        self.world.reading.occurrences.push(Occurrence::new(
                            FILES,
                            path,
                            at,
                            Role::Includes,
                        ));
                    }
                    match self.open.iter().position(|it| it.0 == inner) {
                        Some(start) => self.report_cycle(start, at),
                        None => self.paste(inner, at)?,
                    }
                }
            }
            for (size, limit, what) in [
                (self.repeated, REPEATED, "repeated includes are"),
                (self.whole, WHOLE, "with its includes, the world is"),
            ] {
                if size.lines > limit.lines || size.bytes > limit.bytes {
                    let limit = format!("{} lines or {} MB", limit.lines, limit.bytes >> 20);
                    return self.refuse(from, format!("{what} past the limit of {limit}"));
                }
            }
        }
        self.open.pop();
        self.repeating = outer;
        Some(())
    }

    fn refuse(&mut self, at: Span, message: String) -> Option<()> {
        let help = "lines that many scenes need can go in one scene, which the others `CALL`";
        self.world.report(OVER_LIMIT.at(at, message).help(help));
        None
    }

    fn report_cycle(&mut self, start: usize, at: Span) {
        if self.cycles.insert(at) {
            let folder = self.world.context.folder;
            let cycle = self.open[start..].iter().chain([&self.open[start]]);
            let names: Vec<_> = cycle.map(|(file, _)| folder.entry(*file).path.as_str()).collect();
            let message = format!("these files include each other forever: {}", names.join(" -> "));
            self.world.report(INCLUDE_CYCLE.at(at, message).help("remove one of these includes"));
        }
    }
}
