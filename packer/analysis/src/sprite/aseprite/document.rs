//! An Aseprite file's chunks, with no pixel unpacked yet. `aseprite-loader` parses each one. Its
//! walk over a whole file also takes the user data, where a damaged file can overflow the stack.

use std::collections::BTreeMap;

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::color_profile::{ColorProfile, parse_color_profile};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::{SliceChunk, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::errors::ParseResult;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{dword, word};

use super::blend::Colour;
use crate::sprite::{Fault, check_limits, is_srgb};

pub(super) struct Document<'a> {
    pub header: Header,
    /// From the bottom. A group stands before its layers.
    pub layers: Vec<LayerChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub slices: Vec<SliceChunk<'a>>,
    pub losses: Vec<String>,
    /// A file that has the newer kind of palette has the older only for old programs.
    has_new_palette: bool,
    has_old_palette: bool,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub duration: u32,
    /// By the position of their layer.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    /// The entries of the palette that change with this frame.
    pub colours: Vec<(usize, Colour)>,
}

pub(super) fn damaged(part: &str) -> Fault {
    Fault::Broken(format!("{part} is damaged"))
}

fn parsed<'a, T>(result: ParseResult<'a, T>, part: &str) -> Result<T, Fault> {
    result.map(|(_, value)| value).map_err(|_| damaged(part))
}

/// Takes a frame or a chunk off `rest`. Each starts with its length, and a word that tells its kind.
fn next_block<'a>(rest: &mut &'a [u8]) -> Result<(u16, &'a [u8]), Fault> {
    let length = parsed(dword(rest), "a frame")?;
    let block = rest.split_off(..length as usize).and_then(|block| block.get(4..));
    let (body, kind) =
        block.and_then(|block| word(block).ok()).ok_or_else(|| damaged("a frame"))?;
    Ok((kind, body))
}

impl<'a> Document<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Result<Self, Fault> {
        let (mut rest, header) = parse_header(file).map_err(|_| damaged("its header"))?;
        let mut document = Self {
            header,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            losses: Vec::new(),
            has_new_palette: false,
            has_old_palette: false,
        };
        if header.frames == 0 {
            return Err(Fault::Broken("it has no frames".into()));
        }
        check_limits(header.frames.into(), document.size())?;
        if header.pixel_width != header.pixel_height
            && header.pixel_width.min(header.pixel_height) > 0
        {
            document.losses.push("the shape of its pixels, which are not square".into());
        }

        for _ in 0..header.frames {
            let frame = document.frame(&mut rest)?;
            document.frames.push(frame);
        }
        Ok(document)
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.header.width.into(), self.header.height.into())
    }

    /// A file does not name the version that saved it, but since 1.3.5 none has both palettes.
    pub(super) fn is_old(&self) -> bool {
        self.has_new_palette && self.has_old_palette
    }

    fn frame(&mut self, rest: &mut &'a [u8]) -> Result<Frame<'a>, Fault> {
        const FRAME: u16 = 0xf1fa;
        let (FRAME, body) = next_block(rest)? else { return Err(damaged("a frame")) };
        let (head, mut chunks) = body.split_at_checked(10).ok_or_else(|| damaged("a frame"))?;

        #[allow(deprecated, reason = "the oldest files have one duration for all frames")]
        let duration = match parsed(word(&head[2..]), "a frame")? {
            0 => self.header.speed,
            own => own,
        };
        let count = match parsed(dword(&head[6..]), "a frame")? {
            0 => parsed(word(head), "a frame")?.into(),
            count => count,
        };

        let mut frame = Frame { duration: duration.into(), ..Frame::default() };
        for _ in 0..count {
            let (kind, body) = next_block(&mut chunks)?;
            self.chunk(kind, body, &mut frame)?;
        }
        Ok(frame)
    }

    fn chunk(&mut self, kind: u16, body: &'a [u8], frame: &mut Frame<'a>) -> Result<(), Fault> {
        match kind {
            0x0004 | 0x0011 => {
                self.has_old_palette = true;
                if !self.has_new_palette {
                    frame.colours.extend(old_palette(body, kind == 0x0011)?);
                }
            }
            0x2004 => self.layers.push(parsed(parse_layer_chunk(body), "a layer")?),
            0x2005 => {
                let cel = parsed(parse_cel_chunk(body), "a cel")?;
                frame.cels.insert(cel.layer_index.into(), cel);
            }
            0x2007 => {
                let chunk = parsed(parse_color_profile(body), "its colour profile")?;
                if matches!(chunk.profile, ColorProfile::EmbeddedICC(it) if !is_srgb(it)) {
                    self.losses.push("its colour profile".into());
                }
            }
            0x2018 => self.tags.extend(parsed(parse_tags_chunk(body), "a tag")?.tags),
            0x2019 => {
                self.has_new_palette = true;
                frame.colours.extend(palette(body)?);
            }
            0x2022 => {
                let mut slice = parsed(parse_slice_chunk(body), "a slice")?;
                slice.slice_keys.sort_by_key(|key| key.frame_number);
                self.slices.push(slice);
            }
            0x2023 => {
                let tileset = parsed(parse_tileset_chunk(body), "a tileset")?;
                self.tilesets.insert(tileset.id, tileset);
            }
            _ => {}
        }
        Ok(())
    }
}

/// The crate's own parser takes neither a part of a palette, nor one of more than 256 colours.
fn palette(body: &[u8]) -> Result<Vec<(usize, Colour)>, Fault> {
    let (head, mut rest) = body.split_at_checked(20).ok_or_else(|| damaged("its palette"))?;
    let first = parsed(dword(&head[4..]), "its palette")?;
    let last = parsed(dword(&head[8..]), "its palette")?;

    let mut colours = Vec::new();
    for index in first..=last.min(255) {
        let entry;
        (rest, entry) = parse_palette_entry(rest).map_err(|_| damaged("its palette"))?;
        let colour = entry.color;
        colours.push((index as usize, [colour.red, colour.green, colour.blue, colour.alpha]));
    }
    Ok(colours)
}

fn old_palette(body: &[u8], has_six_bits: bool) -> Result<Vec<(usize, Colour)>, Fault> {
    let full = |channel: u8| if has_six_bits { channel << 2 | channel >> 4 } else { channel };

    let (mut colours, mut index) = (Vec::new(), 0);
    for packet in parsed(parse_old_palette_chunk(body), "its palette")?.packets {
        index += usize::from(packet.entries_to_skip);
        for colour in packet.colors {
            colours.push((index, [full(colour.red), full(colour.green), full(colour.blue), 255]));
            index += 1;
        }
    }
    Ok(colours)
}
