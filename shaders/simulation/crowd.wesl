// Sorts the listed particles by their cells, and sums what their neighbours do to each.
//
// The cells of an endless grid fall into a table of buckets, so that those along x stay in a row. The sort counts with
// atomics, and leaves a bucket's particles in any order. The sums are integers, so that order cannot show.
//
// Of a crowded bucket, only a share is seen by the others. Each particle's own random number decides whether it is.

import package::common::batch::{load_batch, stage_words};
import package::common::features::{FLOCKS, TOUCHES};
import package::common::geometry::circle;
import package::common::streams::narrow;
import package::common::threads::{WIDE_LOADS, WORKGROUP_SIZE};
import super::neighbour::{FLOCK_WEIGHTS, NEIGHBOUR_ROWS, OUTCOME, PLACE_AND_SIGHT, TRAITS, VELOCITY_AND_RADIUS, firmness_of};

const MOST_SEEN = 40u;
// The buckets that a thread of the scan takes, and the sums in each of its higher levels.
const FAN = 64u;
// A term of a sum is at most 1, and fewer than 2¹¹ neighbours are seen.
const TERM_SCALE = 1048576.0;
// The overlap, in its own radii, from which a ball is pushed no harder.
const DEEPEST = 2.0;
// With more contacts than this, they share the stiffness of so many.
const MOST_CONTACTS = 8.0;
// The share of its hardest push that a ball which is not firm yet also gets in a way of its own.
const JOSTLE = 0.1;

struct Crowd {
    count: u32,
    // A power of two. One more bucket takes those that are not seen.
    buckets: u32,
    cell: f32,
    seconds: f32,
    padding: array<u32, 4>,
}

@group(0) @binding(0) var<storage, read_write> listed: array<vec4<u32>>;
// The first two rows of each, and then each one's place in `listed`.
@group(0) @binding(1) var<storage, read_write> sorted: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> wide_sorted: array<vec2<u64>>;
// For each bucket its particles; then those that are seen, which become where it starts; then the levels of the scan.
@group(0) @binding(2) var<storage, read_write> buckets: array<atomic<u32>>;

var<private> crowd: Crowd;

fn load_crowd() {
    load_batch();
    crowd = Crowd(stage_words[0].x, stage_words[0].y, bitcast<f32>(stage_words[0].z), bitcast<f32>(stage_words[0].w), array<u32, 4>());
}

fn listed_row(index: u32, row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(listed[NEIGHBOUR_ROWS * index + row]);
}

fn sorted_words(index: u32) -> vec4<u32> {
    if WIDE_LOADS {
        return narrow(wide_sorted[index]);
    }
    return sorted[index];
}

fn sorted_row(place: u32, row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(sorted_words(2u * place + row));
}

fn start_word(bucket: u32) -> u32 {
    return crowd.buckets + bucket;
}

// Level 0 has a sum for every FAN buckets.
fn sum_word(level: u32, index: u32) -> u32 {
    return 2u * crowd.buckets + FAN + level * (crowd.buckets / FAN + FAN) + index;
}

fn cell_of(place: vec3<f32>) -> vec3<i32> {
    return vec3<i32>(floor(clamp(place / crowd.cell, vec3(-1e9), vec3(1e9))));
}

// The strides are irrational shares of the table, which keeps rows apart whatever the crowd's shape.
fn bucket_of(cell: vec3<i32>) -> u32 {
    let strides = vec2<u32>(f32(crowd.buckets) * vec2(0.7548777, 0.5698403)) | vec2(1u);
    return dot(bitcast<vec3<u32>>(cell), vec3(1u, strides)) & (crowd.buckets - 1u);
}

