// Between a particle and the 27 nodes around it, or 9 in a plane: quadratic weights, and a velocity that varies
// linearly about the particle, as in MLS-MPM (Hu et al. 2018). The loops are written out, since not every driver unrolls them.
//
// Divergence and pressure go by the true slopes of the weights. With the method's own, which only come near those, water at rest
// sinks into the floor at a rate that no particle notices.

import package::common::features::{MIXED, PLANAR};
import super::grid::{MASS_SCALE, MOMENTUM_SCALE, NODE_PAIRS, add_pair, grid, texel_of};

// The particles in a cell, at rest.
const AT_REST = select(8.0, 4.0, PLANAR);

// Each node's velocity, and the particles that it holds.
@group(2) @binding(2) var nodes: texture_2d<f32>;

struct Stencil {
    corner: vec3<u32>,
    // From the particle to that node, and on each axis the weights of it and of the next two.
    offset: vec3<f32>,
    weights: mat3x3<f32>,
    slopes: mat3x3<f32>,
}

// What the grid gives a particle.
struct Flow {
    velocity: vec3<f32>,
    // Its columns are the velocity's changes along x, y and z.
    gradient: mat3x3<f32>,
    divergence: f32,
    // Against that at rest: the mean about it, which is too low near a boundary, the highest, which is not, and the lowest.
    density: f32,
    highest_density: f32,
    lowest_density: f32,
    // The way out of the matter, which is about 1 long at its surface and 0 inside.
    outward: vec3<f32>,
}

// What a particle gives the grid, in the units of the sums.
struct Load {
    momentum: vec3<f32>,
    gradient: mat3x3<f32>,
    pressure: f32,
    mass: f32,
    volume: f32,
}

var<private> flow: Flow;
// What rounding has kept from the nodes so far. The next one gets it, so momentum is conserved.
var<private> withheld: vec3<f32>;

// `place` counts from the domain's low corner.
fn stencil_at(place: vec3<f32>) -> Stencil {
    let corner = floor(place);
    let share = place - corner;
    var weights = mat3x3(0.5 * (1.0 - share) * (1.0 - share), 0.5 + share * (1.0 - share), 0.5 * share * share);
    var slopes = mat3x3(share - 1.0, 1.0 - 2.0 * share, share);
    var offset = -0.5 - share;
    if PLANAR {
        weights[0].z = 1.0;
        slopes[0].z = 0.0;
        offset.z = 0.0;
    }
    return Stencil(vec3<u32>(vec3<i32>(corner)), offset, weights, slopes);
}

// A node's slope and weight are products over the axes. Each of these takes one more axis in.
fn along_z(stencil: Stencil, nth: i32) -> vec4<f32> {
    let weight = stencil.weights[nth].z;
    return vec4(weight, weight, stencil.slopes[nth].z, weight);
}

fn along_y(stencil: Stencil, nth: i32, layer: vec4<f32>) -> vec4<f32> {
    let weight = stencil.weights[nth].y;
    return layer * vec4(weight, stencil.slopes[nth].y, weight, weight);
}

fn along_x(stencil: Stencil, nth: i32, row: vec4<f32>) -> vec4<f32> {
    return row * vec4(stencil.slopes[nth].x, vec3(stencil.weights[nth].x));
}

fn first_node(stencil: Stencil) -> u32 {
    return dot(stencil.corner, vec3(1u, grid.node_strides));
}

// That of the cell which the particle is in.
fn middle_node(stencil: Stencil) -> u32 {
    return first_node(stencil) + 1u + grid.node_strides.x + select(grid.node_strides.y, 0u, PLANAR);
}

fn count_particle(stencil: Stencil) {
    add_pair(NODE_PAIRS * middle_node(stencil) + NODE_PAIRS - 1u, select(vec2(0, 1), vec2(1, 0), MIXED));
}

fn particles_in_cell(stencil: Stencil) -> f32 {
    return textureLoad(nodes, texel_of(middle_node(stencil)), 0).w * MASS_SCALE;
}

fn gather_node(node: u32, weight: vec4<f32>, offset: vec3<f32>) {
    let own = textureLoad(nodes, texel_of(node), 0);
    let part = weight.w * own;
    flow.divergence += dot(weight.xyz, own.xyz);
    flow.velocity += part.xyz;
    flow.gradient += mat3x3(part.xyz * offset.x, part.xyz * offset.y, part.xyz * offset.z);
    flow.density += part.w;
    flow.highest_density = max(flow.highest_density, own.w);
    flow.lowest_density = min(flow.lowest_density, own.w);
    flow.outward -= part.w * offset;
}

