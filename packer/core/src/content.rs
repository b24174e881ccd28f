//! What a file turned out to hold. The pipeline finds it out; the games ask.

use serde::{Deserialize, Serialize};

use crate::has_extension;
use crate::schema::Media;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Empty,
    Text,
    /// None of the others. In `--base` and in dependencies, every file that is not text.
    Binary,
    Picture {
        format: Format,
        width: u32,
        height: u32,
        alpha: Alpha,
    },
    /// MIDI has no `length_ms`. `extra_streams` names what an Ogg file holds besides its audio.
    Audio {
        format: Format,
        codec: String,
        length_ms: Option<u64>,
        extra_streams: Vec<String>,
    },
    /// A format that we recognise and do not look into.
    Foreign(Format),
    /// A variant of a format that we cannot judge.
    Unchecked(Format),
    /// `reason` finishes the sentence "it is a broken PNG file: …".
    Broken {
        format: Format,
        reason: String,
    },
    /// A picture that is too large to decode. `limit` words the limit.
    Oversized {
        limit: String,
    },
}

/// How much of a picture is transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alpha {
    Opaque,
    Clear,
    /// Some of it, as far as we know.
    Mixed,
}

impl Content {
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Picture { format, .. }
            | Self::Audio { format, .. }
            | Self::Foreign(format)
            | Self::Unchecked(format)
            | Self::Broken { format, .. } => Some(*format),
            _ => None,
        }
    }

    /// The width and height of a whole picture.
    pub fn size(&self) -> Option<(u32, u32)> {
        if let Self::Picture { width, height, .. } = self { Some((*width, *height)) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Png,
    Jpeg,
    Bmp,
    Gif,
    WebP,
    Tga,
    Qoi,
    Dds,
    Ktx2,
    Aseprite,
    Ogg,
    Wav,
    Mp3,
    Midi,
    Flac,
    Mp4,
}

const FORMATS: [(Format, &str, Media, &[&str]); 16] = [
    (Format::Png, "PNG", Media::Picture, &["png"]),
    (Format::Jpeg, "JPEG", Media::Picture, &["jpg", "jpeg"]),
    (Format::Bmp, "BMP", Media::Picture, &["bmp"]),
    (Format::Gif, "GIF", Media::Picture, &["gif"]),
    (Format::WebP, "WebP", Media::Picture, &["webp"]),
    (Format::Tga, "TGA", Media::Picture, &["tga"]),
    (Format::Qoi, "QOI", Media::Picture, &["qoi"]),
    (Format::Dds, "DDS", Media::Picture, &["dds"]),
    (Format::Ktx2, "KTX2", Media::Picture, &["ktx2"]),
    (Format::Aseprite, "Aseprite", Media::Picture, &["aseprite", "ase"]),
    (Format::Ogg, "Ogg", Media::Audio, &["ogg", "oga", "opus"]),
    (Format::Wav, "WAV", Media::Audio, &["wav"]),
    (Format::Mp3, "MP3", Media::Audio, &["mp3"]),
    (Format::Midi, "MIDI", Media::Audio, &["mid", "midi", "rmi"]),
    (Format::Flac, "FLAC", Media::Audio, &["flac"]),
    (Format::Mp4, "MP4", Media::Audio, &["m4a"]),
];

impl Format {
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    pub fn media(self) -> Media {
        FORMATS[self as usize].2
    }

    /// Whether it is one of the picture formats that old programs and browsers all read.
    pub fn is_common_picture(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Bmp | Self::Gif)
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        FORMATS[self as usize].3[0]
    }

    /// The format that the extension of `path` promises.
    pub fn promised_by(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let known = |known: &&str| known.eq_ignore_ascii_case(extension);
        FORMATS.iter().find(|format| format.3.iter().any(known)).map(|format| format.0)
    }
}

/// Whether its name says that it is a picture, in a format that engines read and we do not.
pub fn is_rare_picture(path: &str) -> bool {
    has_extension(path, "avif basis exr hdr ico ktx pcx svg tif tiff")
}
