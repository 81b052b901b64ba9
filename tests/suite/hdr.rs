//! Exposure, bloom and tone mapping, against their formulas.

use motes::glam::{Vec2, Vec3};
use motes::scene::{Hdr, ToneMap};
use motes::{Canvas, Error, Mode, Post, Renderer, Scene, SceneView};
use wgpu::TextureFormat as Format;

use crate::support::*;

const CURVES: [ToneMap; 3] = [ToneMap::Filmic, ToneMap::Reinhard, ToneMap::None];
const LIGHT: &str = "life = 2; blend = 'add'; sprite = 'square'";

fn plain() -> Hdr {
    Hdr::default().bloom(0.0).tone_map(ToneMap::None)
}

fn linear(value: f32) -> f32 {
    ((value + 0.055) / 1.055).powf(2.4)
}

fn display(light: f32) -> f32 {
    1.055 * light.powf(1.0 / 2.4) - 0.055
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: wgpu::Color,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

fn floats(bytes: &[u8]) -> Vec<Vec3> {
    let channel = |bytes: &[u8]| half::f16::from_le_bytes([bytes[0], bytes[1]]).to_f32();
    bytes.chunks(8).map(|pixel| Vec3::from([0, 2, 4].map(|at| channel(&pixel[at..])))).collect()
}

/// A host that has its own post.
struct Darkroom(Gpu, Post, Format);

impl Darkroom {
    fn new(format: Format) -> Self {
        let gpu = Gpu::new();
        let post = Post::new(&gpu.device, format).unwrap();
        Self(gpu, post, format)
    }

    /// The bytes that an even `light` develops into.
    fn develop(&mut self, light: Vec3, size: [u32; 2], hdr: Hdr) -> Vec<u8> {
        let Self(gpu, post, format) = self;
        let target = gpu.texture(*format, size, 1, wgpu::TextureUsages::COPY_SRC);
        let (mut encoder, [r, g, b]) = (gpu.encoder(), light.as_dvec3().to_array());
        begin_pass(&mut encoder, post.texture(size).unwrap(), wgpu::Color { r, g, b, a: 1.0 });
        post.prepare(&mut encoder, &hdr).unwrap();
        let view = target.create_view(&Default::default());
        post.render(&mut begin_pass(&mut encoder, &view, wgpu::Color::GREEN));
        gpu.read_texture(encoder, &target)
    }
}

/// The linear light that `view` gives `scene`, in a viewport that is not at the target's corner.
fn light_of(gpu: &Gpu, view: &mut SceneView, scene: &Scene, size: [u32; 2]) -> Vec<Vec3> {
    let mut simulation = gpu.start(scene, Mode::ClosedForm);
    seek(&mut simulation, 0.0);
    let [width, height] = size;
    let target = gpu.texture(Post::FORMAT, [width, height + 3], 1, wgpu::TextureUsages::COPY_SRC);
    let mut encoder = gpu.encoder();
    view.prepare(&mut encoder, &simulation, size).unwrap();
    let attachment = target.create_view(&Default::default());
    let mut pass = begin_pass(&mut encoder, &attachment, view.clear_color());
    pass.set_viewport(0.0, 3.0, width as f32, height as f32, 0.0, 1.0);
    view.render(&mut pass);
    drop(pass);
    floats(&gpu.read_texture(encoder, &target)).split_off(3 * width as usize)
}

fn float_view(gpu: &Gpu) -> SceneView {
    SceneView::new(&gpu.device, Post::FORMAT).unwrap()
}

#[test]
fn the_table_is_read_and_its_faults_name_their_line() {
    let parse = |keys: &str| Scene::parse(&format!("[[emitter]]\nlife = 1\n[hdr]\n{keys}"));
    assert_eq!(emitter("life = 1").hdr, None);
    assert_eq!(parse("").unwrap().hdr, Some(Hdr::default()));
    assert_eq!(
        parse("exposure = -2\nbloom = 0\nbloom_radius = 1\ntone_map = 'none'").unwrap().hdr,
        Some(plain().exposure(-2.0).bloom_radius(1.0))
    );
    for keys in ["exposure = nan", "bloom = 2", "bloom_radius = 0", "tone_map = 'x'", "blom = 1"] {
        let Err(Error::Input(error)) = parse(keys) else { panic!("{keys} was read") };
        assert!(error.line() == Some(4) && error.problem().contains(&keys[..4]), "{error}");
    }
    let (Darkroom(gpu, mut post, _), bad) = (Darkroom::new(Post::FORMAT), plain().bloom(-1.0));
    assert!(emitter("life = 1").hdr(bad.clone()).validate().is_err());
    assert!(matches!(post.prepare(&mut gpu.encoder(), &bad), Err(Error::Input(_))));
    assert!(matches!(post.texture([1 << 20, 1]), Err(Error::Input(_))));
    assert!(post.texture([0, 0]).is_ok());
}

#[test]
fn exposure_and_tone_maps_follow_their_formulas() {
    let mut darkroom = Darkroom::new(Post::FORMAT);
    for light in [Vec3::ZERO, Vec3::new(0.5, 0.125, 0.03125), Vec3::new(0.0, 1.0, 40.0)] {
        for stops in [-3.0_f32, 0.0, 1.5] {
            let x = light * stops.exp2();
            let y = x + x.max_element().powi(2) / (25.0 * (x.max_element() + 3.0));
            let expected = [y / (1.0 + y * y).powf(0.5), x / (1.0 + x), x.min(Vec3::ONE)];
            for (curve, expected) in CURVES.into_iter().zip(expected) {
                let hdr = plain().exposure(stops).tone_map(curve);
                let found = floats(&darkroom.develop(light, [1, 1], hdr.clone()))[0];
                assert!((found - expected).abs().cmple(2e-3 * expected + 1e-6).all(), "{hdr:?}");
            }
        }
    }
}

#[test]
fn a_plain_target_gets_dithered_srgb_and_black_stays_black() {
    let mut darkroom = Darkroom::new(Format::Rgba8Unorm);
    let light = Vec3::new(linear(100.25 / 255.0), 0.0, 9.0);
    let bytes = darkroom.develop(light, [64, 64], plain());
    assert!(bytes.chunks(4).all(|pixel| matches!(pixel, [100 | 101, 0, 255, 255])));
    let mean = bytes.chunks(4).map(|pixel| f32::from(pixel[0])).sum::<f32>() / 4096.0;
    assert_near(mean, 100.25, 0.15);
    assert_eq!(bytes, darkroom.develop(light, [64, 64], plain()));

    let srgb = Darkroom::new(Format::Rgba8UnormSrgb).develop(light, [1, 1], plain());
    assert_color([srgb[0], srgb[1], srgb[2]], [100.25 / 255.0, 0.0, 1.0]);
}

#[test]
fn bloom_leaves_even_light_even_at_any_size() {
    let mut darkroom = Darkroom::new(Post::FORMAT);
    for size in [[1, 1], [2, 1], [3, 5], [1, 700], [700, 1], [129, 65]] {
        for radius in [0.001, 0.2, 1.0] {
            let hdr = plain().bloom(1.0).bloom_radius(radius);
            for found in floats(&darkroom.develop(Vec3::splat(0.5), size, hdr)) {
                assert_near(found.x, 0.5, 0.005);
            }
        }
    }
}

#[test]
fn bloom_conserves_light() {
    let gpu = Gpu::new();
    let mut view = float_view(&gpu);
    for size in [[128, 96], [131, 77], [9, 33]] {
        // In the middle, and in the last pixel.
        let corner = 1.0 - 1.0 / Vec2::new(size[0] as f32, size[1] as f32);
        for [x, y] in [[0.1, 0.2], [corner.x, -corner.y]] {
            let mut scene =
                emitter(&format!("count = 4; size = 1; position = [{x}, {y}, 0]; {LIGHT}"));
            scene.camera.projection = motes::scene::Projection::Clip;
            // Dim enough that nothing clips.
            let scene = scene.hdr(plain().bloom(0.8).exposure(-2.0));
            let light = light_of(&gpu, &mut view, &scene, size);
            assert_near(light.iter().sum::<Vec3>().x, 1.0, 0.02);
            let brightest = light.iter().fold(0.0, |most, light| light.x.max(most));
            assert!((0.199..0.4).contains(&brightest), "{brightest} stays in its pixel");
        }
    }
}

#[test]
fn bloom_has_its_radius_at_any_resolution() {
    let gpu = Gpu::new();
    let mut view = float_view(&gpu);
    // The shares of the light beyond a quarter, a half and one and a half of the radius.
    let mut profile = |height: u32, radius: f32| {
        let size = [height * 3 / 2, height];
        let keys = format!("count = 1; size = {}; {LIGHT}", height / 50);
        let scene = emitter(&keys).hdr(plain().bloom(1.0).bloom_radius(radius));
        let light = light_of(&gpu, &mut view, &scene, size);
        let distance = |index: u32| {
            let pixel = Vec2::new((index % size[0]) as f32, (index / size[0]) as f32) + 0.5;
            (pixel / height as f32 - Vec2::new(0.75, 0.5)).length() / radius
        };
        [0.25, 0.5, 1.5].map(|least| {
            let beyond = (0..).zip(&light).filter(|(index, _)| distance(*index) > least);
            beyond.map(|(_, light)| light.x).sum::<f32>() / light.iter().sum::<Vec3>().x
        })
    };
    // Six octaves, each near a Gaussian whose deviation is 0.46 of its reach.
    let beyond = |distance: f32| {
        let octave = |index| (-0.5 * (distance * 2.0_f32.powi(index) / 0.46).powi(2)).exp();
        (0..6).map(octave).sum::<f32>() / 6.0
    };
    let first = profile(200, 0.2);
    for found in [first, profile(333, 0.2), profile(720, 0.2), profile(333, 0.33)] {
        for ((found, first), distance) in found.into_iter().zip(first).zip([0.25, 0.5, 1.5]) {
            assert_near(found, first, 0.015);
            assert_near(found, beyond(distance), 0.03);
        }
    }
}

#[test]
fn light_beyond_f16_is_white() {
    let gpu = Gpu::new();
    let mut view = float_view(&gpu);
    let scene = emitter(&format!("count = 70000; size = 1; color = [1, 0.5, 0]; {LIGHT}"));
    let mut darkroom = Darkroom::new(Post::FORMAT);
    for curve in CURVES {
        for bloom in [0.0, 0.1, 1.0] {
            let hdr = plain().tone_map(curve).bloom(bloom);
            let light = light_of(&gpu, &mut view, &scene.clone().hdr(hdr.clone()), [33, 33]);
            assert!(
                light[16 * 33 + 16] == Vec3::ONE && light.iter().all(|light| light.is_finite())
            );
            assert!(bloom == 0.0 || light[16 * 33 + 17].x > 0.9);
            assert_eq!(floats(&darkroom.develop(Vec3::INFINITY, [5, 5], hdr)), [Vec3::ONE; 25]);
        }
    }
}

#[test]
fn dense_glow_keeps_growing() {
    let gpu = Gpu::new();
    // Wide enough that 4,000 particles would be too few to splat on 8 bits.
    let mut canvas = Canvas::new(&gpu.device, [513, 257]).unwrap();
    for (count, alpha, stops) in [(4000, 0.05, -8), (25_000, 0.001, -7), (100_000, 0.001, -7)] {
        let scene = emitter(&format!(
            "count = {count}; size = 1; color = [1, 1, 1, {alpha}]; {LIGHT}; \
             [hdr]; exposure = {stops}; bloom = 0; tone_map = 'none'"
        ));
        let mut simulation = gpu.start(&scene, Mode::Compute);
        seek(&mut simulation, 0.0);
        for renderer in [Renderer::Auto, Renderer::Splat] {
            canvas.view().set_renderer(renderer);
            let found = pixel(&canvas.picture(&simulation).unwrap(), 256, 128);
            assert_color(found, [display(count as f32 * alpha * 2.0_f32.powi(stops)); 3]);
            assert_eq!(canvas.view().drawn().splat, count);
        }
    }
}

#[test]
fn one_canvas_blends_in_linear_light_only_for_scenes_with_hdr() {
    let gpu = Gpu::new();
    let classic = emitter("count = 1; life = 2; sprite = 'square'; color = [1, 1, 1, 0.5]")
        .background(Vec3::splat(0.4));
    let hdr = classic.clone().hdr(plain().exposure(-1.0));
    let in_hdr = [0.5 * linear(0.4), 0.25 + 0.25 * linear(0.4)].map(display);
    let mut canvas = Canvas::new(&gpu.device, [16, 16]).unwrap();
    for (scene, [behind, dot]) in [(&hdr, in_hdr), (&classic, [0.4, 0.7]), (&hdr, in_hdr)] {
        let mut simulation = gpu.start(scene, Mode::Compute);
        seek(&mut simulation, 0.0);
        let picture = canvas.picture(&simulation).unwrap();
        assert_color(pixel(&picture, 0, 0), [behind; 3]);
        assert_color(pixel(&picture, 8, 8), [dot; 3]);
    }
}