fn gather_row(stencil: Stencil, node: u32, weight: vec4<f32>, offset: vec3<f32>) {
    gather_node(node, along_x(stencil, 0, weight), offset);
    gather_node(node + 1u, along_x(stencil, 1, weight), offset + vec3(1.0, 0.0, 0.0));
    gather_node(node + 2u, along_x(stencil, 2, weight), offset + vec3(2.0, 0.0, 0.0));
}

fn gather_layer(stencil: Stencil, node: u32, weight: vec4<f32>, offset: vec3<f32>) {
    gather_row(stencil, node, along_y(stencil, 0, weight), offset);
    gather_row(stencil, node + grid.node_strides.x, along_y(stencil, 1, weight), offset + vec3(0.0, 1.0, 0.0));
    gather_row(stencil, node + 2u * grid.node_strides.x, along_y(stencil, 2, weight), offset + vec3(0.0, 2.0, 0.0));
}

fn gather(stencil: Stencil) -> Flow {
    flow = Flow();
    flow.lowest_density = AT_REST;
    let node = first_node(stencil);
    gather_layer(stencil, node, along_z(stencil, 0), stencil.offset);
    if !PLANAR {
        gather_layer(stencil, node + grid.node_strides.y, along_z(stencil, 1), stencil.offset + vec3(0.0, 0.0, 1.0));
        gather_layer(stencil, node + 2u * grid.node_strides.y, along_z(stencil, 2), stencil.offset + vec3(0.0, 0.0, 2.0));
    }
    // The weights have a variance of a quarter.
    let densities = vec3(flow.density, flow.highest_density, flow.lowest_density) / AT_REST;
    return Flow(flow.velocity, 4.0 * flow.gradient, flow.divergence, densities.x, densities.y, densities.z, flow.outward * (8.0 / AT_REST));
}

fn scatter_node(load: Load, node: u32, weight: vec4<f32>, momentum: vec3<f32>) {
    let owed = weight.w * momentum + weight.xyz * load.pressure + withheld;
    let given = round(owed);
    withheld = owed - given;
    let words = vec4<i32>(vec4(given, weight.w * load.mass + 0.5));
    add_pair(NODE_PAIRS * node, words.xy);
    add_pair(NODE_PAIRS * node + 1u, words.zw);
    if MIXED {
        add_pair(NODE_PAIRS * node + 2u, vec2(i32(weight.w * load.volume + 0.5), 0));
    }
}

fn scatter_row(stencil: Stencil, load: Load, node: u32, weight: vec4<f32>, momentum: vec3<f32>) {
    scatter_node(load, node, along_x(stencil, 0, weight), momentum);
    scatter_node(load, node + 1u, along_x(stencil, 1, weight), momentum + load.gradient[0]);
    scatter_node(load, node + 2u, along_x(stencil, 2, weight), momentum + 2.0 * load.gradient[0]);
}

fn scatter_layer(stencil: Stencil, load: Load, node: u32, weight: vec4<f32>, momentum: vec3<f32>) {
    scatter_row(stencil, load, node, along_y(stencil, 0, weight), momentum);
    scatter_row(stencil, load, node + grid.node_strides.x, along_y(stencil, 1, weight), momentum + load.gradient[1]);
    scatter_row(stencil, load, node + 2u * grid.node_strides.x, along_y(stencil, 2, weight), momentum + 2.0 * load.gradient[1]);
}

// The particle counts for a `share` of one.
fn scatter(stencil: Stencil, velocity: vec3<f32>, gradient: mat3x3<f32>, pressure: f32, density: f32, share: f32) {
    let scale = density * share * MOMENTUM_SCALE;
    let load = Load((velocity + gradient * stencil.offset) * scale, gradient * scale, pressure * scale, density * share * MASS_SCALE, share * MASS_SCALE);
    let node = first_node(stencil);
    withheld = vec3(0.0);
    scatter_layer(stencil, load, node, along_z(stencil, 0), load.momentum);
    if !PLANAR {
        scatter_layer(stencil, load, node + grid.node_strides.y, along_z(stencil, 1), load.momentum + load.gradient[2]);
        scatter_layer(stencil, load, node + 2u * grid.node_strides.y, along_z(stencil, 2), load.momentum + 2.0 * load.gradient[2]);
    }
}
