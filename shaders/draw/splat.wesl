// A compute rasteriser for small billboards: each adds its light to the pixels that it covers.
// Integer sums do not depend on order, so the picture repeats exactly.

import package::common::batch::{batch, first_item_of, locate};
import package::common::threads::{DEFERS_CARRIES, ITEMS_PER_THREAD, LANES, WORKGROUP_SIZE};
import package::particles::view::{open_particles, particle_at};
import super::band::{
    Band, CHANNELS, COVERS, PACKED, PACKED_BITS, PACKED_MASK, band, band_pixels, pack_parts, pixel_index, unpack_parts,
};
import super::billboard::{ADDS, Billboard, QUAD, SPLAT, bounds_of, covered_pixels, is_soft, outer_extent};
import super::camera::{READS_PARTICLES, STAGE_GROUP, bound_camera, camera, clearance};
import super::look::{bound_look, look};
import super::marks::{box_about, mark, widen_box};
import super::projection::project;
import super::records::load_billboard;
import super::sprite::{brush_of, light_at, overlap};

// Some billboards are soft.
override HAS_SOFT: bool;
// It may look before adding, and leave saturated pixels alone. In a dense core, where atomics on
// one address would queue, that turns nearly all of them into reads.
override SKIPS_SATURATED: bool;

@group(STAGE_GROUP) @binding(3) var records: texture_2d_array<u32>;
@group(STAGE_GROUP) @binding(5) var<uniform> bound_band: Band;
@group(STAGE_GROUP) @binding(6) var<storage, read_write> sums: array<atomic<u32>>;
@group(STAGE_GROUP) @binding(6) var<storage, read_write> packed_sums: array<atomic<u64>>;

// Leaves 1/4096 of the light, and keeps the logarithm finite.
const HIGHEST_ALPHA = 0.99975586;

@compute @workgroup_size(WORKGROUP_SIZE)
fn splat_items(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let thread = id.y * groups.x * WORKGROUP_SIZE + id.x;
    camera = bound_camera;
    band = bound_band;
    look = bound_look;
    var lanes = LANES;
    var first = (thread - thread % LANES) * ITEMS_PER_THREAD + thread % LANES;
    var first_in_range = 0u;
    if READS_PARTICLES {
        open_particles();
        lanes = batch.lanes;
        first = first_item_of(thread);
        first_in_range = locate(first);
    }
    var carry_box = vec4(0.0);
    var turn = 0u;
    loop {
        let index = first + turn * lanes;
        var billboard: Billboard;
        if READS_PARTICLES {
            billboard = project(particle_at(first_in_range + turn * lanes));
            if (billboard.route == QUAD) & (band.top == 0u) {
                mark(0u, index);
            }
        } else {
            billboard = load_billboard(records, look.first_record + min(index, look.records - 1u));
            billboard.route *= u32(index < look.records);
        }
        var pixels = covered_pixels(billboard.center, select(billboard.extent, bounds_of(billboard), HAS_SOFT));
        pixels.y = max(pixels.y, f32(band.top));
        pixels.w = min(pixels.w, f32(band.bottom));
        if (billboard.route == SPLAT) & all(pixels.xy < pixels.zw) {
            carry_box = max(carry_box, select(vec4(0.0), box_about(pixels), splat(billboard, pixels)));
        }
        turn++;
        if turn == ITEMS_PER_THREAD {
            break;
        }
    }
    widen_box(band.carry_box, carry_box);
}

// A rectangle is where two strips cross. For each, the x of its middle changes by `slope` in a row,
// and it is `half` wide to either side.
struct Strips {
    slope: vec2<f32>,
    half: vec2<f32>,
}

fn strips_of(billboard: Billboard) -> Strips {
    let normal_x = vec2(billboard.axis.x, -billboard.axis.y);
    let inverse = select(vec2(-1.0), vec2(1.0), normal_x >= vec2(0.0)) / max(abs(normal_x), vec2(1e-4));
    let half = select(vec2(1e9), 0.5 * outer_extent(billboard) * abs(inverse), is_soft(billboard));
    return Strips(-billboard.axis.yx * inverse, half);
}

// The first pixel of a row that the billboard covers, and one past the last.
fn span_of(billboard: Billboard, strips: Strips, pixels: vec4<f32>, row: f32) -> vec2<f32> {
    if !HAS_SOFT {
        return pixels.xz;
    }
    let middle = billboard.center.x - 0.5 + strips.slope * (row + 0.5 - billboard.center.y);
    let left = middle - strips.half;
    let right = middle + strips.half;
    return vec2(max(ceil(max(left.x, left.y)), pixels.x), min(ceil(min(right.x, right.y)), pixels.z));
}

