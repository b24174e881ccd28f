//! Lays the visible layers of a frame on one another.

use std::collections::BTreeSet;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use modpacker_core::shown;

use super::blend::{Blending, CLEAR, Colour, blend, multiply};
use super::cels::{Bitmap, Unpacker};
use super::document::{Document, Frame, damaged};
use crate::sprite::Fault;

/// Of a layer. The crate has wrong values for some.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// Of the header.
const HAS_LAYER_OPACITY: u32 = 1;
const COMPOSES_GROUPS: u32 = 2;

/// Of groups within one another, where each has a picture of its own.
const MAX_DEPTH: usize = 16;

pub(super) struct Renderer<'a> {
    document: &'a Document<'a>,
    unpacker: Unpacker<'a>,
    /// For each layer, whether it and all its groups are visible.
    is_shown: Vec<bool>,
    /// For each layer, the group that it is drawn into. `None` for the frame itself.
    targets: Vec<Option<usize>>,
    palette: [Colour; 256],
}

impl<'a> Renderer<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        let composes_groups = document.header.flags & COMPOSES_GROUPS != 0;
        let (mut is_shown, mut targets) = (Vec::<bool>::new(), Vec::new());

        let mut groups = Vec::<usize>::new();
        for (position, layer) in document.layers.iter().enumerate() {
            groups.truncate(layer.child_level.into());
            let group = groups.last().copied();
            let is_visible = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
            is_shown.push(is_visible && group.is_none_or(|group| is_shown[group]));
            targets.push(if composes_groups { group } else { None });

            if layer.layer_type == LayerType::Group {
                groups.push(position);
            }
        }
        Self {
            document,
            unpacker: Unpacker::new(document),
            is_shown,
            targets,
            palette: [CLEAR; 256],
        }
    }

    /// Frames must be asked for in order, since each may change the palette.
    pub(super) fn frame(&mut self, number: usize) -> Result<Vec<Colour>, Fault> {
        let frame = &self.document.frames[number];
        for (index, colour) in &frame.colours {
            if let Some(entry) = self.palette.get_mut(*index) {
                *entry = *colour;
            }
        }
        if frame.cels.keys().any(|layer| *layer >= self.is_shown.len()) {
            return Err(damaged("a cel"));
        }

        // Each after the group that it is drawn into, and its place in the order there.
        let mut plan = BTreeSet::new();
        for (&layer, cel) in frame.cels.iter().filter(|(layer, _)| self.is_shown[**layer]) {
            let shift = i64::from(cel.z_index);
            plan.insert((self.targets[layer], layer as i64 + shift, shift, layer));
            for group in std::iter::successors(self.targets[layer], |group| self.targets[*group]) {
                if !plan.insert((self.targets[group], group as i64, 0, group)) {
                    break;
                }
            }
        }
        self.compose(None, &Vec::from_iter(plan), frame)
    }

    /// Draws the layers that `plan` has for `group`.
    fn compose(
        &mut self,
        group: Option<usize>,
        plan: &[(Option<usize>, i64, i64, usize)],
        frame: &'a Frame<'a>,
    ) -> Result<Vec<Colour>, Fault> {
        let (width, height) = self.document.size();
        // An export has the transparent index where nothing is drawn.
        let [red, green, blue, _] =
            self.palette[usize::from(self.document.header.transparent_index)];
        let empty = if self.unpacker.bytes_each()? == 1 { [red, green, blue, 0] } else { CLEAR };
        let mut canvas = vec![empty; self.unpacker.count(width.into(), height.into())?];

        let from_here = &plan[plan.partition_point(|step| step.0 < group)..];
        let steps = from_here.iter().take_while(|step| step.0 == group);
        let mut layers = Vec::from_iter(steps.map(|step| step.3));
        layers.sort_by_key(|layer| !is_background(&self.document.layers[*layer]));

        for position in layers {
            let layer = &self.document.layers[position];
            let mode = self.blend_mode(layer)?;
            let has_opacity = self.document.header.flags & HAS_LAYER_OPACITY != 0;
            let opacity = if has_opacity && !is_background(layer) { layer.opacity } else { 255 };
            let blending = Blending { mode, opacity, is_old: self.document.is_old() };

            if layer.layer_type != LayerType::Group {
                let cel = self.unlinked(&frame.cels[&position])?;
                let bitmap = self.unpacker.cel(&cel.content, layer)?;
                let opacity = multiply(opacity.into(), cel.opacity.into()) as u8;
                self.draw(
                    &mut canvas,
                    &bitmap,
                    cel,
                    is_background(layer),
                    Blending { opacity, ..blending },
                )?;
            } else if self.document.header.flags & COMPOSES_GROUPS == 0 {
                return Err(damaged("a cel"));
            } else if self.depth(position) >= MAX_DEPTH {
                return Err(Fault::OverLimit(format!("{MAX_DEPTH} groups within one another")));
            } else {
                for (below, above) in
                    canvas.iter_mut().zip(self.compose(Some(position), plan, frame)?)
                {
                    *below = blend(*below, above, blending);
                }
            }
        }
        Ok(canvas)
    }

    fn depth(&self, layer: usize) -> usize {
        std::iter::successors(self.targets[layer], |group| self.targets[*group]).count()
    }

    fn blend_mode(&self, layer: &LayerChunk) -> Result<BlendMode, Fault> {
        use BlendMode::{Color, Hue, Luminosity, Normal, Saturation, Unknown};
        let is_grey = self.unpacker.bytes_each()? == 2;
        match layer.blend_mode {
            Unknown(_) => {
                Err(Fault::Unsupported(format!("a new blend mode in `{}`", shown(layer.name))))
            }
            Hue | Saturation | Color | Luminosity if is_grey => Ok(Normal),
            _ if is_background(layer) => Ok(Normal),
            mode => Ok(mode),
        }
    }

    /// The cel that has the pixels, the position and the opacity of this one.
    fn unlinked(&self, cel: &'a CelChunk<'a>) -> Result<&'a CelChunk<'a>, Fault> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
        let frame = self.document.frames.get(usize::from(frame_position));
        let linked = frame.and_then(|frame| frame.cels.get(&cel.layer_index.into()));
        linked.ok_or_else(|| damaged("a linked cel"))
    }

    fn draw(
        &self,
        canvas: &mut [Colour],
        bitmap: &Bitmap,
        cel: &CelChunk,
        is_background: bool,
        blending: Blending,
    ) -> Result<(), Fault> {
        let (each, header) = (self.unpacker.bytes_each()?, &self.document.header);
        let colour = |pixel: &[u8]| match *pixel {
            [index] if index == header.transparent_index && !is_background => CLEAR,
            [index] => self.palette[usize::from(index)],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
        };
        if bitmap.width == 0 {
            return Ok(());
        }

        // How much of the canvas stands before the cel, and how much of the cel before the canvas.
        let offsets =
            |start: i16| (start.max(0) as usize, usize::from(start.min(0).unsigned_abs()));
        let ((left, cut_left), (top, cut_top)) = (offsets(cel.x), offsets(cel.y));
        let rows = bitmap.bytes.chunks_exact(bitmap.width * each).skip(cut_top);
        for (line, row) in canvas.chunks_exact_mut(header.width.into()).skip(top).zip(rows) {
            let pixels = row.chunks_exact(each).skip(cut_left);
            for (below, pixel) in line.iter_mut().skip(left).zip(pixels) {
                *below = blend(*below, colour(pixel), blending);
            }
        }
        Ok(())
    }
}

fn is_background(layer: &LayerChunk) -> bool {
    layer.flags.bits() & BACKGROUND != 0
}
