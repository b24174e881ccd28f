//! Pastes every `#include` in place. Each line keeps its own file and position.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::files;
use super::rules::{INCLUDE_COMMENT, INCLUDE_CYCLE, MISSING_INCLUDE, STRAY_WORLD_LINE};
use super::world::World;
use crate::shared::rules::{OVER_LIMIT, WRONG_ENCODING};
use crate::shared::{Content, FileId, Folder, Piece, Span, fold, nearest, shown, spelling};

const MAX_DEPTH: usize = 64;
const WHOLE: Size = Size { lines: 2_000_000, bytes: 64 << 20 };
/// What may be pasted for a second time or more. This is the only way for small files to grow huge.
const REPEATED: Size = Size { lines: 500_000, bytes: 8 << 20 };

const DIRECTIVE: &str = "#include";

/// `#include` lines count too, so that a bomb of empty files ends as quickly as any other.
#[derive(Clone, Copy, Default)]
struct Size {
    lines: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, line: &Line) {
        self.lines += 1;
        if let Line::Text(text) = line {
            self.bytes += text.text.len();
        }
    }
}

enum Line<'a> {
    Text(Piece<'a>),
    Include(FileId, Span),
}

struct Expander<'a, 'w> {
    world: &'w mut World<'a>,
    /// Each file is split, and its includes are looked up, only once.
    files: HashMap<FileId, Rc<[Line<'a>]>>,
    /// The files that are being pasted, each with the line that asked for it.
    open: Vec<(FileId, Span)>,
    /// The outermost of those lines that pastes its file for a second time or more.
    repeating: Option<Span>,
    cycles: HashSet<Span>,
    lines: Vec<Piece<'a>>,
    whole: Size,
    repeated: Size,
}

pub(super) fn is_directive(line: &str) -> bool {
    line.split_at_checked(DIRECTIVE.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(DIRECTIVE) && !rest.starts_with(char::is_alphanumeric)
    })
}

/// The trimmed lines of `root` and all that it includes, without comments and blank lines.
/// An `#include` that leads nowhere stays. `None` if that is past a limit.
pub(super) fn expand<'a>(root: FileId, world: &mut World<'a>) -> Option<Vec<Piece<'a>>> {
    let (files, open, cycles, lines, whole, repeated) = Default::default();
    let mut expander =
        Expander { world, files, open, repeating: None, cycles, lines, whole, repeated };
    expander.paste(root, root.whole())?;
    Some(expander.lines)
}

