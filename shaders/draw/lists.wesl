// A group's lists of the billboards that each draw takes.

struct Lists {
    // In `marks`, for each list: its length, then a count for each tile, and then its bits.
    first_word: u32,
    stride: u32,
    tiles: u32,
    // The billboards of the group.
    items: u32,
    // In `list`. The first list has `capacity` entries, and each further one `reduced_capacity`.
    first_entry: u32,
    capacity: u32,
    reduced_capacity: u32,
    // A list has `slices` draws in a row, each of up to `slice_length` quads.
    first_draw: u32,
    slices: u32,
    slice_length: u32,
    first_record: u32,
    // 1 if its billboards are counted as those that the splat renderer has left.
    is_split: u32,
    // The draws of each slice: one, or one for each of a mesh's textures.
    parts: u32,
}

// A `Draw` takes so many words, so that it can be bound as a uniform.
const DRAW_WORDS = 64u;

@group(0) @binding(0) var<uniform> lists: Lists;
@group(0) @binding(1) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> list: array<u32>;
@group(0) @binding(3) var<storage, read_write> draws: array<u32>;

fn publish(draw: u32, first: u32, count: u32, is_listed: bool) {
    for (var part = 0u; part < lists.parts; part++) {
        let at = (lists.first_draw + draw * lists.parts + part) * DRAW_WORDS;
        let per_instance = draws[at + 17u];
        draws[at] = draws[at + 16u] * min(count, per_instance);
        draws[at + 1u] = (count + per_instance - 1u) / per_instance;
        draws[at + 5u] = first;
        draws[at + 6u] = count;
        draws[at + 7u] = u32(is_listed);
    }
}
