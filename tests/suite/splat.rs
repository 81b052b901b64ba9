//! The splat renderer against the quads, and against sums that are known.

use motes::glam::{Vec3, Vec4};
use motes::scene::{Blend, Sprite};
use motes::{Camera, Canvas, Drawn, Mode, Picture, Renderer, Scene, View};

use crate::support::*;

const SIZE: [u32; 2] = [256, 192];
const CLOUD: &str = "life = 2; fade = 1.5; position = { min = [-1.4, -1.1, -0.6], max = [1.4, 1.1, 0.3] }; velocity = [0.01, 0, 0]";
const ANY_COLOR: &str = "color = { min = [0, 0, 0, 0.1], max = [1, 1, 1, 1] }";

fn draw_at(
    gpu: &Gpu,
    scene: &Scene,
    mode: Mode,
    renderer: Renderer,
    size: [u32; 2],
) -> (Picture, Drawn) {
    let mut simulation = gpu.start(scene, mode);
    seek(&mut simulation, 1.0);
    let mut canvas = Canvas::new(&gpu.device, size).unwrap();
    canvas.view().set_renderer(renderer);
    (canvas.picture(&simulation).unwrap(), canvas.view().drawn())
}

fn draw(gpu: &Gpu, scene: &Scene, renderer: Renderer) -> Picture {
    draw_at(gpu, scene, Mode::Compute, renderer, SIZE).0
}

/// Asserts that 99% of the pixels that one to eight sprites cover are within 4/255 of the quads'.
#[track_caller]
fn assert_like_quads(gpu: &Gpu, scene: &Scene, mode: Mode, picture: &Picture) {
    let mut counting = scene.clone();
    counting.background = Vec3::ZERO;
    for emitter in &mut counting.emitters {
        emitter.sprite = Sprite::built_in("square").unwrap();
        (emitter.blend, emitter.fade) = (Blend::Add, 0.0.into());
        emitter.color = Vec4::new(1.0 / 255.0, 0.0, 0.0, 1.0).into();
    }
    let [layers, quads] =
        [&counting, scene].map(|scene| draw_at(gpu, scene, mode, Renderer::Quads, picture.size).0);
    let (mut covered, mut matching) = (0, 0);
    for ((layers, quads), found) in
        layers.rgba.chunks(4).zip(quads.rgba.chunks(4)).zip(picture.rgba.chunks(4))
    {
        assert!(layers[0] > 0 || found == quads, "light where no sprite is");
        if (1..=8).contains(&layers[0]) {
            covered += 1;
            matching += usize::from(quads.iter().zip(found).all(|(a, b)| a.abs_diff(*b) <= 4));
        }
    }
    assert!(covered > 1000 && matching * 100 >= covered * 99, "{matching} of {covered}");
}

#[test]
fn any_sprite_and_colour_looks_as_the_quads_do() {
    let gpu = Gpu::new();
    let quadrants =
        format!("sprite = '{}/tests/reference/quadrants.png'", env!("CARGO_MANIFEST_DIR"));
    let (add, cover) = ("blend = 'add'", "order = 'none'");
    let looks = [
        [add, "sprite = 'square'", "color = [1, 0.5, 0.2, 0.25]"],
        [add, "sprite = 'puff'", "color = [0.3, 0.6, 1, 0.8]"],
        [add, "sprite = 'glow'", ANY_COLOR],
        [add, &quadrants, "color = [1, 1, 1, 0.5]"],
        [cover, "sprite = 'square'", "color = [1, 0.5, 0.2, 0.4]"],
        [cover, "sprite = 'disc'", "color = { min = [0, 1, 1, 0], max = [0, 1, 1, 1] }"],
    ];
    for look in looks {
        let mut scene = emitter(&format!(
            "count = 6000; size = {{ min = 0.5, max = 9 }}; {CLOUD}; {}",
            look.join("; ")
        ));
        scene.background = Vec3::new(0.2, 0.0, 0.4);
        for mode in MODES {
            let (picture, drawn) = draw_at(&gpu, &scene, mode, Renderer::Splat, SIZE);
            assert_eq!((drawn.splat, drawn.quads), (6000, 0));
            assert_like_quads(&gpu, &scene, mode, &picture);
        }
    }
}

