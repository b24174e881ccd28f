//! Tells from a PNG's rows how much of it is transparent.

use modpacker_core::Alpha;
use png::{BitDepth, ColorType, Info};

pub(super) struct AlphaScan {
    pixels: Pixels,
    width: usize,
    has_visible: bool,
    has_transparent: bool,
}

enum Pixels {
    Opaque,
    /// One colour is transparent, which is rare enough to leave open.
    Keyed,
    /// The size of a pixel in bytes, and the place of its alpha's first byte.
    WithAlpha(usize, usize),
    /// The bits of an index, and the alpha of the first colours.
    Indexed(usize, Vec<u8>),
}

impl AlphaScan {
    pub(super) fn new(info: &Info) -> Self {
        let sample = if info.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
        let pixels = match (info.color_type, &info.trns) {
            (ColorType::Rgba, _) => Pixels::WithAlpha(4 * sample, 3 * sample),
            (ColorType::GrayscaleAlpha, _) => Pixels::WithAlpha(2 * sample, sample),
            (ColorType::Indexed, Some(alphas)) => {
                Pixels::Indexed(info.bit_depth as usize, alphas.to_vec())
            }
            (_, Some(_)) => Pixels::Keyed,
            (_, None) => Pixels::Opaque,
        };
        Self { pixels, width: info.width as usize, has_visible: false, has_transparent: false }
    }

    pub(super) fn add_row(&mut self, row: &[u8]) {
        if self.has_visible && self.has_transparent {
            return;
        }
        let (mut any, mut all) = (0, u8::MAX);
        let mut add = |alpha: u8| (any, all) = (any | alpha, all & alpha);
        match &self.pixels {
            Pixels::Opaque | Pixels::Keyed => {}
            // With a fixed size, the compiler takes many pixels at a time.
            Pixels::WithAlpha(4, 3) => {
                row.as_chunks::<4>().0.iter().for_each(|pixel| add(pixel[3]))
            }
            Pixels::WithAlpha(size, at) => {
                row.chunks_exact(*size).for_each(|pixel| add(pixel[*at]))
            }
            Pixels::Indexed(bits, alphas) => {
                for bit in (0..row.len() * 8).step_by(*bits).take(self.width) {
                    let index = (row[bit / 8] << (bit % 8)) >> (8 - bits.min(&8));
                    add(alphas.get(usize::from(index)).copied().unwrap_or(u8::MAX));
                }
            }
        }
        self.has_visible |= any > 0;
        self.has_transparent |= all < u8::MAX;
    }

    pub(super) fn finish(self) -> Alpha {
        match self.pixels {
            Pixels::Keyed => Alpha::Mixed,
            _ if !self.has_transparent => Alpha::Opaque,
            _ if !self.has_visible => Alpha::Clear,
            _ => Alpha::Mixed,
        }
    }
}
