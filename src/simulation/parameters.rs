//! An emitter, and the world that it moves in, as the shaders' uniform.

use bytemuck::Zeroable;
use glam::{UVec4, Vec3, Vec4};

use super::bearing::Bearing;
use super::roster::Roster;
use crate::hash::fold;
use crate::layout::{self, Curve, MOST_STREAMS, wide};
use crate::scene::{
    Collider, Domain, Ease, Emitter, Field, Key, Scene, Varied, Wrap, placement, spline,
};
use crate::schedule::{Attribute, Distributions, Seed, Ticks, Transform, key_instant};
use crate::time::{NANOS_PER_SECOND, nanos};

/// A number that shaders divide by, unless it is 0. A GPU takes the tiniest for 0, and the largest
/// position divided by this is still finite.
fn divisor(number: f32) -> f32 {
    if number > 0.0 { number.max(1e-18) } else { 0.0 }
}

fn ease(ease: Ease) -> f32 {
    match ease {
        Ease::Linear => 0.0,
        Ease::In => 1.0,
        Ease::Out => 2.0,
        Ease::InOut => 3.0,
    }
}

/// See `shaders/simulation/stream.wesl`.
fn period(fixed: u128) -> [u32; 4] {
    let ([low, high], frequency) =
        (wide((fixed >> 32) as u64), 2_f64.powi(32) / fixed.max(1) as f64);
    [low, high, fixed as u32, (frequency as f32).to_bits()]
}

/// The keys of all curves, in one list.
#[derive(Default)]
pub struct Keys(pub Vec<layout::Key>);

impl Keys {
    /// Those of the fields and colliders, which come first for every emitter. Each field has three curves
    /// among the results, and then each collider two.
    pub fn of_world(scene: &Scene) -> (Self, Vec<Curve>) {
        let (mut keys, mut curves) = (Self::default(), Vec::new());
        let vector = |own: Vec3| own.extend(0.0).into();
        for field in &scene.fields {
            curves.push(keys.add(field.strength_keys(), |strength| Vec4::splat(strength).into()));
            curves.extend(
                [&field.center_keys, &field.rotation_keys].map(|own| keys.add(own, vector)),
            );
        }
        for collider in &scene.colliders {
            curves.extend(
                [&collider.center_keys[..], collider.turn_keys()].map(|own| keys.add(own, vector)),
            );
        }
        (keys, curves)
    }