#[test]
fn paint_of_several_colours_is_averaged_and_covers_exactly() {
    let mut scene = points(
        "x,y,z,r,g,b\n0,0,0,1,0,0\n0,0,0,0,0,1",
        "life = 2; color = [1, 1, 1, 0.5]; sprite = 'square'; order = 'none'",
    );
    scene.background = Vec3::Y;
    assert_color(pixel(&draw(&Gpu::new(), &scene, Renderer::Splat), 128, 96), [0.375, 0.25, 0.375]);
}

#[test]
fn auto_splits_added_light_by_size_without_a_seam() {
    let gpu = Gpu::new();
    let scene = emitter(&format!(
        "count = 2500; size = {{ min = 1, max = 20 }}; blend = 'add'; sprite = 'glow'; {CLOUD}"
    ));
    for mode in MODES {
        let (picture, drawn) = draw_at(&gpu, &scene, mode, Renderer::Auto, SIZE);
        assert!(drawn.splat > 300 && drawn.quads > 300, "{drawn:?}");
        assert_like_quads(&gpu, &scene, mode, &picture);
    }
}

#[test]
fn more_large_sprites_than_their_list_holds_are_each_drawn_once() {
    // A list holds 16,384 here. Each sprite adds 1/255 where it covers.
    let gpu = Gpu::with_limits(wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        ..Default::default()
    });
    let scene = emitter(&format!(
        "count = 60000; size = {{ min = 4, max = 24 }}; blend = 'add'; sprite = 'square'; color = '#010000'; {}",
        CLOUD.replace("fade = 1.5; ", "")
    ));
    for mode in MODES {
        let (picture, drawn) = draw_at(&gpu, &scene, mode, Renderer::Auto, [384, 288]);
        assert!(drawn.quads > 1 << 14 && drawn.splat > 100, "{drawn:?}");
        assert_eq!(picture, draw_at(&gpu, &scene, mode, Renderer::Quads, [384, 288]).0);
        assert!(picture.rgba.chunks(4).any(|pixel| (20..255).contains(&pixel[0])));
    }
}

#[test]
fn auto_keeps_the_quads_where_order_matters_or_they_are_cheaper() {
    let gpu = Gpu::new();
    let cases = [
        ("count = 5000; size = 2", false),
        ("count = 5000; size = 2; order = 'none'", true),
        (
            "count = 5000; size = { min = 2, max = 40 }; order = 'none'; color = { min = [0, 0, 0], max = [1, 1, 1] }",
            false,
        ),
        ("count = 5000; size = 2; blend = 'add'", true),
        ("count = 5000; size = 30; blend = 'add'", false),
        ("count = 50; size = 2; blend = 'add'", false),
    ];
    for (keys, splatted) in cases {
        let (_, drawn) = draw_at(
            &gpu,
            &emitter(&format!("{keys}; {CLOUD}")),
            Mode::Compute,
            Renderer::Auto,
            SIZE,
        );
        assert_eq!((drawn.splat > 0, drawn.quads > 0), (splatted, !splatted), "{keys}");
    }
}

#[test]
fn layers_keep_the_order_of_their_emitters() {
    let square = "count = 1; life = 2; sprite = 'square'";
    let scene = emitter(&format!(
        "{square}; blend = 'add'; color = [0.4, 0, 0]; [[emitter]]; {square}; blend = 'add'; color = [0.4, 0, 0]; \
         [[emitter]]; {square}; color = [0, 1, 0, 0.5]; [[emitter]]; {square}; blend = 'add'; color = [0.4, 0, 0]; \
         [[emitter]]; {square}; order = 'none'; color = [0, 0, 1, 0.5]"
    ));
    assert_color(pixel(&draw(&Gpu::new(), &scene, Renderer::Splat), 128, 96), [0.4, 0.25, 0.5]);
}

