// Projects each particle of the batch into its record, and marks it for the list of its route.

import package::common::batch::{batch, first_item_of, locate, range};
import package::common::threads::{ITEMS_PER_THREAD, WORKGROUP_SIZE};
import package::emitter::own::emitter;
import package::particles::particle::{Particle, reading};
import package::particles::view::particle_at;
import super::billboard::{ADDS, Billboard, CULLED, MOST_HALVINGS, QUAD, SPLAT, bounds_of, covered_pixels};
import super::camera::{OCCLUDED, camera, host_depth, share_in_front};
import super::grid::{cells_of, next_cell};
import super::look::look;
import super::marks::{box_about, is_shaded, mark, shade, widen_box};
import super::projection::project;
import super::record_writer::{SORTED, erosion_word, keys_of, open_projection, records, store_pair, store_shade_inputs, traits_of, with_word};
import super::records::{FLIPBOOK, FRAME, KEYS, PAINT, PLACE, pack_paint, record_at};
import super::sheet::{POSED, Sheet, outline_of, posed_sheet, sheet_of};

// Its billboards may be splatted, or drawn at a reduced resolution.
override SPLATS: bool;
override REDUCES: bool;
// It covers, in a sorted group whose added light may be splatted.
override SHADES: bool;
// Its group is drawn from places in the world.
override SPATIAL: bool;

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_items(@builtin(global_invocation_id) thread: vec3<u32>) {
    open_projection();
    let first = locate(first_item_of(thread.x));
    var splat_box = vec4(0.0);
    var reduced_box = vec4(0.0);
    var turn = 0u;
    loop {
        let item = first + turn * batch.lanes;
        let particle = particle_at(item);
        var billboard = project(particle);
        var sheet: Sheet;
        if POSED {
            sheet = posed_sheet(particle);
            billboard = outline_of(sheet, billboard, particle);
        } else if SPATIAL {
            sheet = sheet_of(billboard, particle);
        }
        let pixels = covered_pixels(billboard.center, bounds_of(billboard));
        if SHADES {
            shade(pixels, keys_of(particle, particle.position).x, billboard.route != CULLED);
        }
        if SPLATS {
            if SORTED {
                let is_covered = is_shaded(pixels, keys_of(particle, particle.position).x, billboard.route == SPLAT);
                billboard.route = select(billboard.route, QUAD, is_covered);
            }
            splat_box = max(splat_box, select(vec4(0.0), box_about(pixels), billboard.route == SPLAT));
        }
        if REDUCES {
            billboard.route += halvings_of(billboard, pixels);
            reduced_box = max(reduced_box, select(vec4(0.0), box_about(pixels), billboard.route > QUAD));
        }
        if item < range.items {
            store(reading().first_output + item, billboard, particle);
            if SPATIAL {
                store_sheet(reading().first_output + item, sheet, billboard, particle);
            }
        }
        turn++;
        if turn == ITEMS_PER_THREAD {
            break;
        }
    }
    if SPLATS {
        widen_box(look.splat_box, splat_box);
    }
    if REDUCES {
        widen_box(look.reduced_box, reduced_box);
    }
}

// How often the resolution can be halved for it. What scaling up blurs away goes with its
// brightness, and falls with the square of its width in texels.
fn halvings_of(billboard: Billboard, pixels: vec4<f32>) -> u32 {
    let color = billboard.color;
    let strength = color.a * max(max(color.r, color.g), max(color.b, 1.0 - f32((billboard.style & ADDS) != 0u)));
    let needed = look.smooth_side * max(sqrt(strength * look.prominence), FAINTEST_SHARE);
    let room = min(billboard.extent.x, billboard.extent.y) / needed;
    var halvings = select(0u, u32(room >= 2.0) + u32(room >= 4.0) + u32(room >= 8.0), billboard.route == QUAD);
    if OCCLUDED {
        halvings *= u32(is_clear(billboard, select(vec4(0.0), pixels, halvings > 0u)));
    }
    return min(halvings, MOST_HALVINGS);
}

// Faint sprites come in heaps, so they are not let off any more lightly than this.
const FAINTEST_SHARE = 0.45;

// Whether none of the host's geometry comes near it, even where scaling up spreads it. Any other
// is drawn at full size, so that no edge gets a halo.
fn is_clear(billboard: Billboard, pixels: vec4<f32>) -> bool {
    let spread = f32(2u << MOST_HALVINGS);
    let cells = cells_of(pixels + vec4(-spread, -spread, spread, spread), camera.size);
    var nearest = 1.0;
    for (var cell = cells.xy; cell.y <= cells.w; cell = next_cell(cell, cells)) {
        nearest = min(nearest, textureLoad(host_depth, cell, 0).x * camera.depth_sign);
    }
    return share_in_front(billboard.center, billboard.depth, 0.5 * min(billboard.extent.x, billboard.extent.y), nearest * camera.depth_sign) == 1.0;
}

fn store(index: u32, billboard: Billboard, particle: Particle) {
    let at = record_at(look.first_record + index);
    textureStore(records, at, PAINT, pack_paint(billboard.color, billboard.axis, billboard.route, billboard.style, billboard.depth));
    if billboard.route == CULLED {
        return;
    }
    textureStore(records, at, PLACE, bitcast<vec4<u32>>(vec4(billboard.center, billboard.extent)));
    if FLIPBOOK {
        textureStore(records, at, FRAME, vec4(bitcast<u32>(billboard.frame), billboard.style, 0u, 0u));
    }
    if SORTED {
        textureStore(records, at, KEYS, keys_of(particle, particle.position));
    }
    if billboard.route >= QUAD {
        mark(billboard.route - QUAD, index);
    }
}

// One that is out of sight still casts its shadow.
fn store_sheet(index: u32, sheet: Sheet, billboard: Billboard, particle: Particle) {
    let area = length(sheet.right) * length(sheet.up) * billboard.color.a * (emitter.self_shadow * look.mean_alpha);
    store_pair(index, 1u, with_word(sheet.center, look.finish), with_word(sheet.right, erosion_word(particle)));
    store_pair(index, 2u, with_word(sheet.up, 0u), traits_of(particle, select(0.0, area, particle.alive == 1u)));
    store_shade_inputs(index, 3u);
}
