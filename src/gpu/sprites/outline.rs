//! What drawing can save on a sprite: the empty rim, and the resolution that it does not need.

use glam::{UVec2, Vec2, Vec4};

use super::{Source, bilinear};

/// The widths in texels that a sprite is tried at. One that needs more counts as sharp.
const SIDES: [f32; 9] = [8.0, 10.0, 13.0, 16.0, 20.0, 26.0, 32.0, 45.0, 64.0];
/// The root mean square of the error that an opaque sprite may have, over its square. Scaling up in
/// several steps makes it half as large again, which is 42 dB.
const LARGEST_ERROR: f32 = 0.0056;
/// The error is taken at so many places, whatever the sprite's size.
const SAMPLES: u32 = 4096;
/// Steps that spread points evenly over a square, and never in a grid.
const R2: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

pub struct Outline {
    /// The shares of its sides, about the middle, outside which it has no light.
    pub lit_share: Vec2,
    pub smooth_side: Option<f32>,
}

impl Outline {
    pub fn new(source: &Source) -> Self {
        let smooth_side = source.grid.and_then(|grid| {
            SIDES.into_iter().find(|&side| error_at(source, grid.into(), side) <= LARGEST_ERROR)
        });
        Self { lit_share: lit_share(source), smooth_side }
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

/// How far the sprite is from itself when it is drawn `side` texels wide and scaled up.
fn error_at(source: &Source, grid: UVec2, side: f32) -> f32 {
    let image = source.sprite.image();
    let size = UVec2::from(image.dimensions());
    let cell = size.as_vec2() / grid.as_vec2();
    let light = |frame: UVec2, uv: Vec2| {
        if uv.cmplt(Vec2::ZERO).any() || uv.cmpgt(Vec2::ONE).any() {
            return Vec4::ZERO;
        }
        let inside = (uv * cell).min(cell - 0.5).max(Vec2::splat(0.5));
        let texel = bilinear(frame.as_vec2() * cell + inside, |x, y| {
            let at = UVec2::new(x.max(0) as u32, y.max(0) as u32).min(size - 1);
            Vec4::from(image.get_pixel(at.x, at.y).0.map(f32::from)) / 255.0
        });
        if source.is_premultiplied { texel } else { (texel * texel.w).with_w(texel.w) }
    };
    let squared_error = |sample: u32| {
        let index = sample % grid.element_product();
        let frame = UVec2::new(index % grid.x, index / grid.x);
        let uv = (R2 * sample as f32).fract();
        // The coarse texels may lie anywhere under the sprite.
        let phase = (R2 * (sample / 61) as f32).fract();
        let coarse = |x, y| light(frame, (Vec2::new(x as f32, y as f32) + 0.5 - phase) / side);
        (bilinear(uv * side + phase, coarse) - light(frame, uv)).abs().max_element().powi(2)
    };
    ((0..SAMPLES).map(squared_error).sum::<f32>() / SAMPLES as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Emitter, Sprite};

    fn outline(sprite: Sprite) -> Outline {
        Outline::new(&Source::new([&Emitter::burst("", 1).sprite(sprite)].into_iter()).unwrap())
    }

    #[test]
    fn a_glow_is_smooth_and_edges_and_stripes_are_not() {
        assert!(outline(Sprite::glow()).smooth_side.is_some_and(|side| side <= 20.0));
        let stripes = (0..256 * 256).flat_map(|at| [255, 255, 255, 8 * (at % 2) as u8]).collect();
        for sprite in
            [Sprite::disc(), Sprite::square(), Sprite::from_rgba([256; 2], stripes).unwrap()]
        {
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