// Returns whether it has carried.
fn splat(billboard: Billboard, pixels: vec4<f32>) -> bool {
    // With one channel, the resolve applies the colour.
    let color = select(billboard.color, vec4(1.0, 1.0, 1.0, billboard.color.a), CHANNELS == 1u);
    let brush = brush_of(color, billboard.style & ~ADDS, billboard.frame, billboard.extent);
    let strips = strips_of(billboard);
    let reach = select(vec2(1e9), 0.5 * billboard.extent + 0.5, is_soft(billboard));
    let inverse_extent = 1.0 / billboard.extent;
    let rounding = rounding_of(billboard);
    var span = span_of(billboard, strips, pixels, pixels.y);
    var row = pixels.y;
    // A carry takes a turn of the loop for itself, so that it costs nothing until there is one.
    var carry: Add;
    var unchecked: Add;
    var has_carried = false;
    loop {
        let center = vec2(span.x, row) + 0.5;
        var own = center - billboard.center;
        var cover = f32((span.x < span.y) & (row < pixels.w)) * clearance(center, billboard.depth, 0.5 * min(billboard.extent.x, billboard.extent.y));
        if HAS_SOFT {
            own = vec2(dot(own, billboard.axis), dot(own, vec2(-billboard.axis.y, billboard.axis.x)));
            cover *= overlap(own, reach);
        }
        let amounts = amounts_of(light_at(brush, own * inverse_extent, cover), rounding);
        let is_carrying = is_any(carry.amounts);
        let pixel = select(pixel_index(vec2<u32>(vec2<i32>(center))), carry.pixel, is_carrying);
        let added = add(pixel, select(amounts, carry.amounts, is_carrying));
        if DEFERS_CARRIES {
            carry = carry_of(unchecked);
            unchecked = added;
        } else {
            carry = carry_of(added);
        }
        has_carried |= is_carrying;

        span.x += f32(!is_carrying);
        let ends_row = !is_carrying & (span.x >= span.y);
        row += f32(ends_row);
        span = select(span, span_of(billboard, strips, pixels, row), ends_row);
        if (row >= pixels.w) & !is_any(carry.amounts | unchecked.amounts) {
            break;
        }
    }
    return has_carried;
}

fn is_any(amounts: vec4<u32>) -> bool {
    return (amounts.x | amounts.y | amounts.z | amounts.w) != 0u;
}

// A packed sum's steps are coarse, so each billboard rounds at a threshold of its own. Light below a
// step then counts in the mean.
fn rounding_of(billboard: Billboard) -> f32 {
    if !PACKED {
        return 0.5;
    }
    let bits = bitcast<vec2<u32>>(billboard.center) * vec2(3242174889u, 2447445413u);
    return (f32(i32((bits.x + bits.y) >> 22u)) + 0.5) / 1024.0;
}

fn amounts_of(premultiplied: vec4<f32>, rounding: f32) -> vec4<u32> {
    var light = premultiplied;
    if COVERS {
        let optical_depth = -log(1.0 - min(light.a, HIGHEST_ALPHA));
        let straight = select(light.rgb / max(light.a, 1e-20), vec3(1.0), CHANNELS == 1u);
        light = min(vec4(straight, 1.0) * max(optical_depth, light.a), vec4(127.0));
    }
    return select(vec4(0u), vec4<u32>(vec4<i32>(light * band.unit + rounding)), vec4(0u, 1u, 2u, 3u) < vec4(CHANNELS));
}

// An add to a pixel's low or high parts, and what it found there.
struct Add {
    pixel: u32,
    amounts: vec4<u32>,
    before: vec4<u32>,
}

fn add(pixel: u32, amounts: vec4<u32>) -> Add {
    var before = vec4(0u);
    if PACKED {
        if is_any(amounts) {
            before = add_packed(pixel, amounts);
        }
        return Add(pixel, amounts, before);
    }
    before.x = add_to(pixel * CHANNELS, amounts.x);
    if CHANNELS > 1u {
        before.y = add_to(pixel * CHANNELS + 1u, amounts.y);
        before.z = add_to(pixel * CHANNELS + 2u, amounts.z);
    }
    if CHANNELS > 3u {
        before.w = add_to(pixel * CHANNELS + 3u, amounts.w);
    }
    return Add(pixel, amounts, before);
}

fn add_packed(pixel: u32, amounts: vec4<u32>) -> vec4<u32> {
    return unpack_parts(atomicAdd(&packed_sums[pixel], pack_parts(amounts & vec4(PACKED_MASK))));
}

fn add_to(word: u32, amount: u32) -> u32 {
    var is_wanted = amount != 0u;
    if SKIPS_SATURATED & (band.skip_from != 0u) {
        is_wanted &= atomicLoad(&sums[word]) < band.skip_from;
    }
    var before = 0u;
    if is_wanted {
        before = atomicAdd(&sums[word], amount);
    }
    return before;
}

// What the low parts could not hold. The unit is such that the high ones never overflow.
fn carry_of(added: Add) -> Add {
    var carries = vec4<u32>(added.before > ~added.amounts);
    if PACKED {
        // A part's overflow also lands in the next, as half a millionth of the light that it is.
        var totals = added.before + added.amounts;
        totals.y += (added.before.x + (added.amounts.x & PACKED_MASK)) >> PACKED_BITS;
        totals.z += (totals.y - (added.amounts.y & ~PACKED_MASK)) >> PACKED_BITS;
        carries = totals >> vec4(PACKED_BITS);
    }
    return Add(added.pixel + band_pixels(), carries, vec4(0u));
}
