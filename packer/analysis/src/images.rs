//! Decoding and encoding whole pictures. The `image` crate compiles all its codecs again for each
//! type of reader and each crate that calls it, which takes seconds. So all calls go through here.

use std::io::{BufRead, Cursor, Seek};

use image::{DynamicImage, ImageFormat, ImageReader, ImageResult, RgbaImage};

pub(crate) trait Input: BufRead + Seek + Send + Sync {}

impl<T: BufRead + Seek + Send + Sync> Input for T {}

pub(crate) fn read(input: &mut dyn Input, format: ImageFormat) -> ImageResult<DynamicImage> {
    ImageReader::with_format(input, format).decode()
}

pub fn decode(file: &[u8]) -> Option<DynamicImage> {
    read(&mut Cursor::new(file), image::guess_format(file).ok()?).ok()
}

pub fn to_png(picture: &RgbaImage) -> Option<Vec<u8>> {
    let mut png = Vec::new();
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut png)).ok()?;
    Some(png)
}
