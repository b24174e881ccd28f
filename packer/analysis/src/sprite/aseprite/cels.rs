//! Unpacks the pixels of cels and of tiles.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::Read;

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, TilesetFlags};
use flate2::read::ZlibDecoder;
use modpacker_core::shown;

use super::document::{Document, damaged};
use crate::sprite::Fault;

/// Of one cel or tileset.
const MAX_PIXELS_AT_ONCE: u64 = 1 << 26;
/// Of all the cels and groups of all frames. This bounds the time that a small file can take.
const MAX_PIXELS_DRAWN: u64 = 1 << 30;

/// Pixels in the file's own colour depth, row by row.
pub(super) struct Bitmap<'a> {
    pub width: usize,
    pub bytes: Cow<'a, [u8]>,
}

pub(super) struct Unpacker<'a> {
    document: &'a Document<'a>,
    /// By the id of their tileset.
    tiles: BTreeMap<u32, Vec<u8>>,
    pixels_drawn: u64,
}

impl<'a> Unpacker<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, tiles: BTreeMap::new(), pixels_drawn: 0 }
    }

    pub(super) fn bytes_each(&self) -> Result<usize, Fault> {
        let depth = self.document.header.color_depth;
        depth
            .pixel_size()
            .ok_or_else(|| Fault::Unsupported(format!("{} bits a pixel", depth.bpp())))
    }

    /// Counts so many pixels against the limits.
    pub(super) fn count(&mut self, width: u64, height: u64) -> Result<usize, Fault> {
        let pixels = width.saturating_mul(height);
        if pixels > MAX_PIXELS_AT_ONCE {
            return Err(Fault::OverLimit(format!("{MAX_PIXELS_AT_ONCE} pixels in one layer")));
        }

        self.pixels_drawn += pixels;
        if self.pixels_drawn > MAX_PIXELS_DRAWN {
            return Err(Fault::OverLimit(format!("{MAX_PIXELS_DRAWN} pixels in all its cels")));
        }
        Ok(pixels as usize)
    }

    pub(super) fn cel(
        &mut self,
        content: &CelContent<'a>,
        layer: &LayerChunk,
    ) -> Result<Bitmap<'a>, Fault> {
        match content {
            CelContent::Image(image) => {
                let length =
                    self.count(image.width.into(), image.height.into())? * self.bytes_each()?;
                let bytes = if image.compressed {
                    inflate(image.data, length)?.into()
                } else {
                    image.data.get(..length).ok_or_else(|| damaged("a cel"))?.into()
                };
                Ok(Bitmap { width: image.width.into(), bytes })
            }
            &CelContent::CompressedTilemap { width, height, bits_per_tile: 32, data, .. } => {
                let tileset = layer.tileset_index.and_then(|id| self.document.tilesets.get(&id));
                let tileset = tileset.ok_or_else(|| damaged("a tilemap"))?;
                let tiles = inflate(data, self.count(width.into(), height.into())? * 4)?;
                self.tilemap(&tiles, (width.into(), height.into()), tileset)
            }
            CelContent::LinkedCel { .. } => Err(damaged("a linked cel")),
            _ => Err(Fault::Unsupported(format!("a new kind of cel in `{}`", shown(layer.name)))),
        }
    }

    fn tilemap(
        &mut self,
        tiles: &[u8],
        (columns, rows): (usize, usize),
        tileset: &TilesetChunk,
    ) -> Result<Bitmap<'a>, Fault> {
        const ID: u32 = 0x1fff_ffff;
        const FLIPS_X: u32 = 1 << 31;
        const FLIPS_Y: u32 = 1 << 30;
        const FLIPS_DIAGONALLY: u32 = 1 << 29;

        let (tile_width, tile_height) = (usize::from(tileset.width), usize::from(tileset.height));
        let (width, each) = (columns * tile_width, self.bytes_each()?);
        let length = self.count(width as u64, (rows * tile_height) as u64)? * each;
        let clear = if each == 1 { self.document.header.transparent_index } else { 0 };
        let mut bytes = vec![clear; length];

        let pixels = self.tiles_of(tileset)?;
        let is_first_empty = tileset.flags.contains(TilesetFlags::TILE_0_EMPTY);
        for (position, tile) in tiles.as_chunks().0.iter().enumerate() {
            let tile = u32::from_le_bytes(*tile);
            let id = tile & ID;
            if id >= tileset.number_of_tiles || id == 0 && is_first_empty {
                continue;
            }

            let (left, top) = (position % columns * tile_width, position / columns * tile_height);
            for (x, y) in (0..tile_height).flat_map(|y| (0..tile_width).map(move |x| (x, y))) {
                let mut u = if tile & FLIPS_X == 0 { x } else { tile_width - 1 - x };
                let mut v = if tile & FLIPS_Y == 0 { y } else { tile_height - 1 - y };
                if tile & FLIPS_DIAGONALLY != 0 {
                    (u, v) = (v, u);
                }
                if u < tile_width && v < tile_height {
                    let from = ((id as usize * tile_height + v) * tile_width + u) * each;
                    let to = ((top + y) * width + left + x) * each;
                    bytes[to..to + each].copy_from_slice(&pixels[from..from + each]);
                }
            }
        }
        Ok(Bitmap { width, bytes: bytes.into() })
    }

    /// One below the other.
    fn tiles_of(&mut self, tileset: &TilesetChunk) -> Result<&[u8], Fault> {
        let Some(packed) = &tileset.tiles else {
            let name = shown(tileset.name);
            return Err(Fault::Unsupported(format!("a tileset in another file (`{name}`)")));
        };

        let mut length = 0;
        if !self.tiles.contains_key(&tileset.id) {
            let height = u64::from(tileset.height) * u64::from(tileset.number_of_tiles);
            length = self.count(tileset.width.into(), height)? * self.bytes_each()?;
        }
        Ok(match self.tiles.entry(tileset.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(inflate(packed.data, length)?),
        })
    }
}

/// Reads to the stream's end, so that its checksum is compared.
fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(packed).take(length as u64 + 1).read_to_end(&mut bytes);
    if read.is_err() || bytes.len() < length {
        return Err(damaged("a cel"));
    }

    bytes.truncate(length);
    Ok(bytes)
}
