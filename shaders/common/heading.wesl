// A sprite that lies along its velocity keeps its direction when it stops. The velocity holds that
// direction at a speed too low to move anything, so it takes no room in the slot.

override ALIGNED: bool;

const CREEP = 1e-18;

fn largest_part(vector: vec3<f32>) -> f32 {
    return max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
}

// The velocity of a particle that stands still, and faces as `velocity` does.
fn halted(velocity: vec3<f32>) -> vec3<f32> {
    if !ALIGNED {
        return vec3(0.0);
    }
    return velocity * (CREEP / max(largest_part(velocity), 1e-30));
}

// `after`, unless that is no more than `noise`.
fn keep_heading(before: vec3<f32>, after: vec3<f32>, noise: f32) -> vec3<f32> {
    if !ALIGNED {
        return after;
    }
    return select(after, halted(before), largest_part(after) <= max(noise, 2.0 * CREEP));
}

fn without_heading(velocity: vec3<f32>) -> vec3<f32> {
    if !ALIGNED {
        return velocity;
    }
    return select(velocity, vec3(0.0), largest_part(velocity) <= 2.0 * CREEP);
}
