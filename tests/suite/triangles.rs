//! Colliders of triangles, colliders that move, and hundreds of colliders and fields.

use motes::glam::{Quat, Vec3};
use motes::scene::{Collider, ColliderKind, Field, FieldKind, Heights, Mesh};
use motes::verify::Settings;
use motes::{Mode, Scene, Transform};

use crate::support::*;

fn of_mesh(mesh: Mesh) -> Collider {
    Collider::new(ColliderKind::mesh(mesh, Vec3::ONE, Vec3::ZERO))
}

/// Over x and z from -4 to 4.
fn terrain(cells: u32, height: impl Fn(f32, f32) -> f32) -> Mesh {
    let vertex = |column: u32, row: u32| {
        let [x, z] = [column, row].map(|own| 8.0 * own as f32 / cells as f32 - 4.0);
        Vec3::new(x, height(x, z), z)
    };
    let corners = (0..cells * cells).map(|cell| (cell % cells, cell / cells));
    Mesh::new(corners.flat_map(|(x, z)| {
        [vertex(x, z + 1), vertex(x + 1, z)]
            .map(|aside| [vertex(x, z), aside, vertex(x + 1, z + 1)])
    }))
    .unwrap()
}

fn with(keys: &str, collider: Collider) -> Scene {
    emitter(keys).colliders([collider])
}

#[test]
fn a_flat_mesh_or_height_field_bounces_and_slides_as_a_plane_does_from_either_side() {
    let gpu = Gpu::new();
    let ramp =
        Heights::new([41, 41], (0..41 * 41).map(|index| (index % 41) as u16 * 1638).collect())
            .unwrap();
    let ramp =
        ColliderKind::heightfield(ramp, Vec3::new(8.0, 2.0 * 65535.0 / 65520.0, 8.0), Vec3::ZERO);
    for (side, radius) in [(1.0, 0.0), (-1.0, 0.05)] {
        let keys = format!(
            "count = 300; life = 9; position = [0, {side}, 0]; velocity = {{ min = [-0.5, -1, -0.8], max = [0.9, 1, 0.8] }}; \
            force = [0, {}, 0]; collision_radius = {radius}",
            -9.0 * side
        );
        let plane = Collider::new(ColliderKind::plane(Vec3::new(-0.25, 1.0, 0.0) * side));
        let run = |collider: Collider| {
            particles_at(
                &mut gpu
                    .start(&with(&keys, collider.restitution(0.4).friction(0.1)), Mode::Compute),
                1.6,
            )
        };
        let expected = run(plane);
        for collider in
            [of_mesh(terrain(40, |x, _| 0.25 * x)), Collider::new(ramp.clone()).center(Vec3::NEG_Y)]
        {
            let errors = run(collider)
                .into_iter()
                .zip(&expected)
                .map(|(found, expected)| found.position.distance(expected.position));
            let mut errors: Vec<f32> = errors.collect();
            errors.sort_by(f32::total_cmp);
            // The skin is 2.3e-5 thick, and may decide whether the last hop is one.
            assert!(errors[290] < 2e-4 && errors[299] < 0.02, "{:?}", &errors[280..]);
        }
    }
}

#[test]
fn nothing_leaks_from_a_closed_mesh_or_through_rough_ground_at_any_speed() {
    let gpu = Gpu::new();
    let spray = "count = 1500; life = 9; velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; force = [0, -9, 0]; drag = 0.1";
    for (speed, restitution) in [(3.0, 0.0), (3000.0, 1.0)] {
        // Some are aimed at the very corners.
        let aimed = format!("[[emitter]]; count = 9; life = 9; velocity = [0, -{speed}, 0]");
        let scene = with(
            &format!("{spray}; speed = {speed}; {aimed}"),
            of_mesh(Mesh::sphere()).restitution(restitution),
        );
        let particles = particles_at(&mut gpu.start(&scene, Mode::Compute), 2.0);
        assert!(particles.len() == 1509 && particles.iter().all(|own| own.position.length() < 0.5));
    }
    let spikes = |x: f32, z: f32| {
        if x.abs().max(z.abs()) > 3.9 {
            99.0
        } else {
            ((91.0 * x + 57.0 * z).sin() * 1e3).fract().abs()
        }
    };
    let scene = with(
        &format!("{spray}; position = [0, 3, 0]; speed = 9"),
        of_mesh(terrain(60, spikes)).restitution(0.2),
    );
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let sought = particles_at(&mut simulation, 4.0);
    assert!(sought.iter().all(|own| own.position.y > 0.0));
    let resting = sought.iter().filter(|own| own.velocity.length() < 0.5).count();
    assert!(resting > 1000, "{resting}");

    let mut played = gpu.start(&scene, Mode::Compute);
    play(&mut played, 37, 4.0);
    assert_same(&played.particles().unwrap(), &sought);
}

#[test]
fn a_particle_from_far_away_meets_a_sheet_and_one_beside_it_does_not() {
    let scene = with(
        "count = 400; life = 9; position = { min = [-8, 5e4, -1], max = [8, 5e4, 1] }; velocity = [0, -1e5, 0]",
        of_mesh(terrain(3, |_, _| 0.0)),
    );
    // So far from where it was born, the skin is 0.2 thick.
    for particle in particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 1.0) {
        let start = particle.position - 0.5 * particle.velocity;
        if (4.0..4.3).contains(&start.x.abs()) {
            continue;
        }
        assert_eq!(particle.velocity.y, if particle.position.x.abs() < 4.0 { 5e4 } else { -1e5 });
    }
}

