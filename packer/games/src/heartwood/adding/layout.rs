//! Which file a record goes in, and how that file lays its records out.

use modpacker_core::adding::{Addition, Request, indent_at, line_at};
use modpacker_core::{FileId, Piece};

use super::super::blocks::braces::tokens;
use super::super::lines::{key_and_value, lines};

/// A name and its value.
pub(super) type Field = (&'static str, String);

/// `WORD ID { FIELDS }`.
pub(super) struct Block {
    pub word: &'static str,
    pub id: String,
    pub fields: Vec<Field>,
}

const RESOURCES: [&str; 3] = ["sprites", "textures", "music"];

pub(super) struct TargetFile<'a> {
    pub path: String,
    /// Empty for a new file.
    pub text: Piece<'a>,
}

impl<'a> TargetFile<'a> {
    pub(super) fn of(table: &str, request: &Request<'a>) -> Self {
        let (kin, stem) = match table {
            "doll_parts" => (&[][..], "paperdolls"),
            _ if RESOURCES.contains(&table) => (&RESOURCES[..], "resources"),
            _ => (&[][..], table),
        };
        // A file with nothing but comments so far is read as what its name says.
        let waiting = || {
            let mut files = request.files.iter().filter(|file| file.starts_in == Some(stem));
            files.find(|it| it.text.is_some_and(|text| lines(text).next().is_none()))?.text
        };
        let named = || request.find(&format!("{stem}.txt"))?.text;
        let of_kin = || kin.iter().find_map(|table| request.home(table));

        match request.home(table).or_else(of_kin).or_else(waiting).or_else(named) {
            Some(text) => Self { path: request.file(text.span.file).path.into(), text },
            None => Self { path: request.free_path(stem, "txt"), text: Piece::new(FileId(0), "") },
        }
    }

    /// The lines of a monster, an item or a job, with their values lined up as in the last one.
    pub(super) fn entry(&self, fields: &[Field], request: &Request) -> String {
        let text = self.text.text;
        let start = request.last_in(self.text, request.kind.table.name);
        let example = self.text.split_at(start.map_or(text.len(), |at| line_at(text, at).start)).1;
        // What stands before each value: `  name:   `.
        let mut starts = Vec::new();
        for (key, colon, value) in lines(example).map(|line| key_and_value(line.code)) {
            let at = value.range().start;
            if colon && !value.is_empty() && !key.text.starts_with('>') {
                starts.push((key.text, &text[line_at(text, at).start..at]));
            }
        }

        let is_aligned = starts.iter().any(|(_, start)| start.ends_with("  "));
        let line = |(name, value): &Field| {
            let start = match (starts.iter().find(|(key, _)| key == name), starts.last()) {
                (Some((_, start)), _) => start.to_string(),
                (None, Some((_, other))) if is_aligned => {
                    let width = other.len() - 1;
                    format!("{:width$} ", format!("{}{name}:", indent_at(other, 0)))
                }
                (None, Some((key, other))) => other.replacen(key, name, 1),
                (None, None) => format!("{name}: "),
            };
            start + value
        };
        Vec::from_iter(fields.iter().map(line)).join("\n")
    }

    pub(super) fn has(&self, table: &str, request: &Request) -> bool {
        request.records_of(table).iter().any(|it| request.file(it.span.file).path == self.path)
    }

    /// They go below the last block of their `table`, or else at the end.
    pub(super) fn add_blocks(
        &self,
        table: &str,
        blocks: &[Block],
        request: &Request,
        addition: &mut Addition,
    ) {
        if blocks.is_empty() {
            return;
        }

        let last_of = |table: &str| Example::last(table, self.text, request);
        let last = last_of(table);
        let of_kin = || RESOURCES.into_iter().chain(["doll_parts"]).find_map(last_of);
        let example = last.clone().or_else(of_kin).unwrap_or_default();

        let between = if example.stands_apart { "\n\n" } else { "\n" };
        let text = Vec::from_iter(blocks.iter().map(|block| example.write(block))).join(between);
        match last.and_then(|last| last.end) {
            Some(end) => addition.insert(&self.path, end, format!("{between}{text}")),
            None => addition.append(&self.path, self.text.text, &text, true),
        }
    }
}

