//! The shortcuts of `auto` against the quads, from which it may differ by 40 dB.

use motes::glam::camera::rh::proj::directx;
use motes::glam::{Mat4, Vec3};
use motes::scene::Sprite;
use motes::{
    Camera, Canvas, HostDepth, Mode, Picture, Renderer, Scene, Shot, Simulation, Time, View,
};
use wgpu::TextureFormat as Format;

use crate::support::*;

const SIZE: [u32; 2] = [640, 360];
const PUFFS: &str = "rate = 150; life = 2; size_unit = 'world'; sprite = 'glow'; rotation = { min = 0, max = 360 }; \
    position = { min = [-1.6, -0.9, -0.5], max = [1.6, 0.9, 0] }; color = { min = [0, 0, 0, 0.3], max = [1, 1, 1, 1] }";

fn decibels(first: &[u8], second: &[u8]) -> f64 {
    let colors = first.iter().zip(second).enumerate().filter(|(at, _)| at % 4 != 3);
    let errors: Vec<f64> = colors.map(|(_, (a, b))| f64::from(a.abs_diff(*b)).powi(2)).collect();
    10.0 * (255.0 * 255.0 * errors.len() as f64 / errors.iter().sum::<f64>()).log10()
}

/// The pictures of `auto` and of `quads`, which must be alike and not empty.
#[track_caller]
fn compare(canvas: &mut Canvas, simulation: &Simulation, name: &str) -> [Picture; 2] {
    let [quads, auto] = [Renderer::Quads, Renderer::Auto].map(|renderer| {
        canvas.view().set_renderer(renderer);
        canvas.picture(simulation).unwrap()
    });
    let found = decibels(&auto.rgba, &quads.rgba);
    assert!(found >= 40.0, "{name}: {found:.1} dB");
    assert!(decibels(&quads.rgba, &vec![0; quads.rgba.len()]) < 30.0, "{name} is dark");
    [auto, quads]
}

fn compare_at(gpu: &Gpu, scene: &Scene, seconds: f64, name: &str) -> [Picture; 2] {
    let mut simulation = gpu.start(scene, Mode::Compute);
    seek(&mut simulation, seconds);
    compare(&mut Canvas::new(&gpu.device, SIZE).unwrap(), &simulation, name)
}

#[test]
fn the_workloads_and_the_gallery_hold_as_the_camera_flies_into_them() {
    let gpu = Gpu::tuned_as(wgpu::DeviceType::Cpu, Default::default());
    let mut canvas = Canvas::new(&gpu.device, SIZE).unwrap();
    // Matter has one way of being drawn.
    for preset in WORKLOADS.iter().chain(GALLERY).filter(|own| !own.source().contains("[domain]")) {
        let mut scene = preset.scene().unwrap();
        if scene.has_closed_form() || scene.peak().alive > 300_000 {
            scene = scene.with_particles(scene.peak().alive.min(60_000)).unwrap();
        }
        let mut simulation = gpu.start(&scene, Mode::Compute);
        seek(&mut simulation, 4.0);
        for nearer in [0.0, 0.6] {
            let mut camera = scene.camera;
            camera.eye = camera.eye.lerp(camera.target, nearer) + 0.3 * nearer * Vec3::X;
            canvas.view().set_camera(Some(camera));
            compare(&mut canvas, &simulation, &format!("{} at {nearer}", preset.name()));
        }
    }
}

#[test]
fn large_puffs_are_reduced_and_keep_their_order_whichever_are_the_largest() {
    let curve = |sizes: [f32; 3]| {
        let keys = [0.0, 0.5, 1.0].into_iter().zip(sizes);
        let keys: Vec<_> =
            keys.map(|(time, size)| format!("{{ time = {time}, value = {size} }}")).collect();
        format!("size = 1; size_over_life = [{}]", keys.join(", "))
    };
    let looks = [
        curve([0.02, 0.5, 1.0]),
        curve([1.0, 0.5, 0.02]),
        curve([0.02, 1.0, 0.02]),
        curve([0.02, 0.5, 1.0]) + "; blend = 'add'; intensity = 0.2",
        curve([0.5, 0.7, 1.0]) + "; order = 'depth'",
    ];
    for gpu in Gpu::all() {
        for look in &looks {
            let scene = emitter(&format!("{PUFFS}; {look}"));
            let [auto, quads] = compare_at(&gpu, &scene, 2.5, look);
            assert!(decibels(&auto.rgba, &quads.rgba) < 60.0, "nothing was reduced: {look}");
            assert_eq!(auto, compare_at(&gpu, &scene, 2.5, look)[0]);
        }
    }
}

