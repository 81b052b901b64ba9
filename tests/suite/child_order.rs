//! Children are painted by instance, birth instant and id, though their ids follow their parents.

use motes::glam::{Vec3, Vec4};
use motes::scene::Projection;
use motes::{Canvas, Mode, Particle, Picture, Sample, Scene, Spawn};

use crate::support::*;

const SIDE: u32 = 64;
const PANE: &str = "size = 1; sprite = 'square'";
const ANY_COLOR: &str = "color = { min = [0, 0, 0, 0.5], max = [1, 1, 1, 0.5] }";
const UNSEEN: &str = "color = [1, 1, 1, 0]";

/// A world unit is a pixel.
fn flat(mut scene: Scene) -> Scene {
    (scene.camera.projection, scene.camera.height) = (Projection::Orthographic, SIDE as f32);
    scene
}

fn center_of(pixel: u32) -> Vec3 {
    Vec3::new((pixel % SIDE) as f32 - 31.5, 31.5 - (pixel / SIDE) as f32, 0.0)
}

/// Compares with `layers`, each a pixel and a colour, painted in that order.
#[track_caller]
fn assert_painted(picture: &Picture, layers: impl IntoIterator<Item = (u32, Vec4)>) {
    let mut expected = vec![Vec3::ZERO; (SIDE * SIDE) as usize];
    for (pixel, color) in layers {
        expected[pixel as usize] = expected[pixel as usize].lerp(color.truncate(), color.w);
    }
    assert!(expected.iter().any(|color| color.max_element() > 0.25));
    for (found, expected) in picture.rgba.chunks(4).zip(expected) {
        // Each blend into 8 bits errs by up to 1.25, and halves the errors before it.
        (0..3).for_each(|at| assert_near(found[at].into(), 255.0 * expected[at], 2.5));
    }
}

fn in_paint_order(mut particles: Vec<Sample>) -> impl Iterator<Item = (u32, Vec4)> {
    particles.sort_by(|a, b| {
        (a.emitter, a.instance).cmp(&(b.emitter, b.instance)).then(b.age.total_cmp(&a.age))
    });
    particles.into_iter().map(|particle| {
        let place = particle.position;
        ((place.x + 32.0) as u32 + SIDE * (32.0 - place.y) as u32, particle.color)
    })
}

#[test]
fn a_nanosecond_decides_at_any_age_and_across_chunks() {
    let gpu = Gpu::with_limits(wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 18,
        ..Default::default()
    });
    // Instants that are equal, a nanosecond apart, or alike in their low 32 bits.
    let row = |id: u32| {
        let hash = u64::from(id.wrapping_mul(2_654_435_761).rotate_left(13).wrapping_mul(40_503));
        let life = 500_000_000 + (hash >> 30) + (((hash >> 20) % 3) << 32);
        (id % (SIDE * SIDE), life, (hash >> 12) % 4)
    };
    let mut rows: Vec<_> = (0..4 * SIDE * SIDE).map(row).collect();
    let line = |&(pixel, life, red): &(u32, u64, u64)| {
        let Vec3 { x, y, .. } = center_of(pixel);
        format!("{x},{y},0,{life}e-9,{}\n", red as f32 / 3.0)
    };
    let csv = format!("x,y,z,life,r\n{}", rows.iter().map(line).collect::<String>());
    rows.sort_by_key(|&(_, life, _)| life);
    for order in ["birth", "depth"] {
        let keys = format!(
            "name = 'a'; [[emitter]]; parent = 'a'; count = 1; life = 20; {PANE}; \
             color = [1, 1, 1, 0.5]; inherit_color = true; order = '{order}'"
        );
        let mut simulation = gpu.start(&flat(points(&csv, &keys).tick_rate(2)), Mode::Compute);
        seek(&mut simulation, 15.0);
        let color = |red| Vec4::new(red as f32 / 3.0, 1.0, 1.0, 0.5);
        let layers = rows.iter().map(|&(pixel, _, red)| (pixel, color(red)));
        assert_painted(&gpu.picture(&simulation, [SIDE; 2]), layers);
    }
}

#[test]
fn every_cause_of_disorder_is_sorted_within_its_instance() {
    let gpu = Gpu::new();
    let falling = "life = 1; velocity = { min = [0, 0, -9], max = [0, 0, -1] }";
    let wall =
        "[[collider]]; kind = 'plane'; center = [0, 0, -0.5]; normal = [0, 0, 1]; only = ['a']";
    let mut canvas = Canvas::new(&gpu.device, [SIDE; 2]).unwrap();
    for (parent, child, instances) in [
        ("life = { min = 0.1, max = 1 }", "count = 1".into(), 300),
        ("life = 1", "rate = 2".into(), 1),
        (falling, format!("count = 1; on = 'collision'; {wall}"), 9),
        (falling, format!("count = 1; {wall}; kill = true"), 9),
    ] {
        let scene = emitter(&format!(
            "name = 'a'; count = 3; {UNSEEN}; {parent}; \
             [[emitter]]; parent = 'a'; life = 2; {PANE}; {ANY_COLOR}; {child}"
        ));
        let mut simulation = gpu.empty(&flat(scene), Mode::Compute);
        for instance in 0..instances {
            simulation.spawn(Spawn::at(center_of(instance % 7 * instance % 150))).unwrap();
        }
        let particles = particles_at(&mut simulation, 1.5);
        assert_painted(&canvas.picture(&simulation).unwrap(), in_paint_order(particles));
    }
}

#[test]
fn a_hosts_own_lives_put_children_out_of_order() {
    let gpu = Gpu::new();
    let scene = emitter(&format!(
        "name = 'a'; rate = 0; life = 1; \
         [[emitter]]; parent = 'a'; count = 1; life = 2; {PANE}; inherit_color = true"
    ));
    let mut simulation = gpu.start(&flat(scene), Mode::Compute);
    let [red, blue] = [Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(0.0, 0.0, 1.0, 1.0)];
    let parents = [(red, 0.8), (blue, 0.4)]
        .map(|(color, life)| Particle::at(center_of(0)).color(color).life(life));
    simulation.first().unwrap().add_particles("a", &parents).unwrap();
    seek(&mut simulation, 1.5);
    assert_painted(&gpu.picture(&simulation, [SIDE; 2]), [(0, blue), (0, red)]);
}

#[test]
fn equal_depths_keep_the_paint_order_among_other_emitters() {
    let gpu = Gpu::new();
    let sorted = format!("life = 2; {PANE}; {ANY_COLOR}; order = 'depth'");
    let [lone, children] =
        ["", "parent = 'a'; "].map(|parent| format!("[[emitter]]; {parent}count = 1; {sorted}"));
    let scene = emitter(&format!(
        "name = 'a'; count = 2; life = {{ min = 0.1, max = 1 }}; {UNSEEN}; \
         {lone}; {children}; {children}; {lone}; {children}; \
         [[emitter]]; parent = 'a'; count = 1; life = 2; {PANE}; color = [1, 1, 1, 0.5]; order = 'depth'; position = [0, 0, -1]"
    ));
    let mut simulation = gpu.empty(&flat(scene), Mode::Compute);
    for pixel in 0..40 {
        simulation.spawn(Spawn::at(center_of(pixel / 2))).unwrap();
    }
    let (near, far) =
        particles_at(&mut simulation, 1.5).into_iter().partition(|particle| particle.emitter < 6);
    let layers = in_paint_order(far).chain(in_paint_order(near));
    assert_painted(&gpu.picture(&simulation, [SIDE; 2]), layers);
}
