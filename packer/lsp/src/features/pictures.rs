//! A picture in a hover.

use base64::prelude::{BASE64_STANDARD, Engine};
use modpacker_analysis::{Picture, images};

use super::Query;
use super::markdown::escaped;

const THUMBNAIL: u32 = 128;
/// A larger picture would take too long to decode.
const MAX_PIXELS: u64 = 2 << 20;

/// A paragraph with the picture, for an editor that takes Markdown.
pub(super) fn image(picture: Picture, query: &Query) -> String {
    if !query.support.markdown_in_hover {
        return String::new();
    }

    let inline = if query.support.draws_pictures { thumbnail(picture) } else { None };
    let source = match inline {
        Some(png) => format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)),
        // The page of an atlas is only in memory.
        None if !picture.file.source.is_file() => return String::new(),
        None => query
            .view
            .uri(picture.file.id)
            .0
            .replace('(', "%28")
            .replace(')', "%29")
            .replace(' ', "%20"),
    };
    format!("\n\n![{}]({source})", escaped(&picture.file.path))
}

fn thumbnail(Picture { file, corner, width, height }: Picture) -> Option<Vec<u8>> {
    let (whole_width, whole_height) = file.facts.content.size()?;
    if u64::from(whole_width) * u64::from(whole_height) > MAX_PIXELS {
        return None;
    }
    let mut image = file.first_frame()?;
    if let Some((x, y)) = corner {
        image = image.crop_imm(x, y, width, height);
    }
    if width.max(height) > THUMBNAIL {
        image = image.thumbnail(THUMBNAIL, THUMBNAIL);
    }
    images::to_png(&image.into_rgba8())
}
