// Rows of the splat renderer's sums of light: all of them, unless one binding is too small.
//
// A sum is fixed point, with a low and a high part so that the faintest light counts and the
// densest cannot wrap. The low parts of all pixels come first. A pixel's lowest bit says whether it
// has ever carried into its high words, which are rarely touched and not read otherwise.

// Sums for each pixel. One scales `tint`; three are red, green and blue; a fourth is their weight.
override CHANNELS: u32;
// The sums are of optical depth, -log(1 - alpha), and not of added light.
override COVERS: bool;
// Three low parts share a word of 64 bits, so that a pixel takes one atomic.
override PACKED: bool;

const LOW_BITS = select(31u, 21u, PACKED);
const LOW_MASK = (1u << LOW_BITS) - 1u;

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
    // Its layer's box in `marks`, or 0 for the whole picture.
    layer_box: u32,
    padding: u32,
}

var<private> band: Band;

fn pixel_index(pixel: vec2<u32>) -> u32 {
    return (pixel.y - band.top) * band.size.x + pixel.x;
}

fn unpack_lows(word: u64) -> vec4<u32> {
    return vec4(u32(word >> 1u), u32(word >> 22u), u32(word >> 43u), 0u) & vec4(LOW_MASK);
}
