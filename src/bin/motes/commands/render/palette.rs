//! One palette for all frames of a GIF, with a dither that is fixed to the pixels. A palette for
//! each frame, or a dither that spreads errors, would flicker where nothing moves.

use color_quant::NeuQuant;
use motes::glam::Vec3;

/// The index of a pixel that does not show. The colours come before it.
pub const CLEAR: u8 = 255;
/// The colours that the quantiser learns from.
const LESSONS: usize = 200_000;
/// How much the grain of a dither counts, against an error in its mean.
const GRAIN: f32 = 0.1;

/// How many pixels have each colour.
pub struct Census(Vec<u32>);

pub struct Palette {
    colors: Vec<[u8; 3]>,
    /// For each colour that occurs, the bytes of two indices and of the second's share.
    mixes: Vec<u32>,
}

fn key([r, g, b, _]: [u8; 4]) -> usize {
    u32::from_le_bytes([r, g, b, 0]) as usize
}

fn color(key: usize) -> [u8; 3] {
    let [r, g, b, _] = (key as u32).to_le_bytes();
    [r, g, b]
}

/// From 0 to 254, evenly in any small area: the R2 sequence.
fn threshold(x: usize, y: usize) -> u8 {
    let phase =
        (x as u32).wrapping_mul(3_242_174_889).wrapping_add((y as u32).wrapping_mul(2_447_445_414));
    (((phase >> 16) * 255) >> 16) as u8
}

/// A GIF's pixel shows or does not, so each shows as often as it is opaque.
pub fn dither_alpha(rgba: &mut [u8], width: usize) {
    for (y, row) in rgba.as_chunks_mut().0.chunks_mut(width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let [r, g, b, alpha] = *pixel;
            // Transposed, so that it does not go with the colours' dither.
            *pixel = if alpha > threshold(y, x) { [r, g, b, 255] } else { [0; 4] };
        }
    }
}

impl Census {
    pub fn new() -> Self {
        Self(vec![0; 1 << 24])
    }

    pub fn add(&mut self, rgba: &[u8]) {
        for &pixel in rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] > 0) {
            self.0[key(pixel)] = self.0[key(pixel)].saturating_add(1);
        }
    }

    pub fn into_palette(self) -> Palette {
        let colors = self.choose();
        let points: Vec<Vec3> = colors.iter().map(|color| color.map(f32::from).into()).collect();
        let mut mixes = self.0;
        for (key, entry) in mixes.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            *entry = u32::from_le_bytes(mix(&points, color(key).map(f32::from).into()));
        }
        Palette { colors, mixes }
    }

    fn choose(&self) -> Vec<[u8; 3]> {
        let used = || self.0.iter().copied().enumerate().filter(|&(_, count)| count > 0);
        if used().count() <= CLEAR.into() {
            return used().map(|(key, _)| color(key)).collect();
        }
        // By the root of their counts, or the background would leave nothing for the sparks.
        let weight = |count: u32| f64::from(count).sqrt();
        let step = used().map(|(_, count)| weight(count)).sum::<f64>() / LESSONS as f64;
        let (mut lessons, mut reached) = (Vec::new(), 0.0);
        for (key, count) in used() {
            reached += weight(count) / step;
            let [r, g, b] = color(key);
            lessons.resize(reached as usize, [r, g, b, 255]);
        }
        let learnt = NeuQuant::new(1, usize::from(CLEAR) - 1, lessons.as_flattened());
        // The commonest colour is kept exactly, so that a plain background stays plain.
        let commonest = used().max_by_key(|&(_, count)| count).map(|(key, _)| color(key));
        commonest.into_iter().chain(learnt.color_map_rgb().as_chunks().0.iter().copied()).collect()
    }
}

/// The nearest of `points`, the one that best makes up for its error, and that one's share.
fn mix(points: &[Vec3], wanted: Vec3) -> [u8; 4] {
    let cheapest = |cost: &dyn Fn(Vec3) -> f32| {
        let costs = points.iter().map(|&point| cost(point)).enumerate();
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    };
    let nearest = cheapest(&|point| point.distance_squared(wanted));
    let (base, error) = (points[nearest], wanted - points[nearest]);
    let share = |way: Vec3| (error.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
    let partner = cheapest(&|point| {
        let (way, share) = (point - base, share(point - base));
        error.distance_squared(way * share) + GRAIN * share * (1.0 - share) * way.length_squared()
    });
    [nearest as u8, partner as u8, (255.0 * share(points[partner] - base)).round() as u8, 0]
}

impl Palette {
    /// All 256 entries.
    pub fn bytes(&self) -> Vec<u8> {
        let mut colors = self.colors.clone();
        colors.resize(usize::from(CLEAR) + 1, [0; 3]);
        colors.into_flattened()
    }

    /// The indices of a frame that was counted.
    pub fn indices(&self, rgba: &[u8], width: usize) -> Vec<u8> {
        let mut indices = Vec::with_capacity(rgba.len() / 4);
        for (y, row) in rgba.as_chunks().0.chunks(width).enumerate() {
            indices.extend(row.iter().enumerate().map(|(x, &pixel)| {
                let [nearest, partner, share, _] = self.mixes[key(pixel)].to_le_bytes();
                match pixel {
                    [.., 0] => CLEAR,
                    _ if share > threshold(x, y) => partner,
                    _ => nearest,
                }
            }));
        }
        indices
    }
}
