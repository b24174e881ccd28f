//! Reads one record and one file from a pack, as an engine would.
//!
//! ```text
//! cargo xtask pack
//! cargo run --example read_pack -- dist/LanternFen-1.0.0.pack bog_toad
//! ```

use modpacker_format::Pack;
use serde::Deserialize;

/// Only the fields that we care about; the others are passed over.
#[derive(Deserialize)]
struct Monster {
    name: String,
    hp: u32,
    gfx: String,
}

#[derive(Deserialize)]
struct Sprite {
    path: String,
    width: u32,
    height: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, id] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: read_pack PACK MONSTER".into());
    };
    let mut pack = Pack::open(path)?;
    let monster: Monster = pack.record("monsters", id)?;
    let sprite: Sprite = pack.record("sprites", &monster.gfx)?;
    let picture = pack.file(&sprite.path)?;
    println!("{} has {} HP.", monster.name, monster.hp);
    println!(
        "{} is {}×{} pixels in {} bytes.",
        sprite.path,
        sprite.width,
        sprite.height,
        picture.len()
    );
    Ok(())
}
