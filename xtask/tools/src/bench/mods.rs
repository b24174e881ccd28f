//! Heartwood mods that each lean on one thing. The same scale always gives the same mod.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, Rgba, RgbaImage};
use rayon::prelude::*;

use crate::{Result, write};

type Make = fn(&Path, usize) -> Result<()>;

pub(super) const ALL: [(&str, Make); 4] =
    [("art", art), ("text", text), ("tiny files", tiny), ("unknown ids", typos)];

/// The one that "text 10×" means, and its scale. An `x` will do for the sign.
pub(super) fn named(name: &str) -> Option<(Make, usize)> {
    let (name, scale) = name.strip_suffix(['×', 'x'])?.rsplit_once(' ')?;
    let (_, make) = ALL.into_iter().find(|(known, _)| *known == name)?;
    Some((make, scale.parse().ok()?))
}

fn noise(seed: usize, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// A made-up word, different for each seed.
fn word(seed: usize) -> String {
    let syllable = |byte: &u8| {
        [b"bdfglmnprstw"[usize::from(byte % 12)], b"aeiou"[usize::from(byte / 12 % 5)]]
            .map(char::from)
    };
    noise(seed, 6).iter().flat_map(syllable).collect()
}

/// Gradients with grain, which deflate about as real sprites do.
fn pictures(folder: &Path, count: usize, side: u32) -> Result<()> {
    let sprites = (0..count).into_par_iter().map(|number| {
        let grain = noise(number, (side * side) as usize);
        let pixel = |x: u32, y: u32| {
            Rgba(
                [x as u8, y as u8, number as u8, 255]
                    .map(|it| it ^ (grain[(y * side + x) as usize] & 7)),
            )
        };
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_fn(side, side, pixel).write_to(&mut png, ImageFormat::Png)?;
        let path = format!("art/{}/{number}.png", number % 40);
        write(&folder.join(&path), png.into_inner())?;
        Ok(format!("sprite s{number} {{\n  path: {path}\n}}\n"))
    });
    write(&folder.join("resources.txt"), sprites.collect::<Result<String>>()?)
}

fn art(folder: &Path, scale: usize) -> Result<()> {
    pictures(folder, 150 * scale, 256)
}

fn tiny(folder: &Path, scale: usize) -> Result<()> {
    pictures(folder, 2000 * scale, 4)
}

/// Files of a hundred monsters, each with the event that `win_ev` gives its name for.
fn story(folder: &Path, scale: usize, win_ev: fn(&str) -> String) -> Result<()> {
    (0..20 * scale).into_par_iter().try_for_each(|file| {
        let (mut monsters, mut events) = (String::new(), String::new());
        for number in file * 100..(file + 1) * 100 {
            let (id, next, hp) = (word(number), word(number + 1), number % 400 + 2);
            monsters += &format!("id: {id}\nname: {id}\ngfx: kaisernova\nhp: {hp}\ndmg: 2 - 9\nwin_ev: {}\n\n", win_ev(&id));
            events += &format!(
                "id: meet_{id}\ngroup good\nloc road\nport_m {id}\nbox The {id} has come about the {next}.\n\
                 ch_0 Fight\nch_1 Talk\nchoice\n  fight {id}\n  if rand({hp}) > 0 {{\n    +xp {hp} * 2\n    sfx EventGood\n  }}\n\n"
            );
        }
        write(&folder.join(format!("monsters/{file}.txt")), monsters)?;
        write(&folder.join(format!("events/{file}.txt")), events)
    })
}

fn text(folder: &Path, scale: usize) -> Result<()> {
    story(folder, scale, |id| format!("meet_{id}"))
}

/// Every monster names an event with one letter wrong, so each needs a suggestion.
fn typos(folder: &Path, scale: usize) -> Result<()> {
    story(folder, scale, |id| format!("meet_x{}", &id[1..]))
}
