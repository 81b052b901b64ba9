// Rows of the splat renderer's sums of light: all of them, unless one binding is too small.
//
// A sum is fixed point, with a low and a high part so that the faintest light counts and the
// densest cannot wrap. The low parts of all pixels come first. The high ones are rarely touched,
// and are read only within the box of the billboards that carried into them.

// Sums for each pixel. One scales `tint`; three are red, green and blue; a fourth is their weight.
override CHANNELS: u32;
// The sums are of optical depth, -log(1 - alpha), and not of added light.
override COVERS: bool;
// The three low parts share a word of 64 bits, as do the high ones, so a pixel takes one atomic.
override PACKED: bool;

const PACKED_BITS = 21u;
const PACKED_MASK = (1u << PACKED_BITS) - 1u;

struct Band {
    tint: vec3<f32>,
    // More light than this changes no pixel.
    saturation: f32,
    // Of the whole picture.
    size: vec2<u32>,
    top: u32,
    bottom: u32,
    // A light of 1 in a sum.
    unit: f32,
    // From this low word on, a pixel is left alone; 0 if none is.
    skip_from: u32,
    // In `marks`: its layer's box, or 0 for the whole picture, and the box of its carries.
    layer_box: u32,
    carry_box: u32,
}

var<private> band: Band;

fn pixel_index(pixel: vec2<u32>) -> u32 {
    return (pixel.y - band.top) * band.size.x + pixel.x;
}

// From a pixel's low parts to its high ones.
fn band_pixels() -> u32 {
    return (band.bottom - band.top) * band.size.x;
}

fn pack_parts(parts: vec4<u32>) -> u64 {
    return u64(parts.x | (parts.y << PACKED_BITS)) | (u64((parts.y >> 11u) | (parts.z << 10u)) << 32u);
}

fn unpack_parts(word: u64) -> vec4<u32> {
    let low = u32(word);
    let high = u32(word >> 32u);
    return vec4(low, (low >> PACKED_BITS) | (high << 11u), high >> 10u, 0u) & vec4(PACKED_MASK);
}
