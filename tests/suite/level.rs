//! Many effects in a level: their bounds, leaving out those out of view, and giving memory back.

use motes::glam::{Quat, Vec3};
use motes::{Burst, Canvas, Mode, Scene, Spawn, Transform};
use proptest::prelude::*;

use crate::random_scenes::{FILES, cases, valid_source};
use crate::support::*;

const PUFF: &str = "name = 'e'; rate = 50; life = 1; velocity = { min = [-1, -1, 0], max = [1, 1, 0] }; size = 0.2; size_unit = 'world'";

#[test]
fn instances_out_of_view_are_not_drawn_and_the_picture_is_the_same() {
    let (gpu, scene) = (Gpu::new(), emitter(&format!("{PUFF}; [camera]; eye = [0, 0, 9]")));
    let picture = |places: &[Vec3], mode| {
        let mut simulation = gpu.empty(&scene, mode);
        for &place in places {
            simulation.spawn(Spawn::at(place).seed(1)).unwrap();
        }
        seek(&mut simulation, 1.0);
        let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
        let picture = canvas.picture(&simulation).unwrap();
        (picture, canvas.view().drawn())
    };
    for mode in MODES {
        let seen = [Vec3::ZERO, 4.0 * Vec3::X];
        let (alone, crowd) = (
            picture(&seen, mode),
            picture(&[30.0 * Vec3::Y, seen[0], 12.0 * Vec3::Z, seen[1]], mode),
        );
        assert!(
            alone == crowd && alone.1.quads + alone.1.splat >= 100,
            "{:?} {:?}",
            alone.1,
            crowd.1
        );
    }
}

#[test]
fn bounds_hold_what_an_instance_has_left_behind_and_close_in_again() {
    let mut simulation = Gpu::new().start(&emitter(PUFF), Mode::Compute);
    for frame in 0..200 {
        let mut first = simulation.first().unwrap();
        first.move_to(Vec3::X * frame.min(50) as f32).unwrap();
        if frame == 20 {
            first.fire("e", Burst::of(9).at(40.0 * Vec3::Z)).unwrap();
        }
        advance(&mut simulation, 0.04);
        let bounds = simulation.first().unwrap().bounds().unwrap();
        assert!(
            simulation.particles().unwrap().iter().all(|own| bounds.contains(own.position)),
            "{frame}"
        );
    }
    let bounds = simulation.first().unwrap().bounds().unwrap();
    assert!(bounds.half_size.max_element() < 3.0, "{bounds:?}");
}

proptest! {
    #![proptest_config(cases(5))]

    #[test]
    fn the_bounds_of_any_scene_hold_its_particles(source in valid_source(0.0, 2)) {
        let mut scene = Scene::from_memory(&source, FILES).unwrap();
        scene.bounds = None;
        let (gpu, scene) = (Gpu::new(), scene.with_particles(200).unwrap_or(scene));
        let bytes = motes::Simulation::bytes_needed(&gpu.device, &scene, Default::default());
        prop_assume!(scene.peak().alive > 0 && bytes.unwrap() < 5_000_000 && scene.tick_rate < 200);
        let mut simulation = gpu.empty(&scene, Mode::Compute);
        simulation.spawn(Spawn::at(Transform::new(Vec3::splat(7.0), Quat::from_rotation_x(1.0)))).unwrap();
        simulation.first().unwrap().set_scale(1.5).unwrap();
        for later in [0.0, 0.71] {
            let particles = particles_at(&mut simulation, scene.peak().picture_time.seconds() + later);
            if let Some(bounds) = simulation.first().unwrap().bounds() {
                let outside = particles.iter().find(|own| !bounds.contains(own.position));
                prop_assert!(outside.is_none(), "{outside:?} {bounds:?}\n{source}");
            }
        }
    }
}

#[test]
fn pools_give_memory_back_and_the_survivors_do_not_notice() {
    let (gpu, scene) =
        (Gpu::new(), emitter(&format!("{PUFF}; [[emitter]]; parent = 'e'; count = 2; life = 0.5")));
    let (mut alone, mut crowd) =
        (gpu.empty(&scene, Mode::Compute), gpu.empty(&scene, Mode::Compute));
    let others = Vec::from_iter((0..500).map(|_| crowd.spawn(Spawn::default()).unwrap()));
    let [_, survivor] =
        [&mut alone, &mut crowd].map(|own| own.spawn(Spawn::default().seed(3)).unwrap());
    crowd.instance(others[0]).unwrap().fire("e", Burst::of(20_000)).unwrap();
    play(&mut crowd, 10, 1.2);
    let most = crowd.counts().bytes;
    others.into_iter().for_each(|id| crowd.instance(id).unwrap().remove());
    play(&mut crowd, 10, 3.0);
    assert!(crowd.counts().bytes < most / 20, "{} of {most}", crowd.counts().bytes);

    let mut expected = particles_at(&mut alone, 3.0);
    expected.iter_mut().for_each(|own| own.instance = survivor);
    assert_same(&crowd.particles().unwrap(), &expected);
    assert_clean(&crowd);
}
