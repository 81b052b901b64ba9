//! An emitter with its ancestors, and the world that they move in, as the shaders' uniform.

use bytemuck::Zeroable;
use glam::{UVec4, Vec3, Vec4};

use super::roster::Roster;
use crate::hash::fold;
use crate::layout::{self, Curve, wide};
use crate::scene::{Collider, Ease, Field, Key, Scene, Varied, spline};
use crate::schedule::{Attribute, Distributions, Seed, Transform, key_instant};
use crate::time::{NANOS_PER_SECOND, nanos};

/// A number that shaders divide by, unless it is 0. A GPU takes the tiniest for 0, and the largest
/// position divided by this is still finite.
fn divisor(number: f32) -> f32 {
    if number > 0.0 { number.max(1e-18) } else { 0.0 }
}

/// The keys of all curves, in one list.
#[derive(Default)]
struct Keys(Vec<layout::Key>);

impl Keys {
    fn add<T: Copy>(&mut self, keys: &[Key<T>], range: impl Fn(T) -> Varied<Vec4>) -> Curve {
        let first = self.0.len() as u32;
        self.0.extend(keys.iter().map(|key| {
            let ease = match key.ease {
                Ease::Linear => 0.0,
                Ease::In => 1.0,
                Ease::Out => 2.0,
                Ease::InOut => 3.0,
            };
            let Varied { min, max, .. } = range(key.value);
            layout::Key { instant: wide(key_instant(key) as u64), time: key.time, ease, min, max }
        }));
        [first, keys.len() as u32]
    }

    fn add_path(&mut self, path: &[Key<Vec3>]) -> Curve {
        let curve = self.add(path, |offset| offset.extend(0.0).into());
        for (index, key) in self.0[curve[0] as usize..].iter_mut().enumerate() {
            key.max = spline::tangent(path, index).extend(0.0);
        }
        curve
    }
}

/// `levels` has the distributions of the emitter at `index` and its ancestors, from the first.
pub fn parameters(
    scene: &Scene,
    index: usize,
    levels: &[Distributions],
    roster: &Roster,
) -> Box<layout::Parameters> {
    let mut parameters: Box<layout::Parameters> = Box::new(Zeroable::zeroed());
    let mut keys = Keys::default();
    // The fields' keys come first, where `Surroundings` expects them.
    for field in &scene.fields {
        keys.add(strength_keys(field), |strength| Vec4::splat(strength).into());
    }
    bytemuck::cast_slice_mut(&mut parameters.roster)[..roster.numbers.len()]
        .copy_from_slice(&roster.numbers);
    let trail = scene.emitters[index].trail.as_ref();
    let trail_points = trail.map_or(1, |trail| trail.spacing(scene.tick_rate).1);
    let mut shape_first = 0;
    for ((slot, level), distributions) in
        parameters.levels.iter_mut().zip(scene.lineage(index)).zip(levels)
    {
        let descendants =
            (scene.children_per_root(index) / scene.children_per_root(level).max(1)).max(1) as u32;
        let own = emitter(scene, level, distributions, &mut keys);
        *slot = layout::Emitter { descendants, shape_first, trail_points, ..own };
        shape_first += distributions.figure.texels.len() as u32;
    }
    parameters.keys[..keys.0.len()].copy_from_slice(&keys.0);
    parameters
}

