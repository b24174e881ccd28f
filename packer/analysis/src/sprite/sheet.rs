//! A picture that is a grid of frames, row by row.

use modpacker_core::schema::Sheet;
use modpacker_core::shown;

use super::{Fault, Sink, SpriteInfo, check_limits};

/// `read` gives the picture to cut.
pub(super) fn cut(
    sheet: &Sheet,
    read: impl FnOnce(Sink) -> Result<SpriteInfo, Fault>,
    each: Sink,
) -> Result<SpriteInfo, Fault> {
    let mut picture = None;
    let own = read(&mut |pixels, _| picture = Some(pixels))?;
    let (Some(picture), 0 | 1) = (picture, own.durations.len()) else {
        return Err(Fault::BadSheet("it has frames of its own".into()));
    };

    let ((width, height), (cell_width, cell_height)) = (picture.size(), sheet.grid);
    let columns = cells_along(width, cell_width, sheet);
    let Some((columns, rows)) = columns.zip(cells_along(height, cell_height, sheet)) else {
        let mut why = format!(
            "it is {width}×{height}, which is no whole number of cells of {cell_width}×{cell_height}"
        );
        if sheet.margin + sheet.spacing > 0 {
            why += &format!(", with a margin of {} and gaps of {}", sheet.margin, sheet.spacing);
        }
        return Err(Fault::BadSheet(why));
    };

    let count = columns as usize * rows as usize;
    check_limits(count, sheet.grid)?;
    if let Some(tag) = sheet.tags.iter().find(|tag| tag.frames.end > count) {
        return Err(Fault::BadSheet(format!(
            "its last frame is {}, and the tag `{}` takes frame {}",
            count - 1,
            shown(tag.name.as_deref().unwrap_or_default()),
            tag.frames.end - 1
        )));
    }

    let edge = |position: u32, cell: u32| sheet.margin + position * (cell + sheet.spacing);
    for row in 0..rows {
        for column in 0..columns {
            let corner = (edge(column, cell_width), edge(row, cell_height));
            each(picture.cropped(corner, sheet.grid), Vec::new());
        }
    }

    let mut details = SpriteInfo::animated(vec![sheet.duration; count], 0);
    details.tags.extend(sheet.tags.iter().cloned());
    Ok(SpriteInfo { losses: own.losses, ..details })
}

/// After the last cell, a sheet may have its margin, a gap, or nothing.
fn cells_along(side: u32, cell: u32, sheet: &Sheet) -> Option<u32> {
    let step = cell + sheet.spacing;
    let after_first = side.checked_sub(sheet.margin + cell)?;
    let rests = [sheet.margin, 0, sheet.spacing];
    let fits = |rest: &u32| after_first.checked_sub(*rest).is_some_and(|it| it % step == 0);
    rests.into_iter().find(fits).map(|rest| (after_first - rest) / step + 1)
}
