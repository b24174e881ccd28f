//! How a record looks.

use modpacker_core::schema::Effect;
use modpacker_core::{Frame, Link};
use modpacker_format::Value;

use crate::{Analysis, Shipped};

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub file: &'a Shipped,
    /// The left and top edge, where the picture is one cell of a sheet.
    pub corner: Option<(u32, u32)>,
    pub width: u32,
    pub height: u32,
}

impl<'a> Picture<'a> {
    /// `None` for a file that is no picture.
    pub fn of(file: &'a Shipped) -> Option<Self> {
        let (width, height) = file.facts.content.size()?;
        Some(Self { file, corner: None, width, height })
    }
}

impl Analysis {
    /// The cell or the file that its table's `picture` names, a picture of its own, or that of the
    /// record that it names there.
    pub fn picture(&self, position: usize) -> Option<Picture<'_>> {
        let (record, schema) = (&self.records()[position], self.summary.schema()?);
        let table = &schema.tables[record.table];
        let Some(path) = &table.picture else { return self.own_picture(position) };
        let (field, part) = path.split_once('.').map_or((&path[..], None), |it| (it.0, Some(it.1)));
        let whole = record.get(field);
        let value =
            whole.as_ref().and_then(|whole| part.map_or(Some(whole), |part| whole.get(part)));
        let wanted = table.fields[field].to();
        let of_file = || Picture::of(self.summary.file(value?.as_str()?)?);
        let of_record = || {
            let named = self.links(position).filter_map(|link| match link {
                Link::Record(other) => Some(other as usize),
                Link::File(_) => None,
            });
            let is_wanted =
                |other: &usize| wanted.iter().any(|it| it == self.records()[*other].table);
            named.filter(is_wanted).find_map(|other| self.own_picture(other))
        };
        let named = value.and_then(|cell| self.cell(cell)).or_else(of_file);
        // A scene uses its actors' strips too, and an item its sheet, but neither looks like them.
        named.or_else(|| {
            if wanted.is_empty() { None } else { self.own_picture(position).or_else(of_record) }
        })
    }

    /// The mod's own file for what a script has shown or played by an instruction with `effect`.
    /// `name` is a path, or the id of a record that has the file.
    pub fn staged(&self, effect: Effect, name: &str) -> Option<&Shipped> {
        let vocabularies = self.summary.schema()?.vocabularies.values();
        let forms = vocabularies.flat_map(|it| it.forms.values());
        let fields = forms.filter(|it| it.effect == Some(effect)).flat_map(|it| it.fields.values());
        let records = fields.flat_map(|it| it.to()).filter_map(|table| self.find(table, name));
        let of_record = records.flat_map(|record| self.links(record)).find_map(|link| match link {
            Link::File(file) => Some(self.file(file)),
            Link::Record(_) => None,
        });
        of_record
            .or_else(|| self.summary.files.iter().find(|it| it.path.eq_ignore_ascii_case(name)))
    }

    fn cell(&self, cell: &Value) -> Option<Picture<'_>> {
        let number = |name| u32::try_from(cell.get(name)?.as_int()?).ok();
        Some(Picture {
            file: self.summary.file(cell.get("file")?.as_str()?)?,
            corner: Some((number("x")?, number("y")?)),
            width: number("width")?,
            height: number("height")?,
        })
    }

    fn own_picture(&self, position: usize) -> Option<Picture<'_>> {
        if !self.records()[position].script().is_empty() {
            return None;
        }

        if let Some(picture) = self.picture_of_sprite(position) {
            return Some(picture);
        }

        self.links(position).find_map(|link| match link {
            Link::File(file) => self.picture_of_file(self.file(file)),
            Link::Record(other) => self.picture_of_sprite(other as usize),
        })
    }

    /// For a frame, or the first of an animation.
    fn picture_of_sprite(&self, position: usize) -> Option<Picture<'_>> {
        let record = &self.records()[position];
        if !self.summary.schema()?.is_of_atlases(record.table) {
            return None;
        }

        let first = record.get("frames").and_then(|frames| frames.as_list()?.first().cloned());
        let id = first.as_ref().and_then(Value::as_str).unwrap_or(&record.id);
        let frames = self.summary.sprites.frames_of(&self.file(record.span.file).path);
        self.picture_of_frame(frames.iter().find(|frame| frame.id() == id)?)
    }

    /// A sheet or an animated file looks like its first frame.
    fn picture_of_file<'a>(&'a self, file: &'a Shipped) -> Option<Picture<'a>> {
        match self.summary.sprites.frames_of(&file.path) {
            [first, _, ..] => self.picture_of_frame(first),
            _ => Picture::of(file),
        }
    }

    fn picture_of_frame(&self, frame: &Frame) -> Option<Picture<'_>> {
        let (width, height) = frame.trimmed.size;
        Some(Picture {
            file: self.summary.file(&frame.page)?,
            corner: Some(frame.at),
            width,
            height,
        })
    }
}
