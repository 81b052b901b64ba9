//! Mesh particles and props: what they hide, and what hides them.

use motes::glam::{Mat4, Vec3};
use motes::{Camera, HostDepth, Mode, Renderer, Target, View};
use wgpu::{TextureFormat, TextureUsages};

use crate::stage::*;
use crate::support::*;

/// A green square behind a red cube, and a blue one in front of a corner of both.
const ROW: &str = "size = 3; size_unit = 'world'; color = [0, 1, 0]; position = [0, 0, -3]; blend = 'add'; \
    [[emitter]]; count = 1; life = 9; sprite = 'square'; size = 1; size_unit = 'world'; color = [0, 0, 1]; position = [1, 1, 3]; \
    [[emitter]]; count = 1; life = 9; mesh = 'cube'; size = 2; color = [1, 0, 0]";

#[test]
fn a_mesh_hides_what_is_behind_it_with_every_renderer() {
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&one(ROW), Mode::ClosedForm);
    seek(&mut simulation, 1.0);
    let mut canvas = motes::Canvas::new(&gpu.device, SIZE).unwrap();
    for renderer in [Renderer::Auto, Renderer::Quads, Renderer::Splat] {
        canvas.view().set_renderer(renderer);
        let picture = canvas.picture(&simulation).unwrap();
        assert_eq!(
            [at(&picture, 0.0, 0.0), at(&picture, -1.2, 0.0), at(&picture, 0.8, 0.8)],
            [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
        );
    }
}

#[test]
fn a_mesh_writes_the_hosts_depth_with_any_camera() {
    let (gpu, scene, format) = (
        Gpu::new(),
        one(&format!("{ROW}; lit = true; [[light]]; kind = 'sun'; direction = [0, 0, -1]")),
        TextureFormat::Rgba8Unorm,
    );
    let mut simulation = gpu.start(&scene, Mode::Compute);
    seek(&mut simulation, 1.0);
    for (is_reversed, mirror, has_attachment, is_finished) in
        [(false, 1.0, true, false), (true, -1.0, true, true), (true, 1.0, false, true)]
    {
        // Depth runs over z from 5 to -5, or the other way, and the host's own is at z = -2.
        let sign = if is_reversed { 1.0 } else { -1.0 };
        let depth_of = |z: f32| 0.5 + sign * 0.1 * z;
        let projection = Mat4::from_translation(0.5 * Vec3::Z)
            * Mat4::from_scale(Vec3::new(0.5 * mirror, 0.5, 0.1 * sign));
        let depth = gpu.texture(
            TextureFormat::Depth32Float,
            SIZE,
            1,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        );
        let color = gpu.texture(format, SIZE, 1, TextureUsages::COPY_SRC);
        let mut target =
            if has_attachment { Target::new(format).depth(depth.format()) } else { format.into() };
        target = if is_reversed { target.reversed_z() } else { target };
        let mut view = View::new(&gpu.device, target).unwrap();
        view.set_host_depth(is_finished.then(|| HostDepth::new(&depth)));

        let (mut encoder, views) =
            (gpu.encoder(), [&color, &depth].map(|own| own.create_view(&Default::default())));
        let attachment = |load| wgpu::RenderPassDepthStencilAttachment {
            view: &views[1],
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        };
        let clear = Some(attachment(wgpu::LoadOp::Clear(depth_of(-2.0))));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: clear,
            ..Default::default()
        });
        view.prepare(&mut encoder, &[&simulation], &Camera::new(Mat4::IDENTITY, projection, SIZE))
            .unwrap();
        view.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &views[0],
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: has_attachment.then(|| attachment(wgpu::LoadOp::Load)),
            ..Default::default()
        }));
        let bytes = gpu.read_texture(encoder, &color);
        let pixel = |x: f32, y: usize| &bytes[4 * (64 * y + (32.0 + mirror * x) as usize)..][..3];
        assert_eq!(
            [pixel(0.5, 32), pixel(-19.5, 32), pixel(12.5, 19)],
            [[255, 0, 0], [0; 3], [0, 0, 255]]
        );
        let depths = gpu.read_texture(gpu.encoder(), &depth);
        let written = f32::from_le_bytes(depths[4 * (64 * 32 + 32)..][..4].try_into().unwrap());
        assert_near(written, depth_of(if has_attachment { 1.0 } else { -2.0 }), 1e-5);
    }
}

#[test]
fn a_prop_softens_a_sprite_over_its_radius_but_not_one_that_lies_on_it() {
    let wall = "[[prop]]; mesh = 'cube'; scale = [9, 9, 2]; center = [0, 0, -1]; color = [0, 0, 0]";
    for (keys, share) in [
        ("size_unit = 'world'; position = [0, 0, 0.25]", 0.25),
        ("size_unit = 'world'; position = [0, 0, 0.25]; [world]; softness = 0", 1.0),
        ("size_unit = 'world'; position = [0, 0, -0.1]", 0.0),
        ("facing = 'fixed'; normal = [0, 0, 1]", 1.0),
    ] {
        assert_color(
            at(&shot(&one(&format!("size = 2; {keys}; {wall}")), 1.0), 0.0, 0.0),
            [share; 3],
        );
    }
}

#[test]
fn an_added_mesh_shows_both_its_sides_and_hides_nothing() {
    let keys = "mesh = 'cube'; size = 2; blend = 'add'; color = [0.2, 0, 0]; \
        [[emitter]]; count = 1; life = 9; sprite = 'square'; size = 9; position = [0, 0, -3]; color = [0, 1, 0]; blend = 'add'";
    assert_color(at(&shot(&one(keys), 1.0), 0.1, 0.0), [0.4, 1.0, 0.0]);
}

#[test]
fn many_meshes_are_each_drawn_once_on_every_kind_of_device() {
    // 400 cubes of 2 × 2 pixels, which is more than an instance of the draw holds.
    let csv: String = (0..400)
        .map(|index| {
            format!(
                "{},{},0\n",
                (index % 20 - 10) as f32 * 0.1875,
                (index / 20 - 10) as f32 * 0.1875
            )
        })
        .collect();
    let scene = staged(
        "points = 'p.csv'; life = 9; mesh = 'cube'; size = 0.125; color = [1, 1, 1, 0.5]",
        &[("p.csv", format!("x,y,z\n{csv}").as_bytes())],
    );
    for gpu in Gpu::all() {
        let picture = gpu.picture_at(&scene, Mode::Compute, 1.0, SIZE);
        assert_near(moments(&picture).0, 400.0 * 0.125 * 0.125 * 0.5, 0.02);
    }
}

#[test]
fn too_many_triangles_are_refused_before_they_are_drawn() {
    let gpu = Gpu::new();
    let mut simulation =
        gpu.start(&staged("count = 600000; life = 9; mesh = 'sphere'", &[]), Mode::ClosedForm);
    seek(&mut simulation, 0.0);
    let error = motes::Canvas::new(&gpu.device, SIZE).unwrap().picture(&simulation).unwrap_err();
    assert!(error.to_string().contains("simplify the mesh"), "{error}");
}
