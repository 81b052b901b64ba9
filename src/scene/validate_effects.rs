//! The rules for shapes, curves, looks, children, loops, fields and colliders.

use glam::Vec3;

use super::validate::{
    Bounds, Fault, MOST_BIRTHS_A_SECOND, MOST_BIRTHS_IN_A_LIFE, Section, VariedRules,
};
use super::{
    Births, Collider, ColliderKind, Emitter, Event, Field, FieldKind, Key, MOST_LEVELS, Per, Scene,
    Shape, Space, Varied, suggest,
};
use crate::time::seconds;

const MOST_CURVE_KEYS: usize = 16;
const MOST_PATH_KEYS: usize = 64;
pub(crate) const MOST_FIELDS: usize = 12;
pub(crate) const MOST_COLLIDERS: usize = 16;
/// The one draw of a depth sort binds them all.
pub(crate) const MOST_SORTED_SPRITES: usize = 8;
/// A child's slot has only 40 bits for the instant of its birth.
pub(crate) const LONGEST_FAMILY_LIFE: f64 = 1000.0;

const UNIT: Bounds = Bounds(0.0, 1.0, "a number from 0 to 1");
const GRID: Bounds = Bounds(1.0, 32.0, "whole numbers from 1 to 32");

type Checked = Result<(), Fault>;

pub(super) fn scene(scene: &Scene) -> Checked {
    for (index, emitter) in scene.emitters.iter().enumerate() {
        motion(Section::Emitter(index), emitter)?;
        look(Section::Emitter(index), emitter)?;
    }
    if let Some(&index) = scene.sorted_sprites().get(MOST_SORTED_SPRITES) {
        let problem = format!("over {MOST_SORTED_SPRITES} different sprites are in depth order");
        Section::Emitter(index).require(false, "order", &problem, "join some in a flipbook")?;
    }
    (0..scene.emitters.len()).try_for_each(|index| parent(scene, index))?;
    (0..scene.emitters.len()).try_for_each(|index| family_size(scene, index))?;
    looping(scene)?;
    for (index, own) in scene.fields.iter().enumerate() {
        let earlier = scene.fields[..index].iter().map(|field| &field.name);
        listed(scene, Section::Field(index), (&own.name, &own.only), earlier, MOST_FIELDS)?;
        field(Section::Field(index), own)?;
    }
    for (index, own) in scene.colliders.iter().enumerate() {
        let earlier = scene.colliders[..index].iter().map(|collider| &collider.name);
        listed(scene, Section::Collider(index), (&own.name, &own.only), earlier, MOST_COLLIDERS)?;
        collider(Section::Collider(index), own)?;
    }
    Ok(())
}

fn direction(section: Section, key: &'static str, direction: Vec3) -> Checked {
    section.numbers(key, direction.to_array(), Bounds::ANY)?;
    section.require(
        direction.try_normalize().is_some(),
        key,
        "a direction cannot be zero",
        "use one such as [0, 1, 0]",
    )
}

fn keys<T>(
    section: Section,
    name: &'static str,
    keys: &[Key<T>],
    times: Bounds,
    most: usize,
) -> Checked {
    section.numbers(name, keys.iter().map(|key| key.time), times)?;
    section.require(
        keys.is_sorted_by(|earlier, later| earlier.time < later.time),
        name,
        &format!("the times of `{name}` do not rise"),
        "put the keys in order, each at its own time",
    )?;
    section.require(
        keys.len() <= most,
        name,
        &format!("`{name}` has {} keys", keys.len()),
        &format!("use at most {most}; `ease` bends the curve between two"),
    )
}

/// A value that is drawn again in every frame, and so cannot know its burst.
fn per_particle<const N: usize>(
    section: Section,
    key: &'static str,
    value: Varied<[f32; N]>,
    bounds: Bounds,
) -> Checked {
    section.require(
        value.per == Per::Particle,
        key,
        &format!("`{key}` is drawn for each particle"),
        "remove `per`",
    )?;
    VariedRules { section, has_bursts: false }.check(key, value, bounds)
}

