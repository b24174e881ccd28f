//! The frames of a picture file of any kind, one at a time, and how they are played.

#[cfg(feature = "aseprite")]
mod aseprite;
mod pixels;
mod sheet;

use std::io::{BufRead, Cursor, Seek};

use image::{DynamicImage, ImageError};
use modpacker_core::schema::Sheet;
use modpacker_core::{Format, Slice, Tag};
use modpacker_format::Direction;
use serde::{Deserialize, Serialize};

pub(crate) use self::pixels::Pixels;
use crate::images;

/// Of one file.
const MAX_FRAMES: usize = 16_384;
/// Of all the frames of one file.
const MAX_PIXELS: u64 = 1 << 28;

/// Takes each frame, with its slices.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Pixels, Vec<Slice>);

/// What a file says besides its pixels.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SpriteInfo {
    /// In milliseconds, for each frame. Empty for a still picture.
    pub durations: Vec<u32>,
    /// The first is that of the whole file. Empty for a still picture.
    pub tags: Vec<Tag>,
    /// What a page cannot keep, such as "its gamma".
    pub losses: Vec<String>,
}

/// Why a file gives no frames. Each text finishes a sentence about "it".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Fault {
    Broken(String),
    /// What it has, that we cannot read.
    Unsupported(String),
    /// The feature that this build lacks.
    LacksFeature(String),
    OverLimit(String),
    /// The game file's grid or tags do not suit it.
    BadSheet(String),
}

impl SpriteInfo {
    fn animated(durations: Vec<u32>, repeat: u32) -> Self {
        let frames = 0..durations.len();
        let whole = Tag { name: None, frames, direction: Direction::Forward, repeat };
        Self { durations, tags: vec![whole], losses: Vec::new() }
    }
}

/// `size` is that of the picture, and `sheet` what the game file says of its cells.
pub(crate) fn read(
    file: &[u8],
    (format, size): (Format, (u32, u32)),
    sheet: Option<&Sheet>,
    each: Sink,
) -> Result<SpriteInfo, Fault> {
    match (sheet, format) {
        (Some(sheet), _) => sheet::cut(sheet, |each| read(file, (format, size), None, each), each),
        #[cfg(feature = "aseprite")]
        (None, Format::Aseprite) => aseprite::read(file, each),
        (None, Format::Dds | Format::Ktx2) => {
            Err(Fault::Unsupported(format!("the {} format", format.name())))
        }
        (None, _) if lacks_feature(format) => {
            Err(Fault::LacksFeature(format.name().to_lowercase()))
        }
        (None, _) => match read_animation(file, format, size, each)? {
            Some(details) => Ok(details),
            None => read_still(file, format, each),
        },
    }
}

pub(crate) fn first_frame(file: &[u8], picture: (Format, (u32, u32))) -> Option<DynamicImage> {
    if picture.0 != Format::Aseprite {
        return images::decode(file, picture.0);
    }

    let mut first = None;
    read(file, picture, None, &mut |pixels, _| _ = first.get_or_insert(pixels)).ok()?;
    images::decode(&first?.png(), Format::Png)
}

fn lacks_feature(format: Format) -> bool {
    let optional = [
        (Format::Aseprite, cfg!(feature = "aseprite")),
        (Format::Qoi, cfg!(feature = "qoi")),
        (Format::WebP, cfg!(feature = "webp")),
    ];
    optional.contains(&(format, false))
}

fn read_still(file: &[u8], format: Format, each: Sink) -> Result<SpriteInfo, Fault> {
    let (picture, profile) = images::upright(file, format)?;
    each(Pixels::from(picture), Vec::new());

    let header = png_header(Cursor::new(file));
    let mut losses = colour_losses(header.as_ref(), profile.as_deref());
    if header.is_some_and(|header| header.is_animated()) {
        losses.push("its animation, which has 16 bits a channel".into());
    }
    Ok(SpriteInfo { losses, ..SpriteInfo::default() })
}

/// `None` for a file of another format.
pub(crate) fn png_header(input: impl BufRead + Seek) -> Option<png::Info<'static>> {
    Some(png::Decoder::new(input).read_info().ok()?.info().clone())
}

/// `None` for a kind of file that has just one picture.
fn read_animation(
    file: &[u8],
    format: Format,
    size: (u32, u32),
    each: Sink,
) -> Result<Option<SpriteInfo>, Fault> {
    /// Browsers show a frame for this long if it asks for no time, and files count on that.
    const USUAL_DURATION: u32 = 100;

    let mut input = Cursor::new(file);
    let Some((frames, plays)) = images::animation(&mut input, format)? else { return Ok(None) };

    let mut durations = Vec::new();
    for frame in frames {
        check_limits(durations.len() + 1, size)?;
        let frame = frame?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let duration = (f64::from(numerator) / f64::from(denominator)).round() as u32;
        durations.push(if duration == 0 { USUAL_DURATION } else { duration });
        each(Pixels::from(DynamicImage::from(frame.into_buffer())), Vec::new());
    }

    let details = match durations.len() {
        0 => return Err(Fault::Broken("it has no frames".into())),
        1 => SpriteInfo::default(),
        _ => SpriteInfo::animated(durations, plays),
    };
    let losses = colour_losses(png_header(Cursor::new(file)).as_ref(), None);
    Ok(Some(SpriteInfo { losses, ..details }))
}

fn check_limits(frames: usize, (width, height): (u32, u32)) -> Result<(), Fault> {
    if frames > MAX_FRAMES {
        return Err(Fault::OverLimit(format!("{MAX_FRAMES} frames")));
    }
    if frames as u64 * u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Fault::OverLimit(format!("{MAX_PIXELS} pixels in all its frames")));
    }
    Ok(())
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(what) => {
                Self::Unsupported(format!("a rare variant of its format ({what})"))
            }
            ImageError::Limits(_) => Self::OverLimit("512 MB of pixels".into()),
            _ => Self::Broken("its pixels cannot be decoded".into()),
        }
    }
}

/// What a file says of its colours, which a page cannot keep.
fn colour_losses(png: Option<&png::Info>, profile: Option<&[u8]>) -> Vec<String> {
    const USUAL_GAMMA: std::ops::RangeInclusive<u32> = 45_000..=46_000;

    let profile = profile.or(png.and_then(|info| info.icc_profile.as_deref()));
    let gamma = png.and_then(|info| info.gama_chunk);
    if profile.is_some_and(|profile| !is_srgb(profile)) {
        vec!["its colour profile".into()]
    } else if gamma.is_some_and(|gamma| !USUAL_GAMMA.contains(&gamma.into_scaled())) {
        vec!["its gamma".into()]
    } else {
        Vec::new()
    }
}

fn is_srgb(profile: &[u8]) -> bool {
    [&b"sRGB"[..], b"s\0R\0G\0B"].iter().any(|name| memchr::memmem::find(profile, name).is_some())
}
