//! Pictures as rows of RGBA bytes: trimming them, and drawing them onto a page.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageEncoder};
use modpacker_core::Trimmed;
use modpacker_format::Hash;

pub(crate) struct Pixels {
    width: usize,
    height: usize,
    /// Of one pixel: 4, or 8 for 16 bits a channel.
    bytes_each: usize,
    bytes: Vec<u8>,
}

impl From<DynamicImage> for Pixels {
    fn from(picture: DynamicImage) -> Self {
        let (width, height, colour) =
            (picture.width() as usize, picture.height() as usize, picture.color());
        let (bytes_each, bytes) = if colour.bytes_per_pixel() > colour.channel_count() {
            (8, picture.into_rgba16().iter().flat_map(|channel| channel.to_ne_bytes()).collect())
        } else {
            (4, picture.into_rgba8().into_raw())
        };
        Self { width, height, bytes_each, bytes }
    }
}

impl Pixels {
    #[cfg(feature = "aseprite")]
    pub(super) fn of_rgba((width, height): (u32, u32), bytes: Vec<u8>) -> Self {
        Self { width: width as usize, height: height as usize, bytes_each: 4, bytes }
    }

    pub(crate) fn blank((width, height): (u32, u32), is_deep: bool) -> Self {
        let (width, height, bytes_each) =
            (width as usize, height as usize, if is_deep { 8 } else { 4 });
        Self { width, height, bytes_each, bytes: vec![0; width * height * bytes_each] }
    }

    fn row(&self, y: usize, left: usize, width: usize) -> &[u8] {
        &self.bytes[(y * self.width + left) * self.bytes_each..][..width * self.bytes_each]
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    pub(crate) fn cropped(&self, (left, top): (u32, u32), (width, height): (u32, u32)) -> Self {
        let (left, top, width, height) =
            (left as usize, top as usize, width as usize, height as usize);
        let bytes = Vec::from_iter((top..top + height).map(|y| self.row(y, left, width))).concat();
        Self { width, height, bytes_each: self.bytes_each, bytes }
    }

    /// A picture that is wholly transparent keeps one pixel.
    pub(crate) fn trimmed(&self, trim: bool) -> Trimmed {
        let is_seen = |pixel: &[u8]| {
            !trim || pixel[self.bytes_each / 4 * 3..].iter().any(|alpha| *alpha != 0)
        };
        let seen = (0..self.height).filter_map(|y| {
            let row = || self.row(y, 0, self.width).chunks_exact(self.bytes_each);
            Some((row().position(is_seen)?, y, row().rposition(is_seen)?, y))
        });
        let bounds = seen.reduce(|all, row| (all.0.min(row.0), all.1, all.2.max(row.2), row.3));
        let (left, top, right, bottom) = bounds.unwrap_or_default();
        let offset = (left as u32, top as u32);
        let size = ((right + 1 - left) as u32, (bottom + 1 - top) as u32);

        let mut hasher = blake3::Hasher::new();
        hasher.update(&size.0.to_le_bytes()).update(&size.1.to_le_bytes());
        hasher.update(&self.cropped(offset, size).bytes);
        Trimmed {
            size,
            offset,
            full_size: self.size(),
            is_deep: self.bytes_each == 8,
            pixels: Hash::from(*hasher.finalize().as_bytes()),
        }
    }

    /// Draws a part of `picture` with its edge repeated `extrude` times, which starts at `corner`.
    pub(crate) fn draw(
        &mut self,
        picture: &Self,
        (offset, size): ((u32, u32), (u32, u32)),
        corner: (u32, u32),
        extrude: u32,
    ) {
        let (each, extrude) = (self.bytes_each, extrude as usize);
        let (width, height) = (size.0 as usize, size.1 as usize);
        for y in 0..height + 2 * extrude {
            let from = offset.1 as usize + y.saturating_sub(extrude).min(height - 1);
            let row = picture.row(from, offset.0 as usize, width);
            let (first, last) =
                (row[..each].repeat(extrude), row[row.len() - each..].repeat(extrude));
            let row = [&first, row, &last].concat();
            let start = ((corner.1 as usize + y) * self.width + corner.0 as usize) * each;
            self.bytes[start..start + row.len()].copy_from_slice(&row);
        }
    }

    /// Quickly, since a check makes the pages too. `--optimize` packs them tighter.
    pub(crate) fn png(&self) -> Vec<u8> {
        let colour =
            if self.bytes_each == 8 { ExtendedColorType::Rgba16 } else { ExtendedColorType::Rgba8 };
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Level(2), FilterType::Adaptive)
            .write_image(&self.bytes, self.width as u32, self.height as u32, colour)
            .expect("writing to memory does not fail");
        png
    }
}
