//! An effect's births. Its players keep a pool and wait for a free place in it; a scene has a rate.

use super::entries::{Entries, Format};
use super::range::Range;

/// The seconds of a player's frame.
const FRAME: f64 = 1.0 / 60.0;

pub struct Births {
    pub rate: f64,
    pub stop: Option<f64>,
    pub life: Range,
}

impl Births {
    pub fn read(entries: &mut Entries) -> Self {
        let most = entries.number("maxParticles").trunc();
        if most < 0.0 {
            entries.refuse("maxParticles", "is below 0", "write how many may be alive at once");
        }
        let mut life = Range::read(entries, "particleLifespan", "particleLifespanVariance");
        // In cocos2d even a particle that is never seen holds its place for a frame.
        let (mut asked, shortest_stay) = match entries.format {
            Format::Plist if life.base > 0.0 => (most / life.base, FRAME),
            Format::Plist => (f64::INFINITY, FRAME),
            Format::Pex => {
                life.base = life.base.max(0.01);
                ((most - 1.0).max(1.0) / life.base, 0.0)
            }
        };
        match entries.number("emissionRate") {
            rate if rate > 0.0 => asked = rate,
            _ => {}
        }
        let stop = stop(entries);
        let allowed = most / mean_stay(life, shortest_stay, stop.unwrap_or(f64::INFINITY));
        let is_limited = allowed < 0.999 * asked;
        let rate = if is_limited { allowed } else { asked };
        if most == 0.0 {
            entries.warn("`maxParticles` is 0 or missing, so nothing is born");
        } else if life.max() <= 0.0 {
            entries.warn("`particleLifespan` is never above 0, so nothing is seen");
            life = Range::default();
        } else if allowed < 0.95 * asked {
            entries.warn(format!(
                "`maxParticles` holds the births to an even {rate:.1} a second; \
                 a player starts faster, and then waits for free places"
            ));
        }
        Self { rate, stop, life }
    }
}

fn stop(entries: &mut Entries) -> Option<f64> {
    match entries.number("duration") {
        // Starling never reads it, and many tools leave it out.
        _ if entries.format == Format::Pex && entries.value("duration").is_none() => None,
        ..0.0 => None,
        ..0.001 => {
            entries.warn("`duration` is 0 or missing, so births last one frame of 1/60 s");
            Some(FRAME)
        }
        duration => Some(duration),
    }
}

/// How long a birth holds its place on average, up to `duration`. The rate times this is the most
/// places that are held at once.
fn mean_stay(life: Range, shortest: f64, duration: f64) -> f64 {
    const DRAWS: u32 = 1000;
    let share = |draw| (f64::from(draw) + 0.5) / f64::from(DRAWS);
    let stays = (0..DRAWS).map(|draw| life.at(share(draw)).max(shortest).min(duration));
    stays.sum::<f64>() / f64::from(DRAWS)
}
