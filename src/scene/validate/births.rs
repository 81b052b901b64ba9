//! The rules for when particles are born and how many: schedules, children and loops.

use super::names;
use crate::bounds::Bounds;
use crate::scene::family::MOST_ANCESTORS;
use crate::scene::keys::{Rules, Section};
use crate::scene::{Births, Emitter, Event, MOST_BIRTHS_A_SECOND, Scene, Space};
use crate::time::seconds;

/// Shaders count ids back from the newest in 32 bits, over up to four lives.
pub(crate) const MOST_BIRTHS_IN_A_LIFE: u64 = 1_000_000_000;
/// A child's slot has only 40 bits for the instant of its birth.
pub(crate) const LONGEST_FAMILY_LIFE: f64 = 1000.0;
/// A seek may have to run them all.
const MOST_TICKS_IN_A_LIFE: f64 = 1e7;

pub(super) fn check(rules: &mut Rules, scene: &Scene, index: usize) {
    let emitter = &scene.emitters[index];
    let ticks = seconds(emitter.longest_life()) * f64::from(scene.tick_rate);
    if ticks > MOST_TICKS_IN_A_LIFE && !rules.is_spoilt_in(Section::ROOT, "tick_rate") {
        let is_listed = emitter.life.max * f64::from(scene.tick_rate) <= MOST_TICKS_IN_A_LIFE;
        rules.require(
            false,
            &[if is_listed { "points" } else { "life" }],
            &format!(
                "a `life` of {} s is {ticks:.3e} ticks, and the limit is 1e7",
                seconds(emitter.longest_life())
            ),
            "shorten the `life`, or lower `tick_rate`",
        );
    }
    schedule(rules, emitter);
    rules.require(
        emitter.rate_over_distance == 0.0 || matches!(emitter.births, Births::Rate(_)),
        &["rate_over_distance", "rate"],
        "`rate_over_distance` adds to a stream, and this emitter is not one",
        "use it with a `rate` that has no keys and may be 0, or give it an emitter of its own",
    );
    parent(rules, scene, index);
}

fn schedule(rules: &mut Rules, emitter: &Emitter) {
    let stop = emitter.stop.unwrap_or(f64::INFINITY);
    rules.require(
        stop >= emitter.start,
        &["stop", "start"],
        "`stop` comes before `start`",
        "`stop` is a time on the scene's clock, not a duration",
    );
    let busy_time = emitter.life.max.min(stop - emitter.start);
    let (key, in_a_life, in_a_second) = match emitter.births {
        Births::Rate(rate) if rate != 0.0 => {
            rules.within("rate", rate, Bounds::RATE);
            ("rate", rate * busy_time, rate)
        }
        Births::Keyed(ref keys) => {
            rules.check_field("rate", keys);
            rules.require(!keys.is_empty(), &["rate"], "`rate` has no key", "write a number");
            ("rate", emitter.births.highest_rate() * busy_time, emitter.births.highest_rate())
        }
        Births::Bursts { count, every: Some(every) } => {
            rules.check_field("every", &every);
            ("count", count as f64 * (busy_time / every).ceil().max(1.0), count as f64 / every)
        }
        Births::Bursts { count, every: None } => ("count", count as f64, 0.0),
        _ => return,
    };
    rules.require(
        in_a_life <= MOST_BIRTHS_IN_A_LIFE as f64,
        &[key, "every", "life", "start", "stop"],
        &format!("{in_a_life:.3e} particles would be born in one life, and an emitter takes 1e9"),
        &format!("lower `{key}` or `life`, or set `stop`"),
    );
    rules.require(
        in_a_second <= MOST_BIRTHS_A_SECOND,
        &[key, "every"],
        &format!("{in_a_second:.3e} particles would be born each second, and an emitter takes 4e9"),
        "lower `count` or raise `every`",
    );
}