impl<'a> Expander<'a, '_> {
    fn paste(&mut self, file: FileId, from: Span) -> Option<()> {
        if self.open.len() > MAX_DEPTH {
            return self
                .refuse(from, format!("includes nest deeper than the limit of {MAX_DEPTH}"));
        }
        let again = self.files.contains_key(&file);
        let outer = self.repeating;
        if again {
            let blamed = *self.repeating.get_or_insert(from);
            self.world.reading.included_again.entry(file).or_default().push(blamed);
        } else {
            if !self.open.is_empty() {
                self.world.reading.included_from.insert(file, from);
            }
            let lines = self.split(file);
            self.files.insert(file, lines);
        }
        self.open.push((file, from));
        for line in Rc::clone(&self.files[&file]).iter() {
            self.whole.add(line);
            if again {
                self.repeated.add(line);
            }
            match *line {
                Line::Text(text) => self.lines.push(text),
                Line::Include(inner, at) => match self.open.iter().position(|it| it.0 == inner) {
                    Some(start) => self.report_cycle(start, at),
                    None => self.paste(inner, at)?,
                },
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
        let help = "lines that many scenes need can stand in one scene, which the others `CALL`";
        self.world.report(OVER_LIMIT.at(at, message).help(help));
        None
    }

    fn report_cycle(&mut self, start: usize, at: Span) {
        if self.cycles.insert(at) {
            let folder = self.world.context.folder;
            let cycle = self.open[start..].iter().chain([&self.open[start]]);
            let names: Vec<_> = cycle.map(|(file, _)| folder.entry(*file).path.as_str()).collect();
            let message =
                format!("these files include each other for ever: {}", names.join(" -> "));
            self.world.report(INCLUDE_CYCLE.at(at, message).help("remove one of these includes"));
        }
    }

    fn split(&mut self, file: FileId) -> Rc<[Line<'a>]> {
        let Some(text) = self.world.open(file, "quest script") else { return Rc::new([]) };
        let content = &self.world.context.folder.entry(file).content;
        if !matches!(content, Content::Text | Content::Empty) || text.text.starts_with("{\\rtf") {
            let message = "this file is read as script, but is not plain text";
            self.world
                .report(WRONG_ENCODING.at(file.whole(), message).help("save it as plain text"));
            return Rc::new([]);
        }
        let lines = text.lines().map(Piece::trim);
        let lines = lines.filter(|line| !line.is_empty() && !line.text.starts_with(';'));
        let lines = lines.take(WHOLE.lines + 1).map(|line| match is_directive(line.text) {
            true => self.follow(line),
            false => self.mistyped(line).unwrap_or(Line::Text(line)),
        });
        lines.collect()
    }

    /// The file that `line` means by `name`. Which of two folders the game starts from is
    /// unconfirmed, so either will do.
    fn find(&self, line: Piece, name: &str) -> Option<FileId> {
        let folder = self.world.context.folder;
        [folder.entry(line.span.file).parent(), ""]
            .into_iter()
            .find_map(|from| folder.find_from(from, name))
    }

    /// An `#include` with a slip in that word is read as meant, so that its rows are not all missed.
    fn mistyped(&mut self, line: Piece<'a>) -> Option<Line<'a>> {
        let bare = line.strip_prefix("#").map_or(line, Piece::trim);
        let (word, name) = bare.text.starts_with(['i', 'I']).then(|| bare.first_word())?;
        nearest(word.text, [&DIRECTIVE[1..]])?;
        let file = self.find(line, name.unquoted().text)?;
        let message =
            format!("the game does not take this for an `{DIRECTIVE}`, and never reads the file");
        let finding = STRAY_WORLD_LINE.at(line.span, message);
        self.world.report(finding.help(format!("write `{DIRECTIVE} {}`", shown(name.text))));
        Some(Line::Include(file, name.span))
    }

    fn follow(&mut self, line: Piece<'a>) -> Line<'a> {
        let folder = self.world.context.folder;
        let here = folder.entry(line.span.file).parent();
        let mut name = line.split_at(DIRECTIVE.len()).1.trim();
        if let Some(quoted) = ["\"", "“"].into_iter().find_map(|quote| name.strip_prefix(quote)) {
            self.world.report(spelling::typography(name).filter(|_| name.text.starts_with('“')));
            name = quoted.until(|c| c == '"' || c == '”').0.trim();
        } else if let Some((bare, _)) =
            name.split_once(';').filter(|_| self.find(line, name.text).is_none())
        {
            let message = "the game may take this comment for a part of the file's name";
            let finding = INCLUDE_COMMENT.at(name.split_at(bare.text.len()).1.trim().span, message);
            self.world.report(finding.help("move it to a line of its own"));
            name = bare;
        }
        if let Some(file) = self.find(line, name.text) {
            return Line::Include(file, name.span);
        }
        let (bare, padding) = name.split_at(name.text.trim_end_matches([',', ' ', '\t']).len());
        if let Some(file) = self.find(line, bare.text) {
            let finding = MISSING_INCLUDE
                .at(padding.span, "the game takes these commas for part of the file's name");
            self.world
                .report(finding.help("a spreadsheet adds them: remove them").fix(padding.span, ""));
            return Line::Include(file, bare.span);
        }
        let from_the_root =
            Folder::join("", name.text).filter(|path| fold(path).starts_with(&(fold(here) + "/")));
        let finding = match from_the_root.or_else(|| Folder::join(here, name.text)) {
            _ if name.is_empty() => MISSING_INCLUDE.at(line.span, "this `#include` names no file"),
            None => files::outside(name.text, name.span),
            Some(path) => {
                let message = format!("the world has no file `{}` to include", shown(&path));
                files::lacking(folder, &path, MISSING_INCLUDE.at(name.span, message))
            }
        };
        self.world.report(finding);
        Line::Text(line)
    }
}