#[test]
fn sharp_sprites_stay_at_full_size() {
    let gpu = Gpu::new();
    // A glow with one thin line across it.
    let scratched = (0..128 * 128).flat_map(|at: i32| {
        let from_middle = Vec3::new((at % 128 - 64) as f32, (at / 128 - 64) as f32, 0.0) / 60.0;
        let glow = (1.0 - from_middle.length_squared()).max(0.0).powi(3);
        [255, 255, 255, if at % 128 == 70 { 0 } else { (255.0 * glow) as u8 }]
    });
    let scratched = Sprite::from_rgba([128; 2], scratched.collect()).unwrap();
    for sprite in [Sprite::disc(), Sprite::square(), scratched] {
        let mut scene = emitter(&format!("{PUFFS}; size = 0.9"));
        scene.emitters[0].sprite = sprite;
        let [auto, quads] = compare_at(&gpu, &scene, 1.0, "sharp");
        assert!(auto.rgba.iter().zip(&quads.rgba).all(|(a, b)| a.abs_diff(*b) <= 4));
    }
}

#[test]
fn the_hosts_edges_get_no_halo() {
    // A wall at 3 units covers the left third, and the puffs lie on both sides of it.
    let projection = directx::perspective(1.0, 16.0 / 9.0, 0.5, 50.0);
    let wall = (projection.project_point3(Vec3::Z * -3.0).z * 65535.0) as u16;
    let depths: Vec<u16> =
        (0..SIZE[0] * SIZE[1]).map(|at| if at % SIZE[0] < 213 { wall } else { u16::MAX }).collect();
    let camera = Camera::new(Mat4::from_translation(Vec3::Z * -2.9), projection, SIZE);
    for gpu in Gpu::all() {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let depth = gpu.texture(Format::Depth16Unorm, SIZE, 1, usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(2 * SIZE[0]), ..Default::default() };
        let bytes = bytemuck::cast_slice(&depths);
        gpu.queue.write_texture(depth.as_image_copy(), bytes, layout, depth.size());
        for look in ["blend = 'add'; intensity = 0.3", "blend = 'alpha'"] {
            let mut simulation =
                gpu.start(&emitter(&format!("{PUFFS}; size = 0.9; {look}")), Mode::Compute);
            seek(&mut simulation, 2.5);
            let mut view = View::new(&gpu.device, Format::Rgba8Unorm).unwrap();
            view.set_host_depth(Some(HostDepth::new(&depth).softness(0.05)));
            let [auto, quads] = [Renderer::Auto, Renderer::Quads].map(|renderer| {
                view.set_renderer(renderer);
                gpu.host_pass(Format::Rgba8Unorm, SIZE, |encoder| {
                    view.prepare(encoder, &[&simulation], &camera).map(|()| &view).unwrap()
                })
            });
            assert!((40.0..f64::INFINITY).contains(&decibels(&auto, &quads)), "{look}");
            let columns = |picture: &[u8], left: usize| -> Vec<u8> {
                picture.chunks(4 * 640).flat_map(|row| &row[4 * left..][..4 * 8]).copied().collect()
            };
            assert!(decibels(&columns(&auto, 209), &columns(&quads, 209)) > 45.0, "{look}");
            assert!(decibels(&columns(&quads, 205), &columns(&quads, 213)) < 25.0, "no edge");
        }
    }
}

#[test]
fn added_light_in_depth_order_is_hidden_only_by_what_is_in_front() {
    let sparks = "count = 20000; life = 9; size = 3; blend = 'add'; sprite = 'square'; order = 'depth'; \
        position = { min = [-1.6, -0.9, -0.4], max = [1.6, 0.9, 0] }; color = { min = [0, 0, 0], max = [1, 1, 1] }";
    let panes = "count = 6; life = 9; size = 90; sprite = 'square'; order = 'depth'; color = '#203040'; \
        position = { min = [-1.4, -0.7, -0.3], max = [1.4, 0.7, -0.1] }";
    let scene = emitter(&format!("{sparks}; [[emitter]]; {panes}"));
    for gpu in Gpu::all() {
        let mut simulation = gpu.start(&scene, Mode::Compute);
        seek(&mut simulation, 1.0);
        let mut canvas = Canvas::new(&gpu.device, SIZE).unwrap();
        let [auto, quads] = compare(&mut canvas, &simulation, "sparks among panes");
        assert!(auto.rgba.iter().zip(&quads.rgba).all(|(a, b)| a.abs_diff(*b) <= 4));
        let drawn = canvas.view().drawn();
        assert!(drawn.splat > 10_000 && drawn.quads > 500, "{drawn:?}");
    }
}

