//! Random sequences of the host's calls, against the closed form and a model of the counts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use motes::glam::{Quat, Vec3};
use motes::{
    Burst, InstanceId, Mode, Particle, Sample, Scene, Simulation, Snapshot, Spawn, Time, Transform,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

const SCENE: &str = r#"
tick_rate = 30
[[emitter]]
name = "fired"
life = 0.5
velocity = { min = [-1, 0, -1], max = [1, 1, 1] }
[[emitter]]
name = "stream"
rate = 90
rate_over_distance = 9
inherit_velocity = 0.01
life = { min = 0.01, max = 0.7 }
velocity = { min = [-1, 0, -1], max = [1, 1, 1] }
[[emitter]]
name = "capped"
every = 0.13
count = 11
capacity = 30
life = 0.6
velocity = [1, 0, 0]
force_from_velocity = -1
[[emitter]]
name = "local"
every = 0.3
count = 5
space = "local"
life = 0.9
offset = { min = [0, 0, 0], max = [1, 1, 1], per = "burst" }
"#;
const NAMES: [&str; 4] = ["fired", "stream", "capped", "local"];

#[derive(Debug, Clone, Copy)]
enum Call {
    Advance(u64),
    Back(u64),
    Spawn(bool),
    Move(Transform, bool),
    Rate(usize, f64),
    Gravity(Vec3),
    Fire(usize, u64),
    Add(usize, usize, u64),
    Stop,
    Start,
    Drain,
    Pause(bool),
    Speed(f64),
    Prewarm(u64),
    Clear,
    Restart,
    Remove,
}

fn call() -> impl Strategy<Value = Call> {
    let vector = || prop::array::uniform3(-3.0_f32..3.0).prop_map(Vec3::from);
    let transform = (vector(), vector())
        .prop_map(|(at, turn)| Transform::new(at, Quat::from_scaled_axis(turn)));
    prop_oneof![
        12 => prop_oneof![Just(0), 1..40_u64, 1..400_u64, 1..3000_u64].prop_map(Call::Advance),
        1 => (0..900_u64).prop_map(Call::Back),
        3 => any::<bool>().prop_map(Call::Spawn),
        4 => (transform, any::<bool>()).prop_map(|(to, at_once)| Call::Move(to, at_once)),
        3 => (1..4_usize, prop_oneof![Just(0.0), 1.0..2000.0]).prop_map(|(at, rate)| Call::Rate(at, rate)),
        1 => vector().prop_map(Call::Gravity),
        3 => (0..4_usize, 0..700_u64).prop_map(|(at, count)| Call::Fire(at, count)),
        2 => (0..4_usize, 0..300_usize, 0..2000_u64).prop_map(|(at, count, life)| Call::Add(at, count, life)),
        1 => any::<bool>().prop_map(Call::Pause),
        1 => (0.0..3.0).prop_map(Call::Speed),
        1 => (0..5000_u64).prop_map(Call::Prewarm),
        5 => prop::sample::select(vec![
            Call::Stop, Call::Start, Call::Start, Call::Drain, Call::Clear, Call::Restart, Call::Remove,
        ]),
    ]
}

fn apply(simulation: &mut Simulation, target: Option<InstanceId>, call: Call) -> motes::Result<()> {
    let (now, millis) = (simulation.time(), Duration::from_millis);
    let mut instance = match (call, target) {
        (Call::Advance(by), _) => return simulation.seek_and_wait(now + millis(by), |_| ()),
        (Call::Back(by), _) => {
            return simulation
                .seek_and_wait(Time::from_nanos(now.nanos() - 1_000_000 * by as i64), |_| ());
        }
        (Call::Spawn(true), _) => {
            return simulation.spawn(Spawn::at(Vec3::ONE).one_shot()).map(drop);
        }
        (Call::Spawn(false), _) | (_, None) => return simulation.spawn(Spawn::default()).map(drop),
        (_, Some(id)) => simulation.instance(id)?,
    };
    match call {
        Call::Move(to, true) => instance.teleport(to)?,
        Call::Move(to, false) => instance.move_to(to)?,
        Call::Rate(at, rate) => instance.set_rate(NAMES[at], rate)?,
        Call::Gravity(gravity) => instance.set_gravity(gravity)?,
        Call::Fire(at, count) => instance.fire(NAMES[at], Burst::of(count).toward(Vec3::X))?,
        Call::Add(at, count, life) => {
            let particle = Particle::at(Vec3::ONE)
                .velocity(Vec3::X)
                .force(Vec3::Y)
                .size(1.0)
                .life(life as f64 / 1e3);
            instance.add_particles(NAMES[at], &vec![particle; count])?;
        }
        Call::Stop => instance.stop(),
        Call::Start => instance.start(),
        Call::Drain => instance.drain(),
        Call::Pause(paused) => instance.set_paused(paused),
        Call::Speed(speed) => instance.set_speed(speed)?,
        Call::Prewarm(by) => instance.prewarm(millis(by)),
        Call::Clear => instance.clear(),
        Call::Restart => instance.restart(),
        Call::Remove => instance.remove(),
        Call::Advance(_) | Call::Back(_) | Call::Spawn(_) => unreachable!(),
    }
    Ok(())
}

/// For each instance, its time and the deaths of what the host gave its first emitter.
#[derive(Default)]
struct Model(BTreeMap<InstanceId, (Time, Vec<Time>)>);

impl Model {
    fn follow(&mut self, simulation: &mut Simulation, target: Option<InstanceId>, call: Call) {
        let instances: Vec<_> = simulation.instances().collect();
        self.0.retain(|id, _| instances.contains(id));
        for id in instances {
            let now = simulation.instance(id).unwrap().time();
            let (before, deaths) = self.0.entry(id).or_default();
            let mut add =
                |count, life| deaths.extend(vec![now + Duration::from_millis(life); count]);
            match (call, target == Some(id)) {
                (Call::Fire(0, count), true) => add(count as usize, 500),
                (Call::Add(0, count, life), true) => add(count, life),
                (Call::Clear | Call::Restart, true) => deaths.clear(),
                _ if now < *before => deaths.clear(),
                _ => deaths.retain(|&death| death > now),
            }
            *before = now;
        }
    }
}

/// One snapshot serves all cases, because it keeps its pipelines.
fn read(gpu: &Gpu, snapshot: &mut Snapshot, simulation: &Simulation) -> Vec<Sample> {
    let mut encoder = gpu.encoder();
    snapshot.capture(&mut encoder, simulation).unwrap();
    let readback = snapshot.read_back(&mut encoder).unwrap();
    gpu.submit(encoder);
    readback.particles().unwrap().unwrap()
}

fn check_frame(
    model: &Model,
    pair: &[Simulation; 2],
    read: impl FnMut(&Simulation) -> Vec<Sample>,
) {
    let ([compute, closed_form], [particles, expected]) = (pair, pair.each_ref().map(read));
    assert_alike(&particles, &expected);
    for (&instance, (_, deaths)) in &model.0 {
        let of = |emitter| {
            particles.iter().filter(move |at| (at.instance, at.emitter) == (instance, emitter))
        };
        assert_eq!(of(0).count(), deaths.len());
        assert!(of(2).count() <= 30);
        assert!(!compute.is_finished(instance) || (0..4).flat_map(of).count() == 0);
    }
    let (counts, audit, twin) = (compute.counts(), compute.audit().unwrap(), closed_form.counts());
    assert_eq!((counts.alive, counts.free), (audit.live, audit.free));
    assert_eq!((counts.born, counts.dropped), (twin.born, twin.dropped));
    assert!((particles.len() as u64..=counts.born).contains(&counts.alive));
}

#[test]
fn any_sequence_of_calls_keeps_the_pool_and_the_counts_right() {
    let (gpu, scene) = (Gpu::new(), Scene::parse(SCENE).unwrap());
    let snapshot = RefCell::new(Snapshot::new(&gpu.device).unwrap());
    let config = Config {
        cases: std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_time: 60_000,
        ..Default::default()
    };
    let calls = prop::collection::vec((call(), 0..3_usize), 1..120);
    let outcome = TestRunner::new(config).run(&calls, |calls| {
        let mut pair = [Mode::Compute, Mode::ClosedForm].map(|mode| gpu.start(&scene, mode));
        let mut model = Model::default();
        for (call, choice) in calls {
            let count = pair[0].instances().len();
            let target = pair[0].instances().nth(choice % count.max(1));
            pair.iter_mut().for_each(|simulation| apply(simulation, target, call).unwrap());
            model.follow(&mut pair[0], target, call);
            assert_clean(&pair[0]);
            if matches!(call, Call::Advance(_) | Call::Back(_)) {
                check_frame(&model, &pair, |simulation| {
                    read(&gpu, &mut snapshot.borrow_mut(), simulation)
                });
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
