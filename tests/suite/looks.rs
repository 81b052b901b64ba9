//! Depth order, world sizes, turns, flipbooks, mipmaps and trails.

use motes::glam::{Vec3, Vec4};
use motes::scene::{Blend, Emitter, Flipbook, Order, Projection, Sprite};
use motes::{Canvas, Mode, Picture, Renderer, Scene, Simulation, Spawn};

use crate::support::*;

/// A world unit is a pixel of a picture of 64x64, whose centre is the origin.
fn flat(mut scene: Scene) -> Scene {
    (scene.camera.projection, scene.camera.height) = (Projection::Orthographic, 64.0);
    scene
}

fn draw(gpu: &Gpu, simulation: &Simulation, renderer: Renderer) -> Picture {
    let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
    canvas.view().set_renderer(renderer);
    canvas.picture(simulation).unwrap()
}

fn flat_at(gpu: &Gpu, scene: Scene, seconds: f64) -> Picture {
    gpu.picture_at(&flat(scene), Mode::Compute, seconds, [64, 64])
}

/// In whole white pixels.
fn light(picture: &Picture) -> f32 {
    picture.rgba.chunks(4).map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[test]
fn depth_order_paints_far_to_near_across_emitters_whatever_the_births() {
    let gpu = Gpu::new();
    let pane = |z: f32, color| {
        Emitter::burst("", 1)
            .sprite(Sprite::square())
            .order(Order::Depth)
            .position(Vec3::Z * z)
            .color(color)
    };
    let [red, blue] =
        [pane(0.1, Vec4::new(1.0, 0.0, 0.0, 0.5)), pane(0.0, Vec4::new(0.0, 0.0, 1.0, 0.5))];
    for (emitters, mode) in
        [([red.clone(), blue.clone()], MODES[0]), ([blue.clone(), red.clone()], MODES[1])]
    {
        for scene in [Scene::new(emitters.clone()), flat(Scene::new(emitters))] {
            assert_color(
                pixel(&gpu.picture_at(&scene, mode, 0.5, [64, 64]), 32, 32),
                [0.5, 0.0, 0.25],
            );
        }
    }
    // Another sprite and blend between them, and an unsorted emitter that comes after the first.
    let green = pane(0.05, Vec4::ONE)
        .blend(Blend::Add)
        .sprite(Sprite::from_rgba([1, 1], vec![0, 255, 0, 255]).unwrap());
    let veil = pane(-5.0, Vec4::new(0.0, 0.0, 0.0, 0.5)).order(Order::Birth);
    assert_color(
        pixel(&flat_at(&gpu, Scene::new([red, veil, green, blue]), 0.5), 32, 32),
        [0.25, 0.25, 0.125],
    );
}

#[test]
fn equal_depths_keep_the_paint_order_in_every_frame() {
    let gpu = Gpu::new();
    let keys = "count = 3000; life = 9; size = 9; position = { min = [-1, -1, 0], max = [1, 1, 0] }; color = { min = [0, 0, 0, 0.5], max = [1, 1, 1, 0.5] }";
    let expected = gpu.picture_at(&emitter(keys), Mode::Compute, 0.0, [64, 64]);
    let mut simulation = gpu.start(&emitter(&format!("{keys}; order = 'depth'")), Mode::Compute);
    let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
    let frames: Vec<Picture> = (0..100)
        .map(|_| {
            advance(&mut simulation, 0.013);
            canvas.picture(&simulation).unwrap()
        })
        .collect();
    assert!(frames.iter().all(|frame| *frame == frames[0]));
    assert!(
        frames[0]
            .rgba
            .iter()
            .zip(&expected.rgba)
            .all(|(found, expected)| found.abs_diff(*expected) <= 1)
    );
}

#[test]
fn the_sort_holds_at_every_size_and_across_chunks() {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 20,
        max_compute_workgroups_per_dimension: 24,
        ..Default::default()
    };
    for device_type in DEVICE_TYPES {
        check_the_sort(&Gpu::tuned_as(device_type, limits.clone()));
    }
}