#[test]
fn light_too_faint_for_8_bits_adds_up() {
    let gpu = Gpu::new();
    let scene = emitter(
        "count = 1000; life = 2; blend = 'add'; sprite = 'square'; color = [1, 0.5, 0, 0.0004]",
    );
    for renderer in [Renderer::Auto, Renderer::Splat] {
        assert_color(pixel(&draw(&gpu, &scene, renderer), 128, 96), [0.4, 0.2, 0.0]);
    }
}

/// The red that `scene` gives the one pixel of a float target.
fn float_light(gpu: &Gpu, scene: &Scene, renderer: Renderer) -> f32 {
    let format = wgpu::TextureFormat::Rgba16Float;
    let mut simulation = gpu.start(scene, Mode::ClosedForm);
    seek(&mut simulation, 0.0);
    let mut view = View::new(&gpu.device, format).unwrap();
    view.set_renderer(renderer);
    let bytes = gpu.host_pass(format, [1, 1], |encoder| {
        view.prepare(encoder, &[&simulation], &Camera::of_scene(&scene.camera, [1, 1]))
            .map(|()| &view)
            .unwrap()
    });
    half::f16::from_le_bytes([bytes[0], bytes[1]]).to_f32()
}

#[test]
fn a_million_particles_on_one_pixel_do_not_wrap() {
    Gpu::all().for_each(check_sums);
}

fn check_sums(gpu: Gpu) {
    let on_one_pixel =
        |keys: &str| emitter(&format!("life = 2; size = 1; sprite = 'square'; {keys}"));
    // A power of two of full lights leaves a low word at exactly zero.
    for look in [
        "blend = 'add'",
        "order = 'none'",
        "blend = 'add'; color = { min = [1, 1, 0.99], max = [1, 1, 1] }",
    ] {
        let (picture, _) = draw_at(
            &gpu,
            &on_one_pixel(&format!("count = 1048576; {look}")),
            Mode::ClosedForm,
            Renderer::Splat,
            [1, 1],
        );
        assert_eq!(pixel(&picture, 0, 0), [255; 3], "{look}");
    }
    for (count, renderer) in [(100_000, Renderer::Auto), (1_000_000, Renderer::Splat)] {
        let scene =
            on_one_pixel(&format!("count = {count}; blend = 'add'; color = [1, 1, 1, 0.01]"));
        assert_near(float_light(&gpu, &scene, renderer) / count as f32, 0.01, 1e-5);
    }
    // In three channels, with light too faint and too strong for one word's usual share.
    for (count, alpha, intensity) in [(100_000, 0.3, 1.0), (100_000, 1e-4, 1.0), (300, 1.0, 99.0)] {
        let colors = format!("color = {{ min = [1, 0, 1, {alpha}], max = [1, 1, 1, {alpha}] }}");
        let keys = format!("count = {count}; blend = 'add'; intensity = {intensity}; {colors}");
        let light = float_light(&gpu, &on_one_pixel(&keys), Renderer::Splat);
        assert_near(light / (count as f32 * alpha * intensity), 1.0, 1e-3);
    }
}

#[test]
fn the_bytes_repeat_whatever_the_slots_and_the_limits() {
    let tiny = wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..Default::default() };
    for look in [
        "blend = 'add'; color = [1, 0.5, 0.2, 0.1]",
        &format!("blend = 'add'; {ANY_COLOR}"),
        &format!("order = 'none'; {ANY_COLOR}"),
    ] {
        // Dense enough that saturated pixels are skipped.
        let scene = emitter(&format!(
            "rate = 80000; life = {{ min = 0.1, max = 0.5 }}; size = {{ min = 1, max = 9 }}; velocity = {{ min = [-3, -3, 0], max = [3, 3, 0] }}; {look}"
        ));
        let size = [128, 96];
        let (sought, _) = draw_at(&Gpu::new(), &scene, Mode::Compute, Renderer::Splat, size);
        let gpu = Gpu::with_limits(tiny.clone());
        let mut played = gpu.start(&scene, Mode::Compute);
        play(&mut played, 20, 1.0);
        let mut canvas = Canvas::new(&gpu.device, size).unwrap();
        canvas.view().set_renderer(Renderer::Splat);
        (0..2).for_each(|_| assert_eq!(canvas.picture(&played).unwrap(), sought, "{look}"));
    }
}
