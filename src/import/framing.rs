//! Where an effect shows, from a rough run of a few of its particles. Exact bounds would frame the
//! rare and the faded, and leave the effect small.

use glam::DVec2;

use super::design::{Design, Flight, Motion, Orbit};
use super::range::Range;
use crate::hash::fold;

const PARTICLES: u32 = 512;
const STEPS: u32 = 64;
/// The share of the effect that may lie beyond each side, before the margin is added.
const LEFT_OUT: f64 = 0.004;
/// One that outgrows a screen was made to fly off it, and may lose more to keep its sprites large.
const SCREEN_HEIGHT: f64 = 720.0;
const LEFT_OFF_SCREEN: f64 = 0.08;
/// A frame of so many sprites leaves each too few pixels to be seen, and gives way to one of fewer.
const MOST_SPRITES_HIGH: f64 = 150.0;
const USUAL_SPRITES_HIGH: f64 = 36.0;
const MARGIN: f64 = 1.15;
/// The narrowest picture that shows the whole width.
const ASPECT: f64 = 4.0 / 3.0;
const FARTHEST: f64 = 1e8;

pub struct Frame {
    pub center: DVec2,
    pub height: f64,
}

/// A particle at one instant.
struct Mark {
    position: DVec2,
    half_size: f64,
    weight: f64,
}

pub fn frame(design: &Design) -> Frame {
    let marks: Vec<Mark> = (0..PARTICLES).flat_map(|particle| marks(design, particle)).collect();
    let (whole, core) = (around(&marks, LEFT_OUT), around(&marks, LEFT_OFF_SCREEN));
    let height = whole.height.min(core.height.max(SCREEN_HEIGHT));
    let light: f64 = marks.iter().map(|mark| mark.weight).sum();
    let sprite = marks.iter().map(|mark| 2.0 * mark.half_size * mark.weight).sum::<f64>() / light;
    if height > (MOST_SPRITES_HIGH * sprite).max(2.0 * SCREEN_HEIGHT) && light > 0.0 {
        return brightest(marks, (USUAL_SPRITES_HIGH * sprite).max(SCREEN_HEIGHT).ceil());
    }
    let cut = (whole.height - height) / (whole.height - core.height).max(1.0);
    Frame { center: whole.center.lerp(core.center, cut).round(), height }
}

/// The frame of `height` that holds the most light.
fn brightest(mut marks: Vec<Mark>, height: f64) -> Frame {
    for (axis, side) in [(1, height / MARGIN), (0, height * ASPECT / MARGIN)] {
        marks.sort_unstable_by(|one, other| one.position[axis].total_cmp(&other.position[axis]));
        let (mut start, mut light, mut best) = (0, 0.0, (0.0, 0..0));
        for (end, mark) in marks.iter().enumerate() {
            light += mark.weight;
            while mark.position[axis] - marks[start].position[axis] > side {
                (start, light) = (start + 1, light - marks[start].weight);
            }
            if light > best.0 {
                best = (light, start..end + 1);
            }
        }
        marks = marks.drain(best.1).collect();
    }
    Frame { center: around(&marks, LEFT_OUT).center.round(), height }
}

fn around(marks: &[Mark], left_out: f64) -> Frame {
    let [left, right, bottom, top] =
        [-DVec2::X, DVec2::X, -DVec2::Y, DVec2::Y].map(|way| reach(marks, way, left_out));
    let (low, high) = (-DVec2::new(left, bottom), DVec2::new(right, top));
    let size = high - low;
    let height = (size.y.max(size.x / ASPECT) * MARGIN).ceil().clamp(16.0, FARTHEST);
    Frame { center: low.midpoint(high), height }
}

/// How far all but a share of the effect goes along `way`.
fn reach(marks: &[Mark], way: DVec2, left_out: f64) -> f64 {
    let mut edges: Vec<_> =
        marks.iter().map(|mark| (mark.position.dot(way) + mark.half_size, mark.weight)).collect();
    edges.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
    let mut spare = left_out * marks.iter().map(|mark| mark.weight).sum::<f64>();
    let edge = edges.into_iter().find(|(_, weight)| {
        spare -= weight;
        spare < 0.0
    });
    edge.map_or(0.0, |(edge, _)| edge.clamp(-FARTHEST, FARTHEST))
}

fn marks(design: &Design, particle: u32) -> Vec<Mark> {
    let mut draws = 0;
    let mut draw = |range: Range| {
        draws += 1;
        let [bits, _] = fold(glam::UVec4::splat(particle), [0, draws]);
        range.at(f64::from(bits) / f64::from(u32::MAX))
    };
    let life = draw(design.births.life).max(0.0);
    let size = draw(design.size).max(0.0);
    let end_size = design.end_size.map_or(size, |end| draw(end).max(0.0));
    let [color, end_color] = design
        .colors
        .map(|color| glam::DVec4::from(color.map(|channel| draw(channel).clamp(0.0, 1.0))));
    let positions = match &design.motion {
        Motion::Flight(flight) => fly(flight, life, draw),
        Motion::Orbit(orbit) => circle(orbit, life, draw),
    };
    let mark = |(position, share): (DVec2, f64)| {
        let (size, color) = (size + (end_size - size) * share, color.lerp(end_color, share));
        let light = if design.adds { color.truncate().max_element() } else { 1.0 };
        Mark { position, half_size: size / 2.0, weight: life * size * color.w * light }
    };
    positions.into_iter().zip(shares()).map(mark).collect()
}

/// The shares of a life at which a particle is marked.
fn shares() -> impl Iterator<Item = f64> {
    (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS))
}

fn fly(flight: &Flight, life: f64, mut draw: impl FnMut(Range) -> f64) -> Vec<DVec2> {
    let mut position =
        DVec2::from(flight.half_size.map(|variance| draw(Range { base: 0.0, variance })));
    let mut velocity = DVec2::from_angle(draw(flight.angle).to_radians()) * draw(flight.speed);
    let (radial, tangential) = (draw(flight.radial), draw(flight.tangential));
    let half_step = life / f64::from(2 * STEPS);
    let step = |_| {
        let (before, middle) = (position, position + velocity * half_step);
        let away = middle.normalize_or_zero();
        velocity += (DVec2::from(flight.gravity) + away * radial + away.perp() * tangential)
            * 2.0
            * half_step;
        position = middle + velocity * half_step;
        before
    };
    shares().map(step).collect()
}

fn circle(orbit: &Orbit, life: f64, mut draw: impl FnMut(Range) -> f64) -> Vec<DVec2> {
    let (radius, angle, speed) = (draw(orbit.radius), draw(orbit.angle), draw(orbit.speed));
    let growth = orbit.end_radius.map_or(radius, draw) - radius;
    let at = |share: f64| {
        DVec2::from_angle((angle + speed * life * share).to_radians()) * (radius + growth * share)
    };
    shares().map(at).collect()
}
