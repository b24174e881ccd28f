//! An atlas's animations.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use modpacker_format::internal::ANIMATIONS;

use crate::boundary::{give, text};
use crate::error::Error;
use crate::layers::{Layers, current};
use crate::value::Value;

/// A whole animated file, or one of its tags. Free it with `modpacker_animation_free`.
pub struct Animation {
    timing: modpacker_format::Animation,
    fields: Value,
}

/// Reads an animation. `id` is `PATH#TAG`, or the path alone for all of a file's frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modpacker_animation(
    layers: Option<&Layers>,
    id: *const c_char,
    animation: Option<&mut MaybeUninit<Option<Box<Animation>>>>,
) -> Option<Box<Error>> {
    give(animation, || {
        // SAFETY: the header's rule for texts.
        let (layers, id) = (current(layers)?, unsafe { text(id)? });
        let timing = layers.animation(id)?;
        Ok(Animation { timing, fields: Value::of(layers.record(ANIMATIONS, id)?) })
    })
}

/// Its `frames`, `durations`, `direction` and `repeat`, which the animation still owns.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_animation_fields(animation: Option<&Animation>) -> Option<&Value> {
    Some(&animation?.fields)
}

/// The position among its `frames` of the one that shows so long after the start.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_animation_position_at(
    animation: Option<&Animation>,
    milliseconds: u64,
) -> usize {
    animation.map_or(0, |animation| animation.timing.position_at(milliseconds))
}

/// Frees an animation.
#[unsafe(no_mangle)]
pub extern "C" fn modpacker_animation_free(animation: Option<Box<Animation>>) {
    drop(animation);
}
