// The corners of a strip's segments. Each node in use starts one, which runs to the next in use.

import package::common::geometry::with_length;
import super::camera::toward_eye;
import super::draws::records;
import super::look::look;
import super::records::{PLACE, load_pair, record_at, vector_in};
import super::shading::{LIES, STANDS, STRETCHES, TILES, has};

@group(0) @binding(7) var<storage, read> finished_marks: array<u32>;

struct Joint {
    // The node that it lies at.
    index: u32,
    // Toward the newest, and toward the top of its sprite. Each has a length of 1, or is zero.
    along: vec3<f32>,
    across: vec3<f32>,
    // Its place along the sprite.
    u: f32,
    shows: bool,
}

fn position_of_node(index: u32) -> vec3<f32> {
    return vector_in(textureLoad(records, record_at(look.first_record + look.records + index), PLACE, 0));
}

// The nearest node in use on the way from `index` to `end`, which is in use. At that end it is `index`.
fn neighbour(index: u32, end: u32) -> u32 {
    let is_upward = end > index;
    var at = select(index - 1u, index + 1u, is_upward);
    var found = select(0xffffffffu, index, index == end);
    // A longer run of the dead than this breaks the strip.
    for (var turn = 0u; (found == 0xffffffffu) & (turn < 1024u); turn++) {
        let mask = select(0xffffffffu >> (31u - at % 32u), 0xffffffffu << (at % 32u), is_upward);
        let bits = finished_marks[look.first_mark + at / 32u] & mask;
        found = select(found, (at & ~31u) + select(firstLeadingBit(bits), firstTrailingBit(bits), is_upward), bits != 0u);
        at = select((at & ~31u) - 1u, (at | 31u) + 1u, is_upward);
    }
    return select(found, index, found == 0xffffffffu);
}

// Zero, if the strip breaks there.
fn way_between(start: vec3<f32>, end: vec3<f32>, longest: f32) -> vec3<f32> {
    return select(vec3(0.0), with_length(end - start, 1.0), distance(start, end) <= longest);
}

// The start or the end of the segment that starts at the node `first`.
fn joint_of(first: u32, is_end: bool, is_used: bool, longest: f32) -> Joint {
    let start = load_pair(records, look.first_record + look.records + first);
    let strip = load_pair(records, look.first_record + 2u * look.records + first).first.w;
    let known = vec2(~finished_marks[look.first_end + 2u * strip], finished_marks[look.first_end + 2u * strip + 1u]);
    let ends = select(vec2(first), known, is_used);
    let second = neighbour(first, ends.y);
    let index = select(first, second, is_end);
    let outer = position_of_node(neighbour(index, select(ends.x, ends.y, is_end)));

    let here = position_of_node(index);
    let own = way_between(vector_in(start.first), position_of_node(second), longest);
    let along = with_length(own + way_between(here, outer, longest) * select(-1.0, 1.0, is_end), 1.0);
    let finish = start.first.w;
    let normal = vector_in(load_pair(records, look.first_record + 2u * look.records + index).first);
    let across = with_length(cross(select(toward_eye(here), normal, has(finish, LIES)), along), 1.0);

    let tiles = vector_in(start.second).yz;
    var u = select(0.5, tiles.x + tiles.y * f32(index - first), has(finish, TILES));
    u = select(u, f32(index - ends.x) / max(f32(ends.y - ends.x), 1.0), has(finish, STRETCHES));
    return Joint(index, along, select(across, normal, has(finish, STANDS)), u, any(own != vec3(0.0)));
}