    fn add<T: Copy>(&mut self, keys: &[Key<T>], range: impl Fn(T) -> Varied<Vec4>) -> Curve {
        let first = self.0.len() as u32;
        self.0.extend(keys.iter().map(|key| {
            let Varied { min, max, .. } = range(key.value);
            layout::Key {
                instant: wide(key_instant(key) as u64),
                time: key.time,
                ease: ease(key.ease),
                min,
                max,
            }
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

/// The uniform of the emitter at `index`.
pub fn parameters(
    scene: &Scene,
    index: usize,
    distributions: &Distributions,
    roster: &Roster,
    bearings: &[Bearing],
) -> Box<layout::Parameters> {
    let mut parameters: Box<layout::Parameters> = Box::new(Zeroable::zeroed());
    let (own, Keys(keys)) = emitter(scene, index, distributions, bearings);
    parameters.emitter = own;
    parameters.keys[..keys.len()].copy_from_slice(&keys);
    bytemuck::cast_slice_mut(&mut parameters.roster)[..roster.numbers.len()]
        .copy_from_slice(&roster.numbers);
    parameters
        .streams
        .iter_mut()
        .zip(&bearings[index].periods)
        .for_each(|(slot, &own)| *slot = period(own));
    parameters
}

/// `bearings` has one for each emitter of the scene.
pub fn emitter(
    scene: &Scene,
    index: usize,
    distributions: &Distributions,
    bearings: &[Bearing],
) -> (layout::Emitter, Keys) {
    let (emitter, Distributions { figure, target, .. }, tick_rate) =
        (&scene.emitters[index], distributions, scene.tick_rate);
    let (first, parent, bearing) =
        (&scene.emitters[scene.lineage(index)[0]], scene.parent_of(index), &bearings[index]);
    let mut keys = Keys::of_world(scene).0;
    let scalar = |range: Varied<f32>| range.map(Vec4::splat);
    let children_per_parent = scene.children_per_parent(index).max(1) as u32;
    let trail = emitter.trail.as_ref();
    let fixed = emitter.births.child_period().filter(|_| parent.is_some()).unwrap_or(0);
    let burst_count = (children_per_parent / scene.events(index)).max(1);
    let in_a_tick = ((Ticks { rate: tick_rate }.instant(1) as u128) << 32).checked_div(fixed);
    let wrap = |own: Option<Wrap>| {
        own.map_or([Vec3::ZERO; 2], |wrap| [wrap.center, wrap.half_size.map(divisor)])
    };
    let [wrap_center, wrap_half_size] = wrap(emitter.wrap);
    let [parent_wrap_center, parent_wrap_half_size] =
        wrap(parent.and_then(|own| scene.emitters[own].wrap));
    let parent_colors = parent
        .filter(|_| emitter.inherit_color)
        .map_or(&[][..], |own| &scene.emitters[own].color_over_life);
    let (mut force_inputs, mut shade_inputs) =
        ([Vec4::ZERO; crate::layout::MOST_FORCE_INPUTS], [Vec4::ZERO; 2]);
    force_inputs
        .iter_mut()
        .zip(scene.force_inputs(index).0)
        .for_each(|(slot, (_, own))| *slot = own.channels().as_vec4());
    let numbers = emitter
        .shade
        .as_ref()
        .map(|code| code.inputs(&scene.parameters).numbers())
        .unwrap_or_default();
    bytemuck::cast_slice_mut(&mut shade_inputs)[..numbers.len()].copy_from_slice(&numbers);
    let Emitter { matter, flock, contact, .. } = *emitter;
    let domain = scene.domain.filter(|_| matter.is_some());
    let inside = |own: Domain| (own.half_size - own.margin()).max(Vec3::ZERO);
    let path = keys.add_path(&emitter.path);
    let own = layout::Emitter {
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
        journey: distributions.lattice(Attribute::Journey),
        normal: emitter.normal.normalize(),
        padding: 0,
        shape_x: figure.axes.x_axis,
        shape_y: figure.axes.y_axis,
        shape_z: figure.axes.z_axis,
        shape_origin: figure.origin,
        shape_turn: figure.turn.into(),
        shape_count: figure.count,
        shape_faces: figure.faces,
        shape_reach: figure.reach,
        form: figure.form,
        is_hollow: figure.is_hollow.into(),
        spread: distributions.spread(),
        collision_radius: scene.collision_radius(index),
        domain_low: domain.map_or(Vec3::ZERO, |own| own.center - inside(own)),
        domain_high: domain.map_or(Vec3::ZERO, |own| own.center + inside(own)),
        cell: domain.map_or(0.0, |own| own.cell),
        wall_friction: domain.map_or(0.0, |own| own.friction),
        internal_friction: matter.map_or(0.0, |own| own.friction_angle.to_radians().sin()),
        viscosity: matter.map_or(0.0, |own| own.viscosity),
        density: matter.map_or(0.0, |own| own.kind.density() / scene.densities()[1]),
        look_ahead: flock.map_or(0.0, |own| own.look_ahead),
        flock_weights: flock.map_or(Vec4::ZERO, |own| {
            Vec4::new(own.separation, own.alignment, own.cohesion, own.spacing * own.radius)
        }),
        flock_speeds: flock.map_or([0.0; 2], |own| [own.speed.min, own.speed.max]).into(),
        flock_radius: flock.map_or(0.0, |own| own.radius),
        contact_radius: contact.map_or(0.0, |own| own.radius),
        contact_stiffness: contact
            .map_or(0.0, |own| own.stiffness.unwrap_or_else(|| -scene.usual_stiffness())),
        contact_damping: contact.map_or(0.0, |own| own.damping),
        speed_curve: keys.add(&emitter.color_over_speed, Varied::from),
        hold_sweep: emitter.hold_sweep,
        force_from_velocity: emitter.force_from_velocity,
        stretch: emitter.stretch,
        intensity: emitter.intensity,
        flipbook_fps: emitter.flipbook.as_ref().and_then(|book| book.fps).unwrap_or(0.0),
        pivot: emitter.pivot,
        trail_width: trail.map_or(0.0, |trail| trail.width),
        erosion_edge: emitter.erosion_edge,
        self_shadow: emitter.self_shadow,
        longest: emitter.ribbon.as_ref().and_then(|ribbon| ribbon.longest).unwrap_or(1e30),
        wrap_center,
        wrap_half_size,
        parent_wrap_center,
        parent_wrap_half_size,
        target_ease: emitter.target.as_ref().map_or(0.0, |own| ease(own.ease)),
        target_center: emitter.target.as_ref().map_or(Vec3::ZERO, |own| own.place()),
        target_x: target.axes.x_axis,
        target_y: target.axes.y_axis,
        target_z: target.axes.z_axis,
        target_origin: target.origin,
        target_first: figure.texel_count(),
        target_count: target.count,
        target_faces: target.faces,
        index: index as u32,
        force_inputs,
        shade_inputs,
        fade_in: divisor(emitter.fade_in),
        size_curve: keys.add(&emitter.size_over_life, scalar),
        opacity_curve: keys.add(&emitter.opacity_over_life, scalar),
        color_curve: keys.add(&emitter.color_over_life, |range| range),
        gradient: keys.add(&emitter.gradient, Varied::from),
        path,
        carriage: if parent.is_some() { keys.add_path(&first.path) } else { path },
        parent_color_curve: keys.add(parent_colors, |range| range),
        color_keys: keys.add(&emitter.color_keys, |range| range),
        size_keys: keys.add(&emitter.size_keys, scalar),
        speed_keys: keys.add(&emitter.speed_keys, scalar),
        erosion_curve: keys.add(&emitter.erosion_over_life, |level| Vec4::splat(level).into()),
        draining_time: wide(emitter.draining_time() as u64),
        shortest_life: wide(distributions.shortest_life as u64),
        life_range: wide(distributions.life_range),
        loop_period: wide(scene.loop_period.map_or(0, nanos) as u64),
        child_period: period(fixed),
        salt: Seed::of(0).key(scene, index),
        per_burst: distributions.per_burst,
        burst_count,
        children_per_parent,
        bursts_per_root: scene.children_per_root(index) as u32 / burst_count,
        fan_out: in_a_tick
            .map_or(burst_count, |own| (own + 2).min(children_per_parent.into()) as u32),
        event_rows: bearing.rows,
        events_per_slot: bearing.per_slot,
        parent_event_rows: parent.map_or(0, |own| bearings[own].rows),
        bearing_collisions: bearing.collisions,
        streams: if bearing.periods.len() > MOST_STREAMS {
            0
        } else {
            bearing.periods.len() as u32
        },
        inherit_velocity: emitter.inherit_velocity,
        tick_length: NANOS_PER_SECOND as u32 / tick_rate,
        tick_remainder: NANOS_PER_SECOND as u32 % tick_rate,
        tick_rate,
        trail_apart: trail.map_or(1, |trail| trail.spacing(tick_rate).0),
        trail_points: trail.map_or(1, |trail| trail.spacing(tick_rate).1),
    };
    (own, keys)
}

/// A field with its centre at `place`, and turned by it. It lacks its keys and its vectors.
pub fn field(scene: &Scene, index: usize, place: Transform) -> layout::Field {
    let field @ Field { name, kind, strength, variation, .. } = &scene.fields[index];
    let is_turned = field.is_turned() || field.drivers.iter().any(|own| own.key == "rotation");
    let degrees = if field.rotation_keys.is_empty() { field.rotation } else { Vec3::ZERO };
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
        axis: if is_turned { numbers.axis } else { place.rotation * numbers.axis },
        rotation: (place.rotation * placement::turn(degrees)).into(),
        size: numbers.size,
        pace: wide((looped.unwrap_or(speed) * 1e-9 * 2_f64.powi(64)) as u64),
        variation: *variation,
        pull: numbers.pull,
        key: fold(start, name.bytes().chain([numbers.salt])),
        ..Zeroable::zeroed()
    }
}

/// A collider with its centre at `place`, and turned by it. It lacks its keys and its geometry, and is at rest.
pub fn collider(collider: &Collider, place: Transform) -> layout::Collider {
    let numbers = collider.solid().numbers(place.rotation);
    layout::Collider {
        center: (place.position.as_dvec3() + numbers.offset).as_vec3(),
        pivot: -numbers.offset.as_vec3().extend(0.0),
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
