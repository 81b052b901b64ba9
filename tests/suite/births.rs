//! Shapes, cones, holds and loops.

use motes::glam::{Vec3, Vec3Swizzles, Vec4};
use motes::scene::{Emitter, Font, Mesh, Pixels, Points, Shape, Sprite, Target};
use motes::verify::Settings;
use motes::{Mode, Sample, Scene};

use crate::support::*;

const MANY: &str = "count = 100000; life = 1";

fn born(scene: &Scene) -> Vec<Sample> {
    particles_at(&mut Gpu::new().start(scene, Mode::ClosedForm), 0.0)
}

/// Asserts a share of 100,000 to half a percent, which is three sigma or more.
#[track_caller]
fn assert_share(particles: &[Sample], holds: impl Fn(Vec3) -> bool, expected: f32) {
    let found = particles.iter().filter(|particle| holds(particle.position)).count();
    assert_near(
        found as f32 / particles.len() as f32,
        expected,
        if expected == 1.0 { 0.0 } else { 0.005 },
    );
}

fn logo() -> Pixels {
    let rgba = [
        [255, 0, 0, 255],
        [9, 9, 9, 127],
        [0, 0, 0, 0],
        [0, 0, 0, 0],
        [0, 255, 0, 255],
        [0, 0, 255, 204],
    ];
    Pixels::new(&Sprite::from_rgba([3, 2], rgba.concat()).unwrap()).unwrap()
}

fn two_triangles() -> Mesh {
    Mesh::new([
        [Vec3::ZERO, Vec3::X, Vec3::Y],
        [Vec3::Z, Vec3::Z + Vec3::Y, Vec3::Z + 3.0 * Vec3::X],
        [Vec3::ONE; 3],
    ])
    .unwrap()
}

#[test]
fn shapes_are_uniform_in_their_volume_or_on_their_boundary() {
    let shape = |keys: &str| born(&emitter(&format!("{MANY}; position = {{ shape = {keys} }}")));
    let near = |a: f32, b: f32| (a - b).abs() < 1e-5;

    let ball = shape("'sphere', radius = 2, center = [0, 5, 0]");
    assert_share(&ball, |at| at.distance(Vec3::Y * 5.0) < 1.0, 0.125);
    assert_share(&ball, |at| at.distance(Vec3::Y * 5.0) < 2.00001, 1.0);
    let shell = shape("'sphere', radius = 2, hollow = true");
    assert_share(&shell, |at| near(at.length(), 2.0), 1.0);
    (0..3).for_each(|axis| assert_share(&shell, |at| at[axis] > 1.0, 0.25));

    let disc = shape("'disc', radius = 2");
    assert_share(&disc, |at| at.y == 0.0 && at.length() < 1.0, 0.25);
    assert_share(
        &shape("'disc', radius = 2, normal = [3, 0, 0], hollow = true"),
        |at| near(at.x, 0.0) && near(at.length(), 2.0),
        1.0,
    );

    assert_share(
        &shape("'box', half_size = [1, 2, 3]"),
        |at| at.x > 0.0 && at.z.abs() < 1.0,
        1.0 / 6.0,
    );
    let walls = shape("'box', half_size = [1, 2, 3], hollow = true");
    for (axis, area) in [6.0, 3.0, 2.0].into_iter().enumerate() {
        assert_share(&walls, |at| at[axis] == (axis + 1) as f32, area / 22.0);
    }

    let cone = shape("'cone', radius = 3, height = 4");
    assert_share(&cone, |at| at.y > 2.0, 0.125);
    assert_share(&cone, |at| at.xz().length() < 0.375 * (4.0 - at.y), 0.25);
    let hat = shape("'cone', radius = 3, height = 4, hollow = true");
    assert_share(&hat, |at| at.y == 0.0, 3.0 / 8.0);
    assert_share(&hat, |at| at.y > 2.0 && near(at.xz().length(), 0.75 * (4.0 - at.y)), 5.0 / 32.0);

    let line = shape("'line', from = [1, 1, 0], to = [5, 5, 0]");
    assert_share(&line, |at| near(at.x, at.y) && (1.0..2.0).contains(&at.x), 0.25);
}

