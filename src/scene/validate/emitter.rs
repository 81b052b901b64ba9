//! The rules for how an emitter's particles move and look.

use super::Rules;
use crate::scene::{Births, Emitter, Per, Shape, Space, Varied};

pub(super) fn check(rules: &mut Rules, emitter: &Emitter) {
    birth_values(rules, emitter);
    motion(rules, emitter);
    emitter.shape.iter().for_each(|own| shape(rules, own));
    look(rules, emitter);
}

/// The values that a burst can share.
fn birth_values(rules: &mut Rules, emitter: &Emitter) {
    let has_bursts =
        matches!(emitter.births, Births::Bursts { .. } | Births::Host) || emitter.parent.is_some();
    let needs_bursts = |rules: &mut Rules, key: &'static str, per: Per| {
        if per == Per::Burst && !has_bursts {
            let problem = format!("`{key}` is drawn once a burst, and this emitter has no bursts");
            let cure = "use `count` and `every`, or remove `per`";
            rules.require(false, &[key, "count", "parent"], &problem, cure);
        }
    };
    for (key, vector) in [
        ("position", emitter.position),
        ("offset", emitter.offset),
        ("velocity", emitter.velocity),
        ("force", emitter.force),
    ] {
        rules.varied(key, vector);
        needs_bursts(rules, key, vector.per);
    }
    for (key, number) in [
        ("size", emitter.size),
        ("fade", emitter.fade),
        ("speed", emitter.speed.unwrap_or(0.0.into())),
        ("angle", emitter.angle),
        ("hold", emitter.hold),
        ("outward", emitter.outward),
    ] {
        rules.varied(key, number);
        needs_bursts(rules, key, number.per);
    }
    rules.varied("life", emitter.life);
    rules.value("life", emitter.life.max);
    needs_bursts(rules, "life", emitter.life.per);
    rules.varied("color", emitter.color);
    needs_bursts(rules, "color", emitter.color.per);
    rules.require(
        has_bursts || !emitter.replay,
        &["replay", "count", "parent"],
        "`replay` needs bursts",
        "use `count` and `every`, or remove `replay`",
    );
}

fn motion(rules: &mut Rules, emitter: &Emitter) {
    rules.curve("path", &emitter.path);
    rules.value("spread", emitter.spread);
    rules.varied("drag", emitter.drag);
    rules.value("hold_sweep", emitter.hold_sweep);
    rules.value("force_from_velocity", emitter.force_from_velocity);
    rules.value("collision_radius", emitter.collision_radius);
    if let Some(wrap) = emitter.wrap {
        rules.value("wrap.center", wrap.center);
        rules.value("wrap.half_size", wrap.half_size);
    }
    if let Some(orbit) = emitter.orbit {
        rules.varied("orbit.radius", orbit.radius);
        rules.varied("orbit.end_radius", orbit.end_radius.unwrap_or(0.0.into()));
        rules.varied("orbit.angle", orbit.angle);
        rules.varied("orbit.speed", orbit.speed);
    }
    rules.value("inherit_velocity", emitter.inherit_velocity);
    rules.require(
        emitter.inherit_velocity == 0.0
            || emitter.space == Space::World
            || emitter.parent.is_some(),
        &["inherit_velocity", "parent"],
        "particles in local space move with their instance already",
        "remove `inherit_velocity`, or use `space = \"world\"`",
    );
    rules.require(
        emitter.shape.is_none() || !matches!(emitter.births, Births::Points(_)),
        &["position"],
        "`points` have their own places, and take no shape",
        "remove one",
    );
}

fn shape(rules: &mut Rules, shape: &Shape) {
    match *shape {
        Shape::Sphere { radius, .. } => rules.value("position.radius", radius),
        Shape::Disc { radius, normal, .. } => {
            rules.value("position.radius", radius);
            rules.direction("position.normal", normal);
        }
        Shape::Box { half_size, .. } => rules.value("position.half_size", half_size),
        Shape::Cone { radius, height, axis, .. } => {
            rules.value("position.radius", radius);
            rules.value("position.height", height);
            rules.direction("position.axis", axis);
        }
        Shape::Line { from, to } => {
            rules.value("position.from", from);
            rules.value("position.to", to);
        }
        Shape::Mesh { scale, .. } => rules.value("position.scale", scale),
        Shape::Image { width, .. } => rules.value("position.width", width),
    }
}

fn look(rules: &mut Rules, emitter: &Emitter) {
    rules.varied_curve("size_over_life", &emitter.size_over_life);
    rules.varied_curve("opacity_over_life", &emitter.opacity_over_life);
    rules.varied_curve("color_over_life", &emitter.color_over_life);
    rules.curve("color.gradient", &emitter.gradient);
    rules.varied("rotation", emitter.rotation);
    rules.varied("end_rotation", emitter.end_rotation.unwrap_or(Varied::from(0.0)));
    rules.varied("spin", emitter.spin);
    rules.value("fade_in", emitter.fade_in);
    rules.value("stretch", emitter.stretch);
    rules.value("intensity", emitter.intensity);
    if let Some(book) = &emitter.flipbook {
        rules.value("flipbook.columns", book.columns);
        rules.value("flipbook.rows", book.rows);
        rules.require(
            (1..=book.columns.saturating_mul(book.rows)).contains(&book.frames),
            &["flipbook.frames", "flipbook.columns", "flipbook.rows"],
            "the grid does not hold these `frames`",
            "use from 1 to columns × rows",
        );
        rules.value("flipbook.fps", book.fps);
        rules.require(
            book.fps.is_some() || !book.random_start,
            &["flipbook.random_start"],
            "`random_start` needs frames that go round",
            "add an `fps`; 0 keeps each particle on its frame",
        );
    }
    if let Some(trail) = &emitter.trail {
        rules.value("trail.length", trail.length);
        rules.value("trail.segments", trail.segments);
        rules.value("trail.width", trail.width);
    }
}
