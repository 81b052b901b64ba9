//! What all simulations, views and snapshots on one device share. It lasts as long as any of them.

use std::sync::{Arc, Mutex, Weak};

use super::flags::DeviceFlags;
use super::lock::lock;
use super::meshes::MeshCache;
use super::pipelines::{Pipeline, Pipelines};
use super::shader::Recipe;
use super::sprites::SpriteCache;
use super::tuning::{QUADS_PER_INSTANCE, Tuning, WORKGROUP_SIZE};

/// The words of marks that a workgroup turns into entries of a list.
pub const TILE_WORDS: u32 = 256;
/// The cells along each side of `shaders/draw/grid.wesl`. With more, a thread's searches could reach
/// the 65,535 turns after which lavapipe ends all its loops.
pub const GRID_SIDE: u32 = 40;

pub struct Context {
    pub device: wgpu::Device,
    pub limits: wgpu::Limits,
    pub tuning: Tuning,
    pub pipelines: Pipelines,
    pub sprites: SpriteCache,
    pub meshes: MeshCache,
}

type Contexts = Mutex<Vec<Weak<Context>>>;

#[cfg(not(target_family = "wasm"))]
fn with_contexts<T>(work: impl FnOnce(&Contexts) -> T) -> T {
    static CONTEXTS: Contexts = Mutex::new(Vec::new());
    work(&CONTEXTS)
}

/// A browser's devices stay on their thread.
#[cfg(target_family = "wasm")]
fn with_contexts<T>(work: impl FnOnce(&Contexts) -> T) -> T {
    thread_local!(static CONTEXTS: Contexts = const { Mutex::new(Vec::new()) });
    CONTEXTS.with(work)
}

impl Context {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        Self::tuned_as(device, || device.adapter_info().device_type)
    }

    /// `device_type` counts only if the device has no context yet.
    pub fn tuned_as(
        device: &wgpu::Device,
        device_type: impl FnOnce() -> wgpu::DeviceType,
    ) -> Arc<Self> {
        with_contexts(|contexts| {
            let mut contexts = lock(contexts);
            contexts.retain(|context| context.strong_count() > 0);
            let mut living = contexts.iter().filter_map(Weak::upgrade);
            if let Some(context) = living.find(|context| is_same(&context.device, device)) {
                return context;
            }
            let tuning = Tuning::new(device_type(), device.features(), &device.limits());
            let context = Arc::new(Self {
                device: device.clone(),
                limits: device.limits(),
                tuning,
                pipelines: Pipelines::new(device, device_flags(tuning)),
                sprites: SpriteCache::default(),
                meshes: MeshCache::default(),
            });
            contexts.push(Arc::downgrade(&context));
            context
        })
    }

    pub fn pipeline(&self, recipe: Recipe) -> Pipeline {
        self.pipelines.get(recipe)
    }
}

pub(super) fn device_flags(tuning: Tuning) -> DeviceFlags {
    DeviceFlags {
        workgroup_size: WORKGROUP_SIZE,
        items_per_thread: tuning.items_per_thread,
        quads_per_instance: QUADS_PER_INSTANCE,
        texture_width: tuning.texture_width,
        lanes: tuning.lanes,
        sort_lanes: tuning.sort_lanes,
        tile_rows: tuning.tile_rows,
        row_words: TILE_WORDS / tuning.tile_rows,
        grid_side: GRID_SIDE,
        wide_atomics: tuning.has_wide_atomics,
        wide_loads: tuning.has_wide_loads,
        copies_uniforms: tuning.copies_uniforms,
        defers_carries: tuning.defers_carries,
    }
}

/// wgpu compares devices by a number that each `Instance` counts for itself. So this commits a
/// fault on one, and sees whether a scope on the other catches it.
fn is_same(first: &wgpu::Device, second: &wgpu::Device) -> bool {
    if first != second || cfg!(target_family = "wasm") {
        return first == second;
    }
    let _unseen = first.push_error_scope(wgpu::ErrorFilter::Validation);
    let scope = second.push_error_scope(wgpu::ErrorFilter::Validation);
    super::buffer(first, "motes probe", 4, wgpu::BufferUsages::empty());
    pollster::block_on(scope.pop()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::test_device;

    #[test]
    fn a_device_has_one_context_and_another_instances_device_has_its_own() {
        let [(first, _), (second, _)] = [(); 2].map(|()| test_device());
        let context = Context::of(&first);
        assert!(Arc::ptr_eq(&context, &Context::of(&first.clone())));
        assert!(!Arc::ptr_eq(&context, &Context::of(&second)));
        let gone = Arc::downgrade(&context);
        drop(context);
        assert_eq!(gone.strong_count(), 0);
    }
}
