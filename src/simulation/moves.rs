//! Moving a running scene's fields, colliders and wrapping boxes. All instances share them.

use glam::Vec3;

use super::instance::find;
use super::{Simulation, parameters};
use crate::bounds::check_vector;
use crate::error::Result;
use crate::layout;
use crate::schedule::Transform;

impl Simulation {
    /// Puts the centre of the field called `name` at a position, from the next tick on. A rotation
    /// turns its axis, or its wind.
    pub fn move_field(&mut self, name: &str, place: impl Into<Transform>) -> Result<()> {
        let index = find("field", name, self.scene.fields.iter().map(|field| &field.name))?;
        let moved = parameters::field(&self.scene, index, place.into().checked()?);
        let field = &mut self.moved_world().fields[index];
        *field = layout::Field { strength_keys: field.strength_keys, ..moved };
        Ok(())
    }

    /// Puts the centre of the collider called `name` at a position, and turns it from how the scene
    /// has it, from the next tick on. It pushes particles out of its way, and lends them no speed.
    pub fn move_collider(&mut self, name: &str, place: impl Into<Transform>) -> Result<()> {
        let index =
            find("collider", name, self.scene.colliders.iter().map(|collider| &collider.name))?;
        let moved = parameters::collider(&self.scene.colliders[index], place.into().checked()?);
        self.moved_world().colliders[index] = moved;
        Ok(())
    }

    /// Moves every emitter's [`Wrap`](crate::scene::Wrap) by `offset` from where the scene has it.
    /// With a camera's position, rain stays about that camera and keeps its place in the world.
    pub fn move_wrap(&mut self, offset: Vec3) -> Result<()> {
        check_vector("offset", offset)?;
        self.moved_world().wrap_offset = offset.extend(0.0);
        self.pools.iter_mut().for_each(|pool| pool.sizing.anchors.wrap_offset = offset);
        Ok(())
    }

    fn moved_world(&mut self) -> &mut layout::World {
        self.world_has_moved = true;
        &mut self.world
    }

    pub(super) fn upload_moves(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        for pool in
            self.pools.iter().filter(|pool| self.world_has_moved && pool.kernels.extrapolates())
        {
            self.recorder.belt.upload(
                encoder,
                &pool.resources.parameters,
                0,
                bytemuck::bytes_of(&self.world),
            )?;
        }
        self.world_has_moved = false;
        Ok(())
    }
}
