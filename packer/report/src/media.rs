//! The pictures and sounds that pages show. Only what a probe has vouched for is copied, under a
//! name of our own, so no HTML or SVG from a mod can become part of the site.

use std::collections::HashMap;

use image::{ImageFormat, Rgba};
use modpacker_analysis::images;
use modpacker_analysis::{Analysis, Error, Shipped, Summary};
use modpacker_core::{Content, Format};
use modpacker_format::Hash;
use serde_json::{Value, json};

use crate::{Output, Outputs};

const FOLDER: &str = "media";
/// Ends the name of a bitmap whose top left colour has been made transparent.
const KEYED: &str = "-keyed.png";
/// Ends that of a picture in a format that no browser shows.
const CONVERTED: &str = "-converted.png";
const MAX_KEYED_PIXELS: u64 = 16 << 20;

pub(crate) struct Media<'a>(HashMap<&'a str, (String, &'a Shipped)>);

impl<'a> Media<'a> {
    /// The files that records use, the pages of atlases, and the Workshop preview.
    pub(crate) fn of(analysis: &'a Analysis) -> Self {
        let summary = &analysis.summary;
        let used = analysis.file_links().map(|(_, file)| analysis.file(file));
        let mut media = HashMap::new();
        let sheets =
            (0..analysis.records().len()).filter_map(|record| Some(analysis.picture(record)?.file));
        let pages = summary.sprites.frames.iter().filter_map(|frame| summary.file(&frame.page));
        for file in used.chain(sheets).chain(pages).chain(summary.file("steamicon.png")) {
            if !media.contains_key(file.path.as_str())
                && let Some(url) = url(file, summary)
            {
                media.insert(file.path.as_str(), (url, file));
            }
        }
        Self(media)
    }

    pub(crate) fn outputs(&self) -> Outputs {
        self.0
            .values()
            .map(|(url, file)| (url.clone(), Output::Media(Box::new((*file).clone()))))
            .collect()
    }

    pub(crate) fn url(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(|(url, _)| url.as_str())
    }

    /// `{url, width, height}`.
    pub(crate) fn picture(&self, path: &str) -> Option<Value> {
        let (url, file) = self.0.get(path)?;
        let (width, height) = file.facts.content.size()?;
        Some(json!({"url": url, "width": width, "height": height}))
    }
}

/// Its name in a site, if it is a picture or a sound.
pub fn url(file: &Shipped, summary: &Summary) -> Option<String> {
    let ending = match file.facts.content {
        Content::Picture { format: Format::Bmp, width, height, .. }
            if has_colour_key(&file.path, summary)
                && u64::from(width) * u64::from(height) <= MAX_KEYED_PIXELS =>
        {
            KEYED.into()
        }
        Content::Picture { format: Format::Dds | Format::Ktx2, .. } => return None,
        Content::Picture { format: Format::Tga | Format::Qoi | Format::Aseprite, .. } => {
            CONVERTED.into()
        }
        Content::Picture { format, .. } | Content::Audio { format, .. } => {
            format!(".{}", format.extension())
        }
        _ => return None,
    };
    Some(format!("{FOLDER}/{:.20}{ending}", file.facts.hash))
}

/// The name and the bytes of an older release's picture, made to look as today's would. `read` gives
/// a file of that release.
pub(crate) fn older_picture(
    path: &str,
    read: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
    summary: &Summary,
) -> Option<(String, Vec<u8>)> {
    let promised = Format::promised_by(path)?;
    let mut bytes = read(path)?;
    if matches!(promised, Format::Tga | Format::Qoi) {
        bytes = images::to_png(&images::decode(&bytes, promised)?.into_rgba8())?;
    } else if has_colour_key(path, summary) {
        bytes = keyed(&bytes).unwrap_or(bytes);
    }

    let format = image::guess_format(&bytes).ok().filter(|it| *it != ImageFormat::Dds)?;
    let extension = format.extensions_str().first()?;
    Some((format!("{FOLDER}/{:.20}.{extension}", Hash::of(&bytes)), bytes))
}

/// Whether the game shows a bitmap at `path` without its top left colour.
fn has_colour_key(path: &str, summary: &Summary) -> bool {
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    let mut keyed = summary.schema().into_iter().flat_map(|it| &it.settings.colour_key_folders);
    keyed.any(|keyed| keyed.eq_ignore_ascii_case(folder))
}

/// The bytes to write under `name`. A browser may still show a bitmap that we cannot decode.
pub fn for_the_browser(file: &Shipped, name: &str) -> Result<Vec<u8>, Error> {
    if name.ends_with(CONVERTED) {
        let png = file.first_frame().and_then(|picture| images::to_png(&picture.into_rgba8()));
        return Ok(png.unwrap_or_default());
    }

    let bytes = file.read()?;
    if name.ends_with(KEYED) { Ok(keyed(&bytes).unwrap_or(bytes)) } else { Ok(bytes) }
}

fn keyed(bitmap: &[u8]) -> Option<Vec<u8>> {
    let mut picture = images::decode(bitmap, Format::Bmp)?.into_rgba8();
    let key = *picture.get_pixel_checked(0, 0)?;
    picture.pixels_mut().filter(|pixel| **pixel == key).for_each(|pixel| *pixel = Rgba([0; 4]));
    images::to_png(&picture)
}
