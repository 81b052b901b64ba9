//! One scene's simulation, which all its entities share, and the version that is to replace it.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use motes::{InstanceId, Options, Scene, Simulation, Transform, View, Warmup, wgpu};

use super::complaints::Complaints;
use super::player::Player;
use crate::EffectEvent;
use crate::convert::to_bevy;
use crate::orders::{NewScene, Orders};

/// The frames between two searches for instances that are gone. Their last events have come by the second.
const SWEEP_EVERY: u32 = 120;

#[derive(Default)]
pub struct Batch {
    pub players: EntityHashMap<Player>,
    pub running: Option<Running>,
    next: Option<Next>,
    /// Its asset is gone, so it lasts only as long as its particles.
    pub is_unused: bool,
}

struct Next {
    name: String,
    scene: Arc<Scene>,
    warmup: Option<Warmup>,
}

pub struct Running {
    pub name: String,
    pub simulation: Simulation,
    pub entities: HashMap<InstanceId, Entity>,
    gone: Vec<InstanceId>,
    frames: u32,
    /// By name: where each was put, and whether it has moved since it first was.
    colliders: HashMap<String, (Transform, bool)>,
}

impl Batch {
    pub fn set_scene(&mut self, NewScene { name, scene, .. }: NewScene) {
        // A save that changes nothing must not start the effects again.
        let is_new = self.running.as_ref().is_none_or(|own| *own.simulation.scene() != *scene);
        (self.next, self.is_unused) = (is_new.then(|| Next { name, scene, warmup: None }), false);
    }

    /// Frees all that is on the GPU, to start over on another.
    pub fn leave_device(&mut self) {
        let running =
            self.running.take().map(|own| (own.name, Arc::new(own.simulation.scene().clone())));
        let latest = self.next.take().map(|own| (own.name, own.scene)).or(running);
        self.next = latest.map(|(name, scene)| Next { name, scene, warmup: None });
    }

    pub fn is_spent(&self) -> bool {
        let is_empty = self.running.as_ref().is_none_or(|own| own.entities.is_empty());
        self.players.is_empty()
            && is_empty
            && (self.is_unused || self.running.is_none() && self.next.is_none())
    }

    /// The newest version takes over once it is compiled, so no frame waits for that. One that fails changes nothing.
    pub fn warm_up<'a>(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        views: impl Iterator<Item = &'a View>,
        complaints: &mut Complaints,
    ) {
        let Some(Next { name, scene, warmup }) = self.next.take() else { return };
        let begin = || {
            let mut warmup = Warmup::new(device, queue, &scene, Options::default())?;
            if scene.colliders.iter().any(|own| !own.name.is_empty()) {
                warmup.include_host_calls();
            }
            views.into_iter().try_for_each(|view| warmup.include_view(view)).map(|()| warmup)
        };
        let Some(warmup) = warmup.or_else(|| complaints.check(&name, begin())) else { return };
        if !warmup.progress().arrived {
            self.next = Some(Next { name, scene, warmup: Some(warmup) });
            return;
        }
        let started = Simulation::empty(device, queue, &scene, Options::default());
        let Some(simulation) = complaints.check(&name, started) else { return };
        self.players.values_mut().for_each(|player| player.instance = None);
        self.running = Some(Running {
            name,
            simulation,
            entities: default(),
            gone: default(),
            frames: 0,
            colliders: default(),
        });
    }
}

impl Running {
    pub fn move_surroundings(&mut self, orders: &Orders) -> motes::Result<()> {
        let simulation = &mut self.simulation;
        for (name, place) in &orders.fields {
            if simulation.scene().fields.iter().any(|own| own.name == *name) {
                simulation.move_field(name, *place)?;
            }
        }
        for &(ref name, place) in &orders.colliders {
            if let Some((last, has_moved)) = self.colliders.get_mut(name) {
                *has_moved |= std::mem::replace(last, place) != place;
                // Even in a frame in which it rests, or its next move would be a jump.
                if *has_moved {
                    simulation.move_collider(name, place)?;
                }
            } else if simulation.scene().colliders.iter().any(|own| own.name == *name) {
                simulation.teleport_collider(name, place)?;
                self.colliders.insert(name.clone(), (place, false));
            }
        }
        Ok(())
    }

    pub fn tell(&mut self, events: &mut Vec<EffectEvent>) {
        events.extend(self.simulation.events().filter_map(|event| {
            Some(EffectEvent {
                entity: *self.entities.get(&event.instance)?,
                kind: event.kind,
                emitter: self.simulation.scene().emitters[event.emitter as usize].name.clone(),
                id: event.id,
                time: event.time.seconds(),
                position: to_bevy(event.position),
                velocity: to_bevy(event.velocity),
                normal: to_bevy(event.normal),
            })
        }));
        self.frames = (self.frames + 1) % SWEEP_EVERY;
        if self.frames == 0 {
            self.gone.drain(..).for_each(|id| _ = self.entities.remove(&id));
            self.gone
                .extend(self.entities.keys().filter(|&&id| self.simulation.instance(id).is_err()));
        }
    }
}
