//! What the host hears of its particles.

use std::time::Duration;

use motes::glam::{Quat, Vec3};
use motes::scene::EventKind::{Birth, Collision, Death};
use motes::{Burst, Mode, Options, ParticleEvent, Simulation, Spawn, Time, Transform};

use crate::support::*;

const ALL: &str = "report = ['birth', 'collision', 'death']";

/// Plays frames for so many `seconds`, the last one shortened.
fn heard(gpu: &Gpu, simulation: &mut Simulation, fps: f64, seconds: f64) -> Vec<ParticleEvent> {
    let (end, mut events) = (simulation.time() + Duration::from_secs_f64(seconds), Vec::new());
    let mut has_arrived = false;
    while simulation.time() < end || !has_arrived {
        let left = Duration::from_nanos((end.nanos() - simulation.time().nanos()) as u64);
        let mut encoder = gpu.encoder();
        has_arrived = simulation
            .advance(&mut encoder, left.min(Duration::from_secs_f64(1.0 / fps)))
            .unwrap()
            .arrived;
        gpu.submit(encoder);
        events.extend(simulation.events());
    }
    events
}

#[test]
fn each_event_has_its_exact_instant_place_velocity_and_normal() {
    let scene = emitter(&format!(
        "life = 1; [[emitter]]; count = 1; start = 0.123; life = 1.3; position = [0, 5, 0]; velocity = [1, 0, 0]; force = [0, -10, 0]; {ALL}; \
         [[collider]]; kind = 'plane'"
    ));
    let gpu = Gpu::new();
    let mut simulation = gpu.empty(&scene, Mode::Compute);
    let id = simulation.spawn(Spawn::at(Vec3::Z)).unwrap();
    let events = heard(&gpu, &mut simulation, 47.0, 2.0);
    let expected = [
        (Birth, 0.123, [0.0, 5.0, 1.0], [1.0, 0.0, 0.0], Vec3::ZERO),
        (Collision, 1.123, [1.0, 0.0, 1.0], [1.0, -10.0, 0.0], Vec3::Y),
        (Death, 1.423, [1.3, 1.5 - 0.45, 1.0], [1.0, 2.0, 0.0], Vec3::ZERO),
    ];
    assert_eq!(events.len(), 3, "{events:?}");
    for (event, (kind, time, position, velocity, normal)) in events.iter().zip(expected) {
        assert_eq!((event.kind, event.emitter, event.instance, event.id), (kind, 1, id, 0));
        assert_near(event.time.seconds() as f32, time, 2e-6);
        assert_at(event.position, position.into());
        assert_at(event.velocity, velocity.into());
        assert_at(event.normal, normal);
    }
    assert_eq!([0, 2].map(|nth| events[nth].time), [0.123, 1.423].map(Time::from_seconds));
}

#[test]
fn events_come_once_each_and_in_one_order_at_any_frame_rate() {
    let scene = emitter(&format!(
        "name = 'drops'; rate = 200; stop = 1; life = {{ min = 0.001, max = 1 }}; position = [0, 1, 0]; force = [0, -10, 0]; \
         velocity = {{ min = [-1, -1, -1], max = [1, 1, 1] }}; {ALL}; \
         [[emitter]]; parent = 'drops'; on = 'collision'; count = 2; life = 0.004; velocity = [0, 1, 0]; report = ['birth', 'death']; \
         [[emitter]]; rate = 100; stop = 1; life = 0.31; report = 'death'; \
         [[collider]]; kind = 'plane'; only = 'drops'"
    ));
    let gpu = Gpu::new();
    let [events, others @ ..] = [60.0, 0.3, 24.0, 333.0].map(|fps| {
        let mut simulation = gpu.start(&scene, Mode::Compute);
        simulation.spawn(Spawn::at(Vec3::X)).unwrap();
        let events = heard(&gpu, &mut simulation, fps, 2.1);
        assert_eq!(simulation.counts().lost_events, 0);
        events
    });
    others
        .iter()
        .for_each(|other| assert!(*other == events, "{} and {}", other.len(), events.len()));
    assert!(events.is_sorted_by_key(|own| (own.time, own.emitter, own.instance, own.id)));

    let names = |emitter, kind| {
        let own = events.iter().filter(|own| (own.emitter, own.kind) == (emitter, kind));
        let mut names = Vec::from_iter(own.map(|own| (own.instance, own.id)));
        names.sort();
        names
    };
    assert!(names(0, Birth).len() == 400 && names(0, Birth) == names(0, Death));
    assert_eq!(names(2, Death).len(), 200);
    let mut landed = names(0, Collision);
    landed.dedup();
    let children = Vec::from_iter(
        landed.iter().flat_map(|&(instance, id)| [(instance, 2 * id), (instance, 2 * id + 1)]),
    );
    assert!(landed.len() > 100 && children == names(1, Birth) && children == names(1, Death));
}

#[test]
fn a_kill_is_a_collision_and_a_death_and_a_one_shot_tells_all_before_it_goes() {
    let scene = emitter(&format!(
        "count = 1; life = 1; velocity = [4, 0, 0]; space = 'local'; {ALL}; [[collider]]; kind = 'sphere'; center = [3, 0, 0]; radius = 1; kill = true"
    ));
    let gpu = Gpu::new();
    let mut simulation = gpu.empty(&scene, Mode::Compute);
    let turned = Transform::new(Vec3::Z, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    simulation.spawn(Spawn::at(turned).one_shot()).unwrap();
    let events = heard(&gpu, &mut simulation, 0.2, 10.0);
    assert_eq!(Vec::from_iter(events.iter().map(|own| own.kind)), [Birth, Collision, Death]);
    for event in &events[1..] {
        assert_at(event.position, Vec3::new(0.0, 2.0, 1.0));
        assert_at(event.velocity, 4.0 * Vec3::Y);
        assert_at(event.normal, -Vec3::Y);
    }
    assert_eq!(simulation.instances().len(), 0);
}

#[test]
fn an_overflow_is_counted() {
    let (gpu, scene) = (Gpu::new(), emitter("name = 'e'; life = 9; report = 'birth'"));
    let options = Options::default().event_capacity(100);
    let mut simulation =
        Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
    simulation.first().unwrap().fire("e", Burst::of(250)).unwrap();
    assert_eq!(heard(&gpu, &mut simulation, 60.0, 0.1).len(), 100);
    assert_eq!(simulation.counts().lost_events, 150);
}

#[test]
fn a_seek_reports_only_what_follows_it() {
    let (gpu, scene) = (Gpu::new(), emitter("rate = 10; life = 0.25; report = ['birth', 'death']"));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    for (start, first) in [(100.0, 1000), (5.0, 50)] {
        seek(&mut simulation, start);
        let events = heard(&gpu, &mut simulation, 30.0, 0.19);
        let expected = [(Birth, first), (Death, first - 2), (Birth, first + 1), (Death, first - 1)];
        assert_eq!(Vec::from_iter(events.iter().map(|own| (own.kind, own.id))), expected);
    }
}
