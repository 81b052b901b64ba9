//! Drawing into a host's pass: its formats, samples, depth and cameras.

use motes::glam::camera::rh::proj::directx;
use motes::glam::{Mat4, Vec3};
use motes::scene::{Blend, Emitter, Order, Sprite};
use motes::{Camera, Error, HostDepth, Mode, Renderer, Scene, Simulation, Target, View};
use wgpu::TextureFormat as Format;

use crate::support::*;

const SIZE: [u32; 2] = [16, 16];
const RENDERERS: [Renderer; 3] = [Renderer::Auto, Renderer::Quads, Renderer::Splat];

fn dot(color: [f32; 4]) -> Emitter {
    Emitter::burst("", 1).sprite(Sprite::square()).color(motes::glam::Vec4::from(color)).size(8.0)
}

fn started(gpu: &Gpu, emitters: impl IntoIterator<Item = Emitter>) -> Simulation {
    let mut simulation = gpu.start(&Scene::new(emitters), Mode::Compute);
    seek(&mut simulation, 0.0);
    simulation
}

fn linear(value: f32) -> f32 {
    ((value + 0.055) / 1.055).powf(2.4)
}

fn display(light: f32) -> f32 {
    1.055 * light.powf(1.0 / 2.4) - 0.055
}

fn straight_camera() -> Camera {
    Camera::new(Mat4::IDENTITY, Mat4::IDENTITY, SIZE)
}

/// The red of the middle pixel, as it is stored.
fn red(gpu: &Gpu, format: Format, renderer: Renderer, simulations: &[&Simulation]) -> f32 {
    let mut view = View::new(&gpu.device, format).unwrap();
    view.set_renderer(renderer);
    let bytes = gpu.host_pass(format, SIZE, |encoder| {
        view.prepare(encoder, simulations, &straight_camera()).unwrap();
        &view
    });
    let pixel = &bytes[bytes.len() / 256 * (8 * 16 + 8)..];
    match format {
        Format::Rgba16Float => half::f16::from_le_bytes([pixel[0], pixel[1]]).to_f32(),
        Format::Bgra8UnormSrgb => f32::from(pixel[2]) / 255.0,
        Format::Rgb10a2Unorm => f32::from(u16::from_le_bytes([pixel[0], pixel[1]]) & 1023) / 1023.0,
        _ => f32::from(pixel[0]) / 255.0,
    }
}

#[test]
fn colours_look_right_on_plain_srgb_and_float_targets() {
    let gpu = Gpu::new();
    let sprite = |alpha| Sprite::from_rgba([1, 1], vec![153, 153, 153, alpha]).unwrap();
    let base = dot([0.8, 0.3, 0.1, 0.5]).sprite(sprite(255));
    // Each has a colour of 0.8, a sprite colour as given, and an alpha in all.
    for (emitter, texel, alpha) in [
        (base.clone().blend(Blend::Add), 0.6, 0.5),
        (base.clone().order(Order::None), 0.6, 0.5),
        (base.sprite(sprite(204)).blend(Blend::Premultiplied), 0.75, 0.4),
    ] {
        let simulation = started(&gpu, [emitter]);
        let light = linear(0.8) * linear(texel) * alpha;
        for (format, expected) in [
            (Format::Rgba8Unorm, 0.8 * texel * alpha),
            (Format::Rgb10a2Unorm, 0.8 * texel * alpha),
            (Format::Bgra8UnormSrgb, display(light)),
            (Format::Rgba16Float, light),
        ] {
            for renderer in [Renderer::Quads, Renderer::Splat] {
                assert_near(red(&gpu, format, renderer, &[&simulation]), expected, 1.5 / 255.0);
            }
        }
    }
}