#[test]
fn a_mesh_is_covered_by_area_and_its_faces_point_outward() {
    let shape = Shape::mesh(two_triangles(), 2.0);
    let particles = born(&Scene::new([Emitter::burst("", 100_000).shape(shape).outward(3.0)]));
    assert_share(&particles, |at| at.z == 0.0 && at.x + at.y <= 2.0, 0.25);
    assert_share(&particles, |at| at.z == 2.0 && at.x > 3.0, 0.75 * 0.25);
    particles.iter().for_each(|particle| {
        assert_at(particle.velocity, Vec3::Z * (3.0 - 3.0 * particle.position.z))
    });
}

#[test]
fn a_rotation_turns_a_shapes_places_and_its_way_out() {
    // A quarter turn about x and then one about y.
    let (degrees, turned) = (Vec3::new(90.0, 90.0, 0.0), |at: Vec3| Vec3::new(at.y, -at.z, -at.x));
    let points = Points::from_bytes(b"x,y,z\n1,2,3\n-1,0,2").unwrap();
    for shape in [
        Shape::cuboid(Vec3::new(1.0, 2.0, 3.0)),
        Shape::cuboid(Vec3::new(1.0, 0.0, 3.0)).hollow(true),
        Shape::mesh(two_triangles(), 2.0),
        Shape::image(logo(), 6.0),
        Shape::text("F".into(), Font::sans(), 2.0),
        Shape::points(points, 0.5),
    ] {
        let of = |shape: Shape| {
            let sent = Emitter::burst("", 50).shape(shape.clone()).position(Vec3::X).outward(2.0);
            Scene::new([sent, Emitter::burst("flown", 50).target(Target::new(shape, 0.0))])
        };
        let [plain, scene] = [of(shape.clone()), of(shape.rotation(degrees))];
        for (plain, own) in born(&plain).iter().zip(born(&scene)) {
            let center = if own.emitter == 0 { Vec3::X } else { Vec3::ZERO };
            assert_at(own.position - center, turned(plain.position - center));
            assert_at(own.velocity, turned(plain.velocity));
        }
        let report = Gpu::new().verify(&scene, Settings::default().instants(2.try_into().unwrap()));
        assert!(report.passed() && report.particles > 0, "{report:?}");
    }
}

