//! What particles that act on each other need of their scene, and what they rule out.

use glam::Vec3;

use super::fill::MOST_FILLED;
use super::{Coupling, Domain};
use crate::scene::keys::{Rules, Section};
use crate::scene::{Births, Emitter, Scene, Shape, Space};

const MOST_SUBSTEPS_OF_MATTER: u32 = 2000;
const MOST_SUBSTEPS_OF_NEIGHBOURS: u32 = 100;
/// Trying more places than this for a fill would take long.
const MOST_TRIED: usize = 1 << 25;

pub fn check_emitter(rules: &mut Rules, scene: &Scene, index: usize) {
    let emitter = &scene.emitters[index];
    let is_matter = emitter.matter.is_some();
    rules.require(
        is_matter || !emitter.fill,
        &["fill", "matter"],
        "only matter can `fill` a shape",
        "add `matter = { kind = \"water\" }`",
    );
    let key = match emitter {
        Emitter { matter: Some(_), .. } => "matter",
        Emitter { flock: Some(_), .. } => "flock",
        Emitter { contact: Some(_), .. } => "contact",
        _ => {
            let problem =
                "`color_over_speed` is for an emitter with `matter`, `flock` or `contact`";
            let keys = ["color_over_speed", "matter", "flock", "contact"];
            return rules.require(
                emitter.color_over_speed.is_empty(),
                &keys,
                problem,
                "use `color_over_life`",
            );
        }
    };
    let first =
        scene.emitters.iter().find(|own| own.coupling() == emitter.coupling()).unwrap_or(emitter);
    for (other, clashes, problem, cure) in [
        ("flock", is_matter && emitter.flock.is_some(), "matter cannot flock", "remove one"),
        (
            "contact",
            is_matter && emitter.contact.is_some(),
            "matter has contact of its own",
            "remove `contact`",
        ),
        (
            "parent",
            emitter.parent.is_some(),
            "children cannot act on each other, since they are born after their parents' step",
            "give these births an emitter with no `parent`; it can have children",
        ),
        (
            "wrap",
            emitter.wrap.is_some(),
            "particles cannot feel each other through the faces of a `wrap`",
            "remove it, and keep them in with a hollow collider",
        ),
        (
            "space",
            emitter.space != first.space,
            "particles that act on each other must be in one `space`",
            "give all their emitters the same",
        ),
        (
            "path",
            emitter.space == Space::Local && !emitter.path.is_empty(),
            "a `path` in local space would carry particles through the others",
            "remove `path` or `space`",
        ),
    ] {
        rules.require(!clashes, &[other, key], problem, cure);
    }
    rules.require(
        scene.loop_period.is_none(),
        &[key],
        "particles that act on each other never come back to where they were, so they cannot `loop`",
        "remove the scene's `loop`",
    );
    let has_domain = scene.domain.is_some() || rules.is_spoilt_in(Section::ROOT, "domain");
    rules.require(
        has_domain || !is_matter,
        &["matter"],
        "matter needs a box to move in",
        "add a [domain] with, for example, `half_size = [0.5, 0.5, 0.1]` and `cell = 0.02`",
    );
    if emitter.fill {
        let keys = ["fill", "count", "rate", "points", "every", "rate_over_distance"];
        rules.require(
            emitter.births == Births::Host,
            &keys,
            "`fill` takes the place of `count`, `rate` and `points`",
            "remove one",
        );
        let has_volume =
            emitter.shape.as_ref().is_some_and(|own| own.behaviour().volume().is_some());
        let is_fixed = [emitter.position, emitter.offset].iter().all(|own| own.min == own.max);
        rules.require(
            has_volume && is_fixed,
            &["fill", "position", "offset"],
            "`fill` needs a shape with an inside, at one place",
            "make `position` a box, a sphere, a cylinder, a cone or a closed mesh that is not `hollow`, or in a plane a disc",
        );
    }
}

/// The rules that need every number to be within its bounds.
pub fn check_whole(rules: &mut Rules, scene: &Scene) {
    let Some(domain) =
        scene.domain.filter(|_| scene.emitters.iter().any(|own| own.matter.is_some()))
    else {
        return check_substeps(rules, scene);
    };
    for index in scene.coupled(Coupling::Matter) {
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        if !scene.emitters[index].fill {
            check_birthplace(rules, &scene.emitters[index], domain);
            continue;
        }
        let Some(places) = scene.filling(index) else { continue };
        let count = match places.size_hint().1.unwrap_or(usize::MAX) {
            tried if tried > MOST_TRIED => tried,
            tried if tried > MOST_FILLED => places.count(),
            _ => places.take(1).count(),
        };
        let cure = format!(
            "raise the domain's `cell` to {:.2e} or more",
            1.01 * domain.cell
                * (count as f32 / MOST_FILLED as f32).powf(domain.dimensions().recip())
        );
        rules.require(
            count <= MOST_FILLED,
            &["fill"],
            &format!("this fill is {count:.3e} particles, and an emitter takes {MOST_FILLED}"),
            &cure,
        );
        let is_mesh = matches!(scene.emitters[index].shape, Some(Shape::Mesh { .. }));
        let close = if is_mesh { "close any hole in the mesh, " } else { "" };
        rules.require(
            count > 0,
            &["fill"],
            "the shape holds no place for a particle",
            &format!("{close}put it inside the domain and outside the colliders, and make it at least half a `cell` thick"),
        );
    }
    check_substeps(rules, scene);
}

fn check_birthplace(rules: &mut Rules, emitter: &Emitter, domain: Domain) {
    let [low, high] = domain.corners();
    let misses = |[from, to]: [Vec3; 2]| {
        (0..domain.dimensions() as usize)
            .any(|axis| from[axis] > high[axis] + domain.cell || to[axis] < low[axis] - domain.cell)
    };
    rules.require(
        !emitter.birthplace().is_some_and(misses),
        &["position", "offset", "matter"],
        "this matter would be born outside the domain",
        "move it in, or make the [domain] larger",
    );
}

fn check_substeps(rules: &mut Rules, scene: &Scene) {
    for (coupling, most, softer) in [
        (
            Coupling::Matter,
            MOST_SUBSTEPS_OF_MATTER,
            "raise the domain's `cell`, or lower the speeds, forces and heights",
        ),
        (
            Coupling::Neighbours,
            MOST_SUBSTEPS_OF_NEIGHBOURS,
            "raise `radius`, or lower `stiffness`, the speeds and the forces",
        ),
    ] {
        let (Some(index), substeps) = (scene.coupled(coupling).next(), scene.substeps_of(coupling))
        else {
            continue;
        };
        let emitter = &scene.emitters[index];
        let key = if emitter.matter.is_some() {
            "matter"
        } else if emitter.contact.is_some() {
            "contact"
        } else {
            "flock"
        };
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        let problem =
            format!("to be stable, a tick would take {substeps} substeps, and the most is {most}");
        rules.require(substeps <= most, &[key], &problem, softer);
    }
}
