// The triangles that a particle touches. A search finds the one that ends a flight, and the next
// flight starts by answering it. So a tick with no contact takes one search.

import package::simulation::sweep::{Material, NO_TIME, move_along_with, respond, sweep};

// Flights in a row that go nowhere, after which a particle is caught between triangles.
const MOST_STALLS = 6u;

struct Touch {
    // Zero, if it is none.
    normal: vec3<f32>,
    material: Material,
    velocity: vec3<f32>,
}

struct Search {
    // The first contact ahead, and when that is.
    touch: Touch,
    time: f32,
    // A way shorter than this leaves it touching what it did.
    least_way: f32,
    // Out of a triangle that it is too near.
    push: vec3<f32>,
}

var<private> search: Search;
// Newest first.
var<private> touches: array<Touch, 3>;
var<private> stalls: u32;
var<private> was_pushed: bool;

fn forget_touches() {
    touches = array<Touch, 3>();
    stalls = 0u;
    was_pushed = false;
}

fn answer(touch: Touch) {
    let still = 2e-6 * (length(sweep.motion.velocity) + length(touch.velocity));
    move_along_with(touch.velocity);
    if any(touch.normal != vec3(0.0)) & (dot(sweep.motion.velocity, touch.normal) <= still) {
        respond(touch.material, touch.normal, still, 0.0);
    }
    move_along_with(-touch.velocity);
}

fn answer_touches() {
    answer(touches[2]);
    answer(touches[1]);
    answer(touches[0]);
    search = Search(Touch(), NO_TIME, 0.0, vec3(0.0));
}

// Takes in what the searches have found. Returns whether the particle is caught.
fn end_search() -> bool {
    let is_pushed = any(search.push != vec3(0.0));
    sweep.motion.position += search.push;
    sweep.flight = select(sweep.flight, 0.0, is_pushed);
    was_pushed |= is_pushed;

    let way = (length(sweep.motion.velocity - search.touch.velocity) + length(sweep.acceleration) * sweep.flight) * sweep.flight;
    let goes_on = way > search.least_way;
    let is_new = !is_pushed & (search.time <= sweep.flight);
    if is_new {
        touches = array(search.touch, touches[0], touches[1]);
    }
    touches[0].normal *= f32(is_new | !goes_on);
    touches[1].normal *= f32(!goes_on);
    touches[2].normal *= f32(!goes_on);
    stalls = select(stalls + u32(is_new), 0u, goes_on);
    return stalls >= MOST_STALLS;
}