fn emitter(
    scene: &Scene,
    index: usize,
    distributions: &Distributions,
    keys: &mut Keys,
) -> layout::Emitter {
    let (emitter, figure, tick_rate) =
        (&scene.emitters[index], &distributions.figure, scene.tick_rate);
    let scalar = |range: Varied<f32>| range.map(Vec4::splat);
    let children_per_parent = scene.children_per_parent(index).max(1) as u32;
    let trail = emitter.trail.as_ref();
    let period = emitter.births.child_period().unwrap_or(0);
    layout::Emitter {
        position: distributions.lattice(Attribute::Position),
        offset: distributions.lattice(Attribute::Offset),
        velocity: distributions.lattice(Attribute::Velocity),
        force: distributions.lattice(Attribute::Force),
        color: distributions.lattice(Attribute::Color),
        size: distributions.lattice(Attribute::Size),
        fade: distributions.lattice(Attribute::Fade),
        speed: distributions.lattice(Attribute::Speed),
        drag: distributions.lattice(Attribute::Drag),
        hold: distributions.lattice(Attribute::Hold),
        outward: distributions.lattice(Attribute::Outward),
        rotation: distributions.lattice(Attribute::Rotation),
        spin: distributions.lattice(Attribute::Spin),
        end_rotation: distributions.lattice(Attribute::EndRotation),
        angle: distributions.lattice(Attribute::Angle),
        orbit: distributions.lattice(Attribute::Orbit),
        scale: distributions.lattice(Attribute::Scale),
        orientation: distributions.lattice(Attribute::Orientation),
        tumble: distributions.lattice(Attribute::Tumble),
        normal: emitter.normal.normalize(),
        padding: 0,
        shape_x: figure.axes.x_axis,
        shape_y: figure.axes.y_axis,
        shape_z: figure.axes.z_axis,
        shape_origin: figure.origin,
        shape_count: figure.count,
        shape_faces: figure.faces,
        shape_reach: figure.reach,
        form: figure.form,
        is_hollow: figure.is_hollow.into(),
        spread: distributions.spread(),
        collision_radius: emitter.collision_radius,
        hold_sweep: emitter.hold_sweep,
        force_from_velocity: emitter.force_from_velocity,
        wrap_center: emitter.wrap.map_or(Vec3::ZERO, |wrap| wrap.center),
        wrap_half_size: emitter.wrap.map_or(Vec3::ZERO, |wrap| wrap.half_size.map(divisor)),
        fade_in: divisor(emitter.fade_in),
        size_curve: keys.add(&emitter.size_over_life, scalar),
        opacity_curve: keys.add(&emitter.opacity_over_life, scalar),
        color_curve: keys.add(&emitter.color_over_life, |range| range),
        gradient: keys.add(&emitter.gradient, Varied::from),
        path: keys.add_path(&emitter.path),
        erosion_curve: keys.add(&emitter.erosion_over_life, |level| Vec4::splat(level).into()),
        draining_time: wide(emitter.draining_time() as u64),
        shortest_life: wide(distributions.shortest_life as u64),
        life_range: wide(distributions.life_range),
        loop_period: wide(scene.loop_period.map_or(0, nanos) as u64),
        child_period: wide((period >> 32) as u64),
        child_period_fraction: period as u32,
        salt: Seed::of(0).key(scene, index),
        per_burst: distributions.per_burst,
        burst_count: (children_per_parent / scene.events(index)).max(1),
        children_per_parent,
        children_per_root: scene.children_per_root(index).max(1) as u32,
        inherit_velocity: emitter.inherit_velocity,
        tick_length: NANOS_PER_SECOND as u32 / tick_rate,
        tick_remainder: NANOS_PER_SECOND as u32 % tick_rate,
        tick_rate,
        trail_apart: trail.map_or(1, |trail| trail.spacing(tick_rate).0),
        // These depend on the other levels, so `parameters` sets them.
        descendants: 0,
        shape_first: 0,
        trail_points: 0,
    }
}

/// A constant needs none.
pub fn strength_keys(field: &Field) -> &[Key<f32>] {
    if field.strength.len() > 1 { &field.strength } else { &[] }
}

/// A field with its centre at `place`, and its axis turned by it. It lacks its keys.
pub fn field(scene: &Scene, index: usize, place: Transform) -> layout::Field {
    let Field { name, kind, strength, variation, .. } = &scene.fields[index];
    let numbers = kind.behaviour().numbers();
    let speed = f64::from(numbers.speed);
    // A loop holds a whole number of cycles.
    let looped = scene
        .loop_period
        .filter(|_| speed > 0.0)
        .map(|period| (speed * period).round().max(1.0) / period);
    let is_like = |other: &&Field| {
        other.name == *name && std::mem::discriminant(&other.kind) == std::mem::discriminant(kind)
    };
    let nth = scene.fields[..index].iter().filter(is_like).count() as u32;
    let start = UVec4::new(scene.seed as u32, (scene.seed >> 32) as u32, nth, 0);
    layout::Field {
        center: place.position,
        strength: strength[0].value,
        axis: place.rotation * numbers.axis,
        size: numbers.size,
        pace: wide((looped.unwrap_or(speed) * 1e-9 * 2_f64.powi(64)) as u64),
        strength_keys: [0; 2],
        variation: *variation,
        pull: numbers.pull,
        key: fold(start, name.bytes().chain([numbers.salt])),
    }
}

/// A collider with its centre at `place`, and turned by it. It lacks its geometry, and is at rest.
pub fn collider(collider: &Collider, place: Transform) -> layout::Collider {
    let numbers = collider.kind.behaviour().numbers(place.rotation);
    layout::Collider {
        center: (place.position.as_dvec3() + numbers.offset).as_vec3(),
        radius: numbers.radius,
        half_size: numbers.half_size,
        restitution: collider.restitution,
        rotation: numbers.rotation.normalize().into(),
        friction: collider.friction,
        kill: collider.kill.into(),
        reach: if numbers.is_endless || collider.hollow {
            1e30
        } else {
            1.01 * (numbers.half_size.length() + numbers.radius)
        },
        ..Zeroable::zeroed()
    }
}
