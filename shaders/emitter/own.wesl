// The emitter of a stage: the features of its birth values, its parameters and its random values.

import package::common::parameters::{Emitter, Lattice, parameters};
import package::common::random::{Identity, hash};

// A bit for each attribute that is not constant.
override VARIED: u32;
override REPLAY: bool;
override HAS_SPEED: bool;
override FORCE_FROM_VELOCITY: bool;
override OUTWARD: bool;
override SPREAD: bool;
override PATH: bool;
override SMOOTH_PATH: bool;
override INHERITS_NORMAL: bool;
override HOLD: bool;
override DRAG: bool;
override GRADIENT: bool;
override COLOR_CURVE: bool;
override VARIED_CURVES: bool;
override ANGLED: bool;
override ORBITS: bool;
override HAS_END_RADIUS: bool;
// A birth value follows keys over the scene's time.
override KEYED_COLOR: bool;
override KEYED_SIZE: bool;
override KEYED_SPEED: bool;
// A range reaches beyond what its value can be.
override CLAMPED_LIFE: bool;
override CLAMPED_CURVES: bool;
// The number of its file in `shapes`, or 0.
override FORM: u32;
override HOLLOW: bool;
override IN_TURN: bool;
override SHAPE_COLORS: bool;
// The parameters name the shape instead, which is none that comes from a file.
override ANY_FORM: bool;

var<private> emitter: Emitter;

fn load_emitter() {
    emitter = parameters.emitter;
}

fn random_bits(what: u32, identity: Identity) -> vec4<u32> {
    let per_burst = (emitter.per_burst >> min(what, 31u)) & 1u;
    let number = select(identity.number, identity.burst, per_burst == 1u);
    return hash(vec4(number.x, number.y ^ identity.key.y, identity.key.x, 2u * what + per_burst));
}

// Four numbers from 0 up to 1.
fn shares(what: u32, identity: Identity) -> vec4<f32> {
    return vec4<f32>(vec4<i32>(random_bits(what, identity) >> vec4(8u))) * (1.0 / 16777216.0);
}

fn draw(what: u32, lattice: Lattice, identity: Identity) -> vec4<f32> {
    if ((VARIED >> what) & 1u) == 0u {
        return lattice.min;
    }
    return lattice.min + floor(shares(what, identity) * lattice.steps) * lattice.step;
}
