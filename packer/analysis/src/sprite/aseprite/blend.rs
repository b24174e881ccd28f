//! One pixel over another. The modes are those of the W3C's "Compositing and Blending", and three
//! more. They are rounded as Aseprite rounds them, so that a frame equals its export.

use std::array::from_fn;

use aseprite_loader::binary::blend_mode::BlendMode;

/// Red, green, blue and alpha, not premultiplied.
pub(super) type Colour = [u8; 4];

pub(super) const CLEAR: Colour = [0; 4];

#[derive(Clone, Copy)]
pub(super) struct Blending {
    pub mode: BlendMode,
    pub opacity: u8,
    /// The file was saved by an Aseprite that had [`with_old_saturation`].
    pub is_old: bool,
}

pub(super) fn blend(
    below: Colour,
    above: Colour,
    Blending { mode, opacity, is_old }: Blending,
) -> Colour {
    if above == CLEAR {
        return below;
    }
    let plain = over(below, above, opacity);
    if mode == BlendMode::Normal || below[3] == 0 {
        return plain;
    }

    let [red, green, blue] = mixed(mode, is_old, below, above);
    let blended = over(below, [red, green, blue, above[3]], opacity);

    // The mode counts as far as there is something below, and once more as far as both are there.
    let overlap = multiply(below[3].into(), multiply(above[3].into(), opacity.into()));
    between(between(plain, blended, below[3].into()), blended, overlap)
}

/// Of two fractions of 255.
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// The same for a quotient, which is at most 255.
fn divide(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    }
}

fn over(below: Colour, above: Colour, opacity: u8) -> Colour {
    let (alpha_below, alpha_above) = (below[3].into(), multiply(above[3].into(), opacity.into()));
    if alpha_below == 0 {
        return [above[0], above[1], above[2], alpha_above as u8];
    }

    let alpha = alpha_above + alpha_below - multiply(alpha_below, alpha_above);
    let channel = |at: usize| {
        let (from, to) = (i32::from(below[at]), i32::from(above[at]));
        (from + (to - from) * alpha_above / alpha) as u8
    };
    [channel(0), channel(1), channel(2), alpha as u8]
}

/// Of two colours that are not wholly transparent.
fn between(from: Colour, to: Colour, share: i32) -> Colour {
    from_fn(|at| {
        let (from, to) = (i32::from(from[at]), i32::from(to[at]));
        (from + multiply(to - from, share)) as u8
    })
}

fn mixed(mode: BlendMode, is_old: bool, below: Colour, above: Colour) -> [u8; 3] {
    let with_saturation = if is_old { with_old_saturation } else { with_saturation };
    let fractions = |colour: Colour| from_fn(|at| f64::from(colour[at]) / 255.0);
    let (b, a): (Rgb, Rgb) = (fractions(below), fractions(above));
    let colour = match mode {
        BlendMode::Hue => with_luminosity(with_saturation(a, saturation(b)), luminosity(b)),
        BlendMode::Saturation => with_luminosity(with_saturation(b, saturation(a)), luminosity(b)),
        BlendMode::Color => with_luminosity(a, luminosity(b)),
        BlendMode::Luminosity => with_luminosity(b, luminosity(a)),
        _ => return from_fn(|at| channel(mode, below[at].into(), above[at].into()) as u8),
    };
    colour.map(|fraction| (fraction * 255.0) as u8)
}

fn channel(mode: BlendMode, below: i32, above: i32) -> i32 {
    match mode {
        BlendMode::Multiply => multiply(below, above),
        BlendMode::Screen => below + above - multiply(below, above),
        BlendMode::Overlay => channel(BlendMode::HardLight, above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => divide(below, 255 - above),
        BlendMode::ColorBurn => 255 - divide(255 - below, above),
        BlendMode::HardLight if above < 128 => multiply(below, 2 * above),
        BlendMode::HardLight => channel(BlendMode::Screen, below, 2 * above - 255),
        BlendMode::SoftLight => {
            (soft_light(f64::from(below) / 255.0, f64::from(above) / 255.0) * 255.0 + 0.5) as i32
        }
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2 * multiply(below, above),
        BlendMode::Addition => (below + above).min(255),
        BlendMode::Subtract => (below - above).max(0),
        BlendMode::Divide => divide(below, above),
        _ => above,
    }
}

fn soft_light(below: f64, above: f64) -> f64 {
    if above <= 0.5 {
        return below - (1.0 - 2.0 * above) * below * (1.0 - below);
    }

    let lighter =
        if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    below + (2.0 * above - 1.0) * (lighter - below)
}

/// Each channel from 0 to 1.
type Rgb = [f64; 3];

fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn saturation(colour: Rgb) -> f64 {
    let (least, most) = extremes(colour);
    most - least
}

fn with_luminosity(colour: Rgb, wanted: f64) -> Rgb {
    let shift = wanted - luminosity(colour);
    let mut colour = colour.map(|channel| channel + shift);

    let (grey, (least, most)) = (luminosity(colour), extremes(colour));
    if least < 0.0 {
        colour = colour.map(|channel| grey + (channel - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        colour = colour.map(|channel| grey + (channel - grey) * (1.0 - grey) / (most - grey));
    }
    colour
}

fn with_saturation(colour: Rgb, wanted: f64) -> Rgb {
    let (least, most) = extremes(colour);
    if most == least {
        return [0.0; 3];
    }
    colour.map(|channel| (channel - least) * wanted / (most - least))
}

/// Before 1.3.13, Aseprite took one channel for two where some are equal. Its artists saw that.
fn with_old_saturation(mut colour: Rgb, wanted: f64) -> Rgb {
    let lower = |a: usize, b: usize| if colour[a] < colour[b] { a } else { b };
    let higher = |a: usize, b: usize| if colour[a] > colour[b] { a } else { b };
    let (least, most) = (lower(0, lower(1, 2)), higher(0, higher(1, 2)));
    let middle = match (colour[0] > colour[1], colour[1] > colour[2]) {
        (true, true) | (false, false) => 1,
        (true, false) => lower(2, 0),
        (false, true) => higher(2, 0),
    };

    if colour[most] > colour[least] {
        colour[middle] = (colour[middle] - colour[least]) * wanted / (colour[most] - colour[least]);
        colour[most] = wanted;
    } else {
        (colour[middle], colour[most]) = (0.0, 0.0);
    }
    colour[least] = 0.0;
    colour
}
