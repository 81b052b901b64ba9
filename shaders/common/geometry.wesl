// Turns and directions.

fn rotate(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// Scaled first, so that a tiny vector's square does not vanish. Zero stays zero.
fn with_length(vector: vec3<f32>, wanted: f32) -> vec3<f32> {
    let largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
    let direction = vector / max(largest, 1e-30);
    return direction * (wanted / max(length(direction), 1e-15));
}

// The cosine and sine of so many turns. A GPU's own need be right only to 11 bits.
fn circle(turns: f32) -> vec2<f32> {
    let quarters = round(4.0 * turns);
    let x = (4.0 * turns - quarters) * 1.5707963268;
    let s = x * x;
    let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0))));
    let sine = x + x * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0))));
    let quarter = i32(quarters);
    let turned = select(vec2(cosine, sine), vec2(-sine, cosine), (quarter & 1) == 1);
    return select(turned, -turned, (quarter & 2) == 2);
}

// Two unit vectors at right angles to `axis` and to each other, after Duff et al., "Building an
// Orthonormal Basis, Revisited", 2017.
fn across(axis: vec3<f32>) -> mat2x3<f32> {
    let side = select(-1.0, 1.0, axis.z >= 0.0);
    let a = -1.0 / (side + axis.z);
    let b = axis.x * axis.y * a;
    return mat2x3(vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x), vec3(b, side + axis.y * axis.y * a, -axis.y));
}

const NO_TURN = vec4(0.0, 0.0, 0.0, 1.0);

// The turn by `first` and then by `second`.
fn compose(second: vec4<f32>, first: vec4<f32>) -> vec4<f32> {
    return vec4(second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz), second.w * first.w - dot(second.xyz, first.xyz));
}

fn undone(rotation: vec4<f32>) -> vec4<f32> {
    return vec4(-rotation.xyz, rotation.w);
}

// About `turns`, and so many times round as it is long.
fn turn_by(turns: vec3<f32>) -> vec4<f32> {
    let half = circle(fract(0.5 * length(turns)));
    return vec4(with_length(turns, half.y), half.x);
}

// So many `turns` about x, then y, then z.
fn euler_turn(turns: vec3<f32>) -> vec4<f32> {
    let tilt = compose(turn_by(vec3(0.0, turns.y, 0.0)), turn_by(vec3(turns.x, 0.0, 0.0)));
    return compose(turn_by(vec3(0.0, 0.0, turns.z)), tilt);
}

// The shortest turn from y to a unit vector, or none if that is zero. To -y it is about x.
fn arc_from_y(way: vec3<f32>) -> vec4<f32> {
    let unscaled = vec4(way.z, 0.0, -way.x, 1.0 + way.y);
    return select(normalize(unscaled), vec4(1.0, 0.0, 0.0, 0.0), dot(unscaled, unscaled) < 1e-10);
}
