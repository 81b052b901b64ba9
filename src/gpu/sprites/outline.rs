//! What drawing can save on a sprite: the empty rim, and the resolution that it does not need.

use glam::{IVec2, UVec2, Vec2, Vec4};
use image::Rgba;

use super::source::{Source, bilinear};

/// The widths in texels that a sprite is tried at. One that needs more counts as sharp.
const SIDES: [f32; 9] = [8.0, 10.0, 13.0, 16.0, 20.0, 26.0, 32.0, 45.0, 64.0];
/// The root mean square of the error that an opaque sprite may have, over its square. Scaling up in
/// several steps makes it half as large again, which is 42 dB.
const LARGEST_ERROR: f32 = 0.0056;
/// The most that its sharpest detail may change.
const LARGEST_PEAK_ERROR: f32 = 0.08;
/// The error is taken at so many places, whatever the sprite's size.
const SAMPLES: u32 = 4096;
/// Steps that spread points evenly over a square, and never in a grid.
const R2: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

pub struct Outline {
    /// The shares of its sides, about the middle, outside which it has no light.
    pub lit_share: Vec2,
    /// The width in texels at which it can be drawn and scaled up unnoticed, if there is one.
    pub smooth_side: Option<f32>,
    /// It is premultiplied, and somewhere brighter than it is opaque.
    pub adds_light: bool,
    /// The share of its square that it covers.
    pub mean_alpha: f32,
}

impl Outline {
    pub fn new(source: &Source) -> Self {
        let smooth_side = source.grid.and_then(|grid| {
            let sharpest = sharpest_texel(source);
            SIDES.into_iter().find(|&side| is_smooth_at(source, grid.into(), side, sharpest))
        });
        let outshines =
            |&Rgba([red, green, blue, alpha]): &Rgba<u8>| red.max(green).max(blue) > alpha;
        let adds_light = source.is_premultiplied && source.sprite.image().pixels().any(outshines);
        let pixels = source.sprite.image().pixels();
        let mean_alpha = pixels.clone().map(|pixel| u64::from(pixel[3])).sum::<u64>() as f32
            / (255 * pixels.len() as u64) as f32;
        Self { lit_share: lit_share(source), smooth_side, adds_light, mean_alpha }
    }
}

fn lit_share(source: &Source) -> Vec2 {
    // More than any billboard has, with its soft edge.
    const UNTRIMMED: f32 = 2.0;
    let image = source.sprite.image();
    if source.grid != Some([1, 1]) {
        return Vec2::splat(UNTRIMMED);
    }
    let size = UVec2::from(image.dimensions()).as_vec2();
    let lit = image
        .enumerate_pixels()
        .filter(|(.., texel)| texel[3] > 0 || source.is_premultiplied && texel.0 != [0; 4]);
    // The filter carries a texel's light to the middle of the next.
    let reach = |(x, y, _)| (UVec2::new(x, y).as_vec2() + 0.5 - 0.5 * size).abs() + 1.0;
    let share = 2.0 * lit.map(reach).fold(Vec2::ZERO, Vec2::max) / size;
    Vec2::select(share.cmplt(Vec2::ONE), share + 1e-3, Vec2::splat(UNTRIMMED))
}

/// Beyond the image, that of its edge.
fn light_of_texel(source: &Source, at: IVec2) -> Vec4 {
    let image = source.sprite.image();
    let at = at.max(IVec2::ZERO).as_uvec2().min(UVec2::from(image.dimensions()) - 1);
    let texel = Vec4::from(image.get_pixel(at.x, at.y).0.map(f32::from)) / 255.0;
    if source.is_premultiplied { texel } else { (texel * texel.w).with_w(texel.w) }
}

/// The texel that stands out most from its neighbours. Samples could miss a pinpoint.
fn sharpest_texel(source: &Source) -> UVec2 {
    let image = source.sprite.image();
    let light = |x: u32, y: u32| {
        let Rgba([red, green, blue, alpha]) = *image.get_pixel(x, y);
        let weight = if source.is_premultiplied { 255 } else { alpha };
        i32::from(red.max(green).max(blue)) * i32::from(weight) + 255 * i32::from(alpha)
    };
    let contrast = |&(x, y): &(u32, u32)| {
        (4 * light(x, y) - light(x - 1, y) - light(x + 1, y) - light(x, y - 1) - light(x, y + 1))
            .abs()
    };
    let inner = (1..image.height() - 1).flat_map(|y| (1..image.width() - 1).map(move |x| (x, y)));
    inner.max_by_key(contrast).unwrap_or_default().into()
}

/// Whether the sprite stays itself when it is drawn `side` texels wide and scaled up.
fn is_smooth_at(source: &Source, grid: UVec2, side: f32, sharpest: UVec2) -> bool {
    let cell = UVec2::from(source.sprite.image().dimensions()).as_vec2() / grid.as_vec2();
    let light = |frame: Vec2, uv: Vec2| {
        if uv.cmplt(Vec2::ZERO).any() || uv.cmpgt(Vec2::ONE).any() {
            return Vec4::ZERO;
        }
        let inside = (uv * cell).min(cell - 0.5).max(Vec2::splat(0.5));
        bilinear(frame * cell + inside, |x, y| light_of_texel(source, IVec2::new(x, y)))
    };
    // The coarse texels may lie anywhere under the sprite, so each `shift` gives another phase.
    let error = |frame: Vec2, uv: Vec2, shift: u32| {
        let phase = (R2 * shift as f32).fract();
        let coarse = |x, y| light(frame, (Vec2::new(x as f32, y as f32) + 0.5 - phase) / side);
        (bilinear(uv * side + phase, coarse) - light(frame, uv)).abs().max_element()
    };
    let squared_error = |sample: u32| {
        let index = sample % grid.element_product();
        let frame = UVec2::new(index % grid.x, index / grid.x).as_vec2();
        error(frame, (R2 * sample as f32).fract(), sample / 61).powi(2)
    };
    let peak = (sharpest.as_vec2() + 0.5) / cell;
    (0..8).all(|shift| error(peak.floor(), peak.fract(), shift) <= LARGEST_PEAK_ERROR)
        && (0..SAMPLES).map(squared_error).sum::<f32>() <= SAMPLES as f32 * LARGEST_ERROR.powi(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Emitter, Sprite};

    fn outline(sprite: Sprite) -> Outline {
        Outline::new(&Source::new(&sprite, &[&Emitter::burst("", 1).sprite(sprite.clone())]))
    }

    #[test]
    fn a_glow_is_smooth_and_edges_stripes_and_pinpoints_are_not() {
        assert!(outline(Sprite::glow()).smooth_side.is_some_and(|side| side <= 20.0));
        let stripes = (0..256 * 256).flat_map(|at| [255, 255, 255, 8 * (at % 2) as u8]).collect();
        let pinpoint = (0..256 * 256).flat_map(|at| [255, 255, 255, 255 * u8::from(at == 30_000)]);
        let [stripes, pinpoint] =
            [stripes, pinpoint.collect()].map(|rgba| Sprite::from_rgba([256; 2], rgba).unwrap());
        for sprite in [Sprite::disc(), Sprite::square(), stripes, pinpoint] {
            assert_eq!(outline(sprite).smooth_side, None);
        }
    }

    #[test]
    fn the_disc_is_trimmed_to_its_width_and_the_filters_reach() {
        // It is 50 of 64 texels across, and the filter adds half a texel to either side.
        assert!(outline(Sprite::disc()).lit_share.abs_diff_eq(Vec2::splat(51.0 / 64.0), 2e-3));
        assert!(outline(Sprite::square()).lit_share.min_element() > 1.0);
    }
}
