//! The colours of a file's text, from its syntax, its names and its logic.

use std::ops::Range;

use modpacker_core::FileId;
use modpacker_core::index::{COOKIES, FILES, LABELS, VARIABLES};
use modpacker_core::schema::{Grammar, Role, TypeName};
use modpacker_core::syntax::Meaning;

use crate::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Comment,
    /// A line of a script that never runs.
    Dead,
    Text,
    Number,
    Keyword,
    Instruction,
    Field,
    Choice,
    Id,
    Definition,
    Label,
    Variable,
    Path,
}

impl Analysis {
    /// The stretches of a file that never run, in order.
    pub fn dead_text(&self, file: FileId) -> Vec<Range<usize>> {
        let (dead, mut stretches) = (self.dead(), Vec::<Range<usize>>::new());
        let text = self.source(file).map_or("", |source| &source.text);
        let from_here = &dead[dead.partition_point(|span| span.file < file)..];
        for step in from_here.iter().take_while(|it| it.file == file).filter_map(|it| it.range()) {
            let Some((before, rest)) = text.split_at_checked(step.start) else { continue };
            let start = before.trim_end_matches(|c: char| !c.is_whitespace()).len();
            let end = step.start + rest.find('\n').unwrap_or(rest.len());
            match stretches.last_mut() {
                Some(last) if text[last.end.min(start)..start].trim().is_empty() => last.end = end,
                _ => stretches.push(start..end),
            }
        }
        stretches
    }

    /// The coloured stretches of `wanted`, in order. None overlaps another, or a line's end.
    /// Without `marks_dead`, a line that never runs has its usual colours.
    pub fn colours(
        &self,
        file: FileId,
        wanted: Range<usize>,
        marks_dead: bool,
    ) -> Vec<(Range<usize>, Colour)> {
        let Some(text) = self.source(file).map(|source| source.text.as_str()) else {
            return Vec::new();
        };
        let start = wanted.start.min(text.len());
        let wanted = start..wanted.end.clamp(start, text.len());
        // The colour of each byte. What is painted later covers what is there.
        let mut painted = vec![None; wanted.len()];
        let mut paint = |range: &Range<usize>, colour: Option<Colour>| {
            let [start, end] =
                [range.start, range.end].map(|at| at.clamp(wanted.start, wanted.end));
            if colour.is_some() {
                painted[start - wanted.start..end.max(start) - wanted.start].fill(colour);
            }
        };

        for token in self.syntax(file, text, wanted.clone()).tokens {
            paint(&token.range, of_token(&token.meaning, &text[token.range.clone()]));
        }
        for name in self.names_in(file, wanted.clone()) {
            // The place of a record without an id, or of a call, is more than a name.
            let written = text.get(name.range.clone()).unwrap_or_default();
            if name.is_written() && (name.kind == FILES || written.len() <= name.id.len() + 2) {
                paint(&name.range, Some(of_name(name.kind, name.role)));
            }
        }
        if marks_dead {
            for stretch in self.dead_text(file) {
                let mut end = stretch.start;
                for line in text[stretch].split_inclusive('\n') {
                    end += line.len();
                    paint(&(end - line.trim_start().len()..end), Some(Colour::Dead));
                }
            }
        }

        for line_end in memchr::memchr_iter(b'\n', &text.as_bytes()[wanted.clone()]) {
            painted[line_end] = None;
        }

        let (mut stretches, mut start) = (Vec::new(), wanted.start);
        for run in painted.chunk_by(|a, b| a == b) {
            if let Some(colour) = run[0] {
                stretches.push((start..start + run.len(), colour));
            }
            start += run.len();
        }
        stretches
    }
}

fn of_name(kind: &str, role: Role) -> Colour {
    match kind {
        LABELS => Colour::Label,
        COOKIES | VARIABLES => Colour::Variable,
        FILES => Colour::Path,
        _ if role == Role::Defines => Colour::Definition,
        _ => Colour::Id,
    }
}

fn of_token(meaning: &Meaning, written: &str) -> Option<Colour> {
    let is_number = written.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    Some(match meaning {
        Meaning::Comment => Colour::Comment,
        Meaning::Text => Colour::Text,
        Meaning::Word(words) => match words.form(written) {
            Some((_, form)) if form.flow.is_some() || form.kind.as_deref() == Some("statement") => {
                Colour::Keyword
            }
            Some(_) => Colour::Instruction,
            None if words.field(written).is_some() => Colour::Field,
            None if words.first_key == Some(written) => Colour::Keyword,
            None if words.source().is_some_and(|it| it.is_about_record(written)) => Colour::Keyword,
            None if words.keywords.iter().any(|it| it.eq_ignore_ascii_case(written))
                && !is_number =>
            {
                Colour::Keyword
            }
            None if words.forms.is_none()
                && words.fields.is_none()
                && words.keywords.is_empty() =>
            {
                Colour::Keyword
            }
            None if is_number => Colour::Number,
            None => return words.names.map(|kind| of_name(kind, Role::Reads)),
        },
        Meaning::Value(key) => match key.field.type_name() {
            TypeName::Text if key.field.grammar != Some(Grammar::Value) || !is_number => {
                Colour::Text
            }
            TypeName::File => Colour::Path,
            TypeName::Ref if !key.field.values().iter().any(|word| word == written) => Colour::Id,
            _ if is_number => Colour::Number,
            TypeName::Data
            | TypeName::Group
            | TypeName::Map
            | TypeName::Tuple
            | TypeName::Either => return None,
            _ => Colour::Choice,
        },
        Meaning::Name(kind) => of_name(kind, Role::Mentions),
        Meaning::Definition(kind) => of_name(kind, Role::Defines),
        Meaning::Label(_) => Colour::Label,
        Meaning::Include => Colour::Path,
    })
}