fn check_the_sort(gpu: &Gpu) {
    // Each pixel gets half-opaque particles of random greys, at depths a few last bits apart. Any
    // that is missing, doubled or out of order shows.
    let mut canvas = Canvas::new(&gpu.device, [128, 128]).unwrap();
    for count in [1_u32, 1023, 1025, 7328, 65_537] {
        let pixels = count.div_ceil(4).min(128 * 128);
        let row = |id: u32| {
            (id % pixels, id.wrapping_mul(2_654_435_761) >> 12, (id.wrapping_mul(40_503) >> 3) % 4)
        };
        let mut rows: Vec<_> = (0..count).map(row).collect();
        let line = |&(pixel, depth, grey): &(u32, u32, u32)| {
            let [x, y] = [pixel % 128, pixel / 128].map(|at| (f64::from(at) + 0.5) / 64.0 - 1.0);
            format!(
                "{x},{},{},{}\n",
                -y,
                0.25 + f64::from(depth) / f64::from(1 << 23),
                f64::from(grey) / 3.0
            )
        };
        let csv = format!("x,y,z,r\n{}", rows.iter().map(line).collect::<String>());
        let mut scene = points(
            &csv,
            "life = 1; size = 1; sprite = 'square'; order = 'depth'; color = [1, 1, 1, 0.5]",
        );
        scene.camera.projection = Projection::Clip;
        let mut simulation = gpu.start(&scene, Mode::Compute);
        seek(&mut simulation, 0.5);
        let picture = canvas.picture(&simulation).unwrap();

        rows.sort_by_key(|&(_, depth, _)| std::cmp::Reverse(depth));
        let mut expected = vec![[0.0_f32; 2]; 128 * 128];
        for (pixel, _, grey) in rows {
            let [red, green] = expected[pixel as usize];
            expected[pixel as usize] = [0.5 * red + grey as f32 / 6.0, 0.5 * green + 0.5];
        }
        for (found, [red, green]) in picture.rgba.chunks(4).zip(expected) {
            // Each blend into 8 bits errs by up to 1.25, and halves the errors before it. The least
            // that a swap among four layers does is 5.3.
            assert_near(found[0].into(), 255.0 * red, 2.5);
            assert_near(found[1].into(), 255.0 * green, 2.5);
        }
    }
}

#[test]
fn a_world_sized_sprite_keeps_its_light_as_it_slides_and_shrinks() {
    let gpu = Gpu::new();
    for (sprite, mean) in
        [("square", 1.0), ("disc", std::f32::consts::PI * (25.0_f32 / 64.0).powi(2))]
    {
        for side in [0.25_f32, 0.5, 1.5, 6.3] {
            let keys = format!(
                "count = 1; life = 2; size = {side}; size_unit = 'world'; sprite = '{sprite}'; blend = 'add'; velocity = [1, 0.7, 0]"
            );
            let mut simulation = gpu.start(&flat(emitter(&keys)), Mode::Compute);
            for renderer in [Renderer::Quads, Renderer::Splat] {
                let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
                canvas.view().set_renderer(renderer);
                for step in 0..8 {
                    seek(&mut simulation, f64::from(step) * 0.13);
                    assert_near(
                        light(&canvas.picture(&simulation).unwrap()) / (side * side * mean),
                        1.0,
                        0.05,
                    );
                }
            }
        }
    }
    // In perspective, a square as high as the view at its distance fills the picture.
    let filling = emitter(&format!(
        "count = 1; life = 1; size = {}; size_unit = 'world'; sprite = 'square'",
        42.5_f32.to_radians().tan()
    ));
    assert_near(
        light(&gpu.picture_at(&filling, Mode::ClosedForm, 0.0, [128, 64])),
        32.0 * 32.0,
        1.0,
    );
}

#[test]
fn particles_that_fly_in_from_off_screen_are_drawn() {
    let gpu = Gpu::new();
    for keys in [
        "",
        "blend = 'add'",
        "order = 'depth'",
        "drag = 1e-4",
        "[[field]]; kind = 'radial'; strength = 0",
    ] {
        let scene = emitter(&format!(
            "count = 1; life = 9; position = [500, 0, 0]; velocity = [-100, 0, 0]; sprite = 'square'; {keys}"
        ));
        assert_eq!(
            [0.0, 5.0].map(|time| light(&flat_at(&gpu, scene.clone(), time))),
            [0.0, 16.0],
            "{keys}"
        );
    }
}

