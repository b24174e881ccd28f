//! The frames and the animations of a game's atlases, as Bevy's sprites take them.

use std::collections::HashMap;
use std::time::Duration;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::io::AssetSourceId;
use bevy_asset::{AssetApp, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_image::{Image, TextureAtlas, TextureAtlasLayout};
use bevy_math::{URect, UVec2, Vec2};
use modpacker_format::{Animation, Error, Frame, Layers};

use crate::{PackPlugin, Packs};

/// Adds the resource [`Sprites`], and makes it anew after a reload. Add it after `DefaultPlugins`.
pub struct SpritesPlugin {
    source: AssetSourceId<'static>,
}

impl SpritesPlugin {
    /// For the atlases in these packs.
    pub fn new(packs: &PackPlugin) -> Self {
        Self { source: packs.source.clone() }
    }
}

/// Every frame and animation of the packs, by id.
#[derive(Resource)]
pub struct Sprites {
    source: AssetSourceId<'static>,
    frames: HashMap<String, SpriteFrame>,
    animations: HashMap<String, Animation>,
}

/// What a `Sprite` needs to show one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpriteFrame {
    /// The page that holds it.
    pub image: Handle<Image>,
    /// The page's layout, and the frame's index in that.
    pub atlas: TextureAtlas,
    /// For an `Anchor`: the frame's pivot, or else its centre before it was trimmed. With it, the
    /// frames of an animation stay in place.
    pub anchor: Vec2,
    /// As the pack has it.
    pub frame: Frame,
}

impl Sprites {
    /// `id` is the path that a picture had, or `PATH#N`.
    pub fn frame(&self, id: &str) -> Option<&SpriteFrame> {
        self.frames.get(id)
    }

    /// `id` is `PATH#TAG`, or the path alone.
    pub fn animation(&self, id: &str) -> Option<&Animation> {
        self.animations.get(id)
    }

    /// The frame that shows when an animation has played for this long.
    pub fn frame_at(&self, animation: &str, elapsed: Duration) -> Option<&SpriteFrame> {
        let animation = self.animation(animation)?;
        let position = animation.position_at(elapsed.as_millis().try_into().unwrap_or(u64::MAX));
        self.frame(animation.frames.get(position)?)
    }

    fn read(
        &mut self,
        layers: &Layers,
        server: &AssetServer,
        layouts: &mut Assets<TextureAtlasLayout>,
    ) -> Result<(), Error> {
        let has = |table| layers.tables().any(|name| name == table);
        let frames = if has("frames") { layers.records::<Frame>("frames")? } else { Vec::new() };
        // A game may have a table of this name that is its own.
        let animations = layers.records("animations").unwrap_or_default();

        let mut pages = HashMap::<_, Vec<_>>::new();
        for (id, frame) in frames {
            pages.entry(frame.page.clone()).or_default().push((id, frame));
        }

        let mut all = HashMap::new();
        for (page, frames) in pages {
            let mut layout = TextureAtlasLayout::new_empty(size_of_page(layers, &page)?);
            for (_, Frame { x, y, width, height, .. }) in &frames {
                layout.add_texture(URect::new(
                    *x,
                    *y,
                    x.saturating_add(*width),
                    y.saturating_add(*height),
                ));
            }

            let layout = layouts.add(layout);
            let image =
                server.load(AssetPath::from_path_buf(page.into()).with_source(self.source.clone()));
            for (index, (id, frame)) in frames.into_iter().enumerate() {
                let atlas = TextureAtlas { layout: layout.clone(), index };
                all.insert(
                    id,
                    SpriteFrame { image: image.clone(), atlas, anchor: anchor(&frame), frame },
                );
            }
        }
        (self.frames, self.animations) = (all, animations.into_iter().collect());
        Ok(())
    }
}

/// From its PNG header, so that a layout is there before its page has loaded.
fn size_of_page(layers: &Layers, page: &str) -> Result<UVec2, Error> {
    let mut header = [0; 24];
    std::io::Read::read_exact(&mut layers.open_file(page)?, &mut header)?;
    let [.., width, height] = header.as_chunks().0 else { unreachable!("it has six numbers") };
    Ok(UVec2::new(u32::from_be_bytes(*width), u32::from_be_bytes(*height)))
}

/// Bevy counts from the centre of what is drawn, in its widths and heights, and upwards.
fn anchor(frame: &Frame) -> Vec2 {
    let pair = |x: u32, y: u32| UVec2::new(x, y).as_vec2();
    let centre = pair(frame.full_width, frame.full_height) / 2.0;
    let point = frame.pivot.map_or(centre, |pivot| Vec2::new(pivot.x as f32, pivot.y as f32));

    let from_corner = (point - pair(frame.left, frame.top)) / pair(frame.width, frame.height);
    Vec2::new(from_corner.x - 0.5, 0.5 - from_corner.y)
}

impl Plugin for SpritesPlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<TextureAtlasLayout>>() {
            app.init_asset::<TextureAtlasLayout>();
        }

        let (frames, animations) = Default::default();
        app.insert_resource(Sprites { source: self.source.clone(), frames, animations });
        // Once now, so that `Startup` has them.
        app.world_mut()
            .run_system_cached(read)
            .expect("add it after the packs and `DefaultPlugins`");

        let is_reloaded =
            |packs: Res<Packs>| packs.last_changed() != packs.added() && packs.is_changed();
        app.add_systems(PreUpdate, read.run_if(is_reloaded));
    }
}

fn read(
    packs: Res<Packs>,
    server: Res<AssetServer>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut sprites: ResMut<Sprites>,
) {
    if let Err(error) = sprites.read(&packs.layers(), &server, &mut layouts) {
        log::error!("the frames cannot be read, and stay as they were: {error}");
    }
}