#[test]
fn smoke_hides_fire_that_is_brighter_than_white() {
    let glows = "life = 9; size_unit = 'world'; size = 1.2; sprite = 'glow'; order = 'depth'";
    let place =
        |z: f32| format!("position = {{ min = [-0.5, -0.3, {z}], max = [0.5, 0.3, {}] }}", z + 0.2);
    let fire = format!("{glows}; count = 60; blend = 'add'; color = '#ff8030'; {}", place(-0.5));
    let smoke = format!("{glows}; count = 12; color = [0.1, 0.1, 0.1, 0.5]; {}", place(-0.2));
    compare_at(&Gpu::new(), &emitter(&format!("{fire}; [[emitter]]; {smoke}")), 1.0, "smoke");
}

#[test]
fn a_heap_and_a_high_exposure_keep_their_detail() {
    let glows = "life = 9; size_unit = 'world'; sprite = 'glow'; blend = 'add'";
    let heap =
        "count = 40; size = 1.4; position = { min = [-0.03, -0.03, 0], max = [0.03, 0.03, 0] }";
    let exposed = "count = 40; size = 0.6; color = [1, 0.6, 0.3, 0.2]; \
        position = { min = [-1.6, -0.9, 0], max = [1.6, 0.9, 0] }; [hdr]; exposure = 4; bloom = 0";
    let gpu = Gpu::new();
    for look in [heap, exposed] {
        compare_at(&gpu, &emitter(&format!("{glows}; {look}")), 1.0, look);
    }
}

#[test]
fn many_emitters_share_a_few_reduced_layers_and_the_rest_keep_their_order() {
    let puffs = |index| format!("name = 'e{index}'; {PUFFS}; size = 0.6; capacity = 12");
    let all: Vec<_> = (0..12).map(puffs).collect();
    compare_at(&Gpu::new(), &emitter(&all.join("; [[emitter]]; ")), 1.0, "twelve emitters");
}

/// The sum of a linear picture's green, by `renderer`, with 64-bit atomics if the adapter has them.
fn light_of(keys: &str, renderer: Renderer) -> f64 {
    let gpu = Gpu::tuned_as(wgpu::DeviceType::Cpu, Default::default());
    let mut simulation = gpu.start(&emitter(keys), Mode::Compute);
    let mut canvas = Canvas::new(&gpu.device, SIZE).unwrap();
    canvas.view().set_renderer(renderer);
    let shot = canvas.shoot_linear(&mut simulation, Time::from_seconds(1.0), Shot::default());
    shot.unwrap().wait().unwrap().rgba.chunks(4).map(|pixel| f64::from(pixel[1])).sum()
}

const GREENS: &str = "life = 9; sprite = 'square'; blend = 'add'; \
    color = { min = [0, 1, 0], max = [1, 1, 1] }; position = { min = [-0.1, -0.1, 0], max = [0.1, 0.1, 0] }";

#[test]
fn light_below_a_step_of_the_sums_is_kept() {
    // The clip camera gives a unit half the picture's height.
    let (count, size) = (400_000.0, 1e-5);
    let expected = count * (size * f64::from(SIZE[1]) / 2.0).powi(2);
    let specks = format!("{GREENS}; count = {count}; size_unit = 'world'; size = {size}");
    let found = light_of(&format!("{specks}; [camera]; projection = 'clip'"), Renderer::Auto);
    assert!((found / expected - 1.0).abs() < 0.01, "{found}, not {expected}");
}

#[test]
fn the_largest_and_brightest_splats_are_whole() {
    let squares = "count = 512; size = 40; intensity = 100; [camera]; projection = 'clip'";
    let found = light_of(&format!("{GREENS}; {squares}"), Renderer::Splat);
    assert!((found / (512.0 * 40.0 * 40.0 * 100.0) - 1.0).abs() < 0.01, "{found}");
}