/// How a block is laid out. The texts are the blanks before each of its parts.
#[derive(Clone)]
struct Example<'a> {
    margin: &'a str,
    before_open: String,
    before_field: String,
    before_value: &'a str,
    before_close: String,
    /// The path that it has, as it is written.
    path: &'a str,
    /// An empty line stands above it.
    stands_apart: bool,
    /// Where its last line ends, unless another block starts on that line.
    end: Option<usize>,
}

/// As in the game's guide.
impl Default for Example<'_> {
    fn default() -> Self {
        Self {
            margin: "",
            before_open: " ".into(),
            before_field: "\n  ".into(),
            before_value: " ",
            before_close: "\n  ".into(),
            path: "",
            stands_apart: true,
            end: None,
        }
    }
}

impl<'a> Example<'a> {
    /// The last block of `table` in `file`, if it is whole.
    fn last(table: &str, file: Piece<'a>, request: &Request) -> Option<Self> {
        let (text, id) = (file.text, request.last_in(file, table)?);
        let all = Vec::from_iter(tokens(file).into_iter().map(|token| token.piece));
        let first = all.iter().position(|token| token.range().end > id)?;
        let length = all[first..].iter().position(|token| token.text == "}")?;
        let [header, open, ref fields @ .., close] = all[first..=first + length] else {
            return None;
        };

        // A comment between two parts is not to be copied.
        let between = |before: Piece, after: Piece| {
            let at = after.range().start;
            match &text[before.range().end..at] {
                blanks if blanks.contains('\n') => format!("\n{}", indent_at(text, at)),
                blanks => blanks.to_owned(),
            }
        };
        let (field, (key, _, value)) = (*fields.first()?, key_and_value(*fields.first()?));
        let after_key = text.get(key.range().end..value.range().start)?;
        let paths = fields.iter().map(|it| key_and_value(*it)).filter(|it| it.0.text == "path");

        let (start, end) = (line_at(text, id).start, line_at(text, close.range().end).end);
        let is_alone = all.get(first + length + 1).is_none_or(|next| next.range().start > end);
        let is_one_line = !text[start..end].contains('\n');
        Some(Self {
            margin: indent_at(text, id),
            before_open: between(header, open),
            before_field: between(open, field),
            before_value: after_key.rsplit(':').next().unwrap_or(" "),
            before_close: between(*fields.last()?, close),
            path: paths.map(|(.., path)| path.text).next().unwrap_or_default(),
            stands_apart: text[..start].ends_with("\n\n") || start == 0 && !is_one_line,
            end: if is_alone { Some(end) } else { None },
        })
    }

    fn write(&self, block: &Block) -> String {
        let Block { word, id, fields } = block;
        // Only one field fits on a line.
        if fields.len() > 1 && !self.before_field.contains('\n') {
            return Self { path: self.path, ..Self::default() }.write(block);
        }

        let mut text = format!("{}{word} {id}{}{{", self.margin, self.before_open);
        for (name, value) in fields {
            let value = if *name == "path" { self.spelt(value) } else { value.clone() };
            text += &format!("{}{name}:{}{value}", self.before_field, self.before_value);
        }
        format!("{text}{}}}", self.before_close)
    }

    /// Outside quotes, a brace would end a path and `---` would start a comment.
    fn spelt(&self, path: &str) -> String {
        let path = if self.path.contains('\\') { path.replace('/', "\\") } else { path.into() };
        if self.path.starts_with('"') || path.contains(['{', '}']) || path.contains("---") {
            format!("\"{path}\"")
        } else {
            path
        }
    }
}
