//! Motes simulates a fountain, and the host's own shader draws its drops as streaks.
//!
//! It writes `own_shader.png`.

mod common;

use std::time::Duration;

use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Vec3, vec3};
use motes::scene::Emitter;
use motes::{Scene, Simulation, Snapshot};
use wgpu::util::DeviceExt;

use common::{ASPECT, FORMAT, Host};

const STREAKS: &str = "
@group(0) @binding(0) var<uniform> view_projection: mat4x4<f32>;

struct End {
    @builtin(position) position: vec4<f32>,
    @location(0) light: vec3<f32>,
}

// A line for each particle, from where it is to where it was a moment ago.
@vertex
fn vs_streak(@builtin(vertex_index) end: u32, @builtin(instance_index) index: u32) -> End {
    let particle = motes_particle(index);
    if !particle.alive {
        return End(vec4(2.0, 2.0, 2.0, 1.0), vec3(0.0)); // Out of sight.
    }
    let position = particle.position - particle.velocity * f32(end) * min(particle.age, 0.08);
    let rising = smoothstep(-2.0, 3.0, particle.velocity.y);
    let color = mix(vec3(0.02, 0.2, 0.8), vec3(0.6, 0.15, 0.02), rising);
    return End(view_projection * vec4(position, 1.0), color * particle.color.a * f32(1u - end));
}

@fragment
fn fs_streak(end: End) -> @location(0) vec4<f32> {
    return vec4(end.light, 0.0);
}";

fn main() -> common::Result {
    let host = Host::new()?;
    let (device, queue) = (&host.device, &host.queue);
    let drops = Emitter::stream("drops", 4000.0)
        .velocity(vec3(-0.45, 1.0, -0.45)..=vec3(0.45, 1.0, 0.45))
        .speed(6.0..=7.0)
        .life(1.2..=1.4)
        .fade(0.4);
    let mut fountain =
        Simulation::new(device, queue, &Scene::new([drops]).gravity(-9.8 * Vec3::Y))?;
    let mut snapshot = Snapshot::new(device)?;
    let (camera_layout, camera) = camera(device);
    let pipeline = pipeline(device, &[Some(&camera_layout), Some(snapshot.layout())]);
    fountain.first()?.prewarm(Duration::from_secs(2));

    for _ in 0..5 {
        let mut encoder = device.create_command_encoder(&Default::default());
        fountain.advance(&mut encoder, Duration::from_millis(20))?;
        snapshot.capture(&mut encoder, &fountain)?;
        let mut pass = host.pass(&mut encoder);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &camera, &[]);
        for part in snapshot.parts() {
            pass.set_bind_group(1, part.bind_group(), &[]);
            pass.draw(0..2, 0..part.count());
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    host.save("own_shader.png")
}

fn pipeline(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl((Snapshot::wgsl(1) + STREAKS).into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    // With an alpha of 0, this blend adds light.
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::LineList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn camera(device: &wgpu::Device) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let look = look_at_mat4(vec3(0.0, 1.5, 8.0), 0.9 * Vec3::Y, Vec3::Y);
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::bytes_of(&(perspective(0.55, ASPECT, 0.1, 100.0) * look)),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }],
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    });
    (layout, group)
}