fn parent(rules: &mut Rules, scene: &Scene, index: usize) {
    let emitter = &scene.emitters[index];
    let Some(parent) = &emitter.parent else {
        return rules.require(
            !emitter.inherit_color,
            &["inherit_color", "parent"],
            "only children inherit a colour",
            "add a `parent`",
        );
    };
    names::check_emitter(rules, scene, "parent", &parent.name);
    let lineage = scene.lineage(index);
    rules.require(
        lineage.len() <= MOST_ANCESTORS + 1,
        &["parent"],
        "this emitter has too many ancestors, or is among them itself",
        &format!("let a line of children end after {MOST_ANCESTORS} generations"),
    );
    let (fits, cure) = match (parent.on, &emitter.births) {
        (Event::Life, births) => (
            matches!(births, Births::Rate(_)),
            "children `on = \"life\"` need a `rate`, with no keys",
        ),
        (_, births) => (
            matches!(births, Births::Bursts { every: None, .. }),
            "children of a death or a collision need a `count`, and no `every`",
        ),
    };
    let keys = ["parent", "on", "count", "rate", "every"];
    rules.require(fits, &keys, "these births do not suit a child", cure);
    let first = &scene.emitters[lineage[0]];
    for (key, is_set) in [
        ("start", emitter.start != 0.0),
        ("stop", emitter.stop.is_some()),
        ("capacity", emitter.capacity.is_some()),
        ("rate_over_distance", emitter.rate_over_distance != 0.0),
        ("space", emitter.space == Space::Local && first.space == Space::World),
    ] {
        let problem = format!("a child follows its parent, and takes no `{key}`");
        rules.require(!is_set, &[key], &problem, "set it on the first ancestor");
    }
}

pub(super) fn family_size(rules: &mut Rules, scene: &Scene, index: usize) {
    if scene.emitters[index].parent.is_none() {
        return;
    }
    rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
    let first = &scene.emitters[scene.lineage(index)[0]];
    let span = seconds(first.longest_life()) + seconds(scene.afterlife(index));
    let problem = format!("the lives of this emitter and its ancestors add up to {span} s");
    if span > LONGEST_FAMILY_LIFE {
        return rules.require(false, &["life"], &problem, "keep them within 1000 s");
    }
    let (ancestors, a_second) = match &first.births {
        Births::Rate(_) | Births::Keyed(_) => {
            (first.births.highest_rate() * span, first.births.highest_rate())
        }
        Births::Bursts { count, every: Some(every) } => {
            (*count as f64 * (span / every).ceil(), *count as f64 / every)
        }
        Births::Bursts { count, .. } => (*count as f64, 0.0),
        Births::Points(points) => (points.rows() as f64, 0.0),
        Births::Host => (0.0, 0.0),
    };
    let children_per_root = scene.children_per_root(index) as f64;
    let ids = ancestors.max(1.0) * children_per_root;
    rules.require(
        ids <= MOST_BIRTHS_IN_A_LIFE as f64 && a_second * children_per_root <= MOST_BIRTHS_A_SECOND,
        &["parent"],
        &format!("{ids:.3e} children would be on their way at once, and an emitter takes 1e9, and 4e9 a second"),
        "lower the counts, rates or `max_events` of this emitter or its ancestors",
    );
}

pub(super) fn looping(rules: &mut Rules, scene: &Scene) {
    let Some(period) = scene.loop_period.filter(|_| !rules.is_spoilt_in(Section::ROOT, "loop"))
    else {
        return;
    };
    rules.enter(Section::ROOT, Scene::ROOT);
    let ticks = period * f64::from(scene.tick_rate);
    rules.require(
        (ticks - ticks.round()).abs() < 1e-9 * ticks,
        &["loop", "tick_rate"],
        &format!("a loop of {period} s is {ticks} ticks, so its turns would differ"),
        "choose a `loop` or a `tick_rate` that makes it a whole number of ticks",
    );
    for (index, emitter) in scene.emitters.iter().enumerate() {
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        rules.require(
            emitter.stop.is_none(),
            &["stop"],
            "an emitter of a looping scene never stops",
            "remove `stop` or `loop`",
        );
        let (key, ids) = match emitter.births {
            _ if emitter.parent.is_some() => continue,
            Births::Rate(_) | Births::Keyed(_) => ("rate", emitter.births.highest_rate() * period),
            Births::Bursts { count, every } => {
                ("count", count as f64 * (period / every.unwrap_or(period)).max(1.0))
            }
            Births::Points(_) => ("points", f64::INFINITY),
            Births::Host => continue,
        };
        rules.require(
            ids * (emitter.life.max / period).max(1.0) <= MOST_BIRTHS_IN_A_LIFE as f64,
            &[key, "every", "life"],
            "a loop takes a `rate` or a `count`, of up to 1e9 births in a turn or a life",
            "use fewer, or remove `loop`",
        );
    }
}
