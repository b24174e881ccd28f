//! Decoding and encoding whole pictures. The `image` crate compiles all its codecs again for each
//! type of reader and each crate that calls it, which takes seconds. So all calls go through here.

use std::io::{BufRead, Cursor, Seek};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::error::{ImageFormatHint, UnsupportedError};
use image::metadata::{LoopCount, Orientation};
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, RgbaImage,
};
use modpacker_core::Format;

pub(crate) trait Input: BufRead + Seek + Send + Sync {}

impl<T: BufRead + Seek + Send + Sync> Input for T {}

fn reader(input: &mut dyn Input, format: Format) -> ImageResult<ImageReader<&mut dyn Input>> {
    let unknown = || ImageError::Unsupported(UnsupportedError::from(ImageFormatHint::Unknown));
    let format = ImageFormat::from_extension(format.extension()).ok_or_else(unknown)?;
    Ok(ImageReader::with_format(input, format))
}

pub(crate) fn read(input: &mut dyn Input, format: Format) -> ImageResult<DynamicImage> {
    reader(input, format)?.decode()
}

/// Its pixels as they are stored.
pub fn decode(file: &[u8], format: Format) -> Option<DynamicImage> {
    read(&mut Cursor::new(file), format).ok()
}

/// The picture turned as its EXIF data says, and its colour profile.
pub(crate) fn upright(file: &[u8], format: Format) -> ImageResult<(DynamicImage, Option<Vec<u8>>)> {
    let mut input = Cursor::new(file);
    let mut decoder = reader(&mut input, format)?.into_decoder()?;
    Limits::default().reserve(decoder.total_bytes())?;

    // Viewers pass over damaged metadata too.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = decoder.icc_profile().unwrap_or(None);

    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok((picture, profile))
}

/// The frames of a file that can have several, and how often they are played. 0 is for ever.
pub(crate) fn animation(
    input: &mut dyn Input,
    format: Format,
) -> ImageResult<Option<(Frames<'_>, u32)>> {
    fn with_plays<'a>(decoder: impl AnimationDecoder<'a>) -> Option<(Frames<'a>, u32)> {
        let plays = match decoder.loop_count() {
            LoopCount::Infinite => 0,
            LoopCount::Finite(plays) => plays.get(),
        };
        Some((decoder.into_frames(), plays))
    }

    Ok(match format {
        Format::Gif => {
            let plays = plays_of_gif(input);
            input.rewind()?;
            Some((GifDecoder::new(input)?.into_frames(), plays))
        }
        Format::Png => {
            let decoder = PngDecoder::new(input)?;
            // `image` cannot lay frames of 16 bits a channel on one another.
            let colours = decoder.color_type();
            let is_deep = colours.bytes_per_pixel() > colours.channel_count();
            if decoder.is_apng()? && !is_deep { with_plays(decoder.apng()?) } else { None }
        }
        #[cfg(feature = "webp")]
        Format::WebP => {
            let decoder = image::codecs::webp::WebPDecoder::new(input)?;
            if decoder.has_animation() { with_plays(decoder) } else { None }
        }
        _ => None,
    })
}

/// A GIF counts the plays after the first, and `image` takes one without a count for endless.
fn plays_of_gif(input: &mut dyn Input) -> u32 {
    match gif::Decoder::new(input).map(|decoder| decoder.repeat()) {
        Ok(gif::Repeat::Finite(again)) => u32::from(again) + 1,
        _ => 0,
    }
}

pub fn to_png(picture: &RgbaImage) -> Option<Vec<u8>> {
    let mut png = Vec::new();
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut png)).ok()?;
    Some(png)
}
