// Rows of the splat renderer's sums of light: all of them, unless one binding is too small.
//
// A sum is 64 bits of fixed point, so that the faintest light counts and the densest cannot wrap.
// The low words of all pixels come first, and then the high ones, which are rarely touched.

// Sums for each pixel. One scales `tint`; three are red, green and blue; a fourth is their weight.
override CHANNELS: u32;
// The sums are of optical depth, -log(1 - alpha), and not of added light.
override COVERS: bool;

// A light of 1 in a sum.
const UNIT = 16777216.0;

struct Band {
    tint: vec3<f32>,
    // More light than this changes no pixel.
    saturation: f32,
    // Of the whole picture.
    size: vec2<u32>,
    top: u32,
    bottom: u32,
}

var<private> band: Band;

fn low_words(pixel: vec2<u32>) -> u32 {
    return ((pixel.y - band.top) * band.size.x + pixel.x) * CHANNELS;
}

// From a low word to its high word.
fn high_offset() -> u32 {
    return (band.bottom - band.top) * band.size.x * CHANNELS;
}
