//! Motes in a frame loop of your own, with no window. It also needs the crate `pollster`.

use motes::glam::Vec3;
use motes::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use motes::scene::Emitter;
use motes::{Camera, Scene, Simulation, View, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 512, height: 512, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });

    let emitter = Emitter::stream("sparks", 1000.0).life(2.0).velocity(-Vec3::ONE..=Vec3::ONE);
    let mut sparks = Simulation::new(&device, &queue, &Scene::new([emitter]))?;
    let mut view = View::new(&device, texture.format())?;
    let look = look_at_mat4(3.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
    let camera = Camera::new(look, perspective(1.0, 1.0, 0.1, 100.0), [512, 512]);

    for _ in 0..150 {
        let mut encoder = device.create_command_encoder(&Default::default());
        sparks.advance(&mut encoder, std::time::Duration::from_millis(20))?;
        view.prepare(&mut encoder, &[&sparks], &camera)?;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        view.render(&mut pass);
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    // `particles` waits for the GPU. In a frame, use `counts` or a `Snapshot`.
    println!("{} particles are alive at {} s", sparks.particles()?.len(), sparks.time().seconds());
    println!("{} were drawn", view.drawn().quads + view.drawn().splat);
    Ok(())
}