#[test]
fn scenes_are_drawn_in_the_stated_order() {
    let gpu = Gpu::new();
    let [white, black] =
        [1.0, 0.0].map(|grey| started(&gpu, [dot([grey, grey, grey, 0.5]).order(Order::None)]));
    for renderer in RENDERERS {
        assert_near(red(&gpu, Format::Rgba8Unorm, renderer, &[&white, &black]), 0.25, 0.006);
        assert_near(red(&gpu, Format::Rgba8Unorm, renderer, &[&black, &white]), 0.5, 0.006);
    }
}

/// A host's frame of 32x16 pixels, with a wall at one depth in all of it.
struct Frame {
    color: wgpu::Texture,
    resolved: wgpu::Texture,
    depth: wgpu::Texture,
}

impl Frame {
    fn new(gpu: &Gpu, samples: u32, depth: Format) -> Self {
        use wgpu::TextureUsages as Usage;
        Self {
            color: gpu.texture(Format::Rgba8Unorm, [32, 16], samples, Usage::empty()),
            resolved: gpu.texture(Format::Rgba8Unorm, [32, 16], 1, Usage::COPY_SRC),
            depth: gpu.texture(depth, [32, 16], samples, Usage::TEXTURE_BINDING),
        }
    }

    fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        depth: wgpu::LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        let [color, resolved, depth_view] = [&self.color, &self.resolved, &self.depth]
            .map(|texture| texture.create_view(&Default::default()));
        let is_multisampled = self.color.sample_count() > 1;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: if is_multisampled { &color } else { &resolved },
                depth_slice: None,
                resolve_target: is_multisampled.then_some(&resolved),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth_view,
                depth_ops: Some(wgpu::Operations { load: depth, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Draws a view in each half, and returns the red of a row of pixels.
    fn draw(
        &self,
        gpu: &Gpu,
        wall: f32,
        simulation: &Simulation,
        views: &mut [(View, Camera)],
    ) -> Vec<f32> {
        let mut encoder = gpu.encoder();
        drop(self.pass(&mut encoder, wgpu::LoadOp::Clear(wall)));
        for (view, camera) in views.iter_mut() {
            view.prepare(&mut encoder, &[simulation], camera).unwrap();
        }
        let mut pass = self.pass(&mut encoder, wgpu::LoadOp::Load);
        for (half, (view, _)) in views.iter().enumerate() {
            pass.set_viewport(16.0 * half as f32, 0.0, 16.0, 16.0, 0.0, 1.0);
            view.render(&mut pass);
        }
        drop(pass);
        let bytes = gpu.read_texture(encoder, &self.resolved);
        bytes[8 * 32 * 4..9 * 32 * 4].chunks(4).map(|pixel| f32::from(pixel[0]) / 255.0).collect()
    }
}

#[test]
fn the_hosts_geometry_hides_particles_and_they_fade_where_they_meet_it() {
    let gpu = Gpu::new();
    // Sprites of four pixels in a row, at 4.5, 4.9, 5.1 and 2 units, before a wall at 5.
    let at = |(column, distance): (f32, f32)| {
        let position = Vec3::new(column * distance, 0.0, -distance);
        dot([1.0; 4]).blend(Blend::Add).position(position).size(4.0 * distance)
    };
    let simulation = started(&gpu, [(-0.75, 4.5), (-0.25, 4.9), (0.25, 5.1), (0.75, 2.0)].map(at));
    let right_angle = std::f32::consts::FRAC_PI_2;
    for (samples, format, is_reversed) in [
        (1, Format::Depth32Float, false),
        (4, Format::Depth32Float, true),
        (4, Format::Depth24PlusStencil8, false),
        (1, Format::Depth24Plus, true),
    ] {
        let mut target = Target::new(Format::Rgba8Unorm).samples(samples).depth(format);
        let mut projection = directx::perspective(right_angle, 1.0, 0.5, 50.0);
        if is_reversed {
            target = target.reversed_z();
            projection = directx::perspective_infinite_reverse(right_angle, 1.0, 0.5);
        }
        let (frame, wall) =
            (Frame::new(&gpu, samples, format), projection.project_point3(Vec3::Z * -5.0).z);
        let camera = Camera::new(Mat4::IDENTITY, projection, SIZE);
        let mut views = [(); 2].map(|()| (View::new(&gpu.device, target).unwrap(), camera));
        for (softness, expected) in [
            (None, [1.0, 1.0, 0.0, 1.0]),
            (Some(0.0), [1.0, 1.0, 0.0, 1.0]),
            (Some(1.0), [0.5, 0.1, 0.0, 1.0]),
        ] {
            for renderer in [Renderer::Quads, Renderer::Splat] {
                for (half, (view, _)) in (0..).zip(&mut views) {
                    let depth = HostDepth::new(&frame.depth).origin([16 * half, 0]);
                    view.set_host_depth(softness.map(|distance| depth.softness(distance)));
                    view.set_renderer(renderer);
                }
                for (column, red) in
                    frame.draw(&gpu, wall, &simulation, &mut views).into_iter().enumerate()
                {
                    assert_near(red, expected[column % 16 / 4], 0.006);
                }
                let is_splatted = renderer == Renderer::Splat && softness.is_some();
                assert_eq!(views[0].0.drawn().splat, 4 * u64::from(is_splatted));
                let sky = if is_reversed { 0.0 } else { 1.0 };
                assert_eq!(frame.draw(&gpu, sky, &simulation, &mut views), [1.0; 32]);
            }
        }
    }
}

#[test]
fn one_simulation_is_drawn_from_two_cameras_in_a_frame() {
    let gpu = Gpu::new();
    let simulation = started(&gpu, [dot([1.0; 4]).blend(Blend::Add).size(2.0)]);
    let frame = Frame::new(&gpu, 1, Format::Depth32Float);
    let mut views = [-0.5, 0.75].map(|x| {
        let view =
            View::new(&gpu.device, Target::new(Format::Rgba8Unorm).depth(Format::Depth32Float));
        (view.unwrap(), Camera::new(Mat4::from_translation(Vec3::X * x), Mat4::IDENTITY, SIZE))
    });
    let row = frame.draw(&gpu, 1.0, &simulation, &mut views);
    assert_eq!((0..32).filter(|&x| row[x] == 1.0).collect::<Vec<_>>(), [3, 4, 29, 30]);
}

#[test]
fn a_wrong_target_depth_or_camera_is_an_error() {
    let gpu = Gpu::new();
    let plain = Target::new(Format::Rgba8Unorm);
    for target in [
        Format::Rgba32Float.into(),
        Format::R32Uint.into(),
        Format::Depth32Float.into(),
        plain.samples(3),
        plain.samples(0),
        plain.depth(Format::Rgba8Unorm),
    ] {
        assert!(matches!(View::new(&gpu.device, target), Err(Error::Input(_))), "{target:?}");
    }
    let simulation = started(&gpu, [dot([1.0; 4])]);
    let depth =
        |size, usage| Some(HostDepth::new(&gpu.texture(Format::Depth32Float, size, 1, usage)));
    let mut view = View::new(&gpu.device, plain).unwrap();
    for (depth, camera, cure) in [
        (depth(SIZE, wgpu::TextureUsages::empty()), straight_camera(), "TEXTURE_BINDING"),
        (depth([8, 8], wgpu::TextureUsages::TEXTURE_BINDING), straight_camera(), "resize"),
        (None, Camera::new(Mat4::NAN, Mat4::IDENTITY, SIZE), "aspect"),
        (None, Camera::new(Mat4::IDENTITY, Mat4::IDENTITY, [1 << 20, 1]), "up to 8192"),
    ] {
        view.set_host_depth(depth);
        let bytes = gpu.host_pass(Format::Rgba8Unorm, SIZE, |encoder| {
            let error = view.prepare(encoder, &[&simulation], &camera).unwrap_err();
            assert!(error.to_string().contains(cure), "{error}");
            &view
        });
        assert!(bytes.iter().all(|&byte| byte == 0));
    }
}
