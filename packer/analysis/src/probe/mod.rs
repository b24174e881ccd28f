//! Finds out what a file really holds, whatever its name says. Each probe reads a stream, so the
//! size of a file costs no memory.

mod alpha;
mod id3;
mod input;
mod loops;
mod midi;
mod mp3;
mod ogg;
mod picture;
mod png;
mod texture;
mod wav;

use std::io;

use modpacker_core::{Content, Format, is_text};

pub(crate) use self::input::Input;
pub(crate) use self::loops::loop_ms;

/// `decode` asks for a full decode of the pictures whose structure would otherwise do. `promised` is
/// the format of its name, which counts only for one that has no signature.
pub(crate) fn probe(
    mut input: impl Input,
    size: u64,
    promised: Option<Format>,
    decode: bool,
) -> io::Result<Content> {
    let head = input.fill_buf()?;
    if promised == Some(Format::Tga) && texture::may_be_tga(head) {
        return or_broken(Format::Tga, picture::probe(Format::Tga, &mut input, size, decode));
    }

    let padding = head.iter().take_while(|byte| **byte == 0).count();
    if padding > 0 && recognise(&head[padding..]) == Some(Format::Mp3) && recognise(head).is_none()
    {
        // Any binary file may start like this, so it is an MP3 only if it has frames.
        return Ok(match mp3::probe(&mut input, padding as u64) {
            Ok(audio @ Content::Audio { .. }) => audio,
            _ => Content::Binary,
        });
    }
    if matches!(head.get(..4), Some(b"RF64" | b"BW64" | b"RIFX"))
        && head.get(8..12) == Some(b"WAVE")
    {
        return Ok(Content::Unchecked(Format::Wav));
    }

    let Some(format) = recognise(head) else {
        return Ok(match head {
            [] => Content::Empty,
            head if is_text(head) => Content::Text,
            _ => Content::Binary,
        });
    };
    let probed = match format {
        Format::Ogg => ogg::probe(&mut input),
        Format::Wav => wav::probe(&mut input, size),
        Format::Mp3 => mp3::probe(&mut input, 0),
        Format::Midi => midi::probe(&mut input, size),
        Format::Flac | Format::Mp4 => Ok(Content::Foreign(format)),
        _ => picture::probe(format, &mut input, size, decode),
    };
    or_broken(format, probed)
}

/// Whether a file that starts with `head` is a script, or a program for Linux or macOS.
pub(crate) fn is_program(head: &[u8]) -> bool {
    match head {
        // Rust and RON start with `#![`.
        [b'#', b'!', rest @ ..] => rest.trim_ascii_start().starts_with(b"/"),
        [0x7f, b'E', b'L', b'F', ..] => true,
        [0xfe, 0xed, 0xfa, 0xce | 0xcf, ..] | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => true,
        // Mach-O for several processors has their number where a Java class has its version.
        [0xca, 0xfe, 0xba, 0xbe | 0xbf, 0, 0, 0, 1..45, ..] => true,
        _ => false,
    }
}

/// Only a fault of the disk stays an error.
fn or_broken(format: Format, probed: io::Result<Content>) -> io::Result<Content> {
    probed.or_else(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Ok(Content::Broken { format, reason: "it is cut short".into() })
        }
        _ if error.raw_os_error().is_some() => Err(error),
        _ => Ok(Content::Broken { format, reason: error.to_string() }),
    })
}

fn recognise(head: &[u8]) -> Option<Format> {
    let at = |offset: usize, magic: &[u8]| {
        head.get(offset..).is_some_and(|rest| rest.starts_with(magic))
    };
    Some(match head {
        [0x89, b'P', b'N', b'G', ..] => Format::Png,
        [0xff, 0xd8, 0xff, ..] => Format::Jpeg,
        // The length of the second header tells a bitmap from text that starts with these letters.
        [b'B', b'M', ..] if at(15, &[0, 0, 0]) => Format::Bmp,
        _ if at(0, b"GIF87a") || at(0, b"GIF89a") => Format::Gif,
        _ if at(0, b"RIFF") && at(8, b"WEBP") => Format::WebP,
        _ if at(0, b"qoif\0") => Format::Qoi,
        _ if at(0, b"DDS |\0\0\0") => Format::Dds,
        _ if at(0, b"\xabKTX 20\xbb") => Format::Ktx2,
        _ if at(4, b"\xe0\xa5") && matches!(head.get(12..14), Some([8 | 16 | 32, 0])) => {
            Format::Aseprite
        }
        _ if at(0, b"RIFF") && at(8, b"WAVE") => Format::Wav,
        _ if at(0, b"MThd\0") || at(0, b"RIFF") && at(8, b"RMID") => Format::Midi,
        _ if at(0, b"OggS\0") => Format::Ogg,
        _ if at(0, b"fLaC") => Format::Flac,
        _ if at(4, b"ftypM4A") => Format::Mp4,
        [b'I', b'D', b'3', 2..=4, ..] => Format::Mp3,
        // A frame of layer 3, which a UTF-16 byte-order mark is not.
        [0xff, second, ..] if second & 0xe6 == 0xe2 => Format::Mp3,
        _ => return None,
    })
}
