//! The fields, colliders and wrapping boxes of a running scene, which all its emitters and instances share.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Quat, Vec3};

use super::geometry::Triangles;
use super::parameters;
use super::resources::{TEXELS_IN_A_ROW, texel_texture};
use crate::error::Result;
use crate::gpu::{self, Belt, Context};
use crate::layout::{self, World};
use crate::scene::{Field, Scene};
use crate::time::seconds;

pub struct Surroundings {
    /// Where the host has put them.
    world: Box<World>,
    /// Where the scene has them, without their keys and texels.
    at_rest: (Vec<layout::Field>, Vec<layout::Collider>),
    /// The colliders that the host has ever moved.
    pub moved: Vec<bool>,
    counts: [usize; 2],
    has_changed: bool,
    drives: Vec<Drive>,
    pub uniform: wgpu::Buffer,
    pub triangles: wgpu::TextureView,
}

/// A collider that the host has moved of late.
struct Drive {
    collider: usize,
    /// Where it was at the last tick, from which the next steps start, and where it is to be.
    from: (Vec3, Quat),
    to: layout::Collider,
    /// The advances that have begun since it was last moved.
    idle: u32,
}

fn pose(collider: &layout::Collider) -> (Vec3, Quat) {
    (collider.center, Quat::from_vec4(collider.rotation))
}

/// `present`, with each word in which `own` differs from its `defaults`.
fn overlaid<T: Pod>(mut present: T, [defaults, own]: [&T; 2]) -> T {
    let [defaults, own] =
        [defaults, own].map(|part| cast_slice::<T, u32>(std::slice::from_ref(part)));
    let words = bytemuck::cast_slice_mut(std::slice::from_mut(&mut present));
    for (word, (default, own)) in words.iter_mut().zip(defaults.iter().zip(own)) {
        *word = if own == default { *word } else { *own };
    }
    present
}

impl Surroundings {
    pub fn new(
        Context { device, limits, .. }: &Context,
        queue: &wgpu::Queue,
        scene: &Scene,
    ) -> Result<Self> {
        let triangles =
            Triangles::new(scene, TEXELS_IN_A_ROW * limits.max_texture_dimension_2d as usize)?;
        let (mut world, (_, curves)) =
            (Box::new(World::zeroed()), parameters::Keys::of_world(scene));
        let (of_fields, of_colliders) = curves.split_at(3 * scene.fields.len());
        let field =
            |(index, own): (usize, &Field)| parameters::field(scene, index, own.center.into());
        let fields: Vec<_> = scene.fields.iter().enumerate().map(field).collect();
        let colliders: Vec<_> = scene
            .colliders
            .iter()
            .map(|own| parameters::collider(own, own.center.into()))
            .collect();
        for (index, &[strength_keys, center_keys, rotation_keys]) in
            of_fields.as_chunks().0.iter().enumerate()
        {
            let (cells, first_texel) = triangles.grids[index];
            world.fields[index] = layout::Field {
                strength_keys,
                center_keys,
                rotation_keys,
                cells,
                first_texel,
                ..fields[index]
            };
        }
        for (index, &[center_keys, rotation_keys]) in of_colliders.as_chunks().0.iter().enumerate()
        {
            let geometry = triangles.places[index];
            world.colliders[index] =
                layout::Collider { geometry, center_keys, rotation_keys, ..colliders[index] };
        }
        gpu::guarded(device, || {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            Ok(Self {
                uniform: gpu::filled(device, "motes world", bytes_of(&*world), usage)?,
                triangles: texel_texture(device, queue, cast_slice(&triangles.texels).into()),
                world,
                moved: vec![false; colliders.len()],
                at_rest: (fields, colliders),
                counts: [scene.fields.len(), scene.colliders.len()],
                has_changed: false,
                drives: Vec::new(),
            })
        })?
    }

    /// The field at `number` for an instance whose parameters make it `own`.
    pub fn driven_field(&self, number: usize, own: &layout::Field) -> layout::Field {
        overlaid(self.world.fields[number], [&self.at_rest.0[number], own])
    }

