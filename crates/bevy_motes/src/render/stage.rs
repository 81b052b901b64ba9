//! All that plays, and its frame.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use motes::{Simulation, glam};

use super::batch::Batch;
use super::complaints::Complaints;
use super::player::Player;
use super::views::Views;
use crate::EffectScene;
use crate::messages::News;
use crate::orders::Orders;

#[derive(Resource, Default)]
pub struct Stage {
    batches: BTreeMap<AssetId<EffectScene>, Batch>,
    scenes: EntityHashMap<AssetId<EffectScene>>,
    /// What is left of this frame's: its time and its surroundings.
    orders: Orders,
    news: News,
}

impl Stage {
    pub fn leave_device(&mut self) {
        self.batches.values_mut().for_each(Batch::leave_device);
    }

    /// Those with an instance, the farthest first by the mean of their entities' places.
    pub fn back_to_front(&self, view: glam::Mat4) -> Vec<&Simulation> {
        let mut all = Vec::from_iter(self.batches.values().filter_map(|batch| {
            let simulation = &batch.running.as_ref()?.simulation;
            let sum: glam::Vec3 =
                batch.players.values().map(|own| own.placing().transform.position).sum();
            let place = view.transform_point3(sum / batch.players.len().max(1) as f32);
            (simulation.instances().len() > 0).then_some((place.z, simulation))
        }));
        all.sort_by(|first, second| first.0.total_cmp(&second.0));
        all.into_iter().map(|(_, simulation)| simulation).collect()
    }

    fn remove(&mut self, entity: Entity) {
        let Some(batch) = self.scenes.remove(&entity).and_then(|id| self.batches.get_mut(&id))
        else {
            return;
        };
        if let Some((mut player, running)) =
            batch.players.remove(&entity).zip(batch.running.as_mut())
        {
            player.end(running);
        }
    }

    fn player(&mut self, entity: Entity) -> Option<&mut Player> {
        Some(
            self.batches
                .entry(*self.scenes.get(&entity)?)
                .or_default()
                .players
                .entry(entity)
                .or_default(),
        )
    }

    fn follow(&mut self, mut orders: Orders) {
        for new in orders.scenes.drain(..) {
            self.batches.entry(new.id).or_default().set_scene(new);
        }
        for id in orders.unused.drain(..) {
            self.batches.entry(id).or_default().is_unused = true;
        }
        orders.removed.drain(..).for_each(|entity| self.remove(entity));
        for (entity, effect) in orders.effects.drain(..) {
            if self.scenes.get(&entity) != Some(&effect.scene.id()) {
                self.remove(entity);
                self.scenes.insert(entity, effect.scene.id());
            }
            if let Some(player) = self.player(entity) {
                player.set_effect(effect);
            }
        }
        for (entity, placing) in orders.placings.drain(..) {
            self.player(entity).into_iter().for_each(|player| player.set_placing(placing));
        }
        self.orders = orders;
    }
}

pub fn exchange(mut main: ResMut<MainWorld>, mut stage: ResMut<Stage>) {
    stage.follow(std::mem::take(&mut *main.resource_mut::<Orders>()));
    let mut news = main.resource_mut::<News>();
    news.events.append(&mut stage.news.events);
    news.finished.append(&mut stage.news.finished);
}

pub fn advance(
    mut stage: ResMut<Stage>,
    views: Res<Views>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut complaints: ResMut<Complaints>,
) {
    let Stage { batches, orders, news, .. } = &mut *stage;
    batches.retain(|_, batch| !batch.is_spent());
    if batches.is_empty() {
        return;
    }
    let device = device.wgpu_device();
    let mut encoder = device.create_command_encoder(&default());
    for batch in batches.values_mut() {
        batch.warm_up((device, &queue), views.all(), &mut complaints);
        let Some(running) = &mut batch.running else { continue };
        for (&entity, player) in &mut batch.players {
            player.update(entity, running, &mut complaints);
        }
        let moved = running.move_surroundings(orders);
        let advanced = running.simulation.advance(&mut encoder, orders.elapsed);
        complaints.check(&running.name, moved.and(advanced));
        running.tell(&mut news.events);
        let finished = batch
            .players
            .iter_mut()
            .filter_map(|(&entity, own)| own.has_just_finished(running).then_some(entity));
        news.finished.extend(finished);
    }
    queue.submit([encoder.finish()]);
}