fn motion(section: Section, emitter: &Emitter) -> Checked {
    keys(section, "path", &emitter.path, Bounds::ANY, MOST_PATH_KEYS)?;
    section.numbers(
        "path",
        emitter.path.iter().flat_map(|key| key.value.to_array()),
        Bounds::ANY,
    )?;
    section.numbers("spread", [emitter.spread], Bounds(0.0, 180.0, "degrees from 0 to 180"))?;
    per_particle(section, "drag", emitter.drag.map(|number| [number]), Bounds::NOT_NEGATIVE)?;
    section.numbers("hold_sweep", emitter.hold_sweep.to_array(), Bounds::ANY)?;
    section.numbers("collision_radius", [emitter.collision_radius], Bounds::NOT_NEGATIVE)?;
    if let Some(wrap) = emitter.wrap {
        section.numbers("wrap", wrap.center.to_array(), Bounds::ANY)?;
        section.numbers("wrap", wrap.half_size.to_array(), Bounds::NOT_NEGATIVE)?;
    }
    let Some(shape) = &emitter.shape else { return Ok(()) };
    let has_points = matches!(emitter.births, Births::Points(_));
    section.require(
        !has_points,
        "position",
        "`points` have their own places, and take no shape",
        "remove one",
    )?;
    let (lengths, way) = match *shape {
        Shape::Sphere { radius, .. } => (vec![radius], Vec3::Y),
        Shape::Disc { radius, normal, .. } => (vec![radius], normal),
        Shape::Box { half_size, .. } => (half_size.to_array().into(), Vec3::Y),
        Shape::Cone { radius, height, axis, .. } => (vec![radius, height], axis),
        Shape::Line { from, to } => ([from, to].map(|end| end.abs().to_array()).concat(), Vec3::Y),
        Shape::Mesh { scale, .. } => (vec![scale], Vec3::Y),
        Shape::Image { width, .. } => (vec![width], Vec3::Y),
    };
    section.numbers(
        "position",
        lengths,
        Bounds(0.0, 1e9, "a shape whose sizes are from 0 to 1e9"),
    )?;
    direction(section, "position", way)
}

fn look(section: Section, emitter: &Emitter) -> Checked {
    for (name, curve, bounds) in [
        ("size_over_life", &emitter.size_over_life, Bounds::NOT_NEGATIVE),
        ("opacity_over_life", &emitter.opacity_over_life, UNIT),
    ] {
        keys(section, name, curve, Bounds::SHARE, MOST_CURVE_KEYS)?;
        curve.iter().try_for_each(|key| {
            per_particle(section, name, key.value.map(|number| [number]), bounds)
        })?;
    }
    keys(section, "color_over_life", &emitter.color_over_life, Bounds::SHARE, MOST_CURVE_KEYS)?;
    for key in &emitter.color_over_life {
        per_particle(
            section,
            "color_over_life",
            key.value.map(|color| color.to_array()),
            Bounds::COLOR,
        )?;
    }
    keys(
        section,
        "color",
        &emitter.gradient,
        Bounds(0.0, 1.0, "a gradient whose times run from 0 to 1"),
        MOST_CURVE_KEYS,
    )?;
    section.numbers(
        "color",
        emitter.gradient.iter().flat_map(|key| key.value.to_array()),
        Bounds::COLOR,
    )?;
    for (name, degrees) in [("rotation", emitter.rotation), ("spin", emitter.spin)] {
        per_particle(section, name, degrees.map(|number| [number]), Bounds::ANY)?;
    }
    section.numbers("fade_in", [emitter.fade_in], Bounds::NOT_NEGATIVE)?;
    section.numbers("stretch", [emitter.stretch], Bounds::NOT_NEGATIVE)?;
    section.numbers(
        "intensity",
        [emitter.intensity],
        Bounds(0.0, 100.0, "a number from 0 to 100"),
    )?;
    if let Some(book) = emitter.flipbook {
        section.numbers("flipbook", [book.columns, book.rows], GRID)?;
        let fits = (1..=book.columns * book.rows).contains(&book.frames);
        section.require(
            fits,
            "flipbook",
            "the grid does not hold these `frames`",
            "use from 1 to columns × rows",
        )?;
        section.numbers("flipbook", book.fps, Bounds::NOT_NEGATIVE)?;
        let cure = "add an `fps`; 0 keeps each particle on its frame";
        section.require(
            book.fps.is_some() || !book.random_start,
            "flipbook",
            "`random_start` needs frames that go round",
            cure,
        )?;
    }
    if let Some(trail) = emitter.trail {
        section.numbers(
            "trail",
            [trail.length],
            Bounds(1e-6, 100.0, "a `length` above 0, up to 100 seconds"),
        )?;
        section.numbers("trail", [trail.segments], Bounds(1.0, 64.0, "from 1 to 64 `segments`"))?;
        section.numbers("trail", [trail.width], Bounds::NOT_NEGATIVE)?;
    }
    Ok(())
}