#[test]
fn sprites_turn_anticlockwise_and_stretch_along_their_velocity() {
    let gpu = Gpu::new();
    // Red on its right.
    let marked = Sprite::from_rgba([2, 1], vec![0, 0, 255, 255, 255, 0, 0, 255]).unwrap();
    let spinning =
        Emitter::burst("", 1).sprite(marked.clone()).size(20.0).rotation(30.0).spin(120.0);
    let picture = flat_at(&gpu, Scene::new([spinning]), 0.5);
    assert_eq!([pixel(&picture, 32, 24), pixel(&picture, 32, 40)], [[255, 0, 0], [0, 0, 255]]);

    let diamond = flat_at(
        &gpu,
        emitter("count = 1; life = 1; size = 20; rotation = 45; sprite = 'square'"),
        0.0,
    );
    assert_near(light(&diamond), 400.0, 4.0);
    assert_eq!([pixel(&diamond, 44, 32)[0], pixel(&diamond, 40, 40)[0]], [255, 0]);

    let falling =
        Emitter::burst("", 1).sprite(marked).size(2.0).velocity(Vec3::Y * -60.0).stretch(0.5);
    let streak = flat_at(&gpu, Scene::new([falling]), 0.0);
    assert_eq!(
        [15, 16, 47, 48].map(|y| pixel(&streak, 32, y)),
        [[0; 3], [0, 0, 255], [255, 0, 0], [0; 3]]
    );
    assert_eq!(pixel(&streak, 33, 32), [0; 3]);
}

#[test]
fn both_renderers_and_the_sort_draw_the_same_cards() {
    let gpu = Gpu::new();
    let keys = "count = 40; life = 1; size = { min = 0.3, max = 9 }; size_unit = 'world'; sprite = 'puff'; blend = 'add'; \
        rotation = { min = 0, max = 360 }; stretch = 0.1; intensity = 1.5; flipbook = { columns = 2, rows = 2 }; \
        velocity = { min = [-60, -60, 0], max = [60, 60, 0] }; color = { min = [0, 0, 0], max = [1, 1, 1] }";
    let [mut plain, mut sorted] = ["", "order = 'depth'"]
        .map(|order| gpu.start(&flat(emitter(&format!("{keys}; {order}"))), Mode::Compute));
    [&mut plain, &mut sorted].into_iter().for_each(|simulation| seek(simulation, 0.4));
    let quads = draw(&gpu, &plain, Renderer::Quads);
    assert!(light(&quads) > 20.0);
    for other in [draw(&gpu, &plain, Renderer::Splat), draw(&gpu, &sorted, Renderer::Auto)] {
        let found = motes::verify::PictureMatch::new(&quads.rgba, &other.rgba, [0; 3]);
        assert!(found.passed(), "{found:?}");
    }
}

#[test]
fn a_flipbook_plays_and_blends_its_frames() {
    let gpu = Gpu::new();
    let sheet = Sprite::from_rgba(
        [2, 2],
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [9; 4]].concat(),
    )
    .unwrap();
    let book = Flipbook::new(2, 2).frames(3);
    let (stepped, round) = (book.clone().blend(false), book.clone().fps(2.0));
    for (book, times) in [
        (book, [(0.0, [1.0, 0.0, 0.0]), (1.25, [0.0, 0.75, 0.25]), (2.9, [0.0, 0.0, 1.0])]),
        (stepped, [(0.9, [1.0, 0.0, 0.0]), (1.25, [0.0, 1.0, 0.0]), (2.9, [0.0, 0.0, 1.0])]),
        (round, [(0.5, [0.0, 1.0, 0.0]), (1.25, [0.5, 0.0, 0.5]), (2.0, [0.0, 1.0, 0.0])]),
    ] {
        let scene = Scene::new([Emitter::burst("", 1)
            .life(3.0)
            .size(10.0)
            .sprite(sheet.clone())
            .flipbook(book)]);
        let (mut simulation, mut canvas) =
            (gpu.start(&scene, Mode::Compute), Canvas::new(&gpu.device, [64, 64]).unwrap());
        for (time, expected) in times {
            seek(&mut simulation, time);
            let picture = canvas.picture(&simulation).unwrap();
            [27, 36]
                .into_iter()
                .for_each(|corner| assert_color(pixel(&picture, corner, corner), expected));
        }
    }
}

