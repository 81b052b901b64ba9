//! Writes an `[[emitter]]`.

use super::values::Pairs;
use super::{Assets, named, variant};
use crate::scene::{Births, Emitter, Per, Shape, Sprite, Varied, format};

pub(super) fn pairs(emitter: &Emitter, assets: &mut Assets) -> Pairs {
    let mut pairs = Pairs::new(format::EMITTER);
    macro_rules! as_they_are {
        ($($key:ident),+) => { $(pairs.set(stringify!($key), &emitter.$key);)+ };
    }
    as_they_are! {
        mute, life, start, stop, capacity, replay, position, offset, path, velocity, speed, angle, outward,
        spread, force, force_from_velocity, drag, hold, hold_sweep, collision_radius, color,
        color_over_life, opacity_over_life, fade_in, fade, fade_unit, intensity, blend, order, size,
        size_unit, size_over_life, rotation, end_rotation, spin, stretch, mipmaps, max_events,
        inherit_velocity, inherit_color, space, rate_over_distance
    }
    pairs.set("name", &named(&emitter.name));
    if let Some(exact) =
        emitter.far_offset().filter(|_| emitter.offset == emitter.offset.min.into())
    {
        pairs.set("offset", &exact);
    }
    match &emitter.births {
        Births::Bursts { count, every } => pairs.set("count", count).set("every", every),
        Births::Rate(rate) => pairs.set("rate", rate),
        Births::Points(points) => pairs.set("points", &assets.add(points.to_csv().into(), "csv")),
        // With no key for its births, it would read as a burst of every pixel.
        Births::Host if matches!(emitter.shape, Some(Shape::Image { each: true, .. })) => {
            pairs.set("rate", &0.0_f64)
        }
        Births::Host => &mut pairs,
    };
    if let Some(parent) = &emitter.parent {
        pairs.set("parent", &parent.name).set("on", &parent.on);
    }
    if let Some(own) = &emitter.shape {
        pairs.set("position", shape(own, assets).set("center", &emitter.position));
    }
    if !emitter.gradient.is_empty() {
        let mut color = Pairs::new(format::GRADIENT);
        color.set("gradient", &emitter.gradient).set("per", &emitter.color.per);
        pairs.set("color", color.set("tint", &Varied { per: Per::Particle, ..emitter.color }));
    }
    let is_own =
        |name: &&str| Sprite::built_in(name).is_some_and(|sprite| sprite == emitter.sprite);
    match Sprite::BUILT_IN.into_iter().find(is_own) {
        Some(name) => pairs.set("sprite", &name),
        None => pairs.set("sprite", &assets.add(emitter.sprite.to_png(), "png")),
    };
    tables(emitter, &mut pairs);
    pairs
}

fn tables(emitter: &Emitter, pairs: &mut Pairs) {
    if let Some(orbit) = emitter.orbit {
        let mut own = Pairs::new(format::ORBIT);
        own.set("radius", &orbit.radius).set("end_radius", &orbit.end_radius);
        pairs.set("orbit", own.set("angle", &orbit.angle).set("speed", &orbit.speed));
    }
    if let Some(wrap) = emitter.wrap {
        let mut own = Pairs::new(format::WRAP);
        pairs.set("wrap", own.set("center", &wrap.center).set("half_size", &wrap.half_size));
    }
    if let Some(book) = &emitter.flipbook {
        let mut own = Pairs::new(format::FLIPBOOK);
        own.set("columns", &book.columns).set("rows", &book.rows).set("fps", &book.fps);
        own.set("frames", &Some(book.frames).filter(|&frames| frames < book.columns * book.rows));
        pairs
            .set("flipbook", own.set("blend", &book.blend).set("random_start", &book.random_start));
    }
    if let Some(trail) = &emitter.trail {
        let mut own = Pairs::new(format::TRAIL);
        own.set("length", &trail.length).set("segments", &trail.segments);
        pairs.set("trail", own.set("width", &trail.width));
    }
}

fn shape(shape: &Shape, assets: &mut Assets) -> Pairs {
    let name = match shape {
        Shape::Sphere { .. } => "sphere",
        Shape::Disc { .. } => "disc",
        Shape::Box { .. } => "box",
        Shape::Cone { .. } => "cone",
        Shape::Line { .. } => "line",
        Shape::Mesh { .. } => "mesh",
        Shape::Image { .. } => "image",
    };
    let mut pairs = variant(&format::SHAPE, name);
    match shape {
        Shape::Sphere { radius, hollow } => pairs.set("radius", radius).set("hollow", hollow),
        Shape::Disc { radius, normal, hollow } => {
            pairs.set("radius", radius).set("normal", normal).set("hollow", hollow)
        }
        Shape::Box { half_size, hollow } => pairs.set("half_size", half_size).set("hollow", hollow),
        Shape::Cone { radius, height, axis, hollow } => pairs
            .set("radius", radius)
            .set("height", height)
            .set("axis", axis)
            .set("hollow", hollow),
        Shape::Line { from, to } => pairs.set("from", from).set("to", to),
        Shape::Mesh { mesh, scale } => {
            pairs.set("file", &assets.add(mesh.to_obj().into(), "obj")).set("scale", scale)
        }
        Shape::Image { pixels, width, each } => {
            let file = assets.add(pixels.to_png(), "png");
            pairs.set("file", &file).set("width", width).set("each", each)
        }
    };
    pairs
}
