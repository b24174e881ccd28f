//! What the probes read, and the small steps that they share.

use std::io;

use modpacker_core::{Content, Format};

pub(crate) use crate::images::Input;

pub(super) fn take<const N: usize>(input: &mut impl Input) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn le16(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(field(bytes, at))
}

pub(super) fn le32(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(field(bytes, at))
}

/// Zeros, where `bytes` is too short.
pub(super) fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
}

pub(super) fn broken<T>(reason: &str) -> io::Result<T> {
    Err(io::Error::other(reason))
}

pub(super) fn cut_short<T>() -> io::Result<T> {
    Err(io::ErrorKind::UnexpectedEof.into())
}

pub(super) fn audio(format: Format, codec: &str, length: Option<(u64, u32)>) -> Content {
    let length_ms =
        length.and_then(|(samples, rate)| samples.saturating_mul(1000).checked_div(rate.into()));
    Content::Audio { format, codec: codec.into(), length_ms, extra_streams: Vec::new() }
}
