//! Moving a running scene's fields, colliders and wrapping boxes. All instances share them.

use glam::Vec3;

use super::instance::find;
use super::surroundings::Surroundings;
use super::{Simulation, parameters};
use crate::bounds::check_vector;
use crate::error::Result;
use crate::layout;
use crate::schedule::{Ticks, Transform};

impl Simulation {
    /// Puts the centre of the field called `name` at a position, from the next tick on. A rotation
    /// turns its axis or its wind, or all of a grid or of a field that has a `rotation`. Keys count from there.
    pub fn move_field(&mut self, name: &str, place: impl Into<Transform>) -> Result<()> {
        let index = find("field", name, self.scene.fields.iter().map(|field| &field.name))?;
        let moved = parameters::field(&self.scene, index, place.into().checked()?);
        self.edit_surroundings().move_field(index, moved);
        Ok(())
    }

    /// Puts the centre of the collider called `name` at a position, and turns it from how the scene
    /// has it.
    ///
    /// One that is moved before each advance gets there steadily during that advance, and lends
    /// particles its speed. A lone move is a [jump](Self::teleport_collider), unless it is of a mesh or
    /// a height field that particles may have met, since those would jump through them. The first
    /// steady move compiles the steps again, unless a [`Warmup`](crate::Warmup) has included host calls.
    pub fn move_collider(&mut self, name: &str, place: impl Into<Transform>) -> Result<()> {
        let (index, moved) = self.placed_collider(name, place.into())?;
        let is_thin = self.scene.colliders[index].geometry().is_some();
        let is_steady = self.surroundings.is_under_way(index) || is_thin && self.has_advanced;
        if is_steady {
            self.expect_motion_of(index);
        }
        self.edit_surroundings().move_collider(index, moved, is_steady);
        Ok(())
    }

    /// Puts it there at once, from the next tick on. A solid pushes particles out of its way, and
    /// lends them no speed.
    pub fn teleport_collider(&mut self, name: &str, place: impl Into<Transform>) -> Result<()> {
        let (index, moved) = self.placed_collider(name, place.into())?;
        self.edit_surroundings().move_collider(index, moved, false);
        Ok(())
    }

    fn edit_surroundings(&mut self) -> &mut Surroundings {
        // Only checkpoints ask, and a level may have thousands of instances.
        if self.pools.iter().any(|pool| pool.ancestry.coupling.is_some()) {
            self.instances.iter_mut().for_each(|state| state.edits += 1);
        }
        &mut self.surroundings
    }

    fn placed_collider(&self, name: &str, place: Transform) -> Result<(usize, layout::Collider)> {
        let index =
            find("collider", name, self.scene.colliders.iter().map(|collider| &collider.name))?;
        Ok((index, parameters::collider(&self.scene.colliders[index], place.checked()?)))
    }

    /// Gives the emitters that meet a collider the steps that know its speed.
    pub(super) fn expect_motion_of(&mut self, collider: usize) {
        for (index, pool) in
            self.pools.iter_mut().enumerate().filter(|(_, own)| !own.kernels.has_moving_colliders())
        {
            if self.scene.colliders_of(index).any(|(number, _)| number == collider) {
                pool.kernels.expect_moving_colliders();
            }
        }
    }

    /// Moves every emitter's [`Wrap`](crate::scene::Wrap) by `offset` from where the scene has it.
    /// With a camera's position, rain stays about that camera and keeps its place in the world.
    pub fn move_wrap(&mut self, offset: Vec3) -> Result<()> {
        check_vector("offset", offset)?;
        self.surroundings.move_wrap(offset);
        self.pools.iter_mut().for_each(|pool| pool.sizing.anchors.wrap_offset = offset);
        Ok(())
    }

    /// Tells the colliders that the time is about to change.
    pub(super) fn move_on_to(&mut self, time: i64) {
        let ticks = Ticks { rate: self.scene.tick_rate };
        if time > self.time {
            self.surroundings
                .advance([self.time, time].map(|own| ticks.instant(ticks.last_by(own))), time);
        } else if time < self.time {
            self.surroundings.halt();
        }
        (self.time, self.has_advanced) = (time, true);
    }
}
