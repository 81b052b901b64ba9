//! What an effect's keys mean, in a scene's terms: y is up, and turns are anticlockwise.

use super::births::Births;
use super::entries::{Entries, Format};
use super::range::Range;

pub struct Design {
    pub births: Births,
    pub motion: Motion,
    pub size: Range,
    /// Without it, the size stays.
    pub end_size: Option<Range>,
    /// At birth and at death, as are the rotations.
    pub colors: [[Range; 4]; 2],
    pub rotations: [Range; 2],
    pub adds: bool,
}

pub enum Motion {
    Flight(Flight),
    Orbit(Orbit),
}

pub struct Flight {
    pub half_size: [f64; 2],
    pub angle: Range,
    pub speed: Range,
    pub gravity: [f64; 2],
    pub radial: Range,
    pub tangential: Range,
    pub faces_its_way: bool,
}

pub struct Orbit {
    pub radius: Range,
    /// Without it, the radius stays.
    pub end_radius: Option<Range>,
    pub angle: Range,
    pub speed: Range,
}

impl Design {
    /// It means nothing if `entries` has faults afterwards.
    pub fn read(entries: &mut Entries, y_axis: Option<YAxis>) -> Self {
        let births = Births::read(entries);
        let y_sign = match y_axis.unwrap_or_else(|| own_y_axis(entries)) {
            YAxis::Up => 1.0,
            YAxis::Down => -1.0,
        };
        let kind = entries.number("emitterType");
        if kind != 0.0 && kind != 1.0 {
            entries.refuse(
                "emitterType",
                &format!("cannot be {kind}"),
                "use 0 for gravity, or 1 for radius",
            );
        }
        let motion = if kind == 1.0 {
            Motion::Orbit(Orbit::read(entries, y_sign))
        } else {
            Motion::Flight(Flight::read(entries, y_sign))
        };
        let mut colors = ["startColor", "finishColor"].map(|end| {
            ["Red", "Green", "Blue", "Alpha"].map(|channel| {
                Range::read(entries, &format!("{end}{channel}"), &format!("{end}Variance{channel}"))
            })
        });
        let (adds, heeds_alpha) = blend(entries);
        for color in colors.iter_mut().filter(|_| !heeds_alpha) {
            color[3] = Range { base: 1.0, variance: 0.0 };
        }
        Self {
            births,
            motion,
            size: Range::of(entries, "startParticleSize"),
            end_size: end_range(entries, "finishParticleSize"),
            colors,
            // They are clockwise on the screen, whichever way y points.
            rotations: ["rotationStart", "rotationEnd"]
                .map(|key| Range::of(entries, key).scaled(-1.0)),
            adds,
        }
    }
}

impl Flight {
    fn read(entries: &mut Entries, y_sign: f64) -> Self {
        let faces_its_way = entries.number("rotationIsDir") != 0.0;
        if faces_its_way {
            entries.warn("with `rotationIsDir`, sprites face the way that they move now, not the way that they set out");
        }
        Self {
            half_size: ["sourcePositionVariancex", "sourcePositionVariancey"]
                .map(|key| entries.number(key).abs()),
            angle: Range::of(entries, "angle").scaled(y_sign),
            speed: Range::of(entries, "speed"),
            gravity: [entries.number("gravityx"), entries.number("gravityy") * y_sign],
            radial: Range::read(entries, "radialAcceleration", "radialAccelVariance"),
            tangential: Range::read(entries, "tangentialAcceleration", "tangentialAccelVariance")
                .scaled(y_sign),
            faces_its_way,
        }
    }
}

impl Orbit {
    fn read(entries: &mut Entries, y_sign: f64) -> Self {
        // A particle starts opposite its angle.
        let mut angle = Range::of(entries, "angle").scaled(y_sign);
        angle.base = (angle.base + 180.0).rem_euclid(360.0);
        Self {
            radius: Range::of(entries, "maxRadius"),
            end_radius: end_range(entries, "minRadius"),
            angle,
            speed: Range::of(entries, "rotatePerSecond").scaled(y_sign),
        }
    }
}

/// A value at death, unless it is a plist's -1, which keeps the value at birth.
fn end_range(entries: &mut Entries, key: &str) -> Option<Range> {
    Some(Range::of(entries, key)).filter(|end| entries.format == Format::Pex || end.base != -1.0)
}

fn own_y_axis(entries: &mut Entries) -> YAxis {
    let flipped = entries.number("yCoordFlipped");
    let (y_axis, way, other) = match entries.format {
        Format::Plist if flipped >= 0.0 => return YAxis::Up,
        Format::Pex if flipped == 0.0 => return YAxis::Down,
        _ if flipped > 0.0 => (YAxis::Up, "up", "down"),
        _ => (YAxis::Down, "down", "up"),
    };
    entries.warn(format!(
        "the players disagree on `yCoordFlipped` {flipped}, which is read as y pointing {way}; \
         if the motion is upside down, `motes import --y-axis {other}` overrides it"
    ));
    y_axis
}

/// Whether the particles add their light, and whether their colour's alpha counts. The sprite's
/// alpha always does, since the players multiply it in when they load a texture.
fn blend(entries: &mut Entries) -> (bool, bool) {
    // OpenGL's factors. A screen is opaque, so its alpha is as good as one.
    const ONE: i64 = 1;
    const INVERSE_COLOR: i64 = 769;
    const ALPHA: i64 = 770;
    const INVERSE_ALPHA: i64 = 771;
    const SCREEN_ALPHA: i64 = 772;
    let [source, destination] =
        ["blendFuncSource", "blendFuncDestination"].map(|key| entries.number(key) as i64);
    let adds = matches!(destination, ONE | INVERSE_COLOR | ALPHA | SCREEN_ALPHA);
    if !matches!((source, destination), (ONE | ALPHA, ONE | INVERSE_ALPHA)) {
        let nearest = if adds { "add" } else { "alpha" };
        entries.warn(format!(
            "`blendFuncSource` {source} with `blendFuncDestination` {destination} is no blend of a scene; \
             the nearest is \"{nearest}\""
        ));
    }
    (adds, !adds || source == ALPHA)
}

/// Which way y points in an effect's file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum YAxis {
    /// As in cocos2d, and in the scene.
    Up,
    /// As in Starling. The motion is mirrored.
    Down,
}
