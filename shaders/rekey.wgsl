// Readies the cards from `first` to `end` for the next sort of several; see `src/draw/births.rs`.

override WORKGROUP_SIZE: u32;

struct Rekey {
    first: u32,
    end: u32,
    // Which of a card's three keys comes next.
    key: u32,
    threads: u32,
}

@group(0) @binding(0) var<uniform> settings: Rekey;
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> order: array<u32>;
@group(0) @binding(3) var cards: texture_2d_array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn number(@builtin(global_invocation_id) thread: vec3<u32>) {
    for (var place = settings.first + thread.x; place < settings.end; place += settings.threads) {
        order[place] = place;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn rekey(@builtin(global_invocation_id) thread: vec3<u32>) {
    let width = textureDimensions(cards).x;
    for (var place = settings.first + thread.x; place < settings.end; place += settings.threads) {
        let card = order[place];
        keys[place] = textureLoad(cards, vec2(card % width, card / width), 3, 0)[settings.key];
    }
}
