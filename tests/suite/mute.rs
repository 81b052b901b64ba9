//! Muted emitters, fields and colliders.

use motes::glam::Vec3;
use motes::verify::Settings;
use motes::{Burst, InstanceId, Mode, Sample, Scene};

use crate::support::*;

const FAMILY: &str = "
[[emitter]]
name = 'shells'
rate = 10
life = 0.5
order = 'depth'
velocity = { min = [-1, 0, 0], max = [1, 1, 0] }
[[emitter]]
parent = 'shells'
count = 3
life = 1
velocity = { min = [-1, -1, 0], max = [1, 1, 0] }
[[emitter]]
rate = 100
life = 1
order = 'depth'
position = { min = [-1, -1, 0], max = [1, 1, 0] }
";

fn family(muted: &[usize]) -> Scene {
    let mut scene = Scene::parse(FAMILY).unwrap();
    muted.iter().for_each(|&index| scene.emitters[index].mute = true);
    scene
}

#[test]
fn a_muted_emitter_takes_only_its_own_particles_away() {
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&family(&[]), Mode::Compute);
    let run = |simulation: &mut motes::Simulation| {
        seek(simulation, 1.0);
        simulation.first().unwrap().fire("shells", Burst::of(4)).unwrap();
        particles_at(simulation, 1.7)
    };
    let all = run(&mut simulation);
    for muted in [0, 1, 2] {
        simulation.restart(&family(&[muted]), Default::default()).unwrap();
        let others = all.iter().filter(|particle| particle.emitter as usize != muted);
        let expected: Vec<Sample> = others.copied().collect();
        assert!(expected.len() < all.len());
        assert_same(&run(&mut simulation), &expected);
        assert_clean(&simulation);
    }
}

#[test]
fn it_is_drawn_sized_and_verified_as_if_it_were_not_there() {
    let (gpu, muted) = (Gpu::new(), family(&[0, 1]));
    let bytes = motes::Simulation::bytes_needed(&gpu.device, &muted, Default::default());
    // A second's births and those of nine ticks, at 40 bytes.
    assert_eq!(bytes.unwrap(), 115 * 40);
    assert!(muted.has_closed_form());
    let report = gpu.verify(&muted, Settings::default());
    assert!(report.passed() && report.without_closed_form.is_empty(), "{report:?}");

    let mut barren = family(&[]);
    barren.emitters[0].stop = Some(0.0);
    let [found, expected] =
        [muted, barren].map(|scene| gpu.picture_at(&scene, Mode::Compute, 1.0, [64, 64]));
    assert!(found == expected && found.rgba.chunks(4).any(|pixel| pixel[0] > 0));
}

#[test]
fn only_the_others_count_toward_the_peak() {
    // 5 shells, 30 of their children and 100 of the last.
    let peaks = [&[0][..], &[1], &[2], &[0, 1, 2]].map(|muted| family(muted).peak().alive);
    assert_eq!(peaks, [130, 105, 35, 0]);
    assert_eq!(family(&[0, 2]).with_particles(3000).unwrap().peak().alive, 3000);
    assert!(family(&[0, 1, 2]).with_particles(3000).is_err());
}

#[test]
fn a_scene_with_everything_muted_is_empty_and_finished() {
    let (gpu, scene) = (Gpu::new(), family(&[0, 1, 2]));
    assert!(gpu.verify(&scene, Settings::default()).failures()[0].contains("nothing was compared"));
    in_both_modes(&scene, |simulation| {
        let mut first = simulation.first().unwrap();
        first.fire("shells", Burst::of(9)).unwrap();
        first.set_rate("shells", 1e6).unwrap();
        assert!(particles_at(simulation, 0.3).is_empty());
        assert_eq!(simulation.counts(), Default::default());
        assert!(simulation.is_finished(InstanceId::FIRST));
    });
}

#[test]
fn muted_fields_and_colliders_do_not_act_and_keep_their_names() {
    let world = "count = 1; life = 9; velocity = [0, -1, 0]
        [[field]]; name = 'sun'; kind = 'attractor'; center = [1, 0, 0]; mute = true
        [[collider]]; name = 'floor'; kind = 'plane'; center = [0, -1, 0]; mute = true";
    in_both_modes(&emitter(world), |simulation| {
        simulation.move_field("sun", Vec3::Z).unwrap();
        simulation.move_collider("floor", Vec3::NEG_Y).unwrap();
        assert_at(lone(simulation, 2.0).position, -2.0 * Vec3::Y);
    });
    // Beside one that acts: 1 away from its centre, for two seconds.
    let pushed = emitter(&format!("{world}\n[[field]]; kind = 'radial'; center = [0, 9, 0]"));
    let mut simulation = Gpu::new().start(&pushed, Mode::Compute);
    assert_at(lone(&mut simulation, 2.0).position, -4.0 * Vec3::Y);
}
