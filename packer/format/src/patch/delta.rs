//! One content as zstd frames that refer to another. Memory holds a window of each, whatever their sizes.

use std::io::{self, Read, Seek, Write};

use zstd_safe::DCtx;

use super::layout::{Delta, MARGIN, WINDOW};
use crate::hash::HashingWriter;
use crate::pack::read_at;
use crate::stream::{cause, damaged};
use crate::{Error, Hash};

/// The stretch of the old content that a piece may refer to.
struct Window<R> {
    old: R,
    bytes: Vec<u8>,
    start: u64,
}

impl<R: Read> Window<R> {
    fn new(old: R) -> Self {
        Self { old, bytes: Vec::new(), start: 0 }
    }

    /// Pieces must be asked for in order.
    fn around(&mut self, piece: u64) -> io::Result<&[u8]> {
        let start = (piece * WINDOW).saturating_sub(MARGIN);
        self.bytes.drain(..self.bytes.len().min((start - self.start) as usize));
        self.start = start;
        let missing = (piece + 1) * WINDOW + MARGIN - start - self.bytes.len() as u64;
        self.old.by_ref().take(missing).read_to_end(&mut self.bytes)?;
        Ok(&self.bytes)
    }
}

impl Delta {
    /// Whether its pieces are as many as its size needs, and end before `end`.
    pub(super) fn is_sound(&self, end: u64) -> bool {
        let Self(size, start, pieces) = self;
        let stored: u64 = pieces.iter().map(|length| u64::from(*length)).sum();
        size.div_ceil(WINDOW) == pieces.len() as u64
            && start.checked_add(stored).is_some_and(|last| last <= end)
            && pieces.iter().all(|length| u64::from(*length) <= 2 * WINDOW)
    }

    /// Writes the content that it makes of `old`, which must have the hash `wanted`.
    pub(super) fn apply(
        &self,
        patch: &mut (impl Read + Seek),
        old: impl Read,
        out: impl Write,
        (wanted, what): (Hash, &str),
    ) -> Result<(), Error> {
        let (Self(size, start, pieces), mut window) = (self, Window::new(old));
        let (mut out, mut position) = (HashingWriter::new(out), *start);
        for (piece, &length) in (0..).zip(pieces) {
            let frame = read_at(patch, position, length.into())?;
            let mut content = vec![0; (size - piece * WINDOW).min(WINDOW) as usize];
            let mut context = DCtx::create();
            let prefixed = context.ref_prefix(window.around(piece).map_err(cause)?);
            if prefixed.and_then(|_| context.decompress(&mut content[..], &frame))
                != Ok(content.len())
            {
                return Err(damaged(what));
            }
            out.write_all(&content)?;
            position += u64::from(length);
        }
        if out.finish().1 == wanted { Ok(()) } else { Err(damaged(what)) }
    }

    /// Appends the pieces that make `new` of `old` to `out`, which is `start` bytes long. Also gives
    /// the hash of `new`.
    #[cfg(feature = "internal")]
    pub(super) fn write(
        old: impl Read,
        mut new: impl Read,
        out: &mut impl Write,
        start: u64,
    ) -> Result<(Self, Hash), Error> {
        use zstd_safe::{CCtx, CParameter};
        /// Up to this size, the slowest search takes no time to speak of.
        const SMALL: usize = 1 << 20;
        let (mut window, mut hasher, mut pieces) =
            (Window::new(old), blake3::Hasher::new(), Vec::new());
        loop {
            let mut content = Vec::new();
            if new.by_ref().take(WINDOW).read_to_end(&mut content).map_err(cause)? == 0 {
                return Ok((Self(hasher.count(), start, pieces), Hash::so_far(&hasher)));
            }
            hasher.update(&content);
            let prefix = window.around(pieces.len() as u64).map_err(cause)?;
            let reach = prefix.len() + content.len();
            let parameters = [
                CParameter::CompressionLevel(if reach <= SMALL { 19 } else { 7 }),
                CParameter::WindowLog((reach.ilog2() + 1).max(10)),
                CParameter::EnableLongDistanceMatching(reach > SMALL),
            ];
            let (mut context, mut frame) =
                (CCtx::create(), Vec::with_capacity(zstd_safe::compress_bound(content.len())));
            let set = parameters.into_iter().try_for_each(|it| context.set_parameter(it).map(drop));
            set.and_then(|()| context.ref_prefix(prefix))
                .and_then(|_| context.compress2(&mut frame, &content))
                .map_err(|code| io::Error::other(zstd_safe::get_error_name(code)))?;
            out.write_all(&frame)?;
            pieces.push(frame.len() as u32);
        }
    }
}