fn is_listed(index: u32) -> bool {
    return (index < crowd.count) && (listed_row(index, PLACE_AND_SIGHT).w + abs(listed_row(index, VELOCITY_AND_RADIUS).w) > 0.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn clear_buckets(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    for (var word = 8u * thread.x; word < min(8u * thread.x + 8u, sum_word(3u, 0u)); word++) {
        atomicStore(&buckets[word], 0u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_all(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    if is_listed(thread.x) {
        atomicAdd(&buckets[bucket_of(cell_of(listed_row(thread.x, PLACE_AND_SIGHT).xyz))], 1u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_seen(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    if is_listed(thread.x) {
        let own = bucket_of(cell_of(listed_row(thread.x, PLACE_AND_SIGHT).xyz));
        let is_seen = listed_row(thread.x, TRAITS).w * f32(atomicLoad(&buckets[own])) < f32(MOST_SEEN);
        let bucket = select(crowd.buckets, own, is_seen);
        listed[NEIGHBOUR_ROWS * thread.x + OUTCOME] = vec4(bucket, atomicAdd(&buckets[start_word(bucket)], 1u), 0u, 0u);
    }
}

fn sum_of(first: u32, count: u32) -> u32 {
    var sum = 0u;
    for (var word = first; word < first + count; word++) {
        sum += atomicLoad(&buckets[word]);
    }
    return sum;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_buckets(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    if thread.x <= crowd.buckets / FAN {
        let sum = sum_of(start_word(FAN * thread.x), FAN);
        atomicStore(&buckets[sum_word(0u, thread.x)], sum);
        atomicAdd(&buckets[sum_word(1u, thread.x / FAN)], sum);
        atomicAdd(&buckets[sum_word(2u, thread.x / (FAN * FAN))], sum);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_buckets(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    if thread.x > crowd.buckets / FAN {
        return;
    }
    let places = vec3(thread.x, thread.x / FAN, thread.x / (FAN * FAN));
    let before = vec3(places.xy % FAN, places.z);
    let firsts = places - before;
    var start = sum_of(sum_word(0u, firsts.x), before.x) + sum_of(sum_word(1u, firsts.y), before.y) + sum_of(sum_word(2u, 0u), before.z);
    for (var bucket = FAN * thread.x; bucket < FAN * (thread.x + 1u); bucket++) {
        start += atomicExchange(&buckets[start_word(bucket)], start);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn place_sorted(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    if is_listed(thread.x) {
        let first = NEIGHBOUR_ROWS * thread.x;
        let own = listed[first + OUTCOME];
        let place = atomicLoad(&buckets[start_word(own.x)]) + own.y;
        sorted[2u * place] = listed[first + PLACE_AND_SIGHT];
        sorted[2u * place + 1u] = listed[first + VELOCITY_AND_RADIUS];
        sorted[2u * crowd.count + place] = vec4(thread.x);
    }
}

fn term(vector: vec4<f32>) -> vec4<i32> {
    return vec4<i32>(round(clamp(vector, vec4(-1.0), vec4(1.0)) * TERM_SCALE));
}

fn total(sum: vec4<i32>) -> vec4<f32> {
    return vec4<f32>(sum) / TERM_SCALE;
}

// A thread for each place of the sorted list, so that neighbouring threads read the same rows.
@compute @workgroup_size(WORKGROUP_SIZE)
fn feel_neighbours(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_crowd();
    let seen = atomicLoad(&buckets[start_word(crowd.buckets)]);
    if thread.x >= atomicLoad(&buckets[start_word(crowd.buckets + 1u)]) {
        return;
    }
    let index = sorted_words(2u * crowd.count + thread.x).x;
    let own = sorted_row(thread.x, PLACE_AND_SIGHT);
    let ball = sorted_row(thread.x, VELOCITY_AND_RADIUS);
    let radius = abs(ball.w);
    let weights = listed_row(index, FLOCK_WEIGHTS);
    let traits = listed_row(index, TRAITS);
    // A parameter may have made it stiffer than the substeps allow.
    let stiffness = min(traits.y, 0.3 / (crowd.seconds * crowd.seconds));
    let lag = traits.z * inverseSqrt(max(2.0 * stiffness, 1e-20));
    let speeds = max(2.0 * traits.x, 1e-20);
    let inverse = 1.0 / max(vec4(own.w, weights.w, speeds, DEEPEST * radius), vec4(1e-20));
    // The way to one that is on the very same spot.
    let height = 2.0 * traits.w - 1.0;
    let anyhow = vec3(circle(fract(traits.w * 4093.0)) * sqrt(1.0 - height * height), height);

    var toward = vec4(0);
    var along = vec4(0);
    var apart = vec4(0);
    var pushed = vec4(0);
    var deepest = 0.0;
    let cell = cell_of(own.xyz);
    for (var row = 0; row < 9; row++) {
        let first = bucket_of(cell + vec3(-1, row % 3 - 1, row / 3 - 1));
        let last = (first + 2u) & (crowd.buckets - 1u);
        let start = atomicLoad(&buckets[start_word(first)]);
        // A row may run on from the table's end to its start.
        let end = atomicLoad(&buckets[start_word(last + 1u)]) + select(0u, seen, last < first);
        var next = start;
        // The test at the end spares a software driver a turn; see `emitter/life.wesl`.
        while next < end {
            let place = select(next, next - seen, next >= seen);
            let other = sorted_row(place, PLACE_AND_SIGHT);
            let other_ball = sorted_row(place, VELOCITY_AND_RADIUS);
            let offset = other.xyz - own.xyz;
            let gap = length(offset);
            let way = select(offset / max(gap, 1e-30), anyhow, gap == 0.0);
            let closing = other_ball.xyz - ball.xyz;
            if FLOCKS {
                let is_mate = (place != thread.x) & (other.w > 0.0) & (gap < own.w);
                let weight = select(0.0, 1.0 - gap * inverse.x, is_mate);
                toward += term(weight * vec4(offset * inverse.x, 1.0));
                along += term(weight * vec4(closing * inverse.z, 0.0));
                apart -= term(vec4(way * select(0.0, max(1.0 - gap * inverse.y, 0.0), is_mate), 0.0));
            }
            if TOUCHES {
                let overlap = radius + abs(other_ball.w) - gap;
                let touches = (place != thread.x) & (ball.w != 0.0) & (other_ball.w != 0.0) & (overlap > 0.0);
                let firmness = min(firmness_of(ball.w), firmness_of(other_ball.w));
                let push = saturate(firmness * (firmness * overlap - 2.0 * lag * dot(closing, way)) * inverse.w);
                deepest = max(deepest, select(0.0, overlap, touches));
                pushed += term(select(vec4(0.0), vec4(-push * way, 1.0), touches));
            }
            next++;
            if next >= end {
                break;
            }
        }
    }
    let mean = (weights.y * speeds * total(along).xyz + weights.z * own.w * total(toward).xyz) / max(total(toward).w, 1.0);
    let contact = total(pushed).xyz * (stiffness * DEEPEST * radius / max(total(pushed).w / MOST_CONTACTS, 1.0));
    // Balls that have sunk through each other to a floor or a wall lie in one plane, where no push would part them.
    let jostle = anyhow * select(0.0, JOSTLE * stiffness * deepest * firmness_of(ball.w) * firmness_of(ball.w), ball.w < 0.0);
    let is_clear = f32((ball.w > 0.0) | (deepest < 0.1 * radius));
    listed[NEIGHBOUR_ROWS * index + OUTCOME] = bitcast<vec4<u32>>(vec4(weights.x * total(apart).xyz + mean + contact + jostle, is_clear));
}