#[test]
fn an_obj_file_gives_its_faces_or_the_line_at_fault() {
    let load = |obj: &str| {
        Scene::from_memory(
            "[[emitter]]\nlife = 1\nposition = { shape = 'mesh', file = 'm.obj' }",
            &[("m.obj", obj.as_bytes())],
        )
    };
    let square = load("# é\r\no quad\r\nv 0 0 0\r\nv 1 0 0 1\r\nv 1 1 0\r\nvn 0 0 1\r\nv 0 1 0\r\nf 1/1/1 2//1 -2 -1 # all\r\n").unwrap();
    let mesh = Mesh::new([
        [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y],
        [Vec3::ZERO, Vec3::X + Vec3::Y, Vec3::Y],
    ])
    .unwrap();
    assert_eq!(square.emitters[0].shape, Some(Shape::mesh(mesh, 1.0)));
    for (obj, start) in [
        ("v 0 0 0\nv 1 x 0", "m.obj:2:"),
        ("v 0 0 0\n\nf 1 2 3", "m.obj:3:"),
        ("v 0 nan 0", "m.obj:1:"),
        ("v 0 0 0", "m.obj: the mesh"),
    ] {
        let error = load(obj).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn an_image_gives_its_opaque_pixels_their_colours() {
    let from = |count, each| {
        born(&Scene::new([Emitter::burst("", count).shape(Shape::image(logo(), 6.0).each(each))]))
    };
    let expected = [
        (Vec3::new(-2.0, 1.0, 0.0), Vec4::new(1.0, 0.0, 0.0, 1.0)),
        (Vec3::new(0.0, -1.0, 0.0), Vec4::new(0.0, 1.0, 0.0, 1.0)),
        (Vec3::new(2.0, -1.0, 0.0), Vec4::new(0.0, 0.0, 1.0, 0.8)),
    ];
    let (in_turn, at_random) = (from(3, true), from(100_000, false));
    for (particle, (center, color)) in in_turn.iter().zip(expected) {
        assert!(
            particle.position == center && particle.color.abs_diff_eq(color, 1e-6),
            "{particle:?}"
        );
        let like: Vec<_> =
            at_random.iter().filter(|other| other.color == particle.color).copied().collect();
        assert_near(like.len() as f32, 33_333.0, 500.0);
        assert_share(&like, |at| (at - center).abs().max_element() <= 1.0, 1.0);
    }
}

#[test]
fn velocities_fill_a_cone_or_point_outward() {
    let cone = born(&emitter(&format!("{MANY}; velocity = [0, 3, 4]; spread = 60")));
    let ways: Vec<_> = cone
        .into_iter()
        .map(|mut particle| {
            particle.position = particle.velocity;
            particle
        })
        .collect();
    let cosine = |velocity: Vec3| velocity.dot(Vec3::new(0.0, 0.6, 0.8)) / 5.0;
    assert_share(
        &ways,
        |velocity| (velocity.length() - 5.0).abs() < 1e-5 && cosine(velocity) > 0.49999,
        1.0,
    );
    assert_share(&ways, |velocity| cosine(velocity) > 0.75 && velocity.x > 0.0, 0.25);

    let keys = "count = 99; life = 1; position = { shape = 'sphere', radius = 2, center = [7, 0, 0] }; outward = 3; velocity = [0, 1, 0]";
    for particle in born(&emitter(keys)) {
        assert_at(
            particle.velocity,
            Vec3::Y + 3.0 * (particle.position - Vec3::X * 7.0).normalize(),
        );
    }
}

#[test]
fn a_hold_sweeps_across_space() {
    let keys = "count = 200; life = 9; position = { min = [-1, 0, 0], max = [3, 0, 0] }; hold = 0.25; hold_sweep = [0.5, 0, 0]; \
        velocity = [0, 1, 0]; force = [0, 2, 0]";
    let check = |simulation: &mut motes::Simulation| {
        for particle in particles_at(simulation, 1.009) {
            let moving = 1.009 - (0.25 + 0.5 * particle.position.x).max(0.0);
            assert_near(particle.position.y, moving.max(0.0) + moving.max(0.0).powi(2), 1e-5);
            assert_near(
                particle.velocity.y,
                if moving > 0.0 { 1.0 + 2.0 * moving } else { 0.0 },
                1e-5,
            );
        }
    };
    in_both_modes(&emitter(keys), check);
    check(&mut Gpu::new().start(
        &emitter(&format!("{keys}; [[field]]; kind = 'radial'; strength = 0")),
        Mode::Compute,
    ));
}

#[test]
fn every_way_of_birth_and_every_curve_verifies() {
    let looks = "color = { gradient = [{ time = 0, value = '#ff0000' }, { time = 0.3, value = '#00ff0080' }, { time = 1, value = '#0000ff' }] }; \
        color_over_life = [{ time = 0, value = { min = [0, 0, 0], max = [1, 1, 1] } }, { time = 1, value = [1, 1, 0.5, 0.5] }]; \
        opacity_over_life = [{ time = 0.2, value = 1, ease = 'in-out' }, { time = 0.9, value = { min = 0, max = 0.5 } }]; \
        size_over_life = [{ time = 0, value = { min = 1, max = 2 } }, { time = 1, value = { min = 0, max = 3 } }]; fade_in = 0.1";
    let motion = "life = 0.7; outward = { min = -1, max = 2 }; spread = 20; velocity = [0, 1, 0]; hold = { min = 0, max = 0.2 }; \
        hold_sweep = [0.1, 0, 0]; inherit_velocity = 0.5; force_from_velocity = -1; \
        path = [{ time = 0.1, value = [0, 0, 0], ease = 'in' }, { time = 0.8, value = [1, 0, 0] }, { time = 1.3, value = [0, 1, 0] }]";
    let mut scene = points("x,y,z,birth\n1,0,0,0.2\n0,1,0,1", &format!("{motion}; {looks}"));
    let shapes = [
        Shape::sphere(1.0),
        Shape::disc(1.0, Vec3::ONE),
        Shape::cuboid(Vec3::new(1.0, 0.5, 0.2)).hollow(true),
        Shape::cone(1.0, 2.0, Vec3::NEG_Z).hollow(true),
        Shape::line(Vec3::X, Vec3::Y),
        Shape::mesh(two_triangles(), 0.5),
        Shape::image(logo(), 1.0).each(true),
    ];
    scene.emitters.extend(emitter(&format!("rate = 300; {motion}; {looks}")).emitters);
    let plain = emitter("rate = 300; life = 0.7; outward = 1").emitters.remove(0);
    scene.emitters.extend(shapes.map(|shape| plain.clone().shape(shape)));
    let report = Gpu::new().verify(&scene, Settings::default().instants(4.try_into().unwrap()));
    assert!(report.passed() && report.particles > 1600, "{report:?}");
}

#[test]
fn a_loop_counts_its_births_from_one_life_before_time_zero() {
    let scene = emitter("rate = 100; life = 2; start = 0.005").loop_period(1.0);
    in_both_modes(&scene, |simulation| {
        seek(simulation, 0.5);
        assert_eq!((simulation.counts().born, simulation.counts().dropped), (250, 0));
    });
    let family = emitter(
        "name = 'a'; rate = 100; life = 1; start = 0.005; [[emitter]]; parent = 'a'; count = 3; life = 1",
    );
    let mut simulation = Gpu::new().start(&family.loop_period(1.0), Mode::Compute);
    seek(&mut simulation, 0.5);
    // Parents and children since -1 s, and those of the two parents in a tick before, whose slots may still be held.
    let born = simulation.counts().born;
    assert!((4 * 150..=4 * 152).contains(&born), "{born}");
}

#[test]
fn a_loop_repeats_births_random_values_and_noise_from_its_start() {
    let keys = "name = 'a'; rate = 33.3; life = { min = 1, max = 3 }; velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; \
        path = [{ time = 0, value = [0, 0, 0] }, { time = 2, value = [1, 0, 0] }]; \
        [[emitter]]; parent = 'a'; count = 2; life = 0.5; spread = 180; velocity = [1, 0, 0]; \
        [[emitter]]; count = 5; start = 0.3; life = 3; offset = { min = [0, 0, 0], max = [1, 1, 1], per = 'burst' }; \
        [[field]]; kind = 'noise'; speed = 0.3; strength = [{ time = 0, value = 1 }, { time = 1, value = 3 }]; only = 'a'";
    let mut simulation = Gpu::new().start(&emitter(keys).loop_period(2.0), Mode::Compute);
    let mut at = |seconds| {
        let mut particles = particles_at(&mut simulation, seconds);
        particles.iter_mut().for_each(|particle| particle.id = 0);
        particles
    };
    let first = at(0.005);
    assert!(first.len() > 80 && at(1.005) != first);
    assert_same(&at(2.005), &first);
    assert_same(&at(2_592_000.005), &first);

    let plain = emitter(
        "every = 0.3; count = 7; life = 1; velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; \
        path = [{ time = 0, value = [0, 0, 0] }, { time = 0.5, value = [1, 0, 0] }]",
    );
    let report = Gpu::new().verify(&plain.loop_period(0.5), Settings::default());
    assert!(report.passed() && report.particles == 28, "{report:?}");

    // Children that outlast a turn must not change their parent's ids.
    let parent = "name = 'a'; every = 0.25; count = 1; life = 0.05";
    let [alone, with_children] =
        ["", "[[emitter]]; parent = 'a'; count = 1; life = 9"].map(|child| {
            particles_at(
                &mut Gpu::new()
                    .start(&emitter(&format!("{parent}; {child}")).loop_period(1.0), Mode::Compute),
                0.0,
            )[0]
        });
    assert_eq!(alone, with_children);
}
