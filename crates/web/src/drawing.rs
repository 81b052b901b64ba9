//! Drawing a scene as a whole picture, or simulations into a host's.

use motes::glam::Mat4;
use motes::{Camera, HostDepth, SceneView, Target, View, wgpu};
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;
use crate::gpu::{Gpu, Texture};
use crate::simulation::{Shared, Simulation};

/// With the scene's own camera, background, props and HDR.
#[wasm_bindgen]
pub struct Screen {
    gpu: Gpu,
    view: Option<SceneView>,
}

#[wasm_bindgen]
impl Screen {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), view: None }
    }

    /// Every `target` has one format.
    pub fn draw(&mut self, simulation: &Simulation, target: Texture) -> Outcome {
        let Texture { texture, view: attachment } = target;
        let view = match &mut self.view {
            Some(view) => view,
            none => none.insert(SceneView::new(&self.gpu.device, texture.format())?),
        };
        self.gpu.submit(|encoder| {
            let prepared = view.prepare(
                encoder,
                &simulation.shared.borrow(),
                [texture.width(), texture.height()],
            );
            view.render_into(encoder, &attachment);
            prepared
        })
    }
}

/// Over what a host has drawn into one set of attachments.
#[wasm_bindgen]
pub struct Overlay {
    gpu: Gpu,
    view: View,
    color: Texture,
    resolved: Option<Texture>,
    depth: Option<Texture>,
    simulations: Vec<Shared>,
}

#[wasm_bindgen]
impl Overlay {
    #[wasm_bindgen(constructor)]
    pub fn new(
        gpu: &Gpu,
        color: Texture,
        depth: Option<Texture>,
        is_reversed: bool,
    ) -> Outcome<Overlay> {
        let target = Target::new(color.texture.format()).samples(color.texture.sample_count());
        let target = depth.as_ref().map_or(target, |own| target.depth(own.texture.format()));
        let view = View::new(&gpu.device, if is_reversed { target.reversed_z() } else { target })?;
        Ok(Self { gpu: gpu.clone(), view, color, resolved: None, depth, simulations: Vec::new() })
    }

    /// Others of the same kind, as after a resize.
    pub fn attach(&mut self, color: Texture, resolved: Option<Texture>, depth: Option<Texture>) {
        (self.color, self.resolved, self.depth) = (color, resolved, depth);
    }

    /// For the next draw, the first at the back.
    pub fn add(&mut self, simulation: &Simulation) {
        self.simulations.push(simulation.shared.clone());
    }

    /// `viewport` and `scissor` are x, y, width and height.
    pub fn draw(
        &mut self,
        view: &[f32],
        projection: &[f32],
        viewport: &[u32],
        scissor: &[u32],
        pixel_ratio: f32,
        softness: f32,
    ) -> Outcome {
        let all = std::mem::take(&mut self.simulations);
        let all = Vec::from_iter(all.iter().map(|own| own.borrow()));
        let (&[x, y, width, height], &[left, top, columns, rows]) = (viewport, scissor) else {
            return Ok(());
        };
        let camera = Camera::new(
            Mat4::from_cols_slice(view),
            Mat4::from_cols_slice(projection),
            [width, height],
        )
        .with_size_scale(pixel_ratio);
        let readable = self
            .depth
            .as_ref()
            .filter(|own| own.texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING));
        self.view.set_host_depth(
            readable.map(|own| HostDepth::new(&own.texture).softness(softness).origin([x, y])),
        );
        self.view.set_origin([x, y]);
        self.gpu.submit(|encoder| {
            self.view.prepare(encoder, &Vec::from_iter(all.iter().map(|own| &**own)), &camera)?;
            for part in 0..self.view.parts() {
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label: Some("motes"),
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view: &self.color.view,
                        depth_slice: None,
                        resolve_target: self.resolved.as_ref().map(|own| &own.view),
                        ops: kept(),
                    })],
                    depth_stencil_attachment: self.depth.as_ref().map(|own| {
                        wgpu::RenderPassDepthStencilAttachment {
                            view: &own.view,
                            depth_ops: Some(kept()),
                            stencil_ops: own.texture.format().has_stencil_aspect().then(kept),
                        }
                    }),
                    ..Default::default()
                });
                pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
                pass.set_scissor_rect(left, top, columns, rows);
                self.view.render_part(&mut pass, part);
            }
            Ok(())
        })
    }
}

fn kept<T>() -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
}