    pub fn driven_collider(&self, number: usize, own: &layout::Collider) -> layout::Collider {
        overlaid(self.world.colliders[number], [&self.at_rest.1[number], own])
    }

    pub fn collider_at_rest(&self, number: usize) -> &layout::Collider {
        &self.at_rest.1[number]
    }

    pub fn move_field(&mut self, index: usize, moved: layout::Field) {
        let field = &mut self.world.fields[index];
        (field.center, field.axis, field.rotation, self.has_changed) =
            (moved.center, moved.axis, moved.rotation, true);
    }

    pub fn move_wrap(&mut self, offset: Vec3) {
        (self.world.wrap_offset, self.has_changed) = (offset.extend(0.0), true);
    }

    /// Whether the collider was moved before the last advance.
    pub fn is_under_way(&self, collider: usize) -> bool {
        self.drives.iter().any(|drive| {
            drive.collider == collider
                && (drive.idle == 1 || drive.idle == 0 && drive.from != pose(&drive.to))
        })
    }

    pub fn move_collider(&mut self, collider: usize, moved: layout::Collider, is_steady: bool) {
        let present = &mut self.world.colliders[collider];
        let layout::Collider { geometry, center_keys, rotation_keys, .. } = *present;
        let to = layout::Collider { geometry, center_keys, rotation_keys, ..moved };
        self.moved[collider] = true;
        let earlier = self.drives.extract_if(.., |drive| drive.collider == collider).next();
        let from = match is_steady {
            true => earlier.map_or(pose(present), |drive| drive.from),
            false => pose(&to),
        };
        if !is_steady {
            (*present, self.has_changed) = (to, true);
        }
        self.drives.push(Drive { collider, from, to, idle: 0 });
    }

    /// Sets the colliders' speeds for an advance to `end`. Its steps run from one of `ticks` to the other.
    pub fn advance(&mut self, ticks: [i64; 2], end: i64) {
        let [whole, left] = ticks.map(|tick| seconds(end - tick) as f32);
        self.drives.retain_mut(|Drive { collider, from, to, idle }| {
            let (center, rotation) = pose(to);
            let turn =
                if rotation == from.1 { Quat::IDENTITY } else { rotation * from.1.inverse() };
            // Of a rotation's two quaternions, the nearer turns the short way.
            let turn = turn.xyz() * turn.w.signum();
            let turn = turn.normalize_or_zero() * 2.0 * turn.length().min(1.0).asin();
            let (velocity, spin) = ((center - from.0) / whole, turn / whole);
            let reach = to.reach + center.distance(from.0);
            self.world.colliders[*collider] = layout::Collider { velocity, spin, reach, ..*to };
            self.has_changed = true;
            let is_moving = *from != (center, rotation);
            *idle += 1;
            // Once the moves end, what is left of the way shrinks with every tick, until it rounds to nothing.
            let [way, turn] = [velocity * left, spin * left]
                .map(|own| if own.length() < 1e-7 { Vec3::ZERO } else { own });
            *from = (center - way, Quat::from_scaled_axis(-turn) * rotation);
            is_moving || *idle == 1
        });
    }

    /// Puts the colliders where they are to be, and at rest.
    pub fn halt(&mut self) {
        for Drive { collider, to, .. } in self.drives.drain(..) {
            (self.world.colliders[collider], self.has_changed) = (to, true);
        }
    }

    pub fn upload(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if std::mem::take(&mut self.has_changed) {
            let (bytes, [fields, colliders]) = (bytes_of(&*self.world), self.counts);
            let fields_end =
                std::mem::offset_of!(World, fields) + fields * size_of::<layout::Field>();
            belt.upload(encoder, &self.uniform, 0, &bytes[..fields_end])?;
            let offset = std::mem::offset_of!(World, colliders) as u64;
            belt.upload(
                encoder,
                &self.uniform,
                offset,
                cast_slice(&self.world.colliders[..colliders]),
            )?;
        }
        Ok(())
    }
}