fn names_emitter(scene: &Scene, section: Section, key: &'static str, name: &str) -> Checked {
    let names: Vec<&str> = scene
        .emitters
        .iter()
        .map(|emitter| emitter.name.as_str())
        .filter(|name| !name.is_empty())
        .collect();
    let cure =
        if names.is_empty() { "give that emitter a `name`".into() } else { suggest(name, &names) };
    section.require(names.contains(&name), key, &format!("no emitter is called \"{name}\""), &cure)
}

fn parent(scene: &Scene, index: usize) -> Checked {
    let (section, emitter) = (Section::Emitter(index), &scene.emitters[index]);
    section.numbers(
        "max_events",
        emitter.max_events,
        Bounds(1.0, 255.0, "a whole number from 1 to 255"),
    )?;
    let Some(parent) = &emitter.parent else {
        return section.require(
            !emitter.inherit_color,
            "inherit_color",
            "only children inherit a colour",
            "add a `parent`",
        );
    };
    names_emitter(scene, section, "parent", &parent.name)?;
    let lineage = scene.lineage(index);
    section.require(
        lineage.len() <= MOST_LEVELS,
        "parent",
        "this emitter has too many ancestors, or is among them itself",
        &format!("let a line of children end after {} generations", MOST_LEVELS - 1),
    )?;
    let (fits, cure) = match (parent.on, &emitter.births) {
        (Event::Life, births) => {
            (matches!(births, Births::Rate(_)), "children `on = \"life\"` need a `rate`")
        }
        (_, births) => (
            matches!(births, Births::Bursts { every: None, .. }),
            "children of a death or a collision need a `count`, and no `every`",
        ),
    };
    section.require(fits, "parent", "these births do not suit a child", cure)?;
    let scheduled = [
        ("start", emitter.start != 0.0),
        ("stop", emitter.stop.is_some()),
        ("capacity", emitter.capacity.is_some()),
        ("rate_over_distance", emitter.rate_over_distance != 0.0),
        (
            "space",
            emitter.space == Space::Local && scene.emitters[lineage[0]].space == Space::World,
        ),
    ];
    scheduled.into_iter().try_for_each(|(key, is_set)| {
        section.require(
            !is_set,
            key,
            &format!("a child follows its parent, and takes no `{key}`"),
            "set it on the first ancestor",
        )
    })
}

fn family_size(scene: &Scene, index: usize) -> Checked {
    let (section, first) = (Section::Emitter(index), &scene.emitters[scene.lineage(index)[0]]);
    if scene.emitters[index].parent.is_none() {
        return Ok(());
    }
    let span = seconds(first.longest_life()) + seconds(scene.afterlife(index));
    let problem = format!("the lives of this emitter and its ancestors add up to {span} s");
    section.require(span <= LONGEST_FAMILY_LIFE, "life", &problem, "keep them within 1000 s")?;
    let (ancestors, a_second) = match &first.births {
        Births::Rate(rate) => (rate * span, *rate),
        Births::Bursts { count, every: Some(every) } => {
            (*count as f64 * (span / every).ceil(), *count as f64 / every)
        }
        Births::Bursts { count, .. } => (*count as f64, 0.0),
        Births::Points(points) => (points.rows() as f64, 0.0),
        Births::Host => (0.0, 0.0),
    };
    let brood = scene.brood(index) as f64;
    let ids = ancestors.max(1.0) * brood;
    section.require(
        ids <= MOST_BIRTHS_IN_A_LIFE as f64 && a_second * brood <= MOST_BIRTHS_A_SECOND,
        "parent",
        &format!("{ids:.3e} children would be on their way at once, and an emitter takes 1e9, and 4e9 a second"),
        "lower the counts, rates or `max_events` of this emitter or its ancestors",
    )
}

