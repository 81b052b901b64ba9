//! The events that an emitter hands to its children; see `shaders/simulation/event.wesl`.

use crate::layout::MOST_STREAMS;
use crate::scene::{Event, Scene};
use crate::schedule::Ticks;

/// A round of a family has so many ticks at most, or fewer if a member has streams, whose events take room for each.
pub const MOST_TICKS: i64 = 8;
const MOST_STREAMED_TICKS: i64 = 4;
const MOST_FLIGHTS: u64 = crate::layout::MOST_FLIGHTS as u64;

#[derive(Debug, Clone, Default)]
pub struct Bearing {
    pub at_death: bool,
    /// How many of a particle's collisions give children.
    pub collisions: u32,
    /// The different periods of its streams of children.
    pub periods: Vec<u128>,
    /// Whether some child takes its colour, and the normal of a contact.
    pub color: bool,
    pub normal: bool,
    /// The rows of an event, and the most events that a particle has in a round.
    pub rows: u32,
    pub per_slot: u32,
}

impl Bearing {
    pub fn of(scene: &Scene, index: usize) -> Self {
        let (emitter, mut own) = (&scene.emitters[index], Self::default());
        for child in scene.children_of(index) {
            let sub_emitter = &scene.emitters[child];
            match sub_emitter.parent.as_ref().map(|parent| parent.on) {
                Some(Event::Death) => own.at_death = true,
                Some(Event::Collision) => own.collisions = own.collisions.max(scene.events(child)),
                _ => own.periods.extend(sub_emitter.births.child_period()),
            }
            own.color |= sub_emitter.inherit_color;
            own.normal |= sub_emitter.inherit_normal || scene.stores_pose(child);
        }
        own.periods.sort_unstable();
        own.periods.dedup();
        own.rows = match (own.has_streams(), own.color) {
            (true, _) if emitter.orbit.is_some() || emitter.target.is_some() => 11,
            (true, true) => 8,
            (true, false) => 7,
            (false, true) => 6,
            (false, false) => 4 + u32::from(own.normal),
        };
        own.per_slot = u32::from(own.at_death) + own.collisions + own.flights(scene, index);
        own
    }

    pub fn has_streams(&self) -> bool {
        !self.periods.is_empty()
    }

    pub fn most_ticks(&self) -> i64 {
        if self.has_streams() { MOST_STREAMED_TICKS } else { MOST_TICKS }
    }

    /// Its birth, and each flight in which a child falls due.
    fn flights(&self, scene: &Scene, index: usize) -> u32 {
        let substeps = MOST_STREAMED_TICKS + 1;
        let each =
            if scene.colliders_of(index).next().is_some() { 2 * MOST_FLIGHTS + 1 } else { 2 };
        let round = (Ticks { rate: scene.tick_rate }.instant(substeps) as u128) << 32;
        let due = self.periods.iter().map(|period| (round / period + 2) as u64);
        let due = if self.periods.len() > MOST_STREAMS { u64::MAX } else { due.sum() };
        u32::from(self.has_streams()) + due.min(substeps as u64 * each) as u32
    }
}

/// Whether the emitter at `index` has the step whose readers take an extrapolated state.
pub fn travels(scene: &Scene, index: usize) -> bool {
    let (emitter, bearing) = (&scene.emitters[index], Bearing::of(scene, index));
    scene.fields_of(index).next().is_some()
        || scene.colliders_of(index).next().is_some()
        || emitter.coupling().is_some()
        || emitter.wrap.is_some()
        || emitter.trail.is_some()
        || bearing.has_streams()
        // The plain step tells only of deaths that are final, and a particle in a lent slot is not.
        || bearing.at_death && scene.parent_of(index).is_some_and(|parent| travels(scene, parent))
}