#[test]
fn mipmaps_average_a_sprite_that_is_drawn_small() {
    let gpu = Gpu::new();
    // One column in eight is white, and none of the four that plain sampling meets.
    let rgba =
        (0..64 * 64).flat_map(|texel| if texel % 8 == 2 { [255; 4] } else { [255, 0, 255, 0] });
    let stripes = Emitter::burst("", 1)
        .size(4.0)
        .sprite(Sprite::from_rgba([64, 64], rgba.collect()).unwrap());
    assert_eq!(light(&flat_at(&gpu, Scene::new([stripes.clone()]), 0.0)), 0.0);
    assert_color(
        pixel(&flat_at(&gpu, Scene::new([stripes.mipmaps(true)]), 0.0), 32, 32),
        [1.0 / 8.0; 3],
    );
}

#[test]
fn a_trail_follows_the_way_and_narrows_and_fades() {
    let gpu = Gpu::new();
    // It falls to a floor at the centre by one second, and then slides to the right.
    let keys = "count = 1; life = 9; position = [-20, 20, 0]; velocity = [20, -20, 0]; size = 6; sprite = 'square'; blend = 'add'; \
        trail = { length = 1.5, segments = 30 }; [[collider]]; kind = 'plane'; restitution = 0";
    let picture = flat_at(&gpu, emitter(keys), 2.009);
    let head = 32.0 + 20.18;
    for x in [35, 40, 47] {
        let left = 1.0 - (head - (x as f32 + 0.5)) / 30.0;
        assert_near(f32::from(pixel(&picture, x, 32)[0]) / 255.0, left, 0.01);
        assert_near(
            (0..64).map(|y| f32::from(pixel(&picture, x, y)[0]) / 255.0).sum(),
            6.0 * left * left,
            0.1,
        );
    }
    assert!(
        pixel(&picture, 28, 28)[0] > 30
            && pixel(&picture, 28, 32)[0] == 0
            && pixel(&picture, 19, 19)[0] == 0
    );
    // A young one's reaches back to its birth, and no farther.
    let young = flat_at(&gpu, emitter(keys), 0.4);
    assert!(pixel(&young, 13, 13)[0] > 150 && pixel(&young, 10, 10)[0] == 0);
}

#[test]
fn instances_are_sorted_together() {
    let gpu = Gpu::new();
    let scene =
        emitter("name = 'e'; life = 9; sprite = 'square'; color = [1, 1, 1, 0.5]; order = 'depth'");
    let mut simulation = gpu.empty(&scene, Mode::Compute);
    for (z, tint) in [(0.1, [1.0, 0.0, 0.0, 1.0]), (0.0, [0.0, 0.0, 1.0, 1.0])] {
        let id = simulation.spawn(Spawn::at(Vec3::Z * z)).unwrap();
        simulation.instance(id).unwrap().fire("e", motes::Burst::of(1).tint(tint.into())).unwrap();
    }
    seek(&mut simulation, 1.0);
    assert_color(pixel(&gpu.picture(&simulation, [64, 64]), 32, 32), [0.5, 0.0, 0.25]);
}

#[test]
fn more_particles_keep_the_light_if_the_scene_asks() {
    let gpu = Gpu::new();
    let keys = "count = 4000; life = 1; position = { shape = 'disc', radius = 30, normal = [0, 0, 1] }; blend = 'add'; sprite = 'square'";
    for size in [
        "size = 1; color = [1, 1, 1, 0.04]",
        "size = 1; size_unit = 'world'; color = [1, 1, 1, 0.04]",
    ] {
        let scene = flat(emitter(&format!("{keys}; {size}")).keep_light(true));
        let mut simulation = gpu.start(&scene.with_particles(100_000).unwrap(), Mode::Compute);
        seek(&mut simulation, 0.0);
        assert_near(light(&draw(&gpu, &simulation, Renderer::Auto)), 160.0, 3.0);
    }
}
