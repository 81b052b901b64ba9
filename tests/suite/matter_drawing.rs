//! Liquids as a surface, and sand as grains.

use motes::glam::Vec3;
use motes::{Camera, Mode, Picture, Target, View};
use wgpu::{TextureFormat as Format, TextureUsages as Usage};

use crate::support::*;

const SIZE: [u32; 2] = [96, 96];
/// The picture is 2 across.
const STAGE: &str = "[domain]; half_size = [1, 1, 1]; cell = 0.1; [camera]; projection = 'orthographic'; eye = [0, 0, 5]; height = 2";

fn ball(kind: &str, keys: &str) -> String {
    format!(
        "matter = {{ kind = '{kind}' }}; fill = true; life = 9; position = {{ shape = 'sphere', radius = 0.6 }}; {keys}"
    )
}

fn shot(keys: &str) -> Picture {
    Gpu::new().picture_at(&emitter(keys), Mode::Compute, 0.05, SIZE)
}

#[test]
fn water_is_a_smooth_body_that_is_darker_where_it_is_thicker() {
    let picture = shot(&format!("{}; {STAGE}; [world]; background = [1, 1, 1]", ball("water", "")));
    let reds = Vec::from_iter((48..68).map(|x| pixel(&picture, x, 62)[0]));
    assert!(reds.array_windows().all(|[one, next]| one.abs_diff(*next) < 16), "{reds:?}");
    let [red, _, blue] = pixel(&picture, 48, 56);
    assert!(red + 15 < pixel(&picture, 70, 56)[0] && blue > red + 50, "{reds:?} {red} {blue}");
    assert_eq!(pixel(&picture, 84, 48), [255; 3]);
}

#[test]
fn with_sprites_matter_is_drawn_as_any_emitter_is() {
    let keys = ball("water", "color = [1, 0, 0]; size = 8; size_unit = 'pixels'");
    let keys = keys.replace("'water' }", "'water', sprites = true }");
    assert_eq!(pixel(&shot(&format!("{keys}; {STAGE}")), 48, 48), [255, 0, 0]);
}

#[test]
fn a_ball_of_water_is_a_lens_and_a_prop_hides_it() {
    let prop = |center: &str, color: &str| {
        format!("[[prop]]; mesh = 'cube'; center = {center}; scale = [1, 4, 0.1]; color = {color}")
    };
    let behind = format!(
        "{}; {}",
        prop("[-0.25, 0, -0.9]", "[0, 0, 0]"),
        prop("[0.75, 0, -0.9]", "[1, 1, 1]")
    );
    let picture = shot(&format!(
        "{}; {STAGE}; {behind}; {}",
        ball("water", ""),
        prop("[-0.7, 0, 0.9]", "[1, 0, 0]")
    ));
    // The edge lies at x = 0.25, which is pixel 60. Rays bend toward the middle, so it shows further out.
    let edge = |y| (48..96).find(|&x| pixel(&picture, x, y)[2] > 190).unwrap();
    assert!(edge(2) == 60 && edge(54) >= 62, "{}", edge(54));
    assert_eq!(pixel(&picture, 30, 48), [255, 0, 0]);
}

#[test]
fn sand_is_opaque_and_lit_by_its_slope() {
    let sun = "[[light]]; kind = 'sun'; direction = [-1, 0, 0]; [world]; background = [0, 0, 1]";
    let picture = shot(&format!("{}; {STAGE}; {sun}", ball("sand", "color = [1, 1, 0]")));
    let red_about = |x: u32| {
        (0..25)
            .map(|nth| pixel(&picture, x + nth % 5, 46 + nth / 5))
            .inspect(|own| assert_eq!(own[2], 0))
            .map(|own| u32::from(own[0]))
            .sum::<u32>()
            / 25
    };
    assert!(red_about(64) > 150 && red_about(27) < 40, "{} {}", red_about(64), red_about(27));
}

#[test]
fn colour_follows_speed() {
    let keys = "velocity = [1, 0, 0]; color_over_speed = [{ time = 0, value = [1, 0, 0] }, { time = 4, value = [0, 1, 0] }]";
    let all = particles_at(
        &mut Gpu::new().start(&emitter(&format!("{}; {STAGE}", ball("goo", keys))), Mode::Compute),
        0.05,
    );
    assert!(
        all.iter().all(|own| own.color.truncate().abs_diff_eq(Vec3::new(0.75, 0.25, 0.0), 2e-3))
    );
}

#[test]
fn in_a_hosts_pass_it_tests_depth_and_tints_the_hosts_picture() {
    let (gpu, scene) = (Gpu::new(), emitter(&format!("{}; {STAGE}", ball("water", ""))));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    seek(&mut simulation, 0.0);
    let [color, copy, depth] = [
        (Format::Rgba8Unorm, Usage::COPY_SRC),
        (Format::Rgba8Unorm, Usage::TEXTURE_BINDING | Usage::COPY_DST),
        (Format::Depth32Float, Usage::empty()),
    ]
    .map(|(format, usage)| gpu.texture(format, SIZE, 1, usage));
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    gpu.queue.write_texture(
        copy.as_image_copy(),
        &[0, 255, 0, 255].repeat(96 * 96),
        layout,
        copy.size(),
    );
    let mut view =
        View::new(&gpu.device, Target::new(Format::Rgba8Unorm).depth(Format::Depth32Float))
            .unwrap();
    let mut green = |host_depth: f32, has_copy: bool| {
        let mut encoder = gpu.encoder();
        view.set_host_color(has_copy.then(|| copy.create_view(&Default::default())));
        view.prepare(&mut encoder, &[&simulation], &Camera::of_scene(&scene.camera, SIZE)).unwrap();
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(host_depth), store: wgpu::StoreOp::Store };
        view.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(ops),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        gpu.read_texture(encoder, &color)[4 * (96 * 60 + 60) + 1]
    };
    let [hidden, alone, tinted] = [green(0.0, true), green(1.0, false), green(1.0, true)];
    assert!(hidden == 0 && alone > 30 && tinted > alone + 20, "{hidden} {alone} {tinted}");
}