fn looping(scene: &Scene) -> Checked {
    let Some(period) = scene.loop_period else { return Ok(()) };
    Section::Root.numbers("loop", [period], Bounds(0.01, 1e5, "seconds from 0.01 to 1e5"))?;
    let ticks = period * f64::from(scene.tick_rate);
    Section::Root.require(
        (ticks - ticks.round()).abs() < 1e-9 * ticks,
        "loop",
        &format!("a loop of {period} s is {ticks} ticks, so its turns would differ"),
        "choose a `loop` or a `tick_rate` that makes it a whole number of ticks",
    )?;
    for (index, emitter) in scene.emitters.iter().enumerate() {
        let section = Section::Emitter(index);
        section.require(
            emitter.stop.is_none(),
            "stop",
            "an emitter of a looping scene never stops",
            "remove `stop` or `loop`",
        )?;
        let (key, ids) = match emitter.births {
            _ if emitter.parent.is_some() => continue,
            Births::Rate(rate) => ("rate", rate * period),
            Births::Bursts { count, every } => {
                ("count", count as f64 * (period / every.unwrap_or(period)).max(1.0))
            }
            Births::Points(_) => ("points", f64::INFINITY),
            Births::Host => continue,
        };
        let in_a_life = ids * (emitter.life.max / period).max(1.0);
        let problem = "a loop takes a `rate` or a `count`, of up to 1e9 births in a turn or a life";
        section.require(
            in_a_life <= MOST_BIRTHS_IN_A_LIFE as f64,
            key,
            problem,
            "use fewer, or remove `loop`",
        )?;
    }
    Ok(())
}

/// What fields and colliders have in common.
fn listed<'a>(
    scene: &Scene,
    section: Section,
    (name, only): (&String, &Option<Vec<String>>),
    mut earlier: impl ExactSizeIterator<Item = &'a String>,
    most: usize,
) -> Checked {
    section.require(
        earlier.len() < most,
        "kind",
        &format!("a scene takes {most} of these"),
        "remove some",
    )?;
    let is_unique = name.is_empty() || earlier.all(|other| other != name);
    section.require(is_unique, "name", &format!("two are called \"{name}\""), "rename one")?;
    only.iter().flatten().try_for_each(|name| names_emitter(scene, section, "only", name))
}

fn field(section: Section, field: &Field) -> Checked {
    section.numbers("center", field.center.to_array(), Bounds::ANY)?;
    section.require(
        !field.strength.is_empty(),
        "strength",
        "`strength` has no key",
        "write a number",
    )?;
    keys(section, "strength", &field.strength, Bounds::ANY, MOST_CURVE_KEYS)?;
    let is_wind = matches!(field.kind, FieldKind::Wind { .. });
    let strengths = if is_wind { Bounds::NOT_NEGATIVE } else { Bounds::ANY };
    section.numbers("strength", field.strength.iter().map(|key| key.value), strengths)?;
    section.numbers("variation", [field.variation], Bounds::NOT_NEGATIVE)?;
    match field.kind {
        FieldKind::Attractor { softening } => {
            section.numbers("softening", [softening], Bounds::NOT_NEGATIVE)
        }
        FieldKind::Vortex { axis, radius, pull } => {
            section.numbers("radius", [radius], Bounds::POSITIVE)?;
            section.numbers("pull", [pull], Bounds::ANY)?;
            direction(section, "axis", axis)
        }
        FieldKind::Wind { velocity } => {
            section.numbers("velocity", velocity.to_array(), Bounds::ANY)
        }
        FieldKind::Tangential { axis } => direction(section, "axis", axis),
        FieldKind::Noise { size, octaves, speed } => {
            section.numbers("size", [size], Bounds::POSITIVE)?;
            section.numbers(
                "octaves",
                [octaves],
                Bounds(1.0, 6.0, "a whole number from 1 to 6"),
            )?;
            section.numbers("speed", [speed], Bounds(0.0, 1e3, "cycles a second from 0 to 1000"))
        }
        FieldKind::Radial | FieldKind::Wgsl(_) => Ok(()),
    }
}

fn collider(section: Section, collider: &Collider) -> Checked {
    section.numbers("center", collider.center.to_array(), Bounds::ANY)?;
    section.numbers("restitution", [collider.restitution], UNIT)?;
    section.numbers("friction", [collider.friction], Bounds::NOT_NEGATIVE)?;
    match collider.kind {
        ColliderKind::Plane { normal } => {
            section.require(
                !collider.hollow,
                "hollow",
                "a plane cannot be hollow",
                "turn its `normal` round",
            )?;
            direction(section, "normal", normal)
        }
        ColliderKind::Sphere { radius } => section.numbers("radius", [radius], Bounds::POSITIVE),
        ColliderKind::Box { half_size, rotation } => {
            section.numbers("half_size", half_size.to_array(), Bounds::POSITIVE)?;
            section.numbers("rotation", rotation.to_array(), Bounds::ANY)
        }
        ColliderKind::Capsule { axis, half_length, radius } => {
            section.numbers("radius", [radius], Bounds::POSITIVE)?;
            section.numbers("half_length", [half_length], Bounds::NOT_NEGATIVE)?;
            direction(section, "axis", axis)
        }
    }
}
