//! Writes the picture files that the tests need, and reads frames back from a pack.

use std::io::{Cursor, Write};

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, GenericImage, GenericImageView, ImageFormat, Rgba, RgbaImage};
use modpacker_format::Layers;

pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const CLEAR: [u8; 4] = [0; 4];

/// Squares of `side` pixels, in a row.
pub(crate) fn strip(side: u32, colours: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let pixel = |x: u32, _| Rgba(colours[(x / side) as usize]);
    let mut file = Cursor::new(Vec::new());
    let picture = RgbaImage::from_fn(side * colours.len() as u32, side, pixel);
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub(crate) fn png(side: u32, colours: &[[u8; 4]]) -> Vec<u8> {
    strip(side, colours, ImageFormat::Png)
}

/// Frames of 2×2 pixels, each with its colour and its milliseconds.
pub(crate) fn gif(frames: &[([u8; 4], u32)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = GifEncoder::new(&mut file);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    for (colour, duration) in frames {
        let (picture, delay) =
            (RgbaImage::from_pixel(2, 2, Rgba(*colour)), Delay::from_numer_denom_ms(*duration, 1));
        encoder.encode_frame(image::Frame::from_parts(picture, 0, 0, delay)).unwrap();
    }
    drop(encoder);
    file
}

/// The pixels of the frame `id`, row by row, as they were before it was trimmed.
pub(crate) fn pixels(layers: &Layers, id: &str) -> Vec<[u8; 4]> {
    let frame = layers.frame(id).unwrap();
    let page = image::load_from_memory(&layers.file(&frame.page).unwrap()).unwrap().into_rgba8();
    let mut whole = RgbaImage::new(frame.full_width, frame.full_height);
    let part = page.view(frame.x, frame.y, frame.width, frame.height);
    whole.copy_from(&*part, frame.left, frame.top).unwrap();
    whole.pixels().map(|pixel| pixel.0).collect()
}

/// An Aseprite file in RGBA. Each chunk goes into the last frame that was begun.
pub(crate) struct Aseprite {
    size: (u16, u16),
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// A frame or a chunk.
fn block(kind: u16, body: &[u8]) -> Vec<u8> {
    [&dwords(&[body.len() as u32 + 6]), &words(&[kind]), body].concat()
}

impl Aseprite {
    /// With a first frame of 100 ms.
    pub(crate) fn new(width: u16, height: u16) -> Self {
        Self { size: (width, height), frames: vec![(100, Vec::new())] }
    }

    pub(crate) fn frame(mut self, duration: u16) -> Self {
        self.frames.push((duration, Vec::new()));
        self
    }

    fn chunk(mut self, kind: u16, parts: &[&[u8]]) -> Self {
        self.frames.last_mut().unwrap().1.push(block(kind, &parts.concat()));
        self
    }

    pub(crate) fn layer(self, blend_mode: u16, opacity: u8) -> Self {
        self.any_layer([1, 0, 0], blend_mode, opacity)
    }

    /// `head` has its flags, its type, and how many groups it is in.
    pub(crate) fn any_layer(self, head: [u16; 3], blend_mode: u16, opacity: u8) -> Self {
        let rest = words(&[0, 0, blend_mode]);
        self.chunk(0x2004, &[&words(&head), &rest, &[opacity, 0, 0, 0], &string("paint")])
    }

    /// One row of pixels, from `x`, `y`.
    pub(crate) fn cel(self, layer: u16, (x, y): (i16, i16), row: &[[u8; 4]]) -> Self {
        let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(row.as_flattened()).unwrap();
        let (head, size) = (words(&[layer, x as u16, y as u16]), words(&[row.len() as u16, 1]));
        let packed = packed.finish().unwrap();
        self.chunk(0x2005, &[&head, &[255], &words(&[2]), &[0; 7], &size, &packed])
    }

    /// The cel that the layer has in `frame`, once more.
    pub(crate) fn linked_cel(self, layer: u16, frame: u16) -> Self {
        let head = words(&[layer, 0, 0]);
        self.chunk(0x2005, &[&head, &[255], &words(&[1]), &[0; 7], &words(&[frame])])
    }

    pub(crate) fn tag(self, name: &str, frames: [u16; 2], direction: u8, repeat: u16) -> Self {
        let (count, repeat) = (words(&[1, 0, 0, 0, 0]), words(&[repeat]));
        self.chunk(
            0x2018,
            &[&count, &words(&frames), &[direction], &repeat, &[0; 10], &string(name)],
        )
    }

    /// `area` and `middle` are x, y, width and height.
    pub(crate) fn slice(
        self,
        name: &str,
        area: [u32; 4],
        middle: [u32; 4],
        pivot: [u32; 2],
    ) -> Self {
        let key = [&[0][..], &area, &middle, &pivot].concat();
        self.chunk(0x2022, &[&dwords(&[1, 3, 0]), &string(name), &dwords(&key)])
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut file = words(&[0xa5e0, self.frames.len() as u16, self.size.0, self.size.1, 32, 1]);
        file.resize(124, 0);
        for (duration, chunks) in &self.frames {
            let head = words(&[chunks.len() as u16, *duration, 0, 0, 0]);
            file.extend(block(0xf1fa, &[head, chunks.concat()].concat()));
        }
        [dwords(&[file.len() as u32 + 4]), file].concat()
    }
}
