//! A smooth path through keys: a cubic Hermite curve, with the tangents of Catmull and Rom.

use glam::{DVec3, Vec3};

use super::Key;

/// The velocity at the key at `index`. It is zero beside a key at the same place, so that a pause
/// stays one. A path that ends where it began goes smoothly round.
pub fn tangent(keys: &[Key<Vec3>], index: usize) -> Vec3 {
    let last = keys.len() - 1;
    let is_closed = last > 1 && keys[0].value == keys[last].value;
    let before = index.checked_sub(1).or(is_closed.then(|| last - 1));
    let after = (index < last).then_some(index).or(is_closed.then_some(0));
    let (mut way, mut time) = (Vec3::ZERO, 0.0);
    for [from, to] in [before, after].into_iter().flatten().map(|leg| [keys[leg], keys[leg + 1]]) {
        if from.value == to.value {
            return Vec3::ZERO;
        }
        (way, time) = (way + (to.value - from.value), time + (to.time - from.time));
    }
    way / time.max(1e-9)
}

/// How far the curve is from the key at `from`, at a `share` of the leg that starts there and lasts
/// `duration`.
pub fn offset(keys: &[Key<Vec3>], from: usize, duration: f64, share: f64) -> DVec3 {
    let [start, end] = [from, from + 1].map(|index| tangent(keys, index).as_dvec3() * duration);
    let (change, left) = ((keys[from + 1].value - keys[from].value).as_dvec3(), 1.0 - share);
    change * (share * share * (3.0 - 2.0 * share)) + (start * left - end * share) * (share * left)
}
