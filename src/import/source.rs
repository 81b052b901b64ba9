//! The scene file of an effect, written for a person to go on with.

use super::design::{Design, Flight, Motion, Orbit};
use super::framing::{Frame, frame};
use super::range::Range;

/// `warnings` hold no control character, so they stay in their comments.
pub fn write(design: &Design, sprite: &str, warnings: &[String]) -> String {
    let mut heading = vec![
        "# A Particle Designer effect. A unit is one of its pixels, y is up, and the emitter is at 0.".into(),
    ];
    heading.extend(warnings.iter().map(|warning| format!("# Warning: {warning}")));
    let mut emitter = births(design);
    let mut tables = vec![heading, vec!["format = 1".into()], camera(&frame(design))];
    let mut fields = Vec::new();
    match &design.motion {
        Motion::Orbit(orbit) => emitter.extend(circling(orbit)),
        Motion::Flight(flight) => {
            emitter.extend(flying(flight));
            fields.extend(field("radial", flight.radial));
            fields.extend(field("tangential", flight.tangential));
            if flight.gravity != [0.0; 2] {
                let [x, y] = flight.gravity;
                tables.push(vec!["[world]".into(), format!("gravity = {}", list(&[x, y, 0.0]))]);
            }
        }
    }
    if !fields.is_empty() {
        emitter.push("space = \"local\" # the fields move with an instance".into());
    }
    emitter.extend(look(design, sprite));
    tables.push(emitter);
    tables.iter().chain(&fields).map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn camera(&Frame { center, height }: &Frame) -> Vec<String> {
    vec![
        "[camera]".into(),
        "projection = \"orthographic\"".into(),
        format!(
            "height = {} # a picture of this height shows the effect pixel for pixel",
            number(height)
        ),
        format!("eye = {}", list(&[center.x, center.y, height])),
        format!("target = {}", list(&[center.x, center.y, 0.0])),
        format!("far = {}", number(4.0 * height)),
    ]
}

fn births(Design { births, .. }: &Design) -> Vec<String> {
    let mut lines = vec![
        "[[emitter]]".into(),
        "name = \"particles\"".into(),
        format!("rate = {}", number(births.rate)),
    ];
    lines.extend(births.stop.map(|stop| format!("stop = {}", number(stop))));
    lines.push(format!("life = {}", clamped(&[births.life], f64::INFINITY)));
    lines
}

fn flying(flight: &Flight) -> Vec<String> {
    let mut lines = Vec::new();
    if flight.half_size != [0.0; 2] {
        let [x, y] = flight.half_size;
        let (min, max) = (list(&[-x, -y, 0.0]), list(&[x, y, 0.0]));
        lines.push(format!("position = {{ min = {min}, max = {max} }}"));
    }
    if !flight.speed.is_zero() {
        lines.push("velocity = [1, 0, 0] # the direction of angle 0".into());
        lines.push(format!("speed = {}", range(flight.speed)));
        lines.push(format!("angle = {}", range(flight.angle)));
    }
    if flight.faces_its_way {
        lines.push("stretch = 0.0001 # only turns the sprite along the velocity".into());
    }
    lines
}

fn circling(orbit: &Orbit) -> Vec<String> {
    let parts = [
        ("radius", Some(orbit.radius)),
        ("end_radius", orbit.end_radius),
        ("angle", Some(orbit.angle)),
        ("speed", Some(orbit.speed)),
    ];
    let line =
        |(key, value): (&str, Option<Range>)| Some(format!("orbit.{key} = {}", range(value?)));
    parts.into_iter().filter_map(line).collect()
}

fn field(kind: &str, strength: Range) -> Option<Vec<String>> {
    let mut lines = vec!["[[field]]".into(), format!("kind = \"{kind}\"")];
    if kind == "tangential" {
        lines.push("axis = [0, 0, 1]".into());
    }
    lines.push(format!("strength = {}", number(strength.base)));
    if strength.variance != 0.0 {
        lines.push(format!("variation = {}", number(strength.variance)));
    }
    (!strength.is_zero()).then_some(lines)
}

fn look(design: &Design, sprite: &str) -> Vec<String> {
    let mut lines = vec![
        format!("sprite = {}", toml_edit::Value::from(sprite)),
        format!("blend = \"{}\"", if design.adds { "add" } else { "alpha" }),
        "size_unit = \"world\"".into(),
    ];
    // Two equal ranges are still drawn apart.
    let size = design.size;
    let end_size = design.end_size.filter(|&end| end != size || size.variance != 0.0);
    if end_size.is_none() && size.min() >= 0.0 {
        lines.push(format!("size = {}", range(size)));
    } else {
        let ends = [size].into_iter().chain(end_size);
        lines.push("size = 1 # multiplies the sizes below".into());
        lines.push(curve("size_over_life", ends.map(|end| clamped(&[end], f64::INFINITY))));
    }
    let [color, end_color] = design.colors;
    if color == end_color && color.iter().all(|channel| channel.variance == 0.0) {
        lines.push(format!("color = {}", clamped(&color, 1.0)));
    } else {
        lines.push(curve("color_over_life", design.colors.iter().map(|end| clamped(end, 1.0))));
    }
    let [rotation, end_rotation] = design.rotations;
    if !rotation.is_zero() {
        lines.push(format!("rotation = {}", range(rotation)));
    }
    if end_rotation != rotation || rotation.variance != 0.0 {
        lines.push(format!("end_rotation = {}", range(end_rotation)));
    }
    lines
}

/// A curve from its value at birth and, if there is another, at death.
fn curve(key: &str, ends: impl Iterator<Item = String>) -> String {
    let keys: Vec<_> = ends
        .zip(0..)
        .map(|(value, time)| format!("    {{ time = {time}, value = {value} }},"))
        .collect();
    format!("{key} = [\n{}\n]", keys.join("\n"))
}

fn range(range: Range) -> String {
    between(&[range.min()], &[range.max()], "")
}

/// A value of one or more `parts`, whose draws are clamped to between 0 and `most`.
fn clamped(parts: &[Range], most: f64) -> String {
    let ends = |part: &Range| {
        let [low, high] = [part.min(), part.max()].map(|end| end.clamp(0.0, most));
        if low == high { (low, high) } else { (part.min(), part.max()) }
    };
    let (min, max): (Vec<_>, Vec<_>) = parts.iter().map(ends).unzip();
    let overshoots = min.iter().chain(&max).any(|end| !(0.0..=most).contains(end));
    between(&min, &max, if overshoots { ", clamp = true" } else { "" })
}

fn between(min: &[f64], max: &[f64], more: &str) -> String {
    let [low, high] =
        [min, max].map(|end| if let [only] = end { number(*only) } else { list(end) });
    if min == max { low } else { format!("{{ min = {low}, max = {high}{more} }}") }
}

fn list(numbers: &[f64]) -> String {
    format!("[{}]", numbers.iter().map(|&each| number(each)).collect::<Vec<_>>().join(", "))
}

/// An f32's digits are all that the players have, and drop the noise of a sum.
fn number(value: f64) -> String {
    if value.abs() < 1e-9 { "0".into() } else { (value as f32).to_string() }
}
