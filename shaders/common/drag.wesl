// What linear drag leaves of a motion.

// After `time`, a velocity v has moved a particle v x, and an acceleration a has added a x to its
// velocity and moved it a y. A series stands in where the exponential would cancel.
fn drag_weights(drag: f32, time: f32) -> vec2<f32> {
    let x = drag * time;
    let s = min(x, 0.5);
    let tail = 1.0 / 720.0 - s * (1.0 / 5040.0 - s * (1.0 / 40320.0 - s * (1.0 / 362880.0)));
    let series = 0.5 - s * (1.0 / 6.0 - s * (1.0 / 24.0 - s * (1.0 / 120.0 - s * tail)));
    let large = max(x, 0.5);
    let left = (1.0 - exp(-large)) / large;
    let weights = select(vec2(left, (1.0 - left) / large), vec2(1.0 - s * series, series), x < 0.5);
    return weights * time * vec2(1.0, time);
}