#[test]
fn turned_and_scaled_triangles_verify_with_their_children() {
    let keys = "name = 'a'; rate = 200; life = 1.5; position = { min = [-1, 2, -1], max = [1, 2, 1] }; force = [0, -9, 0]; collision_radius = 0.02; \
        [[emitter]]; parent = 'a'; on = 'collision'; count = 1; life = 0.3; inherit_normal = true; velocity = [0.3, 1, 0]";
    let hills = Heights::new(
        [9, 7],
        (0..63_u32).map(|index| (index * index * 97 % 30000) as u16).collect(),
    )
    .unwrap();
    let mut scene = emitter(keys).colliders([
        Collider::new(ColliderKind::heightfield(
            hills,
            Vec3::new(6.0, 1.0, 5.0),
            Vec3::new(5.0, 30.0, 0.0),
        ))
        .center(Vec3::NEG_Y),
        Collider::new(ColliderKind::mesh(
            Mesh::sphere(),
            Vec3::new(1.0, 0.5, 2.0),
            Vec3::new(10.0, 20.0, 30.0),
        )),
        of_mesh(Mesh::cube()).center(Vec3::X),
    ]);
    scene.colliders.iter_mut().for_each(|own| own.only = Some(vec!["a".into()]));
    let report = Gpu::new().verify(&scene, Settings::default().instants(3.try_into().unwrap()));
    assert!(report.passed() && report.tracking.iter().all(|own| own.compared > 200), "{report:?}");
}

#[test]
fn a_collider_that_is_moved_steadily_lends_its_speed_and_a_jump_lends_none() {
    let gpu = Gpu::new();
    let keys = "count = 50; life = 9; position = { min = [-1, 0.5, -1], max = [1, 1, 1] }";
    for collider in [Collider::new(ColliderKind::plane(Vec3::Y)), of_mesh(terrain(5, |_, _| 0.0))] {
        let mut simulation = gpu.start(&with(keys, collider.name("bat")), Mode::Compute);
        advance(&mut simulation, 0.1);
        for frame in 1..=45 {
            simulation.move_collider("bat", Vec3::Y * 2.0 * frame as f32 / 45.0).unwrap();
            advance(&mut simulation, 1.0 / 45.0);
        }
        // A wall at 2 with a restitution of 0.5 gives 3.
        simulation
            .particles()
            .unwrap()
            .iter()
            .for_each(|own| assert_near(own.velocity.y, 3.0, 1e-3));
    }
    let mut simulation = gpu
        .start(&with(keys, Collider::new(ColliderKind::plane(Vec3::Y)).name("bat")), Mode::Compute);
    advance(&mut simulation, 0.1);
    simulation.move_collider("bat", Vec3::Y * 2.0).unwrap();
    advance(&mut simulation, 0.1);
    simulation.teleport_collider("bat", Vec3::Y * 3.0).unwrap();
    particles_at(&mut simulation, 0.5)
        .iter()
        .for_each(|own| assert_eq!((own.position.y, own.velocity), (3.0, Vec3::ZERO)));
}

#[test]
fn a_turning_drum_carries_its_load_and_spills_none() {
    let keys =
        "count = 500; life = 9; position = { shape = 'sphere', radius = 0.3 }; force = [0, -9, 0]";
    let mut simulation = Gpu::new().start(
        &with(keys, of_mesh(Mesh::cube()).name("drum").friction(0.5).restitution(0.1)),
        Mode::Compute,
    );
    let mut place = Transform::default();
    for frame in 0..150 {
        let time = frame as f32 / 50.0;
        place = Transform::new(Vec3::X * time, Quat::from_rotation_z(3.0 * time));
        simulation.move_collider("drum", place).unwrap();
        advance(&mut simulation, 0.02);
    }
    for particle in simulation.particles().unwrap() {
        let inside = place.rotation.inverse() * (particle.position - place.position);
        assert!(inside.abs().max_element() < 0.5, "{inside}");
    }
}

#[test]
fn hundreds_of_fields_and_colliders_all_act() {
    let mut scene = emitter("count = 1; life = 9; velocity = [1, 0, 0]");
    scene.fields = vec![Field::new(FieldKind::wind(Vec3::ZERO), 1.0 / 256.0); 256];
    assert_near(
        lone(&mut Gpu::new().start(&scene, Mode::Compute), 1.0).velocity.x,
        (-1.0_f32).exp(),
        1e-5,
    );

    let mut scene = emitter(
        "rate = 300; life = 1.5; position = { min = [-4, 1, -4], max = [4, 1, 4] }; force = [0, -5, 0]",
    );
    let kinds = [
        ColliderKind::sphere(0.2),
        ColliderKind::cuboid(Vec3::splat(0.15), Vec3::X * 20.0),
        ColliderKind::mesh(Mesh::cube(), Vec3::splat(0.3), Vec3::ZERO),
    ];
    let peg = |index: usize| {
        Collider::new(kinds[index % 3].clone()).center(
            Vec3::new((index % 16) as f32, 0.0, (index / 16) as f32) / 2.0
                - Vec3::new(3.75, 0.0, 3.75),
        )
    };
    scene.colliders = (0..256).map(peg).collect();
    let report = Gpu::new().verify(&scene, Settings::default().instants(2.try_into().unwrap()));
    assert!(report.passed() && report.tracking[0].compared > 200, "{report:?}");
    scene.colliders.push(peg(0));
    assert!(scene.validate().is_err());
}
