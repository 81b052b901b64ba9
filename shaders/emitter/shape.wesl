// A particle's place in its emitter's shape.

import package::common::figure::{Chance, Figure, ShapePoint, item_of, shape_texel};
import package::common::random::{Identity, POSITION, SHAPE, SHAPE_DEPTH};
import package::shapes::any::any_shape;
import super::own::{ANY_FORM, FORM, HOLLOW, IN_TURN, draw, emitter, random_bits, shares};

fn own_figure(is_hollow: bool) -> Figure {
    let axes = mat3x3(emitter.shape_x, emitter.shape_y, emitter.shape_z);
    return Figure(axes, emitter.shape_origin, emitter.shape_turn, emitter.shape_faces, 0u, emitter.shape_count, is_hollow, IN_TURN);
}

fn chance_of(identity: Identity) -> Chance {
    return Chance(shares(SHAPE, identity), shares(SHAPE_DEPTH, identity), random_bits(SHAPE_DEPTH, identity).x, identity.number);
}

fn shape_color(identity: Identity) -> vec4<f32> {
    let figure = own_figure(HOLLOW);
    return unpack4x8unorm(shape_texel(figure, item_of(figure, chance_of(identity))).w);
}

fn shape_point(identity: Identity) -> ShapePoint {
    if ANY_FORM {
        // An entry has 24 bits. For a branch that it knew to be uniform, lavapipe 22 might compile the stage anew in every dispatch.
        let zero = identity.entry >> 24u;
        return point_of(emitter.form + zero, emitter.is_hollow + zero == 1u, identity);
    }
    return point_of(FORM, HOLLOW, identity);
}

fn point_of(form: u32, is_hollow: bool, identity: Identity) -> ShapePoint {
    if form == 0u {
        return ShapePoint(vec3(0.0), draw(POSITION, emitter.position, identity).xyz, vec3(0.0));
    }
    return any_shape(form, !ANY_FORM, own_figure(is_hollow), chance_of(identity));
}
