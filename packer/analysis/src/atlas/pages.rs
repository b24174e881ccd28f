//! Draws the pages.

use std::path::Path;
use std::sync::Arc;

use modpacker_core::{Format, Trimmed};
use modpacker_format::{Hash, ModPath};

use super::measure::{Source, read};
use crate::digest::Digest;
use crate::prober::facts_in_memory;
use crate::sprite::Pixels;
use crate::{Error, Facts, images};

type Corner = (u32, u32);

/// A page that is laid out, and not yet drawn.
pub(crate) struct PagePlan<'a> {
    pub(super) path: ModPath,
    pub(super) size: (u32, u32),
    pub(super) extrude: u32,
    pub(super) frames: Vec<Placed<'a>>,
}

pub(super) struct Placed<'a> {
    pub source: Arc<Source<'a>>,
    pub number: usize,
    pub corner: Corner,
}

impl PagePlan<'_> {
    pub(super) fn key(&self) -> Hash {
        let frames = Vec::from_iter(self.frames.iter().map(|it| (it.trimmed().pixels, it.corner)));
        Digest::default().add((self.size, self.extrude, frames)).hash()
    }

    /// Each picture is decoded again, so that memory holds no more than the pages in hand.
    pub(super) fn draw(&self) -> Result<(Facts, Vec<u8>), Error> {
        let mut page = Pixels::blank(self.size, self.frames[0].trimmed().is_deep);
        for frame in &self.frames {
            let changed = || Error::Changed(frame.source.file.source.clone());
            let (pixels, offset) = frame.pixels()?.ok_or_else(changed)?;
            page.draw(&pixels, (offset, frame.trimmed().size), frame.corner, self.extrude);
        }

        let png = page.png();
        Ok((facts_in_memory(Path::new(self.path.as_str()), &png).0, png))
    }
}

impl Placed<'_> {
    fn trimmed(&self) -> &Trimmed {
        &self.source.frames[self.number].0
    }

    /// A picture that holds it, and where. `None` if its file has changed.
    fn pixels(&self) -> Result<Option<(Pixels, Corner)>, Error> {
        let source = &*self.source;
        if source.frames.len() == 1 {
            let mut only = None;
            let _ = read(source.file, source.sheet, &mut |pixels, _| only = Some(pixels))?;
            return Ok(only.map(|pixels| (pixels, self.trimmed().offset)));
        }

        let Some(all) = source.cut_out.get_or_init(|| cut_out(source)) else { return Ok(None) };
        Ok(images::decode(&all[self.number], Format::Png).map(|png| (png.into(), (0, 0))))
    }
}

fn cut_out(source: &Source) -> Option<Vec<Vec<u8>>> {
    let mut all = Vec::new();
    let mut keep = |pixels: Pixels, _| {
        let (trimmed, _) = &source.frames[all.len()];
        all.push(pixels.cropped(trimmed.offset, trimmed.size).png());
    };
    read(source.file, source.sheet, &mut keep).ok()?.ok()?;
    Some(all)
}
