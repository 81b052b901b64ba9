//! The settings for each type of device, and the ways round small limits.

use motes::glam::Vec3;
use motes::verify::PictureMatch;
use motes::{Camera, Canvas, Mode, Picture, Renderer, Spawn, View};
use wgpu::DeviceType;

use crate::support::*;

const SIZE: [u32; 2] = [192, 128];
const CLOUD: &str =
    "life = { min = 0.3, max = 1 }; velocity = { min = [-2, -2, -1], max = [2, 2, 0] }";

fn draw(gpu: &Gpu, simulation: &motes::Simulation, renderer: Renderer) -> Picture {
    let mut canvas = Canvas::new(&gpu.device, SIZE).unwrap();
    canvas.view().set_renderer(renderer);
    canvas.picture(simulation).unwrap()
}

#[track_caller]
fn assert_match(found: &Picture, expected: &Picture) {
    let found = PictureMatch::new(&found.rgba, &expected.rgba, [0; 3]);
    assert!(found.passed() && found.lit() > 1000, "{found:?}");
}

#[test]
fn every_type_of_device_gives_the_same_particles_and_pictures() {
    let scene = emitter(&format!(
        "name = 'a'; rate = 300; {CLOUD}; size = 5; sprite = 'glow'; trail = {{ length = 0.1 }}; \
         [[emitter]]; parent = 'a'; count = 2; {CLOUD}; size = 4; \
         [[emitter]]; rate = 3000; {CLOUD}; size = {{ min = 1, max = 9 }}; sprite = 'square'; blend = 'add'; color = '#201008'; \
         [[emitter]]; rate = 3000; {CLOUD}; size = 2; stretch = 0.03; sprite = 'glow'; blend = 'add'; color = {{ min = '#000000', max = '#808080' }}"
    ));
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..Default::default() };
    let play = |device_type, limits| {
        let gpu = Gpu::tuned_as(device_type, limits);
        let mut simulation = gpu.start(&scene, Mode::Compute);
        simulation.spawn(Spawn::at(Vec3::X)).unwrap();
        let particles = particles_at(&mut simulation, 1.51);
        assert_clean(&simulation);
        (particles, [Renderer::Quads, Renderer::Auto].map(|own| draw(&gpu, &simulation, own)))
    };
    let (expected, [quads, _]) = play(DeviceType::Cpu, Default::default());
    for device_type in DEVICE_TYPES {
        let (particles, pictures) = play(device_type, limits.clone());
        assert_same(&particles, &expected);
        assert_eq!(pictures[0], quads);
        assert_match(&pictures[1], &quads);
    }
}

#[test]
fn emitters_whose_records_do_not_fit_look_the_same() {
    // The small device has room for 65,536 records.
    let small = wgpu::Limits { max_texture_dimension_2d: 256, ..Default::default() };
    for keys in [
        "rate = 80000; size = 0.002; size_unit = 'world'; stretch = 0.01; blend = 'add'",
        "rate = 9000; size = 1; trail = { length = 0.2, segments = 12 }",
    ] {
        let scene = emitter(&format!("{keys}; {CLOUD}; sprite = 'puff'; color = [1, 1, 1, 0.2]"));
        for renderer in [Renderer::Quads, Renderer::Splat] {
            let [fused, recorded] = [Gpu::with_limits(small.clone()), Gpu::new()].map(|gpu| {
                let mut simulation = gpu.start(&scene, Mode::Compute);
                seek(&mut simulation, 1.2);
                draw(&gpu, &simulation, renderer)
            });
            assert_match(&fused, &recorded);
        }
    }
}

#[test]
fn a_tile_based_gpu_gets_many_quads_in_several_passes() {
    for sprite in ["square", "disc"] {
        let scene = emitter(&format!(
            "count = 600000; life = 1; size = 1; sprite = '{sprite}'; position = {{ min = [-1, -1, 0], max = [1, 1, 0] }}; \
             color = {{ min = [0, 0, 0], max = [1, 1, 1] }}"
        ));
        let [split, whole] =
            [DeviceType::IntegratedGpu, DeviceType::DiscreteGpu].map(|device_type| {
                let gpu = Gpu::tuned_as(device_type, Default::default());
                let mut simulation = gpu.start(&scene, Mode::ClosedForm);
                seek(&mut simulation, 0.0);
                let mut view = View::new(&gpu.device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
                let mut encoder = gpu.encoder();
                view.prepare(&mut encoder, &[&simulation], &Camera::of_scene(&scene.camera, SIZE))
                    .unwrap();
                gpu.submit(encoder);
                (view.parts(), gpu.picture(&simulation, SIZE))
            });
        assert_eq!((split.0, whole.0), (2, 1));
        assert_eq!(split.1, whole.1);
    }
}
